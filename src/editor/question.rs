//! The questions that need an answer before anything else.

use std::path::PathBuf;

use super::command::{EditorCommand, Output};
use super::file_choice::FileChoice;
use super::sharing::Sharing;
use super::stored_scene::StoredListing;
use crate::files::error::SceneError;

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
    /// Which of these to open.
    Choose {
        among: Vec<PathBuf>,
        changes: Vec<String>,
    },
    /// For the files that this one needs. A page can read only what it is given.
    Missing {
        from: PathBuf,
        files: Vec<PathBuf>,
    },
    /// Why the scene that was asked for at the start is not the one on show.
    #[cfg_attr(
        feature = "app",
        expect(dead_code, reason = "the desktop says so in the terminal")
    )]
    Refused(SceneError),
    /// Whether to open an autosave that was left behind.
    Recover(StoredListing),
    /// Whether this command may delete what is described, for good.
    Delete(String, EditorCommand),
    File(FileChoice),
    /// For a link to open, with what has been typed.
    Link(String),
    Share(Sharing),
}

impl Question {
    pub fn file(output: Option<Output>, typed: String) -> Self {
        Self::File(FileChoice::new(output, typed))
    }
}
