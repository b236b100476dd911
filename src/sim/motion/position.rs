//! Where a body is. [`velocity`](super::velocity) has the system that moves it.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::heading::{FollowedVelocity, Heading};
use super::velocity::{Acceleration, Velocity};
use crate::sim::body::id::BodyId;
use crate::sim::body::shape::Shape;

/// A body's centre, in pixels from the arena's bottom-left corner, with y up.
///
/// Inserting it brings everything else that a body needs.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(BodyId, Velocity, Acceleration, Heading, FollowedVelocity, StepStart, Shape = Shape::PLACEHOLDER)]
pub struct Position(pub Vec2);

/// Where the last step began. Collisions are solved again from here, and drawing interpolates.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct StepStart {
    pub position: Vec2,
    pub velocity: Vec2,
}

impl StepStart {
    /// Where to draw a body when the display is `blend` of the way through the step, from 0 to 1.
    #[inline]
    pub fn interpolate(&self, end: &Position, blend: f32) -> Vec2 {
        self.position.lerp(end.0, blend)
    }
}

/// Stands in for `#[require(Position)]`, which would be circular on a component that
/// `Position` requires.
pub fn require_position(mut world: DeferredWorld, context: HookContext) {
    if !world.entity(context.entity).contains::<Position>() {
        world
            .commands()
            .entity(context.entity)
            .try_insert_if_new(Position::default());
    }
}
