//! A scene in a game's app, and the program in a scratch folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use tempfile::TempDir;
use wanderlab::{
    Contacts, GoalProgress, Heading, Intent, Position, SceneFile, SpriteAnim, Velocity,
    WallContact, WanderlabPlugin,
};

pub const OPEN: &str = "edges = 'open'";
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_wanderlab");

/// One kind, `a`, and one spawn of it. More tables may follow the spawn's keys.
pub fn scene(arena: &str, kind: &str, spawn: &str) -> String {
    format!("[arena]\n{arena}\n[kind.a]\n{kind}\n[[spawn]]\nkind = 'a'\n{spawn}\n")
}

/// A platformer whose centre is 20 px above its feet, with further keys for its `control`.
pub fn player(control: &str) -> String {
    format!(
        "box = [18, 40]\ngravity = 1800\ncontrol = {{ scheme = 'platformer', speed = 240, jump_height = 104, {control} }}\n"
    )
}

/// The same as a circle.
pub fn round_player(control: &str) -> String {
    player(control).replace("box = [18, 40]", "radius = 20")
}

pub fn wall(keys: &str) -> String {
    format!("\n[[wall]]\n{keys}\n")
}

/// Another kind, with a body at each of these places.
pub fn others(name: &str, kind: &str, places: &[[i32; 2]]) -> String {
    let spawns = places
        .iter()
        .map(|at| format!("[[spawn]]\nkind = '{name}'\nat = {at:?}\n"));
    format!("\n[kind.{name}]\n{kind}\n") + &spawns.collect::<String>()
}

pub fn rule(when: &str, touches: &str, then: &str) -> String {
    format!("\n[[rule]]\nwhen = '{when}'\ntouches = '{touches}'\nthen = '{then}'\n")
}

pub fn zone(name: &str, rect: [i32; 4]) -> String {
    format!("\n[[zone]]\nname = '{name}'\nrect = {rect:?}\n")
}

pub fn at_rate(tick_rate: u32, scene: &str) -> Game {
    Game::new(&format!("tick_rate = {tick_rate}\n{scene}"))
}

pub fn highest(path: &[Body]) -> f32 {
    path.iter().map(|body| body.at.y).fold(f32::MIN, f32::max)
}

pub fn map(rows: &[&str]) -> String {
    format!("map = '''\n{}\n'''", rows.join("\n"))
}

pub fn hold(keys: &[&str], from: u32, to: u32) -> String {
    format!("\n[[input]]\nfrom = {from}\nto = {to}\nhold = {keys:?}\n")
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
pub fn assert_near(got: f32, wanted: f32, within: f32) {
    assert!(
        (got - wanted).abs() <= within,
        "{got} is not {wanted} within {within}"
    );
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub at: Vec2,
    pub velocity: Vec2,
    pub heading: f32,
    pub frame: Option<u32>,
}

impl Body {
    #[track_caller]
    pub fn assert_at(&self, x: f32, y: f32, within: f32) {
        assert!(
            self.at.abs_diff_eq(Vec2::new(x, y), within),
            "{} is not [{x}, {y}] within {within}",
            self.at
        );
    }
}

pub struct Game(pub App);

impl Game {
    pub fn new(text: &str) -> Self {
        Self::of(SceneFile::parse(text).unwrap())
    }

    pub fn of(scene: SceneFile) -> Self {
        let mut app = App::new();
        app.insert_resource(Time::<Fixed>::from_hz(scene.tick_rate()))
            .add_plugins(WanderlabPlugin::new(scene).with_actions())
            .edit_schedule(FixedUpdate, |schedule| {
                _ = schedule.set_executor(SingleThreadedExecutor::new())
            })
            .update();
        Self(app)
    }

    pub fn step(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.0.world_mut().run_schedule(FixedUpdate));
        self
    }

    /// For a game that spawns its own bodies.
    pub fn without_actions(text: &str) -> Self {
        let mut app = App::new();
        let plugin = WanderlabPlugin::new(SceneFile::parse(text).unwrap());
        app.insert_resource(Time::<Fixed>::from_hz(60.0))
            .add_plugins(plugin)
            .update();
        Self(app)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, body: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(body)
    }

    pub fn get<T: Component + Clone>(&self, body: Entity) -> Option<T> {
        self.0.world().get(body).cloned()
    }

    /// In the order that they were spawned.
    pub fn bodies(&mut self) -> Vec<Body> {
        let world = self.0.world_mut();
        let mut query =
            world.query::<(Entity, &Position, &Velocity, &Heading, Option<&SpriteAnim>)>();
        let mut rows: Vec<_> = query.iter(world).collect();
        rows.sort_by_key(|row| row.0.index_u32());
        rows.into_iter()
            .map(|(_, at, velocity, heading, sprite)| Body {
                at: at.0,
                velocity: velocity.0,
                heading: heading.0,
                frame: sprite.map(SpriteAnim::frame),
            })
            .collect()
    }

    pub fn body(&mut self) -> Body {
        self.bodies()[0]
    }

    /// The first body after each of the next ticks.
    pub fn path(&mut self, ticks: u32) -> Vec<Body> {
        (0..ticks).map(|_| self.step(1).body()).collect()
    }

    /// The `Contacts` of the one body that is controlled.
    pub fn touching(&mut self) -> Contacts {
        let world = self.0.world_mut();
        *world
            .query_filtered::<&Contacts, With<Intent>>()
            .single(world)
            .unwrap()
    }

    pub fn contacts(&mut self) -> Vec<WallContact> {
        self.messages()
    }

    pub fn messages<T: Message>(&mut self) -> Vec<T> {
        self.0
            .world_mut()
            .resource_mut::<Messages<T>>()
            .drain()
            .collect()
    }

    pub fn progress(&self) -> GoalProgress {
        *self.0.world().resource()
    }
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_scene(text: &str) -> Self {
        let folder = Self::new();
        folder.write("scene.toml", text);
        folder
    }

    /// With a copy of every fixture.
    pub fn with_fixtures() -> Self {
        let folder = Self::new();
        for entry in project("tests/fixtures").read_dir().unwrap().flatten() {
            std::fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .current_dir(self.0.path())
            .env("WANDERLAB_HOME", self.path("home"))
            .args(arguments.split_whitespace());
        command
    }

    pub fn call(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    #[track_caller]
    pub fn output(&self, arguments: &str) -> String {
        let done = self.call(arguments);
        assert!(
            done.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&done.stderr)
        );
        String::from_utf8(done.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, arguments: &str, words: &[&str]) {
        let done = self.call(arguments);
        let message = String::from_utf8_lossy(&done.stderr);
        assert_eq!(done.status.code(), Some(2), "{arguments}: {message}");
        assert!(
            words.iter().all(|word| message.contains(word)) && !message.contains("panicked"),
            "no {words:?} in: {message}"
        );
    }
}
