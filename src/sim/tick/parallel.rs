//! The one place that knows about threads.
//!
//! A system says what to do to one body, and [`for_each_body`] decides whether the crowd is large
//! enough to share between the cores. The result is the same either way, because no body's work
//! reads what another's writes.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use bevy::ecs::query::{IterQueryData, QueryFilter};
use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;

/// How much a system does for each body. The number is the crowd from which threads pay for the
/// hand-over.
#[derive(Clone, Copy)]
pub enum Work {
    /// A few additions.
    Light = 60_000,
    /// A square root or an arctangent.
    Moderate = 20_000,
    /// A search among walls or targets.
    Heavy = 4_000,
    /// A look at dozens of neighbours.
    VeryHeavy = 1_000,
}

const _: () = assert!(
    Work::Light as u32 <= 64_000,
    "the test of thread counts needs a larger crowd"
);

/// A web page has no threads. As a constant, this leaves their code out of its download.
const HAS_THREADS: bool = !cfg!(target_arch = "wasm32");

/// The compute pool, if it has threads to share with and `count` items are worth sharing.
#[inline]
fn pool_for(work: Work, count: usize) -> Option<&'static ComputeTaskPool> {
    ComputeTaskPool::try_get().filter(|pool| pool.thread_num() > 1 && count >= work as usize)
}

/// Calls `update` once for each body, in any order. `par_iter_mut` alone would panic in a world
/// with no thread pool, and would slow a small world down.
#[inline]
pub fn for_each_body<'s, D: IterQueryData, F: QueryFilter>(
    work: Work,
    bodies: &mut Query<'_, 's, D, F>,
    update: impl Fn(D::Item<'_, 's>) + Send + Sync + Clone,
) {
    if HAS_THREADS && pool_for(work, bodies.iter().size_hint().0).is_some() {
        bodies.par_iter_mut().for_each(update);
    } else {
        bodies.iter_mut().for_each(update);
    }
}

/// Calls `update` on chunks of a solver's own list, each with the index of its first item.
/// `count` is how many bodies or pairs the whole list stands for.
pub fn par_chunks<T: Send>(
    work: Work,
    count: usize,
    items: &mut [T],
    update: impl Fn(usize, &mut [T]) + Sync,
) {
    let update = &update;
    let length = chunk_length(work, count, items.len());
    if !HAS_THREADS || length >= items.len() {
        return update(0, items);
    }
    run_jobs(
        items
            .chunks_mut(length)
            .enumerate()
            .map(|(index, chunk)| move || update(index * length, chunk)),
    );
}

/// How many items of a list of `length`, which stands for `count` bodies, make one job. Each thread
/// has several, so that one that wakes late or runs slow does fewer.
pub fn chunk_length(work: Work, count: usize, length: usize) -> usize {
    length
        .div_ceil(pool_for(work, count).map_or(1, |pool| 8 * pool.thread_num()))
        .max(1)
}

/// Runs the jobs from the front on this thread, and from the back on others. So each core tends to
/// get the bodies that are in its cache from the system before.
#[inline]
pub fn run_jobs(jobs: impl ExactSizeIterator<Item: FnOnce() + Send>) {
    if !HAS_THREADS || jobs.len() <= 1 {
        return jobs.for_each(|job| job());
    }
    let pool = ComputeTaskPool::get();
    let busy = &AtomicUsize::new(0);
    let jobs = &Mutex::new(VecDeque::from_iter(jobs));
    let queue = || jobs.lock().unwrap_or_else(PoisonError::into_inner);
    pool.scope(|scope| {
        for _ in 1..pool.thread_num() {
            scope.spawn(async move {
                busy.fetch_add(1, Relaxed);
                std::iter::from_fn(|| queue().pop_back()).for_each(|job| job());
                busy.fetch_sub(1, Relaxed);
            });
        }
        std::iter::from_fn(|| queue().pop_front()).for_each(|job| job());
        // The other threads' last jobs end sooner than this thread could sleep and wake.
        (0..SPINS)
            .take_while(|_| busy.load(Relaxed) > 0)
            .for_each(|_| std::hint::spin_loop());
    });
}

/// About a tenth of a millisecond.
const SPINS: u32 = 4_000;
