//! Shades where the search has got the player to, and marks in red what it has not reached.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Color32, Stroke, StrokeKind};

use super::searching::Reach;
use crate::editor::viewport::gpu::{self, Blending};
use crate::editor::viewport::{Layer, WorldPainter};
use crate::render::palette::HAZARD;
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::terrain::outline::corners_of;

/// With more patches than this in view, ledges are too small to mark.
const MAX_PATCHES: f32 = 200_000.0;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, paint_reach.in_set(Layer::Shade));
}

fn is_deadly(stage: &Stage, at: Vec2) -> bool {
    stage.arena.any_zone(at, at, |_, zone, _| {
        let effect = stage.rules.effect_of(zone.name());
        let harms = matches!(
            effect,
            Some(Effect::Respawn | Effect::Lose | Effect::Remove)
        );
        harms && zone.outline.bounds.contains(at)
    })
}

fn paint_reach(painter: WorldPainter, reach: Res<Reach>) {
    let Some(search) = reach.findings() else {
        return;
    };
    let reached = &search.reach;
    let visible = painter.viewer.camera.visible();
    // The shade is both dark and green, so that it shows on a pale sky and on the dark floor.
    let shade = Color32::from_rgba_unmultiplied(0, 84, 58, 120);
    // What was reached before the last change stays, faintly, so that the shade does not blink.
    let shades = [shade, shade.gamma_multiply(0.4)];
    gpu::paint(&painter, Blending::InLight, |quads| {
        for (rows, shade) in reach.shade.iter().zip(shades) {
            for row in rows.iter().map(|row| row.intersect(visible)) {
                if !row.is_empty() {
                    quads.translucent(corners_of(row), shade);
                }
            }
        }
    });

    // The marks are faint while the search is young, because most of them will yet go.
    let red = HAZARD.gamma_multiply((0.35 + 4.0 * search.progress).min(1.0));
    let stroke = Stroke::new(3.0, red);
    let stage = &painter.stage;
    let area = visible.intersect(stage.arena.bounds());
    if area.size().element_product() < MAX_PATCHES * reached.side * reached.side {
        for [from, to] in reached.missed_ledges(&stage.arena, area, |at| is_deadly(stage, at)) {
            painter.line(from, to, stroke);
        }
    }
    for coin in &reached.coins {
        if !coin.is_reached && visible.contains(coin.at) {
            painter.outline(coin.at, &coin.shape, 4.0, Stroke::new(2.0, red));
        }
    }
    if search.win.is_none() {
        for goal in &reached.goals {
            let goal = painter.viewer.camera.to_screen_rect(*goal);
            painter
                .egui
                .rect_stroke(goal, 0.0, stroke, StrokeKind::Outside);
        }
    }
}
