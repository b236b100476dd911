//! Tiled maps. [`tmx`] and [`json`] read the two syntaxes into one [`model`].

pub mod art;
pub mod bounds;
mod data;
mod json;
mod linked_files;
mod model;
mod objects;
mod start;
#[cfg(test)]
mod tests;
mod tilesets;
mod tmx;
mod walls;

use std::path::Path;

use self::art::TileArt;
use self::bounds::Bounds;
use self::linked_files::LinkedFiles;
use self::tilesets::Tilesets;
use super::Map;
use super::error::MapError;
use crate::scene::error::{Cause, SceneError};
use crate::scene::files;
use crate::scene::loader::Loader;
use crate::sim::terrain::{Cells, Start};

pub fn read(path: &Path, wall_layers: Option<&[&str]>, loader: &mut Loader) -> Result<Map, SceneError> {
    let fail = |error: MapError| SceneError::new(path.display(), error);
    let text = loader.files.read_text(path)?.0;
    let mut map = if is_xml(&text, path) { tmx::map(&text, path) } else { json::map(&text, path) }?;
    let bounds = Bounds::of(&map).map_err(fail)?;
    let chosen = walls::choose(&map.layers, wall_layers).map_err(|error| {
        let drawn_on = map.layers.iter().filter(|layer| layer.backdrop.is_none());
        SceneError {
            cause: Cause::UnknownWallLayers(drawn_on.map(|layer| layer.name.clone()).collect()),
            ..fail(error)
        }
    })?;

    let mut links = LinkedFiles::new(path, loader);
    let tilesets = Tilesets::load(std::mem::take(&mut map.tilesets), &mut links);
    let objects = objects::complete(&map.layers, &tilesets, &mut links);
    let mut cells = Cells::new(bounds.size);
    for &index in &chosen {
        let layer = &map.layers[index];
        for remark in walls::add((layer, &objects[index]), &bounds, &tilesets, &mut cells) {
            links.warn(&format!("the wall layer `{}` {remark}", layer.name));
        }
    }
    let start = start::find(&map.layers, &objects, &bounds).map(|position| Start { position, heading: None });
    let tiles = TileArt::new(map, (objects, &chosen), (tilesets, bounds), &mut links);
    Ok(Map { cells, cell: Some(bounds.tile), start, tiles, marks: Default::default(), remarks: Vec::new() })
}

/// The content decides, and for an empty file the name, so that the error speaks of the right syntax.
fn is_xml(text: &str, path: &Path) -> bool {
    let by_name = || files::has_extension(path, &["tmx", "xml", "tsx", "tx"]);
    text.trim_start().chars().next().map_or_else(by_name, |first| first == '<')
}

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase)
}
