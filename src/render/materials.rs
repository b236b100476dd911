//! The materials that stand in for the window's own shaders in a game.

use std::sync::{Arc, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::quads::{Batch, Style};
use crate::sim::params::sheet::RgbaImage;

/// Radii from its centre to the edge of the disc's texture.
pub const DISC_REACH: f32 = 1.125;
const DISC_PIXELS: u32 = 72;

struct Made {
    style: Style,
    picture: Option<Weak<RgbaImage>>,
    material: Handle<ColorMaterial>,
}

#[derive(SystemParam)]
pub struct Materials<'w, 's> {
    made: Local<'s, Vec<Made>>,
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
}

impl Materials<'_, '_> {
    /// Makes the material the first time that a batch needs it.
    pub fn of(&mut self, batch: &Batch) -> Handle<ColorMaterial> {
        let wanted = (batch.style, batch.picture.as_ref().map(Arc::as_ptr));
        if let Some(made) = self
            .made
            .iter()
            .find(|made| (made.style, made.picture.as_ref().map(Weak::as_ptr)) == wanted)
        {
            return made.material.clone();
        }
        self.made.retain(|made| {
            made.picture
                .as_ref()
                .is_none_or(|picture| picture.strong_count() > 0)
        });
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
        let picture = batch.picture.as_ref().map(Arc::downgrade);
        self.made.push(Made {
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
    Image {
        sampler,
        ..Image::new(
            size,
            TextureDimension::D2,
            rgba,
            format,
            RenderAssetUsages::RENDER_WORLD,
        )
    }
}

fn pixel_art(size: UVec2, rgba: Vec<u8>) -> Image {
    image(
        size,
        rgba,
        TextureFormat::Rgba8UnormSrgb,
        ImageSampler::nearest(),
    )
}

/// The picture's greys above the rest of it, so that one quad can tint them and another leave the rest.
fn split_greys(picture: &RgbaImage) -> Image {
    let pixels = picture.rgba.as_chunks::<4>().0;
    let half = |of_greys: bool| {
        pixels.iter().flat_map(move |&own| {
            if (own[0] == own[2]) == of_greys {
                own
            } else {
                [0; 4]
            }
        })
    };
    pixel_art(
        picture.size * UVec2::new(1, 2),
        half(true).chain(half(false)).collect(),
    )
}

/// A white ball, lit from the top left.
fn disc() -> Image {
    let pixel = 2.0 * DISC_REACH / DISC_PIXELS as f32;
    let rgba = (0..DISC_PIXELS * DISC_PIXELS).flat_map(|index| {
        let at = (UVec2::new(index % DISC_PIXELS, index / DISC_PIXELS).as_vec2() + 0.5) * pixel
            - DISC_REACH;
        let (shade, cover) = (
            1.1 - 0.26 * at.distance_squared(Vec2::new(-0.35, 0.4)),
            (1.0 - at.length()) / pixel + 0.5,
        );
        [shade, shade, shade, cover].map(|share| (share.clamp(0.0, 1.0) * 255.0) as u8)
    });
    image(
        UVec2::splat(DISC_PIXELS),
        rgba.collect(),
        TextureFormat::Rgba8Unorm,
        ImageSampler::linear(),
    )
}
