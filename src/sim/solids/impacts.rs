//! Blows between solid bodies, each at its own moment, earliest first.

use bevy::prelude::*;

use super::contact::{self, Contact};
use super::mover::{Mover, Round};
use super::pairs::MARGIN;

/// A blow can cause another. Chains longer than this go on in the next round.
const PASSES: u8 = 8;

#[derive(Default)]
pub struct Impacts {
    /// The pairs that are not already leaning on each other.
    pub candidates: Vec<[u32; 2]>,
    /// The time, whose bits sort as it does, and the candidate.
    due: Vec<(u32, u32)>,
    /// For each body, the last pass that must look at it.
    disturbed: Vec<u8>,
}

impl Impacts {
    pub fn solve(&mut self, movers: &mut [Mover], round: &Round) {
        self.disturbed.clear();
        self.disturbed.resize(movers.len(), 0);
        for pass in 0..PASSES {
            self.due.clear();
            for (&[a, b], index) in self.candidates.iter().zip(0..) {
                if self.disturbed[a as usize].max(self.disturbed[b as usize]) >= pass
                    && let Some(time) = next_blow(&movers[a as usize], &movers[b as usize], round)
                {
                    self.due.push((time.to_bits(), index));
                }
            }
            if self.due.is_empty() {
                return;
            }
            self.due.sort_unstable();
            for &(time, index) in &self.due {
                let [a, b] = self.candidates[index as usize].map(|mover| mover as usize);
                let [first, second] = movers.get_disjoint_mut([a, b]).expect("a pair is two bodies");
                // An earlier blow in this pass may have changed the plan.
                let is_stale = self.disturbed[a].max(self.disturbed[b]) > pass;
                let time =
                    if is_stale { next_blow(first, second, round) } else { Some(f32::from_bits(time)) };
                if let Some(time) = time {
                    strike(first, second, time, round);
                    (self.disturbed[a], self.disturbed[b]) = (pass + 1, pass + 1);
                }
            }
        }
    }
}

#[inline]
fn next_blow(first: &Mover, second: &Mover, round: &Round) -> Option<f32> {
    let from = first.time.max(second.time);
    let left = round.length - from;
    let mean_velocity =
        |body: &Mover| body.velocity + body.free_acceleration() * (from - body.time + 0.5 * left);
    let velocity = mean_velocity(second) - mean_velocity(first);
    let both_pressed = first.is_pressed() && second.is_pressed();
    if both_pressed && contact::restitution(first, second) < 1.0 {
        // The pressure solver stops these. They are here only if there is a bounce to add.
        let gentle =
            velocity.length_squared() <= contact::settling_speed(first, second, round.length).powi(2);
        if gentle || contact::restitution(first, second) == 0.0 {
            return None;
        }
    }
    let apart = round.arena.shortest(second.position_at(from) - first.position_at(from));
    contact::time_of_impact(first, second, apart, velocity, left).map(|wait| from + wait)
}

fn strike(first: &mut Mover, second: &mut Mover, time: f32, round: &Round) {
    // A pressed body moves in the pressure solver, so it takes the blow where it stands.
    for body in [&mut *first, &mut *second].into_iter().filter(|body| !body.is_pressed()) {
        body.fly_to(time, round);
    }
    let apart = round.arena.shortest(second.position_at(time) - first.position_at(time));
    let Contact { normal, gap } = contact::between(first, second, apart);
    let closing = normal.dot(first.velocity - second.velocity);
    let settling = contact::settling_speed(first, second, round.length);
    // A wall may have turned one of them aside on the way.
    if closing <= 0.0 || gap > MARGIN * first.size().min(second.size()) + settling * round.length {
        return;
    }
    let restitution = contact::restitution(first, second);
    let restitution = if closing < settling && restitution < 1.0 { 0.0 } else { restitution };
    let impulse = normal * ((1.0 + restitution) * closing / (first.lightness + second.lightness));
    first.velocity -= impulse * first.lightness;
    second.velocity += impulse * second.lightness;
}
