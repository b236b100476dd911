//! Quads for the walls that are not cells, and for zones.

use bevy::prelude::*;
use earcut::Earcut;
use ecolor::Color32;

use super::art::MapArt;
use super::palette;
use super::quads::{Quads, corners};
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::terrain::outline::{Outline, OutlineForm};
use crate::sim::terrain::{TerrainShape, Wall, Zone};
use crate::sim::tick::Clock;

/// Below this, a wall is drawn as ice.
const SLIPPERY: f32 = 0.5;

/// `blend` is how far the display is through the last tick. A map's art stands for its own walls,
/// ladders and hazards.
pub fn add(quads: &mut Quads, stage: &Stage, clock: &Clock, blend: f32, art: Option<MapArt>) {
    let arena = &stage.arena;
    let shown = || {
        arena.shapes.all().skip(if art.is_some() {
            arena.shapes.unnumbered().len()
        } else {
            0
        })
    };
    // As thick as a cell's own top edge, and never too thin to see.
    let rim = (0.1 * arena.cell.y).max(1.5 / quads.pixel_scale);
    let visible = quads.visible;
    quads.begin_layer();
    shown()
        .filter_map(TerrainShape::as_zone)
        .filter(|zone| is_visible(visible, zone.outline.bounds))
        .for_each(|zone| match stage.rules.effect_of(&zone.name) {
            _ if zone.ladder => add_ladder(quads, zone, rim),
            effect => add_zone(quads, zone, effect, arena.cell.y),
        });
    if art.is_some() {
        let zones = arena
            .shapes
            .unnumbered()
            .iter()
            .filter_map(TerrainShape::as_zone);
        for zone in zones.filter(|zone| is_visible(visible, zone.outline.bounds)) {
            add_marker(
                quads,
                zone,
                stage.rules.effect_of(&zone.name),
                arena.cell.y,
                rim,
            );
        }
    }
    let bare = art.map(MapArt::bare_shapes).unwrap_or_default();
    for wall in shown().chain(&bare).filter_map(TerrainShape::as_wall) {
        if is_visible(visible, wall.reach().inflate(3.0 * rim)) {
            add_wall(quads, wall, wall.offset(clock, blend), rim);
        }
    }
}

pub fn is_visible(visible: Rect, area: Rect) -> bool {
    (area.max.cmpge(visible.min) & area.min.cmple(visible.max)).all()
}

fn add_wall(quads: &mut Quads, wall: &Wall, offset: Vec2, rim: f32) {
    let (body, top) = match (wall.grip < SLIPPERY, &wall.path) {
        (true, _) => (palette::ICE, palette::ICE_TOP),
        (false, Some(_)) => (palette::PLATFORM, palette::PLATFORM_TOP),
        (false, None) => (palette::WALL, palette::WALL_TOP),
    };
    if let Some(path) = &wall.path {
        for [from, to] in path
            .offsets
            .array_windows()
            .map(|leg| leg.map(|end| end + wall.outline.bounds.center()))
        {
            band(
                quads,
                [from, to],
                (to - from).normalize_or_zero().perp() * rim / 2.0,
                palette::WALL_SIDE,
            );
        }
    }
    let placed = |ends: [Vec2; 2]| ends.map(|end| end + offset);
    if wall.is_filled() {
        fill(
            quads,
            &wall.outline,
            offset,
            if wall.one_way {
                body.gamma_multiply(0.45)
            } else {
                body
            },
        );
    } else if !wall.one_way {
        for [from, to] in wall.outline.edges().map(placed) {
            let across = (to - from).normalize().perp() * rim;
            band(quads, [from - across / 2.0, to - across / 2.0], across, top);
        }
        return;
    }
    for [from, to] in wall.outline.top_edges().map(placed) {
        // A plank that fades away below tells that it can be jumped through.
        if wall.one_way {
            band(
                quads,
                [from, to],
                Vec2::NEG_Y * 2.5 * rim,
                body.gamma_multiply(0.6),
            );
        }
        if to.x - from.x > 0.3 * (to.y - from.y).abs() {
            top_band(
                quads,
                [from, to],
                rim,
                wall.is_filled()
                    .then_some(wall.outline.bounds.min.y + offset.y),
                top,
            );
        }
    }
}

/// The lit strip under an upward edge. It stays above `floor`, so that it ends in a slope's tip.
fn top_band(
    quads: &mut Quads,
    [from, to]: [Vec2; 2],
    depth: f32,
    floor: Option<f32>,
    color: Color32,
) {
    let below = |end: Vec2| end.with_y((end.y - depth).max(floor.unwrap_or(f32::MIN)));
    quads.translucent([below(from), below(to), to, from], color);
}

pub fn zone_color(effect: Option<Effect>) -> Color32 {
    match effect {
        Some(Effect::Respawn | Effect::Remove | Effect::Lose) => palette::HAZARD,
        Some(Effect::Win) => palette::GREEN,
        Some(Effect::Checkpoint) => palette::BLUE,
        Some(Effect::Launch) => palette::YELLOW,
        _ => palette::PINK,
    }
}

/// A zone looks like what its rule does, by shape as well as by colour.
fn add_zone(quads: &mut Quads, zone: &Zone, effect: Option<Effect>, cell: f32) {
    let (area, is_rect) = (zone.outline.bounds, zone.outline.form == OutlineForm::Rect);
    let color = zone_color(effect);
    let is_harmful = color == palette::HAZARD;
    if is_harmful && is_rect && area.height() <= cell {
        let width = area.width() / (area.width() / (0.4 * cell)).round().clamp(1.0, 4096.0);
        for left in (0..(area.width() / width).round() as u32)
            .map(|spike| area.min.with_x(area.min.x + spike as f32 * width))
        {
            let tip = left + Vec2::new(width / 2.0, area.height());
            quads.translucent([left, left + Vec2::X * width, tip, tip], color);
        }
        return;
    }
    fill(
        quads,
        &zone.outline,
        Vec2::ZERO,
        color.gamma_multiply(if is_harmful { 0.45 } else { 0.22 }),
    );
    if effect == Some(Effect::Checkpoint) && is_rect {
        let (top, size) = (
            area.center().with_y(area.max.y),
            0.45 * area.size().min_element(),
        );
        quads.translucent(
            corners(Rect::new(top.x - 0.1 * size, area.min.y, top.x, top.y)),
            palette::INK,
        );
        let tip = top + Vec2::new(size, -0.4 * size);
        quads.translucent([top - Vec2::Y * 0.8 * size, tip, tip, top], color);
    }
}

/// An exit or a checkpoint in a map is most often a bare shape, so it is drawn over the art, with a rim.
fn add_marker(quads: &mut Quads, zone: &Zone, effect: Option<Effect>, cell: f32, rim: f32) {
    let color = zone_color(effect);
    if effect.is_none() || zone.ladder || color == palette::HAZARD {
        return;
    }
    add_zone(quads, zone, effect, cell);
    for [from, to] in zone.outline.sides() {
        let across = (to - from).normalize_or_zero().perp() * rim / 2.0;
        band(
            quads,
            [from - across / 2.0, to - across / 2.0],
            across,
            color,
        );
    }
}

fn add_ladder(quads: &mut Quads, zone: &Zone, rim: f32) {
    let area = zone.outline.bounds;
    fill(
        quads,
        &zone.outline,
        Vec2::ZERO,
        palette::LADDER.gamma_multiply(0.12),
    );
    let (seen, spacing) = (area.intersect(quads.visible), 10.0 * rim / 3.0);
    let (left, right) = (
        area.min.x + 0.15 * area.width(),
        area.max.x - 0.15 * area.width(),
    );
    for x in [left, right] {
        quads.translucent(
            corners(Rect::new(
                x - 0.4 * rim,
                area.min.y,
                x + 0.4 * rim,
                area.max.y,
            )),
            palette::LADDER,
        );
    }
    for rung in
        (seen.min.y / spacing - 0.5).ceil() as i32..(seen.max.y / spacing - 0.5).ceil() as i32
    {
        let y = (rung as f32 + 0.5) * spacing;
        quads.translucent(
            corners(Rect::new(left, y - 0.3 * rim, right, y + 0.3 * rim)),
            palette::LADDER,
        );
    }
}

fn band(quads: &mut Quads, [from, to]: [Vec2; 2], across: Vec2, color: Color32) {
    quads.translucent([from, to, to + across, from + across], color);
}

fn fill(quads: &mut Quads, outline: &Outline, offset: Vec2, color: Color32) {
    let triangles = outline.triangles.get_or_init(|| {
        let mut triangles: Vec<u32> = Vec::new();
        Earcut::new().earcut(
            outline
                .points
                .iter()
                .map(|point| point.as_dvec2().to_array()),
            &[],
            &mut triangles,
        );
        triangles.into()
    });
    for &[a, b, c] in triangles.as_chunks().0 {
        quads.translucent(
            [a, b, c, c].map(|corner| outline.points[corner as usize] + offset),
            color,
        );
    }
}
