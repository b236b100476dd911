//! Tunings that have been pinned for comparison, each with its Feel figures and its path.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Color32, Grid, Stroke, Ui};

use super::tuner::{PinTuning, TunerSettings};
use crate::analysis::feel::{FeelMeter, Figure};
use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::playback::previews::{self, TracedPaths};
use crate::editor::playback::{self, Editing};
use crate::editor::shell::{ArenaWidget, Notices, Outcome, RequestExt, SceneOpened, UiSet, reset};
use crate::editor::viewport::{Bodies, Layer, WorldPainter};
use crate::render::palette::{BLUE, GREEN, ORANGE, PINK};
use crate::sim::body::{Kinds, Shape};
use crate::sim::params::Scale;
use crate::sim::replay::{Action, Stage};
use crate::sim::tick::Clock;
use crate::timeline::differences;
use crate::widgets::number::{self, DisplayScale};
use crate::widgets::{params, text};

/// One for each pin. More pins would not fit side by side.
const COLORS: [Color32; 4] = [PINK, BLUE, GREEN, ORANGE];

pub fn plugin(app: &mut App) {
    let next = |mut commands: Commands| commands.request(switch_to_next);
    app.init_resource::<Pins>()
        .add_shortcut(Shortcut::unreserved(KeyCode::KeyT), next)
        .add_key_help("T", "Switch to the next pinned tuning")
        .add_observer(|_: On<PinTuning>, mut commands: Commands| commands.request(add_pin))
        .add_observer(reset::<SceneOpened, Pins>)
        .add_systems(Update, trace_paths)
        .add_systems(
            EguiPrimaryContextPass,
            (
                paint_paths.in_set(Layer::Paths),
                pins_card.in_set(UiSet::Floating),
            ),
        );
}

#[derive(Resource, Default)]
struct Pins {
    all: Vec<Pin>,
    /// How many have ever been added, which numbers the next.
    added: usize,
}

struct Pin {
    name: String,
    color: Color32,
    kinds: Kinds,
    figures: Vec<(Figure, Option<f32>)>,
    paths: TracedPaths,
}

impl Pin {
    /// The edits that bring this tuning back. Kinds that have come or gone since stay as they are.
    fn edits(&self, stage: &Stage) -> Vec<Action> {
        let mut pinned = stage.clone();
        for (_, kind) in self.kinds.iter() {
            if stage.kinds.id_of(&kind.name).is_some() {
                pinned.kinds.put(kind.clone());
            }
        }
        differences::between(stage, &pinned)
    }

    fn figure(&self, wanted: Figure) -> Option<f32> {
        self.figures.iter().find(|(own, _)| *own == wanted)?.1
    }
}

fn add_pin(world: &mut World) {
    let pins = world.resource::<Pins>();
    let is_free = |color: &Color32| pins.all.iter().all(|pin| pin.color != *color);
    let Some(color) = COLORS.into_iter().find(is_free) else {
        let error = format!("There are {} pins already; remove one first.", COLORS.len());
        return world.resource_mut::<Notices>().error(error);
    };
    let pin = Pin {
        name: format!("pin {}", pins.added + 1),
        color,
        kinds: world.resource::<Stage>().kinds.clone(),
        figures: world.resource::<FeelMeter>().figures.clone(),
        paths: TracedPaths {
            finished: None,
            tracing: Some(previews::trace(world, previews::MAX_SECONDS)),
        },
    };
    let mut pins = world.resource_mut::<Pins>();
    pins.all.push(pin);
    pins.added += 1;
}

fn switch_to_next(world: &mut World) -> Outcome {
    let pins = &world.resource::<Pins>().all;
    let is_in_use = |pin: &Pin| pin.edits(world.resource()).is_empty();
    let in_use = pins.iter().rposition(is_in_use);
    switch_to(world, in_use.map_or(0, |index| (index + 1) % pins.len()))
}

/// Acts like sliding each slider to the pin's value, as one step of undo.
fn switch_to(world: &mut World, index: usize) -> Outcome {
    let Some(pin) = world.resource::<Pins>().all.get(index) else {
        return Ok(());
    };
    let notice = format!("Tuned as {}", pin.name);
    let when = world.resource::<Editing>().when();
    for action in pin.edits(world.resource()) {
        playback::perform(world, action, when)?;
    }
    world.resource_mut::<Notices>().info(notice);
    Ok(())
}

fn trace_paths(mut pins: ResMut<Pins>, time: Res<Time<Real>>) {
    let has_time = previews::frame_budget(&time);
    for pin in &mut pins.all {
        pin.paths.advance(has_time);
    }
}

fn paint_paths(painter: WorldPainter, pins: Res<Pins>, bodies: Bodies, clock: Res<Clock>) {
    let visible = painter.viewer.camera.visible();
    for pin in &pins.all {
        let stroke = Stroke::new(1.5, pin.color);
        for (id, trace) in pin.paths.finished.iter().flat_map(|traces| &traces.of) {
            for line in trace.lines(..) {
                painter.path(line, stroke, true);
            }
            let shape = bodies.get(*id).and_then(|body| body.get::<Shape>());
            let shape = shape.copied().unwrap_or_default();
            if let Some(now) = trace.at(clock.tick) {
                painter.outline(now.position, &shape, 0.0, stroke);
            }
            // Paths differ most in the air, so the name goes on the highest point that is in view.
            let points = trace.samples.iter().map(|sample| sample.position);
            let in_view = points.filter(|point| visible.contains(*point));
            if let Some(highest) = in_view.max_by(|a, b| a.y.total_cmp(&b.y)) {
                let top = highest + shape.half_size().with_x(0.0);
                painter.label_beside(top, [0.0, -4.0], &pin.name, pin.color);
            }
        }
    }
}

fn pins_card(
    arena: Res<ArenaWidget>,
    mut pins: ResMut<Pins>,
    feel: Res<FeelMeter>,
    settings: Res<TunerSettings>,
    stage: Res<Stage>,

    mut commands: Commands,
) {
    if pins.all.is_empty() {
        return;
    }
    let table = |ui: &mut Ui| {
        name_row(ui, &mut pins.all);
        figure_rows(ui, &pins.all, &feel, settings.metre);
        ui.label("");
        ui.label("");
        let mut removed = None;
        for (index, pin) in pins.all.iter().enumerate() {
            ui.horizontal(|ui| {
                let is_in_use = pin.edits(&stage).is_empty();
                if ui.selectable_label(is_in_use, "Use").clicked() {
                    commands.request(move |world| switch_to(world, index));
                }
                let remove = ui.small_button("×").on_hover_text("Remove this pin");
                if remove.clicked() {
                    removed = Some(index);
                }
            });
        }
        if let Some(index) = removed {
            pins.all.remove(index);
        }
    };
    arena.card("pins", Align2::LEFT_TOP, |ui| {
        Grid::new("pins").spacing([8.0, 2.0]).show(ui, table);
    });
}

fn name_row(ui: &mut Ui, pins: &mut [Pin]) {
    ui.weak("T switches");
    ui.strong("now");
    for (index, pin) in pins.iter_mut().enumerate() {
        ui.allocate_ui([64.0, 18.0].into(), |ui| {
            ui.visuals_mut().override_text_color = Some(pin.color);
            let field = |ui: &mut Ui| text::field(ui, &pin.name, "").1;
            if let Some(typed) = params::with_stable_ids(ui, index, field) {
                pin.name = typed;
            }
        });
    }
    ui.end_row();
}

/// A figure that is the same for all is left out, so that the differences stand out.
fn figure_rows(ui: &mut Ui, pins: &[Pin], feel: &FeelMeter, metre: Option<f32>) {
    for &(figure, now) in &feel.figures {
        let display = DisplayScale::new(Scale::new(figure.about().unit, 0.0, 0.0), metre);
        let text = |value: Option<f32>| match value {
            Some(value) => number::short(display.to_shown(value).into()),
            None => "none".to_owned(),
        };
        if pins.iter().any(|pin| text(pin.figure(figure)) != text(now)) {
            ui.label(format!("{}, {}", figure.about().name, display.scale.unit));
            ui.label(text(now));
            for pin in pins {
                ui.colored_label(pin.color, text(pin.figure(figure)));
            }
            ui.end_row();
        }
    }
}
