//! What the window has to say. It goes at the foot of the left panel, clear of the level.

use bevy_egui::egui::{self, Context, Label, RichText, ScrollArea, Sense, Ui};

use super::UiFrame;
use crate::editor::command::EditorCommand;
use crate::render::palette;

pub fn has_any(frame: &UiFrame) -> bool {
    let notices = &frame.editor.notices;
    frame.playback.is_behind()
        || !notices.shown.is_empty()
        || !notices.listed.is_empty() && !frame.ui.hides_side
        || frame.timeline.run_only_changes(frame.world) > 0
}

pub fn show(ui: &mut Ui, frame: &mut UiFrame) {
    if frame.playback.is_behind() {
        let share = frame.playback.achieved * 100.0;
        ui.colored_label(palette::YELLOW, format!("This machine cannot keep up, so time runs at {share:.0}%. Clear some bodies, or lower the tick rate."));
    }
    frame.editor.notices.shown.retain(|notice| {
        let text = RichText::new(&notice.text).color(if notice.is_error {
            palette::ORANGE
        } else {
            palette::INK
        });
        !ui.add(Label::new(text).wrap().sense(Sense::click()))
            .on_hover_text("Click to dismiss")
            .clicked()
    });
    let run_only = frame.timeline.run_only_changes(frame.world);
    if run_only > 0 {
        ui.horizontal(|ui| {
            let text = if run_only == 1 {
                "1 change belongs".to_owned()
            } else {
                format!("{run_only} changes belong")
            };
            ui.colored_label(palette::YELLOW, format!("{text} to this run alone."))
                .on_hover_text(
                    "Bodies that are added, moved or changed after tick 0 go back at a restart.",
                );
            if ui
                .button("Keep")
                .on_hover_text("Make the scene start with these bodies as you have put them.")
                .clicked()
            {
                frame.send(EditorCommand::Keep);
            }
        });
    }
    let count = frame.editor.notices.listed.len();
    if count > 0 {
        ui.toggle_value(
            &mut frame.ui.lists_warnings,
            RichText::new(format!("Warnings ({count})")).color(palette::ORANGE),
        );
    }
}

pub fn list(context: &Context, frame: &mut UiFrame) {
    let listed = &mut frame.editor.notices.listed;
    frame.ui.lists_warnings &= !listed.is_empty();
    let window = egui::Window::new("Warnings")
        .open(&mut frame.ui.lists_warnings)
        .collapsible(false)
        .default_width(520.0);
    window
        .pivot(egui::Align2::CENTER_CENTER)
        .default_pos(context.viewport_rect().center())
        .show(context, |ui| {
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for warning in listed.iter().rev() {
                    ui.add(Label::new(warning).wrap().selectable(true));
                    ui.separator();
                }
            });
            if ui.button("Clear the list").clicked() {
                listed.clear();
            }
        });
}
