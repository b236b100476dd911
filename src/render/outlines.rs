//! The collision overlay: thin lines round walls and zones, which leave the art to be seen.

use bevy::prelude::*;
use ecolor::Color32;

use super::quads::Quads;
use super::{palette, terrain_shapes, wall_cells};
use crate::sim::replay::Stage;
use crate::sim::terrain::TerrainShape;
use crate::sim::tick::Clock;

/// `blend` is how far the display is through the last tick.
pub fn add(quads: &mut Quads, stage: &Stage, clock: &Clock, blend: f32) {
    let (arena, visible) = (&stage.arena, quads.visible);
    if !wall_cells::is_detailed(arena, quads.pixel_scale) {
        return;
    }
    let (mut lines, (low, high)) = (Vec::new(), wall_cells::visible_cells(quads, arena));
    arena.cells.any_wall(low, high, |cell| {
        let area = arena.cell_bounds(cell);
        for side in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
            .into_iter()
            .filter(|side| !arena.cells.is_wall(cell + side))
        {
            let ends = [side + side.perp(), side - side.perp()]
                .map(|corner| area.center() + area.half_size() * corner.as_vec2());
            lines.push((ends, palette::INK));
        }
        false
    });
    for piece in arena.shapes.all() {
        let (offset, color) = match piece {
            TerrainShape::Wall(wall) => (
                wall.offset(clock, blend),
                if wall.one_way {
                    palette::GREEN
                } else {
                    palette::INK
                },
            ),
            TerrainShape::Zone(zone) if zone.ladder => (Vec2::ZERO, palette::ORANGE),
            TerrainShape::Zone(zone) if &*zone.name == "hazard" => (Vec2::ZERO, palette::HAZARD),
            TerrainShape::Zone(zone) => (
                Vec2::ZERO,
                terrain_shapes::zone_color(stage.rules.effect_of(&zone.name)),
            ),
        };
        if terrain_shapes::is_visible(
            Rect {
                min: visible.min - offset,
                max: visible.max - offset,
            },
            piece.outline().bounds,
        ) {
            lines.extend(
                piece
                    .outline()
                    .sides()
                    .map(|ends| (ends.map(|end| end + offset), color)),
            );
        }
    }
    // A dark rim keeps them plain on light art.
    quads.begin_layer();
    for (half_width, rim) in [(1.75, Some(Color32::from_black_alpha(150))), (0.75, None)] {
        for &([from, to], color) in &lines {
            let across = (to - from).normalize_or_zero().perp() * half_width / quads.pixel_scale;
            quads.translucent(
                [from - across, to - across, to + across, from + across],
                rim.unwrap_or(color),
            );
        }
    }
}
