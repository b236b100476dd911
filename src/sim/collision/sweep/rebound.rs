//! What a contact does to the velocity.

use bevy::math::DVec2;

use super::manifold::{Manifold, SurfaceContact};
use super::{Impact, Mover, Sweep};
use crate::sim::motion::restitution;
use crate::sim::terrain::surfaces::TINY;

/// A bounce that would last less than this many seconds ends in rest instead.
const SHORTEST_BOUNCE: f64 = 1.0 / 240.0;
/// After this many impacts at one moment, the body is wedged.
const MOST: u32 = 6;

impl Mover {
    /// The speed out of a surface that it met at `speed`. Its own instant steering does not bounce it.
    pub fn rebound_speed(&self, normal: DVec2, speed: f64) -> f64 {
        let drive = self.motor.drive.as_dvec2();
        let is_landing =
            self.character.can_walk_on(normal) && drive.dot(self.character.up.as_dvec2()) >= 0.0;
        if drive.dot(normal) < -TINY && !is_landing {
            0.0
        } else {
            restitution::rebound_speed(self.restitution, speed)
        }
    }
}

impl Sweep<'_> {
    /// Bounces off whatever the body touches and is moving into. Returns how many impacts that took.
    /// They are no news if it `is_held_back` by the same walls as before.
    pub(super) fn rebound(&mut self, touching: &mut Manifold, is_held_back: bool) -> u32 {
        let before = self.trajectory.velocity;
        for impacts in 0..MOST {
            let closing = |touch: &SurfaceContact| touch.closing(self.trajectory.velocity);
            let hardest = touching
                .iter()
                .max_by(|a, b| closing(a).total_cmp(&closing(b)));
            let Some((touch, speed)) = hardest
                .map(|touch| (touch, closing(touch)))
                .filter(|hit| hit.1 > TINY)
            else {
                return impacts;
            };
            let pressing = (-touch.normal.dot(self.trajectory.acceleration)).max(0.0);
            let back = self.mover.rebound_speed(touch.normal, speed);
            let too_small = back < pressing * SHORTEST_BOUNCE / 2.0
                || back * back < 2.0 * pressing * self.probe.hull.slack;
            let back = if too_small { 0.0 } else { back };
            self.deflect(touch, speed, back);
            if is_held_back {
                continue;
            }

            self.note(touch);
            let is_fresh = impacts < 2
                && (self.time > 0.0 || back > 0.0)
                && speed > pressing * SHORTEST_BOUNCE + 0.01;
            let point = self
                .mover
                .touch_point(self.trajectory.position, touch.normal);
            if let Some(report) = &mut self.report {
                report(Impact {
                    centre: self.trajectory.position,
                    point,
                    normal: touch.normal,
                    speed,
                    time: self.time,
                    is_fresh,
                });
            }
        }
        self.unwedge(touching, before);
        MOST
    }

    /// Turns `speed` into the surface to `back` out of it.
    fn deflect(&mut self, touch: &SurfaceContact, speed: f64, back: f64) {
        let (normal, wall) = (touch.normal, touch.surface.wall.velocity);
        if back == 0.0 && self.land_on(touch) {
            return;
        }
        let way = self
            .way_off(touch)
            .filter(|_| back == 0.0 || self.ground.is_some());
        let push = match way {
            Some(way) => {
                let push = (speed + back) / way.dot(normal);
                self.trajectory.velocity += way * push;
                push
            }
            None => {
                let sliding = normal.perp().dot(self.trajectory.velocity - wall);
                let grip = (f64::from(self.mover.friction_on(&touch.surface)) * (speed + back))
                    .min(sliding.abs());
                self.trajectory.velocity =
                    wall + normal.perp() * (sliding - grip.copysign(sliding)) + normal * back;
                speed
            }
        };
        // A circle finds an opening by its roundness. A box has only the moment at which it lines up.
        if !self.probe.hull.is_round() && self.ground.is_none() && back == 0.0 {
            let way = way.unwrap_or(normal);
            self.blocked -= way
                * push
                    .min(-way.dot(self.mover.motor.drive.as_dvec2()))
                    .max(0.0);
        }
    }

    /// In a wedge, or a corridor of exactly its width, only the way along is left. Where platforms
    /// leave no way at all, they pass over the body, which keeps the velocity that it had `before`.
    fn unwedge(&mut self, touching: &mut Manifold, before: DVec2) {
        self.blocked = DVec2::ZERO;
        let velocity = &mut self.trajectory.velocity;
        if touching
            .iter()
            .all(|touch| touch.surface.wall.velocity == DVec2::ZERO)
        {
            *velocity = touching.allow(*velocity);
        } else if let Some(escape) = touching.escape(*velocity) {
            *velocity = escape;
        } else {
            let presses = |touch: &SurfaceContact| touch.closing(DVec2::ZERO) > TINY;
            self.probe.ignored.extend(
                touching
                    .iter()
                    .filter(|touch| presses(touch))
                    .filter_map(|touch| touch.surface.wall.platform),
            );
            touching.retain(|touch| !presses(touch));
            *velocity = touching.allow(before);
        }
    }
}
