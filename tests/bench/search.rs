//! How long a designer waits for an answer after moving a slider.

use std::path::Path;

use bevy::prelude::*;

use crate::analysis::levels::{LevelRow, LevelTable};
use crate::analysis::limit::{Direction, Limit, Strategy};
use crate::analysis::search::{DEFAULT_EFFORT, Search, SearchOptions, Solution};
use crate::scene::{ReadOptions, SceneFile};
use crate::sim::replay::Address;
use crate::sim::simulation::{Simulation, built_in_registry};
use crate::{milliseconds, threads};

const JUMP: &str = "kind.player.control.jump_height";

fn with_jump(scene: &str, height: u32) -> Result<SceneFile> {
    let options = ReadOptions::setting(&[format!("{JUMP}={height}")]);
    Ok(SceneFile::open(Path::new(scene), &options, &default())?)
}

fn first_win(scene: &SceneFile) -> Result<Solution> {
    let mut search = Search::new(&scene.setup(), SearchOptions::effort(DEFAULT_EFFORT))?;
    while search.verdict().is_none() {
        search.step(threads());
    }
    Ok(search.win.ok_or("the scene is not won")?)
}

/// The unit is the time of `run platformer --ticks 100000`.
struct Table {
    unit: f64,
}

impl Table {
    fn row(&self, what: &str, time: f64, result: &str) {
        println!(
            "| {what} | {:.1} s | {:.1} | {result} |",
            time / 1e3,
            time / self.unit
        );
    }
}

pub fn run() -> Result {
    let platformer = SceneFile::builtin("platformer");
    let unit = milliseconds(|| {
        let mut simulation = Simulation::new(&platformer.setup());
        (0..100_000).for_each(|_| simulation.step());
    });
    let table = Table { unit };
    println!("| what | time | ratio | result |\n| --- | --- | --- | --- |");
    table.row("100,000 ticks of `platformer`", unit, "");

    let mut win = Ok(Solution::default());
    let solving = milliseconds(|| win = first_win(&platformer));
    let win = win?;
    table.row(
        "solving it",
        solving,
        &format!("a win in {} ticks", win.ticks),
    );

    let setup = platformer.setup();
    let address = Address::parse(JUMP, &setup.stage.kinds, built_in_registry())?;
    let strategy = Strategy::Search(DEFAULT_EFFORT);
    let mut limit = Limit::new(&setup, address, Direction::Down, strategy, win.clone())?;
    let lowering = milliseconds(|| {
        while !limit.is_found() {
            limit.step(threads());
        }
    });
    table.row(
        "that, and its lowest jump",
        solving + lowering,
        &format!("{} px", limit.wins),
    );

    for height in [96, 120] {
        reach(&table, height, &win)?;
    }
    for height in [100, 80] {
        levels(&table, height)?;
    }
    Ok(())
}

fn reach(table: &Table, height: u32, old_win: &Solution) -> Result {
    let options = SearchOptions {
        effort: DEFAULT_EFFORT,
        guide: Some(old_win.clone()),
        maps_reach: true,
        patience: None,
    };
    let mut search = Search::new(&with_jump("platformer", height)?.setup(), options)?;
    let mut time = 0.0;
    let mut won_after = None;
    let shaded = |search: &Search| {
        search
            .findings()
            .map_or(0, |found| found.reach.covered().count())
    };
    let mut shaded_early = None;
    while !search.is_finished() {
        time += milliseconds(|| search.step(threads()));
        won_after = won_after.or(search.win.as_ref().map(|_| time));
        shaded_early = shaded_early.or_else(|| (time >= 2e3).then(|| shaded(&search)));
    }
    let result = format!(
        "won after {:.1} s, and {}% shaded after 2 s",
        won_after.ok_or("Reach found no win")? / 1e3,
        shaded_early.map_or(100, |early| 100 * early / shaded(&search))
    );
    table.row(
        &format!("Reach, once the jump is {height} px"),
        time,
        &result,
    );
    Ok(())
}

fn levels(table: &Table, height: u32) -> Result {
    let efforts = [DEFAULT_EFFORT / 20, DEFAULT_EFFORT];
    let caves = SceneFile::builtin("caves");
    let mut before = LevelTable::new(&caves, LevelRow::list(&caves, &[]), &efforts)?;
    while before.step(threads()) {}
    let changed = with_jump("caves", height)?;
    let mut after = LevelTable::new(&changed, LevelRow::list(&changed, &before.rows), &efforts)?;
    let answering = milliseconds(|| {
        while after.rows.iter().any(|row| row.verdict.is_none()) {
            after.step(threads());
        }
    });
    let finishing = milliseconds(|| while after.step(threads()) {});
    let won = after.rows.iter().filter(|row| row.is_won()).count();
    let result = format!(
        "{won} of 6 won, and every row has a first answer after {:.1} s",
        answering / 1e3
    );
    table.row(
        &format!("the table of `caves`, once the jump is {height} px"),
        answering + finishing,
        &result,
    );
    Ok(())
}
