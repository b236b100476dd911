//! Moving the camera: fitting the arena, following the players, the wheel and two fingers.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};

use super::bodies::Bodies;
use super::camera::ArenaCamera;
use super::viewer::Viewer;
use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::shell::{AddWidget, ArenaWidget, Slot, UiSet};
use crate::sim::animation::{CameraFocus, CameraRig};
use crate::sim::character::Control;
use crate::sim::replay::Stage;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    let systems = (frame_arena, follow_pointer).chain();
    app.add_systems(EguiPrimaryContextPass, systems.in_set(UiSet::Camera))
        .add_widget(Slot::Toolbar, camera_button)
        .add_shortcut(Shortcut::key(KeyCode::KeyF, "Fit the arena"), fit)
        .add_key_help("Wheel", "Zoom");
}

fn fit(mut viewer: ResMut<Viewer>) {
    viewer.camera.fits = true;
    viewer.view.follow = false;
}

/// Leads back to following the players, or else to the whole arena.
fn camera_button(InMut(ui): InMut<Ui>, mut viewer: ResMut<Viewer>, timeline: Res<Timeline>) {
    let scene = &timeline.document().view;
    let can_follow = if viewer.view.follow {
        viewer.is_looking_away
    } else {
        scene.follow
    };
    if can_follow {
        let help = "Go back to following the player";
        if ui.button("Follow").on_hover_text(help).clicked() {
            viewer.view.follow = true;
            viewer.is_looking_away = false;
            if viewer.camera.fits {
                viewer.camera = ArenaCamera::with_zoom(scene.zoom);
            }
        }
    } else if !viewer.camera.fits {
        let help = "Show the whole arena (F)";
        if ui.button("Fit").on_hover_text(help).clicked() {
            fit(viewer);
        }
    }
}

fn frame_arena(
    mut viewer: ResMut<Viewer>,
    arena: Res<ArenaWidget>,
    stage: Res<Stage>,
    bodies: Bodies,
) {
    let followed = if viewer.view.follow && !viewer.is_looking_away {
        between_players(&viewer, &bodies)
    } else {
        None
    };
    let area = arena.response.rect;
    let scale = arena.response.ctx.pixels_per_point();
    viewer.camera.frame(area, &stage.arena, followed, scale);
}

/// The point midway between the players. A player with a camera rig counts as the rig's focus.
fn between_players(viewer: &Viewer, bodies: &Bodies) -> Option<Vec2> {
    let mut players = bodies.players();
    players.dedup_by_key(|body| body.get::<Control>().map(|control| control.player));
    let focus = |body: &EntityRef| match body.get::<CameraFocus>() {
        Some(focus) if body.contains::<CameraRig>() => Some(focus.at(viewer.blend)),
        _ => viewer.position_of(*body),
    };
    let sum = players.iter().filter_map(focus).reduce(|a, b| a + b)?;
    Some(sum / players.len() as f32)
}

fn follow_pointer(mut viewer: ResMut<Viewer>, arena: Res<ArenaWidget>) {
    let response = &arena.response;
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    viewer.pointer = pointer.map(|point| viewer.camera.to_rounded_world(point));
    let Some(pointer) = pointer else {
        return;
    };
    let pinch = response.ctx.multi_touch();
    let zoom = response
        .ctx
        .input(|input| input.zoom_delta() * libm::expf(input.smooth_scroll_delta.y / 250.0));
    if zoom != 1.0 {
        let anchor = pinch.map_or(pointer, |pinch| pinch.center_pos);
        viewer.camera.zoom_by(zoom, anchor);
    }
    match pinch {
        Some(_) if viewer.view.follow && !viewer.is_looking_away => {
            viewer.camera.pan(egui::Vec2::ZERO)
        }
        Some(pinch) => viewer.camera.pan(pinch.translation_delta),
        None => {}
    }
}
