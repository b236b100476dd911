//! Taking in a scene, a map or a sheet that has changed on disk.

use std::sync::Arc;

use bevy::prelude::*;

use super::history::{Change, Step};
use super::run::RunOnly;
use super::{Timeline, When, differences};
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::scene::document::Document;
use crate::sim::replay::{Action, ActionLog, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reloaded {
    /// The run goes on, with the new values.
    Live,
    Restarted,
}

impl Timeline {
    /// Makes `new` the document, as a step that can be undone. For the run to go on, `new` must
    /// have been read with `ReadOptions::in_place_of` the current scene.
    pub fn reload(&mut self, world: &mut World, new: SceneFile) -> Result<Reloaded, SceneError> {
        /// No drag ever counts this far.
        const GESTURE: u64 = u64::MAX;
        const LABEL: &str = "reload the file";

        new.check_first_tick()?;
        let edits = differences::between(
            &self.document().painted_stage(),
            &new.document.painted_stage(),
        );
        let mut stage = world.resource::<Stage>().clone();
        let is_live = new.recording.is_none()
            && starts_alike(self.document(), &new.document)
            && !self.has_later_edits(world)
            && edits.iter().all(|edit| stage.attempt(edit));
        if !is_live {
            self.start_run(world, LABEL, new, RunOnly::default(), |start| start);
            return Ok(Reloaded::Restarted);
        }
        let changes = vec![self.swap(world, Change::Scene(Arc::new(new)))];
        self.history.push(Step {
            label: LABEL.to_owned(),
            gesture: Some(GESTURE),
            changes,
        });
        let outcome = edits
            .into_iter()
            .try_for_each(|edit| self.log(world, edit, GESTURE, When::Now).map(drop));
        if let Some(step) = self.history.done.back_mut() {
            step.gesture = None;
        }
        outcome.map_err(|error| SceneError::new(&self.scene.origin.name, error))?;
        Ok(Reloaded::Live)
    }

    /// Whether the run has been rewound past an edit, which would undo the reload on being reached.
    fn has_later_edits(&self, world: &World) -> bool {
        let log = world.resource::<ActionLog>();
        let is_edit = |stamp| self.run.is_users(stamp) || self.run.only.unkept.contains(&stamp);
        log.from(log.due)
            .any(|(stamp, action)| action.is_design() && is_edit(stamp))
    }
}

/// Whether the two agree in all that no action can change.
fn starts_alike(old: &Document, new: &Document) -> bool {
    let fixed = |document: &Document| {
        let arena = &document.level.arena;
        let has_goal = document.level.goal.is_some();
        (
            document.seed,
            document.settings.tick_rate,
            arena.size,
            arena.cell,
            arena.start,
            has_goal,
        )
    };
    let script = |document: &Document| -> Vec<(u32, Arc<Action>)> {
        let entries = document.level.script.iter();
        let is_painted_wall = |(tick, action): &(u32, Arc<Action>)| {
            *tick == 0 && matches!(**action, Action::Paint { .. })
        };
        entries
            .map(|entry| (entry.tick, entry.action.clone()))
            .filter(|entry| !is_painted_wall(entry))
            .collect()
    };
    old.level.name == new.level.name
        && fixed(old) == fixed(new)
        && old.level.arena.shapes.unnumbered() == new.level.arena.shapes.unnumbered()
        && script(old) == script(new)
        && old.level.script.inputs == new.level.script.inputs
}
