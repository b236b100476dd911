//! The camera: which part of the arena fills the room between the panels.

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2};

use crate::sim::limits::MAX_MAGNITUDE;
use crate::sim::terrain::Arena;

/// Screen points of space around a fitted arena.
const MARGIN: f32 = 6.0;

/// With fewer screen points than this, as on a phone, a chosen zoom is reduced to show as much.
const USUAL_ROOM: egui::Vec2 = egui::vec2(640.0, 400.0);

#[derive(Clone, Copy, Debug)]
pub struct ArenaCamera {
    /// In egui's points, so that the display's scale factor never matters.
    pub area: egui::Rect,
    pub centre: Vec2,
    /// Screen points to an arena pixel.
    pub zoom: f32,
    /// The zoom that the scene or the user has asked for, which a small screen reduces.
    pub chosen_zoom: f32,
    /// Shows the whole arena, until the user pans or zooms.
    pub fits: bool,
}

impl Default for ArenaCamera {
    fn default() -> Self {
        Self::with_zoom(None)
    }
}

impl ArenaCamera {
    pub fn with_zoom(zoom: Option<f32>) -> Self {
        Self {
            area: egui::Rect::ZERO,
            centre: Vec2::NAN,
            zoom: zoom.unwrap_or(1.0),
            chosen_zoom: zoom.unwrap_or(1.0),
            fits: zoom.is_none(),
        }
    }

    /// Fills this frame's screen area, with `followed` as near the middle as the arena allows.
    pub fn frame(
        &mut self,
        area: egui::Rect,
        arena: &Arena,
        followed: Option<Vec2>,
        pixels_per_point: f32,
    ) {
        self.area = area;
        if self.fits || self.centre.is_nan() {
            self.centre = arena.size / 2.0;
        }
        if self.fits {
            let room = (Vec2::new(area.width(), area.height()) - 2.0 * MARGIN).max(Vec2::ONE);
            let exact = (room / arena.size).min_element() * pixels_per_point;
            // Pixel art is crispest at a whole number, which is worth a slightly wider margin.
            let whole = exact.floor();
            let pixels = if whole > 0.85 * exact { whole } else { exact };
            self.zoom = pixels / pixels_per_point;
            self.chosen_zoom = self.zoom / self.reduction();
        } else {
            self.zoom = self.chosen_zoom * self.reduction();
        }
        let half = Vec2::new(area.width(), area.height()) / (2.0 * self.zoom);
        if let Some(point) = followed {
            self.centre = arena.keep_in_view(point, half);
        }
    }

    fn reduction(&self) -> f32 {
        (self.area.size() / USUAL_ROOM).min_elem().clamp(0.25, 1.0)
    }

    pub fn to_screen(self, point: Vec2) -> Pos2 {
        let offset = (point - self.centre) * self.zoom;
        self.area.center().round() + egui::vec2(offset.x, -offset.y)
    }

    pub fn to_world(self, point: Pos2) -> Vec2 {
        let offset = point - self.area.center().round();
        self.centre + Vec2::new(offset.x, -offset.y) / self.zoom
    }

    /// Rounds to hundredths of a pixel, which are plenty and keep a recording readable.
    pub fn to_rounded_world(self, point: Pos2) -> Vec2 {
        let limit = Vec2::splat(MAX_MAGNITUDE);
        (self.to_world(point).clamp(-limit, limit) * 100.0).round() / 100.0
    }

    pub fn to_screen_rect(self, area: Rect) -> egui::Rect {
        egui::Rect::from_two_pos(self.to_screen(area.min), self.to_screen(area.max))
    }

    pub fn visible(&self) -> Rect {
        Rect::from_corners(self.to_world(self.area.min), self.to_world(self.area.max))
    }

    pub fn pan(&mut self, drag: egui::Vec2) {
        self.centre -= Vec2::new(drag.x, -drag.y) / self.zoom;
        self.fits = false;
    }

    /// Zooms, and keeps what is under `anchor` there.
    pub fn zoom_by(&mut self, factor: f32, anchor: Pos2) {
        let held = self.to_world(anchor);
        self.chosen_zoom = (self.chosen_zoom * factor).clamp(1e-4, 64.0);
        self.zoom = self.chosen_zoom * self.reduction();
        self.centre += held - self.to_world(anchor);
        self.fits = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(width: f32, height: f32) -> ArenaCamera {
        let mut camera = ArenaCamera::default();
        let area = egui::Rect::from_min_size(Pos2::new(300.0, 0.0), egui::vec2(width, height));
        camera.frame(area, &Arena::default(), None, 1.0);
        camera
    }

    #[test]
    fn a_fitted_arena_lies_between_the_panels() {
        let camera = fitted(700.0, 650.0);
        let arena = camera.to_screen_rect(Rect::new(0.0, 0.0, 1280.0, 720.0));
        assert!(camera.area.contains_rect(arena));
        assert!(fitted(0.0, 0.0).to_world(Pos2::ZERO).is_finite());
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let mut camera = fitted(700.0, 650.0);
        let pointer = Pos2::new(412.0, 133.0);
        let before = camera.to_world(pointer);
        camera.zoom_by(2.5, pointer);
        assert!(camera.to_screen(before).distance(pointer) < 0.01);
    }
}
