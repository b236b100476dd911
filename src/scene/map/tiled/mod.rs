//! Tiled maps. [`tmx`] and [`json`] read the two syntaxes into one [`model`].

pub mod art;
mod data;
mod json;
mod model;
mod tmx;

use std::path::Path;

use bevy::math::I64Vec2;
use bevy::prelude::*;

use self::model::{Layer, Object, Outline, TILE_ID, TiledMap};
use super::{Map, check_size};
use crate::scene::error::SceneError;
use crate::scene::files;
use crate::scene::sheet::Notes;
use crate::sim::arena::{Cells, Start};
use crate::sim::suggest;

pub fn read(path: &Path, wall_layers: Option<&[&str]>, notes: &mut Notes) -> Result<Map, SceneError> {
    let fail = |message: String| SceneError::new(path.display(), message);
    let text = files::read_text(path)?.0;
    let mut map = if is_xml(&text) || text.trim().is_empty() && files::has_extension(path, &["tmx"]) {
        tmx::map(&text, path)
    } else {
        json::map(&text, path)
    }?;
    let bounds = Bounds::of(&map).map_err(fail)?;
    let tilesets = art::tilesets(std::mem::take(&mut map.tilesets), path, notes);
    let mut shaped: Vec<u32> = tilesets
        .iter()
        .flat_map(|(set, _)| set.shaped.iter().map(|id| set.first_id.saturating_add(*id)))
        .collect();
    shaped.sort_unstable();

    let mut cells = Cells::new(bounds.size);
    let chosen = choose(&map.layers, wall_layers)
        .map_err(|message| SceneError { layers: map.layer_names(), ..fail(message) })?;
    for &index in &chosen {
        for remark in add_walls(&map.layers[index], &bounds, &shaped, &mut cells) {
            notes.warnings.push(format!(
                "{}: the wall layer `{}` {remark}",
                path.display(),
                map.layers[index].name
            ));
        }
    }
    let start = start(&map.layers, &bounds).map(|position| Start { position, heading: None });
    let tiles = art::TileArt::new(map, &chosen, &bounds, tilesets, notes);
    Ok(Map { cells, cell: Some(bounds.tile), start, tiles })
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// The part of Tiled's plane that becomes the arena. Tiled's y points down, and ours up.
pub struct Bounds {
    first: IVec2,
    size: UVec2,
    tile: Vec2,
}

impl Bounds {
    fn of(map: &TiledMap) -> Result<Self, String> {
        let tiles = map.layers.iter().flat_map(Layer::tiles).map(|(at, _)| at.as_i64vec2());
        // An infinite map's declared size means nothing, so it is as large as its tiles.
        let used = map.infinite.then(|| {
            tiles.fold((I64Vec2::MAX, I64Vec2::MIN), |(low, high), at| (low.min(at), high.max(at + 1)))
        });
        let (low, high) =
            used.filter(|(low, high)| low.x < high.x).unwrap_or((I64Vec2::ZERO, map.size.as_i64vec2()));
        let size = check_size((high - low).x as u64, (high - low).y as u64)?;
        Ok(Self { first: low.as_ivec2(), size, tile: map.tile })
    }

    /// From Tiled's pixels to our cells.
    fn place(&self, pixels: Vec2) -> Vec2 {
        let cells = pixels / self.tile - self.first.as_vec2();
        Vec2::new(cells.x, self.size.y as f32 - cells.y)
    }

    fn cell(&self, tiled: IVec2) -> Option<UVec2> {
        let cell = tiled.wrapping_sub(self.first).as_uvec2();
        cell.cmplt(self.size).all().then(|| UVec2::new(cell.x, self.size.y - 1 - cell.y))
    }
}

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase)
}

/// The indices of the wall layers.
fn choose(layers: &[Layer], names: Option<&[&str]>) -> Result<Vec<usize>, String> {
    let matching = |wanted: &dyn Fn(&Layer) -> bool| -> Vec<usize> {
        (0..layers.len()).filter(|&index| wanted(&layers[index])).collect()
    };
    let all = || layers.iter().map(|layer| layer.name.as_str());
    if let Some(names) = names {
        let named = |name: &&str| {
            let exact = matching(&|layer| layer.names().any(|own| own == *name));
            let found = if exact.is_empty() {
                matching(&|layer| layer.names().any(|own| own.to_lowercase() == name.to_lowercase()))
            } else {
                exact
            };
            if found.is_empty() { Err(suggest::unknown("layer", name, all())) } else { Ok(found) }
        };
        return names.iter().map(named).collect::<Result<Vec<_>, _>>().map(|found| found.concat());
    }

    let sounds_solid = |name: &str| {
        let is_denied = words(name)
            .any(|word| ["no", "non", "not"].contains(&word.as_str()) || word.starts_with("nonsolid"));
        let lower = name.to_lowercase().replace("wallpaper", "");
        !is_denied && ["wall", "collision", "collide", "solid"].iter().any(|stem| lower.contains(stem))
    };
    let (solid, tiled) =
        (matching(&|layer| layer.names().any(sounds_solid)), matching(&|layer| layer.has_tiles));
    match (solid.is_empty(), tiled.len()) {
        (false, _) => Ok(solid),
        (true, 1) => Ok(tiled),
        (true, _) => Err(format!(
            "which layers are the walls? The layers are: {}. Name them in [arena] as `wall_layers = [\"...\"]`, \
             or with `--set arena.wall_layers=NAME`",
            all().collect::<Vec<_>>().join(", ")
        )),
    }
}

/// Returns remarks on what could not be read exactly.
fn add_walls(layer: &Layer, bounds: &Bounds, shaped: &[u32], cells: &mut Cells) -> Vec<&'static str> {
    let mut remarks = Vec::new();
    let shift = (layer.offset / bounds.tile).round();
    if layer.has_tiles && shift * bounds.tile != layer.offset {
        remarks.push("is offset by part of a tile; its walls go to the nearest cells");
    }
    let mut has_shaped_tiles = false;
    for (at, id) in layer.tiles() {
        has_shaped_tiles |= shaped.binary_search(&(id & TILE_ID)).is_ok();
        bounds.cell(at.saturating_add(shift.as_ivec2())).into_iter().for_each(|cell| cells.set(cell, true));
    }
    if has_shaped_tiles {
        remarks.push("has tiles with collision shapes, which are not read; each such tile is a whole wall");
    }

    let (rectangles, others): (Vec<&Object>, Vec<&Object>) =
        layer.objects.iter().partition(|object| object.outline == Outline::Rectangle);
    if !others.is_empty() {
        remarks.push("has ellipses, polygons, lines, points or rotated shapes, which are not read; draw those walls as tiles or upright rectangles");
    }
    let mut is_off_grid = false;
    for object in rectangles {
        let area = Rect::from_corners(
            bounds.place(layer.offset + object.corner),
            bounds.place(layer.offset + object.corner + object.size),
        );
        is_off_grid |= area.min != area.min.round() || area.max != area.max.round();
        // A rectangle thinner than a cell still blocks the cell that its middle is in.
        let middle = area.center().floor();
        let (low, high) = (
            area.min.round().min(middle).as_uvec2(),
            area.max.round().max(middle + 1.0).as_uvec2().min(bounds.size),
        );
        (low.y..high.y)
            .for_each(|row| (low.x..high.x).for_each(|column| cells.set(UVec2::new(column, row), true)));
    }
    if is_off_grid {
        remarks.push("has rectangles off the tile grid; they go to the nearest cells");
    }
    remarks
}

/// How strongly a name says "start here", lower being stronger. `Player Start` does; `enemy spawn` does not.
fn start_rank(name: &str) -> Option<usize> {
    const WORDS: [&str; 3] = ["start", "player", "spawn"];
    let letters: String = words(name).collect();
    let rest = WORDS
        .iter()
        .chain(&["point", "position", "s"])
        .fold(letters.clone(), |rest, word| rest.replace(word, ""));
    WORDS.iter().position(|word| letters.contains(word)).filter(|_| rest.is_empty())
}

fn start(layers: &[Layer], bounds: &Bounds) -> Option<Vec2> {
    let middle = |layer: &Layer, object: &Object| layer.offset + object.corner + object.size / 2.0;
    let objects = layers.iter().flat_map(|layer| layer.objects.iter().map(move |object| (layer, object)));
    let by_object = objects.filter_map(|(layer, object)| {
        Some((start_rank(&object.name).or(start_rank(&object.class))?, middle(layer, object)))
    });
    let by_layer = layers.iter().filter_map(|layer| {
        let rank = start_rank(&layer.name)? + 3;
        let first_tile =
            || layer.tiles().next().map(|(at, _)| layer.offset + (at.as_vec2() + 0.5) * bounds.tile);
        Some((rank, layer.objects.first().map(|object| middle(layer, object)).or_else(first_tile)?))
    });
    by_object
        .chain(by_layer)
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, pixels)| bounds.place(pixels))
        .filter(|start| start.is_finite())
}
