//! A plain PNG sheet, with the grid that cuts it into frames.

use std::sync::{Arc, Weak};

use bevy::prelude::Vec2;
use bevy_egui::egui::{
    self, Align2, Color32, ColorImage, FontId, Sense, Stroke, TextureHandle, TextureOptions, Ui,
};

use crate::sim::params::sheet::RgbaImage;

/// A larger picture is sampled down to this many pixels a side.
const MAX_TEXTURE_SIDE: u32 = 512;
const MAX_HEIGHT: f32 = 160.0;

pub fn show(ui: &mut Ui, picture: &Arc<RgbaImage>, grid: Vec2) {
    let size = picture.size.as_vec2();
    let shown = size * (Vec2::new(ui.available_width(), MAX_HEIGHT) / size).min_element();
    let (area, response) = ui.allocate_exact_size(egui::vec2(shown.x, shown.y), Sense::hover());
    response.on_hover_text(
        "The sheet as the grid cuts it. Each pose lists its frames by these numbers.",
    );
    let painter = ui.painter_at(area.expand(1.0));
    painter.rect_filled(area, 0.0, Color32::from_gray(70));
    let whole = egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
    painter.image(texture(ui, picture).id(), area, whole, Color32::WHITE);

    let cell = shown / grid;
    let [columns, rows] = grid.as_uvec2().to_array();
    let corner =
        |column: u32, row: u32| area.min + egui::vec2(column as f32 * cell.x, row as f32 * cell.y);
    let warning = ui.visuals().warn_fg_color;
    if cell.min_element() >= 3.0 {
        let stroke = Stroke::new(1.0, warning);
        for column in 0..=columns {
            painter.vline(corner(column, 0).x, area.y_range(), stroke);
        }
        for row in 0..=rows {
            painter.hline(area.x_range(), corner(0, row).y, stroke);
        }
    }
    if cell.min_element() >= 16.0 {
        for number in 0..columns * rows {
            // The number is drawn twice, to give it a shadow.
            for (inset, color) in [(3.0, Color32::BLACK), (2.0, Color32::WHITE)] {
                let at = corner(number % columns, number / columns) + egui::Vec2::splat(inset);
                let font = FontId::proportional(11.0);
                painter.text(at, Align2::LEFT_TOP, number, font, color);
            }
        }
    }
    let frame = size / grid;
    if frame.fract() == Vec2::ZERO {
        ui.weak(format!("{} × {} px a frame", frame.x, frame.y));
    } else {
        let text = format!("{} × {} px does not divide by this grid", size.x, size.y);
        ui.colored_label(warning, text);
    }
}

/// The texture is cached until another picture is shown in this place.
fn texture(ui: &Ui, picture: &Arc<RgbaImage>) -> TextureHandle {
    let id = ui.id().with("sheet preview");
    let cached = ui.data(|data| data.get_temp::<(Weak<RgbaImage>, TextureHandle)>(id));
    if let Some((source, texture)) = cached
        && source.as_ptr() == Arc::as_ptr(picture)
    {
        return texture;
    }
    let stride = picture.size.max_element().div_ceil(MAX_TEXTURE_SIDE) as usize;
    let size = picture.size.to_array().map(|side| side as usize);
    let mut rgba: Vec<u8> = Vec::new();
    for row in picture.rgba.chunks(4 * size[0]).step_by(stride) {
        rgba.extend(row.chunks(4).step_by(stride).flatten());
    }
    let image = ColorImage::from_rgba_unmultiplied(size.map(|side| side.div_ceil(stride)), &rgba);
    let context = ui.ctx();
    let texture = context.load_texture("sheet preview", image, TextureOptions::NEAREST);
    ui.data_mut(|data| data.insert_temp(id, (Arc::downgrade(picture), texture.clone())));
    texture
}
