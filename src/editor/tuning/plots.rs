//! Plots against time.

use bevy::prelude::Commands;
use bevy_egui::egui::{Color32, Label, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, LineStyle, Plot};

use crate::editor::document;
use crate::editor::viewport::round_step;
use crate::render::palette::{self, BLUE, GREEN, INK, ORANGE, PINK};
use crate::sim::params::suggest::shortened;
use crate::timeline::report::{BodyReport, Quantity};
use crate::widgets::hotspots::{self, Purpose};
use crate::widgets::params;

/// A plot shows this many seconds. Its export has all that is kept.
pub const SECONDS_SHOWN: f64 = 12.0;

/// The lines differ in their dashes as well as their colours. Each style comes with its legend.
const STYLES: [(LineStyle, &str); 3] = [
    (LineStyle::Solid, "——"),
    (LineStyle::Dashed { length: 8.0 }, "– –"),
    (LineStyle::Dotted { spacing: 5.0 }, "····"),
];

pub struct Series<'a> {
    pub name: &'a str,
    /// The colour of what it measures, if that has one.
    pub color: Option<Color32>,
    pub points: Vec<[f64; 2]>,
}

/// The selected body's plot, with a choice of what is `plotted`.
pub(super) fn show(
    ui: &mut Ui,
    commands: &mut Commands,
    report: &BodyReport,
    plotted: &mut Quantity,
) {
    let choices = [
        (Quantity::Position, "position"),
        (Quantity::Velocity, "velocity"),
        (Quantity::Energy, "energy"),
    ];
    ui.horizontal(|ui| {
        for (choice, name) in choices {
            ui.selectable_value(plotted, choice, name);
        }
        let (quantity, name) = choices[*plotted as usize];
        let csv = || report.samples_csv(&[quantity]);
        export_button(ui, commands, report, name, csv);
    });

    let (names, unit) = report.lines(*plotted);
    let samples = &report.trace.samples;
    let count = (SECONDS_SHOWN * report.tick_rate) as usize;
    let mut series = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let point = |sample| {
            [
                report.seconds(sample),
                report.values(*plotted, sample)[index],
            ]
        };
        let recent = samples.range(samples.len().saturating_sub(count)..);
        series.push(Series {
            name,
            color: None,
            points: recent.map(point).collect(),
        });
    }
    lines(ui, &unit, 160.0, series);
}

/// It waits for a newly selected body's past to be replayed, or the file would lack that part.
pub(super) fn export_button(
    ui: &mut Ui,
    commands: &mut Commands,
    report: &BodyReport,
    name: &str,
    csv: impl FnOnce() -> String,
) {
    if report.trace.is_whole {
        document::export_csv_button(ui, commands, &format!("body-{}-{name}", report.id), csv);
    } else {
        params::from_the_right(ui, |ui| ui.weak("replaying..."));
    }
}

/// Named lines of points. The legend is above the plot, where it covers nothing.
pub fn lines(ui: &mut Ui, title: &str, height: f32, lines: Vec<Series>) {
    let color_of = |index: usize| {
        let spare = [BLUE, ORANGE, INK, GREEN, PINK];
        lines[index].color.unwrap_or(spare[index % spare.len()])
    };
    let colors: Vec<Color32> = (0..lines.len()).map(color_of).collect();
    let looks = || colors.iter().copied().zip(STYLES.into_iter().cycle());
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(format!("{title}:")).small().weak());
        for (line, (color, (_, dashes))) in lines.iter().zip(looks()) {
            let legend = RichText::new(format!("{dashes} {}", shortened(line.name)));
            ui.add(Label::new(legend.small().color(color)).extend());
        }
    });
    let x_axis = AxisHints::new_x()
        .formatter(|mark, _| mark_text(mark) + " s")
        .label_spacing(10.0..=16.0);
    let y_axis = AxisHints::new_y()
        .formatter(|mark, _| mark_text(mark))
        .label_spacing(10.0..=16.0)
        .min_thickness(30.0);
    let mut plot = Plot::new(("plot", title))
        .height(height)
        .allow_scroll(false)
        .grid_color(palette::WALL_TOP)
        .x_grid_spacer(round_marks)
        .y_grid_spacer(round_marks)
        .custom_x_axes(vec![x_axis])
        .custom_y_axes(vec![y_axis])
        .include_y(0.0);
    // A lone point would get an axis of minutes either way.
    if let Some([seconds, _]) = lines.iter().find_map(|line| line.points.first()) {
        plot = plot.include_x(seconds + 0.5);
    }
    let shown = plot.show(ui, |plot| {
        for (line, (color, (style, _))) in lines.into_iter().zip(looks()) {
            plot.line(Line::new(line.name, line.points).color(color).style(style));
        }
    });
    hotspots::add(&shown.response, Purpose::Slide);
}

/// A handful of lines at round numbers.
fn round_marks(axis: GridInput) -> Vec<GridMark> {
    let step_size = f64::from(round_step(((axis.bounds.1 - axis.bounds.0) / 6.0) as f32));
    let first = (axis.bounds.0 / step_size).ceil();
    (0..8)
        .map(|line| GridMark {
            value: (first + f64::from(line)) * step_size,
            step_size,
        })
        .filter(|mark| mark.value <= axis.bounds.1)
        .collect()
}

/// With as many decimals as the step has. egui_plot's own would show 0.5 as 0.
fn mark_text(mark: GridMark) -> String {
    let decimals = (-libm::log10(mark.step_size) - 0.01).ceil().max(0.0) as usize;
    format!("{:.decimals$}", mark.value + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_is_numbered_to_the_precision_of_its_step() {
        let texts = |bounds| {
            round_marks(GridInput {
                bounds,
                base_step_size: 0.0,
            })
            .into_iter()
            .map(mark_text)
        };
        assert!(texts((-0.1, 2.1)).eq(["0.0", "0.5", "1.0", "1.5", "2.0"]));
        assert!(texts((0.995, 1.035)).eq(["1.00", "1.01", "1.02", "1.03"]));
        assert!(texts((-250.0, 700.0)).eq(["-200", "0", "200", "400", "600"]));
    }
}
