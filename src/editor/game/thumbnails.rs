//! Small pictures of a map's tiles, for the legend.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_egui::egui::{
    self, Color32, ColorImage, Response, Sense, TextureHandle, TextureOptions, Ui,
};

use crate::editor::shell::{SceneOpened, SceneReloaded, reset};
use crate::import::level::{Cutout, Tile, each_cell};
use crate::import::roles::Role;
use crate::render::palette;
use crate::sim::params::sheet::RgbaImage;

/// In points on the screen.
const SIDE: f32 = 24.0;
/// A larger tile is sampled down to this many pixels a side.
const MOST_PIXELS: f32 = 48.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Thumbnails>()
        .add_observer(reset::<SceneOpened, Thumbnails>)
        .add_observer(reset::<SceneReloaded, Thumbnails>);
}

/// By a picture's address and a part of it. Each holds its picture, so that no other gets that
/// address.
#[derive(Resource, Default)]
pub struct Thumbnails(HashMap<(usize, URect), (Arc<RgbaImage>, TextureHandle)>);

impl Thumbnails {
    /// Something with no picture is shown as a square in the colour of its role.
    pub fn show(&mut self, ui: &mut Ui, tile: Option<&Tile>, role: Option<Role>) -> Response {
        let (area, response) = ui.allocate_exact_size(egui::Vec2::splat(SIDE), Sense::click());
        if !ui.is_rect_visible(area) {
            return response;
        }
        let Some(cutout) = tile.and_then(|tile| tile.cutout_at(0)) else {
            ui.painter()
                .rect_filled(area.shrink(5.0), 2.0, color_of(role));
            return response;
        };
        let key = (
            Arc::as_ptr(&cutout.picture) as usize,
            cutout.area.as_urect(),
        );
        let load = || {
            (
                cutout.picture.clone(),
                ui.ctx()
                    .load_texture("tile", sampled(cutout), TextureOptions::NEAREST),
            )
        };
        let (_, texture) = self.0.entry(key).or_insert_with(load);
        let size = texture.size_vec2() * SIDE / texture.size_vec2().max_elem();
        let whole = egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
        ui.painter().rect_filled(area, 2.0, palette::WALL_SIDE);
        ui.painter().image(
            texture.id(),
            egui::Rect::from_center_size(area.center(), size),
            whole,
            Color32::WHITE,
        );
        response
    }
}

fn sampled(Cutout { picture, area }: &Cutout) -> ColorImage {
    let stride = (area.size().max_element() / MOST_PIXELS).max(1.0);
    let size = (area.size() / stride).as_uvec2().max(UVec2::ONE);
    let mut rgba: Vec<u8> = Vec::new();
    for pixel in each_cell(URect::from_corners(UVec2::ZERO, size)) {
        let from = (area.min + pixel.as_vec2() * stride)
            .as_uvec2()
            .min(picture.size - 1);
        let first = 4 * (from.y * picture.size.x + from.x) as usize;
        rgba.extend(&picture.rgba[first..first + 4]);
    }
    ColorImage::from_rgba_unmultiplied([size.x as usize, size.y as usize], &rgba)
}

fn color_of(role: Option<Role>) -> Color32 {
    match role {
        Some(Role::Wall | Role::OneWay | Role::Door) => palette::WALL_TOP,
        Some(Role::Ice | Role::Water | Role::Checkpoint) => palette::BLUE,
        Some(Role::Ladder) => palette::LADDER,
        Some(Role::Hazard | Role::Enemy | Role::Flyer) | None => palette::HAZARD,
        Some(Role::Pickup | Role::Start | Role::Switch | Role::Spring) => palette::YELLOW,
        Some(Role::Exit) => palette::GREEN,
        Some(Role::Nothing) => palette::WALL_SIDE,
    }
}
