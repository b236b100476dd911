//! Exporting the characters to Godot: into a folder, or from a page as a zip.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{Label, RichText, Ui};

use crate::editor::document::{self, Output};
use crate::editor::shell::dialog::{self, Dialog, Question};
use crate::editor::shell::{AddWidget, Notices, Outcome, RequestExt, Slot};
use crate::export::{Changed, Export, Extent, Plan};
use crate::files::error::SceneError;
use crate::files::zip;
use crate::render::palette::YELLOW;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    app.add_widget(Slot::FileMenu, menu_item)
        .add_widget(Slot::Dialog, show_dialog);
}

#[derive(Component)]
#[require(Dialog)]
struct ExportDialog {
    extent: Extent,
    files: Vec<String>,
    left_out: Vec<String>,
}

/// The folder that was last exported to, since a tuning is exported again and again.
#[derive(Resource)]
struct LastFolder(PathBuf);

fn menu_item(InMut(ui): InMut<Ui>, mut commands: Commands) {
    ui.separator();
    if ui.button("Export to Godot...").clicked() {
        commands.request(|world| open_dialog(world, Extent::Characters));
    }
}

fn export_of(world: &World, extent: Extent) -> Result<Export, SceneError> {
    Export::of(
        &world.resource::<Timeline>().scene().without_recording(),
        extent,
    )
}

fn open_dialog(world: &mut World, extent: Extent) -> Outcome {
    let export = export_of(world, extent)?;
    let files = export.files().into_iter().map(|(name, _)| name).collect();
    let left_out = export
        .left_out
        .iter()
        .map(|own| own.replace('`', ""))
        .collect();
    world.spawn(ExportDialog {
        extent,
        files,
        left_out,
    });
    Ok(())
}

fn show_dialog(InMut(ui): InMut<Ui>, shown: Single<&ExportDialog>, mut commands: Commands) {
    ui.heading("Export to Godot");
    let mut extent = shown.extent;
    ui.radio_value(
        &mut extent,
        Extent::Characters,
        "The character, for my own project",
    );
    ui.radio_value(
        &mut extent,
        Extent::Project,
        "A small project with this level, ready to play",
    );
    ui.separator();
    ui.add(Label::new(RichText::new(shown.files.join(", ")).weak()).wrap());
    for remark in &shown.left_out {
        ui.add(Label::new(RichText::new(format!("Note: {remark}.")).color(YELLOW)).wrap());
    }
    match dialog::buttons(ui, &["Export...", "Cancel"]) {
        Some("Cancel") => dialog::close(&mut commands),
        Some(_) => commands.request(move |world| ask_where(world, extent)),
        None if extent != shown.extent => commands.request(move |world| open_dialog(world, extent)),
        None => {}
    }
}

fn ask_where(world: &mut World, extent: Extent) {
    if !document::is_download(world) {
        let last = world
            .get_resource::<LastFolder>()
            .map(|last| last.0.clone());
        let write = move |world: &mut World, folder| write(world, folder, extent, Changed::Ask);
        return document::ask_for_output_folder(world, "Export into a folder", last, write);
    }
    let output = Output::new(move |world, path| {
        let packed = zip::pack(&export_of(world, extent)?.in_memory());
        let packed = packed.map_err(|error| SceneError::new(path.display(), error))?;
        document::outside_files(world).write(path, &packed)?;
        document::note_written(world, path, "");
        Ok(())
    });
    output.ask_where(world, "Export to Godot", "-godot", &["zip"]);
}

fn write(world: &mut World, folder: PathBuf, extent: Extent, changed: Changed) -> Outcome {
    let plan = Plan::new(
        &export_of(world, extent)?,
        &document::outside_files(world),
        &folder,
        changed,
    )?;
    if !plan.conflicts.is_empty() {
        let text = format!("{}.", plan.conflicts.join(".\n").replace('`', ""));
        let replace = move |world: &mut World| write(world, folder, extent, Changed::Replace);
        let question = Question::new("Replace these files?", text);
        world.spawn(
            question
                .answer("Replace, and keep a copy", replace)
                .dismiss("Cancel"),
        );
        return Ok(());
    }
    let notice = format!("In {}: {}.", folder.display(), plan.carry_out()?.join(", "));
    world.resource_mut::<Notices>().info(notice);
    if !plan.overridden.is_empty() {
        let text = format!("{}.", plan.overridden.join(".\n").replace('`', ""));
        world.spawn(Question::new("Exported, but some numbers are overridden", text).dismiss("OK"));
    }
    world.insert_resource(LastFolder(folder));
    Ok(())
}
