//! An Aseprite file as a sheet: its frames in one picture, with their durations and tags.

use std::sync::Arc;

use aseprite_loader::binary::chunks::tags::AnimationDirection::{
    PingPong, PingPongReverse, Reverse,
};
use bevy::prelude::*;

use crate::import::budget::ReadBudget;
use crate::import::image::ImageError;
use crate::import::image::aseprite::render;
use crate::import::image::aseprite::sprite::AsepriteSprite;
use crate::sim::params::sheet::{Clip, Sheet, SpriteFrame};

pub fn read(bytes: &[u8], sheet: &mut Sheet, budget: &ReadBudget) -> Result<(), ImageError> {
    let sprite = AsepriteSprite::read(bytes)?;
    let cell = sprite.size().as_vec2();
    let count = sprite.frames.len() as u32;
    // The picture is made as near to a square as it can be.
    let columns = ((count as f32 * cell.y / cell.x).sqrt().ceil() as u32).clamp(1, count);
    let grid = UVec2::new(columns, count.div_ceil(columns));
    let picture = render::in_grid(&sprite, grid, budget)?;
    for (frame, index) in sprite.frames.iter().zip(0..) {
        let seconds = Some(f32::from(frame.milliseconds.max(1)) / 1000.0);
        sheet.frames.push(SpriteFrame {
            seconds,
            ..SpriteFrame::in_grid(picture.size.as_vec2(), grid, index)
        });
    }
    sheet.image = Some(Arc::new(picture));

    for tag in &sprite.tags {
        if tag.frames.is_empty() || u32::from(*tag.frames.start()) >= count {
            continue;
        }
        let clip = Clip {
            from: (*tag.frames.start()).into(),
            to: u32::from(*tag.frames.end()).min(count - 1),
            reversed: matches!(tag.animation_direction, Reverse | PingPongReverse),
            ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
            repeat: tag.animation_repeat.into(),
        };
        sheet.tags.push((tag.name.to_owned(), clip));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Seed};

    const WALKER: &[u8] = include_bytes!("../../../tests/fixtures/walker.aseprite");

    fn sheet_of(bytes: &[u8]) -> Result<Sheet, ImageError> {
        let mut sheet = Sheet {
            listed: Vec::new(),
            frames: Vec::new(),
            tags: Vec::new(),
            ..Sheet::clone(&Sheet::runner())
        };
        read(bytes, &mut sheet, &default()).map(|()| sheet)
    }

    /// The walker is red, green, and then half as opaque. A hidden group has a blue layer over it.
    #[test]
    fn frames_have_their_visible_layers_their_durations_and_their_tags() {
        let sheet = sheet_of(WALKER).unwrap();
        let picture = sheet.image.unwrap();
        let pixel = |frame: &SpriteFrame| {
            picture.rgba.as_chunks::<4>().0
                [(frame.source.min.y * picture.size.x as f32 + frame.source.min.x) as usize]
        };
        let pixels: Vec<_> = sheet.frames.iter().map(pixel).collect();
        assert_eq!(
            pixels,
            [[255, 0, 0, 255], [0, 255, 0, 255], [0, 255, 0, 128]]
        );
        let seconds: Vec<_> = sheet.frames.iter().map(|frame| frame.seconds).collect();
        assert_eq!(seconds, [0.1, 0.05, 0.2].map(Some));
        let run = Clip {
            from: 1,
            to: 2,
            ping_pong: true,
            reversed: false,
            repeat: 2,
        };
        assert_eq!(sheet.tags, [("Run".to_owned(), run)]);
    }

    #[test]
    fn no_mutation_makes_the_loader_panic() {
        let mut rng = BodyRng::new(Seed(1), BodyId(0), "mutations", 0);
        let mut refused = 0;
        for round in 0..6000 {
            let mut bytes = WALKER.to_vec();
            bytes[round % WALKER.len()] =
                [0, 1, 2, 3, 19, 255, (rng.unit() * 255.0) as u8][round / WALKER.len() % 7];
            if round % 50 == 0 {
                bytes.truncate(round % WALKER.len());
            }
            refused += u32::from(sheet_of(&bytes).is_err());
        }
        assert!((300..5700).contains(&refused), "{refused}");
    }
}
