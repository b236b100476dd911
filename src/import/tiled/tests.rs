//! The rules of Tiled's format reference, each on a map of four by four tiles of 16 pixels.

use bevy::prelude::*;

use super::bounds::each_cell;
use crate::import::loader::Loader;
use crate::import::map;
use crate::import::map::Map;
use crate::sim::terrain::TerrainShape;

/// Two tiles side by side.
const IMAGE: &str = "<image source='tiles.png'/>";

fn load(files: &[(&str, &str)]) -> (Map, Vec<String>) {
    let (folder, mut loader) = (tempfile::tempdir().unwrap(), Loader::default());
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    std::fs::write(
        folder.path().join("tiles.png"),
        include_bytes!("../../../tests/fixtures/tiles.png"),
    )
    .unwrap();
    files
        .iter()
        .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    (
        map::read(&folder.path().join(files[0].0), &default(), &mut loader).unwrap(),
        loader.warnings,
    )
}

fn tmx(content: &str) -> String {
    format!(
        "<map width='4' height='4' tilewidth='16' tileheight='16'>{content}<objectgroup name='Walls'/></map>"
    )
}

fn tmj(content: &str) -> String {
    format!(r#"{{ "width": 4, "height": 4, "tilewidth": 16, "tileheight": 16, {content} }}"#)
}

fn tileset(attributes: &str, content: &str) -> String {
    format!("<tileset tilewidth='16' tileheight='16' {attributes}>{content}</tileset>")
}

/// A layer whose top-left tile is this one.
fn one_tile(attributes: &str, id: u32) -> String {
    format!(
        "<layer name='a' {attributes}><data encoding='csv'>{id}{}</data></layer>",
        ",0".repeat(15)
    )
}

fn walls(map: &Map) -> Vec<(u32, u32)> {
    each_cell(URect::new(0, 0, 4, 4))
        .filter(|cell| map.cells.is_wall(cell.as_ivec2()))
        .map(Into::into)
        .collect()
}

/// Of each quad in a window: its bottom left and top right in cells, its top-left pixel and its tint.
fn stamps(content: &str, window: Rect, milliseconds: u64) -> Vec<([f32; 4], [f32; 2], [f32; 4])> {
    let mut found = Vec::new();
    load(&[("a.tmx", &tmx(content))]).0.tiles.unwrap().visit(
        0..usize::MAX,
        window,
        milliseconds as f64 / 1e3,
        |quad| {
            let [low, _, high, _] = quad.points;
            found.push((
                [low.x, low.y, high.x, high.y],
                quad.pixels[3].into(),
                quad.look.tint.into(),
            ));
        },
    );
    found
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
    for map in [("a.tmx", xml.as_str()), ("a.tmj", &json)] {
        let (map, warnings) = load(&[
            map,
            (
                "parts/block.tx",
                "<template><object width='32' height='16'/></template>",
            ),
            (
                "parts/hero.tj",
                r#"{ "type": "template", "object": { "name": "Player", "point": true } }"#,
            ),
        ]);
        assert_eq!(
            (walls(&map), warnings),
            (vec![(0, 0), (1, 0), (3, 3)], vec![])
        );
        assert_eq!(map.start.unwrap().position, Vec2::new(1.5, 3.5));
    }
}

#[test]
fn a_missing_template_is_named_once() {
    let objects = "<object template='gone.tx' x='0' y='0'/>".repeat(3);
    let (_, warnings) = load(&[(
        "a.tmx",
        &tmx(&format!("<objectgroup>{objects}</objectgroup>")),
    )]);
    assert!(
        matches!(&warnings[..], [only] if only.contains("gone.tx")),
        "{warnings:?}"
    );
}

#[test]
fn a_templates_tile_counts_from_its_own_tileset_and_lends_its_class() {
    let map = tmx("<tileset firstgid='50' source='set.tsx'/>\
         <objectgroup><object template='parts/hero.tx' x='16' y='32'/></objectgroup>");
    let (map, _) = load(&[
        ("a.tmx", &map),
        (
            "set.tsx",
            &tileset("", &format!("{IMAGE}<tile id='1' type='Player'/>")),
        ),
        (
            "parts/hero.tx",
            "<template><tileset firstgid='1' source='../set.tsx'/><object gid='2'/></template>",
        ),
    ]);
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
        let object = "<objectgroup name='Walls'><object gid='1' x='32' y='32' width='16' height='16'/></objectgroup>";
        assert_eq!(
            walls(&load(&[("a.tmx", &tmx(&(set + object)))]).0),
            [cell],
            "{alignment}"
        );
    }
}

#[test]
fn a_rectangle_turned_by_a_right_angle_is_still_a_wall() {
    let object = "<objectgroup name='Walls'><object x='16' y='0' width='32' height='16' rotation='90'/></objectgroup>";
    let (map, warnings) = load(&[("a.tmx", &tmx(object))]);
    assert_eq!((walls(&map), warnings), (vec![(0, 2), (0, 3)], vec![]));
}

#[test]
fn an_image_layer_is_never_taken_for_the_walls() {
    let layers = format!(
        "<imagelayer name='Brick wall'>{IMAGE}</imagelayer>{}",
        one_tile("", 1)
    );
    let map = tmx(&layers).replace("<objectgroup name='Walls'/>", "");
    assert_eq!(walls(&load(&[("a.tmx", &map)]).0), [(0, 3)]);
}

#[test]
fn tiles_listed_by_id_as_old_versions_did_are_read() {
    let map = tmj(
        r#""tilesets": [{ "firstgid": 1, "tiles": { "1": { "type": "start" } } }],
        "layers": [{ "name": "Walls" }, { "objects": [{ "gid": 2, "x": 0, "y": 16, "width": 16, "height": 16 }] }]"#,
    );
    assert_eq!(
        load(&[("a.json", &map)]).0.start.unwrap().position,
        Vec2::new(0.5, 3.5)
    );
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_duration() {
    let frames = "<animation><frame tileid='1' duration='100'/><frame tileid='0' duration='300'/></animation>";
    let map = tileset("", &format!("{IMAGE}<tile id='0'>{frames}</tile>")) + &one_tile("", 1);
    assert_eq!(
        [0, 99, 100, 399, 400].map(|time| stamps(&map, ALL, time)[0].1[0]),
        [16.0, 16.0, 0.0, 0.0, 16.0]
    );
}

#[test]
fn a_group_passes_on_its_tint_opacity_and_offset() {
    let layer = one_tile("tintcolor='#00ffff' opacity='0.5' offsety='16'", 2);
    let map = tileset("", IMAGE)
        + &format!("<group tintcolor='#ffffff00' opacity='0.5' offsetx='32'>{layer}</group>");
    assert_eq!(
        stamps(&map, ALL, 0),
        [([2.0, 2.0, 3.0, 3.0], [16.0, 0.0], [0.0, 1.0, 0.0, 0.25])]
    );
}

#[test]
fn a_tile_of_a_collection_is_its_own_size_unless_it_is_fitted_to_the_grid() {
    let drawn = |set: &str, tile: &str| {
        let (area, pixel, _) = stamps(
            &(tileset(set, &format!("<tile id='7' {tile}>{IMAGE}</tile>")) + &one_tile("", 8)),
            ALL,
            0,
        )[0];
        (area, pixel)
    };
    assert_eq!(drawn("", ""), ([0.0, 3.0, 2.0, 4.0], [0.0, 0.0]));
    assert_eq!(
        drawn("", "x='24' y='8' width='8' height='8'"),
        ([0.0, 3.0, 0.5, 3.5], [24.0, 8.0])
    );
    assert_eq!(drawn("tilerendersize='grid'", "").0, [0.0, 3.0, 1.0, 4.0]);
    assert_eq!(
        drawn("tilerendersize='grid' fillmode='preserve-aspect-fit'", "").0,
        [0.0, 3.25, 1.0, 3.75]
    );
}

#[test]
fn a_tile_that_reaches_into_the_window_from_outside_is_drawn() {
    let map = tileset(
        "",
        &format!("<tileoffset x='24' y='0'/><tile id='0'>{IMAGE}</tile>"),
    ) + &one_tile("", 1);
    assert_eq!(stamps(&map, Rect::new(3.0, 3.0, 4.0, 4.0), 0).len(), 1);
}

#[test]
fn tile_objects_are_drawn_from_the_top_down_and_hidden_ones_are_not() {
    let objects = "<object gid='1' x='0' y='64'/><object gid='2' x='16' y='16' rotation='90'/><object gid='1' visible='0'/>";
    let found = stamps(
        &(tileset("", IMAGE) + &format!("<objectgroup>{objects}</objectgroup>")),
        ALL,
        0,
    );
    assert_eq!(
        found.iter().map(|quad| quad.0).collect::<Vec<_>>(),
        [[1.0, 3.0, 2.0, 2.0], [0.0, 0.0, 1.0, 1.0]]
    );
}

#[test]
fn an_image_layer_repeats_to_fill_the_window() {
    let found = stamps(
        &format!("<imagelayer offsetx='16' repeatx='1'>{IMAGE}</imagelayer>"),
        ALL,
        0,
    );
    assert_eq!(
        found
            .iter()
            .map(|quad| (quad.0[0], quad.0[1]))
            .collect::<Vec<_>>(),
        [(-1.0, 3.0), (1.0, 3.0), (3.0, 3.0)]
    );
}

#[test]
fn a_layer_with_parallax_lags_behind_the_view_by_its_groups_factor_too() {
    let map =
        format!("<group parallaxx='0.5'><imagelayer parallaxx='0.5'>{IMAGE}</imagelayer></group>");
    let left_edge = |view: Rect| stamps(&map, view, 0)[0].0[0];
    assert_eq!(
        [left_edge(ALL), left_edge(Rect::new(2.0, 0.0, 6.0, 4.0))],
        [1.5, 3.0]
    );
}

#[test]
fn bodies_go_with_the_starts_layer_but_never_under_the_floor() {
    let (start, tiles) = (
        "<objectgroup><object name='start' x='8' y='8'/></objectgroup>",
        |name: &str| one_tile("", 1).replace("'a'", name),
    );
    for (layers, behind) in [
        ([&tiles("'Grass'"), start, &tiles("'Trees'")], 2),
        ([start, &tiles("'Grass'"), &tiles("'Floor'")], 3),
        ([&tiles("'Grass'"), &tiles("'Foreground'"), start], 1),
    ] {
        let (map, _) = load(&[("a.tmx", &tmx(&(tileset("", IMAGE) + &layers.concat())))]);
        assert_eq!(map.tiles.unwrap().behind_bodies(), 0..behind, "{layers:?}");
    }
}

#[test]
fn an_objects_opacity_is_part_of_its_tint() {
    let map = tileset("", IMAGE)
        + "<objectgroup opacity='0.5'><object gid='1' y='16' opacity='0.5'/></objectgroup>";
    assert_eq!(stamps(&map, ALL, 0)[0].2, [1.0, 1.0, 1.0, 0.25]);
}

/// The same block of one cell in either syntax, in a layer of this name.
fn block_in_both(layer: &str, class: &str, xml: &str, json: &str) -> [(&'static str, String); 2] {
    let xml = format!(
        "<object type='{class}' width='16' height='16'><properties>{xml}</properties></object>"
    );
    let json =
        format!(r#"{{ "type": "{class}", "width": 16, "height": 16, "properties": [{json}] }}"#);
    [
        (
            "parts/a.tmx",
            tmx(&format!("<objectgroup name='{layer}'>{xml}</objectgroup>")),
        ),
        (
            "parts/a.tmj",
            tmj(&format!(
                r#""layers": [{{ "name": "{layer}", "objects": [{json}] }}, {{ "name": "Walls" }}]"#
            )),
        ),
    ]
}

/// `wall`, the name of a zone, or nothing.
fn what_is_made(maps: [(&str, String); 2], project: &str) -> [String; 2] {
    maps.map(|(name, text)| {
        let (map, warnings) = load(&[(name, &text), ("game.tiled-project", project)]);
        assert_eq!(warnings, [""; 0]);
        match map.pieces.first() {
            Some(TerrainShape::Zone(zone)) => zone.name().to_owned(),
            _ if map.cells.wall_count() > 0 => "wall".to_owned(),
            _ => String::new(),
        }
    })
}

fn xml_class(name: &str, class: &str, members: &str) -> String {
    format!(
        "<property name='{name}' type='class' propertytype='{class}'><properties>{members}</properties></property>"
    )
}

#[test]
fn a_member_of_a_class_counts_at_any_depth_and_overrules_the_classs_name() {
    for (is_solid, made) in [(true, "wall"), (false, "")] {
        let member = format!("<property name='solid' type='bool' value='{is_solid}'/>");
        let xml = xml_class("collision", "", &xml_class("body", "", &member));
        let json = format!(
            r#"{{ "name": "collision", "type": "class", "value": {{ "body": {{ "solid": {is_solid} }} }} }}"#
        );
        assert_eq!(
            what_is_made(block_in_both("Things", "", &xml, &json), "{}"),
            [made; 2]
        );
    }
}

#[test]
fn a_list_is_not_a_switch_and_a_list_of_tags_names_its_owner() {
    let empty = [
        "<property name='damage' type='list'/>",
        r#"{ "name": "damage", "type": "list", "value": [] }"#,
    ];
    assert_eq!(
        what_is_made(block_in_both("Walls", "", empty[0], empty[1]), "{}"),
        ["wall"; 2]
    );
    let xml =
        "<property name='tags' type='list'><item value='red'/><item value='lava'/></property>";
    let json =
        r#"{ "name": "tags", "type": "list", "value": [{ "type": "string", "value": "lava" }] }"#;
    assert_eq!(
        what_is_made(block_in_both("Walls", "", xml, json), "{}"),
        ["hazard"; 2]
    );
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
    let made = |class: &str, xml: &str, json: &str| {
        what_is_made(block_in_both("Things", class, xml, json), PROJECT)
    };
    assert_eq!(made("Brick", "", ""), ["wall"; 2]);
    assert_eq!(
        made("Physics", "", ""),
        [""; 2],
        "this class is not for objects"
    );

    let json = r#"{ "name": "p", "type": "class", "propertytype": "Physics", "value": {} }"#;
    assert_eq!(made("", &xml_class("p", "Physics", ""), json), ["wall"; 2]);

    let xml = xml_class(
        "physics",
        "Physics",
        "<property name='solid' type='bool' value='false'/>",
    );
    let json = r#"{ "name": "physics", "type": "class", "propertytype": "Physics", "value": { "solid": false } }"#;
    assert_eq!(
        made("Brick", &xml, json),
        [""; 2],
        "the map's own value overrides the default"
    );

    let xml = "<property name='kind' type='int' propertytype='Sort' value='1'/>";
    let json = r#"{ "name": "kind", "type": "int", "propertytype": "Sort", "value": 1 }"#;
    assert_eq!(made("", xml, json), ["hazard"; 2]);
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
    let list = "<property name='path' type='list'><item type='object' value='2'/><item type='object' value='3'/></property>";
    let first = "<property name='path' type='object' value='2'/>";
    let next = "<property name='next' type='object' value='3'/>";
    for (of_platform, of_waypoint) in [(list, ""), (first, next)] {
        let objects = format!(
            "<objectgroup><object id='1' type='Platform' width='16' height='16'><properties>{of_platform}</properties></object>\
             <object id='2' x='40' y='8'><point/><properties>{of_waypoint}</properties></object>\
             <object id='3' x='40' y='40'><point/></object></objectgroup>"
        );
        let (map, _) = load(&[("a.tmx", &tmx(&objects))]);
        let wall = map.pieces[0].as_wall().unwrap();
        let offset_after = |pixels: f32| wall.motion((pixels / wall.speed).into()).offset.as_vec2();
        assert_eq!(
            [offset_after(32.0), offset_after(64.0)],
            [Vec2::new(32.0, 0.0), Vec2::new(32.0, -32.0)]
        );
    }
}
