//! Waves along the top of water, and arrows that drift with the wind.

use bevy::prelude::*;
use ecolor::Color32;

use crate::render::icons::Icon;
use crate::render::palette;
use crate::render::quads::Quads;
use crate::sim::terrain::{Medium, Zone};

/// The most arrows across what is in view of one zone.
const MAX_ARROWS: f32 = 48.0;

pub fn color(medium: Medium) -> Color32 {
    if medium.can_swim {
        palette::BLUE
    } else {
        palette::INK
    }
}

pub fn add(quads: &mut Quads, zone: &Zone, offset: Vec2, tile: f32, seconds: f64) {
    if zone.medium.can_swim {
        let level = zone.outline.top_edges().filter(|[from, to]| from.y == to.y);
        for [from, to] in level {
            let row = Rect::from_corners(from + offset - Vec2::Y * 0.25 * tile, to + offset);
            Icon::Wave.add_tiled(quads, row, Vec2::new(tile, row.height()), palette::BLUE);
        }
    }
    if let Some(way) = zone.medium.push.try_normalize() {
        add_arrows(quads, zone, offset, way, tile, seconds);
    }
}

fn add_arrows(quads: &mut Quads, zone: &Zone, offset: Vec2, way: Vec2, tile: f32, seconds: f64) {
    let visible = Rect::from_corners(quads.visible.min - offset, quads.visible.max - offset);
    let area = zone.outline.bounds.intersect(visible);
    let spacing = tile.max(area.size().max_element() / MAX_ARROWS);
    let drift = (way.as_dvec2() * 1.5 * seconds).fract_gl().as_vec2();
    let first = (area.min / spacing).floor().as_ivec2() - 1;
    let last = (area.max / spacing).ceil().as_ivec2();
    let (back, side) = (-way * 0.15 * spacing, way.perp() * 0.15 * spacing);
    for row in first.y..=last.y {
        for column in first.x..=last.x {
            let tip = (IVec2::new(column, row).as_vec2() + 0.5 + drift) * spacing;
            if zone.outline.contains(tip.as_dvec2()) {
                for wing in [back + side, back - side] {
                    quads.line(
                        [tip + offset, tip + offset + wing],
                        0.04 * spacing,
                        palette::FAINT,
                    );
                }
            }
        }
    }
}
