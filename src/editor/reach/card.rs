//! The Reach button, and the card that says what the search has found.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Button, ProgressBar, RichText, Ui};

use super::limits::{self, Band, KEYS_COLOR, Limits, SEARCH_COLOR, SliderLimits};
use super::searching::{self, Reach};
use crate::analysis::search::Findings;
use crate::editor::shell::{AddWidget, ArenaWidget, RequestExt, Slot, UiSet, guesses_note};
use crate::editor::tuning::TunerSettings;
use crate::editor::viewport::Viewer;
use crate::render::palette::{GREEN, INK, ORANGE};
use crate::scene::document::settings::Overlay;
use crate::sim::replay::{Address, Stage};
use crate::timeline::Timeline;
use crate::widgets::number::{self, DisplayScale};

pub fn plugin(app: &mut App) {
    let show_card = show_card.run_if(searching::is_on);
    app.add_widget(Slot::Toolbar, reach_button)
        .add_systems(EguiPrimaryContextPass, show_card.in_set(UiSet::Floating));
}

fn reach_button(InMut(ui): InMut<Ui>, mut viewer: ResMut<Viewer>) {
    let is_on = viewer.shows(Overlay::Reach);
    let button = Button::new("Reach").selected(is_on);
    let help = "Let wanderlab play the level, and show where the player can get to";
    if ui.available_width() > 150.0 && ui.add(button).on_hover_text(help).clicked() {
        viewer.set_overlay(Overlay::Reach, !is_on);
    }
}

fn footnote(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().weak());
}

fn show_card(
    arena: Res<ArenaWidget>,
    reach: Res<Reach>,
    limits: Res<Limits>,
    stage: Res<Stage>,
    timeline: Res<Timeline>,
    settings: Res<TunerSettings>,
    mut commands: Commands,
) {
    arena.card("reach", Align2::RIGHT_TOP, |ui| {
        ui.set_width(250.0);
        let Some(search) = reach.findings() else {
            match &reach.report {
                Some(Err(error)) => ui.label(format!("There is nothing to search: {error}.")),
                _ => ui.label(searching_label().size(15.0)),
            };
            return;
        };
        ui.horizontal(|ui| {
            let current = reach.current(&timeline);
            // A drag would make the verdict blink, so the last one stays until there is another.
            let verdict = verdict(search, &stage, timeline.setup().tick_rate);
            ui.label(verdict.size(15.0));
            if let Some(win) = &search.win
                && ui
                    .add_enabled(current.is_some(), Button::new("Watch"))
                    .clicked()
            {
                let win = win.clone();
                commands.request(|world| searching::watch(world, win));
            }
        });
        if let Some(note) = guesses_note(timeline.document().level_guesses()) {
            ui.label(note);
        }
        progress(ui, search);
        if !stage.can_be_won() {
            return;
        }
        ui.separator();
        if let Some(found) = &limits.found {
            show_limits(ui, found, settings.metre);
        } else if let Some(address) = limits.last_slid {
            let help = "Marks on its slider the values at which the level is still won.";
            let button = ui.button(format!("Find the limits of {}", slider_name(address)));
            if button.on_hover_text(help).clicked() {
                commands.request(move |world| limits::find_limits(world, address));
            }
        } else {
            footnote(
                ui,
                "Move a slider, and you can then find the values at which the level is still won.",
            );
        }
    });
}

fn searching_label() -> RichText {
    RichText::new("Searching...").color(INK)
}

fn verdict(search: &Findings, stage: &Stage, tick_rate: f32) -> RichText {
    if let Some(win) = &search.win {
        RichText::new(format!("Won, in {:.1} s", win.ticks as f32 / tick_rate)).color(GREEN)
    } else if search.overrun.is_some() {
        RichText::new("The search has stopped").color(ORANGE)
    } else if !search.is_finished {
        searching_label()
    } else if stage.can_be_won() {
        RichText::new("No win was found").color(ORANGE)
    } else {
        RichText::new("Searched").color(INK)
    }
}

fn progress(ui: &mut Ui, search: &Findings) {
    if let Some(overrun) = search.overrun {
        ui.colored_label(ORANGE, format!("It cannot go on: {overrun}."));
    }
    let coins = &search.reach.coins;
    if !coins.is_empty() {
        let reached = coins.iter().filter(|coin| coin.is_reached).count();
        let color = if reached == coins.len() { GREEN } else { INK };
        ui.colored_label(color, format!("{reached} of {} coins reached", coins.len()));
    }
    let advice = "Click a shaded place to watch a way there. A ledge or a coin that is marked has not \
                  been reached, though a way may exist.";
    footnote(ui, advice);
    if !search.is_finished {
        ui.add(ProgressBar::new(search.progress).desired_height(3.0));
    }
}

fn slider_name(address: Address) -> String {
    address.spec().full_label()
}

fn show_limits(ui: &mut Ui, limits: &SliderLimits, metre: Option<f32>) {
    let Some(scale) = limits.address.spec().param_type.scale() else {
        return;
    };
    let display = DisplayScale::new(scale, metre);
    let range = |band: Band| {
        let [low, high] = band
            .ends
            .map(|end| number::short(display.to_shown(end).into()));
        let caveat = if band.is_final { "" } else { ", so far" };
        format!("{low} to {high} {}{caveat}", display.scale.unit)
    };
    ui.strong(format!("Limits of {}", slider_name(limits.address)));
    if let Some(band) = limits.report.by_search {
        ui.colored_label(SEARCH_COLOR, format!("A win is found from {}", range(band)));
    } else if limits.is_finished() {
        ui.weak("No win was found at this value. Move the slider to a value that wins.");
    } else {
        ui.weak("Waiting for a win at this value...");
    }
    if let Some(band) = limits.report.by_keys {
        ui.colored_label(
            KEYS_COLOR,
            format!("This run's keys win from {}", range(band)),
        );
    } else {
        let advice = "Win the level yourself to see the range for your own keys too.";
        footnote(ui, advice);
    }
    if let Some(share) = limits.report.progress {
        ui.add(ProgressBar::new(share).desired_height(3.0));
    }
}
