//! Benchmarks of wanderlab alone: `cargo bench --no-default-features --bench alone [-- NAME]`.
//!
//! The timeline is not public, so the layers are compiled in here as they are in the library.

#![allow(
    dead_code,
    unused_imports,
    reason = "each benchmark uses only a part of these layers"
)]

#[path = "../../src/analysis/mod.rs"]
mod analysis;
#[path = "../../src/files/mod.rs"]
mod files;
#[path = "../../src/import/mod.rs"]
mod import;
#[path = "../../src/scene/mod.rs"]
mod scene;
#[path = "../../src/sim/mod.rs"]
mod sim;
#[path = "../../src/timeline/mod.rs"]
mod timeline;

mod games;
mod hour;
mod levels;
mod rewinding;
mod scaling;
mod search;
mod terrain;

use std::time::Instant;

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPool};

use self::analysis::search::Threads;
use self::scene::SceneFile;
// The `field!` and `choices!` macros look for this at the root.
use self::sim::params;
use self::timeline::Timeline;

fn main() -> Result {
    ComputeTaskPool::get_or_init(TaskPool::default);
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let all = [
        ("scaling", scaling::run as fn() -> Result),
        ("terrain", terrain::run),
        ("games", games::run),
        ("levels", levels::run),
        ("search", search::run),
        ("rewinding", rewinding::run),
        ("hour", hour::run),
    ];
    for (name, run) in all
        .into_iter()
        .filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name))
    {
        println!("\n{name}");
        run()?;
    }
    Ok(())
}

fn threads() -> Threads {
    Threads::of(ComputeTaskPool::get())
}

#[expect(clippy::disallowed_methods, reason = "this is the stopwatch")]
fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    std::hint::black_box(work());
    began.elapsed().as_secs_f64() * 1e3
}

/// The median milliseconds of two jobs, which take turns so that a busy spell slows both.
fn race(turns: usize, mut first: impl FnMut(), mut second: impl FnMut()) -> [f64; 2] {
    let times: (Vec<f64>, Vec<f64>) = (0..turns)
        .map(|_| (milliseconds(&mut first), milliseconds(&mut second)))
        .unzip();
    [times.0, times.1].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[turns / 2]
    })
}

/// A world that runs `scene` under a timeline, as the window does.
fn with_timeline(scene: SceneFile) -> World {
    let mut app = App::new();
    app.add_plugins((
        sim::plugin,
        sim::simulation::single_threaded,
        timeline::plugin,
    ));
    let mut world = std::mem::take(app.world_mut());
    Timeline::open(&mut world, scene);
    world
}
