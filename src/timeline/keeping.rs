//! A run as text to keep: its tuning, or a recording of all of it.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

use super::{Timeline, When};
use crate::scene::error::SceneError;
use crate::scene::write::tuning;
use crate::scene::write::{changes, recording};
use crate::scene::{Recorded, SceneFile, read};
use crate::sim::door::action::{Action, Owner};
use crate::sim::door::script::{Script, Stamp};
use crate::sim::sprite::SpriteAnim;
use crate::sim::stage::Stage;

/// Which of the bodies that were added and cleared by hand to keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bodies {
    AsPlaced,
    AsSaved,
}

fn changes_cast(action: &Action) -> bool {
    matches!(action, Action::Spawn(_) | Action::Clear(_) | Action::Remove(Owner::Body(_)))
}

impl Timeline {
    /// The actions that belong in a saved scene, from a serial on.
    fn tuning_since(world: &World, serial: u64) -> impl Iterator<Item = (Stamp, &Arc<Action>)> {
        let script = world.resource::<Script>();
        script.iter().filter(move |(stamp, action)| {
            stamp.serial >= serial && (action.is_tuning() || changes_cast(action))
        })
    }

    /// The opening stage with all of the user's tuning and none of the scene's own later edits, and
    /// the actions that went into it. One that an edit in its past has spoilt did nothing, and is left out.
    fn tuning<'w>(&self, world: &'w World) -> (Stage, Vec<(Stamp, &'w Arc<Action>)>) {
        let setup = &self.run.scene.setup;
        let mut stage = setup.painted_stage();
        let done =
            Self::tuning_since(world, setup.script.next_serial()).filter(|(_, action)| match &***action {
                Action::Spawn(spawn) => stage.kinds.id_of(&spawn.kind).is_some(),
                action => stage.attempt(action),
            });
        let done = done.collect();
        (stage, done)
    }

    /// The scene's text with the tuning written in.
    pub fn tuned_text(&self, world: &World, bodies: Bodies) -> Result<String, SceneError> {
        let is_kept = |stamp: &Stamp, action: &Action| {
            bodies == Bodies::AsPlaced || stamp.serial < self.run.saved_serial || !changes_cast(action)
        };
        let mut asked = Self::tuning_since(world, self.run.template_serial);
        if self.has_late_kinds() && asked.any(|(stamp, action)| is_kept(&stamp, action)) {
            return recording::text(
                &self.run.scene,
                world.resource(),
                Recorded { ticks: self.run.end, hash: None },
            );
        }
        let (stage, mut done) = self.tuning(world);
        done.retain(|(stamp, action)| stamp.serial >= self.run.template_serial && is_kept(stamp, action));
        tuning::tuned(&self.run.template, &stage, done.into_iter().map(|(_, action)| &**action))
    }

    /// Whether the scene's own actions make or rename kinds. Those have no table to hold their
    /// values, so the tuning of such a scene is saved as actions too.
    fn has_late_kinds(&self) -> bool {
        self.run
            .scene
            .setup
            .script
            .iter()
            .any(|(_, action)| matches!(**action, Action::NewKind { .. } | Action::RenameKind { .. }))
    }

    /// From now on, a restart keeps the bodies that have been placed so far.
    pub fn note_saved(&mut self, world: &World) {
        self.run.saved_serial = world.resource::<Script>().next_serial();
    }

    /// [`Self::tuned_text`], read back.
    pub fn tuned_scene(&self, world: &World, bodies: Bodies) -> Result<SceneFile, SceneError> {
        tuning::read_tuned(&self.tuned_text(world, bodies)?, &self.run.template.origin)
    }

    /// The whole run, up to the furthest tick played, wherever the user is now.
    pub fn recording(&self, world: &World) -> Result<SceneFile, SceneError> {
        let ticks = self.run.end;
        let mut replay = self.preview(world, ticks, ticks).start();
        while replay.tick() < ticks {
            replay.step();
        }
        let text = recording::text(
            &self.run.scene,
            world.resource(),
            Recorded { ticks, hash: Some(replay.hash()) },
        )?;
        read::scene(&text, self.run.scene.origin.clone())
    }

    /// What to tell the user if the world is at the end of an unchanged recording, and differs.
    pub fn replay_complaint(&self, world: &World) -> Option<String> {
        let scene = &self.run.scene;
        let recorded = scene
            .recorded
            .filter(|recorded| recorded.ticks == world.resource::<crate::sim::tick::Clock>().tick)?;
        let is_unchanged = world.resource::<Script>().iter().eq(scene.setup.script.iter());
        is_unchanged.then(|| recorded.complaint(crate::sim::state::hash(world)))?
    }

    /// Takes in `new`, which has replaced `old` on disk, and all its values. Returns whether
    /// that took a restart.
    pub fn reload(
        &mut self,
        world: &mut World,
        old: &SceneFile,
        new: SceneFile,
        gesture: u64,
    ) -> Result<bool, SceneError> {
        // Undoing anything older would go back to a text without the outside change.
        self.history = default();
        if !self.can_become(world, &new) || !old.setup.script.iter().eq(new.setup.script.iter()) {
            self.restart(world, new, "reload the file");
            return Ok(true);
        }
        self.morph(world, &new, gesture)?;
        (self.run.template, self.run.template_serial) = (new, world.resource::<Script>().next_serial());
        Ok(false)
    }

    /// Reads the scene's maps and sheets again, and keeps the tuning. Returns whether that took a
    /// restart.
    pub fn reload_sources(&mut self, world: &mut World, gesture: u64) -> Result<bool, SceneError> {
        let template = tuning::read_tuned(&self.run.template.text, &self.run.template.origin)?;
        let tuned = self.tuned_scene(world, Bodies::AsSaved)?;
        if !self.can_become(world, &tuned) {
            let tuned = self.tuned_scene(world, Bodies::AsPlaced)?;
            self.restart(world, tuned, "reload the map");
            return Ok(true);
        }
        self.morph(world, &tuned, gesture)?;
        self.run.template = template;
        Ok(false)
    }

    /// Whether edits at this tick can give the run all the values of `scene`, for good.
    fn can_become(&self, world: &World, scene: &SceneFile) -> bool {
        let due = world.resource::<Script>().due;
        let is_retuned_later = Self::tuning_since(world, self.run.scene.setup.script.next_serial())
            .any(|(stamp, _)| stamp >= due);
        let frame = |scene: &SceneFile| {
            let (setup, arena) = (&scene.setup, &scene.setup.stage.arena);
            (setup.seed, setup.tick_rate, arena.size, arena.cell, arena.start, setup.stage.goal.is_some())
        };
        frame(&self.run.scene) == frame(scene) && !is_retuned_later && !self.has_late_kinds()
    }

    /// Edits the run, from now on, to have the values and walls of `scene`.
    fn morph(&mut self, world: &mut World, scene: &SceneFile, gesture: u64) -> Result<(), SceneError> {
        for change in changes::between(&self.tuning(world).0, &scene.setup.painted_stage()) {
            self.perform(world, change, gesture, When::Now)
                .map_err(|message| SceneError::new(&scene.origin.name, message))?;
        }
        self.revision += 1;
        Ok(())
    }

    /// The files of the sheets that kinds wear now, which may be newer than the scene's text.
    pub fn sheet_files(&self, world: &World) -> Vec<PathBuf> {
        let sprites = world.resource::<Stage>().kinds.iter().filter_map(|(_, kind)| kind.get::<SpriteAnim>());
        sprites.flat_map(|sprite| sprite.art.sheet.files.iter().cloned()).collect()
    }
}
