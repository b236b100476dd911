//! The broad phase's inner loop: one body's bounding box against sixteen others at a time.
//!
//! A few bodies in a row have nearly the same neighbours, so those are loaded once for all of them.

use std::ops::Range;

use bevy::prelude::*;
use fearless_simd::f32x16;

use crate::sim::collision::lanes::{self, *};
use crate::sim::collision::spatial_grid::SpatialGrid;

const WINDOW: usize = 16;
/// This many bodies in a row usually have all their neighbours within one window.
const CLUSTER: usize = 8;

/// The box that a body's whole path in this substep lies in.
#[derive(Clone, Copy, Debug, Default)]
pub struct SweptAabb {
    pub centre: Vec2,
    pub half: Vec2,
    pub body_index: u32,
}

impl SweptAabb {
    /// Left, bottom, right and top.
    #[inline(always)]
    fn sides(&self) -> [f32; 4] {
        Vec4::from((self.centre - self.half, self.centre + self.half)).to_array()
    }
}

/// A body, the starts of two windows, and a bit for each box in those windows that the body meets.
#[derive(Clone, Copy, Default)]
struct WindowHits {
    own: u32,
    windows: [u32; 2],
    met: u32,
}

/// A list that is written past its end and then counted up, so that adding to it needs no branch.
#[derive(Default)]
pub struct Overlaps {
    slots: Vec<WindowHits>,
    count: usize,
    /// The pairs found so far in rows that were too crowded for [`AabbLanes::meet_together`].
    pairs: usize,
    windows: usize,
    most_pairs: usize,
}

impl Overlaps {
    pub fn reset(&mut self, most_pairs: usize) {
        *self = Self {
            slots: std::mem::take(&mut self.slots),
            most_pairs,
            ..default()
        };
    }

    /// Thin boxes can lie side by side in great numbers and meet none, so looking has a budget too.
    pub fn is_over_budget(&self) -> bool {
        self.pairs > self.most_pairs || self.windows / WINDOW > self.most_pairs
    }

    #[inline(always)]
    fn spare(&mut self) -> &mut [WindowHits; CLUSTER] {
        if self.slots.len() < self.count + CLUSTER {
            self.slots
                .resize(2 * self.count + CLUSTER, WindowHits::default());
        }
        self.slots[self.count..]
            .first_chunk_mut()
            .expect("it has just grown")
    }

    #[inline(never)]
    pub fn drain_into(&mut self, pairs: &mut Vec<[u32; 2]>, lanes: &AabbLanes) {
        for hits in &self.slots[..std::mem::take(&mut self.count)] {
            for bit in lanes::ones(hits.met.into()) {
                let window = hits.windows[bit / WINDOW % 2] as usize;
                pairs.push([hits.own, lanes.body_indices[window + bit % WINDOW]]);
            }
        }
    }
}

/// The sorted boxes, with each field in an array of its own.
#[derive(Default)]
pub struct AabbLanes {
    /// Each array has a window of spare entries at the end.
    sides: [Vec<f32>; 4],
    body_indices: Vec<u32>,
    period: Option<Vec2>,
}

impl AabbLanes {
    #[inline(never)]
    pub fn fill(&mut self, sorted: &[SweptAabb], period: Option<Vec2>) {
        let count = sorted.len();
        self.sides
            .iter_mut()
            .for_each(|side| side.resize(count + WINDOW, 0.0));
        self.body_indices.resize(count, 0);
        let [left, bottom, right, top] = self.sides.each_mut().map(|side| &mut side[..count]);
        for (index, (sweep, body)) in sorted.iter().zip(&mut self.body_indices).enumerate() {
            [left[index], bottom[index], right[index], top[index]] = sweep.sides();
            *body = sweep.body_index;
        }
        self.period = period;
    }

    /// Tests each body in some rows of cells against its later neighbours, and `most` in each row.
    #[inline(never)]
    pub fn find_later_overlaps(
        &self,
        grid: &SpatialGrid<SweptAabb>,
        rows: Range<usize>,
        most: usize,
        overlaps: &mut Overlaps,
    ) {
        widest!(simd => for row in rows {
            let [first, middle, last] = grid.row_in_parts(row);
            self.meet_one_by_one(grid, first, most, overlaps);
            for start in middle.clone().step_by(CLUSTER) {
                let cluster = start..middle.end.min(start + CLUSTER);
                if !self.meet_together(simd, grid, row, cluster.clone(), overlaps) {
                    self.meet_one_by_one(grid, cluster, most, overlaps);
                }
            }
            self.meet_one_by_one(grid, last, most, overlaps);
        });
    }

    /// Tests a whole cluster at once. Returns false, and does nothing, if it has too many
    /// neighbours.
    #[inline(always)]
    fn meet_together<S: Simd>(
        &self,
        simd: S,
        grid: &SpatialGrid<SweptAabb>,
        row: usize,
        cluster: Range<usize>,
        overlaps: &mut Overlaps,
    ) -> bool {
        let sweeps = &grid.items()[cluster.clone()];
        let (end, above) =
            grid.beside_and_above(row, sweeps[0].centre, sweeps[sweeps.len() - 1].centre);
        let beside = cluster.start + 1..end;
        if beside.len().max(above.len()) > WINDOW {
            return false;
        }
        let windows = [
            self.window(simd, beside.start),
            self.window(simd, above.start),
        ];
        let mut later = !(u32::MAX << beside.len());
        let is_above = !(u32::MAX << above.len());
        let slots = overlaps.spare();
        let mut count = 0;
        for sweep in sweeps {
            let sides = sweep.sides();
            let met = meets(&windows[0], sides) & later
                | (meets(&windows[1], sides) & is_above) << WINDOW;
            slots[count % CLUSTER] = WindowHits {
                own: sweep.body_index,
                windows: [beside.start as u32, above.start as u32],
                met,
            };
            count += usize::from(met != 0);
            later &= later.wrapping_sub(1);
        }
        overlaps.count += count;
        true
    }

    #[inline(never)]
    fn meet_one_by_one(
        &self,
        grid: &SpatialGrid<SweptAabb>,
        indices: Range<usize>,
        most: usize,
        overlaps: &mut Overlaps,
    ) {
        let sweeps = grid.items()[indices.clone()].iter();
        widest!(simd => for (sweep, next) in sweeps.zip(indices.start + 1..) {
            grid.neighbours(sweep.centre).for_each(
                #[inline(always)]
                |run| self.meet(simd, sweep, run.start.max(next)..run.end, most, overlaps),
            );
        });
    }

    /// Tests `own` against the first `most` boxes in `run`, and notes those that it meets.
    #[inline(always)]
    pub fn meet<S: Simd>(
        &self,
        simd: S,
        own: &SweptAabb,
        run: Range<usize>,
        most: usize,
        overlaps: &mut Overlaps,
    ) {
        let mut first = run.start;
        let end = run.end.min(run.start.saturating_add(most));
        while first < end && !overlaps.is_over_budget() {
            let window = self.window(simd, first);
            let mut met = meets(&window, own.sides());
            if let Some(period) = self.period {
                let across = Vec2::select(own.centre.cmplt(period / 2.0), period, -period);
                for axes in [Vec2::X, Vec2::Y, Vec2::ONE] {
                    let centre = own.centre + across * axes;
                    met |= meets(&window, SweptAabb { centre, ..*own }.sides());
                }
            }
            met &= !(u32::MAX << (end - first).min(WINDOW));
            overlaps.spare()[0] = WindowHits {
                own: own.body_index,
                windows: [first as u32, 0],
                met,
            };
            overlaps.count += usize::from(met != 0);
            overlaps.pairs += met.count_ones() as usize;
            overlaps.windows += 1;
            first += WINDOW;
        }
    }

    #[inline(always)]
    fn window<S: Simd>(&self, simd: S, first: usize) -> [f32x16<S>; 4] {
        let [left, bottom, right, top] = &self.sides;
        [
            f32x16::from_slice(simd, &left[first..first + WINDOW]),
            f32x16::from_slice(simd, &bottom[first..first + WINDOW]),
            f32x16::from_slice(simd, &right[first..first + WINDOW]),
            f32x16::from_slice(simd, &top[first..first + WINDOW]),
        ]
    }
}

#[inline(always)]
fn meets<S: Simd>(window: &[f32x16<S>; 4], [left, bottom, right, top]: [f32; 4]) -> u32 {
    let across = window[0].simd_le(right) & window[2].simd_ge(left);
    (across & window[1].simd_le(top) & window[3].simd_ge(bottom)).to_bitmask() as u32
}
