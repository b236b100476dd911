//! Lets a paused window rest. A frame that would look like the last is not drawn.

use std::hash::{BuildHasher, Hash, Hasher};
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::egui::epaint::Primitive;
use bevy_egui::{EguiPostUpdateSet, EguiRenderOutput};

use super::playback::Playback;
use super::previews::Previews;
use super::view::Viewer;
use super::view::reach::Explorer;
use super::{WindowOptions, platform};
use crate::sim::tick::Clock;
use crate::timeline::Timeline;

/// Frames that are still drawn after a change, because a command shows a frame after its click.
const LINGER: u32 = 3;
/// A resting window is drawn this often all the same, in case it has been uncovered and not told.
const REFRESH: Duration = Duration::from_secs(5);

pub fn plugin(app: &mut App) {
    let is_attended = |options: Res<WindowOptions>| options.is_attended();
    app.add_systems(
        PostUpdate,
        skip_repeats
            .after(EguiPostUpdateSet::ProcessOutput)
            .run_if(is_attended),
    );
}

/// All that decides what is shown.
#[derive(SystemParam)]
struct Scenery<'w, 's> {
    output: Single<'w, 's, &'static EguiRenderOutput>,
    playback: Res<'w, Playback>,
    timeline: Res<'w, Timeline>,
    clock: Res<'w, Clock>,
    viewer: Res<'w, Viewer>,
    previews: Res<'w, Previews>,
    explorer: Res<'w, Explorer>,
}

impl Scenery<'_, '_> {
    /// `None` while something is under way.
    fn fingerprint(&self) -> Option<u64> {
        let is_busy = !self.playback.is_stopped()
            || self.timeline.is_catching_up()
            || self.previews.is_busy()
            || self
                .explorer
                .0
                .as_ref()
                .is_some_and(|search| !search.is_finished())
            || !self.output.textures_delta.is_empty();
        if is_busy {
            return None;
        }
        let mut hasher = FixedHasher.build_hasher();
        // The quads are not in egui's meshes, and follow from these.
        let Rect { min, max } = self.viewer.camera.visible();
        (
            self.clock.tick,
            self.timeline.revision(),
            [min.x, min.y, max.x, max.y].map(f32::to_bits),
        )
            .hash(&mut hasher);
        for job in &self.output.paint_jobs {
            if let Primitive::Mesh(mesh) = &job.primitive {
                hasher.write(bytemuck::cast_slice(&mesh.vertices));
            }
        }
        Some(hasher.finish())
    }
}

#[derive(Default)]
struct Stillness {
    fingerprint: Option<u64>,
    frames: u32,
    drawn_at: Duration,
}

fn skip_repeats(
    scenery: Scenery,
    mut events: MessageReader<WindowEvent>,
    mut camera: Single<&mut Camera>,
    mut still: Local<Stillness>,
    time: Res<Time<Real>>,
) {
    let (mut has_motion, mut has_input) = (false, false);
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(_) | WindowEvent::MouseMotion(_) => has_motion = true,
            _ => has_input = true,
        }
    }
    let fingerprint = scenery.fingerprint();
    let is_repeat = !has_input && fingerprint.is_some() && fingerprint == still.fingerprint;
    (still.fingerprint, still.frames) = (
        fingerprint,
        if is_repeat {
            still.frames.saturating_add(1)
        } else {
            0
        },
    );

    let is_resting = still.frames >= LINGER;
    camera.is_active = !is_resting || time.elapsed() > still.drawn_at + REFRESH;
    if camera.is_active {
        still.drawn_at = time.elapsed();
    }
    if is_resting && !has_motion {
        platform::rest();
    }
}
