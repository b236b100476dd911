//! An hour each of `playground` and `platformer`, with random keys and actions, and sliders thrown
//! to their ends.

use bevy::prelude::*;

use crate::scene::SceneFile;
use crate::sim::collision::solids;
use crate::sim::motion::{Position, Velocity};
use crate::sim::replay::{Action, ActionLog, Owner, Place, Snapshot, Spawn, Stage};
use crate::sim::simulation::Simulation;
use crate::sim::{body, simulation};
use crate::timeline::tests::random_actions::RandomActions;
use crate::timeline::{Timeline, When};
use crate::{milliseconds, with_timeline};

/// Small enough to be reached early in the hour.
const BUDGET_MB: usize = 32;
const FEWEST_BODIES: usize = 300;
const SAMPLE_INTERVAL: u64 = 30;

pub fn run() -> Result {
    println!(
        "| scene | minute | bodies | actions | mean tick | in a fresh world | and with `solids` off | snapshots | process |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- | --- |");
    abuse("playground", 2)?;
    abuse("platformer", 3)?;
    println!("No body was ever NaN or outside the arena.");
    Ok(())
}

fn abuse(scene: &str, seed: u64) -> Result {
    let mut world = with_timeline(SceneFile::builtin(scene));
    let mut random = RandomActions::new(seed);
    let mut ticking = 0.0;
    // Milliseconds for the sampled seconds: as played, in a fresh world, and with no solid contacts.
    let mut sampled = [0.0; 3];
    world.resource_mut::<Timeline>().snapshots.budget = BUDGET_MB << 20;
    for second in 1..=3600 {
        // Clearing kinds would soon leave nothing to test.
        let kinds: Vec<_> = world
            .resource::<Stage>()
            .kinds
            .iter()
            .map(|(id, _)| id)
            .collect();
        let refill = Spawn::new(
            kinds[random.below(kinds.len() as u32) as usize],
            100,
            Place::Anywhere,
        );
        let refill = (body::count(&world) < FEWEST_BODIES).then_some(Action::Spawn(refill));
        let action = random
            .action(&world)
            .filter(|action| kinds.len() > 1 || !matches!(action, Action::Remove(Owner::Kind(_))));
        let keys = random.keys(&world);
        Timeline::with(&mut world, |timeline, world| {
            refill
                .into_iter()
                .chain(action)
                .for_each(|action| _ = timeline.perform(world, action, second, When::Now));
            timeline.steer(world, keys);
        });
        let ticking_before = ticking;
        let is_sampled = second % SAMPLE_INTERVAL == 0;
        if is_sampled {
            sampled[1] += second_in_fresh_world(&world, true);
            sampled[2] += second_in_fresh_world(&world, false);
        }
        for _ in 0..60 {
            ticking += milliseconds(|| simulation::step(&mut world));
            let arena = &world.resource::<Stage>().arena;
            let bounds = arena.bounds();
            let edges = arena.edges;
            let mut bodies = world.query::<(&Position, &Velocity)>();
            if let Some(stray) = bodies.iter(&world).find(|(position, velocity)| {
                !bounds.contains(position.0) || !velocity.0.is_finite()
            }) {
                return Err(format!(
                    "in second {second}, a body is at {stray:?}, with {edges:?} edges"
                )
                .into());
            }
        }
        if is_sampled {
            sampled[0] += ticking - ticking_before;
        }
        if second % 1200 == 0 {
            let [played, fresh, without_solids] = std::mem::take(&mut sampled);
            let actions = world.resource::<ActionLog>().iter().count();
            let snapshots = world.resource::<Timeline>().snapshots.bytes();
            println!(
                "| `{scene}` | {} | {} | {actions} | {:.2} ms | {:.2} | {:.2} | {:.1} MB | {} |",
                second / 60,
                body::count(&world),
                std::mem::take(&mut ticking) / (1200.0 * 60.0),
                fresh / played,
                without_solids / played,
                snapshots as f64 / 1_048_576.0,
                resident_memory()
            );
        }
    }
    Ok(())
}

/// The milliseconds that the next second takes in a world that has this state and none of its history.
fn second_in_fresh_world(world: &World, has_solids: bool) -> f64 {
    let mut copy = Simulation::empty();
    world
        .resource::<Timeline>()
        .setup()
        .install(&mut copy.world);
    copy.world.insert_resource(ActionLog::default());
    Snapshot::take(world).restore(&mut copy.world);
    if !has_solids {
        copy.world
            .resource_mut::<Stage>()
            .disabled
            .set(solids::SYSTEM, true);
    }
    milliseconds(|| (0..60).for_each(|_| copy.step()))
}

fn resident_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix("VmRSS:")?
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()
    });
    kilobytes.map_or("not known here".to_owned(), |kilobytes| {
        format!("{} MB", kilobytes >> 10)
    })
}
