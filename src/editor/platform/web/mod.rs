//! The editor in a browser. The other half is `assets/web/page.js`, which loads this program and
//! gives it the browser's services.

mod downloads;
mod given_files;
mod page;
mod text;
mod touch;
mod typing;

use std::path::Path;

use bevy::input::InputSystems;
use bevy::input::keyboard::KeyboardFocusLost;
use bevy::prelude::*;
use bevy::window::WindowResolution;
use bevy::winit::WinitSettings;
use wasm_bindgen::prelude::wasm_bindgen;

use self::downloads::Downloads;
use super::window;
use crate::editor::document::stored::{self, SavedCopies};
use crate::editor::playback::Playback;
use crate::editor::share::{CopyText, ExportPage, PageAddress};
use crate::editor::shell::dialog::Question;
use crate::editor::shell::{Notices, RequestExt, SceneOpened, Screen, Store, WindowOptions};
use crate::files::Files;
use crate::files::error::SceneError;
use crate::scene::share::link;
use crate::scene::{Origin, SceneFile, builtin, open};
use crate::sim::simulation::Simulation;
use crate::timeline::Timeline;

/// Starts the editor on the scene that `address` names. An address that `is_embedded` in an
/// exported page has no limit to its length.
#[wasm_bindgen]
pub fn play(address: &str, is_embedded: bool) {
    std::panic::set_hook(Box::new(|panic| page::fail(&panic.to_string())));
    let downloads = Downloads::default();
    let origin = Origin {
        files: Files::new(downloads.clone()),
        ..Origin::default()
    };
    let (scene, refusal) = match open_address(address, is_embedded, &origin) {
        Ok(scene) => (scene, None),
        Err(error) => (default_scene(&origin), Some(error)),
    };
    let window = Window {
        canvas: Some("#lab".to_owned()),
        fit_canvas_to_parent: true,
        // See `take_browser_events`.
        prevent_default_event_handling: false,
        // At a phone's pixel ratio, the default size would pass the texture limit.
        resolution: WindowResolution::new(256, 256),
        ..default()
    };
    let options = WindowOptions {
        is_play_only: link::is_play_only(address),
        ..default()
    };
    let saved_copy = page::saved_before_reload();
    let saved_copy = saved_copy.filter(|entry| !options.is_play_only && Store.contains(entry));
    let mut app = window::build_app(window::bevy_plugins(window), plugin, scene, options);
    let world = app.world_mut();
    take_browser_events(world);
    if let Some(entry) = saved_copy {
        let open = move |world: &mut World| stored::open_saved_copy(world, &entry);
        world.commands().request(open);
    } else if let Some(error) = refusal {
        world.spawn(Question::new("That scene cannot be opened", error).dismiss("Close"));
    }
    world.flush();
    app.insert_resource(downloads).run();
}

/// Keeps keys and touches from scrolling the page. If that were so from the start, bevy_egui would
/// add a hidden text box of its own, which takes the keyboard and works only on some phones.
fn take_browser_events(world: &mut World) {
    for mut window in world.query::<&mut Window>().iter_mut(world) {
        window.prevent_default_event_handling = true;
    }
}

fn default_scene(origin: &Origin) -> SceneFile {
    let mut scene = SceneFile::builtin(builtin::DEFAULT);
    scene.origin = origin.named(builtin::DEFAULT);
    scene
}

fn open_address(
    address: &str,
    is_embedded: bool,
    origin: &Origin,
) -> Result<SceneFile, SceneError> {
    let scene = if !link::names_a_scene(address) {
        default_scene(origin)
    } else {
        // A link that is part of the page has no browser's limit to keep.
        if !is_embedded {
            link::check_length(address)?;
        }
        open::from_link(address, &default(), origin)?
    };
    scene.check_first_tick()?;
    Ok(scene)
}

/// Runs a scene's text with nothing drawn, as `wanderlab run` does, and gives its hash.
#[wasm_bindgen]
pub fn simulate(text: &str, ticks: u32) -> String {
    let mut simulation = match SceneFile::parse(text) {
        Ok(scene) => Simulation::new(&scene.setup()),
        Err(error) => return error.to_string(),
    };
    for _ in 0..ticks {
        simulation.step();
    }
    format!("{:016x}", simulation.hash())
}

fn plugin(app: &mut App) {
    // Bevy would keep ticking on a timer while the page has no focus.
    app.insert_resource(WinitSettings::continuous())
        .insert_resource(PageAddress(page::address()))
        .add_plugins((
            given_files::plugin,
            text::plugin,
            touch::plugin,
            typing::plugin,
        ))
        .init_resource::<CopyNotice>()
        .add_observer(name_scene)
        .add_observer(copy)
        .add_observer(|export: On<ExportPage>| page::export(&export.name, &export.link))
        .add_systems(PreUpdate, notice_absence.before(InputSystems))
        .add_systems(
            Last,
            (lift_cover, report_copy, show_title, remember_saved_copy),
        );
}

/// The canvas begins small, and takes some frames to fill the page. Until the widgets have been laid
/// out at that size, a touch would land on none of them.
fn lift_cover(screen: Res<Screen>, mut is_lifted: Local<bool>) {
    let size = screen.context.viewport_rect().size() * screen.context.zoom_factor();
    *is_lifted = *is_lifted || page::ready(size.x, size.y);
}

/// What to say when the browser has copied the text.
#[derive(Resource, Default)]
struct CopyNotice(String);

fn copy(copy: On<CopyText>, mut notice: ResMut<CopyNotice>) {
    notice.0.clone_from(&copy.notice);
    page::copy(&copy.text);
}

fn report_copy(notice: Res<CopyNotice>, mut notices: ResMut<Notices>) {
    match page::take_copied() {
        Some(true) => notices.info(&notice.0),
        Some(false) => notices
            .error("This browser would not copy it, so it was shown for you to copy by hand."),
        None => {}
    }
}

/// A hidden tab gets no frames. So it never hears that it has lost the focus, and its first frame
/// back is a long one.
fn notice_absence(mut playback: ResMut<Playback>, mut lost: MessageWriter<KeyboardFocusLost>) {
    playback.is_hidden = page::take_was_hidden();
    if page::take_lost_focus() {
        lost.write(KeyboardFocusLost);
    }
}

/// Puts a built-in scene's name in the address bar, and takes a link to another scene out of it.
fn name_scene(_: On<SceneOpened>, timeline: Res<Timeline>, time: Res<Time<Real>>) {
    // The scenes of the first frame are those that the address has asked for.
    if time.first_update() != time.last_update() {
        let name = &timeline.scene().origin.name;
        page::name_scene(builtin::text(Path::new(name)).map_or("", |_| name));
    }
}

/// A reload shows the open scene's saved copy, if it has one.
fn remember_saved_copy(copies: Res<SavedCopies>, mut remembered: Local<Option<String>>) {
    if *remembered != copies.own {
        remembered.clone_from(&copies.own);
        page::reopen_on_reload(copies.own.as_deref());
    }
}

fn show_title(window: Single<&Window, Changed<Window>>) {
    page::set_title(&window.title);
}
