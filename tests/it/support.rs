//! A scene in a game's app, and the program in a scratch folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use serde_json::json;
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

/// A Tiled map with cells of 16 pixels, drawn in letters. `#` is tile 0 of `tiles.png` and `^` is
/// tile 1, both in a layer named `layer`. Each other letter is an object with these attributes.
pub fn tmx(layer: &str, rows: &[&str], objects: &[(char, &str)]) -> String {
    let gid = |letter: char| ("#^".find(letter).map_or(0, |index| index + 1)).to_string();
    let gids: Vec<String> = rows.concat().chars().map(gid).collect();
    let mut things = String::new();
    for (y, row) in rows.iter().enumerate() {
        for (x, letter) in row.chars().enumerate() {
            if let Some((_, own)) = objects.iter().find(|(own, _)| *own == letter) {
                let (attributes, inside) = own.split_once('>').unwrap_or((own, ""));
                let place = format!("x='{}' y='{}' width='16' height='16'", 16 * x, 16 * y);
                things += &format!(
                    "<object {attributes} {place}><properties>{inside}</properties></object>"
                );
            }
        }
    }
    format!(
        "<map width='{}' height='{}' tilewidth='16' tileheight='16'>\
         <tileset firstgid='1' name='cave' tilewidth='16' tileheight='16'><image source='tiles.png'/></tileset>\
         <layer name='{layer}'><data encoding='csv'>{}</data></layer>\
         <objectgroup name='things'>{things}</objectgroup></map>",
        rows[0].len(),
        rows.len(),
        gids.join(",")
    )
}

/// An LDtk world of rooms, each with its name, its corner in cells, and its rows. `#` is a wall,
/// `^` a spike, `P` the player and `X` the exit.
pub fn ldtk_world(rooms: &[(&str, [i32; 2], &[&str])]) -> String {
    let room = |(name, [left, top], rows): &(&str, [i32; 2], &[&str])| {
        let (width, letters) = (rows[0].len(), rows.concat());
        let values: Vec<usize> = letters
            .chars()
            .map(|letter| "#^".find(letter).map_or(0, |index| index + 1))
            .collect();
        let entity = |(index, letter): (usize, char)| {
            let name = ["Player", "Exit"]["PX".find(letter)?];
            Some(
                json!({ "__identifier": name, "px": [index % width * 16, index / width * 16], "width": 16, "height": 16 }),
            )
        };
        let entities: Vec<_> = letters.char_indices().filter_map(entity).collect();
        json!({
            "identifier": name, "worldX": 16 * left, "worldY": 16 * top, "pxWid": 16 * width, "pxHei": 16 * rows.len(),
            "layerInstances": [
                { "__identifier": "Things", "__type": "Entities", "__gridSize": 16, "entityInstances": entities },
                { "__identifier": "Grid", "__type": "IntGrid", "__gridSize": 16, "__cWid": width, "__cHei": rows.len(), "layerDefUid": 1, "intGridCsv": values },
            ],
        })
    };
    let values =
        json!([{ "value": 1, "identifier": "Wall" }, { "value": 2, "identifier": "Spike" }]);
    let levels: Vec<_> = rooms.iter().map(room).collect();
    json!({ "worldLayout": "Free", "defs": { "layers": [{ "uid": 1, "intGridValues": values }] }, "levels": levels }).to_string()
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

    /// What `solve` prints, whether or not it finds a win.
    #[track_caller]
    pub fn solved(&self, arguments: &str) -> serde_json::Value {
        let done = self.call(&format!("solve {arguments} --json"));
        let found: serde_json::Value = serde_json::from_slice(&done.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&done.stderr)));
        assert_eq!(done.status.success(), found["result"] == "won");
        found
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
