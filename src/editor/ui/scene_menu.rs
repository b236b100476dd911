//! The top of the left panel: the scene menu, the File menu and Save.

use bevy_egui::egui::{Button, ComboBox, Grid, RichText, Ui};

use super::{UiFrame, shortcuts};
use crate::editor::autosave::Autosave;
use crate::editor::command::{EditorCommand, Output};
use crate::editor::document::Document;
use crate::editor::question::Question;
use crate::editor::saved_copies::SavedCopies;
use crate::render::palette;
use crate::scene::builtin;

/// Older ones are listed once these have been recovered or discarded.
const MOST_ORPHANS: usize = 5;

pub fn show(ui: &mut Ui, frame: &mut UiFrame) {
    let (document, scene) = (
        frame.world.resource::<Document>(),
        frame.timeline.template(),
    );
    ui.horizontal(|ui| {
        let title = RichText::new(scene.title()).strong().size(15.0);
        let menu = ComboBox::from_id_salt("scene")
            .selected_text(title)
            .width(160.0)
            .height(600.0)
            .truncate();
        ui.allocate_ui([160.0, 20.0].into(), |ui| {
            menu.show_ui(ui, |ui| scenes(ui, frame, &document.on_disk.origin.name))
        });
        ui.menu_button("File", |ui| file_menu(ui, frame, document));
        let save = if document.is_unsaved {
            RichText::new("Save *").color(palette::YELLOW)
        } else {
            RichText::new("Save")
        };
        if ui
            .button(save)
            .on_hover_text("Write the tuning and the level into the scene file. Ctrl+S")
            .clicked()
        {
            frame.send(EditorCommand::Save);
        }
    });
    if let Some(error) = &document.error {
        ui.colored_label(
            palette::ORANGE,
            format!("{error}\nThe last good version is still running."),
        );
    }
}

fn scenes(ui: &mut Ui, frame: &mut UiFrame, current: &str) {
    let has_room = ui.ctx().viewport_rect().width() > 420.0;
    Grid::new("scenes").show(ui, |ui| {
        for (heading, scenes) in builtin::GROUPS {
            ui.label(RichText::new(heading).strong().color(palette::YELLOW));
            ui.end_row();
            for scene in scenes {
                let name = ui.selectable_label(scene.name == current, scene.name);
                let summary = Button::new(RichText::new(scene.summary).weak()).frame(false);
                if name.clicked() | (has_room && ui.add(summary).clicked()) {
                    frame.send(EditorCommand::open(scene.name.into()));
                }
                ui.end_row();
            }
        }
    });
}

fn file_menu(ui: &mut Ui, frame: &mut UiFrame, document: &Document) {
    for (name, text) in builtin::BLANKS {
        if ui.button(format!("New, {name}")).clicked() {
            frame.send(EditorCommand::New(text));
        }
    }
    ui.separator();
    if ui
        .add(Button::new("Open a scene, bundle, map or sheet...").shortcut_text("Ctrl+O"))
        .clicked()
    {
        frame.editor.question = Some(shortcuts::open_question(frame));
    }
    if ui.button("Open a link...").clicked() {
        frame.editor.question = Some(Question::Link(String::new()));
    }
    for (text, output, suffix) in [
        ("Save as...", Output::Scene(None), ""),
        ("Save a recording...", Output::Recording, "-recording"),
    ] {
        if ui.button(text).clicked() {
            frame.editor.question = Some(Question::file(
                Some(output),
                document.suggested_scene_path(suffix),
            ));
        }
    }
    stored_scenes(ui, frame);
    if !frame.editor.recent.is_empty() {
        ui.separator();
        ui.weak("Recent");
    }
    for path in frame.editor.recent.clone() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ui
            .button(name)
            .on_hover_text(path.display().to_string())
            .clicked()
        {
            frame.send(EditorCommand::open(path));
        }
    }
}

/// Unsaved work that was left behind, and in the page the copies of what was saved.
fn stored_scenes(ui: &mut Ui, frame: &mut UiFrame) {
    let orphans = &frame.world.resource::<Autosave>().orphans;
    if !orphans.is_empty() {
        ui.separator();
        ui.weak("Unsaved work");
    }
    for orphan in orphans.iter().take(MOST_ORPHANS) {
        if ui
            .button(format!("Recover {}...", file_name(&orphan.label)))
            .on_hover_text(&orphan.label)
            .clicked()
        {
            frame.editor.question = Some(Question::Recover(orphan.clone()));
        }
    }
    let copies = &frame.world.resource::<SavedCopies>().listed;
    if !copies.is_empty() {
        ui.separator();
        ui.weak("Saved in this browser");
    }
    for copy in copies {
        ui.horizontal(|ui| {
            if ui.button(file_name(&copy.label)).clicked() {
                frame.send(EditorCommand::OpenSavedCopy(copy.entry.clone()));
            }
            if ui.button("×").on_hover_text("Delete this copy").clicked() {
                let what = format!("This browser's copy of {}", copy.label);
                frame.editor.question = Some(Question::Delete(
                    what,
                    EditorCommand::DeleteSavedCopy(copy.entry.clone()),
                ));
            }
        });
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
