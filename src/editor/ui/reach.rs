//! What the search has found, and a slider's limits, in a corner of the arena.

use bevy_egui::egui::{Color32, ProgressBar, RichText, Ui};

use super::UiFrame;
use crate::analysis::search::Search;
use crate::analysis::search::limit::Limit;
use crate::editor::command::EditorCommand;
use crate::editor::reach::{ReachCommand, ReachState, SliderLimits};
use crate::editor::view::reach::Explorer;
use crate::render::palette;
use crate::sim::replay::{Address, Owner};
use crate::widgets::marks::SliderMarks;
use crate::widgets::number;
use crate::widgets::number::DisplayScale;

const BY_SEARCH: Color32 = palette::GREEN;
const BY_KEYS: Color32 = palette::YELLOW;

/// For the chosen kind's sliders, or an element's.
pub fn marks(frame: &UiFrame) -> Option<SliderMarks> {
    let limits = frame.world.resource::<ReachState>().limits.as_ref()?;
    let is_of_other_kind = matches!(limits.address, Address::Param(Owner::Kind(kind), _) if frame.tuner.current_kind().is_none_or(|(chosen, _)| chosen != kind));
    let band = |both: &Option<[Limit; 2]>, color: Color32| {
        both.as_ref()
            .map(|both| (both.each_ref().map(|limit| limit.wins), color))
    };
    let bands = [
        band(&limits.by_search, BY_SEARCH),
        band(&limits.by_keys, BY_KEYS),
    ];
    (!is_of_other_kind).then_some(SliderMarks {
        key: limits.address.spec().key,
        bands,
    })
}

pub fn show(ui: &mut Ui, frame: &mut UiFrame) {
    ui.set_width(250.0);
    let state = frame.world.resource::<ReachState>();
    let Some(search) = &frame.world.resource::<Explorer>().0 else {
        ui.label(format!("There is nothing to search: {}.", state.obstacle));
        return;
    };
    result(ui, frame, search);
    let coins = &search.reach.coins;
    if !coins.is_empty() {
        let reached = coins.iter().filter(|coin| coin.is_reached).count();
        ui.colored_label(
            if reached == coins.len() {
                palette::GREEN
            } else {
                palette::INK
            },
            format!("{reached} of {} coins reached", coins.len()),
        );
    }
    ui.label(
        RichText::new(
            "Click the shade to watch a way there. Red was not reached: that is no proof that it cannot be.",
        )
        .small()
        .weak(),
    );
    if !search.is_finished() {
        ui.add(ProgressBar::new(search.progress()).desired_height(3.0));
    }
    if !frame.tuner.stage.can_be_won() {
        return;
    }
    ui.separator();
    match (&state.limits, state.last_slid) {
        (Some(limits), _) => _ = show_limits(ui, frame, limits, search),
        (None, Some(address)) => {
            if ui
                .button(format!("Find the limits of {}", name(address)))
                .on_hover_text("Marks on its slider the values at which the level is still won.")
                .clicked()
            {
                frame.send(EditorCommand::Reach(ReachCommand::FindLimits(address)));
            }
        }
        (None, None) => {
            _ = ui.label(
                RichText::new("Move a slider, and its limits can be found.")
                    .small()
                    .weak(),
            )
        }
    }
}

fn name(address: Address) -> String {
    address
        .spec()
        .key
        .trim_start_matches("control.")
        .replace(['_', '.'], " ")
}

fn result(ui: &mut Ui, frame: &mut UiFrame, search: &Search) {
    let strong = |text: &str, color: Color32| RichText::new(text).size(15.0).color(color);
    ui.horizontal(|ui| match &search.win {
        Some(win) => {
            ui.label(strong(
                &format!(
                    "Won, in {:.1} s",
                    win.ticks as f32 / frame.timeline.setup().tick_rate
                ),
                palette::GREEN,
            ));
            if ui.button("Watch").clicked() {
                frame.send(EditorCommand::Reach(ReachCommand::WatchWin));
            }
        }
        None if search.overrun.is_some() => {
            _ = ui.label(strong("The search has stopped", palette::ORANGE))
        }
        None if !search.is_finished() => _ = ui.label(strong("Searching...", palette::INK)),
        None if frame.tuner.stage.can_be_won() => {
            _ = ui.label(strong("No win was found", palette::ORANGE))
        }
        None => _ = ui.label(strong("Searched", palette::INK)),
    });
    if let Some(overrun) = search.overrun {
        ui.colored_label(palette::ORANGE, format!("It cannot go on: {overrun}."));
    }
}

fn show_limits(ui: &mut Ui, frame: &UiFrame, limits: &SliderLimits, search: &Search) -> Option<()> {
    let shown = DisplayScale::new(limits.address.spec().param_type.scale()?, frame.tuner.metre);
    let range = |both: &[Limit; 2]| {
        let [low, high] = both
            .each_ref()
            .map(|limit| number::short(shown.to_shown(limit.wins).into()));
        format!(
            "{low} to {high} {}{}",
            shown.scale.unit,
            if both.iter().all(Limit::is_found) {
                ""
            } else {
                ", so far"
            }
        )
    };
    ui.strong(format!("Limits of {}", name(limits.address)));
    match &limits.by_search {
        Some(both) => ui.colored_label(BY_SEARCH, format!("A win is found from {}", range(both))),
        None if search.is_finished() => {
            ui.weak("They are found from a value that wins. Slide it to one.")
        }
        None => ui.weak("Waiting for a win at this value..."),
    };
    match &limits.by_keys {
        Some(both) => {
            ui.colored_label(BY_KEYS, format!("This run's keys win from {}", range(both)))
        }
        None => ui.label(
            RichText::new("After a run that wins, the range for its keys is marked too.")
                .small()
                .weak(),
        ),
    };
    let (_, share) = limits.by_search.iter().flatten().find_map(Limit::testing)?;
    ui.add(ProgressBar::new(share).desired_height(3.0));
    Some(())
}
