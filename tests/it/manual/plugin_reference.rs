//! What the tables of `docs/your-game.md` say about each public item. `crate::plugin` goes deeper.

use bevy::prelude::*;
use wanderlab::behaviours::*;
use wanderlab::params::*;
use wanderlab::*;

use crate::support::{Folder, Game, assert_near, project};

const LEVEL: &str = "
arena.map = '''
........
........
.E......
########
'''
wall = [{ line = [[150, 90], [200, 90]], one_way = true, grip = 0.1 }]
zone = [{ name = 'exit', rect = [100, 32, 120, 64] }]
rule = [{ when = 'player', touches = 'exit', then = 'win' }]
spawn = [{ kind = 'moth', at = [200, 110] }]
kind.moth.seek = { target = 'pointer', speed = 500 }

[kind.player]
box = [16, 16]
gravity = 1000
control = { scheme = 'platformer', speed = 120, jump_height = 20 }
sprite = { hold = 1 }
camera = {}
";

fn game_with_player() -> (Game, Entity) {
    let mut game = Game::without_actions(LEVEL);
    let start = game.0.world().resource::<Stage>().start().unwrap();
    let player = game.spawn((Kind::new("player"), Position(start)));
    (game, player)
}

fn controls(game: &mut Game) -> Mut<'_, Controls> {
    game.0.world_mut().resource_mut()
}

#[test]
fn every_name_in_the_guide_is_used_by_a_test() {
    let read = |path: &str| std::fs::read_to_string(project(path)).unwrap();
    let tests = read("tests/it/manual/plugin_reference.rs") + &read("docs/your-game.rs");
    let is_break = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let used: Vec<&str> = tests.split(is_break).collect();
    // The guide's prose, without its fenced blocks, and then the spans of code in that.
    let guide = read("docs/your-game.md");
    let prose: String = guide.split("```").step_by(2).collect();
    let spans = prose.split('`').skip(1).step_by(2);
    let names = spans.filter(|span| !span.contains([' ', '[']));
    let mut missing: Vec<&str> = names.flat_map(|span| span.split(is_break)).collect();
    assert!(missing.len() > 80);
    let not_ours = ["", "Reflect", "Sprite", "Mesh2d", "draw", "panel"];
    missing.retain(|name| !used.contains(name) && !not_ours.contains(name));
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn a_scene_is_loaded_or_parsed_and_an_error_gives_the_line_and_a_hint() {
    let folder = Folder::with_scene("tick_rate = 50\nkind.a.control.scheme = 'platformer'");
    let scene = SceneFile::load(folder.path("scene.toml")).unwrap();
    assert_eq!(scene.tick_rate(), 50.0);
    assert_eq!(scene.warnings().len(), 1);
    assert!(SceneFile::load(folder.path("absent.toml")).is_err());

    let error: SceneError = SceneFile::parse("[kind.a]\ngravty = 1").unwrap_err();
    let message = Box::<dyn std::error::Error + Send + Sync>::from(error).to_string();
    assert!(message.contains("line 2") && message.contains("gravity"));
}

#[test]
fn the_stage_gives_the_size_start_walls_and_zones() {
    let game = Game::without_actions(LEVEL);
    let stage = game.0.world().resource::<Stage>();
    assert_eq!(stage.size(), Vec2::new(256.0, 128.0));
    assert_eq!(stage.start(), Some(Vec2::splat(48.0)));
    assert_eq!(stage.walls().count(), 8);
    assert_eq!(stage.walls().next(), Some(Rect::new(0.0, 0.0, 32.0, 32.0)));

    let wall: &Wall = stage.shaped_walls().next().unwrap();
    assert!(wall.is_one_way() && !wall.is_filled());
    assert_eq!(wall.points().len(), 2);
    assert_eq!(wall.grip(), 0.1);
    assert_eq!(wall.offset(game.0.world().resource(), 0.5), Vec2::ZERO);
    let zone: &Zone = stage.zones().next().unwrap();
    assert!(zone.name() == "exit" && !zone.is_ladder());
    assert_eq!(zone.points()[0], Vec2::new(100.0, 32.0));
}

#[test]
fn a_scenes_spawns_are_played_only_with_actions() {
    let mut game = Game::without_actions(LEVEL);
    assert!(game.step(1).bodies().is_empty());

    let level = LoadLevel::new(SceneFile::parse(LEVEL).unwrap()).with_actions();
    game.0.world_mut().commands().queue(level);
    game.0.world_mut().flush();
    controls(&mut game).pointer = Some(Vec2::new(100.0, 110.0));
    game.step(60).body().assert_at(100.0, 110.0, 0.01);
}

#[test]
fn a_resource_that_is_registered_as_state_starts_afresh_with_each_level() {
    #[derive(Resource, Clone, Default)]
    struct Tide(u32);

    let mut game = Game::without_actions(LEVEL);
    RegisterState::register_resource_state::<Tide>(&mut game.0);
    let world = game.0.world_mut();
    world.resource_mut::<Tide>().0 = 7;
    let level = LoadLevel::new(SceneFile::parse(LEVEL).unwrap());
    world.commands().queue(level);
    world.flush();
    assert_eq!(world.resource::<Tide>().0, 0);
}

#[test]
fn a_kind_gives_its_components_and_a_landing_gives_contacts_and_a_message() {
    let (mut game, player) = game_with_player();
    assert_eq!(game.get::<Kind>(player).unwrap().name(), "player");
    assert_eq!(
        game.get(player),
        Some(Shape::upright_box(Vec2::splat(16.0)))
    );
    assert_eq!(game.get(player), Some(Gravity(Vec2::NEG_Y * 1000.0)));

    let landings: Vec<WallContact> = game.step(20).messages();
    assert_eq!(landings.len(), 1);
    assert_eq!(landings[0].body, player);
    assert_eq!(landings[0].normal, Vec2::Y);
    assert!(landings[0].point.distance(Vec2::new(48.0, 32.0)) < 0.01);
    assert_near(landings[0].speed, 126.49, 0.1);

    let contacts: Contacts = game.get(player).unwrap();
    let ground: Contact = contacts.ground().unwrap();
    assert!(ground.normal == Vec2::Y && ground.velocity == Vec2::ZERO && ground.entity.is_none());
    assert!(contacts.wall().is_none() && contacts.ceiling().is_none());
}

#[test]
fn keys_write_the_intent_and_the_sprite_and_the_camera_follow() {
    let (mut game, player) = game_with_player();
    controls(game.step(20)).set(ControlKey::Left, true);
    game.step(10).body().assert_at(28.0, 40.0, 0.01);
    assert_eq!(game.get::<Intent>(player).unwrap().sideways, -1.0);
    assert_eq!(game.get(player), Some(Heading(180.0)));
    let sprite: SpriteAnim = game.get(player).unwrap();
    assert!(sprite.frame() == 3 && sprite.mirrored() && sprite.shift() == -2.0);
    assert!(game.get::<CameraFocus>(player).unwrap().at(1.0).x < 48.0);
    #[cfg(feature = "draw")]
    game.spawn((Camera2d, FollowCamera(player)));
}

#[test]
fn every_key_steers_a_tank() {
    for (key, travel, heading) in [
        (ControlKey::Forward, Vec2::X, 0.0),
        (ControlKey::Back, Vec2::NEG_X, 0.0),
        (ControlKey::StrafeLeft, Vec2::Y, 0.0),
        (ControlKey::StrafeRight, Vec2::NEG_Y, 0.0),
        (ControlKey::Left, Vec2::ZERO, 90.0),
        (ControlKey::Right, Vec2::ZERO, 270.0),
        (ControlKey::Jump, Vec2::ZERO, 0.0),
        (ControlKey::Dash, Vec2::ZERO, 0.0),
    ] {
        let mut game = Game::without_actions("kind.tank.control = { speed = 50, turn_rate = 90 }");
        game.spawn((Kind::new("tank"), Position(Vec2::splat(300.0))));
        controls(&mut game).set(key, true);
        let tank = game.step(60).body();
        assert!(tank.at.distance(300.0 + 50.0 * travel) < 0.01, "{key:?}");
        assert_near(tank.heading, heading, 0.01);
    }
}

#[test]
fn a_rule_acts_on_a_games_body_and_reports_it() {
    let (mut game, player) = game_with_player();
    assert_eq!(game.progress().outcome, Outcome::Open);
    controls(&mut game).set(ControlKey::Right, true);
    let touches: Vec<RuleTouch> = game.step(30).messages();
    assert_eq!(touches.len(), 1);
    assert!(touches[0].body == player && touches[0].other.is_none());
    assert!(&*touches[0].touched == "exit" && touches[0].effect == Effect::Win);
    let GoalProgress { outcome, score, .. } = game.progress();
    assert!(outcome == Outcome::Won && score == 0);
    let overrun: Option<Overrun> = game.0.world().resource::<TickBudget>().overrun();
    assert_eq!(overrun, None);
}

#[test]
fn two_solid_bodies_that_meet_give_a_message() {
    let mut game = Game::without_actions("");
    let bodies = [(100.0, 60.0), (140.0, -60.0)].map(|(x, speed)| {
        let position = Position(Vec2::new(x, 100.0));
        game.spawn((position, Velocity(Vec2::X * speed), Solid::new(1.0)))
    });
    let impacts: Vec<BodyContact> = game.step(30).messages();
    assert!(bodies.iter().all(|body| impacts[0].bodies.contains(body)));
    assert_near(impacts[0].speed, 120.0, 0.1);
    assert_near(impacts[0].point.x, 120.0, 1.5);
}

#[test]
fn behaviours_are_inserted_and_changed_by_hand() {
    let mut game = Game::without_actions("");
    let start = Position(Vec2::splat(300.0));
    let mut wander = Wander::new(WanderMode::Cardinal, 10.0);
    wander.speed = 30.0;
    wander.interval = Vec2::splat(9.0);
    let walker = game.spawn((start, wander));
    let runners = [PlayMode::Loop, PlayMode::Once, PlayMode::PingPong].map(|mode| {
        let mut sprite = SpriteAnim::default();
        sprite.mode = Some(mode);
        sprite.hold = Some(6.0);
        game.spawn((start, sprite, Velocity(Vec2::X)))
    });
    game.step(50);

    let walked = game.get::<Position>(walker).unwrap().0 - start.0;
    assert_near(walked.abs().element_sum(), 25.0, 0.01);
    let frames = runners.map(|runner| game.get::<SpriteAnim>(runner).unwrap().frame());
    assert_eq!(frames, [2, 5, 2]);
}

#[test]
fn the_motion_components_and_all_behaviours_are_reflected() {
    let game = Game::without_actions("");
    let types = game.0.world().resource::<AppTypeRegistry>().read();
    for path in [
        Position::type_path(),
        Velocity::type_path(),
        Heading::type_path(),
        Acceleration::type_path(),
        CameraRig::type_path(),
        Control::type_path(),
        Dash::type_path(),
        Drag::type_path(),
        Flee::type_path(),
        Flock::type_path(),
        Friction::type_path(),
        Gravity::type_path(),
        Juice::type_path(),
        Patrol::type_path(),
        Restitution::type_path(),
        Seek::type_path(),
        Shape::type_path(),
        Solid::type_path(),
        SpriteAnim::type_path(),
        Tint::type_path(),
        WallJump::type_path(),
        Wander::type_path(),
    ] {
        let entry = types.get_with_type_path(path).expect(path);
        assert!(entry.contains::<ReflectComponent>(), "{path}");
    }
}

#[test]
fn a_games_systems_run_in_the_phases_in_order() {
    use TickSet::{Accelerate, Animate, Arrive, Collide, Move, Prepare, Steer};

    #[derive(Resource, Default)]
    struct Order(Vec<TickSet>);

    let phases = [Prepare, Steer, Accelerate, Move, Collide, Animate, Arrive];
    let mut app = App::new();
    app.add_plugins(WanderlabPlugin::default())
        .add_plugins(TransformInterpolationPlugin::default())
        .init_resource::<Order>();
    for phase in phases.into_iter().rev() {
        let record = move |mut order: ResMut<Order>| order.0.push(phase);
        app.add_systems(FixedUpdate, record.in_set(phase));
    }
    app.world_mut().run_schedule(FixedUpdate);
    assert_eq!(app.world().resource::<Order>().0, phases);
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Rig {
    #[default]
    Square,
    Gaff,
}

choices!(Rig { Square = "square", Gaff = "gaff" });

#[derive(Component, Clone, Default)]
struct Sail(Rig);

impl Behaviour for Sail {
    const NAME: &str = "my-sail";
    const HELP: &str = "Catches gusts.";
    const PARAMS: &[Param<Self>] = &[Param::new(
        "my-sail.rig",
        field!(0),
        ParamType::Choice(Rig::WORDS),
        "Its cut.",
    )];
}

fn gust(mut boats: Query<(&BodyId, &mut Velocity), With<Sail>>, seed: Res<Seed>, now: Res<Clock>) {
    for (id, mut velocity) in &mut boats {
        velocity.0.x = BodyRng::new(*seed, *id, "gust", now.tick).between(0.0, 60.0);
    }
}

#[test]
fn a_behaviour_of_your_own_is_read_from_the_scene_and_its_random_draws_replay() {
    let text = "game_keys = ['my-sail']\nkind.boat.my-sail.rig = 'gaff'";
    let sail = |seed: u32| {
        let mut app = App::new();
        app.register_behaviour::<Sail>()
            .add_tick_system(TickSet::Steer, "my-gust", "Blows.", gust);
        let registry: &Registry = app.world().resource();
        let scene = SceneFile::parse_with(&format!("seed = {seed}\n{text}"), registry);
        app.add_plugins(WanderlabPlugin::new(scene.unwrap()));
        let mut game = Game(app);
        let boat = game.spawn((Kind::new("boat"), Position(Vec2::splat(100.0))));
        assert_eq!(game.get::<Sail>(boat).unwrap().0, Rig::Gaff);
        game.path(10)
    };
    assert_eq!(sail(1), sail(1));
    assert_ne!(sail(1), sail(2));
}

#[test]
#[should_panic(expected = "my-sail")]
fn registering_a_name_that_is_taken_panics() {
    App::new()
        .add_tick_system(TickSet::Steer, "my-sail", "Blows.", gust)
        .add_tick_system(TickSet::Steer, "my-sail", "Blows again.", gust);
}

#[test]
fn a_game_lists_its_levels_and_opens_any_of_them() {
    let game = SceneFile::parse("level.a.size = [100, 100]\nlevel.b.size = [200, 100]").unwrap();
    assert_eq!(game.levels().collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(
        [game.level(), game.with_level("b").unwrap().level()],
        ["a", "b"]
    );
}
