//! The marks on the floor that are always shown: the goal, and a ring round each player.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, FontId, Stroke, StrokeKind};

use crate::editor::viewport::bodies::Bodies;
use crate::editor::viewport::painter::{Layer, WorldPainter};
use crate::render::palette::{self, GREEN};
use crate::scene::document::settings::Overlay;
use crate::sim::animation::SpriteAnim;
use crate::sim::body::Shape;
use crate::sim::character::Control;
use crate::sim::motion::Heading;

pub fn plugin(app: &mut App) {
    let systems = (paint_goal, paint_player_rings).chain();
    app.add_systems(EguiPrimaryContextPass, systems.in_set(Layer::UnderBodies));
}

fn paint_goal(painter: WorldPainter) {
    let Some(goal) = &painter.stage.goal else {
        return;
    };
    let area = painter.viewer.camera.to_screen_rect(goal.into);

    let stroke = Stroke::new(1.5, GREEN);
    painter
        .egui
        .rect_stroke(area, 0.0, stroke, StrokeKind::Inside);
    painter.egui.text(
        area.center_top() + egui::vec2(0.0, 3.0),
        Align2::CENTER_TOP,
        "GOAL",
        FontId::proportional((area.width() / 3.0).round().clamp(6.0, 20.0)),
        GREEN.gamma_multiply(0.8),
    );
}

/// A ring and a pointer make a player's position and heading plain in a crowd.
fn paint_player_rings(painter: WorldPainter, bodies: Bodies) {
    let viewer = &painter.viewer;
    for body in bodies.players() {
        let Some(at) = viewer.position_of(body) else {
            continue;
        };
        let Ok((control, heading, shape)) = body.get_components::<(&Control, &Heading, &Shape)>()
        else {
            continue;
        };
        if control.jumps() || viewer.shows(Overlay::Heading) {
            continue;
        }
        let sprite_radius = body.get::<SpriteAnim>().map_or(0.0, |sprite| {
            sprite.animations.frame(0).height * sprite.scale * viewer.view.sprite_scale / 2.0
        });
        let centre = painter.screen(at);
        let color = palette::of(body.get());
        let radius = shape.half_size().max_element().max(sprite_radius) * viewer.camera.zoom + 4.0;
        let fill = color.gamma_multiply(0.1);
        let stroke = Stroke::new(1.5, color.gamma_multiply(0.7));
        painter.egui.circle(centre, radius, fill, stroke);

        let ahead = egui::vec2(heading.direction().x, -heading.direction().y);
        let base = centre + ahead * (radius + 1.0);
        let side = ahead.rot90() * 8.0;
        let corners = vec![base + ahead * 14.0, base + side, base - side];
        // The dark rim keeps the pointer visible on a light map.
        let rim = Stroke::new(1.5, palette::FLOOR);
        painter
            .egui
            .add(egui::Shape::convex_polygon(corners, color, rim));
    }
}
