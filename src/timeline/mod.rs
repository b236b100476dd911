//! A run that can be rewound, edited in the past, and undone.
//!
//! The log of actions is the truth. Snapshots only save time: any tick is reached by restoring
//! the last one before it and stepping forward with the real systems.

mod apex;
mod editing;
mod history;
pub mod overrun;
pub mod preview;
#[cfg(test)]
pub mod random_actions;
pub mod reload;
pub mod report;
pub mod request;
pub mod restart;
mod retroactive;
pub mod save;
mod snapshots;
pub mod trace;
pub mod tuning;

use std::sync::Arc;

use bevy::prelude::*;

use self::history::{Change, History, Rewrite};
use self::snapshots::Snapshots;
use self::trace::Traces;

use crate::scene::quick_controls::QuickControls;
use crate::scene::{Recorded, SceneFile};
use crate::sim::body::{Controls, NextId};
use crate::sim::replay;
use crate::sim::replay::{Action, ActionError, ActionLog, ActionStamp, Setup, Stage};
use crate::sim::simulation;
use crate::sim::tick::budget::{Overrun, TickBudget};
use crate::sim::tick::{Clock, TickSet};

/// When an edit takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Now,
    FromStart,
    /// From the start, and a move of a body goes there too.
    AtLaunch,
}

/// What belongs to one run, besides its log.
#[derive(Clone)]
struct Run {
    /// What it began from.
    setup: Setup,
    /// How it should end, if it is a recording.
    recorded: Option<Recorded>,
    /// The scene that its tuning is saved into, which an outside edit may have replaced.
    template: SceneFile,
    /// With the ids that kinds have in this run. `None` if none have been chosen.
    quick_controls: Option<QuickControls>,
    /// Actions with a lower serial are in the template already.
    template_serial: u64,
    /// Actions with a lower serial have been saved.
    saved_serial: u64,
    /// Actions with a lower serial are part of the layout, whenever they were made.
    kept_serial: u64,
    /// The furthest tick that has been played.
    end: u32,
    /// The hash at `end`, if the world was there when another run took this one's place.
    end_hash: Option<u64>,
}

impl Run {
    fn new(setup: Setup, recorded: Option<Recorded>, template: SceneFile) -> Self {
        let (template_serial, end) = (
            setup.log.next_serial(),
            recorded.map_or(0, |recorded| recorded.ticks),
        );
        let quick_controls = template.quick_controls.clone();
        Self {
            setup,
            recorded,
            template,
            quick_controls,
            template_serial,
            saved_serial: 0,
            kept_serial: 0,
            end,
            end_hash: None,
        }
    }

    fn of(scene: SceneFile) -> Self {
        Self::new(scene.setup.clone(), scene.recorded, scene)
    }
}

#[derive(Resource)]
pub struct Timeline {
    run: Run,
    /// The tick that the world is on its way to, if it is not there yet.
    target: Option<u32>,
    overrun: Option<Overrun>,
    history: History,
    pub snapshots: Snapshots,
    pub traces: Traces,
    /// Counts every change to the log but live steering.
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
        (|world: &mut World| Timeline::with(world, Timeline::finish_step))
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
            run: Run::of(scene),
            target: None,
            overrun: None,
            history: History::default(),
            snapshots: old.map_or_else(Snapshots::default, |old| old.snapshots),
            traces: Traces::default(),
            revision,
            past_revision: revision,
        };
        let log = timeline.run.setup.log.clone();
        timeline.begin(world, log, 0);
        world.insert_resource(timeline);
    }

    pub fn with<T>(world: &mut World, work: impl FnOnce(&mut Self, &mut World) -> T) -> T {
        world.resource_scope(|world, mut timeline: Mut<Self>| work(&mut timeline, world))
    }

    /// The scene that the tuning is saved into.
    pub fn template(&self) -> &SceneFile {
        &self.run.template
    }

    /// What the run began from.
    pub fn setup(&self) -> &Setup {
        &self.run.setup
    }

    pub fn end(&self) -> u32 {
        self.run.end
    }

    /// How long the run is.
    pub fn seconds(&self) -> f32 {
        self.run.end as f32 / self.run.setup.tick_rate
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
        self.now(world) < self.run.end
            || log
                .from(log.due)
                .any(|(_, action)| matches!(**action, Action::Input(_)))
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
            let (mut log, next_id) = (
                std::mem::take(&mut *world.resource_mut::<ActionLog>()),
                *world.resource::<NextId>(),
            );
            self.run.setup.install(world);
            log.due = ActionStamp::default();
            world.insert_resource(log);
            world.insert_resource(next_id);
        }
        self.target = Some(tick);
        replay::apply_due_actions(world);
        self.note_tick(world);
    }

    /// Heads for any tick. [`catch_up`] takes the steps that remain.
    pub fn seek(&mut self, world: &mut World, tick: u32) {
        let here = world.resource::<Clock>().tick;
        if tick < here
            || self
                .snapshots
                .before(tick)
                .is_some_and(|snapshot| snapshot.clock.tick > here)
        {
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
    ) -> Result<(), ActionError> {
        replay::check(world, &action)?;
        let now = self.now(world);
        retroactive::check_name(world.resource(), now, &action)?;
        if let Action::Spawn(spawn) = &mut action {
            spawn.first_id = world.resource_mut::<NextId>().take(spawn.count);
        }
        let is_from_start = when == When::AtLaunch && matches!(action, Action::Move { .. })
            || when != When::Now
                && retroactive::works_from_start(world.resource(), &self.run.setup.stage, &action);
        let tick = if is_from_start { 0 } else { now };
        let stamp = world.resource_mut::<ActionLog>().stamp(tick);

        let log = world.resource::<ActionLog>();
        let mut rewrite = retroactive::superseded(log, stamp, &action);
        let overridden = log
            .last_at(tick)
            .filter(|(_, last)| action.overrides(last))
            .map(|(stamp, _)| stamp);
        let label = action.describe(&world.resource::<Stage>().kinds);
        rewrite.push((stamp, Some(Arc::new(action))));

        // Dropping the action that this one overrides changes nothing, so it needs no replay.
        let mut undo = Rewrite::new();
        if let Some(stamp) = overridden {
            undo.push((
                stamp,
                world.resource_mut::<ActionLog>().replace(stamp, None),
            ));
            self.snapshots.forget_from(Some(stamp));
        }
        let was_within_budget = world.resource::<TickBudget>().overrun().is_none();
        undo.extend(self.rewrite(world, rewrite));
        // A spawn finds out that it passes a budget only when it is part of the way through.
        if let Some(overrun) = world
            .resource::<TickBudget>()
            .overrun()
            .filter(|_| was_within_budget)
        {
            self.apply(world, Change::ActionLog(undo));
            return Err(overrun.into());
        }
        self.history
            .push(label, Some(gesture), Change::ActionLog(undo));
        Ok(())
    }

    /// Changes the log and brings the world into line. Returns the rewrite that undoes it.
    fn rewrite(&mut self, world: &mut World, rewrite: Rewrite) -> Rewrite {
        let now = self.now(world);
        let mut log = world.resource_mut::<ActionLog>();
        let undo: Rewrite = rewrite
            .into_iter()
            .map(|(stamp, action)| (stamp, log.replace(stamp, action)))
            .collect();
        let Some(earliest) = undo.iter().map(|(stamp, _)| *stamp).min() else {
            return undo;
        };
        self.revision += 1;
        self.snapshots.forget_from(Some(earliest));
        if earliest < log.due {
            self.past_revision = self.revision;
            self.go_back(world, now);
        } else {
            replay::apply_due_actions(world);
            self.traces.record(world);
        }
        undo
    }

    /// Takes the live input, just before a step. In a replay, a held key takes over from there.
    pub fn steer(&mut self, world: &mut World, live: Controls) {
        if self.is_replaying(world) {
            if !live.holds_any() {
                return;
            }
            let (from, tick) = (world.resource::<ActionLog>().due, self.now(world));
            let change = self.apply(
                world,
                Change::Steering {
                    from,
                    inputs: Vec::new(),
                    end: tick,
                },
            );
            self.history
                .push("take over the steering".to_owned(), None, change);
        }
        let current = *world.resource::<Controls>();
        let mut live = live;
        live.pointer = live.pointer.or(current.pointer);
        if live != current {
            let tick = self.now(world);
            let stamp = world
                .resource_mut::<ActionLog>()
                .push(tick, Action::Input(live));
            self.snapshots.forget_from(Some(stamp));
            replay::apply_due_actions(world);
        }
    }

    /// Starts another run in place of this one, as a step that can be undone.
    fn replace_run(&mut self, world: &mut World, run: Run, log: ActionLog, label: &str) {
        self.change(
            world,
            Change::Run {
                run: Box::new(run),
                log,
                tick: 0,
                next_id: 0,
            },
            label,
        );
    }

    fn change(&mut self, world: &mut World, change: Change, label: &str) {
        let undo = self.apply(world, change);
        self.history.push(label.to_owned(), None, undo);
    }

    /// Makes a change, and returns the one that takes it back.
    fn apply(&mut self, world: &mut World, change: Change) -> Change {
        match change {
            Change::ActionLog(rewrite) => {
                Change::ActionLog(self.rewrite(world, rewrite.into_iter().rev().collect()))
            }
            Change::Template(mut template) => {
                std::mem::swap(&mut self.run.template, &mut template);
                self.revision += 1;
                Change::Template(template)
            }
            Change::QuickControls(controls) => {
                self.revision += 1;
                Change::QuickControls(std::mem::replace(&mut self.run.quick_controls, controls))
            }
            Change::Kept(serial) => {
                self.revision += 1;
                Change::Kept(std::mem::replace(&mut self.run.kept_serial, serial))
            }
            Change::Steering { from, inputs, end } => {
                let log = world.resource::<ActionLog>();
                let current: Vec<_> = log
                    .from(from)
                    .filter(|(_, action)| matches!(***action, Action::Input(_)))
                    .map(|(stamp, action)| (stamp, action.clone()))
                    .collect();
                let removals = current.iter().map(|(stamp, _)| (*stamp, None));
                let old_end = self.run.end;
                self.seek(world, self.now(world).min(end));
                self.rewrite(
                    world,
                    removals
                        .chain(
                            inputs
                                .into_iter()
                                .map(|(stamp, action)| (stamp, Some(action))),
                        )
                        .collect(),
                );
                self.run.end = end;
                self.revision += 1;
                Change::Steering {
                    from,
                    inputs: current,
                    end: old_end,
                }
            }
            Change::Run {
                mut run,
                log,
                tick,
                next_id,
            } => {
                let (old_tick, old_id) = (self.now(world), world.resource::<NextId>().0);
                let is_at_end = world.resource::<Clock>().tick == self.run.end;
                self.run.end_hash = is_at_end.then(|| replay::state_hash(world));
                let old_log = std::mem::take(&mut *world.resource_mut::<ActionLog>());
                std::mem::swap(&mut self.run, &mut run);
                self.revision += 1;
                self.past_revision = self.revision;
                self.begin(world, log, tick);
                let mut ids = world.resource_mut::<NextId>();
                ids.0 = ids.0.max(next_id);
                Change::Run {
                    run,
                    log: old_log,
                    tick: old_tick,
                    next_id: old_id,
                }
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
        [&self.history.done, &self.history.undone]
            .map(|steps| steps.last().map(|step| step.label.as_str()))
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
