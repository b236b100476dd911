//! Sprite sheets: Aseprite's own files, Aseprite and TexturePacker JSON, and plain pictures.

mod aseprite;
mod json;
mod tags;

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::image;
use super::loader::{FileRole, Loader};
use crate::files::error::SceneError;
use crate::files::{self, Files};
use crate::sim::params::sheet::{RUNNER, RgbaImage, Sheet, SpriteFrame};

/// Maps and sheets both end in `.json`, so those are told apart by what they hold.
pub fn is_sheet_file(files: &Files, path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Header {
        #[serde(alias = "textures")]
        frames: Option<IgnoredAny>,
    }
    if !files::has_extension(path, &["json"]) {
        return image::is_picture_file(path);
    }
    let (text, _) = files.read_text(path).unwrap_or_default();
    match serde_json::from_str::<Header>(&text) {
        Ok(header) => header.frames.is_some(),
        Err(_) => text.contains("\"frames\""),
    }
}

/// The sheet that a scene in `folder` calls `source`.
pub fn load(source: &str, folder: &Path, loader: &mut Loader) -> Result<Arc<Sheet>, SceneError> {
    if source.eq_ignore_ascii_case(RUNNER) {
        return Ok(Sheet::runner());
    }
    if let Some(known) = loader.sheets.get(source) {
        return Ok(known.clone());
    }
    if let Some(earlier) = loader.earlier_sheets.get(source).cloned() {
        for path in &earlier.files {
            let is_linking = files::has_extension(path, &["json"]);
            loader.sources.push(path.clone());
            loader.mark_used(
                path,
                if is_linking {
                    FileRole::Linking
                } else {
                    FileRole::Plain
                },
            );
        }
        loader.sheets.insert(source.to_owned(), earlier.clone());
        return Ok(earlier);
    }
    let path = loader.locate(folder, source);
    let mut sheet = Sheet {
        source: source.to_owned(),
        files: vec![path.clone()],
        image: None,
        frames: Vec::new(),
        listed: Vec::new(),
        tags: Vec::new(),
        is_plain: false,
    };
    if files::has_extension(&path, &image::EXTENSIONS) {
        let picture = loader.picture(&path)?;
        sheet.frames = vec![SpriteFrame::in_grid(picture.size.as_vec2(), UVec2::ONE, 0)];
        sheet.image = Some(picture);
        sheet.is_plain = true;
    } else if files::has_extension(&path, &image::aseprite::EXTENSIONS) {
        let bytes = loader.read_bytes(&path)?;
        aseprite::read(&bytes, &mut sheet, &loader.budget).map_err(|error| error.in_file(&path))?;
        loader.mark_used(&path, FileRole::Plain);
    } else if files::has_extension(&path, &["json"]) {
        json::read(&path, &mut sheet, loader)?;
        loader.mark_used(&path, FileRole::Linking);
    } else {
        let message = format!(
            "a sheet is `{RUNNER}`, an .aseprite file, a .json export, or a .png, .webp or .jpg \
             picture; name one of those"
        );
        return Err(SceneError::new(path.display(), message));
    }
    let sheet = Arc::new(sheet);
    loader.sheets.insert(source.to_owned(), sheet.clone());
    Ok(sheet)
}

/// The picture of the built-in sheet.
pub fn runner_picture() -> Arc<RgbaImage> {
    let picture = image::decode(
        include_bytes!("../../../assets/runner.png"),
        &Default::default(),
    );
    Arc::new(picture.expect("a test decodes the built-in picture"))
}
