//! Finds the pairs of solid bodies that may touch during a round.

use bevy::prelude::*;

use super::lanes::{Lanes, MOST_EXAMINED, Meetings, Sweep};
use super::mover::{Mover, Round, WORTH_SHARING};
use crate::sim::grid::Grid;
use crate::sim::parallel::each_stretch;

/// Bodies within this share of the smaller one's half-size count as in contact.
pub const MARGIN: f32 = 0.1;
/// One grid holds bodies up to this many times the size of its smallest.
const SIZE_SPREAD: f32 = 3.0;

#[derive(Default)]
pub struct PairFinder {
    waiting: Vec<Sweep>,
    level: Vec<Sweep>,
    grid: Grid<Sweep>,
    lanes: Lanes,
    shares: [Meetings; 8],
    pairs: Vec<[u32; 2]>,
}

impl PairFinder {
    /// Works from the smallest bodies up: they fill a grid, meet each other in it, and are then
    /// looked up by everything larger. So a giant does not coarsen the grid for the rest.
    pub fn find(&mut self, movers: &[Mover], round: &Round) -> &[[u32; 2]] {
        let Self { waiting, level, grid, lanes, shares, pairs } = self;
        pairs.clear();
        waiting.clear();
        waiting.extend(movers.iter().zip(0..).map(|(body, mover)| {
            let travel = body.velocity * (0.5 * round.length);
            let fall = body.acceleration.abs() * (0.5 * round.length * round.length);
            let half = body.material.shape.half_size() + travel.abs() + fall + 0.5 * MARGIN * body.size();
            Sweep { centre: body.position + travel, half, mover }
        }));

        while waiting.len() > 1 {
            std::mem::swap(level, waiting);
            waiting.clear();
            let (smallest, mut largest) = extremes(level);
            if largest.max_element() > smallest * SIZE_SPREAD {
                waiting
                    .extend(level.extract_if(.., |sweep| sweep.half.max_element() > smallest * SIZE_SPREAD));
                largest = extremes(level).1;
            }
            grid.fill(level, |sweep| sweep.centre, 2.0 * largest.max_element(), round.arena.period());
            lanes.fill(grid.items(), round.arena.period());

            // The shares are joined in order, so it does not matter which thread took which.
            let (sorted, count) = (grid.items(), shares.len());
            let worth_sharing = if sorted.len() < WORTH_SHARING { usize::MAX } else { 0 };
            each_stretch(worth_sharing, (&mut shares[..], 0..count), |(shares, numbers)| {
                for (share, number) in shares.iter_mut().zip(numbers) {
                    let rows = number * sorted.len() / count..(number + 1) * sorted.len() / count;
                    lanes.meet_later(grid, rows, share);
                }
            });
            shares.iter_mut().for_each(|share| share.drain_into(pairs, lanes));
            for large in waiting.iter() {
                let most = MOST_EXAMINED.saturating_mul((large.half.x / smallest) as usize + 1);
                grid.around(large.centre, large.half + largest)
                    .for_each(|run| lanes.meet(*large, run, most, &mut shares[0]));
                shares[0].drain_into(pairs, lanes);
            }
        }
        pairs
    }
}

/// The least of the sweeps' longer half-sides, and the greatest half-size.
fn extremes(sweeps: &[Sweep]) -> (f32, Vec2) {
    sweeps.iter().fold((f32::MAX, Vec2::ZERO), |(smallest, largest), sweep| {
        let own = sweep.half.max_element();
        (if own < smallest { own } else { smallest }, largest.max(sweep.half))
    })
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
                lightness: 1.0,
                time: 0.0,
                node: Mover::FREE,
                id: BodyId(id),
            };
            let movers: Vec<Mover> = (0..500).map(mover).collect();
            let round = Round {
                arena: &arena,
                integrator: Integrator::Exact,
                touches: &Touches::default(),
                members: &[],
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
