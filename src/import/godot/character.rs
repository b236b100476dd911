//! What a project says about its player: its shape, its view, and numbers with telling names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use tscn::Value;

use super::level::shape_of;
use super::player::find_player;
use super::project::{PROJECT_FILE, Projects, Reader};
use super::text::script::{self, Literal, SCHEME_KEY};
use super::text::{Record, ValueExt};
use super::tree::Tree;
use crate::files::error::SceneError;
use crate::files::{self, Files};
use crate::import::level::properties::letters;
use crate::import::level::{Character, LinkedFiles, flip_y};
use crate::import::loader::Loader;
use crate::import::roles::naming_conventions::has_stem;
use crate::sim::character::Scheme;
use crate::sim::params::{ParamValue, Value as Parameter};

/// How many scenes, and how many nodes of the player, are looked through.
const MOST_TRIED: usize = 40;
/// How many scripts in a row may extend each other.
const MOST_BASES: usize = 8;
/// The bytes of a scene in which the mark of an exported character is looked for.
const LONGEST_EXPORT: u64 = 1 << 20;
/// Godot takes a floor to be this many degrees steeper than `floor_max_angle` says.
const SLOPE_TOLERANCE: f32 = 0.57;

/// For each of our numbers, what scripts call it, the likeliest first.
const USUAL_NAMES: [(&str, &str); 14] = [
    (
        "speed",
        "maxspeed walkmaxspeed maxrunspeed maxgroundspeed movespeed movementspeed walkspeed \
         speed basespeed runspeed",
    ),
    (
        "accel",
        "acceleration accel groundacceleration maxacceleration accelerationspeed runaccel \
         walkforce acc",
    ),
    (
        "brake",
        "friction deceleration decel groundfriction stopforce",
    ),
    ("air_accel", "airacceleration airaccel"),
    ("air_brake", "airresistance airfriction airdeceleration"),
    ("gravity", "gravity jumpgravity upgravity gravityforce"),
    ("fall_gravity", "fallgravity downgravity"),
    ("gravity_scale", "gravityscale"),
    (
        "jump_speed",
        "jumpvelocity jumpspeed jumpforce jumpstrength jumppower jumpimpulse jumpvel",
    ),
    ("jump_height", "jumpheight maxjumpheight"),
    (
        "max_fall",
        "terminalvelocity maxfallspeed maxfall maxfallvelocity",
    ),
    ("coyote", "coyotetime"),
    ("buffer", "jumpbuffertime jumpbuffer"),
    ("jumps", "maxjumps maxjumpcount jumpmax"),
];

/// A character that we have exported to the levels' project, or else the first player in them, or
/// else one in a scene that is named like a player.
pub fn character_of(files: &Files, levels: &[PathBuf]) -> Option<Character> {
    let mut loader = Loader::new(files);
    let mut projects = Projects::default();
    let mut levels: Vec<&PathBuf> = levels.iter().take(MOST_TRIED).collect();
    levels.retain(|path| files::has_extension(path, &["tscn"]));
    let mut links = LinkedFiles::new(levels.first()?, &mut loader);
    let root = projects.reader(&mut links).ok()?.project.root.clone();
    let mut in_scene = |path: &PathBuf| {
        let mut links = LinkedFiles::new(path, &mut loader);
        read(&mut projects.reader(&mut links).ok()?).ok()?
    };
    let in_level = levels.into_iter().find_map(&mut in_scene);
    if in_level.as_ref().is_some_and(|own| own.is_exact) {
        return in_level;
    }
    // A scene that is in no project may lie among any number of other files.
    let scenes = files
        .is_file(&root.join(PROJECT_FILE))
        .then(|| files.all_under(&root));
    let mut scenes = scenes.and_then(Result::ok).unwrap_or_default();
    scenes.retain(|path| {
        files::has_extension(path, &["tscn"]) && files.identity(path).starts_with(&root)
    });
    scenes.sort_by_cached_key(|path| {
        (
            !is_player_scene(path),
            path.file_name().map(|own| own.len()),
            path.clone(),
        )
    });
    let is_marked = |path: &&PathBuf| {
        files
            .read_start(path, LONGEST_EXPORT)
            .is_some_and(|text| text.contains(SCHEME_KEY))
    };
    let mut exported = scenes
        .iter()
        .filter(is_marked)
        .take(MOST_TRIED)
        .filter_map(&mut in_scene);
    exported.find(|own| own.is_exact).or(in_level).or_else(|| {
        let named = scenes.iter().filter(|path| is_player_scene(path));
        named.take(MOST_TRIED).find_map(in_scene)
    })
}

fn is_player_scene(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    has_stem(&stem, "player hero character")
}

fn read(reader: &mut Reader) -> Result<Option<Character>, SceneError> {
    let tree = Tree::read(reader)?;
    let steered = |reader: &mut Reader| {
        let bodies = tree
            .indices()
            .filter(|index| tree.nodes[*index].class() == "CharacterBody2D");
        let reads_keys =
            |index: &usize| source(&tree.nodes[*index].record, reader).contains("Input.");
        bodies.take(MOST_TRIED).find(reads_keys)
    };
    let Some(player) = find_player(&tree)
        .map(|(_, index)| index)
        .or_else(|| steered(reader))
    else {
        return Ok(None);
    };
    let record = &tree.nodes[player].record;
    let mut found = Found::default();
    found.add(record, reader);
    let mut character = Character {
        name: tree.nodes[player].goes_by().to_owned(),
        shape: shape_of(&tree, player, reader)?,
        tick_rate: reader.project.settings.tick_rate(),
        has_sprite: tree.nodes[player].children.contains_key("AnimatedSprite2D"),
        ..default()
    };
    let word = record.text(SCHEME_KEY);
    let word = Scheme::WORDS.iter().find(|own| Some(**own) == word);
    character.scheme = word.and_then(|word| Scheme::from_value(&Parameter::Word(word)));
    if character.scheme.is_some() && found.values.contains_key("speed") {
        found.take_as_they_are(&mut character);
        return Ok(Some(character));
    }
    // The numbers may be in a resource of settings, or in the nodes of a state machine.
    for (_, link, file) in record.under("").take(MOST_TRIED) {
        let is_resource = reader.linked_path(link, file);
        if is_resource.is_none_or(|path| files::has_extension(&path, &["tres"]))
            && let Some(resource) = reader.resource(link, file)?
            && resource.get("script").is_some()
        {
            found.add(&resource, reader);
        }
    }
    for index in tree.down_from(player, |_| false).skip(1).take(MOST_TRIED) {
        if matches!(tree.nodes[index].class(), "Node" | "Node2D") {
            found.add(&tree.nodes[index].record, reader);
        }
    }
    let settings = &reader.project.settings;
    character.scheme = found.scheme(record, settings.has_action("jump"));
    found.guess(&mut character, settings.gravity());
    let slope = record
        .number("floor_max_angle")
        .map_or(45.0, f32::to_degrees);
    character.max_slope = Some(slope + SLOPE_TOLERANCE);
    Ok(Some(character))
}

/// The text of a record's script, and of those that it extends.
/// A script is never listed as used, so it is not shared.
fn source(record: &Record, reader: &mut Reader) -> String {
    let Some((link, file)) = record.find("script") else {
        return String::new();
    };
    let mut next = reader.linked_path(link, file);
    let built_in = file.section_of(link).map(|index| Record::new(file, index));
    let mut code = built_in
        .as_ref()
        .and_then(|own| own.text("script/source"))
        .unwrap_or_default()
        .to_owned();
    for _ in 0..MOST_BASES {
        let Some(path) = next else { break };
        let text = reader.links.loader.read_text(&path).unwrap_or_default();
        next = script::base_of(&text).and_then(|written| reader.locate(written, None, &path));
        code += &(text + "\n");
    }
    code
}

#[derive(Default)]
struct Found {
    /// By name. The first that is met counts.
    values: BTreeMap<String, Literal>,
    code: String,
}

impl Found {
    /// What a scene stores comes before the default in its script.
    fn add(&mut self, record: &Record, reader: &mut Reader) {
        let literal = |value: &Value| {
            let number = value.number().map(Literal::Number);
            number.or(value.vector().map(Literal::Vector))
        };
        let code = source(record, reader);
        let stored = record
            .under("")
            .filter_map(|(name, value, _)| Some((name, literal(value)?)));
        let declared = script::declarations(&code).map(|own| (own.name, own.value));
        for (name, value) in stored.chain(declared) {
            self.values.entry(name.to_owned()).or_insert(value);
        }
        self.code += &code;
    }

    fn take_as_they_are(&self, character: &mut Character) {
        character.is_exact = true;
        for (name, value) in &self.values {
            match (name.as_str(), *value) {
                ("gravity", Literal::Number(pull)) => character.gravity = Vec2::new(0.0, -pull),
                ("gravity", Literal::Vector(pull)) => character.gravity = flip_y(pull),
                (_, Literal::Number(number)) => _ = character.numbers.insert(name.clone(), number),
                (_, Literal::Other) => character.worked_out.push(name.clone()),
                _ => {}
            }
        }
    }

    /// One of [`USUAL_NAMES`]. A zero is a variable that the script fills in later.
    fn usual(&self, wanted: &str) -> Option<f32> {
        let (_, names) = USUAL_NAMES.iter().find(|(own, _)| *own == wanted)?;
        names.split(' ').find_map(|usual| {
            self.values.iter().find_map(|(name, value)| match value {
                Literal::Number(number) if *number != 0.0 && letters(name) == usual => {
                    Some(*number)
                }
                _ => None,
            })
        })
    }

    fn scheme(&self, body: &Record, has_jump_action: bool) -> Option<Scheme> {
        let has = |call: &str| self.code.contains(call);
        let jumps = self
            .usual("jump_speed")
            .or(self.usual("jump_height"))
            .is_some();
        if body.number("motion_mode") == Some(1.0) {
            Some(Scheme::EightWay)
        } else if has("is_on_floor") || self.code.is_empty() && (jumps || has_jump_action) {
            Some(Scheme::Platformer)
        } else {
            let is_flat = has("move_and_slide") && has("Input.") && !has("gravity") && !has("jump");
            is_flat.then_some(Scheme::EightWay)
        }
    }

    fn guess(&self, character: &mut Character, default_gravity: f32) {
        let size = |name: &str| self.usual(name).map(f32::abs);
        // Under a few px/s it is in other units, such as tiles.
        let speed = size("speed").filter(|speed| *speed >= 15.0);
        // A rate that would take seconds to reach the speed is added in each tick, and one that
        // is under 1 is a share.
        let rate = |name: &str, slowest: f32| {
            let rate = size(name).filter(|rate| *rate > 1.0)?;
            Some(if rate < slowest {
                rate * character.tick_rate
            } else {
                rate
            })
        };
        let steering = |name: &str| rate(name, 0.6 * speed?);
        let gravity = rate("gravity", 100.0).unwrap_or(default_gravity);
        let gravity = gravity * size("gravity_scale").unwrap_or(1.0);
        // Many scripts call a take-off speed a height.
        let height = self.usual("jump_height");
        let is_speed = |height: &f32| *height < 0.0 || *height > 200.0;
        let take_off = size("jump_speed")
            .or(height.filter(is_speed))
            .filter(|own| own.abs() >= 30.0);
        let by_speed = take_off.map(|speed| speed * speed / (2.0 * gravity));
        let seconds = |name: &str| size(name).filter(|seconds| *seconds < 1.0);
        let guesses = [
            ("speed", speed),
            ("accel", steering("accel")),
            ("brake", steering("brake")),
            ("air_accel", steering("air_accel")),
            ("air_brake", steering("air_brake")),
            ("jump_height", by_speed.or(height.filter(|own| *own >= 8.0))),
            ("max_fall", size("max_fall").filter(|own| *own >= 30.0)),
            (
                "fall_gravity",
                rate("fall_gravity", 100.0)
                    .filter(|own| *own > gravity)
                    .map(|own| own / gravity),
            ),
            ("coyote", seconds("coyote")),
            ("buffer", seconds("buffer")),
            ("air_jumps", size("jumps").map(|jumps| jumps - 1.0)),
        ];
        for (name, guess) in guesses {
            let rounded = guess.map(|number| (number * 100.0).round() / 100.0);
            character
                .numbers
                .extend(rounded.map(|number| (name.to_owned(), number)));
        }
        character.gravity = Vec2::new(0.0, -gravity);
    }
}
