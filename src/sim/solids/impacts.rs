//! Blows between solid bodies, each at its own moment, earliest first.

use bevy::prelude::*;

use super::contact::{self, Contact};
use super::mover::{Mover, Round, WORTH_SHARING};
use super::pairs::MARGIN;
use crate::sim::parallel::each_stretch;

/// A blow can cause another. Chains longer than this go on in the next round.
const PASSES: u8 = 8;

#[derive(Default)]
pub struct Impacts {
    /// The pairs that are not already leaning on each other.
    pub candidates: Vec<[u32; 2]>,
    /// The candidates that this pass must look at.
    open: Vec<u32>,
    /// When each of those strikes, if it does.
    times: Vec<Option<f32>>,
    /// The time, whose bits sort as it does, and the candidate.
    due: Vec<(u32, u32)>,
    /// For each body, the last pass that must look at it.
    disturbed: Vec<u8>,
}

impl Impacts {
    pub fn solve(&mut self, movers: &mut [Mover], round: &Round) {
        self.disturbed.clear();
        self.disturbed.resize(movers.len(), 0);
        self.open.resize(self.candidates.len(), 0);
        self.times.resize(self.candidates.len(), None);
        for pass in 0..PASSES {
            // Counted without a branch, which would be mispredicted half the time.
            let mut open = 0;
            for (&[a, b], index) in self.candidates.iter().zip(0..) {
                self.open[open] = index;
                open += usize::from(self.disturbed[a as usize].max(self.disturbed[b as usize]) >= pass);
            }
            let (open, times, bodies) = (&self.open[..open], &mut self.times[..open], &*movers);
            each_stretch(WORTH_SHARING, (open, &mut *times), |(open, times)| {
                for (&index, time) in open.iter().zip(times) {
                    let [a, b] = self.candidates[index as usize];
                    *time = next_blow(&bodies[a as usize], &bodies[b as usize], round);
                }
            });
            self.due.clear();
            self.due.extend(
                times.iter().zip(open).filter_map(|(time, &index)| Some(((*time)?.to_bits(), index))),
            );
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

#[inline(always)]
fn next_blow(first: &Mover, second: &Mover, round: &Round) -> Option<f32> {
    let from = first.time.max(second.time);
    let left = round.length - from;
    let mean_velocity =
        |body: &Mover| body.velocity + body.free_acceleration() * (from - body.time + 0.5 * left);
    let velocity = mean_velocity(second) - mean_velocity(first);
    let apart = round.arena.shortest(second.position_at(from) - first.position_at(from));
    if !contact::may_meet(first, second, apart, velocity * left, 0.002) {
        return None;
    }
    let restitution = contact::restitution(first, second);
    if first.is_pressed() && second.is_pressed() && restitution < 1.0 {
        // The pressure solver stops these. They are here only if there is a bounce to add.
        if restitution == 0.0 || velocity.length() <= contact::settling_speed(first, second, round.length) {
            return None;
        }
    }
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
