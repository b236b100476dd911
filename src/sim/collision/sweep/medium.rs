//! Wind and water, which act from the moment that a body's centre enters them.

use bevy::math::DVec2;

use super::{StillAir, Sweep};
use crate::sim::terrain::Medium;
use crate::sim::terrain::surfaces::{Parabola, time_to_close};

/// A leg ends this many pixels past a zone's side, so that the next one is clearly across it.
const PAST: f64 = 1e-6;
/// A body that floats crosses the surface ever more often, so only this many crossings are timed.
const MAX_CROSSINGS: u32 = 16;

impl Sweep<'_> {
    /// Makes the sweep heed the arena's wind and water, if it has any.
    pub(super) fn heed_media(&mut self) {
        self.still_air = self.probe.arena.has_media().then_some(StillAir {
            acceleration: self.trajectory.acceleration,
            drag: self.trajectory.drag,
            fall_gravity: self.mover.character.fall.gravity,
            crossings: 0,
        });
    }

    /// Gives the body the forces of the place where it is. A dash or a climb feels none.
    pub(super) fn enter_medium(&mut self) {
        let Some(air) = self.still_air else { return };
        let character = &mut self.mover.character;
        let medium = if character.is_weightless() {
            Medium::AIR
        } else {
            self.probe
                .arena
                .medium_at(self.trajectory.position, self.probe.seconds)
        };
        let added = medium.acceleration(self.mover.gravity * character.fall.applied);
        self.trajectory.acceleration = air.acceleration + added.as_dvec2();
        self.trajectory.drag = air.drag + f64::from(medium.drag);
        character.fall.gravity = air.fall_gravity * medium.gravity;
        self.lift = medium.push.dot(character.up).into();
    }

    /// How much of `time` passes before the path may cross into or out of a zone. The path stays
    /// between `low` and `high`.
    pub(super) fn time_in_medium(
        &mut self,
        path: &Parabola,
        [low, high]: [DVec2; 2],
        time: f64,
    ) -> f64 {
        let Some(air) = self
            .still_air
            .as_mut()
            .filter(|air| air.crossings < MAX_CROSSINGS)
        else {
            return time;
        };
        let mut soonest = time;
        let arena = self.probe.arena;
        arena.any_medium(low.as_vec2(), high.as_vec2(), |zone, copy| {
            let motion = zone.travel.motion(self.probe.seconds);
            soonest = soonest.min(motion.lasts.max(1e-9));
            let margin = motion.velocity.abs() * time + PAST;
            for side in zone.outline.sides() {
                let [from, to] = side.map(|end| end.as_dvec2() + copy + motion.offset);
                if (from.min(to).cmpgt(high + margin) | from.max(to).cmplt(low - margin)).any() {
                    continue;
                }
                let normal = (to - from).perp().normalize();
                let speed = normal.dot(path.velocity - motion.velocity);
                let pull = normal.dot(path.acceleration);
                let gap = normal.dot(path.position - from);
                // From exactly on the side, the body may leave it either way.
                for sense in [1.0, -1.0].into_iter().filter(|sense| sense * gap >= 0.0) {
                    let crossing = time_to_close(sense * gap + PAST, sense * speed, sense * pull);
                    soonest = soonest.min(crossing.unwrap_or(time));
                }
            }
            false
        });
        air.crossings += u32::from(soonest < time);
        soonest
    }
}
