//! Which file to open, or with an output, to write.

use std::path::PathBuf;

use super::command::{EditorCommand, Output};

pub struct FileChoice {
    pub output: Option<Output>,
    /// Its path can be typed too.
    pub typed: String,
    /// Until the platform turns out to have none.
    pub has_dialog: bool,
}

impl FileChoice {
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
    pub fn extensions(&self) -> &'static [&'static str] {
        match self.output {
            None => &[
                "toml", "zip", "tmx", "tmj", "xml", "json", "ldtk", "txt", "csv", "cub", "png", "aseprite",
                "ase",
            ],
            Some(Output::Scene(_) | Output::Recording) if self.typed.ends_with(".zip") => &["zip", "toml"],
            Some(Output::Scene(_) | Output::Recording) => &["toml", "zip"],
            Some(Output::Bundle(_)) => &["zip"],
            Some(Output::Csv(_)) => &["csv"],
        }
    }

    pub fn command(&self, mut path: PathBuf) -> EditorCommand {
        let Some(output) = &self.output else { return EditorCommand::open(path) };
        if path.extension().is_none() {
            path.set_extension(self.extensions()[0]);
        }
        EditorCommand::Write(output.clone(), path)
    }
}
