//! Quads gathered into a few batches, one draw call each.

use std::sync::Arc;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use ecolor::Color32;

use crate::sim::params::sheet::RgbaImage;
use crate::sim::terrain::outline::corners_of;

/// How a batch is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Flat,
    /// A flat colour that is blended, which costs a software renderer much more.
    Translucent,
    Disc,
    /// A picture with any transparency.
    Picture,
    /// Pictures in three of Tiled's blend modes.
    Added,
    Multiplied,
    Screened,
    /// A picture whose pixels are opaque or clear, and whose greys take the vertex colour.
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
    /// A vertex's position is `(point - origin) * scale`, for a point in the arena.
    origin: Vec2,
    scale: Vec2,
    /// What lies outside this part of the arena may be left out.
    pub visible: Rect,
    /// Display pixels per arena pixel.
    pub pixel_scale: f32,
}

impl Quads {
    /// The vertices are in the arena's own pixels, unless the quads are then `projected`.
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

    #[inline]
    pub fn is_visible(&self, area: Rect) -> bool {
        (area.max.cmpge(self.visible.min) & area.min.cmple(self.visible.max)).all()
    }

    pub fn begin_layer(&mut self) {
        self.open_from = self.batches.len();
    }

    #[inline]
    fn batch(&mut self, style: Style, picture: Option<&Arc<RgbaImage>>) -> &mut Vec<Vertex> {
        let picture_address = picture.map(Arc::as_ptr);
        let open = self.batches[self.open_from..].iter().rposition(|batch| {
            batch.style == style && batch.picture.as_ref().map(Arc::as_ptr) == picture_address
        });
        let index = open.map_or(self.batches.len(), |index| self.open_from + index);
        if open.is_none() {
            self.batches.push(Batch {
                style,
                picture: picture.cloned(),
                vertices: Vec::new(),
            });
        }
        &mut self.batches[index].vertices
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

    pub fn line(&mut self, [from, to]: [Vec2; 2], width: f32, color: Color32) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        self.translucent([from - side, to - side, to + side, from + side], color);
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
        // Half a display pixel is added all round, for the shader to soften the edge in.
        let rim = 0.5 / self.pixel_scale;
        let radii = 1.0 + rim / area.half_size();
        let uvs = corners_of(Rect::from_corners(-radii, radii));
        self.quad(Style::Disc, None, corners_of(area.inflate(rim)), uvs, color);
    }

    /// `pixels` gives the position in the picture for each of the `points`.
    #[inline]
    pub fn picture(
        &mut self,
        style: Style,
        picture: &Arc<RgbaImage>,
        points: [Vec2; 4],
        pixels: [Vec2; 4],
        color: Color32,
    ) {
        // Staying just inside the edges keeps rounding from reaching a neighbouring frame.
        let middle = pixels[0].midpoint(pixels[2]);
        let inset = pixels.map(|pixel| pixel + (middle - pixel).signum() * 0.02);
        self.quad(style, Some(picture), points, inset, color);
    }
}
