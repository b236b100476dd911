//! Taking in a scene, a map or a sheet that has changed on disk.

use bevy::prelude::*;

use super::overrun::check_first_tick;
use super::tuning::Bodies;
use super::{Run, Timeline, When};
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::scene::write::{actions, changes, room};
use crate::sim::replay::{ActionLog, Setup};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reloaded {
    /// The run goes on, with the new values.
    Live,
    Restarted,
}

impl Timeline {
    /// Takes in `new`, which has replaced `old` on disk, and all its values.
    pub fn reload(
        &mut self,
        world: &mut World,
        old: &SceneFile,
        new: SceneFile,
        gesture: u64,
    ) -> Result<Reloaded, SceneError> {
        check_first_tick(&new)?;
        // Undoing anything older would go back to a text without the outside change.
        self.history = default();
        // Saving gives arranged bodies other ids than they have in this run.
        let is_arranged = self
            .tuning_actions(world, Bodies::AsPlaced)
            .any(|(_, action)| action.is_about_bodies());
        if is_arranged || !self.can_become(world, &new) || !has_same_actions(&old.setup, &new.setup)
        {
            return Ok(self.restart_from(world, new, "reload the file"));
        }
        self.morph(world, &new, gesture)?;
        let kinds = self.tuning(world, Bodies::AsPlaced).stage.kinds;
        self.run.quick_controls = new
            .quick_controls
            .as_ref()
            .map(|controls| controls.translated(&new.setup.stage.kinds, &kinds));
        self.run.template = new;
        self.run.template_serial = world.resource::<ActionLog>().next_serial();

        Ok(Reloaded::Live)
    }

    /// Reads the scene's maps and sheets again, and keeps the tuning.
    pub fn reload_sources(
        &mut self,
        world: &mut World,
        gesture: u64,
    ) -> Result<Reloaded, SceneError> {
        let template = room::read_tuned(&self.run.template.text, &self.run.template.origin)?;
        let tuned = self.tuned_scene(world, Bodies::AsSaved)?;
        check_first_tick(&tuned)?;
        if !self.can_become(world, &tuned) {
            let tuned = self.tuned_scene(world, Bodies::AsPlaced)?;
            return Ok(self.restart_from(world, tuned, "reload the map"));
        }
        self.morph(world, &tuned, gesture)?;
        self.run.template = template;
        Ok(Reloaded::Live)
    }

    pub(super) fn restart_from(
        &mut self,
        world: &mut World,
        scene: SceneFile,
        label: &str,
    ) -> Reloaded {
        let log = scene.setup.log.clone();
        self.replace_run(world, Run::of(scene), log, label);
        Reloaded::Restarted
    }

    /// Whether edits at this tick can give the run all the values of `scene`, for good.
    fn can_become(&self, world: &World, scene: &SceneFile) -> bool {
        let due = world.resource::<ActionLog>().due;
        let is_retuned_later = self
            .tuning_actions(world, Bodies::AsPlaced)
            .any(|(stamp, _)| stamp >= due);
        let fixed = |setup: &Setup| {
            let arena = &setup.stage.arena;
            (
                setup.seed,
                setup.tick_rate,
                arena.size,
                arena.cell,
                arena.start,
                setup.stage.goal.is_some(),
            )
        };
        fixed(&self.run.setup) == fixed(&scene.setup)
            && self.run.setup.stage.arena.shapes.unnumbered()
                == scene.setup.stage.arena.shapes.unnumbered()
            && !is_retuned_later
            && !self.has_latecomers()
    }

    /// Edits the run, from now on, to have the values and walls of `scene`.
    fn morph(
        &mut self,
        world: &mut World,
        scene: &SceneFile,
        gesture: u64,
    ) -> Result<(), SceneError> {
        let tuned = self.tuning(world, Bodies::AsPlaced).stage;
        let next_kind = world.resource::<ActionLog>().free_kind_id(world.resource());
        for change in changes::between(&tuned, &scene.setup.painted_stage(), next_kind) {
            self.perform(world, change, gesture, When::Now)
                .map_err(|error| SceneError::new(&scene.origin.name, error))?;
        }
        self.revision += 1;
        Ok(())
    }
}

/// Compared as they are written, because two files may give one kind different ids.
fn has_same_actions(old: &Setup, new: &Setup) -> bool {
    actions::tables(&old.stage, &old.log) == actions::tables(&new.stage, &new.log)
        && old.log.inputs().eq(new.log.inputs())
}
