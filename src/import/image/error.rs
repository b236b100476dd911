//! What can be wrong with a picture. Each text names the cause and the way out.

use std::path::Path;

use bevy::prelude::UVec2;
use thiserror::Error;

use crate::files::error::SceneError;
use crate::import::budget::OverReadBudget;
use crate::sim::limits::MAX_IMAGE_SIDE;

#[derive(Debug, Error)]
pub enum ImageError {
    #[error(
        "a picture of {} by {} pixels is over the limit of {MAX_IMAGE_SIDE} a side; split it up",
        .0.x, .0.y
    )]
    TooLarge(UVec2),
    #[error("this picture has no pixels; export it again")]
    Empty,
    #[error(transparent)]
    OverBudget(#[from] OverReadBudget),
    #[error("this is not a PNG, WebP, JPEG or Aseprite picture; export it as one of those")]
    UnknownFormat,
    #[error("this is not a readable PNG ({0}); export it again")]
    Png(#[from] png::DecodingError),
    #[error("this is not a readable WebP picture ({0}); export it again")]
    WebP(#[from] image_webp::DecodingError),
    #[error("this is not a readable JPEG ({}); export it again", .0.to_string().trim())]
    Jpeg(#[from] zune_jpeg::errors::DecodeErrors),
    #[error("this is not a readable Aseprite file; save it again from Aseprite")]
    Aseprite,
    #[error("the layer `{0}` has its tiles in another file; use File > Export Sprite Sheet")]
    ExternalTileset(String),
    #[error(
        "the layer `{0}` has a blend mode that is not known here; use File > Export Sprite Sheet"
    )]
    BlendMode(String),
}

impl ImageError {
    pub fn in_file(self, path: &Path) -> SceneError {
        match self {
            Self::OverBudget(over) => over.in_file(path),
            other => SceneError::new(path.display(), other),
        }
    }
}
