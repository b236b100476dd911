//! Clicking and dragging bodies: selecting, placing, moving and slinging them, or panning instead.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, CursorIcon, PointerButton, Stroke};

use super::place::{self, ChosenPiece};
use super::shapes::{self, Builder};
use super::sketch::Level;
use super::tool::Tool;
use crate::editor::input::{AddShortcut, Help, Shortcut};
use crate::editor::playback::previews::PreviewOptions;
use crate::editor::playback::{Playback, request_edit};
use crate::editor::shell::{
    ArenaWidget, Notices, RequestExt, SceneOpened, UiSet, has_tools, reset,
};
use crate::editor::tuning::Inspector;
use crate::editor::viewport::{Bodies, ChosenKind, FloorClicked, Layer, Viewer, WorldPainter};
use crate::render::palette;
use crate::sim::limits::MAX_MAGNITUDE;
use crate::sim::motion::{Heading, Position};
use crate::sim::replay::{self, Action, Owner, Place, Spawn};

/// The launch speed for each pixel that a sling is pulled back.
const SLING_STRENGTH: f32 = 4.0;

pub fn plugin(app: &mut App) {
    let is_free = |builder: Res<Builder>| !builder.has_mouse;
    let gestures = (begin_drag, click, continue_drag).chain().run_if(is_free);
    let systems = (note_press, gestures, end_drag).chain().run_if(has_tools);
    app.init_resource::<Mouse>()
        .add_observer(reset::<SceneOpened, Mouse>)
        .add_shortcut(Shortcut::key(KeyCode::Escape, "Deselect"), deselect)
        .add_shortcut(
            Shortcut::key(KeyCode::Delete, "Remove what is selected"),
            delete,
        )
        // That is the key which a Mac calls delete.
        .add_shortcut(Shortcut::unreserved(KeyCode::Backspace), delete)
        .add_key_help("Drag the floor", "Pan")
        .add_key_help("Right-drag a body", "Sling it (or Shift and drag)")
        .add_systems(
            EguiPrimaryContextPass,
            (
                systems.in_set(UiSet::Tools).after(shapes::use_mouse),
                paint_cursor.in_set(Layer::Tools),
            ),
        );
}

#[derive(Resource, Default)]
struct Mouse {
    /// The body that was under the pointer when the button went down. It may have moved on since.
    pressed: Option<u32>,
    drag: Option<Drag>,
}

#[derive(Clone, Copy)]
enum Drag {
    Pan,
    Move(u32),
    Sling(u32),
}

/// While the list of keys is open, Escape only closes that.
fn deselect(mut viewer: ResMut<Viewer>, mut builder: ResMut<Builder>, help: Res<Help>) {
    if !help.is_open {
        viewer.view.select = None;
        builder.cancel();
    }
}

fn delete(
    tool: Res<Tool>,
    mut builder: ResMut<Builder>,
    mut viewer: ResMut<Viewer>,
    level: Level,
    mut commands: Commands,
) {
    if let Some(picked) = builder.picked.take_if(|_| *tool == Tool::Build) {
        picked.delete(&level, &mut commands);
    } else if let Some(id) = viewer.view.select.take() {
        request_edit(&mut commands, Action::Remove(Owner::Body(id)));
    }
}

fn note_press(
    mut mouse: ResMut<Mouse>,
    mut previews: ResMut<PreviewOptions>,
    arena: Res<ArenaWidget>,
    viewer: Res<Viewer>,
    bodies: Bodies,
) {
    // Two fingers move the camera, whatever the first of them had begun.
    let Some(pointer) = viewer.pointer.filter(|_| !arena.is_pinched()) else {
        *mouse = Mouse::default();
        previews.sling = None;
        return;
    };
    if arena.just_pressed(PointerButton::Primary) || arena.just_pressed(PointerButton::Secondary) {
        let origin = arena
            .response
            .ctx
            .input(|input| input.pointer.press_origin());
        let origin = origin.map_or(pointer, |origin| viewer.camera.to_rounded_world(origin));
        mouse.pressed = bodies.at(origin, viewer.camera.zoom);
        mouse.drag = None;
    }
}

fn begin_drag(
    mut mouse: ResMut<Mouse>,
    mut viewer: ResMut<Viewer>,
    mut inspector: ResMut<Inspector>,
    arena: Res<ArenaWidget>,
    tool: Res<Tool>,
) {
    if !arena.response.drag_started() || mouse.drag.is_some() || arena.is_pinched() {
        return;
    }
    let is_sling = arena.is_shifted() || arena.response.dragged_by(PointerButton::Secondary);
    mouse.drag = match mouse.pressed {
        _ if arena.response.dragged_by(PointerButton::Middle) => Some(Drag::Pan),
        _ if *tool == Tool::Walls => None,
        Some(id) if is_sling => {
            inspector.is_held_shut = viewer.view.select.is_none();
            viewer.view.select = Some(id);
            Some(Drag::Sling(id))
        }
        Some(id) => Some(Drag::Move(id)),
        None => Some(Drag::Pan),
    };
}

fn click(
    (mouse, tool, piece): (Res<Mouse>, Res<Tool>, Res<ChosenPiece>),
    mut viewer: ResMut<Viewer>,
    mut chosen_kind: ResMut<ChosenKind>,
    mut notices: ResMut<Notices>,
    arena: Res<ArenaWidget>,
    level: Level,
    mut commands: Commands,
) {
    let Some(mut point) = viewer.pointer.filter(|_| arena.response.clicked()) else {
        return;
    };
    if arena.is_shifted() {
        let grid = &level.stage.arena;
        point = grid.cell_bounds(grid.cell_at(point)).center();
    }
    match *tool {
        Tool::Select if mouse.pressed.is_none() && viewer.view.select.is_none() => {
            commands.trigger(FloorClicked(point));
        }
        Tool::Select | Tool::Build => {
            viewer.view.select = mouse.pressed;
            if let Some(body) = mouse.pressed.and_then(|id| level.bodies.get(id)) {
                chosen_kind.0 = body.get().copied().or(chosen_kind.0);
            }
        }
        Tool::Place if let Some(piece) = piece.0 => {
            commands.request(move |world| place::put_down(world, piece, point));
        }
        Tool::Place => match level.stage.kinds.chosen_or_first(chosen_kind.0) {
            Some((kind, _)) => {
                let spawn = Spawn::new(kind, 1, Place::At(point));
                request_edit(&mut commands, Action::Spawn(spawn));
            }
            None => notices.error("There is no kind to place; make one with New kind."),
        },
        Tool::Walls => {}
    }
}

fn move_body(body: u32, at: Option<Vec2>, velocity: Option<Vec2>) -> Action {
    Action::Move {
        body,
        at,
        velocity,
        heading: None,
    }
}

fn continue_drag(
    mouse: Res<Mouse>,
    mut viewer: ResMut<Viewer>,
    mut previews: ResMut<PreviewOptions>,
    arena: Res<ArenaWidget>,
    playback: Res<Playback>,
    level: Level,
    mut commands: Commands,
) {
    let Some(pointer) = viewer.pointer else {
        return;
    };
    let delta = arena.response.drag_delta();
    let is_running = !playback.is_stopped();
    match mouse.drag {
        Some(Drag::Pan) => {
            viewer.is_looking_away = true;
            viewer.camera.pan(delta);
        }
        // Over a thick wall the body simply waits. While time stands still, it keeps its velocity.
        Some(Drag::Move(id)) if is_running || delta != egui::Vec2::ZERO => {
            if let Some(body) = level.bodies.get(id)
                && let Some(at) = replay::landing(&level.stage.arena, body, pointer)
            {
                let velocity = is_running.then_some(Vec2::ZERO);
                request_edit(&mut commands, move_body(id, Some(at), velocity));
            }
        }
        Some(Drag::Sling(id)) => {
            let Some(&Position(at)) = level.bodies.get(id).and_then(|body| body.get()) else {
                return;
            };
            let velocity = ((at - pointer) * SLING_STRENGTH).round();
            let velocity = velocity.clamp_length_max(MAX_MAGNITUDE / 2.0);
            previews.sling = Some(move_body(id, None, Some(velocity)));
            if is_running {
                request_edit(&mut commands, move_body(id, Some(at), Some(Vec2::ZERO)));
            }
        }
        _ => {}
    }
}

fn end_drag(
    mut mouse: ResMut<Mouse>,
    mut previews: ResMut<PreviewOptions>,
    mut inspector: ResMut<Inspector>,
    arena: Res<ArenaWidget>,
    mut commands: Commands,
) {
    if !arena.any_pressed() {
        mouse.drag = None;
        inspector.is_held_shut = false;
        if let Some(throw) = previews.sling.take() {
            request_edit(&mut commands, throw);
        }
    }
}

fn paint_cursor(
    painter: WorldPainter,
    previews: Res<PreviewOptions>,
    tool: Res<Tool>,
    bodies: Bodies,
) {
    let viewer = &painter.viewer;
    let Some(pointer) = viewer.pointer else {
        return;
    };
    if let Some(Action::Move { body, velocity, .. }) = previews.sling
        && let Some(velocity) = velocity
        && let Some(at) = bodies.get(body).and_then(|body| viewer.position_of(body))
    {
        painter.line(at, pointer, Stroke::new(2.0, palette::FAINT));
        painter.arrow(at, velocity / SLING_STRENGTH * 0.5, palette::INK);
        let speed = viewer.format_length(velocity.length(), "/s");
        let aim = format!("{:.0}°, {speed}", Heading::along(velocity).0);
        painter.label_beside(pointer, [14.0, 10.0], aim, palette::INK);
    } else if *tool == Tool::Place {
        painter.egui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }
}
