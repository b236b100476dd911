//! What is drawn on bodies: the player's heading, the selection, and the overlays.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Stroke};

use super::painter::WorldPainter;
use crate::render::palette;
use crate::render::palette::{BLUE, FAINT, GREEN, INK, ORANGE, PINK, YELLOW};
use crate::scene::settings::Overlay;
use crate::sim::animation::SpriteAnim;
use crate::sim::body;
use crate::sim::body::Shape;
use crate::sim::character::Control;
use crate::sim::motion::{Acceleration, Heading, Velocity};
use crate::sim::steering::wander::WanderState;
use crate::sim::steering::{SteeringForces, Wander};
use crate::timeline::{Timeline, lesson};

/// Overlays go on at most this many bodies. More could not be read, and would slow the frame.
const MOST: usize = 1_000;
/// With this few bodies, each gets its numbers. Otherwise only the selected one does.
const FEW: usize = 3;
/// An arrow of velocity shows this many seconds of travel.
const VELOCITY_SCALE: f32 = 0.35;
const ACCELERATION_SCALE: f32 = 0.12;

/// A ring and a pointer on the floor, so that a player's place and heading are plain in a crowd.
pub fn paint_under(painter: &WorldPainter, world: &World) {
    for (_, player) in super::players(world) {
        let body = world.entity(player);
        let (Some(at), Ok((control, heading, shape))) = (
            painter.viewer.place_of(body),
            body.get_components::<(&Control, &Heading, &Shape)>(),
        ) else {
            continue;
        };
        if control.jumps() || painter.viewer.shows(Overlay::Heading) {
            continue;
        }
        let drawn = body.get::<SpriteAnim>().map_or(0.0, |sprite| {
            sprite.animations.frame(0).height * sprite.scale * painter.viewer.view.sprite_scale
                / 2.0
        });
        let (centre, color) = (painter.screen(at), palette::of(body.get()));
        let radius = shape.half_size().max_element().max(drawn) * painter.viewer.camera.zoom + 4.0;
        let ahead = egui::vec2(heading.direction().x, -heading.direction().y);
        painter.egui.circle(
            centre,
            radius,
            color.gamma_multiply(0.1),
            Stroke::new(1.5, color.gamma_multiply(0.7)),
        );
        let base = centre + ahead * (radius + 1.0);
        let pointer = vec![
            base + ahead * 14.0,
            base + ahead.rot90() * 8.0,
            base - ahead.rot90() * 8.0,
        ];
        // The rim keeps it plain on a light map.
        painter.egui.add(egui::Shape::convex_polygon(
            pointer,
            color,
            Stroke::new(1.5, palette::FLOOR),
        ));
    }
}

pub fn paint_over(painter: &WorldPainter, world: &World) {
    let view = &painter.viewer.view;
    let selected = view.select.and_then(|id| body::find(world, id));
    if let Some(mut bodies) = world
        .try_query_filtered::<Entity, With<Velocity>>()
        .filter(|_| {
            view.overlays
                .iter()
                .any(|overlay| *overlay != Overlay::Reach)
        })
    {
        let (visible, is_few) = (
            painter.viewer.camera.visible(),
            bodies.iter(world).len() <= FEW,
        );
        let is_visible = |body: &EntityRef| {
            painter
                .viewer
                .place_of(*body)
                .is_some_and(|at| visible.contains(at))
        };
        let others = bodies
            .iter(world)
            .filter(|body| Some(*body) != selected)
            .map(|body| world.entity(body));
        others
            .filter(is_visible)
            .take(MOST)
            .for_each(|body| _ = annotate(painter, body, is_few));
    }
    if let Some(body) = selected.map(|body| world.entity(body)) {
        annotate(painter, body, true);
        highlight(painter, body);
    }
}

/// The scene's own, with the values of any formulas in them.
pub fn paint_labels(painter: &WorldPainter, world: &World) {
    for label in &world.resource::<Timeline>().template().view.labels {
        let live = lesson::live_label(world, &label.text)
            .map(|text| text.filled(|formula| super::shown_value(world, formula)));
        painter.label(
            label.at,
            [0.0, 0.0],
            Align2::CENTER_CENTER,
            live.as_ref().unwrap_or(&label.text),
            INK,
        );
    }
}

fn annotate(painter: &WorldPainter, body: EntityRef, with_numbers: bool) -> Option<()> {
    let (viewer, at) = (painter.viewer, painter.viewer.place_of(body)?);
    let (velocity, acceleration, heading, shape) = body
        .get_components::<(&Velocity, &Acceleration, &Heading, &Shape)>()
        .ok()?;
    let reach = velocity.0 * VELOCITY_SCALE;
    if viewer.shows(Overlay::Shape) {
        painter.outline(at, shape, 0.0, Stroke::new(1.0, INK));
    }
    if viewer.shows(Overlay::Parts) {
        let named = |(name, part): (&str, f32)| format!("{name} = {}", viewer.measure(part, "/s"));
        paint_parts(
            painter,
            at,
            reach,
            with_numbers.then(|| [("vx", velocity.0.x), ("vy", velocity.0.y)].map(named)),
        );
    }
    for (overlay, vector, scale, per, color, below) in [
        (
            Overlay::Velocity,
            velocity.0,
            VELOCITY_SCALE,
            "/s",
            INK,
            false,
        ),
        (
            Overlay::Acceleration,
            acceleration.0,
            ACCELERATION_SCALE,
            "/s²",
            PINK,
            true,
        ),
    ] {
        if viewer.shows(overlay) && vector.length() > 0.01 {
            painter.arrow(at, vector * scale, color);
            let (nudge, anchor) = if below {
                ([6.0, 6.0], Align2::LEFT_TOP)
            } else {
                ([6.0, -6.0], Align2::LEFT_BOTTOM)
            };
            if with_numbers {
                painter.label(
                    at + vector * scale,
                    nudge,
                    anchor,
                    viewer.measure(vector.length(), per),
                    color,
                );
            }
        }
    }
    if viewer.shows(Overlay::Heading) {
        paint_heading(
            painter,
            at,
            *heading,
            shape.half_size().max_element(),
            with_numbers,
        );
    }
    Some(())
}

/// A vector's two sides, along x and then y.
fn paint_parts(painter: &WorldPainter, at: Vec2, vector: Vec2, names: Option<[String; 2]>) {
    let corner = at + vector.with_y(0.0);
    painter.arrow(at, vector.with_y(0.0), BLUE);
    painter.arrow(corner, vector.with_x(0.0), ORANGE);
    if let Some([x, y]) = names {
        let (down, anchor) = if vector.y >= 0.0 {
            (7.0, Align2::CENTER_TOP)
        } else {
            (-7.0, Align2::CENTER_BOTTOM)
        };
        painter.label(at.midpoint(corner), [0.0, down], anchor, x, BLUE);
        let (right, anchor) = if vector.x >= 0.0 {
            (8.0, Align2::LEFT_CENTER)
        } else {
            (-8.0, Align2::RIGHT_CENTER)
        };
        painter.label(
            corner.midpoint(at + vector),
            [right, 0.0],
            anchor,
            y,
            ORANGE,
        );
    }
}

/// The heading as a radius of the unit circle, with its angle, cosine and sine.
fn paint_heading(
    painter: &WorldPainter,
    at: Vec2,
    heading: Heading,
    size: f32,
    with_numbers: bool,
) {
    let (direction, radius) = (
        heading.direction(),
        size + if with_numbers { 64.0 } else { 10.0 } / painter.viewer.camera.zoom,
    );
    if with_numbers {
        painter.outline(
            at,
            &Shape::circle(radius),
            0.0,
            Stroke::new(1.0, FAINT.gamma_multiply(0.5)),
        );
        let arc = (0..=24).map(|step| {
            at + Heading(heading.0 * step as f32 / 24.0).direction()
                * (size + 8.0 / painter.viewer.camera.zoom)
        });
        painter.path(arc, Stroke::new(1.5, YELLOW), false);
        paint_parts(
            painter,
            at,
            direction * radius,
            Some([
                format!("cos {:.2}", direction.x),
                format!("sin {:.2}", direction.y),
            ]),
        );
        painter.label(
            at + direction * (radius + 22.0 / painter.viewer.camera.zoom),
            [0.0, 0.0],
            Align2::CENTER_CENTER,
            format!("{:.0}°", heading.0),
            YELLOW,
        );
    }
    painter.arrow(at, direction * radius, YELLOW);
}

/// Rings the selected body, and draws each force that steers it.
fn highlight(painter: &WorldPainter, body: EntityRef) -> Option<()> {
    let at = painter.viewer.place_of(body)?;
    painter.outline(at, body.get()?, 4.0, Stroke::new(1.5, INK));
    let forces = body.get::<SteeringForces>()?;
    let state = body
        .get::<WanderState>()
        .filter(|_| body.contains::<Wander>());
    let direction = state.map_or(Vec2::ZERO, |state| state.direction);
    for (name, force, color) in [
        ("wander", direction, FAINT),
        ("separation", forces.separation, ORANGE),
        ("alignment", forces.alignment, BLUE),
        ("cohesion", forces.cohesion, GREEN),
        ("flee", forces.flee, PINK),
        ("walls", forces.walls, YELLOW),
    ] {
        let vector =
            force.normalize_or_zero() * (force.length().sqrt() * 70.0 / painter.viewer.camera.zoom);
        if force.length() > 0.02 {
            painter.arrow(at, vector, color);
            let anchor = if name == "wander" {
                Align2::CENTER_TOP
            } else {
                Align2::CENTER_BOTTOM
            };
            painter.label(
                at + vector,
                [0.0, if name == "wander" { 4.0 } else { -4.0 }],
                anchor,
                name,
                color,
            );
        }
    }
    Some(())
}
