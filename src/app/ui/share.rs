//! The dialog that shares a scene or hands back a run.

use bevy_egui::egui::{TextEdit, Ui};

use super::UiFrame;
use super::dialogs::{Answer, choices};
use crate::app::command::{EditorCommand, Output};
use crate::app::document::Document;
use crate::app::platform;
use crate::app::question::Question;
use crate::app::sharing::{SharedPart, Sharing};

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
        let is_lesson = frame.timeline.template().lesson.is_some();
        if is_lesson {
            ui.radio_value(&mut sharing.part, SharedPart::Untouched, "The lesson, as it was opened or saved");
        }
        ui.radio_value(&mut sharing.part, SharedPart::Tuned, "The scene, as it is tuned now");
        ui.radio_value(
            &mut sharing.part,
            SharedPart::WholeRun,
            format!("The whole run: {seconds:.1} s, to replay and retune"),
        );
        let shown =
            if is_lesson { "the arena, with no questions or sliders" } else { "the game, with no tools" };
        ui.checkbox(&mut sharing.is_play_only, format!("Play only: the link opens {shown}"));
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
    let path = frame.world.resource::<Document>().suggested_path(if sharing.part == SharedPart::WholeRun {
        "-run.zip"
    } else {
        ".zip"
    });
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
