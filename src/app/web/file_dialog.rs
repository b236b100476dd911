//! Files that are picked or dropped on the page.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::downloads::Downloads;
use super::page;
use crate::app::WindowOptions;
use crate::app::command::EditorCommand;
use crate::app::editor::EditorState;
use crate::app::file_choice::FileChoice;
use crate::app::question::Question;
use crate::scene::error::SceneError;
use crate::scene::files::{Files, Memory, zip};
use crate::scene::share::bundle;
use crate::sim::limits::MAX_FILE_BYTES;

/// The browser has a dialog for opening, and none for saving.
pub fn attend(mut editor: ResMut<EditorState>) {
    if editor
        .question
        .take_if(|question| matches!(question, Question::File(FileChoice { output: None, .. })))
        .is_some()
    {
        page::pick_files();
    }
}

/// `needy` is the file whose missing files were last asked for, with their names.
pub fn take_files(
    mut editor: ResMut<EditorState>,
    downloads: Res<Downloads>,
    options: Res<WindowOptions>,
    mut needy: Local<Option<(PathBuf, Vec<PathBuf>)>>,
) {
    if let Some(Question::Missing { from, files }) = &editor.question {
        *needy = Some((from.clone(), files.clone()));
    }
    let mut paths = Vec::new();
    for file in page::take_files().into_iter().filter(|_| !options.is_play_only) {
        let path = PathBuf::from(file.path());
        match file.bytes() {
            Some(bytes) => {
                downloads.given.put(&path, bytes);
                paths.push(path);
            }
            None => editor.notices.error(SceneError::new(
                path.display(),
                format!(
                    "cannot read it, or it is over the limit of {} MB; use a smaller one",
                    MAX_FILE_BYTES >> 20
                ),
            )),
        }
    }
    if paths.is_empty() {
        return;
    }
    let name = |path: &PathBuf| path.file_name().map(|name| name.to_ascii_lowercase());
    let answers =
        |missing: &[PathBuf]| paths.iter().any(|path| missing.iter().any(|own| name(own) == name(path)));
    editor.question = None;
    match needy.take().filter(|(_, missing)| answers(missing)) {
        Some((from, _)) => match supply(&downloads.given, &from, &paths) {
            Ok(()) => editor.commands.push(EditorCommand::open(from)),
            Err(error) => editor.notices.error(error),
        },
        None => editor.commands.push(EditorCommand::OpenAmong(paths)),
    }
}

/// Puts files where `needy` will find them: at the top of its bundle, which can read nothing outside it, or of the page's files.
fn supply(given: &Memory, needy: &Path, paths: &[PathBuf]) -> Result<(), SceneError> {
    let files = Files::from(given.clone());
    let zip = bundle::containing(&files, needy);
    let home = zip.map_or(Ok(given.clone()), |zip| bundle::unpack(&files, zip))?;
    for path in paths {
        home.put(Path::new(path.file_name().unwrap_or_default()), files.read_bytes(path)?);
    }
    if let Some(path) = zip {
        given.put(path, zip::pack(&home).map_err(|error| SceneError::new(path.display(), error))?);
    }
    Ok(())
}
