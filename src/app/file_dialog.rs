//! Choosing a file in the platform's own dialog, while the window goes on drawing.

use std::path::PathBuf;
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use rfd::AsyncFileDialog;

use super::command::{EditorCommand, Output};
use super::editor::EditorState;
use super::question::Question;
use crate::scene::files;

/// A desktop with no dialog answers as if it were cancelled, but sooner than anybody could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

/// Which file to open, or with an output, to write. Its path can be typed too.
pub struct FileChoice {
    pub output: Option<Output>,
    pub typed: String,
    /// Gives the chosen path, and how long the dialog was up.
    dialog: Option<Task<(Option<PathBuf>, Duration)>>,
    was_shown: bool,
}

impl FileChoice {
    pub fn new(output: Option<Output>, typed: String) -> Self {
        Self { output, typed, dialog: None, was_shown: false }
    }

    pub fn title(&self) -> &'static str {
        match self.output {
            None => "Open a scene, a map or a sprite sheet",
            Some(Output::Scene(_)) => "Save the scene",
            Some(Output::Recording) => "Save a recording of this run",
            Some(Output::Csv(_)) => "Export for a spreadsheet",
        }
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some() || !self.was_shown
    }

    pub fn path(&self) -> PathBuf {
        PathBuf::from(self.typed.trim().trim_matches('"'))
    }

    /// The first is added to a name that has none.
    fn extensions(&self) -> &'static [&'static str] {
        match self.output {
            None => {
                &["toml", "tmx", "tmj", "xml", "json", "ldtk", "txt", "csv", "cub", "png", "aseprite", "ase"]
            }
            Some(Output::Scene(_) | Output::Recording) => &["toml"],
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

    fn show(&self) -> Task<(Option<PathBuf>, Duration)> {
        let (path, began) = (self.path(), Instant::now());
        let dialog = AsyncFileDialog::new()
            .set_title(self.title())
            .add_filter(self.extensions().join(", "), self.extensions());
        let answer = move |file: Option<rfd::FileHandle>| (file.map(PathBuf::from), began.elapsed());
        if self.output.is_none() {
            let picked = dialog.set_directory(path).pick_file();
            return IoTaskPool::get().spawn(async move { answer(picked.await) });
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let picked = dialog.set_directory(files::folder_of(&path)).set_file_name(name).save_file();
        IoTaskPool::get().spawn(async move { answer(picked.await) })
    }
}

/// It takes the whole world so as to run on the main thread, where macOS wants its dialogs.
pub fn attend(world: &mut World) {
    let editor = world.resource_mut::<EditorState>().into_inner();
    let Some(Question::File(choice)) = &mut editor.question else { return };
    if !std::mem::replace(&mut choice.was_shown, true) {
        choice.dialog = Some(choice.show());
    }
    match choice.dialog.as_mut().and_then(check_ready) {
        Some((Some(path), _)) => {
            // The dialog has asked about replacing that very name.
            let was_asked = choice.output.is_some() && path.extension().is_some();
            let command = choice.command(path);
            editor.commands.push(if was_asked { command.confirmed() } else { command });
            editor.question = None;
        }
        Some((None, shown_for)) if shown_for > QUICKEST_CANCEL => editor.question = None,
        Some((None, _)) => choice.dialog = None,
        None => {}
    }
}
