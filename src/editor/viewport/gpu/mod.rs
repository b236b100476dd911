//! Draws batches of quads inside egui's own render pass.
//!
//! Bevy's sprites are entities that are extracted and sorted every frame. A crowd is much cheaper
//! as one vertex buffer, filled straight from the components.

mod draw;
mod pipelines;

use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{self, LayerId};

pub use self::pipelines::Blending;
use super::painter::WorldPainter;
use crate::editor::shell::{ArenaWidget, Notices, UiSet};
use crate::render::palette;
use crate::render::quads::Quads;
use crate::sim::animation::SpriteAnim;
use crate::sim::replay::Stage;
use crate::sim::terrain::outline::corners_of;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    let warn = warn_of_large_pictures.run_if(resource_changed::<Stage>);
    app.add_systems(EguiPrimaryContextPass, paint_backdrop.in_set(UiSet::Paint))
        .add_systems(Update, warn);
}

/// Display pixels to an arena pixel.
pub fn pixel_scale(painter: &WorldPainter) -> f32 {
    painter.viewer.camera.zoom * painter.egui.pixels_per_point()
}

/// Draws the quads that `fill` adds, over what has been painted so far. Quads that blend in gamma
/// come with a floor of their own, which covers all of that.
pub fn paint(painter: &WorldPainter, blending: Blending, fill: impl FnOnce(&mut Quads)) {
    let camera = painter.viewer.camera;
    let pixels_per_point = painter.egui.pixels_per_point();
    // The viewport is whole pixels, so the scale must be worked out from those.
    let area = camera.area.round_to_pixels(pixels_per_point);
    let size = Vec2::new(area.width(), area.height());
    let to_clip = 2.0 * camera.zoom / size.max(Vec2::ONE);
    let mut quads = Quads::new(camera.visible(), pixel_scale(painter))
        .projected(camera.to_world(area.center()), to_clip);
    fill(&mut quads);
    if !quads.batches.is_empty() && area.is_positive() {
        let pixels = (size * pixels_per_point).round().max(Vec2::ONE).as_uvec2();
        let shape = draw::callback(area, pixels, quads.batches, blending);
        painter.egui.add(shape);
    }
}

/// Fills the background of the panels. A software renderer does this several times faster than
/// egui's own fill, which blends a texture.
fn paint_backdrop(arena: Res<ArenaWidget>) {
    let Some(backdrop) = arena.backdrop else {
        return;
    };
    let context = &arena.response.ctx;
    let outer = context.viewport_rect();
    let inner = arena.response.rect;
    let sides = [
        outer.with_max_x(inner.min.x),
        outer.with_min_x(inner.max.x),
        inner.with_min_y(outer.min.y).with_max_y(inner.min.y),
        inner.with_min_y(inner.max.y).with_max_y(outer.max.y),
    ];
    let to_clip = Vec2::new(2.0, -2.0) / Vec2::new(outer.width(), outer.height()).max(Vec2::ONE);
    let centre = Vec2::new(outer.center().x, outer.center().y);
    let mut quads = Quads::new(Rect::EMPTY, 1.0).projected(centre, to_clip);
    for side in sides.into_iter().filter(egui::Rect::is_positive) {
        let side = Rect::new(side.min.x, side.min.y, side.max.x, side.max.y);
        quads.flat(corners_of(side), palette::PANEL);
    }
    let shape = draw::callback(outer, UVec2::ONE, quads.batches, Blending::InLight);
    let painter = context.layer_painter(LayerId::background());
    painter.set(backdrop, shape);
}

fn warn_of_large_pictures(
    device: If<Res<RenderDevice>>,
    stage: Res<Stage>,
    timeline: Res<Timeline>,
    mut notices: ResMut<Notices>,
) {
    let limit = device.limits().max_texture_dimension_2d;
    let mut check = |owner: &str, size: UVec2| {
        if size.max_element() > limit {
            notices.warn(&[format!(
                "{owner}: a picture of {} by {} pixels is not drawn, as this device takes {limit} \
                 a side at most; split it up, or make it smaller",
                size.x, size.y
            )]);
        }
    };
    for (_, kind) in stage.kinds.iter() {
        if let Some(sprite) = kind.get::<SpriteAnim>()
            && let Some(picture) = &sprite.animations.sheet.image
        {
            check(&sprite.animations.sheet.source, picture.size);
        }
    }
    if let Some(tiles) = &timeline.document().level.tiles {
        for picture in tiles.pictures() {
            check("the map", picture.size);
        }
    }
}
