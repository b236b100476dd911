//! The questions that need an answer before anything else.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{Context, Key, Modal, ScrollArea, TextEdit, Ui};

use super::Frame;
use crate::app::command::{self, Command, Output, Question};
use crate::scene::files;

const OPENABLE: [&str; 7] = ["toml", "tmx", "tmj", "json", "txt", "cub", "png"];

/// What an answer leads to: a command, another question, or with `None`, nothing.
type Answer = Option<Result<Command, Question>>;

pub fn show(context: &Context, frame: &mut Frame) {
    let Some(mut question) = frame.desk.question.take() else { return };
    let modal = Modal::new("question".into()).show(context, |ui| {
        ui.set_width(440.0);
        ask(ui, frame, &mut question)
    });
    let is_waved_away = context.input(|input| input.key_pressed(Key::Escape));
    match modal.inner {
        Some(Some(Ok(command))) => frame.send(command),
        Some(Some(Err(next))) => frame.desk.question = Some(next),
        None if !is_waved_away => frame.desk.question = Some(question),
        _ => {}
    }
}

fn choices<const N: usize>(ui: &mut Ui, options: [(&str, Answer); N]) -> Option<Answer> {
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        options.into_iter().fold(
            None,
            |chosen, (text, answer)| if ui.button(text).clicked() { Some(answer) } else { chosen },
        )
    })
    .inner
}

fn ask(ui: &mut Ui, frame: &Frame, question: &mut Question) -> Option<Answer> {
    let mut say = |title: &str, text: String| {
        ui.heading(title);
        ui.label(text);
    };
    let run = |command: Command| Some(Ok(command));
    match question {
        Question::Unsaved(next) => {
            say("Save your changes?", "The tuning has changed since the scene was last saved.".to_owned());
            let save = Some(command::saving(frame.world.resource(), Some(next.clone())));
            choices(
                ui,
                [("Save", save), ("Discard changes", run(next.clone().confirmed())), ("Cancel", None)],
            )
        }
        Question::Overwrite(path, write) => {
            say(
                "Replace this file?",
                format!("{} has something in it that was not written here.", path.display()),
            );
            choices(ui, [("Replace it", run(write.clone().confirmed())), ("Cancel", None)])
        }
        Question::Conflict => {
            say(
                "The file has changed",
                "Another program has changed this scene, and you have unsaved edits here.".to_owned(),
            );
            choices(ui, [("Load the file, dropping my edits", run(Command::Reload)), ("Keep my edits", None)])
        }
        Question::Recover(orphan) => {
            say(
                "Recover unsaved work?",
                format!("wanderlab stopped with unsaved changes to {}.", orphan.name),
            );
            let path = &orphan.path;
            choices(
                ui,
                [
                    ("Recover", run(Command::Recover(path.clone()))),
                    ("Discard", run(Command::DiscardAutosave(path.clone()))),
                    ("Ask next time", None),
                ],
            )
        }
        Question::Layers(name, layers) => {
            say("Which layers are the walls?", name.display().to_string());
            ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                layers.iter_mut().for_each(|(layer, is_wall)| _ = ui.checkbox(is_wall, layer.as_str()))
            });
            let chosen: toml_edit::Value =
                layers.iter().filter(|(_, is_wall)| *is_wall).map(|(layer, _)| layer).collect();
            let open =
                Command::Open { name: name.clone(), changes: vec![format!("arena.wall_layers={chosen}")] };
            choices(ui, [("Open", run(open.confirmed())), ("Cancel", None)])
        }
        Question::File(output, typed) => browse(ui, output.as_ref(), typed),
    }
}

/// A path to type, over a list of the folder that it is in.
fn browse(ui: &mut Ui, output: Option<&Output>, typed: &mut String) -> Option<Answer> {
    let (title, verb, endings): (_, _, &[&str]) = match output {
        None => ("Open a scene, a map or a sprite sheet", "Open", &OPENABLE),
        Some(Output::Scene(_)) => ("Save the scene", "Save", &["toml"]),
        Some(Output::Recording) => ("Save a recording of this run", "Save", &["toml"]),
        Some(Output::Csv(_)) => ("Export for a spreadsheet", "Save", &["csv"]),
    };
    ui.heading(title);
    let field = ui.add(TextEdit::singleline(typed).desired_width(f32::INFINITY));
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }

    let mut path = PathBuf::from(typed.trim().trim_matches('"'));
    let (folder, name) =
        if path.is_dir() { (path.clone(), None) } else { (files::folder_of(&path), path.file_name()) };
    let mut is_picked = false;
    ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).auto_shrink(false).show(ui, |ui| {
        for (label, entry) in listing(&folder, endings) {
            let row = ui.selectable_label(entry == path, label);
            if row.clicked() {
                let kept_name = name.filter(|_| output.is_some()).unwrap_or_default();
                *typed =
                    if entry.is_dir() { entry.join(kept_name) } else { entry.clone() }.display().to_string();
            }
            is_picked |= row.double_clicked() && entry == path;
        }
    });

    let is_file_name = !path.is_dir() && path.file_name().is_some();
    if output.is_some() && path.extension().is_none() {
        path.set_extension(endings[0]);
    }
    let command = output.map_or(Command::open(path.clone()), |output| Command::Write(output.clone(), path));
    let answer = choices(ui, [(verb, Some(Ok(command.clone()))), ("Cancel", None)]);
    answer
        .or((is_entered || is_picked).then_some(Some(Ok(command))))
        .filter(|answer| answer.is_none() || is_file_name)
}

/// The parent, the folders, and then the files with one of these endings.
fn listing(folder: &Path, endings: &[&str]) -> Vec<(String, PathBuf)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(2_000);
    let mut found: Vec<_> = entries
        .map(|entry| (!entry.path().is_dir(), entry.file_name().to_string_lossy().into_owned(), entry.path()))
        .filter(|(is_file, name, path)| {
            !name.starts_with('.') && (!is_file || files::has_extension(path, endings))
        })
        .collect();
    found.sort();
    let parent = files::absolute(folder).parent().map(|parent| ("../".to_owned(), parent.to_owned()));
    parent
        .into_iter()
        .chain(found.into_iter().map(|(is_file, name, path)| (if is_file { name } else { name + "/" }, path)))
        .collect()
}
