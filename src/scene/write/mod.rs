//! From a run back to text. Whatever did not change stays as its author wrote it.

pub mod actions;
pub mod changes;
pub mod document;
pub mod edits;
mod elements;
mod layout;
pub mod level;
pub mod outputs;
pub mod overrides;
pub mod recording;
pub mod room;
pub mod tuning;
pub mod values;

use std::path::Path;

use toml_edit::Item;

use super::error::SceneError;
use super::share::bundle;
use super::{SceneFile, files, read};
use crate::sim::params::sheet::RUNNER;

impl SceneFile {
    /// Writes the scene to `path`, whole or not at all, and returns it as it now is there.
    pub(crate) fn save(&self, path: &Path) -> Result<Self, SceneError> {
        let written = self.save_unread(path)?;
        read::scene(&written.text, written.origin)
    }

    /// Likewise, without reading it back, which would take its map and its sheets.
    pub(crate) fn save_unread(&self, path: &Path) -> Result<Self, SceneError> {
        check_name(path)?;
        self.check_outputs(&[(path, outputs::OutputRole::Scene)], &[])?;
        if bundle::is_bundle(path) {
            return self.save_bundle(path);
        }
        if self.origin.package.is_some() {
            if !self.sources.is_empty() {
                let message = "this scene's maps and art are in its bundle; end the name in .zip, to keep them together";
                return Err(SceneError::new(path.display(), message));
            }
            return Self { origin: self.origin.outside(), ..self.clone() }.save_unread(path);
        }
        let text = self.text_for(&files::folder_of(path))?;
        let origin = self.origin.of_file(path, &text, self.origin.encoding);
        origin.files.write(path, &origin.encoding.encode(&text))?;
        Ok(Self { text, origin, ..self.clone() })
    }

    /// The text, with its relative paths made to work from another folder.
    pub(crate) fn text_for(&self, folder: &Path) -> Result<String, SceneError> {
        let mut document = document::open(&self.text, &self.origin.name)?;
        let files = &self.origin.files;
        let before = document.to_string();
        let rebase = |item: Option<&mut Item>| {
            let Some((written, item)) = item.and_then(|item| Some((item.as_str()?.to_owned(), item))) else {
                return;
            };
            let target = files.locate(&self.origin.folder, &written);
            let is_same =
                files.relative(folder, &files.locate(folder, &written)) == files.relative(folder, &target);
            if !written.eq_ignore_ascii_case(RUNNER) && !is_same {
                document::replace(item, files.relative(folder, &target).into());
            }
        };
        rebase(document::find(document.as_item_mut(), &["arena", "map_file"]));
        for (_, kind) in document
            .get_mut("kind")
            .and_then(Item::as_table_like_mut)
            .into_iter()
            .flat_map(|kinds| kinds.iter_mut())
        {
            rebase(document::find(kind, &["sprite", "sheet"]));
        }
        for edit in document::tables(&mut document, "edit") {
            if edit.get("set").and_then(Item::as_str).is_some_and(|path| path.ends_with(".sheet")) {
                rebase(edit.get_mut("to"));
            }
        }
        Ok(if document.to_string() == before {
            self.text.clone()
        } else {
            document::text(&document, &self.text, "")
        })
    }
}

/// A scene saved under a map's or a sheet's name would replace it, or be read as one.
pub fn check_name(path: &Path) -> Result<(), SceneError> {
    if super::map::is_map_file(path) || files::has_extension(path, &["png", "aseprite", "ase"]) {
        return Err(SceneError::new(
            path.display(),
            "that is the name of a map or a sheet; end a scene's name in .toml",
        ));
    }
    Ok(())
}
