//! A budget for the queries that meet a great many walls at once, as in a heap of walls on one
//! spot.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::sim::limits::MAX_TERRAIN_CHECKS;

/// A query that looks at no more walls than this is not counted, so threads seldom have to share
/// the counter.
const ORDINARY: usize = 256;

/// The default meter is off, and counts nothing.
#[derive(Clone, Debug, Default)]
pub struct QueryMeter(Option<Arc<AtomicUsize>>);

impl QueryMeter {
    pub fn running() -> Self {
        Self(Some(Arc::default()))
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.0
            .as_ref()
            .is_some_and(|checks| checks.load(Relaxed) > MAX_TERRAIN_CHECKS)
    }

    /// Runs a query, which counts the walls that it looks at. Once the budget is spent, queries
    /// find nothing.
    #[inline]
    pub fn run(&self, query: impl FnOnce(&mut usize) -> bool) -> bool {
        let mut checks = 0;
        let is_found = !self.is_spent() && query(&mut checks);
        if let Some(total) = self.0.as_ref().filter(|_| checks > ORDINARY) {
            total.fetch_add(checks, Relaxed);
        }
        is_found
    }

    /// Starts the count again, and tells whether the budget had been spent.
    pub fn reset(&self) -> bool {
        self.0
            .as_ref()
            .is_some_and(|checks| checks.swap(0, Relaxed) > MAX_TERRAIN_CHECKS)
    }
}
