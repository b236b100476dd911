//! The files that a level links to. A missing one is a warning, and never stops the walls.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::look::OptionalColor;
use crate::files;
use crate::files::error::{Cause, SceneError};
use crate::import::budget::{OverReadBudget, ReadBudget};
use crate::import::loader::Loader;
use crate::sim::params::sheet::RgbaImage;

/// A file, and the colour in it that stands for "transparent".
type PictureKey = (PathBuf, Option<[u8; 3]>);

pub struct LinkedFiles<'a> {
    /// The level's own file.
    pub path: &'a Path,
    pub folder: PathBuf,
    pub loader: &'a mut Loader,
    /// `None` is for a picture that cannot be read, and has had its warning.
    pictures: BTreeMap<PictureKey, Option<Arc<RgbaImage>>>,
}

impl<'a> LinkedFiles<'a> {
    /// What a warning says is lost with a missing picture or tileset.
    pub const NOT_DRAWN: &'static str = "Its tiles are not drawn";

    pub fn new(path: &'a Path, loader: &'a mut Loader) -> Self {
        Self {
            path,
            folder: files::folder_of(path),
            loader,
            pictures: BTreeMap::new(),
        }
    }

    /// Does work that spends from the read budget, and blames the level if that runs out.
    pub fn with_budget<T>(
        &self,
        work: impl FnOnce(&ReadBudget) -> Result<T, OverReadBudget>,
    ) -> Result<T, SceneError> {
        work(&self.loader.budget).map_err(|over| over.in_file(self.path))
    }

    /// Where a linked file is, or else where it should have been.
    pub fn locate(&mut self, folder: &Path, written: &str) -> PathBuf {
        let found = self.loader.locate_nearby(folder, written);
        found.unwrap_or_else(|| self.loader.locate(folder, written))
    }

    pub fn warn(&mut self, remark: &str) {
        let warning = format!("{}: {remark}", self.path.display());
        if self.loader.warnings.last() != Some(&warning) {
            self.loader.warnings.push(warning);
        }
    }

    /// Turns an error into a warning that ends with `loss`, unless the read budget has run out.
    pub fn or_warn<T>(
        &mut self,
        read: Result<T, SceneError>,
        loss: &str,
    ) -> Result<Option<T>, SceneError> {
        match read {
            Err(error) if error.cause != Cause::OverReadBudget => {
                self.loader.warnings.push(format!("{error}. {loss}"));
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Reads each picture once, however many tiles name it.
    pub fn picture(
        &mut self,
        folder: &Path,
        written: &str,
        OptionalColor(transparent): OptionalColor,
    ) -> Result<Option<Arc<RgbaImage>>, SceneError> {
        let path = self.locate(folder, written);
        let transparent = transparent.map(|color| (color.truncate() * 255.0).round());
        let transparent = transparent.map(|color| color.as_u8vec3().to_array());
        self.picture_at(path, transparent)
    }

    pub fn picture_at(
        &mut self,
        path: PathBuf,
        transparent: Option<[u8; 3]>,
    ) -> Result<Option<Arc<RgbaImage>>, SceneError> {
        let key = (path.clone(), transparent);
        if let Some(known) = self.pictures.get(&key) {
            return Ok(known.clone());
        }
        let read = match transparent {
            Some(color) => self.loader.keyed_picture(&path, color),
            None => self.loader.picture(&path),
        };
        let picture = self.or_warn(read, Self::NOT_DRAWN)?;
        self.pictures.insert(key, picture.clone());
        Ok(picture)
    }

    /// All that [`Self::picture`] has read.
    pub fn pictures(&self) -> Vec<Arc<RgbaImage>> {
        self.pictures.values().flatten().cloned().collect()
    }
}
