//! A controlled kind's measured figures, each of which can be typed over.

use bevy_egui::egui::{CollapsingHeader, RichText, Ui};

use crate::analysis::feel::{Figure, export};
use crate::sim::body::KindId;
use crate::sim::params::Scale;
use crate::widgets::number::{self, DisplayScale};
use crate::widgets::params;
use crate::widgets::request::Request;
use crate::widgets::tuner::Tuner;

/// The figures after this many are folded away.
const UNFOLDED: usize = 6;

pub fn show(ui: &mut Ui, tuner: &mut Tuner, kind: KindId) {
    let figures = &tuner.feel.figures;
    if figures.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new("Feel").strong());
        ui.label(RichText::new("type over a figure to get it").small().weak());
        params::from_the_right(ui, |ui| {
            let help = "Copy every number of this kind as JSON, for another engine";
            if ui.small_button("Copy").on_hover_text(help).clicked()
                && let Some(tick_rate) = tuner.feel.tick_rate()
                && let Some(json) = export::of_kind(tuner.stage, kind, tick_rate)
            {
                ui.ctx().copy_text(format!("{json:#}"));
            }
            let help = "Keep this tuning and its path, to compare others with";
            if tuner.can_pin && ui.small_button("Pin").on_hover_text(help).clicked() {
                tuner.output.wants_pin = true;
            }
        });
    });
    let (first, rest) = figures.split_at(figures.len().min(UNFOLDED));
    let mut rows = |ui: &mut Ui, figures: &[(Figure, Option<f32>)]| {
        for &(figure, measured) in figures {
            params::with_stable_ids(ui, figure.about().name, |ui| {
                row(ui, tuner, kind, figure, measured)
            });
        }
    };
    rows(ui, first);
    if !rest.is_empty() {
        CollapsingHeader::new("More figures").show_unindented(ui, |ui| rows(ui, rest));
    }
}

fn row(ui: &mut Ui, tuner: &mut Tuner, kind: KindId, figure: Figure, measured: Option<f32>) {
    let about = figure.about();
    let shown = DisplayScale::new(Scale::new(about.unit, 0.0, 0.0), tuner.metre);
    let text = measured.map_or("none".to_owned(), |measured| {
        let number = number::short(shown.to_shown(measured).into());
        format!("{number} {}", shown.scale.unit)
    });
    // A length or a speed can also be given in tiles. This is the rest of its unit, such as `/s`.
    let after_px = about.unit.strip_prefix("px");
    let row = ui.horizontal(|ui| {
        let help = format!(
            "{} Typing a figure solves for {}.",
            figure.help(),
            about.key
        );
        let label = ui.label(about.name).on_hover_text(help);
        params::from_the_right(ui, |ui| {
            let size = [76.0, 18.0].into();
            let field = ui.allocate_ui(size, |ui| params::text_field(ui, &text, ""));
            let (field, typed) = field.inner;
            if field.clicked() || field.gained_focus() {
                params::select_all(&field);
            }
            field.labelled_by(label.id);
            if let Some((measured, after_px)) = measured.zip(after_px) {
                ui.weak(format!("{:.1} tiles{after_px}", measured / tuner.cell()))
                    .on_hover_text("You can type it so too, as in \"3 tiles\".");
            }
            typed
        })
    });
    let Some(typed) = row.inner else { return };
    let wanted = match typed.split_once("tile") {
        Some((tiles, _)) if after_px.is_some() => {
            number::parse(tiles, Scale::new("", 0.0, 0.0)).map(|tiles| tiles * tuner.cell())
        }
        _ => number::parse(&typed, shown.scale).map(|wanted| shown.to_stored(wanted)),
    };
    let name = about.name;
    match wanted {
        Ok(wanted) => tuner.output.requests.push(Request::SolveFeel {
            kind,
            figure,
            wanted,
        }),
        Err(error) => tuner.output.errors.push(format!("{name}: {error}")),
    }
}
