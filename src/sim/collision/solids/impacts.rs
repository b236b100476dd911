//! Impacts between solid bodies, each at its own moment, earliest first.
//!
//! This is event-driven simulation, as for the hard spheres of Alder and Wainwright (Studies in
//! Molecular Dynamics, 1959), with the queue of events replaced by a few sorted passes.

use bevy::prelude::*;

use super::broad_phase::MARGIN;
use super::contact_solver::friction;
use super::narrow_phase::{self, Separation};
use super::pair_classes;
use super::solver_body::eight_bodies::{self, EightBodies};
use super::solver_body::{SOLVER_WORK, SolverBody, Substep};
use crate::sim::collision::body_impacts::BodyImpacts;
use crate::sim::collision::branchless_vec::BranchlessVec;
use crate::sim::collision::lanes::{self, *};
use crate::sim::motion::restitution;
use crate::sim::tick::parallel::par_chunks;

/// An impact can cause another. Chains longer than this go on in the next substep.
const PASSES: u8 = 8;

#[derive(Default)]
pub struct Impacts {
    /// The pairs that this pass must look at.
    open: BranchlessVec<[u32; 2]>,
    /// The time at which each of those pairs strikes, or NaN if it does not.
    times: Vec<[f32; LANES]>,
    /// Each entry has a time in its high bits, which sort as the time does, and an index into
    /// `open`.
    due: BranchlessVec<u64>,
    /// For each body, the last pass that must look at it.
    disturbed: Vec<u8>,
}

impl Impacts {
    /// Solves the impacts of one substep, and returns how many were elastic.
    #[inline(never)]
    pub fn solve(
        &mut self,
        bodies: &mut [SolverBody],
        pairs: &[[u32; 2]],
        substep: &Substep,
        impact_log: &mut BodyImpacts,
    ) -> usize {
        let mut elastic = 0;
        self.disturbed.clear();
        self.disturbed.resize(bodies.len(), 0);
        for pass in 0..PASSES {
            self.schedule(bodies, pairs, pass, substep);
            if self.due.is_empty() {
                break;
            }
            for &entry in &*self.due {
                let [a, b] = self.open[entry as u32 as usize].map(|index| index as usize);
                let Ok([first, second]) = bodies.get_disjoint_mut([a, b]) else {
                    continue;
                };
                // An earlier impact in this pass may have changed the plan.
                let is_stale = self.disturbed[a].max(self.disturbed[b]) > pass;
                let mut time = Some(f32::from_bits((entry >> 32) as u32));
                if is_stale {
                    time = next_impact(first, second, substep);
                }
                if let Some(time) = time {
                    resolve_impact(first, second, time, substep, impact_log);
                    self.disturbed[a] = pass + 1;
                    self.disturbed[b] = pass + 1;
                    elastic += usize::from(narrow_phase::restitution(first, second) >= 1.0);
                }
            }
        }
        elastic
    }

    /// Fills `due` with the impacts of the bodies that the pass before this one disturbed.
    #[inline(never)]
    fn schedule(&mut self, bodies: &[SolverBody], pairs: &[[u32; 2]], pass: u8, substep: &Substep) {
        let mut open = self.open.refill(pairs.len());
        let disturbed = self.disturbed.as_slice();
        for &[a, b] in pairs {
            let last_pass = disturbed[a as usize].max(disturbed[b as usize]);
            open.push_if(last_pass >= pass, [a, b]);
        }
        drop(open);
        let open = &*self.open;
        self.times.resize(open.len().div_ceil(LANES), [0.0; LANES]);
        par_chunks(SOLVER_WORK, open.len(), &mut self.times, |first, times| {
            widest!(simd => for (pairs, times) in open[first * LANES..].chunks(LANES).zip(times) {
                *times = next_impacts(simd, bodies, pairs, substep);
            });
        });
        let mut due = self.due.refill(open.len());
        for (time, index) in self.times.as_flattened().iter().zip(0..open.len() as u64) {
            due.push_if(!time.is_nan(), u64::from(time.to_bits()) << 32 | index);
        }
        drop(due);
        self.due.sort_unstable();
    }
}

/// [`next_impact`] for up to eight pairs. Most are two circles in flight, and the rest go one by
/// one.
#[inline(always)]
fn next_impacts<S: Simd>(
    simd: S,
    bodies: &[SolverBody],
    pairs: &[[u32; 2]],
    substep: &Substep,
) -> [f32; LANES] {
    let ends = eight_bodies::ends(bodies, pairs);
    let first = EightBodies::of(simd, &ends[0]);
    let second = EightBodies::of(simd, &ends[1]);
    let from = at_least(first.time, second.time);
    let left = f32x8::splat(simd, substep.length) - from;
    let own = flight(&first, from, left);
    let other = flight(&second, from, left);
    let x = other[0] - own[0];
    let y = other[1] - own[1];
    let vx = other[2] - own[2];
    let vy = other[3] - own[3];

    let reach = first.radius + second.radius;
    let outside = at_least(x * x + y * y - reach * reach, 0.0);
    let closing = -(x * vx + y * vy);
    let wait = outside / (closing + (closing * closing - (vx * vx + vy * vy) * outside).sqrt());
    let both_rest = first.is_resting & second.is_resting;
    let settling = first.settling_speed(&second, substep.length);
    let is_too_slow = both_rest & (vx * vx + vy * vy).simd_lt(settling * settling * 0.99);
    let strikes = closing.simd_gt(0.0) & wait.simd_le(left) & !is_too_slow;
    let never = f32x8::splat(simd, f32::NAN);
    let mut times = strikes.select(from + wait, never).to_array();

    let half_period = substep.arena.period().unwrap_or(Vec2::MAX) / 2.0;
    let is_special = (first.radius * second.radius).simd_eq(0.0)
        | (strikes & both_rest)
        | x.abs().simd_gt(half_period.x)
        | y.abs().simd_gt(half_period.y);
    for lane in lanes::ones(is_special.to_bitmask()) {
        times[lane % LANES] =
            next_impact(ends[0][lane % LANES], ends[1][lane % LANES], substep).unwrap_or(f32::NAN);
    }
    times
}

/// The position at `from`, and the mean velocity in the seconds that are `left` after it.
#[inline(always)]
fn flight<S: Simd>(bodies: &EightBodies<S>, from: f32x8<S>, left: f32x8<S>) -> [f32x8<S>; 4] {
    let [x, y] = bodies.position;
    let [vx, vy] = bodies.velocity;
    let zero = f32x8::splat(from.simd, 0.0);
    let ax = bodies.is_resting.select(zero, bodies.acceleration[0]);
    let ay = bodies.is_resting.select(zero, bodies.acceleration[1]);
    let ahead = from - bodies.time;
    let half_way = ahead * 0.5;
    let middle = ahead + left * 0.5;
    [
        x + (vx + ax * half_way) * ahead,
        y + (vy + ay * half_way) * ahead,
        vx + ax * middle,
        vy + ay * middle,
    ]
}

#[inline(never)]
fn next_impact(first: &SolverBody, second: &SolverBody, substep: &Substep) -> Option<f32> {
    let from = first.time.max(second.time);
    let left = substep.length - from;
    let mean_velocity = |body: &SolverBody| {
        body.velocity + body.free_acceleration() * (from - body.time + 0.5 * left)
    };
    let velocity = mean_velocity(second) - mean_velocity(first);
    let apart = apart_at(first, second, from, substep);
    if !narrow_phase::may_meet(first, second, apart, velocity * left, 0.002) {
        return None;
    }
    let restitution = narrow_phase::restitution(first, second);
    if first.is_resting() && second.is_resting() {
        // The contact solver stops two resting bodies. They need an impact only to bounce.
        if restitution == 0.0
            || velocity.length() <= narrow_phase::settling_speed(first, second, substep.length)
        {
            return None;
        }
    }
    narrow_phase::time_of_impact(first, second, apart, velocity, left).map(|wait| from + wait)
}

#[inline(always)]
fn apart_at(first: &SolverBody, second: &SolverBody, time: f32, substep: &Substep) -> Vec2 {
    let apart = second.position_at(time) - first.position_at(time);
    substep.arena.shortest(apart)
}

fn resolve_impact(
    first: &mut SolverBody,
    second: &mut SolverBody,
    time: f32,
    substep: &Substep,
    impact_log: &mut BodyImpacts,
) {
    pair_classes::wake_on_hard_impact(first, second, substep);
    // A resting body moves only in the contact solver, so it takes the impact where it stands.
    for body in [&mut *first, &mut *second] {
        if !body.is_resting() {
            body.advance_to(time, substep);
        }
    }
    let apart = apart_at(first, second, time, substep);
    let Separation { normal, gap } = narrow_phase::between(first, second, apart);
    let closing = normal.dot(first.velocity - second.velocity);
    let settling = narrow_phase::settling_speed(first, second, substep.length);
    // A wall may have turned one of them aside on the way.
    if closing <= 0.0 || gap > MARGIN * first.size().min(second.size()) + settling * substep.length
    {
        return;
    }
    let mut restitution = narrow_phase::restitution(first, second);
    if closing < settling && restitution < 1.0 {
        restitution = 0.0;
    }
    let inverse_masses = [first.inverse_mass, second.inverse_mass];
    let push = restitution::impulse(restitution, closing, inverse_masses);
    let mut impulse = normal * push;
    if substep.has_friction {
        impulse += friction::at_impact(first, second, normal, push, substep);
    }
    impact_log.note(|| narrow_phase::impact([first, second], normal, time, substep));
    first.velocity -= impulse * first.inverse_mass;
    second.velocity += impulse * second.inverse_mass;
    if first.agent.or(second.agent).is_some() {
        first.log_pair(second, normal, substep);
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::sim::collision::solids::testing::{jostling, with_substep};
    use crate::sim::terrain::Edges;

    #[test]
    fn eight_at_a_time_gives_the_bits_of_one_at_a_time_with_any_instructions() {
        let (bodies, pairs) = jostling();
        with_substep(Edges::Wrap, |substep| {
            let plain =
                |&[a, b]: &[u32; 2]| next_impact(&bodies[a as usize], &bodies[b as usize], substep);
            assert!(pairs.iter().filter_map(plain).count() > 500);
            for level in [Level::baseline(), Level::new()] {
                for pairs in pairs.chunks(LANES) {
                    let times =
                        dispatch!(level, simd => next_impacts(simd, &bodies, pairs, substep));
                    let times = times.map(|time| Some(time).filter(|time| !time.is_nan()));
                    let expected: Vec<_> = pairs.iter().map(plain).collect();
                    assert_eq!(times[..pairs.len()], expected);
                }
            }
        });
    }
}
