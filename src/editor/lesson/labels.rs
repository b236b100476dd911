//! The scene's labels in the arena, with the values of any formulas in them.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::readings::Readings;
use crate::editor::viewport::{Layer, WorldPainter};
use crate::render::palette;
use crate::scene::document::lesson::formula::{LiveText, Vocabulary};

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, paint_labels.in_set(Layer::Labels));
}

fn paint_labels(painter: WorldPainter, readings: Readings) {
    for label in &readings.timeline.document().view.labels {
        painter.label(label.at, live_text(&readings, &label.text), palette::INK);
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
        _ => label.to_owned(),
    }
}
