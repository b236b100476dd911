//! The tuning widgets as a floating window in someone's game.

mod camera;

use bevy::prelude::*;
use bevy_egui::{
    EguiContext, EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext, egui,
};

use super::fields::units::Lengths;
use super::kinds::KindsPanel;
use super::tuner::{Tuner, TunerOutput};
use super::{elements, quick_controls, rules};
use crate::analysis::feel::FeelMeter;
use crate::plugin::CurrentLevel;
use crate::scene::{Origin, SceneFile};
use crate::sim::body::KindId;
use crate::sim::replay::{ElementId, Stage};

/// A window of sliders for every kind, with a button that saves them to the scene file.
///
/// Add it after [`WanderlabPlugin`](crate::WanderlabPlugin), and after your own `EguiPlugin` if
/// you have one. It draws through your camera, and moves to another when that one goes.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct TuningPanelPlugin {}

impl Plugin for TuningPanelPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        #[cfg(not(target_arch = "wasm32"))]
        {
            use super::fonts::installed::{self, NoFont};
            let warn = |no_font: On<NoFont>, mut panel: ResMut<HostPanel>| {
                panel.status.clone_from(&no_font.0);
            };
            app.add_plugins(installed::plugin).add_observer(warn);
        }
        app.init_resource::<HostPanel>()
            .add_systems(
                PreUpdate,
                camera::keep_egui_in_view.after(EguiPreUpdateSet::InitContexts),
            )
            .add_systems(
                EguiPrimaryContextPass,
                show.run_if(resource_exists::<CurrentLevel>),
            );
    }
}

#[derive(Resource, Default)]
pub(super) struct HostPanel {
    kinds: KindsPanel,
    chosen: Option<KindId>,
    element: Option<ElementId>,
    feel: FeelMeter,
    status: String,
}

fn show(world: &mut World) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    if let Ok(mut context) = contexts.single_mut(world) {
        let context = context.get_mut().clone();
        let window = egui::Window::new("Tuning")
            .pivot(egui::Align2::RIGHT_TOP)
            .default_pos(context.content_rect().right_top())
            .default_size([300.0, 600.0])
            .vscroll(true);
        window.show(&context, |ui| {
            world.resource_scope(|world, mut panel: Mut<HostPanel>| panel.update(ui, world))
        });
    }
}

impl HostPanel {
    /// Measures, shows the widgets, and then does what they ask for.
    pub(super) fn update(&mut self, ui: &mut egui::Ui, world: &mut World) {
        let stage = world.resource::<Stage>();
        let tick_rate = 1.0 / world.resource::<Time<Fixed>>().timestep().as_secs_f32();
        if let Some((kind, _)) = stage.kinds.chosen_or_first(self.chosen) {
            self.feel.update(stage, kind, tick_rate);
        }
        let (mut output, wants_save) = self.show(ui, world);
        self.chosen = output.choice.or(self.chosen);

        if let Some(text) = output.copied {
            ui.ctx().copy_text(text);
        }
        for request in output.requests {
            let scene = world.resource::<CurrentLevel>().scene.as_ref();
            let origin = scene.map_or_else(Origin::default, |scene| scene.origin.clone());
            match request.resolve(stage, &origin, tick_rate) {
                Ok(actions) => output.actions.extend(actions),
                Err(error) => output.errors.push(error.to_string()),
            }
        }
        if output.quick_controls.is_some()
            && let Some(scene) = &mut world.resource_mut::<CurrentLevel>().scene
        {
            scene.document.quick_controls = output.quick_controls;
        }
        for action in output.actions {
            self.status.clear();
            if let Err(error) = CurrentLevel::edit(world, action) {
                output.errors.push(error.to_string());
            }
        }
        if wants_save {
            self.status = match CurrentLevel::save(world) {
                Ok(()) => "Saved.".to_owned(),
                Err(error) => error.to_string(),
            };
        }
        if let Some(error) = output.errors.pop() {
            self.status = error;
        }
    }

    /// Also tells whether Save was clicked.
    fn show(&mut self, ui: &mut egui::Ui, world: &World) -> (TunerOutput, bool) {
        let scene = world.resource::<CurrentLevel>().scene.as_ref();
        let opening = scene.map_or_else(
            || world.resource::<Stage>().clone(),
            SceneFile::stage_as_read,
        );
        let mut tuner = Tuner::new(
            world.resource(),
            world.resource(),
            world.resource(),
            &opening,
            &self.feel,
            self.chosen,
        );
        if let Some(scene) = scene {
            tuner.lengths = Lengths::new(&scene.document.view, tuner.stage);
        }
        let file = scene.and_then(|scene| scene.origin.path.as_ref());
        let wants_save =
            file.is_some_and(|path| ui.button(format!("Save to {}", path.display())).clicked());
        if !self.status.is_empty() {
            ui.label(&self.status);
        }
        let chosen = scene.and_then(|scene| scene.document.quick_controls.clone());
        // A game's panel is for its makers, so it has quick controls only if the scene lists them.
        let is_open = chosen.is_none();
        let controls = chosen.unwrap_or_default();
        quick_controls::show(ui, &mut tuner, &controls);
        egui::CollapsingHeader::new("Kinds")
            .default_open(is_open)
            .show_unindented(ui, |ui| {
                self.kinds.chooser(ui, &mut tuner, &controls);
                self.kinds.search_box(ui);
                self.kinds.sliders(ui, &mut tuner);
            });
        ui.collapsing("Walls, zones and rules", |ui| {
            self.element = elements::menu(ui, &tuner, self.element).or(self.element);
            if let Some(id) = self.element {
                elements::sliders(ui, &mut tuner, id);
            }
            rules::show(ui, &mut tuner);
        });
        (tuner.output, wants_save)
    }
}
