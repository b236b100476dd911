//! The files that a map links to. A missing one is a warning, and never stops the walls.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::model::{Image, Template, Tileset};
use super::project::{self, TiledProject};
use super::properties::Properties;
use super::{is_xml, json, tmx};
use crate::files;
use crate::files::error::{Cause, SceneError};
use crate::import::budget::{ReadBudget, ReadCost};
use crate::import::image;
use crate::import::loader::{FileRole, Loader};
use crate::sim::params::sheet::RgbaImage;

const NOT_DRAWN: &str = "Its tiles are not drawn";

/// A file, and the colour in it that stands for "nothing".
type PictureKey = (PathBuf, Option<[u8; 3]>);
/// `None` is for a file that cannot be read, and has had its warning. An error is for the whole scene's budget.
type Linked<T> = Result<Option<T>, SceneError>;

/// Reads each picture once, however many tiles name it.
pub struct LinkedFiles<'a> {
    map: &'a Path,
    loader: &'a mut Loader,
    pictures: HashMap<PictureKey, Option<Arc<RgbaImage>>>,
    /// Until something has a class, nobody looks for it.
    project: Option<TiledProject>,
    /// Until the project has added to something, the scene does not use it.
    unused_project: Option<PathBuf>,
}

impl<'a> LinkedFiles<'a> {
    /// `is_from_tiled` is false for an LDtk level, which has no Tiled project.
    pub fn new(map: &'a Path, is_from_tiled: bool, loader: &'a mut Loader) -> Self {
        let project = (!is_from_tiled).then(TiledProject::default);
        Self {
            map,
            loader,
            pictures: HashMap::new(),
            project,
            unused_project: None,
        }
    }

    pub fn folder(&self) -> PathBuf {
        files::folder_of(self.map)
    }

    pub fn spend(&self, cost: ReadCost, amount: u64) -> Result<(), SceneError> {
        self.loader
            .budget
            .spend(cost, amount)
            .map_err(|over| over.in_file(self.map))
    }

    pub fn locate(&mut self, folder: &Path, written: &str) -> PathBuf {
        self.loader
            .locate_nearby(folder, written)
            .unwrap_or_else(|| self.loader.locate(folder, written))
    }

    pub fn identity(&self, path: &Path) -> PathBuf {
        self.loader.files.identity(path)
    }

    pub fn note_unread(&mut self, folder: &Path, written: &str) -> Result<(), SceneError> {
        self.loader.note_unread(folder, written)
    }

    pub fn warn(&mut self, remark: &str) {
        let warning = format!("{}: {remark}", self.map.display());
        if self.loader.warnings.last() != Some(&warning) {
            self.loader.warnings.push(warning);
        }
    }

    fn or_warn<T>(&mut self, read: Result<T, SceneError>, loss: &str) -> Linked<T> {
        match read {
            Err(error) if error.cause != Cause::OverReadBudget => {
                self.loader.warnings.push(format!("{error}. {loss}"));
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn read<T>(
        &mut self,
        path: &Path,
        loss: &str,
        parse: impl FnOnce(&str, &ReadBudget) -> Result<T, SceneError>,
    ) -> Linked<T> {
        let parsed = self
            .loader
            .read_text(path)
            .and_then(|text| parse(&text, &self.loader.budget));
        if parsed.is_ok() {
            self.loader.mark_used(path, FileRole::Linking);
        }
        self.or_warn(parsed, loss)
    }

    pub fn tileset(&mut self, path: &Path) -> Linked<Tileset> {
        self.read(path, NOT_DRAWN, |text, budget| {
            if is_xml(text, path) {
                tmx::tileset(text, path, budget)
            } else {
                json::tileset(text, path, budget)
            }
        })
    }

    pub fn template(&mut self, path: &Path) -> Linked<Template> {
        self.read(
            path,
            "Objects made from it lack its name and shape",
            |text, budget| {
                if is_xml(text, path) {
                    tmx::template(text, path, budget)
                } else {
                    json::template(text, path, budget)
                }
            },
        )
    }

    pub fn picture(&mut self, folder: &Path, image: &Image) -> Linked<Arc<RgbaImage>> {
        let Some(source) = &image.source else {
            self.warn(
                "an image that is embedded in the file is not drawn; save it as a PNG and link to that",
            );
            return Ok(None);
        };
        let clear = image
            .transparent
            .map(|color| (color.truncate() * 255.0).round().as_u8vec3().to_array());
        let key = (self.locate(folder, source), clear);
        if let Some(known) = self.pictures.get(&key) {
            return Ok(known.clone());
        }
        let read = self.loader.picture(&key.0);
        let mut picture = self.or_warn(read, NOT_DRAWN)?;
        if let Some((whole, clear)) = picture.as_ref().zip(clear) {
            let mut copy = image::blank(whole.size, &self.loader.budget)
                .map_err(|error| error.in_file(&key.0))?;
            for (pixel, own) in copy
                .rgba
                .as_chunks_mut::<4>()
                .0
                .iter_mut()
                .zip(whole.rgba.as_chunks().0)
            {
                *pixel = *own;
                pixel[3] = if own[..3] == clear { 0 } else { own[3] };
            }
            picture = Some(Arc::new(copy));
        }
        self.pictures.insert(key, picture.clone());
        Ok(picture)
    }

    /// Adds the defaults that the Tiled project has for an `owner` of this class, such as a `tile`.
    pub fn add_defaults(
        &mut self,
        owner: &str,
        class: &str,
        properties: &mut Properties,
    ) -> Result<(), SceneError> {
        if class.is_empty() && !properties.has_custom_types() {
            return Ok(());
        }
        let project = match self.project.take() {
            Some(project) => project,
            None => self.read_project()?.unwrap_or_default(),
        };
        let completed =
            self.project
                .insert(project)
                .complete(owner, class, properties, &self.loader.budget);
        if let Some(completed) = completed.map_err(|over| over.in_file(self.map))? {
            *properties = completed;
            if let Some(path) = self.unused_project.take() {
                self.loader.mark_used(&path, FileRole::TiledProject);
            }
        }
        Ok(())
    }

    fn read_project(&mut self) -> Linked<TiledProject> {
        let found = project::find(&self.loader.files, self.map);
        let Some(path) = found.first() else {
            return Ok(None);
        };
        if found.len() > 1 {
            self.warn(&format!(
                "there are {} Tiled projects, and classes are read from {}; keep one",
                found.len(),
                path.display()
            ));
        }
        self.unused_project = Some(path.clone());
        let read = self
            .loader
            .read_text(path)
            .and_then(|text| TiledProject::read(&text, path, &self.loader.budget));
        self.or_warn(read, "Classes lack their default values")
    }
}
