//! What each system costs. The simulation has no clock, so the stopwatch is put around it here.

use std::time::Instant;

use bevy::prelude::*;

use crate::sim::tick::{JOBS, JobSet, TickSet};
use crate::timeline::NoteTick;

/// Seconds, smoothed.
#[derive(Resource)]
pub struct Costs {
    /// In the order of [`JOBS`].
    pub jobs: Vec<f32>,
    pub tick: f32,
    pub frame: f32,
    began: Instant,
    lap: Instant,
}

fn smooth(average: &mut f32, latest: f32) {
    *average += (latest - *average) * if *average == 0.0 { 1.0 } else { 0.08 };
}

pub fn plugin(app: &mut App) {
    let now = Instant::now();
    app.insert_resource(Costs { jobs: vec![0.0; JOBS.len()], tick: 0.0, frame: 0.0, began: now, lap: now })
        .add_systems(
            FixedUpdate,
            (|mut costs: ResMut<Costs>| costs.began = Instant::now()).before(TickSet::Prepare),
        )
        .add_systems(
            FixedUpdate,
            (|mut costs: ResMut<Costs>| costs.lap = Instant::now()).after(TickSet::Prepare).before(JobSet(0)),
        )
        .add_systems(FixedUpdate, end_tick.after(NoteTick))
        .add_systems(Update, |mut costs: ResMut<Costs>, time: Res<Time<Real>>| {
            smooth(&mut costs.frame, time.delta_secs())
        });
    for index in 0..JOBS.len() {
        let lap = move |mut costs: ResMut<Costs>| {
            let took = std::mem::replace(&mut costs.lap, Instant::now()).elapsed();
            smooth(&mut costs.jobs[index], took.as_secs_f32());
        };
        app.add_systems(
            FixedUpdate,
            lap.after(JobSet(index)).before(JobSet(index + 1)).before(TickSet::Arrive),
        );
    }
}

fn end_tick(mut costs: ResMut<Costs>) {
    let took = costs.began.elapsed();
    smooth(&mut costs.tick, took.as_secs_f32());
}
