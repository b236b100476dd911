//! What is offered first, while a level is built, is what is usually wanted.

use super::*;
use crate::editor::shell::Notices;
use crate::editor::viewport::Viewer;
use crate::scene::builtin;
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::sim::simulation::Simulation;

fn side_view() -> Home {
    let side_view = builtin::BLANKS
        .iter()
        .find(|(name, _)| name.contains("side"));
    Home::with(side_view.unwrap().1)
}

impl Session {
    fn stage(&self) -> &Stage {
        self.world().resource()
    }

    fn drag_in_arena(&mut self, from: Vec2, to: Vec2) {
        let camera = self.world().resource::<Viewer>().camera;
        self.harness.hover_at(camera.to_screen(from));
        self.harness.drag_at(camera.to_screen(from));
        self.harness.hover_at(camera.to_screen(to));
        self.harness.drop_at(camera.to_screen(to));
        self.frames(4);
    }

    fn click_in_arena(&mut self, x: f32, y: f32) {
        self.drag_in_arena(Vec2::new(x, y), Vec2::new(x, y));
    }
}

#[test]
fn place_starts_on_a_coin_and_an_exit_comes_with_its_rule() {
    let home = side_view();
    let mut session = home.open("scene.toml");
    session.click("Place");
    session.click_in_arena(200.0, 50.0);
    session.click("Build");
    session.click("Exit");
    session.click_in_arena(320.0, 32.0);
    session.request(document::save);

    let mut session = home.open("scene.toml");
    session.hold(&[KeyCode::KeyD], 90);
    let progress = session.world().resource::<GoalProgress>();
    assert_eq!((progress.outcome, progress.score), (Outcome::Won, 1));
}

#[test]
fn every_sort_of_new_kind_is_one_step_of_undo_and_is_saved() {
    for (_, text) in builtin::BLANKS {
        let home = Home::with(text);
        let mut session = home.open("scene.toml");
        session.click("Place");
        for (sort, saved) in [
            ("A coin", "touches = \"coin-2\""),
            ("A guard", "sight = 160"),
            ("A crate", "solid = true"),
            ("A ball", "restitution = 0.8"),
            ("A wanderer", "wander"),
            ("A player", "player = 2"),
            ("A thing", "[kind.thing]"),
        ] {
            session.click("New kind");
            session.harness.get_by_label_contains(sort).click();
            session.frames(4);
            assert!(session.text().contains(saved), "{}", session.text());
            assert_eq!(session.world().resource::<Notices>().warnings, [""; 0]);
            SceneFile::parse(&session.text()).unwrap();
            session.click("Undo");
            assert_eq!(session.text(), text);
        }
    }
}

#[test]
fn a_new_rule_suits_what_it_is_about_and_a_spare_one_does_no_harm() {
    let zones = ["exit", "lava", "spring", "x"]
        .map(|name| format!("[[zone]]\nname = '{name}'\nrect = [900, 0, 909, 9]\n"));
    let home = Home::with(&format!(
        "{SCENE}[kind.cat]\nseek = {{}}\n{}",
        zones.concat()
    ));
    let mut session = home.open("scene.toml");
    session.harness.set_size([1280.0, 2000.0].into());
    session.click("Level");
    for _ in 0..7 {
        session.click("Add a rule");
    }
    let rules = session.stage().rules.0.values();
    let rules: Vec<_> = rules.map(|rule| (&*rule.touches, rule.then)).collect();
    let wanted = [
        ("ball", Effect::Collect),
        ("cat", Effect::Lose),
        ("exit", Effect::Win),
        ("lava", Effect::Respawn),
        ("spring", Effect::Launch),
        ("x", Effect::Respawn),
        ("x", Effect::Notify),
    ];
    assert_eq!(rules, wanted);
}

#[test]
fn a_wider_level_has_ground_all_the_way() {
    let home = side_view();
    let mut session = home.open("scene.toml");
    session.click("Level");
    let width = session
        .harness
        .query_all_by_role_and_label(Role::TextInput, "size")
        .last();
    width.unwrap().click();
    session.frames(3);
    session.type_on("40 tiles");
    session.press(Key::Enter);
    let walls: Vec<_> = session.stage().arena.cells.walls().collect();
    assert!(
        walls
            .into_iter()
            .eq((0..40).map(|column| UVec2::new(column, 0)))
    );
}

#[test]
fn with_another_tile_size_a_scene_plays_the_same_in_tiles_and_is_saved_and_undone() {
    let fixture = |name: &str| {
        let path = format!("{}/tests/fixtures/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).unwrap()
    };
    let keys = "\n[[input]]\nhold = ['right', 'jump']\n";
    let builtin = |name: &str| SceneFile::builtin(name).text().unwrap() + keys;
    for text in [
        builtin("platformer"),
        builtin("heist"),
        builtin("parabola"),
        fixture("format-1-marking") + keys,
    ] {
        let places = |text: &str, tile: f32| {
            let mut run = Simulation::new(&SceneFile::parse(text).unwrap().setup());
            (0..90).for_each(|_| run.step());
            let place = |id| Some(run.world.get::<Position>(body::find(&run.world, id)?)?.0 / tile);
            (0..20).filter_map(place).collect::<Vec<_>>()
        };
        let home = Home::with(&text);
        let mut session = home.open("scene.toml");
        let before = places(&text, session.stage().arena.cell.x);
        session.harness.set_size([1280.0, 2000.0].into());
        session.click("Level");
        session.type_into(Role::TextInput, "tile size", "16");
        session.press(Key::Enter);

        assert_eq!(session.stage().arena.cell, Vec2::splat(16.0));
        let after = places(&session.text(), 16.0);
        assert_eq!(before.len(), after.len());
        for (before, after) in before.iter().zip(after) {
            assert!(
                before.distance(after) < 0.02,
                "{before}, {after}: {}",
                session.text()
            );
        }
        session.click("Undo");
        assert_eq!(session.text(), text);
    }
}

#[test]
fn selecting_a_body_takes_no_room_from_the_arena_and_shows_no_plot_unasked() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    session.click("Level");
    let area = session.world().resource::<Viewer>().camera.area;
    session.click_in_arena(100.0, 100.0);
    assert_eq!(session.world().resource::<Viewer>().camera.area, area);
    assert!(session.shows("Body 0 (player)") && !session.shows("Export CSV"));
    session.click("Close");
    assert!(session.shows("Add a rule"));
}

#[test]
fn steering_brings_the_camera_back_after_a_drag() {
    let home = Home::with(SCENE);
    let mut session = home.builtin("platformer");
    let sees_player = |session: &Session| {
        let camera = session.world().resource::<Viewer>().camera;
        camera.visible().contains(session.player())
    };
    session.drag_in_arena(Vec2::new(700.0, 500.0), Vec2::new(100.0, 500.0));
    assert!(!sees_player(&session) && session.shows("Follow"));
    session.tap(KeyCode::KeyD);
    assert!(sees_player(&session));
}

#[test]
fn the_key_that_a_mac_calls_delete_removes_the_selected_body() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    session.click_in_arena(100.0, 100.0);
    session.tap(KeyCode::Backspace);
    assert_eq!(body::count(session.world()), 1);
}

#[test]
fn a_new_scene_takes_the_name_that_it_is_saved_under() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    session.click("File");
    session.click("New, side view");
    assert!(session.harness.query_by_value("untitled").is_some());
    session.click("Save");
    session.name_file(&home.path("my cave.toml"));
    assert!(session.harness.query_by_value("my cave").is_some());
}
