//! Finds the pairs of solid bodies that may touch during a round.

use bevy::prelude::*;

use super::mover::{Mover, Round};
use crate::sim::grid::Grid;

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
    pairs: Vec<[u32; 2]>,
}

impl PairFinder {
    /// Works from the smallest bodies up: they fill a grid, meet each other in it, and are then
    /// looked up by everything larger. So a giant does not coarsen the grid for the rest.
    pub fn find(&mut self, movers: &[Mover], round: &Round) -> &[[u32; 2]] {
        let Self { waiting, level, grid, pairs } = self;
        pairs.clear();
        waiting.clear();
        waiting.extend(movers.iter().zip(0..).map(|(body, mover)| {
            let travel = body.velocity * (0.5 * round.length);
            let fall = body.acceleration.abs() * (0.5 * round.length * round.length);
            let half = body.material.shape.half_size() + travel.abs() + fall + 0.5 * MARGIN * body.size();
            Sweep { centre: body.position + travel, half, mover }
        }));

        while waiting.len() > 1 {
            let smallest = waiting.iter().map(|sweep| sweep.half.max_element()).fold(f32::INFINITY, f32::min);
            let mut largest = Vec2::ZERO;
            level.clear();
            waiting.retain(|sweep| {
                let waits = sweep.half.max_element() > smallest * SIZE_SPREAD;
                if !waits {
                    largest = largest.max(sweep.half);
                    level.push(*sweep);
                }
                waits
            });
            grid.fill(level, |sweep| sweep.centre, 2.0 * largest.max_element(), round.arena.period());

            let sorted = grid.items();
            let mut meet = |own: &Sweep, others: &[Sweep]| {
                for other in others {
                    let apart = round.arena.shortest(other.centre - own.centre);
                    if apart.abs().cmple(own.half + other.half).all() {
                        pairs.push([own.mover, other.mover]);
                    }
                }
            };
            for (index, own) in sorted.iter().enumerate() {
                // Looking only forward in the sorted order finds each pair once.
                grid.around(own.centre, own.half + largest).for_each(|run| {
                    let first = run.start.max(index + 1);
                    meet(own, sorted.get(first..run.end.min(first + MOST_EXAMINED)).unwrap_or_default());
                });
            }
            for large in waiting.iter() {
                let most = MOST_EXAMINED.saturating_mul((large.half.x / smallest) as usize + 1);
                grid.around(large.centre, large.half + largest)
                    .for_each(|run| meet(large, &sorted[run.start..][..run.len().min(most)]));
            }
        }
        pairs
    }
}
