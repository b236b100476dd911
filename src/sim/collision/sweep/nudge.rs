//! Slips a body past a corner that it only just clips, and up a small step.

use bevy::math::DVec2;

use crate::sim::body::{Activity, Character};
use crate::sim::terrain::surfaces::{Contour, Surface, TINY, nearest_to};
use crate::sim::terrain::{Probe, depenetration};

/// The most surfaces in a row that one corner is followed along.
const MOST_SURFACES: usize = 8;

/// The place from which a body at `centre`, going at `velocity`, gets past the surface in its way.
pub fn place_past_corner(
    probe: &Probe,
    character: &Character,
    centre: DVec2,
    velocity: DVec2,
    surface: &Surface,
) -> Option<DVec2> {
    let normal = surface.normal_at(centre);
    let up = character.up.as_dvec2();
    // Feet that come down on the very edge of a ledge stay on it, unless they are going down a
    // ladder.
    let is_climbing_down = character.activity == Activity::Climbing && velocity.dot(up) < -TINY;
    if character.can_walk_on(normal) && !is_climbing_down || surface.wall.is_one_way {
        return None;
    }
    let forward = if normal.x.abs() > normal.y.abs() {
        DVec2::X * -normal.x.signum()
    } else {
        DVec2::Y * -normal.y.signum()
    };
    if forward.dot(velocity) <= 0.0 {
        return None;
    }
    let past_toward = |side: DVec2| {
        let is_up = side.dot(up) > 0.7 && character.min_ground.is_some();
        let mut most: f32 = if is_up { character.step_up } else { 0.0 };
        if is_up || side.dot(velocity) >= -TINY {
            most = most.max(character.corner_nudge);
        }
        if -side.dot(velocity) <= forward.dot(velocity).max(TINY) {
            most = most.max(character.seam);
        }
        if most <= 0.0 {
            return None;
        }
        let directions = [forward, side];
        clear_of(probe, character, centre, *surface, directions, most.into())
    };
    let sides = [forward.perp(), -forward.perp()];
    nearest_to(centre, sides.into_iter().filter_map(past_toward))
}

/// Follows the obstacle toward `side`, for `most` pixels at most, until the way `forward` is free.
fn clear_of(
    probe: &Probe,
    character: &Character,
    start: DVec2,
    mut surface: Surface,
    [forward, side]: [DVec2; 2],
    most: f64,
) -> Option<DVec2> {
    let hull = &probe.hull;
    let mut centre = start;
    for _ in 0..MOST_SURFACES {
        let round = match surface.contour {
            Contour::Face { plane, ends } => {
                let along = plane.normal.perp() * plane.normal.perp().dot(side).signum();
                let end = ends.into_iter().find(|end| end.normal.dot(along) > 0.0)?;
                centre += along * (-end.gap(centre) / end.normal.dot(along)).min(2.0 * most + 1.0);
                hull.radius * (1.0 - plane.normal.dot(side))
            }
            Contour::Corner { point, .. } => (point - centre).dot(side) + hull.radius,
        };
        centre += side * round;
        if (centre - start).dot(side) > most + hull.slack {
            return None;
        }
        let ahead = centre + forward * 2.0 * hull.slack;
        let mut next = None;
        probe.around(ahead, 0.0, |other| {
            let normal = other.normal_at(ahead);
            if normal.dot(forward) < -0.1
                && !character.can_walk_on(normal)
                && other.is_touched(ahead, hull)
            {
                next = Some(other);
            }
        });
        match next {
            Some(other) => surface = other,
            None => return is_open(probe, start, ahead).then_some(ahead),
        }
    }
    None
}

/// Whether a straight way is free. It is tested at steps so short that no wall fits between two.
fn is_open(probe: &Probe, from: DVec2, to: DVec2) -> bool {
    let longest_step = probe.hull.half_size().min_element();
    let steps = (from.distance(to) / longest_step).ceil().max(1.0);
    let is_free = |step: u32| {
        let centre = from.lerp(to, f64::from(step) / steps);
        depenetration::crosses_nothing(probe.arena, &probe.hull, centre)
    };
    (1..=steps as u32).all(is_free) && !probe.sinks_through_one_way(from, to)
}
