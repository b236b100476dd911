//! The dialog that asks for a file. The platform shows its own dialog over it, if it has one.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use crate::editor::shell::dialog::{self, Dialog};
use crate::editor::shell::{AddWidget, IS_BROWSER, Outcome, RequestExt, Slot};
use crate::files;
use crate::import::image;

pub fn plugin(app: &mut App) {
    app.add_widget(Slot::Dialog, show_file_choice);
}

/// Takes the path, and whether the user has agreed to replace a file that is there.
type OnChoice = dyn Fn(&mut World, PathBuf, bool) -> Outcome + Send + Sync;

#[derive(Component)]
#[require(Dialog)]
pub struct FileChoice {
    pub title: &'static str,
    pub is_for_saving: bool,
    /// A folder is wanted, and not a file.
    pub is_for_folder: bool,
    /// When saving, the first of these is added to a name that has no extension.
    pub extensions: Vec<&'static str>,
    pub typed: String,
    /// True until the platform turns out to have no dialog of its own.
    pub has_dialog: bool,
    pub(super) on_choice: Arc<OnChoice>,
}

/// The extensions of the files that can be opened.
pub fn known_extensions() -> Vec<&'static str> {
    let others = [
        "toml", "zip", "tmx", "tmj", "xml", "json", "ldtk", "tscn", "godot", "txt", "csv", "cub",
        "aseprite", "ase",
    ];
    [&others[..], &image::EXTENSIONS[..]].concat()
}

impl FileChoice {
    pub fn path(&self) -> PathBuf {
        PathBuf::from(self.typed.trim().trim_matches('"'))
    }

    pub fn choose(&self, commands: &mut Commands, mut path: PathBuf, mut may_replace: bool) {
        // The dot in `level 1.2` does not begin an extension.
        if self.is_for_saving
            && !self.is_for_folder
            && !files::has_extension(&path, &known_extensions())
        {
            path.add_extension(self.extensions[0]);
            may_replace = false;
        }
        let on_choice = self.on_choice.clone();
        commands.request(move |world| on_choice(world, path, may_replace));
    }
}

fn show_file_choice(
    InMut(ui): InMut<Ui>,
    mut choice: Single<&mut FileChoice>,
    mut commands: Commands,
) {
    ui.heading(choice.title);
    ui.label(if IS_BROWSER {
        "It goes to your downloads, with this name:"
    } else if choice.has_dialog {
        "Choose it in the file dialog, or type its path:"
    } else {
        "Type its path:"
    });
    let verb = if choice.is_for_saving { "Save" } else { "Open" };
    let is_for_saving = choice.is_for_saving && !choice.is_for_folder;
    let is_file_name =
        |typed: &str| !typed.trim().is_empty() && (!is_for_saving || !typed.ends_with(['/', '\\']));
    if dialog::prompt(ui, &mut commands, &mut choice.typed, verb, is_file_name) {
        choice.choose(&mut commands, choice.path(), false);
    }
}
