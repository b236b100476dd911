//! A lesson's plots, which are recorded at every tick.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Ui};

use super::readings::{self, Readings, has_lesson, lesson_of};
use super::tab::LESSON_TAB;
use crate::editor::document;
use crate::editor::shell::{AddWidget, SceneOpened, reset};
use crate::editor::tuning::plots::{self, Series};
use crate::files::csv;
use crate::render::palette;
use crate::scene::document::lesson::formula::Formula;
use crate::scene::document::lesson::reading::Reading;
use crate::sim::body::Tint;
use crate::timeline::NoteTick;
use crate::timeline::trace::MEMORY;

pub fn plugin(app: &mut App) {
    let each_tick = (readings::update_launches, record).chain();
    app.init_resource::<PlotHistory>()
        .add_observer(reset::<SceneOpened, PlotHistory>)
        .add_systems(FixedUpdate, each_tick.after(NoteTick).run_if(has_lesson))
        .add_widget_if(LESSON_TAB, show_plots, has_lesson);
}

/// For each tick, the value of every line of every plot. A rewind keeps the later ticks, because a
/// seek may jump forward over them. Any that an edit has changed are played again before they show.
#[derive(Resource, Default)]
pub struct PlotHistory(BTreeMap<u32, Vec<Option<f64>>>);

fn record(mut history: ResMut<PlotHistory>, readings: Readings) {
    let Some(lesson) = lesson_of(&readings.timeline) else {
        return;
    };
    let lines = lesson.plots.iter().flat_map(|plot| &plot.lines);
    let values = lines.map(|(_, formula)| readings.evaluate(formula));
    history.0.insert(readings.clock.tick, values.collect());
    if let Some(old) = readings.clock.tick.checked_sub(MEMORY) {
        history.0.remove(&old);
    }
}

impl PlotHistory {
    /// The time in seconds and the values, for each tick so far.
    fn rows(&self, readings: &Readings) -> impl DoubleEndedIterator<Item = (f64, &[Option<f64>])> {
        let tick_rate = f64::from(readings.timeline.setup().tick_rate);
        let so_far = self.0.range(..=readings.clock.tick);
        so_far.map(move |(tick, values)| (f64::from(*tick) / tick_rate, &values[..]))
    }

    pub fn csv(&self, readings: &Readings) -> String {
        let mut text = "time".to_owned();
        let mut columns = 0;
        for plot in lesson_of(&readings.timeline)
            .iter()
            .flat_map(|lesson| &lesson.plots)
        {
            for (name, _) in &plot.lines {
                text += &format!(",{}", csv::text(&format!("{}: {name}", plot.title)));
                columns += 1;
            }
        }
        for (seconds, values) in self.rows(readings) {
            let Some(values) = values.get(..columns) else {
                continue;
            };
            text += &format!("\n{seconds}");
            for value in values {
                text += ",";
                if let Some(value) = value {
                    // Adding zero turns -0 into 0.
                    text += &(*value as f32 + 0.0).to_string();
                }
            }
        }
        text + "\n"
    }
}

/// The colour of the first body or crowd that a formula measures. A total is white.
fn color_of(formula: &Formula, readings: &Readings) -> Color32 {
    let tint = |reading: &Reading| match reading {
        Reading::Body(id, _) => readings.bodies.get(*id)?.get::<Tint>(),
        Reading::Spread(kind) => readings.stage.kinds.named(kind).ok()?.1.get(),
        _ => None,
    };
    palette::of(formula.readings().into_iter().find_map(tint))
}

fn show_plots(
    InMut(ui): InMut<Ui>,
    history: Res<PlotHistory>,
    readings: Readings,
    mut commands: Commands,
) {
    let Some(lesson) = lesson_of(&readings.timeline) else {
        return;
    };
    let ticks = (plots::SECONDS_SHOWN * f64::from(readings.timeline.setup().tick_rate)) as usize;
    let mut column = 0;
    for plot in &lesson.plots {
        let mut lines = Vec::new();
        for (name, formula) in &plot.lines {
            let recent = history.rows(&readings).rev().take(ticks);
            let points = recent.filter_map(|(time, values)| Some([time, (*values.get(column)?)?]));
            lines.push(Series {
                name,
                color: Some(color_of(formula, &readings)),
                points: points.collect(),
            });
            column += 1;
        }
        ui.separator();
        ui.push_id(column, |ui| plots::lines(ui, &plot.title, 90.0, lines));
    }
    if column > 0 {
        let csv = || history.csv(&readings);
        ui.horizontal(|ui| document::export_csv_button(ui, &mut commands, "plots", csv));
    }
}
