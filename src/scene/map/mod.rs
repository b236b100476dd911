//! Levels: text grids, `.cub` grids and Tiled maps.

pub mod error;
pub mod grid;
mod grid_rows;
pub mod legend;
pub mod tiled;

use std::path::Path;

use bevy::prelude::*;

use self::error::{MapError, MapRemark};
use self::legend::{Legend, Marks};
use self::tiled::art::TileArt;
use super::error::SceneError;
use super::files::{self, Files};
use super::loader::Loader;
use super::settings::DEFAULT_CELL;
use crate::sim::limits::MAX_CELLS;
use crate::sim::terrain::{Cells, Start};

pub struct Map {
    pub cells: Cells,
    /// The size of a cell, if the file gives one.
    pub cell: Option<Vec2>,
    /// In cells.
    pub start: Option<Start>,
    pub tiles: Option<TileArt>,
    pub marks: Marks,
    /// Each with its line.
    pub remarks: Vec<(usize, MapRemark)>,
}

const GRIDS: [&str; 3] = ["txt", "csv", "cub"];
const TILED: [&str; 4] = ["tmx", "tmj", "xml", "json"];

pub fn is_map_file(path: &Path) -> bool {
    files::has_extension(path, &GRIDS) || files::has_extension(path, &TILED)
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

pub fn read(
    path: &Path,
    wall_layers: Option<&[&str]>,
    legend: &Legend,
    loader: &mut Loader,
) -> Result<Map, SceneError> {
    let fail = |message: &str| SceneError::new(path.display(), message);
    check_is_read(path)?;
    loader.sources.push(path.to_owned());
    if files::has_extension(path, &TILED) {
        tiled::read(path, wall_layers, loader)
    } else if !files::has_extension(path, &GRIDS) {
        Err(fail(
            "a map's name ends in .txt, .csv, .cub, .tmx, .tmj, .xml or .json; rename it or export it as one of those",
        ))
    } else if wall_layers.is_some() {
        Err(fail("a text map has no layers; remove `wall_layers`"))
    } else {
        read_grid(path, legend, loader)
    }
}

fn read_grid(path: &Path, legend: &Legend, loader: &mut Loader) -> Result<Map, SceneError> {
    let text = loader.files.read_text(path)?.0;
    let is_of_scene = |line: &str| {
        ["[kind.", "[[spawn]]", "[arena]", "format = ", "kind."]
            .iter()
            .any(|start| line.trim_start().starts_with(start))
    };
    if let Some(index) = text.lines().position(is_of_scene) {
        return Err(SceneError::new(path.display(), MapError::IsAScene).on_line(index + 1));
    }
    let map = grid::read(&text, files::has_extension(path, &["cub"]), legend)
        .map_err(|(line, error)| SceneError::new(path.display(), error).on_line(line))?;
    let warning = |(line, remark): &(usize, MapRemark)| {
        SceneError::new(path.display(), remark).on_line(*line).to_string()
    };
    loader.warnings.extend(map.remarks.iter().map(warning));
    Ok(map)
}

/// Refuses the files of level editors that are not maps that we read, by what they are.
pub fn check_is_read(path: &Path) -> Result<(), SceneError> {
    let others: [(&[&str], &str); 5] = [
        (&["world"], "a Tiled world, which lists several maps; open one of those"),
        (&["tsx", "tsj"], "a Tiled tileset; open a map that uses it"),
        (&["tx", "tj"], "a Tiled object template; open a map that uses it"),
        (&["tiled-project", "tiled-session"], "a Tiled project; open one of its maps"),
        (
            &["ldtk", "ldtkl"],
            "an LDtk file, which is not read; have LDtk save Tiled copies of its levels, and open one of those",
        ),
    ];
    let found = others.into_iter().find(|(extensions, _)| files::has_extension(path, extensions));
    found.map_or(Ok(()), |(_, what)| Err(SceneError::new(path.display(), format!("this is {what}"))))
}

/// The text of a scene that has this map and a player to walk it.
pub fn scene_around(source: &Files, path: &Path) -> Result<String, SceneError> {
    // The walls can wait: which layers they are may yet be said with `--set`.
    let map = read(
        path,
        files::has_extension(path, &TILED).then_some(&[]),
        &Legend::new(),
        &mut Loader::new(source),
    )?;
    let cell = map.cell.map_or(DEFAULT_CELL, Vec2::min_element);
    let scheme = if map.start.is_some_and(|start| start.heading.is_some()) { "tank" } else { "eight-way" };
    let file = toml_edit::Value::from(&*path.file_name().unwrap_or_default().to_string_lossy());
    let (radius, speed, scale) = ((cell * 0.3125).max(0.1), cell * 6.0, (cell / 32.0).clamp(0.01, 64.0));
    // In case it is made a platformer.
    let jump = if cell == DEFAULT_CELL { String::new() } else { format!(", jump_height = {}", 3.0 * cell) };
    let at = if map.start.is_some() { "at = \"start\"\n" } else { "" };
    let view = if map.cells.size().max_element() > 48 {
        format!("\n[view]\nfollow = true\nzoom = {}\n", 1.0 / scale.max(1.0 / 64.0))
    } else {
        String::new()
    };
    Ok(format!(
        "format = 1\n\n[arena]\nmap_file = {file}\n\n[kind.player]\nradius = {radius}\ncolor = \"#f0e442\"\n\
         control = {{ scheme = \"{scheme}\", speed = {speed}{jump} }}\nsprite = {{ sheet = \"runner\", scale = {scale} }}\n\n\
         [[spawn]]\nkind = \"player\"\n{at}{view}"
    ))
}
