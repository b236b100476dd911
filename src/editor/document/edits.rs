//! The changes to the scene that are not actions. Each is one step of undo.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use crate::editor::playback;
use crate::editor::playback::Playback;
use crate::editor::shell::{AddWidget, Notices, RequestExt, RunReplaced, SceneReloaded, Slot};
use crate::editor::viewport::Viewer;
use crate::files::error::SceneError;
use crate::render::palette;
use crate::scene::LevelEdit;
use crate::scene::document::edits::{Presentation, Rebuild};
use crate::sim::replay::ActionError;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    let has_any = |world: &World| run_only_changes(world) > 0;
    app.add_widget_if(Slot::Status, offer_to_keep, has_any);
}

/// Changes the scene's words or its view. The run goes on.
pub fn present(commands: &mut Commands, edit: Presentation) {
    commands
        .request(|world| Timeline::with(world, |timeline, world| timeline.present(world, edit)));
}

/// Changes something that no run can change, such as the arena's size. The run restarts.
pub fn rebuild(commands: &mut Commands, edit: Rebuild) {
    commands.request(move |world| -> Result<(), SceneError> {
        let warnings = Timeline::with(world, |timeline, world| timeline.rebuild(world, &edit))?;
        announce_new_run(world, &warnings);
        Ok(())
    });
}

/// Opens, adds, renames or removes one of the game's levels.
pub fn edit_levels(world: &mut World, edit: &LevelEdit) -> Result<(), SceneError> {
    let left_behind = run_only_changes(world);
    let warnings = Timeline::with(world, |timeline, world| timeline.edit_levels(world, edit))?;
    let mut playback = world.resource_mut::<Playback>();
    if playback.is_over || playback.is_interrupted {
        playback.play();
    }
    world.resource_mut::<Viewer>().camera.centre = Vec2::NAN;
    announce_new_run(world, &warnings);
    if left_behind > 0 {
        world
            .resource_mut::<Notices>()
            .info(playback::CHANGES_ARE_GONE);
    }
    Ok(())
}

fn announce_new_run(world: &mut World, warnings: &[String]) {
    world.resource_mut::<Notices>().warn(warnings);
    world.trigger(SceneReloaded);
    world.trigger(RunReplaced);
    playback::wait_for_first_key(world);
}

/// The number of changes that belong to this run alone.
pub fn run_only_changes(world: &World) -> usize {
    world.resource::<Timeline>().run_only_changes(world)
}

fn offer_to_keep(InMut(ui): InMut<Ui>, world: &World, mut commands: Commands) {
    let text = match run_only_changes(world) {
        1 => "1 change belongs to this run alone.".to_owned(),
        count => format!("{count} changes belong to this run alone."),
    };
    ui.horizontal(|ui| {
        let help = "Save leaves out throws, other changes to single bodies, and edits in a recording. A restart drops them.";
        ui.colored_label(palette::YELLOW, text).on_hover_text(help);
        let help = "Make the scene start with these changes.";
        if ui.button("Keep").on_hover_text(help).clicked() {
            commands.request(keep);
        }
    });
}

fn keep(world: &mut World) -> Result<(), ActionError> {
    Timeline::with(world, Timeline::keep)?;
    let mut notices = world.resource_mut::<Notices>();
    notices.info("Kept. The scene now starts that way.");
    Ok(())
}
