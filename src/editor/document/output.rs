//! Writing a file for the user: asking where, and checking what it would replace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{Align, Layout, Ui};

use super::file_choice::FileChoice;
use super::scene_file::{self, OpenFile};
use crate::editor::shell::dialog::Question;
use crate::editor::shell::{Notices, Outcome, RequestExt};
use crate::files::Files;
use crate::scene::OutputRole;
use crate::timeline::Timeline;

type Write = dyn Fn(&mut World, &Path) -> Outcome + Send + Sync;

/// Something to write to a file, such as the scene or a table.
#[derive(Clone)]
pub struct Output {
    role: OutputRole,
    write: Arc<Write>,
}

impl Output {
    pub fn new(write: impl Fn(&mut World, &Path) -> Outcome + Send + Sync + 'static) -> Self {
        Self {
            role: OutputRole::Other,
            write: Arc::new(write),
        }
    }

    /// Only the scene may replace the scene's own file.
    pub(super) fn of_scene(mut self) -> Self {
        self.role = OutputRole::Scene;
        self
    }

    /// Opens the file dialog. It suggests the scene's name, then `suffix` and the first extension.
    pub fn ask_where(
        self,
        world: &mut World,
        title: &'static str,
        suffix: &str,
        extensions: &[&'static str],
    ) {
        let ending = format!("{suffix}.{}", extensions[0]);
        world.spawn(FileChoice {
            title,
            is_for_saving: true,
            is_for_folder: false,
            extensions: extensions.to_vec(),
            typed: world.resource::<OpenFile>().suggested_path(&ending),
            has_dialog: true,
            on_choice: Arc::new(move |world, path, may_replace| {
                self.clone().write_to(world, path, may_replace)
            }),
        });
    }

    pub(super) fn write_to(self, world: &mut World, path: PathBuf, may_replace: bool) -> Outcome {
        scene_file::check_output(world, &path, self.role)?;
        if may_replace || !self.would_overwrite(world, &path) {
            return (self.write)(world, &path);
        }
        let name = path.display();
        let text = format!("{name} exists already, and what is in it would be lost.");
        let question = Question::new("Replace this file?", text)
            .answer("Replace it", |world| self.write_to(world, path, true))
            .dismiss("Cancel");
        world.spawn(question);
        Ok(())
    }

    fn would_overwrite(&self, world: &World, path: &Path) -> bool {
        let file = world.resource::<OpenFile>();
        let origin = &file.origin;
        let is_own_file = self.role == OutputRole::Scene
            && !file.is_recording
            && origin.home() == Some(path)
            && origin.is_unchanged();
        !is_download(world) && outside_files(world).exists(path) && !is_own_file
    }
}

/// With no folder to suggest, it suggests the scene's.
pub fn ask_for_output_folder(
    world: &mut World,
    title: &'static str,
    suggested: Option<PathBuf>,
    write: impl Fn(&mut World, PathBuf) -> Outcome + Send + Sync + 'static,
) {
    let origin = world.resource::<Timeline>().scene().origin.outside();
    let folder = suggested.unwrap_or_else(|| origin.files.absolute(&origin.folder));
    world.spawn(FileChoice {
        title,
        is_for_saving: true,
        is_for_folder: true,
        extensions: Vec::new(),
        typed: folder.display().to_string(),
        has_dialog: true,
        on_choice: Arc::new(move |world, path, _| write(world, path)),
    });
}

/// The user's own files, even if the scene is inside a package.
pub fn outside_files(world: &World) -> Files {
    world.resource::<Timeline>().scene().origin.outside().files
}

/// In a browser, writing a file downloads it, which replaces nothing.
pub fn is_download(world: &World) -> bool {
    !outside_files(world).lasts()
}

/// Tells the user that a file has been written.
pub fn note_written(world: &mut World, path: &Path, remark: &str) {
    let verb = if is_download(world) {
        "Downloading"
    } else {
        "Saved"
    };
    let notice = format!("{verb} {}{remark}", path.display());
    world.resource_mut::<Notices>().info(notice);
}

/// `name` ends the name of the suggested file.
pub fn export_csv_button(
    ui: &mut Ui,
    commands: &mut Commands,
    name: &str,
    csv: impl FnOnce() -> String,
) {
    let to_the_right = Layout::right_to_left(Align::Center);
    let button = ui.with_layout(to_the_right, |ui| ui.button("Export CSV"));
    if !button.inner.clicked() {
        return;
    }
    let csv = csv();
    let output = Output::new(move |world, path| {
        outside_files(world).write(path, csv.as_bytes())?;
        note_written(world, path, "");
        Ok(())
    });
    let title = "Export for a spreadsheet";
    let suffix = format!("-{name}");
    commands.request(move |world| output.ask_where(world, title, &suffix, &["csv"]));
}
