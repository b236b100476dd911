//! The bottom bar: the playback buttons, undo, the timeline, and how the machine is doing.

use bevy::prelude::*;
use bevy_egui::egui::{Button, ComboBox, RichText, Ui};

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
    let has_two_rows = ui.available_width() < 640.0;
    if has_two_rows {
        ui.horizontal_wrapped(|ui| buttons(ui, world.resource(), world.resource(), &mut commands));
    }
    ui.horizontal(|ui| {
        ui.set_height(32.0);
        if !has_two_rows {
            buttons(ui, world.resource(), world.resource(), &mut commands);
        }
        params::from_the_right(ui, |ui| {
            if ui.available_width() > 600.0 {
                figures(ui, world.resource(), world.resource(), body::count(world));
            }
            let mut from_start = world.resource::<Editing>().from_start;
            let help = "A slider changes its value for the whole run, as if it had always been \
                        so. Otherwise it acts from this tick on.";
            let checkbox = ui.checkbox(&mut from_start, "edit from start");
            if checkbox.on_hover_text(help).changed() {
                commands.request(|world| world.resource_mut::<Editing>().from_start ^= true);
            }
            timeline_bar::show(ui, world, &mut commands);
        });
    });
}

fn figures(ui: &mut Ui, playback: &Playback, timings: &Timings, bodies: usize) {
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

fn buttons(ui: &mut Ui, playback: &Playback, timeline: &Timeline, commands: &mut Commands) {
    let button = |text| Button::new(text).min_size([28.0, 22.0].into());
    let clicked = |ui: &mut Ui, button: Button, help| ui.add(button).on_hover_text(help).clicked();
    let help = "Start again with the tuning and the layout as they are now. R";
    if clicked(ui, button("Restart"), help) {
        seeking::request_restart(commands.reborrow());
    }
    if clicked(ui, button("◂"), "One tick back. Comma") {
        commands.request(seeking::step_back);
    }
    let pause = pause_button(playback.is_stopped()).min_size([68.0, 22.0].into());
    if clicked(ui, pause, "P") {
        commands.request(|world| world.resource_mut::<Playback>().toggle());
    }
    if clicked(ui, button("▸"), "One tick on. Full stop") {
        commands.request(seeking::step_forward);
    }
    let menu = ComboBox::from_id_salt("speed").selected_text(format!("{}×", playback.speed));
    menu.width(56.0).show_ui(ui, |ui| {
        for speed in SPEEDS {
            let choice = ui.selectable_label(playback.speed == speed, format!("{speed}×"));
            if choice.clicked() {
                commands.request(move |world| world.resource_mut::<Playback>().speed = speed);
            }
        }
    });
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
    playback.paused ^= ui.add(pause_button(playback.paused)).clicked();
}
