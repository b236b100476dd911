//! The World tab: the seed, the tick rate, the arena's settings and the systems.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::tuner::Tuning;
use crate::editor::playback::{self, Timings};
use crate::editor::shell::{AddWidget, Notices, RequestExt, Slot, Tab, TabKind, heading};
use crate::scene::document::settings::TICK_RATE;
use crate::sim::limits::MAX_SEED;
use crate::sim::params::{Scale, Value};
use crate::sim::replay::{Address, WorldSettings};
use crate::timeline::Timeline;
use crate::timeline::restart::Restart;
use crate::widgets::{number, params};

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
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let setup = timeline.setup();
    let mut restart = Restart::default();
    let help = "Fixes every random draw. A new seed restarts the run.";
    params::row(ui, "seed", help, |ui, label| {
        let is_next = ui.button("Next").clicked();
        let (field, mut typed) = params::text_field(ui, &setup.seed.to_string(), "");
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
    params::row(ui, "tick rate", help, |ui, _| {
        let field = |ui: &mut Ui| params::text_field(ui, &setup.tick_rate.to_string(), "").1;
        if let Some(typed) = ui.allocate_ui([46.0, 18.0].into(), field).inner {
            match number::parse(&typed, TICK_RATE) {
                Ok(rate) => restart.tick_rate = Some(rate),
                Err(error) => notices.error(format!("tick rate: {error}")),
            }
        }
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

fn rewind_budget(InMut(ui): InMut<Ui>, mut timeline: ResMut<Timeline>, mut tuning: Tuning) {
    let snapshots = &mut timeline.snapshots;
    let scale = Scale::new("MB", 16.0, 1024.0).limit(1.0, 65_536.0).whole();
    let help = "The memory for snapshots. With less, old ticks take longer to reach; none is lost.";
    tuning.show(|tuner| {
        params::row(ui, "rewind", help, |ui, _| {
            let budget = (snapshots.budget >> 20) as f32;
            let (_, edited) = number::field(ui, "rewind", budget, scale, &mut tuner.output.errors);
            ui.weak(format!("{} MB used of", snapshots.bytes() >> 20));
            if let Some(megabytes) = edited {
                snapshots.budget = (megabytes as usize) << 20;
            }
        });
    });
}

fn systems(InMut(ui): InMut<Ui>, mut tuning: Tuning, timings: Res<Timings>) {
    heading(ui, "Systems, in the order that they run");
    tuning.show(|tuner| {
        for (system, seconds) in tuner.registry.systems().iter().zip(&timings.systems) {
            ui.horizontal(|ui| {
                let mut runs = !tuner.stage.disabled.contains(system.name);
                let checkbox = ui.checkbox(&mut runs, system.name);
                if checkbox.on_hover_text(system.help).changed() {
                    tuner.set(Address::System(system.name), Value::Bool(runs));
                }
                params::from_the_right(ui, |ui| ui.monospace(format!("{:.3} ms", seconds * 1e3)));
            });
        }
    });
}
