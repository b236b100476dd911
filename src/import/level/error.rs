//! What can be wrong with a map. Each text names the cause and the way out.

use std::path::Path;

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
        "`{0}` is no cell: in a map with commas, semicolons or tabs, each is one letter; write 1 for wall and 0 for floor"
    )]
    WideCell(String),
    #[error("this is not a row of the map; move it above the map, or remove it")]
    NotARow,
    #[error("this looks like a title, and would be read as a row of the map; remove it")]
    Title,
    #[error("this is a scene, and not a map; end its name in .toml")]
    IsAScene,
    #[error("this is a second start; keep one N, E, S or W")]
    SecondStart,
    #[error("a tab inside a row has no fixed width; use spaces or dots")]
    TabInRow,
    #[error(
        "the legend makes over the limit of {MAX_TERRAIN_SHAPES} pieces and bodies; use fewer of its letters"
    )]
    TooManyMarks,

    #[error("this map is {0}, and only orthogonal maps are read; make an orthogonal one")]
    Orientation(String),
    #[error(
        "a cell's width and height (`tilewidth` and `tileheight`, or `gridSize`) must be from 1 to 8192; set them in the map's editor"
    )]
    TileSize,
    #[error("`{0}` is not a colour; write #RRGGBB or #AARRGGBB")]
    Color(String),
    #[error("a map layer of {columns} by {rows} needs {} tiles and has {found}; save the map again from its editor", .columns * .rows)]
    TileCount {
        columns: u32,
        rows: u32,
        found: String,
    },
    #[error("`{0}` is not a tile id; use whole numbers between commas")]
    TileId(String),
    #[error("a layer's data is damaged ({0}); save the map again from Tiled")]
    DamagedData(String),
    #[error("the compression `{0}` is unknown; save the map with zlib, gzip, zstd or none")]
    Compression(String),
    #[error("the encoding `{0}` is unknown; save the map as CSV or base64")]
    Encoding(String),
    #[error("layer `{0}`: {1}")]
    InLayer(String, Box<Self>),
    #[error(
        "which layers are the walls? The layers are: {}. Name them in [arena] as `wall_layers = [\"...\"]`, \
         or with `--set arena.wall_layers=NAME`",
        .0.join(", ")
    )]
    WhichWalls(Vec<String>),

    #[error(
        "its shapes are over the limit of {MAX_MAP_POINTS} corners in all; use fewer, or simpler ones"
    )]
    TooManyCorners,
    #[error("`{0}` is not a list of points; save the map again from Tiled")]
    Points(String),
    #[error("the project has no levels; add one in LDtk")]
    NoLevels,
    #[error("the level `{0}` has no layers in it; save the project again from LDtk")]
    EmptyLevel(String),
    #[error("its tilesets have too many tiles; use fewer, or a larger grid")]
    TooManyTileIds,

    #[error("the XML is damaged ({0}); correct it, or save it again from Tiled")]
    Xml(roxmltree::Error),
    #[error("its elements nest over {0} deep; save it again from Tiled")]
    TooDeep(usize),
    #[error("an element is over the limit of {0} attributes; save it again from Tiled")]
    TooManyAttributes(usize),
    #[error("this is not a Tiled tileset, since it has no tiles; link to a .tsx or .tsj file")]
    NotATileset,
    #[error("this is not a Tiled {0}; choose a file that begins with <{0}>")]
    WrongRoot(&'static str),
    #[error("the template has no <object>; save it again from Tiled")]
    EmptyTemplate,
    #[error("`{name}=\"{text}\"` is not a usable number; write one such as 16 or 0.5")]
    Number { name: String, text: String },
}

impl MapError {
    pub fn in_file(self, path: &Path) -> SceneError {
        match self {
            Self::OverBudget(over) => over.in_file(path),
            other => SceneError::new(path.display(), other),
        }
    }
}

/// Something in a text map that may have been meant otherwise than it is read.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum MapRemark {
    #[error(
        "each space between cells is a cell of floor itself; remove the spaces, or put commas in their place"
    )]
    Spaces,
    #[error("this blank line is a row of floor; remove it, or fill it with dots")]
    BlankRow,
    #[error("this empty row is passed over; if it is floor, fill it with 0")]
    SkippedRow,
    #[error(
        "this row of words is passed over as a heading; if it is part of the map, write one letter in each cell"
    )]
    Heading,
    #[error(
        "the empty cells at this edge of the map are floor; remove their separators, or write 0 for all floor"
    )]
    EmptyEdge,
    #[error("{}", MapError::Title)]
    Title,
    #[error(
        "the map has no walls, because only # and 1 are wall; use those, or name others in `arena.legend`"
    )]
    NoWalls,
}

/// A mistake, and its line, counted from 1.
pub type LineResult<T> = Result<T, (usize, MapError)>;
