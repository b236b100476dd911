//! Finds the pairs of solid bodies that may touch during a round.

use std::ops::Range;

use bevy::prelude::*;

use super::mover::{Mover, Round, WORTH_SHARING};
use crate::sim::grid::Grid;
use crate::sim::parallel::each_stretch;

/// Bodies within this share of the smaller one's half-size count as in contact.
pub const MARGIN: f32 = 0.1;
/// One grid holds bodies up to this many times the size of its smallest.
const SIZE_SPREAD: f32 = 3.0;
/// A body examines at most this many others in a row of cells. Only bodies heaped inside each
/// other come near it, and it keeps a heap linear.
const MOST_EXAMINED: usize = 48;

/// The box that a body's whole path in this round lies in.
#[derive(Clone, Copy, Debug, Default)]
struct Sweep {
    centre: Vec2,
    half: Vec2,
    mover: u32,
}

#[derive(Default)]
pub struct PairFinder {
    waiting: Vec<Sweep>,
    level: Vec<Sweep>,
    grid: Grid<Sweep>,
    lanes: Lanes,
    shares: [Pairs; 8],
    pairs: Pairs,
}

impl PairFinder {
    /// Works from the smallest bodies up: they fill a grid, meet each other in it, and are then
    /// looked up by everything larger. So a giant does not coarsen the grid for the rest.
    pub fn find(&mut self, movers: &[Mover], round: &Round) -> &[[u32; 2]] {
        let Self { waiting, level, grid, lanes, shares, pairs } = self;
        pairs.count = 0;
        waiting.clear();
        waiting.extend(movers.iter().zip(0..).map(|(body, mover)| {
            let travel = body.velocity * (0.5 * round.length);
            let fall = body.acceleration.abs() * (0.5 * round.length * round.length);
            let half = body.material.shape.half_size() + travel.abs() + fall + 0.5 * MARGIN * body.size();
            Sweep { centre: body.position + travel, half, mover }
        }));

        while waiting.len() > 1 {
            let smallest = waiting
                .iter()
                .map(|sweep| sweep.half.max_element())
                .fold(f32::MAX, |a, b| if b < a { b } else { a });
            std::mem::swap(level, waiting);
            waiting.clear();
            waiting.extend(level.extract_if(.., |sweep| sweep.half.max_element() > smallest * SIZE_SPREAD));
            let largest = level.iter().fold(Vec2::ZERO, |largest, sweep| largest.max(sweep.half));
            grid.fill(level, |sweep| sweep.centre, 2.0 * largest.max_element(), round.arena.period());
            lanes.fill(grid.items(), round.arena.period());

            // The shares are joined in order, so it does not matter which thread took which.
            let (sorted, count) = (grid.items(), shares.len());
            let worth_sharing = if sorted.len() < WORTH_SHARING { usize::MAX } else { 0 };
            each_stretch(worth_sharing, (&mut shares[..], 0..count), |(shares, numbers)| {
                for (share, number) in shares.iter_mut().zip(numbers) {
                    share.count = 0;
                    let rows = number * sorted.len() / count..(number + 1) * sorted.len() / count;
                    for (own, index) in sorted[rows.clone()].iter().zip(rows) {
                        grid.later_neighbours(index, own.centre, |run| {
                            lanes.meet(own, run, MOST_EXAMINED, share)
                        });
                    }
                }
            });
            shares.iter().for_each(|share| pairs.append(share));
            for large in waiting.iter() {
                let most = MOST_EXAMINED.saturating_mul((large.half.x / smallest) as usize + 1);
                grid.around(large.centre, large.half + largest)
                    .for_each(|run| lanes.meet(large, run, most, pairs));
            }
        }
        &pairs.slots[..pairs.count]
    }
}

/// A list that is written past its end and then counted up, so that adding to it needs no branch.
#[derive(Default)]
struct Pairs {
    slots: Vec<[u32; 2]>,
    count: usize,
}

impl Pairs {
    fn append(&mut self, more: &Self) {
        self.slots.truncate(self.count);
        self.slots.extend_from_slice(&more.slots[..more.count]);
        self.count = self.slots.len();
    }
}

/// The sorted sweeps, a field to an array, so that four can be tested at once.
#[derive(Default)]
struct Lanes {
    /// x, y, half the width and half the height, each with four spare entries at the end.
    fields: [Vec<f32>; 4],
    movers: Vec<u32>,
    /// The arena's size if it wraps, and otherwise further than anything.
    period: Vec2,
}

impl Lanes {
    fn fill(&mut self, sorted: &[Sweep], period: Option<Vec2>) {
        fn refill<T: Copy + Default>(lane: &mut Vec<T>, sorted: &[Sweep], field: impl Fn(&Sweep) -> T) {
            lane.clear();
            lane.extend(sorted.iter().map(field));
            lane.extend([T::default(); 4]);
        }
        refill(&mut self.fields[0], sorted, |sweep| sweep.centre.x);
        refill(&mut self.fields[1], sorted, |sweep| sweep.centre.y);
        refill(&mut self.fields[2], sorted, |sweep| sweep.half.x);
        refill(&mut self.fields[3], sorted, |sweep| sweep.half.y);
        refill(&mut self.movers, sorted, |sweep| sweep.mover);
        self.period = period.unwrap_or(Vec2::MAX);
    }

    /// Pairs `own` with those of the first `most` in `run` whose boxes meet its own.
    #[inline(always)]
    fn meet(&self, own: &Sweep, run: Range<usize>, most: usize, pairs: &mut Pairs) {
        let (mut first, end) = (run.start, run.end.min(run.start.saturating_add(most)));
        // One pass even over an empty run is cheaper than a mispredicted branch.
        loop {
            let four = |field: usize| Vec4::from_slice(&self.fields[field][first..first + 4]);
            let meets = |axis: usize| {
                let apart = (four(axis) - own.centre[axis]).abs();
                apart.min(self.period[axis] - apart).cmple(four(axis + 2) + own.half[axis])
            };
            let met = (meets(0) & meets(1)).bitmask() & ((1 << (end - first).min(4)) - 1);
            if pairs.slots.len() < pairs.count + 4 {
                pairs.slots.resize(2 * pairs.count + 4, [0; 2]);
            }
            for (lane, &other) in self.movers[first..first + 4].iter().enumerate() {
                pairs.slots[pairs.count] = [own.mover, other];
                pairs.count += (met >> lane & 1) as usize;
            }
            first += 4;
            if first >= end {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::arena::{Arena, Edges};
    use crate::sim::body::BodyId;
    use crate::sim::flight::Integrator;
    use crate::sim::random::{Dice, Seed};
    use crate::sim::shape::Shape;
    use crate::sim::walls::Touches;
    use crate::sim::walls::sweep::Material;

    #[test]
    fn the_grids_find_what_trying_every_pair_finds() {
        for edges in [Edges::Open, Edges::Wrap] {
            let (arena, mut dice) = (Arena { edges, ..default() }, Dice::new(Seed(4), BodyId(0), "test", 0));
            let mover = |id: u32| Mover {
                position: dice.within(arena.bounds()),
                velocity: Vec2::ZERO,
                acceleration: Vec2::ZERO,
                material: Material::new(
                    Shape::circle([2.0, 5.0, 9.0, 3.0, 70.0][id as usize % 5]),
                    None,
                    None,
                ),
                drag: 0.0,
                outer_radius: 0.0,
                lightness: 1.0,
                time: 0.0,
                node: Mover::FREE,
                partings: 0,
                id: BodyId(id),
                entity: Entity::PLACEHOLDER,
                gathered: id,
            };
            let movers: Vec<Mover> = (0..500).map(mover).collect();
            let round = Round {
                arena: &arena,
                integrator: Integrator::Exact,
                touches: &Touches::default(),
                elapsed: 0.0,
                length: 0.01,
            };
            let mut found: Vec<_> = PairFinder::default()
                .find(&movers, &round)
                .iter()
                .map(|&[a, b]| [a.min(b), a.max(b)])
                .collect();
            found.sort_unstable();

            let meet = |&[a, b]: &[u32; 2]| {
                let (a, b) = (&movers[a as usize], &movers[b as usize]);
                arena.shortest(a.position - b.position).abs().max_element()
                    <= (a.size() + b.size()) * (1.0 + MARGIN / 2.0)
            };
            assert_eq!(
                found,
                (0..500).flat_map(|a| (a + 1..500).map(move |b| [a, b])).filter(meet).collect::<Vec<_>>()
            );
        }
    }
}
