//! Finds which of many fixed boxes are near a place. Far boxes add nothing to the time it takes.
//!
//! It is a uniform grid (Ericson, Real-Time Collision Detection, chapter 7). Where the boxes are
//! few and far apart, it repeats like a tiling, so callers still test what they are given.

use bevy::prelude::*;

use crate::sim::terrain::cells::Cells;

/// The smallest side of a cell, in pixels. A body would only have to look at more of any finer
/// ones.
const FINEST: f32 = 48.0;
/// The most cells for each cell that a box covers.
const SPARSENESS: f32 = 32.0;

/// The side of a cell at which `count` things, `length` pixels long in all, cross a few cells each.
pub fn cell_for(length: f32, count: usize) -> f32 {
    FINEST.max(length / budget(count))
}

fn budget(count: usize) -> f32 {
    (4 * count + 65_536) as f32
}

#[derive(Default)]
pub struct BoxGrid {
    bounds: Rect,
    per_pixel: f32,
    /// One less than the numbers of columns and rows, which are powers of two.
    mask: UVec2,
    /// Most cells are empty, and a bit for each stays in the cache.
    occupied: Cells,
    /// Where each cell's items begin, with one more entry for the end.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl BoxGrid {
    /// Each box comes with its item's number. An item may have several boxes.
    pub fn new(boxes: &[(Rect, u32)]) -> Self {
        if boxes.is_empty() {
            return Self::default();
        }
        let sum = |measure: fn(Vec2) -> f32| {
            let measures = boxes.iter().map(|(area, _)| measure(area.size()));
            measures.map(f64::from).sum::<f64>() as f32
        };
        let length = sum(Vec2::element_sum);
        let area = sum(Vec2::element_product);
        let cell = cell_for(length, boxes.len()).max((area / budget(boxes.len())).sqrt());
        // A few boxes that are far apart must not cost as much to index as many.
        let covered_cells = boxes.len() as f32 + length / cell + area / (cell * cell);
        let most_cells = (SPARSENESS * covered_cells).min(8.0 * budget(boxes.len()));
        let bounds = boxes
            .iter()
            .fold(Rect::EMPTY, |bounds, (area, _)| bounds.union(*area));
        let mut size = ((bounds.size() / cell).as_uvec2() + 1).map(u32::next_power_of_two);
        while size.as_vec2().element_product() > most_cells {
            let longer = usize::from(size.x <= size.y);
            size[longer] /= 2;
        }
        let mut grid = Self {
            bounds,
            per_pixel: 1.0 / cell,
            mask: size - 1,
            occupied: Cells::new(size),
            ..default()
        };

        let mut entries: Vec<(u32, u32)> = Vec::new();
        for (area, item) in boxes {
            grid.any_cell(area.min, area.max, |cell| {
                entries.push((cell.y * size.x + cell.x, *item));
                false
            });
        }
        entries.sort_unstable();
        entries.dedup();
        grid.starts = vec![0; size.element_product() as usize + 1];
        for &(slot, _) in &entries {
            grid.occupied
                .set(UVec2::new(slot % size.x, slot / size.x), true);
            grid.starts[slot as usize + 1] += 1;
        }
        for slot in 1..grid.starts.len() {
            grid.starts[slot] += grid.starts[slot - 1];
        }
        grid.items = entries.into_iter().map(|(_, item)| item).collect();
        grid
    }

    #[inline(always)]
    fn any_cell(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(UVec2) -> bool) -> bool {
        let low = low.max(self.bounds.min);
        let high = high.min(self.bounds.max);
        if !low.cmple(high).all() {
            return false;
        }
        let [first, last] =
            [low, high].map(|point| ((point - self.bounds.min) * self.per_pixel).as_uvec2());
        let end = last.min(first + self.mask) + 1;
        for row in first.y..end.y {
            for column in first.x..end.x {
                if visit(UVec2::new(column, row) & self.mask) {
                    return true;
                }
            }
        }
        false
    }

    /// Visits the items that may touch a box, some more than once, until `visit` returns true.
    #[inline]
    pub fn any(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(usize) -> bool) -> bool {
        let visit_cell = |cell: UVec2| {
            if !self.occupied.is_wall(cell.as_ivec2()) {
                return false;
            }
            let slot = (cell.y * (self.mask.x + 1) + cell.x) as usize;
            let items = &self.items[self.starts[slot] as usize..self.starts[slot + 1] as usize];
            items.iter().any(|&item| visit(item as usize))
        };
        !self.items.is_empty() && self.any_cell(low, high, visit_cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Seed};

    #[test]
    fn it_misses_no_box_and_passes_over_most_even_with_one_far_away() {
        let mut rng = BodyRng::new(Seed(5), BodyId(0), "test", 0);
        let mut random = || {
            Rect::from_center_size(
                rng.within(Rect::new(-900.0, -900.0, 3e3, 3e3)),
                rng.within(Rect::new(0.0, 0.0, 150.0, 150.0)),
            )
        };
        let mut boxes: Vec<_> = (0..500).map(|item| (random(), item)).collect();
        boxes.push((Rect::new(9e5, 9e5, 9.001e5, 9.001e5), 500));
        let grid = BoxGrid::new(&boxes);
        for asked in (0..300).map(|_| random()) {
            let mut seen = Vec::new();
            grid.any(asked.min, asked.max, |item| {
                seen.push(item as u32);
                false
            });
            for (area, item) in &boxes {
                assert!(area.intersect(asked).is_empty() || seen.contains(item));
            }
            assert!(seen.len() < 60);
        }
    }
}
