//! The window's own state, and what it does at the start of each frame.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, WindowCloseRequested};

use super::autosave::{self, Autosave};
use super::bindings::Bindings;
use super::command::{self, EditorCommand};
use super::document::Document;
use super::lesson::LessonProgress;
use super::notices::Notices;
use super::platform::{self, Store, file_dialog};
use super::playback::{self, Playback};
use super::question::Question;
use super::view::Viewer;
use super::{
    WindowOptions, hot_reload, input, pins, previews, reach, recent, saved_copies, sharing,
};
use crate::analysis::feel::FeelMeter;
use crate::scene::SceneFile;
use crate::scene::settings::View;
use crate::scene::share::bundle;
use crate::sim::body::KindId;
use crate::sim::replay::Stage;
use crate::timeline::{Timeline, When};

/// What the user has asked for, and what they are being asked.
#[derive(Resource, Default)]
pub struct EditorState {
    pub commands: Vec<EditorCommand>,
    /// Commands that wait for the text box that has the keyboard to hand in its text.
    pub after_typing: Vec<EditorCommand>,
    /// Changes whenever no mouse button is down, so that one drag is one step of undo.
    pub gesture: u64,
    pub from_start: bool,
    pub question: Option<Question>,
    pub notices: Notices,
    /// A text box or a dialog has the keyboard.
    pub is_typing: bool,
    /// The device is worked with fingers.
    pub is_touched: bool,
    /// Where the mouse is over the arena.
    pub pointer: Option<Vec2>,
    /// The kind that the panel shows, and that a dropped sheet goes to.
    pub chosen_kind: Option<KindId>,
    /// Goes up with each scene that is opened, so that widgets know to forget the last.
    pub scenes_shown: u64,
    pub lesson: LessonProgress,
    pub store: Store,
    /// The files that were last opened or saved, newest first.
    pub recent: Vec<PathBuf>,
}

impl EditorState {
    /// For a command that saves or closes the scene, which must not leave out what is being typed.
    pub fn send_after_typing(&mut self, command: EditorCommand) {
        if self.is_typing {
            self.after_typing.push(command)
        } else {
            self.commands.push(command)
        }
    }

    pub fn when(&self) -> When {
        if self.from_start {
            When::FromStart
        } else {
            When::Now
        }
    }
}

pub fn plugin(app: &mut App) {
    let each_frame = (
        hear_window,
        command::run_all,
        hot_reload::watch,
        file_dialog::attend,
        sharing::list_files,
        playback::set_clocks,
        previews::follow_bodies,
        measure_feel,
    )
        .chain();
    app.init_resource::<EditorState>()
        .init_resource::<Playback>()
        .init_resource::<FeelMeter>()
        .init_resource::<saved_copies::SavedCopies>()
        .add_systems(
            RunFixedMainLoop,
            each_frame
                .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop)
                .after(input::latch_keys),
        )
        .add_systems(
            RunFixedMainLoop,
            playback::set_blend.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        )
        .add_systems(FixedUpdate, check_replay.after(crate::timeline::NoteTick))
        .add_systems(Last, autosave::keep_unsaved_work);
}

pub fn start(world: &mut World, scene: SceneFile) {
    let options = world.resource::<WindowOptions>();
    let (changes, is_editing, shot_at) = (
        options.changes.clone(),
        options.is_attended() && !options.is_play_only,
        options.screenshot.as_ref().map(|shot| shot.1),
    );
    let ask_about = options.ask_about.clone().map(|name| EditorCommand::Open {
        name,
        changes: changes.clone(),
    });
    let name = PathBuf::from(&scene.origin.name);
    let autosave = Autosave::new(world.resource::<EditorState>().store.clone(), &scene);
    let orphan = autosave.orphan_of(&scene.origin);
    show(world, scene);
    if is_editing {
        note_recent(world, &name);
        saved_copies::list_again(world);
    }
    world.resource_mut::<Document>().changes = changes;

    let mut editor = world.resource_mut::<EditorState>();
    let bindings = Bindings::load(&editor.store).unwrap_or_else(|error| {
        editor.notices.error(error);
        Bindings::default()
    });
    if is_editing {
        if let (None, Some(other)) = (&orphan, autosave.orphans.first()) {
            editor.notices.info(format!(
                "Your unsaved work on {} is kept. The File menu brings it back.",
                other.label
            ));
        }
        editor.question = orphan.map(Question::Recover);
    }
    editor
        .commands
        .extend(shot_at.map(EditorCommand::Seek).or(ask_about));
    world.insert_resource(bindings);
    world.insert_resource(autosave);
    if shot_at.is_some() {
        world.resource_mut::<Playback>().paused = true;
    }
}

/// Puts a scene in the window, in place of all that was there.
pub fn show(world: &mut World, scene: SceneFile) {
    let is_play_only = world.resource::<WindowOptions>().is_play_only;
    let select = scene.view.select.filter(|_| !is_play_only);
    world.insert_resource(Viewer::showing(&View {
        select,
        ..scene.view.clone()
    }));
    world.insert_resource(Playback {
        paused: scene.view.paused && !is_play_only,
        ..default()
    });
    world.insert_resource(Document::new(scene.clone()));
    previews::forget(world);
    pins::forget(world);
    reach::forget(world);
    let beside = PathBuf::from(world.resource::<Document>().suggested_scene_path(""));
    let mut editor = world.resource_mut::<EditorState>();
    editor.notices = Notices::default();
    if scene.is_map_alone() && scene.origin.package.is_none() && scene.origin.files.is_file(&beside)
    {
        editor.notices.info(format!(
            "This is the map alone. For its tuning, open {}.toml.",
            scene.stem()
        ));
    }
    editor.notices.warn(&scene.warnings);
    editor.chosen_kind = None;
    editor.lesson = LessonProgress::default();
    editor.scenes_shown += 1;
    if editor.scenes_shown > 1 {
        platform::reopen_on_reload(None);
    }
    Timeline::open(world, scene);
    playback::wait_for_first_key(world);
}

/// Puts a scene first among the recent files, if it is in one that will still be there.
pub fn note_recent(world: &mut World, name: &Path) {
    let files = world.resource::<Document>().on_disk.origin.outside().files;
    let is_file = files.lasts() && files.is_file(bundle::containing(&files, name).unwrap_or(name));
    let mut editor = world.resource_mut::<EditorState>();
    editor.recent = if is_file {
        recent::add(&editor.store, files.absolute(name))
    } else {
        recent::load(&editor.store)
    };
}

fn hear_window(
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut editor: ResMut<EditorState>,
    options: Res<WindowOptions>,
) {
    let path = |drop: &FileDragAndDrop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    };
    let dropped: Vec<PathBuf> = drops.read().filter_map(path).collect();
    if !dropped.is_empty() && !options.is_play_only {
        editor.send_after_typing(EditorCommand::OpenAmong(dropped));
    }
    if closes.read().count() > 0 {
        editor.send_after_typing(EditorCommand::Quit);
    }
}

fn measure_feel(
    mut meter: ResMut<FeelMeter>,
    editor: Res<EditorState>,
    stage: Res<Stage>,
    timeline: Res<Timeline>,
) {
    if let Some((kind, _)) = stage.kinds.chosen_or_first(editor.chosen_kind) {
        meter.update(&stage, kind, timeline.setup().tick_rate);
    }
}

fn check_replay(world: &mut World) {
    if let Some(warning) = world.resource::<Timeline>().replay_warning(world) {
        world.resource_mut::<EditorState>().notices.error(warning);
    }
}
