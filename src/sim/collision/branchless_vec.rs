//! A list for loops that keep about half of their items, where a branch is often mispredicted.

use std::ops::{Deref, DerefMut};

/// Every item that is offered is written past the end, and the end moves on only if it is kept.
#[derive(Default)]
pub struct BranchlessVec<T> {
    slots: Vec<T>,
    kept: usize,
}

impl<T: Copy + Default> BranchlessVec<T> {
    /// Empties the list, for at most `most` items to be kept.
    #[inline(always)]
    pub fn refill(&mut self, most: usize) -> Filling<'_, T> {
        if self.slots.len() <= most {
            self.slots.resize(most + 1, T::default());
        }
        Filling {
            slots: &mut self.slots,
            kept: 0,
            result: &mut self.kept,
        }
    }
}

impl<T> Deref for BranchlessVec<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.slots[..self.kept]
    }
}

impl<T> DerefMut for BranchlessVec<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.slots[..self.kept]
    }
}

/// A list that is being filled. It has its own count, which the compiler can keep in a register.
pub struct Filling<'a, T> {
    slots: &'a mut [T],
    kept: usize,
    result: &'a mut usize,
}

impl<T> Filling<'_, T> {
    #[inline(always)]
    pub fn push_if(&mut self, is_kept: bool, item: T) {
        self.slots[self.kept] = item;
        self.kept += usize::from(is_kept);
    }
}

impl<T> Drop for Filling<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.result = self.kept;
    }
}
