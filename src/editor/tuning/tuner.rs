//! Connects the tuning widgets, which a game's panel uses too, to the editor.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::analysis::feel::FeelMeter;
use crate::editor::document::{self, OpenFile};
use crate::editor::playback;
use crate::editor::share::CopyText;
use crate::editor::shell::{Notices, Outcome, RequestExt};
use crate::editor::viewport::{ChosenKind, Viewer};
use crate::scene::document::edits::Presentation;
use crate::scene::document::quick_controls::QuickControls;
use crate::scene::document::settings::Units;
use crate::sim::params::Registry;
use crate::sim::replay::{ActionLog, Stage};
use crate::timeline::Timeline;
use crate::widgets::Tuner;
use crate::widgets::marks::SliderMarks;
use crate::widgets::request::Request;

pub fn plugin(app: &mut App) {
    app.init_resource::<FeelMeter>()
        .init_resource::<TunerSettings>()
        .add_systems(Update, (measure_feel, update_settings));
}

#[derive(Resource, Default)]
pub struct TunerSettings {
    /// The pixels in a metre, if lengths are shown in metres.
    pub metre: Option<f32>,
    /// For a length that is typed in metres, whatever is shown.
    pixels_per_metre: f32,
    /// Bands to draw along one slider.
    pub marks: Option<SliderMarks>,
    pub quick_controls: QuickControls,
}

/// The user wants to keep the present tuning for comparison.
#[derive(Event)]
pub struct PinTuning;

/// All that a widget needs to show sliders and to act on them.
#[derive(SystemParam)]
pub struct Tuning<'w, 's> {
    stage: Res<'w, Stage>,
    log: Res<'w, ActionLog>,
    registry: Res<'w, Registry>,
    file: Res<'w, OpenFile>,
    timeline: Res<'w, Timeline>,
    feel: Res<'w, FeelMeter>,
    chosen_kind: Res<'w, ChosenKind>,
    settings: Res<'w, TunerSettings>,
    commands: Commands<'w, 's>,
}

impl Tuning<'_, '_> {
    /// Draws `widgets`, and requests whatever the user has asked of them.
    pub fn show(&mut self, widgets: impl FnOnce(&mut Tuner)) {
        let mut saved = self.file.saved.document.stage();
        // Numbers that were saved for another size of tile are nothing to go back to.
        if saved.arena.cell != self.stage.arena.cell {
            saved = self.stage.clone();
        }
        // Nor are the walls and the goal of another level.
        if self.file.saved.level() != self.timeline.scene().level() {
            (saved.arena, saved.goal) = (self.stage.arena.clone(), self.stage.goal.clone());
        }
        let mut tuner = Tuner::new(
            &self.stage,
            &self.log,
            &self.registry,
            &saved,
            &self.feel,
            self.chosen_kind.0,
        );
        tuner.metre = self.settings.metre;
        tuner.lengths.metre = self.settings.pixels_per_metre;
        tuner.marks = self.settings.marks;
        tuner.can_pin = true;
        widgets(&mut tuner);

        let output = tuner.output;
        let commands = &mut self.commands;
        for action in output.actions {
            playback::request_edit(commands, action);
        }
        for request in output.requests {
            commands.request(|world| resolve(world, request));
        }
        for error in output.errors {
            commands.request(|world| world.resource_mut::<Notices>().error(error));
        }
        if let Some(controls) = output.quick_controls {
            document::present(commands, Presentation::QuickControls(controls));
        }
        if let Some(kind) = output.choice {
            commands.request(move |world| world.insert_resource(ChosenKind(Some(kind))));
        }
        if let Some(text) = output.copied {
            let notice = "Copied the numbers.".to_owned();
            commands.trigger(CopyText { text, notice });
        }
        if output.wants_pin {
            commands.trigger(PinTuning);
        }
    }
}

/// Performs an edit that takes a file or a measurement to work out.
fn resolve(world: &mut World, request: Request) -> Outcome {
    let timeline = world.resource::<Timeline>();
    let origin = &timeline.scene().origin;
    for action in request.resolve(world.resource(), origin, timeline.setup().tick_rate)? {
        playback::edit(world, action)?;
    }
    Ok(())
}

fn measure_feel(
    mut meter: ResMut<FeelMeter>,
    chosen_kind: Res<ChosenKind>,
    stage: Res<Stage>,
    timeline: Res<Timeline>,
) {
    if let Some((kind, _)) = stage.kinds.chosen_or_first(chosen_kind.0) {
        meter.update(&stage, kind, timeline.setup().tick_rate);
    }
}

fn update_settings(world: &mut World) {
    let view = &world.resource::<Viewer>().view;
    let pixels_per_metre = view.pixels_per_metre;
    let metre = (view.units == Units::Metres).then_some(pixels_per_metre);
    let quick_controls = world.resource::<Timeline>().quick_controls(world);
    let mut settings = world.resource_mut::<TunerSettings>();
    settings.metre = metre;
    settings.pixels_per_metre = pixels_per_metre;
    settings.quick_controls = quick_controls;
}
