//! What a contact does to the velocity.

use bevy::math::DVec2;

use super::manifold::{Manifold, SurfaceContact};
use super::{Impact, Mover, Sweep};
use crate::sim::motion::restitution;
use crate::sim::terrain::surfaces::TINY;

/// A bounce that would last less than this many seconds ends in rest instead.
const SHORTEST_BOUNCE: f64 = 1.0 / 240.0;
/// After this many impacts at one moment, the body is wedged.
const MOST_IMPACTS: u32 = 6;

impl Mover {
    /// The speed out of a surface that the body met at `speed`. Instant steering gives no bounce.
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
    /// Bounces the body off whatever it touches and is moving into, and returns the number of
    /// impacts. They are not reported if the body `is_held_back` by the same walls as before.
    pub(super) fn rebound(&mut self, manifold: &mut Manifold, is_held_back: bool) -> u32 {
        let before = self.trajectory.velocity;
        for impacts in 0..MOST_IMPACTS {
            let closing = |contact: &SurfaceContact| contact.closing(self.trajectory.velocity);
            let hardest = manifold
                .iter()
                .max_by(|a, b| closing(a).total_cmp(&closing(b)));
            let Some(contact) = hardest.filter(|contact| closing(contact) > TINY) else {
                return impacts;
            };
            let speed = closing(contact);
            let pressing = (-contact.normal.dot(self.trajectory.acceleration)).max(0.0);
            let back = self.mover.rebound_speed(contact.normal, speed);
            let too_small = back < pressing * SHORTEST_BOUNCE / 2.0
                || back * back < 2.0 * pressing * self.probe.hull.slack;
            let back = if too_small { 0.0 } else { back };
            self.deflect(contact, speed, back);
            if is_held_back {
                continue;
            }

            self.log_contact(contact);
            let is_fresh = impacts < 2
                && (self.time > 0.0 || back > 0.0)
                && speed > pressing * SHORTEST_BOUNCE + 0.01;
            if let Some(report) = &mut self.report {
                let centre = self.trajectory.position;
                let mut impact = Impact::new(&self.mover.shape, centre, contact.normal, speed);
                impact.time = self.time;
                impact.is_fresh = is_fresh;
                report(impact);
            }
        }
        self.unwedge(manifold, before);
        MOST_IMPACTS
    }

    /// Changes a `speed` into the surface to a speed `back` out of it.
    fn deflect(&mut self, contact: &SurfaceContact, speed: f64, back: f64) {
        let normal = contact.normal;
        let wall = contact.surface.wall.velocity;
        if back == 0.0 && self.land_on(contact) {
            return;
        }
        let may_turn = back == 0.0 || self.ground.is_some();
        let way = self.turning_direction(contact).filter(|_| may_turn);
        let push = match way {
            Some(way) => {
                let push = (speed + back) / way.dot(normal);
                self.trajectory.velocity += way * push;
                push
            }
            None => {
                let sliding = normal.perp().dot(self.trajectory.velocity - wall);
                let friction = f64::from(self.mover.friction_on(&contact.surface));
                let grip = (friction * (speed + back)).min(sliding.abs());
                self.trajectory.velocity =
                    wall + normal.perp() * (sliding - grip.copysign(sliding)) + normal * back;
                speed
            }
        };
        // A circle rolls into an opening. A box fits only at the moment when it lines up, so its
        // blocked drive is tried again on each leg.
        if !self.probe.hull.is_round() && self.ground.is_none() && back == 0.0 {
            let way = way.unwrap_or(normal);
            let driven = -way.dot(self.mover.motor.drive.as_dvec2());
            self.blocked -= way * push.min(driven).max(0.0);
        }
    }

    /// In a wedge, or a corridor of exactly its width, a body can only go along the walls.
    /// Platforms that leave no way out pass over the body, which keeps the velocity that it had
    /// `before`.
    fn unwedge(&mut self, manifold: &mut Manifold, before: DVec2) {
        self.blocked = DVec2::ZERO;
        let velocity = &mut self.trajectory.velocity;
        let is_still = |contact: &SurfaceContact| contact.surface.wall.velocity == DVec2::ZERO;
        if manifold.iter().all(is_still) {
            *velocity = manifold.allow(*velocity);
        } else if let Some(escape) = manifold.escape(*velocity) {
            *velocity = escape;
        } else {
            let presses = |contact: &SurfaceContact| contact.closing(DVec2::ZERO) > TINY;
            for contact in manifold.iter().filter(|contact| presses(contact)) {
                self.probe.ignored.extend(contact.surface.wall.platform);
            }
            manifold.retain(|contact| !presses(contact));
            *velocity = manifold.allow(before);
            self.report_crush();
        }
    }
}
