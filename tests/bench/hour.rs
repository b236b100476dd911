//! An hour each of `playground` and `platformer`, with random keys and actions, and sliders thrown
//! to their ends.

use bevy::prelude::*;

use crate::scene::SceneFile;
use crate::sim::motion::{Position, Velocity};
use crate::sim::replay::{Action, ActionLog, Owner, Place, Spawn, Stage};
use crate::sim::{body, simulation};
use crate::timeline::tests::random_actions::RandomActions;
use crate::timeline::{Timeline, When};
use crate::{milliseconds, with_timeline};

/// Small enough to be reached early in the hour.
const BUDGET_MB: usize = 32;
const FEWEST_BODIES: usize = 300;

pub fn run() -> Result {
    println!("| scene | minute | bodies | actions | mean tick | snapshots | process |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    abuse("playground", 2)?;
    abuse("platformer", 3)?;
    println!("No body was ever NaN or outside the arena.");
    Ok(())
}

fn abuse(scene: &str, seed: u64) -> Result {
    let mut world = with_timeline(SceneFile::builtin(scene));
    let mut random = RandomActions::new(seed);
    let mut ticking = 0.0;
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
        if second % 1200 == 0 {
            let actions = world.resource::<ActionLog>().iter().count();
            let snapshots = world.resource::<Timeline>().snapshots.bytes();
            println!(
                "| `{scene}` | {} | {} | {actions} | {:.2} ms | {:.1} MB | {} |",
                second / 60,
                body::count(&world),
                std::mem::take(&mut ticking) / (1200.0 * 60.0),
                snapshots as f64 / 1_048_576.0,
                resident_memory()
            );
        }
    }
    Ok(())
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
