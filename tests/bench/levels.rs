//! What a game of many levels costs to open, and to fill its table.

use std::path::Path;

use bevy::prelude::*;

use crate::analysis::levels::{LevelRow, LevelTable};
use crate::analysis::search::{DEFAULT_EFFORT, Search, SearchOptions};
use crate::files::Memory;
use crate::scene::{Origin, SceneFile};
use crate::sim::body::{BodyId, BodyRng, Seed};
use crate::{milliseconds, threads};

const COLUMNS: usize = 200;
const ROWS: usize = 40;

/// Hills from the start to the exit, under a sky and with a coin over each tenth column.
fn map(number: u32) -> String {
    let mut rng = BodyRng::new(Seed(1), BodyId(number), "hills", 0);
    let mut heights = vec![10];
    while heights.len() < COLUMNS {
        let next = (heights[heights.len() - 1] as f32 + rng.between(-2.0, 3.0)).clamp(3.0, 30.0);
        heights.extend([next as usize; 4]);
    }
    let layer = |name: &str, gid: &dyn Fn(usize, usize) -> u32| {
        let gids = (0..ROWS * COLUMNS)
            .map(|index| gid(index % COLUMNS, ROWS - 1 - index / COLUMNS).to_string());
        format!(
            "<layer name='{name}'><data encoding='csv'>{}</data></layer>",
            gids.collect::<Vec<_>>().join(",")
        )
    };
    let object = |name: &str, x: usize| {
        format!(
            "<object name='{name}' x='{}' y='{}' width='16' height='16'/>",
            16 * x,
            16 * (ROWS - 1 - heights[x])
        )
    };
    let coins: String = (10..COLUMNS)
        .step_by(10)
        .map(|x| object("coin", x))
        .collect();
    format!(
        "<map width='{COLUMNS}' height='{ROWS}' tilewidth='16' tileheight='16'>\
         <tileset name='t' tilewidth='16' tileheight='16'><image source='tiles.png'/></tileset>{}{}\
         <objectgroup>{}{coins}{}</objectgroup></map>",
        layer("background", &|_, _| 2),
        layer("ground", &|x, y| u32::from(y < heights[x])),
        object("player", 2),
        object("exit", COLUMNS - 2),
    )
}

fn peak_megabytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok())
        .unwrap_or(0)
        / 1000
}

pub fn run() -> Result {
    println!(
        "| levels | opening | peak memory | the table | one by one | ratio | again, with its wins known |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for count in [100, 10] {
        let memory = Memory::default();
        memory.put(
            Path::new("game/tiles.png"),
            &include_bytes!("../fixtures/tiles.png")[..],
        );
        for number in 0..count {
            memory.put(
                Path::new(&format!("game/{number}.tmx")),
                map(number).into_bytes(),
            );
        }
        let origin = Origin {
            files: memory.into(),
            ..default()
        };
        let open = |name: &str| SceneFile::open(Path::new(name), &default(), &origin);
        let mut opened = Vec::new();
        let opening = milliseconds(|| opened.push(open("game")));
        let memory = if count == 100 {
            format!("{} MB", peak_megabytes())
        } else {
            String::new()
        };
        let game = opened.remove(0)?;

        let mut table = LevelTable::new(&game, LevelRow::list(&game, &[]), &[DEFAULT_EFFORT])?;
        let together = milliseconds(|| while table.step(threads()) {});

        assert!(table.rows.iter().all(LevelRow::is_won));
        let mut apart = 0.0;
        for number in 0..count {
            apart += milliseconds(|| -> Result {
                let mut search = Search::new(
                    &open(&format!("game/{number}.tmx"))?.setup(),
                    SearchOptions::effort(DEFAULT_EFFORT),
                )?;
                while search.verdict().is_none() {
                    search.step(threads());
                }
                Ok(())
            });
        }
        table.rows = LevelRow::list(&game, &table.rows);
        let again = milliseconds(|| while table.step(threads()) {});
        println!(
            "| {count} | {opening:.0} ms | {memory} | {:.1} s | {:.1} s | {:.2} | {:.1} s |",
            together / 1e3,
            apart / 1e3,
            together / apart,
            again / 1e3
        );
    }
    Ok(())
}
