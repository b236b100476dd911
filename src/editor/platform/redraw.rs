//! Lets a paused window rest. A frame that would look like the last is not drawn.

use std::hash::{BuildHasher, Hash, Hasher};
use std::time::Duration;

use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::egui::epaint::Primitive;
use bevy_egui::{EguiPostUpdateSet, EguiRenderOutput};

use crate::editor::playback::Playback;
use crate::editor::shell::{Busy, WindowOptions};
use crate::editor::viewport::Viewer;
use crate::sim::tick::Clock;
use crate::timeline::Timeline;

/// Frames that are still drawn after a change, because a request shows a frame after its click.
const LINGER_FRAMES: u32 = 3;
/// A resting window is drawn this often all the same, in case it has been uncovered and not told.
const REFRESH_INTERVAL: Duration = Duration::from_secs(5);

pub fn plugin(app: &mut App) {
    let skip_repeats = hash_picture
        .pipe(skip_repeats)
        .after(EguiPostUpdateSet::ProcessOutput)
        .run_if(|options: Res<WindowOptions>| options.is_interactive());
    app.init_resource::<Redraw>()
        .add_systems(PostUpdate, skip_repeats);
}

#[derive(Resource, Default)]
pub struct Redraw {
    /// Nothing is being drawn, and the mouse is still.
    pub is_idle: bool,
    last_hash: Option<u64>,
    repeats: u32,
    drawn_at: Duration,
}

/// Returns `None` while something is under way.
fn hash_picture(
    output: Single<&EguiRenderOutput>,
    playback: Res<Playback>,
    busy: Res<Busy>,
    timeline: Res<Timeline>,
    clock: Res<Clock>,
    viewer: Res<Viewer>,
) -> Option<u64> {
    if !playback.is_stopped() || busy.0 || !output.textures_delta.is_empty() {
        return None;
    }
    let mut hasher = FixedHasher.build_hasher();
    // The quads are not in egui's meshes, but they follow from these.
    let Rect { min, max } = viewer.camera.visible();
    let view = [min.x, min.y, max.x, max.y].map(f32::to_bits);
    (clock.tick, timeline.revision(), view).hash(&mut hasher);
    for job in &output.paint_jobs {
        if let Primitive::Mesh(mesh) = &job.primitive {
            hasher.write(bytemuck::cast_slice(&mesh.vertices));
        }
    }
    Some(hasher.finish())
}

fn skip_repeats(
    In(hash): In<Option<u64>>,
    mut events: MessageReader<WindowEvent>,
    mut camera: Single<&mut Camera>,
    mut redraw: ResMut<Redraw>,
    time: Res<Time<Real>>,
) {
    let mut has_motion = false;
    let mut has_input = false;
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(_) | WindowEvent::MouseMotion(_) => has_motion = true,
            _ => has_input = true,
        }
    }
    if !has_input && hash.is_some() && hash == redraw.last_hash {
        redraw.repeats = redraw.repeats.saturating_add(1);
    } else {
        redraw.repeats = 0;
    }
    redraw.last_hash = hash;

    let is_resting = redraw.repeats >= LINGER_FRAMES;
    camera.is_active = !is_resting || time.elapsed() > redraw.drawn_at + REFRESH_INTERVAL;
    if camera.is_active {
        redraw.drawn_at = time.elapsed();
    }
    redraw.is_idle = is_resting && !has_motion;
}
