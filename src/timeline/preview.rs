//! Runs part of the timeline on a copy of the world, to see a path without going there.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use bevy::prelude::*;

use super::Timeline;
use super::trace::Traces;
use crate::sim::door;
use crate::sim::door::action::Action;
use crate::sim::door::script::{Script, Stamp};
use crate::sim::simulation::{Setup, Simulation};
use crate::sim::state::Snapshot;
use crate::sim::tick::Clock;

/// All that another thread needs to run the ticks `from` to `until`.
pub struct Preview {
    setup: Setup,
    snapshot: Option<Arc<Snapshot>>,
    from: u32,
    until: u32,
}

impl Timeline {
    /// The stretch `from` to `until`, as the script now stands.
    pub fn preview(&self, world: &World, from: u32, until: u32) -> Preview {
        let is_here = world.resource::<Clock>().tick == from;
        let snapshot =
            if is_here { Some(Arc::new(Snapshot::take(world))) } else { self.snapshots.before(from) };
        let due = snapshot.as_ref().map_or(Stamp::default(), |snapshot| snapshot.due);
        let base = &self.run.scene.setup;
        let script = world.resource::<Script>().excerpt(due, until);
        Preview {
            setup: Setup { seed: base.seed, tick_rate: base.tick_rate, stage: base.stage.clone(), script },
            snapshot,
            from,
            until,
        }
    }
}

impl Preview {
    /// Supposes one more action.
    pub fn suppose(&mut self, tick: u32, action: Action) {
        self.setup.script.push(tick, action);
    }

    pub fn start(&self) -> Simulation {
        let mut simulation = Simulation::blank();
        self.setup.install(&mut simulation.world);
        if let Some(snapshot) = &self.snapshot {
            snapshot.restore(&mut simulation.world);
        }
        door::arrive(&mut simulation.world);
        simulation
    }

    /// The paths of the bodies with these ids, cut short if `stop` is raised.
    pub fn trace(&self, ids: &[u32], stop: &AtomicBool) -> Traces {
        let (mut simulation, mut traces) = (self.start(), Traces::default());
        while !stop.load(Ordering::Relaxed) {
            if simulation.tick() == self.from {
                traces.watch(ids, &simulation.world);
            }
            if simulation.tick() >= self.until {
                break;
            }
            simulation.step();
            traces.record(&simulation.world);
        }
        traces
    }

    /// Traces on a thread of its own, so that no frame waits for it.
    pub fn in_background(self, ids: Vec<u32>) -> Pending {
        let stop = Arc::new(AtomicBool::new(false));
        let raised = stop.clone();
        Pending { thread: Some(thread::spawn(move || self.trace(&ids, &raised))), stop }
    }
}

/// A preview being traced. Dropping this stops it.
pub struct Pending {
    thread: Option<JoinHandle<Traces>>,
    stop: Arc<AtomicBool>,
}

impl Pending {
    /// The result, once, when it is ready.
    pub fn poll(&mut self) -> Option<Traces> {
        self.thread.take_if(|thread| thread.is_finished())?.join().ok()
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}
