//! The one strip that is left when the game is shown alone.

use bevy_egui::egui::{Align, Button, Label, Layout, RichText, ScrollArea, Ui};

use super::{UiFrame, arena, share};
use crate::editor::command::EditorCommand;
use crate::timeline::restart::Restart;

pub const HAND_BACK: &str = "Hand back this run";

pub fn strip(ui: &mut Ui, frame: &mut UiFrame) {
    ui.horizontal(|ui| {
        if ui.button("Restart").on_hover_text("R").clicked() {
            frame.send(EditorCommand::Restart(Restart::default()));
        }
        let is_paused = frame.playback.paused;
        frame.playback.paused ^= ui
            .add(Button::new(if is_paused { "▶ Play" } else { "‖ Pause" }).selected(is_paused))
            .clicked();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .button(HAND_BACK)
                .on_hover_text("Send all that you have just played to whoever made this")
                .clicked()
            {
                share::begin(frame);
            }
            if !frame.editor.is_touched {
                frame.ui.help.is_open ^= ui.button("F1 keys").clicked();
                arena::show_key_hints(ui, frame);
            }
            let scene = frame.timeline.template();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(scene.title()).strong()).truncate())
            });
        });
    });
    let about = &*frame.timeline.template().settings.about;
    if !about.is_empty() {
        ScrollArea::vertical()
            .max_height(52.0)
            .show(ui, |ui| ui.weak(about));
    }
}
