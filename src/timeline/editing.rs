//! What the user does: edits, which change the document and the run, and play, which changes the
//! run.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;

use super::history::{Change, Rewrite, Step};
use super::run::{AsPlayed, RunOnly};
use super::{Timeline, When};
use crate::scene::SceneFile;
use crate::scene::document::edits::Presentation;
use crate::scene::document::quick_controls::QuickControls;
use crate::sim::body::{Controls, NextId};
use crate::sim::replay::{self, Action, ActionError, ActionLog, ActionStamp, Stage};
use crate::sim::tick::budget::TickBudget;

impl Timeline {
    /// Makes an edit in the run and in the document. Edits with one `gesture` are undone together.
    ///
    /// A change to a single body after tick 0, such as a throw, stays in the run until it is kept.
    pub fn perform(
        &mut self,
        world: &mut World,
        action: Action,
        gesture: u64,
        when: When,
    ) -> Result<(), ActionError> {
        let (stamp, action) = self.log(world, action, gesture, when)?;
        // A lesson's answers rely on where its bodies are, so there even a deletion is only play.
        let is_play = match action.body() {
            None => false,
            Some(_) if self.document().lesson.is_some() => when != When::AtLaunch,
            Some(_) => stamp.tick > 0 && !matches!(*action, Action::Remove(_)),
        };
        if !action.is_design() {
            return Ok(());
        }
        let mut only = self.run.only.clone();
        let mut scene = SceneFile::clone(&self.scene);
        // The document refuses an edit of something that only this run has.
        if is_play || scene.document.apply(&action).is_err() {
            only.unkept.insert(stamp);
        } else {
            only.conditions
                .retain(|condition| !replaces(&action, condition));
            self.add_to_step(world, gesture, Change::Scene(Arc::new(scene)));
        }
        self.add_to_step(world, gesture, Change::RunOnly(only));
        Ok(())
    }

    /// Makes this run and every restart begin with an edit that the document does not get, as a
    /// lesson's step does. It lasts until the user edits the same value.
    pub fn set_condition(
        &mut self,
        world: &mut World,
        action: Action,
        gesture: u64,
    ) -> Result<(), ActionError> {
        self.log(world, action.clone(), gesture, When::AtLaunch)?;
        let mut only = self.run.only.clone();
        only.conditions
            .retain(|condition| !replaces(&action, condition));
        only.conditions.push(action);
        self.add_to_step(world, gesture, Change::RunOnly(only));
        Ok(())
    }

    fn add_to_step(&mut self, world: &mut World, gesture: u64, change: Change) {
        let changes = vec![self.swap(world, change)];
        self.history.push(Step {
            label: String::new(),
            gesture: Some(gesture),
            changes,
        });
    }

    /// Logs an action, applies it to the run, and begins or continues the gesture's step of undo.
    pub(super) fn log(
        &mut self,
        world: &mut World,
        mut action: Action,
        gesture: u64,
        when: When,
    ) -> Result<(ActionStamp, Arc<Action>), ActionError> {
        replay::check(world, &action)?;
        let now = self.now(world);
        check_name_is_free(world.resource(), now, &action)?;
        if let Action::Spawn(spawn) = &mut action {
            spawn.first_id = world.resource_mut::<NextId>().take(spawn.count);
        }
        let label = action.describe(&world.resource::<Stage>().kinds);
        let tick = if self.goes_to_start(world, &action, when) {
            0
        } else {
            now
        };
        let action = Arc::new(action);

        let mut log = world.resource_mut::<ActionLog>();
        let stamp = log.stamp(tick);
        // Later edits of the same value go, or a slider would spring back on reaching them.
        let superseded = log
            .from(stamp)
            .filter(|(_, later)| action.supersedes(later));
        let mut rewrite: Rewrite = superseded.map(|(stamp, _)| (stamp, None)).collect();
        rewrite.push((stamp, Some(action.clone())));
        let overridden = log
            .last_at(tick)
            .filter(|(_, last)| action.overrides(last))
            .map(|(stamp, _)| stamp);
        if !self.history.continues(gesture) {
            self.remember_played(world, &rewrite);
        }

        let mut undo = Rewrite::new();
        // Dropping the action that this one overrides changes nothing, so it needs no replay.
        if let Some(stamp) = overridden {
            undo.push((
                stamp,
                world.resource_mut::<ActionLog>().replace(stamp, None),
            ));
            self.snapshots.forget_from(Some(stamp));
        }
        let was_within_budget = world.resource::<TickBudget>().overrun().is_none();
        if let Change::Log(more) = self.swap(world, Change::Log(rewrite)) {
            undo.extend(more);
        }
        // A spawn finds out that it passes a budget only when it is part of the way through.
        if was_within_budget && let Some(overrun) = world.resource::<TickBudget>().overrun() {
            self.swap(world, Change::Log(undo));
            return Err(overrun.into());
        }
        self.history.push(Step {
            label,
            gesture: Some(gesture),
            changes: vec![Change::Log(undo)],
        });
        Ok((stamp, action))
    }

    /// An edit of something that was added later cannot be made at tick 0.
    fn goes_to_start(&self, world: &World, action: &Action, when: When) -> bool {
        match (action, when) {
            (Action::Move { .. }, When::AtLaunch) => true,
            (Action::Set(..), When::FromStart | When::AtLaunch) if action.is_tuning() => {
                let log = world.resource::<ActionLog>();
                log.opening_stage(&self.run.setup.stage).attempt(action)
            }
            _ => false,
        }
    }

    /// Takes the live input, just before a step. In a replay, a held key takes over from there.
    pub fn steer(&mut self, world: &mut World, mut live: Controls) {
        if self.is_replaying(world) {
            if !live.holds_any() {
                return;
            }
            self.take_over(world);
        }
        let current = *world.resource::<Controls>();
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

    fn take_over(&mut self, world: &mut World) {
        let end = self.now(world);
        let earlier = self.run.played.iter().filter(|played| played.from < end);
        let cut = |played: &Arc<AsPlayed>| {
            Arc::new(AsPlayed {
                until: played.until.min(end),
                ..AsPlayed::clone(played)
            })
        };
        let change = Change::Steering {
            from: world.resource::<ActionLog>().due,
            inputs: Vec::new(),
            end,
            played: earlier.map(cut).collect(),
        };
        let mut changes = self.settle_later_edits(world);
        changes.push(change);
        self.change(world, "take over the steering", changes);
    }

    /// What the user did later in the run must not happen by surprise in the new future. Edits are
    /// made now, since the scene has them. Throws and the like go, as the keys do.
    fn settle_later_edits(&self, world: &mut World) -> Vec<Change> {
        let now = self.now(world);
        let mut log = world.resource_mut::<ActionLog>();
        let later: Vec<(ActionStamp, Arc<Action>)> = log
            .from(log.due)
            .filter(|(_, action)| !matches!(***action, Action::Input(_)))
            // An edit that follows one of the scene's own actions may depend on that action.
            .take_while(|(stamp, _)| self.run.setup.log.get(*stamp).is_none())
            .map(|(stamp, action)| (stamp, action.clone()))
            .collect();
        let mut only = self.run.only.clone();
        let mut rewrite = Rewrite::new();
        for (stamp, action) in later {
            rewrite.push((stamp, None));
            if !only.unkept.remove(&stamp) {
                rewrite.push((log.stamp(now), Some(action)));
            }
        }
        vec![Change::Log(rewrite), Change::RunOnly(only)]
    }

    pub fn present(&mut self, world: &mut World, edit: Presentation) {
        let label = edit.describe();
        let mut scene = SceneFile::clone(&self.scene);
        edit.apply(&mut scene.document);
        self.change(world, label, vec![Change::Scene(Arc::new(scene))]);
    }

    /// What stands at the top of the panel. A lesson that chooses nothing has its own sliders
    /// there.
    pub fn quick_controls(&self, world: &World) -> QuickControls {
        match &self.document().quick_controls {
            Some(chosen) => chosen.clone(),
            None if self.document().lesson.is_some() => QuickControls::default(),
            None => QuickControls::guess(&world.resource::<Stage>().kinds),
        }
    }

    /// The run's changes that the document lacks, in the order that they happen.
    fn unkept<'w>(&self, world: &'w World) -> impl Iterator<Item = &'w Action> {
        let log = world.resource::<ActionLog>();
        self.run
            .only
            .unkept
            .iter()
            .filter_map(|stamp| log.get(*stamp))
    }

    /// How many bodies or values have changes that Save and Restart would leave out.
    pub fn run_only_changes(&self, world: &World) -> usize {
        let kinds = &world.resource::<Stage>().kinds;
        let subjects = self
            .unkept(world)
            .map(|action| action.body().ok_or_else(|| action.describe(kinds)));
        subjects.collect::<BTreeSet<_>>().len()
    }

    /// Puts the run's own changes in the document. Returns why any of them could not go there.
    pub fn keep(&mut self, world: &mut World) -> Result<(), ActionError> {
        let mut scene = SceneFile::clone(&self.scene);
        let mut outcome = Ok(());
        for action in self.unkept(world) {
            match scene.document.apply(action) {
                // A body that was thrown and then deleted has nothing left to keep.
                Ok(()) | Err(ActionError::NoBody(_)) => {}
                refusal => outcome = refusal,
            }
        }
        let only = RunOnly {
            unkept: BTreeSet::new(),
            ..self.run.only.clone()
        };
        let changes = vec![Change::Scene(Arc::new(scene)), Change::RunOnly(only)];
        self.change(world, "keep this run's changes", changes);
        outcome
    }
}

fn replaces(action: &Action, condition: &Action) -> bool {
    action.supersedes(condition) || action.overrides(condition)
}

/// Refuses a name that a later action gives to another kind, which would make that action fail.
fn check_name_is_free(log: &ActionLog, tick: u32, action: &Action) -> Result<(), ActionError> {
    let Some(name) = action.new_name() else {
        return Ok(());
    };
    let mut later = log.from(ActionStamp::start_of(tick.saturating_add(1)));
    match later.find(|(_, later)| later.new_name() == Some(name)) {
        Some((stamp, _)) => Err(ActionError::NameTakenLater {
            name: name.clone(),
            tick: stamp.tick,
        }),
        None => Ok(()),
    }
}
