//! Walls pushed out by a body's own size.
//!
//! That is the Minkowski sum of wall and body, which turns a moving shape into a moving point
//! (Ericson, Real-Time Collision Detection, chapter 5). A cell has only the faces that border on
//! floor. An edge becomes a capsule for a circle and a hexagon for a box. Neither sticks out past a
//! neighbour that is flush with it, so a body feels no seams.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::{Contour, Hull, Plane};
use crate::sim::terrain::arena::Arena;
use crate::sim::terrain::shapes::shape::Edge;

/// An edge within this many radians of an axis counts as along it.
const SQUARE: f64 = 1e-4;

pub fn of_cell(
    arena: &Arena,
    hull: &Hull,
    cell: IVec2,
    copy: DVec2,
    mut visit: impl FnMut(Contour),
) {
    let (middle, half_cell) = arena.wall_extent(cell);
    let middle = middle + copy;
    let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let open = sides.map(|side| !arena.is_wall(cell + side));
    let plane = |normal: DVec2, half: DVec2| {
        Plane::new(
            normal,
            normal.dot(middle) + normal.abs().dot(half_cell + half),
        )
    };

    for index in (0..4).filter(|index| open[*index]) {
        let normal = sides[index].as_dvec2();
        let along = sides[index].perp().as_dvec2();
        let ends = [plane(-along, hull.half_box), plane(along, hull.half_box)];
        let plane = plane(normal, hull.half_size());
        visit(Contour::Face { plane, ends });
        if hull.is_round() && open[(index + 1) % 4] {
            let point = middle + (normal + along) * half_cell;
            let faces = [normal, along];
            visit(Contour::corner(point, hull, faces, faces));
        }
    }
}

pub fn of_edge(edge: &Edge, offset: DVec2, hull: &Hull, mut visit: impl FnMut(Contour)) {
    let [from, to] = edge.ends.map(|end| end.as_dvec2() + offset);
    let along = (to - from).normalize();
    let up_sign = if along.x < 0.0 { -1.0 } else { 1.0 };
    let top = along.perp() * up_sign;
    let plane = |normal: DVec2, radius: f64| Plane {
        normal,
        offset: normal.dot(from).max(normal.dot(to)) + normal.abs().dot(hull.half_box) + radius,
    };
    let is_solid = |normal: DVec2| !edge.is_one_way || normal.y > 0.0;

    if hull.is_round() {
        for normal in [top, -top].into_iter().filter(|normal| is_solid(*normal)) {
            visit(Contour::Face {
                plane: plane(normal, hull.radius),
                ends: [plane(-along, 0.0), plane(along, 0.0)],
            });
        }
        for (point, outward) in [(from, -along), (to, along)] {
            // A one-way edge's end is solid only from above: within 45 degrees, or the edge's own
            // tilt.
            let spread = (top.x / top.y).abs().max(1.0);
            let sides = if edge.is_one_way {
                [DVec2::new(1.0, spread), DVec2::new(-1.0, spread)]
            } else {
                [outward; 2]
            };
            visit(Contour::corner(point, hull, sides, [top, -top]));
        }
        return;
    }
    let half_turn: &[DVec2] = match top {
        _ if top.x.abs() < SQUARE => &[DVec2::X, top],
        _ if top.y.abs() < SQUARE => &[top * top.x.signum(), DVec2::Y],
        _ if top.x > 0.0 => &[DVec2::X, top, DVec2::Y],
        _ => &[DVec2::X, DVec2::Y, top],
    };
    let count = 2 * half_turn.len();
    let side = |index: usize| {
        let normal = half_turn[index % half_turn.len()];
        let is_first_half = index % count < half_turn.len();
        plane(if is_first_half { normal } else { -normal }, 0.0)
    };
    for index in (0..count).filter(|index| is_solid(side(*index).normal)) {
        visit(Contour::Face {
            plane: side(index),
            ends: [side(index + count - 1), side(index + 1)],
        });
    }
}

/// The gap between an edge and a body.
pub fn gap(edge: &Edge, centre: DVec2, hull: &Hull) -> f64 {
    if !hull.is_round() {
        return edge.box_gap(centre, hull.half_box);
    }
    let [from, to] = edge.ends.map(|end| end.as_dvec2() - centre);
    let share = (-from.dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    from.lerp(to, share).length() - hull.radius
}
