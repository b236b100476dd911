//! A controlled kind's measured figures, each of which can be typed over.

use bevy_egui::egui::{Align, CollapsingHeader, Layout, RichText, Ui};

use super::number::{self, DisplayScale};
use super::{Tuner, params};
use crate::analysis::feel::{About, Figure, export};
use crate::sim::body::KindId;
use crate::sim::params::Scale;
use crate::timeline::request::Request;

/// Further figures are folded away.
const UNFOLDED: usize = 6;

pub fn show(ui: &mut Ui, tuner: &mut Tuner, kind: KindId) {
    if tuner.feel.figures.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new("Feel").strong());
        ui.label(RichText::new("type over a figure to get it").small().weak());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .small_button("Copy")
                .on_hover_text("Copy every number of this kind as JSON, for another engine")
                .clicked()
            {
                let numbers = tuner
                    .feel
                    .tick_rate()
                    .and_then(|tick_rate| export::of_kind(tuner.stage, kind, tick_rate));
                ui.ctx()
                    .copy_text(format!("{:#}", numbers.unwrap_or_default()));
            }
            if tuner.can_pin {
                tuner.output.wants_pin |= ui
                    .small_button("Pin")
                    .on_hover_text("Keep this tuning and its path, to compare others with")
                    .clicked();
            }
        });
    });
    let (first, rest) = tuner
        .feel
        .figures
        .split_at(tuner.feel.figures.len().min(UNFOLDED));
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
    let About {
        name,
        unit,
        key,
        help,
        ..
    } = figure.about();
    let (shown, tile) = (
        DisplayScale::new(Scale::new(unit, 0.0, 0.0), tuner.metre),
        tuner.stage.arena.cell.min_element(),
    );
    let text = measured.map_or("none".to_owned(), |measured| {
        format!(
            "{} {}",
            number::short(shown.to_shown(measured).into()),
            shown.scale.unit
        )
    });
    let per = unit.strip_prefix("px");
    let row = ui.horizontal(|ui| {
        let label = ui
            .label(name)
            .on_hover_text(format!("{help} Typing a figure solves for {key}."));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (field, typed) = ui
                .allocate_ui([76.0, 18.0].into(), |ui| params::text_field(ui, &text, ""))
                .inner;
            if field.clicked() || field.gained_focus() {
                params::select_all(&field);
            }
            field.labelled_by(label.id);
            if let Some((measured, per)) = measured.zip(per) {
                ui.weak(format!("{:.1} tiles{per}", measured / tile))
                    .on_hover_text("You can type it so too, as in \"3 tiles\".");
            }
            typed
        })
    });
    let Some(typed) = row.inner.inner else { return };
    let wanted = match typed.split_once("tile").filter(|_| per.is_some()) {
        Some((tiles, _)) => {
            number::parse(tiles, Scale::new("", 0.0, 0.0)).map(|tiles| tiles * tile)
        }
        None => number::parse(&typed, shown.scale).map(|wanted| shown.to_stored(wanted)),
    };
    match wanted {
        Ok(wanted) => tuner.output.requests.push(Request::SolveFeel {
            kind,
            figure,
            wanted,
        }),
        Err(error) => tuner.output.errors.push(format!("{name}: {error}")),
    }
}
