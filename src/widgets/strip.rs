//! A plain PNG sheet, with the grid that cuts it into frames.

use std::sync::{Arc, Weak};

use bevy::prelude::{UVec2, Vec2};
use bevy_egui::egui::{
    self, Align2, Color32, ColorImage, FontId, Sense, Stroke, TextureHandle, TextureOptions, Ui,
};

use crate::sim::params::sheet::RgbaImage;

/// Pixels along a side of the preview's texture.
const LARGEST: u32 = 512;
const TALLEST: f32 = 160.0;

pub fn show(ui: &mut Ui, picture: &Arc<RgbaImage>, grid: Vec2) {
    let size = picture.size.as_vec2();
    let shown = size * (Vec2::new(ui.available_width(), TALLEST) / size).min_element();
    let (area, response) = ui.allocate_exact_size(egui::vec2(shown.x, shown.y), Sense::hover());
    response.on_hover_text("The sheet as `grid` cuts it. A tag names frames by these numbers.");
    let painter = ui.painter_at(area.expand(1.0));
    painter.rect_filled(area, 0.0, Color32::from_gray(70));
    painter.image(
        texture(ui, picture).id(),
        area,
        egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
        Color32::WHITE,
    );

    let (cell, stroke) = (shown / grid, Stroke::new(1.0, ui.visuals().warn_fg_color));
    if cell.min_element() >= 3.0 {
        (0..=grid.x as u32).for_each(|column| {
            _ = painter.vline(area.left() + column as f32 * cell.x, area.y_range(), stroke)
        });
        (0..=grid.y as u32).for_each(|row| {
            _ = painter.hline(area.x_range(), area.top() + row as f32 * cell.y, stroke)
        });
    }
    for number in (0..grid.element_product() as u32).take_while(|_| cell.min_element() >= 16.0) {
        let corner =
            UVec2::new(number % grid.x as u32, number / grid.x as u32).as_vec2() * cell + 2.0;
        for (shift, color) in [(1.0, Color32::BLACK), (0.0, Color32::WHITE)] {
            painter.text(
                area.min + egui::vec2(corner.x + shift, corner.y + shift),
                Align2::LEFT_TOP,
                number,
                FontId::proportional(11.0),
                color,
            );
        }
    }
    let frame = size / grid;
    if frame.fract() == Vec2::ZERO {
        ui.weak(format!("{} × {} px a frame", frame.x, frame.y));
    } else {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            format!("{} × {} px does not divide by this grid", size.x, size.y),
        );
    }
}

/// It is kept until another picture is shown here.
fn texture(ui: &Ui, picture: &Arc<RgbaImage>) -> TextureHandle {
    let id = ui.id().with("strip");
    let kept = ui.data(|data| data.get_temp::<(Weak<RgbaImage>, TextureHandle)>(id));
    if let Some((_, texture)) = kept.filter(|(own, _)| own.as_ptr() == Arc::as_ptr(picture)) {
        return texture;
    }
    let (
        stride,
        UVec2 {
            x: width,
            y: height,
        },
    ) = (
        picture.size.max_element().div_ceil(LARGEST) as usize,
        picture.size,
    );
    let rows = picture
        .rgba
        .as_chunks::<4>()
        .0
        .chunks(width as usize)
        .step_by(stride);
    let rgba: Vec<u8> = rows
        .flat_map(|row| row.iter().step_by(stride).flatten())
        .copied()
        .collect();
    let image = ColorImage::from_rgba_unmultiplied(
        [width, height].map(|side| (side as usize).div_ceil(stride)),
        &rgba,
    );
    let texture = ui
        .ctx()
        .load_texture("strip", image, TextureOptions::NEAREST);
    ui.data_mut(|data| data.insert_temp(id, (Arc::downgrade(picture), texture.clone())));
    texture
}
