//! The tuning widgets as a floating window in someone's game.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui};

use super::{KindsPanel, Tuner};
use crate::host::HostScene;
use crate::scene::error::SceneError;
use crate::scene::write::tuning;
use crate::scene::{SceneFile, files};
use crate::sim::door::{self, action::Action};
use crate::sim::stage::Stage;

/// A window of sliders for every kind, with a button that saves them to the scene file.
///
/// Add it after [`WanderlabPlugin`](crate::WanderlabPlugin), and after your own `EguiPlugin` if
/// you have one. It draws through your camera.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct TuningPanelPlugin {}

impl Plugin for TuningPanelPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        app.init_resource::<HostPanel>()
            .add_systems(EguiPrimaryContextPass, show.run_if(resource_exists::<HostScene>));
    }
}

#[derive(Resource, Default)]
pub(super) struct HostPanel {
    kinds: KindsPanel,
    /// The renames and removals of kinds since the file was last read or saved.
    name_changes: Vec<Action>,
    status: String,
}

fn show(world: &mut World) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    if let Ok(context) = contexts.single_mut(world).map(|mut context| context.get_mut().clone()) {
        let window = egui::Window::new("Tuning")
            .pivot(egui::Align2::RIGHT_TOP)
            .default_pos(context.content_rect().right_top())
            .default_size([300.0, 480.0])
            .vscroll(true);
        window.show(&context, |ui| {
            world.resource_scope(|world, mut panel: Mut<HostPanel>| panel.show(ui, world))
        });
    }
}

impl HostPanel {
    pub(super) fn show(&mut self, ui: &mut egui::Ui, world: &mut World) {
        let (stage, scene) = (world.resource::<Stage>(), world.resource::<HostScene>().0.as_ref());
        let folder = scene.map_or_else(PathBuf::new, |scene| scene.origin.folder.clone());
        let mut tuner = Tuner::new(
            stage,
            scene.map_or(stage, |scene| &scene.setup.stage),
            1.0 / world.resource::<Time<Fixed>>().timestep().as_secs_f32(),
            &folder,
        );
        let file = scene.and_then(|scene| Some((scene, scene.origin.path.as_ref()?)));
        let saved = file
            .filter(|(_, path)| ui.button(format!("Save to {}", path.display())).clicked())
            .map(|(scene, path)| self.save(scene, path, stage));
        if !self.status.is_empty() {
            ui.label(&self.status);
        }
        self.kinds.chooser(ui, &mut tuner);
        self.kinds.sliders(ui, &mut tuner);

        let Tuner { actions, mut errors, .. } = tuner;
        for action in actions {
            self.status.clear();
            match door::apply(world, &action) {
                Ok(()) if matches!(action, Action::RenameKind { .. } | Action::Remove(_)) => {
                    self.name_changes.push(action)
                }
                Ok(()) => {}
                Err(message) => errors.push(message),
            }
        }
        match saved {
            Some(Ok(scene)) => {
                world.insert_resource(HostScene(Some(scene)));
                (self.name_changes, self.status) = (Vec::new(), "Saved.".to_owned());
            }
            Some(Err(error)) => errors.push(error.to_string()),
            None => {}
        }
        if let Some(error) = errors.pop() {
            self.status = error;
        }
    }

    fn save(
        &self,
        scene: &SceneFile,
        path: &std::path::Path,
        stage: &Stage,
    ) -> Result<SceneFile, SceneError> {
        let tuned = tuning::read_tuned(&tuning::tuned(scene, stage, &self.name_changes)?, &scene.origin)?;
        if !scene.origin.is_unchanged() {
            let beside = path.with_extension("tuned.toml");
            files::write_whole(&beside, tuned.text.as_bytes())?;
            let message = format!(
                "it has changed since the game read it, so the tuning went to {} instead",
                beside.display()
            );
            return Err(SceneError::new(path.display(), message));
        }
        tuned.save(path)
    }
}
