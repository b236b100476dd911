//! Straight lines through the terrain: what can be seen, and where a body can go without turning.
//!
//! One-way platforms are in the way of neither.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::arena::Arena;
use super::overlap::{RoundedBox, Segment, bounds};
use super::piece::Edge;
use crate::sim::body::Shape;

/// The share of its size by which a body is taken to be smaller, so that it is not blocked by what it only touches.
const GRAZE: f32 = 0.004;

/// Whether no wall, fixed or moving, lies between two points.
pub fn can_see(arena: &Arena, line: Segment) -> bool {
    // A hair thick, so that it does not pass between cells that touch at a corner.
    let ray = RoundedBox { half: Vec2::splat(0.005), radius: 0.0 };
    let meets_platform = |leg: Segment| {
        let area = bounds(leg, ray.half);
        arena.any_platform(area.min, area.max, |_, platform, copy| {
            let offset = copy + platform.motion(arena.clock.seconds()).offset;
            platform.edges().any(|edge| meets_edge(ray, leg, &edge, offset))
        })
    };
    !legs(arena, line)
        .any(|leg| meets_fixed_wall(arena, ray, leg) || arena.has_pieces() && meets_platform(leg))
}

/// Whether a body meets no fixed wall on its way along a line.
pub fn can_pass(arena: &Arena, shape: &Shape, line: Segment) -> bool {
    let body = RoundedBox::of(shape).grown(-GRAZE * shape.half_size().min_element());
    !legs(arena, line).any(|leg| meets_fixed_wall(arena, body, leg))
}

/// A long line is cut up, so that the search is among few cells and stops at the first wall.
fn legs(arena: &Arena, [from, to]: Segment) -> impl Iterator<Item = Segment> {
    let has_any = arena.has_walls() || arena.has_pieces();
    let count = if has_any {
        ((to - from).abs() / (4.0 * arena.cell)).max_element().min(4096.0) as u32 + 1
    } else {
        0
    };
    (0..count).map(move |leg| [leg, leg + 1].map(|end| from.lerp(to, end as f32 / count as f32)))
}

#[inline]
fn meets_fixed_wall(arena: &Arena, body: RoundedBox, leg: Segment) -> bool {
    let (area, around_cell) =
        (bounds(leg, body.reach()), body.plus(RoundedBox { half: arena.cell / 2.0, radius: 0.0 }));
    let meets_cell = |cell: IVec2, copy: Vec2| {
        let middle = (cell.as_vec2() + 0.5) * arena.cell + copy;
        around_cell.is_crossed_by(leg.map(|end| end - middle))
    };
    arena.has_walls() && arena.any_wall(area.min, area.max, meets_cell)
        || arena.has_pieces()
            && arena.any_edge(area.min, area.max, |edge, copy| meets_edge(body, leg, edge, copy))
}

fn meets_edge(body: RoundedBox, leg: Segment, edge: &Edge, offset: DVec2) -> bool {
    !edge.is_one_way && body.meets_edge(leg, edge.ends.map(|end| end + offset.as_vec2()))
}
