//! The lab in a browser. `assets/web/page.js` is the other half: it loads this, and has the browser's services.

mod downloads;
pub(super) mod file_dialog;
mod page;
mod store;
mod touch;

use std::path::Path;

use bevy::input::InputSystems;
use bevy::input::keyboard::KeyboardFocusLost;
use bevy::prelude::*;
use bevy::window::WindowResolution;
use bevy::winit::WinitSettings;
use wasm_bindgen::prelude::wasm_bindgen;

use self::downloads::Downloads;
pub(super) use self::file_dialog::{adopt_arrived_files, arrived_files};
pub(super) use self::page::{address as page_address, reopen_on_reload};
pub(super) use self::store::{BrowserStore as Store, TabLock as Lock};
use super::WindowOptions;
use super::command::EditorCommand;
use super::editor::EditorState;
use super::playback::Playback;
use super::question::Question;
use crate::files::Files;
use crate::files::error::SceneError;
use crate::scene::share::link;
use crate::scene::{Origin, SceneFile, builtin};
use crate::sim::simulation::Simulation;
use crate::timeline::{Timeline, overrun};

pub(super) const IS_BROWSER: bool = true;

/// Starts the lab on what `address` names. One that `is_embedded` in an exported page has no limit to its length.
#[wasm_bindgen]
pub fn play(address: &str, is_embedded: bool) {
    std::panic::set_hook(Box::new(|panic| page::fail(&panic.to_string())));
    let downloads = Downloads::default();
    let origin = Origin {
        files: Files::new(downloads.clone()),
        ..Origin::default()
    };
    let usual = || SceneFile {
        origin: origin.named(builtin::DEFAULT),
        ..SceneFile::builtin(builtin::DEFAULT)
    };
    let open = if is_embedded {
        link::open_unlimited
    } else {
        link::open
    };
    let opened = if link::names_a_scene(address) {
        open(address, &[], &origin)
    } else {
        Ok(usual())
    };
    let opened = opened.and_then(|scene| overrun::check_first_tick(&scene).map(|()| scene));
    let (scene, refusal) =
        opened.map_or_else(|error| (usual(), Some(error)), |scene| (scene, None));

    let window = Window {
        canvas: Some("#lab".to_owned()),
        fit_canvas_to_parent: true,
        // The usual size, at a phone's pixel ratio, would pass the texture limit before it is fitted.
        resolution: WindowResolution::new(256, 256),
        ..default()
    };
    let options = WindowOptions {
        is_play_only: link::is_play_only(address),
        ..default()
    };
    let saved_copy = page::saved_before_reload()
        .filter(|entry| !options.is_play_only && Store::default().contains(entry));
    let mut app = super::build(super::bevy_plugins(window), scene, options);
    if let Some(entry) = saved_copy {
        app.world_mut()
            .resource_mut::<EditorState>()
            .commands
            .push(EditorCommand::OpenSavedCopy(entry).confirmed());
    } else if let Some(error) = refusal {
        app.world_mut().resource_mut::<EditorState>().question = Some(Question::Refused(error));
    }
    app.insert_resource(downloads).run();
}

/// Runs a scene's text with nothing drawn, as `wanderlab run` does, and gives its hash.
#[wasm_bindgen]
pub fn simulate(text: &str, ticks: u32) -> String {
    let run = |scene: SceneFile| {
        let mut simulation = Simulation::new(&scene.setup);
        (0..ticks).for_each(|_| simulation.step());
        format!("{:016x}", simulation.hash())
    };
    SceneFile::parse(text).map_or_else(|error| error.to_string(), run)
}

pub(super) fn plugin(app: &mut App) {
    // Bevy would keep ticking on a timer while the page has no focus.
    app.insert_resource(WinitSettings::continuous())
        .add_plugins((file_dialog::plugin, touch::plugin))
        .add_systems(PreUpdate, notice_absence.before(InputSystems))
        .add_systems(Last, (show_scene, show_title));
}

/// The browser paces the frames itself.
pub(super) fn rest() {}

pub(super) fn copy(_: &mut World, text: &str) {
    page::copy(text);
}

pub(super) fn export_page(name: &str, link: &str) -> Result<(), SceneError> {
    page::export(name, link);
    Ok(())
}

/// A hidden tab gets no frames, so its focus seems never to have left, and its first frame back is a long one.
fn notice_absence(mut playback: ResMut<Playback>, mut lost: MessageWriter<KeyboardFocusLost>) {
    playback.is_hidden = page::take_was_hidden();
    if page::take_lost_focus() {
        lost.write(KeyboardFocusLost);
    }
}

/// Tells the page when a scene is first drawn, and when another takes its place, for the address bar.
fn show_scene(editor: Res<EditorState>, timeline: Res<Timeline>, mut shown: Local<u64>) {
    let name = &timeline.template().origin.name;
    match std::mem::replace(&mut *shown, editor.scenes_shown) {
        0 => page::ready(),
        last if last != editor.scenes_shown => {
            page::name_scene(builtin::text(Path::new(name)).map_or("", |_| name))
        }
        _ => {}
    }
}

fn show_title(window: Single<&Window, Changed<Window>>) {
    page::set_title(&window.title);
}
