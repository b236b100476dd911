//! Finds the pairs of solid bodies that may touch during a substep, with a hierarchy of grids
//! (Ericson, Real-Time Collision Detection, chapter 7).

use bevy::prelude::*;

use super::aabb_simd::{AabbLanes, MOST_EXAMINED, Overlaps, SweptAabb};
use super::solver_body::{SOLVER_WORK, SolverBody, Substep};
use crate::sim::collision::SpatialGrid;
use crate::sim::parallel::par_chunks;

/// Bodies within this share of the smaller one's half-size count as in contact.
pub const MARGIN: f32 = 0.1;
/// One grid holds bodies up to this many times the size of its smallest.
const SIZE_SPREAD: f32 = 3.0;

#[derive(Default)]
pub struct BroadPhase {
    waiting: Vec<SweptAabb>,
    level: Vec<SweptAabb>,
    grid: SpatialGrid<SweptAabb>,
    lanes: AabbLanes,
    shares: [Overlaps; 8],
    pairs: Vec<[u32; 2]>,
}

impl BroadPhase {
    /// Works from the smallest bodies up: they fill a grid, meet each other in it, and are then
    /// looked up by everything larger. So a giant does not coarsen the grid for the rest.
    pub fn find(&mut self, bodies: &[SolverBody], substep: &Substep) -> &[[u32; 2]] {
        let Self { waiting, level, grid, lanes, shares, pairs } = self;
        pairs.clear();
        waiting.clear();
        waiting.extend(bodies.iter().zip(0..).map(|(body, body_index)| {
            let travel = body.velocity * (0.5 * substep.length);
            let fall = body.acceleration.abs() * (0.5 * substep.length * substep.length);
            let half = body.shape.half_size() + travel.abs() + fall + 0.5 * MARGIN * body.size();
            SweptAabb { centre: body.position + travel, half, body_index }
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
            grid.fill(level, |sweep| sweep.centre, 2.0 * largest.max_element(), substep.arena.period());
            lanes.fill(grid.items(), substep.arena.period());

            // The shares are joined in order, so it does not matter which thread took which.
            let (sorted, count) = (grid.items(), shares.len());
            par_chunks(SOLVER_WORK, sorted.len(), shares, |first, shares| {
                for (share, number) in shares.iter_mut().zip(first..) {
                    let rows = number * sorted.len() / count..(number + 1) * sorted.len() / count;
                    lanes.find_later_overlaps(grid, rows, share);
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
fn extremes(sweeps: &[SweptAabb]) -> (f32, Vec2) {
    sweeps.iter().fold((f32::MAX, Vec2::ZERO), |(smallest, largest), sweep| {
        let own = sweep.half.max_element();
        (if own < smallest { own } else { smallest }, largest.max(sweep.half))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Integrator, Seed, Shape};
    use crate::sim::collision::WallTouches;

    use crate::sim::terrain::{Arena, Edges};

    #[test]
    fn the_grids_find_what_trying_every_pair_finds() {
        for edges in [Edges::Open, Edges::Wrap] {
            let (arena, mut rng) =
                (Arena { edges, ..default() }, BodyRng::new(Seed(4), BodyId(0), "test", 0));
            let body = |id: u32| SolverBody {
                position: rng.within(arena.bounds()),
                velocity: Vec2::ZERO,
                acceleration: Vec2::ZERO,
                shape: Shape::circle([2.0, 5.0, 9.0, 3.0, 70.0][id as usize % 5]),
                restitution: 0.0,
                agent: None,
                drag: 0.0,
                inverse_mass: 1.0,
                time: 0.0,
                node: SolverBody::FREE,
                id: BodyId(id),
            };
            let bodies: Vec<SolverBody> = (0..500).map(body).collect();
            let substep = Substep {
                arena: &arena,
                integrator: Integrator::Exact,
                touches: &WallTouches::default(),
                members: &[],
                agents: &[],
                elapsed: 0.0,
                length: 0.01,
            };
            let mut found: Vec<_> = BroadPhase::default()
                .find(&bodies, &substep)
                .iter()
                .map(|&[a, b]| [a.min(b), a.max(b)])
                .collect();
            found.sort_unstable();

            let meet = |&[a, b]: &[u32; 2]| {
                let (a, b) = (&bodies[a as usize], &bodies[b as usize]);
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
