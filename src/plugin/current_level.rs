//! The scene that a game is running, which the tuning panel edits and saves.

use bevy::prelude::*;

use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::sim::body::NextId;
use crate::sim::replay::{self, Action, ActionError};

#[derive(Resource, Default)]
pub struct CurrentLevel {
    /// With the panel's edits, and none of what has happened in the game.
    pub scene: Option<SceneFile>,
}

impl CurrentLevel {
    /// Makes an edit in the running game and in its document.
    pub fn edit(world: &mut World, mut action: Action) -> Result<(), ActionError> {
        // These bodies are numbered like the game's own, and like those they are not saved.
        if let Action::Spawn(spawn) = &mut action {
            spawn.first_id = world.resource_mut::<NextId>().take(spawn.count);
            return replay::apply(world, &action);
        }
        replay::apply(world, &action)?;
        let Some(scene) = &mut world.resource_mut::<Self>().into_inner().scene else {
            return Ok(());
        };
        if let Some(recording) = &mut scene.recording {
            recording.hash = None;
        }
        scene.document.apply(&action)
    }

    /// Saves the document to its file. If another program has changed that, it saves beside it.
    pub fn save(world: &mut World) -> Result<(), SceneError> {
        world.resource_scope(|world, mut level: Mut<Self>| {
            let Some(scene) = &mut level.scene else {
                return Ok(());
            };
            let Some(path) = scene.origin.path.clone() else {
                return Ok(());
            };
            // The game may have registered behaviours since it read the scene.
            scene.origin = scene.origin.clone().with_registry(world.resource());
            if scene.origin.is_unchanged() {
                scene.origin = scene.save(&path)?.origin;
                return Ok(());
            }
            let beside = path.with_extension("tuned.toml");
            scene.save(&beside)?;
            let message = format!(
                "it has changed since the game read it, so the tuning went to {} instead",
                beside.display()
            );
            Err(SceneError::new(path.display(), message))
        })
    }
}
