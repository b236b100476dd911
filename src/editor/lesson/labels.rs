//! The scene's labels in the arena, with the values of any formulas in them, and a mark on
//! the body that a lesson's question is about.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::Stroke;

use super::progress::LessonProgress;
use super::readings::Readings;
use crate::editor::shell::WindowOptions;
use crate::editor::viewport::{Layer, WorldPainter};
use crate::render::palette;
use crate::scene::document::lesson::formula::{LiveText, Vocabulary};
use crate::scene::document::lesson::reading::Reading;
use crate::sim::body::Shape;
use crate::sim::motion::Velocity;

pub fn plugin(app: &mut App) {
    let paint = (paint_labels, mark_measured_bodies).chain();
    app.add_systems(EguiPrimaryContextPass, paint.in_set(Layer::Labels));
}

fn paint_labels(painter: WorldPainter, readings: Readings) {
    for label in &readings.timeline.document().view.labels {
        painter.label(label.at, live_text(&readings, &label.text), palette::INK);
    }
}

/// A question that names a body by its colour is then clear to anyone.
fn mark_measured_bodies(
    painter: WorldPainter,
    readings: Readings,
    progress: Res<LessonProgress>,
    options: Res<WindowOptions>,
) {
    let Some(step) = progress.current_step(&readings.timeline) else {
        return;
    };
    if readings.bodies.iter().len() == 1 || options.is_play_only {
        return;
    }
    let mut marked = BTreeSet::new();
    for reading in step.measure.readings() {
        if let Reading::Body(id, _) = *reading
            && marked.insert(id)
            && let Some(body) = readings.bodies.get(id)
            && let Some(at) = painter.viewer.position_of(body)
        {
            let shape = body.get::<Shape>().copied().unwrap_or_default();
            painter.outline(at, &shape, 4.0, Stroke::new(1.5, palette::YELLOW));
            // After a try, the step's overlays need the room.
            if !progress.is_step_tried() {
                // It keeps clear of the arrow of a body that moves right.
                let moves_right = body.get::<Velocity>().is_some_and(|own| own.0.x > 0.0);
                let (side, words) = if moves_right {
                    (-1.0, "watch this ▸")
                } else {
                    (1.0, "◂ watch this")
                };
                let edge = at + side * shape.half_size().with_y(0.0);
                painter.label_beside(edge, [side * 8.0, 0.0], words, palette::YELLOW);
            }
        }
    }
}

/// Braces are plain text unless some formula in them reads the run.
pub fn live_text(readings: &Readings, label: &str) -> String {
    let scene = readings.timeline.scene();
    let vocabulary = Vocabulary {
        sliders: scene
            .document
            .lesson
            .as_ref()
            .map_or(&[], |lesson| &lesson.sliders),
        registry: &scene.origin.registry,
    };
    match LiveText::parse(label, vocabulary) {
        Ok(text) if text.formulas().any(|own| !own.readings().is_empty()) => {
            readings.fill_in(&text)
        }
        _ => readings.key_names.fill_in(label),
    }
}
