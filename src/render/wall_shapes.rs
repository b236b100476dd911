//! Quads for the walls that are not cells.

use bevy::prelude::*;
use earcut::Earcut;
use ecolor::Color32;

use super::art::MapArt;
use super::icons::Icon;
use super::palette;
use super::quads::Quads;
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::terrain::outline::{Outline, OutlineForm};
use crate::sim::terrain::{TerrainShape, Travel, Wall};
use crate::sim::tick::Clock;

/// A wall with less grip than this is drawn as ice.
const ICY_GRIP: f32 = 0.5;
const MAX_GLINTS: f32 = 256.0;

/// `blend` is how far the display is through the last tick. A map's art takes the place of the
/// map's own walls, except for those that no picture shows.
pub fn add(quads: &mut Quads, stage: &Stage, clock: &Clock, blend: f32, art: Option<MapArt>) {
    let arena = &stage.arena;
    let without_art = arena.shapes.all().filter(|_| art.is_none());
    let over_art = arena.shapes.numbered().filter(|_| art.is_some());
    let bare = art.map(MapArt::bare_shapes).unwrap_or_default();
    let is_closed = |shape: &&TerrainShape| {
        !art.is_some_and(|art| art.is_in_open_door(shape.outline().bounds.center()))
    };
    let shown = without_art
        .chain(over_art)
        .chain(bare.iter().filter(is_closed));
    // The rim is as thick as a cell's top edge, and never too thin to see.
    let rim = (0.1 * arena.cell.y).max(1.5 / quads.pixel_scale);
    quads.begin_layer();
    for wall in shown.filter_map(TerrainShape::as_wall) {
        if quads.is_visible(wall.reach().inflate(3.0 * rim)) {
            add_wall(quads, wall, wall.offset(clock, blend), rim);
        }
    }
    quads.begin_layer();
    let openers = stage
        .rules
        .0
        .values()
        .filter(|rule| rule.then == Effect::Open);
    let is_door =
        |wall: &&Wall| !wall.name.is_empty() && openers.clone().any(|rule| rule.wall == wall.name);
    for door in stage.shaped_walls().filter(is_door) {
        let (Rect { min, max }, offset) = (door.outline.bounds, door.offset(clock, blend));
        if door.outline.form == OutlineForm::Rect {
            let area = Rect::from_corners(min + offset, max + offset);
            Icon::Stripes.add_tiled(quads, area, 0.5 * arena.cell, palette::YELLOW);
        }
    }
    for door in arena.shapes.opened_walls() {
        for side in door.outline.sides() {
            quads.line(
                side.map(|end| end + door.offset(clock, blend)),
                rim / 3.0,
                palette::WALL_SIDE,
            );
        }
    }
}

/// The track that the middle of `bounds` follows.
pub fn add_path(quads: &mut Quads, travel: &Travel, bounds: Rect, width: f32) {
    for leg in travel
        .path
        .iter()
        .flat_map(|path| path.offsets.array_windows())
    {
        quads.line(
            leg.map(|end| end + bounds.center()),
            width,
            palette::WALL_SIDE,
        );
    }
}

fn add_wall(quads: &mut Quads, wall: &Wall, offset: Vec2, rim: f32) {
    let (body, top) = match &wall.travel.path {
        _ if wall.grip < ICY_GRIP => (palette::ICE, palette::ICE_TOP),
        Some(_) => (palette::PLATFORM, palette::PLATFORM_TOP),
        None => (palette::WALL, palette::WALL_TOP),
    };
    add_path(quads, &wall.travel, wall.outline.bounds, rim / 2.0);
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
            if wall.grip < ICY_GRIP {
                add_glints(quads, [from, to], rim);
            }
        }
    }
}

/// Short slanted strokes under an edge, which tell ice from any other wall.
fn add_glints(quads: &mut Quads, [from, to]: [Vec2; 2], rim: f32) {
    let count = (from.distance(to) / (5.0 * rim)).min(MAX_GLINTS);
    for glint in 0..count as u32 {
        let top = from.lerp(to, (glint as f32 + 0.7) / count) - Vec2::Y * 2.0 * rim;
        quads.line(
            [top, top - Vec2::splat(2.0 * rim)],
            0.5 * rim,
            palette::ICE_TOP,
        );
    }
}

pub fn fill(quads: &mut Quads, outline: &Outline, offset: Vec2, color: Color32) {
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
