//! The JSON that Aseprite and TexturePacker export beside a picture.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use thiserror::Error;

use super::tags;
use crate::files;
use crate::files::error::SceneError;
use crate::import::budget::{JsonFormat, ReadCost};
use crate::import::image::{self, ImageError};
use crate::import::loader::Loader;
use crate::sim::params::sheet::{Clip, RgbaImage, Sheet, SpriteFrame};
use crate::sim::params::suggest::{self, UnknownName};

const JSON: JsonFormat = JsonFormat {
    exporter: "Aseprite or TexturePacker",
    object_bytes: 640,
};

#[derive(Debug, Error)]
enum SheetError {
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("it lies outside the picture; export the JSON and the picture together")]
    OutsideImage,
    #[error("a duration of {0} is not usable; give it in milliseconds, from 1")]
    BadDuration(f32),
    #[error("it runs from {from} to {to}, but the frames are 0 to {last}; export all frames")]
    TagOutsideFrames { from: u32, to: u32, last: usize },
    #[error("it runs from {0} to {1}; give whole numbers from 0, the lower first")]
    BadRange(f64, f64),
    #[error("`repeat` is not a count; write one, such as \"2\"")]
    BadRepeat,
}

#[derive(Deserialize)]
struct Export {
    frames: Option<Frames>,
    /// TexturePacker's layout for Phaser, in place of `frames`.
    #[serde(default)]
    textures: Vec<Texture>,
    /// TexturePacker's layout for PixiJS names the frames of each animation.
    #[serde(default)]
    animations: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
struct Texture {
    image: Option<String>,
    frames: Frames,
}

/// Shares of the untrimmed frame, from its top left.
#[derive(Deserialize, Clone, Copy)]
struct Pivot {
    x: f32,
    y: f32,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    size: Area,
    frame_tags: Vec<Tag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonFrame {
    #[serde(default)]
    filename: String,
    pivot: Option<Pivot>,
    anchor: Option<Pivot>,
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Area>,
    source_size: Option<Area>,
    duration: Option<f32>,
}

#[derive(Deserialize, Default, Clone, Copy)]
struct Area {
    #[serde(default)]
    x: f32,
    #[serde(default)]
    y: f32,
    w: f32,
    h: f32,
}

impl Area {
    fn corner(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    fn size(self) -> Vec2 {
        Vec2::new(self.w, self.h)
    }
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: f64,
    to: f64,
    direction: Option<String>,
    /// Aseprite writes this number as a string.
    repeat: Option<serde_json::Value>,
}

/// An array, or an object whose keys neither sort nor need to be unique.
struct Frames(Vec<JsonFrame>);

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Frames {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an array or an object of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut frames: A) -> Result<Self, A::Error> {
        while let Some(frame) = frames.next_element()? {
            self.0.push(frame);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut frames: A) -> Result<Self, A::Error> {
        while let Some((filename, frame)) = frames.next_entry()? {
            self.0.push(JsonFrame { filename, ..frame });
        }
        Ok(self)
    }
}

pub fn read(path: &Path, sheet: &mut Sheet, loader: &mut Loader) -> Result<(), SceneError> {
    let fail = |message: &dyn Display| SceneError::new(path.display(), message);
    let text = loader.read_text(path)?;
    let mut export: Export = JSON.parse(&text, path, &loader.budget)?;
    image::check_size(export.meta.size.size().as_uvec2()).map_err(|error| fail(&error))?;
    if export.textures.len() > 1 {
        let remark = "only the first of its pictures is read; pack the frames into one";
        loader.warnings.push(fail(&remark).to_string());
    }
    if let Some(first) = export.textures.drain(..).next() {
        export.frames = Some(first.frames);
        export.meta.image = first.image;
    }
    let frames = export.frames.take().map_or(Vec::new(), |frames| frames.0);
    if frames.is_empty() {
        let message =
            "it has no `frames`; export at least one frame, as JSON (Array) or JSON (Hash)";
        return Err(fail(&message));
    }
    // Each tag is looked for among the frames' names.
    let comparisons = export.meta.frame_tags.len() as u64 * frames.len() as u64;
    loader.spend(ReadCost::Descriptions, comparisons, path)?;

    if let Some(found) = find_picture(path, export.meta.image.as_deref(), loader) {
        sheet.image = Some(loader.picture(&found)?);
        sheet.files.push(found);
    } else {
        let expected = path.with_extension("png");
        let name = expected.display();
        let remark =
            format!("its picture is missing, so plain shapes are drawn; save it as {name}");
        loader.warnings.push(fail(&remark).to_string());
        loader.sources.push(expected.clone());
        sheet.files.push(expected);
    }
    for (index, frame) in frames.iter().enumerate() {
        let in_frame = |error| fail(&format!("frame {index}: {error}"));
        let frame = sprite_frame(frame, sheet.image.as_deref()).map_err(in_frame)?;
        sheet.frames.push(frame);
    }
    let names: Vec<&str> = frames.iter().map(|frame| frame.filename.as_str()).collect();
    add_tags(&export, &names, sheet).map_err(|(tag, error)| fail(&format!("tag `{tag}`: {error}")))
}

/// `names` are the frames'. An error comes with the name of its tag.
fn add_tags(
    export: &Export,
    names: &[&str],
    sheet: &mut Sheet,
) -> Result<(), (String, SheetError)> {
    let mut source_tags = Vec::new();
    for tag in &export.meta.frame_tags {
        let clip = clip(tag).map_err(|error| (tag.name.clone(), error))?;
        source_tags.push((tag.name.clone(), clip));
    }
    sheet.tags = tags::in_export(source_tags, names);
    let last = names.len() - 1;
    for &(ref name, Clip { from, to, .. }) in &sheet.tags {
        if to as usize > last {
            return Err((
                name.clone(),
                SheetError::TagOutsideFrames { from, to, last },
            ));
        }
    }

    let index_by_name: HashMap<&str, u32> = names.iter().copied().zip(0..).collect();
    for (name, listed) in &export.animations {
        let mut indices = Vec::new();
        for frame in listed {
            let Some(index) = index_by_name.get(frame.as_str()) else {
                let unknown = UnknownName::new("frame", frame, names.iter().copied().take(20));
                return Err((name.clone(), unknown.into()));
            };
            indices.push(*index);
        }
        if !indices.is_empty() {
            tags::add_list(name, &indices, sheet);
        }
    }
    if sheet.tags.is_empty() {
        for (name, indices) in tags::by_names(names) {
            tags::add_list(name, &indices, sheet);
        }
    }
    Ok(())
}

/// The picture that the JSON names, or else one with the JSON's own name.
fn find_picture(json: &Path, named: Option<&str>, loader: &mut Loader) -> Option<PathBuf> {
    let stem = json.file_stem()?.to_string_lossy();
    let own_names = image::EXTENSIONS.map(|extension| format!("{stem}.{extension}"));
    let mut candidates = named.into_iter().chain(own_names.iter().map(|own| &**own));
    candidates.find_map(|name| loader.locate_nearby(&files::folder_of(json), name))
}

fn sprite_frame(frame: &JsonFrame, picture: Option<&RgbaImage>) -> Result<SpriteFrame, SheetError> {
    let corner = frame.frame.corner();
    let size = frame.frame.size();
    // TexturePacker gives a rotated frame's size as it is shown, not as it is stored.
    let far = corner + if frame.rotated { size.yx() } else { size };
    image::check_size(far.as_uvec2())?;
    if corner.min(size).min_element() < 0.0
        || picture.is_some_and(|picture| far.cmpgt(picture.size.as_vec2()).any())
    {
        return Err(SheetError::OutsideImage);
    }
    // Going by centres makes inner padding, which `frame` includes, fall evenly outside.
    let mut shift = match (frame.sprite_source_size, frame.source_size) {
        (Some(trimmed), Some(whole)) => {
            (trimmed.corner() + (trimmed.size() - whole.size()) / 2.0) * Vec2::new(1.0, -1.0)
        }
        _ => Vec2::ZERO,
    };
    if let Some(duration) = frame.duration
        && !(1.0..=1e9).contains(&duration)
    {
        return Err(SheetError::BadDuration(duration));
    }
    let whole = frame.source_size.map_or(size, Area::size);
    let mut height = whole.y;
    if let Some(Pivot { x, y }) = frame.pivot.or(frame.anchor) {
        let pivot = Vec2::new(x, y);
        // The middle and the top left are what exporters write when no pivot was set.
        if pivot.abs().max_element() < 100.0 && pivot != Vec2::ZERO && pivot != Vec2::splat(0.5) {
            shift += (0.5 - pivot) * whole * Vec2::new(1.0, -1.0);
            height = 0.0;
        }
    }
    let seconds = frame.duration.map(|milliseconds| milliseconds / 1000.0);
    Ok(SpriteFrame {
        source: Rect::from_corners(corner, far),
        rotated: frame.rotated,
        shift,
        height,
        seconds,
    })
}

/// The clip counts the frames of the source sprite.
fn clip(tag: &Tag) -> Result<Clip, SheetError> {
    if tag.from < 0.0 || tag.from > tag.to || tag.from.fract() + tag.to.fract() != 0.0 {
        return Err(SheetError::BadRange(tag.from, tag.to));
    }
    let repeat = match &tag.repeat {
        None => Some(0),
        Some(serde_json::Value::String(text)) => text.trim().parse().ok(),
        Some(other) => other.as_f64().map(|count| count as u32),
    };
    let direction = tag.direction.as_deref().unwrap_or("forward");
    let mut known = Vec::new();
    for (ping_pong, reversed) in [(false, false), (false, true), (true, false), (true, true)] {
        let clip = Clip {
            from: tag.from as u32,
            to: tag.to as u32,
            reversed,
            ping_pong,
            repeat: repeat.ok_or(SheetError::BadRepeat)?,
        };
        if suggest::is_same_word(clip.direction(), direction) {
            return Ok(clip);
        }
        known.push(clip.direction());
    }
    Err(UnknownName::new("direction", direction, known).into())
}
