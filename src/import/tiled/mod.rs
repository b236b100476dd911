//! Tiled maps. [`tmx`] and [`json`] read the two syntaxes into one [`model`].

pub mod bounds;
pub mod contents;
pub mod data;
mod json;
mod json_properties;
pub mod linked_files;
pub mod model;
pub mod objects;
pub mod placement;
pub mod project;
pub mod properties;
#[cfg(test)]
mod tests;
pub mod tilesets;
mod tmx;
pub mod xml;

use std::path::Path;

use self::model::TiledMap;
use crate::files;
use crate::files::error::SceneError;
use crate::import::budget::ReadBudget;

pub fn parse(text: &str, path: &Path, budget: &ReadBudget) -> Result<TiledMap, SceneError> {
    if is_xml(text, path) {
        tmx::map(text, path, budget)
    } else {
        json::map(text, path, budget)
    }
}

/// The content decides, and for an empty file the name, so that the error speaks of the right syntax.
pub fn is_xml(text: &str, path: &Path) -> bool {
    let by_name = || files::has_extension(path, &["tmx", "xml", "tsx", "tx"]);
    text.trim_start()
        .chars()
        .next()
        .map_or_else(by_name, |first| first == '<')
}
