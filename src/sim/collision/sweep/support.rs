//! What resting on a surface does to the acceleration: the normal force, and friction.

use bevy::math::DVec2;

use super::Sweep;
use super::manifold::Manifold;
use crate::sim::motion::Trajectory;
use crate::sim::terrain::surfaces::{self, Contour, Plane, TINY};

/// Seconds for which the arc round a corner is treated as straight.
const CORNER_LEG: f64 = 1.0 / 480.0;

impl Sweep<'_> {
    /// The leg as the surfaces under it change it, and for how long that holds.
    pub(super) fn supported(&self, mut leg: Trajectory, touching: &Manifold) -> (Trajectory, f64) {
        let pull = self.pull_on_legs(leg.acceleration, touching);
        let mut acceleration = touching.allow(pull);
        let support = acceleration - pull;
        let is_ground = |normal: DVec2| self.ground.is_some_and(|ground| ground.normal == normal);
        let bearing = touching.iter().filter(|touch| {
            touch.normal.dot(support) > TINY
                || touch.normal.dot(self.blocked) < -TINY
                || is_ground(touch.normal)
        });
        let Some(first) = bearing.clone().next() else {
            return (
                Trajectory {
                    acceleration,
                    ..leg
                },
                f64::INFINITY,
            );
        };
        let carried = first.surface.wall.velocity;
        let (speed, mut longest) = (leg.velocity.distance(carried), f64::INFINITY);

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

        for touch in bearing {
            let sliding = leg.velocity - touch.surface.wall.velocity;
            longest = longest.min(match touch.surface.contour {
                Contour::Face { plane, ends } => {
                    leg.position -= plane.normal * plane.gap(leg.position);
                    let [first, second] = ends
                        .map(|end| self.time_to_ledge(end, leg.position, sliding, acceleration));
                    first.min(second)
                }
                Contour::Corner { .. } if is_ground(touch.normal) => {
                    self.arc_leg(speed, acceleration.length())
                }
                Contour::Corner { .. } if is_moving => CORNER_LEG,
                Contour::Corner { .. } => f64::INFINITY,
            });
        }
        // The air moves with what a body rides on.
        (
            Trajectory {
                acceleration: acceleration + leg.drag * carried,
                ..leg
            },
            longest,
        )
    }

    /// When a body that slides along a face has just passed its end. It may be too soon, if it is slowing.
    fn time_to_ledge(
        &self,
        end: Plane,
        centre: DVec2,
        velocity: DVec2,
        acceleration: DVec2,
    ) -> f64 {
        let slack = self.probe.hull.slack;
        let covered = -end.gap(centre)
            - if self.probe.hull.is_round() {
                0.0
            } else {
                slack
            };
        let (speed, pull) = (end.normal.dot(velocity), end.normal.dot(acceleration));
        // Among cells alone, stored runs leave a ledge as if they had not gained speed on the way to it.
        let is_counted = self.probe.arena.has_shapes() && (speed <= 0.0 || pull > 0.0);
        let pull = if is_counted { pull } else { 0.0 };
        let time = surfaces::time_to_close(covered.max(0.0) + slack, -speed, -pull);
        time.filter(|time| !time.is_nan()).unwrap_or(f64::INFINITY)
    }
}
