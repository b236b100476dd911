//! Quads for the arena's wall cells.

use bevy::prelude::*;

use super::art::{MapArt, is_detailed};
use super::palette;
use super::quads::Quads;
use crate::sim::terrain::Arena;
use crate::sim::terrain::outline::corners_of;

/// The first and the last of the cells that can be seen.
pub fn visible_cells(quads: &Quads, arena: &Arena) -> (IVec2, IVec2) {
    let first = arena.cell_at(quads.visible.min).max(IVec2::ZERO);
    let last = arena.cell_at(quads.visible.max);
    (first, last.min(arena.cells.size().as_ivec2() - 1))
}

/// A map's art takes the place of the map's own walls, so only added walls are drawn over it.
pub fn add(quads: &mut Quads, arena: &Arena, art: Option<MapArt>) {
    let (first, last) = visible_cells(quads, arena);
    if first.cmpgt(last).any() {
        return;
    }
    if !is_detailed(arena, quads.pixel_scale) {
        return add_distant_walls(quads, arena, first, last);
    }
    if let Some(art) = art {
        art.add_behind_bodies(quads);
    }
    quads.begin_layer();
    arena.cells.any_wall(first, last, |cell| {
        if !art.is_some_and(|art| art.tiles.depicts_wall(cell)) {
            add_wall(quads, arena, cell);
        }
        false
    });
}

fn add_wall(quads: &mut Quads, arena: &Arena, cell: IVec2) {
    let area = arena.cell_bounds(cell);
    let strip = |bottom: f32, top: f32| corners_of(Rect::new(area.min.x, bottom, area.max.x, top));
    quads.flat(corners_of(area), palette::WALL);
    // Under a slope, a lit top would look like a seam.
    let above = area.center().with_y(area.max.y + 0.05 * arena.cell.y);
    let is_covered = arena.cells.is_wall(cell + IVec2::Y)
        || arena.has_shapes() && arena.shapes.index().is_in_fixed_wall(above.as_dvec2());
    if !is_covered {
        let top = strip(area.max.y - 0.1 * arena.cell.y, area.max.y);
        quads.flat(top, palette::WALL_TOP);
    }
    if !arena.cells.is_wall(cell - IVec2::Y) {
        let bottom = strip(area.min.y, area.min.y + 0.2 * arena.cell.y);
        quads.flat(bottom, palette::WALL_SIDE);
    }
}

/// Samples about one cell a pixel and joins runs, so the cost goes by the screen and not the map.
fn add_distant_walls(quads: &mut Quads, arena: &Arena, first: IVec2, last: IVec2) {
    let cell_pixels = arena.cell.min_element() * quads.pixel_scale;
    let stride = ((1.5 / cell_pixels).ceil() as i32).min(4096);
    let first = first / stride * stride;
    for row in (first.y..=last.y).step_by(stride as usize) {
        let mut run_start = None;
        for column in (first.x..=last.x + stride).step_by(stride as usize) {
            if column <= last.x && arena.cells.is_wall(IVec2::new(column, row)) {
                run_start.get_or_insert(column);
            } else if let Some(start) = run_start.take() {
                let cells = IRect::new(start, row, column, row + stride).as_rect();
                let quad = corners_of(cells).map(|corner| corner * arena.cell);
                quads.flat(quad, palette::WALL_TOP);
            }
        }
    }
}
