//! Seeking, forecasting and recording, on `playground` after ten minutes of play.

use bevy::prelude::*;

use crate::scene::SceneFile;
use crate::sim::body::Controls;
use crate::sim::simulation::{self, Simulation};
use crate::timeline::tests::random_actions::RandomActions;
use crate::timeline::{self, Timeline};
use crate::{milliseconds, race, with_timeline};

const TICKS: u32 = 36_000;

pub fn run() -> Result {
    let scene = SceneFile::builtin("playground");
    let mut plain = Simulation::new(&scene.setup());
    let mut world = with_timeline(scene);
    Timeline::with(&mut world, |timeline, world| {
        timeline.traces.watch(&[0], world)
    });

    // Each turn is one second, and so has one snapshot in it.
    let mut random = RandomActions::new(1);
    let mut same_random = RandomActions::new(1);
    let without = || {
        for _ in 0..4 {
            plain.world.insert_resource(same_random.keys(&plain.world));
            (0..15).for_each(|_| plain.step());
        }
    };
    let with = || {
        for _ in 0..4 {
            let keys: Controls = random.keys(&world);
            for _ in 0..15 {
                Timeline::with(&mut world, |timeline, world| timeline.steer(world, keys));
                simulation::step(&mut world);
            }
        }
    };
    let [without, with] = race(TICKS as usize / 60, without, with);
    println!(
        "a tick: {:.4} ms, and {:.4} ms while recording, a ratio of {:.3}",
        without / 60.0,
        with / 60.0,
        with / without
    );
    println!(
        "snapshots: {} MB",
        world.resource::<Timeline>().snapshots.bytes() >> 20
    );

    let mut slowest_seek = 0.0_f64;
    let mut slowest_forecast = 0.0_f64;
    for _ in 0..200 {
        let tick = random.below(TICKS);
        slowest_seek = slowest_seek.max(milliseconds(|| {
            Timeline::with(&mut world, |timeline, world| timeline.seek(world, tick));
            timeline::catch_up(&mut world, || true);
        }));
        let forecast = || {
            world
                .resource::<Timeline>()
                .preview(&world, tick, tick + 180)
                .trace(vec![0, 1])
                .advance(|| true)
        };
        slowest_forecast = slowest_forecast.max(milliseconds(forecast));
    }
    println!(
        "the slowest of 200 seeks: {slowest_seek:.1} ms, or {:.0} ticks' time",
        slowest_seek / without * 60.0
    );
    println!(
        "the slowest of 200 three-second forecasts: {slowest_forecast:.1} ms, or {:.0} ticks' time",
        slowest_forecast / without * 60.0
    );
    Ok(())
}
