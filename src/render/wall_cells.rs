//! Quads for the arena's wall cells.

use bevy::prelude::*;

use super::art::MapArt;
use super::palette;
use super::quads::{Quads, corners};
use crate::sim::terrain::Arena;

/// Whether a cell is large enough on the display for tiles and wall edges to be told.
pub fn is_detailed(arena: &Arena, pixel_scale: f32) -> bool {
    arena.cell.min_element() * pixel_scale >= 4.0
}

/// The first and last of the cells that can be seen.
pub fn visible_cells(quads: &Quads, arena: &Arena) -> (IVec2, IVec2) {
    let last = arena.cells.size().as_ivec2() - 1;
    (
        arena.cell_at(quads.visible.min).max(IVec2::ZERO),
        arena.cell_at(quads.visible.max).min(last),
    )
}

/// A map's art stands for its own walls, so then only those that were added to it are drawn.
pub fn add(quads: &mut Quads, arena: &Arena, art: Option<MapArt>) {
    let (low, high) = visible_cells(quads, arena);
    if low.cmpgt(high).any() {
        return;
    }
    if !is_detailed(arena, quads.pixel_scale) {
        let cell_pixels = arena.cell.min_element() * quads.pixel_scale;
        return add_distant_walls(quads, arena, low, high, (1.5 / cell_pixels).ceil() as usize);
    }
    art.inspect(|art| art.add_behind_bodies(quads));
    quads.begin_layer();
    arena.cells.any_wall(low, high, |cell| {
        if !art.is_some_and(|art| art.tiles.depicts_wall(cell)) {
            add_wall(quads, arena, cell);
        }
        false
    });
}

fn add_wall(quads: &mut Quads, arena: &Arena, cell: IVec2) {
    let area = arena.cell_bounds(cell);
    quads.flat(corners(area), palette::WALL);
    // Under a slope, the rim would be a seam.
    let is_covered = || {
        arena.has_shapes()
            && arena.shapes.index().is_in_fixed_wall(
                area.center()
                    .with_y(area.max.y + 0.05 * arena.cell.y)
                    .as_dvec2(),
            )
    };
    if !arena.cells.is_wall(cell + IVec2::Y) && !is_covered() {
        quads.flat(
            corners(Rect {
                min: area.min.with_y(area.max.y - 0.1 * arena.cell.y),
                ..area
            }),
            palette::WALL_TOP,
        );
    }
    if !arena.cells.is_wall(cell - IVec2::Y) {
        quads.flat(
            corners(Rect {
                max: area.max.with_y(area.min.y + 0.2 * arena.cell.y),
                ..area
            }),
            palette::WALL_SIDE,
        );
    }
}

/// Samples every `stride`th cell and joins runs, so the cost goes by the screen and not the map.
fn add_distant_walls(quads: &mut Quads, arena: &Arena, low: IVec2, high: IVec2, stride: usize) {
    let stride = stride.min(4096);
    let first = low / stride as i32 * stride as i32;
    for row in (first.y..=high.y).step_by(stride) {
        let mut run = None;
        for column in (first.x..=high.x + stride as i32).step_by(stride) {
            match (
                column <= high.x && arena.cells.is_wall(IVec2::new(column, row)),
                run,
            ) {
                (true, None) => run = Some(column),
                (false, Some(from)) => {
                    let area = IRect::new(from, row, column, row + stride as i32).as_rect();
                    quads.flat(
                        corners(Rect::from_corners(
                            area.min * arena.cell,
                            area.max * arena.cell,
                        )),
                        palette::WALL_TOP,
                    );
                    run = None;
                }
                _ => {}
            }
        }
    }
}
