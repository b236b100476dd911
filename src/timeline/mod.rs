//! A document, and a run of it that can be rewound, edited in the past, and undone.
//!
//! The run's log of actions is the truth. Snapshots only save time: any tick is reached by
//! restoring the last one before it and stepping forward with the real systems.

pub mod differences;
mod editing;
mod history;
pub mod preview;
pub mod recording;
pub mod reload;
pub mod report;
pub mod restart;
mod run;
mod snapshots;
#[cfg(test)]
pub mod tests;
pub mod trace;
mod undo;

use std::sync::Arc;

use bevy::prelude::*;

use self::history::History;
pub use self::run::AsPlayed;
use self::run::Run;
use self::snapshots::Snapshots;
use self::trace::Traces;
use crate::scene::SceneFile;
use crate::scene::document::Document;
use crate::sim::body::NextId;
use crate::sim::replay::{self, Action, ActionLog, ActionStamp};
use crate::sim::simulation;
use crate::sim::tick::budget::{Overrun, TickBudget};
use crate::sim::tick::{Clock, TickSet};

/// When an edit takes effect in the run. In the document, it always changes how the scene starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Now,
    FromStart,
    /// From the start, and a move of a body goes there too.
    AtLaunch,
}

#[derive(Resource)]
pub struct Timeline {
    /// The document with every edit so far. It never holds a recording.
    scene: Arc<SceneFile>,
    /// The run's log is not here, but is the world's `ActionLog`.
    run: Run,
    history: History,
    /// The tick that the world is on its way to, if it is not there yet.
    target: Option<u32>,
    overrun: Option<Overrun>,
    pub snapshots: Snapshots,
    pub traces: Traces,
    /// Counts every change to the document or the log, except live steering.
    revision: u64,
    /// Counts the changes that made the ticks already played come out differently.
    past_revision: u64,
}

/// Where the timeline takes in the tick that has just been reached.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct NoteTick;

pub fn plugin(app: &mut App) {
    let finish_step = |world: &mut World| Timeline::with(world, Timeline::finish_step);
    app.add_systems(
        FixedUpdate,
        finish_step.in_set(NoteTick).after(TickSet::Arrive),
    );
}

impl Timeline {
    /// Starts `scene` in the world, with nothing to undo.
    pub fn open(world: &mut World, scene: SceneFile) {
        let old = world.remove_resource::<Self>();
        let revision = old.as_ref().map_or(0, |old| old.revision + 1);
        let mut timeline = Self {
            scene: Arc::new(scene.without_recording()),
            run: Run::of(scene.clone()),
            history: History::new(scene),
            target: None,
            overrun: None,
            snapshots: old.map_or_else(Snapshots::default, |old| old.snapshots),
            traces: Traces::default(),
            revision,
            past_revision: revision,
        };
        timeline.begin(world, timeline.run.setup.log.clone(), 0);
        world.insert_resource(timeline);
    }

    pub fn with<T>(world: &mut World, work: impl FnOnce(&mut Self, &mut World) -> T) -> T {
        world.resource_scope(|world, mut timeline: Mut<Self>| work(&mut timeline, world))
    }

    /// What Save writes and Share sends.
    pub fn scene(&self) -> &SceneFile {
        &self.scene
    }

    pub fn document(&self) -> &Document {
        &self.scene.document
    }

    /// What the run began from.
    pub fn setup(&self) -> &replay::Setup {
        &self.run.setup
    }

    /// The furthest tick that has been played.
    pub fn end(&self) -> u32 {
        self.run.end
    }

    /// How long the run is.
    pub fn seconds(&self) -> f32 {
        self.run.seconds()
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn past_revision(&self) -> u64 {
        self.past_revision
    }

    /// The tick that the user is at, which the world may still be catching up with.
    pub fn now(&self, world: &World) -> u32 {
        self.target.unwrap_or(world.resource::<Clock>().tick)
    }

    pub fn is_catching_up(&self) -> bool {
        self.target.is_some()
    }

    /// Whether the keys come from the log, and not from the keyboard.
    pub fn is_replaying(&self, world: &World) -> bool {
        let log = world.resource::<ActionLog>();
        let mut to_come = log.from(log.due);
        self.now(world) < self.run.end
            || to_come.any(|(_, action)| matches!(**action, Action::Input(_)))
    }

    /// Why the run has stopped, if it has since this was last asked.
    pub fn take_overrun(&mut self) -> Option<Overrun> {
        self.overrun.take()
    }

    /// Heads for any tick. [`catch_up`] takes the steps that remain.
    pub fn seek(&mut self, world: &mut World, tick: u32) {
        let here = world.resource::<Clock>().tick;
        let has_nearer_snapshot = self
            .snapshots
            .before(tick)
            .is_some_and(|snapshot| snapshot.clock.tick > here);
        if tick < here || has_nearer_snapshot {
            self.go_back(world, tick);
        } else {
            self.target = (tick > here).then_some(tick);
        }
    }

    /// A tick that passed a budget skipped some of its work, so the run ends just before it.
    fn finish_step(&mut self, world: &mut World) {
        let Some(overrun) = world.resource::<TickBudget>().overrun() else {
            return self.note_tick(world);
        };
        self.overrun = Some(overrun);
        self.run.end = world.resource::<Clock>().tick - 1;
        // The frame's other ticks would only run into the same budget again.
        let mut clock = world.resource_mut::<Time<Fixed>>();
        let owed = clock.overstep();
        clock.discard_overstep(owed);
        self.go_back(world, self.run.end);
    }

    fn note_tick(&mut self, world: &mut World) {
        let tick = world.resource::<Clock>().tick;
        self.run.end = self.run.end.max(tick);
        self.target = self.target.filter(|target| *target > tick);
        self.snapshots.offer(world);
        self.traces.record(world);
    }

    /// Makes the world hold `self.run`, with this log, on its way to `tick`.
    fn begin(&mut self, world: &mut World, log: ActionLog, tick: u32) {
        self.snapshots.forget_from(None);
        self.traces.forget();
        world.insert_resource(NextId(log.next_id()));
        world.insert_resource(log);
        self.go_back(world, tick);
    }

    /// Restores the last snapshot at or before `tick`, or the very start, and heads for `tick`.
    fn go_back(&mut self, world: &mut World, tick: u32) {
        if let Some(snapshot) = self.snapshots.before(tick) {
            snapshot.restore(world);
        } else {
            let mut log = std::mem::take(&mut *world.resource_mut::<ActionLog>());
            let next_id = *world.resource::<NextId>();
            self.run.setup.install(world);
            log.due = ActionStamp::default();
            world.insert_resource(log);
            world.insert_resource(next_id);
        }
        self.target = Some(tick);
        replay::apply_due_actions(world);
        self.note_tick(world);
    }
}

/// Steps toward the tick that was sought, for as long as `keep_going` allows.
pub fn catch_up(world: &mut World, mut keep_going: impl FnMut() -> bool) {
    while world.resource::<Timeline>().is_catching_up() && keep_going() {
        simulation::step(world);
    }
}
