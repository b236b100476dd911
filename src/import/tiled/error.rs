//! What can be wrong with Tiled's files. Each text names the cause and the way out.

use std::path::Path;

use thiserror::Error;

use crate::files::error::SceneError;
use crate::import::budget::OverReadBudget;
use crate::import::level::MapError;

#[derive(Debug, Error)]
pub enum TiledError {
    #[error(transparent)]
    Map(#[from] MapError),
    #[error(transparent)]
    OverBudget(#[from] OverReadBudget),
    #[error("this map is {0}, and only orthogonal maps are read; make an orthogonal one")]
    Orientation(String),
    #[error("`{0}` is not a tile id; use whole numbers between commas")]
    TileId(String),
    #[error("a layer's data is damaged ({0}); save the map again from Tiled")]
    DamagedData(String),
    #[error("the compression `{0}` is unknown; save the map with zlib, gzip, zstd or none")]
    Compression(String),
    #[error("the encoding `{0}` is unknown; save the map as CSV or base64")]
    Encoding(String),
    #[error("`{0}` is not a list of points; save the map again from Tiled")]
    Points(String),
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
    #[error("`{0}=\"{1}\"` is not a usable number; write one such as 16 or 0.5")]
    Number(String, String),
}

impl TiledError {
    pub fn in_file(self, path: &Path) -> SceneError {
        match self {
            Self::OverBudget(over) => over.in_file(path),
            other => SceneError::new(path.display(), other),
        }
    }
}

/// An error comes with its line, counted from 1.
pub type LineResult<T> = Result<T, (usize, TiledError)>;
