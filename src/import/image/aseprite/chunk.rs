//! Takes the bytes of an Aseprite file apart.

use crate::import::image::error::ImageError;

/// What one of the loader's parsers has made, without the bytes that it left.
pub fn parsed<T, E>(result: Result<(&[u8], T), E>) -> Result<T, ImageError> {
    let (_, value) = result.map_err(|_| ImageError::Aseprite)?;
    Ok(value)
}

/// Takes a frame or a chunk off the front. Each has its length, its type, and then its data.
pub fn take_block<'a>(bytes: &mut &'a [u8]) -> Option<(u16, &'a [u8])> {
    let length = u32::from_le_bytes(*bytes.first_chunk()?);
    let block = bytes.split_off(..length as usize)?;
    let (block_type, data) = block.get(4..)?.split_first_chunk()?;
    Some((u16::from_le_bytes(*block_type), data))
}
