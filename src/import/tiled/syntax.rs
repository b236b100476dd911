//! Reads a map, a tileset or a template from XML or JSON, whichever its file holds.

use std::path::Path;

use roxmltree::Node;
use serde::de::DeserializeOwned;

use super::error::{LineResult, TiledError};
use super::schema::{JSON, TiledMap, TiledTemplate, TiledTileset};
use super::{tmx, xml};
use crate::files;
use crate::files::error::SceneError;
use crate::import::budget::ReadBudget;
use crate::import::level::LinkedFiles;
use crate::import::loader::FileRole;

pub trait TiledFile: DeserializeOwned {
    /// The tag of the XML's root element.
    const ROOT: &str;
    fn from_xml(root: Node) -> LineResult<Self>;
    /// Checks what serde cannot.
    fn check_json(&self) -> Result<(), TiledError> {
        Ok(())
    }
}

impl TiledFile for TiledMap {
    const ROOT: &str = "map";

    fn from_xml(root: Node) -> LineResult<Self> {
        tmx::map(root)
    }

    fn check_json(&self) -> Result<(), TiledError> {
        self.check_header()?;
        for tileset in &self.tilesets {
            tileset.anchor()?;
        }
        Ok(())
    }
}

impl TiledFile for TiledTileset {
    const ROOT: &str = "tileset";

    fn from_xml(root: Node) -> LineResult<Self> {
        tmx::tileset(root)
    }

    fn check_json(&self) -> Result<(), TiledError> {
        // Every key is optional, so any JSON at all would pass for a tileset.
        if self.tiles.is_none() && self.tilewidth <= 0.0 {
            return Err(TiledError::NotATileset);
        }
        self.anchor()?;
        Ok(())
    }
}

impl TiledFile for TiledTemplate {
    const ROOT: &str = "template";

    fn from_xml(root: Node) -> LineResult<Self> {
        tmx::template(root)
    }
}

/// The content decides. For an empty file the name does, so that the error is of the right syntax.
pub fn is_xml(text: &str, path: &Path) -> bool {
    match text.trim_start() {
        "" => files::has_extension(path, &["tmx", "xml", "tsx", "tx"]),
        text => text.starts_with('<'),
    }
}

pub fn parse<T: TiledFile>(text: &str, path: &Path, budget: &ReadBudget) -> Result<T, SceneError> {
    if !is_xml(text, path) {
        let file: T = JSON.parse(text, path, budget)?;
        file.check_json().map_err(|error| error.in_file(path))?;
        return Ok(file);
    }
    let read = xml::parse(text.trim_start(), budget).and_then(|document| {
        let root = document.root_element();
        if !root.has_tag_name(T::ROOT) {
            return Err(tmx::at(root, TiledError::WrongRoot(T::ROOT)));
        }
        T::from_xml(root)
    });
    read.map_err(|(line, error)| error.in_file(path).on_line(xml_line(text, 0) - 1 + line))
}

/// The line of a byte offset that counts from where the XML begins, after any white space.
pub fn xml_line(text: &str, offset: usize) -> usize {
    let skipped = text.len() - text.trim_start().len();
    files::error::line_at(text.as_bytes(), skipped + offset)
}

/// Reads a file that a map links to. If that fails, it gives a warning that ends with `loss`.
pub fn read_linked<T: TiledFile>(
    path: &Path,
    loss: &str,
    links: &mut LinkedFiles,
) -> Result<Option<T>, SceneError> {
    let text = links.loader.read_text(path);
    let parsed = text.and_then(|text| parse(&text, path, &links.loader.budget));
    if parsed.is_ok() {
        links.loader.mark_used(path, FileRole::Linking);
    }
    links.or_warn(parsed, loss)
}
