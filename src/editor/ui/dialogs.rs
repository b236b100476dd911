//! A dialog for each question.

use bevy_egui::egui::{Button, Context, Key, Modal, ScrollArea, TextEdit, Ui};

use super::{UiFrame, share, shortcuts};
use crate::editor::command;
use crate::editor::command::EditorCommand;
use crate::editor::file_choice::FileChoice;
use crate::editor::platform;
use crate::editor::question::Question;
use crate::widgets::params;

/// What an answer leads to: a command, another question, or with `None`, nothing.
pub type Answer = Option<Result<EditorCommand, Box<Question>>>;

pub fn show(context: &Context, frame: &mut UiFrame) {
    let Some(mut question) = frame.editor.question.take() else {
        return;
    };
    let modal = Modal::new("question".into()).show(context, |ui| {
        ui.set_width((context.viewport_rect().width() - 30.0).clamp(100.0, 440.0));
        ask(ui, frame, &mut question)
    });
    let is_waved_away = context.input(|input| input.key_pressed(Key::Escape));
    match modal.inner {
        Some(Some(Ok(command))) => frame.send(command),
        Some(Some(Err(next))) => frame.editor.question = Some(*next),
        None if !is_waved_away => frame.editor.question = Some(question),
        _ => {}
    }
}

pub fn choices<'a>(
    ui: &mut Ui,
    options: impl IntoIterator<Item = (&'a str, Answer)>,
) -> Option<Answer> {
    ui.add_space(8.0);
    ui.horizontal_wrapped(|ui| {
        options.into_iter().fold(None, |chosen, (text, answer)| {
            if ui.button(text).clicked() {
                Some(answer)
            } else {
                chosen
            }
        })
    })
    .inner
}

fn ask(ui: &mut Ui, frame: &UiFrame, question: &mut Question) -> Option<Answer> {
    let mut say = |title: &str, text: String| {
        ui.heading(title);
        ui.label(text);
    };
    let run = |command: EditorCommand| Some(Ok(command));
    match question {
        Question::Unsaved(next) => {
            say(
                "Save your changes?",
                "The scene has changed since it was last saved.".to_owned(),
            );
            let save = Some(command::saving(frame.world.resource(), Some(next.clone())));
            choices(
                ui,
                [
                    ("Save", save),
                    ("Discard changes", run(next.clone().confirmed())),
                    ("Cancel", None),
                ],
            )
        }
        Question::Overwrite(path, write) => {
            say(
                "Replace this file?",
                format!(
                    "{} exists already, and what is in it would be lost.",
                    path.display()
                ),
            );
            choices(
                ui,
                [
                    ("Replace it", run(write.clone().confirmed())),
                    ("Cancel", None),
                ],
            )
        }
        Question::Conflict => {
            say(
                "The file has changed",
                "Another program has changed this scene, and you have unsaved edits here."
                    .to_owned(),
            );
            choices(
                ui,
                [
                    (
                        "Load the file, dropping my edits",
                        run(EditorCommand::Reload),
                    ),
                    ("Keep my edits", None),
                ],
            )
        }
        Question::Recover(orphan) => {
            say(
                "Recover unsaved work?",
                format!(
                    "wanderlab stopped with unsaved changes to {}.",
                    orphan.label
                ),
            );
            let what = format!("The unsaved changes to {}", orphan.label);
            let discard =
                Question::Delete(what, EditorCommand::DiscardAutosave(orphan.entry.clone()));
            choices(
                ui,
                [
                    ("Recover", run(EditorCommand::Recover(orphan.entry.clone()))),
                    ("Keep it for later", None),
                    ("Discard...", Some(Err(discard.into()))),
                ],
            )
        }
        Question::Delete(what, delete) => {
            say(
                "Delete for good?",
                format!("{what} cannot be brought back."),
            );
            choices(ui, [("Delete", run(delete.clone())), ("Cancel", None)])
        }
        Question::Layers {
            map,
            changes,
            layers,
        } => {
            say("Which layers are the walls?", map.display().to_string());
            ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                layers
                    .iter_mut()
                    .for_each(|(layer, is_wall)| _ = ui.checkbox(is_wall, layer.as_str()))
            });
            let chosen: toml_edit::Value = layers
                .iter()
                .filter(|(_, is_wall)| *is_wall)
                .map(|(layer, _)| layer)
                .collect();
            let open = EditorCommand::Open {
                name: map.clone(),
                changes: changes
                    .iter()
                    .cloned()
                    .chain([format!("arena.wall_layers={chosen}")])
                    .collect(),
            };
            choices(ui, [("Open", run(open.confirmed())), ("Cancel", None)])
        }
        Question::Choose { among, changes } => {
            say("Which one?", "Any of these can be opened.".to_owned());
            let list = ScrollArea::vertical().max_height(300.0).show_rows(
                ui,
                ui.spacing().interact_size.y,
                among.len(),
                |ui, rows| {
                    among[rows].iter().fold(None, |chosen, path| {
                        ui.add(Button::new(path.display().to_string()).truncate())
                            .clicked()
                            .then_some(path)
                            .or(chosen)
                    })
                },
            );
            let open = list.inner.map(|name| {
                run(EditorCommand::Open {
                    name: name.clone(),
                    changes: changes.clone(),
                })
            });
            choices(ui, [("Cancel", None)]).or(open)
        }
        Question::Missing { from, files } => {
            say(
                "Some files are missing",
                format!(
                    "{} needs these too. Drop them here, or choose them.",
                    from.display()
                ),
            );
            ScrollArea::vertical().max_height(300.0).show_rows(
                ui,
                15.0,
                files.len(),
                |ui, rows| {
                    files[rows].iter().for_each(|file| {
                        _ = ui.strong(file.file_name().unwrap_or_default().to_string_lossy())
                    });
                },
            );
            choices(
                ui,
                [
                    (
                        "Choose them...",
                        Some(Err(shortcuts::open_question(frame).into())),
                    ),
                    ("Go on without", None),
                ],
            )
        }
        Question::Refused(error) => {
            say("That scene cannot be opened", error.to_string());
            choices(ui, [("Close", None)])
        }
        Question::File(choice) => type_path(ui, choice),
        Question::Link(typed) => {
            say("Open a link", "Paste all of it:".to_owned());
            let is_entered = entry_field(ui, typed);
            let open = || run(EditorCommand::open(typed.trim().into()));
            choices(ui, [("Open", open()), ("Cancel", None)])
                .or(is_entered.then(open))
                .filter(|answer| answer.is_none() || !typed.trim().is_empty())
        }
        Question::Share(sharing) => share::ask(ui, frame, sharing),
    }
}

/// A text box that takes the keys at once. Tells whether Enter was pressed in it.
fn entry_field(ui: &mut Ui, typed: &mut String) -> bool {
    let field = ui.add(TextEdit::singleline(typed).desired_width(f32::INFINITY));
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
        params::select_all(&field);
    }
    is_entered
}

/// What is shown behind the platform's dialog.
fn type_path(ui: &mut Ui, choice: &mut FileChoice) -> Option<Answer> {
    ui.heading(choice.title());
    ui.label(match (platform::IS_BROWSER, choice.has_dialog) {
        (true, _) => "It goes to your downloads, with this name:",
        (false, true) => "Choose it in the file dialog, or type its path:",
        (false, false) => "Type its path:",
    });
    let is_entered = entry_field(ui, &mut choice.typed);
    let (verb, command) = (
        if choice.output.is_some() {
            "Save"
        } else {
            "Open"
        },
        choice.command(choice.path()),
    );
    let is_file_name = !choice.typed.trim().is_empty() && !choice.typed.ends_with(['/', '\\']);
    let answer = choices(ui, [(verb, Some(Ok(command.clone()))), ("Cancel", None)]);
    answer
        .or(is_entered.then_some(Some(Ok(command))))
        .filter(|answer| answer.is_none() || is_file_name)
}
