//! Files that are picked or dropped on the page.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::downloads::Downloads;
use super::page;
use crate::editor::document::{self, ArrivedFiles, FileChoice, MissingFiles};
use crate::editor::shell::dialog::{self, Dialog};
use crate::editor::shell::{
    FrameSet, Notices, RequestExt, Requests, SceneOpened, Screen, WindowOptions,
};
use crate::files::error::SceneError;
use crate::files::{Files, Memory, zip};
use crate::import::sheet;
use crate::scene::share::{bundle, entry};
use crate::sim::limits::MAX_FILE_BYTES;

pub fn plugin(app: &mut App) {
    let take_files = (note_missing_files, take_files, offer_to_open).chain();
    app.init_resource::<Arrivals>()
        .add_observer(adopt_arrivals)
        .add_systems(PreUpdate, take_files)
        .add_systems(RunFixedMainLoop, pick_files.in_set(FrameSet::Poll))
        .add_systems(Last, (forget_unopened, allow_opening));
}

#[derive(Resource, Default)]
struct Arrivals {
    /// The page's files as they will be once the scene that has just been given is open.
    pending: Option<Downloads>,
    incomplete: Option<IncompleteFile>,
}

/// A file whose missing files have been asked for.
struct IncompleteFile {
    /// Several are the maps of one game.
    paths: Vec<PathBuf>,
    missing: Vec<PathBuf>,
    /// The files that it came among.
    given: Memory,
}

/// The browser has a dialog for opening, and none for saving. The tap has usually opened it already.
fn pick_files(choice: Single<&FileChoice>, mut commands: Commands) {
    if !choice.is_for_saving {
        dialog::close(&mut commands);
        page::pick_files();
    }
}

fn allow_opening(screen: Res<Screen>, options: Res<WindowOptions>) {
    page::allow_opening(!screen.is_typing && !options.is_play_only);
}

fn offer_to_open(arrivals: Res<Arrivals>, mut arrived: ResMut<ArrivedFiles>) {
    arrived.0 = arrivals.pending.clone().map(Files::new);
}

fn adopt_arrivals(_: On<SceneOpened>, mut arrivals: ResMut<Arrivals>, mut commands: Commands) {
    if let Some(downloads) = arrivals.pending.take() {
        commands.insert_resource(downloads);
    }
}

/// If nothing more is being asked or done, opening the files has been refused or cancelled.
fn forget_unopened(
    mut arrivals: ResMut<Arrivals>,
    dialogs: Query<(), With<Dialog>>,
    requests: Res<Requests>,
) {
    if dialogs.is_empty() && requests.is_empty() {
        arrivals.pending = None;
    }
}

fn note_missing_files(
    question: Single<&MissingFiles>,
    mut arrivals: ResMut<Arrivals>,
    downloads: Res<Downloads>,
) {
    let current = arrivals.pending.as_ref().unwrap_or(&downloads);
    arrivals.incomplete = Some(IncompleteFile {
        paths: question.needed_by.clone(),
        missing: question.files.clone(),
        given: current.given.clone(),
    });
}

fn take_files(
    mut arrivals: ResMut<Arrivals>,
    mut notices: ResMut<Notices>,
    downloads: Res<Downloads>,
    options: Res<WindowOptions>,
    mut commands: Commands,
) {
    let batch = read_batch(&mut notices);
    if batch.is_empty() || options.is_play_only {
        return;
    }
    dialog::close(&mut commands);
    let paths: Vec<PathBuf> = batch.iter().map(|(path, _)| path.clone()).collect();
    let add_batch_to = |memory: Memory| {
        for (path, bytes) in &batch {
            memory.put(path, bytes.clone());
        }
        memory
    };
    let name = |path: &PathBuf| path.file_name().map(|name| name.to_ascii_lowercase());
    let is_given = |missing: &PathBuf| paths.iter().any(|path| name(path) == name(missing));
    if let Some(file) = arrivals.incomplete.take()
        && file.missing.iter().any(is_given)
    {
        let given = add_batch_to(file.given.copy());
        match supply(&given, &file.paths[0], &paths) {
            Ok(()) => {
                commands.request_after_typing(|world| document::open_all(world, file.paths, vec![]))
            }
            Err(error) => notices.error(error),
        }
        arrivals.pending = Some(Downloads { given });
        return;
    }

    let given = add_batch_to(downloads.given.copy());
    let files = Files::from(given.clone());
    let candidates = entry::candidates(&files, &paths, false);
    if candidates
        .iter()
        .all(|own| sheet::is_sheet_file(&files, own))
    {
        // Sheets and tilesets are for the scene that is open.
        add_batch_to(downloads.given.clone());
        arrivals.pending = None;
    } else {
        arrivals.pending = Some(Downloads { given });
    }
    commands.request_after_typing(|world| document::open_among(world, paths));
}

/// The files that were picked or dropped together.
fn read_batch(notices: &mut Notices) -> Vec<(PathBuf, Arc<[u8]>)> {
    let mut batch = Vec::new();
    for file in page::take_files() {
        if let Some(bytes) = file.bytes() {
            batch.push((PathBuf::from(file.path()), bytes.into()));
        } else {
            let limit = MAX_FILE_BYTES >> 20;
            let message =
                format!("cannot read it, or it is over the limit of {limit} MB; use a smaller one");
            notices.error(SceneError::new(file.path(), message));
        }
    }
    batch
}

/// Puts files where `needed_by` will find them. That is at the top of its bundle if it is in one,
/// because a bundle can read nothing outside itself, and otherwise at the top of the page's files.
fn supply(given: &Memory, needed_by: &Path, paths: &[PathBuf]) -> Result<(), SceneError> {
    let files = Files::from(given.clone());
    let bundle = bundle::containing(&files, needed_by);
    let home = match bundle {
        Some(path) => bundle::unpack(&files, path)?,
        None => given.clone(),
    };
    for path in paths {
        let name = Path::new(path.file_name().unwrap_or_default());
        home.put(name, files.read_bytes(path)?);
    }
    if let Some(path) = bundle {
        let packed = zip::pack(&home).map_err(|error| SceneError::new(path.display(), error))?;
        given.put(path, packed);
    }
    Ok(())
}
