//! A controlled kind's measured figures, each of which can be typed over.

use std::sync::Arc;

use bevy::prelude::Vec2;
use bevy_egui::egui::{Align, Layout, RichText, Ui};

use super::number::{self, Shown};
use super::{Tuner, params};
use crate::sim::control::Control;
use crate::sim::flight::Integrator;
use crate::sim::kind::{Kind, Kinds};
use crate::sim::param::Scale;
use crate::sim::steering::down;
use crate::timeline::feel::{Bench, Figure};

/// The kind's name, the tick rate and the integrator.
type Conditions = (Arc<str>, f32, Integrator);

/// The last measurements, which stand until what they were made from changes.
#[derive(Default)]
pub struct FeelPanel {
    measured: Option<(Kinds, Conditions)>,
    figures: Vec<(Figure, Option<f32>)>,
}

impl FeelPanel {
    pub fn show(&mut self, ui: &mut Ui, tuner: &mut Tuner, kind: &Kind) {
        let Some(control) = kind.get::<Control>() else { return };
        let (stage, tick_rate) = (tuner.stage, tuner.tick_rate);
        let bench = || Bench::new(stage, &kind.name, tick_rate);
        let conditions = (kind.name.clone(), tick_rate, stage.integrator);
        if !self
            .measured
            .as_ref()
            .is_some_and(|(kinds, same)| kinds.is_shared_with(&stage.kinds) && *same == conditions)
        {
            let mut bench = bench();
            self.figures = Figure::all_for(control)
                .into_iter()
                .map(|figure| (figure, bench.as_mut().and_then(|bench| bench.measure(figure))))
                .collect();
            self.measured = Some((stage.kinds.clone(), conditions));
        }

        ui.horizontal(|ui| {
            ui.label(RichText::new("Feel").strong());
            ui.label(RichText::new("measured; type over a figure to get it").small().weak());
        });
        for &(figure, measured) in &self.figures {
            let (name, unit, key) = figure.about();
            let shown = Shown::new(Scale::new(unit, 0.0, 0.0), tuner.metre);
            let text = measured.map_or("none".to_owned(), |measured| {
                format!("{} {}", number::short(shown.of(measured).into()), shown.scale.unit)
            });
            let typed = ui.horizontal(|ui| {
                let label = ui.label(name).on_hover_text(format!("Typing a figure solves for {key}."));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(24.0);
                    let (field, typed) =
                        ui.allocate_ui([76.0, 18.0].into(), |ui| params::text_field(ui, &text, "")).inner;
                    field.labelled_by(label.id);
                    typed
                })
            });
            let Some((typed, mut bench)) = typed.inner.inner.and_then(|typed| Some((typed, bench()?))) else {
                continue;
            };
            let falls = Some(down(kind.get())).filter(|down| *down != Vec2::ZERO).unwrap_or(Vec2::NEG_Y);
            match number::parse(&typed, shown.scale)
                .and_then(|wanted| bench.solve(figure, shown.stored(wanted), falls))
            {
                Ok(edit) => tuner.actions.push(edit),
                Err(message) => tuner.errors.push(format!("{name}: {message}")),
            }
        }
    }
}
