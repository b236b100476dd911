//! The View tab: the overlays, the camera, the units and the size of text.

use bevy::prelude::*;
use bevy_egui::egui::{CollapsingHeader, Ui};

use super::text_size;
use super::tuner::Tuning;
use crate::editor::document;
use crate::editor::shell::{AddWidget, Slot, Tab, TabKind, heading};
use crate::editor::viewport::Viewer;
use crate::scene::document::edits::Presentation;
use crate::scene::document::settings::Overlay;
use crate::sim::params::DynParams;
use crate::timeline::Timeline;
use crate::widgets::params;

const VIEW_TAB: Slot = Slot::Tab(Tab {
    name: "View",
    position: 40,
    kind: TabKind::Plain,
});

/// The overlays that explain motion. They are folded away, except in a lesson.
const FOR_LESSONS: [Overlay; 6] = [
    Overlay::Parts,
    Overlay::Acceleration,
    Overlay::Heading,
    Overlay::Textbook,
    Overlay::Heights,
    Overlay::Table,
];

pub fn plugin(app: &mut App) {
    app.add_widget(VIEW_TAB, text_size::show_choices)
        .add_widget(VIEW_TAB, overlays)
        .add_widget(VIEW_TAB, display);
}

fn overlays(InMut(ui): InMut<Ui>, mut viewer: ResMut<Viewer>, timeline: Res<Timeline>) {
    let (for_lessons, usual): (Vec<_>, Vec<_>) = Overlay::ALL
        .into_iter()
        .partition(|(overlay, _)| FOR_LESSONS.contains(overlay));
    heading(ui, "Overlays");
    checkboxes(ui, &mut viewer, &usual);
    let is_lesson = timeline.document().lesson.is_some();
    CollapsingHeader::new("Overlays for teaching")
        .id_salt(("teaching", is_lesson))
        .default_open(is_lesson)
        .show_unindented(ui, |ui| checkboxes(ui, &mut viewer, &for_lessons));
}

fn checkboxes(ui: &mut Ui, viewer: &mut Viewer, overlays: &[(Overlay, &str)]) {
    ui.columns(2, |columns| {
        for (index, &(overlay, help)) in overlays.iter().enumerate() {
            let column = &mut columns[index * 2 / overlays.len()];
            let mut is_on = viewer.shows(overlay);
            let checkbox = column.checkbox(&mut is_on, overlay.word());
            if checkbox.on_hover_text(help).changed() {
                viewer.set_overlay(overlay, is_on);
            }
        }
    });
}

fn display(
    InMut(ui): InMut<Ui>,
    viewer: ResMut<Viewer>,
    timeline: Res<Timeline>,
    mut tuning: Tuning,
    mut commands: Commands,
) {
    heading(ui, "Display");
    let Viewer { view, camera, .. } = viewer.into_inner();
    view.zoom = (!camera.fits).then_some(camera.chosen_zoom);
    tuning.show(|tuner| {
        let saved = &timeline.document().view;
        if let Some((index, value)) = params::all(ui, tuner, view, Some(saved), None) {
            DynParams::set(view, index, &value);
            camera.fits = view.zoom.is_none();
            camera.chosen_zoom = view.zoom.unwrap_or(camera.chosen_zoom);
        }
    });
    let help = "Makes this view the scene's own, so that it is saved.";
    let button = ui.button("Keep this view in the scene").on_hover_text(help);
    if button.clicked() {
        document::present(&mut commands, Presentation::View(view.clone()));
    }
}
