//! The scene menu, the File menu, the Save button and the window's title.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::egui::{Button, ComboBox, Grid, RichText, Ui};

use super::open_dialogs::LinkEntry;
use super::recent::RecentFiles;
use super::scene_file::OpenFile;
use super::stored::{self, Autosave, SavedCopies};
use super::{open, save};
use crate::editor::shell::IS_BROWSER;
use crate::editor::shell::{AddWidget, RequestExt, Slot};
use crate::render::palette;
use crate::scene::builtin;
use crate::timeline::Timeline;
use crate::widgets::hotspots::{self, Purpose};

/// Older autosaves are listed once these have been recovered or discarded.
const MAX_ORPHANS: usize = 5;

pub fn plugin(app: &mut App) {
    app.add_widget(Slot::Title, scene_menu)
        .add_widget(Slot::FileMenu, file_items)
        .add_widget(Slot::FileMenu, unsaved_work_items)
        .add_widget(Slot::FileMenu, saved_copy_items)
        .add_widget(Slot::FileMenu, recent_items)
        .add_widget(Slot::TitleButtons, save_button)
        .add_widget(Slot::UnderTitle, file_error)
        .add_systems(Update, set_window_title)
        .add_observer(recover);
}

fn request_open(commands: &mut Commands, name: impl Into<PathBuf>) {
    let name = name.into();
    commands.request(|world| open::open(world, name, Vec::new()));
}

fn scene_menu(
    InMut(ui): InMut<Ui>,
    file: Res<OpenFile>,
    timeline: Res<Timeline>,
    mut commands: Commands,
) {
    let title = RichText::new(timeline.scene().title_at(&file.origin));
    let menu = ComboBox::from_id_salt("scene")
        .selected_text(title.strong().size(15.0))
        .width(160.0)
        .height(ui.ctx().viewport_rect().height() - 60.0)
        .truncate();
    let current = &file.origin.name;
    ui.allocate_ui([160.0, 20.0].into(), |ui| {
        menu.show_ui(ui, |ui| {
            Grid::new("scenes").show(ui, |ui| builtin_scenes(ui, current, &mut commands))
        })
    });
}

fn builtin_scenes(ui: &mut Ui, current: &str, commands: &mut Commands) {
    let has_room = ui.ctx().viewport_rect().width() > 420.0;
    for (heading, scenes) in builtin::GROUPS {
        ui.label(RichText::new(heading).strong().color(palette::YELLOW));
        ui.end_row();
        for scene in scenes {
            let mut row = ui.selectable_label(scene.name == current, scene.name);
            if has_room {
                row |= ui.add(Button::new(RichText::new(scene.summary).weak()).frame(false));
            }
            if row.clicked() {
                request_open(commands, scene.name);
            }
            ui.end_row();
        }
    }
}

fn file_items(InMut(ui): InMut<Ui>, mut commands: Commands) {
    for (name, text) in builtin::BLANKS {
        if ui.button(format!("New, {name}")).clicked() {
            commands.request(move |world| open::open_blank(world, text));
        }
    }
    ui.separator();
    let open = Button::new("Open a scene, bundle, map or sheet...").shortcut_text("Ctrl+O");
    let open = ui.add(open);
    hotspots::add(&open, Purpose::OpenFiles);
    if open.clicked() {
        commands.request(open::ask_for_file);
    }
    // A page is given a folder by dropping it.
    if !IS_BROWSER && ui.button("Open a folder of levels...").clicked() {
        commands.request(open::ask_for_folder);
    }
    if ui.button("Open a link...").clicked() {
        commands.spawn(LinkEntry::default());
    }
    if ui.button("Save as...").clicked() {
        commands.request(save::save_as);
    }
    if ui.button("Save a recording...").clicked() {
        commands.request(save::save_recording);
    }
}

fn section(ui: &mut Ui, name: &str, is_empty: bool) {
    if !is_empty {
        ui.separator();
        ui.weak(name);
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn unsaved_work_items(InMut(ui): InMut<Ui>, autosave: Res<Autosave>, mut commands: Commands) {
    section(ui, "Unsaved work", autosave.orphans.is_empty());
    for orphan in autosave.orphans.iter().take(MAX_ORPHANS) {
        let item = ui.button(format!("Recover {}...", file_name(&orphan.label)));
        if item.on_hover_text(&orphan.label).clicked() {
            commands.spawn(stored::recovery_question(orphan));
        }
    }
}

fn recover(chosen: On<stored::RecoveryChosen>, mut commands: Commands) {
    let entry = chosen.0.clone();
    let recover = move |world: &mut World| stored::recover(world, &entry);
    commands.request(|world| save::after_saving(world, recover));
}

fn saved_copy_items(InMut(ui): InMut<Ui>, copies: Res<SavedCopies>, mut commands: Commands) {
    section(ui, "Saved in this browser", copies.listed.is_empty());
    for copy in &copies.listed {
        ui.horizontal(|ui| {
            if ui.button(file_name(&copy.label)).clicked() {
                let entry = copy.entry.clone();
                let open = move |world: &mut World| stored::open_saved_copy(world, &entry);
                commands.request(|world| save::after_saving(world, open));
            }
            if ui.button("×").on_hover_text("Delete this copy").clicked() {
                commands.spawn(stored::delete_copy_question(copy));
            }
        });
    }
}

fn recent_items(InMut(ui): InMut<Ui>, recent: Res<RecentFiles>, mut commands: Commands) {
    section(ui, "Recent", recent.0.is_empty());
    for path in &recent.0 {
        let item = ui.button(path.file_name().unwrap_or_default().to_string_lossy());
        if item.on_hover_text(path.display().to_string()).clicked() {
            request_open(&mut commands, path);
        }
    }
}

fn save_button(InMut(ui): InMut<Ui>, file: Res<OpenFile>, mut commands: Commands) {
    let text = if file.is_unsaved {
        RichText::new("Save *").color(palette::YELLOW)
    } else {
        RichText::new("Save")
    };
    let help = "Keep the tuning and the level in a file (Ctrl+S)";
    if ui.button(text).on_hover_text(help).clicked() {
        commands.request(save::save);
    }
}

fn file_error(InMut(ui): InMut<Ui>, file: Res<OpenFile>) {
    if let Some(error) = &file.error {
        let text = format!("{error}\nThe last good version is still running.");
        ui.colored_label(palette::ORANGE, text);
    }
}

fn set_window_title(
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    file: Res<OpenFile>,
    timeline: Res<Timeline>,
) {
    let star = if file.is_unsaved { " *" } else { "" };
    let name = timeline.scene().title_at(&file.origin);
    let title = format!("wanderlab - {name}{star}");
    if window.title != title {
        window.title = title;
    }
}
