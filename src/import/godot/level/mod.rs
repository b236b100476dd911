//! Makes a [`Level`] of a scene's nodes.

mod bodies;
mod cells;
mod motion;
mod placement;
mod shapes;
mod sprites;
mod tile_layers;
mod tileset;

use bevy::math::I64Vec2;
use bevy::prelude::*;

use self::bodies::{Item, Things};
use self::motion::Motions;
use self::placement::Placement;
use super::error::GodotError;
use super::player::find_player;
use super::project::{Projects, Reader};
use super::tree::Tree;
use crate::files::error::SceneError;
use crate::import::level::{
    Bounds, Layer, Level, LinkedFiles, MapError, Object, Physics, ShapeForm, check_cell, extent_of,
};
use crate::sim::body::Shape;

/// Godot has no ceiling, so the arena leaves this many cells to jump in over all that it holds.
const HEADROOM: f32 = 6.0;
/// An area that is longer than this many cells, such as a pit, does not stretch the arena.
const LONGEST_AREA: f32 = 16.0;
/// What one collision shape counts for, in tiles.
const TILES_A_SHAPE: usize = 4;

pub fn read(projects: &mut Projects, links: &mut LinkedFiles) -> Result<Level, SceneError> {
    let path = links.path;
    let reader = &mut projects.reader(links)?;
    let mut tree = Tree::read(reader)?;
    cells::place_scenes(&mut tree, reader)?;
    let motions = Motions::read(&mut tree, reader)?;
    let player = find_player(&tree);
    let items = Things::new(&tree, &motions, player, reader).gather()?;
    let mut layers = in_layers(items, reader)?;
    let bounds = bounds_of(&layers).ok_or_else(|| GodotError::NoLevel.in_file(path))?;
    let bounds = bounds.map_err(|error| error.in_file(path))?;
    for layer in layers.iter_mut().filter(|layer| !layer.is_tile_layer) {
        layer.cell = bounds.cell;
    }
    Ok(Level {
        bounds,
        layers,
        background: Some(reader.project.settings.background()),
        pictures: links.pictures(),
        has_own_origin: true,
        ..default()
    })
}

/// The objects between two layers of tiles share a layer.
fn in_layers(items: Vec<Item>, reader: &Reader) -> Result<Vec<Layer>, SceneError> {
    let mut layers: Vec<Layer> = Vec::new();
    for item in items {
        let objects = match item {
            Item::Tiles(layer) => {
                layers.push(*layer);
                continue;
            }
            Item::Objects(objects) => objects,
        };
        let mut layer = match layers.pop_if(|last| !last.is_tile_layer) {
            Some(last) => last,
            None => Layer {
                name: "Sprites".to_owned(),
                draws_in_list_order: true,
                ..default()
            },
        };
        for object in objects {
            let add = |budget: &_| layer.add_object(object, budget);
            reader.links.with_budget(add)?;
        }
        layers.push(layer);
    }
    Ok(layers)
}

/// `None` if the scene has nothing to stand on or to touch.
fn bounds_of(layers: &[Layer]) -> Option<Result<Bounds, MapError>> {
    let objects = || layers.iter().flat_map(|layer| &layer.objects);
    let solid_tiles = |layer: &&Layer| -> u32 {
        let solid = layer
            .palette
            .values()
            .filter(|own| !own.tile.shapes.is_empty());
        solid.map(|own| own.count).sum()
    };
    let tiled = || layers.iter().filter(|layer| layer.is_tile_layer);
    let cell = match tiled().rev().max_by_key(solid_tiles) {
        Some(layer) => layer.cell,
        None => Vec2::splat(cell_without_tiles(objects())),
    };
    let mut corners = Vec::new();
    for (layer, chunk) in tiled().flat_map(|own| own.chunks.iter().map(move |chunk| (own, chunk))) {
        let cells = [chunk.first, chunk.first + chunk.size.as_ivec2()];
        corners.extend(cells.map(|at| at.as_vec2() * layer.cell + layer.look.offset));
    }
    let (walls, others): (Vec<&Object>, Vec<&Object>) = objects()
        .filter(|object| !object.class.is_empty())
        .partition(|object| {
            object
                .body
                .as_ref()
                .is_some_and(|own| own.physics.is_solid())
        });
    corners.extend(walls.iter().flat_map(|wall| reach_of(wall)));
    let is_small = |area: &Rect| area.size().cmple(LONGEST_AREA * cell).all();
    let small = others.iter().filter(|object| is_small(&object.extent()));
    let things: Vec<Vec2> = small.flat_map(|object| reach_of(object)).collect();
    if corners.is_empty() {
        corners.clone_from(&things);
    }
    let area = Some(extent_of(corners)).filter(|area| area.min.cmple(area.max).all())?;
    // A thing that is parked far away is not in play.
    let near = area.inflate(area.size().max_element().max(4.0 * LONGEST_AREA * cell.x));
    let things = things.into_iter().filter(|point| near.contains(*point));
    Some(around(
        things.fold(area, |area, point| area.union_point(point)),
        cell,
    ))
}

/// The corners of the area that an object covers. An endless wall counts with one point.
fn reach_of(object: &Object) -> Vec<Vec2> {
    let colliders = object.body.iter().flat_map(|body| body.colliders.iter());
    let areas = colliders.map(|shape| match shapes::is_endless(shape) {
        true => Rect::from_center_size(shape.origin, Vec2::splat(2.0)),
        false => shape.extent(),
    });
    let marker = object.body.is_none().then(|| object.shape.extent());
    let corners: Vec<Vec2> = areas
        .chain(marker)
        .flat_map(|own| [own.min, own.max])
        .collect();
    let whole = extent_of(corners.iter().copied());
    let stops = object.properties.offsets().iter();
    corners
        .into_iter()
        .chain(stops.flat_map(|stop| [whole.min + stop, whole.max + stop]))
        .collect()
}

/// A power of two that is about the player's height.
fn cell_without_tiles<'a>(mut objects: impl Iterator<Item = &'a Object>) -> f32 {
    let is_player = |object: &&Object| object.physics() == Some(Physics::Player);
    let height = objects
        .find(is_player)
        .map_or(40.0, |player| player.extent().height());
    (((0.6 * height) as u32).clamp(4, 256)).next_power_of_two() as f32
}

fn around(area: Rect, cell: Vec2) -> Result<Bounds, MapError> {
    let cell = check_cell(cell.x.into(), cell.y.into())?;
    let in_cells = |point: Vec2| -> I64Vec2 { point.as_ivec2().as_i64vec2() };
    let low = in_cells((area.min / cell).floor() - Vec2::Y * HEADROOM);
    Bounds::between(low, in_cells((area.max / cell).ceil()).max(low + 1), cell)
}

/// Roughly how much there is to stand on, in tiles.
pub fn terrain_amount(tree: &Tree) -> usize {
    let placements = Placement::of_all(tree);
    let in_world = tree
        .indices()
        .filter(|index| placements[*index].is_in_world);
    let amount = |index: usize| {
        let node = &tree.nodes[index];
        let shapes = node
            .children
            .values()
            .filter(|own| shapes::is_shape(&tree.nodes[**own]));
        match node.class() {
            "StaticBody2D" | "AnimatableBody2D" => TILES_A_SHAPE * shapes.count(),
            _ if node.is_tile_map() => cells::rough_count(node),
            _ => 0,
        }
    };
    in_world.map(amount).sum()
}

/// A body's circle, or else the box round its shapes.
pub fn shape_of(
    tree: &Tree,
    body: usize,
    reader: &mut Reader,
) -> Result<Option<Shape>, SceneError> {
    let colliders = shapes::of_body(tree, &Placement::of_all(tree), body, reader)?;
    let corners = colliders.iter().map(|own| own.shape.extent());
    let size = extent_of(corners.flat_map(|area| [area.min, area.max])).size();
    let size = (size * 1000.0).round() / 1000.0;
    let is_round = matches!(&colliders[..], [only] if only.shape.form == ShapeForm::Ellipse);
    let shape = match is_round {
        true => Shape::circle(colliders[0].shape.area.half_size().min_element()),
        false => Shape::upright_box(size),
    };
    let fits = size.cmpge(Vec2::splat(0.2)).all() && size.cmple(Vec2::splat(1e4)).all();
    Ok(fits.then_some(shape))
}
