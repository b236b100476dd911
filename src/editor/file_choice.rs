//! Which file to open, or with an output, to write.

use std::path::{Path, PathBuf};

use super::command::{EditorCommand, Output};
use crate::files;
use crate::import::image;

pub struct FileChoice {
    pub output: Option<Output>,
    /// Its path can be typed too.
    pub typed: String,
    /// Until the platform turns out to have none.
    pub has_dialog: bool,
    /// The suggested name was a bundle's, because the scene's maps and art are in one.
    prefers_bundle: bool,
}

/// The endings of the files that can be opened.
fn known_extensions() -> Vec<&'static str> {
    let others = [
        "toml", "zip", "tmx", "tmj", "xml", "json", "ldtk", "txt", "csv", "cub", "aseprite", "ase",
    ];
    [&others[..], &image::EXTENSIONS[..]].concat()
}

impl FileChoice {
    pub fn new(output: Option<Output>, suggested: String) -> Self {
        Self {
            output,
            prefers_bundle: suggested.ends_with(".zip"),
            typed: suggested,
            has_dialog: true,
        }
    }

    pub fn title(&self) -> &'static str {
        match self.output {
            None => "Open a scene, a bundle, a map or a sprite sheet",
            Some(Output::Scene(_)) => "Save the scene",
            Some(Output::Recording) => "Save a recording of this run",
            Some(Output::Bundle(_)) => "Save a bundle, with the maps and the art",
            Some(Output::Csv(_)) => "Export for a spreadsheet",
        }
    }

    pub fn path(&self) -> PathBuf {
        PathBuf::from(self.typed.trim().trim_matches('"'))
    }

    /// The first is added to a name that has none.
    pub fn extensions(&self) -> Vec<&'static str> {
        match self.output {
            None => known_extensions(),
            Some(Output::Scene(_) | Output::Recording) if self.prefers_bundle => {
                vec!["zip", "toml"]
            }
            Some(Output::Scene(_) | Output::Recording) => vec!["toml", "zip"],
            Some(Output::Bundle(_)) => vec!["zip"],
            Some(Output::Csv(_)) => vec!["csv"],
        }
    }

    /// Whether [`Self::command`] adds an ending to this path. The dot in `level 1.2` begins none.
    pub fn lacks_extension(&self, path: &Path) -> bool {
        self.output.is_some() && !files::has_extension(path, &known_extensions())
    }

    pub fn command(&self, mut path: PathBuf) -> EditorCommand {
        let Some(output) = &self.output else {
            return EditorCommand::open(path);
        };
        if self.lacks_extension(&path) {
            path.add_extension(self.extensions()[0]);
        }
        EditorCommand::Write(output.clone(), path)
    }
}
