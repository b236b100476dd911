//! A legend: what the letters, names and tiles of the maps mean.

use std::sync::Arc;

use bevy::math::Vec2;
use indexmap::IndexMap;

use super::table::{Field, ReadResult, Table};
use crate::import::roles::legend::BORDERS;
use crate::import::roles::{Block, LegendEntry, Meaning};
use crate::scene::document::Document;
use crate::sim::body::Kinds;
use crate::sim::params::Scale;
use crate::sim::params::suggest::UnknownName;

pub const LEGEND: &str = "arena.legend";
/// An entry that is a table has just one of these.
const MEANINGS: [&str; 4] = ["zone", "spawn", "wall", "block"];

/// `has_names` tells that some map is from a level editor, and so has more than letters.
pub fn read(
    table: Option<Table>,
    kinds: &Kinds,
    has_names: bool,
) -> ReadResult<IndexMap<String, LegendEntry>> {
    let mut legend = IndexMap::new();
    for (name, field) in table.iter().flat_map(Table::entries) {
        let entry = match field.table() {
            Err(_) => Meaning::Block(field.choice(Block::WORDS)?).into(),
            Ok(table) => entry(&table, kinds)?,
        };
        if !has_names && name.chars().count() != 1 && !BORDERS.contains(&name) {
            return Err(field.error(
                "a legend's key is one letter of the map; write one, as in \"/\" = \"slope-up\"",
            ));
        }
        legend.insert(name.to_owned(), entry);
    }
    Ok(legend)
}

fn entry(table: &Table, kinds: &Kinds) -> ReadResult<LegendEntry> {
    table.allow(&[&MEANINGS[..], &["rect", "path", "speed"]].concat())?;
    table.at_most_one(&MEANINGS)?;
    let meaning = if let Some(kind) = table.get("spawn") {
        Meaning::Spawn(kinds.name_of(kind.kind(kinds)?))
    } else if let Some(name) = table.get("wall") {
        Meaning::Door(name.text()?.into())
    } else if let Some(block) = table.get("block") {
        Meaning::Block(block.choice(Block::WORDS)?)
    } else {
        Meaning::Zone(table.require("zone")?.text()?.into())
    };
    let hit_box = table.optional("rect", |field| match field.area()? {
        area if area.is_empty() => {
            Err(field.error("it has no area; write [x0, y0, x1, y1], from the tile's bottom left"))
        }
        area => Ok(area),
    })?;
    for key in ["rect", "speed"] {
        if let Some(field) = table.get(key).filter(|_| !meaning.has_shape()) {
            field.warn(
                "this is for walls and zones; a body takes its shape and speed from its kind",
            );
        }
    }
    Ok(LegendEntry {
        meaning,
        hit_box,
        path: table.optional("path", path)?,
        speed: table.optional("speed", |speed| {
            speed.number(Scale::new("px/s", 0.0, 400.0))
        })?,
    })
}

/// Every tile of the name gets a copy of its path, so the path has to be short.
fn path(field: &Field) -> ReadResult<Arc<[Vec2]>> {
    const MOST_POINTS: usize = 16;
    let points = field.points(2)?;
    if points.len() > MOST_POINTS {
        return Err(field.error(format!(
            "a legend's path has at most {MOST_POINTS} points; draw a longer one in the map"
        )));
    }
    Ok(points)
}

/// Warns of each name that no level has.
pub fn check_names(root: &Table, document: &Document) -> ReadResult<()> {
    // Each warning searches all the maps' names for a likeness.
    const MOST_WARNINGS: usize = 50;
    let game = &document.game;
    if !game.maps.has_layers() || game.maps.unreadable().next().is_some() {
        return Ok(());
    }
    let has_letters = !game.drawn.is_empty() || game.maps.has_grids();
    let is_here = |name: &str| {
        let report = document.level.report.as_ref();
        BORDERS.contains(&name)
            || has_letters && name.chars().count() == 1
            || report.is_some_and(|report| report.names.contains(&name.to_lowercase()))
    };
    let legend = root.table(LEGEND)?;
    let mut absent = legend
        .iter()
        .flat_map(Table::entries)
        .filter(|(name, _)| !is_here(name))
        .peekable();
    if absent.peek().is_none() {
        return Ok(());
    }
    let survey = document.survey();
    for (name, field) in absent
        .filter(|(name, _)| !survey.has_name(name))
        .take(MOST_WARNINGS)
    {
        let known = survey.rows.iter().map(|row| row.feature.name.as_str());
        field.warn(&UnknownName::new("name in the map", name, known).to_string());
    }
    Ok(())
}
