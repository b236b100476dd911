//! The arrows on bodies: velocity, acceleration, heading, and the forces on the selected one.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::Stroke;

use crate::editor::viewport::bodies::Bodies;
use crate::editor::viewport::painter::{Layer, WorldPainter};
use crate::render::palette::{BLUE, FAINT, GREEN, INK, ORANGE, PINK, YELLOW};
use crate::scene::document::settings::Overlay;
use crate::sim::body::Shape;
use crate::sim::motion::{Acceleration, Heading, Velocity};
use crate::sim::steering::wander::WanderState;
use crate::sim::steering::{SteeringForces, Wander};

/// Arrows go on at most this many bodies. More could not be read, and would slow the frame.
const MAX_BODIES: usize = 1_000;
/// With this few bodies, each gets its numbers. Otherwise only the selected one does.
const FEW_BODIES: usize = 3;
/// An arrow of velocity shows this many seconds of travel.
const VELOCITY_SCALE: f32 = 0.35;
const ACCELERATION_SCALE: f32 = 0.12;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        paint_vectors.in_set(Layer::Overlays),
    );
}

fn paint_vectors(painter: WorldPainter, bodies: Bodies) {
    let viewer = &painter.viewer;
    let selected = viewer.view.select.and_then(|id| bodies.get(id));
    if viewer
        .view
        .overlays
        .iter()
        .any(|own| *own != Overlay::Reach)
    {
        let visible = viewer.camera.visible();
        let is_visible = |body| {
            viewer
                .position_of(body)
                .is_some_and(|at| visible.contains(at))
        };
        let with_numbers = bodies.iter().len() <= FEW_BODIES;
        let others = bodies.iter().filter(|body| Some(*body) != selected);
        for body in others.filter(|body| is_visible(*body)).take(MAX_BODIES) {
            annotate(&painter, body, with_numbers);
        }
    }
    if let Some(body) = selected {
        annotate(&painter, body, true);
        highlight(&painter, body);
    }
}

fn annotate(painter: &WorldPainter, body: EntityRef, with_numbers: bool) -> Option<()> {
    let viewer = &painter.viewer;
    let at = viewer.position_of(body)?;
    let (&Velocity(velocity), &Acceleration(acceleration), heading, shape) = body
        .get_components::<(&Velocity, &Acceleration, &Heading, &Shape)>()
        .ok()?;
    if viewer.shows(Overlay::Shape) {
        painter.outline(at, shape, 0.0, Stroke::new(1.0, INK));
    }
    if viewer.shows(Overlay::Parts) {
        let name = |name, part| format!("{name} = {}", viewer.format_length(part, "/s"));
        let names = with_numbers.then(|| [name("vx", velocity.x), name("vy", velocity.y)]);
        paint_parts(painter, at, velocity * VELOCITY_SCALE, names);
    }
    let arrow = |vector: Vec2, scale: f32, per, color, label_offset| {
        if vector.length() > 0.01 {
            painter.arrow(at, vector * scale, color);
            if with_numbers {
                let text = viewer.format_length(vector.length(), per);
                painter.label_beside(at + vector * scale, label_offset, text, color);
            }
        }
    };
    if viewer.shows(Overlay::Velocity) {
        arrow(velocity, VELOCITY_SCALE, "/s", INK, [6.0, -6.0]);
    }
    if viewer.shows(Overlay::Acceleration) {
        arrow(acceleration, ACCELERATION_SCALE, "/s²", PINK, [6.0, 6.0]);
    }
    if viewer.shows(Overlay::Heading) {
        let size = shape.half_size().max_element();
        if with_numbers {
            paint_unit_circle(painter, at, *heading, size);
        } else {
            let length = size + 10.0 / viewer.camera.zoom;
            painter.arrow(at, heading.direction() * length, YELLOW);
        }
    }
    Some(())
}

/// Paints a vector as two arrows, along x and then along y.
fn paint_parts(painter: &WorldPainter, at: Vec2, vector: Vec2, names: Option<[String; 2]>) {
    let corner = at + vector.with_y(0.0);
    painter.arrow(at, vector.with_y(0.0), BLUE);
    painter.arrow(corner, vector.with_x(0.0), ORANGE);
    if let Some([x, y]) = names {
        let down = if vector.y >= 0.0 { 7.0 } else { -7.0 };
        painter.label_beside(at.midpoint(corner), [0.0, down], x, BLUE);
        let right = if vector.x >= 0.0 { 8.0 } else { -8.0 };
        painter.label_beside(corner.midpoint(at + vector), [right, 0.0], y, ORANGE);
    }
}

/// Paints the heading as a radius of the unit circle, with its angle, cosine and sine.
fn paint_unit_circle(painter: &WorldPainter, at: Vec2, heading: Heading, size: f32) {
    let zoom = painter.viewer.camera.zoom;
    let direction = heading.direction();
    let radius = size + 64.0 / zoom;
    let faint = Stroke::new(1.0, FAINT.gamma_multiply(0.5));
    painter.outline(at, &Shape::circle(radius), 0.0, faint);
    let arc = (0..=24).map(|step| {
        let angle = Heading(heading.0 * step as f32 / 24.0);
        at + angle.direction() * (size + 8.0 / zoom)
    });
    painter.path(arc, Stroke::new(1.5, YELLOW), false);
    let cosine = format!("cos {:.2}", direction.x);
    let sine = format!("sin {:.2}", direction.y);
    paint_parts(painter, at, direction * radius, Some([cosine, sine]));
    let degrees = format!("{:.0}°", heading.0);
    painter.label(at + direction * (radius + 22.0 / zoom), degrees, YELLOW);
    painter.arrow(at, direction * radius, YELLOW);
}

/// Rings the selected body, and draws each force that steers it.
fn highlight(painter: &WorldPainter, body: EntityRef) -> Option<()> {
    let at = painter.viewer.position_of(body)?;
    painter.outline(at, body.get()?, 4.0, Stroke::new(1.5, INK));
    let forces = body.get::<SteeringForces>()?;
    let wander = match body.get::<WanderState>() {
        Some(state) if body.contains::<Wander>() => state.direction,
        _ => Vec2::ZERO,
    };
    for (name, force, color) in [
        ("wander", wander, FAINT),
        ("separation", forces.separation, ORANGE),
        ("alignment", forces.alignment, BLUE),
        ("cohesion", forces.cohesion, GREEN),
        ("flee", forces.flee, PINK),
        ("walls", forces.walls, YELLOW),
    ] {
        if force.length() > 0.02 {
            let length = force.length().sqrt() * 70.0 / painter.viewer.camera.zoom;
            let vector = force.normalize_or_zero() * length;
            painter.arrow(at, vector, color);
            let down = if name == "wander" { 4.0 } else { -4.0 };
            painter.label_beside(at + vector, [0.0, down], name, color);
        }
    }
    Some(())
}
