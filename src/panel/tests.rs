use bevy::prelude::*;
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::plugin::HostPanel;
use super::*;
use crate::host::WanderlabPlugin;
use crate::scene::SceneFile;
use crate::sim::control::Control;
use crate::sim::gravity::Gravity;
use crate::sim::simulation::Simulation;
use crate::sim::wander::Wander;
use crate::sim::{body, catalog, door};

struct Bench {
    world: World,
    opening: Stage,
    panel: KindsPanel,
    metre: Option<f32>,
    errors: Vec<String>,
}

fn harness(kind: &str) -> Harness<'static, Bench> {
    let setup = SceneFile::parse(&format!("[kind.ball]\n{kind}\n[[spawn]]\nkind = 'ball'")).unwrap().setup;
    let bench = Bench {
        world: Simulation::new(&setup).world,
        opening: setup.stage,
        panel: default(),
        metre: None,
        errors: Vec::new(),
    };
    let show = |ui: &mut bevy_egui::egui::Ui, bench: &mut Bench| {
        let mut tuner = Tuner::new(bench.world.resource(), &bench.opening, 60.0, Path::new("."));
        tuner.metre = bench.metre;
        bench.panel.chooser(ui, &mut tuner);
        bench.panel.spawner(ui, &mut tuner, |_| body::count(&bench.world));
        bench.panel.sliders(ui, &mut tuner);
        let Tuner { actions, errors, .. } = tuner;
        bench.errors.extend(errors);
        bench.errors.extend(actions.iter().filter_map(|action| door::apply(&mut bench.world, action).err()));
    };
    Harness::builder().with_size([320.0, 2000.0]).build_ui_state(show, bench)
}

fn click<T>(harness: &mut Harness<T>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(3);
}

fn type_into<T>(harness: &mut Harness<T>, role: Role, label: &str, text: &str) {
    harness.get_by_role_and_label(role, label).focus();
    harness.run_steps(2);
    harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    harness.event(bevy_egui::egui::Event::Text(text.to_owned()));
    harness.key_press(Key::Enter);
    harness.run_steps(4);
}

fn on_body<T: Component + Clone>(harness: &Harness<Bench>) -> Option<T> {
    let world = &harness.state().world;
    world.get(body::find(world, 0)?).cloned()
}

#[test]
fn a_slider_a_typed_value_and_a_reset_each_reach_the_bodies_already_there() {
    let mut harness = harness("gravity = 300");
    harness.get_by_role_and_label(Role::Slider, "gravity").click();
    harness.run_steps(3);
    assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 1000.0)));

    type_into(&mut harness, Role::SpinButton, "gravity", "25000.5");
    assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 25_000.5)), "typing goes past the slider's end");

    click(&mut harness, "reset gravity");
    assert_eq!(
        on_body(&harness),
        Some(Gravity(Vec2::NEG_Y * 300.0)),
        "a reset goes back to the scene's value"
    );
}

#[test]
fn a_reset_still_knows_the_scenes_value_after_a_rename() {
    let mut harness = harness("gravity = 300");
    type_into(&mut harness, Role::SpinButton, "gravity", "5");
    click(&mut harness, "Edit kinds");
    click(&mut harness, "Rename ball");
    type_into(&mut harness, Role::TextInput, "new name", "rock");
    click(&mut harness, "reset gravity");
    assert!(harness.state().world.resource::<Stage>().kinds.id_of("rock").is_some());
    assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 300.0)));
}

#[test]
fn in_metres_sliders_and_figures_are_typed_in_metres_and_stored_in_round_pixels() {
    let mut harness = harness("gravity = 300\ncontrol = { speed = 200 }");
    harness.state_mut().metre = Some(100.0);
    type_into(&mut harness, Role::SpinButton, "gravity", "9.8 m/s²");
    assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 980.0)));
    click(&mut harness, "remove gravity");
    type_into(&mut harness, Role::TextInput, "stopping distance", "0.4");
    assert!((on_body::<Control>(&harness).unwrap().brake.unwrap() - 500.0).abs() < 1.0);
}

#[test]
fn a_mistyped_number_changes_nothing_and_gets_its_mend() {
    for (typed, mend) in
        [("9,8", "write 9.8"), ("10 m", "leave out `m`"), ("nan", "out of range"), ("2e6", "1000000")]
    {
        let mut harness = harness("gravity = 300");
        type_into(&mut harness, Role::SpinButton, "gravity", typed);
        assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 300.0)));
        assert!(harness.state().errors[0].contains(mend), "{:?}", harness.state().errors);
    }
}

#[test]
fn every_component_can_be_added_shown_and_removed() {
    for blank in catalog::blanks().filter(|blank| !blank.essential()) {
        let mut harness = harness("");
        let is_on_body = |harness: &Harness<Bench>| {
            blank.on(harness.state().world.entity(body::find(&harness.state().world, 0).unwrap())).is_some()
        };
        click(&mut harness, "Add a component");
        click(&mut harness, blank.name());
        assert!(is_on_body(&harness), "{}", blank.name());
        for index in (0..blank.count()).filter(|index| blank.applies(*index)) {
            let name = blank.spec(index).name().replace('_', " ");
            assert!(harness.query_all_by_label_contains(&format!("reset {name}")).next().is_some(), "{name}");
        }
        click(&mut harness, &format!("remove {}", blank.name()));
        assert!(!is_on_body(&harness));
    }
}

#[test]
fn a_kind_is_duplicated_renamed_spawned_and_cleared() {
    let mut harness = harness("wander = { speed = 33 }");
    for label in ["Edit kinds", "Duplicate ball", "Edit kinds", "Rename ball-2"] {
        click(&mut harness, label);
    }
    type_into(&mut harness, Role::TextInput, "new name", "twin");
    click(&mut harness, "+100");
    let stage = harness.state().world.resource::<Stage>();
    assert_eq!(stage.kinds.named("twin").unwrap().1.get::<Wander>().unwrap().speed, 33.0);
    assert_eq!(body::count(&harness.state().world), 101);
    click(&mut harness, "Clear");
    assert_eq!(body::count(&harness.state().world), 1);
}

#[test]
fn typing_over_a_stopping_distance_solves_for_the_brake() {
    let mut harness = harness("control = { speed = 200 }");
    type_into(&mut harness, Role::TextInput, "stopping distance", "40 px");
    assert!((on_body::<Control>(&harness).unwrap().brake.unwrap() - 500.0).abs() < 1.0);
}

#[test]
fn the_panel_in_a_game_saves_to_the_file_but_never_over_an_outside_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    std::fs::write(&path, "[kind.ball]\ngravity = 300 # light\n").unwrap();
    let mut app = App::new();
    app.add_plugins(WanderlabPlugin::new(SceneFile::load(&path).unwrap()));
    let mut harness = Harness::new_ui_state(
        |ui, (panel, app): &mut (HostPanel, App)| panel.show(ui, app.world_mut()),
        (default(), app),
    );

    let save = format!("Save to {}", path.display());
    type_into(&mut harness, Role::SpinButton, "gravity", "450");
    click(&mut harness, &save);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "[kind.ball]\ngravity = 450 # light\n");

    std::fs::write(&path, "# theirs").unwrap();
    click(&mut harness, &save);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "# theirs");
    assert!(std::fs::read_to_string(path.with_extension("tuned.toml")).unwrap().contains("450"));
}
