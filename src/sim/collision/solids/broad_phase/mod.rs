//! Finds the pairs of solid bodies that may touch during a substep, with a hierarchy of grids
//! (Ericson, Real-Time Collision Detection, chapter 7).

mod aabb_simd;

use bevy::prelude::*;

use self::aabb_simd::{AabbLanes, Overlaps, SweptAabb};
use super::solver_body::{SOLVER_WORK, SolverBody, Substep};
use crate::sim::collision::lanes::widest;
use crate::sim::collision::spatial_grid::SpatialGrid;
use crate::sim::limits::{MAX_SOLID_PAIRS, SOLID_PAIRS_A_BODY};
use crate::sim::tick::budget::Overrun;
use crate::sim::tick::parallel::par_chunks;

/// Bodies within this share of the smaller one's half-size count as in contact.
pub const MARGIN: f32 = 0.1;
/// One grid holds bodies up to this many times the size of its smallest.
const SIZE_SPREAD: f32 = 3.0;
/// A body examines at most this many others in a row of cells, so the work for a heap stays linear.
/// Only bodies that are inside each other come near the limit. It is raised for thin bodies,
/// because more of them fit in a cell.
const MOST_EXAMINED: usize = 48;

#[derive(Default)]
pub struct BroadPhase {
    waiting: Vec<SweptAabb>,
    level: Vec<SweptAabb>,
    grid: SpatialGrid<SweptAabb>,
    lanes: AabbLanes,
    shares: [Overlaps; 16],
    pairs: Vec<[u32; 2]>,
}

impl BroadPhase {
    /// Works from the smallest bodies up: they fill a grid, meet each other in it, and are then
    /// looked up by everything larger. So a giant does not coarsen the grid for the rest.
    #[inline(never)]
    pub fn find(
        &mut self,
        bodies: &[SolverBody],
        by_id: &[u32],
        substep: &Substep,
    ) -> Result<&[[u32; 2]], Overrun> {
        let Self {
            waiting,
            level,
            grid,
            lanes,
            shares,
            pairs,
        } = self;
        let period = substep.arena.period();
        let most_pairs = MAX_SOLID_PAIRS.max(SOLID_PAIRS_A_BODY * by_id.len());
        shares.iter_mut().for_each(|share| share.reset(most_pairs));
        pairs.clear();
        waiting.clear();
        waiting.extend(by_id.iter().map(|&body_index| {
            let body = &bodies[body_index as usize];
            let travel = body.velocity * (0.5 * substep.length);
            let fall = body.acceleration.abs() * (0.5 * substep.length * substep.length);
            let half = body.shape.half_size() + travel.abs() + fall + 0.5 * MARGIN * body.size();
            SweptAabb {
                centre: substep.arena.wrapped(body.position + travel),
                half,
                body_index,
            }
        }));

        while waiting.len() > 1 {
            std::mem::swap(level, waiting);
            waiting.clear();
            let mut sizes = Extremes::of(level);
            let smallest = sizes.smallest;
            let limit = smallest * SIZE_SPREAD;
            if sizes.largest.max_element() > limit {
                waiting.extend(level.extract_if(.., |sweep| sweep.half.max_element() > limit));
                sizes = Extremes::of(level);
            }
            let longest = sizes.largest.max_element();
            let thinness = (longest / SIZE_SPREAD).powi(2) / sizes.least_area;
            let most = MOST_EXAMINED.saturating_mul((thinness.round() as usize).max(1));
            grid.fill(level, |sweep| sweep.centre, 2.0 * longest, period);
            lanes.fill(grid.items(), period);

            // The shares are joined in order, so it does not matter which thread took which.
            let count = shares.len();
            par_chunks(SOLVER_WORK, level.len(), shares, |first, shares| {
                for (share, number) in shares.iter_mut().zip(first..) {
                    let rows = number * grid.rows() / count..(number + 1) * grid.rows() / count;
                    lanes.find_later_overlaps(grid, rows, most, share);
                }
            });
            let mut collect = |share: &mut Overlaps| {
                share.drain_into(pairs, lanes);
                if share.is_over_budget() || pairs.len() > most_pairs {
                    Err(Overrun::SolidPairs)
                } else {
                    Ok(())
                }
            };
            shares.iter_mut().try_for_each(&mut collect)?;
            for large in waiting.iter() {
                let most = most.saturating_mul((large.half.x / smallest) as usize + 1);
                let cells = grid.around(large.centre, large.half + sizes.largest);
                widest!(simd => cells.for_each(
                    #[inline(always)]
                    |run| lanes.meet(simd, large, run, most, &mut shares[0]),
                ));
                collect(&mut shares[0])?;
            }
        }
        Ok(pairs)
    }
}

/// The extremes of the half-sizes of some boxes.
struct Extremes {
    /// The least of their longer sides.
    smallest: f32,
    largest: Vec2,
    least_area: f32,
}

impl Extremes {
    #[inline(never)]
    fn of(sweeps: &[SweptAabb]) -> Self {
        // The largest size is negated, so that one vector `min` finds all four values.
        let least = sweeps.iter().fold(Vec4::MAX, |least, sweep| {
            let half = sweep.half;
            least.min((-half, half.max_element(), half.element_product()).into())
        });
        Self {
            largest: -least.xy(),
            smallest: least.z,
            least_area: least.w,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Seed, Shape};
    use crate::sim::collision::solids::testing::{at_rest, with_substep};
    use crate::sim::terrain::Edges;

    fn assert_finds_every_pair(edges: Edges, count: u32, shapes: &[Shape]) {
        with_substep(edges, |substep| {
            let arena = substep.arena;
            let mut rng = BodyRng::new(Seed(4), BodyId(0), "test", 0);
            let body = |id: u32| {
                let shape = shapes[id as usize % shapes.len()];
                at_rest(id, rng.within(arena.bounds()), shape)
            };
            let bodies: Vec<SolverBody> = (0..count).map(body).collect();
            let by_id = Vec::from_iter(0..count);
            let mut broad_phase = BroadPhase::default();
            let mut found = broad_phase.find(&bodies, &by_id, substep).unwrap().to_vec();
            found.iter_mut().for_each(|pair| pair.sort_unstable());
            found.sort_unstable();

            let meet = |&[a, b]: &[u32; 2]| {
                let a = &bodies[a as usize];
                let b = &bodies[b as usize];
                let margin = (a.size() + b.size()) * MARGIN / 2.0;
                let reach = a.shape.half_size() + b.shape.half_size() + margin;
                let apart = arena.shortest(a.position - b.position);
                apart.abs().cmple(reach).all()
            };
            let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
            assert_eq!(found, all.filter(meet).collect::<Vec<_>>());
        });
    }

    #[test]
    fn the_grids_find_what_trying_every_pair_finds() {
        for edges in [Edges::Open, Edges::Wrap] {
            assert_finds_every_pair(edges, 500, &[2.0, 5.0, 9.0, 3.0, 70.0].map(Shape::circle));
            assert_finds_every_pair(edges, 2000, &[Shape::circle(9.0)]);
            let planks = [Vec2::new(300.0, 1.0), Vec2::new(2.0, 200.0)];
            assert_finds_every_pair(edges, 600, &planks.map(Shape::upright_box));
        }
    }
}
