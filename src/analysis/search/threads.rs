//! The threads that a search shares its rollouts between.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bevy::tasks::TaskPool;

/// A pool to work with. The default is the calling thread alone.
#[derive(Clone, Copy, Default)]
pub struct Threads(Option<&'static TaskPool>);

impl Threads {
    pub fn of(pool: &'static TaskPool) -> Self {
        Self(Some(pool))
    }

    pub fn count(self) -> usize {
        self.0.map_or(1, TaskPool::thread_num).max(1)
    }

    /// The result of `work` for each of `items`, in their order. Each thread has one of `workers`
    /// to itself, and takes the next item whenever it is free.
    pub(super) fn map<Worker: Send, Item: Sync, Output: Send + 'static>(
        self,
        workers: &mut [Worker],
        items: &[Item],
        work: impl Fn(&mut Worker, &Item) -> Output + Sync,
    ) -> Vec<Output> {
        let (own, others) = workers.split_first_mut().expect("there is a worker");
        // A web page has no threads, and the constant leaves their code out of its download.
        let Some(pool) = self.0.filter(|_| !cfg!(target_arch = "wasm32")) else {
            return items.iter().map(|item| work(own, item)).collect();
        };
        let next = AtomicUsize::new(0);
        let take_turns = &|worker: &mut Worker| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let results = indices.map_while(|index| Some((index, work(worker, items.get(index)?))));
            results.collect::<Vec<_>>()
        };
        let mut results = Vec::new();
        let of_others = pool.scope(|scope| {
            for worker in others {
                scope.spawn(async move { take_turns(worker) });
            }
            results = take_turns(own);
        });
        results.extend(of_others.into_iter().flatten());
        results.sort_unstable_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, output)| output).collect()
    }
}
