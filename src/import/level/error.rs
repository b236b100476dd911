//! What can be wrong with a map of any format. Each text names the cause and the way out.

use std::path::Path;

use bevy::prelude::*;
use thiserror::Error;

use crate::files::error::SceneError;
use crate::import::budget::OverReadBudget;
use crate::sim::limits::{MAX_CELLS, MAX_MAP_POINTS, MAX_TERRAIN_SHAPES};
use crate::sim::params::suggest::UnknownName;

#[derive(Debug, Error)]
pub enum MapError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error(transparent)]
    OverBudget(#[from] OverReadBudget),
    #[error("a map of {0} by {1} cells is over the limit of {MAX_CELLS} a side; use a smaller map")]
    TooLarge(u64, u64),
    #[error("the map has no cells; draw at least one")]
    Empty,
    #[error(
        "a cell's width and height (`tilewidth` and `tileheight`, or `gridSize`) must be from 1 \
         to 8192; set them in the map's editor"
    )]
    CellSize,
    #[error("`{0}` is not a colour; write #RRGGBB or #AARRGGBB")]
    Color(String),
    #[error(
        "a map layer of {} by {} needs {} tiles and has {found}; save the map again from its \
         editor",
        .size.x, .size.y, .size.element_product()
    )]
    TileCount { size: UVec2, found: String },
    #[error(
        "which layers are the walls? The layers are: {}. Name them in [arena] as \
         `wall_layers = [\"...\"]`, or with `--set arena.wall_layers=NAME`",
        .0.join(", ")
    )]
    WhichWalls(Vec<String>),
    #[error(
        "its shapes are over the limit of {MAX_MAP_POINTS} corners in all; use fewer, or simpler \
         ones"
    )]
    TooManyCorners,
    #[error(
        "the legend makes over the limit of {MAX_TERRAIN_SHAPES} shapes and bodies; use fewer of \
         its letters"
    )]
    TooManyMarks,
}

impl MapError {
    pub fn in_file(self, path: &Path) -> SceneError {
        match self {
            Self::OverBudget(over) => over.in_file(path),
            other => SceneError::new(path.display(), other),
        }
    }
}

/// Checks a size in cells.
pub fn check_size(columns: u64, rows: u64) -> Result<UVec2, MapError> {
    if columns.max(rows) > MAX_CELLS.into() {
        Err(MapError::TooLarge(columns, rows))
    } else if columns.min(rows) == 0 {
        Err(MapError::Empty)
    } else {
        Ok(UVec2::new(columns as u32, rows as u32))
    }
}

/// Checks the size of one cell, in pixels.
pub fn check_cell(width: f64, height: f64) -> Result<Vec2, MapError> {
    let allowed = 1.0..=8192.0;
    if !allowed.contains(&width) || !allowed.contains(&height) {
        return Err(MapError::CellSize);
    }
    Ok(Vec2::new(width as f32, height as f32))
}
