//! What each system costs. The simulation has no clock, so the stopwatch is put around it here.

use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::sim::params::{Registry, TickSystemSet};
use crate::sim::tick::TickSet;
use crate::timeline::NoteTick;

/// Seconds, smoothed.
#[derive(Resource)]
pub struct Timings {
    /// In the order that the registry has them.
    pub systems: Vec<f32>,
    pub tick: f32,
    pub frame: f32,
    began: Instant,
    lap: Instant,
}

fn smooth(average: &mut f32, latest: f32) {
    *average += (latest - *average) * if *average == 0.0 { 1.0 } else { 0.08 };
}

/// Add it after the simulation, whose systems it looks up.
pub fn plugin(app: &mut App) {
    let sets: Vec<_> = app
        .world()
        .resource::<Registry>()
        .systems()
        .iter()
        .map(|own| TickSystemSet(own.name))
        .collect();
    let now = Instant::now();
    app.insert_resource(Timings {
        systems: vec![0.0; sets.len()],
        tick: 0.0,
        frame: 0.0,
        began: now,
        lap: now,
    })
    .add_systems(FixedUpdate, begin_tick.before(TickSet::Prepare))
    .add_systems(
        FixedUpdate,
        begin_laps.after(TickSet::Prepare).before(TickSet::Steer),
    )
    .add_systems(FixedUpdate, end_tick.after(NoteTick))
    .add_systems(Update, time_frame);
    for (index, set) in sets.iter().enumerate() {
        let lap = move |mut timings: ResMut<Timings>| {
            let took = std::mem::replace(&mut timings.lap, Instant::now()).elapsed();
            smooth(&mut timings.systems[index], took.as_secs_f32());
        };
        let next = sets
            .get(index + 1)
            .map_or(TickSet::Arrive.intern(), SystemSet::intern);
        app.add_systems(FixedUpdate, lap.after(*set).before(next));
    }
}

fn begin_tick(mut timings: ResMut<Timings>) {
    timings.began = Instant::now();
}

fn begin_laps(mut timings: ResMut<Timings>) {
    timings.lap = Instant::now();
}

fn time_frame(mut timings: ResMut<Timings>, time: Res<Time<Real>>) {
    smooth(&mut timings.frame, time.delta_secs());
}

fn end_tick(mut timings: ResMut<Timings>) {
    let took = timings.began.elapsed();
    smooth(&mut timings.tick, took.as_secs_f32());
}
