//! The selected body's past, as plots and tables, each of which can be exported.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, CollapsingHeader, Layout, RichText, ScrollArea, Ui};
use egui_plot::{AxisHints, Corner, GridInput, GridMark, Legend, Line, Plot};

use super::Frame;
use crate::app::command::{Output, Question};
use crate::app::document::Document;
use crate::scene::settings::Overlay;
use crate::sim::gravity::Gravity;
use crate::sim::shape::Shape;
use crate::sim::solids::Solid;
use crate::sim::tick::Clock;
use crate::timeline::trace::{Sample, Trace};
use crate::view::palette::{self, BLUE, INK, ORANGE};
use crate::view::pen::round_step;

/// Seconds that a plot shows. The export has all that is kept.
const WINDOW: f64 = 12.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Quantity {
    #[default]
    Position,
    Velocity,
    Energy,
}

/// Numbers about one body, in the chosen unit.
struct Figures<'a> {
    trace: &'a Trace,
    unit: &'static str,
    scale: f64,
    dt: f32,
    tick_rate: f64,
    half_size: Vec2,
    gravity: Vec2,
    mass: f64,
}

/// A row of the table of contacts and apexes.
struct Event {
    seconds: f64,
    name: &'static str,
    /// x, the height of the body's underside or of the contact, and the speed into the wall.
    numbers: [f64; 3],
}

impl Figures<'_> {
    fn seconds(&self, sample: &Sample) -> f64 {
        f64::from(sample.tick) / self.tick_rate
    }

    /// The names of a quantity's lines, and their unit.
    fn lines(&self, quantity: Quantity) -> (&'static [&'static str], String) {
        match quantity {
            Quantity::Position => (&["x", "y"], self.unit.to_owned()),
            Quantity::Velocity => (&["vx", "vy"], format!("{}/s", self.unit)),
            Quantity::Energy => (
                &["kinetic", "potential", "total"],
                if self.unit == "m" { "J" } else { "kg px²/s²" }.to_owned(),
            ),
        }
    }

    fn values(&self, quantity: Quantity, sample: &Sample) -> [f64; 3] {
        let scaled = |vector: Vec2| vector.as_dvec2() * self.scale;
        match quantity {
            Quantity::Position => scaled(sample.position).extend(0.0).into(),
            Quantity::Velocity => scaled(sample.velocity).extend(0.0).into(),
            Quantity::Energy => {
                let kinetic = 0.5 * self.mass * scaled(sample.velocity).length_squared();
                let potential =
                    -self.mass * scaled(self.gravity).dot(scaled(sample.position - self.half_size));
                [kinetic, potential, kinetic + potential]
            }
        }
    }

    fn events(&self) -> Vec<Event> {
        let event = |seconds: f64, name: &'static str, at: Vec2, speed: f32| Event {
            seconds,
            name,
            numbers: [at.x, at.y, speed].map(|number| f64::from(number) * self.scale),
        };
        let contacts = self
            .trace
            .hits
            .iter()
            .map(|hit| event(hit.seconds, "contact", hit.contact.point, hit.contact.speed));
        let apexes = self
            .trace
            .apexes(self.dt)
            .map(|apex| event(apex.seconds, "apex", apex.position - self.half_size.with_x(0.0), 0.0));
        let mut events: Vec<Event> = contacts.chain(apexes).collect();
        events.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        events
    }

    fn samples_csv(&self, quantities: &[Quantity]) -> String {
        let mut text = "tick,time (s)".to_owned();
        for (names, unit) in quantities.iter().map(|quantity| self.lines(*quantity)) {
            text.extend(names.iter().map(|name| format!(",{name} ({})", unit.replace('²', "^2"))));
        }
        for sample in &self.trace.samples {
            text += &format!("\n{},{}", sample.tick, self.seconds(sample));
            for &quantity in quantities {
                text.extend(
                    self.values(quantity, sample)[..self.lines(quantity).0.len()]
                        .iter()
                        .map(|value| format!(",{}", *value as f32 + 0.0)),
                );
            }
        }
        text + "\n"
    }

    fn events_csv(&self) -> String {
        let unit = self.unit;
        let rows = self.events().into_iter().map(|event| {
            let [x, height, speed] = event.numbers.map(|number| number as f32 + 0.0);
            format!("{},{},{x},{height},{speed}\n", event.seconds as f32, event.name)
        });
        format!("time (s),event,x ({unit}),height ({unit}),speed into the wall ({unit}/s)\n")
            + &rows.collect::<String>()
    }
}

pub fn show(ui: &mut Ui, frame: &mut Frame, id: u32, body: EntityRef) {
    let Some(trace) = frame.timeline.traces.of.get(&id) else { return };
    let (unit, scale) = frame.viewer.unit();
    let figures = Figures {
        trace,
        unit,
        scale: scale.into(),
        dt: frame.world.resource::<Clock>().dt,
        tick_rate: frame.tuner.tick_rate.into(),
        half_size: body.get::<Shape>().map_or(Vec2::ZERO, Shape::half_size),
        gravity: body.get::<Gravity>().map_or(Vec2::ZERO, |gravity| gravity.0),
        mass: body.get::<Solid>().map_or(1.0, |solid| solid.mass.into()),
    };
    let has_table = frame.viewer.shows(Overlay::Table);
    let (mut quantity, mut exported) = (frame.ui.plotted, None);
    let mut export = |ui: &mut Ui, name: &str, text: &dyn Fn() -> String| {
        if ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Export CSV")).inner.clicked()
        {
            exported = Some((format!("-body-{id}-{name}.csv"), text()));
        }
    };

    ui.horizontal(|ui| {
        for (choice, name) in
            [(Quantity::Position, "position"), (Quantity::Velocity, "velocity"), (Quantity::Energy, "energy")]
        {
            ui.selectable_value(&mut quantity, choice, name);
        }
        export(ui, ["position", "velocity", "energy"][quantity as usize], &|| {
            figures.samples_csv(&[quantity])
        });
    });
    plot(ui, &figures, quantity);
    CollapsingHeader::new("Tick by tick").id_salt(has_table).default_open(has_table).show_unindented(
        ui,
        |ui| {
            let newest_first = |row: usize| {
                let sample = &trace.samples[trace.samples.len() - 1 - row];
                let ([x, y, _], [vx, vy, _]) =
                    (figures.values(Quantity::Position, sample), figures.values(Quantity::Velocity, sample));
                format!("{:>5}{x:>9.3}{y:>9.3}{vx:>9.2}{vy:>9.2}", sample.tick)
            };
            table(
                ui,
                "ticks",
                format!("{:>5}{:>9}{:>9}{:>9}{:>9}", "tick", "x", "y", "vx", "vy"),
                trace.samples.len(),
                newest_first,
            );
            ui.horizontal(|ui| {
                export(ui, "ticks", &|| figures.samples_csv(&[Quantity::Position, Quantity::Velocity]))
            });
        },
    );
    let falls = figures.gravity != Vec2::ZERO;
    CollapsingHeader::new("Contacts and apexes")
        .id_salt(("events", falls))
        .default_open(falls)
        .show_unindented(ui, |ui| {
            let events = figures.events();
            let in_order = |row: usize| {
                let Event { seconds, name, numbers: [_, height, speed] } = events[row];
                let speed = if name == "apex" { String::new() } else { format!("{speed:.3}") };
                format!("{seconds:>8.3}{name:>10}{height:>11.3}{speed:>11}")
            };
            table(
                ui,
                "events",
                format!(
                    "{:>8}{:>10}{:>11}{:>11}",
                    "time s",
                    "event",
                    format!("height {unit}"),
                    format!("speed {unit}/s")
                ),
                events.len(),
                in_order,
            );
            ui.horizontal(|ui| export(ui, "bounces", &|| figures.events_csv()));
        });

    frame.ui.plotted = quantity;
    if let Some((ending, text)) = exported {
        frame.desk.question = Some(Question::File(
            Some(Output::Csv(text)),
            frame.world.resource::<Document>().suggested_path(&ending),
        ));
    }
}

fn plot(ui: &mut Ui, figures: &Figures, quantity: Quantity) {
    let (names, unit) = figures.lines(quantity);
    let samples = &figures.trace.samples;
    let shown = samples.len().min((WINDOW * figures.tick_rate) as usize);
    let legend = Legend::default()
        .position(Corner::LeftTop)
        .text_style(egui::TextStyle::Small)
        .follow_insertion_order(true);
    let plot = Plot::new(("plot", quantity as u8))
        .height(160.0)
        .legend(legend)
        .allow_scroll(false)
        .grid_color(palette::WALL_TOP)
        .x_grid_spacer(round_marks)
        .y_grid_spacer(round_marks)
        .custom_x_axes(vec![
            AxisHints::new_x().formatter(|mark, _| mark_text(mark)).label_spacing(10.0..=16.0),
        ])
        .custom_y_axes(vec![
            AxisHints::new_y()
                .formatter(|mark, _| mark_text(mark))
                .label_spacing(10.0..=16.0)
                .min_thickness(30.0),
        ])
        .include_y(0.0);
    plot.show(ui, |plot| {
        for (index, (name, color)) in names.iter().zip([BLUE, ORANGE, INK]).enumerate() {
            let points = samples
                .range(samples.len() - shown..)
                .map(|sample| [figures.seconds(sample), figures.values(quantity, sample)[index]]);
            plot.line(Line::new(*name, points.collect::<Vec<_>>()).color(color));
        }
    });
    ui.vertical_centered(|ui| ui.label(RichText::new(format!("{unit} against seconds")).small().weak()));
}

/// A handful of lines at round numbers.
fn round_marks(axis: GridInput) -> Vec<GridMark> {
    let step_size = f64::from(round_step(((axis.bounds.1 - axis.bounds.0) / 6.0) as f32));
    let first = (axis.bounds.0 / step_size).ceil();
    (0..8)
        .map(|line| GridMark { value: (first + f64::from(line)) * step_size, step_size })
        .filter(|mark| mark.value <= axis.bounds.1)
        .collect()
}

/// With as many decimals as the step has. egui_plot's own would show 0.5 as 0.
fn mark_text(mark: GridMark) -> String {
    let decimals = (-libm::log10(mark.step_size) - 0.01).ceil().max(0.0) as usize;
    format!("{:.decimals$}", mark.value + 0.0)
}

fn table(ui: &mut Ui, name: &str, header: String, rows: usize, row: impl Fn(usize) -> String) {
    let text = |line: String| RichText::new(line).monospace().size(11.0);
    ui.label(text(header).strong());
    let area =
        ScrollArea::vertical().id_salt(name).max_height(136.0).min_scrolled_height(136.0).auto_shrink(false);
    area.show_rows(ui, 13.0, rows, |ui, visible| visible.for_each(|index| _ = ui.label(text(row(index)))));
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::SceneFile;
    use crate::sim::simulation::Simulation;
    use crate::timeline::Timeline;

    #[test]
    fn an_axis_is_numbered_to_the_precision_of_its_step() {
        let texts =
            |bounds| round_marks(GridInput { bounds, base_step_size: 0.0 }).into_iter().map(mark_text);
        assert!(texts((-0.1, 2.1)).eq(["0.0", "0.5", "1.0", "1.5", "2.0"]));
        assert!(texts((0.995, 1.035)).eq(["1.00", "1.01", "1.02", "1.03"]));
        assert!(texts((-250.0, 700.0)).eq(["-200", "0", "200", "400", "600"]));
    }

    #[test]
    fn the_exported_heights_shrink_by_restitution_squared() {
        let mut world = Simulation::blank().world;
        Timeline::open(&mut world, SceneFile::builtin("bounce"));
        let traces =
            world.resource::<Timeline>().preview(&world, 0, 600).trace(&[0], &AtomicBool::new(false));
        let (half_size, gravity) = (Vec2::splat(10.0), Vec2::NEG_Y * 980.0);
        let figures = Figures {
            trace: &traces.of[&0],
            unit: "m",
            scale: 0.01,
            dt: 1.0 / 60.0,
            tick_rate: 60.0,
            half_size,
            gravity,
            mass: 1.0,
        };

        let csv = figures.events_csv();
        let heights: Vec<f32> = csv
            .lines()
            .filter(|row| row.contains("apex"))
            .map(|row| row.split(',').nth(3).unwrap().parse().unwrap())
            .collect();
        assert_eq!(heights.len(), 6);
        for (bounces, height) in (1..).zip(heights) {
            assert!((height - 4.0 * 0.95_f32.powi(2 * bounces)).abs() < 1e-4, "{csv}");
        }
        assert_eq!(figures.samples_csv(&[Quantity::Energy]).lines().nth(1), Some("0,0,0,39.2,39.2"));
    }
}
