//! What each system costs. The simulation has no clock, so the stopwatch is put around it here.

use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::sim::params::{Registry, TickSystemSet};
use crate::sim::tick::TickSet;
use crate::timeline::NoteTick;

/// Add it after the simulation, whose systems it looks up.
pub fn plugin(app: &mut App) {
    let systems = app.world().resource::<Registry>().systems();
    let sets: Vec<_> = systems.iter().map(|own| TickSystemSet(own.name)).collect();
    app.insert_resource(Timings {
        are_shown: false,
        systems: vec![0.0; sets.len()],
        tick: 0.0,
        frame: 0.0,
        tick_began: Instant::now(),
        lap_began: Instant::now(),
    })
    .add_systems(Update, time_frame)
    .add_systems(
        FixedUpdate,
        (
            begin_tick.before(TickSet::Prepare),
            begin_laps.after(TickSet::Prepare).before(TickSet::Steer),
            end_tick.after(NoteTick),
        ),
    );
    for (index, set) in sets.iter().enumerate() {
        let end_lap = move |mut timings: ResMut<Timings>| {
            let took = std::mem::replace(&mut timings.lap_began, Instant::now()).elapsed();
            smooth(&mut timings.systems[index], took.as_secs_f32());
        };
        let next = match sets.get(index + 1) {
            Some(next) => next.intern(),
            None => TickSet::Arrive.intern(),
        };
        app.add_systems(FixedUpdate, end_lap.after(*set).before(next));
    }
}

/// Running averages, in seconds.
#[derive(Resource)]
pub struct Timings {
    pub are_shown: bool,
    /// In the order that the registry has them.
    pub systems: Vec<f32>,
    pub tick: f32,
    pub frame: f32,
    tick_began: Instant,
    lap_began: Instant,
}

fn smooth(average: &mut f32, latest: f32) {
    let weight = if *average == 0.0 { 1.0 } else { 0.08 };
    *average += (latest - *average) * weight;
}

fn begin_tick(mut timings: ResMut<Timings>) {
    timings.tick_began = Instant::now();
}

fn begin_laps(mut timings: ResMut<Timings>) {
    timings.lap_began = Instant::now();
}

fn end_tick(mut timings: ResMut<Timings>) {
    let took = timings.tick_began.elapsed();
    smooth(&mut timings.tick, took.as_secs_f32());
}

fn time_frame(mut timings: ResMut<Timings>, time: Res<Time<Real>>) {
    smooth(&mut timings.frame, time.delta_secs());
}
