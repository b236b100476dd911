//! Levels from Tiled and LDtk, played as they were drawn.

use serde_json::json;
use wanderlab::{SceneFile, Stage};

use crate::support::{Folder, Game, assert_near, hold, scene};

fn game(folder: &Folder, text: &str) -> Game {
    folder.write("scene.toml", text);
    Game::of(SceneFile::load(folder.path("scene.toml")).unwrap())
}

/// The scene that a map gets when it is opened alone.
fn alone(folder: &Folder, map: &str) -> String {
    assert!(
        folder
            .call(&format!("run {map} --ticks 0 --save alone.toml"))
            .status
            .success()
    );
    folder.read("alone.toml")
}

#[test]
fn a_map_opened_alone_has_its_coins_hazards_and_exit() {
    let folder = Folder::with_fixtures();
    let text = alone(&folder, "hill.tmx") + &hold(&["right"], 0, 400);
    let mut stopped = game(&folder, &text);
    let furthest = stopped
        .path(400)
        .iter()
        .map(|body| body.at.x)
        .fold(0.0, f32::max);
    assert!(
        (165.0..176.0).contains(&furthest),
        "the spikes at 176 send it back from {furthest}"
    );
    assert_eq!(stopped.progress().score, 2);

    folder.write("won.toml", text + &hold(&["jump"], 70, 78));
    assert_eq!(folder.json("run won.toml --ticks 200")["goal"], "won");
}

#[test]
fn a_ball_feels_no_seam_where_slopes_drawn_by_hand_meet_the_tiles() {
    let folder = Folder::with_fixtures();
    let text = scene(
        "map_file = 'hill.tmx'\nedges = 'open'",
        "radius = 4\ngravity = 100\ncontrol = { scheme = 'platformer', speed = 60 }",
        "at = [30, 20]",
    );
    let path = game(&folder, &(text + &hold(&["right"], 0, 200))).path(120);
    path[2..]
        .iter()
        .for_each(|body| assert_near(body.velocity.length(), 60.0, 0.01));
    assert_near(
        path.iter().map(|body| body.at.y).fold(0.0, f32::max),
        36.0,
        0.001,
    );
}

#[test]
fn a_stored_scene_keeps_its_origin_and_spawns_nothing_by_itself() {
    let folder = Folder::with_fixtures();
    for (bounds, height) in [("", 32.0), ("bounds = 'objects'", 80.0)] {
        let mut game = game(
            &folder,
            &format!("[arena]\nmap_file = 'hill.tmx'\n{bounds}"),
        );
        assert_eq!(
            (
                game.step(1).bodies().len(),
                game.0.world().resource::<Stage>().size().y
            ),
            (0, height)
        );
    }
    assert!(
        folder
            .output("check scene.toml")
            .contains("not in the legend: Coin, Exit")
    );
}

#[test]
fn a_larger_cell_scales_shapes_and_paths_with_the_tiles() {
    let folder = Folder::with_fixtures();
    let mut game = game(&folder, "[arena]\nmap_file = 'hill.tmx'\ncell = 32");
    let world = game.step(60).0.world();
    let lift = world
        .resource::<Stage>()
        .shaped_walls()
        .find(|wall| wall.points().len() == 4)
        .unwrap();
    assert_eq!(
        lift.points()
            .iter()
            .map(|point| point.y)
            .fold(0.0, f32::max),
        160.0
    );
    assert_near(lift.offset(world.resource(), 1.0).x, 40.0, 0.01);
}

#[test]
fn an_ldtk_project_opens_at_its_start_with_values_pivots_and_patrols() {
    let folder = Folder::with_fixtures();
    let done = folder.call("check level.ldtk --json");
    let found: serde_json::Value = serde_json::from_slice(&done.stdout).unwrap();
    assert_eq!(
        [&found["level"], &found["columns"], &found["walls"]],
        [&json!("Cave"), &json!(8), &json!(8)]
    );
    assert!(
        found["warnings"][0].as_str().unwrap().contains("`Lever`"),
        "{found}"
    );

    let mut game = game(&folder, &alone(&folder, "level.ldtk"));
    let mut from_the_left = || {
        let mut bodies = game.step(1).bodies();
        bodies.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        bodies
    };
    let bodies = from_the_left();
    bodies[0].assert_at(24.0, 23.0, 0.2);
    bodies[1].assert_at(52.0, 24.0, 0.0);
    let nearest = (0..120)
        .map(|_| from_the_left()[2].at.x)
        .fold(f32::MAX, f32::min);
    assert_near(nearest, 88.0, 0.5);
    let zones: Vec<&str> = game
        .0
        .world()
        .resource::<Stage>()
        .zones()
        .map(|zone| zone.name())
        .collect();
    assert_eq!(zones, ["ladder", "hazard"]);

    assert_eq!(
        folder.json("run level.ldtk --set arena.level=sky")["bodies"],
        1
    );
    folder.assert_refused("run level.ldtk --set arena.level=Cavve", &["`Cave`"]);
    folder.assert_refused("run cave.ldtkl", &["open the project's .ldtk"]);
    folder.assert_refused(
        "run level.ldtk --set arena.level=Sky --csv cave.ldtkl",
        &["the scene uses this file"],
    );
}

#[test]
fn a_legend_that_names_nothing_in_the_map_gets_a_hint() {
    let folder = Folder::with_fixtures();
    folder.write(
        "scene.toml",
        "[arena]\nmap_file = 'hill.tmx'\nlegend = { Spiks = 'floor' }",
    );
    let warnings = SceneFile::load(folder.path("scene.toml"))
        .unwrap()
        .warnings()
        .concat();
    assert!(
        warnings.contains("line 3") && warnings.contains("`Spikes`"),
        "{warnings}"
    );
}

#[test]
fn too_many_corners_are_refused() {
    let folder = Folder::new();
    let points: String = (0..50_000).map(|x| format!("{x},{} ", x % 2)).collect();
    folder.write(
        "big.tx",
        format!("<template><object><polyline points='{points}'/></object></template>"),
    );
    let objects = "<object template='big.tx'/>".repeat(200);
    folder.write("a.tmx", format!("<map width='1' height='1' tilewidth='8' tileheight='8'><objectgroup name='Walls'>{objects}</objectgroup></map>"));
    folder.assert_refused("check a.tmx", &["4000000 corners"]);
}

/// A level of 128 pixels a side, with cells of 16 and one tileset whose tiles are 32.
fn ldtk(layer_keys: serde_json::Value, layer: serde_json::Value) -> String {
    let tileset =
        json!({ "uid": 1, "relPath": "tiles.png", "pxWid": 32, "pxHei": 32, "tileGridSize": 32 });
    let walls = json!({ "__identifier": "Walls", "__type": "Tiles", "__gridSize": 16 });
    let level =
        json!({ "identifier": "A", "pxWid": 128, "pxHei": 128, "layerInstances": [layer, walls] });
    json!({ "defs": { "layers": [layer_keys], "tilesets": [tileset] }, "levels": [level] })
        .to_string()
}

#[test]
fn a_large_ldtk_tile_lies_where_its_layers_pivot_puts_it() {
    let folder = Folder::with_fixtures();
    let tile = json!({ "px": [64, 96], "src": [0, 0] });
    let layer = json!({ "__identifier": "Walls", "__type": "Tiles", "__gridSize": 16, "__tilesetDefUid": 1, "gridTiles": [tile] });
    for (pivot, x, top) in [
        ([0.0, 0.0], 92, 32.0),
        ([1.0, 1.0], 52, 48.0),
        ([0.5, 1.0], 84, 48.0),
    ] {
        folder.write(
            "a.ldtk",
            ldtk(
                json!({ "tilePivotX": pivot[0], "tilePivotY": pivot[1] }),
                layer.clone(),
            ),
        );
        let text = scene(
            "map_file = 'a.ldtk'",
            "box = [4, 4]\ngravity = 900",
            &format!("at = [{x}, 100]"),
        );
        assert_near(game(&folder, &text).step(120).body().at.y, top + 2.0, 0.1);
    }
}

#[test]
fn an_ldtk_platform_follows_entity_references_and_a_door_does_not() {
    let folder = Folder::new();
    let entity = |name: &str, iid: &str, px: [u32; 2], field: &str, value: serde_json::Value| {
        let fields = [json!({ "__identifier": field, "__value": value })];
        json!({ "__identifier": name, "iid": iid, "px": px, "width": 16, "height": 16, "fieldInstances": fields })
    };
    let to = |iid: &str| json!({ "entityIid": iid });
    for (path, next) in [(json!([to("a"), to("b")]), json!(null)), (to("a"), to("b"))] {
        let entities = [
            entity("Platform", "lift", [0, 64], "path", path),
            entity("Waypoint", "a", [32, 64], "next", next),
            entity("Waypoint", "b", [32, 0], "next", json!(null)),
            entity("Door", "in", [96, 0], "destination", to("out")),
            entity("Door", "out", [96, 96], "destination", to("in")),
        ];
        let layer = json!({ "__identifier": "Things", "__type": "Entities", "__gridSize": 16, "entityInstances": entities });
        folder.write("a.ldtk", ldtk(json!({}), layer));
        let mut game = game(&folder, "arena.map_file = 'a.ldtk'");
        let world = game.step(120).0.world();
        let lift = world.resource::<Stage>().shaped_walls().next().unwrap();
        assert!(
            lift.offset(world.resource(), 1.0)
                .abs_diff_eq([32.0, 32.0].into(), 0.01)
        );

        let found = folder.json("check a.ldtk");
        let counts: Vec<_> = found["features"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| json!([own["name"], own["count"]]))
            .collect();
        assert_eq!(counts, [json!(["Platform", 1]), json!(["Door", 2])]);
    }
}

#[test]
fn any_kind_of_picture_serves_as_a_tileset_and_as_a_sheet() {
    let folder = Folder::with_fixtures();
    for picture in ["halves.webp", "halves.jpg", "walker.aseprite"] {
        let tileset =
            format!("<tileset tilewidth='1' tileheight='1'><image source='{picture}'/></tileset>");
        let layer = "<layer><data encoding='csv'>1,0</data></layer>";
        folder.write(
            "a.tmx",
            format!(
                "<map width='2' height='1' tilewidth='16' tileheight='16'>{tileset}{layer}</map>"
            ),
        );
        assert_eq!(
            folder.json("check a.tmx")["warnings"],
            json!([]),
            "{picture}"
        );
        assert!(String::from_utf8_lossy(&folder.call("share a.tmx").stderr).contains(picture));
        assert!(folder.json(&format!("check {picture}"))["frames"].as_u64() > Some(0));
    }
    folder.write(
        "halves.json",
        r#"{ "frames": [{ "frame": { "w": 32, "h": 16 } }] }"#,
    );
    assert_eq!(folder.json("check halves.json")["warnings"], json!([]));
}
