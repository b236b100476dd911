//! A zone, what it does to the bodies inside it, and its keys in a scene file.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::outline::{Outline, OutlineForm, outline_param};
use super::travel::{Travel, travel_param};
use crate::sim::params::{Param, ParamType, Scale, Tunable, field};
use crate::sim::tick::Clock;

/// A named area that bodies pass through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Zone {
    pub(crate) name: Arc<str>,
    pub(crate) outline: Outline,
    pub(crate) ladder: bool,
    pub(crate) medium: Medium,
    pub(crate) travel: Travel,
    /// For a switch in a map that says which doors it works: their `object_id`s.
    pub(crate) doors: Option<Arc<[u32]>>,
}

impl Zone {
    /// Its name in the scene file. Several zones may share one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The corners of its polygon, before any [`offset`](Self::offset).
    pub fn points(&self) -> &[Vec2] {
        &self.outline.points
    }

    /// Whether a `platformer` can climb it.
    pub fn is_ladder(&self) -> bool {
        self.ladder
    }

    /// How far its path has moved it, `blend` of the way through the last tick.
    pub fn offset(&self, clock: &Clock, blend: f32) -> Vec2 {
        self.travel.offset(clock, blend)
    }

    /// The area that it covers anywhere along its path.
    pub(crate) fn reach(&self) -> Rect {
        self.travel.reach(self.outline.bounds)
    }

    pub(crate) fn contains(&self, point: DVec2, seconds: f64) -> bool {
        self.outline
            .contains(point - self.travel.motion(seconds).offset)
    }
}

/// What a body moves through: wind, water, or by default still air.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Medium {
    /// In px/s².
    pub push: Vec2,
    /// Times a body's gravity.
    pub gravity: f32,
    /// Added to a body's drag.
    pub drag: f32,
    pub can_swim: bool,
}

impl Medium {
    pub const AIR: Self = Self {
        push: Vec2::ZERO,
        gravity: 1.0,
        drag: 0.0,
        can_swim: false,
    };

    /// Where two zones overlap, both act.
    pub fn with(self, other: Self) -> Self {
        Self {
            push: self.push + other.push,
            // However many overlap, the product must stay finite.
            gravity: (self.gravity * other.gravity).clamp(-MOST_GRAVITY, MOST_GRAVITY),
            drag: (self.drag + other.drag).min(MOST_DRAG),
            can_swim: self.can_swim || other.can_swim,
        }
    }

    /// What it adds to the acceleration of a body that has this gravity.
    pub fn acceleration(self, gravity: Vec2) -> Vec2 {
        self.push + gravity * (self.gravity - 1.0)
    }
}

const MOST_GRAVITY: f32 = 1000.0;
const MOST_DRAG: f32 = 1000.0;

impl Default for Medium {
    fn default() -> Self {
        Self::AIR
    }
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
        travel_param!(path),
        travel_param!(speed),
        travel_param!(wait),
        Param::new(
            "ladder",
            field!(ladder),
            ParamType::Toggle,
            "A `platformer` can climb it.",
        ),
        Param::new(
            "swim",
            field!(medium.can_swim),
            ParamType::Toggle,
            "A `platformer` in it may jump at any time.",
        ),
        Param::new(
            "push",
            field!(medium.push),
            ParamType::Pair(Scale::new("px/s²", -4000.0, 4000.0).signed()),
            "Wind: it accelerates any body whose centre is inside.",
        ),
        Param::new(
            "gravity",
            field!(medium.gravity),
            ParamType::Number(Scale::new("×", -1.0, 3.0).limit(-MOST_GRAVITY, MOST_GRAVITY)),
            "Times the gravity of a body inside. Below 0, bodies float.",
        ),
        Param::new(
            "drag",
            field!(medium.drag),
            ParamType::Number(Scale::new("/s", 0.0, 10.0).limit(0.0, MOST_DRAG)),
            "Added to the drag of a body inside.",
        ),
    ];
}
