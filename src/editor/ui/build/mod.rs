//! The Build tool: drawing a level's shapes, and dragging them and their points.
//!
//! A drag changes only a [`Sketch`]. The level is edited once, when the button is let go.

mod sketch;
mod stencil;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, PointerButton, Response, Stroke, Ui};

pub use self::sketch::Picked;
use self::sketch::{Sketch, SketchRole};
use self::stencil::{DrawnBy, Stencil};
use super::side::Tab;
use super::{UiFrame, tools};
use crate::editor::view::painter::WorldPainter;
use crate::render::palette;

/// Screen points within which a click finds a point or a line.
const REACH: f32 = 8.0;
/// Zones whose names are shown.
const MOST_NAMED: usize = 60;

#[derive(Default)]
pub struct Builder {
    pub stencil: Stencil,
    pub picked: Option<Picked>,
    /// A label has just been made, and its text is to be typed.
    pub is_naming: bool,
    is_freehand: bool,
    /// The points of what is being drawn.
    drawn: Vec<Vec2>,
    grab: Option<Grab>,
}

/// What the left button has hold of.
struct Grab {
    sketch: Sketch,
    /// One point by its place, or else all of them.
    point: Option<usize>,
    from: Vec2,
}

impl Builder {
    pub fn cancel(&mut self) {
        *self = Self {
            is_freehand: self.is_freehand,
            ..default()
        };
    }
}

pub fn toolbar(ui: &mut Ui, builder: &mut Builder) {
    for (stencil, name) in Stencil::ALL {
        if ui
            .selectable_value(&mut builder.stencil, stencil, name)
            .on_hover_text(stencil.hint())
            .changed()
        {
            builder.drawn.clear();
        }
    }
    let mut snaps = !builder.is_freehand;
    ui.checkbox(&mut snaps, "snap")
        .on_hover_text("To half a cell.");
    builder.is_freehand = !snaps;
}

fn snapped(frame: &UiFrame, vector: Vec2) -> Vec2 {
    let step = if frame.ui.build.is_freehand {
        Vec2::splat(0.25)
    } else {
        frame.tuner.stage.arena.cell / 2.0
    };
    (vector / step).round() * step
}

impl Grab {
    fn dragged_to(&self, frame: &UiFrame, pointer: Vec2) -> Sketch {
        let (sketch, shift) = (self.sketch.clone(), snapped(frame, pointer - self.from));
        match self.point {
            // A path keeps level with its platform's middle, which may be off the grid.
            Some(place) if sketch.role == SketchRole::Path => {
                sketch.with_point_moved(place, self.sketch.points[place] + shift)
            }
            Some(place) => sketch.with_point_moved(place, snapped(frame, pointer)),
            None => Sketch {
                points: sketch.points.iter().map(|point| *point + shift).collect(),
                ..sketch
            },
        }
    }
}

/// Tells whether it has used the mouse. Otherwise that selects, moves bodies and pans as usual.
pub fn handle(ui: &Ui, response: &Response, frame: &mut UiFrame, pointer: Vec2) -> bool {
    let (is_pressed, is_released) = ui.input(|input| {
        (
            input.pointer.primary_pressed(),
            input.pointer.primary_released(),
        )
    });
    let (stencil, point) = (frame.ui.build.stencil, snapped(frame, pointer));
    if response.dragged_by(PointerButton::Middle) {
        return false;
    }
    if stencil == Stencil::Edit {
        return edit(response, frame, pointer, is_pressed, is_released);
    }
    let drawn = &mut frame.ui.build.drawn;
    let is_done = match stencil.drawn_by() {
        DrawnBy::Clicks => {
            response.secondary_clicked()
                || is_pressed && (drawn.last() == Some(&point) || drawn.first() == Some(&point))
        }
        DrawnBy::Click | DrawnBy::Drag => is_released && !drawn.is_empty(),
    };
    if is_pressed && stencil.drawn_by() != DrawnBy::Clicks {
        drawn.clear();
    }
    if is_pressed && !is_done || is_done && stencil.drawn_by() == DrawnBy::Drag {
        drawn.push(point);
    }
    if is_done {
        finish(frame);
    }
    true
}

/// Makes what has been drawn so far, and goes back to editing.
pub fn finish(frame: &mut UiFrame) {
    let (stencil, drawn) = (
        frame.ui.build.stencil,
        std::mem::take(&mut frame.ui.build.drawn),
    );
    if drawn.is_empty() {
        return;
    }
    if !matches!(stencil, Stencil::Start | Stencil::Label | Stencil::Route)
        && stencil.outline(&drawn).validate().is_err()
    {
        return frame
            .editor
            .notices
            .info(format!("That has no size. {}.", stencil.hint()));
    }
    let picked = stencil.draw(frame, &drawn);
    frame.ui.tab = Tab::Level;
    let builder = &mut frame.ui.build;
    (builder.picked, builder.stencil, builder.is_naming) =
        (picked, Stencil::Edit, stencil == Stencil::Label);
}

pub fn delete_picked(frame: &mut UiFrame) {
    if let Some(picked) = frame.ui.build.picked.take() {
        picked.delete(frame);
    }
}

fn edit(
    response: &Response,
    frame: &mut UiFrame,
    pointer: Vec2,
    is_pressed: bool,
    is_released: bool,
) -> bool {
    let reach = REACH / frame.viewer.camera.zoom;
    let sketches = frame
        .ui
        .build
        .picked
        .map(|picked| picked.sketches(frame))
        .unwrap_or_default();
    let is_near = |point: Vec2| point.distance(pointer) < reach;
    let corner = sketches.iter().rev().find_map(|sketch| {
        Some((
            sketch.clone(),
            sketch.points.iter().copied().position(is_near)?,
        ))
    });
    if response.secondary_clicked()
        && let Some((sketch, place)) = corner
    {
        sketch
            .without_point(place)
            .inspect(|sketch| sketch.commit(frame));
        return true;
    }
    if is_pressed {
        let pulled = sketches.iter().find_map(|sketch| {
            let (side, middle) = sketch
                .midpoints()
                .enumerate()
                .find(|(_, middle)| is_near(*middle))?;
            Some((sketch.clone().with_point_added(side + 1, middle), side + 1))
        });
        let held = corner
            .or(pulled)
            .map(|(sketch, place)| (sketch, Some(place)))
            .or_else(|| {
                let picked = Picked::at(frame, pointer, reach).filter(|picked| {
                    *picked == Picked::Start || tools::body_at(frame, pointer).is_none()
                });
                Some((picked?.sketches(frame).into_iter().next()?, None))
            });
        frame.ui.build.picked = held.as_ref().map(|(sketch, _)| sketch.of);
        frame.ui.build.grab = held.map(|(sketch, point)| Grab {
            sketch,
            point,
            from: pointer,
        });
    }
    let has_hold = frame.ui.build.grab.is_some();
    if let Some(grab) = frame.ui.build.grab.take_if(|_| is_released) {
        let dragged = grab.dragged_to(frame, pointer);
        if response.drag_stopped() && dragged != grab.sketch {
            dragged.commit(frame);
        }
        frame.ui.tab = Tab::Level;
    }
    has_hold
}

pub fn paint(painter: &WorldPainter, frame: &UiFrame) {
    let builder = &frame.ui.build;
    let visible = painter.viewer.camera.visible();
    for zone in frame
        .tuner
        .stage
        .zones()
        .filter(|zone| !zone.ladder && visible.contains(zone.outline.bounds.center()))
        .take(MOST_NAMED)
    {
        painter.label(
            zone.outline.bounds.center(),
            [0.0, 0.0],
            Align2::CENTER_CENTER,
            zone.name(),
            palette::FAINT,
        );
    }
    for sketch in Picked::markers(frame)
        .into_iter()
        .flat_map(|marker| marker.sketches(frame))
    {
        paint_sketch(painter, &sketch, palette::FAINT, false);
    }
    let dragged = builder
        .grab
        .as_ref()
        .zip(frame.editor.pointer)
        .map(|(grab, pointer)| grab.dragged_to(frame, pointer));
    for sketch in builder
        .picked
        .into_iter()
        .flat_map(|picked| picked.sketches(frame))
    {
        paint_sketch(painter, &sketch, palette::INK, dragged.is_none());
    }
    dragged.inspect(|sketch| paint_sketch(painter, sketch, palette::YELLOW, true));

    if let Some(point) = frame
        .editor
        .pointer
        .filter(|_| builder.stencil != Stencil::Edit)
        .map(|pointer| snapped(frame, pointer))
    {
        painter.egui.circle_stroke(
            painter.screen(point),
            4.0,
            Stroke::new(1.5, palette::YELLOW),
        );
        for [from, to] in builder
            .stencil
            .outline(&[&builder.drawn[..], &[point]].concat())
            .sides()
        {
            painter.line(from, to, Stroke::new(1.5, palette::YELLOW));
        }
    }
}

fn paint_sketch(painter: &WorldPainter, sketch: &Sketch, color: Color32, has_handles: bool) {
    for side in sketch.sides() {
        painter.path(
            side.into_iter(),
            Stroke::new(1.5, color),
            matches!(sketch.role, SketchRole::Path | SketchRole::Route),
        );
    }
    if sketch.of == Picked::Start {
        painter.egui.circle_stroke(
            painter.screen(sketch.points[0]),
            14.0,
            Stroke::new(1.5, color),
        );
        painter.label(
            sketch.points[0],
            [0.0, -22.0],
            Align2::CENTER_BOTTOM,
            "start",
            color,
        );
    }
    for point in sketch
        .points
        .iter()
        .filter(|_| has_handles || sketch.role == SketchRole::Route)
    {
        let at = painter.screen(*point)
            - egui::Vec2::Y
                * if matches!(sketch.of, Picked::Label(_)) {
                    13.0
                } else {
                    0.0
                };
        painter.egui.rect_filled(
            egui::Rect::from_center_size(
                at,
                egui::Vec2::splat(if has_handles { 8.0 } else { 5.0 }),
            ),
            1.0,
            color,
        );
    }
    for point in sketch.midpoints().filter(|_| has_handles) {
        painter
            .egui
            .circle_filled(painter.screen(point), 2.5, color);
    }
}
