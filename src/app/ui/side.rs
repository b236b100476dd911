//! The left panel: the scene, and tabs for its kinds, its world and the view.

use bevy_egui::egui::{Align, Button, ComboBox, Layout, RichText, ScrollArea, Ui};

use super::{UiFrame, shortcuts};
use crate::app::command::{EditorCommand, Output};
use crate::app::document::Document;
use crate::app::question::Question;
use crate::app::timings::Timings;
use crate::draw::palette;
use crate::panel::{number, params, pieces};
use crate::scene::builtin;
use crate::scene::settings::{Overlay, TICK_RATE};
use crate::sim::actions::{Address, WorldSettings};
use crate::sim::body::KindId;
use crate::sim::limits::MAX_SEED;
use crate::sim::params::{DynParams, Scale, Value};
use crate::timeline::restart::Restart;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Kinds,
    World,
    View,
}

pub fn show(ui: &mut Ui, frame: &mut UiFrame) {
    ui.add_space(4.0);
    scene(ui, frame);
    ui.separator();
    ui.columns(3, |columns| {
        for (ui, (tab, name)) in
            columns.iter_mut().zip([(Tab::Kinds, "Kinds"), (Tab::World, "World"), (Tab::View, "View")])
        {
            ui.vertical_centered_justified(|ui| {
                ui.selectable_value(&mut frame.ui.tab, tab, RichText::new(name).size(14.0))
            });
        }
    });
    ui.separator();
    if frame.ui.tab == Tab::Kinds {
        let world = frame.world;
        let count = |kind: KindId| {
            world
                .try_query::<&KindId>()
                .map_or(0, |mut all| all.iter(world).filter(|own| **own == kind).count())
        };
        ScrollArea::vertical()
            .id_salt("kinds")
            .max_height(120.0)
            .show(ui, |ui| frame.ui.kinds.chooser(ui, &mut frame.tuner));
        frame.ui.kinds.spawner(ui, &mut frame.tuner, count);
        ui.separator();
    }
    ScrollArea::vertical().id_salt(frame.ui.tab as u8).auto_shrink(false).show(ui, |ui| match frame.ui.tab {
        Tab::Kinds => frame.ui.kinds.sliders(ui, &mut frame.tuner),
        Tab::World => world(ui, frame),
        Tab::View => view(ui, frame),
    });
}

fn scene(ui: &mut Ui, frame: &mut UiFrame) {
    let document = frame.world.resource::<Document>();
    ui.horizontal(|ui| {
        let title = RichText::new(document.on_disk.title()).strong().size(15.0);
        ComboBox::from_id_salt("scene").selected_text(title).width(160.0).height(400.0).truncate().show_ui(
            ui,
            |ui| {
                for name in builtin::names() {
                    if name == builtin::FIRST_LESSON {
                        ui.separator();
                        ui.weak("Lessons");
                    }
                    if ui.selectable_label(name == document.on_disk.origin.name, name).clicked() {
                        frame.send(EditorCommand::open(name.into()));
                    }
                }
            },
        );
        ui.menu_button("File", |ui| file_menu(ui, frame, document));
        let save = RichText::new(if document.is_unsaved { "Save *" } else { "Save" });
        let save = if document.is_unsaved { save.color(palette::YELLOW) } else { save };
        if ui
            .button(save)
            .on_hover_text("Write the tuning, walls and spawns into the scene file. Ctrl+S")
            .clicked()
        {
            frame.send(EditorCommand::Save);
        }
    });
    if let Some(error) = &document.error {
        ui.colored_label(palette::ORANGE, format!("{error}\nThe last good version is still running."));
    }
    let about = &frame.timeline.template().settings.about;
    if !about.is_empty() {
        ScrollArea::vertical().id_salt("about").max_height(140.0).show(ui, |ui| ui.label(&**about));
    }
}

fn file_menu(ui: &mut Ui, frame: &mut UiFrame, document: &Document) {
    if ui.add(Button::new("Open a scene, map or sheet...").shortcut_text("Ctrl+O")).clicked() {
        frame.editor.question = Some(shortcuts::open_question(frame));
    }
    for (text, output, ending) in [
        ("Save as...", Output::Scene(None), ".toml"),
        ("Save a recording...", Output::Recording, "-recording.toml"),
    ] {
        if ui.button(text).clicked() {
            frame.editor.question = Some(Question::file(Some(output), document.suggested_path(ending)));
        }
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).strong());
}

/// The two settings that cannot change in the middle of a run.
fn seed_and_tick_rate(ui: &mut Ui, frame: &mut UiFrame) {
    let setup = frame.timeline.setup();
    params::row(ui, "seed", "Fixes every random draw. A new seed restarts the run.", |ui, label| {
        let next = ui.button("Next").clicked().then(|| (setup.seed + 1).to_string());
        let (field, typed) = params::text_field(ui, &setup.seed.to_string(), "");
        field.labelled_by(label.id);
        let Some(typed) = next.or(typed) else { return };
        match typed.parse().ok().filter(|seed| *seed <= MAX_SEED) {
            Some(seed) => frame.send(EditorCommand::Restart(Restart { seed: Some(seed), tick_rate: None })),
            None => frame.tuner.asked.errors.push(format!("seed: write a whole number from 0 to {MAX_SEED}")),
        }
    });
    params::row(ui, "tick rate", "Steps a second. A new rate restarts the run.", |ui, _| {
        let field = |ui: &mut Ui| params::text_field(ui, &setup.tick_rate.to_string(), "").1;
        let mut tick_rate = None;
        match ui.allocate_ui([46.0, 18.0].into(), field).inner.map(|typed| number::parse(&typed, TICK_RATE)) {
            Some(Err(error)) => frame.tuner.asked.errors.push(format!("tick rate: {error}")),
            Some(Ok(typed)) => tick_rate = Some(typed),
            None => {}
        }
        for preset in [144.0, 60.0, 25.0, 10.0] {
            if ui.selectable_label(setup.tick_rate == preset, preset.to_string()).clicked() {
                tick_rate = Some(preset);
            }
        }
        if tick_rate.is_some() {
            frame.send(EditorCommand::Restart(Restart { seed: None, tick_rate }));
        }
    });
}

fn world(ui: &mut Ui, frame: &mut UiFrame) {
    seed_and_tick_rate(ui, frame);
    let stage = frame.tuner.stage;
    let (settings, opening) = (WorldSettings::of(stage), WorldSettings::of(frame.tuner.opening));
    if let Some((index, value)) = params::all(ui, &mut frame.tuner, &settings, Some(&opening), None) {
        frame.tuner.set(Address::World(index), value);
    }
    params::row(
        ui,
        "rewind",
        "The memory for snapshots. With less, old ticks take longer to reach; none is lost.",
        |ui, _| {
            let (snapshots, scale) =
                (&frame.timeline.snapshots, Scale::new("MB", 16.0, 1024.0).limit(1.0, 65_536.0).whole());
            let budget = number::field(
                ui,
                "rewind",
                (snapshots.budget >> 20) as f32,
                scale,
                &mut frame.tuner.asked.errors,
            )
            .1;
            ui.weak(format!("{} MB used of", snapshots.bytes() >> 20));
            if let Some(megabytes) = budget {
                frame.send(EditorCommand::SnapshotBudget((megabytes as usize) << 20));
            }
        },
    );
    if let Some(goal) = &stage.goal {
        heading(ui, "Goal");
        let opening = frame.tuner.opening.goal.as_ref().map(|goal| goal as &dyn DynParams);
        if let Some((index, value)) = params::all(ui, &mut frame.tuner, goal, opening, None) {
            frame.tuner.set(Address::Goal(index), value);
        }
    }

    frame.ui.piece = pieces::show(ui, &mut frame.tuner, frame.ui.piece);

    heading(ui, "Systems, in the order that they run");
    for (system, cost) in
        frame.tuner.registry.systems().iter().zip(&frame.world.resource::<Timings>().systems)
    {
        ui.horizontal(|ui| {
            let mut runs = !stage.disabled.contains(system.name);
            if ui.checkbox(&mut runs, system.name).on_hover_text(system.help).changed() {
                frame.tuner.set(Address::System(system.name), Value::Bool(runs));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.monospace(format!("{:.3} ms", cost * 1e3))
            });
        });
    }
}

fn view(ui: &mut Ui, frame: &mut UiFrame) {
    ui.label(RichText::new("Overlays").strong());
    let overlays = &mut frame.viewer.view.overlays;
    ui.columns(2, |columns| {
        for (index, (overlay, help)) in Overlay::ALL.into_iter().enumerate() {
            let mut is_on = overlays.contains(&overlay);
            if columns[index * 2 / Overlay::ALL.len()]
                .checkbox(&mut is_on, overlay.word())
                .on_hover_text(help)
                .changed()
            {
                overlays.retain(|shown| *shown != overlay);
                overlays.extend(is_on.then_some(overlay));
            }
        }
    });

    heading(ui, "Display");
    let view = &mut frame.viewer.view;
    view.zoom = (!frame.viewer.camera.fits).then_some(frame.viewer.camera.zoom);
    if let Some((index, value)) =
        params::all(ui, &mut frame.tuner, view, Some(&frame.timeline.template().view), None)
    {
        DynParams::set(view, index, &value);
        frame.viewer.camera.fits = view.zoom.is_none();
        frame.viewer.camera.zoom = view.zoom.unwrap_or(frame.viewer.camera.zoom);
    }
    params::row(
        ui,
        "text size",
        "Larger text, for a projector. Ctrl and plus or minus does the same.",
        |ui, _| {
            for (name, zoom) in [("projector", 1.5), ("large", 1.25), ("normal", 1.0)] {
                if ui.selectable_label(ui.ctx().zoom_factor() == zoom, name).clicked() {
                    ui.ctx().set_zoom_factor(zoom);
                }
            }
        },
    );
}
