//! A whole game on a wanderlab scene: `cargo run --example your-game [SCENE_FILE]`.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use wanderlab::params::{Behaviour, Param, ParamType, RegisterBehaviour, Registry, Scale, field};
use wanderlab::*;

fn main() {
    let path = std::env::args().nth(1);
    App::new()
        .insert_resource(LevelPath(path.unwrap_or("docs/your-game.toml".into())))
        .add_plugins((DefaultPlugins, game))
        .add_plugins((DrawPlugin::default(), TuningPanelPlugin::default()))
        .run();
}

/// The scene file to play.
#[derive(Resource)]
pub struct LevelPath(pub String);

/// All of the game that needs no window.
pub fn game(app: &mut App) {
    let wants_level = run_once.or_else(input_just_pressed(KeyCode::KeyR));
    let before_ticks = RunFixedMainLoopSystems::BeforeFixedMainLoop;
    app.add_plugins(WanderlabPlugin::default())
        .register_behaviour::<Jetpack>()
        .add_tick_system(TickSet::Accelerate, "jetpack", "Pushes flyers up.", fly)
        .init_resource::<Taps>()
        .add_systems(Update, load_level.run_if(wants_level))
        .add_systems(RunFixedMainLoop, keep_taps.in_set(before_ticks))
        .add_systems(FixedUpdate, steer.before(TickSet::Steer));
}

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

fn load_level(mut commands: Commands, path: Res<LevelPath>, registry: Res<Registry>) {
    match SceneFile::load_with(&path.0, &registry) {
        Ok(scene) => {
            commands.insert_resource(Time::<Fixed>::from_hz(scene.tick_rate()));
            commands.queue(LoadLevel::new(scene));
            commands.run_system_cached(enter_level);
        }
        Err(error) => error!("{error}"),
    }
}

type CameraOrBody = Or<(With<Camera2d>, With<Kind>)>;

fn enter_level(mut commands: Commands, stage: Res<Stage>, old: Query<Entity, CameraOrBody>) {
    for entity in &old {
        commands.entity(entity).despawn();
    }
    // The camera shows the whole level, to the left of the tuning panel.
    let middle = stage.size() / 2.0;
    let scale = (stage.size() / Vec2::new(960.0, 700.0)).max_element();
    let view = Transform::from_xyz(middle.x + 158.0 * scale, middle.y, 0.0);
    commands.spawn((Camera2d, view.with_scale(Vec3::splat(scale))));
    let start = stage.start().unwrap_or(middle);
    commands.spawn((Kind::new("player"), Position(start)));
}

/// A frame may have no tick, so a press waits here until a tick has seen it.
#[derive(Resource, Default)]
struct Taps(Vec<KeyCode>);

fn keep_taps(keys: Res<ButtonInput<KeyCode>>, mut taps: ResMut<Taps>) {
    taps.0.extend(keys.get_just_pressed());
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut taps: ResMut<Taps>, mut intents: Query<&mut Intent>) {
    let taps = std::mem::take(&mut taps.0);
    let is_down = |key: KeyCode| keys.pressed(key) || taps.contains(&key);
    let axis = |plus, minus| f32::from(is_down(plus)) - f32::from(is_down(minus));
    for mut intent in &mut intents {
        intent.forward = axis(KeyCode::KeyW, KeyCode::KeyS);
        intent.sideways = axis(KeyCode::KeyD, KeyCode::KeyA);
        intent.turn = axis(KeyCode::KeyQ, KeyCode::KeyE);
        intent.jump = is_down(KeyCode::Space);
        intent.dash = is_down(KeyCode::ShiftLeft);
    }
}
