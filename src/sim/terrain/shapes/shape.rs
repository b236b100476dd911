//! A wall or a zone, and its keys in a scene file.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::outline::{Outline, OutlineForm};
use super::path::{PlatformMotion, PlatformPath};
use crate::sim::params::{Param, ParamType, Scale, Tunable, field};
use crate::sim::tick::Clock;

/// A wall that is not a cell: a polygon, a line, a slope or a platform.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    pub(crate) outline: Outline,
    pub(crate) one_way: bool,
    pub(crate) path: Option<PlatformPath>,
    pub(crate) speed: f32,
    pub(crate) grip: f32,
    /// Pixels added to speed × time, so that a platform goes on from where it is when its speed
    /// changes.
    pub(crate) head_start: f64,
}

impl Default for Wall {
    fn default() -> Self {
        Self {
            outline: default(),
            one_way: false,
            path: None,
            speed: 100.0,
            grip: 1.0,
            head_start: 0.0,
        }
    }
}

impl Wall {
    /// Its corners, before any [`offset`](Self::offset).
    pub fn points(&self) -> &[Vec2] {
        &self.outline.points
    }

    /// Whether it is a filled polygon, and not a line.
    pub fn is_filled(&self) -> bool {
        self.outline.is_filled()
    }

    /// Whether it stops only what comes down on it.
    pub fn is_one_way(&self) -> bool {
        self.one_way
    }

    /// The share of a walker's `accel` and `brake` that works on it. Ice has 0.1.
    pub fn grip(&self) -> f32 {
        self.grip
    }

    /// How far its path has moved it, `blend` of the way through the last tick. For a frame, that
    /// is `Time<Fixed>::overstep_fraction`.
    pub fn offset(&self, clock: &Clock, blend: f32) -> Vec2 {
        self.motion(clock.seconds_shown(blend)).offset.as_vec2()
    }

    pub(crate) fn travelled(&self, seconds: f64) -> f64 {
        self.head_start + f64::from(self.speed) * seconds
    }

    pub(crate) fn motion(&self, seconds: f64) -> PlatformMotion {
        match &self.path {
            Some(path) => path.motion(self.travelled(seconds), self.speed.into()),
            None => PlatformMotion::still(DVec2::ZERO),
        }
    }

    /// The platform's offset at this share of its path. A platform with no speed stays where it is.
    pub(crate) fn offset_along_path(&self, share: f64) -> DVec2 {
        match &self.path {
            Some(path) if self.speed > 0.0 => path.motion(share * path.length(), 1.0).offset,
            _ => self.motion(0.0).offset,
        }
    }

    /// The area that the wall covers anywhere along its path.
    pub(crate) fn reach(&self) -> Rect {
        let Rect { min, max } = self.outline.bounds;
        let Some(path) = &self.path else {
            return self.outline.bounds;
        };
        path.offsets.iter().fold(Rect::EMPTY, |area, offset| {
            area.union_point(min + offset).union_point(max + offset)
        })
    }

    /// The edges that stop bodies.
    pub(crate) fn edges(&self) -> impl Iterator<Item = Edge> {
        let tops = self.one_way.then(|| self.outline.top_edges());
        let all = (!self.one_way).then(|| self.outline.edges());
        let ends = tops.into_iter().flatten().chain(all.into_iter().flatten());
        ends.map(|ends| Edge {
            ends,
            grip: self.grip,
            is_one_way: self.one_way,
        })
    }
}

/// One straight stretch of a [`Wall`].
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub ends: [Vec2; 2],
    pub grip: f32,
    pub is_one_way: bool,
}

impl Edge {
    /// The widest gap between an edge and a box, along the axes and the edge's normal. It is
    /// negative if they overlap, by the separating axis theorem.
    #[inline]
    pub fn box_gap(&self, centre: DVec2, half: DVec2) -> f64 {
        let [from, to] = self.ends.map(|end| end.as_dvec2() - centre);
        let on_axes = (from.min(to).max(-from.max(to)) - half).max_element();
        if on_axes > 0.0 {
            return on_axes;
        }
        let normal = (to - from).perp().normalize();
        on_axes.max(normal.dot(from).abs() - normal.abs().dot(half))
    }
}

/// A named area that bodies pass through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Zone {
    pub(crate) name: Arc<str>,
    pub(crate) outline: Outline,
    pub(crate) ladder: bool,
}

impl Zone {
    /// Its name in the scene file. Several zones may share one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The corners of its polygon.
    pub fn points(&self) -> &[Vec2] {
        &self.outline.points
    }

    /// Whether a `platformer` can climb it.
    pub fn is_ladder(&self) -> bool {
        self.ladder
    }
}

/// The parameter for one form of a shape's outline.
macro_rules! outline_param {
    ($key:literal, $form:ident, $param_type:expr, $help:literal) => {
        Param::<Self>::new(
            $key,
            (
                |own| own.outline.get(OutlineForm::$form),
                |own, value| own.outline.set(OutlineForm::$form, value),
            ),
            $param_type,
            $help,
        )
        .only_if(|_| false)
    };
}

impl Tunable for Wall {
    const PARAMS: &[Param<Self>] = &[
        outline_param!(
            "rect",
            Rect,
            ParamType::Area,
            "An upright rectangle, `[x0, y0, x1, y1]`."
        ),
        outline_param!(
            "polygon",
            Polygon,
            ParamType::Points(3),
            "Or a filled polygon, `[[x, y], ...]`, convex or not, in either winding."
        ),
        outline_param!(
            "line",
            Line,
            ParamType::Points(2),
            "Or a line through these points."
        ),
        Param::new(
            "one_way",
            field!(one_way),
            ParamType::Toggle,
            "It stops only what comes down on it from above.",
        ),
        Param::<Self>::new(
            "path",
            field!(path),
            ParamType::Points(2),
            "Offsets. It moves along them and back, for ever.",
        )
        .optional("fixed")
        .only_if(|_| false),
        Param::<Self>::new(
            "speed",
            field!(speed),
            ParamType::Number(Scale::new("px/s", 0.0, 400.0)),
            "Its speed along its path.",
        )
        .only_if(|wall| wall.path.is_some()),
        Param::new(
            "grip",
            field!(grip),
            ParamType::Number(Scale::new("×", 0.0, 2.0).limit(0.0, 1000.0)),
            "Scales acceleration, braking and friction on it. Ice is 0.1.",
        ),
    ];
}

impl Tunable for Zone {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "name",
            field!(name),
            ParamType::Text,
            "What to call it. Several zones may share a name.",
        ),
        outline_param!(
            "rect",
            Rect,
            ParamType::Area,
            "An upright rectangle, `[x0, y0, x1, y1]`."
        ),
        outline_param!(
            "polygon",
            Polygon,
            ParamType::Points(3),
            "Or a filled polygon, `[[x, y], ...]`."
        ),
        Param::new(
            "ladder",
            field!(ladder),
            ParamType::Toggle,
            "A `platformer` can climb it.",
        ),
    ];
}

#[derive(Clone, Debug, PartialEq)]
pub enum TerrainShape {
    Wall(Wall),
    Zone(Zone),
}

impl TerrainShape {
    pub fn outline(&self) -> &Outline {
        match self {
            Self::Wall(Wall { outline, .. }) | Self::Zone(Zone { outline, .. }) => outline,
        }
    }

    /// Scales the shape about the origin. A platform takes as long over its path as it did before.
    pub fn scale(&mut self, factor: f32) {
        let scaled = |points: &[Vec2]| points.iter().map(|point| point * factor).collect();
        let (Self::Wall(Wall { outline, .. }) | Self::Zone(Zone { outline, .. })) = self;
        *outline = Outline::new(outline.form, scaled(&outline.points));
        if let Self::Wall(wall) = self
            && let Some(path) = &mut wall.path
        {
            *path = PlatformPath::new(scaled(&path.offsets));
            wall.speed *= factor;
            wall.head_start *= f64::from(factor);
        }
    }

    pub fn as_wall(&self) -> Option<&Wall> {
        match self {
            Self::Wall(wall) => Some(wall),
            Self::Zone(_) => None,
        }
    }

    pub fn as_zone(&self) -> Option<&Zone> {
        match self {
            Self::Zone(zone) => Some(zone),
            Self::Wall(_) => None,
        }
    }
}
