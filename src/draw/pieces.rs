//! Quads for the walls that are not cells, and for zones.

use bevy::prelude::*;
use earcut::Earcut;
use ecolor::Color32;

use super::palette;
use super::quads::{Quads, corners};
use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::{Arena, Piece, Wall, Zone};
use crate::sim::tick::Clock;

/// Below this, a wall is drawn as ice.
const SLIPPERY: f32 = 0.5;

/// `blend` is how far the display is through the last tick.
pub fn add(quads: &mut Quads, arena: &Arena, clock: &Clock, blend: f32) {
    // As thick as a cell's own top edge, and never too thin to see.
    let rim = (0.1 * arena.cell.y).max(1.5 / quads.sharpness);
    quads.begin_layer();
    arena.pieces.all().filter_map(Piece::as_zone).for_each(|zone| add_zone(quads, zone, rim));
    for wall in arena.pieces.all().filter_map(Piece::as_wall) {
        if is_visible(quads, wall.reach().inflate(3.0 * rim)) {
            add_wall(quads, wall, wall.offset(clock, blend), rim);
        }
    }
}

fn is_visible(quads: &Quads, area: Rect) -> bool {
    (area.max.cmpge(quads.visible.min) & area.min.cmple(quads.visible.max)).all()
}

fn add_wall(quads: &mut Quads, wall: &Wall, offset: Vec2, rim: f32) {
    let (body, top) = match (wall.grip < SLIPPERY, &wall.path) {
        (true, _) => (palette::ICE, palette::ICE_TOP),
        (false, Some(_)) => (palette::PLATFORM, palette::PLATFORM_TOP),
        (false, None) => (palette::WALL, palette::WALL_TOP),
    };
    if let Some(path) = &wall.path {
        for [from, to] in
            path.offsets.array_windows().map(|leg| leg.map(|end| end + wall.outline.bounds.center()))
        {
            band(quads, [from, to], (to - from).normalize_or_zero().perp() * rim / 2.0, palette::WALL_SIDE);
        }
    }
    let placed = |ends: [Vec2; 2]| ends.map(|end| end + offset);
    if wall.is_filled() {
        fill(quads, &wall.outline, offset, if wall.one_way { body.gamma_multiply(0.45) } else { body });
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
            band(quads, [from, to], Vec2::NEG_Y * 2.5 * rim, body.gamma_multiply(0.6));
        }
        if to.x - from.x > 0.3 * (to.y - from.y).abs() {
            top_band(
                quads,
                [from, to],
                rim,
                wall.is_filled().then_some(wall.outline.bounds.min.y + offset.y),
                top,
            );
        }
    }
}

/// The lit strip under an upward edge. It stays above `floor`, so that it ends in a slope's tip.
fn top_band(quads: &mut Quads, [from, to]: [Vec2; 2], depth: f32, floor: Option<f32>, color: Color32) {
    let below = |end: Vec2| end.with_y((end.y - depth).max(floor.unwrap_or(f32::MIN)));
    quads.flat([below(from), below(to), to, from], color);
}

fn add_zone(quads: &mut Quads, zone: &Zone, rim: f32) {
    let area = zone.outline.bounds;
    if !is_visible(quads, area) {
        return;
    }
    if !zone.ladder {
        return fill(quads, &zone.outline, Vec2::ZERO, palette::PINK.gamma_multiply(0.25));
    }
    fill(quads, &zone.outline, Vec2::ZERO, palette::LADDER.gamma_multiply(0.12));
    let (seen, spacing) = (area.intersect(quads.visible), 10.0 * rim / 3.0);
    let (left, right) = (area.min.x + 0.15 * area.width(), area.max.x - 0.15 * area.width());
    for x in [left, right] {
        quads.flat(corners(Rect::new(x - 0.4 * rim, area.min.y, x + 0.4 * rim, area.max.y)), palette::LADDER);
    }
    for rung in (seen.min.y / spacing - 0.5).ceil() as i32..(seen.max.y / spacing - 0.5).ceil() as i32 {
        let y = (rung as f32 + 0.5) * spacing;
        quads.flat(corners(Rect::new(left, y - 0.3 * rim, right, y + 0.3 * rim)), palette::LADDER);
    }
}

fn band(quads: &mut Quads, [from, to]: [Vec2; 2], across: Vec2, color: Color32) {
    quads.flat([from, to, to + across, from + across], color);
}

fn fill(quads: &mut Quads, outline: &Outline, offset: Vec2, color: Color32) {
    let triangles = outline.triangles.get_or_init(|| {
        let mut triangles: Vec<u32> = Vec::new();
        Earcut::new().earcut(
            outline.points.iter().map(|point| point.as_dvec2().to_array()),
            &[],
            &mut triangles,
        );
        triangles.into()
    });
    for &[a, b, c] in triangles.as_chunks().0 {
        quads.flat([a, b, c, c].map(|corner| outline.points[corner as usize] + offset), color);
    }
}
