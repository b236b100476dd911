//! One tile of a `TileSet`: its picture, its physics polygons and its custom data.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use bevy::math::Affine2;
use bevy::prelude::*;
use tscn::Value;

use super::cells::{TileKey, tile_size};
use super::shapes::{self, BodyShape, CORNER_WEIGHT};
use super::sprites::{self, FRAME_WEIGHT};
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::godot::project::Reader;
use crate::import::godot::text::{Record, ValueExt};
use crate::import::level::properties::PropertyValue;
use crate::import::level::{Cutout, Flip, Tile, TileFrame, TileId};
use crate::sim::params::suggest::shortened;

/// A tile's number is its column, plus this for each row.
const NUMBERS_A_ROW: u32 = 1000;

/// All its lengths count from the middle of its cell, in the tile map's own pixels.
pub struct AtlasTile {
    /// With its picture, and no shapes or properties yet.
    pub tile: Tile,
    /// Where its picture is drawn.
    pub area: Rect,
    /// Each polygon, with the physics layers that it is on.
    pub polygons: Vec<(u32, BodyShape)>,
    pub custom_data: Vec<(String, PropertyValue)>,
}

impl AtlasTile {
    /// `None` if the set has no such tile, or has a scene in its place.
    pub fn read(
        set: &Record,
        key: TileKey,
        reader: &mut Reader,
    ) -> Result<Option<Self>, SceneError> {
        let source = reader.resource_at(set, &format!("sources/{}", key.source))?;
        let [column, row] = key.atlas;
        let in_atlas = format!("{column}:{row}/");
        let own = format!("{in_atlas}{}/", key.alternative());
        let exists = |source: &Record| source.get(own.trim_end_matches('/')).is_some();
        let Some(source) = source.filter(exists) else {
            return Ok(None);
        };
        reader.spend(
            ReadCost::Descriptions,
            CORNER_WEIGHT * source.under(&own).count(),
        )?;
        let is_on = |name: &str| source.is_on(&format!("{own}{name}"));
        let flip = key.flip();
        let (size, frames) = frames(&source, key, &in_atlas, reader)?;
        let tile = Tile {
            id: Some(TileId {
                tileset: shortened(&name_of(&source, key)).into(),
                number: u32::from(row) * NUMBERS_A_ROW + u32::from(column),
            }),
            // An alternative's own flips turn its picture, and not its polygons.
            flip: Flip {
                mirrors: flip.mirrors ^ BVec2::new(is_on("flip_h"), is_on("flip_v")),
                swaps_axes: flip.swaps_axes ^ is_on("transpose"),
            },
            size: source.find("texture").map(|_| size),
            cutout: frames.first().and_then(|frame| frame.cutout.clone()),
            animation: if frames.len() > 1 {
                frames.into()
            } else {
                Arc::default()
            },
            ..default()
        };
        let middle = -source
            .vector(&format!("{own}texture_origin"))
            .unwrap_or_default();
        let size = if tile.size.is_some() {
            size
        } else {
            tile_size(set)
        };
        let polygons = polygons(set, &source, &own, flip);
        let corners = polygons.iter().map(|(_, own)| own.shape.points().len());
        reader.spend(
            ReadCost::Descriptions,
            CORNER_WEIGHT * corners.sum::<usize>(),
        )?;
        Ok(Some(Self {
            area: Rect::from_center_size(
                middle,
                if tile.flip.swaps_axes {
                    size.yx()
                } else {
                    size
                },
            ),
            polygons,
            custom_data: custom_data(set, &source, &own),
            tile,
        }))
    }
}

/// The name of the source's picture.
fn name_of(source: &Record, key: TileKey) -> String {
    let path = source.find("texture").and_then(|(link, file)| {
        let path = file.sections[file.section_of(link)?].field("path")?;
        Some(Path::new(path).file_stem()?.to_string_lossy().into_owned())
    });
    path.unwrap_or_else(|| format!("source {}", key.source))
}

/// The size of a tile's picture, and its frames. Most have one.
fn frames(
    source: &Record,
    key: TileKey,
    in_atlas: &str,
    reader: &mut Reader,
) -> Result<(Vec2, Vec<TileFrame>), SceneError> {
    let own = |name: &str| source.get(&format!("{in_atlas}{name}"));
    let gap = source.vector("separation").unwrap_or_default();
    let step = source
        .vector("texture_region_size")
        .unwrap_or(Vec2::splat(16.0))
        + gap;
    let cells = own("size_in_atlas")
        .and_then(Value::vector)
        .unwrap_or(Vec2::ONE);
    let size = (cells * step - gap).clamp(Vec2::ONE, Vec2::splat(1e5));
    let stride = cells
        + own("animation_separation")
            .and_then(Value::vector)
            .unwrap_or_default();
    let columns = own("animation_columns")
        .and_then(Value::number)
        .filter(|own| *own >= 1.0);
    let speed = own("animation_speed")
        .and_then(Value::number)
        .unwrap_or(1.0);
    let first = Vec2::from(key.atlas.map(f32::from));
    let margins = source.vector("margins").unwrap_or_default();
    let picture = sprites::texture(reader, source.find("texture"))?;
    let cutout = |frame: f32| -> Option<Cutout> {
        let place = columns.map_or(Vec2::X * frame, |own| {
            Vec2::new(frame % own, (frame / own).floor())
        });
        let corner = margins + (first + place * stride) * step;
        Some(sprites::part_of(
            picture.clone()?,
            Some(Rect::from_corners(corner, corner + size)),
        ))
    };
    let duration = |frame: usize| own(&format!("animation_frame_{frame}/duration"))?.number();
    let mut frames: Vec<TileFrame> = Vec::new();
    while let Some(seconds) = duration(frames.len()).or(frames.is_empty().then_some(1.0)) {
        reader.spend(ReadCost::Descriptions, FRAME_WEIGHT)?;
        let start = frames.last().map_or(0, |frame| frame.end);
        frames.push(TileFrame {
            cutout: cutout(frames.len() as f32),
            end: start.saturating_add((1e3 * seconds / speed) as u64),
        });
    }
    Ok((size, frames))
}

fn polygons(set: &Record, source: &Record, own: &str, flip: Flip) -> Vec<(u32, BodyShape)> {
    let signs = Vec2::select(flip.mirrors, Vec2::NEG_ONE, Vec2::ONE);
    let axes = if flip.swaps_axes {
        [Vec2::Y, Vec2::X]
    } else {
        Vec2::AXES
    };
    let turn = Affine2::from_cols(axes[0] * signs, axes[1] * signs, Vec2::ZERO);
    let prefix = format!("{own}physics_layer_");
    let found = source.under(&prefix).filter_map(|(key, points, _)| {
        let polygon = key.strip_suffix("/points")?;
        let (layer, _) = polygon.split_once('/')?;
        let points = Some(points.points()).filter(|points| points.len() > 2)?;
        let shape = BodyShape {
            shape: shapes::polygon(turn, &points),
            is_one_way: source.is_on(&format!("{prefix}{polygon}/one_way")),
        };
        Some((
            set.bits(&format!("physics_layer_{layer}/collision_layer"))
                .unwrap_or(1),
            shape,
        ))
    });
    found.collect()
}

/// Only switches and texts can give a tile a role.
fn custom_data(set: &Record, source: &Record, own: &str) -> Vec<(String, PropertyValue)> {
    let prefix = format!("{own}custom_data_");
    let mut names = BTreeSet::new();
    let found = source.under(&prefix).filter_map(|(layer, value, _)| {
        let name = set.text(&format!("custom_data_layer_{layer}/name"))?;
        let is_on = value.flag().filter(|is_on| *is_on).map(|_| "true");
        let text = value.text().or(is_on).filter(|_| names.insert(name))?;
        Some((shortened(name), PropertyValue::Text(shortened(text))))
    });
    found.collect()
}
