//! Opening what the user has picked, dropped or pasted.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use bevy::window::FileDragAndDrop;

use super::file_choice::{self, FileChoice};
use super::scene_file::{self, OpenFile};
use super::{recent, save, sheets, stored};
use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::shell::dialog::Dialog;
use crate::editor::shell::{FrameSet, Outcome, RequestExt, WindowOptions, has_tools};
use crate::files::Files;
use crate::files::error::{Cause, SceneError};
use crate::import::sheet;
use crate::scene::share::{bundle, entry};
use crate::scene::{Origin, ReadOptions, SceneFile};
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    let open_dropped_files = open_dropped_files.run_if(has_tools);
    app.init_resource::<ArrivedFiles>()
        .add_shortcut(Shortcut::chord('o'), ask_for_file)
        .add_systems(RunFixedMainLoop, open_dropped_files.in_set(FrameSet::Input));
}

/// In a page, the files that have just been given to it. The open scene must not see them, because
/// they may have the names of its own files.
#[derive(Resource, Default)]
pub struct ArrivedFiles(pub Option<Files>);

/// Asks which of several scenes to open.
#[derive(Component)]
#[require(Dialog)]
pub struct SceneChoice {
    pub among: Vec<PathBuf>,
    pub changes: Vec<String>,
}

/// Asks for the files that `needed_by` refers to. A page can read only what it is given.
#[derive(Component)]
#[require(Dialog)]
pub struct MissingFiles {
    pub needed_by: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

/// Shows the scene that the window starts with.
pub fn start(world: &mut World, scene: SceneFile) {
    let options = world.resource::<WindowOptions>();
    let changes = options.changes.clone();
    let ask_about = options.ask_about.clone();
    let is_editing = options.is_interactive() && !options.is_play_only;
    scene_file::show(world, scene.clone());
    world.resource_mut::<OpenFile>().changes = changes.clone();
    stored::start(world, &scene);
    if is_editing {
        recent::note_recent(world, Path::new(&scene.origin.name));
        stored::offer_stored_work(world, &scene.origin);
    }
    if let Some(name) = ask_about {
        world.commands().request(|world| open(world, name, changes));
    }
    world.flush();
}

/// Where a file that is opened comes from.
fn outside(world: &World) -> Origin {
    let mut origin = world.resource::<Timeline>().scene().origin.outside();
    if let Some(arrived) = &world.resource::<ArrivedFiles>().0 {
        origin.files = arrived.clone();
    }
    origin
}

pub fn ask_for_file(world: &mut World) {
    ask_what_to_open(
        world,
        "Open a scene, a bundle, a map or a sprite sheet",
        false,
    );
}

pub fn ask_for_folder(world: &mut World) {
    ask_what_to_open(
        world,
        "Open a folder of maps, or a Godot project, as one game",
        true,
    );
}

fn ask_what_to_open(world: &mut World, title: &'static str, is_for_folder: bool) {
    let origin = outside(world);
    let folder = origin.files.absolute(&origin.folder).join("");
    world.spawn(FileChoice {
        title,
        is_for_folder,
        is_for_saving: false,
        extensions: file_choice::known_extensions(),
        typed: folder.display().to_string(),
        has_dialog: true,
        on_choice: Arc::new(|world, path, _| open(world, path, Vec::new())),
    });
}

fn open_dropped_files(mut drops: MessageReader<FileDragAndDrop>, mut commands: Commands) {
    let mut paths = Vec::new();
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            paths.push(path_buf.clone());
        }
    }
    if !paths.is_empty() {
        commands.request_after_typing(|world| open_among(world, paths));
    }
}

/// Of several files that arrived together, opens the one that uses the others, or all the maps.
pub fn open_among(world: &mut World, paths: Vec<PathBuf>) -> Outcome {
    let mut among = entry::candidates(&outside(world).files, &paths, false);
    // A single file of no known type is opened too, because the error then says what it is.
    if among.is_empty() && paths.len() == 1 {
        among = paths;
    }
    let changes = Vec::new();
    match entry::to_open(among, Path::new("")) {
        Ok(names) => open_all(world, names, changes),
        Err(error) => ask_about(world, error, changes),
    }
}

/// Opens a scene, a map, a bundle, a link or a sheet. `changes` are `--set` overrides.
pub fn open(world: &mut World, name: PathBuf, changes: Vec<String>) -> Outcome {
    open_all(world, vec![name], changes)
}

/// Like [`open`], where several names are the maps of one game.
pub fn open_all(world: &mut World, names: Vec<PathBuf>, changes: Vec<String>) -> Outcome {
    if sheet::is_sheet_file(&outside(world).files, &names[0]) {
        return sheets::give_to_chosen_kind(world, &names[0]);
    }
    save::after_saving(world, move |world: &mut World| {
        replace_scene(world, names.clone(), changes.clone())
    })
}

/// Opens a scene with this text, which is in no file yet.
pub fn open_blank(world: &mut World, text: &'static str) -> Outcome {
    save::after_saving(world, move |world: &mut World| {
        let scene = SceneFile::blank(text, &world.resource::<Timeline>().scene().origin)?;
        scene_file::show(world, scene);
        Ok(())
    })
}

/// Whether the user could put this error right by answering a question.
#[cfg(feature = "app")]
pub fn can_ask_about(error: &SceneError) -> bool {
    matches!(error.cause, Cause::SeveralScenes(_))
}

/// Opens a scene without asking about unsaved work.
fn replace_scene(world: &mut World, names: Vec<PathBuf>, changes: Vec<String>) -> Outcome {
    let origin = outside(world);
    let name = &names[0];
    let file = bundle::containing(&origin.files, name).unwrap_or(name);
    let was_given_to_page = !origin.files.lasts() && origin.files.exists(file);
    let missing = match SceneFile::open_all(&names, &ReadOptions::setting(&changes), &origin) {
        Ok(scene) => {
            scene.check_first_tick()?;
            let missing = scene.missing_sources();
            scene_file::show(world, scene);
            if names.len() == 1 {
                recent::note_recent(world, name);
            }
            world.resource_mut::<OpenFile>().changes = changes;
            missing
        }
        Err(error) => match &error.cause {
            Cause::Missing(path) if was_given_to_page => vec![path.clone()],
            _ => return ask_about(world, error, changes),
        },
    };
    if was_given_to_page && !missing.is_empty() {
        world.spawn(MissingFiles {
            needed_by: names,
            files: missing,
        });
    }
    Ok(())
}

fn ask_about(world: &mut World, error: SceneError, changes: Vec<String>) -> Outcome {
    let Cause::SeveralScenes(among) = error.cause else {
        return Err(error.into());
    };
    world.spawn(SceneChoice { among, changes });
    Ok(())
}
