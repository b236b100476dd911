//! Lights up in the level whatever the mouse points at in the legend.

use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Stroke, StrokeKind};

use crate::editor::shell::UiSet;
use crate::editor::viewport::{Layer, Viewer, WorldPainter};
use crate::import::gameplay::{ImportReport, Member};
use crate::import::level::TileId;
use crate::render::palette::{SURROUND, YELLOW};
use crate::sim::replay::Stage;
use crate::timeline::Timeline;

/// Of those that are in view.
const MOST_LIT: usize = 5_000;

pub fn plugin(app: &mut App) {
    app.init_resource::<Pointed>()
        .init_resource::<Lit>()
        .add_systems(
            EguiPrimaryContextPass,
            (
                find_places.after(UiSet::Panels).before(UiSet::Camera),
                paint_places.in_set(Layer::Overlays),
            ),
        );
}

#[derive(Clone, PartialEq)]
pub enum Subject {
    Name(String),
    Tile(TileId),
}

/// What the mouse is over in this frame.
#[derive(Resource, Default)]
pub struct Pointed(pub Option<Subject>);

#[derive(Resource, Default)]
struct Lit {
    /// What the places were found for, and at which revision of the timeline.
    subject: Option<(Subject, u64)>,
    places: Vec<Rect>,
}

fn members_of(subject: &Subject, report: &ImportReport) -> Vec<Member> {
    let is_meant = |name: &str, member: Member| match subject {
        Subject::Name(wanted) => name == wanted,
        Subject::Tile(id) => report
            .tile_of(member)
            .is_some_and(|(tile, _)| tile.id.as_ref() == Some(id)),
    };
    let features = report.features.iter();
    features
        .flat_map(|feature| {
            feature
                .members
                .iter()
                .copied()
                .filter(|member| is_meant(&feature.name, *member))
        })
        .collect()
}

/// If none of them is in view, the camera goes to the nearest.
fn find_places(
    mut pointed: ResMut<Pointed>,
    mut lit: ResMut<Lit>,
    mut viewer: ResMut<Viewer>,
    timeline: Res<Timeline>,
    stage: Res<Stage>,
) {
    let subject = pointed
        .0
        .take()
        .map(|subject| (subject, timeline.revision()));
    if subject == lit.subject {
        return;
    }
    lit.places.clear();
    if let Some(((subject, _), report)) = subject
        .as_ref()
        .zip(timeline.document().level.report.as_ref())
    {
        let cell = stage.arena.cell;
        let members = members_of(subject, report);
        let places = report.places(&members).take(100 * MOST_LIT);
        lit.places
            .extend(places.map(|area| Rect::from_corners(area.min * cell, area.max * cell)));
    }
    lit.subject = subject;
    let visible = viewer.camera.visible();
    let nearest = lit
        .places
        .iter()
        .map(|area| visible.center().clamp(area.min, area.max))
        .min_by_key(|point| FloatOrd(point.distance_squared(visible.center())));
    if let Some(nearest) = nearest.filter(|point| !visible.contains(*point) && !viewer.camera.fits)
    {
        viewer.camera.centre = stage.arena.keep_in_view(nearest, visible.half_size());
        viewer.is_looking_away = true;
    }
}

fn paint_places(painter: WorldPainter, lit: Res<Lit>) {
    if lit.subject.is_none() {
        return;
    }
    let camera = &painter.viewer.camera;
    if lit.places.is_empty() {
        return painter.label(camera.centre, "Not in this level", YELLOW);
    }
    painter
        .egui
        .rect_filled(camera.area, 0.0, SURROUND.gamma_multiply(0.35));
    // A point has no size of its own.
    let on_screen = lit
        .places
        .iter()
        .map(|area| camera.to_screen_rect(*area))
        .map(|area| area.expand(if area.area() < 16.0 { 5.0 } else { 0.0 }));
    for area in on_screen
        .filter(|area| area.intersects(camera.area))
        .take(MOST_LIT)
    {
        painter.egui.rect(
            area,
            0.0,
            YELLOW.gamma_multiply(0.3),
            Stroke::new(1.5, YELLOW),
            StrokeKind::Inside,
        );
    }
}
