//! A place to start, for a level that marks none.

use bevy::prelude::*;

use super::guesses::START;
use crate::import::level::each_cell;
use crate::scene::document::Document;
use crate::sim::body::Shape;
use crate::sim::terrain::{Arena, Start, TerrainShape, TerrainShapes, depenetration};

/// A level with no start gets one within this many cells of its left edge, or of its middle.
const SEARCHED_COLUMNS: i32 = 32;

impl Document {
    /// `arena` holds only the map, so that nothing which is drawn or tuned moves the start.
    pub(in crate::scene::document) fn guess_start(&mut self, arena: &mut Arena) {
        self.level.is_start_guessed = false;
        if !self.game.has_levels && !self.is_listed_as_guess(START) {
            return;
        }
        let shape = Shape::upright_box(self.player_size_in(arena));
        let near = &near_start(arena);
        let fits = |start: Vec2| {
            near.bounds().contains(start)
                && depenetration::nearest_free(near, &shape, start, 1).is_some()
        };
        if arena
            .start
            .is_some_and(|start| self.level.report.is_none() || fits(start.position))
        {
            return;
        }
        let position = standing_place(near, &shape)
            .or_else(|| free_place(arena))
            .unwrap_or(arena.size / 2.0);
        arena.start = Some(Start {
            position,
            heading: None,
        });
        self.level.is_start_guessed = true;
    }
}

/// The arena with only the map's shapes near where the player may begin. Indexing all the shapes of
/// a large map takes long.
fn near_start(arena: &Arena) -> Arena {
    let left = Rect::new(
        0.0,
        0.0,
        (SEARCHED_COLUMNS + 2) as f32 * arena.cell.x,
        arena.size.y,
    );
    let around = arena.start.map_or(left, |start| {
        Rect::from_center_half_size(start.position, 8.0 * arena.cell)
    });
    let is_near = |shape: &&TerrainShape| {
        let bounds = shape.outline().bounds.inflate(1.0);
        [left, around]
            .iter()
            .any(|area| !area.intersect(bounds).is_empty())
    };
    let shapes = arena.shapes.unnumbered().iter().filter(is_near).cloned();
    Arena {
        shapes: TerrainShapes::of_map(shapes.collect()).into(),
        ..arena.clone()
    }
}

/// The lowest safe ground near the left edge.
fn standing_place(arena: &Arena, shape: &Shape) -> Option<Vec2> {
    let size = arena.cells.size().as_ivec2();
    let columns = (1..size.x.min(SEARCHED_COLUMNS)).chain([0]);
    let cells = columns.flat_map(|column| (1..size.y).map(move |row| IVec2::new(column, row)));
    let is_ground = |cell: IVec2| {
        arena.is_wall(cell)
            || arena
                .shapes
                .index()
                .is_in_fixed_wall(arena.cell_bounds(cell).center().as_dvec2())
    };
    let is_in_zone = |area: Rect| {
        arena.any_zone(area.min, area.max, |_, zone, _| {
            !zone.outline.bounds.intersect(area).is_empty()
        })
    };
    cells
        .filter(|cell| is_ground(cell - IVec2::Y))
        .map(|cell| arena.cell_bounds(cell))
        .filter(|area| !is_in_zone(*area))
        .map(|area| area.center().with_y(area.min.y + shape.half_size().y))
        .find(|place| depenetration::is_free(arena, *place, shape))
}

/// The cell nearest to the middle that is no wall.
fn free_place(arena: &Arena) -> Option<Vec2> {
    let middle = arena.cells.size().as_ivec2() / 2;
    let around = IRect::from_center_half_size(middle, IVec2::splat(SEARCHED_COLUMNS));
    let inside = URect::from_corners(
        around.min.max(IVec2::ZERO).as_uvec2(),
        around.max.as_uvec2().min(arena.cells.size()),
    );
    let free = each_cell(inside)
        .map(|cell| cell.as_ivec2())
        .filter(|cell| !arena.is_wall(*cell));
    let nearest = free.min_by_key(|cell| cell.distance_squared(middle))?;
    Some(arena.cell_bounds(nearest).center())
}
