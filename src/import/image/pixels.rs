//! Makes and converts buffers of pixels, within the limits.

use bevy::prelude::UVec2;

use super::error::ImageError;
use crate::import::budget::{ReadBudget, ReadCost};
use crate::sim::limits::MAX_IMAGE_SIDE;
use crate::sim::params::sheet::RgbaImage;

pub fn check_size(size: UVec2) -> Result<(), ImageError> {
    if size.max_element() > MAX_IMAGE_SIDE {
        Err(ImageError::TooLarge(size))
    } else {
        Ok(())
    }
}

/// A transparent picture, once the limits have allowed it.
pub fn blank(size: UVec2, budget: &ReadBudget) -> Result<RgbaImage, ImageError> {
    check_size(size)?;
    if size.min_element() == 0 {
        return Err(ImageError::Empty);
    }
    budget.spend(ReadCost::Pixels, size.element_product().into())?;
    Ok(RgbaImage {
        size,
        rgba: vec![0; 4 * size.element_product() as usize],
    })
}

/// A copy in which one colour is transparent.
pub fn without_color(
    picture: &RgbaImage,
    color: [u8; 3],
    budget: &ReadBudget,
) -> Result<RgbaImage, ImageError> {
    let mut copy = blank(picture.size, budget)?;
    copy.rgba.copy_from_slice(&picture.rgba);
    for pixel in copy.rgba.chunks_mut(4).filter(|pixel| pixel[..3] == color) {
        pixel[3] = 0;
    }
    Ok(copy)
}

/// Spreads pixels of `N` bytes, which are at the start of the buffer, over all of it as RGBA.
pub fn widen<const N: usize>(buffer: &mut [u8], to_rgba: impl Fn([u8; N]) -> [u8; 4]) {
    // From the end, so that no pixel is overwritten before it is read.
    for index in (0..buffer.len() / 4).rev() {
        let pixel = to_rgba(std::array::from_fn(|byte| buffer[N * index + byte]));
        buffer[4 * index..][..4].copy_from_slice(&pixel);
    }
}

pub fn from_grey([grey, alpha]: [u8; 2]) -> [u8; 4] {
    [grey, grey, grey, alpha]
}

pub fn from_rgb([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 255]
}
