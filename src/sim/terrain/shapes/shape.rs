//! A wall and its keys in a scene file, and the choice of a wall or a zone.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::outline::{Outline, OutlineForm, outline_param};
use super::travel::{Travel, travel_param};
use super::zone::Zone;
use crate::sim::params::{Param, ParamType, Scale, Tunable, field};
use crate::sim::tick::Clock;

/// A wall that is not a cell: a polygon, a line, a slope or a platform.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    pub(crate) name: Arc<str>,
    pub(crate) outline: Outline,
    pub(crate) one_way: bool,
    pub(crate) grip: f32,
    pub(crate) travel: Travel,
    /// For a door in a map: the id that a switch's `doors` know it by.
    pub(crate) object_id: u32,
}

impl Default for Wall {
    fn default() -> Self {
        Self {
            name: default(),
            outline: default(),
            one_way: false,
            grip: 1.0,
            travel: default(),
            object_id: 0,
        }
    }
}

impl Wall {
    /// Its name in the scene file, which is empty for most walls.
    pub fn name(&self) -> &str {
        &self.name
    }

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
        self.travel.offset(clock, blend)
    }

    /// The area that the wall covers anywhere along its path.
    pub(crate) fn reach(&self) -> Rect {
        self.travel.reach(self.outline.bounds)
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
        travel_param!(path),
        travel_param!(speed),
        travel_param!(wait),
        Param::new(
            "grip",
            field!(grip),
            ParamType::Number(Scale::new("×", 0.0, 2.0).limit(0.0, 1000.0)),
            "Scales acceleration, braking and friction on it. Ice is 0.1.",
        ),
        Param::new(
            "name",
            field!(name),
            ParamType::Text,
            "What a rule calls it, to open it as a door. Several walls may share a name.",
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

    pub fn travel(&self) -> &Travel {
        let (Self::Wall(Wall { travel, .. }) | Self::Zone(Zone { travel, .. })) = self;
        travel
    }

    pub fn travel_mut(&mut self) -> &mut Travel {
        let (Self::Wall(Wall { travel, .. }) | Self::Zone(Zone { travel, .. })) = self;
        travel
    }

    /// Scales the shape and its path about the origin.
    pub fn scale(&mut self, factor: f32) {
        let (Self::Wall(Wall { outline, .. }) | Self::Zone(Zone { outline, .. })) = self;
        let points = outline.points.iter().map(|point| point * factor);
        *outline = Outline::new(outline.form, points.collect());
        self.travel_mut().scale(factor);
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
