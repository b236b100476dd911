//! The dialog that shares a scene or hands back a run.

use bevy_egui::egui::{Label, RichText, ScrollArea, TextEdit, Ui};

use super::UiFrame;
use super::dialogs::{Answer, choices};
use crate::editor::command::{EditorCommand, Output};
use crate::editor::document::Document;
use crate::editor::platform;
use crate::editor::question::Question;
use crate::editor::sharing::{SharedPart, Sharing};
use crate::render::palette;
use crate::scene::share::packing::PackedFile;

pub fn begin(frame: &mut UiFrame) {
    frame.editor.question = Some(Question::Share(Sharing::usual(frame.world, frame.editor)));
}

pub fn ask(ui: &mut Ui, frame: &UiFrame, sharing: &mut Sharing) -> Option<Answer> {
    let seconds = frame.timeline.seconds();
    if frame.is_play_only() {
        ui.heading("Hand back this run");
        ui.label("Send the link or the file to whoever made this game. They can watch your run, rewind it and retune it.");
        if frame.timeline.end() == 0 && frame.timeline.earlier_run().is_none() {
            ui.colored_label(
                palette::YELLOW,
                "Nothing has been played yet. Play first, and then hand it back.",
            );
            return choices(ui, [("Close", None)]);
        }
        runs(ui, frame, sharing, format!("This run: {seconds:.1} s"));
    } else {
        ui.heading("Share");
        let is_lesson = frame.timeline.template().lesson.is_some();
        if is_lesson {
            ui.radio_value(
                &mut sharing.part,
                SharedPart::Untouched,
                "The lesson, as it was opened or saved",
            );
        }
        ui.radio_value(
            &mut sharing.part,
            SharedPart::Tuned,
            "The scene, as it is tuned now",
        );
        runs(
            ui,
            frame,
            sharing,
            format!("The whole run: {seconds:.1} s, to replay and retune"),
        );
        let shown = if is_lesson {
            "the arena, with no questions or sliders"
        } else {
            "the game, with no tools"
        };
        ui.checkbox(
            &mut sharing.is_play_only,
            format!("Play only: the link opens {shown}"),
        );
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
    ui.separator();
    match sharing.files() {
        Some(Ok(files)) => list_files(ui, files),
        Some(Err(error)) => {
            ui.colored_label(palette::ORANGE, error.to_string());
            return choices(ui, [("Cancel", None)]);
        }
        // Nothing leaves before it has been listed, which takes a frame.
        None => {
            ui.label("Listing the files...");
            ui.disable();
        }
    }
    let is_run = matches!(sharing.part, SharedPart::WholeRun | SharedPart::EarlierRun);
    let path = frame
        .world
        .resource::<Document>()
        .suggested_path(if is_run { "-run.zip" } else { ".zip" });
    let page = (
        "Save as one HTML file",
        Some(Ok(EditorCommand::ExportPage(sharing.clone()))),
    );
    let options = [
        Some((
            "Copy link",
            Some(Ok(EditorCommand::CopyLink(sharing.clone()))),
        )),
        Some((
            "Save a bundle...",
            Some(Err(Question::file(
                Some(Output::Bundle(sharing.clone())),
                path,
            )
            .into())),
        )),
        (platform::IS_BROWSER && !frame.is_play_only()).then_some(page),
        Some(("Cancel", None)),
    ];
    choices(ui, options.into_iter().flatten())
}

fn runs(ui: &mut Ui, frame: &UiFrame, sharing: &mut Sharing, this_run: String) {
    ui.radio_value(&mut sharing.part, SharedPart::WholeRun, this_run);
    if let Some(run) = frame.timeline.earlier_run() {
        let text = format!("The run before the restart: {:.1} s", run.seconds());
        ui.radio_value(&mut sharing.part, SharedPart::EarlierRun, text);
    }
}

/// Files from outside the scene's folder come first, with their whole paths, since they may be private.
fn list_files(ui: &mut Ui, files: &[PackedFile]) {
    if let [scene] = files {
        ui.label(format!(
            "It holds the scene's text alone, {}.",
            scene.size()
        ));
        return;
    }
    let (mut listed, inside): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_outside);
    ui.label(format!("It holds these {} files:", files.len()));
    if !listed.is_empty() {
        let subject = if listed.len() == 1 {
            "1 is".to_owned()
        } else {
            format!("{} are", listed.len())
        };
        let warning = format!(
            "{subject} from outside the scene's folder. Check that you mean to send all of this."
        );
        ui.colored_label(palette::ORANGE, warning);
    }
    listed.extend(inside);
    let height = (0.25 * ui.ctx().viewport_rect().height()).min(160.0);
    ScrollArea::vertical()
        .max_height(height)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            for file in listed {
                let text = if file.is_outside {
                    RichText::new(format!("{}, {}", file.source.display(), file.size()))
                        .color(palette::ORANGE)
                } else {
                    RichText::new(format!("{}, {}", file.name, file.size())).weak()
                };
                ui.add(Label::new(text).wrap());
            }
        });
}
