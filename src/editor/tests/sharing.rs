//! What leaves the window is what the user meant.

use super::*;
use crate::editor::playback::previews::Previews;
use crate::editor::viewport::Viewer;
use crate::sim::simulation::Simulation;

fn with_art(home: &Home) {
    home.write(
        "game/hero.png",
        include_bytes!("../../../tests/fixtures/hero.png"),
    );
    home.write(
        "private/tiles.png",
        include_bytes!("../../../tests/fixtures/tiles.png"),
    );
    let kinds = "[kind.hero]\nsprite.sheet = 'hero.png'\n\
                 [kind.other]\nsprite.sheet = '../private/tiles.png'\n";
    home.write("game/scene.toml", format!("{SCENE}{kinds}"));
}

#[test]
fn after_a_restart_the_run_that_was_played_is_handed_back() {
    for view in ["", "[view]\nwait = true"] {
        let home = Home::with(&format!("{SCENE}{view}"));
        let mut session = home.play_only("scene.toml");
        session.hold(&[KeyCode::KeyD], 60);
        let played = session.player();
        for label in [
            "Restart",
            "Restart",
            "Hand back this run",
            "Save a bundle...",
        ] {
            session.click(label);
        }
        session.name_file(&home.path("run"));

        let run = home.scene("run.zip");
        let recorded = run.recording.clone().unwrap();
        let mut replay = Simulation::new(&run.setup());
        for _ in 0..recorded.ticks {
            replay.step();
        }
        assert_eq!(
            replay.world.get(body::find(&replay.world, 0).unwrap()),
            Some(&Position(played))
        );
        assert_eq!(recorded.hash, Some(replay.hash()));
    }
}

#[test]
fn the_scene_of_a_run_that_was_handed_back_is_saved_under_a_new_name_without_its_keys() {
    let home = Home::with(SCENE);
    let mut player = home.open("scene.toml");
    player.hold(&[KeyCode::KeyD], 30);
    let run = player.recording().text().unwrap();
    home.write("run.toml", &run);

    let mut designer = home.open("run.toml");
    assert!(!document::is_unsaved(designer.world()));
    designer.set_number("player speed", "90");
    designer.request(document::save);
    designer.press(Key::Enter);
    assert_eq!(home.read("run.toml"), run);
    let scene = home.read("run-scene.toml");
    assert!(scene.contains("speed = 90"), "{scene}");
    assert!(
        !scene.contains("input") && !scene.contains("recording"),
        "{scene}"
    );
}

#[test]
fn the_path_that_was_played_stays_in_view_through_retunes_undo_and_redo() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    session.hold(&[KeyCode::KeyD], 60);
    session.tap(KeyCode::KeyP);
    let played = session.player();
    session.seek(10);
    let ghosts_end = |session: &mut Session| {
        while session
            .world()
            .resource::<Previews>()
            .played
            .tracing
            .is_some()
        {
            session.frames(1);
        }
        let ghosts = session
            .world()
            .resource::<Previews>()
            .played
            .finished
            .as_ref();
        ghosts.unwrap().of[&0].samples.back().unwrap().position
    };
    for speed in ["200", "20"] {
        session.set_number("player speed", speed);
        assert_eq!(ghosts_end(&mut session), played);
        for step in [playback::undo, playback::redo] {
            session.request(step);
            assert_eq!(ghosts_end(&mut session), played);
        }
    }
}

#[test]
fn before_any_play_there_is_nothing_to_hand_back() {
    let home = Home::with(&format!("{SCENE}[view]\nwait = true"));
    let mut session = home.play_only("scene.toml");
    session.click("Hand back this run");
    assert!(session.shows("Nothing has been played yet") && !session.shows("Copy link"));
}

#[test]
fn a_name_with_no_ending_saves_a_bundles_scene_as_a_bundle_and_another_as_a_scene() {
    let home = Home::with(SCENE);
    with_art(&home);
    home.scene("game/scene.toml")
        .checked_text()
        .unwrap()
        .save_as_bundle(&home.path("game.zip"))
        .unwrap();
    for (opened, typed, saved) in [
        ("game.zip", "factory", "factory.zip"),
        ("game.zip", "factory 1.2", "factory 1.2.zip"),
        ("scene.toml", "factory 1.2", "factory 1.2.toml"),
        ("scene.toml", "packed.ZIP", "packed.ZIP"),
    ] {
        let mut session = home.open(opened);
        session.click("File");
        session.click("Save as...");
        session.name_file(&home.path(typed));
        assert_eq!(
            home.scene(saved).sources.len(),
            home.scene(opened).sources.len()
        );
    }
}

#[test]
fn share_and_hand_back_list_what_is_packed_and_point_out_what_lies_outside_the_folder() {
    let home = Home::with(SCENE);
    with_art(&home);
    home.write("game/notes.txt", "not used");
    for (is_play_only, button) in [(false, "Share"), (true, "Hand back this run")] {
        let options = WindowOptions {
            is_play_only,
            ..default()
        };
        let mut session = home.start(home.scene("game/scene.toml"), options);
        session.click(button);
        assert!(
            session.shows("3 files") && session.shows("hero.png") && !session.shows("notes.txt")
        );
        assert!(session.shows("1 is from outside the scene's folder"));
        assert!(session.shows(&Path::new("private").join("tiles.png").display().to_string()));
    }
    let mut session = home.open("scene.toml");
    session.click("Share");
    assert!(session.shows("scene's text alone") && !session.shows("outside"));
}

#[test]
fn a_ball_that_is_selected_after_three_minutes_exports_its_bounces_from_the_first() {
    let home = Home::with(&SceneFile::builtin("bounce").text().unwrap());
    let mut session = home.open("scene.toml");
    session.seek(180 * 60);
    session.world_mut().resource_mut::<Viewer>().view.select = Some(2);
    session.frames(2);
    while session.shows("replaying...") {
        session.frames(1);
    }
    session
        .harness
        .get_all_by_label("Export CSV")
        .last()
        .unwrap()
        .click();
    session.frames(4);
    session.name_file(&home.path("bounces"));

    let csv = home.read("bounces.csv");
    let apexes = csv.lines().filter(|row| row.contains(",apex,"));
    let heights: Vec<f32> = apexes
        .map(|row| row.split(',').nth(3).unwrap().parse().unwrap())
        .collect();
    assert!(
        heights.len() > 22 && (heights[0] - 2.56).abs() < 1e-3,
        "{csv}"
    );
}

#[test]
fn the_tuning_is_exported_to_godot_and_a_changed_script_is_asked_about() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    let export = |session: &mut Session| {
        for label in ["File", "Export to Godot...", "Export..."] {
            session.click(label);
        }
        session.name_file(&home.path("game"));
    };
    session.set_number("player speed", "123");
    export(&mut session);
    assert!(home.read("game/player.gd").contains("var speed := 123.0"));

    home.write("game/player.gd", "extends Node");
    export(&mut session);
    assert_eq!(home.read("game/player.gd"), "extends Node");
    session.click("Replace, and keep a copy");
    assert_eq!(home.read("game/player.gd.old"), "extends Node");
    assert!(home.read("game/player.gd").contains("var speed := 123.0"));
}
