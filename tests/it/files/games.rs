//! A game of many levels: opening it, what each level keeps for itself, and its table.

use serde_json::{Value, json};
use wanderlab::{LoadLevel, SceneFile, Stage};

use crate::support::{Folder, Game, hold, ldtk_world, player, rule, tmx};

const THINGS: [(char, &str); 2] = [('P', "name='player'"), ('X', "name='exit'")];

/// A level whose exit is on a step of this many cells.
fn step_of(height: usize) -> String {
    let mut rows = vec![".........."; 7 - height];
    rows.push("........X.");
    rows.extend(vec!["......####"; height - 1]);
    rows.extend([".P....####", "##########"]);
    tmx("ground", &rows, &THINGS)
}

/// The folder `maps`, in which the default jump of 4.25 cells wins all but the last level.
fn three_steps() -> Folder {
    let folder = Folder::with_fixtures();
    folder.write("maps/tiles.png", include_bytes!("../../fixtures/tiles.png"));
    for (name, height) in [("level1", 1), ("level2", 3), ("level10", 6)] {
        folder.write(&format!("maps/{name}.tmx"), step_of(height));
    }
    folder
}

fn results(found: &Value) -> Vec<String> {
    let row = |level: &Value| format!("{} {}", level["level"], level["result"]).replace('"', "");
    found["levels"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect()
}

#[test]
fn a_folder_a_list_a_zip_and_a_link_are_the_same_game() {
    let folder = three_steps();
    folder.output("share maps --bundle game.zip");
    folder.write("link.txt", folder.output("share maps"));
    folder.output("run maps --ticks 0 --save saved.toml");
    let list = "maps/level1.tmx maps/level2.tmx maps/level10.tmx";
    for game in ["maps", list, "game.zip", "link.txt", "saved.toml"] {
        let found = folder.solved(&format!("{game} --all"));
        assert_eq!(
            results(&found),
            ["level1 won", "level2 won", "level10 not-found"],
            "{game}"
        );
        assert_eq!(
            folder.json(&format!("check {game} --all"))["warnings"],
            json!([])
        );
    }
    let higher = folder.solved("maps --all --set kind.player.control.jump_height=100");
    assert_eq!(higher["result"], "won");
}

#[test]
fn the_built_in_game_is_won_and_a_lower_jump_breaks_some_of_it() {
    let folder = Folder::new();
    assert_eq!(folder.solved("caves --all")["result"], "won");
    let lower = results(
        &folder.solved("caves --all --effort 200000 --set kind.player.control.jump_height=64"),
    );
    let broken: Vec<_> = lower
        .iter()
        .filter(|row| row.ends_with("not-found"))
        .collect();
    assert_eq!(broken, ["chasms not-found", "tower not-found"]);
}

#[test]
fn a_saved_win_is_replayed_before_any_search_and_no_other_file_is_replaced() {
    let folder = three_steps();
    let found = folder.solved("maps --all --save wins");
    assert_eq!(folder.json("run wins/level2-win.toml")["goal"], "won");
    assert!((90.0..93.0).contains(&found["levels"][2]["closest"][0].as_f64().unwrap()));
    // The least effort is one round of tries, which is too little for these levels.
    folder.solved("caves --all --save cave-wins");
    assert_eq!(
        folder.solved("caves --all --effort 1")["result"],
        "not-found"
    );
    assert_eq!(
        folder.solved("caves --all --effort 1 --save cave-wins")["result"],
        "won"
    );

    folder.write("wins/level1-win.toml", "title = 'Mine'");
    folder.assert_refused("solve maps --all --save wins", &["no recording"]);
}

#[test]
fn a_level_that_cannot_be_read_spoils_no_other() {
    let folder = three_steps();
    folder.write("maps/level1.tmx", "<map");
    let found = folder.json("check maps");
    assert_eq!(found["level"], "level2");
    assert!(
        found["warnings"][0]
            .as_str()
            .unwrap()
            .contains("`level1` cannot be played")
    );
    assert_eq!(
        results(&folder.solved("maps --all"))[..2],
        ["level1 not-found", "level2 won"]
    );
    folder.assert_refused("check maps --all", &["level1.tmx"]);
    folder.assert_refused("check maps --set arena.level=levl2", &["`level2`"]);
}

#[test]
fn maps_of_one_name_keep_what_is_drawn_in_them_when_they_are_shared() {
    let folder = Folder::new();
    folder.write("a/1.txt", "....\n.E..\n####");
    folder.write("b/1.txt", "......\n.E....\n######");
    let own =
        "[level.'b/1']\nstart = [150, 60]\n[[spawn]]\nlevel = 'b/1'\nkind = 'a'\nat = [20, 60]";
    folder.write("game.toml", format!("arena.map_file = ['a/1.txt', 'b/1.txt']\narena.level = 'b/1'\nkind.a = {{}}\n[[spawn]]\nkind = 'a'\nat = 'start'\n{own}"));
    folder.output("share game.toml --bundle game.zip");
    let rows = folder.output("run game.toml --ticks 0 --csv -");
    assert!(
        rows.contains(",a,150,60,") && rows.contains(",a,20,60,"),
        "{rows}"
    );
    assert_eq!(folder.output("run game.zip --ticks 0 --csv -"), rows);
    assert_eq!(
        folder.json("run game.toml --set arena.level=a/1")["bodies"],
        1
    );
}

#[test]
fn a_name_is_unknown_only_if_no_level_has_it() {
    let folder = Folder::with_fixtures();
    folder.write("one.tmx", step_of(1));
    folder.write(
        "two.tmx",
        tmx(
            "rock",
            &["P.sX", "####"],
            &[THINGS[0], THINGS[1], ('s', "name='spikes'")],
        ),
    );
    let game = |legend: &str| {
        format!(
            "[arena]\nmap_file = ['one.tmx', 'two.tmx']\nwall_layers = ['ground', 'rock']\nlegend = {{ {legend} }}\n[kind.a]{}",
            rule("a", "hazard", "lose")
        )
    };
    folder.write("game.toml", game("rock = 'ice', 'cave:0' = 'wall'"));
    assert_eq!(folder.json("check game.toml --all")["warnings"], json!([]));
    folder.write(
        "game.toml",
        game("rokc = 'ice', 'cave:7-9' = 'wall'")
            + "[level.twoo]\n[[wall]]\nlevel = 'on'\nrect = [0, 0, 1, 1]",
    );
    let warnings = folder.json("check game.toml")["warnings"].to_string();
    assert!(
        ["`rock`", "cave:7-9", "`two`", "`one`"]
            .iter()
            .all(|word| warnings.contains(word)),
        "{warnings}"
    );
}

#[test]
fn rooms_are_joined_if_the_exit_is_in_another_and_what_is_outside_them_is_solid() {
    let folder = Folder::new();
    let west = ["......", ".P....", "######"];
    let east = ["......", "......", "....X.", "......", "##.###"];
    folder.write(
        "a.ldtk",
        ldtk_world(&[
            ("West", [0, 0], &west),
            ("East", [6, -2], &east),
            ("Far", [40, 0], &west),
        ]),
    );
    let found = folder.json("check a.ldtk");
    assert_eq!(
        [&found["levels"], &found["size"]],
        [&json!(["West", "Far"]), &json!([192.0, 80.0])]
    );
    assert_eq!(
        folder.json("check a.ldtk --set arena.level=East --set arena.join=true")["level"],
        "West"
    );
    assert_eq!(folder.solved("a.ldtk")["result"], "won");
    assert_eq!(
        folder.solved("a.ldtk --set arena.join=false")["result"],
        "not-found"
    );

    // The west room is three cells high, and the hole in the east one is a pit.
    folder.output("run a.ldtk --ticks 0 --save a.toml");
    let path = |keys: &str| {
        folder.write("played.toml", folder.read("a.toml") + keys);
        Game::of(SceneFile::load(folder.path("played.toml")).unwrap()).path(120)
    };
    assert!(
        path(&hold(&["jump"], 0, 60))
            .iter()
            .all(|body| body.at.y <= 41.01)
    );
    let walked = path(&hold(&["right"], 0, 55));
    assert!(walked.iter().any(|body| body.at.x > 128.0) && walked[119].at.x < 100.0);
}

#[test]
fn rooms_with_no_exit_are_won_by_leaving_for_the_next() {
    let folder = Folder::new();
    let rooms = [
        ("A", [0, 0], &["#.....", "#P....", "######"][..]),
        ("B", [6, 0], &[".....#", ".P...#", "###.##"]),
        ("C", [6, 3], &["#....#", "#P^^.#", "######"]),
    ];
    folder.write("a.ldtk", ldtk_world(&rooms));
    let found = folder.solved("a.ldtk --all");
    assert_eq!(results(&found), ["A won", "B won", "C not-found"]);
    assert!(
        found["guesses"]
            .as_array()
            .unwrap()
            .contains(&json!("ending"))
    );
    assert!(
        found["levels"][2]["reason"]
            .as_str()
            .unwrap()
            .contains("nothing that wins")
    );
}

#[test]
fn a_run_of_tight_jumps_is_found_at_any_tick_rate() {
    let folder = Folder::new();
    let air = format!("{}\n", ".".repeat(29)).repeat(3);
    let wall = "#".repeat(29);
    for tick_rate in [30, 60, 240] {
        let text = format!(
            "tick_rate = {tick_rate}\n[arena]\ncell = 16\nlegend = {{ '^' = {{ zone = 'spikes' }}, X = {{ zone = 'exit' }} }}\n\
             map = '''\n{wall}\n{air}.E..^^^^..^^^^..^^^^..^^^^..X\n{wall}'''\n[kind.a]\nbox = [10, 10]\ngravity = 300\n\
             control = {{ scheme = 'platformer', speed = 118, accel = 700, air_control = 0.4, jump_height = 33, jump_cut = 1 }}\n\
             [[spawn]]\nkind = 'a'\nat = 'start'"
        );
        folder.write(
            "a.toml",
            text + &rule("a", "spikes", "respawn") + &rule("a", "exit", "win"),
        );
        assert_eq!(folder.solved("a.toml")["result"], "won", "{tick_rate}");
    }
}

#[test]
fn a_host_game_goes_from_level_to_level_with_no_file() {
    let folder = Folder::new();
    folder.write("one.txt", "....\n.E..\n####");
    folder.write("game.toml", format!("arena.map_file = ['one.txt']\nlevel.two.size = [500, 90]\n[kind.a]\n{}[[spawn]]\nkind = 'a'\nat = 'start'", player("")));
    let scene = SceneFile::load(folder.path("game.toml")).unwrap();
    drop(folder);
    assert_eq!(
        (scene.level(), scene.levels().collect()),
        ("one", vec!["one", "two"])
    );
    let mut game = Game::of(scene.clone());
    for (name, width) in [("two", 500.0), ("one", 128.0)] {
        let world = game.0.world_mut();
        world
            .commands()
            .queue(LoadLevel::new(scene.with_level(name).unwrap()).with_actions());
        world.flush();
        assert_eq!(
            (
                world.resource::<Stage>().size().x,
                game.step(1).bodies().len()
            ),
            (width, 1)
        );
    }
    assert!(
        scene
            .with_level("twoo")
            .unwrap_err()
            .to_string()
            .contains("`two`")
    );
}
