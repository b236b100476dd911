//! A level's own tiles, tile objects and image layers, ready to draw.

use std::ops::Range;
use std::sync::Arc;

use bevy::math::FloatOrd;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::level::{
    Backdrop, BlendMode, Layer, Level, Look, PlacedTile, Tile, each_cell, extent_of, flip_y, moved,
};
use crate::sim::params::sheet::RgbaImage;
use crate::sim::terrain::{Cells, TerrainShape, Travel};

/// A picture is repeated at most this often along an axis.
const MOST_REPEATS: f32 = 128.0;
/// A large tile is looked for at most this many cells outside the view.
const FURTHEST_REACH: f32 = 128.0;

/// What the way that a level plays means for drawing it.
#[derive(Default)]
pub struct ArtPlan {
    /// One for each layer.
    pub layers: Vec<LayerPlan>,
    /// The layers from this one on are in front of the bodies.
    pub first_in_front: usize,
    /// By [`TileSprite::key`].
    pub sprites: HashMap<IVec2, TileSprite>,
    /// The wall cells that the art stands for.
    pub depicted_walls: Cells,
    /// Some wall tiles are meant to be seen, and their picture is missing.
    pub lacks_wall_pictures: bool,
    /// The walls, platforms and zones that no picture shows.
    pub bare_shapes: Vec<TerrainShape>,
}

#[derive(Default)]
pub struct LayerPlan {
    pub has_walls: bool,
    /// The numbers of the tiles that a body takes the place of.
    pub hidden_tiles: HashSet<u32>,
    /// The indices of the objects that a body takes the place of.
    pub hidden_objects: HashSet<usize>,
    /// How the objects that move do so, by their indices.
    pub travels: HashMap<usize, Travel>,
    /// The numbers of the tiles, and the indices of the objects, that vanish as a door opens.
    pub door_tiles: HashSet<u32>,
    pub door_objects: HashSet<usize>,
}

impl LayerPlan {
    /// Makes one object vanish, move or open with another.
    pub fn treat_alike(&mut self, model: usize, object: usize) {
        for set in [&mut self.hidden_objects, &mut self.door_objects] {
            if set.contains(&model) {
                set.insert(object);
            }
        }
        if let Some(travel) = self.travels.get(&model).cloned() {
            self.travels.insert(object, travel);
        }
    }
}

/// A tile that is drawn on the body that is spawned in its place.
pub struct TileSprite {
    pub tile: Arc<Tile>,
    /// As in a [`TileQuad`], but relative to the body.
    pub points: [Vec2; 4],
    pub look: Look,
}

impl TileSprite {
    /// The key for a place in cells. The odd factor keeps usual places away from a rounding tie.
    pub fn key(place: Vec2) -> IVec2 {
        (place * 97.3).round().as_ivec2()
    }
}

/// One picture to draw.
pub struct TileQuad<'a> {
    pub picture: &'a Arc<RgbaImage>,
    /// Its bottom left, bottom right, top right and top left, in arena cells.
    pub points: [Vec2; 4],
    /// The picture's pixels at those points.
    pub pixels: [Vec2; 4],
    pub look: Look,
    /// The wall cell that it depicts.
    pub wall: Option<IVec2>,
    pub is_door: bool,
}

impl<'a> TileQuad<'a> {
    fn new(tile: &'a Tile, points: [Vec2; 4], look: Look, seconds: f64) -> Option<Self> {
        let cutout = tile.cutout_at((seconds * 1e3).round() as u64)?;
        let pixel = |share| cutout.area.min + cutout.area.size() * tile.flip.undo(share);
        Some(Self {
            picture: &cutout.picture,
            points,
            pixels: Tile::CORNERS.map(pixel),
            look,
            wall: None,
            is_door: false,
        })
    }
}

pub struct TileArt {
    pub background: Option<Vec4>,
    /// Whether some walls would be invisible without their outlines.
    pub needs_outlines: bool,
    plan: ArtPlan,
    level: Arc<Level>,
    /// One for each of the level's layers.
    layers: Vec<ArtLayer>,
}

struct ArtLayer {
    look: Look,
    /// The indices of the objects that show a tile, lowest first.
    objects: Vec<usize>,
    /// The most pixels that a tile reaches from the corner that it stands on.
    reach: f32,
}

impl ArtLayer {
    fn new(layer: &Layer, plan: &LayerPlan, remarks: &mut Vec<String>) -> Self {
        let mut objects: Vec<usize> = (0..layer.objects.len()).collect();
        objects.retain(|index| {
            layer.objects[*index].is_pictured() && !plan.hidden_objects.contains(index)
        });
        if !layer.draws_in_list_order {
            objects.sort_by_cached_key(|index| FloatOrd(layer.objects[*index].shape.origin.y));
        }
        let mut look = layer.look;
        // Walls must be seen where they are.
        if plan.has_walls {
            look.parallax = Vec2::ONE;
        }
        if look.blend == BlendMode::Other && layer.is_shown() {
            remarks.push(format!(
                "the layer `{}` is drawn without its blend mode; only add, multiply and screen \
                 are known",
                layer.name
            ));
        }
        let areas = layer.tiles().map(|tile| tile.area_in_cell(layer.cell));
        let reaches = areas.map(|area| area.max.max(-area.min).max_element());
        let reach = reaches.fold(0.0, f32::max);
        Self {
            reach: reach.min(FURTHEST_REACH * layer.cell.min_element()),
            look,
            objects,
        }
    }

    fn shows_tiles(&self, layer: &Layer) -> bool {
        layer.is_shown() && (!self.objects.is_empty() || layer.tiles().any(Tile::has_picture))
    }

    /// Visits each tile that may reach into `window`, in the order that they cover each other.
    fn each_tile(
        &self,
        layer: &Layer,
        window: Rect,
        backwards: BVec2,
        mut visit: impl FnMut(PlacedTile),
    ) {
        let window = window.inflate(self.reach + layer.cell.max_element());
        let cell_at = |pixels: Vec2| {
            ((pixels - layer.look.offset) / layer.cell)
                .floor()
                .as_ivec2()
        };
        for chunk in &layer.chunks {
            let size = chunk.size.as_ivec2();
            let from = cell_at(window.min)
                .saturating_sub(chunk.first)
                .max(IVec2::ZERO);
            let to = cell_at(window.max)
                .saturating_sub(chunk.first)
                .min(size - 1);
            for y in from.y..=to.y {
                for forwards in (from.x..=to.x).map(|x| IVec2::new(x, y)) {
                    let inner = IVec2::select(backwards, from + to - forwards, forwards);
                    let number = chunk.numbers[(inner.y * size.x + inner.x) as usize];
                    if number != 0 {
                        visit(layer.tile_in_cell(chunk.first.saturating_add(inner), number));
                    }
                }
            }
        }
        let loose = layer.loose_tiles.iter().copied();
        loose
            .filter(|tile| window.contains(tile.foot))
            .for_each(visit);
    }
}

impl TileArt {
    /// `None` if there is no picture to draw with.
    pub fn new(level: Arc<Level>, plan: ArtPlan, remarks: &mut Vec<String>) -> Option<Self> {
        let planned = level.layers.iter().zip(&plan.layers);
        let layers: Vec<_> = planned
            .map(|(layer, plan)| ArtLayer::new(layer, plan, remarks))
            .collect();
        let shows_tiles = layers
            .iter()
            .zip(&level.layers)
            .any(|(art, layer)| art.shows_tiles(layer));
        let shows_sprites = !plan.sprites.is_empty() && !level.pictures.is_empty();
        let shows_backdrop = level.layers.iter().any(|layer| backdrop(layer).is_some());
        (shows_tiles || shows_sprites || shows_backdrop).then_some(Self {
            background: level.background,
            needs_outlines: !shows_tiles || plan.lacks_wall_pictures,
            plan,
            level,
            layers,
        })
    }

    /// The size of a cell in the map's own pixels.
    pub fn cell(&self) -> Vec2 {
        self.level.bounds.cell
    }

    /// The terrain that no picture shows, in the map's own pixels.
    pub fn bare_shapes(&self) -> &[TerrainShape] {
        &self.plan.bare_shapes
    }

    pub fn depicts_wall(&self, cell: IVec2) -> bool {
        self.plan.depicted_walls.is_wall(cell)
    }

    pub fn has_sprites(&self) -> bool {
        !self.plan.sprites.is_empty()
    }

    /// The tile for a body that is spawned at this place, in cells.
    pub fn sprite_at(&self, place: Vec2) -> Option<&TileSprite> {
        self.plan.sprites.get(&TileSprite::key(place))
    }

    pub fn sprite_quad<'a>(&self, sprite: &'a TileSprite, seconds: f64) -> Option<TileQuad<'a>> {
        TileQuad::new(&sprite.tile, sprite.points, sprite.look, seconds)
    }

    pub fn behind_bodies(&self) -> Range<usize> {
        0..self.plan.first_in_front
    }

    pub fn in_front_of_bodies(&self) -> Range<usize> {
        self.plan.first_in_front..self.layers.len()
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Arc<RgbaImage>> {
        self.level.pictures.iter()
    }

    /// Visits what some layers show in a view of arena cells after `seconds` of play, lowest first.
    pub fn visit<'a>(
        &'a self,
        layers: Range<usize>,
        view: Rect,
        seconds: f64,
        mut visit: impl FnMut(TileQuad<'a>),
    ) {
        let bounds = self.level.bounds;
        let view = bounds.to_level_rect(view);
        let arena = bounds.to_level_rect(Rect::from_corners(Vec2::ZERO, bounds.size.as_vec2()));
        for index in layers.filter(|index| self.level.layers[*index].is_shown()) {
            let (layer, art, plan) = (
                &self.level.layers[index],
                &self.layers[index],
                &self.plan.layers[index],
            );
            let (look, cell) = (art.look, layer.cell);
            let shift = (view.center() - self.level.parallax_origin) * (1.0 - look.parallax);
            let window = moved(view.intersect(arena), -shift);
            let place = |point: Vec2| bounds.to_cells(point + shift);
            let wall_at = |point: Vec2| {
                let cell = place(point).floor().as_ivec2();
                (plan.has_walls && self.depicts_wall(cell)).then_some(cell)
            };
            if let Some((picture, repeats)) = backdrop(layer) {
                let pixels = Tile::corners(Rect::from_corners(Vec2::ZERO, picture.size.as_vec2()));
                for corner in repeated(look.offset, picture.size.as_vec2(), repeats, window) {
                    visit(TileQuad {
                        picture,
                        points: pixels.map(|point| place(corner + point)),
                        pixels,
                        look,
                        wall: None,
                        is_door: false,
                    });
                }
            }
            art.each_tile(layer, window, self.level.draws_backwards, |placed| {
                let tile = &layer.palette[&placed.number].tile;
                let points = tile.corners_in_cell(placed.foot, cell).map(place);
                if !plan.hidden_tiles.contains(&placed.number)
                    && let Some(quad) =
                        TileQuad::new(tile, points, look.faded(placed.opacity), seconds)
                {
                    let wall = wall_at(placed.foot + flip_y(cell) / 2.0);
                    let is_door = plan.door_tiles.contains(&placed.number);
                    visit(TileQuad {
                        wall,
                        is_door,
                        ..quad
                    });
                }
            });
            for index in &art.objects {
                let object = &layer.objects[*index];
                let Some(tile) = &object.tile else { continue };
                let (travelled, wall) = match plan.travels.get(index) {
                    Some(travel) => (flip_y(travel.motion(seconds).offset.as_vec2()), None),
                    None => (Vec2::ZERO, wall_at(object.shape.middle())),
                };
                let points = object.tile_corners(tile).map(|point| point + travelled);
                let look = look.faded(object.opacity);
                if !extent_of(points).intersect(window).is_empty()
                    && let Some(quad) = TileQuad::new(tile, points.map(place), look, seconds)
                {
                    let is_door = plan.door_objects.contains(index);
                    visit(TileQuad {
                        wall,
                        is_door,
                        ..quad
                    });
                }
            }
        }
    }
}

fn backdrop(layer: &Layer) -> Option<(&Arc<RgbaImage>, BVec2)> {
    let Backdrop { picture, repeats } = layer.backdrop.as_ref()?;
    Some((picture.as_ref()?, *repeats))
}

/// The top left of each copy of a picture that is needed to fill `window`.
fn repeated(offset: Vec2, size: Vec2, repeats: BVec2, window: Rect) -> impl Iterator<Item = Vec2> {
    let first_in_window = offset + ((window.min - offset) / size).floor() * size;
    let first = Vec2::select(repeats, first_in_window, offset);
    let needed = ((window.max - first) / size).ceil();
    let count = Vec2::select(repeats, needed.min(Vec2::splat(MOST_REPEATS)), Vec2::ONE);
    let copies = URect::from_corners(UVec2::ZERO, count.as_uvec2());
    each_cell(copies).map(move |copy| first + copy.as_vec2() * size)
}
