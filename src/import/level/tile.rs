//! A tile: its names, its collision shapes, its picture, and where and which way round it is drawn.

use std::sync::Arc;

use bevy::prelude::*;

use super::properties::{ENTRY_WEIGHT, Properties};
use super::shape::{PlacedShape, moved};
use crate::sim::params::sheet::RgbaImage;

/// A tile that is flipped is a `Tile` of its own.
#[derive(Clone, Default)]
pub struct Tile {
    /// Absent for a tile that is in no tileset.
    pub id: Option<TileId>,
    pub class: String,
    pub properties: Properties,
    pub shapes: Arc<[TileShape]>,
    /// Its shapes are exact, and already flipped. They count from its cell's bottom left.
    pub has_placed_shapes: bool,
    /// Some tile of its tileset has collision shapes, so that tileset is probably for terrain.
    pub is_in_set_with_shapes: bool,
    pub flip: Flip,
    /// Before it is flipped. A file may give this even when the picture is missing.
    pub size: Option<Vec2>,
    /// Pixels that it is drawn away from its place.
    pub offset: Vec2,
    /// In a tile layer, it is resized to its cell.
    pub fits_cell: bool,
    /// When it is resized, it keeps its proportions.
    pub keeps_aspect: bool,
    /// Absent if the picture is missing, or was not read because no visible layer shows it.
    pub cutout: Option<Cutout>,
    /// If these take any time at all, they are shown in place of `cutout`.
    pub animation: Arc<[TileFrame]>,
}

/// A tileset's name, and a tile's number in it. A legend writes it as `cave:2`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TileId {
    pub tileset: Arc<str>,
    pub number: u32,
}

impl std::fmt::Display for TileId {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}", self.tileset, self.number)
    }
}

/// A collision shape, in pixels from the top left of its tile before that is flipped.
pub struct TileShape {
    pub class: String,
    pub properties: Properties,
    pub shape: PlacedShape,
}

pub struct TileFrame {
    pub cutout: Option<Cutout>,
    /// Milliseconds from the start of the animation to the end of this frame.
    pub end: u64,
}

impl Tile {
    /// Bottom left, bottom right, top right and top left, as shares of the size from the top left.
    pub const CORNERS: [Vec2; 4] = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];

    /// The corners of an area, in the order of [`Self::CORNERS`].
    pub fn corners(area: Rect) -> [Vec2; 4] {
        Self::CORNERS.map(|share| area.min + share * area.size())
    }

    /// What it shows after `milliseconds` of play.
    pub fn cutout_at(&self, milliseconds: u64) -> Option<&Cutout> {
        let length = self.animation.last().map_or(0, |frame| frame.end);
        let Some(time) = milliseconds.checked_rem(length) else {
            return self.cutout.as_ref();
        };
        let index = self.animation.partition_point(|frame| frame.end <= time);
        self.animation[index].cutout.as_ref()
    }

    pub fn has_picture(&self) -> bool {
        self.cutout_at(0).is_some()
    }

    /// Where it is drawn, from the bottom left of its cell. A tile of another size stands there.
    pub fn area_in_cell(&self, cell: Vec2) -> Rect {
        let standing =
            |foot: Vec2, size: Vec2| Rect::from_corners(foot, foot + size * Vec2::new(1.0, -1.0));
        match self.size.map(|size| self.flip.transposed(size)) {
            None => standing(Vec2::ZERO, cell),
            Some(size) if self.fits_cell => {
                self.fitted(standing(self.offset * cell / size, cell), size)
            }
            Some(size) => standing(self.offset, size),
        }
    }

    /// Where its corners are drawn, in a cell whose bottom left is `foot`.
    pub fn corners_in_cell(&self, foot: Vec2, cell: Vec2) -> [Vec2; 4] {
        Self::corners(self.area_in_cell(cell)).map(|corner| foot + corner)
    }

    /// Where it is drawn when it is resized to an object's box.
    pub fn area_in_box(&self, area: Rect) -> Rect {
        match self.size {
            Some(size) => moved(self.fitted(area, size), self.offset * area.size() / size),
            None => area,
        }
    }

    /// The part of `area` that a resized tile fills.
    fn fitted(&self, area: Rect, size: Vec2) -> Rect {
        if !self.keeps_aspect {
            return area;
        }
        let scale = (area.size() / size).min_element().max(0.0);
        Rect::from_center_size(area.center(), size * scale)
    }

    /// What going through its names, properties and shapes takes from the read budget.
    pub fn weight(&self) -> u64 {
        self.class.len() as u64 + self.properties.weight() + self.shapes_weight()
    }

    pub fn shapes_weight(&self) -> u64 {
        let weight = |own: &TileShape| {
            let length = own.class.len() + own.shape.points().len();
            ENTRY_WEIGHT + length as u64 + own.properties.weight()
        };
        self.shapes.iter().map(weight).sum()
    }
}

/// A tile's x and y are swapped first, and then it is mirrored.
#[derive(Clone, Copy, Default)]
pub struct Flip {
    pub swaps_axes: bool,
    pub mirrors: BVec2,
}

impl Flip {
    /// Where a point of a tile is drawn. Both are shares of the size, from the top left.
    pub fn apply(self, share: Vec2) -> Vec2 {
        self.mirrored(self.transposed(share))
    }

    /// Which point of a tile is drawn here.
    pub fn undo(self, share: Vec2) -> Vec2 {
        self.transposed(self.mirrored(share))
    }

    fn mirrored(self, share: Vec2) -> Vec2 {
        Vec2::select(self.mirrors, 1.0 - share, share)
    }

    fn transposed(self, vector: Vec2) -> Vec2 {
        if self.swaps_axes { vector.yx() } else { vector }
    }
}

/// A part of a picture.
#[derive(Clone)]
pub struct Cutout {
    pub picture: Arc<RgbaImage>,
    pub area: Rect,
}

impl Cutout {
    /// Along an axis where `size` is zero, the cutout has the whole picture's size.
    pub fn new(picture: Arc<RgbaImage>, corner: Vec2, size: Vec2) -> Self {
        let size = Vec2::select(size.cmpgt(Vec2::ZERO), size, picture.size.as_vec2());
        let area = Rect::from_corners(corner, corner + size);
        Self { picture, area }
    }
}

/// A picture with tiles of one size in rows and columns.
pub struct TileSheet {
    pub picture: Arc<RgbaImage>,
    pub tile_size: Vec2,
    pub margin: f32,
    pub spacing: f32,
}

impl TileSheet {
    pub fn columns_and_rows(&self) -> UVec2 {
        let inner = self.picture.size.as_vec2() - self.margin + self.spacing;
        let count = inner / (self.tile_size + self.spacing);
        count.as_uvec2().max(UVec2::ONE)
    }

    /// The tile at a column and row, if the picture is large enough to have it.
    pub fn cutout(&self, place: UVec2) -> Option<Cutout> {
        let corner = self.margin + place.as_vec2() * (self.tile_size + self.spacing);
        place.cmplt(self.columns_and_rows()).all().then(|| Cutout {
            picture: self.picture.clone(),
            area: Rect::from_corners(corner, corner + self.tile_size),
        })
    }
}
