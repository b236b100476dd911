//! Quads for the arena's walls, and for a Tiled map's own art.

use std::sync::Arc;

use bevy::prelude::*;
use ecolor::Color32;

use super::palette;
use super::quads::{Quads, Style, corners};
use crate::scene::map::tiled::art::TileArt;
use crate::scene::map::tiled::bounds::each_cell;
use crate::sim::terrain::{Arena, Cells};
use crate::sim::tick::Clock;

/// Display pixels across a cell, below which tiles and wall edges are too small to tell.
const DETAILED: f32 = 4.0;

pub fn add(quads: &mut Quads, arena: &Arena, art: Option<&TileArt>, clock: Clock) {
    let last = arena.cells.size().as_ivec2() - 1;
    let (low, high) =
        (arena.cell_at(quads.visible.min).max(IVec2::ZERO), arena.cell_at(quads.visible.max).min(last));
    let cell_pixels = arena.cell.min_element() * quads.sharpness;
    if low.cmpgt(high).any() {
        return;
    }
    if cell_pixels < DETAILED {
        return add_distant_walls(quads, arena, low, high, (1.5 / cell_pixels).ceil() as usize);
    }

    let tiled = add_art(quads, arena, art, clock, IRect { min: low, max: high + 1 });
    quads.begin_layer();
    arena.cells.any_wall(low, high, |cell| {
        if !tiled.is_wall(cell - low) {
            add_wall(quads, arena, cell);
        }
        false
    });
}

/// Adds a Tiled map's own art. Returns which cells of `window` it shows as walls, counted from its corner.
fn add_art(quads: &mut Quads, arena: &Arena, art: Option<&TileArt>, clock: Clock, window: IRect) -> Cells {
    let mut tiled = Cells::new(window.size().as_uvec2());
    let Some(art) = art else { return tiled };
    if let Some(background) = art.background {
        quads.flat(corners(arena.bounds()), palette::FLOOR.blend(color(background)));
    }
    let milliseconds = f64::from(clock.tick) * f64::from(clock.dt) * 1e3;
    let mut last_picture = std::ptr::null();
    art.visit(window.as_rect(), milliseconds as u64, |quad| {
        if let Some(walls) = quad.walls.filter(|walls| !walls.is_empty()) {
            let is_erased = !arena.cells.is_wall(walls.min.as_ivec2());
            if is_erased {
                return;
            }
            each_cell(walls.intersect(window.as_urect()))
                .for_each(|cell| tiled.set(cell - window.min.as_uvec2(), true));
        }
        if std::mem::replace(&mut last_picture, Arc::as_ptr(quad.picture)) != last_picture {
            quads.begin_layer();
        }
        let points = quad.points.map(|point| point * arena.cell);
        quads.picture(Style::Picture, quad.picture, points, quad.pixels, color(quad.tint));
    });
    tiled
}

fn color(shares: Vec4) -> Color32 {
    let [red, green, blue, alpha] = (shares * 255.0).round().as_u8vec4().to_array();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

fn add_wall(quads: &mut Quads, arena: &Arena, cell: IVec2) {
    let area = arena.cell_bounds(cell);
    quads.flat(corners(area), palette::WALL);
    // Under a slope, the rim would be a seam.
    let is_covered = || {
        arena.has_pieces()
            && arena
                .pieces
                .index()
                .is_in_fixed_wall(area.center().with_y(area.max.y + 0.05 * arena.cell.y).as_dvec2())
    };
    if !arena.cells.is_wall(cell + IVec2::Y) && !is_covered() {
        quads.flat(
            corners(Rect { min: area.min.with_y(area.max.y - 0.1 * arena.cell.y), ..area }),
            palette::WALL_TOP,
        );
    }
    if !arena.cells.is_wall(cell - IVec2::Y) {
        quads.flat(
            corners(Rect { max: area.max.with_y(area.min.y + 0.2 * arena.cell.y), ..area }),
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
            match (column <= high.x && arena.cells.is_wall(IVec2::new(column, row)), run) {
                (true, None) => run = Some(column),
                (false, Some(from)) => {
                    let area = IRect::new(from, row, column, row + stride as i32).as_rect();
                    quads.flat(
                        corners(Rect::from_corners(area.min * arena.cell, area.max * arena.cell)),
                        palette::WALL_TOP,
                    );
                    run = None;
                }
                _ => {}
            }
        }
    }
}
