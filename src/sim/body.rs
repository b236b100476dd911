//! What every body has.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::behaviour::Birth;
use super::heading::{Followed, Heading};
use super::shape::Shape;

/// A body's centre, in pixels from the arena's bottom-left corner, with y up.
///
/// Inserting it brings everything else that a body needs.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(BodyId, Velocity, Acceleration, Heading, Followed, StepStart, Shape)]
pub struct Position(pub Vec2);

/// Pixels a second.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[component(on_add = need_position)]
pub struct Velocity(pub Vec2);

/// Pixels a second squared, for this tick only. Systems add to it before [`TickSet::Move`].
///
/// [`TickSet::Move`]: crate::TickSet::Move
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Acceleration(pub Vec2);

/// Where the last step began. Collisions are solved again from here, and drawing interpolates.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct StepStart {
    pub position: Vec2,
    pub velocity: Vec2,
}

/// A number that no other body of the run ever has. It fixes the body's random stream, and the
/// order of anything that must not depend on query order.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(on_add = give_id)]
pub struct BodyId(pub u32);

impl BodyId {
    const UNASSIGNED: Self = Self(u32::MAX);
}

impl Default for BodyId {
    fn default() -> Self {
        Self::UNASSIGNED
    }
}

/// The lowest id that has not been given out.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct NextId(pub u32);

impl NextId {
    /// Reserves `count` ids and returns the first.
    pub fn take(&mut self, count: u32) -> u32 {
        let first = self.0;
        self.0 = first.wrapping_add(count);
        first
    }
}

/// Numbers a body that was inserted by hand.
fn give_id(mut world: DeferredWorld, context: HookContext) {
    if world.get(context.entity) != Some(&BodyId::UNASSIGNED) {
        return;
    }
    let fresh = world.get_resource_mut::<NextId>().map(|mut next| next.take(1));
    if let (Some(fresh), Some(mut id)) = (fresh, world.get_mut::<BodyId>(context.entity)) {
        id.0 = fresh;
    }
}

/// Stands in for `#[require(Position)]`, which would be circular on a component that
/// `Position` requires.
pub fn need_position(mut world: DeferredWorld, context: HookContext) {
    if !world.entity(context.entity).contains::<Position>() {
        world.commands().entity(context.entity).try_insert_if_new(Position::default());
    }
}

pub fn find(world: &World, id: u32) -> Option<Entity> {
    let mut bodies = world.try_query::<(Entity, &BodyId)>()?;
    bodies.iter(world).find_map(|(entity, own)| (own.0 == id).then_some(entity))
}

pub fn count(world: &World) -> usize {
    world.try_query::<&BodyId>().map_or(0, |mut bodies| bodies.iter(world).len())
}

/// The birth to give a component that joins a body already in motion.
pub fn as_it_is(body: &EntityWorldMut) -> Birth {
    Birth {
        heading: body.get::<Heading>().map_or(0.0, |heading| heading.0),
        velocity: body.get::<Velocity>().map_or(Vec2::ZERO, |velocity| velocity.0),
    }
}
