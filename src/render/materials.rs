//! The materials that stand in for the window's own shaders in a game.

use std::sync::{Arc, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::quads::{Batch, Style};
use crate::sim::params::sheet::RgbaImage;

/// The distance from the centre of the disc's texture to its edge, in radii of the disc.
pub const DISC_REACH: f32 = 1.125;
const DISC_PIXELS: u32 = 72;

struct Cached {
    style: Style,
    /// It is weak, so that the cache does not keep an old level's pictures alive.
    picture: Option<Weak<RgbaImage>>,
    material: Handle<ColorMaterial>,
}

#[derive(SystemParam)]
pub struct Materials<'w, 's> {
    cache: Local<'s, Vec<Cached>>,
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
}

impl Materials<'_, '_> {
    /// Makes the material the first time that a batch needs it.
    pub fn of(&mut self, batch: &Batch) -> Handle<ColorMaterial> {
        let picture = batch.picture.as_ref().map(Arc::downgrade);
        let address = picture.as_ref().map(Weak::as_ptr);
        for cached in &self.cache {
            if cached.style == batch.style && cached.picture.as_ref().map(Weak::as_ptr) == address {
                return cached.material.clone();
            }
        }
        self.cache
            .retain(|cached| cached.picture.as_ref().map(Weak::strong_count) != Some(0));
        let image = match (batch.style, batch.picture.as_deref()) {
            (Style::Disc, _) => Some(disc()),
            (Style::Tinted, Some(picture)) => Some(split_greys(picture)),
            (_, picture) => picture.map(|picture| pixel_art(picture.size, picture.rgba.clone())),
        };
        let texture = image.map(|image| self.images.add(image));
        let material = self.materials.add(ColorMaterial {
            texture,
            ..default()
        });
        self.cache.push(Cached {
            style: batch.style,
            picture,
            material: material.clone(),
        });
        material
    }
}

fn image(size: UVec2, rgba: Vec<u8>, format: TextureFormat, sampler: ImageSampler) -> Image {
    let size = Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    };
    let usage = RenderAssetUsages::RENDER_WORLD;
    let image = Image::new(size, TextureDimension::D2, rgba, format, usage);
    Image { sampler, ..image }
}

fn pixel_art(size: UVec2, rgba: Vec<u8>) -> Image {
    let format = TextureFormat::Rgba8UnormSrgb;
    image(size, rgba, format, ImageSampler::nearest())
}

/// A texture of twice the height, with the picture's greys in its top half and its other pixels
/// in the bottom half. One quad can then tint the greys, and a second draw the rest untinted.
fn split_greys(picture: &RgbaImage) -> Image {
    let mut rgba = Vec::new();
    for wants_greys in [true, false] {
        for &pixel in picture.rgba.as_chunks::<4>().0 {
            let is_grey = pixel[0] == pixel[2];
            rgba.extend(if is_grey == wants_greys {
                pixel
            } else {
                [0; 4]
            });
        }
    }
    pixel_art(picture.size * UVec2::new(1, 2), rgba)
}

/// A white ball, lit from the top left.
fn disc() -> Image {
    let pixel = 2.0 * DISC_REACH / DISC_PIXELS as f32;
    let rgba = (0..DISC_PIXELS * DISC_PIXELS).flat_map(|index| {
        let at = (UVec2::new(index % DISC_PIXELS, index / DISC_PIXELS).as_vec2() + 0.5) * pixel
            - DISC_REACH;
        let shade = 1.1 - 0.26 * at.distance_squared(Vec2::new(-0.35, 0.4));
        let cover = (1.0 - at.length()) / pixel + 0.5;
        [shade, shade, shade, cover].map(|share| (share.clamp(0.0, 1.0) * 255.0) as u8)
    });
    let size = UVec2::splat(DISC_PIXELS);
    let format = TextureFormat::Rgba8Unorm;
    image(size, rgba.collect(), format, ImageSampler::linear())
}
