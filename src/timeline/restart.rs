//! Starting a new run from the document. It reads no file, and gives the run that saving the scene
//! and opening it would give.

use std::sync::Arc;

use bevy::prelude::*;

use super::Timeline;
use super::history::Change;
use super::run::{Run, RunOnly};
use crate::files::error::SceneError;
use crate::scene::LevelEdit;
use crate::scene::SceneFile;
use crate::scene::document::edits::Rebuild;
use crate::sim::body::Controls;

/// What to change in the document besides, which cannot change in the middle of a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Restart {
    pub seed: Option<u64>,
    pub tick_rate: Option<f32>,
}

impl Timeline {
    /// It can be undone. Returns a warning for each spawn that the edits have left no room.
    pub fn restart(&mut self, world: &mut World, restart: Restart) -> Vec<String> {
        let mut scene = SceneFile::clone(&self.scene);
        let mut only = self.run.only.clone();
        if let Some(seed) = restart.seed {
            scene.document.seed = seed;
        }
        if let Some(tick_rate) = restart.tick_rate {
            scene.document.settings.tick_rate = tick_rate;
            only.tick_rate = None;
        }
        let warnings = scene.document.settle();
        self.start_run(world, "restart", scene, only, |start| start);
        warnings
    }

    /// Restarts at a tick rate that the document does not get, as a lesson's step does.
    pub fn restart_at_rate(&mut self, world: &mut World, tick_rate: f32) {
        let only = RunOnly {
            tick_rate: Some(tick_rate),
            ..self.run.only.clone()
        };
        self.start_run(world, "restart", self.settled(), only, |start| start);
    }

    /// Restarts as a run in which these keys have been played, to be watched, scrubbed and taken
    /// over.
    pub fn watch(&mut self, world: &mut World, inputs: Vec<(u32, Controls)>, ticks: u32) {
        let with_keys = |start: SceneFile| start.with_keys(inputs, ticks, None);
        self.start_run(
            world,
            "watch a way",
            self.settled(),
            self.run.only.clone(),
            with_keys,
        );
    }

    /// Makes an edit that needs a new run. Returns the same warnings as [`Self::restart`].
    pub fn rebuild(
        &mut self,
        world: &mut World,
        edit: &Rebuild,
    ) -> Result<Vec<String>, SceneError> {
        let scene = self.scene.rebuilt(edit)?;
        let warnings = scene.warnings.clone();
        self.start_run(
            world,
            edit.describe(),
            scene,
            self.run.only.clone(),
            |start| start,
        );
        Ok(warnings)
    }

    /// Opens, adds, renames or removes a level. Returns the warnings of the level that is then open.
    pub fn edit_levels(
        &mut self,
        world: &mut World,
        edit: &LevelEdit,
    ) -> Result<Vec<String>, SceneError> {
        let scene = self.scene.with_levels_edited(edit)?;
        let warnings = scene.warnings.clone();
        self.start_run(world, edit.describe(), scene, RunOnly::default(), |start| {
            start
        });
        Ok(warnings)
    }

    /// The scene that a restart would run.
    pub fn next_start(&self) -> SceneFile {
        with_conditions(self.settled(), &self.run.only)
    }

    fn settled(&self) -> SceneFile {
        let mut scene = SceneFile::clone(&self.scene);
        scene.document.settle();
        scene
    }

    /// `scene` becomes the document. The run starts from it, with the conditions in `only`, and
    /// with any recording that `add_recording` gives it.
    pub(super) fn start_run(
        &mut self,
        world: &mut World,
        label: &str,
        scene: SceneFile,
        only: RunOnly,
        add_recording: impl FnOnce(SceneFile) -> SceneFile,
    ) {
        let mut run = Run::of(add_recording(with_conditions(scene.clone(), &only)));
        run.only.conditions = only.conditions;
        run.only.tick_rate = only.tick_rate;
        let scene = Change::Scene(Arc::new(scene.without_recording()));
        self.change(world, label, vec![scene, Change::new_run(run)]);
    }
}

fn with_conditions(mut scene: SceneFile, only: &RunOnly) -> SceneFile {
    let document = &mut scene.document;
    document.settings.tick_rate = only.tick_rate.unwrap_or(document.settings.tick_rate);
    if !only.conditions.is_empty() {
        // A condition on a kind or a body that has been removed since no longer matters.
        only.conditions
            .iter()
            .for_each(|condition| _ = document.apply(condition));
        document.settle();
    }
    scene
}
