//! Telling the tuning in a run's log from its play.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;

use super::{Run, Timeline};
use crate::scene::tuning::{CastChange, Tuning};
use crate::sim::replay::{Action, ActionLog, ActionStamp, Owner};

/// Which of the bodies that were added and removed after tick 0 to keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bodies {
    AsPlaced,
    AsSaved,
}

fn adds_or_removes_bodies(action: &Action) -> bool {
    matches!(
        action,
        Action::Spawn(_) | Action::Clear(_) | Action::Remove(Owner::Body(_))
    )
}

impl Run {
    /// What the run began with, before any action.
    pub(super) fn opening_tuning(&self) -> Tuning {
        Tuning {
            stage: self.setup.painted_stage(),
            cast: Vec::new(),
            quick_controls: self.quick_controls.clone(),
            seed: self.setup.seed,
            tick_rate: self.setup.tick_rate,
        }
    }
}

impl Timeline {
    /// Whether an action of the user's belongs in a saved scene.
    pub(super) fn is_kept(&self, stamp: ActionStamp, action: &Action, bodies: Bodies) -> bool {
        let is_saved = bodies == Bodies::AsPlaced || stamp.serial < self.run.saved_serial;
        let is_layout = stamp.tick == 0
            || stamp.serial < self.run.kept_serial
            || is_saved && adds_or_removes_bodies(action);
        action.is_tuning() || action.is_about_bodies() && is_layout
    }

    /// How many bodies or spawns have changes that a restart would drop.
    pub fn run_only_changes(&self, world: &World) -> usize {
        let first_own = self.run.setup.log.next_serial();
        let own = world
            .resource::<ActionLog>()
            .from(ActionStamp::start_of(1))
            .filter(|(stamp, _)| stamp.serial >= first_own);
        let dropped = own.filter(|(stamp, action)| {
            action.is_about_bodies() && !self.is_kept(*stamp, action, Bodies::AsSaved)
        });
        dropped
            .map(|(stamp, action)| action.body().ok_or(stamp))
            .collect::<BTreeSet<_>>()
            .len()
    }

    /// The user's own actions that belong in a saved scene.
    pub(super) fn tuning_actions<'w>(
        &self,
        world: &'w World,
        bodies: Bodies,
    ) -> impl Iterator<Item = (ActionStamp, &'w Arc<Action>)> {
        let first_own = self.run.setup.log.next_serial();
        let own = world
            .resource::<ActionLog>()
            .iter()
            .filter(move |(stamp, _)| stamp.serial >= first_own);
        own.filter(move |(stamp, action)| self.is_kept(*stamp, action, bodies))
    }

    /// All of the user's tuning, and none of the scene's own later edits. An action that an edit in
    /// its past has spoilt did nothing, and is left out.
    pub(super) fn tuning(&self, world: &World, bodies: Bodies) -> Tuning {
        let mut tuning = self.run.opening_tuning();
        for (stamp, action) in self.tuning_actions(world, bodies) {
            let change = CastChange::of(action, &tuning.stage.kinds);
            let works = match &**action {
                Action::Spawn(spawn) => tuning.stage.kinds.get(spawn.kind).is_ok(),
                action => tuning.stage.attempt(action),
            };
            if !works || stamp.serial < self.run.template_serial {
                continue;
            }
            if let Action::Clear(kind) = **action {
                tuning.cast.retain(
                    |made| !matches!(made, CastChange::Arranged(Action::Spawn(own)) if own.kind == kind),
                );
            }
            // A drag in the middle of a run is one move in each tick.
            tuning.cast.pop_if(
                |last| matches!(last, CastChange::Arranged(earlier) if action.overrides(earlier)),
            );
            tuning.cast.extend(change);
        }
        tuning
    }

    /// Whether the scene's own actions make or rename kinds, or make walls, zones or rules. The stage that a run
    /// begins with cannot hold their values, so the tuning of such a scene is kept as actions too.
    pub(super) fn has_latecomers(&self) -> bool {
        self.run.setup.log.iter().any(|(_, action)| {
            action.new_name().is_some() || matches!(**action, Action::AddElement(..))
        })
    }
}
