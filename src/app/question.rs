//! The questions that need an answer before anything else.

use std::path::PathBuf;

use super::autosave::Orphan;
use super::command::{EditorCommand, Output};
use super::file_dialog::FileChoice;
use crate::scene::error::{Cause, SceneError};

pub enum Question {
    /// Whether to save before this command.
    Unsaved(EditorCommand),
    /// Whether this command may replace that file.
    Overwrite(PathBuf, EditorCommand),
    /// The file has changed on disk, and there are unsaved edits here.
    Conflict,
    /// Which layers of a map are walls, with the ones ticked so far.
    Layers {
        map: PathBuf,
        changes: Vec<String>,
        layers: Vec<(String, bool)>,
    },
    Recover(Orphan),
    File(FileChoice),
}

impl Question {
    pub fn file(output: Option<Output>, typed: String) -> Self {
        Self::File(FileChoice::new(output, typed))
    }
}

/// The layers that a map's walls could be, unless `changes` have named some already.
pub fn layers_to_choose<'a>(error: &'a SceneError, changes: &[String]) -> Option<&'a [String]> {
    let Cause::UnknownWallLayers(layers) = &error.cause else { return None };
    (!changes.iter().any(|change| change.contains("wall_layers"))).then_some(layers)
}
