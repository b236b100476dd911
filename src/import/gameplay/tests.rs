//! Each naming convention, on a map of four by two cells of 16 pixels.

use std::path::Path;

use bevy::prelude::*;

use crate::files::Memory;
use crate::files::error::SceneError;
use crate::import::game::Maps;
use crate::import::gameplay::{Map, MapOptions};
use crate::import::loader::Loader;
use crate::import::roles::Role;
use crate::sim::terrain::TerrainShape;

fn try_load(content: &str, options: &MapOptions) -> Result<(Map, Vec<String>), SceneError> {
    let memory = Memory::default();
    let picture = include_bytes!("../../../tests/fixtures/tiles.png");
    memory.put(Path::new("t.png"), &picture[..]);
    let text = format!("<map width='4' height='2' tilewidth='16' tileheight='16'>{content}</map>");
    memory.put(Path::new("a.tmx"), text.as_bytes());
    let mut loader = Loader::new(&memory.into());
    let map = Maps::build_file(Path::new("a.tmx"), options, &mut loader)?;
    let warnings = map.warnings.clone();
    Ok((map, warnings))
}

fn load(content: &str) -> Map {
    with_legend(content, &[])
}

fn with_legend(content: &str, entries: &[(&str, Role)]) -> Map {
    let mut options = MapOptions::default();
    for (name, role) in entries {
        options.legend.insert(name, role.meaning().into());
    }
    try_load(content, &options).unwrap().0
}

/// Tile 1 is plain, and the rest have these contents.
fn tileset(tiles: &[&str]) -> String {
    let tile = |(content, id)| format!("<tile id='{id}'>{content}</tile>");
    let tiles: String = tiles.iter().zip(1..).map(tile).collect();
    format!("<tileset tilewidth='16' tileheight='16'><image source='t.png'/>{tiles}</tileset>")
}

fn has(properties: &str) -> String {
    let property = |entry: &str| {
        let (name, value) = entry.split_once('=').unwrap_or((entry, "true"));
        format!("<property name='{name}' value='{value}'/>")
    };
    let each: String = properties.split(' ').map(property).collect();
    format!("<properties>{each}</properties>")
}

fn layer(name: &str, ids: [u32; 8]) -> String {
    let ids = ids.map(|id| id.to_string()).join(",");
    format!("<layer name='{name}'><data encoding='csv'>{ids}</data></layer>")
}

fn objects(name: &str, objects: &str) -> String {
    format!("<objectgroup name='{name}'>{objects}</objectgroup>")
}

/// The wall cells, top row first, and each terrain shape.
fn terrain(map: &Map) -> String {
    describe(|cell| map.cells.is_wall(cell), &map.shapes)
}

fn terrain_of(content: &str) -> String {
    terrain(&load(content))
}

fn describe(is_wall: impl Fn(IVec2) -> bool, shapes: &[TerrainShape]) -> String {
    let letter = |x, y| if is_wall(IVec2::new(x, y)) { '#' } else { '.' };
    let row = |y| (0..4).map(|x| letter(x, y)).collect::<String>();
    let mut text = format!("{}/{}", row(1), row(0));
    for shape in shapes {
        let what = match shape {
            TerrainShape::Zone(zone) => zone.name(),
            TerrainShape::Wall(wall) if wall.one_way => "one-way",
            TerrainShape::Wall(_) => "wall",
        };
        let Rect { min, max } = shape.outline().bounds;
        text += &format!(" {what} {},{} {},{}", min.x, min.y, max.x, max.y);
    }
    text
}

#[test]
fn what_a_file_says_outright_replaces_guesses_from_names() {
    let set = tileset(&[&has("collides"), &has("Collides=false")]);
    let top = |name| layer(name, [1, 2, 0, 0, 0, 0, 0, 0]);
    let bottom = |name| layer(name, [0, 0, 0, 0, 1, 1, 3, 0]);
    let top_with = |name, properties| top(name).replace("<data", &(has(properties) + "<data"));
    let check = |layers: String, expected: &str| {
        assert_eq!(terrain_of(&(set.clone() + &layers)), expected, "{layers}");
    };
    check(bottom("Walls"), "..../##..");
    check(top("Main") + &bottom("Back wall"), ".#../....");
    check(top("Main") + &bottom("Collision"), ".#../##..");
    let ground = layer("Ground", [0, 0, 0, 0, 2, 0, 0, 0]);
    check(top("Background") + &ground, "..../#...");
    check(top_with("a", "solid=1"), "##../....");
    check(top_with("Walls", "nocollide") + &bottom("b"), "..../##..");
    let with_class = bottom("a").replace("name=", "class='Collision' name=");
    check(with_class + &layer("Wall art", [1; 8]), "..../##..");
    check(layer("Sky", [1; 8]) + &bottom("TERRAIN"), "..../##..");
    let properties = has("bodyType=static");
    let block = format!("<object width='16' height='16'>{properties}</object>");
    let skies = layer("Sky", [1; 8]) + &bottom("Underground sky");
    check(skies + &objects("o", &block), "#.../....");

    let named = MapOptions {
        wall_layers: Some(vec!["background".to_owned()]),
        ..default()
    };
    let (map, _) = try_load(&(set + &top("Background") + &bottom("Walls")), &named).unwrap();
    assert_eq!(terrain(&map), ".#../....");
}

#[test]
fn a_shape_is_drawn_itself_unless_tiles_depict_it() {
    let drawn = |layers: String| {
        let shapes = "<object type='lava' x='16' width='16' height='16'/>\
            <object type='ladder' x='32' width='16' height='18'/>\
            <object x='48' width='16' height='16'/><object y='4' width='16' height='8'/>";
        let map = load(&(tileset(&[]) + &layers + &objects("Collision", shapes)));
        let art = map.tiles.unwrap();
        let is_drawn = |cell| map.cells.is_wall(cell) && !art.depicts_wall(cell);
        describe(is_drawn, art.bare_shapes())
    };
    let floor = || layer("Art", [0, 0, 0, 0, 1, 1, 1, 1]);
    let all = "...#/.... hazard 16,16 32,32 ladder 32,14 48,32 wall 0,20 16,28";
    assert_eq!(drawn(floor()), all);
    assert_eq!(drawn(layer("Sky", [1; 8]) + &floor()), all);
    let depicted = layer("More art", [1, 2, 1, 2, 0, 0, 0, 0]);
    assert_eq!(drawn(floor() + &depicted), "..../....");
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
        assert_eq!(terrain(&map), format!("..../.... wall {expected}"));
        assert_eq!(map.report.unwrap().wall_count, 1, "{flags}");
    }
    let turned = "<object gid='2147483650' x='0' y='0' width='32' height='32' rotation='90'/>";
    let content = set + &objects("Walls", turned);
    assert_eq!(terrain_of(&content), "..../.... wall 0,4 8,12");
}

#[test]
fn a_large_tile_blocks_all_that_it_covers_even_with_its_picture_missing() {
    let set =
        "<tileset><tile id='0'><image source='gone.png' width='32' height='24'/></tile></tileset>";
    let content = set.to_owned() + &layer("Walls", [0, 0, 0, 0, 0, 1, 0, 0]);
    assert_eq!(terrain_of(&content), "..../.... wall 16,0 48,24");
    assert_eq!(terrain_of(&content.replace("24", "32")), ".##./.##.");
}

#[test]
fn objects_are_walls_at_their_true_place_in_every_form() {
    let check = |attributes: &str, form: &str, expected: &str| {
        let content = objects(
            "Collision",
            &format!("<object {attributes}>{form}</object>"),
        );
        assert_eq!(terrain_of(&content), format!("..../....{expected}"));
    };
    check("x='3' y='20' width='10' height='5'", "", " wall 3,7 13,12");
    let round = "x='8' y='8' width='20' height='10'";
    check(round, "<ellipse/>", " wall 8,14 28,24");
    check(round, "<capsule/>", " wall 8,14 28,24");
    check(round, "<text>Hello</text>", "");
    let triangle = "<polygon points='0,0 10,0 0,5'/>";
    check("x='8' y='30' rotation='-90'", triangle, " wall 8,2 13,12");
    check("x='8' y='30' width='20'", "", " wall 8,2 28,2");
    let line = "<polyline points='0,0 30,0'/>";
    check("x='8' y='9' type='platform'", line, " one-way 8,23 38,23");
    check("x='8' y='9' class='Lava'", "<point/>", " hazard 0,15 16,31");
}

#[test]
fn shapes_that_nearly_meet_are_joined() {
    let slabs = "<object x='1' y='20' width='20' height='12'/>\
        <object x='21.3' y='19.7' width='20.7' height='12.1'/>";
    let content = objects("Walls", slabs);
    assert_eq!(terrain_of(&content), "..../.... wall 1,0 42,12");
    let set = tileset(&[
        "<objectgroup><object x='0.3' y='8' width='15.5' height='8.2'/></objectgroup>",
        "<objectgroup><object y='8.4' width='16' height='7.6'/></objectgroup>",
    ]);
    let content = set + &layer("Walls", [0, 0, 0, 0, 2, 3, 2, 1]);
    assert_eq!(terrain_of(&content), "..../...# wall 0,0 48,8");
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
    let with = |entries: &[(&str, Role)]| terrain(&with_legend(&map, entries));
    let plank = " one-way 0,32 32,32";
    let spikes = " hazard 16,0 48,16";
    let ladder = " ladder 48,0 64,32";
    assert_eq!(with(&[]), format!("..../#...{plank}{spikes}{ladder}"));
    let solid_spikes = with(&[("ISSPIKE", Role::Wall)]);
    assert_eq!(solid_spikes, format!("..../###.{plank}{ladder}"));
    let no_walls = with(&[("collides", Role::Nothing)]);
    assert_eq!(no_walls, format!("..../....{plank}{spikes}{ladder}"));
    let no_layers = with(&[("Ground", Role::Nothing), ("Ladders", Role::Nothing)]);
    assert_eq!(no_layers, format!("..../#...{plank}{spikes}"));
}

#[test]
fn nothing_is_spawned_unless_the_legend_says_so() {
    let map = tileset(&[&has("Points=10")])
        + &layer("Walls", [0, 0, 0, 0, 1, 0, 0, 0])
        + &layer("Coins", [0, 2, 1, 0, 0, 0, 0, 0]);
    let plain = load(&map);
    assert!(plain.spawns.is_empty());
    assert_eq!(plain.report.unwrap().features[1].guess, Some(Role::Pickup));
    let spawns = with_legend(&map, &[("coins", Role::Pickup)]).spawns;
    let places: Vec<_> = spawns.iter().map(|spawn| spawn.at.to_array()).collect();
    assert_eq!(places, [[24.0, 24.0], [40.0, 24.0]]);
}

#[test]
fn a_platform_follows_its_line_or_keeps_between_its_boundaries() {
    let offsets = |properties: &str, more: &str| {
        let properties = has(properties);
        let platform = format!(
            "<object id='1' x='20' y='20' width='10' height='4'>{properties}</object>{more}"
        );
        let map = load(&(layer("Walls", [0; 8]) + &objects("Moving Platforms", &platform)));
        let [TerrainShape::Wall(wall)] = &map.shapes[..] else {
            panic!("{}", terrain(&map))
        };
        [0.0, 0.5, 1.0].map(|seconds| wall.travel.motion(seconds).offset.to_array())
    };
    let line = "<object id='7' x='25' y='22'><polyline points='0,0 6,0 6,-20'/></object>";
    let on_line = offsets("path=7 speed=10", line);
    assert_eq!(on_line, [[0.0, 0.0], [5.0, 0.0], [6.0, 4.0]]);
    let sideways = offsets("boundary_left=10 boundary_right=60 change_x=-0.25", "");
    assert_eq!(sideways, [[0.0, 0.0], [-7.5, 0.0], [-5.0, 0.0]]);
    // These boundaries are for a game that shows the map at half size.
    let scaled = offsets("boundary_bottom=0 boundary_top=5 change_y=-0.1", "");
    assert_eq!(scaled[1], [0.0, -6.0]);

    let block = "<object name='Moving block' width='9' height='9'/>";
    let content = layer("Walls", [0; 8]) + &objects("Solid", block);
    let (_, warnings) = try_load(&content, &default()).unwrap();
    assert!(warnings[0].contains("`Moving block` stands still"));
}

#[test]
fn the_start_goes_by_the_legend_then_an_object_then_a_layer() {
    let named = "<object name='Hero' x='24' y='8'/><object name='flag' x='40' y='8'/>";
    let content = layer("Walls", [0; 8])
        + &objects("Spawns", "<object name='crate' x='8' y='8'/>")
        + &objects("o", named);
    let start = |entries| with_legend(&content, entries).start.unwrap().position.x;
    assert_eq!(start(&[]), 1.5);
    assert_eq!(start(&[("flag", Role::Start)]), 2.5);
    assert_eq!(start(&[("hero", Role::Nothing)]), 0.5);
}
