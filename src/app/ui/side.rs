//! The left panel: the scene, and tabs for its kinds, its world and the view.

use bevy_egui::egui::{Align, Button, ComboBox, Layout, RichText, ScrollArea, Ui};

use super::{Frame, shortcuts};
use crate::app::command::{Command, Output, Question};
use crate::app::costs::Costs;
use crate::app::document::Document;
use crate::panel::{number, params};
use crate::scene::builtin;
use crate::scene::settings::{Overlay, TICK_RATE};
use crate::sim::door::action::{Action, Address};
use crate::sim::kind::KindId;
use crate::sim::param::{Knobs, Scale};
use crate::sim::stage::Rules;
use crate::sim::tick::JOBS;
use crate::sim::value::Value;
use crate::view::palette;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Kinds,
    World,
    View,
}

pub fn show(ui: &mut Ui, frame: &mut Frame) {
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

fn scene(ui: &mut Ui, frame: &mut Frame) {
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
                        frame.send(Command::open(name.into()));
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
            frame.send(Command::Save);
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

fn file_menu(ui: &mut Ui, frame: &mut Frame, document: &Document) {
    if ui.add(Button::new("Open a scene, map or sheet...").shortcut_text("Ctrl+O")).clicked() {
        frame.desk.question = Some(shortcuts::open_question(frame));
    }
    for (text, output, ending) in [
        ("Save as...", Output::Scene(None), ".toml"),
        ("Save a recording...", Output::Recording, "-recording.toml"),
    ] {
        if ui.button(text).clicked() {
            frame.desk.question = Some(Question::File(Some(output), document.suggested_path(ending)));
        }
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).strong());
}

fn world(ui: &mut Ui, frame: &mut Frame) {
    let (stage, setup) = (frame.tuner.stage, &frame.timeline.template().setup);
    params::row(ui, "seed", "Fixes every random draw. A new seed restarts the run.", |ui, label| {
        let fresh = ui.button("Next").clicked().then(|| (setup.seed + 1).to_string());
        let (field, typed) = params::text_field(ui, &setup.seed.to_string(), "");
        field.labelled_by(label.id);
        fresh
            .or(typed)
            .into_iter()
            .for_each(|seed| frame.send(Command::Restart(vec![format!("seed={seed}")])));
    });
    params::row(ui, "tick rate", "Steps a second. A new rate restarts the run.", |ui, _| {
        let typed = ui
            .allocate_ui([46.0, 18.0].into(), |ui| params::text_field(ui, &setup.tick_rate.to_string(), "").1)
            .inner;
        let mut rate = typed.and_then(|typed| {
            number::parse(&typed, TICK_RATE)
                .map_err(|message| frame.tuner.errors.push(format!("tick rate: {message}")))
                .ok()
        });
        for preset in [144.0, 60.0, 25.0, 10.0] {
            rate = rate.or(ui
                .selectable_label(setup.tick_rate == preset, preset.to_string())
                .clicked()
                .then_some(preset));
        }
        rate.into_iter().for_each(|rate| frame.send(Command::Restart(vec![format!("tick_rate={rate}")])));
    });
    let (rules, opening) = (Rules::of(stage), Rules::of(frame.tuner.opening));
    if let Some((index, value)) = params::all(ui, &mut frame.tuner, &rules, Some(&opening), None) {
        frame.edit(Action::Set(Address::Rule(rules.spec(index).key), value));
    }
    params::row(
        ui,
        "rewind",
        "The memory for snapshots. With less, old ticks take longer to reach; none is lost.",
        |ui, _| {
            let (snapshots, scale) =
                (&frame.timeline.snapshots, Scale::new("MB", 16.0, 1024.0).limit(1.0, 65_536.0).whole());
            let budget =
                number::field(ui, "rewind", (snapshots.budget >> 20) as f32, scale, &mut frame.tuner.errors)
                    .1;
            ui.weak(format!("{} MB used of", snapshots.bytes() >> 20));
            budget
                .into_iter()
                .for_each(|megabytes| frame.send(Command::SnapshotBudget((megabytes as usize) << 20)));
        },
    );
    if let Some(goal) = &stage.goal {
        heading(ui, "Goal");
        let opening = frame.tuner.opening.goal.as_ref().map(|goal| goal as &dyn Knobs);
        if let Some((index, value)) = params::all(ui, &mut frame.tuner, goal, opening, None) {
            frame.edit(Action::Set(Address::Goal(goal.spec(index).key), value));
        }
    }

    heading(ui, "Systems, in the order that they run");
    for (job, cost) in JOBS.iter().zip(&frame.world.resource::<Costs>().jobs) {
        ui.horizontal(|ui| {
            let mut runs = stage.runs(job.name);
            if ui.checkbox(&mut runs, job.name).on_hover_text(job.help).changed() {
                frame.edit(Action::Set(Address::System(job.name), Value::Bool(runs)));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.monospace(format!("{:.3} ms", cost * 1e3))
            });
        });
    }
}

fn view(ui: &mut Ui, frame: &mut Frame) {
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
    view.zoom = (!frame.viewer.lens.fits).then_some(frame.viewer.lens.zoom);
    if let Some((index, value)) =
        params::all(ui, &mut frame.tuner, view, Some(&frame.timeline.template().view), None)
    {
        Knobs::set(view, index, &value);
        frame.viewer.lens.fits = view.zoom.is_none();
        frame.viewer.lens.zoom = view.zoom.unwrap_or(frame.viewer.lens.zoom);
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
