//! Runs the same scenes on wanderlab, Box2D, Rapier and Avian, and prints one table.
//!
//! `cargo run --release --example peers -- [--box2d] [SCENE_FOLDER]`. `--box2d` leaves out the two
//! slower peers.

mod accuracy;
mod avian;
mod box2d;
mod memory;
mod ours;
mod plain;
mod rapier;
mod stirring;

use std::path::Path;
use std::time::Instant;

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};

use self::ours::Ours;
use self::stirring::Stirred;

const THREADS: usize = 2;
const SUBSTEPS: u32 = 4;
const DT: f32 = 1.0 / 60.0;
const STIRRED_PILE: &str = "pile-10k, stirred";

/// A position and a velocity, in pixels.
type Ball = (Vec2, Vec2);

/// A scene's opening state, as wanderlab read it, for the others to copy.
struct Opening {
    size: Vec2,
    radius: f32,
    gravity: Vec2,
    restitution: f32,
    balls: Vec<Ball>,
}

impl Opening {
    /// The centre and half-size of a thick slab behind each edge.
    fn slabs(&self) -> [(Vec2, Vec2); 4] {
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|side| {
            let half = self.size / 2.0;
            (
                half + side * (half + 50.0),
                side.abs() * 50.0 + side.perp().abs() * (half + 100.0),
            )
        })
    }
}

trait Engine {
    fn step(&mut self);
    fn balls(&mut self) -> Vec<Ball>;
    /// Gives `velocity` to every `stride`th ball from `first` on.
    fn throw(&mut self, first: usize, stride: usize, velocity: Vec2);
}

/// Makes an engine that counts this many pixels to a metre.
type Peer = fn(&Opening, f32) -> Box<dyn Engine>;

const PEERS: [(&str, Peer); 4] = [
    ("Box2D", box2d::new),
    ("Box2D, with sleep", box2d::with_sleep),
    ("Rapier", rapier::new),
    ("Avian", avian::new),
];

#[derive(Clone, Copy)]
struct Times {
    median: f64,
    best: f64,
}

/// The table's cells for another's times beside ours.
fn cells(other: Times, own: Times) -> String {
    let ratio = other.median / own.median;
    let best = other.best / own.best;
    format!(
        "{:.2} | {:.2} | {ratio:.2} | {best:.2}",
        other.median, own.median
    )
}

/// Each engine's milliseconds a tick over `timed` ticks, after `untimed` ones: the median, and the
/// mean of its best turn.
///
/// The two take turns, a few ticks at a time, so that a busy spell on the machine slows both.
fn race(mut engines: [&mut dyn Engine; 2], untimed: u32, timed: u32) -> [Times; 2] {
    const TURN: u32 = 20;
    engines
        .iter_mut()
        .for_each(|engine| (0..untimed).for_each(|_| engine.step()));
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..timed / TURN {
        for (engine, times) in engines.iter_mut().zip(&mut times) {
            for _ in 0..TURN {
                let began = Instant::now();
                engine.step();
                times.push(began.elapsed().as_secs_f64() * 1e3);
            }
        }
    }
    times.map(|mut times| {
        let turns = times
            .chunks(TURN as usize)
            .map(|turn| turn.iter().sum::<f64>() / f64::from(TURN));
        let best = turns.fold(f64::MAX, f64::min);
        times.sort_by(f64::total_cmp);
        Times {
            median: times[times.len() / 2],
            best,
        }
    })
}

fn main() -> Result {
    let (flags, folders): (Vec<String>, Vec<String>) = std::env::args()
        .skip(1)
        .partition(|word| word.starts_with("--"));
    let folder = Path::new(folders.first().map_or(
        concat!(env!("CARGO_MANIFEST_DIR"), "/scenes"),
        String::as_str,
    ));
    let peers = if flags.iter().any(|flag| flag == "--box2d") {
        &PEERS[..2]
    } else {
        &PEERS[..]
    };
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(THREADS).build());
    rayon::ThreadPoolBuilder::new()
        .num_threads(THREADS)
        .build_global()?;

    println!(
        "| scene | engine | ms a tick | wanderlab beside it | ratio | of the best turns | accuracy |\n| --- | --- | --- | --- | --- | --- | --- |"
    );
    for (name, file, untimed, timed) in [
        ("gas-10k", "gas-10k.toml", 60, 540),
        ("gas-50k", "gas-50k.toml", 20, 100),
        ("pile-10k", "pile-10k.toml", 600, 300),
        (STIRRED_PILE, "pile-10k.toml", 600, 300),
    ] {
        compare(name, &folder.join(file), peers, untimed, timed)?;
    }

    let before = memory::in_use();
    let mut ours = Ours::open(&folder.join("wander-1m.toml"))?;
    let mut plain = plain::Loop::new(&ours.opening());
    let [own, looped] = race([&mut ours, &mut plain], 60, 120);
    drop(plain);
    let bytes = (memory::in_use() - before) / ours.balls().len();
    println!(
        "| wander-1m | wanderlab | | | | | {bytes} bytes a body |\n| wander-1m | a plain loop | {} | |",
        cells(looped, own)
    );
    Ok(())
}

fn compare(name: &str, scene: &Path, peers: &[(&str, Peer)], untimed: u32, timed: u32) -> Result {
    let prepare = |engine: Box<dyn Engine>| -> Box<dyn Engine> {
        if name == STIRRED_PILE {
            Box::new(Stirred::new(engine))
        } else {
            engine
        }
    };
    let mut ours = Ours::open(scene)?;
    let opening = ours.opening();
    let mut ours = prepare(Box::new(ours));
    (0..untimed).for_each(|_| ours.step());
    let allocations = memory::allocations();
    (0..timed).for_each(|_| ours.step());
    let allocations = (memory::allocations() - allocations) as f64 / f64::from(timed);
    println!(
        "| {name} | wanderlab | | | | | {}; {allocations:.0} allocations a tick |",
        accuracy::judge(&opening, &ours.balls()).1
    );

    for (peer, new) in peers {
        // Only a pile that is left alone ever sleeps.
        if peer.ends_with("with sleep") && name != "pile-10k" {
            continue;
        }
        let trial = |scale: f32| -> Result<_> {
            let mut engine = prepare(new(&opening, scale));
            let mut ours = prepare(Box::new(Ours::open(scene)?));
            Ok((
                race([&mut *engine, &mut *ours], untimed, timed),
                accuracy::judge(&opening, &engine.balls()),
            ))
        };
        // Speed and accuracy each get the peer's better scale, even if it is not the same one.
        let (first_times, first) = trial(10.0)?;
        let (second_times, second) = trial(100.0)?;
        let [time, own] = std::cmp::min_by(first_times, second_times, |a, b| {
            (a[0].median / a[1].median).total_cmp(&(b[0].median / b[1].median))
        });
        println!(
            "| {name} | {peer} | {} | {} |",
            cells(time, own),
            if first.0 <= second.0 {
                first.1
            } else {
                second.1
            }
        );
    }
    Ok(())
}
