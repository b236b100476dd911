//! What is drawn on the floor and around it: the goal's area, the grid and the edges.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Stroke, StrokeKind};

use super::painter::{WorldPainter, round_step};
use crate::render::palette;
use crate::scene::settings::Overlay;
use crate::sim::replay::Stage;
use crate::sim::terrain::Edges;
use crate::widgets::number::short;

pub fn paint_marks(painter: &WorldPainter, world: &World) {
    if painter.viewer.shows(Overlay::Grid) {
        paint_grid(painter);
    }
    if let Some(goal) = &world.resource::<Stage>().goal {
        let area = painter.viewer.camera.to_screen_rect(goal.into);
        painter.egui.rect(
            area,
            0.0,
            palette::GREEN.gamma_multiply(0.2),
            Stroke::new(1.5, palette::GREEN),
            StrokeKind::Inside,
        );
        painter.egui.text(
            area.center(),
            Align2::CENTER_CENTER,
            "GOAL",
            egui::FontId::proportional((area.width() / 3.0).round().clamp(6.0, 20.0)),
            palette::GREEN.gamma_multiply(0.8),
        );
    }
}

/// Lines at round numbers of the chosen unit, numbered along the left and the bottom.
fn paint_grid(painter: &WorldPainter) {
    let (camera, (unit, scale)) = (painter.viewer.camera, painter.viewer.unit());
    let area = if painter.arena.edges == Edges::Open {
        camera.visible()
    } else {
        camera.visible().intersect(painter.arena.bounds())
    };
    let step = round_step(55.0 / camera.zoom * scale);
    for axis in 0..2 {
        let (first, last) = (
            (area.min[axis] * scale / step).ceil() as i64,
            (area.max[axis] * scale / step).floor() as i64,
        );
        for line in (first..=last).take(200) {
            let (mut from, mut to, value) = (area.min, area.max, line as f32 * step);
            (from[axis], to[axis]) = (value / scale, value / scale);
            painter.line(
                from,
                to,
                Stroke::new(
                    1.0,
                    palette::FAINT.gamma_multiply(if line == 0 { 0.6 } else { 0.3 }),
                ),
            );
            if axis == 0 || line > first {
                let text = if line == first + 1 {
                    format!("{} {unit}", short(value.into()))
                } else {
                    short(value.into())
                };
                painter.egui.text(
                    camera.to_screen(from) + egui::vec2(3.0, -1.0),
                    Align2::LEFT_BOTTOM,
                    text,
                    egui::FontId::proportional(11.0),
                    palette::FAINT,
                );
            }
        }
    }
}

/// The floor is the clear colour, so this covers what lies outside it, and draws the edges.
pub fn paint_surround(painter: &WorldPainter) {
    let (screen, floor) = (
        painter.viewer.camera.area,
        painter.viewer.camera.to_screen_rect(painter.arena.bounds()),
    );
    if painter.arena.edges != Edges::Open {
        let (inner, outer) = (floor.intersect(screen), screen);
        let sides = [
            outer.with_max_x(inner.min.x),
            outer.with_min_x(inner.max.x),
            outer.with_max_y(inner.min.y),
            outer.with_min_y(inner.max.y),
        ];
        sides
            .into_iter()
            .filter(egui::Rect::is_positive)
            .for_each(|side| {
                _ = painter
                    .egui
                    .rect_filled(side.intersect(screen), 0.0, palette::SURROUND)
            });
    }
    let (color, width) = if painter.arena.edges == Edges::Bounce {
        (palette::WALL_TOP, 2.0)
    } else {
        (palette::WALL_SIDE, 1.0)
    };
    painter.egui.rect_stroke(
        floor.intersect(screen.expand(4.0)),
        0.0,
        Stroke::new(width, color),
        StrokeKind::Outside,
    );
}
