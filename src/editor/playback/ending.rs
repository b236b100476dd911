//! Where a run ends: a win, a loss, or the end of a recording. Time stops there, and a card says so.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Button, Color32, RichText, Ui};

use super::clock::Playback;
use super::{score, seeking};
use crate::editor::shell::{
    ArenaWidget, FrameSet, KeyNames, RequestExt, UiSet, WindowOptions, guesses_note,
};
use crate::render::palette::{GREEN, INK, ORANGE};
use crate::sim::replay::Stage;
use crate::sim::rules::CRUSH;
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::timeline::Timeline;

pub const HAND_BACK: &str = "Hand back this run";

pub fn plugin(app: &mut App) {
    let stop = (stop_at_outcome, stop_at_recordings_end)
        .chain()
        .in_set(FrameSet::Poll)
        .run_if(|options: Res<WindowOptions>| options.is_interactive());
    app.init_resource::<IsDismissed>()
        .add_systems(RunFixedMainLoop, stop)
        .add_systems(EguiPrimaryContextPass, show_card.in_set(UiSet::Floating));
}

/// A playtester wants to send their run to whoever made the game.
#[derive(Event)]
pub struct HandBackRun;

/// The user wants the level after this one.
#[derive(Event)]
pub struct NextLevel;

/// The user has chosen to play on past this ending.
#[derive(Resource, Default)]
struct IsDismissed(bool);

fn stop_at_outcome(
    mut playback: ResMut<Playback>,
    mut is_dismissed: ResMut<IsDismissed>,
    progress: Res<GoalProgress>,
    mut was_open: Local<bool>,
) {
    let is_open = progress.outcome == Outcome::Open;
    let has_just_ended = std::mem::replace(&mut *was_open, is_open) && !is_open;
    if has_just_ended && !playback.is_stopped() {
        playback.pause();
        playback.is_over = true;
    }
    is_dismissed.0 &= !is_open;
}

fn stop_at_recordings_end(world: &mut World) {
    let timeline = world.resource::<Timeline>();
    let now = timeline.now(world);
    let end = timeline.recorded_end(world).filter(|end| now < *end);
    let mut playback = world.resource_mut::<Playback>();
    if !playback.paused {
        playback.stops_at = playback.stops_at.or(end);
    }
}

/// A title in its colour, and a sentence.
fn wording(world: &World, is_replay: bool) -> (&'static str, Color32, String) {
    let stage = world.resource::<Stage>();
    let progress = world.resource::<GoalProgress>();
    let timeline = world.resource::<Timeline>();
    let seconds = score::seconds_taken(progress, timeline);
    let by_whom =
        |you: &'static str, recording: &'static str| if is_replay { recording } else { you };
    let rule = progress.ended_by.and_then(|id| stage.rules.0.get(&id));
    match (progress.outcome, rule) {
        (Outcome::Won, _) => {
            let mut detail = format!("Done in {seconds:.1} seconds");
            if score::has_score(stage) {
                detail += &format!(", with a score of {}", progress.score);
            }
            let document = timeline.document();
            let is_last = document.game.has_levels
                && document.game.level_after(&document.level.name).is_none();
            detail += if is_last {
                ". That was the last level."
            } else {
                "."
            };
            (by_whom("You won!", "This run won"), GREEN, detail)
        }
        (Outcome::Lost, Some(rule)) => {
            let what = match &*rule.touches {
                CRUSH => "was crushed".to_owned(),
                other => format!("touched the {other}"),
            };
            let detail = format!("The {} {what} at {seconds:.1} s.", rule.when);
            (by_whom("You lost", "This run lost"), ORANGE, detail)
        }
        (Outcome::Lost, None) => {
            let detail = format!("{} of {} made it.", progress.inside, progress.needed);
            ("Time is up", ORANGE, detail)
        }
        (Outcome::Open, _) => {
            let detail = "Drag the timeline back to retune it, or steer to take over from here.";
            ("The recording ends", INK, detail.to_owned())
        }
    }
}

/// It reads the whole world, because that is what the timeline tells the present tick from.
fn show_card(world: &World, mut commands: Commands) {
    let timeline = world.resource::<Timeline>();
    let recorded_end = timeline.recorded_end(world);
    let now = timeline.now(world);
    let has_outcome = world.resource::<GoalProgress>().outcome != Outcome::Open;
    let is_at_recorded_end = recorded_end == Some(now) && world.resource::<Playback>().paused;
    if world.resource::<IsDismissed>().0 || !has_outcome && !is_at_recorded_end {
        return;
    }
    let is_replay = recorded_end.is_some_and(|end| now <= end);
    let (title, color, detail) = wording(world, is_replay);
    let arena = world.resource::<ArenaWidget>();
    let is_cramped = arena.response.rect.height() < 300.0;
    // Where a run with no outcome got to is what the user is looking at.
    let place = if has_outcome {
        Align2::CENTER_CENTER
    } else {
        Align2::CENTER_BOTTOM
    };
    arena.card("ending", place, |ui| {
        ui.set_width(280.0_f32.min(arena.response.rect.width() - 30.0).max(150.0));
        ui.vertical_centered_justified(|ui| {
            let size = if is_cramped { 20.0 } else { 28.0 };
            ui.label(RichText::new(title).size(size).strong().color(color));
            ui.label(detail);
            if has_outcome && let Some(note) = guesses_note(timeline.document().level_guesses()) {
                ui.label(note);
            }
            ui.add_space(4.0);
            buttons(ui, world, is_replay, &mut commands);
        });
    });
}

fn buttons(ui: &mut Ui, world: &World, is_replay: bool, commands: &mut Commands) {
    let document = world.resource::<Timeline>().document();
    let is_won = world.resource::<GoalProgress>().outcome == Outcome::Won;
    if is_won && document.game.level_after(&document.level.name).is_some() {
        let is_touch = world.resource::<KeyNames>().is_touch;
        let next = Button::new(if is_touch {
            "Next level"
        } else {
            "Next level (N)"
        });
        if ui.add(next.selected(true)).clicked() {
            commands.trigger(NextLevel);
        }
    }
    if is_replay && ui.button("Watch again").clicked() {
        commands.request(|world| {
            seeking::seek(world, 0);
            world.resource_mut::<Playback>().play();
        });
    }
    let retry = match world.resource::<KeyNames>().is_touch {
        _ if is_replay => "Play it yourself",
        true => "Retry",
        false => "Retry (R)",
    };
    if ui.button(retry).clicked() {
        seeking::request_restart(commands.reborrow());
    }
    if ui.button("Keep playing").clicked() {
        commands.request(|world| {
            world.insert_resource(IsDismissed(true));
            world.resource_mut::<Playback>().play();
        });
    }
    if world.resource::<WindowOptions>().is_play_only && ui.button(HAND_BACK).clicked() {
        commands.trigger(HandBackRun);
    }
}
