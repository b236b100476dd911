//! The selected body's past, as tables.

use bevy::prelude::Vec2;
use bevy_egui::egui::{CollapsingHeader, Label, RichText, ScrollArea, Ui};

use super::{UiFrame, export};
use crate::scene::settings::Overlay;
use crate::timeline::report::{BodyEvent, BodyReport, Quantity};

pub fn show(ui: &mut Ui, frame: &mut UiFrame, report: &BodyReport) {
    let (is_asked_for, falls) = (
        frame.viewer.shows(Overlay::Table),
        report.gravity != Vec2::ZERO,
    );
    let header = CollapsingHeader::new("Tick by tick")
        .id_salt(is_asked_for)
        .default_open(is_asked_for);
    header.show_unindented(ui, |ui| ticks(ui, frame, report));
    let header = CollapsingHeader::new("Contacts and apexes")
        .id_salt(("events", falls))
        .default_open(falls);
    header.show_unindented(ui, |ui| events(ui, frame, report));
}

/// Characters in a column of the table of ticks. Four of them and the tick fit the panel.
const CELL: usize = 8;

/// With as many of these decimals as leave a space before it.
fn cell(number: f64, decimals: usize) -> String {
    let texts = (0..=decimals)
        .rev()
        .map(|decimals| format!("{number:>CELL$.decimals$}"));
    texts
        .into_iter()
        .find(|text| text.starts_with(' '))
        .unwrap_or_else(|| format!("{number:>CELL$.1e}"))
}

fn ticks(ui: &mut Ui, frame: &mut UiFrame, report: &BodyReport) {
    let (samples, quantities) = (
        &report.trace.samples,
        [Quantity::Position, Quantity::Velocity],
    );
    let newest_first = |row: usize| {
        let sample = &samples[samples.len() - 1 - row];
        let [[x, y, _], [vx, vy, _]] = quantities.map(|quantity| report.values(quantity, sample));
        format!(
            "{:>5}{}{}{}{}",
            sample.tick,
            cell(x, 3),
            cell(y, 3),
            cell(vx, 2),
            cell(vy, 2)
        )
    };
    let header = format!(
        "{:>5}{:>CELL$}{:>CELL$}{:>CELL$}{:>CELL$}",
        "tick", "x", "y", "vx", "vy"
    );
    table(ui, "ticks", header, samples.len(), newest_first);
    ui.horizontal(|ui| {
        export::of_body(ui, frame, report, "ticks", || {
            report.samples_csv(&quantities)
        })
    });
}

fn events(ui: &mut Ui, frame: &mut UiFrame, report: &BodyReport) {
    let events = report.events();
    let in_order = |row: usize| {
        let BodyEvent {
            seconds,
            name,
            numbers: [_, height, speed],
        } = events[row];
        let speed = if name == "apex" {
            String::new()
        } else {
            format!("{speed:.3}")
        };
        format!("{seconds:>8.3}{name:>10}{height:>11.3}{speed:>11}")
    };
    let (height, speed) = (
        format!("height {}", report.unit),
        format!("speed {}/s", report.unit),
    );
    table(
        ui,
        "events",
        format!("{:>8}{:>10}{height:>11}{speed:>11}", "time s", "event"),
        events.len(),
        in_order,
    );
    ui.horizontal(|ui| {
        if report.trace.is_whole && report.trace.events_from > 0 {
            ui.weak(format!(
                "since {:.1} s",
                f64::from(report.trace.events_from) / report.tick_rate
            ));
        }
        export::of_body(ui, frame, report, "bounces", || report.events_csv());
    });
}

fn table(ui: &mut Ui, name: &str, header: String, rows: usize, row: impl Fn(usize) -> String) {
    let text = |line: String| RichText::new(line).monospace().size(11.0);
    ui.add(Label::new(text(header).strong()).truncate());
    let area = ScrollArea::vertical()
        .id_salt(name)
        .max_height(136.0)
        .min_scrolled_height(136.0)
        .auto_shrink(false);
    area.show_rows(ui, 13.0, rows, |ui, visible| {
        visible.for_each(|index| _ = ui.add(Label::new(text(row(index))).truncate()))
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_keeps_its_width_however_large_the_number() {
        let cells = [173.2051, 1732.051, -17320.51, -1e9].map(|number| cell(number, 3));
        assert_eq!(cells, [" 173.205", " 1732.05", "  -17321", "  -1.0e9"]);
    }
}
