//! Lines at round numbers of the chosen unit, numbered along the left and the bottom.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, FontId, Stroke};

use crate::editor::viewport::painter::{Layer, WorldPainter, round_step};
use crate::editor::viewport::viewer::shows;
use crate::render::palette::FAINT;
use crate::scene::document::settings::Overlay;
use crate::sim::terrain::Edges;
use crate::widgets::number;

pub fn plugin(app: &mut App) {
    let paint_grid = paint_grid.run_if(shows(Overlay::Grid));
    app.add_systems(EguiPrimaryContextPass, paint_grid.in_set(Layer::Grid));
}

fn paint_grid(painter: WorldPainter) {
    let camera = painter.viewer.camera;
    let (unit, scale) = painter.viewer.unit();
    let mut area = camera.visible();
    if painter.stage.arena.edges != Edges::Open {
        area = area.intersect(painter.stage.arena.bounds());
    }
    let step = round_step(55.0 / camera.zoom * scale);
    // The place of the first number, which the other axis must keep clear of.
    let mut corner = egui::Rect::NOTHING;
    for axis in 0..2 {
        let first = (area.min[axis] * scale / step).ceil() as i64;
        let last = (area.max[axis] * scale / step).floor() as i64;
        for line in (first..=last).take(200) {
            let value = line as f32 * step;
            let mut ends = area;
            ends.min[axis] = value / scale;
            ends.max[axis] = value / scale;
            let color = FAINT.gamma_multiply(if line == 0 { 0.6 } else { 0.3 });
            painter.line(ends.min, ends.max, Stroke::new(1.0, color));

            // The corner has room for only one of the two axes' numbers.
            if axis == 0 || line > first {
                let mut text = number::short(value.into());
                if line == first + 1 {
                    text = format!("{text} {unit}");
                }
                let at = camera.to_screen(ends.min) + egui::vec2(3.0, -1.0);
                let font = FontId::proportional(11.0);
                let text = painter.egui.layout_no_wrap(text, font, FAINT);
                let place = Align2::LEFT_BOTTOM.anchor_size(at, text.size());
                if camera.area.contains_rect(place) && !corner.intersects(place) {
                    corner = if corner.is_negative() { place } else { corner };
                    painter.egui.reserve(place);
                    painter.egui.galley(place.min, text, FAINT);
                }
            }
        }
    }
}
