//! A controlled kind's measured figures, each of which can be typed over.

use bevy_egui::egui::{CollapsingHeader, Id, RichText, Ui};

use crate::analysis::feel::{Figure, export};
use crate::sim::body::KindId;
use crate::sim::params::Scale;
use crate::widgets::fields::hotspots::{self, Purpose};
use crate::widgets::fields::number::{self, DisplayScale};
use crate::widgets::params;
use crate::widgets::request::Request;
use crate::widgets::tuner::Tuner;

pub fn show(ui: &mut Ui, tuner: &mut Tuner, kind: KindId) {
    let mut figures = tuner.feel.figures.clone();
    figures.retain(|(figure, _)| tuner.is_sought(&["feel", figure.about().name]));
    if figures.is_empty() {
        return;
    }
    let is_searching = tuner.is_searching();
    let contents = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            ui.label(
                RichText::new("Type over a figure to get it.")
                    .small()
                    .weak(),
            );
            params::from_the_right(ui, |ui| buttons(ui, tuner, kind));
        });
        for (figure, measured) in figures {
            params::with_stable_ids(ui, figure.about().name, |ui| {
                row(ui, tuner, kind, figure, measured)
            });
        }
    };
    CollapsingHeader::new(RichText::new("Feel, as measured").strong())
        .id_salt(("feel", is_searching))
        .default_open(is_searching)
        .show_unindented(ui, contents);
}

fn buttons(ui: &mut Ui, tuner: &mut Tuner, kind: KindId) {
    let help = "Copy every number of this kind as JSON, for another engine";
    let copy = ui.small_button("Copy").on_hover_text(help);
    hotspots::add(&copy, Purpose::Copy);
    if copy.clicked()
        && let Some(tick_rate) = tuner.feel.tick_rate()
        && let Some(json) = export::of_kind(tuner.stage, kind, tick_rate)
    {
        tuner.output.copied = Some(format!("{json:#}"));
    }
    let help = "Keep this tuning and its path, to compare others with";
    if tuner.can_pin && ui.small_button("Pin").on_hover_text(help).clicked() {
        tuner.output.wants_pin = true;
    }
}

fn row(ui: &mut Ui, tuner: &mut Tuner, kind: KindId, figure: Figure, measured: Option<f32>) {
    let about = figure.about();
    let shown = DisplayScale::new(Scale::new(about.unit, 0.0, 0.0).signed(), tuner.metre);
    let text = measured.map_or("none".to_owned(), |measured| {
        number::with_unit(shown.to_shown(measured).into(), shown.scale.unit)
    });
    // A length or a speed can also be given in tiles. This is the rest of its unit, such as `/s`.
    let after_px = about.unit.strip_prefix("px");
    let row = ui.horizontal(|ui| {
        let param = tuner.registry.param(about.key);
        let changed = param.map_or(String::new(), |param| param.spec().full_label());
        let help = format!("{} Typing a figure changes its {changed}.", figure.help());
        let label = ui.label(about.name).on_hover_text(help);
        params::from_the_right(ui, |ui| {
            let (field, typed) = tuner.number_field(about.name, shown.scale).typed(ui, &text);
            field.labelled_by(label.id);
            if let Some((measured, after_px)) = measured.zip(after_px) {
                ui.weak(format!("{:.1} tiles{after_px}", measured / tuner.cell()))
                    .on_hover_text("You can type it so too, as in \"3 tiles\".");
            }
            typed
        })
    });
    if let Some(typed) = row.inner {
        let id = Id::new(("typed figures", kind.index()));
        let mut typed_before: Vec<Figure> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        typed_before.retain(|own| *own != figure);
        ui.data_mut(|data| data.insert_temp(id, [&typed_before[..], &[figure]].concat()));
        tuner.output.requests.push(Request::SolveFeel {
            kind,
            figure,
            // In an engine whose y points down, a jump speed is negative.
            wanted: shown.to_stored(typed).abs(),
            typed_before,
        });
    }
}
