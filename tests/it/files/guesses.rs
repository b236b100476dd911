//! What a map is taken for when nothing says, and that no guess passes for knowledge.

use serde_json::json;
use wanderlab::{SceneFile, Stage};

use crate::support::{Folder, Game, assert_near, hold, ldtk_world, scene, tmx};

const PLAYER: (char, &str) = ('P', "name='player'");
const EXIT: (char, &str) = ('X', "name='exit'");

fn with_map(layer: &str, rows: &[&str], objects: &[(char, &str)]) -> Folder {
    let folder = Folder::with_fixtures();
    folder.write("a.tmx", tmx(layer, rows, objects));
    folder
}

/// The map opened alone, with more tables after its scene.
fn played(folder: &Folder, changes: &str, more: &str) -> Game {
    folder.output(&format!("run a.tmx --ticks 0 --save a.toml {changes}"));
    folder.write("a.toml", folder.read("a.toml") + more);
    Game::of(SceneFile::load(folder.path("a.toml")).unwrap())
}

#[test]
fn the_view_goes_by_what_stands_on_what_and_is_a_guess_where_that_is_thin() {
    let enemy = ('e', "name='enemy'");
    let view = |layer: &str, rows: &[&str]| {
        let found = with_map(layer, rows, &[PLAYER, EXIT, enemy]).json("check a.tmx");
        (
            found["view"].as_str().unwrap().to_owned(),
            found["guesses"]
                .as_array()
                .unwrap()
                .contains(&json!("view")),
        )
    };
    let room = [
        "############",
        "#..........#",
        "#.......e.X#",
        "#......#####",
        "#..........#",
        "#.P..e.....#",
        "############",
    ];
    assert_eq!(view("walls", &room), ("side".to_owned(), false));
    let mirrored: Vec<&str> = room.into_iter().rev().collect();
    assert_eq!(view("walls", &mirrored).0, "top");
    let wall = "#".repeat(13);
    let mut yard = vec![&*wall];
    yard.extend(["#...........#"; 5]);
    yard.push("#.P...e...X.#");
    yard.extend(["#...........#"; 5]);
    yard.push(&wall);
    assert_eq!(view("walls", &yard), ("top".to_owned(), false));
    let hall = [
        "############",
        "#..........#",
        "#..........#",
        "#..........#",
        "#.P........#",
        "#..........#",
        "############",
    ];
    assert!(view("walls", &hall).1);
    assert_eq!(view("Ground", &["######"; 6]), ("top".to_owned(), false));
}

#[test]
fn a_guess_stays_one_through_a_save_until_the_legend_states_it() {
    let folder = with_map(
        "ground",
        &["........", "........", "........", ".P.s..e.", "########"],
        &[PLAYER, ('s', "name='saw'"), ('e', "name='end'")],
    );
    folder.output("run a.tmx --ticks 0 --save a.toml");
    for scene in ["a.tmx", "a.toml"] {
        assert_eq!(folder.solved(scene)["guesses"], json!(["saw", "end"]));
        assert!(
            folder
                .output(&format!("solve {scene}"))
                .contains("rests on guesses: `saw`, `end`")
        );
        let stated = folder.json(&format!("check {scene} --set arena.legend.saw=floor"));
        assert_eq!(stated["guesses"], json!(["end"]));
    }
    folder.write("a.toml", "arena.map_file = 'a.tmx'");
    assert_eq!(
        folder.json("check a.toml")["guesses"],
        json!(["saw", "end"])
    );
}

#[test]
fn a_map_whose_walls_are_unknown_opens_with_a_guess_and_one_with_no_room_opens_too() {
    let folder = with_map("Layer 1", &["......", ".P..X.", "######"], &[PLAYER, EXIT]);
    let sky = format!(
        "<layer name='Layer 0'><data encoding='csv'>{}2</data></layer><layer ",
        "2,".repeat(17)
    );
    folder.write("a.tmx", folder.read("a.tmx").replace("<layer ", &sky));
    let found = folder.json("check a.tmx");
    assert_eq!(
        [&found["walls"], &found["guesses"]],
        [&json!(6), &json!(["Layer 1"])]
    );
    folder.write("a.toml", "arena.map_file = 'a.tmx'");
    folder.assert_refused("check a.toml", &["which layers are the walls"]);

    let full = with_map("walls", &["####"; 4], &[]).json("check a.tmx");
    assert!(full["warnings"].to_string().contains("no room"), "{full}");
}

#[test]
fn tiles_that_are_walls_in_one_level_are_walls_in_a_level_that_does_not_say() {
    let folder = with_map(
        "Collision",
        &["......", ".P..X.", "######"],
        &[PLAYER, EXIT],
    );
    let unnamed = tmx("Layer 1", &["^^^^^^", "^P^^X^", "######"], &[PLAYER, EXIT]);
    folder.write(
        "b.tmx",
        unnamed.replace("<objectgroup", "<layer name='Layer 2'/><objectgroup"),
    );
    let found = folder.json("check a.tmx b.tmx --all");
    assert_eq!(found["all"][1]["walls"], 6);
    assert!(
        found["guesses"]
            .as_array()
            .unwrap()
            .contains(&json!("cave:0"))
    );
}

#[test]
fn a_tiles_number_outranks_its_layer_and_its_hit_box_is_flipped_and_scaled_with_it() {
    let folder = with_map("ground", &["....", "..^.", "####"], &[]);
    let zone = |arena: &str| {
        let legend =
            "legend = { 'cave:0-9' = 'wall', 'Cave:1' = { zone = 'thorn', rect = [2, 0, 8, 4] } }";
        folder.write(
            "a.toml",
            format!("[arena]\nmap_file = 'a.tmx'\n{arena}\n{legend}"),
        );
        let game = Game::of(SceneFile::load(folder.path("a.toml")).unwrap());
        let stage = game.0.world().resource::<Stage>();
        let points = stage.zones().next().unwrap().points();
        (
            stage.walls().count(),
            [points[0].to_array(), points[2].to_array()],
        )
    };
    assert_eq!(zone(""), (4, [[34.0, 16.0], [40.0, 20.0]]));
    assert_eq!(zone("cell = 32").1, [[66.0, 32.0], [72.0, 36.0]]);
    folder.write(
        "a.tmx",
        folder
            .read("a.tmx")
            .replace(",2,", &format!(",{},", 0xC000_0002_u32)),
    );
    assert_eq!(zone("").1, [[40.0, 28.0], [46.0, 32.0]]);
}

#[test]
fn each_switch_opens_the_door_that_it_points_to_at_any_tick_rate() {
    let objects = [
        PLAYER,
        EXIT,
        (
            'a',
            "name='lever'><property name='opens' type='object' value='1'/>",
        ),
        ('b', "name='lever' id='3'"),
        ('1', "name='door' id='1'"),
        (
            '2',
            "name='door' id='2'><property name='switch' type='object' value='3'/>",
        ),
    ];
    let folder = with_map(
        "ground",
        &["############", "b.P.a.1..2.X", "############"],
        &objects,
    );
    for tick_rate in [30, 60, 240] {
        let changes = format!("--view side --set tick_rate={tick_rate}");
        let mut game = played(&folder, &changes, &hold(&["right"], 0, 999));
        assert_near(game.step(3 * tick_rate).body().at.x, 140.0, 0.1);
        assert_eq!(folder.solved(&format!("a.tmx {changes}"))["result"], "won");
    }
}

#[test]
fn a_saw_moves_as_the_file_or_the_legend_says_and_is_asked_about_where_neither_does() {
    let offset = |saw: &str, changes: &str| {
        let folder = with_map(
            "ground",
            &["......", "...s..", "......", "P....X", "######"],
            &[PLAYER, EXIT, ('s', saw)],
        );
        let mut game = played(&folder, changes, "");
        let world = game.step(30).0.world();
        let mut zones = world.resource::<Stage>().zones();
        let offset = zones
            .find(|zone| zone.name() == "hazard")
            .unwrap()
            .offset(world.resource(), 1.0);
        (
            offset.round().to_array(),
            folder.json("check a.toml")["guesses"].clone(),
        )
    };
    let speed = "name='spikes'><property name='speed' value='20'/>";
    assert_eq!(offset(speed, ""), ([0.0, 0.0], json!(["spikes"])));
    let stated = "--set arena.legend.spikes={zone='hazard',path=[[0,0],[0,-40]]}";
    assert_eq!(offset(speed, stated), ([0.0, -10.0], json!([])));
    let ranged = format!("{speed}<property name='rangeRight' value='2'/>");
    assert_eq!(offset(&ranged, ""), ([10.0, 0.0], json!(["spikes"])));
}

#[test]
fn an_enemy_paces_and_with_no_exit_everything_has_to_be_collected() {
    let folder = with_map(
        "ground",
        &["..........", "c.P..c#.e.", "##########"],
        &[PLAYER, ('c', "name='coin'"), ('e', "name='slime'")],
    );
    let mut game = played(&folder, "", &hold(&["right"], 0, 60));
    let xs: Vec<f32> = (0..300)
        .map(|_| {
            game.step(1)
                .bodies()
                .iter()
                .map(|body| body.at.x)
                .fold(0.0, f32::max)
        })
        .collect();
    assert!(xs.iter().any(|x| *x < 118.0) && xs.iter().any(|x| *x > 154.0));
    assert_eq!(
        (game.progress().score, game.progress().outcome),
        (1, wanderlab::Outcome::Open)
    );
    let found = folder.solved("a.tmx");
    assert_eq!(
        [&found["result"], &found["guesses"]],
        [&json!("won"), &json!(["ending", "slime"])]
    );
}

#[test]
fn an_atlas_has_animations_by_its_frames_names_and_keeps_their_numbers() {
    let folder = Folder::with_fixtures();
    let frame = |name: &str| json!({ "filename": name, "frame": { "w": 8, "h": 8 } });
    let frames = ["run_10.png", "idle_0.png", "run_2.png", "run_1.png"].map(frame);
    folder.write("tiles.json", json!({ "frames": frames }).to_string());
    let played = |tag: &str| {
        let kind = format!("sprite = {{ sheet = 'tiles.json', hold = 1, {tag} }}");
        folder.write("a.toml", scene("", &kind, "at = [50, 50]\nspeed = 60"));
        let path = Game::of(SceneFile::load(folder.path("a.toml")).unwrap()).path(4);
        path.iter()
            .map(|body| body.frame.unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(played("tag = 'run'"), [2, 0, 3, 2]);
    assert_eq!(played(""), [1, 2, 3, 0]);
}

#[test]
fn water_among_a_layers_walls_is_swum_in_and_can_be_made_anything_else() {
    let folder = Folder::new();
    let rows = [
        "..........",
        "..........",
        ".P......X.",
        "###^^^####",
        "##########",
    ];
    folder.write(
        "a.ldtk",
        ldtk_world(&[("Pool", [0, 0], &rows)]).replace("Spike", "Water"),
    );
    let role = |more: &str| {
        let found = folder.json(&format!("check a.ldtk --view side {more}"));
        let mut features = found["features"].as_array().unwrap().iter();
        features.find(|own| own["name"] == "Water").unwrap()["role"].clone()
    };
    assert_eq!(
        [role(""), role("--set arena.legend.Water=wall")],
        ["water", "wall"]
    );
}
