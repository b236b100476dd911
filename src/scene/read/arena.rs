//! The `[arena]` table: a size, a map in the text, or a map file.

use std::path::Path;

use indexmap::IndexMap;

use super::table::{Field, ReadResult, Table};
use crate::files::error::{Cause, SceneError};
use crate::import::gameplay::ImportReport;
use crate::import::map;
use crate::import::roles::{Block, Meaning};
use crate::scene::document::Document;
use crate::scene::document::level::{MapFile, MapSource};
use crate::sim::body::Kinds;
use crate::sim::params::suggest::UnknownName;

pub const LEGEND: &str = "arena.legend";
/// The keys that only a map from a level editor takes.
pub const LAYERED_KEYS: [&str; 3] = ["arena.wall_layers", "arena.level", "arena.bounds"];

/// The document must have its settings and its kinds already.
pub fn read(root: &Table, document: &mut Document) -> ReadResult<()> {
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
    document.legend = legend(root, &document.kinds, has_layers)?;
    document.level.map = map_source(root)?;
    document.level.start = root.optional("arena.start", Field::point)?;

    let source = root.field.source;
    let imported = document.import_map(&source.origin.folder, &mut source.loader.borrow_mut());
    let Some(field) = root.get("arena.map").or(root.get("arena.map_file")) else {
        if let Some(legend) = root.get(LEGEND) {
            legend.warn("there is no map for it to explain; add `map`, or remove this key");
        }
        return imported.map(drop);
    };
    for remark in imported.map_err(|error| blame(root, &field, error))? {
        let warning = blame(root, &field, remark).to_string();
        source.loader.borrow_mut().warnings.push(warning);
    }
    if let Some(report) = &document.level.report {
        check_names(root, report)?;
    }
    let size = document.level.arena.size;
    if let Some(given) = root
        .get("arena.size")
        .filter(|_| document.settings.size != size)
    {
        given.warn(&format!(
            "the map sets the size, to {size}; remove this key"
        ));
    }
    Ok(())
}

/// Places an error of the map that `field` holds or names.
fn blame(root: &Table, field: &Field, error: SceneError) -> SceneError {
    if error.file.is_empty() {
        let line = field.line() + error.line.unwrap_or(0);
        return field.error(error.message).on_line(line);
    }
    let blamed = match error.cause {
        Cause::UnknownWallLayers(_) => root.get("arena.wall_layers"),
        Cause::UnknownLevel => root.get("arena.level"),
        _ => None,
    };
    blamed.as_ref().unwrap_or(field).blame(error)
}

fn map_source(root: &Table) -> ReadResult<MapSource> {
    let text = |field: &Field| field.text().map(str::to_owned);
    if let Some(rows) = root.optional("arena.map", Field::text)? {
        return Ok(MapSource::Rows(rows.into()));
    }
    let Some(path) = root.optional("arena.map_file", text)? else {
        return Ok(MapSource::None);
    };
    let bounds = root.optional("arena.bounds", |bounds| bounds.word(&["tiles", "objects"]))?;
    Ok(MapSource::File(MapFile {
        path,
        wall_layers: root.optional("arena.wall_layers", |layers| {
            layers.one_or_many().iter().map(text).collect()
        })?,
        level: root.optional("arena.level", text)?,
        takes_in_objects: bounds == Some("objects"),
    }))
}

fn legend(root: &Table, kinds: &Kinds, has_names: bool) -> ReadResult<IndexMap<String, Meaning>> {
    let mut legend = IndexMap::new();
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
        legend.insert(name.to_owned(), meaning);
    }
    Ok(legend)
}

fn check_names(root: &Table, report: &ImportReport) -> ReadResult<()> {
    // Each warning searches all the map's names for a likeness.
    const MOST_WARNINGS: usize = 50;
    match (&report.levels, root.get("arena.level")) {
        (None, Some(level)) => {
            return Err(level.error("only an LDtk project has levels; remove this key"));
        }
        // A name may be meant for another of the project's levels.
        (Some(levels), _) if levels.names.len() > 1 => return Ok(()),
        _ => {}
    }
    let legend = root.table(LEGEND)?;
    let unused = legend
        .iter()
        .flat_map(Table::entries)
        .filter(|(name, _)| !report.names.contains(&name.to_lowercase()));
    for (name, field) in unused.take(MOST_WARNINGS) {
        let known = report.features.iter().map(|feature| feature.name.as_str());
        field.warn(&UnknownName::new("name in the map", name, known).to_string());
    }
    Ok(())
}
