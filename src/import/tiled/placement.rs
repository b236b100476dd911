//! Where a tile is drawn, and which way round. Its picture and its collision shapes both go by this.

use bevy::prelude::*;

use super::model::Tileset;
use super::objects::Object;
use super::tilesets::Tilesets;

pub const HORIZONTAL: u32 = 1 << 31;
pub const VERTICAL: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;

fn mirrored(share: Vec2, flagged: u32) -> Vec2 {
    Vec2::select(
        BVec2::new(flagged & HORIZONTAL != 0, flagged & VERTICAL != 0),
        1.0 - share,
        share,
    )
}

fn transposed(vector: Vec2, flagged: u32) -> Vec2 {
    if flagged & DIAGONAL != 0 {
        vector.yx()
    } else {
        vector
    }
}

/// Where a point of a tile is drawn. Both are shares of the size, from the top left.
pub fn flip(share: Vec2, flagged: u32) -> Vec2 {
    mirrored(transposed(share, flagged), flagged)
}

/// Which point of a tile is drawn here.
pub fn unflip(share: Vec2, flagged: u32) -> Vec2 {
    transposed(mirrored(share, flagged), flagged)
}

/// From the bottom left of its cell, which a tile of another size stands on.
pub fn tile_area(tilesets: &Tilesets, flagged: u32, cell: Vec2) -> Rect {
    let standing =
        |foot: Vec2, size: Vec2| Rect::from_corners(foot, foot + size * Vec2::new(1.0, -1.0));
    let Some((set, own)) = tilesets.set_of(flagged).zip(tilesets.size(flagged)) else {
        return standing(Vec2::ZERO, cell);
    };
    let own = transposed(own, flagged);
    if set.fits_grid {
        fitted(standing(set.offset * cell / own, cell), set, own)
    } else {
        standing(set.offset, own)
    }
}

/// Around the object's place, before turning.
pub fn object_area(tilesets: &Tilesets, flagged: u32, object: &Object) -> Rect {
    let Some((set, own)) = tilesets.set_of(flagged).zip(tilesets.size(flagged)) else {
        return object.area;
    };
    let (area, shift) = (
        fitted(object.area, set, own),
        set.offset * object.area.size() / own,
    );
    Rect {
        min: area.min + shift,
        max: area.max + shift,
    }
}

/// The part of `area` that a resized tile fills.
fn fitted(area: Rect, set: &Tileset, own: Vec2) -> Rect {
    if set.keeps_aspect {
        Rect::from_center_size(
            area.center(),
            own * (area.size() / own).min_element().max(0.0),
        )
    } else {
        area
    }
}
