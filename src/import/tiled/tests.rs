//! The rules of Tiled's format reference, each on a map of four by four tiles of 16 pixels.

use bevy::prelude::*;

use crate::import::game::Maps;
use crate::import::gameplay::Map;
use crate::import::loader::Loader;
use crate::sim::terrain::TerrainShape;

/// Two tiles side by side.
const IMAGE: &str = "<image source='tiles.png'/>";

fn load(files: &[(&str, &str)]) -> (Map, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("parts")).unwrap();
    let picture = include_bytes!("../../../tests/fixtures/tiles.png");
    std::fs::write(path("tiles.png"), picture).unwrap();
    for (name, text) in files {
        std::fs::write(path(name), text).unwrap();
    }
    let mut loader = Loader::default();
    let map = Maps::build_file(&path(files[0].0), &default(), &mut loader).unwrap();
    let warnings = map.warnings.clone();
    (map, warnings)
}

fn load_tmx(content: &str) -> (Map, Vec<String>) {
    load(&[("a.tmx", &tmx(content))])
}

fn tmx(content: &str) -> String {
    let walls = "<objectgroup name='Walls'/>";
    format!("<map width='4' height='4' tilewidth='16' tileheight='16'>{content}{walls}</map>")
}

fn tmj(content: &str) -> String {
    format!(r#"{{ "width": 4, "height": 4, "tilewidth": 16, "tileheight": 16, {content} }}"#)
}

fn tileset(attributes: &str, content: &str) -> String {
    format!("<tileset tilewidth='16' tileheight='16' {attributes}>{content}</tileset>")
}

/// A layer whose top-left tile is this one.
fn one_tile(attributes: &str, id: u32) -> String {
    let rest = ",0".repeat(15);
    format!("<layer name='a' {attributes}><data encoding='csv'>{id}{rest}</data></layer>")
}

fn walls(map: &Map) -> Vec<(u32, u32)> {
    map.cells.walls().map(Into::into).collect()
}

struct Quad {
    /// Its bottom left and top right, in cells.
    area: [f32; 4],
    top_left_pixel: [f32; 2],
    tint: [f32; 4],
}

fn quads(content: &str, view: Rect, milliseconds: u64) -> Vec<Quad> {
    let art = load_tmx(content).0.tiles.unwrap();
    let mut found = Vec::new();
    let layers = 0..art.in_front_of_bodies().end;
    art.visit(layers, view, milliseconds as f64 / 1e3, |quad| {
        let [low, _, high, _] = quad.points;
        found.push(Quad {
            area: [low.x, low.y, high.x, high.y],
            top_left_pixel: quad.pixels[3].into(),
            tint: quad.look.tint.into(),
        });
    });
    found
}

fn areas(content: &str, view: Rect) -> Vec<[f32; 4]> {
    let quads = quads(content, view, 0);
    quads.iter().map(|quad| quad.area).collect()
}

const ALL: Rect = Rect {
    min: Vec2::ZERO,
    max: Vec2::splat(4.0),
};

#[test]
fn objects_take_what_they_lack_from_their_templates_in_either_syntax() {
    let xml = tmx(
        "<objectgroup name='Solid'><object template='parts/block.tx' x='0' y='48'/>\
         <object template='parts/block.tx' x='48' y='0' width='16'/></objectgroup>\
         <objectgroup><object template='parts/hero.tj' x='24' y='8'/></objectgroup>",
    );
    let json = tmj(r#""layers": [
        { "name": "Solid", "objects": [
            { "template": "parts/block.tx", "x": 0, "y": 48 },
            { "template": "parts/block.tx", "x": 48, "y": 0, "width": 16 }] },
        { "objects": [{ "template": "parts/hero.tj", "x": 24, "y": 8 }] }]"#);
    let block = "<template><object width='32' height='16'/></template>";
    let hero = r#"{ "type": "template", "object": { "name": "Player", "point": true } }"#;
    for map in [("a.tmx", xml.as_str()), ("a.tmj", &json)] {
        let (map, warnings) = load(&[map, ("parts/block.tx", block), ("parts/hero.tj", hero)]);
        assert_eq!(walls(&map), [(0, 0), (1, 0), (3, 3)]);
        assert_eq!(warnings, [""; 0]);
        assert_eq!(map.start.unwrap().position, Vec2::new(1.5, 3.5));
    }
}

#[test]
fn a_missing_template_is_named_once() {
    let objects = "<object template='gone.tx' x='0' y='0'/>".repeat(3);
    let (_, warnings) = load_tmx(&format!("<objectgroup>{objects}</objectgroup>"));
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert!(warnings[0].contains("gone.tx"), "{warnings:?}");
}

#[test]
fn a_templates_tile_counts_from_its_own_tileset_and_lends_its_class() {
    let map = tmx("<tileset firstgid='50' source='set.tsx'/>\
         <objectgroup><object template='parts/hero.tx' x='16' y='32'/></objectgroup>");
    let set = tileset("", &format!("{IMAGE}<tile id='1' type='Player'/>"));
    let hero = "<template><tileset firstgid='1' source='../set.tsx'/><object gid='2'/></template>";
    let (map, _) = load(&[("a.tmx", &map), ("set.tsx", &set), ("parts/hero.tx", hero)]);
    assert_eq!(map.start.unwrap().position, Vec2::new(1.5, 2.5));
}

#[test]
fn a_tile_object_hangs_from_its_tilesets_alignment() {
    for (alignment, cell) in [
        ("unspecified", (2, 2)),
        ("topleft", (2, 1)),
        ("bottomright", (1, 2)),
    ] {
        let set = tileset(&format!("objectalignment='{alignment}'"), IMAGE);
        let object = "<object gid='1' x='32' y='32' width='16' height='16'/>";
        let (map, _) = load_tmx(&format!(
            "{set}<objectgroup name='Walls'>{object}</objectgroup>"
        ));
        assert_eq!(walls(&map), [cell], "{alignment}");
    }
}

#[test]
fn a_rectangle_turned_by_a_right_angle_is_still_a_wall() {
    let object = "<object x='16' y='0' width='32' height='16' rotation='90'/>";
    let (map, warnings) = load_tmx(&format!("<objectgroup name='Walls'>{object}</objectgroup>"));
    assert_eq!(walls(&map), [(0, 2), (0, 3)]);
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn an_image_layer_is_never_taken_for_the_walls() {
    let layers = format!("<imagelayer name='Brick wall'>{IMAGE}</imagelayer>") + &one_tile("", 1);
    let map = tmx(&layers).replace("<objectgroup name='Walls'/>", "");
    assert_eq!(walls(&load(&[("a.tmx", &map)]).0), [(0, 3)]);
}

#[test]
fn tiles_listed_by_id_as_old_versions_did_are_read() {
    let map = tmj(
        r#""tilesets": [{ "firstgid": 1, "tiles": { "1": { "type": "start" } } }],
        "layers": [{ "name": "Walls" },
            { "objects": [{ "gid": 2, "x": 0, "y": 16, "width": 16, "height": 16 }] }]"#,
    );
    let (map, _) = load(&[("a.json", &map)]);
    assert_eq!(map.start.unwrap().position, Vec2::new(0.5, 3.5));
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_duration() {
    let frames = "<animation><frame tileid='1' duration='100'/>\
        <frame tileid='0' duration='300'/></animation>";
    let map = tileset("", &format!("{IMAGE}<tile id='0'>{frames}</tile>")) + &one_tile("", 1);
    let left_pixel = |time| quads(&map, ALL, time)[0].top_left_pixel[0];
    let shown = [0, 99, 100, 399, 400].map(left_pixel);
    assert_eq!(shown, [16.0, 16.0, 0.0, 0.0, 16.0]);
}

#[test]
fn a_group_passes_on_its_tint_opacity_and_offset() {
    let layer = one_tile("tintcolor='#00ffff' opacity='0.5' offsety='16'", 2);
    let map = tileset("", IMAGE)
        + &format!("<group tintcolor='#ffffff00' opacity='0.5' offsetx='32'>{layer}</group>");
    assert_eq!(areas(&map, ALL), [[2.0, 2.0, 3.0, 3.0]]);
    let quad = &quads(&map, ALL, 0)[0];
    assert_eq!(quad.top_left_pixel, [16.0, 0.0]);
    assert_eq!(quad.tint, [0.0, 1.0, 0.0, 0.25]);
}

#[test]
fn a_tile_of_a_collection_is_its_own_size_unless_it_is_fitted_to_the_grid() {
    let drawn = |set: &str, tile: &str| {
        let map = tileset(set, &format!("<tile id='7' {tile}>{IMAGE}</tile>")) + &one_tile("", 8);
        let quad = &quads(&map, ALL, 0)[0];
        (quad.area, quad.top_left_pixel)
    };
    assert_eq!(drawn("", ""), ([0.0, 3.0, 2.0, 4.0], [0.0, 0.0]));
    let part = drawn("", "x='24' y='8' width='8' height='8'");
    assert_eq!(part, ([0.0, 3.0, 0.5, 3.5], [24.0, 8.0]));
    assert_eq!(drawn("tilerendersize='grid'", "").0, [0.0, 3.0, 1.0, 4.0]);
    let fitted = drawn("tilerendersize='grid' fillmode='preserve-aspect-fit'", "");
    assert_eq!(fitted.0, [0.0, 3.25, 1.0, 3.75]);
}

#[test]
fn a_tile_that_reaches_into_the_window_from_outside_is_drawn() {
    let content = format!("<tileoffset x='24' y='0'/><tile id='0'>{IMAGE}</tile>");
    let map = tileset("", &content) + &one_tile("", 1);
    assert_eq!(areas(&map, Rect::new(3.0, 3.0, 4.0, 4.0)).len(), 1);
}

#[test]
fn tile_objects_are_drawn_from_the_top_down_and_hidden_ones_are_not() {
    let objects = "<object gid='1' x='0' y='64'/><object gid='2' x='16' y='16' rotation='90'/>\
        <object gid='1' visible='0'/>";
    let map = tileset("", IMAGE) + &format!("<objectgroup>{objects}</objectgroup>");
    let found = areas(&map, ALL);
    assert_eq!(found, [[1.0, 3.0, 2.0, 2.0], [0.0, 0.0, 1.0, 1.0]]);
}

#[test]
fn an_image_layer_repeats_to_fill_the_window() {
    let map = format!("<imagelayer offsetx='16' repeatx='1'>{IMAGE}</imagelayer>");
    let expected = [-1.0, 1.0, 3.0].map(|left| [left, 3.0, left + 2.0, 4.0]);
    assert_eq!(areas(&map, ALL), expected);
}

#[test]
fn a_layer_with_parallax_lags_behind_the_view_by_its_groups_factor_too() {
    let map =
        format!("<group parallaxx='0.5'><imagelayer parallaxx='0.5'>{IMAGE}</imagelayer></group>");
    assert_eq!(areas(&map, ALL)[0][0], 1.5);
    assert_eq!(areas(&map, Rect::new(2.0, 0.0, 6.0, 4.0))[0][0], 3.0);
}

#[test]
fn bodies_go_with_the_starts_layer_but_never_under_the_floor() {
    let start = "<objectgroup><object name='start' x='8' y='8'/></objectgroup>";
    let tiles = |name: &str| one_tile("", 1).replace("'a'", name);
    for (layers, behind) in [
        ([&tiles("'Grass'"), start, &tiles("'Trees'")], 2),
        ([start, &tiles("'Grass'"), &tiles("'Floor'")], 3),
        ([&tiles("'Grass'"), &tiles("'Foreground'"), start], 1),
    ] {
        let (map, _) = load_tmx(&(tileset("", IMAGE) + &layers.concat()));
        assert_eq!(map.tiles.unwrap().behind_bodies(), 0..behind, "{layers:?}");
    }
}

#[test]
fn an_objects_opacity_is_part_of_its_tint() {
    let map = tileset("", IMAGE)
        + "<objectgroup opacity='0.5'><object gid='1' y='16' opacity='0.5'/></objectgroup>";
    assert_eq!(quads(&map, ALL, 0)[0].tint, [1.0, 1.0, 1.0, 0.25]);
}

/// What a block of one cell becomes: `wall`, the name of a zone, or nothing. Its properties are
/// given in XML and in JSON, which must agree.
fn block_becomes(layer: &str, class: &str, xml: &str, json: &str, project: &str) -> String {
    let xml = tmx(&format!(
        "<objectgroup name='{layer}'><object type='{class}' width='16' height='16'>\
         <properties>{xml}</properties></object></objectgroup>"
    ));
    let json = tmj(&format!(
        r#""layers": [{{ "name": "{layer}", "objects": [
            {{ "type": "{class}", "width": 16, "height": 16, "properties": [{json}] }}
        ] }}, {{ "name": "Walls" }}]"#
    ));
    let [of_xml, of_json] = [("parts/a.tmx", &*xml), ("parts/a.tmj", &json)].map(|file| {
        let (map, warnings) = load(&[file, ("game.tiled-project", project)]);
        assert_eq!(warnings, [""; 0]);
        match map.shapes.first() {
            Some(TerrainShape::Zone(zone)) => zone.name().to_owned(),
            _ if map.cells.wall_count() > 0 => "wall".to_owned(),
            _ => String::new(),
        }
    });
    assert_eq!(of_xml, of_json);
    of_xml
}

fn xml_class(name: &str, class: &str, members: &str) -> String {
    format!(
        "<property name='{name}' type='class' propertytype='{class}'>\
         <properties>{members}</properties></property>"
    )
}

#[test]
fn a_member_of_a_class_counts_at_any_depth_and_overrules_the_classs_name() {
    for (is_solid, made) in [(true, "wall"), (false, "")] {
        let member = format!("<property name='solid' type='bool' value='{is_solid}'/>");
        let xml = xml_class("collision", "", &xml_class("body", "", &member));
        let json = format!(
            r#"{{ "name": "collision", "type": "class",
                  "value": {{ "body": {{ "solid": {is_solid} }} }} }}"#
        );
        assert_eq!(block_becomes("Things", "", &xml, &json, "{}"), made);
    }
}

#[test]
fn a_list_is_not_a_switch_and_a_list_of_tags_names_its_owner() {
    let xml = "<property name='damage' type='list'/>";
    let json = r#"{ "name": "damage", "type": "list", "value": [] }"#;
    assert_eq!(block_becomes("Walls", "", xml, json, "{}"), "wall");
    let xml =
        "<property name='tags' type='list'><item value='red'/><item value='lava'/></property>";
    let json =
        r#"{ "name": "tags", "type": "list", "value": [{ "type": "string", "value": "lava" }] }"#;
    assert_eq!(block_becomes("Walls", "", xml, json, "{}"), "hazard");
}

const PROJECT: &str = r#"{ "propertyTypes": [
    { "name": "Brick", "type": "class", "useAs": ["object", "tile", "layer"], "members": [
        { "name": "physics", "type": "class", "propertyType": "Physics", "value": {} }] },
    { "name": "Physics", "type": "class", "useAs": ["property"], "members": [
        { "name": "solid", "type": "bool", "value": true },
        { "name": "inner", "type": "class", "propertyType": "Physics", "value": {} }] },
    { "name": "Sort", "type": "enum", "storageType": "int", "values": ["grass", "lava"] }] }"#;

#[test]
fn the_project_gives_what_a_map_leaves_out() {
    let made =
        |class: &str, xml: &str, json: &str| block_becomes("Things", class, xml, json, PROJECT);
    assert_eq!(made("Brick", "", ""), "wall");
    assert_eq!(made("Physics", "", ""), "", "it is not for objects");

    let json = r#"{ "name": "p", "type": "class", "propertytype": "Physics", "value": {} }"#;
    assert_eq!(made("", &xml_class("p", "Physics", ""), json), "wall");

    let member = "<property name='solid' type='bool' value='false'/>";
    let xml = xml_class("physics", "Physics", member);
    let json = r#"{ "name": "physics", "type": "class", "propertytype": "Physics",
                    "value": { "solid": false } }"#;
    assert_eq!(made("Brick", &xml, json), "", "the map's value counts");

    let xml = "<property name='kind' type='int' propertytype='Sort' value='1'/>";
    let json = r#"{ "name": "kind", "type": "int", "propertytype": "Sort", "value": 1 }"#;
    assert_eq!(made("", xml, json), "hazard");
}

#[test]
fn tiles_and_layers_have_their_classs_defaults_too() {
    let by_tile = tileset("", "<tile id='0' type='Brick'/>") + &one_tile("", 1);
    for content in [by_tile, one_tile("class='Brick'", 1)] {
        let (map, _) = load(&[("a.tmx", &tmx(&content)), ("game.tiled-project", PROJECT)]);
        assert_eq!(walls(&map), [(0, 3)], "{content}");
    }
}

#[test]
fn a_platform_goes_through_a_list_or_a_chain_of_waypoints() {
    let list = "<property name='path' type='list'>\
        <item type='object' value='2'/><item type='object' value='3'/></property>";
    let first = "<property name='path' type='object' value='2'/>";
    let next = "<property name='next' type='object' value='3'/>";
    for (of_platform, of_waypoint) in [(list, ""), (first, next)] {
        let objects = format!(
            "<objectgroup><object id='1' type='Platform' width='16' height='16'>\
             <properties>{of_platform}</properties></object>\
             <object id='2' x='40' y='8'><point/><properties>{of_waypoint}</properties></object>\
             <object id='3' x='40' y='40'><point/></object></objectgroup>"
        );
        let (map, _) = load_tmx(&objects);
        let wall = map.shapes[0].as_wall().unwrap();
        let offset_after = |pixels: f32| {
            wall.travel
                .motion((pixels / wall.travel.speed).into())
                .offset
                .as_vec2()
        };
        assert_eq!(offset_after(32.0), Vec2::new(32.0, 0.0));
        assert_eq!(offset_after(64.0), Vec2::new(32.0, -32.0));
    }
}
