//! Choosing a file in the platform's own dialog, while the window goes on drawing.

use std::path::PathBuf;
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use rfd::AsyncFileDialog;

use crate::editor::editor::EditorState;
use crate::editor::file_choice::FileChoice;
use crate::editor::question::Question;
use crate::files;

/// A desktop with no dialog answers as if it were cancelled, but sooner than anybody could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

/// Gives the chosen path, and how long the dialog was up.
type Dialog = Task<(Option<PathBuf>, Duration)>;

fn show(choice: &FileChoice) -> Dialog {
    let (path, began) = (choice.path(), Instant::now());
    let dialog = AsyncFileDialog::new()
        .set_title(choice.title())
        .add_filter(choice.extensions().join(", "), &choice.extensions());
    let answer = move |file: Option<rfd::FileHandle>| (file.map(PathBuf::from), began.elapsed());
    if choice.output.is_none() {
        let picked = dialog.set_directory(path).pick_file();
        return IoTaskPool::get().spawn(async move { answer(picked.await) });
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let picked = dialog
        .set_directory(files::folder_of(&path))
        .set_file_name(name)
        .save_file();
    IoTaskPool::get().spawn(async move { answer(picked.await) })
}

/// It takes the whole world so as to run on the main thread, where macOS wants its dialogs.
pub fn attend(world: &mut World, mut dialog: Local<Option<Dialog>>) {
    let editor = world.resource_mut::<EditorState>().into_inner();
    let Some(Question::File(
        choice @ FileChoice {
            has_dialog: true, ..
        },
    )) = &mut editor.question
    else {
        *dialog = None;
        return;
    };
    let Some((picked, shown_for)) = check_ready(dialog.get_or_insert_with(|| show(choice))) else {
        return;
    };
    *dialog = None;
    match picked {
        Some(path) => {
            // The dialog has asked about replacing that very name.
            let was_asked = choice.output.is_some() && !choice.lacks_extension(&path);
            let command = choice.command(path);
            editor.commands.push(if was_asked {
                command.confirmed()
            } else {
                command
            });
            editor.question = None;
        }
        None if shown_for > QUICKEST_CANCEL => editor.question = None,
        None => choice.has_dialog = false,
    }
}
