//! A whole game on a wanderlab scene: `cargo run --example your-game [SCENE_FILE]`.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use wanderlab::params::{Behaviour, Param, ParamType, RegisterBehaviour, Registry, Scale, field};
use wanderlab::*;

/// This game's own behaviour. The scene file gives it to a kind, and the panel gives it a slider.
#[derive(Component, Clone, Default)]
struct Jetpack(f32);

const THRUST: ParamType = ParamType::Number(Scale::new("px/s²", 0.0, 6000.0));

impl Behaviour for Jetpack {
    const NAME: &str = "jetpack";
    const HELP: &str = "Flies while forward is held in the air.";
    const PARAMS: &[Param<Self>] = &[Param::new("jetpack.thrust", field!(0), THRUST, "Its push.")];
}

fn fly(mut flyers: Query<(&Jetpack, &Intent, &Contacts, &mut Acceleration)>) {
    for (jetpack, intent, contacts, mut acceleration) in &mut flyers {
        if contacts.is_airborne() {
            acceleration.0.y += jetpack.0 * intent.forward.max(0.0);
        }
    }
}

fn main() {
    App::new()
        .add_plugins((
            DefaultPlugins,
            WanderlabPlugin::default(),
            DrawPlugin::default(),
        ))
        .add_plugins(TuningPanelPlugin::default())
        .register_behaviour::<Jetpack>()
        .add_tick_system(TickSet::Accelerate, "jetpack", "Pushes flyers up.", fly)
        .init_resource::<Taps>()
        .add_systems(
            Update,
            load_level.run_if(run_once.or_else(input_just_pressed(KeyCode::KeyR))),
        )
        .add_systems(
            RunFixedMainLoop,
            keep_taps.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(FixedUpdate, steer.before(TickSet::Steer))
        .run();
}

fn load_level(mut commands: Commands, registry: Res<Registry>, mut time: ResMut<Time<Fixed>>) {
    let path = std::env::args()
        .nth(1)
        .unwrap_or("docs/your-game.toml".into());
    match SceneFile::load_with(path, &registry) {
        Ok(scene) => {
            time.set_timestep_hz(scene.tick_rate());
            commands.queue(LoadLevel::new(scene));
            commands.run_system_cached(enter_level);
        }
        Err(error) => error!("{error}"),
    }
}

type CameraOrBody = Or<(With<Camera2d>, With<Kind>)>;

fn enter_level(mut commands: Commands, stage: Res<Stage>, old: Query<Entity, CameraOrBody>) {
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    let (middle, scale) = (
        stage.size() / 2.0,
        (stage.size() / Vec2::new(960.0, 700.0)).max_element(),
    );
    let view =
        Transform::from_xyz(middle.x + 158.0 * scale, middle.y, 0.0).with_scale(Vec3::splat(scale));
    commands.spawn((Camera2d, view));
    commands.spawn((
        Kind::new("player"),
        Position(stage.start().unwrap_or(middle)),
    ));
}

/// A frame may have no tick, so a press waits here until one has seen it.
#[derive(Resource, Default)]
struct Taps(Vec<KeyCode>);

fn keep_taps(keys: Res<ButtonInput<KeyCode>>, mut taps: ResMut<Taps>) {
    taps.0.extend(keys.get_just_pressed());
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut taps: ResMut<Taps>, mut intents: Query<&mut Intent>) {
    let taps = std::mem::take(&mut taps.0);
    let down = |key: KeyCode| f32::from(keys.pressed(key) || taps.contains(&key));
    for mut intent in &mut intents {
        intent.forward = down(KeyCode::KeyW) - down(KeyCode::KeyS);
        intent.sideways = down(KeyCode::KeyD) - down(KeyCode::KeyA);
        intent.turn = down(KeyCode::KeyQ) - down(KeyCode::KeyE);
        (intent.jump, intent.dash) = (down(KeyCode::Space) > 0.0, down(KeyCode::ShiftLeft) > 0.0);
    }
}
