//! Lines, arrows and labels in arena coordinates.

use std::sync::Mutex;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Color32, FontId, LayerId, Painter, Pos2, Stroke, StrokeKind};

use super::viewer::Viewer;
use crate::editor::shell::{ArenaWidget, UiSet};
use crate::render::palette;
use crate::sim::body::Shape;
use crate::sim::replay::Stage;

/// With more labels than this, the rest may overlap.
const MAX_ARRANGED_LABELS: usize = 200;

/// What is painted over what, from the back. These sets are in `EguiPrimaryContextPass`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Level,
    Shade,
    Grid,
    UnderBodies,
    Bodies,
    /// The scene's own labels. The labels of later layers move out of their way.
    Labels,
    Paths,
    Overlays,
    Tools,
}

pub fn plugin(app: &mut App) {
    let layers = (
        Layer::Level,
        Layer::Shade,
        Layer::Grid,
        Layer::UnderBodies,
        Layer::Bodies,
        Layer::Labels,
        Layer::Paths,
        Layer::Overlays,
        Layer::Tools,
    );
    app.configure_sets(EguiPrimaryContextPass, layers.chain().in_set(UiSet::Paint))
        .add_systems(EguiPrimaryContextPass, begin_canvas.in_set(UiSet::Camera));
}

/// egui's painter for the arena, in screen coordinates.
#[derive(Resource, Deref)]
pub struct Canvas {
    #[deref]
    painter: Painter,
    /// The places of the labels so far.
    labels: Mutex<Vec<egui::Rect>>,
}

impl Canvas {
    /// Keeps later labels off something that has been painted here.
    pub fn reserve(&self, area: egui::Rect) {
        if let Ok(mut labels) = self.labels.lock() {
            labels.push(area);
        }
    }
}

fn begin_canvas(arena: Res<ArenaWidget>, mut commands: Commands) {
    let context = arena.response.ctx.clone();
    commands.insert_resource(Canvas {
        painter: Painter::new(context, LayerId::background(), arena.response.rect),
        labels: default(),
    });
}

#[derive(SystemParam)]
pub struct WorldPainter<'w> {
    pub egui: Res<'w, Canvas>,
    pub viewer: Res<'w, Viewer>,
    pub stage: Res<'w, Stage>,
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
pub fn round_step(least: f32) -> f32 {
    let decade = libm::exp10f(libm::log10f(least).floor());
    let mut steps = [decade, 2.0 * decade, 5.0 * decade].into_iter();
    steps.find(|step| *step >= least).unwrap_or(10.0 * decade)
}

/// The nearest place to `wanted`, straight above or below it, that no other label covers.
fn clear_of(labels: &[egui::Rect], wanted: egui::Rect, area: egui::Rect) -> egui::Rect {
    let neighbourhood = wanted.expand2(egui::vec2(0.0, 3.0 * wanted.height()));
    let mut shifts = Vec::new();
    for label in labels
        .iter()
        .filter(|label| label.intersects(neighbourhood))
    {
        shifts.push(label.top() - wanted.bottom() - 1.0);
        shifts.push(label.bottom() - wanted.top() + 1.0);
    }
    shifts.push(0.0);
    shifts.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    let is_clear = |place: &egui::Rect| {
        area.contains_rect(*place) && !labels.iter().any(|label| label.intersects(*place))
    };
    let shifted = |shift: f32| wanted.translate(egui::vec2(0.0, shift));
    let mut places = shifts.into_iter().map(shifted);
    places.find(is_clear).unwrap_or(wanted)
}

impl WorldPainter<'_> {
    /// A far-off point is pulled in, so that a dashed line to it has a bounded number of dashes.
    pub fn screen(&self, point: Vec2) -> Pos2 {
        let camera = &self.viewer.camera;
        camera.area.expand(4000.0).clamp(camera.to_screen(point))
    }

    pub fn line(&self, from: Vec2, to: Vec2, stroke: Stroke) {
        let ends = [self.screen(from), self.screen(to)];
        self.egui.line_segment(ends, stroke);
    }

    pub fn arrow(&self, from: Vec2, vector: Vec2, color: Color32) {
        let tail = self.screen(from);
        let tip = self.screen(from + vector);
        let length = tail.distance(tip);
        if length > 2.0 {
            let head = (tip - tail) / length * length.min(8.0);
            let side = head.rot90() * 0.5;
            let corners = vec![tip, tip - head + side, tip - head - side];
            let triangle = egui::Shape::convex_polygon(corners, color, Stroke::NONE);
            let shaft = [tail, tip - head * 0.8];
            self.egui.line_segment(shaft, Stroke::new(2.0, color));
            self.egui.add(triangle);
        }
    }

    /// A label that is centred on `at`.
    pub fn label(&self, at: Vec2, text: impl ToString, color: Color32) {
        self.label_beside(at, [0.0, 0.0], text, color);
    }

    /// Text on a dark background, kept on the screen and clear of other labels. It begins `offset`
    /// screen points from `at`, and extends away from there: `[0.0, -4.0]` puts it above.
    pub fn label_beside(&self, at: Vec2, offset: [f32; 2], text: impl ToString, color: Color32) {
        let area = self.viewer.camera.area;
        let point = self.screen(at) + offset.into();
        if !area.expand(30.0).contains(point) {
            return;
        }
        let anchor = Align2(offset.map(|offset| match offset {
            0.0 => egui::Align::Center,
            ..0.0 => egui::Align::Max,
            _ => egui::Align::Min,
        }));
        let font = FontId::proportional(13.0);
        let text = self.egui.layout_no_wrap(text.to_string(), font, color);
        let inside = area.shrink2(egui::vec2(4.0, 2.0));
        let wanted = anchor.anchor_size(point, text.size()).min;
        let corner = wanted.min(inside.max - text.size()).max(inside.min);

        let padding = egui::vec2(3.0, 1.0);
        let mut place = egui::Rect::from_min_size(corner, text.size()).expand2(padding);
        if let Ok(mut labels) = self.egui.labels.lock()
            && labels.len() < MAX_ARRANGED_LABELS
        {
            place = clear_of(&labels, place, area);
            labels.push(place);
        }
        let background = palette::SURROUND.gamma_multiply(0.9);
        self.egui.rect_filled(place, 3.0, background);
        self.egui.galley(place.min + padding, text, color);
    }

    /// `margin` is in screen points.
    pub fn outline(&self, at: Vec2, shape: &Shape, margin: f32, stroke: Stroke) {
        let bounds = Rect::from_center_half_size(at, shape.half_size());
        let area = self.viewer.camera.to_screen_rect(bounds).expand(margin);
        if shape.is_round() {
            let radius = area.width() / 2.0;
            self.egui.circle_stroke(area.center(), radius, stroke);
        } else {
            self.egui.rect_stroke(area, 0.0, stroke, StrokeKind::Middle);
        }
    }

    /// A line through the points, broken where they cross a wrapped edge.
    pub fn path(&self, points: impl IntoIterator<Item = Vec2>, stroke: Stroke, is_dashed: bool) {
        let points: Vec<Vec2> = points.into_iter().collect();
        for stretch in points.chunk_by(|a, b| self.stage.arena.shortest(*b - *a) == *b - *a) {
            let mut line: Vec<Pos2> = stretch.iter().map(|point| self.screen(*point)).collect();
            line.dedup_by(|a, b| a.distance_sq(*b) < 1.0);
            if is_dashed {
                let dashes = egui::Shape::dashed_line(&line, stroke, 6.0, 5.0);
                self.egui.extend(dashes.into_iter().take(2_000));
            } else {
                // The segments are separate, because egui's mitred joins spike at a bounce.
                let segment = |ends: &[Pos2; 2]| egui::Shape::line_segment(*ends, stroke);
                self.egui.extend(line.array_windows().map(segment));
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
        let wanted = egui::Rect::from_min_size(Pos2::new(50.0, 20.0), egui::vec2(60.0, 16.0));
        let mut labels = Vec::new();
        for _ in 0..4 {
            labels.push(clear_of(&labels, wanted, area));
        }
        let tops: Vec<_> = labels.iter().map(egui::Rect::top).collect();
        assert_eq!(tops, [20.0, 3.0, 37.0, 54.0]);
    }
}
