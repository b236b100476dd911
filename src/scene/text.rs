//! A scene as text, ready to be saved or shared.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::Item;

use super::origin::Origin;
use super::syntax::tree;
use crate::files::error::SceneError;
use crate::import::gameplay::ImportReport;
use crate::import::loader::UsedFile;
use crate::sim::params::sheet::RUNNER;

#[derive(Clone)]
pub struct SceneText {
    pub origin: Origin,
    pub text: String,
    /// The maps, sheets and images that the text names.
    pub sources: Vec<PathBuf>,
    /// Those of them that sharing packs.
    pub used: Vec<UsedFile>,
    pub report: Option<Arc<ImportReport>>,
    /// What had to be changed so that the text can be read.
    pub warnings: Vec<String>,
}

impl SceneText {
    /// The text, with its relative paths made to work from another folder.
    pub fn text_for(&self, folder: &Path) -> Result<String, SceneError> {
        let files = &self.origin.files;
        self.text_with_paths(|written| {
            let rebased = files.relative(folder, &files.locate(&self.origin.folder, written));
            let is_same = files.relative(folder, &files.locate(folder, written)) == rebased;
            if is_same { written.to_owned() } else { rebased }
        })
    }

    /// The text, with the path of its map and of each sheet put through `change`.
    pub fn text_with_paths(
        &self,
        mut change: impl FnMut(&str) -> String,
    ) -> Result<String, SceneError> {
        let mut toml = tree::open(&self.text, &self.origin.name)?;
        let root = toml.as_item_mut();
        let mut is_changed = false;
        let mut rewrite = |item: Option<&mut Item>| {
            if let Some(item) = item
                && let Some(written) = item
                    .as_str()
                    .filter(|path| !path.eq_ignore_ascii_case(RUNNER))
            {
                let path = change(written);
                if path != written {
                    tree::replace(item, path.into());
                    is_changed = true;
                }
            }
        };
        rewrite(tree::find(root, &["arena", "map_file"]));
        for kind in tree::kind_names(root) {
            rewrite(tree::find(root, &["kind", &kind, "sprite", "sheet"]));
        }
        for edit in tree::tables(root, "edit") {
            if tree::text_at(edit, "set").is_some_and(|path| path.ends_with(".sheet")) {
                rewrite(edit.get_mut("to"));
            }
        }
        Ok(if is_changed {
            tree::text(&toml, &self.text)
        } else {
            self.text.clone()
        })
    }
}
