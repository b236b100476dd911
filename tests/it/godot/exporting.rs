//! What `wanderlab export` writes, and what it does to an earlier export. None of it needs Godot.

use serde_json::json;

use crate::support::{Folder, player, scene};

fn exported(kind: &str) -> Folder {
    let folder = Folder::with_scene(&scene("", kind, "at = [100, 100]"));
    folder.output("export scene.toml --godot out");
    folder
}

fn edit(folder: &Folder, name: &str, change: impl Fn(String) -> String) {
    folder.write(name, change(folder.read(name)));
}

#[test]
fn a_script_has_only_the_moves_in_use_and_keeps_to_the_style_guide() {
    let plain = exported(&player("")).read("out/a.gd");
    assert!(plain.contains("@export_group(\"Jump\")\n## The peak of a held jump.\n@export_range(0, 300, 0.01, \"or_greater\", \"suffix:px\") var jump_height := 104.0\n"));
    for word in [
        "dash",
        "ladder",
        "crouch",
        "ledge_grab",
        "wall_jump",
        "apex",
        "water",
        "accel ",
        "_sprite",
    ] {
        assert!(!plain.contains(word), "{word}");
    }
    let folder = Folder::new();
    for name in ["platformer", "heist", "playground"] {
        for line in folder
            .output(&format!("export {name} --godot {name}"))
            .lines()
            .filter(|line| line.ends_with(".gd"))
        {
            let script = folder.read(&format!("{name}/{}", line.trim_start_matches("wrote ")));
            for line in script.lines() {
                assert!(
                    line.replace('\t', "    ").chars().count() <= 100
                        && !line.contains("${")
                        && line == line.trim_end(),
                    "{line}"
                );
            }
        }
    }
}

#[test]
fn what_is_not_exported_is_named() {
    let kind =
        player("").replace("1800", "[50, -1800]") + "restitution = 0.5\njuice = {}\nfriction = 0";
    let folder = Folder::with_scene(&scene("", &kind, ""));
    let notes = String::from_utf8(folder.call("export scene.toml --godot out").stderr).unwrap();
    assert_eq!(notes.lines().count(), 3, "{notes}");
    assert!(
        ["restitution", "juice", "straight down"]
            .iter()
            .all(|word| notes.contains(word))
    );
    folder.assert_refused("export bounce --godot out", &["no kind has `control`"]);
}

#[test]
fn any_name_gives_a_safe_file_and_stays_text() {
    let names = [
        "../up",
        "CON",
        "Hero",
        "hero",
        "x\"\\nfunc _init(): OS.crash(\\\"\\\")",
        "…",
        "héros",
        "level",
    ];
    let kinds = names.map(|name| {
        format!(
            "[kind.\"{}\"]\ncontrol = {{}}\n",
            name.replace("x\"", "x\\\"")
        )
    });
    let folder = Folder::with_scene(&format!(
        "title = \"a\\\"\\n[autoload]\"\n{}",
        kinds.concat()
    ));
    let written = folder.output("export scene.toml --godot out --project");
    let stems: Vec<&str> = written
        .lines()
        .filter_map(|line| line.strip_prefix("wrote ")?.strip_suffix(".tscn"))
        .collect();
    assert_eq!(
        stems,
        [
            "up",
            "CON_",
            "Hero",
            "hero_2",
            "x__func__init____OS_crash",
            "character",
            "héros",
            "level",
            "level_2"
        ]
    );
    let script = folder.read("out/x__func__init____OS_crash.gd");
    assert!(
        script
            .lines()
            .all(|line| !line.contains("OS.crash") || line.starts_with("# "))
    );
    assert!(
        folder
            .read("out/project.godot")
            .contains(r#"config/name="a\"\n[autoload]""#)
    );
}

#[test]
fn exporting_again_updates_the_numbers_and_keeps_the_users_changes() {
    let folder = exported(&player("fall_gravity = 2"));
    edit(&folder, "out/a.gd", |text| {
        text.replace("104.0", "90.0  # Tried in Godot")
            .replace('\n', "\r\n")
            + "func shout() -> void:\r\n\tpass\r\n"
    });
    edit(&folder, "out/a.tscn", |text| {
        text.replace("metadata/", "speed = 1.0\nmetadata/")
            + "\n[node name=\"Hat\" type=\"Node2D\" parent=\".\"]\n"
    });
    let before = ["out/a.gd", "out/a.tscn"].map(|name| folder.read(name));
    let changes = "--set kind.a.control.jump_height=120 --set kind.a.control.fall_gravity=1 --set kind.a.box=[20,30]";
    let said = folder.output(&format!("export scene.toml --godot out {changes}"));
    assert_eq!(said.matches("updated only the numbers").count(), 2);
    assert_eq!(
        folder.read("out/a.gd"),
        before[0]
            .replace(":= 90.0", ":= 120.0")
            .replace("fall_gravity := 2.0", "fall_gravity := 1.0")
    );
    assert_eq!(
        folder.read("out/a.tscn"),
        before[1]
            .replace("speed = 1.0", "speed = 240.0")
            .replace("(18, 40)", "(20, 30)")
    );
}

#[test]
fn a_new_move_replaces_an_untouched_script_and_asks_about_a_changed_one() {
    let folder = exported(&player(""));
    folder.output("export scene.toml --godot out --set kind.a.dash.time=0.2");
    assert!(folder.read("out/a.gd").contains("func _dash("));
    edit(&folder, "out/a.gd", |text| text + "# Mine\n");
    let before = ["out/a.gd", "out/a.tscn"].map(|name| folder.read(name));
    let crouching =
        "export scene.toml --godot out --set kind.a.crouch.height=9 --set kind.a.box=[9,30]";
    folder.assert_refused(crouching, &["a.gd", "crouch_height", "--replace"]);
    folder.assert_refused("export scene.toml --godot out", &["dash_", "no longer"]);
    assert_eq!(
        ["out/a.gd", "out/a.tscn"].map(|name| folder.read(name)),
        before
    );
    folder.output(&format!("{crouching} --replace"));
    assert_eq!(folder.read("out/a.gd.old"), before[0]);
    assert!(folder.read("out/a.gd").contains("func _crouch("));
}

#[test]
fn a_users_own_files_of_the_same_names_are_never_lost() {
    let folder = Folder::with_scene(&scene("", &(player("") + "sprite = {}"), ""));
    let names = ["a.gd", "a.tscn", "a.png", "level.tscn", "project.godot"];
    names
        .iter()
        .for_each(|name| folder.write(&format!("out/{name}"), "mine"));
    folder.assert_refused("export scene.toml --godot out --project", &names[..3]);
    folder.output("export scene.toml --godot out --project --replace");
    for name in [
        "a.gd.old",
        "a.tscn.old",
        "a.png.old",
        "level.tscn",
        "project.godot",
    ] {
        assert_eq!(folder.read(&format!("out/{name}")), "mine");
    }
}

#[test]
fn an_exported_project_opens_with_exactly_its_tuning() {
    let moves = "accel = 1234.5, run_speed = 300, apex_speed = 70, air_jumps = 2, max_slope = 40, climb_speed = 99";
    for kind in [
        player(moves) + "drag = 0.3\ndash = { in_air = 1 }\nwall_jump = { lock = 0.2 }\ncrouch = {}\nledge_grab = {}",
        "radius = 7.5\ngravity = [10, -20]\nrestitution = 0.25\ncontrol = { scheme = 'thrust', accel = 300, turn_rate = 90 }".to_owned(),
        "box = [9, 9]\ncontrol = { scheme = 'tank' }".to_owned(),
    ] {
        let folder = Folder::with_scene(&format!("tick_rate = 120\n{}", scene("", &kind, "at = [100, 100]")));
        folder.output("export scene.toml --godot out --project");
        let numbers = |scene: &str, kind: &str| {
            let mut found = folder.json(&format!("feel {scene}"))[kind].clone();
            found["parameters"].as_object_mut().unwrap().retain(|key, _| key != "color" && !key.starts_with("sprite"));
            (found["parameters"].clone(), found["tick_rate"].clone())
        };
        assert_eq!(numbers("out", "player"), numbers("scene.toml", "a"));
        assert_eq!(folder.json("check out")["guesses"], json!([]));
        edit(&folder, "out/a.tscn", |text| text.replace("metadata/", "speed = 77.0\nmetadata/"));
        assert_eq!(numbers("out", "player").0["control.speed"], 77);
    }
}

#[test]
fn a_round_trip_keeps_the_users_art_and_follows_their_own_script() {
    let folder = Folder::with_fixtures();
    folder.write(
        "scene.toml",
        scene(
            "",
            &(player("") + "sprite.sheet = 'hero.json'"),
            "at = [100, 100]",
        )
        .replace("kind.a", "kind.player")
        .replace("'a'", "'player'"),
    );
    folder.output("export scene.toml --godot out --project");
    let art = || {
        ["png", "tscn"]
            .map(|ending| std::fs::read(folder.path(&format!("out/player.{ending}"))).unwrap())
    };
    let before = art();
    folder.output("export out --godot out --set kind.player.control.speed=99");
    assert!(art() == before && folder.read("out/player.gd").contains("speed := 99.0"));

    folder.write("out/mine.gd", "extends \"res://player.gd\"");
    edit(&folder, "out/player.tscn", |text| {
        text.replace("player.gd", "mine.gd")
    });
    edit(&folder, "out/player.gd", |text| {
        text.replace("104.0", "3 * 16.0")
    });
    assert_eq!(
        folder.json("feel out")["player"]["parameters"]["control.speed"],
        99
    );
    assert_eq!(folder.json("check out")["guesses"], json!(["character"]));
    folder.assert_refused("export out --godot out", &["works `jump_height` out"]);
}
