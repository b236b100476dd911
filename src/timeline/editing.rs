//! The changes to a scene that are not actions. Each is one step of undo.

use bevy::prelude::*;

use super::Timeline;
use super::history::Change;
use super::overrun::check_first_tick;
use super::tuning::Bodies;
use crate::files::error::SceneError;
use crate::scene::quick_controls::QuickControls;
use crate::scene::read;
use crate::scene::write::edits::{Presentation, Rebuild};
use crate::sim::replay::{ActionLog, Stage};

impl Timeline {
    pub fn present(&mut self, world: &mut World, edit: Presentation) -> Result<(), SceneError> {
        let (label, template) = (edit.describe(), edit.apply(&self.run.template)?);
        self.change(world, Change::Template(Box::new(template)), label);
        Ok(())
    }

    /// What stands at the top of the panel. A lesson that chooses nothing has its own sliders there instead.
    pub fn quick_controls(&self, world: &World) -> QuickControls {
        match &self.run.quick_controls {
            Some(chosen) => chosen.clone(),
            None if self.run.template.lesson.is_some() => QuickControls::default(),
            None => QuickControls::guess(&world.resource::<Stage>().kinds),
        }
    }

    pub fn choose_quick_controls(&mut self, world: &mut World, controls: QuickControls) {
        self.change(
            world,
            Change::QuickControls(Some(controls)),
            "change the top of the panel",
        );
    }

    /// Restarts, with the tuning and every body that has been placed.
    pub fn rebuild(&mut self, world: &mut World, edit: &Rebuild) -> Result<(), SceneError> {
        let tuned = self.tuned_scene(world, Bodies::AsPlaced)?;
        // The text is in no file yet, so its lines would mean nothing to the user.
        let rebuilt =
            read::scene(&edit.apply(&tuned)?, tuned.origin).map_err(|error| SceneError {
                line: None,
                ..error
            })?;
        check_first_tick(&rebuilt)?;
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
