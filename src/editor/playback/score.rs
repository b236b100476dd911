//! The game's own cards over the arena: the score and the time, and how the game ended.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Label, ProgressBar, RichText, Ui};

use super::clock::Playback;
use super::seeking;
use crate::editor::shell::{ArenaWidget, UiSet, WindowOptions};
use crate::render::palette::{GREEN, INK, ORANGE, YELLOW};
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::timeline::Timeline;

pub const HAND_BACK: &str = "Hand back this run";

pub fn plugin(app: &mut App) {
    let cards = (score_card, outcome_card).chain();
    app.add_systems(EguiPrimaryContextPass, cards.in_set(UiSet::Floating));
}

/// A playtester wants to send their run to whoever made the game.
#[derive(Event)]
pub struct HandBackRun;

fn has_score(stage: &Stage) -> bool {
    let mut rules = stage.rules.0.values();
    rules.any(|rule| rule.then == Effect::Collect)
}

fn seconds_taken(progress: &GoalProgress, timeline: &Timeline) -> f32 {
    progress.tick as f32 / timeline.setup().tick_rate
}

fn figure(text: String) -> RichText {
    RichText::new(text).monospace().size(16.0)
}

fn score_card(
    arena: Res<ArenaWidget>,
    stage: Res<Stage>,
    progress: Res<GoalProgress>,
    timeline: Res<Timeline>,
    playback: Res<Playback>,
) {
    let has_figures = stage.can_end() || has_score(&stage);
    if !has_figures && !playback.is_waiting {
        return;
    }
    let row = |ui: &mut Ui| {
        if has_score(&stage) {
            ui.label(score(&stage, &progress));
        }
        if progress.needed > 1 {
            let gathered = format!("{:>3} / {}", progress.inside, progress.needed);
            ui.label(figure(gathered).color(INK));
            let bar = ProgressBar::new(progress.inside as f32 / progress.needed as f32);
            ui.add(bar.desired_width(120.0).desired_height(10.0).fill(GREEN));
        }
        if stage.can_end() {
            ui.label(timer(&stage, seconds_taken(&progress, &timeline)));
        }
        if playback.is_waiting {
            ui.add_space(if has_figures { 10.0 } else { 0.0 });
            let prompt = RichText::new("Steer to start").size(15.0).color(INK);
            ui.add(Label::new(prompt).extend());
        }
    };
    arena.readout("score", Align2::CENTER_TOP, |ui| _ = ui.horizontal(row));
}

fn score(stage: &Stage, progress: &GoalProgress) -> RichText {
    let score = progress.score;
    let rules = stage.rules.0.values();
    let wins = rules.filter(|rule| rule.then == Effect::Win);
    match wins.map(|rule| rule.score).min() {
        Some(needed) if needed > 0 => {
            let color = if score >= needed { GREEN } else { YELLOW };
            figure(format!("score {score} / {needed}")).color(color)
        }
        _ => figure(format!("score {score}")).color(YELLOW),
    }
}

/// Counts down if the goal has a time limit, and otherwise up.
fn timer(stage: &Stage, taken: f32) -> RichText {
    let limit = stage.goal.as_ref().and_then(|goal| goal.within);
    let seconds = limit.map_or(taken, |limit| (limit - taken).max(0.0));
    let is_urgent = limit.is_some() && seconds < 10.0;
    figure(format!("{seconds:>5.1} s")).color(if is_urgent { ORANGE } else { INK })
}

fn outcome_card(
    arena: Res<ArenaWidget>,
    stage: Res<Stage>,
    progress: Res<GoalProgress>,
    timeline: Res<Timeline>,
    options: Res<WindowOptions>,
    mut is_dismissed: Local<bool>,
    mut commands: Commands,
) {
    *is_dismissed &= progress.outcome != Outcome::Open;
    if progress.outcome == Outcome::Open || *is_dismissed {
        return;
    }
    let advice = if options.is_play_only {
        "Try again."
    } else {
        "Rewind, or try again."
    };
    let (title, color, detail) = if progress.outcome == Outcome::Won {
        let mut detail = format!("Done in {:.1} seconds", seconds_taken(&progress, &timeline));
        if has_score(&stage) {
            detail += &format!(", with a score of {}", progress.score);
        }
        ("You won!", GREEN, detail + ".")
    } else if let Some(rule) = progress.ended_by.and_then(|id| stage.rules.0.get(&id)) {
        let detail = format!("{} touched {}. {advice}", rule.when, rule.touches);
        ("You lost", ORANGE, detail)
    } else {
        let GoalProgress { inside, needed, .. } = *progress;
        let detail = format!("{inside} of {needed} made it. {advice}");
        ("Time is up", ORANGE, detail)
    };
    arena.card("outcome", Align2::CENTER_CENTER, |ui| {
        ui.set_width(280.0);
        ui.vertical_centered_justified(|ui| {
            ui.label(RichText::new(title).size(32.0).strong().color(color));
            ui.label(detail);
            ui.add_space(8.0);
            if ui.button(RichText::new("Retry (R)").size(16.0)).clicked() {
                seeking::request_restart(commands.reborrow());
            }
            *is_dismissed |= ui.button("Keep playing").clicked();
            if options.is_play_only && ui.button(HAND_BACK).clicked() {
                commands.trigger(HandBackRun);
            }
        });
    });
}
