//! Aseprite's own files. The visible layers of each frame are flattened into one picture.

use std::sync::Arc;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::raw_file::parse_raw_file;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use bevy::prelude::*;
use thiserror::Error;

use crate::scene::image::{self, ImageError};
use crate::sim::limits::MAX_IMAGE_SIDE;
use crate::sim::params::sheet::{Clip, RgbaImage, Sheet, SpriteFrame};

/// In all the cels of all the frames, which bounds the time to flatten them.
const MOST_PIXELS: u64 = 4 * MAX_IMAGE_SIDE as u64 * MAX_IMAGE_SIDE as u64;
/// A layer's flag for a picture that is only there to be traced.
const REFERENCE: u16 = 64;

#[derive(Debug, Error)]
pub enum AsepriteError {
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error("this is not a readable Aseprite file; save it again from Aseprite")]
    Damaged,
    #[error("the layer `{0}` is a tilemap; convert it to a plain layer, or use File > Export Sprite Sheet")]
    Tilemap(String),
    #[error("the layer `{0}` has a blend mode that is not known here; use File > Export Sprite Sheet")]
    BlendMode(String),
    #[error(
        "its layers have over the limit of {MOST_PIXELS} pixels in all; flatten them, or use fewer frames"
    )]
    TooManyPixels,
}

/// Refuses all that the loader would panic on.
fn check(bytes: &[u8]) -> Result<(), AsepriteError> {
    let file = parse_raw_file(bytes).map_err(|_| AsepriteError::Damaged)?;
    let chunks = || file.frames.iter().flat_map(|frame| &frame.chunks);
    let layers = chunks().filter(|chunk| matches!(chunk, Chunk::Layer(_))).count();
    for chunk in chunks() {
        match chunk {
            Chunk::Layer(layer) if layer.layer_type == LayerType::Tilemap => {
                return Err(AsepriteError::Tilemap(layer.name.to_owned()));
            }
            Chunk::Layer(layer) if matches!(layer.blend_mode, BlendMode::Unknown(_)) => {
                return Err(AsepriteError::BlendMode(layer.name.to_owned()));
            }
            Chunk::Layer(layer) if !matches!(layer.layer_type, LayerType::Normal | LayerType::Group) => {
                return Err(AsepriteError::Damaged);
            }
            Chunk::Cel(cel) if usize::from(cel.layer_index) >= layers => return Err(AsepriteError::Damaged),
            Chunk::Cel(cel) if let CelContent::Image(picture) = &cel.content => {
                image::check_size(UVec2::new(picture.width.into(), picture.height.into()))?;
                let is_copied = !picture.compressed && file.header.color_depth == ColorDepth::Rgba;
                if is_copied
                    && picture.data.len() != 4 * usize::from(picture.width) * usize::from(picture.height)
                {
                    return Err(AsepriteError::Damaged);
                }
            }
            _ => {}
        }
    }
    if layers * file.frames.len() > MAX_IMAGE_SIDE.pow(2) as usize / 64 {
        Err(AsepriteError::TooManyPixels)
    } else {
        Ok(())
    }
}

/// Each layer that is visible, in groups that all are.
fn shown_layers(file: &AsepriteFile) -> LayerSelection {
    let mut groups: Vec<bool> = Vec::new();
    let shown = file.file.layers.iter().zip(&file.layers).map(|(chunk, layer)| {
        groups.truncate(chunk.child_level.into());
        let is_shown = layer.visible && chunk.flags.bits() & REFERENCE == 0 && groups.last() != Some(&false);
        groups.push(is_shown);
        is_shown
    });
    LayerSelection::Mask(shown.collect())
}

pub fn read(bytes: &[u8], sheet: &mut Sheet) -> Result<(), AsepriteError> {
    check(bytes)?;
    let mut file = AsepriteFile::load(bytes).map_err(|_| AsepriteError::Damaged)?;
    let (cell, count) = (UVec2::new(file.size().0.into(), file.size().1.into()), file.frames.len() as u32);
    if cell.min_element() == 0 || count == 0 {
        return Err(AsepriteError::Damaged);
    }
    let columns = ((count as f32 * cell.y as f32 / cell.x as f32).sqrt().ceil() as u32).clamp(1, count);
    let grid = UVec2::new(columns, count.div_ceil(columns));
    let size = grid.saturating_mul(cell);
    image::check_size(size)?;
    let cels = file.frames.iter().flat_map(|frame| &frame.cels);
    if cels.map(|cel| u64::from(cel.size.0) * u64::from(cel.size.1)).sum::<u64>() > MOST_PIXELS {
        return Err(AsepriteError::TooManyPixels);
    }
    for (index, picture) in file.images.iter().enumerate() {
        let mut pixels = vec![0; 4 * usize::from(picture.width) * usize::from(picture.height)];
        file.load_image(index, &mut pixels).map_err(|_| AsepriteError::Damaged)?;
    }

    let (shown, mut rgba) = (shown_layers(&file), vec![0; 4 * size.element_product() as usize]);
    for index in 0..count {
        // The loader knows of a layer's opacity, and not of a cel's.
        for ((layer, chunk), cel) in
            file.layers.iter_mut().zip(&file.file.layers).zip(&file.file.frames[index as usize].cels)
        {
            layer.opacity =
                (u16::from(chunk.opacity) * cel.as_ref().map_or(255, |cel| cel.opacity.into()) / 255) as u8;
        }
        let mut pixels = vec![0; 4 * cell.element_product() as usize];
        file.render_frame(index as usize, &mut pixels, &shown).map_err(|_| AsepriteError::Damaged)?;
        let corner = UVec2::new(index % columns, index / columns) * cell;
        for (row, y) in pixels.chunks(4 * cell.x as usize).zip(corner.y..) {
            rgba[4 * (y * size.x + corner.x) as usize..][..row.len()].copy_from_slice(row);
        }
        let seconds = Some(f32::from(file.frames[index as usize].duration.max(1)) / 1000.0);
        sheet.frames.push(SpriteFrame { seconds, ..SpriteFrame::in_grid(size.as_vec2(), grid, index) });
    }
    sheet.image = Some(Arc::new(RgbaImage { size, rgba }));

    for tag in file.tags.iter().filter(|tag| !tag.range.is_empty() && u32::from(*tag.range.start()) < count) {
        let clip = Clip {
            from: (*tag.range.start()).into(),
            to: u32::from(*tag.range.end()).min(count - 1),
            reversed: matches!(
                tag.direction,
                AnimationDirection::Reverse | AnimationDirection::PingPongReverse
            ),
            ping_pong: matches!(
                tag.direction,
                AnimationDirection::PingPong | AnimationDirection::PingPongReverse
            ),
            repeat: tag.repeat.unwrap_or(0).into(),
        };
        sheet.tags.push((tag.name.clone(), clip));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Seed};

    const WALKER: &[u8] = include_bytes!("../../../tests/fixtures/walker.aseprite");

    fn sheet_of(bytes: &[u8]) -> Result<Sheet, AsepriteError> {
        let mut sheet = Sheet { frames: Vec::new(), tags: Vec::new(), ..Sheet::clone(&Sheet::runner()) };
        read(bytes, &mut sheet).map(|()| sheet)
    }

    /// Its body is red, green, and then the same green at half opacity. A hidden group has a blue layer over it.
    #[test]
    fn frames_have_their_visible_layers_their_durations_and_their_tags() {
        let sheet = sheet_of(WALKER).unwrap();
        let picture = sheet.image.unwrap();
        let pixel = |frame: &SpriteFrame| {
            picture.rgba.as_chunks::<4>().0
                [(frame.source.min.y * picture.size.x as f32 + frame.source.min.x) as usize]
        };
        assert_eq!(
            sheet.frames.iter().map(pixel).collect::<Vec<_>>(),
            [[255, 0, 0, 255], [0, 255, 0, 255], [0, 255, 0, 128]]
        );
        assert_eq!(
            sheet.frames.iter().map(|frame| frame.seconds.unwrap()).collect::<Vec<_>>(),
            [0.1, 0.05, 0.2]
        );
        assert_eq!(
            sheet.tags,
            [("Run".to_owned(), Clip { from: 1, to: 2, ping_pong: true, reversed: false, repeat: 2 })]
        );
    }

    #[test]
    fn no_mutation_makes_the_loader_panic() {
        let mut rng = BodyRng::new(Seed(1), BodyId(0), "mutations", 0);
        let mut refused = 0;
        for round in 0..6000 {
            let mut bytes = WALKER.to_vec();
            bytes[round % WALKER.len()] =
                [0, 1, 2, 3, 19, 255, (rng.unit() * 255.0) as u8][round / WALKER.len() % 7];
            bytes.truncate(if round % 50 == 0 { round % WALKER.len() } else { usize::MAX });
            refused += u32::from(sheet_of(&bytes).is_err());
        }
        assert!((300..5700).contains(&refused), "{refused}");
    }
}
