//! The yardstick for drawing: plain Bevy sprites of the runner, moving and animated, with no panel.
//!
//! `stock-sprites COUNT ZOOM SECONDS` prints its frame rate as JSON.

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::window::PresentMode;
use bevy::winit::WinitSettings;
use wanderlab::Heading;

/// The part of the window that wanderlab's arena takes.
const ARENA: Vec2 = Vec2::new(960.0, 640.0);
const WARM_UP: f32 = 3.0;

#[derive(Resource)]
struct Trial {
    count: u32,
    zoom: f32,
    seconds: f32,
}

#[derive(Component)]
struct Walk(Vec2);

fn main() -> Result {
    let numbers: Vec<f32> = std::env::args()
        .skip(1)
        .map(|word| word.parse())
        .collect::<Result<_, _>>()?;
    let [count, zoom, seconds] = numbers[..] else {
        return Err("usage: stock-sprites COUNT ZOOM SECONDS".into());
    };
    let window = Window {
        present_mode: PresentMode::AutoNoVsync,
        ..default()
    };
    App::new()
        .add_plugins(
            DefaultPlugins
                .set(WindowPlugin {
                    primary_window: Some(window),
                    ..default()
                })
                .disable::<LogPlugin>(),
        )
        .insert_resource(WinitSettings::continuous())
        .insert_resource(Trial {
            count: count as u32,
            zoom,
            seconds,
        })
        .add_systems(Startup, spawn)
        .add_systems(Update, (walk, measure))
        .run();
    Ok(())
}

fn spawn(
    mut commands: Commands,
    trial: Res<Trial>,
    mut images: ResMut<Assets<Image>>,
    mut layouts: ResMut<Assets<TextureAtlasLayout>>,
) -> Result {
    let png = include_bytes!("../../assets/runner.png");
    let formats = CompressedImageFormats::NONE;
    let image = images.add(Image::from_buffer(
        png,
        ImageType::Extension("png"),
        formats,
        true,
        ImageSampler::nearest(),
        RenderAssetUsages::all(),
    )?);
    let layout = layouts.add(TextureAtlasLayout::from_grid(
        UVec2::new(26, 24),
        8,
        1,
        None,
        None,
    ));
    commands.spawn((
        Camera2d,
        Msaa::Off,
        Tonemapping::None,
        DebandDither::Disabled,
    ));
    for index in 0..trial.count {
        // Steps of irrational length spread the sprites evenly.
        let spot = (f64::from(index) * bevy::math::DVec2::new(0.754_877_666, 0.569_840_291))
            .fract()
            .as_vec2();
        commands.spawn((
            Sprite::from_atlas_image(image.clone(), layout.clone().into()),
            Transform::from_translation(((spot - 0.5) * ARENA).extend(0.0))
                .with_scale(Vec3::splat(trial.zoom)),
            Walk(Heading::new(index as f32 * 137.5).direction() * 60.0 * trial.zoom),
        ));
    }
    Ok(())
}

fn walk(mut walkers: Query<(&Walk, &mut Transform, &mut Sprite)>, time: Res<Time>) {
    for (walk, mut transform, mut sprite) in &mut walkers {
        let moved = transform.translation.xy() + walk.0 * time.delta_secs();
        transform.translation = ((moved + ARENA / 2.0).rem_euclid(ARENA) - ARENA / 2.0).extend(0.0);
        if let Some(atlas) = &mut sprite.texture_atlas {
            atlas.index = (time.elapsed_secs() * 15.0) as usize % 6;
        }
    }
}

fn measure(
    trial: Res<Trial>,
    time: Res<Time<Real>>,
    mut totals: Local<(f32, f32)>,
    mut exit: MessageWriter<AppExit>,
) {
    if time.elapsed_secs() - time.delta_secs() > WARM_UP {
        *totals = (totals.0 + 1.0, totals.1 + time.delta_secs());
        if totals.1 >= trial.seconds {
            println!("{{\"fps\":{}}}", totals.0 / totals.1);
            exit.write(AppExit::Success);
        }
    }
}
