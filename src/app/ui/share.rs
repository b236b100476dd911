//! The dialog that shares a scene or hands back a run.

use bevy_egui::egui::{TextEdit, Ui};

use super::UiFrame;
use super::dialogs::{Answer, choices};
use crate::app::command::{EditorCommand, Output};
use crate::app::document::Document;
use crate::app::platform;
use crate::app::question::Question;
use crate::app::sharing::Sharing;

pub fn begin(frame: &mut UiFrame) {
    frame.editor.question = Some(Question::Share(Sharing::usual(frame.world, frame.editor)));
}

pub fn ask(ui: &mut Ui, frame: &UiFrame, sharing: &mut Sharing) -> Option<Answer> {
    if frame.is_play_only() {
        ui.heading("Hand back this run");
        ui.label("Send the link or the file to whoever made this game. They can watch your run, rewind it and retune it.");
    } else {
        ui.heading("Share");
        let seconds = frame.timeline.end() as f32 / frame.timeline.setup().tick_rate;
        ui.radio_value(&mut sharing.with_run, false, "The scene, as it is tuned now");
        ui.radio_value(
            &mut sharing.with_run,
            true,
            format!("The whole run: {seconds:.1} s, to replay and retune"),
        );
        ui.checkbox(&mut sharing.is_play_only, "Play only: the link opens the game, with no tools");
        if !platform::IS_BROWSER {
            ui.add_space(4.0);
            ui.add(
                TextEdit::singleline(&mut sharing.page)
                    .hint_text("The address of a wanderlab page")
                    .desired_width(f32::INFINITY),
            );
        }
    }
    if sharing.page.trim().is_empty() {
        ui.weak("This link names no page, so it is opened with File > Open a link.");
    }
    let path =
        frame.world.resource::<Document>().suggested_path(if sharing.with_run { "-run.zip" } else { ".zip" });
    let page = ("Save as one HTML file", Some(Ok(EditorCommand::ExportPage(sharing.clone()))));
    let options = [
        Some(("Copy link", Some(Ok(EditorCommand::CopyLink(sharing.clone()))))),
        Some((
            "Save a bundle...",
            Some(Err(Question::file(Some(Output::Bundle(sharing.clone())), path).into())),
        )),
        (platform::IS_BROWSER && !frame.is_play_only()).then_some(page),
        Some(("Cancel", None)),
    ];
    choices(ui, options.into_iter().flatten())
}
