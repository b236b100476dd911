//! The plugin as a guest in someone's game.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use wanderlab::behaviours::*;
use wanderlab::*;

use crate::support::{Folder, Game, assert_near, hold};

#[test]
fn a_game_and_the_run_command_give_the_same_trajectory_bit_for_bit() {
    let text = "seed = 9\ntick_rate = 50\n[kind.player]\ngravity = 1800\nsolid = true\ncontrol = { scheme = 'platformer', accel = 900 }\n\
                [kind.moth]\nwander = { mode = 'smooth' }\nflee = { from = 'player' }\nsolid = true\n\
                [[spawn]]\nkind = 'player'\nat = [100, 8]\n[[spawn]]\nkind = 'moth'\nat = [260, 40]\n";
    let folder = Folder::with_scene(&format!(
        "{text}{}{}",
        hold(&["right"], 0, 150),
        hold(&["jump"], 40, 60)
    ));

    fn press_keys(mut controls: ResMut<Controls>, mut tick: Local<u32>) {
        controls.set(ControlKey::Right, *tick < 150);
        controls.set(ControlKey::Jump, (40..60).contains(&*tick));
        *tick += 1;
    }
    #[derive(Resource, Default)]
    struct Seen(Vec<String>);
    fn note(bodies: Query<(&Kind, &Position, &Velocity)>, mut seen: ResMut<Seen>) {
        for name in ["player", "moth"] {
            let (_, Position(at), Velocity(velocity)) = bodies
                .iter()
                .find(|(kind, ..)| kind.name() == name)
                .unwrap();
            seen.0.push(format!(
                "{name},{},{},{},{}",
                at.x,
                at.y,
                velocity.x + 0.0,
                velocity.y + 0.0
            ));
        }
    }
    let scene = SceneFile::load(folder.path("scene.toml")).unwrap();
    let mut app = App::new();
    app.insert_resource(Time::<Fixed>::from_hz(scene.tick_rate()))
        .add_plugins((TimePlugin, WanderlabPlugin::new(scene)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            33,
        )))
        .init_resource::<Seen>()
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Kind::new("player"), Position(Vec2::new(100.0, 8.0))));
            commands.spawn((Kind::new("moth"), Position(Vec2::new(260.0, 40.0))));
        })
        .add_systems(
            FixedUpdate,
            (
                press_keys.before(TickSet::Steer),
                note.after(TickSet::Arrive),
            ),
        );
    (0..130).for_each(|_| app.update());

    let csv = folder.output("run scene.toml --ticks 200 --csv -");
    let rows: Vec<String> = csv
        .lines()
        .skip(3)
        .map(|row| row.split(',').collect::<Vec<_>>()[3..8].join(","))
        .collect();
    assert_eq!(rows, app.world().resource::<Seen>().0[..400]);
}

#[test]
fn the_seven_components_work_by_hand_and_leave_the_game_alone() {
    let mut app = App::new();
    app.add_plugins(WanderlabPlugin::default()).update();
    let world = app.world_mut();
    let bystander = world.spawn(Transform::from_xyz(1.0, 2.0, 3.0)).id();
    let faller = world
        .spawn((Gravity::default(), Restitution(0.5), Transform::IDENTITY))
        .id();
    let coaster = world.spawn(Velocity(Vec2::Y * 10.0)).id();
    let walkers = [(); 2].map(|()| {
        world
            .spawn((Wander::new(WanderMode::Angle, 50.0), SpriteAnim::default()))
            .id()
    });

    let mut game = Game(app);
    let world = game.step(64).0.world();
    assert_eq!(
        world.resource::<Time<Fixed>>().timestep(),
        Time::<Fixed>::default().timestep()
    );
    assert_near(world.get::<Position>(faller).unwrap().0.y, -490.0, 0.01);
    assert_eq!(
        (world.get(coaster), world.get(coaster)),
        (Some(&Position(Vec2::Y * 10.0)), Some(&Heading(90.0)))
    );
    assert_ne!(
        world.get::<Position>(walkers[0]),
        world.get(walkers[1]),
        "each has its own random stream"
    );
    assert_eq!(
        world.get::<SpriteAnim>(walkers[0]).unwrap().frame(),
        4,
        "sixteen frames on, in a loop of six"
    );
    assert_eq!(world.get(faller), Some(&Transform::IDENTITY));
    assert!(!world.entity(bystander).contains::<Position>());

    let registry = world.resource::<AppTypeRegistry>().read();
    for name in [
        "Position",
        "Velocity",
        "Heading",
        "Gravity",
        "Restitution",
        "Wander",
        "SpriteAnim",
    ] {
        assert!(
            registry
                .get_with_short_type_path(name)
                .is_some_and(|entry| entry.contains::<ReflectComponent>()),
            "{name}"
        );
    }
}

#[test]
fn a_game_adds_a_force_of_its_own() {
    let mut game = Game::new("kind.a = {}\nspawn = [{ kind = 'a', at = [100, 100] }]");
    let wind = |mut bodies: Query<&mut Acceleration>| {
        bodies.iter_mut().for_each(|mut body| body.0.x += 200.0)
    };
    game.0
        .add_systems(FixedUpdate, wind.in_set(TickSet::Accelerate));
    game.step(60).body().assert_at(200.0, 100.0, 0.01);
}

#[test]
fn two_bodies_of_one_kind_obey_their_own_intents_and_know_when_they_stand() {
    let mut game = Game::without_actions(
        "kind.a = { gravity = 1800, control = { scheme = 'platformer', player = 'none' } }",
    );
    let [runner, jumper] =
        [100.0, 500.0].map(|x| game.spawn((Kind::new("a"), Position(Vec2::new(x, 8.0)))));
    game.entity(runner).get_mut::<Intent>().unwrap().sideways = 0.5;
    game.entity(jumper).get_mut::<Intent>().unwrap().jump = true;
    game.0
        .world_mut()
        .resource_mut::<Controls>()
        .set(ControlKey::Left, true);

    let grounded = |game: &Game| {
        [runner, jumper].map(|body| game.get::<Contacts>(body).unwrap().is_grounded())
    };
    assert_eq!(grounded(&game), [true, true]);
    assert_eq!(grounded(game.step(20)), [true, false]);
    assert_eq!(grounded(game.step(40)), [true, true]);
    assert_near(game.get::<Position>(runner).unwrap().0.x, 200.0, 0.01);
    assert_eq!(game.get::<Position>(jumper).unwrap().0.x, 500.0);
}

#[test]
fn every_behaviour_inserted_by_hand_does_what_its_keys_do() {
    let keys = "gravity = 300\ndrag = 0.2\nfriction = 0.1\nrestitution = 0.5\nsolid = true\nmass = 2\nradius = 5\nflock = {}\n\
                seek = { target = [600, 0], speed = 90 }\nflee = { from = [300, 0], radius = 80, speed = 150 }\n\
                control = { scheme = 'thrust', speed = 70 }\ncolor = '#010203'";
    let by_hand = (
        (
            Gravity(Vec2::NEG_Y * 300.0),
            Drag(0.2),
            Friction(0.1),
            Restitution(0.5),
            Solid::new(2.0),
            Shape::circle(5.0),
        ),
        (
            Flock::default(),
            Seek::new(Target::Point(Vec2::X * 600.0), 90.0),
            Tint([1, 2, 3]),
        ),
        (
            Flee::new(Target::Point(Vec2::X * 300.0), 80.0, 150.0),
            Control::new(Scheme::Thrust, 70.0),
        ),
    );
    let mut games = [(); 2].map(|()| Game::without_actions(&format!("[kind.a]\n{keys}")));
    for x in [100.0, 108.0] {
        let place = Position(Vec2::new(x, 90.0));
        games[0].spawn((Kind::new("a"), place));
        games[1].spawn((by_hand.clone(), place));
    }
    let [of_kind, by_hand] = games.map(|mut game| game.step(200).bodies());
    assert_eq!(of_kind, by_hand);
    assert!(of_kind[0].at.x > 150.0, "{of_kind:?}");
}

#[test]
fn bodies_still_move_in_a_game_whose_queries_are_not_dense() {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Asleep;

    let text = "kind.a = { gravity = 500, solid = true, restitution = 0.9 }\nkind.b = { wander = { speed = 400 } }\n\
                spawn = [{ kind = 'a', count = 200, speed = 200 }, { kind = 'b', count = 5 }]";
    let mut app = App::new();
    app.world_mut().register_disabling_component::<Asleep>();
    app.insert_resource(Time::<Fixed>::from_hz(60.0))
        .add_plugins(WanderlabPlugin::new(SceneFile::parse(text).unwrap()).with_actions())
        .update();
    let mut game = Game(app);
    let sleeper = game.spawn((Velocity(Vec2::X), Asleep));
    assert_eq!(game.step(120).bodies(), Game::new(text).step(120).bodies());
    assert_eq!(game.get(sleeper), Some(Position(Vec2::ZERO)));
}

#[test]
fn transforms_advance_in_equal_steps_on_any_display_and_a_teleport_leaves_no_streak() {
    for frames_a_second in [25.0, 144.0] {
        let mut app = App::new();
        app.add_plugins((
            TimePlugin,
            WanderlabPlugin::default(),
            TransformInterpolationPlugin::default(),
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(
            1.0 / frames_a_second,
        )))
        .insert_resource(Time::<Fixed>::from_hz(60.0));
        let mut game = Game(app);
        let moving = (Position(Vec2::splat(500.0)), Velocity(Vec2::X * 100.0));
        let bare = game.spawn(moving);
        let layered = game.spawn((moving, Transform::from_xyz(0.0, 0.0, 7.0)));
        let shown = |game: &mut Game| {
            game.0.update();
            game.get::<Transform>(bare).unwrap().translation
        };
        let places: Vec<Vec3> = (0..50).map(|_| shown(&mut game)).collect();
        assert_eq!(places[0], Vec3::new(500.0, 500.0, 0.0));
        for pair in places[5..].windows(2) {
            assert_near(pair[1].x - pair[0].x, 100.0 / frames_a_second, 1e-3);
        }
        assert_eq!(
            game.get::<Transform>(layered).unwrap().translation,
            places[49].with_z(7.0)
        );

        for y in [0.0, 900.0, 100.0] {
            game.entity(bare).get_mut::<Position>().unwrap().0.y = y;
            assert_near(shown(&mut game).y, y, 1e-3);
        }
    }
}
