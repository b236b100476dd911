//! The bottom bar: the playback buttons, undo and the timeline.

use bevy::prelude::*;
use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{Button, PopupCloseBehavior, RichText, Ui};

use super::clock::Playback;
use super::editing::{self, Editing};
use super::timings::Timings;
use super::{seeking, timeline_bar};
use crate::editor::shell::{AddWidget, RequestExt, Slot};
use crate::sim::body;
use crate::timeline::Timeline;
use crate::widgets::params;

const SPEEDS: [f32; 7] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

pub fn plugin(app: &mut App) {
    app.add_widget(Slot::BottomBar, bottom_bar)
        .add_widget(Slot::PlayOnlyToolbar, play_only_buttons);
}

/// It reads the whole world, because that is what the timeline tells the present tick from.
fn bottom_bar(InMut(ui): InMut<Ui>, world: &World, mut commands: Commands) {
    // A phone has room for the timeline only if the rarer controls are in a menu.
    let is_narrow = ui.available_width() < 640.0;
    ui.horizontal(|ui| {
        ui.set_height(32.0);
        restart_button(ui, &mut commands);
        if is_narrow {
            play_button(ui, world.resource(), &mut commands);
        } else {
            playback_buttons(ui, world.resource(), &mut commands);
            history_buttons(ui, world.resource(), &mut commands);
        }
        params::from_the_right(ui, |ui| {
            if is_narrow {
                more_menu(ui, world, &mut commands);
            } else {
                if ui.available_width() > 600.0 {
                    figures(ui, world.resource(), world.resource(), body::count(world));
                }
                from_start_checkbox(ui, world.resource(), &mut commands);
            }
            timeline_bar::show(ui, world, &mut commands);
        });
    });
}

fn more_menu(ui: &mut Ui, world: &World, commands: &mut Commands) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new("Undo...").config(config).ui(ui, |ui| {
        ui.horizontal(|ui| history_buttons(ui, world.resource(), commands));
        ui.horizontal(|ui| playback_buttons(ui, world.resource(), commands));
        from_start_checkbox(ui, world.resource(), commands);
    });
}

fn from_start_checkbox(ui: &mut Ui, editing: &Editing, commands: &mut Commands) {
    let mut from_start = editing.from_start;
    let help = "A slider changes its value for the whole run, as if it had always been so. \
                Otherwise it acts from this moment on.";
    let checkbox = ui.checkbox(&mut from_start, "edit from start");
    if checkbox.on_hover_text(help).changed() {
        commands.request(|world| world.resource_mut::<Editing>().from_start ^= true);
    }
}

fn figures(ui: &mut Ui, playback: &Playback, timings: &Timings, bodies: usize) {
    if !timings.are_shown {
        ui.weak(format!(
            "{bodies} {}",
            if bodies == 1 { "body" } else { "bodies" }
        ));
        ui.separator();
        return;
    }
    // A stopped window draws only when something changes, so it has no frame rate.
    let fps = if playback.is_stopped() {
        "-".to_owned()
    } else {
        format!("{:.0}", 1.0 / timings.frame.max(1e-4))
    };
    let tick = timings.tick * 1e3;
    let text = format!("bodies {bodies:<4} tick {tick:.2} ms  fps {fps:<3}");
    ui.label(RichText::new(text).monospace().size(11.0).weak())
        .on_hover_text("Bodies, the time that a tick takes, and frames a second.");
    ui.separator();
}

fn pause_button(is_stopped: bool) -> Button<'static> {
    Button::new(if is_stopped { "▶ Play" } else { "‖ Pause" }).selected(is_stopped)
}

fn button(text: &str) -> Button<'_> {
    Button::new(text).min_size([28.0, 22.0].into())
}

fn restart_button(ui: &mut Ui, commands: &mut Commands) {
    let help = "Start again with the tuning and the layout as they are now (R)";
    if ui.add(button("Restart")).on_hover_text(help).clicked() {
        seeking::request_restart(commands.reborrow());
    }
}

fn play_button(ui: &mut Ui, playback: &Playback, commands: &mut Commands) {
    let pause = pause_button(playback.is_stopped()).min_size([68.0, 22.0].into());
    if ui.add(pause).on_hover_text("Pause or play (P)").clicked() {
        commands.request(|world| world.resource_mut::<Playback>().toggle());
    }
}

fn playback_buttons(ui: &mut Ui, playback: &Playback, commands: &mut Commands) {
    let back = ui.add(button("◂")).on_hover_text("One tick back (comma)");
    if back.clicked() {
        commands.request(seeking::step_back);
    }
    play_button(ui, playback, commands);
    let forward = ui.add(button("▸")).on_hover_text("One tick on (full stop)");
    if forward.clicked() {
        commands.request(seeking::step_forward);
    }
    let menu = ui.menu_button(format!("{}× speed", playback.speed), |ui| {
        for speed in SPEEDS {
            let choice = ui.selectable_label(playback.speed == speed, format!("{speed}×"));
            if choice.clicked() {
                commands.request(move |world| world.resource_mut::<Playback>().speed = speed);
            }
        }
    });
    menu.response.on_hover_text("Slow motion, or fast");
}

fn history_buttons(ui: &mut Ui, timeline: &Timeline, commands: &mut Commands) {
    let mut history_button = |text, label: Option<&str>| {
        let help = format!("{text}: {}", label.unwrap_or_default());
        let button = ui.add_enabled(label.is_some(), button(text));
        button.on_hover_text(help).clicked()
    };
    let [undo, redo] = timeline.undo_labels();
    if history_button("Undo", undo) {
        commands.request(editing::undo);
    }
    if history_button("Redo", redo) {
        commands.request(editing::redo);
    }
}

fn play_only_buttons(InMut(ui): InMut<Ui>, mut playback: ResMut<Playback>, commands: Commands) {
    if ui.button("Restart").on_hover_text("R").clicked() {
        seeking::request_restart(commands);
    }
    if ui.add(pause_button(playback.paused)).clicked() {
        if playback.paused {
            playback.play()
        } else {
            playback.pause()
        }
    }
}
