//! Sorts the pairs that are near into those that rest on each other and those that may strike.

use bevy::prelude::*;

use super::depenetration;
use super::pair_classes::{self, PairClasses};
use super::solver_body::{SOLVER_WORK, SolverBody, Substep};
use super::warm_start::WarmStart;
use crate::sim::collision::branchless_vec::BranchlessVec;
use crate::sim::collision::lanes::LANES;
use crate::sim::tick::parallel::par_chunks;

/// A pair that may be a resting contact.
pub struct NearPair {
    pub bodies: [u32; 2],
    pub normal: Vec2,
    pub gap: f32,
    pub force: f32,
}

#[derive(Default)]
pub struct RestingContacts {
    classes: Vec<PairClasses>,
    pub striking: BranchlessVec<[u32; 2]>,
    /// The bodies that rest on another. Each is a node of the contact solver.
    pub resting: Vec<u32>,
    /// For each body, whether it is resting, and how often it has been moved out of another.
    is_resting: Vec<bool>,
    moves: Vec<u8>,
}

impl RestingContacts {
    #[inline(never)]
    pub fn classify(
        &mut self,
        bodies: &mut [SolverBody],
        by_id: &[u32],
        pairs: &[[u32; 2]],
        warm_start: &WarmStart,
        substep: &Substep,
    ) {
        let classes = &mut self.classes;
        classes.resize(pairs.len().div_ceil(LANES), default());
        par_chunks(SOLVER_WORK, pairs.len(), classes, |first, chunk| {
            pair_classes::measure(chunk, bodies, &pairs[first * LANES..], warm_start, substep);
        });
        self.separate_overlaps(bodies, pairs, warm_start, substep);

        self.is_resting.clear();
        self.is_resting.resize(bodies.len(), false);
        let mut striking = self.striking.refill(pairs.len());
        let mut any_rests = false;
        for (pairs, classes) in pairs.chunks(LANES).zip(&self.classes) {
            for (lane, &pair) in pairs.iter().enumerate() {
                striking.push_if(classes.may_strike >> lane & 1 == 1, pair);
            }
            if classes.rests != 0 {
                any_rests = true;
                for (lane, pair) in pairs.iter().enumerate() {
                    let rests = classes.rests >> lane & 1 == 1;
                    self.is_resting[pair[0] as usize] |= rests;
                    self.is_resting[pair[1] as usize] |= rests;
                }
            }
        }
        self.resting.clear();
        if any_rests {
            let is_resting = |index: &&u32| self.is_resting[**index as usize];
            self.resting.extend(by_id.iter().filter(is_resting));
        }
        drop(striking);
        self.number_nodes(bodies);
    }

    /// Goes through the pairs in order. A pair that may rest is measured again if one of its bodies
    /// has been moved.
    fn separate_overlaps(
        &mut self,
        bodies: &mut [SolverBody],
        pairs: &[[u32; 2]],
        warm_start: &WarmStart,
        substep: &Substep,
    ) {
        self.moves.clear();
        self.moves.resize(bodies.len(), 0);
        let mut any_moved = false;
        for (pairs, classes) in pairs.chunks(LANES).zip(&mut self.classes) {
            let measure_again = |classes: &mut PairClasses, first, bodies: &_, moves: &[u8]| {
                let later: &[[u32; 2]] = &pairs[first..];
                let has_moved = |body: &u32| moves[*body as usize] > 0;
                if classes.may_rest != 0 && later.as_flattened().iter().any(has_moved) {
                    let mut newer = [PairClasses::default()];
                    pair_classes::measure(&mut newer, bodies, pairs, warm_start, substep);
                    classes.update_from(first, &newer[0]);
                }
            };
            if any_moved {
                measure_again(classes, 0, bodies, &self.moves);
            }
            while classes.must_separate != 0 {
                let lane = classes.must_separate.trailing_zeros() as usize;
                classes.must_separate &= classes.must_separate - 1;
                if depenetration::depenetrate(bodies, pairs[lane], &mut self.moves, substep) {
                    any_moved = true;
                    measure_again(classes, lane + 1, bodies, &self.moves);
                }
            }
        }
    }

    /// Leaves out the bodies that an impact has knocked loose.
    pub fn drop_freed(&mut self, bodies: &mut [SolverBody]) {
        self.resting
            .retain(|&index| bodies[index as usize].is_resting());
        self.number_nodes(bodies);
    }

    fn number_nodes(&self, bodies: &mut [SolverBody]) {
        for (&index, node) in self.resting.iter().zip(0..) {
            bodies[index as usize].node = node;
        }
    }

    #[inline(always)]
    pub fn for_each_near(&self, pairs: &[[u32; 2]], mut visit: impl FnMut(NearPair)) {
        for (pairs, classes) in pairs.chunks(LANES).zip(&self.classes) {
            for (lane, &bodies) in (0..LANES).zip(pairs) {
                if classes.may_rest >> lane & 1 == 1 {
                    visit(NearPair {
                        bodies,
                        normal: Vec2::new(classes.normal[0][lane], classes.normal[1][lane]),
                        gap: classes.gap[lane],
                        force: classes.force[lane],
                    });
                }
            }
        }
    }
}
