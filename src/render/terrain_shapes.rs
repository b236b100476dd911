//! Quads for zones, and for the walls that are not cells.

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

/// A wall with less grip than this is drawn as ice.
const ICY_GRIP: f32 = 0.5;

/// `blend` is how far the display is through the last tick. A map's art takes the place of the
/// map's own walls, ladders and hazards, except for those that no picture shows.
pub fn add(quads: &mut Quads, stage: &Stage, clock: &Clock, blend: f32, art: Option<MapArt>) {
    let arena = &stage.arena;
    let under_art = art.map_or(&[][..], |_| arena.shapes.unnumbered());
    let bare = art.map(MapArt::bare_shapes).unwrap_or_default();
    let shown = || arena.shapes.all().skip(under_art.len()).chain(&*bare);
    // The rim is as thick as a cell's top edge, and never too thin to see.
    let rim = (0.1 * arena.cell.y).max(1.5 / quads.pixel_scale);
    quads.begin_layer();
    for zone in shown().filter_map(TerrainShape::as_zone) {
        if !quads.is_visible(zone.outline.bounds) {
            continue;
        }
        if zone.ladder {
            add_ladder(quads, zone, rim);
        } else {
            add_zone(quads, zone, stage.rules.effect_of(&zone.name), arena.cell.y);
        }
    }
    // A map seldom has a picture for an exit or a checkpoint, so these are marked over its art.
    for zone in under_art.iter().filter_map(TerrainShape::as_zone) {
        if zone.ladder || !quads.is_visible(zone.outline.bounds) {
            continue;
        }
        let effect = stage.rules.effect_of(&zone.name);
        if effect.is_some() && zone_color(effect) != palette::HAZARD {
            add_zone(quads, zone, effect, arena.cell.y);
            for side in zone.outline.sides() {
                quads.line(side, rim / 2.0, zone_color(effect));
            }
        }
    }
    for wall in shown().filter_map(TerrainShape::as_wall) {
        if quads.is_visible(wall.reach().inflate(3.0 * rim)) {
            add_wall(quads, wall, wall.offset(clock, blend), rim);
        }
    }
}

fn add_wall(quads: &mut Quads, wall: &Wall, offset: Vec2, rim: f32) {
    let (body, top) = match &wall.path {
        _ if wall.grip < ICY_GRIP => (palette::ICE, palette::ICE_TOP),
        Some(_) => (palette::PLATFORM, palette::PLATFORM_TOP),
        None => (palette::WALL, palette::WALL_TOP),
    };
    if let Some(path) = &wall.path {
        for leg in path.offsets.array_windows() {
            let ends = leg.map(|end| end + wall.outline.bounds.center());
            quads.line(ends, rim / 2.0, palette::WALL_SIDE);
        }
    }
    let placed = |ends: [Vec2; 2]| ends.map(|end| end + offset);
    // The lit strips stay above `floor`, so that a slope's strip ends at its tip.
    let mut floor = f32::MIN;
    if wall.is_filled() {
        let opacity = if wall.one_way { 0.45 } else { 1.0 };
        fill(quads, &wall.outline, offset, body.gamma_multiply(opacity));
        floor = wall.outline.bounds.min.y + offset.y;
    } else if !wall.one_way {
        for edge in wall.outline.edges() {
            quads.line(placed(edge), rim, top);
        }
        return;
    }
    for [from, to] in wall.outline.top_edges().map(placed) {
        // A faint plank under the edge shows that it can be jumped through.
        if wall.one_way {
            let down = Vec2::NEG_Y * 2.5 * rim;
            quads.translucent([from, to, to + down, from + down], body.gamma_multiply(0.6));
        }
        if to.x - from.x > 0.3 * (to.y - from.y).abs() {
            let below = |end: Vec2| end.with_y((end.y - rim).max(floor));
            quads.translucent([below(from), below(to), to, from], top);
        }
    }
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

/// A zone shows what its rule does by shape as well as by colour: spikes, a flag or a tinted area.
fn add_zone(quads: &mut Quads, zone: &Zone, effect: Option<Effect>, cell: f32) {
    let area = zone.outline.bounds;
    let is_rect = zone.outline.form == OutlineForm::Rect;
    let color = zone_color(effect);
    let is_harmful = color == palette::HAZARD;
    if is_harmful && is_rect && area.height() <= cell {
        let spikes = (area.width() / (0.4 * cell)).round().clamp(1.0, 4096.0);
        let width = area.width() / spikes;
        for spike in 0..spikes as u32 {
            let left = area.min + Vec2::X * spike as f32 * width;
            let tip = left + Vec2::new(width / 2.0, area.height());
            quads.translucent([left, left + Vec2::X * width, tip, tip], color);
        }
        return;
    }
    let tint = color.gamma_multiply(if is_harmful { 0.45 } else { 0.22 });
    fill(quads, &zone.outline, Vec2::ZERO, tint);
    if effect == Some(Effect::Checkpoint) && is_rect {
        let top = area.center().with_y(area.max.y);
        let size = 0.45 * area.size().min_element();
        let pole = Rect::new(top.x - 0.1 * size, area.min.y, top.x, top.y);
        quads.translucent(corners(pole), palette::INK);
        let tip = top + Vec2::new(size, -0.4 * size);
        quads.translucent([top - Vec2::Y * 0.8 * size, tip, tip, top], color);
    }
}

fn add_ladder(quads: &mut Quads, zone: &Zone, rim: f32) {
    let area = zone.outline.bounds;
    let color = palette::LADDER;
    fill(quads, &zone.outline, Vec2::ZERO, color.gamma_multiply(0.12));
    let left = area.min.x + 0.15 * area.width();
    let right = area.max.x - 0.15 * area.width();
    for x in [left, right] {
        quads.line([area.min.with_x(x), area.max.with_x(x)], 0.8 * rim, color);
    }
    let visible = area.intersect(quads.visible);
    let spacing = 10.0 * rim / 3.0;
    let rung_above = |y: f32| (y / spacing - 0.5).ceil() as i32;
    for rung in rung_above(visible.min.y)..rung_above(visible.max.y) {
        let y = (rung as f32 + 0.5) * spacing;
        quads.line([Vec2::new(left, y), Vec2::new(right, y)], 0.6 * rim, color);
    }
}

fn fill(quads: &mut Quads, outline: &Outline, offset: Vec2, color: Color32) {
    let points = &outline.points;
    let triangles = outline.triangles.get_or_init(|| {
        let mut triangles: Vec<u32> = Vec::new();
        let polygon = points.iter().map(|point| point.as_dvec2().to_array());
        Earcut::new().earcut(polygon, &[], &mut triangles);
        triangles.into()
    });
    for &[a, b, c] in triangles.as_chunks().0 {
        let quad = [a, b, c, c].map(|corner| points[corner as usize] + offset);
        quads.translucent(quad, color);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::SceneFile;

    #[test]
    fn spikes_with_no_picture_are_drawn_in_a_map_that_has_art() {
        let scene = SceneFile::load("tests/fixtures/hill.tmx").unwrap();
        let stage = scene.setup().opening_stage();
        let tiles = scene.document.level.tiles.as_deref().unwrap();
        let clock = Clock::default();
        let art = MapArt::new(tiles, &stage.arena, &clock, 1.0, 1.0);
        assert!(art.is_some());
        let mut quads = Quads::new(stage.arena.bounds(), 1.0);
        add(&mut quads, &stage, &clock, 1.0, art);

        let mut drawn = Rect::EMPTY;
        for vertex in quads.batches.iter().flat_map(|batch| &batch.vertices) {
            if vertex.color == palette::HAZARD.to_array() {
                drawn = drawn.union_point(vertex.position.into());
            }
        }
        assert!(drawn.size().abs_diff_eq(Vec2::new(16.0, 6.0), 0.01));
    }
}
