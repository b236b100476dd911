//! The editor as a desktop program.

mod capture;
mod file_dialog;
#[cfg(target_os = "macos")]
mod quit_key;

use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::PresentMode;
use bevy::winit::WinitSettings;
use bevy_egui::EguiClipboard;

use self::capture::ExitError;
use super::redraw::Redraw;
use super::window;
use crate::editor::document;
use crate::editor::share::CopyText;
use crate::editor::shell::{Notices, WindowOptions};
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::widgets::fonts::installed::{self, NoFont};

/// The code that Bevy leaves with on Ctrl-C, which is no failure.
const INTERRUPTED: u8 = 130;

/// Whether the window could put this error right by asking the user a question.
pub fn can_ask_about(error: &SceneError, options: &WindowOptions) -> bool {
    options.is_interactive() && !options.is_play_only && document::can_ask_about(error)
}

pub fn play(scene: SceneFile, options: WindowOptions) -> Result<(), SceneError> {
    capture::check_paths(&scene, &options)?;
    explain_failures_to_start();
    // Bevy's own attempt gives up if any of the signals is ignored, as in a shell's background job.
    _ = ctrlc::set_handler(TerminalCtrlCHandlerPlugin::gracefully_exit);
    // Bevy holds a window without the focus to 60 frames a second, which would cap a measurement.
    let (present_mode, pacing) = match options.measure {
        Some(_) => (PresentMode::AutoNoVsync, WinitSettings::continuous()),
        None => (PresentMode::AutoVsync, WinitSettings::default()),
    };
    // Bevy would keep a core each for two pools that stand idle here.
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.compute.min_threads = bevy::tasks::available_parallelism();
    let window = Window {
        present_mode,
        ..default()
    };
    let plugins = window::bevy_plugins(window)
        .set(TaskPoolPlugin { task_pool_options })
        .set(LogPlugin {
            level: Level::ERROR,
            ..default()
        });

    let failure = ExitError::default();
    let exit = window::build_app(plugins, plugin, scene, options)
        .insert_resource(failure.clone())
        .insert_resource(pacing)
        .run();
    if let Some(error) = failure.0.get() {
        return Err(error.clone());
    }
    if matches!(exit, AppExit::Error(code) if code.get() != INTERRUPTED) {
        let advice =
            "the graphics driver stopped with an error; update it, or use smaller pictures";
        return Err(SceneError::new("the window", advice));
    }
    Ok(())
}

fn plugin(app: &mut App) {
    app.add_plugins((capture::plugin, file_dialog::plugin, installed::plugin))
        .add_observer(|no_font: On<NoFont>, mut notices: ResMut<Notices>| {
            notices.warn(std::slice::from_ref(&no_font.0))
        })
        .add_systems(Last, sleep_when_idle)
        .add_observer(copy_text);
    #[cfg(target_os = "macos")]
    app.add_plugins(quit_key::plugin);
}

/// With nothing to draw, no display paces the frames. A key can wait this long unnoticed.
fn sleep_when_idle(redraw: Res<Redraw>) {
    if redraw.is_idle {
        std::thread::sleep(Duration::from_millis(60));
    }
}

/// The clipboard reports no failure, so the text is read back.
fn copy_text(
    copy: On<CopyText>,
    mut clipboard: ResMut<EguiClipboard>,
    mut notices: ResMut<Notices>,
) {
    clipboard.set_text(&copy.text);
    if clipboard.get_text().as_ref() == Some(&copy.text) {
        notices.info(&copy.notice);
    } else {
        notices.error(
            "Nothing was copied, because this desktop's clipboard refused. Save a file instead.",
        );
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
            "there is no graphics adapter to draw with; a Vulkan, Metal or DirectX 12 driver is \
             needed"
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
