//! The score and the time. They float over the arena, or on a phone have a row of their own.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Label, Panel, ProgressBar, RichText, Ui};

use super::clock::Playback;
use crate::editor::shell::{AddWidget, ArenaWidget, KeyNames, Screen, Slot, UiSet};
use crate::render::palette::{GREEN, INK, ORANGE, YELLOW};
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::rules::goal::GoalProgress;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    app.add_widget(Slot::AroundArena, show_row)
        .add_systems(EguiPrimaryContextPass, show_card.in_set(UiSet::Floating));
}

pub fn has_score(stage: &Stage) -> bool {
    let mut rules = stage.rules.0.values();
    rules.any(|rule| rule.then == Effect::Collect)
}

pub fn seconds_taken(progress: &GoalProgress, timeline: &Timeline) -> f32 {
    progress.tick as f32 / timeline.setup().tick_rate
}

fn figure(text: String) -> RichText {
    RichText::new(text).monospace().size(16.0)
}

fn has_figures(world: &World) -> bool {
    let stage = world.resource::<Stage>();
    let is_replay = world.resource::<Timeline>().recorded_end(world).is_some();
    stage.can_end() || has_score(stage) || is_replay
}

fn has_own_row(world: &World) -> bool {
    world.resource::<Screen>().is_small() && has_figures(world)
}

fn show_row(InMut(ui): InMut<Ui>, world: &World) {
    if has_own_row(world) {
        let panel = Panel::top("score").resizable(false);
        panel.show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 18.0;
            ui.horizontal_wrapped(|ui| contents(ui, world));
        });
    }
}

fn show_card(world: &World) {
    if !has_own_row(world) && (has_figures(world) || world.resource::<Playback>().is_waiting) {
        let row = |ui: &mut Ui| _ = ui.horizontal(|ui| contents(ui, world));
        world
            .resource::<ArenaWidget>()
            .readout("score", Align2::CENTER_TOP, row);
    }
}

fn contents(ui: &mut Ui, world: &World) {
    let stage = world.resource::<Stage>();
    let progress = world.resource::<GoalProgress>();
    let timeline = world.resource::<Timeline>();
    if has_score(stage) {
        ui.label(score(stage, progress));
    }
    if progress.needed > 1 {
        let gathered = format!("{:>3} / {}", progress.inside, progress.needed);
        ui.label(figure(gathered).color(INK));
        let bar = ProgressBar::new(progress.inside as f32 / progress.needed as f32);
        ui.add(bar.desired_width(80.0).desired_height(10.0).fill(GREEN));
    }
    if stage.can_end() {
        ui.label(timer(stage, seconds_taken(progress, timeline)));
    }
    let note = if world.resource::<Playback>().is_waiting {
        let is_touch = world.resource::<KeyNames>().is_touch;
        if is_touch {
            "Push the stick to start"
        } else {
            "Steer to start"
        }
        .to_owned()
    } else if let Some(end) = timeline.recorded_end(world) {
        format!(
            "A recorded run of {:.1} s",
            end as f32 / timeline.setup().tick_rate
        )
    } else {
        return;
    };
    ui.add_space(if has_figures(world) { 10.0 } else { 0.0 });
    ui.add(Label::new(RichText::new(note).size(14.0).color(INK)).extend());
}

fn score(stage: &Stage, progress: &GoalProgress) -> RichText {
    let score = progress.score;
    let rules = stage.rules.0.values();
    let wins = rules.filter(|rule| rule.then == Effect::Win);
    match wins.map(|rule| rule.score.given(progress)).min() {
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
    let left = if limit.is_some() { " left" } else { "" };
    figure(format!("{seconds:>5.1} s{left}")).color(if is_urgent { ORANGE } else { INK })
}
