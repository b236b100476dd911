//! Runs part of the timeline on a copy of the world, to see a path without going there.

use std::sync::Arc;

use bevy::prelude::*;

use super::Timeline;
use super::run::AsPlayed;
use super::trace::Traces;
use crate::sim::body::Controls;
use crate::sim::replay::{Action, ActionLog, ActionStamp, Setup, Snapshot, apply_due_actions};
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
        let snapshot = if world.resource::<Clock>().tick == from {
            Some(Arc::new(Snapshot::take(world)))
        } else {
            self.snapshots.before(from)
        };
        let log = world.resource::<ActionLog>();
        self.preview_of(log, snapshot, from, until)
            .letting_go_at(self.run.end, log)
    }

    /// How the run was really played at this tick, if it has been edited since.
    pub fn as_played(&self, tick: u32) -> Option<&Arc<AsPlayed>> {
        let stretches = &self.run.played;
        let within = stretches
            .iter()
            .find(|played| (played.from..played.until).contains(&tick));
        within.or(stretches.last().filter(|last| last.until == tick))
    }

    /// The stretch `from` to `until`, as it was really played.
    pub fn preview_as_played(&self, played: &AsPlayed, from: u32, until: u32) -> Preview {
        let snapshot = played
            .snapshot
            .clone()
            .filter(|snapshot| snapshot.clock.tick <= from);
        self.preview_of(&played.log, snapshot, from, until)
            .letting_go_at(played.until, &played.log)
    }

    fn preview_of(
        &self,
        log: &ActionLog,
        snapshot: Option<Arc<Snapshot>>,
        from: u32,
        until: u32,
    ) -> Preview {
        let due = snapshot
            .as_ref()
            .map_or(ActionStamp::default(), |snapshot| snapshot.due);
        let setup = Setup {
            stage: self.run.setup.stage.clone(),
            log: log.excerpt(due, until),
            ..self.run.setup
        };
        Preview {
            setup,
            snapshot,
            from,
            until,
        }
    }
}

impl Preview {
    /// A replay lets go of the keys that were still held at its `end`, so its preview does too.
    fn letting_go_at(mut self, end: u32, log: &ActionLog) -> Self {
        let last_input = log.iter().rev().find_map(|(stamp, action)| match **action {
            Action::Input(controls) => Some((stamp.tick, controls)),
            _ => None,
        });
        if let Some((tick, Controls { pointer, .. })) = last_input
            && self.from.max(tick) < end
        {
            self.suppose(
                end,
                Action::Input(Controls {
                    pointer,
                    ..default()
                }),
            );
        }
        self
    }

    /// Adds an action that has not been made, such as a throw that is being aimed.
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
    /// Takes one step, and more while `keep_going` allows. Gives the paths once it has reached the
    /// end, or a tick that passes a budget.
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
