//! The mouse in the arena: selecting, moving, slinging, placing and painting, and the camera.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, PointerButton, Response, Stroke, StrokeKind, Ui};

use super::{UiFrame, build};
use crate::editor::command::EditorCommand;
use crate::editor::reach::ReachCommand;
use crate::editor::view::painter::WorldPainter;
use crate::render::palette;
use crate::sim::body;
use crate::sim::body::{BodyId, KindId, Shape};
use crate::sim::limits::MAX_MAGNITUDE;
use crate::sim::motion::{Heading, Position};
use crate::sim::replay;
use crate::sim::replay::{Action, Place, Spawn};
use crate::sim::terrain::Arena;

/// Screen points beyond a body's edge at which a click still finds it.
const REACH: f32 = 10.0;
/// Launch speed for each pixel that a sling is pulled back.
const SLING: f32 = 4.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Place,
    Walls,
    Build,
}

impl Tool {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Select => "Click a body to inspect, drag to move, right-drag to sling",
            Self::Place => {
                "Click to place one of the chosen kind. Shift puts it in the middle of a cell"
            }
            Self::Walls => "Drag to paint walls, right-drag to erase. Shift fills a rectangle",
            Self::Build => "Draw and reshape slopes, platforms, zones, routes and the goal",
        }
    }
}

#[derive(Clone, Copy)]
enum DragGesture {
    Pan,
    Move(u32),
    Sling(u32),
    /// With the last point painted.
    Paint(Vec2, bool),
    /// With the corner that it began at.
    Fill(Vec2, bool),
}

#[derive(Default)]
pub struct Tools {
    pub tool: Tool,
    drag: Option<DragGesture>,
    /// The body that was under the pointer when the button went down. It may have run on since.
    pressed: Option<u32>,
    /// The throw that letting go would make.
    pub sling: Option<Action>,
    /// The inspector was shut when the drag began.
    hides_inspector: bool,
}

pub fn body_at(frame: &UiFrame, point: Vec2) -> Option<u32> {
    let mut bodies = frame.world.try_query::<(&BodyId, &Position, &Shape)>()?;
    let gaps = bodies.iter(frame.world).map(|(id, position, shape)| {
        (
            id.0,
            position.0.distance(point) - shape.half_size().max_element(),
        )
    });
    gaps.filter(|(_, gap)| gap * frame.viewer.camera.zoom < REACH)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(id, _)| id)
}

pub fn handle(ui: &Ui, response: &Response, frame: &mut UiFrame) {
    let camera = frame.viewer.camera;
    // Hundredths of a pixel are plenty, and keep a recording readable.
    let in_arena = |point: egui::Pos2| {
        (camera
            .to_world(point)
            .clamp(Vec2::splat(-MAX_MAGNITUDE), Vec2::splat(MAX_MAGNITUDE))
            * 100.0)
            .round()
            / 100.0
    };
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    frame.editor.pointer = pointer.map(in_arena);
    let Some((screen, point)) = pointer.zip(frame.editor.pointer) else {
        (frame.ui.tools.drag, frame.ui.tools.sling) = (None, None);
        return;
    };
    let zoom =
        ui.input(|input| input.zoom_delta() * libm::expf(input.smooth_scroll_delta.y / 250.0));
    if zoom != 1.0 {
        let between_fingers = ui.input(|input| Some(input.multi_touch()?.center_pos));
        frame
            .viewer
            .camera
            .zoom_by(zoom, between_fingers.unwrap_or(screen));
    }

    // Two fingers move the camera, whatever the first of them had begun.
    if let Some(pinch) = ui.input(egui::InputState::multi_touch) {
        frame.viewer.camera.pan(if frame.viewer.view.follow {
            egui::Vec2::ZERO
        } else {
            pinch.translation_delta
        });
        (
            frame.ui.tools.drag,
            frame.ui.tools.sling,
            frame.ui.tools.pressed,
        ) = (None, None, None);
        return;
    }
    if frame.is_play_only() {
        return;
    }

    let is_pressed = |button: PointerButton| ui.input(|input| input.pointer.button_pressed(button));
    let (tool, left, right) = (
        frame.ui.tools.tool,
        is_pressed(PointerButton::Primary),
        is_pressed(PointerButton::Secondary),
    );
    let is_shifted = ui.input(|input| input.modifiers.shift);
    if left || right {
        let origin = ui
            .input(|input| input.pointer.press_origin())
            .map_or(point, in_arena);
        frame.ui.tools.pressed = body_at(frame, origin);
        let gesture = if is_shifted {
            DragGesture::Fill(origin, left)
        } else {
            DragGesture::Paint(origin, left)
        };
        frame.ui.tools.drag = (tool == Tool::Walls).then_some(gesture);
    }
    if tool == Tool::Build && build::handle(ui, response, frame, point) {
        return;
    }
    if response.drag_started() && frame.ui.tools.drag.is_none() {
        begin_drag(response, frame, is_shifted);
    }
    if response.clicked() {
        let arena = &frame.tuner.stage.arena;
        click(
            frame,
            if is_shifted {
                arena.cell_bounds(arena.cell_at(point)).center()
            } else {
                point
            },
        );
    }
    continue_drag(response, frame, point);
    if !ui.input(|input| input.pointer.any_down()) {
        if let Some(DragGesture::Fill(corner, wall)) = frame.ui.tools.drag.take() {
            let cells = filled(&frame.tuner.stage.arena, corner, point, wall);
            frame
                .tuner
                .output
                .actions
                .extend((!cells.is_empty()).then_some(Action::Paint { cells, wall }));
        }
        frame
            .tuner
            .output
            .actions
            .extend(frame.ui.tools.sling.take());
    }
}

fn begin_drag(response: &Response, frame: &mut UiFrame, is_shifted: bool) {
    let tools = &mut frame.ui.tools;
    let held = tools
        .pressed
        .filter(|_| !response.dragged_by(PointerButton::Middle));
    tools.hides_inspector = frame.viewer.view.select.is_none();
    tools.drag = Some(match held {
        Some(id) if is_shifted || response.dragged_by(PointerButton::Secondary) => {
            frame.viewer.view.select = Some(id);
            DragGesture::Sling(id)
        }
        Some(id) => DragGesture::Move(id),
        None => DragGesture::Pan,
    });
}

fn click(frame: &mut UiFrame, point: Vec2) {
    match frame.ui.tools.tool {
        Tool::Select
            if frame
                .ui
                .tools
                .pressed
                .or(frame.viewer.view.select)
                .is_none() =>
        {
            frame.send(EditorCommand::Reach(ReachCommand::WatchWayTo(point)));
        }
        Tool::Select | Tool::Build => {
            frame.viewer.view.select = frame.ui.tools.pressed;
            let body = frame
                .ui
                .tools
                .pressed
                .and_then(|id| body::find(frame.world, id));
            frame.tuner.output.choice =
                body.and_then(|body| frame.world.get::<KindId>(body).copied());
        }
        Tool::Place => match frame.tuner.current_kind() {
            Some((kind, _)) => frame.edit(Action::Spawn(Spawn::new(kind, 1, Place::At(point)))),
            None => frame
                .editor
                .notices
                .error("There is no kind to place; add one under Edit kinds."),
        },
        Tool::Walls => {}
    }
}

fn continue_drag(response: &Response, frame: &mut UiFrame, point: Vec2) {
    let body_of = |id: u32| body::find(frame.world, id).map(|body| frame.world.entity(body));
    match frame.ui.tools.drag {
        Some(DragGesture::Pan) => {
            frame.viewer.view.follow = false;
            frame.viewer.camera.pan(response.drag_delta());
        }
        Some(DragGesture::Move(body)) => {
            // Over a thick wall the body simply waits. While time stands still, it keeps its velocity.
            let (at, is_stopped) = (
                body_of(body).and_then(|own| replay::landing(&frame.tuner.stage.arena, own, point)),
                frame.playback.is_stopped(),
            );
            if at.is_some() && (!is_stopped || response.drag_delta() != egui::Vec2::ZERO) {
                frame.edit(Action::Move {
                    body,
                    at,
                    velocity: (!is_stopped).then_some(Vec2::ZERO),
                    heading: None,
                });
            }
        }
        Some(DragGesture::Sling(body)) => {
            let Some(&Position(at)) = body_of(body).and_then(|body| body.get()) else {
                return;
            };
            let velocity = ((at - point) * SLING)
                .round()
                .clamp_length_max(MAX_MAGNITUDE / 2.0);
            frame.ui.tools.sling = Some(Action::Move {
                body,
                at: None,
                velocity: Some(velocity),
                heading: None,
            });
            if !frame.playback.is_stopped() {
                frame.edit(Action::Move {
                    body,
                    at: Some(at),
                    velocity: Some(Vec2::ZERO),
                    heading: None,
                });
            }
        }
        Some(DragGesture::Paint(last, wall)) => {
            frame.ui.tools.drag = Some(DragGesture::Paint(point, wall));
            let cells = stroke(&frame.tuner.stage.arena, last, point, wall);
            frame
                .tuner
                .output
                .actions
                .extend((!cells.is_empty()).then_some(Action::Paint { cells, wall }));
        }
        Some(DragGesture::Fill(..)) | None => {}
    }
}

/// The cells between two corners, as far as they are on the map.
fn cells_between(arena: &Arena, from: Vec2, to: Vec2) -> IRect {
    let (low, high) = (arena.cell_at(from.min(to)), arena.cell_at(from.max(to)) + 1);
    IRect {
        min: low,
        max: high,
    }
    .intersect(IRect {
        min: IVec2::ZERO,
        max: arena.cells.size().as_ivec2(),
    })
}

/// Those of them that painting would change.
fn filled(arena: &Arena, from: Vec2, to: Vec2, wall: bool) -> Vec<UVec2> {
    let IRect { min, max } = cells_between(arena, from, to);
    let cells =
        (min.y..max.y).flat_map(|row| (min.x..max.x).map(move |column| IVec2::new(column, row)));
    cells
        .filter(|cell| arena.cells.is_wall(*cell) != wall)
        .map(|cell| cell.as_uvec2())
        .collect()
}

/// The cells on a line that painting would change, so that a fast stroke leaves no gaps.
fn stroke(arena: &Arena, from: Vec2, to: Vec2, wall: bool) -> Vec<UVec2> {
    let steps = (((to - from) / arena.cell).length() * 3.0)
        .ceil()
        .clamp(1.0, 20_000.0);
    let points = (0..=steps as u32)
        .map(|step| from.lerp(to, step as f32 / steps))
        .filter(|point| arena.bounds().contains(*point));
    let mut cells: Vec<UVec2> = points
        .map(|point| arena.cell_at(point).as_uvec2())
        .collect();
    cells.dedup();
    cells.retain(|cell| {
        cell.cmplt(arena.cells.size()).all() && arena.cells.is_wall(cell.as_ivec2()) != wall
    });
    cells
}

impl Tools {
    /// If it opened in the middle of a sling, the arena would shift under the pointer.
    pub fn keeps_inspector_shut(&self) -> bool {
        matches!(self.drag, Some(DragGesture::Sling(_))) && self.hides_inspector
    }

    pub fn paint(
        &self,
        painter: &WorldPainter,
        world: &World,
        pointer: Option<Vec2>,
    ) -> Option<()> {
        let pointer = pointer?;
        if let Some(Action::Move {
            body,
            velocity: Some(velocity),
            ..
        }) = self.sling
        {
            let at = painter
                .viewer
                .place_of(world.entity(body::find(world, body)?))?;
            painter.line(at, pointer, Stroke::new(2.0, palette::FAINT));
            painter.arrow(at, velocity / SLING * 0.5, palette::INK);
            let aim = format!(
                "{:.0}°, {}",
                Heading::along(velocity).0,
                painter.viewer.measure(velocity.length(), "/s")
            );
            painter.label(pointer, [14.0, 10.0], Align2::LEFT_TOP, aim, palette::INK);
        } else if self.tool == Tool::Walls && painter.arena.bounds().contains(pointer) {
            let corner = if let Some(DragGesture::Fill(corner, _)) = self.drag {
                corner
            } else {
                pointer
            };
            let Rect { min, max } = cells_between(painter.arena, corner, pointer).as_rect();
            let cell = painter.viewer.camera.to_screen_rect(Rect {
                min: min * painter.arena.cell,
                max: max * painter.arena.cell,
            });
            painter.egui.rect_stroke(
                cell,
                0.0,
                Stroke::new(1.5, palette::INK),
                StrokeKind::Inside,
            );
        } else if self.tool == Tool::Place {
            painter
                .egui
                .ctx()
                .set_cursor_icon(egui::CursorIcon::Crosshair);
        }
        Some(())
    }
}
