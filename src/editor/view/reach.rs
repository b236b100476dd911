//! The reach overlay: shade where a search has got the player to, and red on what it has not.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Stroke, StrokeKind};

use super::gpu;
use super::painter::WorldPainter;
use super::pipelines::Blending;
use crate::analysis::search::Search;
use crate::render::palette::HAZARD;
use crate::render::quads::corners;
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::terrain::Zone;

/// With more patches than this in view, ledges are too small to mark.
const MOST_PATCHES: f32 = 200_000.0;

/// The search of the level as it is now tuned, while the overlay is on.
#[derive(Resource, Default)]
pub struct Explorer(pub Option<Search>);

pub fn paint(painter: &WorldPainter, world: &World) {
    let Some(search) = &world.resource::<Explorer>().0 else {
        return;
    };
    let (reach, visible, stage) = (
        &search.reach,
        painter.viewer.camera.visible(),
        world.resource::<Stage>(),
    );
    // Both dark and green, so that it shows on a map's pale sky and on the dark floor.
    let shade = Color32::from_rgba_unmultiplied(0, 84, 58, 120);
    gpu::paint(painter, Blending::InLight, |quads| {
        let patches = reach
            .covered()
            .filter(|patch| !patch.intersect(visible).is_empty());
        patches.for_each(|patch| quads.translucent(corners(patch), shade));
    });

    // They are faint while the search is young, since most will yet go.
    let red = Stroke::new(
        3.0,
        HAZARD.gamma_multiply((0.35 + 4.0 * search.progress()).min(1.0)),
    );
    let harms = |zone: &Zone| {
        matches!(
            stage.rules.effect_of(zone.name()),
            Some(Effect::Respawn | Effect::Lose | Effect::Remove)
        )
    };
    let is_deadly = |at: Vec2| {
        painter.arena.any_zone(at, at, |_, zone, _| {
            harms(zone) && zone.outline.bounds.contains(at)
        })
    };
    let area = visible.intersect(painter.arena.bounds());
    if area.size().element_product() < MOST_PATCHES * reach.side * reach.side {
        reach
            .missed_ledges(painter.arena, area, is_deadly)
            .into_iter()
            .for_each(|[from, to]| painter.line(from, to, red));
    }
    for coin in reach
        .coins
        .iter()
        .filter(|coin| !coin.is_reached && visible.contains(coin.at))
    {
        painter.outline(coin.at, &coin.shape, 4.0, Stroke { width: 2.0, ..red });
    }
    for goal in reach.goals.iter().filter(|_| search.win.is_none()) {
        painter.egui.rect_stroke(
            painter.viewer.camera.to_screen_rect(*goal),
            0.0,
            red,
            StrokeKind::Outside,
        );
    }
}
