//! Impacts between solid bodies, each at its own moment, earliest first.
//!
//! This is event-driven simulation, as for the hard spheres of Alder and Wainwright (Studies in
//! Molecular Dynamics, 1959), with the queue of events replaced by a few sorted passes.

use bevy::prelude::*;

use super::broad_phase::MARGIN;
use super::narrow_phase::{self, Separation};
use super::solver_body::{SOLVER_WORK, SolverBody, Substep};
use crate::sim::collision::{Blows, restitution};
use crate::sim::parallel::par_chunks;

/// An impact can cause another. Chains longer than this go on in the next substep.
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
    pub fn solve(&mut self, bodies: &mut [SolverBody], substep: &Substep, blows: &mut Blows) {
        self.disturbed.clear();
        self.disturbed.resize(bodies.len(), 0);
        self.open.resize(self.candidates.len(), 0);
        self.times.resize(self.candidates.len(), None);
        for pass in 0..PASSES {
            // Counted without a branch, which would be mispredicted half the time.
            let mut open = 0;
            for (&[a, b], index) in self.candidates.iter().zip(0..) {
                self.open[open] = index;
                open += usize::from(self.disturbed[a as usize].max(self.disturbed[b as usize]) >= pass);
            }
            let (open, times) = (&self.open[..open], &mut self.times[..open]);
            par_chunks(SOLVER_WORK, open.len(), times, |first, times| {
                for (&index, time) in open[first..].iter().zip(times) {
                    let [a, b] = self.candidates[index as usize];
                    *time = next_impact(&bodies[a as usize], &bodies[b as usize], substep);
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
                let [a, b] = self.candidates[index as usize].map(|body_index| body_index as usize);
                let [first, second] = bodies.get_disjoint_mut([a, b]).expect("a pair is two bodies");
                // An earlier impact in this pass may have changed the plan.
                let is_stale = self.disturbed[a].max(self.disturbed[b]) > pass;
                let time =
                    if is_stale { next_impact(first, second, substep) } else { Some(f32::from_bits(time)) };
                if let Some(time) = time {
                    resolve_impact(first, second, time, substep, blows);
                    (self.disturbed[a], self.disturbed[b]) = (pass + 1, pass + 1);
                }
            }
        }
    }
}

#[inline(always)]
fn next_impact(first: &SolverBody, second: &SolverBody, substep: &Substep) -> Option<f32> {
    let from = first.time.max(second.time);
    let left = substep.length - from;
    let mean_velocity =
        |body: &SolverBody| body.velocity + body.free_acceleration() * (from - body.time + 0.5 * left);
    let velocity = mean_velocity(second) - mean_velocity(first);
    let apart = substep.arena.shortest(second.position_at(from) - first.position_at(from));
    if !narrow_phase::may_meet(first, second, apart, velocity * left, 0.002) {
        return None;
    }
    let restitution = narrow_phase::restitution(first, second);
    if first.is_pressed() && second.is_pressed() && restitution < 1.0 {
        // The contact solver stops these. They are here only if there is a bounce to add.
        if restitution == 0.0
            || velocity.length() <= narrow_phase::settling_speed(first, second, substep.length)
        {
            return None;
        }
    }
    narrow_phase::time_of_impact(first, second, apart, velocity, left).map(|wait| from + wait)
}

fn resolve_impact(
    first: &mut SolverBody,
    second: &mut SolverBody,
    time: f32,
    substep: &Substep,
    blows: &mut Blows,
) {
    // A pressed body moves in the contact solver, so it takes the impact where it stands.
    for body in [&mut *first, &mut *second].into_iter().filter(|body| !body.is_pressed()) {
        body.advance_to(time, substep);
    }
    let apart = substep.arena.shortest(second.position_at(time) - first.position_at(time));
    let Separation { normal, gap } = narrow_phase::between(first, second, apart);
    let closing = normal.dot(first.velocity - second.velocity);
    let settling = narrow_phase::settling_speed(first, second, substep.length);
    // A wall may have turned one of them aside on the way.
    if closing <= 0.0 || gap > MARGIN * first.size().min(second.size()) + settling * substep.length {
        return;
    }
    let restitution = narrow_phase::restitution(first, second);
    let restitution = if closing < settling && restitution < 1.0 { 0.0 } else { restitution };
    let impulse =
        normal * restitution::impulse(restitution, closing, [first.inverse_mass, second.inverse_mass]);
    blows.note(|| first.blow_on(second, normal, time, substep));
    first.velocity -= impulse * first.inverse_mass;
    second.velocity += impulse * second.inverse_mass;
    if first.agent.or(second.agent).is_some() {
        first.note_pair(second, normal, substep);
    }
}
