//! Runs searches without holding up the frames.
//!
//! On the desktop they have threads of their own, which give way to the window's. A page has no
//! threads, so there they get a share of each frame.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::analysis::search::Threads;
use crate::editor::playback::Playback;
use crate::editor::shell::{Busy, IS_BROWSER, WindowOptions};

/// Each report wakes a resting window, and drawing takes time from the search. Most news comes
/// early, so the wait between reports is an eighth of the job's age, within these bounds.
const SHORTEST_WAIT: Duration = Duration::from_millis(150);
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// A page's frame spends half of an idle frame's length on searching, within these bounds.
const SHORTEST_SHARE: Duration = Duration::from_millis(3);
const LONGEST_SHARE: Duration = Duration::from_millis(60);
/// While nothing moves, a slower frame is hardly noticed.
const SHORTEST_SHARE_PAUSED: Duration = Duration::from_millis(30);

pub fn plugin(app: &mut App) {
    app.init_resource::<FrameBudget>()
        .add_systems(First, refill.run_if(|| IS_BROWSER));
}

/// Work that is done in small steps, and that can say how far it has got.
pub trait Job: Send + Sync + 'static {
    type Report: Send + Sync + 'static;

    /// Does a few milliseconds' work at most, and returns whether there is more.
    fn step(&mut self, threads: Threads) -> bool;

    fn report(&self) -> Self::Report;
}

/// Where a job leaves its latest report, and whether that is its last.
type Mailbox<Report> = Arc<Mutex<Option<(Report, bool)>>>;

struct Worker<J: Job> {
    job: J,
    mailbox: Mailbox<J::Report>,
    started_at: Instant,
    reported_at: Instant,
}

impl<J: Job> Worker<J> {
    /// Returns whether there is more to do.
    fn work_for(&mut self, time: Duration, threads: Threads) -> bool {
        let began = Instant::now();
        let mut has_more = self.job.step(threads);
        while has_more && began.elapsed() < time {
            has_more = self.job.step(threads);
        }
        let wait = (self.started_at.elapsed() / 8).clamp(SHORTEST_WAIT, LONGEST_WAIT);
        if !has_more || self.reported_at.elapsed() >= wait {
            let report = Some((self.job.report(), !has_more));
            *self.mailbox.lock().unwrap_or_else(PoisonError::into_inner) = report;
            self.reported_at = Instant::now();
        }
        has_more
    }
}

/// A job that is under way. Dropping this stops it.
pub struct Background<J: Job> {
    mailbox: Mailbox<J::Report>,
    is_finished: bool,
    #[cfg(feature = "app")]
    _task: bevy::tasks::Task<()>,
    #[cfg(not(feature = "app"))]
    worker: Option<Worker<J>>,
}

impl<J: Job> Background<J> {
    pub fn start(new_job: impl FnOnce() -> J + Send + 'static) -> Self {
        let mailbox = Mailbox::default();
        let (own_mailbox, started_at) = (mailbox.clone(), Instant::now());
        let new_worker = move || Worker {
            job: new_job(),
            mailbox: own_mailbox,
            started_at,
            reported_at: started_at,
        };
        Self {
            mailbox,
            is_finished: false,
            #[cfg(feature = "app")]
            _task: pool().spawn(async {
                let mut worker = new_worker();
                // Jobs take turns, and one that has been dropped ends here.
                while worker.work_for(Duration::from_millis(5), Threads::of(pool())) {
                    bevy::tasks::futures_lite::future::yield_now().await;
                }
            }),
            #[cfg(not(feature = "app"))]
            worker: Some(new_worker()),
        }
    }

    /// Whether its last report has been taken.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }
}

#[cfg(feature = "app")]
fn pool() -> &'static bevy::tasks::TaskPool {
    use bevy::tasks::{TaskPool, TaskPoolBuilder};
    use thread_priority::ThreadPriority;

    static POOL: std::sync::LazyLock<TaskPool> = std::sync::LazyLock::new(|| {
        TaskPoolBuilder::new()
            .thread_name("search".to_owned())
            // If the system refuses, the search only takes more from the frames.
            .on_thread_spawn(|| _ = ThreadPriority::Min.set_for_current())
            .build()
    });
    &POOL
}

#[derive(Resource, Default)]
struct FrameBudget {
    /// The average length of the frames with no searching. If the others counted, a slow frame
    /// would make the next one slower.
    idle_frame: Duration,
    left: Duration,
    has_searched: bool,
}

fn refill(mut budget: ResMut<FrameBudget>, time: Res<Time<Real>>, playback: Res<Playback>) {
    if !std::mem::take(&mut budget.has_searched) {
        budget.idle_frame = (7 * budget.idle_frame + time.delta().min(2 * LONGEST_SHARE)) / 8;
    }
    let shortest = if playback.is_stopped() {
        SHORTEST_SHARE_PAUSED
    } else {
        SHORTEST_SHARE
    };
    budget.left = (budget.idle_frame / 2).clamp(shortest, LONGEST_SHARE);
}

#[derive(SystemParam)]
pub struct Jobs<'w> {
    #[cfg(not(feature = "app"))]
    budget: ResMut<'w, FrameBudget>,
    busy: ResMut<'w, Busy>,
    options: Res<'w, WindowOptions>,
}

impl Jobs<'_> {
    /// Call this in every frame. It returns the job's new report, if there is one.
    pub fn poll<J: Job>(&mut self, job: &mut Background<J>) -> Option<J::Report> {
        if job.is_finished {
            return None;
        }
        #[cfg(not(feature = "app"))]
        if !self.budget.left.is_zero() {
            let began = Instant::now();
            job.worker
                .take_if(|worker| !worker.work_for(self.budget.left, Threads::default()));
            self.budget.left = self.budget.left.saturating_sub(began.elapsed());
            self.budget.has_searched = true;
        }
        let news = job
            .mailbox
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        // A screenshot waits for the job. A paused window rests between one report and the next.
        self.busy.0 |= news.is_some() || !self.options.is_interactive();
        let (report, is_last) = news?;
        job.is_finished = is_last;
        Some(report)
    }
}
