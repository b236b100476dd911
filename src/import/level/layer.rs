//! A layer of tiles, of objects, or of one picture.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::error::{MapError, check_size};
use super::look::Look;
use super::object::Object;
use super::properties::{ENTRY_WEIGHT, Properties};
use super::tile::Tile;
use crate::import::budget::{OverReadBudget, ReadBudget, ReadCost};
use crate::sim::params::sheet::RgbaImage;

/// What the read budget counts for deciding the role of a tile or an object.
const ROLE_WEIGHT: u64 = 128;

#[derive(Default)]
pub struct Layer {
    pub name: String,
    /// The names of the groups that it is in, the outermost first.
    pub groups: Vec<String>,
    /// Its own class, and then its groups'.
    pub classes: Vec<String>,
    /// Its own properties, and then its groups'.
    pub properties: Properties,
    pub look: Look,
    pub content: LayerContent,
    /// It is a layer for tiles that could be the walls, even if it is empty.
    pub is_tile_layer: bool,
    /// The size of its cells, which need not be the level's.
    pub cell: Vec2,
    pub chunks: Vec<Chunk>,
    /// Tiles that may lie off the grid, or several in a cell.
    pub loose_tiles: Vec<PlacedTile>,
    /// What each number in `chunks` and `loose_tiles` stands for. The format chooses the numbers.
    pub palette: BTreeMap<u32, PaletteEntry>,
    pub objects: Vec<Object>,
    /// Objects cover each other in their order in the list, and not from the top down.
    pub draws_in_list_order: bool,
    pub backdrop: Option<Backdrop>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LayerContent {
    #[default]
    ArtAndGameplay,
    /// The layer has no say in how the level plays.
    OnlyArt,
    /// The layer's tiles are named values, with no pictures.
    OnlyValues,
}

pub struct PaletteEntry {
    pub tile: Arc<Tile>,
    /// How often the layer has this tile.
    pub count: u32,
}

#[derive(Clone, Copy)]
pub struct PlacedTile {
    /// The bottom left of its cell, in level pixels.
    pub foot: Vec2,
    pub number: u32,
    pub opacity: f32,
}

/// The one picture of an image layer.
pub struct Backdrop {
    pub picture: Option<Arc<RgbaImage>>,
    pub repeats: BVec2,
}

impl Layer {
    /// Its groups' names, and then its own.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().chain([&self.name]).map(String::as_str)
    }

    pub fn is_shown(&self) -> bool {
        self.look.tint.w > 0.0 && self.content != LayerContent::OnlyValues
    }

    /// Each different tile that it has.
    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.palette.values().map(|entry| &*entry.tile)
    }

    pub fn placed_tiles(&self) -> impl Iterator<Item = PlacedTile> {
        let in_chunks = self.filled_cells();
        let in_chunks = in_chunks.map(|(at, number)| self.tile_in_cell(at, number));
        in_chunks.chain(self.loose_tiles.iter().copied())
    }

    pub fn tile_in_cell(&self, at: IVec2, number: u32) -> PlacedTile {
        PlacedTile {
            foot: (at.as_vec2() + Vec2::Y) * self.cell + self.look.offset,
            number,
            opacity: 1.0,
        }
    }

    /// The cell and the number of each tile in its chunks.
    pub fn filled_cells(&self) -> impl Iterator<Item = (IVec2, u32)> {
        self.chunks.iter().flat_map(Chunk::filled_cells)
    }

    /// Gives the palette an entry with a blank tile for each number that the layer has.
    pub fn count_tiles(&mut self, budget: &ReadBudget) -> Result<(), OverReadBudget> {
        let mut counts = HashMap::<u32, u32>::new();
        for chunk in &self.chunks {
            for run in chunk.numbers.chunk_by(u32::eq).filter(|run| run[0] != 0) {
                *counts.entry(run[0]).or_default() += run.len() as u32;
            }
        }
        for tile in &self.loose_tiles {
            *counts.entry(tile.number).or_default() += 1;
        }
        let weight = counts.len() as u64 * (ROLE_WEIGHT + self.weight());
        budget.spend(ReadCost::Descriptions, weight)?;
        let blank = Arc::<Tile>::default();
        for (number, count) in counts {
            let tile = blank.clone();
            self.palette.insert(number, PaletteEntry { tile, count });
        }
        Ok(())
    }

    /// Replaces the blank tiles that [`Self::count_tiles`] has left in the palette.
    pub fn fill_palette(
        &mut self,
        budget: &ReadBudget,
        mut tile_of: impl FnMut(u32) -> Arc<Tile>,
    ) -> Result<(), OverReadBudget> {
        for (number, entry) in &mut self.palette {
            entry.tile = tile_of(*number);
            budget.spend(ReadCost::Descriptions, entry.tile.weight())?;
        }
        Ok(())
    }

    pub fn add_object(
        &mut self,
        object: Object,
        budget: &ReadBudget,
    ) -> Result<(), OverReadBudget> {
        let weight = ROLE_WEIGHT + self.weight() + object.weight();
        self.objects.push(object);
        budget.spend(ReadCost::Descriptions, weight)
    }

    /// Pays for the layer itself, before anything is put in it.
    pub fn spend_from(&self, budget: &ReadBudget) -> Result<(), OverReadBudget> {
        budget.spend(ReadCost::Layers, 1)?;
        // Choosing the walls, the view and the foreground goes through a layer's names many times.
        budget.spend(ReadCost::Descriptions, 32 * self.weight())
    }

    /// What going through its names and properties takes from the read budget.
    fn weight(&self) -> u64 {
        let names = self.names().chain(self.classes.iter().map(String::as_str));
        let names: u64 = names.map(|name| ENTRY_WEIGHT + name.len() as u64).sum();
        names + self.properties.weight()
    }
}

/// A rectangle of cells.
pub struct Chunk {
    /// The top left cell.
    pub first: IVec2,
    pub size: UVec2,
    /// Row by row. Zero is an empty cell.
    pub numbers: Vec<u32>,
}

impl Chunk {
    /// Checks a size and pays for it, before the numbers are unpacked.
    pub fn reserve(columns: f64, rows: f64, budget: &ReadBudget) -> Result<UVec2, MapError> {
        let size = check_size(columns as u64, rows as u64)?;
        budget.spend(ReadCost::Tiles, size.element_product().into())?;
        Ok(size)
    }

    /// `size` is from [`Self::reserve`].
    pub fn new(first: IVec2, size: UVec2, numbers: Vec<u32>) -> Result<Self, MapError> {
        let cells = size.element_product() as usize;
        let found = match numbers.len().cmp(&cells) {
            Ordering::Equal => {
                return Ok(Self {
                    first,
                    size,
                    numbers,
                });
            }
            Ordering::Less => numbers.len().to_string(),
            Ordering::Greater => "more".to_owned(),
        };
        Err(MapError::TileCount { size, found })
    }

    fn filled_cells(&self) -> impl Iterator<Item = (IVec2, u32)> {
        let numbered = (0..).zip(self.numbers.iter().copied());
        let filled = numbered.filter(|(_, number)| *number != 0);
        filled.map(|(index, number)| {
            let inner = UVec2::new(index % self.size.x, index / self.size.x);
            (self.first.saturating_add_unsigned(inner), number)
        })
    }
}
