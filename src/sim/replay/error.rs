//! Why an action is refused. Each text names the cause and the way out.

use std::sync::Arc;

use bevy::prelude::*;
use thiserror::Error;

use super::element::ElementId;
use crate::sim::body::KindError;
use crate::sim::limits::{MAX_BODIES, MAX_RULES, MAX_TERRAIN_SHAPES};
use crate::sim::params::InvalidParam;
use crate::sim::params::suggest::UnknownName;
use crate::sim::tick::budget::Overrun;

#[derive(Clone, Debug, Error, PartialEq)]
pub enum ActionError {
    #[error(transparent)]
    Kind(#[from] KindError),
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error(transparent)]
    Invalid(#[from] InvalidParam),
    #[error(transparent)]
    Overrun(#[from] Overrun),
    #[error("there is no body {0} at this tick")]
    NoBody(u32),
    #[error("there is no `{0}` at this tick; check the id, which counts from 0")]
    NoElement(ElementId),
    #[error("there is a `{0}` already; choose another id")]
    ElementIdTaken(ElementId),
    #[error("a run can have at most {MAX_BODIES} bodies; clear some first")]
    TooManyBodies,
    #[error("every body has a {0}; change it instead of removing it")]
    Essential(&'static str),
    #[error("cell {cell} is off the map; use columns below {} and rows below {}", .size.x, .size.y)]
    OffTheMap { cell: UVec2, size: UVec2 },
    #[error("the scene has no goal; add a [goal] table")]
    NoGoal,
    #[error("`{key}` of `{user}` names `{kind}`; point it elsewhere first")]
    KindIsTarget {
        kind: Arc<str>,
        user: Arc<str>,
        key: &'static str,
    },
    #[error("the goal gathers `{0}`; choose another kind for it first")]
    KindIsGathered(Arc<str>),
    #[error("a rule names `{0}`; change that rule, or remove it, first")]
    KindIsInRule(Arc<str>),
    #[error(
        "a scene can have at most {MAX_RULES} rules, and {MAX_TERRAIN_SHAPES} walls and zones; use fewer"
    )]
    TooManyElements,
    #[error("a kind gets the name `{name}` at tick {tick}; choose another name")]
    NameTakenLater { name: Arc<str>, tick: u32 },
    #[error(
        "the map marks no start; put N, E, S or W in it, set `arena.start`, or give `at = [x, y]`"
    )]
    NoStart,
    #[error("{at} is outside the arena, which ends at {size}; move the spawn inside")]
    OutsideArena { at: Vec2, size: Vec2 },
    #[error("there is no free room for `{kind}` at {at}; move the spawn, or make the body smaller")]
    NoRoomAt { kind: Arc<str>, at: Vec2 },
    #[error(
        "there is no free room for `{0}` in its area; clear some walls, or make the body smaller"
    )]
    NoRoomInArea(Arc<str>),
    #[error("there is no free room near {0}; choose an open spot")]
    NoRoomToMove(Vec2),
}

impl ActionError {
    /// Whether a spawn failed only because walls are in the way, or its body is too large.
    pub fn is_spawn_without_room(&self) -> bool {
        matches!(self, Self::NoRoomAt { .. } | Self::NoRoomInArea(_))
    }
}
