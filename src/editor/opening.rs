//! Opening what the user has picked, dropped or pasted, and asking when it is not plain what they mean.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::command::EditorCommand;
use super::document::Document;
use super::editor::{self, EditorState};
use super::platform;
use super::question::Question;
use crate::files::error::{Cause, SceneError};
use crate::import::loader::Loader;
use crate::import::sheet;
use crate::scene::share::{bundle, entry};
use crate::scene::{Origin, SceneFile};
use crate::sim::params::sheet::Sheet;
use crate::timeline::{Timeline, overrun};

/// Where a file that is opened comes from.
fn outside(world: &World) -> Origin {
    let origin = world.resource::<Timeline>().template().origin.outside();
    Origin {
        files: platform::arrived_files(world).unwrap_or(origin.files.clone()),
        ..origin
    }
}

/// The question whose answer would put this failure to open `name` right.
pub fn question(error: &SceneError, name: &Path, changes: &[String]) -> Option<Question> {
    match &error.cause {
        Cause::UnknownWallLayers(layers)
            if !changes.iter().any(|change| change.contains("wall_layers")) =>
        {
            let layers = layers.iter().map(|layer| (layer.clone(), false)).collect();
            Some(Question::Layers {
                map: name.to_owned(),
                changes: changes.to_vec(),
                layers,
            })
        }
        Cause::SeveralScenes(among) => Some(Question::Choose {
            among: among.clone(),
            changes: changes.to_vec(),
        }),
        _ => None,
    }
}

pub fn open(world: &mut World, name: &Path, changes: Vec<String>) -> Result<(), SceneError> {
    let beside = outside(world);
    let was_given = !beside.files.lasts()
        && beside
            .files
            .is_file(bundle::containing(&beside.files, name).unwrap_or(name));
    let ask_for = |files: Vec<PathBuf>| {
        (was_given && !files.is_empty()).then(|| Question::Missing {
            from: name.to_owned(),
            files,
        })
    };
    world.resource_mut::<EditorState>().question = match SceneFile::open(name, &changes, &beside) {
        Ok(scene) => {
            overrun::check_first_tick(&scene)?;
            let missing = scene.missing_sources();
            platform::adopt_arrived_files(world);
            editor::show(world, scene);
            editor::note_recent(world, name);
            world.resource_mut::<Document>().changes = changes;
            ask_for(missing)
        }
        Err(error) => {
            let missing = if let Cause::Missing(path) = &error.cause {
                vec![path.clone()]
            } else {
                Vec::new()
            };
            Some(
                ask_for(missing)
                    .or(question(&error, name, &changes))
                    .ok_or(error)?,
            )
        }
    };
    Ok(())
}

/// Of several files, the one that the others serve is opened.
pub fn open_among(world: &mut World, paths: Vec<PathBuf>) -> Result<(), SceneError> {
    let files = outside(world).files;
    let mut candidates = entry::candidates(&files, &paths, false);
    // One that is nothing we read still deserves to be told what it is.
    if candidates.is_empty() && paths.len() == 1 {
        candidates = paths;
    }
    let mut editor = world.resource_mut::<EditorState>();
    if candidates.len() > 1 {
        editor.question = Some(Question::Choose {
            among: candidates,
            changes: Vec::new(),
        });
    } else {
        editor
            .commands
            .push(EditorCommand::open(entry::only(candidates, Path::new(""))?));
    }
    Ok(())
}

pub fn is_sheet(world: &World, path: &Path) -> bool {
    sheet::is_sheet_file(&outside(world).files, path)
}

/// Reads one of the user's sheets for the open scene. If that is in a package, the sheet is copied in.
pub fn load_sheet(world: &mut World, path: &Path) -> Result<std::sync::Arc<Sheet>, SceneError> {
    let origin = world.resource::<Timeline>().template().origin.clone();
    let path = match &origin.package {
        Some(package) => package.adopt_sheet(path, &origin.folder)?,
        None => path.to_owned(),
    };
    let mut loader = Loader::new(&origin.files);
    let sheet = sheet::load(
        &origin.files.relative(&origin.folder, &path),
        &origin.folder,
        &mut loader,
    )?;
    world
        .resource_mut::<EditorState>()
        .notices
        .warn(&loader.warnings);
    Ok(sheet)
}
