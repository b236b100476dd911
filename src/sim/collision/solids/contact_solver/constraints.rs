//! The contact solver's inner loop: constraints between two bodies, eight at a time.
//!
//! Constraints are coloured so that none of one colour share a body (Catto, "SIMD Matters", 2024).
//! Eight of a colour then fill the vector lanes, and none has to wait for the one before it.

use bevy::prelude::*;

use super::spring::Spring;
use crate::sim::collision::lanes::{self, LANES, Simd, SimdBase, f32x8, widest};

/// A contact with a gap of less than this many pixels counts as closed.
pub const CLOSED: f32 = 0.05;

/// A resting body, as the contact solver holds it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub struct Node {
    pub velocity: Vec2,
    /// How far it has moved in this substep.
    pub shift: Vec2,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Constraint {
    pub nodes: [u32; 2],
    /// From the first node toward the second.
    pub normal: Vec2,
    pub gap: f32,
    /// The share of a change in closing speed that the first node takes.
    pub share: f32,
    /// The closing speed that this contact cancels in a solver step.
    pub impulse: f32,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct ConstraintBatch {
    nodes: [[u32; LANES]; 2],
    normal: [[f32; LANES]; 2],
    gap: [f32; LANES],
    share: [f32; LANES],
    impulse: [f32; LANES],
}

const COLOURS: usize = 32;

#[derive(Default)]
pub struct ConstraintBatches {
    batches: Vec<ConstraintBatch>,
    /// For each constraint, its batch times eight plus its lane. Until packing, its colour.
    indices: Vec<u32>,
    /// For each node, a bit for each colour that it has a constraint of.
    taken: Vec<u32>,
}

impl ConstraintBatches {
    /// Colours and packs the constraints. Spare lanes point at `spare`, a node that is no body's.
    #[inline(never)]
    pub fn pack(&mut self, constraints: &[Constraint], spare: u32) {
        self.taken.clear();
        self.taken.resize(spare as usize, 0);
        let mut counts = [0_u32; COLOURS + 1];
        self.indices.clear();
        self.indices.extend(constraints.iter().map(|constraint| {
            let [a, b] = constraint.nodes.map(|node| node as usize);
            let colour = (self.taken[a] | self.taken[b]).trailing_ones();
            let bit = 1_u32.checked_shl(colour).unwrap_or(0);
            self.taken[a] |= bit;
            self.taken[b] |= bit;
            counts[colour as usize] += 1;
            colour
        }));

        // The constraints of a giant that has used up the colours get a batch each.
        counts[COLOURS] *= LANES as u32;
        let mut total = 0;
        let mut cursors = counts.map(|count| {
            total += count.next_multiple_of(LANES as u32);
            total - count.next_multiple_of(LANES as u32)
        });
        let mut empty = ConstraintBatch::default();
        empty.nodes.fill([spare; LANES]);
        self.batches.clear();
        self.batches.resize(total as usize / LANES, empty);
        for (constraint, index) in constraints.iter().zip(&mut self.indices) {
            let colour = *index as usize;
            *index = cursors[colour];
            cursors[colour] += if colour == COLOURS { LANES as u32 } else { 1 };
            let batch = &mut self.batches[*index as usize / LANES];
            let lane = *index as usize % LANES;
            (batch.nodes[0][lane], batch.nodes[1][lane]) = constraint.nodes.into();
            (batch.normal[0][lane], batch.normal[1][lane]) = constraint.normal.into();
            batch.gap[lane] = constraint.gap;
            batch.share[lane] = constraint.share;
            batch.impulse[lane] = constraint.impulse;
        }
    }

    /// Each constraint's impulse, in the order that they were packed in.
    pub fn impulses(&self) -> impl Iterator<Item = f32> {
        (0..self.indices.len()).map(|constraint| self.impulse_of(constraint))
    }

    #[inline]
    pub fn impulse_of(&self, constraint: usize) -> f32 {
        let index = self.indices[constraint] as usize;
        self.batches[index / LANES].impulse[index % LANES]
    }

    /// Applies the impulses that the constraints had last time.
    pub fn warm_start(&self, nodes: &mut [Node]) {
        widest!(simd => for batch in &self.batches {
            let ends = batch.gather(simd, nodes);
            batch.push(nodes, ends, f32x8::load_array(simd, batch.impulse));
        });
    }

    pub fn solve(&mut self, nodes: &mut [Node], spring: Spring) {
        widest!(simd => solve(simd, &mut self.batches, nodes, spring));
    }
}

#[inline(always)]
fn solve<S: Simd>(simd: S, batches: &mut [ConstraintBatch], nodes: &mut [Node], spring: Spring) {
    for batch in batches {
        let [first, second] = batch.gather(simd, nodes);
        let x = f32x8::load_array(simd, batch.normal[0]);
        let y = f32x8::load_array(simd, batch.normal[1]);
        let separating = x * (second[0] - first[0]) + y * (second[1] - first[1]);
        let opened = x * (second[2] - first[2]) + y * (second[3] - first[3]);
        let before = f32x8::load_array(simd, batch.impulse);
        let impulse = spring.impulses(
            before,
            f32x8::load_array(simd, batch.gap) + opened,
            separating,
        );
        batch.push(nodes, [first, second], impulse - before);
        batch.impulse = impulse.to_array();
    }
}

/// The x and y of eight nodes' velocities, and then of their shifts.
#[inline(always)]
fn gather<S: Simd>(simd: S, nodes: &[Node], indices: &[u32; LANES]) -> [f32x8<S>; 4] {
    lanes::columns(
        simd,
        #[inline(always)]
        |lane| {
            let Node { velocity, shift } = nodes[indices[lane] as usize];
            (velocity, shift).into()
        },
    )
}

impl ConstraintBatch {
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, nodes: &[Node]) -> [[f32x8<S>; 4]; 2] {
        let first = gather(simd, nodes, &self.nodes[0]);
        [first, gather(simd, nodes, &self.nodes[1])]
    }

    #[inline(always)]
    fn push<S: Simd>(
        &self,
        nodes: &mut [Node],
        [first, second]: [[f32x8<S>; 4]; 2],
        impulse: f32x8<S>,
    ) {
        let simd = impulse.simd;
        let x = f32x8::load_array(simd, self.normal[0]);
        let y = f32x8::load_array(simd, self.normal[1]);
        let back = impulse * f32x8::load_array(simd, self.share);
        let forward = impulse - back;
        let velocities = [
            lanes::vectors(first[0] - x * back, first[1] - y * back),
            lanes::vectors(second[0] + x * forward, second[1] + y * forward),
        ];
        for end in 0..2 {
            for lane in 0..LANES {
                nodes[self.nodes[end][lane] as usize].velocity = velocities[end][lane];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Seed};
    use crate::sim::motion::Heading;

    fn solve_plainly(constraint: &Constraint, nodes: &mut [Node], spring: Spring) -> f32 {
        let [a, b] = constraint.nodes.map(|node| node as usize);
        let impulse = spring.impulse(
            constraint.impulse,
            constraint.gap + constraint.normal.dot(nodes[b].shift - nodes[a].shift),
            constraint.normal.dot(nodes[b].velocity - nodes[a].velocity),
        );
        let push = constraint.normal * (impulse - constraint.impulse);
        nodes[a].velocity -= push * constraint.share;
        nodes[b].velocity += push * (1.0 - constraint.share);
        impulse
    }

    #[test]
    fn eight_at_a_time_equals_one_at_a_time() {
        let mut rng = BodyRng::new(Seed(3), BodyId(0), "test", 0);
        let mut nodes: Vec<Node> = (0..101)
            .map(|_| [9.0, 0.1].map(|most| rng.within(Rect::new(-most, -most, most, most))))
            .map(|[velocity, shift]| Node { velocity, shift })
            .collect();
        let constraints: Vec<Constraint> = (0..300)
            .map(|index| Constraint {
                // Node 0 is a giant, with more constraints than there are colours.
                nodes: [
                    if index % 5 == 0 {
                        0
                    } else {
                        rng.between(1.0, 50.0) as u32
                    },
                    rng.between(50.0, 99.0) as u32,
                ],
                normal: Heading(rng.between(0.0, 360.0)).direction(),
                gap: rng.between(-0.3, 0.1),
                share: rng.unit(),
                impulse: rng.between(0.0, 5.0),
            })
            .collect();
        let mut packed = ConstraintBatches::default();
        let mut expected = nodes.clone();
        let spring = Spring::soft(1.0 / 360.0);
        packed.pack(&constraints, 100);
        packed.solve(&mut nodes, spring);

        let mut in_order = Vec::from_iter(0..constraints.len());
        in_order.sort_by_key(|index| packed.indices[*index]);
        for index in in_order {
            let impulse = solve_plainly(&constraints[index], &mut expected, spring);
            assert!((impulse - packed.impulse_of(index)).abs() < 1e-3);
        }
        for (got, wanted) in nodes.iter().zip(&expected) {
            assert!(got.velocity.abs_diff_eq(wanted.velocity, 1e-3));
        }
    }
}
