//! The one Save, for the window, the command line and a game's panel.

use std::path::{Path, PathBuf};

use super::file::SceneFile;
use super::origin::OutputRole;
use super::read::{self, ReadOptions};
use super::share::bundle;
use super::text::SceneText;
use super::write;
use crate::files;
use crate::files::error::SceneError;
use crate::import::game::map;
use crate::import::image;
use crate::sim::animation::SpriteAnim;

impl SceneFile {
    /// The file's text, with every change to the scene written in.
    pub(crate) fn text(&self) -> Result<String, SceneError> {
        Ok(write::text(self)?.0)
    }

    /// Like [`Self::text`], with the files that the text names. The text is read back, so that a
    /// scene which would not open again is never saved or sent.
    pub(crate) fn checked_text(&self) -> Result<SceneText, SceneError> {
        let (text, warnings) = write::text(self)?;
        if text == self.as_read.text && self.missing_sources().is_empty() {
            return Ok(self.with_text(text, warnings));
        }
        match read::scene(&text, self.origin.clone(), &ReadOptions::default()) {
            Ok(read) => Ok(read.with_text(text, warnings)),
            // The text is in no file yet, so its lines would mean nothing to the user.
            Err(error) => Err(SceneError {
                line: None,
                ..error
            }),
        }
    }

    fn with_text(&self, text: String, warnings: Vec<String>) -> SceneText {
        SceneText {
            origin: self.origin.clone(),
            text,
            sources: self.sources.clone(),
            used: self.as_read.used.clone(),
            document: self.document.clone(),
            warnings,
        }
    }

    /// Writes the scene to `path`, whole or not at all, and returns it as it now is there.
    pub(crate) fn save(&self, path: &Path) -> Result<SceneText, SceneError> {
        check_name(path)?;
        let mut scene = match self.checked_text() {
            // A map or a sheet that has been deleted must not cost the user's work.
            Err(_) if !self.missing_sources().is_empty() => {
                self.with_text(self.text()?, Vec::new())
            }
            checked => checked?,
        };
        scene
            .origin
            .check_outputs(&[(path, OutputRole::Scene)], &scene.sources)?;
        if bundle::is_bundle(path) {
            return scene.save_bundle(path);
        }
        if scene.origin.package.is_some() && !scene.sources.is_empty() {
            let message = "this scene's maps and art are in its bundle; end the name in .zip, to keep them together";
            return Err(SceneError::new(path.display(), message));
        }
        scene.origin = scene.origin.outside();
        let text = scene.text_for(&files::folder_of(path))?;
        let origin = scene.origin.of_file(path, &text, scene.origin.encoding);
        origin.files.write(path, &origin.encoding.encode(&text))?;
        Ok(SceneText {
            text,
            origin,
            ..scene
        })
    }

    /// The scene with its maps and sheets as they now are on disk, and with its edits kept.
    pub(crate) fn with_new_sources(&self) -> Result<Self, SceneError> {
        let options = ReadOptions {
            makes_room: true,
            ..ReadOptions::in_place_of(self)
        };
        read::scene(&self.text()?, self.origin.clone(), &options)
    }

    /// The files that the scene names, and does without.
    pub(crate) fn missing_sources(&self) -> Vec<PathBuf> {
        let mut missing = self.all_sources();
        missing.retain(|path| !self.origin.files.exists(path));
        missing
    }

    /// The files that were read with the scene, and the sheets that have been chosen since.
    pub(crate) fn all_sources(&self) -> Vec<PathBuf> {
        let sprites = self
            .document
            .kinds
            .iter()
            .filter_map(|(_, kind)| kind.get::<SpriteAnim>());
        let mut sources = self.sources.clone();
        sources.extend(sprites.flat_map(|sprite| sprite.animations.sheet.files.clone()));
        sources.sort();
        sources.dedup();
        sources
    }
}

/// A scene saved under a map's or a sheet's name would replace that file, or be read as one.
pub fn check_name(path: &Path) -> Result<(), SceneError> {
    if map::is_map_file(path) || image::is_picture_file(path) {
        let message = "that is the name of a map or a sheet; end a scene's name in .toml";
        return Err(SceneError::new(path.display(), message));
    }
    Ok(())
}
