//! Saving what was tuned in a game into its scene file.

use bevy::prelude::*;

use super::CurrentLevel;
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::scene::tuning::Tuning;
use crate::scene::write::{room, tuning};
use crate::sim::replay::Stage;

impl CurrentLevel {
    /// It never writes over a change that another program has made, but beside it.
    pub fn save(world: &mut World) -> Result<(), SceneError> {
        let level = world.resource::<Self>();
        let Some((scene, path)) = level
            .scene
            .as_ref()
            .and_then(|scene| Some((scene, scene.origin.path.as_ref()?)))
        else {
            return Ok(());
        };
        // The game may have registered behaviours since it read the scene.
        let scene = SceneFile {
            origin: scene.origin.clone().with_registry(world.resource()),
            ..scene.clone()
        };
        let tuning = Tuning {
            stage: world.resource::<Stage>().clone(),
            cast: level.cast.clone(),
            quick_controls: level.quick_controls.clone(),
            seed: scene.setup.seed,
            tick_rate: scene.setup.tick_rate,
        };
        let tuned = room::read_tuned(&tuning::tuned(&scene, &tuning)?, &scene.origin)?;
        if !scene.origin.is_unchanged() {
            let beside = path.with_extension("tuned.toml");
            scene.origin.files.write(&beside, tuned.text.as_bytes())?;
            let message = format!(
                "it has changed since the game read it, so the tuning went to {} instead",
                beside.display()
            );
            return Err(SceneError::new(path.display(), message));
        }
        let saved = tuned.save(path)?;
        world.insert_resource(Self {
            scene: Some(saved),
            cast: Vec::new(),
            quick_controls: tuning.quick_controls,
        });
        Ok(())
    }
}
