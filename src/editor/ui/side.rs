//! The left panel: the scene and its own sliders, and under those the tabs for its lesson, its kinds, its level, its world and the view.

use bevy_egui::egui::{self, Align, Layout, RichText, ScrollArea, Ui};

use super::layout::Detail;
use super::{UiFrame, lesson, level, messages, scene_menu};
use crate::editor::command::EditorCommand;

use crate::editor::timings::Timings;

use crate::widgets::{number, params, quick_controls};

use crate::scene::settings::{Overlay, TICK_RATE};
use crate::scene::write::edits::Presentation;
use crate::sim::body::KindId;
use crate::sim::limits::MAX_SEED;
use crate::sim::params::{DynParams, Scale, Value};
use crate::sim::replay::{Address, WorldSettings};
use crate::timeline::restart::Restart;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    /// Every tab is folded away, which leaves the scene's own sliders and buttons.
    #[default]
    Folded,
    Lesson,
    Kinds,
    Level,
    World,
    View,
    /// What the right panel would show, if there were room for it.
    Detail,
}

/// With less height than this, the scene's own sliders get a tab, and all that is under the tabs scrolls.
const SHORT: f32 = 560.0;
/// The share of the panel's height that the scene's own sliders may take from an open tab.
const TOP_SHARE: f32 = 0.36;

pub fn show(ui: &mut Ui, frame: &mut UiFrame, detail: Option<Detail>) {
    let height = ui.available_height();
    if messages::has_any(frame) {
        let foot = egui::Panel::bottom("messages")
            .resizable(false)
            .frame(egui::Frame::NONE.inner_margin(egui::Margin::symmetric(0, 6)));
        foot.show(ui, |ui| messages::show(ui, frame));
    }
    params::with_stable_ids(ui, "side", |ui| {
        ui.add_space(4.0);
        scene_menu::show(ui, frame);
        if height < SHORT {
            short(ui, frame, detail)
        } else {
            tall(ui, frame, detail)
        }
    });
}

fn tall(ui: &mut Ui, frame: &mut UiFrame, detail: Option<Detail>) {
    let height = ui.max_rect().height();
    ScrollArea::vertical()
        .id_salt("about")
        .max_height(90.0)
        .show(ui, |ui| about(ui, frame));
    ui.separator();
    let has_top = ScrollArea::vertical()
        .id_salt("top")
        .max_height(TOP_SHARE * height)
        .show(ui, |ui| top(ui, frame));
    if has_top.inner {
        ui.separator();
    }
    tabs(ui, frame, detail, false);
    ui.separator();
    match (frame.ui.tab, detail) {
        (Tab::Folded, _) => _ = ui.weak("These tabs open everything else."),
        (Tab::Detail, Some(detail)) => detail.show(ui, frame),
        (tab, _) => {
            kinds(ui, frame);
            ScrollArea::vertical()
                .id_salt(tab as u8)
                .auto_shrink(false)
                .show(ui, |ui| open_tab(ui, frame));
        }
    }
}

fn short(ui: &mut Ui, frame: &mut UiFrame, detail: Option<Detail>) {
    tabs(ui, frame, detail, true);
    ui.separator();
    if let Some(detail) = detail.filter(|_| frame.ui.tab == Tab::Detail) {
        return detail.show(ui, frame);
    }
    ScrollArea::vertical()
        .id_salt(frame.ui.tab as u8)
        .auto_shrink(false)
        .show(ui, |ui| {
            if matches!(frame.ui.tab, Tab::Folded | Tab::Lesson)
                && top(ui, frame)
                && frame.ui.tab == Tab::Lesson
            {
                ui.separator();
            }
            kinds(ui, frame);
            open_tab(ui, frame);
            ui.separator();
            about(ui, frame);
        });
}

/// The sliders and buttons that the scene has chosen. Tells whether there are any.
fn top(ui: &mut Ui, frame: &mut UiFrame) -> bool {
    let before = ui.cursor().top();
    lesson::sliders(ui, frame);
    quick_controls::show(
        ui,
        &mut frame.tuner,
        &frame.timeline.quick_controls(frame.world),
    );
    ui.cursor().top() > before
}

fn open_tab(ui: &mut Ui, frame: &mut UiFrame) {
    match frame.ui.tab {
        Tab::Folded | Tab::Detail => {}
        Tab::Lesson => lesson::show(ui, frame),
        Tab::Kinds => frame.ui.kinds.sliders(ui, &mut frame.tuner),
        Tab::Level => level::show(ui, frame),
        Tab::World => world(ui, frame),
        Tab::View => view(ui, frame),
    }
}

fn about(ui: &mut Ui, frame: &UiFrame) {
    let about = &*frame.timeline.template().settings.about;
    if !about.is_empty() {
        ui.label(about);
    }
}

/// A click on the open tab folds it away again.
fn tabs(ui: &mut Ui, frame: &mut UiFrame, detail: Option<Detail>, is_short: bool) {
    let first = match frame.timeline.template().lesson {
        Some(_) => Some((Tab::Lesson, "Lesson")),
        None => is_short.then_some((Tab::Folded, "Main")),
    };
    let detail = detail.map(|detail| {
        (
            Tab::Detail,
            if matches!(detail, Detail::Legend) {
                "Map"
            } else {
                "Body"
            },
        )
    });
    let always = [
        (Tab::Kinds, "Kinds"),
        (Tab::Level, "Level"),
        (Tab::World, "World"),
        (Tab::View, "View"),
    ];
    let tabs: Vec<_> = first.into_iter().chain(always).chain(detail).collect();
    let home = first.map_or(Tab::Folded, |(tab, _)| tab);
    if tabs.iter().all(|(tab, _)| *tab != frame.ui.tab) {
        frame.ui.tab = home;
    }
    let size = if tabs.len() > 5 { 13.0 } else { 14.0 };
    ui.columns(tabs.len(), |columns| {
        for (ui, (tab, name)) in columns.iter_mut().zip(tabs) {
            ui.spacing_mut().button_padding.x = 0.0;
            let is_open = frame.ui.tab == tab;
            let button = |ui: &mut Ui| ui.selectable_label(is_open, RichText::new(name).size(size));
            if ui.vertical_centered_justified(button).inner.clicked() {
                frame.ui.tab = if is_open { home } else { tab };
            }
        }
    });
}

/// The top of the Kinds tab.
fn kinds(ui: &mut Ui, frame: &mut UiFrame) {
    if frame.ui.tab == Tab::Kinds {
        let world = frame.world;
        let count = |kind: KindId| {
            world.try_query::<&KindId>().map_or(0, |mut all| {
                all.iter(world).filter(|own| **own == kind).count()
            })
        };
        ScrollArea::vertical()
            .id_salt("kinds")
            .max_height(120.0)
            .show(ui, |ui| {
                frame
                    .ui
                    .kinds
                    .chooser(ui, &mut frame.tuner, &frame.timeline.quick_controls(world))
            });
        frame.ui.kinds.spawner(ui, &mut frame.tuner, count);
        ui.separator();
    }
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).strong());
}

/// The two settings that cannot change in the middle of a run.
fn seed_and_tick_rate(ui: &mut Ui, frame: &mut UiFrame) {
    let setup = frame.timeline.setup();
    params::row(
        ui,
        "seed",
        "Fixes every random draw. A new seed restarts the run.",
        |ui, label| {
            let next = ui
                .button("Next")
                .clicked()
                .then(|| (setup.seed + 1).to_string());
            let (field, typed) = params::text_field(ui, &setup.seed.to_string(), "");
            field.labelled_by(label.id);
            let Some(typed) = next.or(typed) else { return };
            match typed.parse().ok().filter(|seed| *seed <= MAX_SEED) {
                Some(seed) => frame.send(EditorCommand::Restart(Restart {
                    seed: Some(seed),
                    tick_rate: None,
                })),
                None => frame
                    .tuner
                    .output
                    .errors
                    .push(format!("seed: write a whole number from 0 to {MAX_SEED}")),
            }
        },
    );
    params::row(
        ui,
        "tick rate",
        "Steps a second. A new rate restarts the run.",
        |ui, _| {
            let field = |ui: &mut Ui| params::text_field(ui, &setup.tick_rate.to_string(), "").1;
            let mut tick_rate = None;
            match ui
                .allocate_ui([46.0, 18.0].into(), field)
                .inner
                .map(|typed| number::parse(&typed, TICK_RATE))
            {
                Some(Err(error)) => frame
                    .tuner
                    .output
                    .errors
                    .push(format!("tick rate: {error}")),
                Some(Ok(typed)) => tick_rate = Some(typed),
                None => {}
            }
            for preset in [144.0, 60.0, 25.0, 10.0] {
                if ui
                    .selectable_label(setup.tick_rate == preset, preset.to_string())
                    .clicked()
                {
                    tick_rate = Some(preset);
                }
            }
            if tick_rate.is_some() {
                frame.send(EditorCommand::Restart(Restart {
                    seed: None,
                    tick_rate,
                }));
            }
        },
    );
}

fn world(ui: &mut Ui, frame: &mut UiFrame) {
    seed_and_tick_rate(ui, frame);
    let stage = frame.tuner.stage;
    let (settings, opening) = (
        WorldSettings::of(stage),
        WorldSettings::of(frame.tuner.saved),
    );
    if let Some((index, value)) = params::all(ui, &mut frame.tuner, &settings, Some(&opening), None)
    {
        frame.tuner.set(Address::World(index), value);
    }
    params::row(
        ui,
        "rewind",
        "The memory for snapshots. With less, old ticks take longer to reach; none is lost.",
        |ui, _| {
            let (snapshots, scale) = (
                &frame.timeline.snapshots,
                Scale::new("MB", 16.0, 1024.0).limit(1.0, 65_536.0).whole(),
            );
            let budget = number::field(
                ui,
                "rewind",
                (snapshots.budget >> 20) as f32,
                scale,
                &mut frame.tuner.output.errors,
            )
            .1;
            ui.weak(format!("{} MB used of", snapshots.bytes() >> 20));
            if let Some(megabytes) = budget {
                frame.send(EditorCommand::SnapshotBudget((megabytes as usize) << 20));
            }
        },
    );
    heading(ui, "Systems, in the order that they run");
    for (system, cost) in frame
        .tuner
        .registry
        .systems()
        .iter()
        .zip(&frame.world.resource::<Timings>().systems)
    {
        ui.horizontal(|ui| {
            let mut runs = !stage.disabled.contains(system.name);
            if ui
                .checkbox(&mut runs, system.name)
                .on_hover_text(system.help)
                .changed()
            {
                frame
                    .tuner
                    .set(Address::System(system.name), Value::Bool(runs));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.monospace(format!("{:.3} ms", cost * 1e3))
            });
        });
    }
}

fn view(ui: &mut Ui, frame: &mut UiFrame) {
    ui.label(RichText::new("Overlays").strong());
    ui.columns(2, |columns| {
        for (index, (overlay, help)) in Overlay::ALL.into_iter().enumerate() {
            let mut is_on = frame.viewer.shows(overlay);
            if columns[index * 2 / Overlay::ALL.len()]
                .checkbox(&mut is_on, overlay.word())
                .on_hover_text(help)
                .changed()
            {
                frame.viewer.set_overlay(overlay, is_on);
            }
        }
    });

    heading(ui, "Display");
    let view = &mut frame.viewer.view;
    view.zoom = (!frame.viewer.camera.fits).then_some(frame.viewer.camera.zoom);
    if let Some((index, value)) = params::all(
        ui,
        &mut frame.tuner,
        view,
        Some(&frame.timeline.template().view),
        None,
    ) {
        DynParams::set(view, index, &value);
        frame.viewer.camera.fits = view.zoom.is_none();
        frame.viewer.camera.zoom = view.zoom.unwrap_or(frame.viewer.camera.zoom);
    }
    if ui
        .button("Open the scene like this")
        .on_hover_text("Makes this view the scene's own, so that it is saved.")
        .clicked()
    {
        frame.send(EditorCommand::Present(Presentation::View(
            frame.viewer.view.clone(),
        )));
    }
    params::row(
        ui,
        "text size",
        "Larger text, for a projector. Ctrl and plus or minus does the same.",
        |ui, _| {
            for (name, zoom) in [("projector", 1.5), ("large", 1.25), ("normal", 1.0)] {
                if ui
                    .selectable_label(ui.ctx().zoom_factor() == zoom, name)
                    .clicked()
                {
                    ui.ctx().set_zoom_factor(zoom);
                }
            }
        },
    );
}
