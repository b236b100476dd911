//! The selected body's past, as tables.

use bevy::prelude::{Commands, Vec2};
use bevy_egui::egui::{CollapsingHeader, Label, RichText, ScrollArea, Ui};

use super::plots::export_button;
use crate::timeline::report::{BodyReport, Quantity};

/// Characters in a column of the table of ticks. Four columns and the tick fit the panel.
const CELL: usize = 8;

pub fn show(ui: &mut Ui, commands: &mut Commands, report: &BodyReport, opens_ticks: bool) {
    CollapsingHeader::new("Tick by tick")
        .id_salt(opens_ticks)
        .default_open(opens_ticks)
        .show_unindented(ui, |ui| ticks(ui, commands, report));
    let falls = report.gravity != Vec2::ZERO;
    CollapsingHeader::new("Contacts and apexes")
        .id_salt(("events", falls))
        .default_open(falls)
        .show_unindented(ui, |ui| events(ui, commands, report));
}

/// Writes a number with as many of these decimals as leave a space before it.
fn cell(number: f64, decimals: usize) -> String {
    (0..=decimals)
        .rev()
        .map(|decimals| format!("{number:>CELL$.decimals$}"))
        .find(|text| text.starts_with(' '))
        .unwrap_or_else(|| format!("{number:>CELL$.1e}"))
}

fn ticks(ui: &mut Ui, commands: &mut Commands, report: &BodyReport) {
    let samples = &report.trace.samples;
    let quantities = [Quantity::Position, Quantity::Velocity];
    let columns = ["x", "y", "vx", "vy"].map(|name| format!("{name:>CELL$}"));
    let header = format!(" tick{}", columns.concat());
    table(ui, "ticks", header, samples.len(), |row| {
        let sample = &samples[samples.len() - 1 - row];
        let [[x, y, _], [vx, vy, _]] = quantities.map(|quantity| report.values(quantity, sample));
        let cells = [cell(x, 3), cell(y, 3), cell(vx, 2), cell(vy, 2)];
        format!("{:>5}{}", sample.tick, cells.concat())
    });
    let csv = || report.samples_csv(&quantities);
    ui.horizontal(|ui| export_button(ui, commands, report, "ticks", csv));
}

fn events(ui: &mut Ui, commands: &mut Commands, report: &BodyReport) {
    let events = report.events();
    let height = format!("height {}", report.unit);
    let speed = format!("speed {}/s", report.unit);
    let header = format!("{:>8}{:>10}{height:>11}{speed:>11}", "time s", "event");
    table(ui, "events", header, events.len(), |row| {
        let event = &events[row];
        let [_, height, speed] = event.numbers;
        let mut text = format!("{:>8.3}{:>10}{height:>11.3}", event.seconds, event.name);
        if event.name != "apex" {
            text += &format!("{speed:>11.3}");
        }
        text
    });
    ui.horizontal(|ui| {
        if report.trace.is_whole && report.trace.events_from > 0 {
            let seconds = f64::from(report.trace.events_from) / report.tick_rate;
            ui.weak(format!("since {seconds:.1} s"));
        }
        export_button(ui, commands, report, "bounces", || report.events_csv());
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
        for index in visible {
            ui.add(Label::new(text(row(index))).truncate());
        }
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
