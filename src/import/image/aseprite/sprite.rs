//! The parts of an Aseprite file that decide how it looks.
//!
//! `aseprite_loader` parses each chunk. The walk through them is here, because the loader's own
//! gives up on a whole file for one chunk that it cannot take, such as a palette of 300 colours.

use std::collections::BTreeMap;

use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::tags::{Tag, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::header::{Header, parse_header};
use bevy::prelude::UVec2;

use super::chunk::{parsed, take_block};
use super::palette::PaletteChange;
use crate::import::image::error::ImageError;

const FRAME_MAGIC: u16 = 0xF1FA;
/// Bytes between a frame's magic number and its first chunk.
const FRAME_FIELDS: usize = 10;
/// A cel names its layer in 16 bits, and a tag its frames.
const MOST_PARTS: usize = u16::MAX as usize;

const OLD_PALETTE: u16 = 0x0004;
const OLD_PALETTE_OF_64_LEVELS: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const TILESET: u16 = 0x2023;

pub struct AsepriteSprite<'a> {
    pub header: Header,
    pub layers: Vec<LayerChunk<'a>>,
    pub frames: Vec<AsepriteFrame<'a>>,
    pub tags: Vec<Tag<'a>>,
    pub tilesets: BTreeMap<u32, TilesetChunk<'a>>,
}

pub struct AsepriteFrame<'a> {
    pub milliseconds: u16,
    /// By their layers' numbers.
    pub cels: BTreeMap<usize, CelChunk<'a>>,
    pub palette_changes: Vec<PaletteChange<'a>>,
}

impl<'a> AsepriteSprite<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, ImageError> {
        let (mut rest, header) = parse_header(bytes).map_err(|_| ImageError::Aseprite)?;
        if [header.width, header.height, header.frames].contains(&0) {
            return Err(ImageError::Aseprite);
        }
        let mut sprite = Self {
            header,
            layers: Vec::new(),
            frames: Vec::new(),
            tags: Vec::new(),
            tilesets: BTreeMap::new(),
        };
        for _ in 0..header.frames {
            let Some((FRAME_MAGIC, frame)) = take_block(&mut rest) else {
                return Err(ImageError::Aseprite);
            };
            sprite.add_frame(frame)?;
        }
        Ok(sprite)
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.header.width.into(), self.header.height.into())
    }

    fn add_frame(&mut self, bytes: &'a [u8]) -> Result<(), ImageError> {
        let (fields, mut chunks) = bytes
            .split_first_chunk::<FRAME_FIELDS>()
            .ok_or(ImageError::Aseprite)?;
        let milliseconds = match u16::from_le_bytes([fields[2], fields[3]]) {
            #[expect(
                deprecated,
                reason = "the oldest files have one duration for all their frames"
            )]
            0 => self.header.speed,
            own => own,
        };
        let mut frame = AsepriteFrame {
            milliseconds,
            cels: BTreeMap::new(),
            palette_changes: Vec::new(),
        };
        while !chunks.is_empty() {
            let (chunk_type, data) = take_block(&mut chunks).ok_or(ImageError::Aseprite)?;
            match chunk_type {
                LAYER => self.layers.push(parsed(parse_layer_chunk(data))?),
                CEL => {
                    let cel = parsed(parse_cel_chunk(data))?;
                    frame.cels.insert(cel.layer_index.into(), cel);
                }
                TAGS => self.tags.extend(parsed(parse_tags_chunk(data))?.tags),
                TILESET => {
                    let tileset = parsed(parse_tileset_chunk(data))?;
                    self.tilesets.insert(tileset.id, tileset);
                }
                PALETTE => frame.palette_changes.push(PaletteChange::New(data)),
                OLD_PALETTE => frame.palette_changes.push(PaletteChange::Old(data, 255)),
                OLD_PALETTE_OF_64_LEVELS => {
                    frame.palette_changes.push(PaletteChange::Old(data, 63))
                }
                _ => {}
            }
        }
        let has_stray_cel = frame.cels.keys().any(|layer| *layer >= self.layers.len());
        if has_stray_cel || self.layers.len().max(self.tags.len()) > MOST_PARTS {
            return Err(ImageError::Aseprite);
        }
        self.frames.push(frame);
        Ok(())
    }
}
