//! Runs per-body work on every core, when there is enough of it to pay for the hand-over.

use bevy::ecs::query::{IterQueryData, QueryFilter};
use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;

/// From this many bodies on, even the lightest work is worth sharing.
pub const CROWD: usize = 60_000;

/// Calls `work` once for each body, in any order. It suits work of a few nanoseconds a body.
pub fn each_body<'s, D: IterQueryData, F: QueryFilter>(
    bodies: &mut Query<'_, 's, D, F>,
    work: impl Fn(D::Item<'_, 's>) + Send + Sync + Clone,
) {
    each_body_sharing_from(CROWD, bodies, work);
}

/// Like [`each_body`], for work that is worth sharing from `count` bodies on.
pub fn each_body_sharing_from<'s, D: IterQueryData, F: QueryFilter>(
    count: usize,
    bodies: &mut Query<'_, 's, D, F>,
    work: impl Fn(D::Item<'_, 's>) + Send + Sync + Clone,
) {
    if pool().is_some() && bodies.iter().size_hint().0 >= count {
        bodies.par_iter_mut().for_each(work);
    } else {
        bodies.iter_mut().for_each(work);
    }
}

/// The compute pool, if there is one with more than one thread.
pub fn pool() -> Option<&'static ComputeTaskPool> {
    ComputeTaskPool::try_get().filter(|pool| pool.thread_num() > 1)
}

/// Columns of components that can be cut in two at the same row.
pub trait Columns: Send + Sized {
    fn rows(&self) -> usize;
    fn cut(self, row: usize) -> (Self, Self);
}

impl<T: Sync> Columns for &[T] {
    fn rows(&self) -> usize {
        self.len()
    }

    fn cut(self, row: usize) -> (Self, Self) {
        self.split_at(row)
    }
}

impl<T: Send> Columns for &mut [T] {
    fn rows(&self) -> usize {
        self.len()
    }

    fn cut(self, row: usize) -> (Self, Self) {
        self.split_at_mut(row)
    }
}

/// Row numbers, for looking up columns that are seldom needed.
impl Columns for std::ops::Range<usize> {
    fn rows(&self) -> usize {
        self.len()
    }

    fn cut(self, row: usize) -> (Self, Self) {
        (self.start..self.start + row, self.start + row..self.end)
    }
}

impl<A: Columns, B: Columns> Columns for (A, B) {
    fn rows(&self) -> usize {
        self.0.rows()
    }

    fn cut(self, row: usize) -> (Self, Self) {
        let ((a, more_a), (b, more_b)) = (self.0.cut(row), self.1.cut(row));
        ((a, b), (more_a, more_b))
    }
}

/// Calls `work` on stretches of whole columns, for loops that the compiler can vectorise.
pub fn each_stretch<C: Columns>(worth_sharing: usize, mut columns: C, work: impl Fn(C) + Sync) {
    let Some(pool) = pool().filter(|_| columns.rows() >= worth_sharing) else {
        return work(columns);
    };
    let (work, stretch) = (&work, columns.rows().div_ceil(pool.thread_num()));
    pool.scope(|scope| {
        while columns.rows() > stretch {
            let (first, rest) = columns.cut(stretch);
            scope.spawn(async move { work(first) });
            columns = rest;
        }
        work(columns);
    });
}
