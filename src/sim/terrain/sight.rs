//! Straight lines through the terrain: what can be seen, and where a body can go without turning.
//!
//! One-way platforms block neither sight nor movement. Moving platforms block only sight.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::arena::Arena;
use super::overlap::{RoundedBox, Segment, bounds};
use super::shapes::outline::corners_of;
use super::shapes::shape::Edge;
use crate::sim::body::Shape;

/// The share of its size by which a body is taken to be smaller, so that it is not blocked by what
/// it only touches.
const GRAZE: f32 = 0.004;

/// A ray is slightly thick, so that it does not pass between cells that touch at a corner.
const RAY: RoundedBox = RoundedBox::sharp(Vec2::splat(0.005));
/// A moving platform is tried at this many places along its path, both ends included.
const PLACES_ON_PATH: u32 = 17;

/// How many cells to either side a row of wall cells is followed for.
const LONGEST_ROW: i32 = 64;

/// Something that a line has met.
pub enum Obstacle {
    /// A wall cell, and the offset of its copy of the arena.
    Cell(IVec2, Vec2),
    Edge(Segment),
}

impl Obstacle {
    /// Lines that nothing can be seen through: the edge itself, or the sides that face `eye` of the
    /// row and the column of walls that the cell is in.
    pub fn sides_toward(&self, arena: &Arena, eye: Vec2) -> Vec<Segment> {
        let (cell, copy) = match *self {
            Self::Cell(cell, copy) => (cell, copy),
            Self::Edge(edge) => return vec![edge],
        };
        let end_of_row = |way: IVec2| {
            let cells = (1..=LONGEST_ROW).map(|step| cell + way * step);
            let last = cells.take_while(|next| arena.cells.is_wall(*next)).last();
            arena.cell_bounds(last.unwrap_or(cell))
        };
        let mut sides = Vec::new();
        for way in [IVec2::X, IVec2::Y] {
            let row = end_of_row(way).union(end_of_row(-way));
            let [a, b, c, d] = corners_of(row).map(|corner| corner + copy);
            let faces_eye = |[from, to]: &Segment| {
                (to - from).perp_dot(eye - from) < 0.0 || row.contains(eye - copy)
            };
            sides.extend(
                [[a, b], [b, c], [c, d], [d, a]]
                    .into_iter()
                    .filter(faces_eye),
            );
        }
        sides
    }
}

/// Whether no wall, fixed or moving, lies between two points.
pub fn can_see(arena: &Arena, line: Segment) -> bool {
    obstacle(arena, line).is_none()
}

/// A wall, fixed or moving, that lies between two points. It is one of those nearest to the first.
pub fn obstacle(arena: &Arena, line: Segment) -> Option<Obstacle> {
    let platform_on = |leg: Segment| {
        let area = bounds(leg, RAY.half);
        let mut found = None;
        arena.any_platform(area.min, area.max, |_, platform, copy| {
            let offset = copy + platform.travel.motion(arena.clock.seconds()).offset;
            found = platform
                .edges()
                .find_map(|edge| edge_on(RAY, leg, &edge, offset));
            found.is_some()
        });
        found
    };
    legs(arena, line).find_map(|leg| {
        fixed_wall_on(arena, RAY, leg).or_else(|| arena.has_shapes().then(|| platform_on(leg))?)
    })
}

/// Whether no fixed wall lies between two points.
pub fn is_clear_of_fixed_walls(arena: &Arena, line: Segment) -> bool {
    !legs(arena, line).any(|leg| meets_fixed_wall(arena, RAY, leg))
}

/// Whether a line meets no fixed wall, and does not go down through a one-way platform either.
pub fn is_open_way(arena: &Arena, line: Segment) -> bool {
    let area = bounds(line, RAY.half);
    let is_floor = |edge: &Edge, copy: DVec2| {
        edge.is_one_way && RAY.meets_edge(line, edge.ends.map(|end| end + copy.as_vec2()))
    };
    is_clear_of_fixed_walls(arena, line)
        && !(line[1].y < line[0].y && arena.any_edge(area.min, area.max, is_floor))
}

fn grazing(shape: &Shape) -> RoundedBox {
    RoundedBox::of(shape).grown(-GRAZE * shape.half_size().min_element())
}

/// Whether a body meets no fixed wall on its way along a line.
pub fn can_pass(arena: &Arena, shape: &Shape, line: Segment) -> bool {
    let body = grazing(shape);
    !legs(arena, line).any(|leg| meets_fixed_wall(arena, body, leg))
}

/// The share of the time for which a moving platform is in a body's way along a line, from 0 to 1.
pub fn time_blocked(arena: &Arena, shape: &Shape, line: Segment) -> f32 {
    let body = grazing(shape);
    let area = bounds(line, body.reach());
    let mut most = 0;
    arena.any_platform_track(area.min, area.max, |_, platform, copy| {
        let blocks = |place: &u32| {
            let share = f64::from(*place) / f64::from(PLACES_ON_PATH - 1);
            let offset = copy + platform.travel.offset_along_path(share);
            let line = line.map(|end| end - offset.as_vec2());
            if platform.is_filled() {
                return body.meets(line, &platform.outline);
            }
            let mut edges = platform.outline.edges();
            edges.any(|edge| body.meets_edge(line, edge))
        };
        if !platform.one_way {
            most = most.max((0..PLACES_ON_PATH).filter(blocks).count());
        }
        false
    });
    most as f32 / PLACES_ON_PATH as f32
}

/// Cuts a long line up, so that each search is among few cells and the first wall ends them all.
fn legs(arena: &Arena, [from, to]: Segment) -> impl Iterator<Item = Segment> {
    let length = ((to - from).abs() / (4.0 * arena.cell)).max_element();
    let count = length.min(4096.0) as u32 + 1;
    let count = if arena.has_terrain() { count } else { 0 };
    (0..count).map(move |leg| [leg, leg + 1].map(|end| from.lerp(to, end as f32 / count as f32)))
}

#[inline]
fn meets_fixed_wall(arena: &Arena, body: RoundedBox, leg: Segment) -> bool {
    fixed_wall_on(arena, body, leg).is_some()
}

#[inline]
fn fixed_wall_on(arena: &Arena, body: RoundedBox, leg: Segment) -> Option<Obstacle> {
    let area = bounds(leg, body.reach());
    let around_cell = body.plus(RoundedBox::sharp(arena.cell / 2.0));
    let mut found = None;
    if arena.has_walls() {
        arena.any_wall(area.min, area.max, |cell, copy| {
            let middle = (cell.as_vec2() + 0.5) * arena.cell + copy;
            let is_met = around_cell.is_crossed_by(leg.map(|end| end - middle));
            found = is_met.then_some(Obstacle::Cell(cell, copy));
            is_met
        });
    }
    if found.is_none() && arena.has_shapes() {
        arena.any_edge(area.min, area.max, |edge, copy| {
            found = edge_on(body, leg, edge, copy);
            found.is_some()
        });
    }
    found
}

fn edge_on(body: RoundedBox, leg: Segment, edge: &Edge, offset: DVec2) -> Option<Obstacle> {
    let ends = edge.ends.map(|end| end + offset.as_vec2());
    (!edge.is_one_way && body.meets_edge(leg, ends)).then_some(Obstacle::Edge(ends))
}
