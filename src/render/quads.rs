//! Quads gathered into a few batches, one draw call each.

use std::sync::Arc;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use ecolor::Color32;

use crate::sim::params::sheet::RgbaImage;

/// How a batch is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Flat,
    /// Flat, with any transparency. That costs a software renderer much more.
    Translucent,
    Disc,
    /// A picture with any transparency.
    Picture,
    /// Pictures in three of Tiled's blend modes.
    Added,
    Multiplied,
    Screened,
    /// A picture whose pixels are there or not, and whose greys take the colour.
    Tinted,
    /// One vertex and one pixel, for what is too small to have a shape.
    Dot,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 2],
    /// Pixels of the picture, or for a disc, radii from its centre.
    pub uv: [f32; 2],
    pub color: [u8; 4],
}

pub struct Batch {
    pub style: Style,
    pub picture: Option<Arc<RgbaImage>>,
    pub vertices: Vec<Vertex>,
}

pub struct Quads {
    pub batches: Vec<Batch>,
    /// Batches before this one are closed, so that what comes later is drawn over them.
    open_from: usize,
    /// The arena point that a vertex counts from, and its units to an arena pixel.
    origin: Vec2,
    scale: Vec2,
    /// What lies outside this part of the arena may be left out.
    pub visible: Rect,
    /// Display pixels to an arena pixel.
    pub pixel_scale: f32,
}

/// The bottom left, bottom right, top right and top left.
#[inline]
pub fn corners(area: Rect) -> [Vec2; 4] {
    [
        area.min,
        Vec2::new(area.max.x, area.min.y),
        area.max,
        Vec2::new(area.min.x, area.max.y),
    ]
}

impl Quads {
    /// With vertices in the arena's own pixels.
    pub fn new(visible: Rect, pixel_scale: f32) -> Self {
        Self {
            batches: Vec::new(),
            open_from: 0,
            origin: Vec2::ZERO,
            scale: Vec2::ONE,
            visible,
            pixel_scale,
        }
    }

    pub fn projected(self, origin: Vec2, scale: Vec2) -> Self {
        Self {
            origin,
            scale,
            ..self
        }
    }

    pub fn begin_layer(&mut self) {
        self.open_from = self.batches.len();
    }

    #[inline]
    fn batch(&mut self, style: Style, picture: Option<&Arc<RgbaImage>>) -> &mut Vec<Vertex> {
        let is_it = |batch: &Batch| {
            batch.style == style
                && batch.picture.as_ref().map(Arc::as_ptr) == picture.map(Arc::as_ptr)
        };
        let place = self.batches[self.open_from..]
            .iter()
            .rposition(is_it)
            .map_or(self.batches.len(), |place| self.open_from + place);
        if place == self.batches.len() {
            self.batches.push(Batch {
                style,
                picture: picture.cloned(),
                vertices: Vec::new(),
            });
        }
        &mut self.batches[place].vertices
    }

    #[inline]
    fn vertex(&self, point: Vec2, uv: Vec2, color: Color32) -> Vertex {
        Vertex {
            position: ((point - self.origin) * self.scale).into(),
            uv: uv.into(),
            color: color.to_array(),
        }
    }

    #[inline]
    fn quad(
        &mut self,
        style: Style,
        picture: Option<&Arc<RgbaImage>>,
        points: [Vec2; 4],
        uvs: [Vec2; 4],
        color: Color32,
    ) {
        let vertices: [Vertex; 4] =
            std::array::from_fn(|corner| self.vertex(points[corner], uvs[corner], color));
        self.batch(style, picture).extend_from_slice(&vertices);
    }

    pub fn translucent(&mut self, points: [Vec2; 4], color: Color32) {
        self.quad(Style::Translucent, None, points, [Vec2::ZERO; 4], color);
    }

    pub fn flat(&mut self, points: [Vec2; 4], color: Color32) {
        self.quad(Style::Flat, None, points, [Vec2::ZERO; 4], color);
    }

    #[inline]
    pub fn dot(&mut self, point: Vec2, color: Color32) {
        let vertex = self.vertex(point, Vec2::ZERO, color);
        self.batch(Style::Dot, None).push(vertex);
    }

    #[inline]
    pub fn ellipse(&mut self, area: Rect, color: Color32) {
        let rim = 0.5 / self.pixel_scale;
        let (drawn, reach) = (
            Rect {
                min: area.min - rim,
                max: area.max + rim,
            },
            1.0 + rim / area.half_size(),
        );
        self.quad(
            Style::Disc,
            None,
            corners(drawn),
            corners(Rect {
                min: -reach,
                max: reach,
            }),
            color,
        );
    }

    /// `pixels` are the picture's, at each of the `points`.
    #[inline]
    pub fn picture(
        &mut self,
        style: Style,
        picture: &Arc<RgbaImage>,
        points: [Vec2; 4],
        pixels: [Vec2; 4],
        color: Color32,
    ) {
        // Staying a hair inside the edges keeps rounding from reaching a neighbouring frame.
        let middle = pixels[0].midpoint(pixels[2]);
        let inset = pixels.map(|pixel| pixel + (middle - pixel).signum() * 0.02);
        self.quad(style, Some(picture), points, inset, color);
    }
}
