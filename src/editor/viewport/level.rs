//! Paints the level and the bodies, and what lies around the arena.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Stroke, StrokeKind};

use super::gpu::{self, Blending};
use super::painter::{Layer, WorldPainter};
use crate::render::art::MapArt;
use crate::render::bodies::{self, Appearance, Looks};
use crate::render::quads::Quads;
use crate::render::{outlines, palette, wall_cells, wall_shapes, zones};
use crate::scene::document::settings::Overlay;
use crate::sim::motion::{Position, StepStart};
use crate::sim::replay::ActionLog;
use crate::sim::rules::goal::GoalProgress;
use crate::sim::terrain::Edges;
use crate::sim::tick::Clock;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (
            paint_level.in_set(Layer::Level),
            (paint_bodies, paint_surround).chain().in_set(Layer::Bodies),
        ),
    );
}

/// What the quads of the level and the bodies are made from.
#[derive(SystemParam)]
struct Scenery<'w, 's> {
    timeline: Res<'w, Timeline>,
    clock: Res<'w, Clock>,
    log: Res<'w, ActionLog>,
    progress: Res<'w, GoalProgress>,
    bodies: Query<'w, 's, (&'static Position, &'static StepStart, Appearance)>,
}

impl Scenery<'_, '_> {
    fn art<'a>(&'a self, painter: &'a WorldPainter) -> Option<MapArt<'a>> {
        let tiles = self.timeline.document().level.tiles.as_deref()?;
        let arena = &painter.stage.arena;
        let blend = painter.viewer.blend;
        MapArt::new(tiles, arena, &self.clock, blend, gpu::pixel_scale(painter))
    }

    fn add_bodies(&self, quads: &mut Quads, painter: &WorldPainter, art: Option<MapArt>) {
        let viewer = &painter.viewer;
        let all = self.bodies.iter();
        let count = all.len();
        let placed = all.map(|(position, start, body)| (viewer.interpolate(position, start), body));
        let sprites = art.map(|art| art.tile_sprites(&self.log));
        let scale = viewer.view.sprite_scale;
        let looks = Looks::new(&painter.stage, &self.progress, &self.clock, scale);
        bodies::add(quads, placed, count, &looks, sprites.as_ref());
    }
}

fn paint_level(painter: WorldPainter, scenery: Scenery) {
    let art = scenery.art(&painter);
    let blend = painter.viewer.blend;
    let blending = match art {
        Some(_) => Blending::InGamma,
        None => Blending::InLight,
    };
    gpu::paint(&painter, blending, |quads| {
        wall_cells::add(quads, &painter.stage.arena, art);
        zones::add(
            quads,
            &painter.stage,
            &scenery.progress,
            (&scenery.clock, blend),
            art,
        );
        wall_shapes::add(quads, &painter.stage, &scenery.clock, blend, art);
        // A map's front layers blend with the bodies, so all three go on one canvas.
        if let Some(art) = art {
            scenery.add_bodies(quads, &painter, Some(art));
            art.add_in_front_of_bodies(quads);
        }
    });
    if painter.viewer.shows(Overlay::Collision) || art.is_some_and(|art| art.tiles.needs_outlines) {
        gpu::paint(&painter, Blending::InLight, |quads| {
            outlines::add(quads, &painter.stage, &scenery.clock, blend);
        });
    }
}

/// On a map that has art, the bodies have been painted with the level.
fn paint_bodies(painter: WorldPainter, scenery: Scenery) {
    if scenery.art(&painter).is_none() {
        gpu::paint(&painter, Blending::InLight, |quads| {
            scenery.add_bodies(quads, &painter, None);
        });
    }
}

/// The floor is the window's clear colour, so this covers what lies outside it and draws the edges.
fn paint_surround(painter: WorldPainter) {
    let arena = &painter.stage.arena;
    let screen = painter.viewer.camera.area;
    let floor = painter.viewer.camera.to_screen_rect(arena.bounds());
    if arena.edges != Edges::Open {
        let inner = floor.intersect(screen);
        let sides = [
            screen.with_max_x(inner.min.x),
            screen.with_min_x(inner.max.x),
            screen.with_max_y(inner.min.y),
            screen.with_min_y(inner.max.y),
        ];
        for side in sides.into_iter().filter(egui::Rect::is_positive) {
            let side = side.intersect(screen);
            painter.egui.rect_filled(side, 0.0, palette::SURROUND);
        }
    }
    let stroke = match arena.edges {
        Edges::Bounce => Stroke::new(2.0, palette::WALL_TOP),
        _ => Stroke::new(1.0, palette::WALL_SIDE),
    };
    let edge = floor.intersect(screen.expand(4.0));
    painter
        .egui
        .rect_stroke(edge, 0.0, stroke, StrokeKind::Outside);
}
