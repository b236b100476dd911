//! Levels: text grids, Tiled maps and LDtk projects.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;

use super::art::TileArt;
use super::gameplay::ImportReport;
use super::level::error::{MapError, MapRemark};
use super::loader::{FileRole, Loader};
use super::roles::Legend;
use super::{gameplay, grid, ldtk, tiled};
use crate::files;
use crate::files::error::SceneError;
use crate::sim::limits::MAX_CELLS;
use crate::sim::terrain::{Cells, Start, TerrainShape};

#[derive(Default)]
pub struct Map {
    pub cells: Cells,
    /// The size of a cell, in the pixels that `pieces` and `spawns` are in.
    pub cell: Vec2,
    /// In cells.
    pub start: Option<Start>,
    pub pieces: Vec<TerrainShape>,
    pub spawns: Vec<MapSpawn>,
    pub tiles: Option<TileArt>,
    /// Absent for a text map.
    pub report: Option<ImportReport>,
    /// Each with its line.
    pub remarks: Vec<(usize, MapRemark)>,
}

pub struct MapSpawn {
    pub kind: Arc<str>,
    pub at: Vec2,
    pub route: Option<Arc<[Vec2]>>,
}

/// What a scene says about its map.
#[derive(Default)]
pub struct MapOptions<'a> {
    pub legend: Legend,
    pub wall_layers: Option<Vec<&'a str>>,
    /// Of an LDtk project.
    pub level: Option<&'a str>,
    /// An infinite map reaches as far as its objects, and not only its tiles.
    pub takes_in_objects: bool,
}

const GRIDS: [&str; 3] = ["txt", "csv", "cub"];
const TILED: [&str; 4] = ["tmx", "tmj", "xml", "json"];

pub fn is_map_file(path: &Path) -> bool {
    files::has_extension(path, &GRIDS) || has_layers(path)
}

/// Whether it is from a level editor, and so has names where a text map has letters.
pub fn has_layers(path: &Path) -> bool {
    files::has_extension(path, &TILED) || files::has_extension(path, &["ldtk"])
}

pub fn check_size(columns: u64, rows: u64) -> Result<UVec2, MapError> {
    if columns.max(rows) > MAX_CELLS.into() {
        Err(MapError::TooLarge(columns, rows))
    } else if columns.min(rows) == 0 {
        Err(MapError::Empty)
    } else {
        Ok(UVec2::new(columns as u32, rows as u32))
    }
}

pub fn read(path: &Path, options: &MapOptions, loader: &mut Loader) -> Result<Map, SceneError> {
    check_is_read(path)?;
    if files::has_extension(path, &GRIDS) {
        return read_grid(path, &options.legend, loader);
    }
    if !has_layers(path) {
        let message = "a map's name ends in .txt, .csv, .cub, .tmx, .tmj, .xml, .json or .ldtk; rename it or export it as one of those";
        return Err(SceneError::new(path.display(), message));
    }
    let text = loader.read_text(path)?;
    loader.mark_used(path, FileRole::Linking);
    if !ldtk::is_project(&text, path) {
        check_json_is_a_map(&text, path)?;
        return gameplay::read(
            tiled::parse(&text, path, &loader.budget)?,
            path,
            options,
            loader,
        );
    }
    let (drawn, levels) = ldtk::parse(&text, path, options.level, loader)?;
    let map = gameplay::read(drawn, path, options, loader)?;
    Ok(Map {
        report: map.report.map(|survey| ImportReport {
            levels: Some(levels),
            ..survey
        }),
        ..map
    })
}

fn read_grid(path: &Path, legend: &Legend, loader: &mut Loader) -> Result<Map, SceneError> {
    let text = loader.read_text(path)?;
    loader.mark_used(path, FileRole::Plain);
    let is_of_scene = |line: &str| {
        ["[kind.", "[[spawn]]", "[arena]", "format = ", "kind."]
            .iter()
            .any(|start| line.trim_start().starts_with(start))
    };
    if let Some(index) = text.trim_end().lines().position(is_of_scene) {
        return Err(SceneError::new(path.display(), MapError::IsAScene).on_line(index + 1));
    }
    let map = grid::read(&text, files::has_extension(path, &["cub"]), legend)
        .map_err(|(line, error)| SceneError::new(path.display(), error).on_line(line))?;
    let warning = |(line, remark): &(usize, MapRemark)| {
        SceneError::new(path.display(), remark)
            .on_line(*line)
            .to_string()
    };
    loader.warnings.extend(map.remarks.iter().map(warning));
    Ok(map)
}

/// Refuses the files of level editors that are not maps that we read, by what they are.
pub fn check_is_read(path: &Path) -> Result<(), SceneError> {
    let others: [(&[&str], &str); 5] = [
        (
            &["world"],
            "a Tiled world, which lists several maps; open one of those",
        ),
        (&["tsx", "tsj"], "a Tiled tileset; open a map that uses it"),
        (
            &["tx", "tj"],
            "a Tiled object template; open a map that uses it",
        ),
        (
            &["tiled-project", "tiled-session"],
            "a Tiled project; open one of its maps",
        ),
        (
            &["ldtkl"],
            "one level of an LDtk project, without its tilesets; open the project's .ldtk file",
        ),
    ];
    let found = others
        .into_iter()
        .find(|(extensions, _)| files::has_extension(path, extensions));
    found.map_or(Ok(()), |(_, what)| {
        Err(SceneError::new(path.display(), format!("this is {what}")))
    })
}

/// Tiled's other files may end in `.json` too.
fn check_json_is_a_map(text: &str, path: &Path) -> Result<(), SceneError> {
    #[derive(serde::Deserialize)]
    struct Header {
        r#type: String,
    }
    let header = (!text.contains("\"layers\""))
        .then(|| serde_json::from_str::<Header>(text).ok())
        .flatten();
    let extension = match header.as_ref().map(|header| header.r#type.as_str()) {
        Some("tileset") => "tsj",
        Some("template") => "tj",
        Some("world") => "world",
        _ => return Ok(()),
    };
    check_is_read(&path.with_extension(extension)).map_err(|error| SceneError {
        file: path.display().to_string(),
        ..error
    })
}
