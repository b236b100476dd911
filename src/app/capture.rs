//! What the command line asks the window to hand back: a recording, a screenshot or a frame rate.

use std::io::Write;
use std::path::Path;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::costs::Costs;
use super::previews::Previews;
use super::{Failure, Options, autosave};
use crate::scene::error::SceneError;
use crate::scene::files;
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
pub fn check_paths(options: &Options) -> Result<(), SceneError> {
    let screenshot = options.screenshot.as_ref().map(|(path, _)| path);
    if let Some(path) = screenshot.filter(|path| !files::has_extension(path, &["png"])) {
        return Err(SceneError::new(path.display(), "a screenshot is a PNG; end its name in .png"));
    }
    options.record.iter().try_for_each(|path| crate::scene::write::check_name(path))?;
    for path in options.record.iter().chain(screenshot) {
        let refusal =
            tempfile::tempfile_in(files::folder_of(path)).err().map(|error| error.kind().to_string());
        if let Some(refusal) = refusal.or_else(|| path.is_dir().then(|| "it is a folder".to_owned())) {
            return Err(SceneError::new(
                path.display(),
                format!("cannot write it: {refusal}; choose another place"),
            ));
        }
    }
    Ok(())
}

fn record(world: &mut World) {
    let Some(path) = &world.resource::<Options>().record else { return };
    let saved = world.resource::<Timeline>().recording(world).and_then(|recording| {
        recording.save(path).map(drop).map_err(|mut error| {
            let spare = autosave::home().join(format!("recording-{}.toml", std::process::id()));
            if std::fs::create_dir_all(autosave::home()).is_ok() && recording.save(&spare).is_ok() {
                error.message += &format!(". The recording is in {}", spare.display());
            }
            error
        })
    });
    match saved {
        // The recording has all the tuning, so nothing is left to offer back.
        Ok(()) => world.resource_mut::<autosave::Autosave>().close(),
        Err(error) => _ = world.resource::<Failure>().0.set(error),
    }
}

fn take_screenshot(
    mut commands: Commands,
    options: Res<Options>,
    timeline: Res<Timeline>,
    previews: Res<Previews>,
    mut calm: Local<u32>,
) {
    let Some((path, _)) = &options.screenshot else { return };
    *calm += u32::from(!timeline.is_catching_up() && !previews.is_busy() || *calm >= SETTLING);
    if *calm == SETTLING {
        let path = path.clone();
        commands.spawn(Screenshot::primary_window()).observe(
            move |shot: On<ScreenshotCaptured>, failure: Res<Failure>, mut exit: MessageWriter<AppExit>| {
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
        SceneError::new(path.display(), format!("cannot encode the screenshot: {error}"))
    };
    let pixels = image.clone().try_into_dynamic().map_err(|error| fail(&error))?.to_rgb8();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels))
        .map_err(|error| fail(&error))?;
    files::write_whole(path, &bytes)
}

fn measure(
    (options, time, costs): (Res<Options>, Res<Time<Real>>, Res<Costs>),
    bodies: Query<(), With<BodyId>>,
    mut totals: Local<(f32, f32, f32)>,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(wanted) = options.measure.filter(|_| time.elapsed_secs() - time.delta_secs() > WARM_UP) else {
        return;
    };
    let (frames, seconds, tick_seconds) = &mut *totals;
    (*frames, *seconds, *tick_seconds) =
        (*frames + 1.0, *seconds + time.delta_secs(), *tick_seconds + costs.tick);
    if *seconds >= wanted.into() {
        let figures = serde_json::json!({ "bodies": bodies.iter().len(), "fps": *frames / *seconds, "tick_ms": *tick_seconds / *frames * 1e3 });
        _ = writeln!(std::io::stdout(), "{figures}");
        exit.write(AppExit::Success);
    }
}
