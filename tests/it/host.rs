//! The plugin as a guest in someone's game.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use wanderlab::*;

use crate::support::{Folder, Game, assert_near, hold};

#[test]
fn a_game_and_the_run_command_give_the_same_trajectory_bit_for_bit() {
    let text = "seed = 9\ntick_rate = 50\n[kind.player]\ngravity = 1800\nsolid = true\ncontrol = { scheme = 'platformer', accel = 900 }\n\
                [kind.moth]\nwander = { mode = 'smooth' }\nflee = { from = 'player' }\nsolid = true\n\
                [[spawn]]\nkind = 'player'\nat = [100, 8]\n[[spawn]]\nkind = 'moth'\nat = [260, 40]\n";
    let folder =
        Folder::with_scene(&format!("{text}{}{}", hold(&["right"], 0, 150), hold(&["jump"], 40, 60)));

    fn press_keys(mut controls: ResMut<Controls>, mut tick: Local<u32>) {
        controls.set(ControlKey::Right, *tick < 150);
        controls.set(ControlKey::Jump, (40..60).contains(&*tick));
        *tick += 1;
    }
    #[derive(Resource, Default)]
    struct Seen(Vec<String>);
    fn note(bodies: Query<(&Kind, &Position, &Velocity)>, mut seen: ResMut<Seen>) {
        for name in ["player", "moth"] {
            let (_, Position(at), Velocity(velocity)) =
                bodies.iter().find(|(kind, ..)| kind.name() == name).unwrap();
            seen.0.push(format!("{name},{},{},{},{}", at.x, at.y, velocity.x + 0.0, velocity.y + 0.0));
        }
    }
    let scene = SceneFile::load(folder.path("scene.toml")).unwrap();
    let mut app = App::new();
    app.insert_resource(Time::<Fixed>::from_hz(scene.tick_rate()))
        .add_plugins((TimePlugin, WanderlabPlugin::new(scene)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(33)))
        .init_resource::<Seen>()
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Kind::new("player"), Position(Vec2::new(100.0, 8.0))));
            commands.spawn((Kind::new("moth"), Position(Vec2::new(260.0, 40.0))));
        })
        .add_systems(FixedUpdate, (press_keys.before(TickSet::Steer), note.after(TickSet::Arrive)));
    (0..130).for_each(|_| app.update());

    let csv = folder.output("run scene.toml --ticks 200 --csv -");
    let rows: Vec<String> =
        csv.lines().skip(3).map(|row| row.split(',').collect::<Vec<_>>()[3..8].join(",")).collect();
    assert_eq!(rows, app.world().resource::<Seen>().0[..400]);
}

#[test]
fn the_seven_components_work_by_hand_and_leave_the_game_alone() {
    let mut app = App::new();
    app.add_plugins(WanderlabPlugin::default()).update();
    let world = app.world_mut();
    let bystander = world.spawn(Transform::from_xyz(1.0, 2.0, 3.0)).id();
    let faller = world.spawn((Gravity::default(), Restitution(0.5), Transform::IDENTITY)).id();
    let coaster = world.spawn(Velocity(Vec2::Y * 10.0)).id();
    let walkers =
        [(); 2].map(|()| world.spawn((Wander::new(WanderMode::Angle, 50.0), SpriteAnim::default())).id());

    let mut game = Game(app);
    let world = game.step(64).0.world();
    assert_eq!(world.resource::<Time<Fixed>>().timestep(), Time::<Fixed>::default().timestep());
    assert_near(world.get::<Position>(faller).unwrap().0.y, -490.0, 0.01);
    assert_eq!(
        (world.get(coaster), world.get(coaster)),
        (Some(&Position(Vec2::Y * 10.0)), Some(&Heading(90.0)))
    );
    assert_ne!(world.get::<Position>(walkers[0]), world.get(walkers[1]), "each has its own random stream");
    assert!(world.get::<SpriteAnim>(walkers[0]).unwrap().frame() < 6);
    assert_eq!(world.get(faller), Some(&Transform::IDENTITY));
    assert!(!world.entity(bystander).contains::<Position>());

    let registry = world.resource::<AppTypeRegistry>().read();
    for name in ["Position", "Velocity", "Heading", "Gravity", "Restitution", "Wander", "SpriteAnim"] {
        assert!(
            registry.get_with_short_type_path(name).is_some_and(|entry| entry.contains::<ReflectComponent>()),
            "{name}"
        );
    }
}

#[test]
fn a_game_adds_a_force_of_its_own() {
    let mut game = Game::new("kind.a = {}\nspawn = [{ kind = 'a', at = [100, 100] }]");
    let wind =
        |mut bodies: Query<&mut Acceleration>| bodies.iter_mut().for_each(|mut body| body.0.x += 200.0);
    game.0.add_systems(FixedUpdate, wind.in_set(TickSet::Accelerate));
    game.step(60).body().assert_at(200.0, 100.0, 0.01);
}
