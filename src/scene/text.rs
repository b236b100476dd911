//! A scene as text, ready to be saved or shared.

use std::path::{Path, PathBuf};

use toml_edit::{Item, Value};

use super::document::Document;
use super::origin::Origin;
use super::syntax::tree;
use super::write::levels;
use crate::files::error::SceneError;
use crate::import::game::level_names;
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
    pub document: Document,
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

    /// The text, with the path of each map and sheet put through `change`.
    pub fn text_with_paths(
        &self,
        mut change: impl FnMut(&str) -> String,
    ) -> Result<String, SceneError> {
        let mut toml = tree::open(&self.text, &self.origin.name)?;
        let root = toml.as_item_mut();
        let mut is_changed = false;
        let mut rewrite_value = |value: &mut Value| {
            let Some(written) = value
                .as_str()
                .filter(|path| !path.eq_ignore_ascii_case(RUNNER))
            else {
                return String::new();
            };
            let path = change(written);
            if path != written {
                let decor = value.decor().clone();
                *value = path.as_str().into();
                *value.decor_mut() = decor;
                is_changed = true;
            }
            path
        };
        let files: Vec<String> =
            match tree::find(root, &["arena", "map_file"]).and_then(Item::as_value_mut) {
                Some(Value::Array(list)) => list.iter_mut().map(&mut rewrite_value).collect(),
                other => other.map(&mut rewrite_value).into_iter().collect(),
            };
        // A map's level goes by its file's name, which may have had to change.
        let maps = &self.document.game.maps;
        let names = level_names(&files);
        if !maps.is_project && maps.names(false).ne(&names) {
            levels::rename(root, |name| {
                Some(names.get(maps.names(false).position(|own| own == name)?)?)
            });
        }
        let mut rewrite =
            |item: Option<&mut Item>| _ = item.and_then(Item::as_value_mut).map(&mut rewrite_value);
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
