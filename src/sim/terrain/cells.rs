//! Which cells of the grid are walls.

use bevy::prelude::*;

/// One bit a cell, with row 0 at the bottom. Even the largest map takes 2 MB.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cells {
    size: UVec2,
    words: Vec<u64>,
    walls: u32,
}

impl Cells {
    pub fn new(size: UVec2) -> Self {
        Self {
            size,
            words: vec![0; (size.x.div_ceil(64) * size.y) as usize],
            walls: 0,
        }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn wall_count(&self) -> u32 {
        self.walls
    }

    #[inline]
    fn word_at(&self, column: u32, row: u32) -> usize {
        (row * self.size.x.div_ceil(64) + column / 64) as usize
    }

    /// Cells outside the grid are floor.
    #[inline]
    pub fn is_wall(&self, cell: IVec2) -> bool {
        let cell = cell.as_uvec2();
        cell.cmplt(self.size).all()
            && self.words[self.word_at(cell.x, cell.y)] >> (cell.x % 64) & 1 != 0
    }

    pub fn set(&mut self, cell: UVec2, wall: bool) {
        if self.is_wall(cell.as_ivec2()) != wall {
            let word = self.word_at(cell.x, cell.y);
            self.words[word] ^= 1 << (cell.x % 64);
            self.walls = if wall { self.walls + 1 } else { self.walls - 1 };
        }
    }

    /// Visits the walls between two corner cells until `visit` returns true, and tells whether it
    /// did.
    #[inline]
    pub fn any_wall(&self, low: IVec2, high: IVec2, mut visit: impl FnMut(IVec2) -> bool) -> bool {
        let low = low.max(IVec2::ZERO);
        let high = high.min(self.size.as_ivec2() - 1);
        if low.x > high.x {
            return false;
        }
        for row in low.y..high.y + 1 {
            for first in (low.x & !63..high.x + 1).step_by(64) {
                let mask =
                    u64::MAX << (low.x - first).max(0) & u64::MAX >> (first + 63 - high.x).max(0);
                let mut bits = self.words[self.word_at(first as u32, row as u32)] & mask;
                while bits != 0 {
                    if visit(IVec2::new(first + bits.trailing_zeros() as i32, row)) {
                        return true;
                    }
                    bits &= bits - 1;
                }
            }
        }
        false
    }

    pub fn walls(&self) -> impl Iterator<Item = UVec2> {
        let cells = (0..self.size.y)
            .flat_map(|row| (0..self.size.x).map(move |column| UVec2::new(column, row)));
        cells.filter(|cell| self.is_wall(cell.as_ivec2()))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.words.as_slice())
    }
}
