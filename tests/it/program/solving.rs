//! `solve` and `feel`, through the program.

use crate::support::{Folder, assert_near, player, scene, wall};

fn ledge() -> Folder {
    let goal = "[goal]\ngather = 'a'\ninto = [450, 100, 500, 200]\n";
    Folder::with_scene(
        &(scene("size = [500, 300]", &player(""), "at = [50, 20]")
            + &wall("rect = [300, 0, 500, 96]")
            + goal),
    )
}

#[test]
fn the_platformer_is_won_alike_at_any_thread_count_and_the_win_replays() {
    let folder = Folder::new();
    let found = ["1", "3"].map(|threads| {
        folder.json(&format!(
            "solve platformer --threads {threads} --save {threads}.toml"
        ))
    });
    assert_eq!(
        (&found[0], folder.read("1.toml")),
        (&found[1], folder.read("3.toml"))
    );
    let replay = folder.call("run 1.toml --json");
    let summary: serde_json::Value = serde_json::from_slice(&replay.stdout).unwrap();
    assert_eq!(
        (
            summary["goal"].as_str(),
            &summary["ticks"],
            replay.stderr.len()
        ),
        (Some("won"), &found[0]["ticks"], 0)
    );
}

#[test]
fn a_retuning_that_breaks_the_level_exits_with_1_and_saves_the_closest_try() {
    let folder = ledge();
    let done = folder.call(
        "solve scene.toml --set kind.a.control.jump_height=94 --effort 30000 --save win.toml",
    );
    assert!(String::from_utf8_lossy(&done.stdout).contains("no proof"));
    let replayed = folder.json("run win.toml");
    assert!(replayed["goal"] != "won" && replayed["ticks"].as_u64() > Some(0));
    assert_eq!(done.status.code(), Some(1));
    let lowest = folder.json("solve scene.toml --effort 30000 --lowest kind.a.control.jump_height");
    assert_near(lowest["lowest"].as_f64().unwrap() as f32, 96.6, 0.6);
}

#[test]
fn what_cannot_be_searched_or_measured_is_named() {
    let folder = ledge();
    folder.assert_refused("solve playground", &["nothing wins", "[goal]"]);
    folder.assert_refused("solve scene.toml --set spawn.0.count=0", &["no body obeys"]);
    folder.assert_refused(
        "solve scene.toml --lowest kind.a.control.jump_hieght",
        &["jump_height"],
    );
    folder.assert_refused(
        "solve scene.toml --lowest kind.a.control.max_fall",
        &["not a number"],
    );
    folder.assert_refused("solve scene.toml --save scene.toml", &["uses this file"]);
    folder.assert_refused("feel bounce", &["control"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_search_cleanly() {
    let folder = ledge();
    let mut search =
        folder.command("solve scene.toml --set kind.a.control.jump_height=9 --effort 1000000000");
    let search = search.stderr(std::process::Stdio::piped()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(2));
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", search.id())])
        .status()
        .unwrap();
    let done = search.wait_with_output().unwrap();
    assert_eq!(done.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&done.stderr).starts_with("stopped: no win yet"));
}

#[test]
fn feel_gives_the_defaults_too_and_the_manuals_jump_speed() {
    let numbers = &ledge().json("feel scene.toml --set kind.a.control.apex_gravity=0.5")["a"];
    assert_eq!(
        [
            &numbers["parameters"]["control.coyote"],
            &numbers["parameters"]["gravity"]
        ],
        [&serde_json::json!(0.1), &serde_json::json!(1800)]
    );
    assert!(numbers["parameters"]["control.max_fall"].is_null());
    let wanted = f32::sqrt(2.0 * 1800.0 * 104.0 - 80.0 * 80.0 * (1.0 / 0.5 - 1.0));
    assert_near(
        numbers["figures"]["jump_speed"].as_f64().unwrap() as f32,
        wanted,
        0.01,
    );
}
