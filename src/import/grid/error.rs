//! What can be wrong with a text map, or doubtful. Each text names the cause and the way out.

use thiserror::Error;

use crate::import::level::MapError;

#[derive(Debug, Error)]
pub enum GridError {
    #[error(transparent)]
    Map(#[from] MapError),
    #[error(
        "`{0}` is no cell: in a map with commas, semicolons or tabs, each is one letter; write 1 \
         for wall and 0 for floor"
    )]
    WideCell(String),
    #[error("this is not a row of the map; move it above the map, or remove it")]
    NotARow,
    #[error("{}", GridRemark::Title)]
    Title,
    #[error("this is a scene, and not a map; end its name in .toml")]
    IsAScene,
    #[error("this is a second start; keep one N, E, S or W")]
    SecondStart,
    #[error("a tab inside a row has no fixed width; use spaces or dots")]
    TabInRow,
}

/// Something that may have been meant otherwise than it is read.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum GridRemark {
    #[error(
        "each space between cells is a cell of floor itself; remove the spaces, or put commas in \
         their place"
    )]
    Spaces,
    #[error("this blank line is a row of floor; remove it, or fill it with dots")]
    BlankRow,
    #[error("this empty row is passed over; if it is floor, fill it with 0")]
    SkippedRow,
    #[error(
        "this row of words is passed over as a heading; if it is part of the map, write one \
         letter in each cell"
    )]
    Heading,
    #[error(
        "the empty cells at this edge of the map are floor; remove their separators, or write 0 \
         for all floor"
    )]
    EmptyEdge,
    #[error("this looks like a title, and would be read as a row of the map; remove it")]
    Title,
    #[error(
        "the map has no walls, because only # and 1 are wall; use those, or name others in \
         `arena.legend`"
    )]
    NoWalls,
}

/// An error comes with its line, counted from 1.
pub type LineResult<T> = Result<T, (usize, GridError)>;
