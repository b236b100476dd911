//! The colours of an indexed sprite, which any frame may change.

use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::scalars::dword;

use super::chunk::parsed;
use crate::import::image::error::ImageError;
use crate::import::image::pixels::from_rgb;

/// The offsets at which a palette chunk has its first index, its last index and its colours.
const FIRST_AT: usize = 4;
const LAST_AT: usize = 8;
const COLOURS_AT: usize = 20;

/// A palette chunk.
#[derive(Clone, Copy)]
pub enum PaletteChange<'a> {
    New(&'a [u8]),
    /// With the number that stands for a channel's full brightness.
    Old(&'a [u8], u16),
}

/// A pixel is one byte, so it cannot name any colour after these.
#[derive(Clone, Copy)]
pub struct IndexedColours(pub [[u8; 4]; 256]);

impl IndexedColours {
    pub const CLEAR: Self = Self([[0; 4]; 256]);

    /// An old chunk beside a new one is only there for old programs.
    pub fn apply(&mut self, changes: &[PaletteChange]) -> Result<(), ImageError> {
        let is_new = |change: &PaletteChange| matches!(change, PaletteChange::New(_));
        let has_new = changes.iter().any(is_new);
        for change in changes {
            match *change {
                PaletteChange::New(data) => self.apply_new(data)?,
                PaletteChange::Old(..) if has_new => {}
                PaletteChange::Old(data, brightest) => self.apply_old(data, brightest)?,
            }
        }
        Ok(())
    }

    fn apply_new(&mut self, data: &[u8]) -> Result<(), ImageError> {
        let mut entries = data.get(COLOURS_AT..).ok_or(ImageError::Aseprite)?;
        let first = parsed(dword(&data[FIRST_AT..]))?;
        let last = parsed(dword(&data[LAST_AT..]))?;
        for index in first..=last.min(u8::MAX.into()) {
            let (rest, entry) = parse_palette_entry(entries).map_err(|_| ImageError::Aseprite)?;
            let color = entry.color;
            self.0[index as usize] = [color.red, color.green, color.blue, color.alpha];
            entries = rest;
        }
        Ok(())
    }

    fn apply_old(&mut self, data: &[u8], brightest: u16) -> Result<(), ImageError> {
        let scaled = |level: u8| (u16::from(level).min(brightest) * 255 / brightest) as u8;
        let mut index = 0;
        for packet in parsed(parse_old_palette_chunk(data))?.packets {
            index += usize::from(packet.entries_to_skip);
            for (slot, colour) in self.0.iter_mut().skip(index).zip(&packet.colors) {
                *slot = from_rgb([colour.red, colour.green, colour.blue].map(scaled));
            }
            index += packet.colors.len();
        }
        Ok(())
    }
}
