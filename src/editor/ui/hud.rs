//! What floats over the arena: the score, the time, how the game ended, and what has been asked for.

use bevy_egui::egui::{self, Align2, Area, Context, ProgressBar, Rect, RichText, Ui};

use super::{UiFrame, messages, pins, play_only, reach, share};
use crate::editor::command::EditorCommand;
use crate::editor::pins::Pins;
use crate::render::palette;
use crate::scene::settings::Overlay;
use crate::sim::rules::Effect;
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::timeline::restart::Restart;

pub fn show(context: &Context, arena: Rect, frame: &mut UiFrame) {
    let (progress, stage) = (*frame.world.resource::<GoalProgress>(), frame.tuner.stage);
    frame.ui.plays_on &= progress.outcome != Outcome::Open;
    if stage.can_end() || has_score(frame) || frame.playback.is_waiting {
        float(
            context,
            "goal",
            Align2::CENTER_TOP,
            arena.shrink(8.0),
            false,
            |ui| _ = ui.horizontal(|ui| score(ui, frame, progress)),
        );
    }
    if progress.outcome != Outcome::Open && !frame.ui.plays_on {
        float(
            context,
            "outcome",
            Align2::CENTER_CENTER,
            arena,
            true,
            |ui| outcome(ui, frame, progress),
        );
    }
    if frame.viewer.shows(Overlay::Reach) && !frame.is_play_only() {
        float(
            context,
            "reach",
            Align2::RIGHT_TOP,
            arena.shrink(8.0),
            true,
            |ui| reach::show(ui, frame),
        );
    }
    if !frame.world.resource::<Pins>().all.is_empty() {
        float(
            context,
            "pins",
            Align2::LEFT_TOP,
            arena.shrink(8.0),
            true,
            |ui| pins::show(ui, frame),
        );
    }
    if frame.ui.hides_side && messages::has_any(frame) {
        float(
            context,
            "messages",
            Align2::LEFT_BOTTOM,
            arena,
            true,
            |ui| {
                ui.set_max_width(290.0);
                messages::show(ui, frame);
            },
        );
    }
}

fn has_score(frame: &UiFrame) -> bool {
    frame
        .tuner
        .stage
        .rules
        .0
        .values()
        .any(|rule| rule.then == Effect::Collect)
}

fn seconds(frame: &UiFrame, progress: GoalProgress) -> f32 {
    progress.tick as f32 / frame.timeline.setup().tick_rate
}

fn float(
    context: &Context,
    name: &'static str,
    anchor: Align2,
    within: Rect,
    takes_clicks: bool,
    content: impl FnOnce(&mut Ui),
) {
    let area = Area::new(name.into())
        .pivot(anchor)
        .fixed_pos(anchor.pos_in_rect(&within))
        .interactable(takes_clicks)
        .fade_in(false);
    area.show(context, |ui| {
        egui::Frame::popup(ui.style())
            .inner_margin(8.0)
            .shadow(egui::Shadow::NONE)
            .show(ui, content)
    });
}

fn score(ui: &mut Ui, frame: &UiFrame, progress: GoalProgress) {
    let (stage, figure) = (frame.tuner.stage, |text: String| {
        RichText::new(text).monospace().size(16.0)
    });
    if has_score(frame) {
        let wins = stage
            .rules
            .0
            .values()
            .filter(|rule| rule.then == Effect::Win);
        let needed = wins
            .map(|rule| rule.score)
            .min()
            .filter(|needed| *needed > 0);
        let is_enough = needed.is_some_and(|needed| progress.score >= needed);
        let text = format!(
            "score {}{}",
            progress.score,
            needed
                .map(|needed| format!(" / {needed}"))
                .unwrap_or_default()
        );
        ui.label(figure(text).color(if is_enough {
            palette::GREEN
        } else {
            palette::YELLOW
        }));
    }
    if progress.needed > 1 {
        ui.label(
            figure(format!("{:>3} / {}", progress.inside, progress.needed)).color(palette::INK),
        );
        let share = progress.inside as f32 / progress.needed as f32;
        ui.add(
            ProgressBar::new(share)
                .desired_width(120.0)
                .desired_height(10.0)
                .fill(palette::GREEN),
        );
    }
    if stage.can_end() {
        let (limit, taken) = (
            stage.goal.as_ref().and_then(|goal| goal.within),
            seconds(frame, progress),
        );
        let seconds = limit.map_or(taken, |limit| (limit - taken).max(0.0));
        let color = if limit.is_some() && seconds < 10.0 {
            palette::ORANGE
        } else {
            palette::INK
        };
        ui.label(figure(format!("{seconds:>5.1} s")).color(color));
    }
    if frame.playback.is_waiting {
        ui.add_space(if stage.can_end() || has_score(frame) {
            10.0
        } else {
            0.0
        });
        ui.add(
            egui::Label::new(
                RichText::new("Steer to start")
                    .size(15.0)
                    .color(palette::INK),
            )
            .extend(),
        );
    }
}

fn outcome(ui: &mut Ui, frame: &mut UiFrame, progress: GoalProgress) {
    let rule = progress
        .ended_by
        .and_then(|id| frame.tuner.stage.rules.0.get(&id));
    let score = if has_score(frame) {
        format!(", with a score of {}", progress.score)
    } else {
        String::new()
    };
    let advice = if frame.is_play_only() {
        "Try again."
    } else {
        "Rewind, or try again."
    };
    let (title, color, detail) = match (progress.outcome, rule) {
        (Outcome::Won, _) => (
            "You won!",
            palette::GREEN,
            format!("Done in {:.1} seconds{score}.", seconds(frame, progress)),
        ),
        (_, Some(rule)) => (
            "You lost",
            palette::ORANGE,
            format!("{} touched {}. {advice}", rule.when, rule.touches),
        ),
        _ => (
            "Time is up",
            palette::ORANGE,
            format!(
                "{} of {} made it. {advice}",
                progress.inside, progress.needed
            ),
        ),
    };
    ui.set_width(280.0);
    ui.vertical_centered_justified(|ui| {
        ui.label(RichText::new(title).size(32.0).strong().color(color));
        ui.label(detail);
        ui.add_space(8.0);
        if ui.button(RichText::new("Retry (R)").size(16.0)).clicked() {
            frame.send(EditorCommand::Restart(Restart::default()));
        }
        frame.ui.plays_on |= ui.button("Keep playing").clicked();
        if frame.is_play_only() && ui.button(play_only::HAND_BACK).clicked() {
            share::begin(frame);
        }
    });
}
