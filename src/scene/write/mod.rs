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
mod quick_controls;
pub mod recording;
pub mod room;
pub mod tuning;
pub mod values;

use std::path::Path;

use toml_edit::Item;

use super::share::bundle;
use super::{SceneFile, read};
use crate::files;
use crate::files::error::SceneError;
use crate::import::image;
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
            return Self {
                origin: self.origin.outside(),
                ..self.clone()
            }
            .save_unread(path);
        }
        let text = self.text_for(&files::folder_of(path))?;
        let origin = self.origin.of_file(path, &text, self.origin.encoding);
        origin.files.write(path, &origin.encoding.encode(&text))?;
        Ok(Self {
            text,
            origin,
            ..self.clone()
        })
    }

    /// The text, with its relative paths made to work from another folder.
    pub(crate) fn text_for(&self, folder: &Path) -> Result<String, SceneError> {
        let files = &self.origin.files;
        self.text_with_paths(|written| {
            let rebased = files.relative(folder, &files.locate(&self.origin.folder, written));
            let is_same = files.relative(folder, &files.locate(folder, written)) == rebased;
            if is_same { written.to_owned() } else { rebased }
        })
    }

    /// The text, with the path of its map and of each sheet put through `change`.
    pub(super) fn text_with_paths(
        &self,
        mut change: impl FnMut(&str) -> String,
    ) -> Result<String, SceneError> {
        let mut document = document::open(&self.text, &self.origin.name)?;
        let mut is_changed = false;
        let mut rewrite = |item: Option<&mut Item>| {
            let Some(item) = item else { return };
            let Some(written) = item
                .as_str()
                .filter(|path| !path.eq_ignore_ascii_case(RUNNER))
            else {
                return;
            };
            let path = change(written);
            if path != written {
                document::replace(item, path.into());
                is_changed = true;
            }
        };
        rewrite(document::find(
            document.as_item_mut(),
            &["arena", "map_file"],
        ));
        let kinds = document.get_mut("kind").and_then(Item::as_table_like_mut);
        for (_, kind) in kinds.into_iter().flat_map(|kinds| kinds.iter_mut()) {
            rewrite(document::find(kind, &["sprite", "sheet"]));
        }
        for edit in document::tables(&mut document, "edit") {
            if edit
                .get("set")
                .and_then(Item::as_str)
                .is_some_and(|path| path.ends_with(".sheet"))
            {
                rewrite(edit.get_mut("to"));
            }
        }
        Ok(if is_changed {
            document::text(&document, &self.text, "")
        } else {
            self.text.clone()
        })
    }
}

/// A scene saved under a map's or a sheet's name would replace it, or be read as one.
pub fn check_name(path: &Path) -> Result<(), SceneError> {
    if crate::import::map::is_map_file(path) || image::is_picture_file(path) {
        return Err(SceneError::new(
            path.display(),
            "that is the name of a map or a sheet; end a scene's name in .toml",
        ));
    }
    Ok(())
}
