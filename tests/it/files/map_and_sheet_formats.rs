//! Maps and sprite sheets.

use std::io::Write;

use base64::prelude::*;
use bevy::prelude::*;
use serde_json::json;
use wanderlab::{SceneFile, Stage};

use crate::support::{Folder, Game, OPEN, scene};

/// The wall cells' bottom-left corners in cells, and the start in pixels.
fn level(folder: &Folder, name: &str) -> (Vec<(u32, u32)>, Option<Vec2>) {
    let game = Game::of(SceneFile::load(folder.path(name)).unwrap());
    let stage = game.0.world().resource::<Stage>();
    (
        stage
            .walls()
            .map(|wall| (wall.min / wall.size()).as_uvec2().into())
            .collect(),
        stage.start(),
    )
}

fn tmx(attributes: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16" {attributes}>{layers}</map>"#
    )
}

fn layer(name: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="2" height="2"><data {data}</data></layer>"#)
}

fn zlib(bytes: &[u8]) -> String {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    BASE64_STANDARD.encode(packer.finish().unwrap())
}

#[test]
fn one_level_reads_the_same_in_every_format() {
    let folder = Folder::with_fixtures();
    let walls = vec![
        (0, 0),
        (1, 0),
        (2, 0),
        (3, 0),
        (4, 0),
        (0, 1),
        (4, 1),
        (0, 2),
        (3, 2),
        (4, 2),
    ];
    for (name, cell) in [
        ("level.txt", 32.0),
        ("level.cub", 32.0),
        ("level.tmx", 16.0),
        ("level.tmj", 16.0),
    ] {
        assert_eq!(
            level(&folder, name),
            (walls.clone(), Some(Vec2::splat(1.5 * cell))),
            "{name}"
        );
    }
}

#[test]
fn every_encoding_of_a_layer_reads_the_same_and_flags_are_not_tiles() {
    let ids: Vec<u8> = [0xA000_0001_u32, 0x8000_0000, 0, 2]
        .into_iter()
        .flat_map(u32::to_le_bytes)
        .collect();
    // A Zstandard frame with one raw block.
    let zstd = [
        &[0x28, 0xB5, 0x2F, 0xFD, 0x20, 16, 16 << 3 | 1, 0, 0],
        &ids[..],
    ]
    .concat();
    for data in [
        r#"encoding="csv">2684354561,2147483648,0,2"#.to_owned(),
        r#"><tile gid="1"/><tile/><tile/><tile gid="2"/>"#.to_owned(),
        format!(r#"encoding="base64">{}"#, BASE64_STANDARD.encode(&ids)),
        format!(r#"encoding="base64" compression="zlib">{}"#, zlib(&ids)),
        format!(
            r#"encoding="base64" compression="zstd">{}"#,
            BASE64_STANDARD.encode(zstd)
        ),
    ] {
        let folder = Folder::new();
        folder.write("a.TMX", tmx("", &layer("Ground", &data)));
        assert_eq!(level(&folder, "a.TMX").0, [(1, 0), (0, 1)], "{data}");
    }
}

#[test]
fn when_the_wall_layer_is_unclear_the_layers_are_listed() {
    let folder = Folder::new();
    folder.write(
        "a.tmx",
        tmx(
            "",
            &(layer("Grass", r#"encoding="csv">1,1,1,1"#)
                + &layer("Rocks", r#"encoding="csv">0,0,0,1"#)),
        ),
    );
    folder.write("a.toml", "arena.map_file = 'a.tmx'");
    folder.assert_refused("run a.toml", &["Grass, Rocks", "wall_layers"]);
    folder.assert_refused("run a.tmx --set arena.wall_layers=Rock", &["`Rocks`"]);
    assert_eq!(
        folder.json("run a.tmx --set arena.wall_layers=rocks")["bodies"],
        1
    );
}

#[test]
fn maps_that_we_cannot_use_are_refused_by_name() {
    let bomb = layer(
        "a",
        &format!(
            r#"encoding="base64" compression="zlib">{}"#,
            zlib(&vec![0; 20 << 20])
        ),
    );
    let far = r#"<layer name="a"><data encoding="csv"><chunk x="0" y="0" width="1" height="1">1</chunk><chunk x="9000" y="0" width="1" height="1">1</chunk></data></layer>"#;
    for (map, word) in [
        (tmx("", "").replace("orthogonal", "isometric"), "isometric"),
        (tmx("", "").replace("orthogonal", "hexagonal"), "hexagonal"),
        (
            tmx("", "").replace(r#" width="2""#, r#" width="5000""#),
            "4096",
        ),
        (tmx(r#"infinite="1""#, far), "4096"),
        (tmx("", &bomb), "has more"),
        (tmx("", &"<group>".repeat(50_000)), "nest"),
    ] {
        let folder = Folder::new();
        folder.write("a.tmx", map);
        folder.assert_refused("check a.tmx", &["a.tmx", word]);
    }
}

#[test]
fn a_missing_tileset_does_not_stop_the_walls() {
    let folder = Folder::with_fixtures();
    std::fs::remove_file(folder.path("tiles.png")).unwrap();
    let found = folder.json("check level.tmx");
    assert!(
        found["walls"] == 10 && found["warnings"][0].as_str().unwrap().contains("tiles.png"),
        "{found}"
    );
}

#[test]
fn a_windows_path_is_found_and_survives_saving_elsewhere() {
    let folder = Folder::new();
    folder.write("maps/new/top.txt", "#N#");
    folder.write("scene.toml", r#"arena.map_file = "Maps\new\Top.TXT""#);
    folder.write("out/keep", "");
    folder.output("run scene.toml --save out/copy.toml");
    assert_eq!(folder.json("check out/copy.toml")["walls"], 2);
}

#[test]
fn a_sheet_keeps_its_frames_in_file_order_with_their_tags() {
    let found = Folder::with_fixtures().json("check hero.json");
    assert_eq!(
        (&found["frames"], &found["warnings"]),
        (&json!(4), &json!([]))
    );
    assert_eq!(
        found["tags"][1],
        json!({ "name": "Back", "from": 1, "to": 3, "direction": "pingpong_reverse" })
    );
}

#[test]
fn a_multipack_sheet_is_told_which_layouts_are_read() {
    let folder = Folder::new();
    folder.write(
        "a.json",
        r#"{ "textures": [{ "image": "a.png", "frames": [] }] }"#,
    );
    folder.assert_refused("check a.json", &["JSON (Array)"]);
}

fn frames(sprite: &str, spawn: &str, ticks: u32) -> Vec<u32> {
    let folder = Folder::with_fixtures();
    folder.write(
        "scene.toml",
        scene(OPEN, &format!("sprite = {{ {sprite} }}"), spawn),
    );
    Game::of(SceneFile::load(folder.path("scene.toml")).unwrap())
        .path(ticks)
        .iter()
        .map(|body| body.frame.unwrap())
        .collect()
}

#[test]
fn a_sheet_plays_by_its_durations_tags_and_facings() {
    assert_eq!(
        frames("sheet = 'hero.json', tag = 'Walk'", "speed = 60", 10),
        [0, 0, 1, 1, 1, 1, 1, 1, 0, 0]
    );
    assert_eq!(
        frames(
            "sheet = 'hero.json', tag = 'Back', hold = 1",
            "speed = 60",
            6
        ),
        [2, 1, 2, 3, 3, 3]
    );
    let by_facing = "sheet = 'hero.json', tag = { right = '0', up = '2' }, stand = '3'";
    assert_eq!(
        [
            "speed = 9",
            "speed = 9\nheading = 90",
            "speed = 9\nheading = 180",
            ""
        ]
        .map(|spawn| frames(by_facing, spawn, 1)[0]),
        [0, 2, 0, 3]
    );
    assert_eq!(
        frames(
            "sheet = 'hero.png', grid = [4, 1], hold = 1",
            "speed = 60",
            5
        ),
        [1, 2, 3, 0, 1]
    );
}

#[test]
fn a_png_that_would_expand_past_the_limit_is_refused_by_its_header() {
    let folder = Folder::new();
    let mut header = Vec::new();
    drop(
        png::Encoder::new(&mut header, 60_000, 60_000)
            .write_header()
            .unwrap(),
    );
    folder.write("huge.png", header);
    folder.assert_refused("check huge.png", &["8192"]);
}

#[test]
fn no_mutation_of_a_fixture_makes_a_reader_panic() {
    use rand::{RngExt, SeedableRng};
    let words = [
        "-1",
        "0",
        "4294967295",
        "2147483647",
        "-2147483648",
        "1e30",
        "0.5",
        "nan",
        "\"\"",
        "[]",
        "é",
        "\n",
        "<",
        "{",
    ];
    let folder = Folder::with_fixtures();
    let mut random = rand::rngs::Xoshiro128PlusPlus::seed_from_u64(7);
    folder.write(
        "walker.toml",
        scene("", "sprite = { sheet = 'walker.aseprite' }", "speed = 60"),
    );
    folder.write(
        "sheet.toml",
        scene(
            "",
            "sprite = { sheet = 'hero.json', tag = 'Back' }",
            "speed = 60",
        ),
    );
    for (name, opened) in [
        "format-1-scene.toml",
        "format-1-recording.toml",
        "level.txt",
        "level.cub",
        "level.tmx",
        "level.tmj",
        "hill.tmx",
        "level.ldtk",
    ]
    .map(|name| (name, name))
    .into_iter()
    .chain([
        ("cave.ldtkl", "level.ldtk"),
        ("walker.aseprite", "walker.toml"),
        ("tiles.tsx", "level.tmx"),
        ("start.tx", "level.tmx"),
        ("hero.json", "sheet.toml"),
        ("hero.png", "sheet.toml"),
    ]) {
        let original = std::fs::read(folder.path(name)).unwrap();
        let mut refused = 0;
        for _ in 0..300 {
            let mut bytes = original.clone();
            let at = random.random_range(0..bytes.len());
            let number = at + bytes[at..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            let digits = bytes[number..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count();
            match random.random_range(0..6) {
                0 => bytes.truncate(at),
                1 => bytes[at] = random.random(),
                2 => drop(bytes.drain(at..(at + 9).min(bytes.len()))),
                _ => drop(bytes.splice(
                    number..number + digits,
                    words[random.random_range(0..words.len())].bytes(),
                )),
            }
            folder.write(name, bytes);
            match SceneFile::load(folder.path(opened)) {
                Ok(scene) if scene.warnings().is_empty() => {
                    assert!(
                        Game::of(scene)
                            .step(3)
                            .bodies()
                            .iter()
                            .all(|body| body.at.is_finite())
                    )
                }
                _ => refused += 1,
            }
        }
        assert!(refused > 0, "no damage to {name} was noticed");
        folder.write(name, original);
    }
}

#[test]
fn a_packed_sheets_animations_play_their_frames_in_either_layout() {
    let frame = |index: u32| {
        format!(
            r#"{{ "filename": "f{index}", "frame": {{ "x": {index}, "y": 0, "w": 1, "h": 1 }}, "pivot": {{ "x": 0.5, "y": 1 }} }}"#
        )
    };
    let frames = format!("[{}]", [0, 1, 2].map(frame).join(","));
    let folder = Folder::with_fixtures();
    for layout in [
        format!(r#""frames": {frames}"#),
        format!(r#""textures": [{{ "image": "hero.png", "frames": {frames} }}]"#),
    ] {
        folder.write(
            "hero.json",
            format!(
                r#"{{ {layout}, "animations": {{ "bob": ["f2", "f0"], "walk": ["f1", "f2"] }} }}"#
            ),
        );
        let found = folder.json("check hero.json");
        let ends = |tag: usize| ["from", "to"].map(|end| found["tags"][tag][end].as_u64().unwrap());
        assert_eq!(
            (found["frames"].as_u64(), ends(0), ends(1)),
            (Some(3), [2, 0], [1, 2])
        );
    }
}

#[test]
fn a_file_that_is_not_what_it_is_taken_for_is_named_for_what_it_is() {
    let folder = Folder::with_fixtures();
    for (name, text, what) in [
        ("mine.txt", "# Mine\n[kind.ball]", "line 2: this is a scene"),
        ("all.world", "{}", "a Tiled world"),
        ("tiles.tsx", "<tileset/>", "a Tiled tileset"),
        ("hero.ase", "hello", "not a readable Aseprite file"),
    ] {
        folder.write(name, text);
        folder.assert_refused(&format!("check {name}"), &[what]);
    }
    folder.write("level.xml", folder.read("level.tmx"));
    folder.write("level.csv", "1,0,0,1,1\n1,E,0,0,1\n1,1,1,1,1\n");
    for name in ["level.xml", "level.csv"] {
        assert_eq!(
            folder.json(&format!("check {name}"))["walls"],
            folder.json("check level.txt")["walls"]
        );
    }
}

#[test]
#[cfg(unix)]
fn no_output_replaces_what_the_scene_reads_or_another_output_by_any_path_or_link() {
    let folder = Folder::with_fixtures();
    let before = folder.read("tiles.tsx");
    folder.write("sub/scene.toml", "arena.map_file = '../level.tmx'");
    std::os::unix::fs::symlink("tiles.tsx", folder.path("soft.toml")).unwrap();
    std::os::unix::fs::symlink("new.toml", folder.path("dangling.csv")).unwrap();
    std::fs::hard_link(folder.path("tiles.tsx"), folder.path("hard.csv")).unwrap();
    for outputs in [
        "--save tiles.tsx",
        "--save soft.toml",
        "--csv hard.csv",
        "--csv sub/../tiles.tsx",
        "--csv sub/scene.toml",
    ] {
        folder.assert_refused(
            &format!("run sub/scene.toml {outputs}"),
            &["the scene uses this file"],
        );
    }
    folder.assert_refused(
        "run sub/scene.toml --save new.toml --csv dangling.csv",
        &["two outputs"],
    );
    if cfg!(feature = "app") {
        folder.assert_refused(
            "sub/scene.toml --record sub/scene.toml",
            &["the scene uses this file"],
        );
        folder.assert_refused(
            "sub/scene.toml --screenshot tiles.png",
            &["the scene uses this file"],
        );
    }
    folder.output("run sub/scene.toml --ticks 0 --save sub/scene.toml");
    assert!(folder.read("tiles.tsx") == before && !folder.path("new.toml").exists());
}
