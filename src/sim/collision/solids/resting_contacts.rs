//! Sorts the pairs that are near into those that lean on each other and those that may strike.

use bevy::prelude::*;

use super::depenetration;
use super::pair_classes;
use super::pair_classes::PairClasses;
use super::solver_body::{SOLVER_WORK, SolverBody, Substep};
use super::warm_start::WarmStart;
use crate::sim::tick::parallel::lanes::LANES;
use crate::sim::tick::parallel::{Sieve, par_chunks};

/// One of the pairs that may lean.
pub struct NearPair {
    pub bodies: [u32; 2],
    pub normal: Vec2,
    pub gap: f32,
    pub force: f32,
}

#[derive(Default)]
pub struct RestingContacts {
    standings: Vec<PairClasses>,
    pub striking: Sieve<[u32; 2]>,
    /// The bodies that lean on another. Each is a node of the contact solver.
    pub pressed: Vec<u32>,
    /// For each body, whether it is among those, and how often it has been moved out of another.
    is_pressed: Vec<bool>,
    partings: Vec<u8>,
}

impl RestingContacts {
    #[inline(never)]
    pub fn sort(
        &mut self,
        bodies: &mut [SolverBody],
        by_id: &[u32],
        pairs: &[[u32; 2]],
        warm_start: &WarmStart,
        substep: &Substep,
    ) {
        self.standings
            .resize(pairs.len().div_ceil(LANES), PairClasses::default());
        par_chunks(
            SOLVER_WORK,
            pairs.len(),
            &mut self.standings,
            |first, standings| {
                pair_classes::measure(
                    standings,
                    bodies,
                    &pairs[first * LANES..],
                    warm_start,
                    substep,
                );
            },
        );
        self.part_overlaps(bodies, pairs, warm_start, substep);

        self.is_pressed.clear();
        self.is_pressed.resize(bodies.len(), false);
        let (mut striking, mut any_leans) = (self.striking.refill(pairs.len()), false);
        for (pairs, standings) in pairs.chunks(LANES).zip(&self.standings) {
            for (lane, &pair) in pairs.iter().enumerate() {
                striking.push_if(standings.may_strike >> lane & 1 == 1, pair);
            }
            if standings.leans != 0 {
                any_leans = true;
                for (lane, pair) in pairs.iter().enumerate() {
                    pair.iter().for_each(|&place| {
                        self.is_pressed[place as usize] |= standings.leans >> lane & 1 == 1
                    });
                }
            }
        }
        self.pressed.clear();
        if any_leans {
            self.pressed.extend(
                by_id
                    .iter()
                    .filter(|&&place| self.is_pressed[place as usize]),
            );
        }
        drop(striking);
        self.number_nodes(bodies);
    }

    /// Pair by pair. A later pair that may lean is measured again if one of its bodies has been moved.
    fn part_overlaps(
        &mut self,
        bodies: &mut [SolverBody],
        pairs: &[[u32; 2]],
        warm_start: &WarmStart,
        substep: &Substep,
    ) {
        self.partings.clear();
        self.partings.resize(bodies.len(), 0);
        let mut any_moved = false;
        for (pairs, standings) in pairs.chunks(LANES).zip(&mut self.standings) {
            let measure_again = |standings: &mut PairClasses,
                                 first: usize,
                                 bodies: &[SolverBody],
                                 partings: &[u8]| {
                if standings.may_lean != 0
                    && pairs[first..]
                        .as_flattened()
                        .iter()
                        .any(|&body| partings[body as usize] > 0)
                {
                    let mut newer = [PairClasses::default()];
                    pair_classes::measure(&mut newer, bodies, pairs, warm_start, substep);
                    standings.update_from(first, &newer[0]);
                }
            };
            if any_moved {
                measure_again(standings, 0, bodies, &self.partings);
            }
            while standings.must_part != 0 {
                let lane = standings.must_part.trailing_zeros() as usize;
                standings.must_part &= standings.must_part - 1;
                if depenetration::depenetrate(bodies, pairs[lane], &mut self.partings, substep) {
                    any_moved = true;
                    measure_again(standings, lane + 1, bodies, &self.partings);
                }
            }
        }
    }

    /// Leaves out the bodies that an impact has knocked loose.
    pub fn drop_freed(&mut self, bodies: &mut [SolverBody]) {
        self.pressed
            .retain(|&place| bodies[place as usize].is_pressed());
        self.number_nodes(bodies);
    }

    fn number_nodes(&self, bodies: &mut [SolverBody]) {
        self.pressed
            .iter()
            .zip(0..)
            .for_each(|(&place, node)| bodies[place as usize].node = node);
    }

    #[inline(always)]
    pub fn for_each_near(&self, pairs: &[[u32; 2]], mut visit: impl FnMut(NearPair)) {
        for (
            pairs,
            PairClasses {
                normal: [x, y],
                gap,
                force,
                may_lean,
                ..
            },
        ) in pairs.chunks(LANES).zip(&self.standings)
        {
            for (lane, &bodies) in (0..LANES)
                .zip(pairs)
                .filter(|(lane, _)| may_lean >> lane & 1 == 1)
            {
                visit(NearPair {
                    bodies,
                    normal: Vec2::new(x[lane], y[lane]),
                    gap: gap[lane],
                    force: force[lane],
                });
            }
        }
    }
}
