//! The button that exports a plot or a table.

use bevy_egui::egui::{Align, Layout, Ui};

use super::UiFrame;
use crate::editor::command::Output;
use crate::editor::document::Document;
use crate::editor::question::Question;
use crate::timeline::report::BodyReport;

/// It waits for a newly selected body's past to be replayed, or the file would lack that.
pub fn of_body(
    ui: &mut Ui,
    frame: &mut UiFrame,
    report: &BodyReport,
    name: &str,
    csv: impl FnOnce() -> String,
) {
    if report.trace.is_whole {
        button(ui, frame, &format!("body-{}-{name}", report.id), csv);
    } else {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.weak("replaying...")
        });
    }
}

/// `name` ends the suggested file's name.
pub fn button(ui: &mut Ui, frame: &mut UiFrame, name: &str, csv: impl FnOnce() -> String) {
    if ui
        .with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.button("Export CSV")
        })
        .inner
        .clicked()
    {
        let path = frame
            .world
            .resource::<Document>()
            .suggested_path(&format!("-{name}.csv"));
        frame.editor.question = Some(Question::file(Some(Output::Csv(csv())), path));
    }
}
