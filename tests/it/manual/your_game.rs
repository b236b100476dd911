//! The game of `docs/your-game.md`, compiled from its own file and played with no window.

#[path = "../../../docs/your-game.rs"]
#[expect(dead_code, reason = "its `main` opens a window")]
mod example;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use wanderlab::{Contacts, Kind, Position, Stage};

use crate::support::{Folder, assert_near, project};

const TICK: Duration = Duration::from_nanos(16_666_667);

struct Playing(App);

impl Playing {
    /// The game after a second, by which time its player has landed.
    fn new(level: std::path::PathBuf) -> Self {
        let mut app = App::new();
        app.insert_resource(example::LevelPath(level.display().to_string()))
            .init_resource::<ButtonInput<KeyCode>>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
            .add_plugins((TimePlugin, example::game));
        let mut playing = Self(app);
        playing.hold(&[], 60);
        playing
    }

    /// Holds `keys` for some frames, and returns the player's greatest height in them.
    fn hold(&mut self, keys: &[KeyCode], frames: u32) -> f32 {
        self.keys().release_all();
        for &key in keys {
            self.keys().press(key);
        }
        let mut highest = f32::MIN;
        for _ in 0..frames {
            self.0.update();
            self.keys().clear();
            highest = highest.max(self.player::<Position>().0.y);
        }
        highest
    }

    fn keys(&mut self) -> Mut<'_, ButtonInput<KeyCode>> {
        self.0.world_mut().resource_mut()
    }

    fn player<T: Component + Copy>(&mut self) -> T {
        let world = self.0.world_mut();
        let mut players = world.query_filtered::<&T, With<Kind>>();
        *players.single(world).unwrap()
    }
}

#[test]
fn the_guide_shows_the_game_whole() {
    let game = include_str!("../../../docs/your-game.rs");
    let guide = include_str!("../../../docs/your-game.md");
    assert!(game.lines().count() < 100);
    assert!(
        guide.contains(game),
        "paste docs/your-game.rs into docs/your-game.md"
    );
}

#[test]
fn a_and_d_run_space_jumps_and_w_flies() {
    let mut game = Playing::new(project("docs/your-game.toml"));
    let start = game.player::<Position>().0;
    assert!(game.player::<Contacts>().is_grounded());

    game.hold(&[KeyCode::KeyD], 40);
    let right = game.player::<Position>().0.x;
    assert!(right > start.x + 120.0, "{right}");
    game.hold(&[KeyCode::KeyA], 20);
    assert!(game.player::<Position>().0.x < right - 20.0);

    // The jetpack works only in the air.
    assert_near(game.hold(&[KeyCode::KeyW], 20), start.y, 0.01);
    assert_near(game.hold(&[KeyCode::Space], 60), start.y + 104.0, 0.5);
    game.hold(&[], 1);
    assert!(game.hold(&[KeyCode::Space, KeyCode::KeyW], 30) > start.y + 150.0);
}

#[test]
fn a_tap_in_a_frame_with_no_tick_still_jumps() {
    let mut game = Playing::new(project("docs/your-game.toml"));
    let floor = game.player::<Position>().0.y;
    let frame = |length| TimeUpdateStrategy::ManualDuration(length);
    game.0.insert_resource(frame(Duration::ZERO));
    game.hold(&[KeyCode::Space], 1);
    game.0.insert_resource(frame(TICK));
    assert!(game.hold(&[], 20) > floor + 10.0);
}

#[test]
fn r_loads_the_level_again_and_a_broken_file_leaves_the_game_running() {
    let folder = Folder::with_scene(include_str!("../../../docs/your-game.toml"));
    let mut game = Playing::new(folder.path("scene.toml"));
    let start = game.player::<Position>();
    game.hold(&[KeyCode::KeyD], 20);
    game.hold(&[KeyCode::KeyR], 60);
    assert_eq!(game.player::<Position>(), start);

    folder.write("scene.toml", "[kind.player]\ngravty = 1");
    game.hold(&[KeyCode::KeyR], 1);
    assert_eq!(game.player::<Position>(), start);

    let mine = "tick_rate = 50\narena.size = [400, 200]\nkind.player = {}";
    folder.write("scene.toml", mine);
    game.hold(&[], 1);
    game.hold(&[KeyCode::KeyR], 1);
    assert_eq!(game.player::<Position>().0, Vec2::new(200.0, 100.0));
    let world = game.0.world_mut();
    assert_eq!(world.resource::<Stage>().size(), Vec2::new(400.0, 200.0));
    assert_eq!(world.resource::<Time<Fixed>>().timestep().as_millis(), 20);
    assert_eq!(world.query::<&Camera2d>().iter(world).count(), 1);
}

#[test]
fn the_lab_opens_the_games_level_without_its_jetpack() {
    let folder = Folder::with_scene(include_str!("../../../docs/your-game.toml"));
    let report = folder.json("check scene.toml");
    assert!(report["warnings"].to_string().contains("jetpack"));
}
