//! Moves bodies, and the places where they respawn, out of the walls that an action has just built.

use bevy::prelude::*;

use super::stage::Stage;
use crate::sim::body::Shape;
use crate::sim::collision::buried::Buried;
use crate::sim::collision::sweep::RESCUE_RINGS;
use crate::sim::motion::{Position, StepStart};
use crate::sim::rules::respawn::RespawnPoint;
use crate::sim::terrain::{Arena, depenetration, eviction};

type Coverable<'a> = (
    Entity,
    &'a Shape,
    &'a mut Position,
    &'a mut StepStart,
    Option<&'a mut RespawnPoint>,
    Has<Buried>,
);

/// `area` holds all that has changed since `before`.
pub fn make_way(world: &mut World, before: &Arena, area: Rect) {
    let after = world.resource::<Stage>().arena.clone();
    let is_covered = |point: Vec2, shape: &Shape| {
        let apart = after.shortest(point - area.center()).abs();
        apart.cmple(area.half_size() + shape.half_size()).all()
            && !depenetration::is_free(&after, point, shape)
            && depenetration::nearest_for(before, shape, point, 0).is_some()
    };
    let room = |walls: &Arena, shape: &Shape, point: Vec2| {
        eviction::nearest_room(walls, &after, shape, point, RESCUE_RINGS)
    };

    let mut newly_buried = Vec::new();
    for (body, shape, mut position, mut start, respawn, is_buried) in
        world.query::<Coverable>().iter_mut(world)
    {
        if let Some(mut point) = respawn.filter(|point| is_covered(point.0, shape)) {
            point.0 = room(before, shape, point.0).unwrap_or(point.0);
        }
        // A buried body may have been dug out far enough to reach some room.
        let walls = if is_buried { &after } else { before };
        if is_buried || is_covered(position.0, shape) {
            match room(walls, shape, position.0) {
                Some(place) => {
                    position.0 = place;
                    start.position = place;
                }
                None => newly_buried.push((body, Buried)),
            }
        }
    }
    world.insert_batch(newly_buried);
}
