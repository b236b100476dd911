//! The arena itself: tiles, walls, the goal's area, the grid and the edges.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Stroke, StrokeKind};

use super::lens::Lens;
use super::palette;
use super::pen::{Pen, round_step};
use super::quads::{Quads, Style, corners};
use crate::panel::number::short;
use crate::scene::map::tiled::bounds::each_cell;
use crate::scene::settings::Overlay;
use crate::sim::arena::{Arena, Cells, Edges};
use crate::sim::stage::Stage;
use crate::sim::tick::Clock;
use crate::timeline::Timeline;

/// Display pixels across a cell, below which tiles and wall edges are too small to tell.
const DETAILED: f32 = 4.0;

pub fn add(quads: &mut Quads, world: &World, lens: &Lens) {
    let arena = &world.resource::<Stage>().arena;
    let last = arena.cells.size().as_ivec2() - 1;
    let (low, high) =
        (arena.cell_at(lens.visible().min).max(IVec2::ZERO), arena.cell_at(lens.visible().max).min(last));
    let cell_pixels = arena.cell.min_element() * quads.sharpness;
    if low.cmpgt(high).any() {
        return;
    }
    if cell_pixels < DETAILED {
        return add_distant_walls(quads, arena, low, high, (1.5 / cell_pixels).ceil() as usize);
    }

    let tiled = add_art(quads, world, IRect { min: low, max: high + 1 });
    quads.begin_layer();
    arena.cells.any_wall(low, high, |cell| {
        if !tiled.is_wall(cell - low) {
            add_wall(quads, arena, cell);
        }
        false
    });
}

/// Adds a Tiled map's own art. Returns which cells of `window` it shows as walls, counted from its corner.
fn add_art(quads: &mut Quads, world: &World, window: IRect) -> Cells {
    let (arena, clock) = (&world.resource::<Stage>().arena, world.resource::<Clock>());
    let mut tiled = Cells::new(window.size().as_uvec2());
    let Some(art) = &world.resource::<Timeline>().template().tiles else { return tiled };
    if let Some(background) = art.background {
        quads.flat(corners(arena.bounds()), palette::FLOOR.blend(color(background)));
    }
    let milliseconds = f64::from(clock.tick) * f64::from(clock.dt) * 1e3;
    let mut last_picture = std::ptr::null();
    art.visit(window.as_rect(), milliseconds as u64, |stamp| {
        if let Some(walls) = stamp.walls.filter(|walls| !walls.is_empty()) {
            let is_erased = !arena.cells.is_wall(walls.min.as_ivec2());
            if is_erased {
                return;
            }
            each_cell(walls.intersect(window.as_urect()))
                .for_each(|cell| tiled.set(cell - window.min.as_uvec2(), true));
        }
        if std::mem::replace(&mut last_picture, Arc::as_ptr(stamp.picture)) != last_picture {
            quads.begin_layer();
        }
        let points = stamp.points.map(|point| point * arena.cell);
        quads.picture(Style::Picture, stamp.picture, points, stamp.pixels, color(stamp.tint));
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
    if !arena.cells.is_wall(cell + IVec2::Y) {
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

pub fn paint_marks(pen: &Pen, world: &World) {
    if pen.viewer.shows(Overlay::Grid) {
        paint_grid(pen);
    }
    if let Some(goal) = &world.resource::<Stage>().goal {
        let area = pen.viewer.lens.to_screen_rect(goal.into);
        pen.painter.rect(
            area,
            0.0,
            palette::GREEN.gamma_multiply(0.2),
            Stroke::new(1.5, palette::GREEN),
            StrokeKind::Inside,
        );
        pen.painter.text(
            area.center(),
            Align2::CENTER_CENTER,
            "GOAL",
            egui::FontId::proportional(20.0),
            palette::GREEN.gamma_multiply(0.8),
        );
    }
}

/// Lines at round numbers of the chosen unit, numbered along the left and the bottom.
fn paint_grid(pen: &Pen) {
    let (lens, (unit, scale)) = (pen.viewer.lens, pen.viewer.unit());
    let area = if pen.arena.edges == Edges::Open {
        lens.visible()
    } else {
        lens.visible().intersect(pen.arena.bounds())
    };
    let step = round_step(55.0 / lens.zoom * scale);
    for axis in 0..2 {
        let (first, last) =
            ((area.min[axis] * scale / step).ceil() as i64, (area.max[axis] * scale / step).floor() as i64);
        for line in (first..=last).take(200) {
            let (mut from, mut to, value) = (area.min, area.max, line as f32 * step);
            (from[axis], to[axis]) = (value / scale, value / scale);
            pen.line(
                from,
                to,
                Stroke::new(1.0, palette::FAINT.gamma_multiply(if line == 0 { 0.6 } else { 0.3 })),
            );
            if axis == 0 || line > first {
                let text = if line == first + 1 {
                    format!("{} {unit}", short(value.into()))
                } else {
                    short(value.into())
                };
                pen.painter.text(
                    lens.to_screen(from) + egui::vec2(3.0, -1.0),
                    Align2::LEFT_BOTTOM,
                    text,
                    egui::FontId::proportional(11.0),
                    palette::FAINT,
                );
            }
        }
    }
}

/// The floor is the clear colour, so this covers what lies outside it, and draws the edges.
pub fn paint_surround(pen: &Pen) {
    let (screen, floor) = (pen.viewer.lens.area, pen.viewer.lens.to_screen_rect(pen.arena.bounds()));
    if pen.arena.edges != Edges::Open {
        let (inner, outer) = (floor.intersect(screen), screen);
        let sides = [
            outer.with_max_x(inner.min.x),
            outer.with_min_x(inner.max.x),
            outer.with_max_y(inner.min.y),
            outer.with_min_y(inner.max.y),
        ];
        sides
            .into_iter()
            .filter(egui::Rect::is_positive)
            .for_each(|side| _ = pen.painter.rect_filled(side.intersect(screen), 0.0, palette::SURROUND));
    }
    let (color, width) =
        if pen.arena.edges == Edges::Bounce { (palette::WALL_TOP, 2.0) } else { (palette::WALL_SIDE, 1.0) };
    pen.painter.rect_stroke(
        floor.intersect(screen.expand(4.0)),
        0.0,
        Stroke::new(width, color),
        StrokeKind::Outside,
    );
}
