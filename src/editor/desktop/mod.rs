//! The lab as a desktop program.

mod capture;
pub(super) mod file_dialog;
#[cfg(target_os = "macos")]
mod quit_key;
mod store;

use std::sync::{Arc, OnceLock};

use bevy::app::{TaskPoolThreadAssignmentPolicy, TerminalCtrlCHandlerPlugin};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::PresentMode;
use bevy::winit::WinitSettings;
use bevy_egui::EguiClipboard;

pub(super) use self::store::{FileLock as Lock, FolderStore as Store};
use super::WindowOptions;
use crate::files::Files;
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::scene::share::link;

pub(super) const IS_BROWSER: bool = false;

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
    // Bevy holds a window without the focus to 60 frames a second, which would cap a measurement.
    let (present_mode, pacing) = match options.measure {
        Some(_) => (PresentMode::AutoNoVsync, WinitSettings::continuous()),
        None => (PresentMode::AutoVsync, WinitSettings::default()),
    };
    let plugins = super::bevy_plugins(Window {
        present_mode,
        ..default()
    })
    .set(TaskPoolPlugin {
        task_pool_options: all_cores_compute(),
    })
    .set(LogPlugin {
        level: Level::ERROR,
        ..default()
    });
    let mut app = super::build(plugins, scene, options);
    app.insert_resource(failure.clone()).insert_resource(pacing);
    let has_failed = matches!(app.run(), AppExit::Error(code) if code.get() != INTERRUPTED);
    let graphics = || {
        SceneError::new(
            "the window",
            "the graphics driver stopped with an error; update it, or use smaller pictures",
        )
    };
    failure
        .0
        .get()
        .cloned()
        .or(has_failed.then(graphics))
        .map_or(Ok(()), Err)
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(capture::plugin);
    #[cfg(target_os = "macos")]
    app.add_plugins(quit_key::plugin);
}

/// With nothing to draw, no display paces the frames. This is as long as a key can wait unnoticed.
pub(super) fn rest() {
    std::thread::sleep(std::time::Duration::from_millis(60));
}

pub(super) fn copy(world: &mut World, text: &str) {
    world.resource_mut::<EguiClipboard>().set_text(text);
}

/// A file that is opened stays where it is on the disk, so it never takes the place of another.
pub(super) fn arrived_files(_: &World) -> Option<Files> {
    None
}

pub(super) fn adopt_arrived_files(_: &mut World) {}

/// Only a page is reloaded.
pub(super) fn reopen_on_reload(_entry: Option<&str>) {}

pub(super) fn page_address() -> String {
    link::DEFAULT_PAGE.to_owned()
}

pub(super) fn export_page(name: &str, _link: &str) -> Result<(), SceneError> {
    Err(SceneError::new(
        name,
        "only the browser has the program that goes into an HTML file; open a link to this scene there",
    ))
}

/// Bevy would keep a core each for two pools that stand idle here.
fn all_cores_compute() -> TaskPoolOptions {
    let (usual, cores) = (
        TaskPoolOptions::default(),
        bevy::tasks::available_parallelism(),
    );
    TaskPoolOptions {
        compute: TaskPoolThreadAssignmentPolicy {
            min_threads: cores,
            ..usual.compute
        },
        ..usual
    }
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
