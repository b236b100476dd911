//! What ways round walls and touch rules cost.

use bevy::prelude::*;

use crate::race;
use crate::scene::SceneFile;
use crate::sim::body::{BodyId, BodyRng, Seed};
use crate::sim::simulation::Simulation;

const SIDE: usize = 256;
/// A search comes in some ticks and not in others, so each turn is a second's worth.
const TICKS_A_TURN: u32 = 60;

/// Corridors one cell wide, with one way between any two places, by a depth-first search.
fn maze() -> String {
    let mut cells = vec![['#'; SIDE]; SIDE];
    let mut rng = BodyRng::new(Seed(1), BodyId(0), "maze", 0);
    let mut trail = vec![IVec2::ONE];
    cells[1][1] = '.';
    while let Some(&at) = trail.last() {
        let is_new = |to: &IVec2| {
            to.min_element() > 0
                && to.max_element() < SIDE as i32 - 1
                && cells[to.y as usize][to.x as usize] == '#'
        };
        let ways: Vec<IVec2> = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
            .map(|way| at + 2 * way)
            .into_iter()
            .filter(is_new)
            .collect();
        let Some(&to) = ways.get((rng.unit() * ways.len() as f32) as usize) else {
            trail.pop();
            continue;
        };
        for cell in [to, (at + to) / 2] {
            cells[cell.y as usize][cell.x as usize] = '.';
        }
        trail.push(to);
    }
    cells
        .iter()
        .flat_map(|row| row.iter().chain(&['\n']))
        .collect()
}

fn compare(what: &str, turns: usize, texts: [String; 2]) -> Result {
    let [first, second] =
        texts.map(|text| SceneFile::parse(&text).map(|scene| Simulation::new(&scene.setup())));
    let mut first = first?;
    let mut second = second?;
    let play = |simulation: &mut Simulation| (0..TICKS_A_TURN).for_each(|_| simulation.step());
    let [first, second] = race(turns, || play(&mut first), || play(&mut second))
        .map(|time| time / f64::from(TICKS_A_TURN));
    println!(
        "| {what} | {first:.2} ms | {second:.2} ms | {:.1} |",
        second / first
    );
    Ok(())
}

pub fn run() -> Result {
    println!("| a tick of | first | second | ratio |\n| --- | --- | --- | --- |");
    let player = "[kind.player]\npatrol = { route = [[8112, 8112], [48, 80]], speed = 200 }\n[[spawn]]\nkind = 'player'\nat = [4080, 4080]";
    let in_maze = |kind: &str| {
        format!(
            "[arena]\nmap = '''\n{}'''\n{player}\n[kind.a]\n{kind}\n[[spawn]]\nkind = 'a'\ncount = 10000",
            maze()
        )
    };
    let kinds = [
        "wander = { speed = 120 }",
        "seek = { target = 'player', speed = 120, around_walls = true }",
    ];
    compare(
        "10,000 wanderers, and 10,000 seekers of a moving player, in a maze of 256 cells a side",
        21,
        kinds.map(in_maze),
    )?;

    let touching = |count: f32| {
        let crowd = |name: &str| {
            format!(
                "[kind.{name}]\nradius = 3\nwander = {{}}\n[[spawn]]\nkind = '{name}'\ncount = {count}\n"
            )
        };
        let rule = "[[rule]]\nwhen = 'a'\ntouches = 'b'\nthen = 'notify'";
        format!(
            "arena.size = {}\n{}{}{rule}",
            Vec2::splat(30.0 * count.sqrt()),
            crowd("a"),
            crowd("b")
        )
    };
    compare(
        "a touch rule between two kinds of 10,000, and of 100,000, wanderers",
        7,
        [1e4, 1e5].map(touching),
    )
}
