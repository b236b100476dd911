//! Making changes to the document and the run, and taking them back.

use std::mem::replace;
use std::sync::Arc;

use bevy::prelude::*;

use super::Timeline;
use super::history::{Change, Rewrite, Step};
use super::run::AsPlayed;
use crate::sim::body::NextId;
use crate::sim::replay::{self, Action, ActionLog};
use crate::sim::tick::Clock;

/// A run remembers how this many of its stretches were played. Each takes a copy of the log.
const MOST_STRETCHES: usize = 32;
/// How far before an edit the path that was played is likely to be drawn from, in seconds.
const GHOST_LEAD: f32 = 20.0;

impl Timeline {
    pub fn undo(&mut self, world: &mut World) {
        if let Some(step) = self.history.done.pop_back() {
            let redo = self.take_step(world, step);
            self.history.undone.push(redo);
        }
    }

    pub fn redo(&mut self, world: &mut World) {
        if let Some(step) = self.history.undone.pop() {
            let undo = self.take_step(world, step);
            self.history.done.push_back(undo);
        }
    }

    /// What undo and redo would do.
    pub fn undo_labels(&self) -> [Option<&str>; 2] {
        [self.history.done.back(), self.history.undone.last()]
            .map(|step| Some(step?.label.as_str()))
    }

    /// Names the last step, for a gesture that is more than its first action says.
    pub fn name_last_step(&mut self, label: String) {
        if let Some(step) = self.history.done.back_mut() {
            step.label = label;
        }
    }

    /// Makes these changes, as one step that can be undone.
    pub(super) fn change(&mut self, world: &mut World, label: &str, changes: Vec<Change>) {
        let undo = self.take_step(
            world,
            Step {
                label: label.to_owned(),
                gesture: None,
                changes,
            },
        );
        self.history.push(undo);
    }

    /// Returns the step that goes back.
    fn take_step(&mut self, world: &mut World, step: Step) -> Step {
        let mut changes = Vec::new();
        for change in step.changes.into_iter().rev() {
            if let Change::Log(rewrite) = &change {
                self.remember_played(world, rewrite);
            }
            changes.push(self.swap(world, change));
        }
        Step {
            label: step.label,
            gesture: None,
            changes,
        }
    }

    /// Makes a change, and returns the one that takes it back.
    pub(super) fn swap(&mut self, world: &mut World, change: Change) -> Change {
        self.revision += 1;
        match change {
            Change::Scene(scene) => Change::Scene(replace(&mut self.scene, scene)),
            Change::RunOnly(only) => Change::RunOnly(replace(&mut self.run.only, only)),
            Change::Log(rewrite) => Change::Log(self.rewrite(world, rewrite)),
            Change::Steering {
                from,
                mut inputs,
                end,
                played,
            } => {
                let log = world.resource::<ActionLog>();
                let current = log
                    .from(from)
                    .filter(|(_, action)| matches!(***action, Action::Input(_)));
                let current: Rewrite = current
                    .map(|(stamp, action)| (stamp, Some(action.clone())))
                    .collect();
                inputs.extend(current.iter().map(|(stamp, _)| (*stamp, None)));
                self.seek(world, self.now(world).min(end));
                self.rewrite(world, inputs);
                Change::Steering {
                    from,
                    inputs: current,
                    end: replace(&mut self.run.end, end),
                    played: replace(&mut self.run.played, played),
                }
            }
            Change::Run {
                run,
                log,
                tick,
                next_id,
            } => {
                let is_at_end = world.resource::<Clock>().tick == self.run.end;
                self.run.end_hash = is_at_end.then(|| replay::state_hash(world));
                let back = Change::Run {
                    tick: self.now(world),
                    next_id: world.resource::<NextId>().0,
                    log: std::mem::take(&mut *world.resource_mut::<ActionLog>()),
                    run: Box::new(replace(&mut self.run, *run)),
                };
                self.past_revision = self.revision;
                self.begin(world, log, tick);
                let mut ids = world.resource_mut::<NextId>();
                ids.0 = ids.0.max(next_id);
                back
            }
        }
    }

    /// Changes the log and brings the world into line. Returns the rewrite that undoes it.
    fn rewrite(&mut self, world: &mut World, rewrite: Rewrite) -> Rewrite {
        let now = self.now(world);
        let mut log = world.resource_mut::<ActionLog>();
        let mut undo = Rewrite::new();
        for (stamp, action) in rewrite.into_iter().rev() {
            undo.push((stamp, log.replace(stamp, action)));
        }
        let Some(earliest) = undo.iter().map(|(stamp, _)| *stamp).min() else {
            return undo;
        };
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

    /// Keeps the log as it stands, if this rewrite is the first to change some ticks that were
    /// played.
    pub(super) fn remember_played(&mut self, world: &World, rewrite: &Rewrite) {
        let from = self.run.played.last().map_or(0, |last| last.until);
        let until = self.run.end;
        if from < until && rewrite.iter().any(|(stamp, _)| stamp.tick < until) {
            let lead = (GHOST_LEAD * self.run.setup.tick_rate) as u32;
            let snapshot = self.snapshots.before(self.now(world).saturating_sub(lead));
            let log = world.resource::<ActionLog>().clone();
            self.run.played.push(Arc::new(AsPlayed {
                from,
                until,
                log,
                snapshot,
            }));
            if self.run.played.len() > MOST_STRETCHES {
                self.run.played.remove(0);
            }
        }
    }
}
