//! A run that can be rewound, edited in the past, and undone.
//!
//! The script of actions is the truth. Snapshots only save time: any tick is reached by restoring
//! the last one before it and stepping forward with the real systems.

#[cfg(test)]
pub mod antics;
pub mod feel;
mod hindsight;
mod history;
pub mod keeping;
pub mod preview;
mod snapshots;
pub mod trace;

use std::sync::Arc;

use bevy::prelude::*;

use self::history::{Change, History, Rewrite};
use self::snapshots::Snapshots;
use self::trace::Traces;
use crate::scene::SceneFile;
use crate::sim::body::NextId;
use crate::sim::door;
use crate::sim::door::action::Action;
use crate::sim::door::script::{Script, Stamp};
use crate::sim::input::Controls;
use crate::sim::simulation;
use crate::sim::tick::{Clock, TickSet};

/// When an edit takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Now,
    FromStart,
}

/// What belongs to one run, besides its script.
#[derive(Clone)]
struct Run {
    /// The scene that it began from.
    scene: SceneFile,
    /// The text that its tuning is saved into, which an outside edit may have replaced.
    template: SceneFile,
    /// Actions with a lower serial are in the template already.
    template_serial: u64,
    /// Actions with a lower serial have been saved.
    saved_serial: u64,
    /// The furthest tick that has been played.
    end: u32,
}

impl Run {
    fn new(scene: SceneFile) -> Self {
        let (template_serial, end) =
            (scene.setup.script.next_serial(), scene.recorded.map_or(0, |recorded| recorded.ticks));
        Self { template: scene.clone(), scene, template_serial, saved_serial: 0, end }
    }
}

#[derive(Resource)]
pub struct Timeline {
    run: Run,
    /// The tick that the world is on its way to, if it is not there yet.
    target: Option<u32>,
    history: History,
    pub snapshots: Snapshots,
    pub traces: Traces,
    /// Counts every change to the script but live steering.
    revision: u64,
    /// Counts the changes that made the ticks already played come out differently.
    past_revision: u64,
}

/// Where the timeline takes in the tick that has just been reached.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct NoteTick;

pub fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (|world: &mut World| Timeline::with(world, Timeline::note_tick))
            .in_set(NoteTick)
            .after(TickSet::Arrive),
    );
}

impl Timeline {
    /// Starts `scene` in the world, with nothing to undo.
    pub fn open(world: &mut World, scene: SceneFile) {
        let old = world.remove_resource::<Self>();
        let revision = old.as_ref().map_or(0, |old| old.revision + 1);
        let mut timeline = Self {
            run: Run::new(scene),
            target: None,
            history: History::default(),
            snapshots: old.map_or_else(Snapshots::default, |old| old.snapshots),
            traces: Traces::default(),
            revision,
            past_revision: revision,
        };
        let script = timeline.run.scene.setup.script.clone();
        timeline.begin(world, script, 0);
        world.insert_resource(timeline);
    }

    pub fn with<T>(world: &mut World, work: impl FnOnce(&mut Self, &mut World) -> T) -> T {
        world.resource_scope(|world, mut timeline: Mut<Self>| work(&mut timeline, world))
    }

    /// The scene as its file last had it.
    pub fn template(&self) -> &SceneFile {
        &self.run.template
    }

    pub fn end(&self) -> u32 {
        self.run.end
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

    /// Whether the keys come from the script, and not from the keyboard.
    pub fn is_replaying(&self, world: &World) -> bool {
        let script = world.resource::<Script>();
        self.now(world) < self.run.end
            || script.from(script.due).any(|(_, action)| matches!(**action, Action::Input(_)))
    }

    fn note_tick(&mut self, world: &mut World) {
        let tick = world.resource::<Clock>().tick;
        self.run.end = self.run.end.max(tick);
        self.target = self.target.filter(|target| *target > tick);
        self.snapshots.offer(world);
        self.traces.record(world);
    }

    /// Makes the world hold `self.run`, with this script, on its way to `tick`.
    fn begin(&mut self, world: &mut World, script: Script, tick: u32) {
        self.snapshots.forget_from(None);
        self.traces.forget();
        world.insert_resource(NextId(script.next_id()));
        world.insert_resource(script);
        self.go_back(world, tick);
    }

    /// Restores the last snapshot at or before `tick`, or the very start, and heads for `tick`.
    fn go_back(&mut self, world: &mut World, tick: u32) {
        if let Some(snapshot) = self.snapshots.before(tick) {
            snapshot.restore(world);
        } else {
            let (mut script, next_id) =
                (std::mem::take(&mut *world.resource_mut::<Script>()), *world.resource::<NextId>());
            self.run.scene.setup.install(world);
            script.due = Stamp::default();
            world.insert_resource(script);
            world.insert_resource(next_id);
        }
        self.target = Some(tick);
        door::arrive(world);
        self.note_tick(world);
    }

    /// Heads for any tick. [`catch_up`] takes the steps that remain.
    pub fn seek(&mut self, world: &mut World, tick: u32) {
        let here = world.resource::<Clock>().tick;
        if tick < here || self.snapshots.before(tick).is_some_and(|snapshot| snapshot.clock.tick > here) {
            self.go_back(world, tick);
        } else {
            self.target = (tick > here).then_some(tick);
        }
    }

    /// Logs an action and applies it. Actions with one `gesture` are undone together.
    pub fn perform(
        &mut self,
        world: &mut World,
        mut action: Action,
        gesture: u64,
        when: When,
    ) -> Result<(), String> {
        door::check(world, &action)?;
        let now = self.now(world);
        hindsight::check_name(world.resource(), now, &action)?;
        if let Action::Spawn(spawn) = &mut action {
            spawn.first_id = world.resource_mut::<NextId>().take(spawn.count);
        }
        let at_start = (when == When::FromStart)
            .then(|| hindsight::at_start(world.resource(), &self.run.scene.setup.stage, now, &action));
        let (tick, action) = at_start.flatten().map_or((now, action), |edit| (0, edit));
        let stamp = world.resource_mut::<Script>().stamp(tick);

        let script = world.resource::<Script>();
        let mut rewrite = hindsight::adjustments(script, stamp, &action);
        let overridden =
            script.last_at(tick).filter(|(_, last)| action.overrides(last)).map(|(stamp, _)| stamp);
        let label = action.to_string();
        rewrite.push((stamp, Some(Arc::new(action))));

        // Dropping the action that this one overrides changes nothing, so it needs no replay.
        let mut undo: Rewrite = overridden
            .map(|stamp| (stamp, world.resource_mut::<Script>().replace(stamp, None)))
            .into_iter()
            .collect();
        overridden.into_iter().for_each(|stamp| self.snapshots.forget_from(Some(stamp)));
        undo.extend(self.rewrite(world, rewrite));
        self.history.push(label, Some(gesture), Change::Script(undo));
        Ok(())
    }

    /// Changes the script and brings the world into line. Returns the rewrite that undoes it.
    fn rewrite(&mut self, world: &mut World, rewrite: Rewrite) -> Rewrite {
        let now = self.now(world);
        let mut script = world.resource_mut::<Script>();
        let undo: Rewrite =
            rewrite.into_iter().map(|(stamp, action)| (stamp, script.replace(stamp, action))).collect();
        let Some(earliest) = undo.iter().map(|(stamp, _)| *stamp).min() else {
            return undo;
        };
        self.revision += 1;
        self.snapshots.forget_from(Some(earliest));
        if earliest < script.due {
            self.past_revision = self.revision;
            self.go_back(world, now);
        } else {
            door::arrive(world);
            self.traces.record(world);
        }
        undo
    }

    /// Takes the live input, just before a step. In a replay, a held key takes over from there.
    pub fn steer(&mut self, world: &mut World, live: Controls) {
        if self.is_replaying(world) {
            if live.held().next().is_none() {
                return;
            }
            let (from, tick) = (world.resource::<Script>().due, self.now(world));
            let change = self.apply(world, Change::Steering { from, inputs: Vec::new(), end: tick });
            self.history.push("take over the steering".to_owned(), None, change);
        }
        let current = *world.resource::<Controls>();
        let mut live = live;
        live.pointer = live.pointer.or(current.pointer);
        if live != current {
            let tick = self.now(world);
            let stamp = world.resource_mut::<Script>().push(tick, Action::Input(live));
            self.snapshots.forget_from(Some(stamp));
            door::arrive(world);
        }
    }

    /// Starts another scene in place of this run, as a step that can be undone.
    pub fn restart(&mut self, world: &mut World, scene: SceneFile, label: &str) {
        let script = scene.setup.script.clone();
        let change =
            self.apply(world, Change::Run { run: Box::new(Run::new(scene)), script, tick: 0, next_id: 0 });
        self.history.push(label.to_owned(), None, change);
    }

    /// Makes a change, and returns the one that takes it back.
    fn apply(&mut self, world: &mut World, change: Change) -> Change {
        match change {
            Change::Script(rewrite) => {
                Change::Script(self.rewrite(world, rewrite.into_iter().rev().collect()))
            }
            Change::Steering { from, inputs, end } => {
                let script = world.resource::<Script>();
                let current: Vec<_> = script
                    .from(from)
                    .filter(|(_, action)| matches!(***action, Action::Input(_)))
                    .map(|(stamp, action)| (stamp, action.clone()))
                    .collect();
                let removals = current.iter().map(|(stamp, _)| (*stamp, None));
                let old_end = self.run.end;
                self.seek(world, self.now(world).min(end));
                self.rewrite(
                    world,
                    removals.chain(inputs.into_iter().map(|(stamp, action)| (stamp, Some(action)))).collect(),
                );
                self.run.end = end;
                self.revision += 1;
                Change::Steering { from, inputs: current, end: old_end }
            }
            Change::Run { mut run, script, tick, next_id } => {
                let (old_tick, old_id) = (self.now(world), world.resource::<NextId>().0);
                let old_script = std::mem::take(&mut *world.resource_mut::<Script>());
                std::mem::swap(&mut self.run, &mut run);
                self.revision += 1;
                self.past_revision = self.revision;
                self.begin(world, script, tick);
                let mut ids = world.resource_mut::<NextId>();
                ids.0 = ids.0.max(next_id);
                Change::Run { run, script: old_script, tick: old_tick, next_id: old_id }
            }
        }
    }

    pub fn undo(&mut self, world: &mut World) {
        if let Some(mut step) = self.history.done.pop() {
            step.change = self.apply(world, step.change);
            self.history.undone.push(step.closed());
        }
    }

    pub fn redo(&mut self, world: &mut World) {
        if let Some(mut step) = self.history.undone.pop() {
            step.change = self.apply(world, step.change);
            self.history.done.push(step);
        }
    }

    /// What undo and redo would do.
    pub fn undo_labels(&self) -> [Option<&str>; 2] {
        [&self.history.done, &self.history.undone].map(|steps| steps.last().map(|step| step.label.as_str()))
    }
}

/// Steps toward the tick that was sought, for as long as `keep_going` allows.
pub fn catch_up(world: &mut World, mut keep_going: impl FnMut() -> bool) {
    while world.resource::<Timeline>().is_catching_up() && keep_going() {
        simulation::step(world);
    }
}

#[cfg(test)]
mod tests;
