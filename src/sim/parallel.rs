//! Runs per-body work on every core, when there is enough of it to pay for the hand-over.

use bevy::ecs::query::{IterQueryData, QueryFilter};
use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;

/// Calls `work` once for each body, in any order. It suits work of a few nanoseconds a body.
pub fn each_body<'s, D: IterQueryData, F: QueryFilter>(
    bodies: &mut Query<'_, 's, D, F>,
    work: impl Fn(D::Item<'_, 's>) + Send + Sync + Clone,
) {
    each_body_sharing_from(30_000, bodies, work);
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
