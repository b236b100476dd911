//! Textures, and the pictures of `Sprite2D` and `AnimatedSprite2D` nodes.

use std::rc::Rc;
use std::sync::Arc;

use bevy::math::Affine2;
use bevy::prelude::*;
use tscn::Value;

use super::placement::{Placement, placed};
use crate::files;
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::godot::project::Reader;
use crate::import::godot::text::{Record, TextFile, ValueExt};
use crate::import::godot::tree::Node;
use crate::import::image;
use crate::import::level::{Cutout, Object, ShapeForm, Tile, TileFrame, moved};

/// An atlas may be cut from another atlas, this many deep.
const DEEPEST_ATLAS: u32 = 4;
/// What the read budget counts for a frame.
pub const FRAME_WEIGHT: usize = 48;

pub fn is_sprite(node: &Node) -> bool {
    matches!(node.class(), "Sprite2D" | "AnimatedSprite2D")
}

/// `None` for a texture that is no picture of ours, such as a gradient or an SVG file.
pub fn texture(
    reader: &mut Reader,
    link: Option<(&Value, &Rc<TextFile>)>,
) -> Result<Option<Cutout>, SceneError> {
    nested_texture(reader, link, DEEPEST_ATLAS)
}

fn nested_texture(
    reader: &mut Reader,
    link: Option<(&Value, &Rc<TextFile>)>,
    depth: u32,
) -> Result<Option<Cutout>, SceneError> {
    let Some((link, file)) = link.filter(|_| depth > 0) else {
        return Ok(None);
    };
    if let Some(path) = reader.linked_path(link, file)
        && !files::has_extension(&path, &["tres"])
    {
        if !image::is_picture_file(&path) {
            return Ok(None);
        }
        let picture = reader.links.picture_at(path, None)?;
        return Ok(picture.map(|picture| Cutout::new(picture, Vec2::ZERO, Vec2::ZERO)));
    }
    let Some(resource) = reader.resource(link, file)? else {
        return Ok(None);
    };
    let inner = resource.find("atlas").or(resource.find("diffuse_texture"));
    let region = resource.get("region").and_then(Value::rect);
    Ok(nested_texture(reader, inner, depth - 1)?.map(|whole| part_of(whole, region)))
}

pub fn part_of(mut whole: Cutout, region: Option<Rect>) -> Cutout {
    if let Some(region) = region.filter(|region| !region.is_empty()) {
        whole.area = moved(region, whole.area.min);
    }
    whole
}

/// `None` if it is hidden, or has no picture.
pub fn object(
    node: &Node,
    placement: Placement,
    reader: &mut Reader,
) -> Result<Option<Object>, SceneError> {
    let record = &node.record;
    let opacity = placement.tint.w * record.color("self_modulate").w;
    if opacity == 0.0 {
        return Ok(None);
    }
    let mut tile = match node.class() {
        "Sprite2D" => still(record, reader)?,
        _ => animated(record, reader)?,
    };
    let Some(size) = tile.cutout.as_ref().map(|cutout| cutout.area.size()) else {
        return Ok(None);
    };
    tile.size = Some(size);
    tile.flip.mirrors = BVec2::new(record.is_on("flip_h"), record.is_on("flip_v"));
    let corner = if record.is_off("centered") {
        Vec2::ZERO
    } else {
        -size / 2.0
    };
    let corner = corner + record.vector("offset").unwrap_or_default();
    let area = Rect::from_corners(corner, corner + size);
    Ok(pictured(tile, area, placement.transform, opacity))
}

/// A tile that is drawn over a local area.
pub fn pictured(mut tile: Tile, area: Rect, transform: Affine2, opacity: f32) -> Option<Object> {
    let (shape, is_mirrored) = placed(transform, ShapeForm::Rectangle, area);
    tile.flip.mirrors.y ^= is_mirrored;
    let size = shape.extent().size();
    (size.is_finite() && size.min_element() > 0.0).then(|| Object {
        shape,
        tile: Some(Arc::new(tile)),
        opacity,
        ..default()
    })
}

fn still(record: &Record, reader: &mut Reader) -> Result<Tile, SceneError> {
    let region = record
        .get("region_rect")
        .filter(|_| record.is_on("region_enabled"));
    let cutout = texture(reader, record.find("texture"))?.map(|whole| {
        let sheet = part_of(whole, region.and_then(Value::rect));
        let count = |key: &str| record.number(key).unwrap_or(1.0).max(1.0).floor();
        let grid = Vec2::new(count("hframes"), count("vframes"));
        let frame = record.number("frame").unwrap_or(0.0);
        let size = sheet.area.size() / grid;
        let corner = Vec2::new(frame % grid.x, (frame / grid.x).floor()) * size;
        part_of(sheet, Some(Rect::from_corners(corner, corner + size)))
    });
    Ok(Tile {
        cutout,
        ..default()
    })
}

fn animated(record: &Record, reader: &mut Reader) -> Result<Tile, SceneError> {
    let frames = reader
        .resource_at(record, "sprite_frames")?
        .unwrap_or_default();
    let Some((animations, file)) = frames.find("animations") else {
        return Ok(Tile::default());
    };
    let animations = animations.items();
    reader.spend(ReadCost::Descriptions, animations.len())?;
    let wanted = record
        .text("autoplay")
        .or(record.text("animation"))
        .unwrap_or("default");
    let is_wanted = |own: &&Value| own.entry("name").and_then(Value::text) == Some(wanted);
    let Some(animation) = animations.iter().find(is_wanted).or(animations.first()) else {
        return Ok(Tile::default());
    };
    let speed = animation
        .entry("speed")
        .and_then(Value::number)
        .unwrap_or(5.0);
    let listed = animation.entry("frames").map_or(&[][..], Value::items);
    reader.spend(ReadCost::Descriptions, FRAME_WEIGHT * listed.len())?;
    let mut frames = Vec::new();
    let mut end: u64 = 0;
    for frame in listed {
        let length = frame
            .entry("duration")
            .and_then(Value::number)
            .unwrap_or(1.0);
        end = end.saturating_add((1e3 * length / speed) as u64);
        let cutout = texture(reader, frame.entry("texture").map(|link| (link, file)))?;
        frames.push(TileFrame { cutout, end });
    }
    Ok(Tile {
        cutout: frames.first().and_then(|frame| frame.cutout.clone()),
        animation: frames.into(),
        ..default()
    })
}
