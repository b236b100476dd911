//! The dialogs that come up on the way to opening a scene.

use bevy::prelude::*;
use bevy_egui::egui::{Button, Response, ScrollArea, Ui};

use super::open::{self, MissingFiles, SceneChoice};
use crate::editor::shell::dialog::{self, Dialog};
use crate::editor::shell::{AddWidget, RequestExt, Slot};
use crate::widgets::hotspots::{self, Purpose};

pub fn plugin(app: &mut App) {
    app.add_widget(Slot::Dialog, ask_for_link)
        .add_widget(Slot::Dialog, ask_which_scene)
        .add_widget(Slot::Dialog, ask_for_missing_files);
}

/// Asks for a link to open, and holds what has been typed.
#[derive(Component, Default)]
#[require(Dialog)]
pub struct LinkEntry(String);

fn list() -> ScrollArea {
    ScrollArea::vertical().max_height(300.0)
}

fn ask_for_link(InMut(ui): InMut<Ui>, mut entry: Single<&mut LinkEntry>, mut commands: Commands) {
    ui.heading("Open a link");
    ui.label("Paste all of it:");
    let is_valid = |typed: &str| !typed.trim().is_empty();
    if dialog::prompt(ui, &mut commands, &mut entry.0, "Open", is_valid) {
        let link = entry.0.trim().into();
        commands.request(|world| open::open(world, link, Vec::new()));
    }
}

fn ask_which_scene(InMut(ui): InMut<Ui>, choice: Single<&SceneChoice>, mut commands: Commands) {
    ui.heading("Which one?");
    ui.label("Any of these can be opened.");
    let row_height = ui.spacing().interact_size.y;
    list().show_rows(ui, row_height, choice.among.len(), |ui, rows| {
        for path in choice.among[rows].iter().cloned() {
            let button = Button::new(path.display().to_string()).truncate();
            if ui.add(button).clicked() {
                dialog::close(&mut commands);
                let changes = choice.changes.clone();
                commands.request(|world| open::open(world, path, changes));
            }
        }
    });
    if dialog::buttons(ui, &["Cancel"]).is_some() {
        dialog::close(&mut commands);
    }
}

fn ask_for_missing_files(
    InMut(ui): InMut<Ui>,
    missing: Single<&MissingFiles>,
    mut commands: Commands,
) {
    ui.heading("Some files are missing");
    let name = match &missing.needed_by[..] {
        [only] => only.display().to_string(),
        _ => "The game".to_owned(),
    };
    ui.label(format!(
        "{name} needs these too. Drop them here, or choose them."
    ));
    list().show_rows(ui, 15.0, missing.files.len(), |ui, rows| {
        for file in &missing.files[rows] {
            ui.strong(file.file_name().unwrap_or_default().to_string_lossy());
        }
    });
    let opens = |button: &Response| hotspots::add(button, Purpose::OpenFiles);
    match dialog::buttons_with_first(ui, &["Choose them...", "Go on without"], opens) {
        Some("Choose them...") => commands.request(open::ask_for_file),
        Some(_) => dialog::close(&mut commands),
        None => {}
    }
}
