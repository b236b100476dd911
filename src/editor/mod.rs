//! The wanderlab window, on the desktop or in a page. Only here are clocks, the window and the camera set up.

// The window's state. None of it imports `ui`, and a test holds it to that.
mod autosave;
mod bindings;
mod command;
mod document;
mod editor;
mod file_choice;
mod gamepad;
mod hot_reload;
mod input;
mod keyboard;
mod lesson;
mod notices;
mod opening;
mod pins;
mod playback;
mod previews;
mod question;
mod reach;
mod recent;
mod redraw;
mod saved_copies;
mod sharing;
mod stored_scene;
mod texture_limit;
mod timings;
mod view;
mod watcher;

// All that differs between the two: starting up, the store, choosing files and the clipboard.
#[cfg(feature = "app")]
pub mod desktop;
#[cfg(not(feature = "app"))]
mod web;

mod ui;

use std::path::PathBuf;

use bevy::app::PluginGroupBuilder;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::render::{RenderApp, RenderPlugin};
use bevy_egui::EguiPlugin;

#[cfg(feature = "app")]
use self::desktop as platform;
#[cfg(not(feature = "app"))]
use self::web as platform;
use crate::files::error::SceneError;
use crate::render::palette;
use crate::scene::SceneFile;
use crate::timeline;

/// What the command line or the page's address asked for.
#[derive(Resource, Default)]
pub struct WindowOptions {
    pub changes: Vec<String>,
    pub record: Option<PathBuf>,
    /// The file, and the tick to take it at.
    pub screenshot: Option<(PathBuf, u32)>,
    /// Seconds to measure the frame rate for.
    pub measure: Option<u16>,
    /// A file to ask about once the window is open: which layers are its walls, or which of its scenes is meant.
    pub ask_about: Option<PathBuf>,
    /// The game alone, with no tools.
    pub is_play_only: bool,
}

impl WindowOptions {
    /// Whether the user could put this right by answering a question.
    pub fn can_ask_about(&self, error: &SceneError) -> bool {
        self.is_attended()
            && !self.is_play_only
            && opening::question(error, "".as_ref(), &self.changes).is_some()
    }

    /// Whether somebody is there to answer a question.
    fn is_attended(&self) -> bool {
        self.screenshot.is_none() && self.measure.is_none()
    }
}

fn bevy_plugins(window: Window) -> PluginGroupBuilder {
    let window = Window {
        title: "wanderlab".to_owned(),
        ..window
    };
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
}

/// All of the lab that needs no screen.
fn state_plugin(app: &mut App) {
    app.add_plugins((crate::sim::plugin, timeline::plugin, view::plugin))
        .add_plugins((
            editor::plugin,
            keyboard::plugin,
            gamepad::plugin,
            input::plugin,
            timings::plugin,
            previews::plugin,
            lesson::plugin,
            reach::plugin,
        ));
}

/// The whole lab, showing `scene`.
fn build(bevy_plugins: PluginGroupBuilder, scene: SceneFile, options: WindowOptions) -> App {
    let [red, green, blue, _] = palette::FLOOR.to_array();
    let mut app = App::new();
    app.add_plugins((bevy_plugins, EguiPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .insert_resource(options)
        .add_plugins((
            state_plugin,
            redraw::plugin,
            texture_limit::plugin,
            platform::plugin,
            ui::plugin,
        ));
    run_systems_in_turn(app.world_mut());
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        run_systems_in_turn(renderer.world_mut());
    }
    app.world_mut().spawn((
        Camera2d,
        Msaa::Off,
        Tonemapping::None,
        DebandDither::Disabled,
    ));
    editor::start(app.world_mut(), scene);
    app
}

/// A frame has hundreds of systems that take next to no time, and waking threads for them would take more.
fn run_systems_in_turn(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}
