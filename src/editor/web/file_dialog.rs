//! Files that are picked or dropped on the page.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::downloads::Downloads;
use super::page;
use crate::editor::WindowOptions;
use crate::editor::command::EditorCommand;
use crate::editor::editor::EditorState;
use crate::editor::file_choice::FileChoice;
use crate::editor::notices::Notices;
use crate::editor::question::Question;
use crate::files::error::SceneError;
use crate::files::{Files, Memory, zip};
use crate::import::sheet;
use crate::scene::share::{bundle, entry};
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

pub fn plugin(app: &mut App) {
    app.init_resource::<ArrivedFiles>()
        .add_systems(PreUpdate, take_files)
        .add_systems(Last, forget_unopened);
}

/// The page's files as they will be once the scene that has just been given is open. The open scene must not
/// see them before then, because they may have the names of its own files.
#[derive(Resource, Default)]
struct ArrivedFiles(Option<Downloads>);

/// A file whose missing files have been asked for.
struct IncompleteFile {
    path: PathBuf,
    missing: Vec<PathBuf>,
    /// The files that it came among.
    given: Memory,
}

pub fn arrived_files(world: &World) -> Option<Files> {
    world.resource::<ArrivedFiles>().0.clone().map(Files::new)
}

pub fn adopt_arrived_files(world: &mut World) {
    if let Some(downloads) = world.resource_mut::<ArrivedFiles>().0.take() {
        world.insert_resource(downloads);
    }
}

/// Once nothing more is being asked or done, their opening has been refused or cancelled.
fn forget_unopened(mut arrived: ResMut<ArrivedFiles>, editor: Res<EditorState>) {
    if editor.question.is_none() && editor.commands.is_empty() {
        arrived.0 = None;
    }
}

fn take_files(
    mut editor: ResMut<EditorState>,
    downloads: Res<Downloads>,
    mut arrived: ResMut<ArrivedFiles>,
    options: Res<WindowOptions>,
    mut incomplete: Local<Option<IncompleteFile>>,
) {
    if let Some(Question::Missing { from, files }) = &editor.question {
        let given = arrived.0.as_ref().unwrap_or(&downloads).given.clone();
        *incomplete = Some(IncompleteFile {
            path: from.clone(),
            missing: files.clone(),
            given,
        });
    }
    let batch = read_batch(&mut editor.notices);
    if batch.is_empty() || options.is_play_only {
        return;
    }
    editor.question = None;
    let paths: Vec<PathBuf> = batch.iter().map(|(path, _)| path.clone()).collect();
    let name = |path: &PathBuf| path.file_name().map(|name| name.to_ascii_lowercase());
    let is_given = |missing: &PathBuf| paths.iter().any(|path| name(path) == name(missing));
    let completed = incomplete
        .take()
        .filter(|file| file.missing.iter().any(is_given));
    let given = completed
        .as_ref()
        .map_or(&downloads.given, |file| &file.given)
        .copy();
    batch
        .iter()
        .for_each(|(path, bytes)| given.put(path, bytes.clone()));

    if let Some(file) = completed {
        match supply(&given, &file.path, &paths) {
            Ok(()) => editor.send_after_typing(EditorCommand::open(file.path)),
            Err(error) => editor.notices.error(error),
        }
        arrived.0 = Some(Downloads { given });
        return;
    }
    let files = Files::from(given.clone());
    if entry::candidates(&files, &paths, false)
        .iter()
        .all(|path| sheet::is_sheet_file(&files, path))
    {
        // Sheets and tilesets are for the scene that is open.
        batch
            .into_iter()
            .for_each(|(path, bytes)| downloads.given.put(&path, bytes));
        arrived.0 = None;
    } else {
        arrived.0 = Some(Downloads { given });
    }
    editor.send_after_typing(EditorCommand::OpenAmong(paths));
}

/// The files that were picked or dropped together.
fn read_batch(notices: &mut Notices) -> Vec<(PathBuf, Arc<[u8]>)> {
    let mut batch = Vec::new();
    for file in page::take_files() {
        match file.bytes() {
            Some(bytes) => batch.push((PathBuf::from(file.path()), bytes.into())),
            None => notices.error(SceneError::new(
                file.path(),
                format!(
                    "cannot read it, or it is over the limit of {} MB; use a smaller one",
                    MAX_FILE_BYTES >> 20
                ),
            )),
        }
    }
    batch
}

/// Puts files where `needy` will find them: at the top of its bundle, which can read nothing outside it, or of the page's files.
fn supply(given: &Memory, needy: &Path, paths: &[PathBuf]) -> Result<(), SceneError> {
    let files = Files::from(given.clone());
    let zip = bundle::containing(&files, needy);
    let home = zip.map_or(Ok(given.clone()), |zip| bundle::unpack(&files, zip))?;
    for path in paths {
        home.put(
            Path::new(path.file_name().unwrap_or_default()),
            files.read_bytes(path)?,
        );
    }
    if let Some(path) = zip {
        given.put(
            path,
            zip::pack(&home).map_err(|error| SceneError::new(path.display(), error))?,
        );
    }
    Ok(())
}
