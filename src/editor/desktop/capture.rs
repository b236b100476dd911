//! What the command line asks the window to hand back: a recording, a screenshot or a frame rate.

use std::io::Write;
use std::path::Path;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::{ExitError, Store};
use crate::editor::editor::EditorState;
use crate::editor::previews::Previews;
use crate::editor::timings::Timings;
use crate::editor::view::reach::Explorer;
use crate::editor::{WindowOptions, autosave, document};
use crate::files;
use crate::files::error::SceneError;
use crate::files::{Disk, Files};
use crate::scene::SceneFile;
use crate::scene::write::outputs::OutputRole;
use crate::sim::body::BodyId;
use crate::timeline::Timeline;

/// Frames for egui's layout to settle in.
const SETTLING: u32 = 10;
/// Seconds before a measurement begins, in which shaders are compiled.
const WARM_UP: f32 = 3.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (take_screenshot, measure))
        .add_systems(Last, record.run_if(on_message::<AppExit>));
}

/// Refuses a file that cannot be written before the user plays, and not after.
pub fn check_paths(scene: &SceneFile, options: &WindowOptions) -> Result<(), SceneError> {
    let screenshot = options.screenshot.as_ref().map(|(path, _)| path);
    if let Some(path) = screenshot.filter(|path| !files::has_extension(path, &["png"])) {
        return Err(SceneError::new(
            path.display(),
            "a screenshot is a PNG; end its name in .png",
        ));
    }
    options
        .record
        .iter()
        .try_for_each(|path| crate::scene::write::check_name(path))?;
    let outputs: Vec<_> = options
        .record
        .iter()
        .chain(screenshot)
        .map(|path| (path.as_path(), OutputRole::Other))
        .collect();
    scene.check_outputs(&outputs, &[])?;
    for (path, _) in outputs {
        Disk::check_writable(path).map_err(|error| {
            SceneError::new(
                path.display(),
                format!("cannot write it: {}; choose another place", error.kind()),
            )
        })?;
    }
    Ok(())
}

fn record(world: &mut World) {
    let Some(path) = &world.resource::<WindowOptions>().record else {
        return;
    };
    let saved = world
        .resource::<Timeline>()
        .recording(world)
        .and_then(|recording| {
            // Another scene may have been opened since the path was first checked.
            document::check_output(world, path, OutputRole::Other)
                .and_then(|()| recording.save(path))
                .map(drop)
                .map_err(|mut error| {
                    let spare = world
                        .resource::<EditorState>()
                        .store
                        .prepare(&format!("recording-{}.toml", Store::unique_word()));
                    if recording.save(&spare).is_ok() {
                        error.message += &format!(". The recording is in {}", spare.display());
                    }
                    error
                })
        });
    match saved {
        // The recording has all the tuning, so nothing is left to offer back.
        Ok(()) => world.resource_mut::<autosave::Autosave>().close(),
        Err(error) => _ = world.resource::<ExitError>().0.set(error),
    }
}

fn take_screenshot(
    mut commands: Commands,
    options: Res<WindowOptions>,
    timeline: Res<Timeline>,
    (previews, explorer): (Res<Previews>, Res<Explorer>),
    mut calm: Local<u32>,
) {
    let Some((path, _)) = &options.screenshot else {
        return;
    };
    let is_searching = explorer
        .0
        .as_ref()
        .is_some_and(|search| !search.is_finished());
    *calm += u32::from(
        !timeline.is_catching_up() && !previews.is_busy() && !is_searching || *calm >= SETTLING,
    );
    if *calm == SETTLING {
        let path = path.clone();
        commands.spawn(Screenshot::primary_window()).observe(
            move |shot: On<ScreenshotCaptured>,
                  failure: Res<ExitError>,
                  mut exit: MessageWriter<AppExit>| {
                if let Err(error) = write_png(&shot.image, &path) {
                    _ = failure.0.set(error);
                }
                exit.write(AppExit::Success);
            },
        );
    }
}

fn write_png(image: &Image, path: &Path) -> Result<(), SceneError> {
    let fail = |error: &dyn std::fmt::Display| {
        SceneError::new(
            path.display(),
            format!("cannot encode the screenshot: {error}"),
        )
    };
    let pixels = image
        .clone()
        .try_into_dynamic()
        .map_err(|error| fail(&error))?
        .to_rgb8();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels))
        .map_err(|error| fail(&error))?;
    Files::default().write(path, &bytes)
}

fn measure(
    (options, time, timings): (Res<WindowOptions>, Res<Time<Real>>, Res<Timings>),
    bodies: Query<(), With<BodyId>>,
    mut totals: Local<(f32, f32, f32)>,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(wanted) = options
        .measure
        .filter(|_| time.elapsed_secs() - time.delta_secs() > WARM_UP)
    else {
        return;
    };
    let (frames, seconds, tick_seconds) = &mut *totals;
    (*frames, *seconds, *tick_seconds) = (
        *frames + 1.0,
        *seconds + time.delta_secs(),
        *tick_seconds + timings.tick,
    );
    if *seconds >= wanted.into() {
        let figures = serde_json::json!({ "bodies": bodies.iter().len(), "fps": *frames / *seconds, "tick_ms": *tick_seconds / *frames * 1e3 });
        _ = writeln!(std::io::stdout(), "{figures}");
        exit.write(AppExit::Success);
    }
}
