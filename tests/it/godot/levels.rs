//! Reading the small project in `project`. Its floor's top is at y = 0 in Godot.

use bevy::prelude::*;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use wanderlab::SceneFile;

use crate::support::{Folder, Game, assert_near, project, scene};

const FILES: [&str; 10] = [
    "project.godot",
    "tiles.tres",
    "frame.tscn",
    "level_1.tscn",
    "level_2.tscn",
    "main.tscn",
    "things/coin.tscn",
    "things/lift.tscn",
    "things/player.tscn",
    "things/player.gd",
];

fn game() -> Folder {
    let folder = Folder::new();
    for name in FILES {
        folder.write(
            &format!("game/{name}"),
            std::fs::read(project("tests/it/godot/project").join(name)).unwrap(),
        );
    }
    folder.write(
        "game/tiles.png",
        std::fs::read(project("tests/fixtures/tiles.png")).unwrap(),
    );
    folder
}

fn change(folder: &Folder, name: &str, old: &str, new: &str) {
    let text = folder.read(name);
    assert!(text.contains(old));
    folder.write(name, text.replace(old, new));
}

/// Godot's y of the feet of a tiny box that is dropped here, after so many ticks.
fn lands_at(folder: &Folder, level: &str, [x, y]: [f32; 2], ticks: u32) -> f32 {
    let origin = &folder.json(&format!("check game/{level}.tscn"))["origin"];
    let [left, bottom] = [0, 1].map(|axis| origin[axis].as_f64().unwrap() as f32);
    let kind = "box = [0.2, 0.2]\ngravity = 2000\ncontrol = { scheme = 'platformer' }";
    folder.write(
        "drop.toml",
        scene(
            &format!("map_file = 'game/{level}.tscn'"),
            kind,
            &format!("at = [{}, {}]", x - left, bottom - y),
        ),
    );
    let mut game = Game::of(SceneFile::load(folder.path("drop.toml")).unwrap());
    bottom - game.step(ticks).body().at.y + 0.1
}

#[test]
fn tiles_bodies_and_platforms_are_where_godot_has_them() {
    let folder = game();
    for (level, from, ticks, ground) in [
        ("level_1", [0.0, -10.0], 30, 0.0),
        // A slope, and the same tile flipped.
        ("level_1", [20.0, -20.0], 30, -4.1),
        ("level_1", [52.0, -20.0], 30, -12.1),
        // An alternative with an exact polygon, one on another physics layer, and one with none.
        ("level_1", [88.0, -60.0], 30, -47.75),
        ("level_1", [120.0, -20.0], 30, 0.0),
        ("level_1", [136.0, -20.0], 30, 0.0),
        // A body that its parent turns and scales.
        ("level_1", [141.0, -70.0], 30, -64.0),
        // The lift starts at its first key, and rises 20 px a second.
        ("level_1", [-24.0, -50.0], 60, -62.0),
        ("level_1", [-24.0, -50.0], 210, -52.0),
        ("level_2", [72.0, -60.0], 30, -48.0),
        ("level_2", [-40.0, -60.0], 30, 0.0),
    ] {
        assert_near(lands_at(&folder, level, from, ticks), ground, 0.02);
    }
}

#[test]
fn a_project_opens_as_its_levels_with_its_things_named_and_its_character_guessed() {
    let folder = game();
    let found = folder.json("check game");
    assert_eq!(
        [
            &found["levels"],
            &found["view"],
            &found["guesses"],
            &found["warnings"]
        ],
        [
            &json!(["level_1", "level_2"]),
            &json!("side"),
            &json!(["character"]),
            &json!([])
        ]
    );
    let features = found["features"].as_array().unwrap();
    for (name, role, count) in [
        ("coin", "pickup", 2),
        ("lava", "hazard", 1),
        ("one-way", "one-way", 1),
        ("lift", "wall", 1),
        ("Exit", "exit", 1),
    ] {
        let feature = features.iter().find(|own| own["name"] == name).expect(name);
        assert_eq!(
            [&feature["role"], &feature["count"]],
            [&json!(role), &json!(count)]
        );
    }
    assert_eq!(folder.json("check game/project.godot"), found);
    let numbers = &folder.json("feel game")["player"]["parameters"];
    assert_eq!(
        [
            "box",
            "gravity",
            "control.speed",
            "control.accel",
            "control.jump_height"
        ]
        .map(|key| numbers[key].clone()),
        [
            json!([8, 14]),
            json!(1200),
            json!(110),
            json!(900),
            json!(54)
        ]
    );
}

#[test]
fn a_character_that_has_been_exported_into_the_project_takes_the_place_of_the_guessed_one() {
    let folder = game();
    folder.output("export game --godot game/tuned --set kind.player.control.jump_height=61.5");
    assert_eq!(folder.json("check game")["guesses"], json!([]));
    assert_eq!(
        folder.json("feel game")["player"]["parameters"]["control.jump_height"],
        61.5
    );
}

#[test]
fn a_number_that_a_level_overrides_is_read_and_is_warned_of_at_the_next_export() {
    let folder = game();
    folder.output("export game --godot game/tuned");
    change(&folder, "game/frame.tscn", "things/player", "tuned/player");
    folder.write(
        "game/level_1.tscn",
        folder.read("game/level_1.tscn") + "[node name=\"Player\" parent=\".\"]\nspeed = 150.0\n",
    );
    assert_eq!(
        folder.json("feel game")["player"]["parameters"]["control.speed"],
        150
    );
    let said = String::from_utf8(folder.call("export game --godot game/tuned").stderr).unwrap();
    assert_eq!(
        said.matches("level_1.tscn has its own `speed`").count(),
        1,
        "{said}"
    );
}

#[test]
fn a_scene_that_inherits_a_level_and_only_moves_its_tiles_is_a_level_too() {
    let folder = game();
    let moved = "[gd_scene format=3]\n[ext_resource path=\"level_1.tscn\" id=\"1\"]\n[node name=\"A\" instance=ExtResource(\"1\")]\n\
        [node name=\"Tiles\" parent=\".\"]\nposition = Vector2(0, 3.5)\n[node name=\"Turned\" parent=\".\"]\nprocess_mode = 4";
    folder.write("game/level_3.tscn", moved);
    assert_eq!(
        folder.json("check game")["levels"],
        json!(["level_1", "level_2", "level_3"])
    );
    assert_near(lands_at(&folder, "level_3", [141.0, -70.0], 30), 3.5, 0.02);
}

#[test]
fn a_layer_that_is_shown_behind_its_parent_comes_before_it() {
    let folder = game();
    let tiles = folder.read("game/level_2.tscn");
    let (_, old) = tiles.split_once("tile_set").unwrap();
    let behind = format!(
        "[node name=\"Sky\" type=\"TileMap\" parent=\"Old\"]\nshow_behind_parent = true\ncollision_enabled = false\ntile_set{old}"
    );
    folder.write("game/level_2.tscn", tiles.clone() + &behind);
    let features = folder.json("check game/level_2.tscn")["features"].to_string();
    assert!(features.find("Sky").unwrap() < features.find("collision").unwrap());
}

#[test]
fn lowering_the_jump_breaks_the_level_with_the_high_wall() {
    let folder = game();
    let results = |more: &str| {
        let found = folder.solved(&format!("game --all --effort 20000 {more}"));
        [0, 1].map(|level| found["levels"][level]["result"].clone())
    };
    assert_eq!(results(""), ["won", "won"]);
    assert_eq!(
        results("--set kind.player.control.jump_height=30"),
        ["won", "not-found"]
    );
}

#[test]
fn a_shared_project_plays_the_same_and_holds_no_script() {
    let folder = game();
    for (scene, bundle) in [("game", "all.zip"), ("game/main.tscn", "main.zip")] {
        folder.output(&format!("share {scene} --bundle {bundle}"));
        let link = folder.output(&format!("share {scene}"));
        for shared in [bundle, link.trim()] {
            let done = folder.call(&format!("run {shared} --ticks 90 --json"));
            assert_eq!(String::from_utf8_lossy(&done.stderr), "");
            assert_eq!(
                done.stdout,
                folder
                    .call(&format!("run {scene} --ticks 90 --json"))
                    .stdout
            );
        }
        let zip = std::fs::read(folder.path(bundle)).unwrap();
        let archive = rawzip::ZipArchive::from_slice(&zip).unwrap();
        for entry in archive.entries() {
            let stored = archive.get_entry(entry.unwrap().wayfinder()).unwrap();
            let mut bytes = Vec::new();
            std::io::copy(
                &mut flate2::read::DeflateDecoder::new(stored.data()),
                &mut bytes,
            )
            .unwrap();
            assert!(!String::from_utf8_lossy(&bytes).contains("secret"));
        }
    }
}

#[test]
fn no_path_leads_out_of_the_project() {
    let folder = game();
    folder.write("lift.tscn", folder.read("game/things/lift.tscn"));
    let mut paths = vec![
        "res://../lift.tscn".to_owned(),
        "../lift.tscn".to_owned(),
        folder.path("lift.tscn").display().to_string(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path("lift.tscn"), folder.path("game/link.tscn"))
            .unwrap();
        paths.push("res://link.tscn".to_owned());
    }
    let text = folder.read("game/level_1.tscn");
    for path in paths {
        folder.write(
            "game/level_1.tscn",
            text.replace("res://things/lift.tscn", &path),
        );
        let found = folder.json("check game/level_1.tscn");
        assert!(
            found["warnings"]
                .to_string()
                .contains("outside the Godot project"),
            "{path}"
        );
        assert!(!found["features"].to_string().contains("lift"), "{path}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_what_to_do() {
    let folder = game();
    folder.write(
        "game/old.tscn",
        "[gd_scene load_steps=2 format=2]\n[node name=\"A\" type=\"Node2D\"]",
    );
    folder.assert_refused("check game/old.tscn", &["Godot 3", "convert"]);
    folder.write("game/packed.scn", b"RSRC\0\0\0\0");
    folder.assert_refused("check game/packed.scn", &["binary", ".tscn"]);
    folder.assert_refused("check game/tiles.tres", &["open a .tscn"]);
    folder.write(
        "game/menu.tscn",
        "[gd_scene format=3]\n[node name=\"A\" type=\"Control\"]",
    );
    folder.assert_refused("check game/menu.tscn", &["no level"]);
    change(&folder, "game/level_2.tscn", "format = 2", "format = 2 +");
    folder.assert_refused(
        "check game/level_2.tscn",
        &["level_2.tscn", "save it again"],
    );
    assert!(
        folder.json("check game")["warnings"]
            .to_string()
            .contains("`level_2` cannot be played")
    );
    change(
        &folder,
        "game/tiles.tres",
        "[resource]",
        "[resource]\ntile_shape = 1",
    );
    folder.assert_refused("check game/level_1.tscn", &["isometric"]);
    change(
        &folder,
        "game/project.godot",
        "config_version=5",
        "config_version=4",
    );
    folder.assert_refused("check game", &["Godot 3"]);
}

#[test]
fn scenes_in_a_ring_or_without_bound_are_refused() {
    let folder = Folder::new();
    let holding = |inner: &str, copies: usize| {
        let nodes = (0..copies).map(|index| {
            format!("[node name=\"N{index}\" parent=\".\" instance=ExtResource(\"1\")]\n")
        });
        format!(
            "[gd_scene format=3]\n[ext_resource path=\"{inner}.tscn\" id=\"1\"]\n[node name=\"A\" type=\"Node2D\"]\n{}",
            nodes.collect::<String>()
        )
    };
    folder.write("a.tscn", holding("b", 1));
    folder.write("b.tscn", holding("a", 1));
    folder.assert_refused("check a.tscn", &["ring", "a.tscn > b.tscn > a.tscn"]);
    for (copies, limit) in [(10, "100000 nodes"), (1, "64 deep")] {
        for depth in 0..(if copies > 1 { 30 } else { 100 }) {
            folder.write(
                &format!("{depth}.tscn"),
                holding(&(depth + 1).to_string(), copies),
            );
        }
        folder.assert_refused("check 0.tscn", &[limit]);
    }
}

#[test]
fn damaged_files_are_refused_or_played_and_never_panic() {
    let folder = game();
    let mut random = Xoshiro128PlusPlus::seed_from_u64(26);
    let words = [
        "0", "-1", "1e30", "-1e30", "inf", "nan", "65535", "0.0001", "null", "\"\"", "[]",
    ];
    let mut refused = 0;
    for name in FILES.map(|name| format!("game/{name}")) {
        let original = folder.read(&name).into_bytes();
        for _ in 0..60 {
            let mut bytes = original.clone();
            let at = random.random_range(0..bytes.len());
            let number = at + bytes[at..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            let digits = bytes[number..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit() || **byte == b'.')
                .count();
            match random.random_range(0..8) {
                0 => bytes.truncate(at),
                1 => bytes[at] = random.random(),
                2 => drop(bytes.drain(at..(at + 9).min(bytes.len()))),
                _ => drop(bytes.splice(
                    number..number + digits,
                    words[random.random_range(0..words.len())].bytes(),
                )),
            }
            folder.write(&name, bytes);
            match SceneFile::load(folder.path("game")) {
                Ok(scene) => {
                    refused += scene.warnings().len();
                    assert!(
                        Game::of(scene)
                            .step(3)
                            .bodies()
                            .iter()
                            .all(|body| body.at.is_finite())
                    );
                }
                Err(_) => refused += 1,
            }
        }
        folder.write(&name, original);
    }
    assert!(refused > 50, "{refused}");
}
