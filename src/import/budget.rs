//! What reading one scene may take, in all its files together.
//!
//! A limit on each file is not enough, since a small map can name one picture a thousand times.
//! A reader spends from the budget before it does the work, so a refusal is quick.

use std::cell::Cell;
use std::fmt;
use std::path::Path;

use crate::files::error::{Cause, SceneError};
use crate::sim::limits::MAX_CELLS;

/// Something that a small file can ask for a great deal of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadCost {
    Files,
    FileBytes,
    /// An estimate of the bytes that TOML, JSON or XML takes once it is parsed.
    ParsedText,
    Pixels,
    /// The pixels of Aseprite's cels, which are blended into its frames.
    BlendedPixels,
    Layers,
    Tiles,
    /// The shapes of the tiles that are walls or zones, which take far longer than a tile that is only drawn.
    TileShapes,
    /// Bytes of names, properties and shapes, counted again for each thing that inherits them.
    Descriptions,
}

impl ReadCost {
    const COUNT: usize = Self::Descriptions as usize + 1;

    pub const fn limit(self) -> u64 {
        match self {
            Self::Files => 20_000,
            Self::FileBytes => 512 << 20,
            Self::ParsedText => 1_500 << 20,
            Self::Pixels => 200_000_000,
            Self::BlendedPixels => 300_000_000,
            Self::Layers => 10_000,
            Self::Tiles => 8 * (MAX_CELLS as u64).pow(2),
            Self::TileShapes => 2 * (MAX_CELLS as u64).pow(2),
            Self::Descriptions => 64 << 20,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverReadBudget(pub ReadCost);

impl OverReadBudget {
    pub fn in_file(self, path: &Path) -> SceneError {
        SceneError {
            cause: Cause::OverReadBudget,
            ..SceneError::new(path.display(), self)
        }
    }
}

impl fmt::Display for OverReadBudget {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let limit = self.0.limit();
        let megabytes = limit >> 20;
        let millions = limit / 1_000_000;
        match self.0 {
            ReadCost::Files => write!(
                out,
                "the scene names over the limit of {limit} files; use fewer"
            ),
            ReadCost::FileBytes => {
                write!(
                    out,
                    "the scene's files are over the limit of {megabytes} MB in all; use smaller ones"
                )
            }
            ReadCost::ParsedText => write!(
                out,
                "the text has so many values that it would be over the limit of {megabytes} MB once parsed; use fewer"
            ),
            ReadCost::Pixels => write!(
                out,
                "the scene's pictures are over the limit of {millions} million pixels in all; use fewer, or smaller ones"
            ),
            ReadCost::BlendedPixels => write!(
                out,
                "the scene's Aseprite layers are over the limit of {millions} million pixels in all; flatten them, or use fewer frames"
            ),
            ReadCost::Layers => {
                write!(
                    out,
                    "the map is over the limit of {limit} layers; merge or remove some"
                )
            }
            ReadCost::Tiles => {
                write!(
                    out,
                    "the layers together are over the limit of {limit} cells; merge or remove some"
                )
            }
            ReadCost::TileShapes => {
                write!(
                    out,
                    "its tiles make over the limit of {limit} walls and zones; merge or remove some layers"
                )
            }
            ReadCost::Descriptions => write!(
                out,
                "the names, properties and shapes of the scene's tiles, objects and frames are over the limit of {megabytes} MB, \
                 with all that they inherit; use fewer"
            ),
        }
    }
}

impl std::error::Error for OverReadBudget {}

#[derive(Default)]
pub struct ReadBudget {
    spent: [Cell<u64>; ReadCost::COUNT],
}

impl ReadBudget {
    pub fn spend(&self, cost: ReadCost, amount: u64) -> Result<(), OverReadBudget> {
        let spent = &self.spent[cost as usize];
        spent.set(spent.get().saturating_add(amount));
        if spent.get() > cost.limit() {
            Err(OverReadBudget(cost))
        } else {
            Ok(())
        }
    }

    /// `object_bytes` is the size of the largest thing that the reader makes of one JSON object.
    pub fn spend_on_json(&self, text: &str, object_bytes: u64) -> Result<(), OverReadBudget> {
        let bytes = text.bytes().map(|byte| match byte {
            b'{' => object_bytes,
            b'[' => 128,
            b',' => 32,
            b'"' => 48,
            _ => 0,
        });
        self.spend(ReadCost::ParsedText, bytes.sum())
    }
}
