//! Runs part of the timeline on a copy of the world, to see a path without going there.

use std::sync::Arc;

use bevy::prelude::*;

use super::Timeline;
use super::trace::Traces;
use crate::sim::replay::apply_due_actions;
use crate::sim::replay::{Action, ActionLog, ActionStamp, Setup, Snapshot};
use crate::sim::simulation::Simulation;
use crate::sim::tick::Clock;

/// All that it takes to run the ticks `from` to `until`.
pub struct Preview {
    setup: Setup,
    snapshot: Option<Arc<Snapshot>>,
    from: u32,
    until: u32,
}

impl Timeline {
    /// The stretch `from` to `until`, as the log now stands.
    pub fn preview(&self, world: &World, from: u32, until: u32) -> Preview {
        let is_here = world.resource::<Clock>().tick == from;
        let snapshot = if is_here {
            Some(Arc::new(Snapshot::take(world)))
        } else {
            self.snapshots.before(from)
        };
        let due = snapshot
            .as_ref()
            .map_or(ActionStamp::default(), |snapshot| snapshot.due);
        let base = &self.run.setup;
        let log = world.resource::<ActionLog>().excerpt(due, until);
        Preview {
            setup: Setup {
                seed: base.seed,
                tick_rate: base.tick_rate,
                stage: base.stage.clone(),
                log,
            },
            snapshot,
            from,
            until,
        }
    }
}

impl Preview {
    /// Supposes one more action.
    pub fn suppose(&mut self, tick: u32, action: Action) {
        self.setup.log.push(tick, action);
    }

    pub fn start(&self) -> Simulation {
        let mut simulation = Simulation::empty();
        self.setup.install(&mut simulation.world);
        if let Some(snapshot) = &self.snapshot {
            snapshot.restore(&mut simulation.world);
        }
        apply_due_actions(&mut simulation.world);
        simulation
    }

    /// Gets ready to trace the bodies with these ids. No work is done yet.
    pub fn trace(self, ids: Vec<u32>) -> Tracing {
        Tracing {
            preview: self,
            ids,
            simulation: None,
            traces: Traces::default(),
        }
    }
}

/// A preview that is traced a few ticks at a time, so that no frame waits for all of it.
pub struct Tracing {
    preview: Preview,
    ids: Vec<u32>,
    simulation: Option<Simulation>,
    traces: Traces,
}

impl Tracing {
    /// Takes one step, and more while `keep_going` allows. Gives the paths once it has reached the end,
    /// or a tick that passes a budget.
    pub fn advance(&mut self, mut keep_going: impl FnMut() -> bool) -> Option<Traces> {
        let simulation = self.simulation.get_or_insert_with(|| self.preview.start());
        loop {
            if simulation.tick() == self.preview.from {
                self.traces.watch(&self.ids, &simulation.world);
            }
            if simulation.tick() >= self.preview.until {
                return Some(std::mem::take(&mut self.traces));
            }
            simulation.step();
            if simulation.overrun().is_some() {
                return Some(std::mem::take(&mut self.traces));
            }
            self.traces.record(&simulation.world);
            if !keep_going() {
                return None;
            }
        }
    }
}
