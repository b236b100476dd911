//! The View tab: the overlays, the camera, the units and the size of text.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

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

pub fn plugin(app: &mut App) {
    app.add_widget(VIEW_TAB, overlays)
        .add_widget(VIEW_TAB, display)
        .add_widget(VIEW_TAB, text_size);
}

fn overlays(InMut(ui): InMut<Ui>, mut viewer: ResMut<Viewer>) {
    ui.strong("Overlays");
    ui.columns(2, |columns| {
        for (index, (overlay, help)) in Overlay::ALL.into_iter().enumerate() {
            let column = &mut columns[index * 2 / Overlay::ALL.len()];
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
    view.zoom = (!camera.fits).then_some(camera.zoom);
    tuning.show(|tuner| {
        let saved = &timeline.document().view;
        if let Some((index, value)) = params::all(ui, tuner, view, Some(saved), None) {
            DynParams::set(view, index, &value);
            camera.fits = view.zoom.is_none();
            camera.zoom = view.zoom.unwrap_or(camera.zoom);
        }
    });
    let help = "Makes this view the scene's own, so that it is saved.";
    let button = ui.button("Open the scene like this").on_hover_text(help);
    if button.clicked() {
        document::present(&mut commands, Presentation::View(view.clone()));
    }
}

fn text_size(InMut(ui): InMut<Ui>) {
    let help = "Larger text, for a projector. Ctrl and plus or minus does the same.";
    params::row(ui, "text size", help, |ui, _| {
        for (name, zoom) in [("projector", 1.5), ("large", 1.25), ("normal", 1.0)] {
            let is_current = ui.ctx().zoom_factor() == zoom;
            if ui.selectable_label(is_current, name).clicked() {
                ui.ctx().set_zoom_factor(zoom);
            }
        }
    });
}
