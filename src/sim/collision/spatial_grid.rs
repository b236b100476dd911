//! Items sorted by the cell that they are in, so that neighbours lie side by side in memory.
//!
//! It is a uniform grid with wrapped coordinates (Ericson, Real-Time Collision Detection, chapter
//! 7), filled by a counting sort.

use std::ops::Range;

use bevy::prelude::*;

use super::lanes::widest;

/// The grid repeats like a tiling. Far-flung items therefore share cells instead of needing new
/// ones, and an arena whose edges wrap needs no special case. Callers still check distances.
#[derive(Default)]
pub struct SpatialGrid<T> {
    items: Vec<T>,
    /// Where each cell's items begin, row by row, with one more entry for the end.
    starts: Vec<u32>,
    /// Each item's cell, in the order that the items were given.
    cells: Vec<u32>,
    origin: Vec2,
    per_pixel: Vec2,
    size: UVec2,
}

impl<T: Copy + Default> SpatialGrid<T> {
    /// Sorts `items` into cells at least `cell` wide, keeping their order within a cell.
    /// `period` is the size of an arena that wraps.
    pub fn fill(
        &mut self,
        items: &[T],
        position: impl Fn(&T) -> Vec2,
        cell: f32,
        period: Option<Vec2>,
    ) {
        self.lay_out(items.iter().map(&position), items.len(), cell, period);
        let mut cells = std::mem::take(&mut self.cells);
        cells.resize(items.len(), 0);
        let origin = self.origin;
        let per_pixel = self.per_pixel;
        let size = self.size;
        let mut are_inside = size.max_element() < FURTHEST as u32;
        widest!(_ => for (item, cell) in items.iter().zip(&mut cells) {
            let index = quick_floor((position(item) - origin) * per_pixel).as_uvec2();
            are_inside &= (index.x < size.x) & (index.y < size.y);
            *cell = index.y.wrapping_mul(size.x).wrapping_add(index.x);
        });
        if !are_inside {
            for (item, cell) in items.iter().zip(&mut cells) {
                let index = self.wrapped(self.cell_at(position(item)));
                *cell = index.y * size.x + index.x;
            }
        }

        self.starts.clear();
        self.starts.resize(size.element_product() as usize + 2, 0);
        let counts = &mut self.starts[2..];
        cells.iter().for_each(|&cell| counts[cell as usize] += 1);
        accumulate(&mut self.starts);
        // Each cell's cursor sits one entry up, and ends as the start of the next cell.
        self.items.resize(items.len(), T::default());
        let sorted = self.items.as_mut_slice();
        let cursors = &mut self.starts[1..];
        for (item, &cell) in items.iter().zip(&cells) {
            let index = cursors[cell as usize];
            cursors[cell as usize] = index + 1;
            sorted[index as usize] = *item;
        }
        self.cells = cells;
    }

    fn lay_out(
        &mut self,
        positions: impl Iterator<Item = Vec2>,
        count: usize,
        cell: f32,
        period: Option<Vec2>,
    ) {
        let least = positions.fold(Vec4::MAX, |least, at| least.min((at, -at).into()));
        let low = least.xy();
        let high = -least.zw();
        let wanted = match period {
            Some(period) => (period / cell).floor(),
            None => ((high - low) / cell).floor() + 1.0,
        };
        // A few cells an item are enough, however far apart the items are.
        let budget = (4 * count + 16) as f32;
        let wanted = wanted.max(Vec2::ONE).min(Vec2::splat(budget));
        let shrink = (wanted.element_product() / budget).sqrt().max(1.0);
        self.size = (wanted / shrink).max(Vec2::ONE).as_uvec2();
        if let Some(period) = period {
            // A whole number of repeats must fit the arena, for its edges to meet.
            let size = self.size.as_vec2();
            self.origin = Vec2::ZERO;
            self.per_pixel = (period / cell / size).floor().max(Vec2::ONE) * size / period;
        } else {
            self.origin = low;
            self.per_pixel = Vec2::splat(1.0 / cell);
        }
    }

    #[inline]
    fn cell_at(&self, position: Vec2) -> IVec2 {
        let scaled = (position - self.origin) * self.per_pixel;
        // Truncation, corrected below zero: `floor` is a library call on the baseline x86-64.
        let floor = |value: f32| (value as i32).saturating_sub(i32::from(value < 0.0));
        IVec2::new(floor(scaled.x), floor(scaled.y))
    }

    #[inline]
    fn wrapped(&self, cell: IVec2) -> UVec2 {
        let wrap = |index: i32, size: u32| {
            if (index as u32) < size {
                index as u32
            } else {
                index.rem_euclid(size as i32) as u32
            }
        };
        UVec2::new(wrap(cell.x, self.size.x), wrap(cell.y, self.size.y))
    }

    /// An empty grid must be filled before any of its cells is asked for.
    pub fn clear(&mut self) {
        self.items.clear();
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn rows(&self) -> usize {
        self.size.y as usize
    }

    /// The items of a row of cells, in three parts: the first cell, the cells between, and the last
    /// cell. No neighbour of the middle part lies across an edge of the grid, so that part is empty
    /// in the first and last rows.
    #[inline(always)]
    pub fn row_in_parts(&self, row: usize) -> [Range<usize>; 3] {
        let width = self.size.x as usize;
        let start = |column: usize| self.starts[row * width + column] as usize;
        let (left, right) = if row > 0 && row + 1 < self.rows() && width > 2 {
            (1, width - 1)
        } else {
            (0, 0)
        };
        [
            start(0)..start(left),
            start(left)..start(right),
            start(right)..start(width),
        ]
    }

    /// For items from `first` to `last` in the middle part of a row: where their neighbours in
    /// that row end, and their neighbours in the row above.
    #[inline(always)]
    pub fn beside_and_above(&self, row: usize, first: Vec2, last: Vec2) -> (usize, Range<usize>) {
        let width = self.size.x as usize;
        let [first, last] =
            [first, last].map(|at| row * width + self.wrapped(self.cell_at(at)).x as usize);
        let start = |cell: usize| self.starts[cell] as usize;
        let above = start(first + width - 1)..start(last + width + 2);
        (start(last + 2), above)
    }

    /// The cell that a position is in, and the eight around it.
    #[inline(always)]
    pub fn neighbours(&self, position: Vec2) -> Around<'_> {
        let first = self.wrapped(self.cell_at(position) - 1);
        Around {
            starts: &self.starts,
            size: self.size,
            first,
            span: self.size.min(UVec2::splat(3)),
        }
    }

    /// The cells that hold every item within `reach` of `centre`.
    #[inline(always)]
    pub fn around(&self, centre: Vec2, reach: Vec2) -> Around<'_> {
        let low = self.cell_at(centre - reach);
        let high = self.cell_at(centre + reach);
        let span = |low: i32, high: i32, size: u32| high.abs_diff(low).min(size - 1) + 1;
        Around {
            starts: &self.starts,
            size: self.size,
            first: self.wrapped(low),
            span: UVec2::new(
                span(low.x, high.x, self.size.x),
                span(low.y, high.y, self.size.y),
            ),
        }
    }
}

const FURTHEST: f32 = 4e6;

/// Rounds down, within [`FURTHEST`] either way. `floor` and `as` would each keep a loop from being
/// vectorised.
#[inline(always)]
fn quick_floor(point: Vec2) -> IVec2 {
    /// Floats near this are whole numbers, which their low bits count.
    const WHOLE: f32 = 12_582_912.0;
    let point = point.max(Vec2::splat(-FURTHEST)).min(Vec2::splat(FURTHEST));
    let floor = |value: f32| {
        let nearest = value + WHOLE;
        let count = nearest.to_bits().wrapping_sub(WHOLE.to_bits());
        count.wrapping_sub(u32::from(nearest - WHOLE > value)) as i32
    };
    IVec2::new(floor(point.x), floor(point.y))
}

/// Turns counts into running totals.
pub fn accumulate(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
}

pub struct Around<'a> {
    starts: &'a [u32],
    size: UVec2,
    first: UVec2,
    span: UVec2,
}

impl Around<'_> {
    /// Visits runs of indices into [`SpatialGrid::items`]. No item comes twice.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Range<usize>)) {
        let run = |from: u32, to: u32| {
            self.starts[from as usize] as usize..self.starts[to as usize] as usize
        };
        let end = self.first.x + self.span.x;
        for row in self.first.y..self.first.y + self.span.y {
            let repeats = if row < self.size.y { 0 } else { self.size.y };
            let base = (row - repeats) * self.size.x;
            visit(run(base + self.first.x, base + end.min(self.size.x)));
            if end > self.size.x {
                visit(run(base, base + end - self.size.x));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Seed};

    #[test]
    fn every_neighbour_is_visited_exactly_once() {
        let mut rng = BodyRng::new(Seed(2), BodyId(0), "test", 0);
        let size = Vec2::new(900.0, 410.0);
        for (period, stray, cell) in [
            (None, 5.0, 30.0),
            (None, 1e6, 30.0),
            (Some(size), 5.0, 30.0),
            (Some(size), 5.0, 4.0),
        ] {
            let mut points: Vec<_> = (0..400)
                .map(|_| rng.within(Rect::from_corners(Vec2::ZERO, size)))
                .collect();
            points.push(Vec2::splat(stray));
            let mut grid = SpatialGrid::default();
            grid.fill(&points, |point| *point, cell, period);
            for &point in &points {
                let near = |other: &&Vec2| {
                    let apart = (**other - point).abs();
                    let apart = period.map_or(apart, |period| apart.min(period - apart));
                    apart.max_element() < 30.0
                };
                let mut found = 0;
                grid.around(point, Vec2::splat(30.0))
                    .for_each(|run| found += grid.items()[run].iter().filter(near).count());
                assert_eq!(found, points.iter().filter(near).count());
            }
        }
    }
}
