//! The whole editor with no screen, worked by its labels through `egui_kittest`.

mod building;
mod endings;
mod first_screen;
mod games;
mod lessons;
mod pieces;
mod sharing;
mod shortcuts;
mod steering;
mod stored_work;
mod touch;
mod typing;
mod wording;

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::input::keyboard::{Key as LogicalKey, KeyboardInput, NativeKey};
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy::window::{FileDragAndDrop, WindowCloseRequested, WindowEvent};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{self, Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::document;
use super::playback::{self, Playback};
use super::shell::{Report, RequestExt, Screen, Store, WindowOptions};
use crate::scene::{Origin, SceneFile};
use crate::sim::body;
use crate::sim::motion::Position;
use crate::sim::replay::Action;
use crate::timeline::Timeline;

const SCENE: &str = "title = 'Test'
[kind.player]
control = { scheme = 'eight-way', speed = 60 }
[kind.ball]
gravity = 300
[[spawn]]
kind = 'player'
at = [100, 100]
[[spawn]]
kind = 'ball'
at = [500, 500]
";

/// One window. A frame takes one tick.
struct Session {
    harness: Harness<'static, App>,
}

/// A folder that holds `scene.toml`, and the store.
struct Home(TempDir);

impl Home {
    fn with(scene: &str) -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        home.write("scene.toml", scene);
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn scene(&self, name: &str) -> SceneFile {
        SceneFile::open(&self.path(name), &default(), &Origin::default()).unwrap()
    }

    fn open(&self, name: &str) -> Session {
        self.start(self.scene(name), WindowOptions::default())
    }

    fn play_only(&self, name: &str) -> Session {
        let options = WindowOptions {
            is_play_only: true,
            ..default()
        };
        self.start(self.scene(name), options)
    }

    fn builtin(&self, name: &str) -> Session {
        self.start(SceneFile::builtin(name), WindowOptions::default())
    }

    fn start(&self, scene: SceneFile, options: WindowOptions) -> Session {
        let frame_length = Duration::from_secs_f64(1.0 / 60.0);
        let mut app = App::new();
        app.add_plugins((TimePlugin, InputPlugin, super::plugin))
            .add_message::<FileDragAndDrop>()
            .add_message::<WindowCloseRequested>()
            .add_message::<WindowEvent>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame_length))
            .insert_resource(Store(self.path("store")))
            .insert_resource(options);
        document::start(app.world_mut(), scene);
        let harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_max_steps(8)
            .build_ui_state(frame, app);
        let mut session = Session { harness };
        session.frames(3);
        session
    }
}

fn frame(ui: &mut egui::Ui, app: &mut App) {
    app.world_mut().resource_mut::<Screen>().context = ui.ctx().clone();
    if ui.ctx().current_pass_index() == 0 {
        app.update();
    }
    app.world_mut().run_schedule(EguiPrimaryContextPass);
}

fn key_event(key_code: KeyCode, state: ButtonState) -> WindowEvent {
    let logical_key = match format!("{key_code:?}").strip_prefix("Key") {
        Some(letter) => LogicalKey::Character(letter.to_lowercase().into()),
        None => LogicalKey::Unidentified(NativeKey::Unidentified),
    };
    WindowEvent::KeyboardInput(KeyboardInput {
        key_code,
        logical_key,
        state,
        text: None,
        repeat: false,
        window: Entity::PLACEHOLDER,
    })
}

impl Session {
    fn world(&self) -> &World {
        self.harness.state().world()
    }

    fn world_mut(&mut self) -> &mut World {
        self.harness.state_mut().world_mut()
    }

    fn frames(&mut self, count: usize) {
        self.harness.run_steps(count);
    }

    fn edit(&mut self, action: Action) {
        self.request(|world| playback::edit(world, action));
    }

    fn seek(&mut self, tick: u32) {
        self.request(move |world| playback::seek(world, tick));
    }

    fn request<R: Report>(&mut self, work: impl FnOnce(&mut World) -> R + Send + Sync + 'static) {
        self.world_mut().commands().request(work);
        self.world_mut().flush();
        self.frames(3);
        while self.world().resource::<Timeline>().is_catching_up() {
            self.frames(1);
        }
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.frames(4);
    }

    fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).count() > 0
    }

    fn has_slider(&self, label: &str) -> bool {
        let sliders = self
            .harness
            .query_all_by_role_and_label(Role::Slider, label);
        sliders.count() > 0
    }

    /// Types over what is in a box, and leaves the keyboard there.
    #[track_caller]
    fn type_into(&mut self, role: Role, label: &str, text: &str) {
        self.harness.get_by_role_and_label(role, label).click();
        self.frames(3);
        self.type_over(text);
    }

    fn type_over(&mut self, text: &str) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.type_on(text);
    }

    fn type_on(&mut self, text: &str) {
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.frames(2);
    }

    /// A key for the widgets.
    fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.frames(5);
    }

    #[track_caller]
    fn set_number(&mut self, label: &str, text: &str) {
        self.type_into(Role::SpinButton, label, text);
        self.press(Key::Enter);
    }

    /// Holds keys for the game and the window, for some frames.
    fn hold(&mut self, keys: &[KeyCode], frames: usize) {
        for (state, frames) in [(ButtonState::Pressed, frames), (ButtonState::Released, 3)] {
            for &key in keys {
                self.world_mut().write_message(key_event(key, state));
            }
            self.frames(frames);
        }
    }

    fn tap(&mut self, key: KeyCode) {
        self.hold(&[key], 1);
    }

    /// Answers the question of which file to write.
    fn name_file(&mut self, path: &Path) {
        self.type_over(&path.display().to_string());
        self.press(Key::Enter);
    }

    fn tick(&self) -> u32 {
        self.world().resource::<Timeline>().now(self.world())
    }

    fn is_paused(&self) -> bool {
        self.world().resource::<Playback>().paused
    }

    fn player(&self) -> Vec2 {
        let player = body::find(self.world(), 0).unwrap();
        self.world().get::<Position>(player).unwrap().0
    }

    fn recording(&self) -> SceneFile {
        let timeline = self.world().resource::<Timeline>();
        SceneFile::parse(&timeline.recording(self.world()).text().unwrap()).unwrap()
    }

    /// What Save would write.
    fn text(&self) -> String {
        document::scene_text(self.world()).unwrap()
    }
}
