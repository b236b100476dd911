//! What reading one scene may take, in all its files together.
//!
//! A limit on each file is not enough, since a small map can name one picture a thousand times.
//! A reader spends from the budget before it does the work, so a refusal is quick.

use std::cell::Cell;
use std::fmt;
use std::path::Path;

use serde::de::DeserializeOwned;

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
    /// The shapes of wall and zone tiles, which take far longer than a tile that is only drawn.
    TileShapes,
    /// Of Godot scenes, counted again for each instance.
    Nodes,
    /// The cells that are painted in Godot's tile maps, which are listed one by one.
    PaintedCells,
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
            Self::Nodes => 5_000_000,
            Self::PaintedCells => 20_000_000,
            Self::Descriptions => 64 << 20,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverReadBudget(pub ReadCost);

impl OverReadBudget {
    pub fn in_file(self, path: &Path) -> SceneError {
        SceneError::new(path.display(), self).with_cause(Cause::OverReadBudget)
    }
}

impl fmt::Display for OverReadBudget {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let limit = self.0.limit();
        let megabytes = limit >> 20;
        let millions = limit / 1_000_000;
        let message = match self.0 {
            ReadCost::Files => {
                format!("the scene names over the limit of {limit} files; use fewer")
            }
            ReadCost::FileBytes => format!(
                "the scene's files are over the limit of {megabytes} MB in all; use smaller ones"
            ),
            ReadCost::ParsedText => format!(
                "the text has so many values that it would be over the limit of {megabytes} MB \
                 once parsed; use fewer"
            ),
            ReadCost::Pixels => format!(
                "the scene's pictures are over the limit of {millions} million pixels in all; use \
                 fewer, or smaller ones"
            ),
            ReadCost::BlendedPixels => format!(
                "the scene's Aseprite layers are over the limit of {millions} million pixels in \
                 all; flatten them, or use fewer frames"
            ),
            ReadCost::Layers => {
                format!("the maps are over the limit of {limit} layers; merge or remove some")
            }
            ReadCost::Tiles => format!(
                "the layers together are over the limit of {limit} cells; merge or remove some"
            ),
            ReadCost::TileShapes => format!(
                "its tiles make over the limit of {limit} walls and zones; merge or remove some \
                 layers"
            ),
            ReadCost::Nodes => format!(
                "the Godot scenes are over the limit of {millions} million nodes and resources, with all that they instance; use fewer"
            ),
            ReadCost::PaintedCells => format!(
                "the Godot scenes are over the limit of {millions} million tiles, with all that they instance; use fewer"
            ),
            ReadCost::Descriptions => format!(
                "the names, properties and shapes of the scene's tiles, objects and frames are \
                 over the limit of {megabytes} MB, with all that they inherit; use fewer"
            ),
        };
        out.write_str(&message)
    }
}

impl std::error::Error for OverReadBudget {}

#[derive(Default)]
pub struct ReadBudget {
    spent: [Cell<u64>; ReadCost::COUNT],
}

impl ReadBudget {
    pub fn parsed_so_far(&self) -> u64 {
        self.spent[ReadCost::ParsedText as usize].get()
    }

    /// Says that the text which was parsed since [`Self::parsed_so_far`] has been dropped again.
    pub fn free_parsed(&self, earlier: u64) {
        self.spent[ReadCost::ParsedText as usize].set(earlier);
    }

    pub fn spend(&self, cost: ReadCost, amount: u64) -> Result<(), OverReadBudget> {
        let spent = &self.spent[cost as usize];
        spent.set(spent.get().saturating_add(amount));
        if spent.get() > cost.limit() {
            Err(OverReadBudget(cost))
        } else {
            Ok(())
        }
    }
}

/// The JSON that one program writes.
pub struct JsonFormat {
    /// The program that an error says to export from again.
    pub exporter: &'static str,
    /// The most memory that the reader takes for one JSON object, with its share of a growing list.
    pub object_bytes: u64,
}

impl JsonFormat {
    /// Pays for an estimate of the parsed size first.
    pub fn parse<T: DeserializeOwned>(
        &self,
        text: &str,
        path: &Path,
        budget: &ReadBudget,
    ) -> Result<T, SceneError> {
        let bytes = text.bytes().map(|byte| match byte {
            b'{' => self.object_bytes,
            b'[' => 128,
            b',' => 32,
            b'"' => 48,
            _ => 0,
        });
        let spent = budget.spend(ReadCost::ParsedText, bytes.sum());
        spent.map_err(|over| over.in_file(path))?;
        serde_json::from_str(text)
            .map_err(|error| SceneError::from_json(path.display(), &error, self.exporter))
    }
}
