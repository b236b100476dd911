//! Whether a body fits at a place, and the nearest place that it does.
//!
//! A body is pushed out along the shallowest overlap, the minimum translation vector. If that finds
//! no way out, rings of cells around it are searched.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::arena::{Arena, Edges};
use super::shapes::shape::Edge;
use super::surfaces::probe::Probe;
use super::surfaces::{Hull, Surface, minkowski, nearest_to};
use crate::sim::body::Shape;

/// Whether a body at `position` is inside the edges and in no fixed wall.
pub fn is_free(arena: &Arena, position: Vec2, shape: &Shape) -> bool {
    let centre = position.as_dvec2();
    fits(arena, &Hull::new(shape, centre), centre)
}

/// Like [`is_free`], and in no moving platform either as the arena's tick starts.
pub fn has_room(arena: &Arena, position: Vec2, shape: &Shape) -> bool {
    let centre = position.as_dvec2();
    let probe = Probe::new(arena, Hull::new(shape, centre));
    fits(arena, &probe.hull, centre) && platforms_over(&probe, centre).is_empty()
}

pub fn fits(arena: &Arena, hull: &Hull, centre: DVec2) -> bool {
    let inside = || centre + (arena.wrapped(centre.as_vec2()) - centre.as_vec2()).as_dvec2();
    crosses_nothing(arena, hull, centre)
        && !(arena.has_shapes() && arena.shapes.index().is_in_fixed_wall(inside()))
}

/// A quicker [`fits`], for a body that cannot be wholly inside a polygon. Testing for that would
/// take a look at all of the polygon's edges.
pub fn crosses_nothing(arena: &Arena, hull: &Hull, centre: DVec2) -> bool {
    let allowed = 3.0 * hull.slack;
    let low = centre - hull.half_size() + allowed;
    let high = centre + hull.half_size() - allowed;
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
    let low = low.as_vec2();
    let high = high.as_vec2();
    !(arena.has_walls() && arena.any_wall(low, high, overlaps)
        || arena.has_shapes() && arena.any_edge(low, high, crosses))
}

/// The numbers of the moving platforms that a body is inside.
fn platforms_over(probe: &Probe, centre: DVec2) -> Vec<u32> {
    let hull = &probe.hull;
    let mut found = Vec::new();
    let low = (centre - hull.half_size()).as_vec2();
    let high = (centre + hull.half_size()).as_vec2();
    let arena = probe.arena;
    arena.any_platform(low, high, |number, platform, copy| {
        let centre = centre - copy - platform.travel.motion(probe.seconds).offset;
        let crosses = |edge: Edge| minkowski::gap(&edge, centre, hull) < -3.0 * hull.slack;
        if !platform.one_way && (platform.edges().any(crosses) || platform.outline.contains(centre))
        {
            found.push(number as u32);
        }
        false
    });
    found
}

/// Moves a body out of the platforms that it is in, if the way out is short and there is room.
/// Otherwise the probe ignores those platforms from now on.
pub fn out_of_platforms(probe: &mut Probe, centre: DVec2) -> DVec2 {
    if !probe.arena.has_shapes() {
        return centre;
    }
    let over = platforms_over(probe, centre);
    if over.is_empty() {
        return centre;
    }
    let is_room = |place: DVec2| {
        fits(probe.arena, &probe.hull, place)
            && platforms_over(probe, place).is_empty()
            && !probe.sinks_through_one_way(centre, place)
    };
    // A body that moved any further could come out on the far side of a line.
    let deepest = probe.hull.half_size().min_element();
    let way_out = shallowest_way_out(probe, centre, deepest, |surface, place| {
        surface.wall.platform.is_some() && is_room(place)
    });
    if way_out.is_none() {
        probe.ignored = over;
    }
    way_out.unwrap_or(centre)
}

/// The nearest acceptable place on a surface that the centre is behind, by `deepest` at most.
fn shallowest_way_out(
    probe: &Probe,
    centre: DVec2,
    deepest: f64,
    is_acceptable: impl Fn(&Surface, DVec2) -> bool,
) -> Option<DVec2> {
    let mut best_gap = -deepest;
    let mut best = None;
    probe.around(centre, 0.0, |surface| {
        if let Some(gap) = surface.gap(centre, &probe.hull)
            && gap < -probe.hull.slack
            && gap > best_gap
        {
            let place = centre + surface.normal_at(centre) * -gap;
            if !surface.wall.is_one_way && is_acceptable(&surface, place) {
                best_gap = gap;
                best = Some(place);
            }
        }
    });
    best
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

/// Moves a body out through the nearest surface, and repeats that a few times to leave a corner.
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
        let mut way_out = None;
        if arena.has_shapes() {
            way_out = shallowest_way_out(&probe, centre, 2.0 * deepest, leads_out);
        }
        let is_fixed = |surface: &Surface, _| surface.wall.platform.is_none();
        let way_out = way_out.or_else(|| shallowest_way_out(&probe, centre, deepest, is_fixed));
        let next = inside_edges(arena, hull, way_out.unwrap_or(centre));
        if next == centre {
            break;
        }
        centre = next;
    }
    None
}

/// The nearest free position that is at most `rings` cells away. A free position stays as it is.
pub fn nearest(arena: &Arena, hull: &Hull, centre: DVec2, rings: i32) -> Option<DVec2> {
    if fits(arena, hull, centre) {
        return Some(centre);
    }
    let centre = inside_edges(arena, hull, centre);
    let size = 2.0 * (hull.half_size() - hull.slack);
    if arena.edges != Edges::Open && size.cmpgt(arena.size.as_dvec2()).any() {
        return None;
    }
    let home = arena.cell_at(centre.as_vec2());
    let room_in = |step: IVec2| {
        let middle = ((home + step).as_dvec2() + 0.5) * arena.cell.as_dvec2();
        nudged_out(arena, hull, inside_edges(arena, hull, middle))
    };
    let nearest_in_ring = |ring: i32| {
        let square = (-ring..=ring).flat_map(|y| (-ring..=ring).map(move |x| IVec2::new(x, y)));
        let is_open =
            |step: &IVec2| step.abs().max_element() == ring && !arena.is_wall(home + step);
        nearest_to(centre, square.filter(is_open).filter_map(room_in))
    };
    nudged_out(arena, hull, centre).or_else(|| (1..=rings).find_map(nearest_in_ring))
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
