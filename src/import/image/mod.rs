//! Pictures: PNG, WebP, JPEG and Aseprite's own files. A file's first bytes tell which it is.

pub mod aseprite;
mod error;
mod pixels;

use std::io::Cursor;
use std::path::Path;

use bevy::prelude::*;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

pub use self::error::ImageError;
use self::pixels::{blank, from_grey, from_rgb, widen};
pub use self::pixels::{check_size, without_color};
use super::budget::ReadBudget;
use crate::files;
use crate::sim::params::sheet::RgbaImage;

/// The extensions of the pictures that have no frames of their own.
pub const EXTENSIONS: [&str; 4] = ["png", "webp", "jpg", "jpeg"];
/// Each scan of a progressive JPEG visits every pixel. Encoders write about ten.
const MOST_JPEG_SCANS: usize = 32;

pub fn is_picture_file(path: &Path) -> bool {
    files::has_extension(path, &EXTENSIONS) || files::has_extension(path, &aseprite::EXTENSIONS)
}

/// Of a file that has several frames, this gives the first.
pub fn decode(bytes: &[u8], budget: &ReadBudget) -> Result<RgbaImage, ImageError> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => from_png(bytes, budget),
        _ if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP") => {
            from_webp(bytes, budget)
        }
        [0xFF, 0xD8, ..] => from_jpeg(bytes, budget),
        [_, _, _, _, 0xE0, 0xA5, ..] => aseprite::first_frame(bytes, budget),
        _ => Err(ImageError::UnknownFormat),
    }
}

fn from_png(bytes: &[u8], budget: &ReadBudget) -> Result<RgbaImage, ImageError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(
        png::Transformations::normalize_to_color8() | png::Transformations::ALPHA,
    );
    // These may be compressed, and are of no use here.
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut picture = blank(decoder.read_header_info()?.size().into(), budget)?;
    let frame = decoder.read_info()?.next_frame(&mut picture.rgba)?;
    if frame.color_type == png::ColorType::GrayscaleAlpha {
        widen(&mut picture.rgba, from_grey);
    }
    Ok(picture)
}

fn from_webp(bytes: &[u8], budget: &ReadBudget) -> Result<RgbaImage, ImageError> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes))?;
    let mut picture = blank(decoder.dimensions().into(), budget)?;
    if decoder.has_alpha() {
        decoder.read_image(&mut picture.rgba)?;
    } else {
        let length = picture.rgba.len() / 4 * 3;
        decoder.read_image(&mut picture.rgba[..length])?;
        widen(&mut picture.rgba, from_rgb);
    }
    Ok(picture)
}

fn from_jpeg(bytes: &[u8], budget: &ReadBudget) -> Result<RgbaImage, ImageError> {
    let options = DecoderOptions::default()
        .jpeg_set_out_colorspace(ColorSpace::RGB)
        .jpeg_set_max_scans(MOST_JPEG_SCANS)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into());
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    let info = decoder.info().ok_or(ImageError::UnknownFormat)?;
    let mut picture = blank(UVec2::new(info.width.into(), info.height.into()), budget)?;
    decoder.decode_into(&mut picture.rgba)?;
    widen(&mut picture.rgba, from_rgb);
    Ok(picture)
}

#[cfg(test)]
mod tests {
    use super::*;

    const JPEG: &[u8] = include_bytes!("../../../tests/fixtures/halves.jpg");
    const GREY_JPEG: &[u8] = include_bytes!("../../../tests/fixtures/halves-grey.jpg");
    const LOSSY_WEBP: &[u8] = include_bytes!("../../../tests/fixtures/halves.webp");

    #[test]
    fn each_lossy_format_gives_the_colours_of_its_left_and_right_half() {
        let coloured = [[200, 40, 40, 255], [40, 40, 200, 255]];
        let grey = [[88, 88, 88, 255], [58, 58, 58, 255]];
        for (bytes, halves) in [(JPEG, coloured), (LOSSY_WEBP, coloured), (GREY_JPEG, grey)] {
            let picture = decode(bytes, &default()).unwrap();
            assert_eq!(picture.size, UVec2::new(32, 16));
            let pixels = picture.rgba.as_chunks::<4>().0;
            for (pixel, wanted) in [pixels[0], pixels[32 * 16 - 1]].into_iter().zip(halves) {
                let is_near = |channel: usize| pixel[channel].abs_diff(wanted[channel]) < 6;
                assert!((0..4).all(is_near), "{pixel:?}");
            }
        }
    }

    #[test]
    fn a_webp_picture_keeps_its_transparency() {
        let rgba = [1, 2, 3, 4, 250, 251, 252, 253];
        let mut bytes = Vec::new();
        image_webp::WebPEncoder::new(&mut bytes)
            .encode(&rgba, 2, 1, image_webp::ColorType::Rgba8)
            .unwrap();
        assert_eq!(decode(&bytes, &default()).unwrap().rgba, rgba);
    }

    #[test]
    fn a_damaged_picture_is_refused_or_has_all_its_pixels() {
        for whole in [JPEG, GREY_JPEG, LOSSY_WEBP] {
            for place in 0..whole.len() {
                let mut changed = whole.to_vec();
                changed[place] ^= 0x05;
                let decoded = [&changed, &whole[..place]].map(|bytes| decode(bytes, &default()));
                for RgbaImage { size, rgba } in decoded.into_iter().flatten() {
                    assert_eq!(rgba.len(), 4 * size.element_product() as usize);
                }
            }
        }
    }
}
