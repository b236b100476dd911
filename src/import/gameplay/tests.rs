//! Each custom, on a map of four by two cells of 16 pixels.

use bevy::prelude::*;

use crate::files::error::SceneError;
use crate::import::loader::Loader;
use crate::import::map;
use crate::import::map::{Map, MapOptions};
use crate::import::roles::Legend;
use crate::import::roles::Role;
use crate::sim::terrain::TerrainShape;

fn try_load(content: &str, options: &MapOptions) -> Result<(Map, Vec<String>), SceneError> {
    let (folder, mut loader) = (tempfile::tempdir().unwrap(), Loader::default());
    std::fs::write(
        folder.path().join("t.png"),
        include_bytes!("../../../tests/fixtures/tiles.png"),
    )
    .unwrap();
    let text = format!("<map width='4' height='2' tilewidth='16' tileheight='16'>{content}</map>");
    std::fs::write(folder.path().join("a.tmx"), text).unwrap();
    Ok((
        map::read(&folder.path().join("a.tmx"), options, &mut loader)?,
        loader.warnings,
    ))
}

fn load(content: &str) -> Map {
    try_load(content, &default()).unwrap().0
}

fn with_legend(content: &str, entries: &[(&str, Role)]) -> Map {
    let mut legend = Legend::default();
    entries
        .iter()
        .for_each(|(name, role)| legend.insert(name, role.meaning()));
    try_load(
        content,
        &MapOptions {
            legend,
            ..default()
        },
    )
    .unwrap()
    .0
}

/// Tile 1 is plain, and the rest have these contents.
fn tileset(tiles: &[&str]) -> String {
    let tiles: String = tiles
        .iter()
        .zip(1..)
        .map(|(tile, id)| format!("<tile id='{id}'>{tile}</tile>"))
        .collect();
    format!("<tileset tilewidth='16' tileheight='16'><image source='t.png'/>{tiles}</tileset>")
}

fn has(properties: &str) -> String {
    let each = properties
        .split(' ')
        .map(|entry| entry.split_once('=').unwrap_or((entry, "true")));
    format!(
        "<properties>{}</properties>",
        each.map(|(name, value)| format!("<property name='{name}' value='{value}'/>"))
            .collect::<String>()
    )
}

fn layer(name: &str, ids: [u32; 8]) -> String {
    format!(
        "<layer name='{name}'><data encoding='csv'>{}</data></layer>",
        ids.map(|id| id.to_string()).join(",")
    )
}

fn objects(name: &str, objects: &str) -> String {
    format!("<objectgroup name='{name}'>{objects}</objectgroup>")
}

/// The wall cells, top row first, and each piece.
fn terrain(map: &Map) -> String {
    let row = |row: i32| {
        (0..4)
            .map(|column| {
                if map.cells.is_wall(IVec2::new(column, row)) {
                    '#'
                } else {
                    '.'
                }
            })
            .collect::<String>()
    };
    let piece = |piece: &TerrainShape| {
        let what = match piece {
            TerrainShape::Zone(zone) => zone.name(),
            TerrainShape::Wall(wall) if wall.one_way => "one-way",
            TerrainShape::Wall(_) => "wall",
        };
        let Rect { min, max } = piece.outline().bounds;
        format!(" {what} {},{} {},{}", min.x, min.y, max.x, max.y)
    };
    format!(
        "{}/{}{}",
        row(1),
        row(0),
        map.pieces.iter().map(piece).collect::<String>()
    )
}

#[test]
fn what_a_file_says_outright_replaces_guesses_from_names() {
    let set = tileset(&[&has("collides"), &has("Collides=false")]);
    let (top, bottom) = (
        |name| layer(name, [1, 2, 0, 0, 0, 0, 0, 0]),
        |name| layer(name, [0, 0, 0, 0, 1, 1, 3, 0]),
    );
    for (layers, expected) in [
        (bottom("Walls"), "..../##.."),
        (top("Main") + &bottom("Back wall"), ".#../...."),
        (top("Main") + &bottom("Collision"), ".#../##.."),
        (
            top("Background") + &layer("Ground", [0, 0, 0, 0, 2, 0, 0, 0]),
            "..../#...",
        ),
        (
            top("a").replace("<data", &(has("solid=1") + "<data")),
            "##../....",
        ),
        (
            top("Walls").replace("<data", &(has("nocollide") + "<data")) + &bottom("b"),
            "..../##..",
        ),
        (
            bottom("a").replace("name=", "class='Collision' name=") + &layer("Wall art", [1; 8]),
            "..../##..",
        ),
        (layer("Sky", [1; 8]) + &bottom("TERRAIN"), "..../##.."),
        (
            layer("Sky", [1; 8])
                + &bottom("Underground sky")
                + &objects(
                    "o",
                    &format!(
                        "<object width='16' height='16'>{}</object>",
                        has("bodyType=static")
                    ),
                ),
            "#.../....",
        ),
    ] {
        assert_eq!(
            terrain(&load(&(set.clone() + &layers))),
            expected,
            "{layers}"
        );
    }
    let named = MapOptions {
        wall_layers: Some(vec!["background"]),
        ..default()
    };
    assert_eq!(
        terrain(
            &try_load(&(set + &top("Background") + &bottom("Walls")), &named)
                .unwrap()
                .0
        ),
        ".#../...."
    );
}

#[test]
fn a_tiles_shape_is_flipped_and_turned_as_its_picture_is() {
    let set = tileset(&["<objectgroup><object x='2' y='12' width='4' height='4'/></objectgroup>"]);
    for (flags, expected) in [
        (0, "2,0 6,4"),
        (8, "10,0 14,4"),
        (4, "2,12 6,16"),
        (2, "12,10 16,14"),
        (10, "0,10 4,14"),
        (6, "12,2 16,6"),
    ] {
        let map = load(&(set.clone() + &layer("Walls", [0, 0, 0, 0, flags << 28 | 2, 0, 0, 0])));
        assert_eq!(
            (terrain(&map), map.report.unwrap().wall_count),
            (format!("..../.... wall {expected}"), 1),
            "{flags}"
        );
    }
    let turned = objects(
        "Walls",
        "<object gid='2147483650' x='0' y='0' width='32' height='32' rotation='90'/>",
    );
    assert_eq!(terrain(&load(&(set + &turned))), "..../.... wall 0,4 8,12");
}

#[test]
fn a_large_tile_blocks_all_that_it_covers_even_with_its_picture_missing() {
    let set =
        "<tileset><tile id='0'><image source='gone.png' width='32' height='24'/></tile></tileset>";
    let map = load(&(set.to_owned() + &layer("Walls", [0, 0, 0, 0, 0, 1, 0, 0])));
    assert_eq!(terrain(&map), "..../.... wall 16,0 48,24");
    assert_eq!(
        terrain(&load(
            &(set.replace("24", "32") + &layer("Walls", [0, 0, 0, 0, 0, 1, 0, 0]))
        )),
        ".##./.##."
    );
}

#[test]
fn objects_are_walls_at_their_true_place_in_every_form() {
    for (object, expected) in [
        ("x='3' y='20' width='10' height='5'>", " wall 3,7 13,12"),
        (
            "x='8' y='8' width='20' height='10'><ellipse/>",
            " wall 8,14 28,24",
        ),
        (
            "x='8' y='8' width='20' height='10'><capsule/>",
            " wall 8,14 28,24",
        ),
        (
            "x='8' y='30' rotation='-90'><polygon points='0,0 10,0 0,5'/>",
            " wall 8,2 13,12",
        ),
        ("x='8' y='30' width='20'>", " wall 8,2 28,2"),
        (
            "x='8' y='9' type='platform'><polyline points='0,0 30,0'/>",
            " one-way 8,23 38,23",
        ),
        ("x='8' y='9' class='Lava'><point/>", " hazard 0,15 16,31"),
        ("x='8' y='9' width='9' height='9'><text>Hello</text>", ""),
    ] {
        assert_eq!(
            terrain(&load(&objects(
                "Collision",
                &format!("<object {object}</object>")
            ))),
            format!("..../....{expected}")
        );
    }
}

#[test]
fn shapes_that_nearly_meet_are_joined() {
    let slabs = "<object x='1' y='20' width='20' height='12'/><object x='21.3' y='19.7' width='20.7' height='12.1'/>";
    assert_eq!(
        terrain(&load(&objects("Walls", slabs))),
        "..../.... wall 1,0 42,12"
    );
    let set = tileset(&[
        "<objectgroup><object x='0.3' y='8' width='15.5' height='8.2'/></objectgroup>",
        "<objectgroup><object y='8.4' width='16' height='7.6'/></objectgroup>",
    ]);
    assert_eq!(
        terrain(&load(&(set + &layer("Walls", [0, 0, 0, 0, 2, 3, 2, 1])))),
        "..../...# wall 0,0 48,8"
    );
}

#[test]
fn hazards_ladders_and_one_way_tiles_are_not_walls_and_a_legend_overrides_its_own_name() {
    let set = tileset(&[
        &has("collides isSpike"),
        &has("collides one_way"),
        &has("collides"),
    ]);
    let map = set
        + &layer("Ground", [3, 3, 0, 0, 4, 2, 2, 0])
        + &layer("Ladders", [0, 0, 0, 1, 0, 0, 0, 1]);
    let (plank, spikes, ladder) = (
        " one-way 0,32 32,32",
        " hazard 16,0 48,16",
        " ladder 48,0 64,32",
    );
    assert_eq!(
        terrain(&load(&map)),
        format!("..../#...{plank}{spikes}{ladder}")
    );
    assert_eq!(
        terrain(&with_legend(&map, &[("ISSPIKE", Role::Wall)])),
        format!("..../###.{plank}{ladder}")
    );
    assert_eq!(
        terrain(&with_legend(&map, &[("collides", Role::Nothing)])),
        format!("..../....{plank}{spikes}{ladder}")
    );
    assert_eq!(
        terrain(&with_legend(
            &map,
            &[("Ground", Role::Nothing), ("Ladders", Role::Nothing)]
        )),
        format!("..../#...{plank}{spikes}")
    );
}

#[test]
fn nothing_is_spawned_unless_the_legend_says_so() {
    let map = tileset(&[&has("Points=10")])
        + &layer("Walls", [0, 0, 0, 0, 1, 0, 0, 0])
        + &layer("Coins", [0, 2, 1, 0, 0, 0, 0, 0]);
    let plain = load(&map);
    assert_eq!(
        (plain.spawns.len(), plain.report.unwrap().features[1].guess),
        (0, Some(Role::Pickup))
    );
    let places: Vec<_> = with_legend(&map, &[("coins", Role::Pickup)])
        .spawns
        .iter()
        .map(|spawn| spawn.at.to_array())
        .collect();
    assert_eq!(places, [[24.0, 24.0], [40.0, 24.0]]);
}

#[test]
fn a_platform_follows_its_line_or_keeps_between_its_boundaries() {
    let offsets = |properties: &str, more: &str| {
        let platform = format!(
            "<object id='1' x='20' y='20' width='10' height='4'>{}</object>{more}",
            has(properties)
        );
        let map = load(&(layer("Walls", [0; 8]) + &objects("Moving Platforms", &platform)));
        let [TerrainShape::Wall(wall)] = &map.pieces[..] else {
            panic!("{}", terrain(&map))
        };
        [0.0, 0.5, 1.0].map(|seconds| wall.motion(seconds).offset.to_array())
    };
    let line = "<object id='7' x='25' y='22'><polyline points='0,0 6,0 6,-20'/></object>";
    assert_eq!(
        offsets("path=7 speed=10", line),
        [[0.0, 0.0], [5.0, 0.0], [6.0, 4.0]]
    );
    assert_eq!(
        offsets("boundary_left=10 boundary_right=60 change_x=-0.25", ""),
        [[0.0, 0.0], [-7.5, 0.0], [-5.0, 0.0]]
    );
    // These are for a game that shows the map at half size.
    assert_eq!(
        offsets("boundary_bottom=0 boundary_top=5 change_y=-0.1", "")[1],
        [0.0, -6.0]
    );

    let stranded = layer("Walls", [0; 8])
        + &objects(
            "Solid",
            "<object name='Moving block' width='9' height='9'/>",
        );
    assert!(try_load(&stranded, &default()).unwrap().1[0].contains("`Moving block` stands still"));
}

#[test]
fn the_start_goes_by_the_legend_then_an_object_then_a_layer() {
    let things = objects("Spawns", "<object name='crate' x='8' y='8'/>")
        + &objects(
            "o",
            "<object name='Hero' x='24' y='8'/><object name='flag' x='40' y='8'/>",
        );
    let start = |entries: &[(&str, Role)]| {
        with_legend(&(layer("Walls", [0; 8]) + &things), entries)
            .start
            .unwrap()
            .position
            .x
    };
    assert_eq!(
        [
            start(&[]),
            start(&[("flag", Role::Start)]),
            start(&[("hero", Role::Nothing)])
        ],
        [1.5, 2.5, 0.5]
    );
}
