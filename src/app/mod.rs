//! The wanderlab window. Only here are clocks, the window and the camera set up.

// The window's state. None of it imports `ui`, and a test holds it to that.
mod autosave;
mod bindings;
mod capture;
mod command;
mod document;
mod editor;
mod file_dialog;
mod gamepad;
mod hot_reload;
mod input;
mod keyboard;
mod notices;
mod playback;
mod previews;
mod question;
#[cfg(target_os = "macos")]
mod quit_key;
mod recent;
mod store;
mod texture_limit;
mod timings;
mod watcher;

mod ui;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use bevy::app::{TaskPoolThreadAssignmentPolicy, TerminalCtrlCHandlerPlugin};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::PresentMode;
use bevy_egui::EguiPlugin;

use crate::draw::palette;
use crate::scene::SceneFile;
use crate::scene::error::SceneError;
use crate::sim::simulation;
use crate::{timeline, view};

/// What the command line asked for.
#[derive(Resource, Default)]
pub struct WindowOptions {
    pub changes: Vec<String>,
    pub record: Option<PathBuf>,
    /// The file, and the tick to take it at.
    pub screenshot: Option<(PathBuf, u32)>,
    /// Seconds to measure the frame rate for.
    pub measure: Option<u16>,
    /// A map whose wall layers are to be asked for, once the window is open.
    pub ask_about: Option<PathBuf>,
}

impl WindowOptions {
    /// Whether the user could put this right by choosing layers.
    pub fn can_ask_about(&self, error: &SceneError) -> bool {
        self.is_attended() && question::layers_to_choose(error, &self.changes).is_some()
    }

    /// Whether somebody is there to answer a question.
    fn is_attended(&self) -> bool {
        self.screenshot.is_none() && self.measure.is_none()
    }
}

/// The error that the program should end with, if one came up while the window was open.
#[derive(Resource, Clone, Default)]
struct ExitError(Arc<OnceLock<SceneError>>);

/// The code that Bevy leaves with on Ctrl-C, which is no failure.
const INTERRUPTED: u8 = 130;

pub fn play(scene: SceneFile, options: WindowOptions) -> Result<(), SceneError> {
    capture::check_paths(&scene, &options)?;
    explain_failures_to_start();
    // Bevy's own attempt gives up if any of the signals is ignored, as in a shell's background job.
    _ = ctrlc::set_handler(TerminalCtrlCHandlerPlugin::gracefully_exit);
    let failure = ExitError::default();
    let present_mode =
        if options.measure.is_some() { PresentMode::AutoNoVsync } else { PresentMode::AutoVsync };
    let [red, green, blue, _] = palette::FLOOR.to_array();

    let mut app = App::new();
    app.add_plugins((bevy_plugins(present_mode), EguiPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .insert_resource(options)
        .insert_resource(failure.clone())
        .add_plugins((crate::sim::plugin, simulation::single_threaded, timeline::plugin, view::plugin))
        .add_plugins((
            editor::plugin,
            keyboard::plugin,
            gamepad::plugin,
            input::plugin,
            timings::plugin,
            previews::plugin,
            capture::plugin,
            texture_limit::plugin,
            ui::plugin,
            #[cfg(target_os = "macos")]
            quit_key::plugin,
        ));
    app.world_mut().spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    editor::start(app.world_mut(), scene);
    let has_failed = matches!(app.run(), AppExit::Error(code) if code.get() != INTERRUPTED);
    let graphics = || {
        SceneError::new(
            "the window",
            "the graphics driver stopped with an error; update it, or use smaller pictures",
        )
    };
    failure.0.get().cloned().or(has_failed.then(graphics)).map_or(Ok(()), Err)
}

fn bevy_plugins(present_mode: PresentMode) -> impl PluginGroup {
    let window = Window { title: "wanderlab".to_owned(), present_mode, ..default() };
    let mut task_pool_options = TaskPoolOptions::default();
    // Bevy would keep a core each for two pools that stand idle here.
    let cores = bevy::tasks::available_parallelism();
    task_pool_options.compute =
        TaskPoolThreadAssignmentPolicy { min_threads: cores, ..task_pool_options.compute };
    DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(TaskPoolPlugin { task_pool_options })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
}

/// Bevy has no error to return for a missing display or adapter, only a panic. This says what is
/// missing and leaves, before that panic is printed or unwinds.
fn explain_failures_to_start() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let text = panic.payload_as_str().unwrap_or_default();
        let missing = if text.contains("event loop") {
            "there is no display to open a window on".to_owned()
        } else if text.contains("find a GPU") || text.contains("wgpu surface") {
            "there is no graphics adapter to draw with; a Vulkan, Metal or DirectX 12 driver is needed"
                .to_owned()
        } else if text.contains("could not be loaded") {
            format!("a library for the window is missing ({text}); install it")
        } else {
            return usual(panic);
        };
        eprintln!("error: {missing}. To simulate without a window, use `wanderlab run SCENE`");
        std::process::exit(2);
    }));
}
