use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{Event, Key, Modifiers, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::plugin::HostPanel;
use super::{KindsPanel, Tuner};
use crate::analysis::feel::FeelMeter;
use crate::sim::body::KindId;
use crate::sim::replay::Stage;

use crate::plugin::WanderlabPlugin;
use crate::scene::{Origin, SceneFile};
use crate::sim::animation::SpriteAnim;
use crate::sim::body::kinds::is_essential;
use crate::sim::character::Control;
use crate::sim::motion::Gravity;
use crate::sim::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, choices, field};
use crate::sim::simulation::{Simulation, built_in_registry};
use crate::sim::steering::Wander;
use crate::sim::{body, replay};

struct Fixture {
    world: World,
    saved: Stage,
    feel: FeelMeter,
    chosen: Option<KindId>,
    metre: Option<f32>,
    errors: Vec<String>,
}

fn harness(kind: &str) -> Harness<'static, Fixture> {
    let text = format!("[kind.ball]\n{kind}\n[[spawn]]\nkind = 'ball'");
    let setup = SceneFile::parse(&text).unwrap().setup();
    let fixture = Fixture {
        world: Simulation::new(&setup).world,
        saved: setup.stage,
        feel: default(),
        chosen: None,
        metre: None,
        errors: Vec::new(),
    };
    let mut panel = KindsPanel::default();
    let show = move |ui: &mut Ui, fixture: &mut Fixture| {
        let world = &mut fixture.world;
        let kind = fixture.chosen.unwrap_or_default();
        fixture.feel.update(world.resource(), kind, 60.0);
        let mut tuner = Tuner::new(
            world.resource(),
            world.resource(),
            world.resource(),
            &fixture.saved,
            &fixture.feel,
            fixture.chosen,
        );
        tuner.metre = fixture.metre;
        panel.chooser(ui, &mut tuner, &default());
        panel.spawner(ui, &mut tuner, |_| body::count(world));
        panel.search_box(ui);
        panel.sliders(ui, &mut tuner);
        let mut output = tuner.output;
        fixture.chosen = output.choice.or(fixture.chosen);
        fixture.errors.extend(output.errors);
        for request in output.requests {
            let actions = request.resolve(world.resource(), &Origin::default(), 60.0);
            output.actions.extend(actions.unwrap());
        }
        for action in &output.actions {
            replay::apply(world, action).unwrap();
        }
    };
    Harness::builder()
        .with_size([320.0, 2000.0])
        .build_ui_state(show, fixture)
}

/// A game on the scene file at `path`, which is first written with `text`.
fn game_on_file(path: &Path, text: &str) -> App {
    std::fs::write(path, text).unwrap();
    let mut app = App::new();
    app.add_plugins(WanderlabPlugin::new(SceneFile::load(path).unwrap()));
    app
}

fn game_harness(app: App) -> Harness<'static, (HostPanel, App)> {
    let show = |ui: &mut Ui, (panel, app): &mut (HostPanel, App)| panel.update(ui, app.world_mut());
    Harness::builder()
        .with_size([320.0, 2000.0])
        .build_ui_state(show, (default(), app))
}

fn click<T>(harness: &mut Harness<T>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(3);
}

fn click_on<T>(harness: &mut Harness<T>, role: Role, label: &str) {
    harness.get_by_role_and_label(role, label).click();
    harness.run_steps(3);
}

fn type_into<T>(harness: &mut Harness<T>, role: Role, label: &str, text: &str) {
    harness.get_by_role_and_label(role, label).focus();
    harness.run_steps(2);
    harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    harness.event(Event::Text(text.to_owned()));
    harness.key_press(Key::Enter);
    harness.run_steps(4);
}

fn open_feel<T>(harness: &mut Harness<T>) {
    click(harness, "Feel, as measured");
    harness.run_steps(10);
}

fn on_body<T: Component + Clone>(harness: &Harness<Fixture>) -> Option<T> {
    let world = &harness.state().world;
    world.get(body::find(world, 0)?).cloned()
}

#[test]
fn a_slider_a_typed_value_and_a_reset_each_reach_the_bodies_already_there() {
    let mut harness = harness("gravity = 300");
    click_on(&mut harness, Role::Slider, "gravity");
    assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 1000.0)));

    type_into(&mut harness, Role::SpinButton, "gravity", "25000.5");
    assert_eq!(
        on_body(&harness),
        Some(Gravity(Vec2::NEG_Y * 25_000.5)),
        "typing goes past the slider's end"
    );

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
    let stage = harness.state().world.resource::<Stage>();
    assert!(stage.kinds.id_of("rock").is_some());
    assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 300.0)));
}

#[test]
fn in_metres_sliders_and_figures_are_typed_in_metres_and_stored_in_round_pixels() {
    let mut harness = harness("gravity = 300\ncontrol = { speed = 200 }");
    harness.state_mut().metre = Some(100.0);
    type_into(&mut harness, Role::SpinButton, "gravity", "9.8 m/s²");
    assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 980.0)));
    click(&mut harness, "remove gravity");
    open_feel(&mut harness);
    type_into(&mut harness, Role::TextInput, "stopping distance", "0.4");
    assert!((on_body::<Control>(&harness).unwrap().brake.unwrap() - 500.0).abs() < 1.0);
}

#[test]
fn a_click_on_a_figure_selects_it_so_that_typing_replaces_it() {
    let mut harness = harness("control = { speed = 200 }");
    open_feel(&mut harness);
    click_on(&mut harness, Role::TextInput, "stopping distance");
    harness
        .get_by_role_and_label(Role::TextInput, "stopping distance")
        .type_text("40");
    harness.key_press(Key::Enter);
    harness.run_steps(3);
    assert!((on_body::<Control>(&harness).unwrap().brake.unwrap() - 500.0).abs() < 1.0);
}

#[test]
fn a_number_box_says_how_it_reads_an_entry_and_then_takes_it() {
    let mut harness = harness("gravity = 300");
    click_on(&mut harness, Role::SpinButton, "gravity");
    harness.event(Event::Text("19,6/2 m/s^2".to_owned()));
    harness.run_steps(3);
    harness.get_by_label("= 980 px/s²");
    harness.key_press(Key::Enter);
    harness.run_steps(3);
    assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 980.0)));
}

#[test]
fn a_search_finds_a_folded_setting_and_offers_a_component_that_is_missing() {
    let mut harness = harness("gravity = 300\ncontrol.scheme = 'platformer'");
    let sliders = |harness: &Harness<Fixture>| harness.query_all_by_role(Role::Slider).count();
    let search = "Find a setting, such as coyote";
    assert!(harness.query_by_label("coyote time").is_none());
    type_into(&mut harness, Role::TextInput, search, "Coyote");
    assert_eq!(sliders(&harness), 1);
    type_into(&mut harness, Role::SpinButton, "coyote time", "250 ms");
    assert_eq!(on_body::<Control>(&harness).unwrap().jump.coyote, 0.25);

    type_into(&mut harness, Role::TextInput, search, "bounce");
    click(&mut harness, "Add restitution");
    assert_eq!(sliders(&harness), 1);
    type_into(&mut harness, Role::TextInput, search, "wings");
    harness.get_by_label("No setting has those words.");
}

#[test]
fn a_mistyped_number_changes_nothing_and_gets_its_hint() {
    for (typed, hint) in [
        ("9,800", "9800 or 9.800"),
        ("10 m", "type the number in px/s²"),
        ("nan", "not a number"),
        ("2e6", "1000000"),
    ] {
        let mut harness = harness("gravity = 300");
        type_into(&mut harness, Role::SpinButton, "gravity", typed);
        assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 300.0)));
        assert!(
            harness.state().errors[0].contains(hint),
            "{:?}",
            harness.state().errors
        );
    }
}

#[test]
fn every_component_can_be_added_shown_and_removed() {
    for behaviour in built_in_registry()
        .behaviours()
        .filter(|behaviour| !is_essential(behaviour))
    {
        let defaults = (behaviour.default)();
        let mut harness = harness("");
        let is_on_body = |harness: &Harness<Fixture>| {
            let world = &harness.state().world;
            (behaviour.get)(world.entity(body::find(world, 0).unwrap())).is_some()
        };
        click(&mut harness, "Add a component");
        click(&mut harness, &behaviour.label());
        harness.run_steps(10);
        assert!(is_on_body(&harness), "{}", behaviour.name);
        for fold in ["More moves", "More poses"] {
            if harness.query_by_label(fold).is_some() {
                click(&mut harness, fold);
                harness.run_steps(10);
            }
        }
        for index in (0..defaults.count()).filter(|index| defaults.applies(*index)) {
            let name = defaults.spec(index).label();
            assert!(
                harness.query_all_by_label_contains(&name).next().is_some(),
                "{name}"
            );
        }
        click(&mut harness, &format!("remove {}", behaviour.label()));
        assert!(!is_on_body(&harness));
    }
}

#[test]
fn a_kind_is_duplicated_renamed_spawned_and_cleared() {
    let mut harness = harness("wander = { speed = 33 }");
    for label in [
        "Edit kinds",
        "Duplicate ball",
        "Edit kinds",
        "Rename ball-2",
    ] {
        click(&mut harness, label);
    }
    type_into(&mut harness, Role::TextInput, "new name", "twin");
    click(&mut harness, "+100");
    let stage = harness.state().world.resource::<Stage>();
    let (_, twin) = stage.kinds.named("twin").unwrap();
    assert_eq!(twin.get::<Wander>().unwrap().speed, 33.0);
    assert_eq!(body::count(&harness.state().world), 101);
    click(&mut harness, "Clear");
    assert_eq!(body::count(&harness.state().world), 1);
}

#[test]
fn typing_over_a_stopping_distance_solves_for_the_brake() {
    let mut harness = harness("control = { speed = 200 }");
    open_feel(&mut harness);
    type_into(&mut harness, Role::TextInput, "stopping distance", "40 px");
    assert!((on_body::<Control>(&harness).unwrap().brake.unwrap() - 500.0).abs() < 1.0);
}

#[test]
fn a_scheme_a_preset_and_a_figure_in_tiles_go_by_the_maps_cell() {
    let mut harness = harness("control = {}\n[arena]\nsize = [4000, 4000]\ncell = 128");
    let jump_height = |harness: &Harness<Fixture>| on_body::<Control>(harness).unwrap().jump.height;
    click_on(&mut harness, Role::ComboBox, "steering");
    click(&mut harness, "platformer");
    assert_eq!(jump_height(&harness), 384.0);
    assert_eq!(on_body(&harness), Some(Gravity(Vec2::NEG_Y * 3920.0)));
    click(&mut harness, "heavy");
    assert_eq!(jump_height(&harness), 320.0);
    open_feel(&mut harness);
    type_into(&mut harness, Role::TextInput, "jump height", "4 tiles");
    assert!((jump_height(&harness) - 512.0).abs() < 2.0);
}

#[test]
fn a_reset_is_lit_only_on_a_changed_value_and_never_switches_it_off() {
    let mut harness = harness("control = { accel = 900 }");
    let is_lit = |harness: &Harness<Fixture>, name: &str| {
        harness
            .query_by_label(&format!("reset {name}"))
            .is_some_and(|arrow| !arrow.accesskit_node().is_disabled())
    };
    assert!(!is_lit(&harness, "acceleration") && !is_lit(&harness, "speed"));
    click(&mut harness, "switch off acceleration");
    assert_eq!(on_body::<Control>(&harness).unwrap().accel, None);
    assert!(is_lit(&harness, "acceleration"));
    click(&mut harness, "reset acceleration");
    click(&mut harness, "none");
    assert!(!is_lit(&harness, "acceleration") && !is_lit(&harness, "braking"));
    assert_eq!(
        on_body::<Control>(&harness).map(|control| (control.accel, control.brake)),
        Some((Some(900.0), Some(1000.0)))
    );
}

#[test]
fn a_rule_is_made_from_menus_in_a_game_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    let text = "[kind.ball]\n[kind.coin]\n";
    let mut harness = game_harness(game_on_file(&path, text));
    click(&mut harness, "Walls, zones and rules");
    harness.run_steps(10);
    click(&mut harness, "Add a rule");
    click_on(&mut harness, Role::ComboBox, "it");
    click(&mut harness, "is launched");
    click(&mut harness, &format!("Save to {}", path.display()));
    let rule =
        "\n[[rule]]\nwhen = \"ball\"\ntouches = \"coin\"\nthen = \"launch\"\nvelocity = [0, 800]\n";
    assert_eq!(
        std::fs::read_to_string(&path).unwrap(),
        text.to_owned() + rule
    );
}

#[test]
fn a_platform_is_tuned_in_a_game() {
    let scene =
        SceneFile::parse("[[wall]]\nrect = [0, 0, 9, 9]\npath = [[0, 0], [50, 0]]").unwrap();
    let mut app = App::new();
    app.add_plugins(WanderlabPlugin::new(scene));
    let mut harness = game_harness(app);
    click(&mut harness, "Walls, zones and rules");
    harness.run_steps(10);
    harness.get_by_role(Role::ComboBox).click();
    harness.run_steps(3);
    click(&mut harness, "moving platform at 4, 4");
    type_into(&mut harness, Role::SpinButton, "grip", "0.25");
    let stage = harness.state().1.world().resource::<Stage>();
    assert_eq!(stage.shaped_walls().next().unwrap().grip(), 0.25);
}

#[test]
fn the_panel_in_a_game_saves_to_the_file_but_never_over_an_outside_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    let mut harness = game_harness(game_on_file(&path, "[kind.ball]\ngravity = 300 # light\n"));

    let save = format!("Save to {}", path.display());
    type_into(&mut harness, Role::SpinButton, "gravity", "450");
    click(&mut harness, &save);
    assert_eq!(
        std::fs::read_to_string(&path).unwrap(),
        "[kind.ball]\ngravity = 450 # light\n"
    );

    std::fs::write(&path, "# theirs").unwrap();
    click(&mut harness, &save);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "# theirs");
    assert!(
        std::fs::read_to_string(path.with_extension("tuned.toml"))
            .unwrap()
            .contains("450")
    );
}

#[test]
fn a_games_panel_saves_its_edits_and_nothing_that_the_scenes_own_actions_have_done() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    let text = "kind.ball = { gravity = 300, drag = 1 }
        zone = [{ name = 'gate', rect = [0, 0, 9, 9] }]
        edit = [{ tick = 2, set = 'kind.ball.drag', to = 5 }]
        remove = [{ tick = 2, zone = 0 }]";
    std::fs::write(&path, text).unwrap();
    let mut app = App::new();
    app.add_plugins(WanderlabPlugin::new(SceneFile::load(&path).unwrap()).with_actions());
    (0..5).for_each(|_| app.world_mut().run_schedule(FixedUpdate));
    assert_eq!(app.world().resource::<Stage>().zones().count(), 0);

    let mut harness = game_harness(app);
    type_into(&mut harness, Role::SpinButton, "gravity", "450");
    click(&mut harness, &format!("Save to {}", path.display()));
    assert_eq!(
        std::fs::read_to_string(&path).unwrap(),
        text.replace("300", "450")
    );
}

#[test]
fn typing_a_sheets_path_loads_it() {
    let mut harness = harness("sprite = {}");
    click(&mut harness, "Sprite");
    harness.run_steps(10);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/hero.json");
    type_into(&mut harness, Role::TextInput, "sheet", path);
    let sprite: SpriteAnim = on_body(&harness).unwrap();
    assert!(sprite.animations.sheet.image.is_some());
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Fuel {
    #[default]
    Gas,
    Ion,
}

choices!(Fuel { Gas = "gas", Ion = "ion" });

#[derive(Component, Clone, Debug, Default, PartialEq)]
struct Jetpack {
    thrust: f32,
    fuel: Fuel,
}

impl Behaviour for Jetpack {
    const NAME: &str = "jetpack";
    const HELP: &str = "";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "jetpack.thrust",
            field!(thrust),
            ParamType::Number(Scale::new("", 0.0, 500.0)),
            "",
        ),
        Param::new(
            "jetpack.fuel",
            field!(fuel),
            ParamType::Choice(Fuel::WORDS),
            "",
        ),
    ];
}

#[derive(Component, Clone, Default)]
struct Boss;

impl Behaviour for Boss {
    const NAME: &str = "boss";
    const HELP: &str = "";
    const PARAMS: &[Param<Self>] = &[];
}

#[test]
fn a_games_own_behaviours_are_added_slid_and_saved_and_the_lab_still_opens_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    let mut app = game_on_file(&path, "[kind.ball] # mine\n");
    app.register_behaviour::<Jetpack>()
        .register_behaviour::<Boss>();
    let ball = app.world_mut().spawn(crate::Kind::new("ball")).id();

    let mut harness = game_harness(app);
    for label in ["Add a component", "jetpack", "Add a component", "boss"] {
        click(&mut harness, label);
    }
    click_on(&mut harness, Role::Slider, "thrust");
    click_on(&mut harness, Role::ComboBox, "fuel");
    click(&mut harness, "ion");
    click(&mut harness, &format!("Save to {}", path.display()));

    let world = harness.state().1.world();
    assert_eq!(
        world.get(ball),
        Some(&Jetpack {
            thrust: 250.0,
            fuel: Fuel::Ion
        })
    );
    assert!(world.entity(ball).contains::<Boss>());
    assert_eq!(
        std::fs::read_to_string(&path).unwrap(),
        "game_keys = [\"jetpack\", \"boss\"]\n[kind.ball] # mine\njetpack = { thrust = 250, fuel = \"ion\" }\nboss = {}\n"
    );
    assert_eq!(SceneFile::load(&path).unwrap().warnings().len(), 2);
}

#[test]
fn a_games_panel_has_the_scenes_own_controls_and_saves_a_new_choice() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    let text = include_str!("../../tests/fixtures/format-1-panel.toml");
    let mut app = game_on_file(&path, text);
    app.register_behaviour::<Jetpack>();
    let ball = app.world_mut().spawn(crate::Kind::new("ball")).id();
    let mut harness = game_harness(app);

    type_into(&mut harness, Role::SpinButton, "pull", "40");
    click(&mut harness, "+50 sheep");
    click(&mut harness, "Switch on jetpack thrust");
    let world = harness.state().1.world();
    assert_eq!(world.get(ball), Some(&Gravity(Vec2::NEG_Y * 40.0)));
    assert_eq!(body::count(world), 51);
    assert!(world.entity(ball).contains::<Jetpack>());

    click(&mut harness, "Kinds");
    harness.run_steps(10);
    for label in [
        "Show at the top",
        "+10",
        &format!("Save to {}", path.display()),
    ] {
        click(&mut harness, label);
    }
    let saved = std::fs::read_to_string(&path).unwrap();
    assert!(
        saved.contains("{ kind = \"ball\" }, { kind = \"ball\", count = 10 }]"),
        "{saved}"
    );
    assert_eq!(
        saved.matches("[[spawn]]").count(),
        1,
        "the game spawns its own bodies"
    );
}
