//! Whether a body fits at a place, and the nearest place that it does.
//!
//! A body is pushed out along the shallowest overlap, the minimum translation vector. If that finds
//! no way out, rings of cells around it are searched.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::arena::{Arena, Edges};
use super::shapes::shape::Edge;
use super::surfaces::minkowski;
use super::surfaces::probe::Probe;
use super::surfaces::{Hull, Surface};
use crate::sim::body::Shape;

/// Whether a body at `position` is inside the edges and in no fixed wall.
pub fn is_free(arena: &Arena, position: Vec2, shape: &Shape) -> bool {
    let centre = position.as_dvec2();
    fits(arena, &Hull::new(shape, centre), centre)
}

pub fn fits(arena: &Arena, hull: &Hull, centre: DVec2) -> bool {
    let inside = || centre + (arena.wrapped(centre.as_vec2()) - centre.as_vec2()).as_dvec2();
    crosses_nothing(arena, hull, centre)
        && !(arena.has_shapes() && arena.shapes.index().is_in_fixed_wall(inside()))
}

/// [`fits`], for a body that cannot be wholly inside a polygon. That takes a look at all its edges.
pub fn crosses_nothing(arena: &Arena, hull: &Hull, centre: DVec2) -> bool {
    let allowed = 3.0 * hull.slack;
    let (low, high) = (
        centre - hull.half_size() + allowed,
        centre + hull.half_size() - allowed,
    );
    if arena.edges == Edges::Bounce
        && (low.cmplt(DVec2::ZERO) | high.cmpgt(arena.size.as_dvec2())).any()
    {
        return false;
    }

    let overlaps = |cell: IVec2, copy: Vec2| {
        let (middle, half_cell) = arena.wall_extent(cell);
        let apart = (centre - (middle + copy.as_dvec2())).abs() - half_cell - hull.half_box;
        apart.max(DVec2::ZERO).length() + apart.max_element().min(0.0) < hull.radius - allowed
    };
    let crosses = |edge: &Edge, copy: DVec2| {
        !edge.is_one_way && minkowski::gap(edge, centre - copy, hull) < -allowed
    };
    let (low, high) = (low.as_vec2(), high.as_vec2());
    !(arena.has_walls() && arena.any_wall(low, high, overlaps)
        || arena.has_shapes() && arena.any_edge(low, high, crosses))
}

/// The numbers of the moving platforms that a body is inside.
fn platforms_over(probe: &Probe, centre: DVec2) -> Vec<u32> {
    let (hull, mut found) = (&probe.hull, Vec::new());
    let (low, high) = (
        (centre - hull.half_size()).as_vec2(),
        (centre + hull.half_size()).as_vec2(),
    );
    probe
        .arena
        .any_platform(low, high, |number, platform, copy| {
            let centre = centre - copy - platform.motion(probe.seconds).offset;
            let crosses = |edge: Edge| minkowski::gap(&edge, centre, hull) < -3.0 * hull.slack;
            if !platform.one_way
                && (platform.edges().any(crosses) || platform.outline.contains(centre))
            {
                found.push(number as u32);
            }
            false
        });
    found
}

/// Moves a body out of the platforms that it is in, if that is a short way and there is room.
/// Otherwise the probe is told to let them overlap it.
pub fn out_of_platforms(probe: &mut Probe, centre: DVec2) -> DVec2 {
    let over = platforms_over(probe, centre);
    if over.is_empty() {
        return centre;
    }
    let is_room = |place: DVec2| {
        fits(probe.arena, &probe.hull, place)
            && platforms_over(probe, place).is_empty()
            && !probe.sinks_through_one_way(centre, place)
    };
    // Any further, and it could come out on the far side of a line.
    let deepest = probe.hull.half_size().min_element();
    shallowest_way_out(probe, centre, deepest, |surface, place| {
        surface.wall.platform.is_some() && is_room(place)
    })
    .unwrap_or_else(|| {
        probe.ignored = over;
        centre
    })
}

/// The nearest place on a surface that the centre is behind, of those that `will_do`.
fn shallowest_way_out(
    probe: &Probe,
    centre: DVec2,
    deepest: f64,
    will_do: impl Fn(&Surface, DVec2) -> bool,
) -> Option<DVec2> {
    let mut best = (-deepest, None);
    probe.around(centre, 0.0, |surface| {
        if let Some(gap) = surface
            .gap(centre, &probe.hull)
            .filter(|&gap| gap < -probe.hull.slack && gap > best.0)
        {
            let place = centre + surface.normal_at(centre) * -gap;
            if !surface.wall.is_one_way && will_do(&surface, place) {
                best = (gap, Some(place));
            }
        }
    });
    best.1
}

/// Keeps a centre inside bouncing edges. A body wider than the arena goes in the middle.
pub fn inside_edges(arena: &Arena, hull: &Hull, centre: DVec2) -> DVec2 {
    if arena.edges != Edges::Bounce {
        return centre;
    }
    let size = arena.size.as_dvec2();
    let margin = hull.half_size().min(size / 2.0);
    centre.clamp(margin, size - margin)
}

/// Moves out through the nearest surface, a few times over for corners.
fn nudged_out(arena: &Arena, hull: &Hull, mut centre: DVec2) -> Option<DVec2> {
    let deepest =
        hull.half_size().max_element() + f64::from(arena.cell.max_element()) / 2.0 + hull.slack;
    let probe = Probe::new(arena, *hull);
    for _ in 0..6 {
        if fits(arena, hull, centre) {
            return Some(centre);
        }
        // An edge has two sides, so the nearest surface may lead further in.
        let leads_out = |_: &Surface, place: DVec2| fits(arena, hull, place);
        let straight_out = arena
            .has_shapes()
            .then(|| shallowest_way_out(&probe, centre, 2.0 * deepest, leads_out));
        let way_out = straight_out.flatten().or_else(|| {
            shallowest_way_out(&probe, centre, deepest, |surface, _| {
                surface.wall.platform.is_none()
            })
        });
        let next = inside_edges(arena, hull, way_out.unwrap_or(centre));
        if next == centre {
            break;
        }
        centre = next;
    }
    None
}

/// The nearest free position that is at most `rings` cells away, with no change to a free one.
pub fn nearest(arena: &Arena, hull: &Hull, centre: DVec2, rings: i32) -> Option<DVec2> {
    if fits(arena, hull, centre) {
        return Some(centre);
    }
    let centre = inside_edges(arena, hull, centre);
    if arena.edges != Edges::Open
        && (2.0 * (hull.half_size() - hull.slack))
            .cmpgt(arena.size.as_dvec2())
            .any()
    {
        return None;
    }
    nudged_out(arena, hull, centre).or_else(|| {
        let (home, cell) = (arena.cell_at(centre.as_vec2()), arena.cell.as_dvec2());
        (1..=rings).find_map(|ring| {
            let square = (-ring..=ring).flat_map(|y| (-ring..=ring).map(move |x| IVec2::new(x, y)));
            square
                .filter(|step| step.abs().max_element() == ring && !arena.is_wall(home + *step))
                .filter_map(|step| {
                    nudged_out(
                        arena,
                        hull,
                        inside_edges(arena, hull, ((home + step).as_dvec2() + 0.5) * cell),
                    )
                })
                .min_by(|a, b| {
                    a.distance_squared(centre)
                        .total_cmp(&b.distance_squared(centre))
                })
        })
    })
}

/// Like [`nearest`], for a position as bodies store it.
pub fn nearest_free(arena: &Arena, shape: &Shape, position: Vec2, rings: i32) -> Option<Vec2> {
    let centre = position.as_dvec2();
    nearest(arena, &Hull::new(shape, centre), centre, rings).map(|free| free.as_vec2())
}

/// Where to put a body down: [`nearest_free`], brought back in if that lies past a wrapped edge.
pub fn nearest_free_wrapped(
    arena: &Arena,
    shape: &Shape,
    position: Vec2,
    rings: i32,
) -> Option<Vec2> {
    nearest_free(arena, shape, arena.wrapped(position), rings).map(|place| arena.wrapped(place))
}
