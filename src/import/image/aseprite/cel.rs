//! The pixels of one cel, which is a picture or a grid of tiles.

use std::io::Read;

use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::layer::LayerChunk;
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::color_depth::ColorDepth;
use bevy::prelude::*;
use flate2::bufread::ZlibDecoder;

use super::palette::IndexedColours;
use super::sprite::AsepriteSprite;
use crate::import::image::error::ImageError;
use crate::import::image::pixels::{check_size, from_grey, widen};
use crate::sim::params::sheet::RgbaImage;

/// A layer's flag for the bottom one, which has no transparent colour.
const BACKGROUND: u16 = 8;
/// Blending a row, or starting on a cel, takes about as long as this many pixels do.
const SHORTEST_ROW: u64 = 16;
const SMALLEST_CEL: u64 = 1_000;

/// A cel whose link has been followed.
pub struct CelPixels<'a> {
    sprite: &'a AsepriteSprite<'a>,
    layer: &'a LayerChunk<'a>,
    content: &'a CelContent<'a>,
    tileset: Option<&'a TilesetChunk<'a>>,
    size: UVec2,
}

impl<'a> CelPixels<'a> {
    pub fn new(
        sprite: &'a AsepriteSprite<'a>,
        layer: usize,
        content: &'a CelContent<'a>,
    ) -> Result<Self, ImageError> {
        let content = match content {
            CelContent::LinkedCel { frame_position } => {
                let frame = sprite.frames.get(usize::from(*frame_position));
                let cel = frame.and_then(|frame| frame.cels.get(&layer));
                &cel.ok_or(ImageError::Aseprite)?.content
            }
            own => own,
        };
        let layer = &sprite.layers[layer];
        let tileset = layer.tileset_index.and_then(|id| sprite.tilesets.get(&id));
        let size = match (content, tileset) {
            (CelContent::Image(picture), _) => to_size(picture.width, picture.height),
            (
                CelContent::CompressedTilemap {
                    width,
                    height,
                    bits_per_tile: 32,
                    ..
                },
                Some(tileset),
            ) if tileset.width > 0 && tileset.height > 0 => {
                to_size(*width, *height) * to_size(tileset.width, tileset.height)
            }
            _ => return Err(ImageError::Aseprite),
        };
        check_size(size)?;
        Ok(Self {
            sprite,
            layer,
            content,
            tileset,
            size,
        })
    }

    /// The work of drawing it, in pixels.
    pub fn cost(&self) -> u64 {
        let own = u64::from(self.size.x).max(SHORTEST_ROW) * u64::from(self.size.y);
        own.max(SMALLEST_CEL)
            .saturating_add(self.tileset.map_or(0, pixel_count))
    }

    pub fn decode(&self, palette: &IndexedColours) -> Result<RgbaImage, ImageError> {
        let count = self.size.element_product() as usize;
        let rgba = match (self.content, self.tileset) {
            (CelContent::Image(picture), _) if picture.compressed => {
                self.read_pixels(ZlibDecoder::new(picture.data), count, palette)?
            }
            (CelContent::Image(picture), _) => self.read_pixels(picture.data, count, palette)?,
            (_, Some(tileset)) => self.lay_tiles(tileset, palette)?,
            _ => return Err(ImageError::Aseprite),
        };
        Ok(RgbaImage {
            size: self.size,
            rgba,
        })
    }

    fn read_pixels(
        &self,
        mut stored: impl Read,
        count: usize,
        palette: &IndexedColours,
    ) -> Result<Vec<u8>, ImageError> {
        let mut rgba = vec![0; 4 * count];
        let mut read =
            |buffer: &mut [u8]| stored.read_exact(buffer).map_err(|_| ImageError::Aseprite);
        match self.sprite.header.color_depth {
            ColorDepth::Rgba => read(&mut rgba)?,
            ColorDepth::Grayscale => {
                read(&mut rgba[..2 * count])?;
                widen(&mut rgba, from_grey);
            }
            ColorDepth::Indexed => {
                let mut colours = palette.0;
                if self.layer.flags.bits() & BACKGROUND == 0 {
                    colours[usize::from(self.sprite.header.transparent_index)] = [0; 4];
                }
                read(&mut rgba[..count])?;
                widen(&mut rgba, |[index]| colours[usize::from(index)]);
            }
            ColorDepth::Unknown(_) => return Err(ImageError::Aseprite),
        }
        Ok(rgba)
    }

    fn lay_tiles(
        &self,
        tileset: &TilesetChunk,
        palette: &IndexedColours,
    ) -> Result<Vec<u8>, ImageError> {
        // The loader has the names of the two flips the wrong way round.
        let CelContent::CompressedTilemap {
            data,
            bitmask_tile_id: id_bits,
            bitmask_y_flip: x_flip,
            bitmask_x_flip: y_flip,
            bitmask_diagonal_flip: diagonal_flip,
            ..
        } = *self.content
        else {
            return Err(ImageError::Aseprite);
        };
        let Some(stored) = &tileset.tiles else {
            return Err(ImageError::ExternalTileset(self.layer.name.to_owned()));
        };
        let count = pixel_count(tileset) as usize;
        let strip = self.read_pixels(ZlibDecoder::new(stored.data), count, palette)?;
        let tile = to_size(tileset.width, tileset.height);
        let grid = self.size / tile;
        let mut tiles = vec![0; 4 * grid.element_product() as usize];
        ZlibDecoder::new(data)
            .read_exact(&mut tiles)
            .map_err(|_| ImageError::Aseprite)?;

        let pixel_at = |at: UVec2| {
            let cell = at / tile;
            let bits = u32::from_le_bytes(tiles.as_chunks().0[(cell.y * grid.x + cell.x) as usize]);
            let flips = BVec2::new(bits & x_flip != 0, bits & y_flip != 0);
            let mirrored = UVec2::select(flips, tile - 1 - at % tile, at % tile);
            let inner = if bits & diagonal_flip != 0 {
                mirrored.yx()
            } else {
                mirrored
            };
            if bits & id_bits >= tileset.number_of_tiles || inner.cmpge(tile).any() {
                return [0; 4];
            }
            strip.as_chunks().0[(((bits & id_bits) * tile.y + inner.y) * tile.x + inner.x) as usize]
        };
        let places = (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| UVec2::new(x, y)));
        let pixels: Vec<[u8; 4]> = places.map(pixel_at).collect();
        Ok(pixels.into_flattened())
    }
}

fn to_size(width: u16, height: u16) -> UVec2 {
    UVec2::new(width.into(), height.into())
}

/// A tileset's tiles are one picture, each below the last.
fn pixel_count(tileset: &TilesetChunk) -> u64 {
    u64::from(tileset.width) * u64::from(tileset.height) * u64::from(tileset.number_of_tiles)
}
