//! A map's own tiles, tile objects and image layers, ready to draw.

use std::ops::Range;
use std::sync::Arc;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::tiled::bounds::{Bounds, each_cell, upward};
use super::tiled::linked_files::LinkedFiles;
use super::tiled::model::{Layer, LayerContent, Look, PlacedTile, TiledMap};
use super::tiled::objects::Object;
use super::tiled::placement;
use super::tiled::tilesets::Tilesets;
use crate::files::error::SceneError;
use crate::import::level::BlendMode;
use crate::sim::params::sheet::RgbaImage;
use crate::sim::terrain::{Cells, TerrainShape, Wall};

/// A picture is repeated at most this often along an axis, and a tile is looked for this many cells away.
const FURTHEST: f32 = 128.0;

/// What playing a map means for drawing it.
#[derive(Default)]
pub struct Staging {
    /// One for each layer.
    pub layers: Vec<LayerStaging>,
    /// The layers from this one on are in front of the bodies.
    pub first_in_front: usize,
    pub costumes: HashMap<IVec2, TileSprite>,
    /// The cells that the map makes walls of.
    pub cells: Cells,
    pub lacks_wall_pictures: bool,
    /// The moving platforms that have no tile, which no fixed art can stand for.
    pub bare_shapes: Vec<TerrainShape>,
}

#[derive(Default)]
pub struct LayerStaging {
    pub has_walls: bool,
    /// The ids of the tiles, and the places in the list of the objects, that are not drawn with the layer.
    pub hidden_tiles: HashSet<u32>,
    pub hidden_objects: HashSet<usize>,
    pub platforms: HashMap<usize, Wall>,
}

/// A tile that is drawn on the body that is spawned in its place.
pub struct TileSprite {
    pub id: u32,
    /// As in a [`TileQuad`], but from the body.
    pub points: [Vec2; 4],
    pub look: Look,
}

impl TileSprite {
    /// What one is kept under, for a place in cells. The odd factor keeps usual places off the rounding's edges.
    pub fn key(place: Vec2) -> IVec2 {
        (place * 97.3).round().as_ivec2()
    }
}

pub struct TileArt {
    pub background: Option<Vec4>,
    /// Whether some walls would be invisible without their outlines.
    pub needs_outlines: bool,
    pub staging: Staging,
    layers: Vec<ArtLayer>,
    tilesets: Tilesets,
    bounds: Bounds,
    parallax_origin: Vec2,
    /// Pixels that a tile may reach beyond its cell.
    reach: f32,
    /// The axes along which tiles are drawn from the far end.
    backwards: BVec2,
}

struct ArtLayer {
    layer: Layer,
    /// Those that show a tile, lowest first, each with its place in the layer's list.
    objects: Vec<(usize, Object)>,
    backdrop: Option<(Arc<RgbaImage>, BVec2)>,
}

impl ArtLayer {
    fn new(
        mut layer: Layer,
        objects: Vec<Object>,
        staging: &LayerStaging,
        links: &mut LinkedFiles,
    ) -> Result<Self, SceneError> {
        let mut objects: Vec<(usize, Object)> = objects.into_iter().enumerate().collect();
        objects.retain(|(place, object)| {
            object.visible && object.tile.is_some() && !staging.hidden_objects.contains(place)
        });
        if !layer.is_in_file_order {
            objects.sort_by(|(_, a), (_, b)| a.at.y.total_cmp(&b.at.y));
        }
        // Walls must be seen where they are.
        if staging.has_walls {
            layer.look.parallax = Vec2::ONE;
        }
        if layer.look.blend == BlendMode::Other && is_shown(&layer) {
            let name = &layer.name;
            links.warn(&format!(
                "the layer `{name}` is drawn without its blend mode; only add, multiply and screen are known"
            ));
        }
        let backdrop = match layer.backdrop.as_ref().filter(|_| is_shown(&layer)) {
            Some((Some(image), repeats)) => links
                .picture(&links.folder(), image)?
                .map(|picture| (picture, *repeats)),
            _ => None,
        };
        layer.objects = Vec::new();
        Ok(Self {
            layer,
            objects,
            backdrop,
        })
    }
}

/// One picture to draw.
pub struct TileQuad<'a> {
    pub picture: &'a Arc<RgbaImage>,
    /// Its bottom left, bottom right, top right and top left, in our cells.
    pub points: [Vec2; 4],
    /// The picture's pixels at those points.
    pub pixels: [Vec2; 4],
    pub look: Look,
    /// The wall cell that it depicts.
    pub wall: Option<IVec2>,
}

/// In the order of [`TileQuad::points`], as shares of the size from the top left.
const CORNERS: [Vec2; 4] = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];

pub fn corners(area: Rect) -> [Vec2; 4] {
    CORNERS.map(|share| area.min + share * area.size())
}

impl TileArt {
    /// `None` if there is no picture to draw with.
    pub fn new(
        map: TiledMap,
        (objects, staging): (Vec<Vec<Object>>, Staging),
        (tilesets, bounds): (Tilesets, Bounds),
        links: &mut LinkedFiles,
    ) -> Result<Option<Self>, SceneError> {
        let mut layers = Vec::new();
        for ((layer, objects), own) in map.layers.into_iter().zip(objects).zip(&staging.layers) {
            layers.push(ArtLayer::new(layer, objects, own, links)?);
        }
        let shows_tiles = tilesets.pictures().next().is_some()
            && layers.iter().filter(|art| is_shown(&art.layer)).any(|art| {
                let ids = art.layer.placed_tiles(bounds.tile).map(|tile| tile.id);
                ids.chain(art.objects.iter().filter_map(|(_, object)| object.tile))
                    .any(|id| tilesets.cutout(id, 0).is_some())
            });
        let has_pictures = shows_tiles
            || !staging.costumes.is_empty() && tilesets.pictures().next().is_some()
            || layers.iter().any(|art| art.backdrop.is_some());
        Ok(has_pictures.then(|| Self {
            background: map.background,
            needs_outlines: !shows_tiles || staging.lacks_wall_pictures,
            staging,
            layers,
            reach: tilesets.reach().min(FURTHEST * bounds.tile.min_element()),
            tilesets,
            bounds,
            parallax_origin: map.parallax_origin,
            backwards: BVec2::new(
                map.render_order.starts_with("left"),
                map.render_order.ends_with("up"),
            ),
        }))
    }

    /// In the map's own pixels.
    pub fn cell(&self) -> Vec2 {
        self.bounds.tile
    }

    pub fn bare_shapes(&self) -> &[TerrainShape] {
        &self.staging.bare_shapes
    }

    pub fn depicts_wall(&self, cell: IVec2) -> bool {
        self.staging.cells.is_wall(cell)
    }

    pub fn has_sprites(&self) -> bool {
        !self.staging.costumes.is_empty()
    }

    pub fn sprite_at(&self, place: Vec2) -> Option<&TileSprite> {
        self.staging.costumes.get(&TileSprite::key(place))
    }

    pub fn sprite_quad(&self, sprite: &TileSprite, seconds: f64) -> Option<TileQuad<'_>> {
        self.quad(sprite.id, sprite.points, sprite.look, seconds)
    }

    pub fn behind_bodies(&self) -> Range<usize> {
        0..self.staging.first_in_front
    }

    pub fn in_front_of_bodies(&self) -> Range<usize> {
        self.staging.first_in_front..self.layers.len()
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Arc<RgbaImage>> {
        self.tilesets.pictures().chain(
            self.layers
                .iter()
                .filter_map(|art| Some(&art.backdrop.as_ref()?.0)),
        )
    }

    /// Visits what some layers show in a view of our cells after `seconds` of play, lowest first.
    pub fn visit<'a>(
        &'a self,
        layers: Range<usize>,
        view: Rect,
        seconds: f64,
        mut visit: impl FnMut(TileQuad<'a>),
    ) {
        let (view, arena) = (
            self.bounds.pixels(view),
            self.bounds
                .pixels(Rect::from_corners(Vec2::ZERO, self.bounds.size.as_vec2())),
        );
        let staged = self
            .layers
            .iter()
            .zip(&self.staging.layers)
            .take(layers.end)
            .skip(layers.start);
        for (art, staging) in staged.filter(|(art, _)| is_shown(&art.layer)) {
            let look = art.layer.look;
            let shift = (view.center() - self.parallax_origin) * (1.0 - look.parallax);
            let seen = view.intersect(arena);
            let window = Rect {
                min: seen.min - shift,
                max: seen.max - shift,
            };
            let place = |point: Vec2| self.bounds.place(point + shift);
            let wall_at = |point: Vec2| {
                Some(place(point).floor().as_ivec2())
                    .filter(|cell| staging.has_walls && self.staging.cells.is_wall(*cell))
            };
            if let Some((picture, repeats)) = &art.backdrop {
                let pixels = corners(Rect::from_corners(Vec2::ZERO, picture.size.as_vec2()));
                for corner in repeated(look.offset, picture.size.as_vec2(), *repeats, window) {
                    visit(TileQuad {
                        picture,
                        points: pixels.map(|point| place(corner + point)),
                        pixels,
                        look,
                        wall: None,
                    });
                }
            }
            let cell = art.layer.grid.unwrap_or(self.bounds.tile);
            self.each_tile(&art.layer, window, |PlacedTile { foot, id, opacity }| {
                let points = corners(placement::tile_area(&self.tilesets, id, cell))
                    .map(|point| place(foot + point));
                let look = look.faded(opacity);
                if let Some(quad) = self
                    .quad(id, points, look, seconds)
                    .filter(|_| !staging.hidden_tiles.contains(&id))
                {
                    visit(TileQuad {
                        wall: wall_at(foot + upward(cell) / 2.0),
                        ..quad
                    });
                }
            });
            for (number, object) in &art.objects {
                let (id, platform) = (object.tile.unwrap_or(0), staging.platforms.get(number));
                let moved = platform.map_or(Vec2::ZERO, |wall| {
                    upward(wall.motion(seconds).offset.as_vec2())
                });
                let points = corners(placement::object_area(&self.tilesets, id, object))
                    .map(|point| object.place(point) + moved);
                let covered = points
                    .into_iter()
                    .fold(Rect::EMPTY, |all, point| all.union_point(point));
                if let Some(quad) = self
                    .quad(id, points.map(place), look.faded(object.opacity), seconds)
                    .filter(|_| !covered.intersect(window).is_empty())
                {
                    visit(TileQuad {
                        wall: wall_at(object.middle()).filter(|_| platform.is_none()),
                        ..quad
                    });
                }
            }
        }
    }

    /// A tile, drawn at these points.
    pub fn quad(
        &self,
        id: u32,
        points: [Vec2; 4],
        look: Look,
        seconds: f64,
    ) -> Option<TileQuad<'_>> {
        let cutout = self.tilesets.cutout(id, (seconds * 1e3).round() as u64)?;
        let pixels = CORNERS
            .map(|share| cutout.area.min + cutout.area.size() * placement::unflip(share, id));
        Some(TileQuad {
            picture: cutout.picture,
            points,
            pixels,
            look,
            wall: None,
        })
    }

    /// Visits each tile that may reach into `window`, in the map's order.
    fn each_tile(&self, layer: &Layer, window: Rect, mut visit: impl FnMut(PlacedTile)) {
        let window = window.inflate(self.reach + self.bounds.tile.max_element());
        let tile_at = |pixels: Vec2| {
            ((pixels - layer.look.offset) / self.bounds.tile)
                .floor()
                .as_ivec2()
        };
        let (low, high) = (tile_at(window.min), tile_at(window.max));
        for chunk in &layer.chunks {
            let from = low.saturating_sub(chunk.first).max(IVec2::ZERO);
            let to = high
                .saturating_sub(chunk.first)
                .min(chunk.size.as_ivec2() - 1);
            for inner in
                (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| IVec2::new(x, y)))
            {
                let inner = IVec2::select(self.backwards, from + to - inner, inner);
                let id = chunk.ids[(inner.y * chunk.size.x as i32 + inner.x) as usize];
                if id != 0 {
                    visit(PlacedTile {
                        foot: layer.foot(chunk.first.saturating_add(inner), self.bounds.tile),
                        id,
                        opacity: 1.0,
                    });
                }
            }
        }
        layer
            .loose_tiles
            .iter()
            .copied()
            .filter(|tile| window.contains(tile.foot))
            .for_each(visit);
    }
}

pub fn is_shown(layer: &Layer) -> bool {
    layer.look.tint.w > 0.0 && layer.content != LayerContent::OnlyValues
}

/// The top left of each copy of a picture that is needed to fill `window`.
fn repeated(offset: Vec2, size: Vec2, repeats: BVec2, window: Rect) -> impl Iterator<Item = Vec2> {
    let first = Vec2::select(
        repeats,
        offset + ((window.min - offset) / size).floor() * size,
        offset,
    );
    let count = ((window.max - first) / size)
        .ceil()
        .min(Vec2::splat(FURTHEST));
    let copies = URect {
        min: UVec2::ZERO,
        max: Vec2::select(repeats, count, Vec2::ONE).as_uvec2(),
    };
    each_cell(copies).map(move |copy| first + copy.as_vec2() * size)
}
