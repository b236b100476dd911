//! The `[arena]` table: a size, a map in the text, or a map file.

use std::fmt::Display;
use std::sync::Arc;

use bevy::prelude::Vec2;

use super::table::{Field, ReadResult, Table};
use crate::scene::error::{Cause, SceneError};
use crate::scene::map::legend::{Block, Legend, Meaning};
use crate::scene::map::tiled::art::TileArt;
use crate::scene::map::{self, Map, grid};
use crate::scene::settings::{DEFAULT_CELL, Settings};
use crate::sim::actions::{Place, Spawn};
use crate::sim::body::Kinds;
use crate::sim::limits::MAX_MAGNITUDE;
use crate::sim::terrain::{Arena, Pieces, Start};

pub const LEGEND: &str = "arena.legend";

pub struct Level {
    pub arena: Arena,
    pub has_map: bool,
    pub tiles: Option<Arc<TileArt>>,
    /// The bodies that the legend puts in the map.
    pub spawns: Vec<Spawn>,
}

pub fn read(root: &Table, settings: &Settings, kinds: &Kinds) -> ReadResult<Level> {
    root.at_most_one(&["arena.map", "arena.map_file"])?;
    let layers = root.get("arena.wall_layers");
    let legend = legend(root, kinds)?;
    let (map, field) = match (root.get("arena.map"), root.get("arena.map_file")) {
        (_, Some(file)) => (from_file(&file, layers.as_ref(), &legend)?, file),
        _ if let Some(layers) = &layers => {
            return Err(layers.error("only a Tiled `map_file` has layers; remove this, or name one"));
        }
        (Some(text), None) => (from_text(&text, &legend)?, text),
        (None, None) => {
            if let Some(legend) = root.get(LEGEND) {
                legend.warn("there is no map for it to explain; add `map`, or remove this key");
            }
            let arena = Arena::empty(settings.size, Vec2::splat(settings.cell.unwrap_or(DEFAULT_CELL)));
            return Ok(Level { arena, has_map: false, tiles: None, spawns: Vec::new() });
        }
    };

    if let Some(legend) = root.get(LEGEND).filter(|_| map.cell.is_some()) {
        return Err(
            legend.error("only a text map takes a legend; draw these as [[wall]] and [[zone]] tables")
        );
    }
    let own = map.cell.unwrap_or(Vec2::splat(DEFAULT_CELL));
    let cell = settings.cell.map_or(own, |width| Vec2::new(width, width * own.y / own.x));
    let size = map.cells.size().as_vec2() * cell;
    if size.max_element() > MAX_MAGNITUDE {
        return Err(field.error(format!(
            "the map is {size} pixels, over the limit of {MAX_MAGNITUDE} a side; use a smaller `cell`"
        )));
    }
    if let Some(given) = root.get("arena.size").filter(|_| settings.size != size) {
        given.warn(&format!("the map sets the size, to {size}; remove this key"));
    }
    let start = map.start.map(|start| Start { position: start.position * cell, ..start });
    let spawn = |(at, kind): (Vec2, &str)| {
        Some(Spawn { is_from_map: true, ..Spawn::new(kinds.id_of(kind)?, 1, Place::At(at)) })
    };
    let spawns = map.marks.spawns(cell).filter_map(spawn).collect();
    let pieces = Arc::new(Pieces::of_map(map.marks.pieces(cell)));
    let arena = Arena { size, cell, cells: Arc::new(map.cells), pieces, start, ..Arena::default() };
    Ok(Level { arena, has_map: true, tiles: map.tiles.map(Arc::new), spawns })
}

fn legend(root: &Table, kinds: &Kinds) -> ReadResult<Legend> {
    let mut legend = Legend::new();
    for (name, field) in root.table(LEGEND)?.iter().flat_map(Table::entries) {
        let meaning = match field.table() {
            Err(_) => Meaning::Block(field.choice(Block::WORDS)?),
            Ok(table) => {
                table.allow(&["zone", "spawn"])?;
                table.at_most_one(&["zone", "spawn"])?;
                match table.get("spawn") {
                    Some(kind) => Meaning::Spawn(kinds.name_of(kind.kind(kinds)?)),
                    None => Meaning::Zone(table.require("zone")?.text()?.into()),
                }
            }
        };
        let letter = name.parse().map_err(|_| {
            field.error("a legend's key is one letter of the map; write one, as in \"/\" = \"slope-up\"")
        })?;
        legend.insert(letter, meaning);
    }
    Ok(legend)
}

fn from_text(field: &Field, legend: &Legend) -> ReadResult<Map> {
    let on_row = |row: usize, message: &dyn Display| SceneError {
        line: Some(field.line() + row),
        ..field.error(message)
    };
    let map = grid::read(field.text()?, false, legend).map_err(|(row, error)| on_row(row, &error))?;
    field
        .source
        .loader
        .borrow_mut()
        .warnings
        .extend(map.remarks.iter().map(|(row, remark)| on_row(*row, remark).to_string()));
    Ok(map)
}

fn from_file(field: &Field, layers: Option<&Field>, legend: &Legend) -> ReadResult<Map> {
    let names = layers
        .map(|layers| layers.one_or_many().iter().map(Field::text).collect::<ReadResult<Vec<_>>>())
        .transpose()?;
    let path = field.source.origin.files.locate(&field.source.origin.folder, field.text()?);
    let map = map::read(&path, names.as_deref(), legend, &mut field.source.loader.borrow_mut());
    map.map_err(|error| {
        layers.filter(|_| matches!(error.cause, Cause::UnknownWallLayers(_))).unwrap_or(field).blame(error)
    })
}
