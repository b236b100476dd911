//! The changes to a scene that are not actions. Each is one step of undo.

use bevy::prelude::*;

use super::Timeline;
use super::history::Change;
use super::tuning::Bodies;
use crate::scene::error::SceneError;
use crate::scene::read;
use crate::scene::write::edits::{Presentation, Rebuild};
use crate::sim::actions::ActionLog;

impl Timeline {
    pub fn present(&mut self, world: &mut World, edit: Presentation) -> Result<(), SceneError> {
        let (label, template) = (edit.describe(), edit.apply(&self.run.template)?);
        self.change(world, Change::Template(Box::new(template)), label);
        Ok(())
    }

    /// Restarts, with the tuning and every body that has been placed.
    pub fn rebuild(&mut self, world: &mut World, edit: &Rebuild) -> Result<(), SceneError> {
        let tuned = self.tuned_scene(world, Bodies::AsPlaced)?;
        // The text is in no file yet, so its lines would mean nothing to the user.
        let rebuilt = read::scene(&edit.apply(&tuned)?, tuned.origin)
            .map_err(|error| SceneError { line: None, ..error })?;
        self.restart_from(world, rebuilt, edit.describe());
        Ok(())
    }

    /// Makes every change to a body so far part of the scene.
    pub fn keep(&mut self, world: &mut World) {
        self.change(
            world,
            Change::Kept(world.resource::<ActionLog>().next_serial()),
            "keep this run's changes",
        );
    }
}
