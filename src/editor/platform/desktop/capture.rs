//! What the command line asks the window to hand back: a recording, a screenshot or a frame rate.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use crate::editor::document::{self, stored::Autosave};
use crate::editor::playback::{self, Timings};
use crate::editor::shell::{Busy, RequestExt, Store, WindowOptions};
use crate::files::error::SceneError;
use crate::files::{self, Disk, Files};
use crate::scene::{OutputRole, SceneFile, check_name};
use crate::sim::body::BodyId;
use crate::timeline::Timeline;

/// Frames for egui's layout to settle in.
const SETTLING_FRAMES: u32 = 10;
/// Seconds before a measurement begins, in which shaders are compiled.
const WARM_UP_SECONDS: f32 = 3.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, seek_to_screenshot)
        .add_systems(PostUpdate, (take_screenshot, measure))
        .add_systems(Last, record.run_if(on_message::<AppExit>));
}

/// The error that the program should end with, if one came up while the window was open.
#[derive(Resource, Clone, Default)]
pub struct ExitError(pub Arc<OnceLock<SceneError>>);

/// Refuses a file that cannot be written before the user plays, and not after.
pub fn check_paths(scene: &SceneFile, options: &WindowOptions) -> Result<(), SceneError> {
    let mut outputs = Vec::new();
    if let Some(path) = &options.record {
        check_name(path)?;
        outputs.push((path.as_path(), OutputRole::Other));
    }
    if let Some((path, _)) = &options.screenshot {
        if !files::has_extension(path, &["png"]) {
            let message = "a screenshot is a PNG; end its name in .png";
            return Err(SceneError::new(path.display(), message));
        }
        outputs.push((path.as_path(), OutputRole::Other));
    }
    scene.origin.check_outputs(&outputs, &scene.sources)?;
    for (path, _) in outputs {
        if let Err(error) = Disk::check_writable(path) {
            let message = format!("cannot write it: {}; choose another place", error.kind());
            return Err(SceneError::new(path.display(), message));
        }
    }
    Ok(())
}

fn record(world: &mut World) {
    let Some(path) = &world.resource::<WindowOptions>().record else {
        return;
    };
    match save_recording(world, path) {
        // The recording has all the tuning, so nothing is left to offer back.
        Ok(()) => world.resource_mut::<Autosave>().close(),
        Err(error) => _ = world.resource::<ExitError>().0.set(error),
    }
}

/// A recording that cannot be written to `path` goes into the store, so that it is not lost.
fn save_recording(world: &World, path: &Path) -> Result<(), SceneError> {
    let recording = world.resource::<Timeline>().recording(world);
    // Another scene may have been opened since the path was first checked.
    let checked = document::check_output(world, path, OutputRole::Other);
    let Err(mut error) = checked.and_then(|()| recording.save(path)) else {
        return Ok(());
    };
    let name = format!("recording-{}.toml", Store::unique_id());
    let spare = world.resource::<Store>().prepare(&name);
    if recording.save(&spare).is_ok() {
        error.message += &format!(". The recording is in {}", spare.display());
    }
    Err(error)
}

fn seek_to_screenshot(options: Res<WindowOptions>, mut commands: Commands) {
    if let Some((_, tick)) = options.screenshot {
        commands.request(move |world| playback::seek(world, tick));
    }
}

fn take_screenshot(
    options: Res<WindowOptions>,
    busy: Res<Busy>,
    mut calm_frames: Local<u32>,
    mut commands: Commands,
) {
    if options.screenshot.is_some() && !busy.0 {
        *calm_frames += 1;
        if *calm_frames == SETTLING_FRAMES {
            let screenshot = Screenshot::primary_window();
            commands.spawn(screenshot).observe(save_screenshot);
        }
    }
}

fn save_screenshot(
    shot: On<ScreenshotCaptured>,
    options: Res<WindowOptions>,
    failure: Res<ExitError>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Some((path, _)) = &options.screenshot {
        let png = encode_png(&shot.image).map_err(|error| {
            let message = format!("cannot encode the screenshot: {error}");
            SceneError::new(path.display(), message)
        });
        if let Err(error) = png.and_then(|png| Files::default().write(path, &png)) {
            _ = failure.0.set(error);
        }
    }
    exit.write(AppExit::Success);
}

fn encode_png(image: &Image) -> Result<Vec<u8>, Box<dyn Error>> {
    let pixels = image.clone().try_into_dynamic()?.to_rgb8();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}

#[derive(Default)]
struct Totals {
    frames: f32,
    seconds: f32,
    tick_seconds: f32,
}

fn measure(
    options: Res<WindowOptions>,
    time: Res<Time<Real>>,
    timings: Res<Timings>,
    bodies: Query<(), With<BodyId>>,
    mut totals: Local<Totals>,
    mut exit: MessageWriter<AppExit>,
) {
    let is_warm = time.elapsed_secs() - time.delta_secs() > WARM_UP_SECONDS;
    let Some(wanted) = options.measure.filter(|_| is_warm) else {
        return;
    };
    totals.frames += 1.0;
    totals.seconds += time.delta_secs();
    totals.tick_seconds += timings.tick;
    if totals.seconds >= wanted.into() {
        let figures = serde_json::json!({
            "bodies": bodies.iter().len(),
            "fps": totals.frames / totals.seconds,
            "tick_ms": totals.tick_seconds / totals.frames * 1e3,
        });
        _ = writeln!(std::io::stdout(), "{figures}");
        exit.write(AppExit::Success);
    }
}
