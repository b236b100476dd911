//! A whole game on a wanderlab scene: `cargo run --example your-game [SCENE_FILE]`.

use bevy::prelude::*;
use wanderlab::{
    Acceleration, ControlKey, Controls, Kind, Position, SceneFile, Shape, Stage, TickSet, WallContact,
    WanderlabPlugin,
};

/// This game's own behaviour: hold Shift for a push upward, in px/s².
#[derive(Component)]
struct Jetpack(f32);

fn main() -> Result {
    let scene = SceneFile::load(std::env::args().nth(1).unwrap_or("assets/scenes/platformer.toml".into()))?;
    let mut app = App::new();
    app.insert_resource(Time::<Fixed>::from_hz(scene.tick_rate()))
        .add_plugins((DefaultPlugins, WanderlabPlugin::new(scene)))
        .add_systems(Startup, build_level)
        .add_systems(FixedUpdate, (read_keys.before(TickSet::Steer), fly.in_set(TickSet::Accelerate)))
        .add_systems(Update, (draw_bodies, report_thuds));
    #[cfg(debug_assertions)]
    app.add_plugins(wanderlab::TuningPanelPlugin::default());
    app.run();
    Ok(())
}

fn build_level(mut commands: Commands, stage: Res<Stage>) {
    let (middle, scale) = (stage.size() / 2.0, stage.size().y / 700.0);
    commands.spawn((Camera2d, Transform::from_xyz(middle.x, middle.y, 0.0).with_scale(Vec3::splat(scale))));
    for wall in stage.walls() {
        let place = Transform::from_translation(wall.center().extend(0.0));
        commands.spawn((Sprite::from_color(Color::srgb(0.3, 0.35, 0.5), wall.size()), place));
    }
    let start = Position(stage.start().unwrap_or(middle));
    commands.spawn((Kind::new("player"), start, Jetpack(2600.0), Sprite::default()));
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut controls: ResMut<Controls>) {
    controls.set(ControlKey::Forward, keys.pressed(KeyCode::KeyW));
    controls.set(ControlKey::Back, keys.pressed(KeyCode::KeyS));
    controls.set(ControlKey::Left, keys.pressed(KeyCode::KeyA));
    controls.set(ControlKey::Right, keys.pressed(KeyCode::KeyD));
    controls.set(ControlKey::Jump, keys.pressed(KeyCode::Space));
}

fn fly(keys: Res<ButtonInput<KeyCode>>, mut flyers: Query<(&Jetpack, &mut Acceleration)>) {
    for (jetpack, mut acceleration) in &mut flyers {
        if keys.pressed(KeyCode::ShiftLeft) {
            acceleration.0.y += jetpack.0;
        }
    }
}

fn draw_bodies(mut bodies: Query<(&Position, &Shape, &mut Transform, &mut Sprite)>) {
    for (position, shape, mut transform, mut sprite) in &mut bodies {
        transform.translation = position.0.extend(1.0);
        sprite.custom_size = Some(2.0 * shape.half_size());
    }
}

fn report_thuds(mut contacts: MessageReader<WallContact>) {
    for contact in contacts.read().filter(|contact| contact.speed > 300.0) {
        println!("thud at {:.0}, {:.0} px/s", contact.point, contact.speed);
    }
}
