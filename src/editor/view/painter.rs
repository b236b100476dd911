//! Lines, arrows and labels in arena coordinates.

use std::cell::RefCell;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Stroke, StrokeKind};

use super::Viewer;
use crate::render::palette;
use crate::sim::body::Shape;
use crate::sim::terrain::Arena;

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
pub fn round_step(least: f32) -> f32 {
    let decade = libm::exp10f(libm::log10f(least).floor());
    [1.0, 2.0, 5.0]
        .map(|factor| factor * decade)
        .into_iter()
        .find(|step| *step >= least)
        .unwrap_or(10.0 * decade)
}

pub struct WorldPainter<'a> {
    pub egui: &'a Painter,
    pub viewer: &'a Viewer,
    pub arena: &'a Arena,
    /// Where the labels so far are.
    pub plates: &'a RefCell<Vec<egui::Rect>>,
}

/// With more labels than this, the rest go where they fall.
const MOST_PLATES: usize = 200;

/// The nearest place to `wanted`, straight above or below it, that no other plate covers.
fn clear_of(plates: &[egui::Rect], wanted: egui::Rect, area: egui::Rect) -> egui::Rect {
    let is_clear = |place: &egui::Rect| {
        area.contains_rect(*place) && !plates.iter().any(|plate| plate.intersects(*place))
    };
    let beside = plates.iter().filter(|plate| {
        plate
            .expand2(egui::vec2(0.0, 3.0 * wanted.height()))
            .intersects(wanted)
    });
    let shifts = beside.flat_map(|plate| {
        [
            plate.top() - wanted.bottom() - 1.0,
            plate.bottom() - wanted.top() + 1.0,
        ]
    });
    let places = shifts
        .chain([0.0])
        .map(|shift| wanted.translate(egui::vec2(0.0, shift)));
    let gap = |place: &egui::Rect| (place.top() - wanted.top()).abs();
    places
        .filter(is_clear)
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        .unwrap_or(wanted)
}

impl WorldPainter<'_> {
    /// Far-off points are drawn in, so that a dashed line to one has a bounded number of dashes.
    pub fn screen(&self, point: Vec2) -> Pos2 {
        self.viewer
            .camera
            .area
            .expand(4000.0)
            .clamp(self.viewer.camera.to_screen(point))
    }

    pub fn line(&self, from: Vec2, to: Vec2, stroke: Stroke) {
        self.egui
            .line_segment([self.screen(from), self.screen(to)], stroke);
    }

    pub fn arrow(&self, from: Vec2, vector: Vec2, color: Color32) {
        let (tail, tip) = (self.screen(from), self.screen(from + vector));
        let length = tail.distance(tip);
        if length > 2.0 {
            let head = (tip - tail) / length * length.min(8.0);
            self.egui
                .line_segment([tail, tip - head * 0.8], Stroke::new(2.0, color));
            let points = vec![
                tip,
                tip - head + head.rot90() * 0.5,
                tip - head - head.rot90() * 0.5,
            ];
            self.egui
                .add(egui::Shape::convex_polygon(points, color, Stroke::NONE));
        }
    }

    /// Text on a dark plate, `nudge` screen points from `at`, kept on the screen and clear of other labels.
    pub fn label(
        &self,
        at: Vec2,
        nudge: [f32; 2],
        anchor: Align2,
        text: impl ToString,
        color: Color32,
    ) {
        let (area, point) = (self.viewer.camera.area, self.screen(at) + nudge.into());
        if !area.expand(30.0).contains(point) {
            return;
        }
        let text = self
            .egui
            .layout_no_wrap(text.to_string(), FontId::proportional(13.0), color);
        let wanted = anchor.anchor_size(point, text.size());
        let corner = wanted
            .min
            .min(area.max - text.size() - egui::vec2(4.0, 2.0))
            .max(area.min + egui::vec2(4.0, 2.0));
        let (margin, mut plates) = (egui::vec2(3.0, 1.0), self.plates.borrow_mut());
        let mut plate = egui::Rect::from_min_size(corner, text.size()).expand2(margin);
        if plates.len() < MOST_PLATES {
            plate = clear_of(&plates, plate, area);
            plates.push(plate);
        }
        self.egui
            .rect_filled(plate, 3.0, palette::SURROUND.gamma_multiply(0.9));
        self.egui.galley(plate.min + margin, text, color);
    }

    /// `margin` is in screen points.
    pub fn outline(&self, at: Vec2, shape: &Shape, margin: f32, stroke: Stroke) {
        let area = self
            .viewer
            .camera
            .to_screen_rect(Rect::from_center_half_size(at, shape.half_size()))
            .expand(margin);
        if shape.is_round() {
            self.egui
                .circle_stroke(area.center(), area.width() / 2.0, stroke);
        } else {
            self.egui.rect_stroke(area, 0.0, stroke, StrokeKind::Middle);
        }
    }

    /// A line through the points, broken where they pass a wrapped edge.
    pub fn path(&self, points: impl Iterator<Item = Vec2>, stroke: Stroke, is_dashed: bool) {
        let points: Vec<Vec2> = points.collect();
        for stretch in points.chunk_by(|a, b| self.arena.shortest(*b - *a) == *b - *a) {
            let mut line: Vec<Pos2> = stretch.iter().map(|point| self.screen(*point)).collect();
            line.dedup_by(|a, b| a.distance_sq(*b) < 1.0);
            if is_dashed {
                self.egui.extend(
                    egui::Shape::dashed_line(&line, stroke, 6.0, 5.0)
                        .into_iter()
                        .take(2_000),
                );
            } else {
                // Separate segments, because egui's mitred joins spike at a bounce.
                self.egui.extend(
                    line.windows(2)
                        .map(|ends| egui::Shape::line_segment([ends[0], ends[1]], stroke)),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_that_want_one_place_are_stacked_inside_the_arena() {
        let area = egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(300.0, 300.0));
        let (wanted, mut plates) = (
            egui::Rect::from_min_size(Pos2::new(50.0, 20.0), egui::vec2(60.0, 16.0)),
            Vec::new(),
        );
        for _ in 0..4 {
            plates.push(clear_of(&plates, wanted, area));
        }
        assert_eq!(
            plates.iter().map(egui::Rect::top).collect::<Vec<_>>(),
            [20.0, 3.0, 37.0, 54.0]
        );
    }
}
