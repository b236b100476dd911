//! Every public item of the first release, used as a game would use it.
//!
//! Never edit this file. If it stops compiling or passing, somebody's game has broken too.
//! It uses no helper from the other tests, so that they are free to change.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::process::ExitCode;

use bevy::prelude::*;
use bevy::reflect::GetTypeRegistration;
use wanderlab::*;

const LEVEL: &str = "
tick_rate = 50

[arena]
map = '''
........
........
.E......
########
'''

[kind.player]
box = [16, 16]
gravity = 1000
control = { scheme = 'platformer', speed = 100, jump_height = 20 }
sprite = { hold = 1 }

[kind.moth]
seek = { target = 'pointer', speed = 500 }

[[spawn]]
kind = 'moth'
at = [200, 100]
";

fn game(plugin: WanderlabPlugin) -> App {
    let mut app = App::new();
    app.insert_resource(Time::<Fixed>::from_hz(50.0))
        .add_plugins(plugin)
        .update();
    app
}

fn step(app: &mut App, ticks: u32) {
    for _ in 0..ticks {
        app.world_mut().run_schedule(FixedUpdate);
    }
}

fn read<T: Component + Clone>(app: &App, body: Entity) -> T {
    app.world().get::<T>(body).unwrap().clone()
}

#[test]
fn the_types_keep_their_traits() {
    fn component<T: Component + Reflect + FromReflect + GetTypeRegistration + Clone + Debug>(
        value: T,
    ) -> bool
    where
        T: Default + PartialEq,
    {
        value.clone() == T::default()
    }
    fn copied<T: Copy + Debug + PartialEq + Send + Sync>() {}
    fn word<T: Copy + Debug + Eq + Reflect>() {}
    fn key<T: Copy + Debug + Eq + Hash>() {}
    fn resource<T: Resource + Clone + Default>() {}
    fn shared<T: Clone + Debug + Send + Sync + 'static>() {}
    fn error<T: std::error::Error + Display + Clone + Eq + Send + Sync + 'static>() {}
    fn plugin<T: Plugin + Debug + Default>() {}
    fn set<T: SystemSet>() {}
    fn message<T: Message>() {}

    assert!(component(Position(Vec2::ZERO)));
    assert!(component(Velocity(Vec2::ZERO)));
    assert!(component(Acceleration(Vec2::ZERO)));
    assert!(component(Heading(0.0)));
    assert!(component(Gravity(Vec2::new(0.0, -980.0))));
    assert!(component(Restitution(0.8)));
    assert!(component(Shape::circle(8.0)));
    assert!(component(Wander::new(WanderMode::Angle, 60.0)));
    assert!(component(SpriteAnim::default()));
    copied::<(
        Position,
        Velocity,
        Acceleration,
        Heading,
        Gravity,
        Restitution,
        Shape,
        Controls,
        WallContact,
    )>();
    word::<WanderMode>();
    word::<PlayMode>();
    key::<(ControlKey, TickSet)>();
    resource::<Controls>();
    resource::<Stage>();
    shared::<(SceneFile, Kind)>();
    error::<SceneError>();
    plugin::<WanderlabPlugin>();
    #[cfg(feature = "panel")]
    plugin::<TuningPanelPlugin>();
    set::<TickSet>();
    message::<WallContact>();
    let _program: fn() -> ExitCode = wanderlab::main;
}

#[test]
fn a_scene_is_loaded_or_parsed_and_a_mistake_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.toml");
    std::fs::write(&path, LEVEL).unwrap();
    let loaded: Result<SceneFile, SceneError> = SceneFile::load(&path);
    let rate: f64 = loaded.unwrap().tick_rate();
    assert_eq!(rate, 50.0);
    assert!(SceneFile::load("no such scene.toml").is_err());

    let odd = SceneFile::parse("kind.a.control.scheme = 'platformer'").unwrap();
    let warnings: &[String] = odd.warnings();
    assert_eq!(warnings.len(), 1);
    let message = SceneFile::parse("[kind.a]\ngravty = 1")
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("line 2") && message.contains("gravity"),
        "{message}"
    );
}

#[test]
fn a_game_builds_its_level_and_steers_a_kind() {
    let mut app = game(WanderlabPlugin::new(SceneFile::parse(LEVEL).unwrap()));
    let stage = app.world().resource::<Stage>();
    let (size, start, walls): (Vec2, Option<Vec2>, Vec<Rect>) =
        (stage.size(), stage.start(), stage.walls().collect());
    assert_eq!(
        (size, start),
        (Vec2::new(256.0, 128.0), Some(Vec2::new(48.0, 48.0)))
    );
    assert_eq!(
        (walls.len(), walls[0]),
        (8, Rect::new(0.0, 0.0, 32.0, 32.0))
    );
    assert_eq!(
        app.world_mut()
            .query::<&Position>()
            .iter(app.world())
            .count(),
        0
    );

    let player = app
        .world_mut()
        .spawn((Kind::new("player"), Position(start.unwrap())))
        .id();
    assert_eq!(read::<Kind>(&app, player).name(), "player");
    assert_eq!(
        read::<Shape>(&app, player),
        Shape::upright_box(Vec2::splat(16.0))
    );
    assert_eq!(read::<Gravity>(&app, player), Gravity(Vec2::NEG_Y * 1000.0));
    step(&mut app, 20);
    let landings: Vec<WallContact> = app
        .world_mut()
        .resource_mut::<Messages<WallContact>>()
        .drain()
        .collect();
    let [
        WallContact {
            body,
            point,
            normal,
            speed,
            ..
        },
    ] = landings[..]
    else {
        panic!("{landings:?}")
    };
    assert_eq!((body, normal), (player, Vec2::Y));
    assert!(point.distance(Vec2::new(48.0, 32.0)) < 0.01 && (speed - 126.49).abs() < 0.1);

    let mut controls = app.world_mut().resource_mut::<Controls>();
    controls.set(ControlKey::Left, true);
    assert!(controls.holds(ControlKey::Left) && !controls.holds(ControlKey::Right));
    step(&mut app, 10);
    assert!(
        read::<Position>(&app, player)
            .0
            .distance(Vec2::new(28.0, 40.0))
            < 0.01
    );
    assert_eq!(read::<Heading>(&app, player), Heading(180.0));
    let sprite: SpriteAnim = read(&app, player);
    let (frame, mirrored, shift): (u32, bool, f32) =
        (sprite.frame(), sprite.mirrored(), sprite.shift());
    assert_eq!((frame, mirrored, shift), (3, true, -2.0));

    app.insert_resource(Controls::default());
    app.world_mut()
        .resource_mut::<Controls>()
        .set(ControlKey::Jump, true);
    step(&mut app, 10);
    assert!(
        read::<Position>(&app, player)
            .0
            .distance(Vec2::new(28.0, 60.0))
            < 0.01
    );
}

#[test]
fn every_key_steers_a_tank() {
    let scene = SceneFile::parse("kind.tank.control = { speed = 50, turn_rate = 90 }").unwrap();
    for (key, travel, heading) in [
        (ControlKey::Forward, Vec2::X, 0.0),
        (ControlKey::Back, Vec2::NEG_X, 0.0),
        (ControlKey::StrafeLeft, Vec2::Y, 0.0),
        (ControlKey::StrafeRight, Vec2::NEG_Y, 0.0),
        (ControlKey::Left, Vec2::ZERO, 90.0),
        (ControlKey::Right, Vec2::ZERO, 270.0),
        (ControlKey::Jump, Vec2::ZERO, 0.0),
    ] {
        let mut app = game(WanderlabPlugin::new(scene.clone()));
        let name: Cow<'static, str> = String::from("tank").into();
        let tank = app
            .world_mut()
            .spawn((Kind::new(name), Position(Vec2::splat(300.0))))
            .id();
        app.world_mut().resource_mut::<Controls>().set(key, true);
        step(&mut app, 50);
        assert!(
            read::<Position>(&app, tank)
                .0
                .distance(300.0 + 50.0 * travel)
                < 0.01,
            "{key:?}"
        );
        assert!(
            (read::<Heading>(&app, tank).0 - heading).abs() < 0.01,
            "{key:?}"
        );
    }
}

#[test]
fn a_scenes_own_spawns_play_and_follow_the_pointer() {
    let mut app = game(WanderlabPlugin::new(SceneFile::parse(LEVEL).unwrap()).with_actions());
    app.world_mut().resource_mut::<Controls>().pointer = Some(Vec2::new(100.0, 80.0));
    step(&mut app, 50);
    let moth = *app
        .world_mut()
        .query::<&Position>()
        .single(app.world())
        .unwrap();
    assert!(moth.0.distance(Vec2::new(100.0, 80.0)) < 0.01, "{moth:?}");
}

#[test]
fn components_work_by_hand() {
    let mut app = game(WanderlabPlugin::default());
    let mut wander = Wander::new(WanderMode::Cardinal, 10.0);
    (wander.speed, wander.interval, wander.turn_rate) = (30.0, Vec2::splat(9.0), 45.0);
    let modes = [
        WanderMode::Velocity,
        WanderMode::Angle,
        WanderMode::Cardinal,
        WanderMode::Smooth,
    ];
    assert_eq!(modes.iter().position(|mode| *mode == wander.mode), Some(2));
    let walker = app.world_mut().spawn(wander).id();
    let thrown = (
        Velocity(Vec2::X * 10.0),
        Gravity(Vec2::NEG_Y * 20.0),
        Restitution(0.5),
    );
    let ball = app.world_mut().spawn(thrown).id();
    let runners = [PlayMode::Loop, PlayMode::Once, PlayMode::PingPong].map(|mode| {
        let mut sprite = SpriteAnim::default();
        (sprite.mode, sprite.hold, sprite.stride) = (Some(mode), Some(6.0), None);
        app.world_mut().spawn((sprite, Velocity(Vec2::X))).id()
    });
    step(&mut app, 50);

    assert!((read::<Position>(&app, walker).0.abs().element_sum() - 30.0).abs() < 0.01);
    assert!(
        read::<Position>(&app, ball)
            .0
            .distance(Vec2::new(10.0, -10.0))
            < 0.01
    );
    assert_eq!(read::<Shape>(&app, ball).half_size(), Vec2::splat(8.0));
    assert_eq!(
        runners.map(|runner| read::<SpriteAnim>(&app, runner).frame()),
        [2, 5, 2]
    );
    assert_eq!(
        (Heading::new(-90.0), Heading::along(Vec2::Y)),
        (Heading(270.0), Heading(90.0))
    );
    assert_eq!(Heading(180.0).direction(), Vec2::NEG_X);

    let types = app.world().resource::<AppTypeRegistry>().read();
    for name in "Position Velocity Acceleration Heading Gravity Restitution Shape Wander SpriteAnim"
        .split(' ')
    {
        assert!(
            types
                .get_with_short_type_path(name)
                .unwrap()
                .contains::<ReflectComponent>(),
            "{name}"
        );
    }
}

#[test]
fn a_games_systems_run_in_the_phases() {
    use TickSet::{Accelerate, Animate, Arrive, Collide, Move, Prepare, Steer};

    #[derive(Resource, Default)]
    struct Order(Vec<TickSet>);
    fn wind(mut bodies: Query<&mut Acceleration>) {
        for mut acceleration in &mut bodies {
            acceleration.0.x += 20.0;
        }
    }

    let phases = [Prepare, Steer, Accelerate, Move, Collide, Animate, Arrive];
    let mut app = game(WanderlabPlugin::default());
    app.init_resource::<Order>()
        .add_systems(FixedUpdate, wind.in_set(Accelerate));
    for phase in phases.into_iter().rev() {
        app.add_systems(
            FixedUpdate,
            (move |mut order: ResMut<Order>| order.0.push(phase)).in_set(phase),
        );
    }
    let leaf = app.world_mut().spawn(Position::default()).id();
    step(&mut app, 50);
    assert_eq!(app.world().resource::<Order>().0[..7], phases);
    assert!(read::<Position>(&app, leaf).0.distance(Vec2::X * 10.0) < 0.01);
}
