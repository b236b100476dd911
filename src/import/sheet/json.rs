//! The JSON that Aseprite and TexturePacker export beside a picture.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use thiserror::Error;

use super::tags;
use crate::files;
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::image;
use crate::import::image::ImageError;
use crate::import::loader::Loader;
use crate::sim::params::sheet::{Clip, RgbaImage, Sheet, SpriteFrame};
use crate::sim::params::suggest::{self, UnknownName};

/// Of the largest thing that one object of the JSON is read into, with its share of a growing list.
const OBJECT_BYTES: u64 = 640;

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
    /// Its layout for PixiJS names the frames of each.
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
    let fail = |message: String| SceneError::new(path.display(), message);
    let text = loader.read_text(path)?;
    loader
        .budget
        .spend_on_json(&text, OBJECT_BYTES)
        .map_err(|over| over.in_file(path))?;
    let Export {
        frames,
        textures,
        animations,
        meta,
    } = serde_json::from_str(&text).map_err(|error| {
        SceneError::from_json(path.display(), &error, "Aseprite or TexturePacker")
    })?;
    image::check_size(meta.size.size().as_uvec2())
        .map_err(|error| SceneError::new(path.display(), error))?;
    if textures.len() > 1 {
        loader.warnings.push(
            fail("only the first of its pictures is read; pack the frames into one".to_owned())
                .to_string(),
        );
    }
    let (frames, picture) = textures
        .into_iter()
        .next()
        .map_or((frames, meta.image), |first| {
            (Some(first.frames), first.image)
        });
    let Some(Frames(frames)) = frames.filter(|frames| !frames.0.is_empty()) else {
        return Err(fail(
            "it has no `frames`; export at least one frame, as JSON (Array) or JSON (Hash)"
                .to_owned(),
        ));
    };
    // Each tag is looked for among the frames' names.
    let comparisons = meta.frame_tags.len() as u64 * frames.len() as u64;
    loader
        .budget
        .spend(ReadCost::Descriptions, comparisons)
        .map_err(|over| over.in_file(path))?;
    match find_picture(path, picture.as_deref(), loader) {
        Some(found) => {
            sheet.image = Some(loader.picture(&found)?);
            sheet.files.push(found);
        }
        None => {
            let twin = path.with_extension("png");
            let remark = format!(
                "its picture is missing, so plain shapes are drawn; save it as {}",
                twin.display()
            );
            loader.warnings.push(fail(remark).to_string());
            loader.sources.push(twin.clone());
            sheet.files.push(twin);
        }
    }
    for (index, frame) in frames.iter().enumerate() {
        sheet.frames.push(
            sprite_frame(frame, sheet.image.as_deref())
                .map_err(|message| fail(format!("frame {index}: {message}")))?,
        );
    }

    let in_tag = |name: &str, error: SheetError| fail(format!("tag `{name}`: {error}"));
    let of_source = meta.frame_tags.iter().map(|tag| {
        Ok((
            tag.name.clone(),
            clip(tag).map_err(|error| in_tag(&tag.name, error))?,
        ))
    });
    let names: Vec<&str> = frames.iter().map(|frame| frame.filename.as_str()).collect();
    sheet.tags = tags::in_export(of_source.collect::<Result<_, SceneError>>()?, &names);
    if let Some((name, clip)) = sheet
        .tags
        .iter()
        .find(|(_, clip)| clip.to as usize >= names.len())
    {
        return Err(in_tag(
            name,
            SheetError::TagOutsideFrames {
                from: clip.from,
                to: clip.to,
                last: names.len() - 1,
            },
        ));
    }
    let places: HashMap<&str, u32> = names.iter().copied().zip(0..).collect();
    for (name, listed) in animations
        .into_iter()
        .filter(|(_, listed)| !listed.is_empty())
    {
        let place = |frame: &String| {
            places.get(frame.as_str()).copied().ok_or_else(|| {
                in_tag(
                    &name,
                    UnknownName::new("frame", frame, names.iter().copied().take(20)).into(),
                )
            })
        };
        let clip = tags::of_list(
            &listed
                .iter()
                .map(place)
                .collect::<Result<Vec<u32>, SceneError>>()?,
            &mut sheet.frames,
        );
        sheet.tags.push((name, clip));
    }
    Ok(())
}

/// The one that it names, or else a picture with the JSON's own name.
fn find_picture(json: &Path, named: Option<&str>, loader: &mut Loader) -> Option<PathBuf> {
    let stem = json.file_stem()?.to_string_lossy();
    let twins = image::EXTENSIONS.map(|extension| format!("{stem}.{extension}"));
    let mut candidates = named.into_iter().chain(twins.iter().map(String::as_str));
    candidates.find_map(|name| loader.locate_nearby(&files::folder_of(json), name))
}

fn sprite_frame(frame: &JsonFrame, picture: Option<&RgbaImage>) -> Result<SpriteFrame, SheetError> {
    let (corner, size) = (frame.frame.corner(), frame.frame.size());
    // TexturePacker gives a rotated frame's size as it is shown, not as it is stored.
    let far = corner + if frame.rotated { size.yx() } else { size };
    image::check_size(far.as_uvec2())?;
    if corner.min(size).min_element() < 0.0
        || picture.is_some_and(|picture| far.cmpgt(picture.size.as_vec2()).any())
    {
        return Err(SheetError::OutsideImage);
    }
    // Going by centres makes inner padding, which `frame` includes, fall evenly outside.
    let shift = match (frame.sprite_source_size, frame.source_size) {
        (Some(trimmed), Some(whole)) => {
            (trimmed.corner() + (trimmed.size() - whole.size()) / 2.0) * Vec2::new(1.0, -1.0)
        }
        _ => Vec2::ZERO,
    };
    if let Some(duration) = frame
        .duration
        .filter(|duration| !(1.0..=1e9).contains(duration))
    {
        return Err(SheetError::BadDuration(duration));
    }
    let whole = frame.source_size.map_or(size, Area::size);
    // The middle and the top left are what exporters write when no pivot was set.
    let pivot = frame
        .pivot
        .or(frame.anchor)
        .map(|pivot| Vec2::new(pivot.x, pivot.y));
    let pivot = pivot.filter(|pivot| {
        pivot.abs().max_element() < 100.0 && ![Vec2::ZERO, Vec2::splat(0.5)].contains(pivot)
    });
    let (shift, height) = pivot.map_or((shift, whole.y), |pivot| {
        (shift + (0.5 - pivot) * whole * Vec2::new(1.0, -1.0), 0.0)
    });
    let seconds = frame.duration.map(|milliseconds| milliseconds / 1000.0);
    Ok(SpriteFrame {
        source: Rect::from_corners(corner, far),
        rotated: frame.rotated,
        shift,
        height,
        seconds,
    })
}

/// Its frames are those of the source sprite.
fn clip(tag: &Tag) -> Result<Clip, SheetError> {
    if tag.from < 0.0 || tag.from > tag.to || tag.from.fract() + tag.to.fract() != 0.0 {
        return Err(SheetError::BadRange(tag.from, tag.to));
    }
    let repeat = match &tag.repeat {
        None => Some(0),
        Some(serde_json::Value::String(text)) => text.trim().parse().ok(),
        Some(other) => other.as_f64().map(|count| count as u32),
    };
    let repeat = repeat.ok_or(SheetError::BadRepeat)?;
    let plain = Clip {
        from: tag.from as u32,
        to: tag.to as u32,
        repeat,
        ..default()
    };
    let clips = [(false, false), (false, true), (true, false), (true, true)].map(
        |(ping_pong, reversed)| Clip {
            ping_pong,
            reversed,
            ..plain
        },
    );
    let direction = tag.direction.as_deref().unwrap_or("forward");
    let found = clips
        .into_iter()
        .find(|clip| suggest::is_same_word(clip.direction(), direction));
    found.ok_or_else(|| {
        UnknownName::new("direction", direction, clips.map(|clip| clip.direction())).into()
    })
}
