//! How the world is being looked at: the camera, the overlays, the units and the selection.

use bevy::prelude::*;

use super::camera::ArenaCamera;
use crate::editor::shell::{RunReplaced, SceneOpened, WindowOptions};
use crate::scene::document::settings::{Overlay, Units, View};
use crate::sim::body::KindId;
use crate::sim::motion::{Position, StepStart};
use crate::timeline::Timeline;
use crate::widgets::number;

pub fn plugin(app: &mut App) {
    app.init_resource::<Viewer>()
        .init_resource::<ChosenKind>()
        .add_observer(show_opened_scene)
        .add_observer(|_: On<RunReplaced>, mut viewer: ResMut<Viewer>| {
            viewer.is_looking_away = false
        });
}

#[derive(Resource, Default)]
pub struct Viewer {
    pub view: View,
    pub camera: ArenaCamera,
    /// How far the picture is from the last tick's start to its end, from 0 to 1.
    pub blend: f32,
    /// Where the mouse is, while it is over the arena.
    pub pointer: Option<Vec2>,
    /// The user has dragged the camera off the players. Steering or a restart brings it back.
    pub is_looking_away: bool,
}

/// The kind that the panel shows, that the Place tool places, and that a dropped sheet goes to.
#[derive(Resource, Default)]
pub struct ChosenKind(pub Option<KindId>);

/// The user has clicked an empty place in the arena, with nothing selected.
#[derive(Event)]
pub struct FloorClicked(pub Vec2);

/// A run condition that holds while the overlay is on.
pub fn shows(overlay: Overlay) -> impl Fn(Res<Viewer>) -> bool + Clone {
    move |viewer| viewer.shows(overlay)
}

fn show_opened_scene(
    _: On<SceneOpened>,
    mut viewer: ResMut<Viewer>,
    mut chosen_kind: ResMut<ChosenKind>,
    timeline: Res<Timeline>,
    options: Res<WindowOptions>,
) {
    *viewer = Viewer::showing(&timeline.document().view);
    if options.is_play_only {
        viewer.view.select = None;
    }
    chosen_kind.0 = None;
}

impl Viewer {
    pub fn showing(view: &View) -> Self {
        Self {
            view: view.clone(),
            camera: ArenaCamera::with_zoom(view.zoom),
            blend: 1.0,
            pointer: None,
            is_looking_away: false,
        }
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        self.view.overlays.contains(&overlay)
    }

    pub fn set_overlay(&mut self, overlay: Overlay, is_on: bool) {
        self.view.overlays.retain(|shown| *shown != overlay);
        if is_on {
            self.view.overlays.push(overlay);
        }
    }

    /// Where a body is drawn, which is between its last two ticks.
    #[inline]
    pub fn interpolate(&self, position: &Position, start: &StepStart) -> Vec2 {
        start.interpolate(position, self.blend)
    }

    pub fn position_of(&self, body: EntityRef) -> Option<Vec2> {
        Some(self.interpolate(body.get()?, body.get()?))
    }

    /// The unit of length, and the length of a pixel in that unit.
    pub fn unit(&self) -> (&'static str, f32) {
        match self.view.units {
            Units::Pixels => ("px", 1.0),
            Units::Metres => ("m", 1.0 / self.view.pixels_per_metre),
        }
    }

    /// Writes a length with its unit, followed by `per`, such as `/s`.
    pub fn format_length(&self, pixels: f32, per: &str) -> String {
        let (unit, scale) = self.unit();
        format!("{} {unit}{per}", number::short((pixels * scale).into()))
    }
}
