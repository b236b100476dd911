//! PNG pictures.

use std::io::Cursor;
use std::path::Path;

use bevy::prelude::*;

use super::error::SceneError;
use super::files;
use crate::sim::limits::MAX_IMAGE_SIDE;
use crate::sim::sheet::Picture;

pub fn read(path: &Path) -> Result<Picture, SceneError> {
    decode(&files::read_bytes(path)?).map_err(|message| SceneError::new(path.display(), message))
}

pub fn check_size(size: UVec2) -> Result<(), String> {
    if size.max_element() > MAX_IMAGE_SIDE {
        return Err(format!(
            "a sheet of {} by {} pixels is over the limit of {MAX_IMAGE_SIDE} a side; split it up",
            size.x, size.y
        ));
    }
    Ok(())
}

pub fn decode(bytes: &[u8]) -> Result<Picture, String> {
    let damaged =
        |error: png::DecodingError| format!("this is not a readable PNG ({error}); export it again as PNG");
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let size = UVec2::from(decoder.read_header_info().map_err(damaged)?.size());
    check_size(size)?;

    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    let rgba = match frame.color_type {
        png::ColorType::GrayscaleAlpha => {
            pixels.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        }
        _ => pixels,
    };
    Ok(Picture { size, rgba })
}
