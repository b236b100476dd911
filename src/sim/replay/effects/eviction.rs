//! Moves bodies, and the places where they respawn, out of the walls that an action has just built.

use bevy::math::FloatOrd;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::sim::body::Shape;
use crate::sim::collision::buried::Buried;
use crate::sim::collision::sweep::RESCUE_RINGS;
use crate::sim::motion::{Position, StepStart};
use crate::sim::replay::stage::Stage;
use crate::sim::rules::respawn::RespawnPoint;
use crate::sim::terrain::{Arena, Edges, depenetration, sight};

type Coverable<'a> = (
    Entity,
    &'a Shape,
    &'a mut Position,
    &'a mut StepStart,
    Option<&'a mut RespawnPoint>,
    Has<Buried>,
);

/// Compares the stage's arena with `before`. All that has changed must be inside `area`.
pub fn evict_bodies(world: &mut World, before: &Arena, area: Rect) {
    let after = world.resource::<Stage>().arena.clone();
    let is_covered = |point: Vec2, shape: &Shape| {
        let apart = after.shortest(point - area.center()).abs();
        apart.cmple(area.half_size() + shape.half_size()).all()
            && !depenetration::is_free(&after, point, shape)
            && depenetration::nearest_free(before, shape, point, 0).is_some()
    };
    let room = |walls: &Arena, shape: &Shape, point: Vec2| {
        nearest_room(walls, &after, shape, point, RESCUE_RINGS)
    };

    let mut newly_buried = Vec::new();
    let mut bodies = world.query::<Coverable>();
    for (body, shape, mut position, mut start, respawn, is_buried) in bodies.iter_mut(world) {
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

/// The nearest free place in `after`, at most `rings` cells away, with no wall of `before` between
/// it and `position`.
fn nearest_room(
    before: &Arena,
    after: &Arena,
    shape: &Shape,
    position: Vec2,
    rings: i32,
) -> Option<Vec2> {
    let room_near = |point: Vec2, rings: i32| {
        let room = depenetration::nearest_free(after, shape, point, rings)?;
        sight::is_open_way(before, [point, room]).then_some(room)
    };
    if let Some(room) = room_near(position, rings) {
        return Some(after.wrapped(room));
    }

    // A flood fill goes from cell to cell, as far as the old walls allow.
    let home = (position / after.cell).floor().as_ivec2();
    let middle = |cell: IVec2| after.cell_bounds(cell).center();
    let is_in_range = |cell: IVec2| {
        let is_inside = after.edges != Edges::Bounce || after.bounds().contains(middle(cell));
        is_inside && (cell - home).abs().max_element() <= rings
    };
    let mut seen = HashSet::from([home]);
    let mut frontier = vec![(home, position)];
    while !frontier.is_empty() {
        let mut next = Vec::new();
        for (cell, point) in frontier {
            for step in [IVec2::Y, IVec2::X, IVec2::NEG_X, IVec2::NEG_Y] {
                let neighbour = cell + step;
                if is_in_range(neighbour)
                    && sight::is_open_way(before, [point, middle(neighbour)])
                    && seen.insert(neighbour)
                {
                    next.push((neighbour, middle(neighbour)));
                }
            }
        }
        let rooms = next.iter().filter_map(|(_, point)| room_near(*point, 0));
        if let Some(room) = rooms.min_by_key(|room| FloatOrd(room.distance(position))) {
            return Some(after.wrapped(room));
        }
        frontier = next;
    }
    None
}
