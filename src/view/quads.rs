//! Quads gathered into a few batches, one draw call each.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Painter};
use bevy_egui::render::EguiBevyPaintCallback;
use bytemuck::{Pod, Zeroable};

use super::gpu::DrawBatches;
use super::lens::Lens;
use crate::sim::sheet::Picture;

/// Each is a fragment shader in `quads.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Flat,
    Disc,
    /// A picture with any transparency.
    Picture,
    /// A picture whose pixels are there or not, and whose greys take the colour.
    Tinted,
    /// One vertex and one pixel, for what is too small to have a shape.
    Dot,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In clip space.
    position: [f32; 2],
    uv: [f32; 2],
    color: [u8; 4],
}

pub struct Batch {
    pub style: Style,
    pub picture: Option<Arc<Picture>>,
    pub vertices: Vec<Vertex>,
}

pub struct Quads {
    batches: Vec<Batch>,
    /// Batches before this one are closed, so that what comes later is drawn over them.
    open_from: usize,
    area: egui::Rect,
    /// The arena point in the middle of the area.
    centre: Vec2,
    to_clip: Vec2,
    /// Display pixels to an arena pixel.
    pub sharpness: f32,
}

/// The bottom left, bottom right, top right and top left.
#[inline]
pub fn corners(area: Rect) -> [Vec2; 4] {
    [area.min, Vec2::new(area.max.x, area.min.y), area.max, Vec2::new(area.min.x, area.max.y)]
}

impl Quads {
    pub fn new(lens: &Lens, pixels_per_point: f32) -> Self {
        // The viewport is whole pixels, so the scale must be worked out from those.
        let area = egui::emath::GuiRounding::round_to_pixels(lens.area, pixels_per_point);
        let to_clip = 2.0 * lens.zoom / Vec2::new(area.width(), area.height()).max(Vec2::ONE);
        Self {
            batches: Vec::new(),
            open_from: 0,
            area,
            centre: lens.to_world(area.center()),
            to_clip,
            sharpness: lens.zoom * pixels_per_point,
        }
    }

    pub fn begin_layer(&mut self) {
        self.open_from = self.batches.len();
    }

    #[inline]
    fn batch(&mut self, style: Style, picture: Option<&Arc<Picture>>) -> &mut Vec<Vertex> {
        let is_it = |batch: &Batch| {
            batch.style == style && batch.picture.as_ref().map(Arc::as_ptr) == picture.map(Arc::as_ptr)
        };
        let place = self.batches[self.open_from..]
            .iter()
            .rposition(is_it)
            .map_or(self.batches.len(), |place| self.open_from + place);
        if place == self.batches.len() {
            self.batches.push(Batch { style, picture: picture.cloned(), vertices: Vec::new() });
        }
        &mut self.batches[place].vertices
    }

    #[inline]
    fn vertex(&self, point: Vec2, uv: Vec2, color: Color32) -> Vertex {
        Vertex {
            position: ((point - self.centre) * self.to_clip).into(),
            uv: uv.into(),
            color: color.to_array(),
        }
    }

    #[inline]
    fn quad(
        &mut self,
        style: Style,
        picture: Option<&Arc<Picture>>,
        points: [Vec2; 4],
        uvs: [Vec2; 4],
        color: Color32,
    ) {
        let vertices: [Vertex; 4] =
            std::array::from_fn(|corner| self.vertex(points[corner], uvs[corner], color));
        self.batch(style, picture).extend_from_slice(&vertices);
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
    pub fn disc(&mut self, centre: Vec2, radius: f32, color: Color32) {
        let reach = radius + 0.5 / self.sharpness;
        let uvs = corners(Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(reach / radius)));
        self.quad(
            Style::Disc,
            None,
            corners(Rect::from_center_half_size(centre, Vec2::splat(reach))),
            uvs,
            color,
        );
    }

    /// `pixels` are the picture's, at each of the `points`.
    #[inline]
    pub fn picture(
        &mut self,
        style: Style,
        picture: &Arc<Picture>,
        points: [Vec2; 4],
        pixels: [Vec2; 4],
        color: Color32,
    ) {
        // Drawing in a hair from the edges keeps rounding from reaching a neighbouring drawing.
        let middle = pixels[0].midpoint(pixels[2]);
        let inset = pixels.map(|pixel| pixel + (middle - pixel).signum() * 0.02);
        self.quad(style, Some(picture), points, inset, color);
    }

    pub fn paint(self, painter: &Painter) {
        if !self.batches.is_empty() && self.area.is_positive() {
            painter.add(EguiBevyPaintCallback::new_paint_callback(self.area, DrawBatches::new(self.batches)));
        }
    }
}
