//! Decides, for eight pairs at a time, whether each leans or strikes.
//!
//! A pair leans if it bore a load, overlaps, or is touching gently. A spring drains energy, so an
//! elastic pair leans only when it has all but stopped inside each other under a weight, where it
//! would take countless impacts in each tick to hold it apart.

use super::broad_phase::MARGIN;
use super::depenetration::SLOP;
use super::eight_bodies::{self, EightBodies};
use super::narrow_phase;
use super::solver_body::{SolverBody, Substep};
use super::warm_start::{ContactKey, WarmStart};
use crate::sim::tick::parallel::lanes::*;

/// Elastic bodies that are on the move lean only when they overlap by this share of the smaller radius.
const SUNK: f32 = 0.2;
/// How many times more speed counts as calm, for each radius by which they overlap.
const PINCH: f32 = 8.0;

/// Eight pairs, with a bit for each in the `u8`s.
#[derive(Clone, Copy, Default)]
pub struct PairClasses {
    /// From the first body toward the second.
    pub normal: [[f32; LANES]; 2],
    /// An overlap that bears no load counts as none: it is not a squeezed spring, or a heap would burst.
    pub gap: [f32; LANES],
    /// What it bore in the last substep.
    pub force: [f32; LANES],
    /// It is a contact if both bodies turn out to be pressed.
    pub may_lean: u8,
    pub leans: u8,
    pub may_strike: u8,
    pub must_part: u8,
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
        let (first, second) = (
            EightBodies::of(simd, &ends[0]),
            EightBodies::of(simd, &ends[1]),
        );
        let [x, y, gap, size] = separations(&first, &second, &ends, substep);
        let mut force = [0.0; LANES];
        if !warm_start.is_empty() {
            for lane in 0..LANES {
                force[lane] =
                    warm_start.force(ContactKey::pair(ends[0][lane].id, ends[1][lane].id));
            }
        }
        let (force, zero) = (f32x8::load_array(simd, force), f32x8::splat(simd, 0.0));
        let (vx, vy) = (
            first.velocity[0] - second.velocity[0],
            first.velocity[1] - second.velocity[1],
        );
        let (closing, settling) = (
            x * vx + y * vy,
            first.settling_speed(&second, substep.length),
        );
        let (restitution, margin) = (
            at_least(first.restitution, second.restitution),
            size * MARGIN,
        );

        let is_elastic = restitution.simd_ge(1.0);
        let calm = first.settling_speed(&second, substep.calm_time);
        let pinched = calm * (at_least(-gap / size, 0.0) * PINCH + 1.0);
        let may_lean = !is_elastic | (vx * vx + vy * vy).simd_lt(pinched * pinched);
        let is_close = may_lean & gap.simd_lt(margin);
        let is_loaded = is_close & force.simd_gt(0.0);
        let is_gentle =
            closing.abs().simd_lt(settling) | restitution.simd_eq(0.0) & closing.simd_gt(0.0);
        let is_cold = (first.velocity[0] * first.velocity[0]
            + first.velocity[1] * first.velocity[1])
            .simd_lt(calm * calm);
        let depth = is_elastic.select(is_cold.select(margin * -0.1, size * -SUNK), margin * -0.1);
        let leans = is_loaded | may_lean & gap.simd_lt(depth) | is_close & is_gentle & !is_elastic;

        let present = !(u64::MAX << pairs.len());
        Self {
            normal: [x.to_array(), y.to_array()],
            gap: is_loaded.select(gap, at_least(gap, 0.0)).to_array(),
            force: is_loaded.select(force, zero).to_array(),
            may_lean: (may_lean.to_bitmask() & present) as u8,
            leans: (leans.to_bitmask() & present) as u8,
            may_strike: (is_elastic | !is_loaded).to_bitmask() as u8,
            must_part: ((gap.simd_lt(-SLOP) & !is_loaded).to_bitmask() & present) as u8,
        }
    }

    /// Takes the lanes from `first` on from `newer`.
    pub fn update_from(&mut self, first: usize, newer: &Self) {
        for lane in first..LANES {
            (self.normal[0][lane], self.normal[1][lane]) =
                (newer.normal[0][lane], newer.normal[1][lane]);
            (self.gap[lane], self.force[lane]) = (newer.gap[lane], newer.force[lane]);
        }
        let taken = (u32::MAX << first) as u8;
        let mixed = |old: u8, new: u8| old & !taken | new & taken;
        (self.may_lean, self.leans) = (
            mixed(self.may_lean, newer.may_lean),
            mixed(self.leans, newer.leans),
        );
        self.may_strike = mixed(self.may_strike, newer.may_strike);
        self.must_part = mixed(self.must_part, newer.must_part);
    }
}

/// Fills in one of `standings` for each eight of `pairs`.
#[inline(never)]
pub fn measure(
    standings: &mut [PairClasses],
    bodies: &[SolverBody],
    pairs: &[[u32; 2]],
    warm_start: &WarmStart,
    substep: &Substep,
) {
    widest!(simd => for (pairs, standings) in pairs.chunks(LANES).zip(standings) {
        *standings = PairClasses::of(simd, bodies, pairs, warm_start, substep);
    });
}

/// [`narrow_phase::between`] for eight pairs: the normal's x and y, the gap, and the smaller body's size.
#[inline(always)]
fn separations<S: Simd>(
    first: &EightBodies<S>,
    second: &EightBodies<S>,
    ends: &[[&SolverBody; LANES]; 2],
    substep: &Substep,
) -> [f32x8<S>; 4] {
    let (x, y) = (
        second.position[0] - first.position[0],
        second.position[1] - first.position[1],
    );
    let distance = (x * x + y * y).sqrt();
    let size = first
        .radius
        .simd_lt(second.radius)
        .select(first.radius, second.radius);
    let mut found = [
        x / distance,
        y / distance,
        distance - (first.radius + second.radius),
        size,
    ];
    let half_period = substep
        .arena
        .period()
        .map_or(f32::MAX, |period| period.min_element() / 2.0);
    let is_plain = size.simd_gt(0.0) & distance.simd_gt(1e-9) & distance.simd_lt(half_period);
    if !is_plain.all_true() {
        let mut parts = [
            found[0].to_array(),
            found[1].to_array(),
            found[2].to_array(),
            found[3].to_array(),
        ];
        for lane in ones((!is_plain).to_bitmask()).map(|lane| lane % LANES) {
            let (first, second) = (ends[0][lane], ends[1][lane]);
            let contact = narrow_phase::between(
                first,
                second,
                substep.arena.shortest(second.position - first.position),
            );
            (parts[0][lane], parts[1][lane], parts[2][lane]) =
                (contact.normal.x, contact.normal.y, contact.gap);
            parts[3][lane] = first.size().min(second.size());
        }
        for (found, part) in found.iter_mut().zip(parts) {
            *found = f32x8::load_array(size.simd, part);
        }
    }
    found
}

/// A hard elastic blow frees both bodies, so that a stack passes it on and does not soak it up.
#[inline]
pub fn knock_loose(first: &mut SolverBody, second: &mut SolverBody, substep: &Substep) {
    if (first.is_pressed() || second.is_pressed())
        && narrow_phase::restitution(first, second) >= 1.0
    {
        let gap = narrow_phase::between(
            first,
            second,
            substep.arena.shortest(second.position - first.position),
        )
        .gap;
        let pinch = (-gap / first.size().min(second.size())).max(0.0) * PINCH;
        if first.velocity.distance(second.velocity)
            > (2.0 + pinch) * narrow_phase::settling_speed(first, second, substep.calm_time)
        {
            (first.node, second.node) = (SolverBody::FREE, SolverBody::FREE);
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::*;
    use crate::sim::collision::solids::testing::{jostling, with_substep};
    use crate::sim::terrain::Edges;

    #[test]
    fn eight_at_a_time_finds_the_normals_and_gaps_that_one_at_a_time_finds() {
        let (bodies, pairs) = jostling();
        with_substep(Edges::Wrap, |substep| {
            let mut all = vec![PairClasses::default(); pairs.len().div_ceil(LANES)];
            measure(&mut all, &bodies, &pairs, &WarmStart::default(), substep);
            for (place, pair) in pairs.iter().enumerate() {
                let ([first, second], found, lane) = (
                    pair.map(|own| &bodies[own as usize]),
                    &all[place / LANES],
                    place % LANES,
                );
                let plain = narrow_phase::between(
                    first,
                    second,
                    substep.arena.shortest(second.position - first.position),
                );
                assert_eq!(
                    (
                        Vec2::from(found.normal.map(|part| part[lane])),
                        found.gap[lane]
                    ),
                    (plain.normal, plain.gap.max(0.0))
                );
            }
        });
    }
}
