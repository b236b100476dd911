//! The `[arena]` table: a size, a map in the text, or a map file.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use bevy::prelude::Vec2;

use super::table::{Field, ReadResult, Table};
use crate::files::error::{Cause, SceneError};
use crate::import::art::TileArt;
use crate::import::gameplay::ImportReport;
use crate::import::grid;
use crate::import::map;
use crate::import::map::{Map, MapOptions, MapSpawn};
use crate::import::roles::{Block, Legend, Meaning};
use crate::scene::settings::Settings;
use crate::sim::body::Kinds;
use crate::sim::limits::MAX_MAGNITUDE;
use crate::sim::params::suggest::UnknownName;
use crate::sim::replay::{Place, Spawn};
use crate::sim::steering::Patrol;
use crate::sim::terrain::{Arena, Start, TerrainShapes};

pub const LEGEND: &str = "arena.legend";
/// The keys that only a map from a level editor takes.
pub const LAYERED_KEYS: [&str; 3] = ["arena.wall_layers", "arena.level", "arena.bounds"];

pub struct Level {
    pub arena: Arena,
    pub has_map: bool,
    pub tiles: Option<Arc<TileArt>>,
    pub survey: Option<Arc<ImportReport>>,
    /// The bodies that the legend puts in the map.
    pub spawns: Vec<Spawn>,
}

pub fn read(root: &Table, settings: &Settings, kinds: &Kinds) -> ReadResult<Level> {
    root.at_most_one(&["arena.map", "arena.map_file"])?;
    let has_layers = root
        .optional("arena.map_file", Field::text)?
        .is_some_and(|file| map::has_layers(Path::new(file)));
    if let Some(key) = LAYERED_KEYS
        .into_iter()
        .find_map(|key| root.get(key))
        .filter(|_| !has_layers)
    {
        return Err(key.error(
            "only a Tiled or LDtk `map_file` has layers and levels; remove this, or name one",
        ));
    }
    let legend = legend(root, kinds, has_layers)?;
    let (map, field) = match (root.get("arena.map"), root.get("arena.map_file")) {
        (_, Some(file)) => (from_file(root, &file, legend)?, file),
        (Some(text), None) => (from_text(&text, &legend)?, text),
        (None, None) => {
            if let Some(legend) = root.get(LEGEND) {
                legend.warn("there is no map for it to explain; add `map`, or remove this key");
            }
            let arena = Arena::empty(
                settings.size,
                Vec2::splat(settings.cell.unwrap_or(grid::DEFAULT_CELL)),
            );
            return Ok(Level {
                arena,
                has_map: false,
                tiles: None,
                survey: None,
                spawns: Vec::new(),
            });
        }
    };

    let cell = settings.cell.map_or(map.cell, |width| {
        Vec2::new(width, width * map.cell.y / map.cell.x)
    });
    let size = map.cells.size().as_vec2() * cell;
    if size.max_element() > MAX_MAGNITUDE {
        return Err(field.error(format!(
            "the map is {size} pixels, over the limit of {MAX_MAGNITUDE} a side; use a smaller `cell`"
        )));
    }
    if let Some(given) = root.get("arena.size").filter(|_| settings.size != size) {
        given.warn(&format!(
            "the map sets the size, to {size}; remove this key"
        ));
    }
    let start = map.start.map(|start| Start {
        position: start.position * cell,
        ..start
    });
    let (scale, mut pieces) = (cell.x / map.cell.x, map.pieces);
    let spawn = |MapSpawn { kind, at, route }: MapSpawn| {
        let (id, own) = kinds.named(&kind).ok()?;
        let route = route
            .filter(|_| own.get::<Patrol>().is_some())
            .map(|route| route.iter().map(|point| point * scale).collect());
        Some(Spawn {
            is_from_map: true,
            route,
            ..Spawn::new(id, 1, Place::At(at * scale))
        })
    };
    let spawns = map.spawns.into_iter().filter_map(spawn).collect();
    pieces
        .iter_mut()
        .filter(|_| scale != 1.0)
        .for_each(|piece| piece.scale(scale));
    let shapes = Arc::new(TerrainShapes::of_map(pieces));
    let arena = Arena {
        size,
        cell,
        cells: Arc::new(map.cells),
        shapes,
        start,
        ..Arena::default()
    };
    Ok(Level {
        arena,
        has_map: true,
        tiles: map.tiles.map(Arc::new),
        survey: map.report.map(Arc::new),
        spawns,
    })
}

fn legend(root: &Table, kinds: &Kinds, has_names: bool) -> ReadResult<Legend> {
    let mut legend = Legend::default();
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
        if !has_names && name.chars().count() != 1 {
            return Err(field.error(
                "a legend's key is one letter of the map; write one, as in \"/\" = \"slope-up\"",
            ));
        }
        legend.insert(name, meaning);
    }
    Ok(legend)
}

fn from_text(field: &Field, legend: &Legend) -> ReadResult<Map> {
    let on_row = |row: usize, message: &dyn Display| SceneError {
        line: Some(field.line() + row),
        ..field.error(message)
    };
    let map =
        grid::read(field.text()?, false, legend).map_err(|(row, error)| on_row(row, &error))?;
    field.source.loader.borrow_mut().warnings.extend(
        map.remarks
            .iter()
            .map(|(row, remark)| on_row(*row, remark).to_string()),
    );
    Ok(map)
}

fn from_file(root: &Table, field: &Field, legend: Legend) -> ReadResult<Map> {
    let [layers, level, bounds] = LAYERED_KEYS.map(|key| root.get(key));
    let options = MapOptions {
        legend,
        wall_layers: layers
            .as_ref()
            .map(|layers| layers.one_or_many().iter().map(Field::text).collect())
            .transpose()?,
        level: level.as_ref().map(Field::text).transpose()?,
        takes_in_objects: bounds
            .map(|bounds| bounds.word(&["tiles", "objects"]))
            .transpose()?
            == Some("objects"),
    };
    let path = field
        .source
        .origin
        .files
        .locate(&field.source.origin.folder, field.text()?);
    let map = map::read(&path, &options, &mut field.source.loader.borrow_mut());
    let map = map.map_err(|error| {
        let blamed = match error.cause {
            Cause::UnknownWallLayers(_) => layers.as_ref(),
            Cause::UnknownLevel => level.as_ref(),
            _ => None,
        };
        blamed.unwrap_or(field).blame(error)
    })?;
    match (&map.report, level) {
        (Some(ImportReport { levels: None, .. }), Some(level)) => {
            return Err(level.error("only an LDtk project has levels; remove this key"));
        }
        // A name may be for another of a project's levels.
        (Some(survey), _)
            if survey
                .levels
                .as_ref()
                .is_none_or(|levels| levels.names.len() == 1) =>
        {
            warn_of_unused_names(root, survey)?
        }
        _ => {}
    }
    Ok(map)
}

fn warn_of_unused_names(root: &Table, survey: &ImportReport) -> ReadResult<()> {
    // Each warning searches all the map's names for a likeness.
    const MOST_WARNINGS: usize = 50;
    let legend = root.table(LEGEND)?;
    let unused = legend
        .iter()
        .flat_map(Table::entries)
        .filter(|(name, _)| !survey.names.contains(&name.to_lowercase()));
    for (name, field) in unused.take(MOST_WARNINGS) {
        let known = survey.features.iter().map(|feature| feature.name.as_str());
        field.warn(&UnknownName::new("name in the map", name, known).to_string());
    }
    Ok(())
}
