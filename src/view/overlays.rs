//! What is drawn on bodies: the player's heading, the selection, and the overlays.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Stroke};

use super::palette::{self, BLUE, FAINT, GREEN, INK, ORANGE, PINK, YELLOW};
use super::pen::Pen;
use crate::scene::settings::Overlay;
use crate::sim::body::{self, Acceleration, Velocity};
use crate::sim::control::Control;
use crate::sim::heading::Heading;
use crate::sim::shape::Shape;
use crate::sim::sprite::SpriteAnim;
use crate::sim::urges::Urges;

/// Overlays go on at most this many bodies. More could not be read, and would slow the frame.
const MOST: usize = 1_000;
/// With this few bodies, each gets its numbers. Otherwise only the selected one does.
const FEW: usize = 3;
/// An arrow of velocity shows this many seconds of travel.
const VELOCITY_SCALE: f32 = 0.35;
const ACCELERATION_SCALE: f32 = 0.12;

/// A ring and a pointer on the floor, so that a player's place and heading are plain in a crowd.
pub fn paint_under(pen: &Pen, world: &World) {
    for (_, player) in super::players(world) {
        let body = world.entity(player);
        let (Some(at), Ok((control, heading, shape))) =
            (pen.viewer.place_of(body), body.get_components::<(&Control, &Heading, &Shape)>())
        else {
            continue;
        };
        if control.jumps() || pen.viewer.shows(Overlay::Heading) {
            continue;
        }
        let drawn = body.get::<SpriteAnim>().map_or(0.0, |sprite| {
            sprite.art.drawing(0).height * sprite.scale * pen.viewer.view.sprite_scale / 2.0
        });
        let (centre, color) = (pen.screen(at), palette::of(body.get()));
        let radius = shape.half_size().max_element().max(drawn) * pen.viewer.lens.zoom + 4.0;
        let ahead = egui::vec2(heading.direction().x, -heading.direction().y);
        pen.painter.circle(
            centre,
            radius,
            color.gamma_multiply(0.1),
            Stroke::new(1.5, color.gamma_multiply(0.7)),
        );
        let base = centre + ahead * (radius + 1.0);
        let pointer = vec![base + ahead * 14.0, base + ahead.rot90() * 8.0, base - ahead.rot90() * 8.0];
        // The rim keeps it plain on a light map.
        pen.painter.add(egui::Shape::convex_polygon(pointer, color, Stroke::new(1.5, palette::FLOOR)));
    }
}

pub fn paint_over(pen: &Pen, world: &World) {
    let view = &pen.viewer.view;
    let selected = view.select.and_then(|id| body::find(world, id));
    if let Some(mut bodies) =
        world.try_query_filtered::<Entity, With<Velocity>>().filter(|_| !view.overlays.is_empty())
    {
        let (visible, is_few) = (pen.viewer.lens.visible(), bodies.iter(world).len() <= FEW);
        let is_visible = |body: &EntityRef| pen.viewer.place_of(*body).is_some_and(|at| visible.contains(at));
        let others = bodies.iter(world).filter(|body| Some(*body) != selected).map(|body| world.entity(body));
        others.filter(is_visible).take(MOST).for_each(|body| _ = annotate(pen, body, is_few));
    }
    if let Some(body) = selected.map(|body| world.entity(body)) {
        annotate(pen, body, true);
        highlight(pen, body);
    }
    for label in &view.labels {
        pen.label(label.at, [0.0, 0.0], Align2::CENTER_CENTER, &label.text, INK);
    }
}

fn annotate(pen: &Pen, body: EntityRef, with_numbers: bool) -> Option<()> {
    let (viewer, at) = (pen.viewer, pen.viewer.place_of(body)?);
    let (velocity, acceleration, heading, shape) =
        body.get_components::<(&Velocity, &Acceleration, &Heading, &Shape)>().ok()?;
    let reach = velocity.0 * VELOCITY_SCALE;
    if viewer.shows(Overlay::Shape) {
        pen.outline(at, shape, 0.0, Stroke::new(1.0, INK));
    }
    if viewer.shows(Overlay::Parts) {
        let named = |(name, part): (&str, f32)| format!("{name} = {}", viewer.measure(part, "/s"));
        paint_parts(
            pen,
            at,
            reach,
            with_numbers.then(|| [("vx", velocity.0.x), ("vy", velocity.0.y)].map(named)),
        );
    }
    for (overlay, vector, scale, per, color, below) in [
        (Overlay::Velocity, velocity.0, VELOCITY_SCALE, "/s", INK, false),
        (Overlay::Acceleration, acceleration.0, ACCELERATION_SCALE, "/s²", PINK, true),
    ] {
        if viewer.shows(overlay) && vector.length() > 0.01 {
            pen.arrow(at, vector * scale, color);
            let (nudge, anchor) =
                if below { ([6.0, 6.0], Align2::LEFT_TOP) } else { ([6.0, -6.0], Align2::LEFT_BOTTOM) };
            if with_numbers {
                pen.label(at + vector * scale, nudge, anchor, viewer.measure(vector.length(), per), color);
            }
        }
    }
    if viewer.shows(Overlay::Heading) {
        paint_heading(pen, at, *heading, shape.half_size().max_element(), with_numbers);
    }
    Some(())
}

/// A vector's two sides, along x and then y.
fn paint_parts(pen: &Pen, at: Vec2, vector: Vec2, names: Option<[String; 2]>) {
    let corner = at + vector.with_y(0.0);
    pen.arrow(at, vector.with_y(0.0), BLUE);
    pen.arrow(corner, vector.with_x(0.0), ORANGE);
    if let Some([x, y]) = names {
        let (down, anchor) =
            if vector.y >= 0.0 { (7.0, Align2::CENTER_TOP) } else { (-7.0, Align2::CENTER_BOTTOM) };
        pen.label(at.midpoint(corner), [0.0, down], anchor, x, BLUE);
        let (right, anchor) =
            if vector.x >= 0.0 { (8.0, Align2::LEFT_CENTER) } else { (-8.0, Align2::RIGHT_CENTER) };
        pen.label(corner.midpoint(at + vector), [right, 0.0], anchor, y, ORANGE);
    }
}

/// The heading as a radius of the unit circle, with its angle, cosine and sine.
fn paint_heading(pen: &Pen, at: Vec2, heading: Heading, size: f32, with_numbers: bool) {
    let (direction, radius) =
        (heading.direction(), size + if with_numbers { 64.0 } else { 10.0 } / pen.viewer.lens.zoom);
    if with_numbers {
        pen.outline(at, &Shape::circle(radius), 0.0, Stroke::new(1.0, FAINT.gamma_multiply(0.5)));
        let arc = (0..=24).map(|step| {
            at + Heading(heading.0 * step as f32 / 24.0).direction() * (size + 8.0 / pen.viewer.lens.zoom)
        });
        pen.path(arc, Stroke::new(1.5, YELLOW), false);
        paint_parts(
            pen,
            at,
            direction * radius,
            Some([format!("cos {:.2}", direction.x), format!("sin {:.2}", direction.y)]),
        );
        pen.label(
            at + direction * (radius + 22.0 / pen.viewer.lens.zoom),
            [0.0, 0.0],
            Align2::CENTER_CENTER,
            format!("{:.0}°", heading.0),
            YELLOW,
        );
    }
    pen.arrow(at, direction * radius, YELLOW);
}

/// Rings the selected body, and draws each urge that steers it.
fn highlight(pen: &Pen, body: EntityRef) -> Option<()> {
    let at = pen.viewer.place_of(body)?;
    pen.outline(at, body.get()?, 4.0, Stroke::new(1.5, INK));
    let urges = body.get::<Urges>()?;
    let course = body.get::<crate::sim::wander::Wander>().map_or(Vec2::ZERO, |wander| wander.course);
    for (name, urge, color) in [
        ("wander", course, FAINT),
        ("separation", urges.separation, ORANGE),
        ("alignment", urges.alignment, BLUE),
        ("cohesion", urges.cohesion, GREEN),
        ("flee", urges.flee, PINK),
        ("walls", urges.walls, YELLOW),
    ] {
        let vector = urge.normalize_or_zero() * (urge.length().sqrt() * 70.0 / pen.viewer.lens.zoom);
        if urge.length() > 0.02 {
            pen.arrow(at, vector, color);
            let anchor = if name == "wander" { Align2::CENTER_TOP } else { Align2::CENTER_BOTTOM };
            pen.label(at + vector, [0.0, if name == "wander" { 4.0 } else { -4.0 }], anchor, name, color);
        }
    }
    Some(())
}
