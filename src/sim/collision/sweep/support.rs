//! What resting on a surface does to the acceleration: the normal force, and friction.

use bevy::math::DVec2;

use super::Sweep;
use super::manifold::Manifold;
use crate::sim::motion::Trajectory;
use crate::sim::terrain::surfaces::{self, Contour, Plane, TINY};

/// Seconds for which the arc round a corner is treated as straight.
const CORNER_LEG: f64 = 1.0 / 480.0;

impl Sweep<'_> {
    /// Applies the support of the surfaces to a leg. Also returns the seconds for which that holds.
    pub(super) fn supported(&self, mut leg: Trajectory, manifold: &Manifold) -> (Trajectory, f64) {
        let pull = self.pull_on_legs(leg.acceleration, manifold);
        let mut acceleration = manifold.allow(pull);
        let support = acceleration - pull;

        let bearing = manifold.iter().filter(|contact| {
            contact.normal.dot(support) > TINY
                || contact.normal.dot(self.blocked) < -TINY
                || self.is_ground(contact)
        });
        let Some(first) = bearing.clone().next() else {
            leg.acceleration = acceleration;
            return (leg, f64::INFINITY);
        };
        let carried = first.surface.wall.velocity;
        let speed = leg.velocity.distance(carried);
        let mut longest = f64::INFINITY;

        let is_moving = speed > 0.0 || acceleration != DVec2::ZERO;
        let grip = f64::from(self.mover.friction_on(&first.surface)) * support.length();
        if grip > 0.0 && speed > 0.0 {
            let forward = (leg.velocity - carried) / speed;
            acceleration -= forward * grip;
            let slowing = leg.drag * speed - acceleration.dot(forward);
            if slowing > 0.0 {
                longest = speed / slowing;
            }
        } else if grip > 0.0 {
            acceleration -= acceleration.clamp_length_max(grip);
        }

        for contact in bearing {
            let sliding = leg.velocity - contact.surface.wall.velocity;
            longest = longest.min(match contact.surface.contour {
                Contour::Face { plane, ends } => {
                    leg.position -= plane.normal * plane.gap(leg.position);
                    let [first, second] = ends
                        .map(|end| self.time_to_ledge(end, leg.position, sliding, acceleration));
                    first.min(second)
                }
                Contour::Corner { .. } if self.is_ground(contact) => {
                    self.arc_leg(speed, acceleration.length())
                }
                Contour::Corner { .. } if is_moving => CORNER_LEG,
                Contour::Corner { .. } => f64::INFINITY,
            });
        }
        // Drag acts on the speed relative to what the body rides on.
        leg.acceleration = acceleration + leg.drag * carried;
        (leg, longest)
    }

    /// The seconds until a body that slides along a face has just passed its end.
    fn time_to_ledge(
        &self,
        end: Plane,
        centre: DVec2,
        velocity: DVec2,
        acceleration: DVec2,
    ) -> f64 {
        let hull = &self.probe.hull;
        let slack = hull.slack;
        let covered = -end.gap(centre) - if hull.is_round() { 0.0 } else { slack };
        let speed = end.normal.dot(velocity);
        let pull = end.normal.dot(acceleration);
        // A body that is slowing on its way to the end is timed as if it were not, to be safe.
        let pull = if speed > 0.0 { pull.max(0.0) } else { pull };
        let time = surfaces::time_to_close(covered.max(0.0) + slack, -speed, -pull);
        time.filter(|time| !time.is_nan()).unwrap_or(f64::INFINITY)
    }
}
