//! Where a body goes when a wall is built over it: to the nearest room that it could have walked to before.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::arena::{Arena, Edges};
use super::{depenetration, sight};
use crate::sim::body::Shape;

/// The nearest free place in `after`, at most `rings` cells away, with no wall of `before` between it and `position`.
pub fn nearest_room(
    before: &Arena,
    after: &Arena,
    shape: &Shape,
    position: Vec2,
    rings: i32,
) -> Option<Vec2> {
    let room_near = |point: Vec2, rings: i32| {
        let room = depenetration::nearest_for(after, shape, point, rings)?;
        sight::is_open_way(before, [point, room]).then_some(room)
    };
    if let Some(room) = room_near(position, rings) {
        return Some(after.wrapped(room));
    }

    // Spreads out from cell to cell, as far as the old walls allow.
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
            for neighbour in
                [IVec2::Y, IVec2::X, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step)
            {
                if is_in_range(neighbour)
                    && sight::is_open_way(before, [point, middle(neighbour)])
                    && seen.insert(neighbour)
                {
                    next.push((neighbour, middle(neighbour)));
                }
            }
        }
        let rooms = next.iter().filter_map(|(_, point)| room_near(*point, 0));
        if let Some(room) =
            rooms.min_by(|a, b| a.distance(position).total_cmp(&b.distance(position)))
        {
            return Some(after.wrapped(room));
        }
        frontier = next;
    }
    None
}
