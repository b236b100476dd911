//! Impacts between solid bodies, each at its own moment, earliest first.
//!
//! This is event-driven simulation, as for the hard spheres of Alder and Wainwright (Studies in
//! Molecular Dynamics, 1959), with the queue of events replaced by a few sorted passes.

use bevy::prelude::*;

use super::broad_phase::MARGIN;
use super::contact_solver::friction;
use super::eight_bodies::{self, EightBodies};
use super::narrow_phase::{self, Separation};
use super::pair_classes;
use super::solver_body::{SOLVER_WORK, SolverBody, Substep};
use crate::sim::collision::body_impacts::BodyImpacts;
use crate::sim::motion::restitution;
use crate::sim::tick::parallel::lanes;
use crate::sim::tick::parallel::lanes::*;
use crate::sim::tick::parallel::{Sieve, par_chunks};

/// An impact can cause another. Chains longer than this go on in the next substep.
const PASSES: u8 = 8;

#[derive(Default)]
pub struct Impacts {
    /// The pairs that this pass must look at.
    open: Sieve<[u32; 2]>,
    /// When each of those strikes. NaN if it does not.
    times: Vec<[f32; LANES]>,
    /// The time, whose bits sort as it does, above the place in `open`.
    due: Sieve<u64>,
    /// For each body, the last pass that must look at it.
    disturbed: Vec<u8>,
}

impl Impacts {
    /// Returns how many were elastic.
    #[inline(never)]
    pub fn solve(
        &mut self,
        bodies: &mut [SolverBody],
        pairs: &[[u32; 2]],
        substep: &Substep,
        blows: &mut BodyImpacts,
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
                let [a, b] = self.open[entry as u32 as usize].map(|place| place as usize);
                let [first, second] = bodies
                    .get_disjoint_mut([a, b])
                    .expect("a pair is two bodies");
                // An earlier impact in this pass may have changed the plan.
                let is_stale = self.disturbed[a].max(self.disturbed[b]) > pass;
                let planned = f32::from_bits((entry >> 32) as u32);
                if let Some(time) = if is_stale {
                    next_impact(first, second, substep)
                } else {
                    Some(planned)
                } {
                    resolve_impact(first, second, time, substep, blows);
                    (self.disturbed[a], self.disturbed[b]) = (pass + 1, pass + 1);
                    elastic += usize::from(narrow_phase::restitution(first, second) >= 1.0);
                }
            }
        }
        elastic
    }

    /// Fills `due` with the impacts of the bodies that the pass before this one disturbed.
    #[inline(never)]
    fn schedule(&mut self, bodies: &[SolverBody], pairs: &[[u32; 2]], pass: u8, substep: &Substep) {
        let (mut open, disturbed) = (self.open.refill(pairs.len()), self.disturbed.as_slice());
        for &[a, b] in pairs {
            open.push_if(
                disturbed[a as usize].max(disturbed[b as usize]) >= pass,
                [a, b],
            );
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
        for (time, place) in self.times.as_flattened().iter().zip(0..open.len() as u64) {
            due.push_if(!time.is_nan(), u64::from(time.to_bits()) << 32 | place);
        }
        drop(due);
        self.due.sort_unstable();
    }
}

/// [`next_impact`] for up to eight pairs. Most are two circles in flight, and the rest go one by one.
#[inline(always)]
fn next_impacts<S: Simd>(
    simd: S,
    bodies: &[SolverBody],
    pairs: &[[u32; 2]],
    substep: &Substep,
) -> [f32; LANES] {
    let ends = eight_bodies::ends(bodies, pairs);
    let (first, second) = (
        EightBodies::of(simd, &ends[0]),
        EightBodies::of(simd, &ends[1]),
    );
    let from = at_least(first.time, second.time);
    let left = f32x8::splat(simd, substep.length) - from;
    let (own, other) = (flight(&first, from, left), flight(&second, from, left));
    let [x, y, vx, vy] = [
        other[0] - own[0],
        other[1] - own[1],
        other[2] - own[2],
        other[3] - own[3],
    ];

    let reach = first.radius + second.radius;
    let (outside, closing) = (
        at_least(x * x + y * y - reach * reach, 0.0),
        -(x * vx + y * vy),
    );
    let wait = outside / (closing + (closing * closing - (vx * vx + vy * vy) * outside).sqrt());
    let (is_leaning, settling) = (
        first.is_pressed & second.is_pressed,
        first.settling_speed(&second, substep.length),
    );
    let is_too_slow = is_leaning & (vx * vx + vy * vy).simd_lt(settling * settling * 0.99);
    let strikes = closing.simd_gt(0.0) & wait.simd_le(left) & !is_too_slow;
    let mut times = strikes
        .select(from + wait, f32x8::splat(simd, f32::NAN))
        .to_array();

    let half_period = substep.arena.period().unwrap_or(Vec2::MAX) / 2.0;
    let is_special = (first.radius * second.radius).simd_eq(0.0)
        | (strikes & is_leaning)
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
    let ([x, y], [vx, vy], zero) = (
        bodies.position,
        bodies.velocity,
        f32x8::splat(from.simd, 0.0),
    );
    let (ax, ay) = (
        bodies.is_pressed.select(zero, bodies.acceleration[0]),
        bodies.is_pressed.select(zero, bodies.acceleration[1]),
    );
    let ahead = from - bodies.time;
    let (half_way, middle) = (ahead * 0.5, ahead + left * 0.5);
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
    let apart = substep
        .arena
        .shortest(second.position_at(from) - first.position_at(from));
    if !narrow_phase::may_meet(first, second, apart, velocity * left, 0.002) {
        return None;
    }
    let restitution = narrow_phase::restitution(first, second);
    if first.is_pressed() && second.is_pressed() {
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
    blows: &mut BodyImpacts,
) {
    pair_classes::knock_loose(first, second, substep);
    // A pressed body moves in the contact solver, so it takes the impact where it stands.
    for body in [&mut *first, &mut *second]
        .into_iter()
        .filter(|body| !body.is_pressed())
    {
        body.advance_to(time, substep);
    }
    let apart = substep
        .arena
        .shortest(second.position_at(time) - first.position_at(time));
    let Separation { normal, gap } = narrow_phase::between(first, second, apart);
    let closing = normal.dot(first.velocity - second.velocity);
    let settling = narrow_phase::settling_speed(first, second, substep.length);
    // A wall may have turned one of them aside on the way.
    if closing <= 0.0 || gap > MARGIN * first.size().min(second.size()) + settling * substep.length
    {
        return;
    }
    let restitution = narrow_phase::restitution(first, second);
    let restitution = if closing < settling && restitution < 1.0 {
        0.0
    } else {
        restitution
    };
    let push = restitution::impulse(
        restitution,
        closing,
        [first.inverse_mass, second.inverse_mass],
    );
    let mut impulse = normal * push;
    if substep.has_friction {
        impulse += friction::at_impact(first, second, normal, push, substep);
    }
    blows.note(|| first.blow_on(second, normal, time, substep));
    first.velocity -= impulse * first.inverse_mass;
    second.velocity += impulse * second.inverse_mass;
    if first.agent.or(second.agent).is_some() {
        first.note_pair(second, normal, substep);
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
                    assert_eq!(
                        times[..pairs.len()],
                        pairs.iter().map(plain).collect::<Vec<_>>()
                    );
                }
            }
        });
    }
}
