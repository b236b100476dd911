//! The collision overlay: thin lines round walls and zones, which leave the art visible.

use bevy::prelude::*;
use ecolor::Color32;

use super::quads::Quads;
use super::{art, palette, wall_cells, zones};
use crate::sim::replay::Stage;
use crate::sim::terrain::TerrainShape::{self, Wall, Zone};
use crate::sim::tick::Clock;

/// `blend` is how far the display is through the last tick.
pub fn add(quads: &mut Quads, stage: &Stage, clock: &Clock, blend: f32) {
    let arena = &stage.arena;
    if !art::is_detailed(arena, quads.pixel_scale) {
        return;
    }
    let mut lines = Vec::new();
    let (first, last) = wall_cells::visible_cells(quads, arena);
    arena.cells.any_wall(first, last, |cell| {
        let area = arena.cell_bounds(cell);
        let corner = |towards: IVec2| area.center() + area.half_size() * towards.as_vec2();
        for side in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            if !arena.cells.is_wall(cell + side) {
                let ends = [side + side.perp(), side - side.perp()].map(corner);
                lines.push((ends, palette::INK));
            }
        }
        false
    });
    for shape in arena.shapes.all() {
        let color = match shape {
            Wall(wall) if wall.one_way => palette::GREEN,
            Wall(_) => palette::INK,
            Zone(zone) if zone.ladder => palette::ORANGE,
            Zone(zone) if &*zone.name == "hazard" => palette::HAZARD,
            Zone(zone) => zones::color_of(stage.rules.effect_of(&zone.name)),
        };
        let offset = shape.travel().offset(clock, blend);
        if quads.is_visible(shape.outline().bounds.translate(offset)) {
            for ends in shape.outline().sides() {
                lines.push((ends.map(|end| end + offset), color));
            }
            for ends in mark(shape, color, arena.cell.y) {
                lines.push((ends.map(|end| end + offset), color));
            }
        }
    }
    // A wider dark line under each keeps it visible on light art.
    quads.begin_layer();
    let pixel = 1.0 / quads.pixel_scale;
    for &(ends, _) in &lines {
        quads.line(ends, 3.5 * pixel, Color32::from_black_alpha(150));
    }
    for (ends, color) in lines {
        quads.line(ends, 1.5 * pixel, color);
    }
}

/// Lines that tell the sorts apart without their colours: a chevron that points up through a
/// one-way wall, a rung across a ladder, and a cross on a hazard.
fn mark(shape: &TerrainShape, color: Color32, tile: f32) -> Vec<[Vec2; 2]> {
    let area = shape.outline().bounds;
    let middle = area.center();
    let arm = 0.25 * tile.min(area.width());
    let [left, right] = [Vec2::new(-arm, -arm), Vec2::new(arm, -arm)];
    match shape {
        Wall(wall) if wall.one_way => vec![[middle + left, middle], [middle, middle + right]],
        Zone(zone) if zone.ladder => vec![[middle.with_x(area.min.x), middle.with_x(area.max.x)]],
        Zone(_) if color == palette::HAZARD => {
            vec![
                [middle + left, middle - left],
                [middle + right, middle - right],
            ]
        }
        _ => Vec::new(),
    }
}
