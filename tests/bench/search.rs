//! How long a designer waits for an answer after moving a slider.

use std::path::Path;

use bevy::prelude::*;

use crate::analysis::levels::{LevelRow, LevelTable};
use crate::analysis::limit::{Direction, Limit, Strategy};
use crate::analysis::search::{DEFAULT_EFFORT, Findings, Search, SearchOptions, Solution};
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

    let mut first = Search::new(&setup, mapping())?;
    let mapping_time = milliseconds(|| finish(&mut first));
    let before = first.findings().ok_or("nothing was mapped")?;
    table.row("Reach, when it is switched on", mapping_time, "");
    for height in [96, 120] {
        reach(&table, height, &before)?;
    }
    for height in [100, 80] {
        levels(&table, height)?;
    }
    Ok(())
}

fn mapping() -> SearchOptions {
    SearchOptions {
        maps_reach: true,
        ..SearchOptions::effort(DEFAULT_EFFORT)
    }
}

fn finish(search: &mut Search) {
    while !search.is_finished() {
        search.step(threads());
    }
}

fn shaded(search: &Search) -> usize {
    let findings = search.findings();
    findings.map_or(0, |found| found.reach.covered().count())
}

/// The time until it has won, and has shaded 99% of what a whole search from nothing shades.
fn reach(table: &Table, height: u32, before: &Findings) -> Result {
    let setup = with_jump("platformer", height)?.setup();
    let mut afresh = Search::new(&setup, mapping())?;
    finish(&mut afresh);
    let whole = shaded(&afresh);

    let options = SearchOptions {
        guide: before.win.clone(),
        trails: before.trails.clone(),
        ..mapping()
    };
    let mut search = Search::new(&setup, options)?;
    let mut time = 0.0;
    while search.win.is_none() || 100 * shaded(&search) < 99 * whole {
        if search.is_finished() {
            return Err("Reach fell short of a search from nothing".into());
        }
        time += milliseconds(|| search.step(threads()));
    }
    let rest = milliseconds(|| finish(&mut search));
    let result = format!(
        "won, and 99% shaded; it goes on for {:.1} s, to {}%",
        rest / 1e3,
        100 * shaded(&search) / whole
    );
    let what = format!("Reach, once the jump is {height} px");
    table.row(&what, time, &result);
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
