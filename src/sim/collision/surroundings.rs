//! What the solver for walls and the solver for solid bodies both need to know.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::sweep::Mover;
use super::wall_impacts::WallImpacts;
use crate::sim::body::{BodyId, Character, Motor, Shape};
use crate::sim::motion::{
    Drag, Friction, Gravity, Integrator, Position, Restitution, StepStart, gravity, position,
};
use crate::sim::terrain::overlap::Segment;
use crate::sim::terrain::{Arena, Edges};
use crate::sim::tick::{Clock, DisabledSystems};

pub const WALLS_SYSTEM: &str = "walls";

/// Whether a trajectory from `from` to `to` stays clear of every wall, and of all wind and water,
/// however it curved.
#[inline(always)]
pub fn passes_clear(
    arena: &Arena,
    [from, to]: Segment,
    acceleration: Vec2,
    half_size: Vec2,
    dt: f32,
) -> bool {
    let rounding = to.abs() * 1e-6 + 0.01;
    let reach = half_size + acceleration.abs() * (0.5 * dt * dt) + rounding;
    let (low, high) = (from.min(to) - reach, from.max(to) + reach);
    arena.is_clear(low, high) && !(arena.has_media() && arena.any_medium(low, high, |_, _| true))
}

/// The part of an arena in which a body can meet nothing. An arena with any terrain has none.
#[derive(Clone, Copy)]
pub struct OpenSpace {
    centre: Vec2,
    half: Vec2,
}

impl OpenSpace {
    pub fn of(arena: &Arena) -> Self {
        let half = match arena.edges {
            _ if arena.has_terrain() => Vec2::ZERO,
            Edges::Open => Vec2::INFINITY,
            _ => arena.size * 0.4999 - 0.1,
        };
        Self {
            centre: arena.size / 2.0,
            half,
        }
    }

    /// A cruder and far quicker [`passes_clear`].
    #[inline(always)]
    pub fn holds(self, [from, to]: Segment, acceleration: Vec2, half_size: Vec2, dt: f32) -> bool {
        let reach = (to - from).abs() + half_size + acceleration.abs() * (dt * dt);
        let room = self.half - (to - self.centre).abs();
        (reach.x < room.x) & (reach.y < room.y)
    }
}

/// Carries a body round a wrapped edge, with its step's start, so that no streak is drawn.
#[inline(always)]
pub fn wrap(arena: &Arena, position: &mut Position, start: &mut StepStart) {
    if arena.period().is_some() {
        let inside = arena.wrapped(position.0);
        start.position += inside - position.0;
        position.0 = inside;
    }
}

/// How a body responds to a wall. It is looked up only for the few bodies that come near one.
#[derive(QueryData)]
pub struct Response {
    pub id: &'static BodyId,
    shape: &'static Shape,
    restitution: Option<&'static Restitution>,
    friction: Option<&'static Friction>,
    pub drag: Option<&'static Drag>,
    gravity: Option<&'static Gravity>,
    motor: Option<&'static Motor>,
    character: Option<&'static Character>,
}

impl ResponseItem<'_, '_> {
    pub fn friction(&self) -> f32 {
        self.friction.map_or(0.0, |friction| friction.0)
    }

    pub fn gravity(&self, disabled: &DisabledSystems) -> Vec2 {
        let own = self.gravity.filter(|_| !disabled.contains(gravity::SYSTEM));
        own.map_or(Vec2::ZERO, |own| own.0)
    }

    pub fn mover(&self, disabled: &DisabledSystems) -> Mover {
        Mover {
            shape: *self.shape,
            restitution: Restitution::of(self.restitution),
            friction: self.friction(),
            gravity: self.gravity(disabled),
            motor: self.motor.copied().unwrap_or_default(),
            character: self.character.copied().unwrap_or_default(),
        }
    }
}

/// The resources that both solvers use.
#[derive(SystemParam)]
pub struct Surroundings<'w, 's> {
    arena: Res<'w, Arena>,
    pub disabled: Res<'w, DisabledSystems>,
    pub integrator: Res<'w, Integrator>,
    pub clock: Res<'w, Clock>,
    pub impacts: ResMut<'w, WallImpacts>,
    pub responses: Query<'w, 's, Response>,
}

impl Surroundings<'_, '_> {
    /// Returns `None` while moving is switched off, because then there is no step to solve again.
    pub fn arena(&self) -> Option<&Arena> {
        let arena = if self.disabled.contains(WALLS_SYSTEM) {
            Arena::void()
        } else {
            &self.arena
        };
        (!self.disabled.contains(position::SYSTEM)).then_some(arena)
    }
}
