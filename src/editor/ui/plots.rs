//! Plots against time: of the selected body's past, and a lesson's own.

use bevy_egui::egui::{Label, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot};

use super::{UiFrame, export};
use crate::editor::view::painter::round_step;
use crate::render::palette;
use crate::render::palette::{BLUE, GREEN, INK, ORANGE, PINK};
use crate::timeline::report::{BodyReport, Quantity};

/// Seconds that a plot shows. The export has all that is kept.
pub const WINDOW: f64 = 12.0;

pub fn show(ui: &mut Ui, frame: &mut UiFrame, report: &BodyReport) {
    let choices = [
        (Quantity::Position, "position"),
        (Quantity::Velocity, "velocity"),
        (Quantity::Energy, "energy"),
    ];
    ui.horizontal(|ui| {
        for (choice, name) in choices {
            ui.selectable_value(&mut frame.ui.plotted, choice, name);
        }
        let (quantity, name) = choices[frame.ui.plotted as usize];
        export::of_body(ui, frame, report, name, || report.samples_csv(&[quantity]));
    });
    plot(ui, report, frame.ui.plotted);
}

fn plot(ui: &mut Ui, report: &BodyReport, quantity: Quantity) {
    let (names, unit) = report.lines(quantity);
    let samples = &report.trace.samples;
    let shown = samples.len().min((WINDOW * report.tick_rate) as usize);
    let line = |index: usize| {
        let recent = samples.range(samples.len() - shown..);
        recent
            .map(|sample| {
                [
                    report.seconds(sample),
                    report.values(quantity, sample)[index],
                ]
            })
            .collect()
    };
    lines(
        ui,
        unit.as_ref(),
        160.0,
        names
            .iter()
            .enumerate()
            .map(|(index, name)| (*name, line(index)))
            .collect(),
    );
}

/// Named lines of points. The legend is above the plot, where it covers nothing.
pub fn lines(ui: &mut Ui, title: &str, height: f32, lines: Vec<(&str, Vec<[f64; 2]>)>) {
    let colors = || [BLUE, ORANGE, INK, GREEN, PINK].into_iter().cycle();
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(format!("{title}:")).small().weak());
        for ((name, _), color) in lines.iter().zip(colors()) {
            ui.add(Label::new(RichText::new(*name).small().color(color)).extend());
        }
    });
    let plot = Plot::new(("plot", title))
        .height(height)
        .allow_scroll(false)
        .grid_color(palette::WALL_TOP)
        .x_grid_spacer(round_marks)
        .y_grid_spacer(round_marks)
        .custom_x_axes(vec![
            AxisHints::new_x()
                .formatter(|mark, _| mark_text(mark) + " s")
                .label_spacing(10.0..=16.0),
        ])
        .custom_y_axes(vec![
            AxisHints::new_y()
                .formatter(|mark, _| mark_text(mark))
                .label_spacing(10.0..=16.0)
                .min_thickness(30.0),
        ])
        .include_y(0.0);
    // A lone point would get an axis of minutes either way.
    let first = lines.iter().find_map(|(_, points)| points.first());
    let plot = first
        .into_iter()
        .fold(plot, |plot, [seconds, _]| plot.include_x(seconds + 0.5));
    plot.show(ui, |plot| {
        for ((name, points), color) in lines.into_iter().zip(colors()) {
            plot.line(Line::new(name, points).color(color));
        }
    });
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
