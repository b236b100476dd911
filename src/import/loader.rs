//! Reads the files that a scene names, and records which they were and what warnings they gave.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::budget::{ReadBudget, ReadCost};
use super::image;
use crate::files::error::SceneError;
use crate::files::{self, Files, PathFinder};
use crate::sim::params::sheet::{RgbaImage, Sheet};

/// A file that was read without an error, and that affects how the scene looks or plays.
#[derive(Clone)]
pub struct UsedFile {
    pub path: PathBuf,
    pub role: FileRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileRole {
    /// A picture or a text map, which names no other file.
    Plain,
    /// XML or JSON that may name other files.
    Linking,
    TiledProject,
    /// A `.tscn` or a `.tres`.
    GodotText,
    GodotProject,
}

#[derive(Default)]
pub struct Loader {
    pub files: Files,
    /// Every file that the scene names, also those that are missing or unreadable.
    pub sources: Vec<PathBuf>,
    /// The files that sharing packs.
    pub used: Vec<UsedFile>,
    pub warnings: Vec<String>,
    pub budget: ReadBudget,
    /// By the path that the scene gives, so that any number of kinds share one sheet.
    pub sheets: HashMap<String, Arc<Sheet>>,
    /// Those of an earlier reading of the same scene, which need not be decoded again.
    pub earlier_sheets: HashMap<String, Arc<Sheet>>,
    /// By file, and by the colour in it that stands for "transparent".
    pictures: HashMap<(PathBuf, Option<[u8; 3]>), Arc<RgbaImage>>,
    unread: HashSet<PathBuf>,
    finder: PathFinder,
}

impl Loader {
    pub fn new(files: &Files) -> Self {
        Self {
            files: files.clone(),
            ..Self::default()
        }
    }

    /// Spends from the budget, and blames the file at `path` if that runs out.
    pub fn spend(&self, cost: ReadCost, amount: u64, path: &Path) -> Result<(), SceneError> {
        let spent = self.budget.spend(cost, amount);
        spent.map_err(|over| over.in_file(path))
    }

    pub fn locate(&mut self, folder: &Path, written: &str) -> PathBuf {
        self.finder.locate(&self.files, folder, written)
    }

    pub fn locate_nearby(&mut self, folder: &Path, written: &str) -> Option<PathBuf> {
        self.finder.locate_nearby(&self.files, folder, written)
    }

    /// Notes a file that is named and not needed, so that no output replaces it.
    pub fn note_unread(&mut self, folder: &Path, written: &str) -> Result<(), SceneError> {
        // The maps of a game share their tilesets.
        let path = folder.join(written);
        if !self.unread.insert(path.clone()) {
            return Ok(());
        }
        self.spend(ReadCost::Files, 1, &path)?;
        let found = self.locate_nearby(folder, written);
        self.sources.extend(found);
        Ok(())
    }

    pub fn mark_used(&mut self, path: &Path, role: FileRole) {
        self.used.push(UsedFile {
            path: path.to_owned(),
            role,
        });
    }

    pub fn read_bytes(&mut self, path: &Path) -> Result<Vec<u8>, SceneError> {
        self.spend(ReadCost::Files, 1, path)?;
        self.sources.push(path.to_owned());
        let bytes = self.files.read_bytes(path)?;
        self.spend(ReadCost::FileBytes, bytes.len() as u64, path)?;
        Ok(bytes)
    }

    pub fn read_text(&mut self, path: &Path) -> Result<String, SceneError> {
        Ok(files::decode_text(&self.read_bytes(path)?, path)?.0)
    }

    /// A picture with one colour made transparent.
    pub fn keyed_picture(
        &mut self,
        path: &Path,
        color: [u8; 3],
    ) -> Result<Arc<RgbaImage>, SceneError> {
        let key = (self.files.identity(path), Some(color));
        if let Some(known) = self.pictures.get(&key) {
            return Ok(known.clone());
        }
        let keyed = image::without_color(&*self.picture(path)?, color, &self.budget);
        let keyed = Arc::new(keyed.map_err(|error| error.in_file(path))?);
        self.pictures.insert(key, keyed.clone());
        Ok(keyed)
    }

    /// Decodes each picture once, by whatever paths it is named.
    pub fn picture(&mut self, path: &Path) -> Result<Arc<RgbaImage>, SceneError> {
        let identity = (self.files.identity(path), None);
        if let Some(known) = self.pictures.get(&identity) {
            return Ok(known.clone());
        }
        let bytes = self.read_bytes(path)?;
        let picture = image::decode(&bytes, &self.budget).map_err(|error| error.in_file(path))?;
        let picture = Arc::new(picture);
        self.mark_used(path, FileRole::Plain);
        self.pictures.insert(identity, picture.clone());
        Ok(picture)
    }
}
