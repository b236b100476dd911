//! Sprite sheets: Aseprite's own files, Aseprite and TexturePacker JSON, and plain PNG.

mod aseprite;
mod json;
mod tags;

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::SceneError;
use super::files::{self, Files};
use super::image;
use super::loader::Loader;
use crate::sim::params::sheet::{RUNNER, Sheet, SpriteFrame};

const ASEPRITE: [&str; 2] = ["aseprite", "ase"];

/// Maps and sheets both end in `.json`, so those are told apart by what they hold.
pub fn is_sheet_file(files: &Files, path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Outline {
        #[serde(alias = "textures")]
        frames: Option<IgnoredAny>,
    }
    let has_frames = |text: &str| {
        serde_json::from_str(text).map_or(text.contains("\"frames\""), |json: Outline| json.frames.is_some())
    };
    files::has_extension(path, &["png"])
        || files::has_extension(path, &ASEPRITE)
        || files::has_extension(path, &["json"])
            && files.read_text(path).is_ok_and(|(text, _)| has_frames(&text))
}

/// The sheet that a scene in `folder` calls `source`.
pub fn load(source: &str, folder: &Path, loader: &mut Loader) -> Result<Arc<Sheet>, SceneError> {
    if source.eq_ignore_ascii_case(RUNNER) {
        return Ok(Sheet::runner());
    }
    let path = loader.files.locate(folder, source);
    loader.sources.push(path.clone());
    let mut sheet = Sheet {
        source: source.to_owned(),
        files: vec![path.clone()],
        image: None,
        frames: Vec::new(),
        tags: Vec::new(),
        is_plain: false,
    };
    if files::has_extension(&path, &["png"]) {
        let picture = image::read(&loader.files, &path)?;
        sheet.frames.push(SpriteFrame::in_grid(picture.size.as_vec2(), UVec2::ONE, 0));
        return Ok(Arc::new(Sheet { image: Some(Arc::new(picture)), is_plain: true, ..sheet }));
    }
    if files::has_extension(&path, &ASEPRITE) {
        aseprite::read(&loader.files.read_bytes(&path)?, &mut sheet)
            .map_err(|error| SceneError::new(path.display(), error))?;
    } else if files::has_extension(&path, &["json"]) {
        json::read(&path, &mut sheet, loader)?;
    } else {
        return Err(SceneError::new(
            path.display(),
            format!("a sheet is `{RUNNER}`, an .aseprite file, a .json export or a .png; name one of those"),
        ));
    }
    Ok(Arc::new(sheet))
}
