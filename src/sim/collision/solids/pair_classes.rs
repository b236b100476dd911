//! Decides, for eight pairs at a time, whether each is a resting contact or may have an impact.
//!
//! A pair rests if it bore a load, overlaps, or is touching gently. The solver's springs drain
//! energy, so an elastic pair rests only when it has nearly stopped and overlaps under a weight.
//! Holding such a pair apart would take countless impacts in each tick.

use bevy::prelude::*;

use super::broad_phase::MARGIN;
use super::depenetration::SLOP;
use super::narrow_phase;
use super::solver_body::eight_bodies::{self, EightBodies};
use super::solver_body::{SolverBody, Substep};
use super::warm_start::{ContactKey, WarmStart};
use crate::sim::collision::lanes::*;

/// Moving elastic bodies rest only when they overlap by this share of the smaller radius.
const RESTING_DEPTH: f32 = 0.2;
/// The speed that counts as calm grows by this many times for each radius of overlap.
const CALM_A_DEPTH: f32 = 8.0;
/// A gap, in pixels, that no pair closes in a substep.
const NO_CONTACT: f32 = 1e6;

/// Eight pairs, with a bit for each in the `u8`s.
#[derive(Clone, Copy, Default)]
pub struct PairClasses {
    /// From the first body toward the second.
    pub normal: [[f32; LANES]; 2],
    /// An overlap that bears no load counts as 0. As a squeezed spring, it would burst a heap.
    pub gap: [f32; LANES],
    /// The force that the pair bore in the last substep.
    pub force: [f32; LANES],
    /// The pair becomes a constraint if both of its bodies turn out to be resting.
    pub may_rest: u8,
    pub rests: u8,
    pub may_strike: u8,
    pub must_separate: u8,
}

impl PairClasses {
    #[inline(always)]
    fn of<S: Simd>(
        simd: S,
        bodies: &[SolverBody],
        pairs: &[[u32; 2]],
        warm_start: &WarmStart,
        substep: &Substep,
    ) -> Self {
        let ends = eight_bodies::ends(bodies, pairs);
        let first = EightBodies::of(simd, &ends[0]);
        let second = EightBodies::of(simd, &ends[1]);
        let [x, y, gap, size] = separations(&first, &second, &ends, substep);
        let mut force = [0.0; LANES];
        if !warm_start.is_empty() {
            for lane in 0..LANES {
                force[lane] =
                    warm_start.force(ContactKey::pair(ends[0][lane].id, ends[1][lane].id));
            }
        }
        let force = f32x8::load_array(simd, force);
        let zero = f32x8::splat(simd, 0.0);
        let vx = first.velocity[0] - second.velocity[0];
        let vy = first.velocity[1] - second.velocity[1];
        let closing = x * vx + y * vy;
        let settling = first.settling_speed(&second, substep.length);
        let restitution = at_least(first.restitution, second.restitution);
        let margin = size * MARGIN;

        let is_elastic = restitution.simd_ge(1.0);
        let calm = first.settling_speed(&second, substep.calm_time);
        let pinched = calm * (at_least(-gap / size, 0.0) * CALM_A_DEPTH + 1.0);
        let may_rest = !is_elastic | (vx * vx + vy * vy).simd_lt(pinched * pinched);
        let is_close = may_rest & gap.simd_lt(margin);
        let is_loaded = is_close & force.simd_gt(0.0);
        let is_gentle =
            closing.abs().simd_lt(settling) | restitution.simd_eq(0.0) & closing.simd_gt(0.0);
        let [own_x, own_y] = first.velocity;
        let is_cold = (own_x * own_x + own_y * own_y).simd_lt(calm * calm);
        let depth = is_elastic.select(
            is_cold.select(margin * -0.1, size * -RESTING_DEPTH),
            margin * -0.1,
        );
        let rests = is_loaded | may_rest & gap.simd_lt(depth) | is_close & is_gentle & !is_elastic;

        let present = !(u64::MAX << pairs.len());
        Self {
            normal: [x.to_array(), y.to_array()],
            gap: is_loaded.select(gap, at_least(gap, 0.0)).to_array(),
            force: is_loaded.select(force, zero).to_array(),
            may_rest: (may_rest.to_bitmask() & present) as u8,
            rests: (rests.to_bitmask() & present) as u8,
            may_strike: (is_elastic | !is_loaded).to_bitmask() as u8,
            must_separate: ((gap.simd_lt(-SLOP) & !is_loaded).to_bitmask() & present) as u8,
        }
    }

    /// Copies the lanes of `newer`, from lane `first` on.
    pub fn update_from(&mut self, first: usize, newer: &Self) {
        self.normal[0][first..].copy_from_slice(&newer.normal[0][first..]);
        self.normal[1][first..].copy_from_slice(&newer.normal[1][first..]);
        self.gap[first..].copy_from_slice(&newer.gap[first..]);
        self.force[first..].copy_from_slice(&newer.force[first..]);
        let taken = (u32::MAX << first) as u8;
        let mixed = |old: u8, new: u8| old & !taken | new & taken;
        self.may_rest = mixed(self.may_rest, newer.may_rest);
        self.rests = mixed(self.rests, newer.rests);
        self.may_strike = mixed(self.may_strike, newer.may_strike);
        self.must_separate = mixed(self.must_separate, newer.must_separate);
    }
}

/// Fills in one of `classes` for each eight of `pairs`.
#[inline(never)]
pub fn measure(
    classes: &mut [PairClasses],
    bodies: &[SolverBody],
    pairs: &[[u32; 2]],
    warm_start: &WarmStart,
    substep: &Substep,
) {
    widest!(simd => for (pairs, classes) in pairs.chunks(LANES).zip(classes) {
        *classes = PairClasses::of(simd, bodies, pairs, warm_start, substep);
    });
}

/// [`narrow_phase::between`] for eight pairs: the normal's x and y, the gap, and the smaller body's
/// size.
#[inline(always)]
fn separations<S: Simd>(
    first: &EightBodies<S>,
    second: &EightBodies<S>,
    ends: &[[&SolverBody; LANES]; 2],
    substep: &Substep,
) -> [f32x8<S>; 4] {
    let x = second.position[0] - first.position[0];
    let y = second.position[1] - first.position[1];
    let distance = (x * x + y * y).sqrt();
    let first_is_smaller = first.radius.simd_lt(second.radius);
    let size = first_is_smaller.select(first.radius, second.radius);
    let gap = distance - (first.radius + second.radius);
    let mut found = [x / distance, y / distance, gap, size];
    let half_period = substep.arena.period().unwrap_or(Vec2::MAX).min_element() / 2.0;
    let is_plain = size.simd_gt(0.0) & distance.simd_gt(1e-9) & distance.simd_lt(half_period);
    if !is_plain.all_true() {
        let mut parts = [
            found[0].to_array(),
            found[1].to_array(),
            found[2].to_array(),
            found[3].to_array(),
        ];
        for lane in ones((!is_plain).to_bitmask()).map(|lane| lane % LANES) {
            let first = ends[0][lane];
            let second = ends[1][lane];
            let contact = narrow_phase::separation(first, second, substep);
            parts[0][lane] = contact.normal.x;
            parts[1][lane] = contact.normal.y;
            let is_clear = narrow_phase::only_corners_meet(first, second, substep);
            parts[2][lane] = if is_clear { NO_CONTACT } else { contact.gap };
            parts[3][lane] = first.size().min(second.size());
        }
        for (found, part) in found.iter_mut().zip(parts) {
            *found = f32x8::load_array(size.simd, part);
        }
    }
    found
}

/// A hard elastic impact frees both bodies, so that a stack passes it on and does not absorb it.
#[inline]
pub fn wake_on_hard_impact(first: &mut SolverBody, second: &mut SolverBody, substep: &Substep) {
    if (first.is_resting() || second.is_resting())
        && narrow_phase::restitution(first, second) >= 1.0
    {
        let gap = narrow_phase::separation(first, second, substep).gap;
        let pinch = (-gap / first.size().min(second.size())).max(0.0) * CALM_A_DEPTH;
        let calm = narrow_phase::settling_speed(first, second, substep.calm_time);
        if first.velocity.distance(second.velocity) > (2.0 + pinch) * calm {
            first.node = SolverBody::FREE;
            second.node = SolverBody::FREE;
        }
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::sim::collision::solids::testing::{jostling, with_substep};
    use crate::sim::terrain::Edges;

    #[test]
    fn eight_at_a_time_finds_the_normals_and_gaps_that_one_at_a_time_finds() {
        let (bodies, pairs) = jostling();
        with_substep(Edges::Wrap, |substep| {
            let mut all = vec![PairClasses::default(); pairs.len().div_ceil(LANES)];
            measure(&mut all, &bodies, &pairs, &WarmStart::default(), substep);
            for (index, pair) in pairs.iter().enumerate() {
                let [first, second] = pair.map(|own| &bodies[own as usize]);
                let found = &all[index / LANES];
                let lane = index % LANES;
                let plain = narrow_phase::separation(first, second, substep);
                let normal = Vec2::from(found.normal.map(|part| part[lane]));
                assert_eq!(normal, plain.normal);
                if narrow_phase::only_corners_meet(first, second, substep) {
                    assert_eq!(found.gap[lane], NO_CONTACT);
                } else {
                    assert_eq!(found.gap[lane], plain.gap.max(0.0));
                }
            }
        });
    }
}
