//! Slips a body past a corner that it only just clips, and up a small step.

use bevy::math::DVec2;

use super::Sweep;
use super::manifold::Manifold;
use crate::sim::body::{Activity, Character};
use crate::sim::terrain::surfaces::{Contour, Surface, TINY};
use crate::sim::terrain::{Probe, depenetration};

/// The most surfaces in a row that one corner is followed along.
const MOST_SURFACES: usize = 8;

/// The place from which a body at `centre`, going at `velocity`, gets past the surface in its way.
pub fn way_past(
    probe: &Probe,
    character: &Character,
    centre: DVec2,
    velocity: DVec2,
    surface: &Surface,
) -> Option<DVec2> {
    let (normal, up) = (surface.normal_at(centre), character.up.as_dvec2());
    // Feet that come down on the very edge of a ledge stay on it, unless they are going down a ladder.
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
    let ways = [forward.perp(), -forward.perp()]
        .into_iter()
        .filter_map(|side| {
            let is_up = side.dot(up) > 0.7 && character.min_ground.is_some();
            let nudge = if is_up || side.dot(velocity) >= -TINY {
                character.corner_nudge
            } else {
                0.0
            };
            let seam = if -side.dot(velocity) <= forward.dot(velocity).max(TINY) {
                character.seam
            } else {
                0.0
            };
            let most = nudge
                .max(seam)
                .max(if is_up { character.step_up } else { 0.0 });
            (most > 0.0).then(|| {
                clear_of(
                    probe,
                    character,
                    centre,
                    *surface,
                    [forward, side],
                    most.into(),
                )
            })?
        });
    ways.min_by(|a, b| {
        a.distance_squared(centre)
            .total_cmp(&b.distance_squared(centre))
    })
}

/// Goes along the obstacle toward `side`, by `most` pixels at most, until nothing stops it going `forward`.
fn clear_of(
    probe: &Probe,
    character: &Character,
    start: DVec2,
    mut surface: Surface,
    [forward, side]: [DVec2; 2],
    most: f64,
) -> Option<DVec2> {
    let (hull, mut centre) = (&probe.hull, start);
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
        let (ahead, mut next) = (centre + forward * 2.0 * hull.slack, None);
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

/// Tried at steps so short that no wall can lie between two.
fn is_open(probe: &Probe, from: DVec2, to: DVec2) -> bool {
    let steps = (from.distance(to) / probe.hull.half_size().min_element())
        .ceil()
        .max(1.0);
    let is_free = |step: u32| {
        depenetration::crosses_nothing(
            probe.arena,
            &probe.hull,
            from.lerp(to, f64::from(step) / steps),
        )
    };
    (1..=steps as u32).all(is_free) && !probe.sinks_through_one_way(from, to)
}

impl Sweep<'_> {
    /// Tells whether it has moved the body.
    pub(super) fn slip_past_corner(&mut self, touching: &Manifold) -> bool {
        let character = self.mover.character;
        if character
            .step_up
            .max(character.corner_nudge)
            .max(character.seam)
            == 0.0
        {
            return false;
        }
        let (centre, velocity) = (self.trajectory.position, self.trajectory.velocity);
        // From rest, it is its acceleration that leads into a step.
        let heading =
            velocity + self.pull_on_legs(self.trajectory.acceleration, &Manifold::default()) * 1e-6;
        let mut in_the_way = touching
            .iter()
            .filter(|touch| touch.closing(heading) > TINY);
        let past = in_the_way.find_map(|touch| {
            way_past(
                &self.probe,
                &character,
                centre,
                heading - touch.surface.wall.velocity,
                &touch.surface,
            )
        });
        past.inspect(|place| self.trajectory.position = *place)
            .is_some()
    }
}
