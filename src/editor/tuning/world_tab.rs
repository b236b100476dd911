//! The World tab: the seed, the tick rate, the arena's settings and the systems.

use bevy::prelude::*;
use bevy_egui::egui::{CollapsingHeader, Ui};

use super::tuner::Tuning;
use crate::editor::playback::{self, Timings};
use crate::editor::shell::{AddWidget, Notices, RequestExt, Slot, Tab, TabKind};
use crate::scene::document::settings::TICK_RATE;
use crate::sim::limits::MAX_SEED;
use crate::sim::params::{Scale, Value};
use crate::sim::replay::{Address, WorldSettings};
use crate::timeline::Timeline;
use crate::timeline::restart::Restart;
use crate::widgets::{Tuner, params, text};

const WORLD_TAB: Slot = Slot::Tab(Tab {
    name: "World",
    position: 30,
    kind: TabKind::Plain,
});

pub fn plugin(app: &mut App) {
    app.add_widget(WORLD_TAB, seed_and_tick_rate)
        .add_widget(WORLD_TAB, world_settings)
        .add_widget(WORLD_TAB, rewind_budget)
        .add_widget(WORLD_TAB, systems);
}

/// These two cannot change in the middle of a run.
fn seed_and_tick_rate(
    InMut(ui): InMut<Ui>,
    timeline: Res<Timeline>,
    mut tuning: Tuning,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let setup = timeline.setup();
    let mut restart = Restart::default();
    let help = "Fixes every random draw. A new seed restarts the run.";
    params::row(ui, "seed", help, |ui, label| {
        let is_next = ui.button("Next").clicked();
        let (field, mut typed) = text::field(ui, &setup.seed.to_string(), "");
        field.labelled_by(label.id);
        if is_next {
            typed = Some((setup.seed + 1).to_string());
        }
        match typed.map(|typed| typed.parse()) {
            Some(Ok(seed)) if seed <= MAX_SEED => restart.seed = Some(seed),
            Some(_) => notices.error(format!("seed: write a whole number from 0 to {MAX_SEED}")),
            None => {}
        }
    });
    let help = "Steps a second. A new rate restarts the run.";
    params::row(ui, "tick rate", help, |ui, label| {
        tuning.show(|tuner| {
            let current = setup.tick_rate.to_string();
            let field = |ui: &mut Ui| {
                tuner
                    .number_field("tick rate", TICK_RATE)
                    .typed(ui, &current)
            };
            let (field, typed) = ui.allocate_ui([46.0, 18.0].into(), field).inner;
            field.labelled_by(label.id);
            restart.tick_rate = typed;
        });
        for rate in [144.0, 60.0, 25.0, 10.0] {
            let preset = ui.selectable_label(setup.tick_rate == rate, rate.to_string());
            if preset.clicked() {
                restart.tick_rate = Some(rate);
            }
        }
    });
    if restart.seed.is_some() || restart.tick_rate.is_some() {
        commands.request(move |world| playback::restart(world, restart));
    }
}

fn world_settings(InMut(ui): InMut<Ui>, mut tuning: Tuning) {
    tuning.show(|tuner| {
        let settings = WorldSettings::of(tuner.stage);
        let saved = WorldSettings::of(tuner.saved);
        if let Some((index, value)) = params::all(ui, tuner, &settings, Some(&saved), None) {
            tuner.set(Address::World(index), value);
        }
    });
}

fn rewind_budget(
    InMut(ui): InMut<Ui>,
    timeline: Res<Timeline>,
    mut tuning: Tuning,
    mut commands: Commands,
) {
    let snapshots = &timeline.snapshots;
    let scale = Scale::new("MB", 16.0, 1024.0).limit(1.0, 65_536.0).whole();
    let help = "The memory for rewinding. With less, old ticks take longer to reach; none is lost.";
    tuning.show(|tuner| {
        params::row(ui, "snapshots", help, |ui, _| {
            let budget = (snapshots.budget >> 20) as f32;
            let (_, edited) = tuner.number_field("rewind", scale).show(ui, budget);
            ui.weak(format!("{} of", snapshots.bytes() >> 20));
            if let Some(megabytes) = edited {
                commands.request(move |world| {
                    world.resource_mut::<Timeline>().snapshots.budget = (megabytes as usize) << 20;
                });
            }
        });
    });
}

fn systems(InMut(ui): InMut<Ui>, mut tuning: Tuning, mut timings: ResMut<Timings>) {
    let help = "The time that a tick and each of its systems takes, and the frame rate.";
    ui.checkbox(&mut timings.are_shown, "show timings")
        .on_hover_text(help);
    let header = CollapsingHeader::new("Systems, in the order that they run")
        .id_salt(timings.are_shown)
        .default_open(timings.are_shown);
    header.show_unindented(ui, |ui| {
        tuning.show(|tuner| system_rows(ui, tuner, &timings))
    });
}

fn system_rows(ui: &mut Ui, tuner: &mut Tuner, timings: &Timings) {
    for (system, seconds) in tuner.registry.systems().iter().zip(&timings.systems) {
        ui.horizontal(|ui| {
            let mut runs = !tuner.stage.disabled.contains(system.name);
            let checkbox = ui.checkbox(&mut runs, system.name);
            if checkbox.on_hover_text(system.help).changed() {
                tuner.set(Address::System(system.name), Value::Bool(runs));
            }
            if timings.are_shown {
                params::from_the_right(ui, |ui| ui.monospace(format!("{:.3} ms", seconds * 1e3)));
            }
        });
    }
}
