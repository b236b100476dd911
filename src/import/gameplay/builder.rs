//! Goes through a map's layers, and makes of each tile and object what it has been cast as.

use std::collections::BTreeSet;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::Drawing;
use super::casting::{Casting, Feature};
use super::colliders::{self, Collider};
use super::joining;
use super::routes::{MapRoute, Routes};
use super::start::{Marking, StartMark};
use super::terrain::{MapTerrain, Mould};
use super::wall_layers::Solidity;
use crate::import::art;
use crate::import::art::{LayerStaging, Staging, TileSprite};
use crate::import::level::error::MapError;
use crate::import::map::MapSpawn;
use crate::import::roles::naming_conventions;
use crate::import::roles::{Block, Meaning};
use crate::import::tiled::bounds::upward;
use crate::import::tiled::model::{LayerContent, Look};
use crate::import::tiled::objects::Object;
use crate::import::tiled::placement;
use crate::sim::limits::MAX_TERRAIN_SHAPES;
use crate::sim::terrain::TerrainShape;

/// Cells a second, for a platform that gives no speed.
const USUAL_SPEED: f32 = 2.0;

pub struct BuiltLevel {
    pub features: Vec<Feature>,
    pub names: HashSet<String>,
    pub terrain: MapTerrain,
    pub spawns: Vec<MapSpawn>,
    pub starts: Vec<StartMark>,
    pub staging: Staging,
    /// The names of platforms that sound as if they moved, and have nowhere to go.
    pub stranded: BTreeSet<String>,
}

struct LevelBuilder<'a> {
    drawing: &'a Drawing<'a>,
    routes: Routes<'a>,
    casting: Casting<'a>,
    /// The objects' fixed shapes, which are welded to each other at the end.
    shapes: Vec<(Collider, Meaning)>,
    level: BuiltLevel,
}

/// What every tile of one id in a layer makes.
struct TileRecipe {
    meaning: Meaning,
    block: Rect,
    moulds: Vec<Mould>,
    start: Option<StartMark>,
}

fn has_shape(meaning: &Meaning) -> bool {
    meaning.is_solid() || meaning.is_area() || *meaning == Meaning::Block(Block::OneWay)
}

/// Whether a body or the player takes its place.
fn is_replaced(meaning: &Meaning) -> bool {
    matches!(
        meaning,
        Meaning::Spawn(_) | Meaning::Block(Block::Hidden | Block::Start)
    )
}

pub fn build<'a>(
    drawing: &'a Drawing<'a>,
    casting: Casting<'a>,
    solidities: &[Solidity],
) -> Result<BuiltLevel, MapError> {
    let (features, names, spawns, starts, staging, stranded) = default();
    let level = BuiltLevel {
        features,
        names,
        terrain: MapTerrain::new(drawing.bounds),
        spawns,
        starts,
        staging,
        stranded,
    };
    let routes = Routes::new(drawing.objects, drawing.bounds);
    let mut builder = LevelBuilder {
        drawing,
        routes,
        casting,
        shapes: Vec::new(),
        level,
    };
    builder.add_layers(solidities)?;
    Ok(BuiltLevel {
        features: builder.casting.features,
        names: builder.casting.names_seen,
        ..builder.level
    })
}

impl<'a> LevelBuilder<'a> {
    fn add_layers(&mut self, solidities: &[Solidity]) -> Result<(), MapError> {
        for (index, solidity) in solidities.iter().copied().enumerate() {
            let mut staging = LayerStaging::default();
            if self.drawing.layers[index].content != LayerContent::OnlyArt {
                self.add_tiles(index, solidity, &mut staging)?;
                for place in 0..self.drawing.objects[index].len() {
                    self.add_object(index, place, solidity, &mut staging)?;
                }
            }
            self.level.staging.layers.push(staging);
        }
        joining::weld(
            self.shapes.iter_mut().map(|(shape, _)| shape),
            self.drawing.bounds.tile,
        );
        for (shape, meaning) in &self.shapes {
            Mould::new(shape).map_or(Ok(()), |mould| {
                self.level.terrain.add(&mould, Vec2::ZERO, meaning)
            })?;
        }
        self.level.terrain.join();
        Ok(())
    }

    fn recipes(&mut self, index: usize, solidity: Solidity) -> HashMap<u32, TileRecipe> {
        let Drawing {
            layers,
            tilesets,
            bounds,
            used,
            ..
        } = self.drawing;
        let (layer, mut drafts) = (&layers[index], Vec::new());
        let cell = layer.grid.unwrap_or(bounds.tile);
        for (&id, &count) in &used[index] {
            let feature = self.casting.tile((layer, solidity), tilesets, id, count);
            let (meaning, block) = (
                feature.meaning.clone(),
                colliders::tile_block(tilesets, id, cell),
            );
            let start = StartMark::of(feature, Marking::Tile, block, index);
            let shapes = match meaning {
                Meaning::Block(Block::SlopeUp | Block::SlopeDown) => vec![Collider::rect(block)],
                _ if has_shape(&meaning) => {
                    self.fit_for(&meaning, colliders::of_tile(tilesets, id, cell))
                }
                _ => Vec::new(),
            };
            drafts.push((
                id,
                TileRecipe {
                    meaning,
                    block,
                    moulds: Vec::new(),
                    start,
                },
                shapes,
            ));
        }
        joining::weld(drafts.iter_mut().flat_map(|(.., shapes)| shapes), cell);
        let finish = |(id, recipe, shapes): (u32, TileRecipe, Vec<Collider>)| {
            (
                id,
                TileRecipe {
                    moulds: shapes.iter().filter_map(Mould::new).collect(),
                    ..recipe
                },
            )
        };
        drafts.into_iter().map(finish).collect()
    }

    /// A zone needs an area, though it may be drawn as a point or a line.
    fn fit_for(&self, meaning: &Meaning, shapes: Vec<Collider>) -> Vec<Collider> {
        let width = self.drawing.bounds.tile.min_element() / 2.0;
        if meaning.is_area() {
            shapes
                .into_iter()
                .flat_map(|shape| shape.with_area(width))
                .collect()
        } else {
            shapes
        }
    }

    fn add_tiles(
        &mut self,
        index: usize,
        solidity: Solidity,
        staging: &mut LayerStaging,
    ) -> Result<(), MapError> {
        let Drawing {
            layers,
            tilesets,
            bounds,
            used,
            ..
        } = self.drawing;
        let (layer, mut recipes) = (&layers[index], self.recipes(index, solidity));
        for (&id, TileRecipe { meaning, .. }) in &recipes {
            staging.has_walls |= meaning.is_solid();
            staging
                .hidden_tiles
                .extend(is_replaced(meaning).then_some(id));
            self.level.staging.lacks_wall_pictures |=
                meaning.is_solid() && art::is_shown(layer) && tilesets.cutout(id, 0).is_none();
        }
        recipes.retain(|_, recipe| recipe.meaning != Meaning::FLOOR || recipe.start.is_some());
        if recipes.is_empty() {
            return Ok(());
        }
        // Counted ahead, so that too many are refused before any is made.
        let corners = |(id, recipe): (&u32, &TileRecipe)| {
            recipe
                .moulds
                .iter()
                .map(Mould::loose_corners)
                .sum::<usize>()
                * used[index][id] as usize
        };
        self.level
            .terrain
            .spend(recipes.iter().map(corners).sum())?;
        for (id, recipe) in &recipes {
            let shapes = recipe.moulds.len().max(1) as u64;
            self.level
                .terrain
                .spend_on_tiles(shapes * u64::from(used[index][id]))?;
        }
        for tile in layer.placed_tiles(bounds.tile) {
            let Some(TileRecipe {
                meaning,
                block,
                moulds,
                start,
            }) = recipes.get_mut(&tile.id)
            else {
                continue;
            };
            let foot = bounds.point(tile.foot);
            if meaning.is_solid() {
                self.level.terrain.note_wall_tile(Rect {
                    min: foot + block.min,
                    max: foot + block.max,
                })?;
            }
            moulds
                .iter()
                .try_for_each(|mould| self.level.terrain.add(mould, foot, meaning))?;
            if let Some(mut mark) = start.take() {
                mark.area = Rect::from_corners(
                    tile.foot + upward(block.min),
                    tile.foot + upward(block.max),
                );
                self.level.starts.push(mark);
            }
            if is_replaced(meaning) {
                let area =
                    placement::tile_area(tilesets, tile.id, layer.grid.unwrap_or(bounds.tile));
                let picture = (
                    tile.id,
                    art::corners(area).map(|corner| tile.foot + corner),
                    layer.look,
                );
                self.add_body(meaning, foot + block.center(), None, Some(picture))?;
            }
        }
        Ok(())
    }

    fn add_object(
        &mut self,
        index: usize,
        place: usize,
        solidity: Solidity,
        staging: &mut LayerStaging,
    ) -> Result<(), MapError> {
        let Drawing {
            layers,
            objects,
            tilesets,
            bounds,
            ..
        } = self.drawing;
        let (layer, object): (_, &'a Object) = (&layers[index], &objects[index][place]);
        if self.routes.is_track(object) {
            return Ok(());
        }
        let points = self.routes.points_of(object);
        self.level.terrain.spend(points.len())?;
        let route = self.routes.of(object, points);
        let feature = self
            .casting
            .object((layer, solidity), object, route.is_some());
        let meaning = feature.meaning.clone();
        self.level.starts.extend(StartMark::of(
            feature,
            Marking::Object,
            StartMark::area_of(object),
            index,
        ));

        if is_replaced(&meaning) {
            staging.hidden_objects.insert(place);
            let corners = |id: u32| {
                art::corners(placement::object_area(tilesets, id, object))
                    .map(|corner| object.place(corner))
            };
            let picture = object
                .tile
                .map(|id| (id, corners(id), layer.look.faded(object.opacity)));
            let route = route.or_else(|| MapRoute::across(object, bounds));
            return self.add_body(
                &meaning,
                bounds.point(object.extent().center()),
                route,
                picture,
            );
        }
        if !has_shape(&meaning) {
            return Ok(());
        }
        staging.has_walls |= meaning.is_solid();
        let shapes = colliders::of_object(tilesets, object)
            .into_iter()
            .map(|shape| shape.mapped(|point| bounds.point(point)));
        let shapes = self.fit_for(&meaning, shapes.collect());
        // Counted as they come, since a template may give any number of objects a large polygon.
        self.level
            .terrain
            .spend(shapes.iter().map(|shape| shape.points.len()).sum())?;
        let Some(route) = route.filter(|_| !meaning.is_area()) else {
            let names = [object.name.as_str(), &object.class, &layer.name].into_iter();
            self.level.stranded.extend(
                names
                    .filter(|name| {
                        !meaning.is_area()
                            && naming_conventions::has_word(name, "moving elevator lift")
                    })
                    .take(1)
                    .map(str::to_owned),
            );
            self.shapes
                .extend(shapes.into_iter().map(|shape| (shape, meaning.clone())));
            return Ok(());
        };
        for outline in shapes
            .iter()
            .filter(|shape| Mould::new(shape).is_some())
            .filter_map(Collider::outline)
        {
            self.level.terrain.spend(route.corners())?;
            meaning.shape(outline, &mut self.level.terrain.pieces);
            if let Some(TerrainShape::Wall(wall)) = self.level.terrain.pieces.last_mut() {
                route.drive(wall, USUAL_SPEED * bounds.tile.x);
                staging.platforms.insert(place, wall.clone());
                self.level.staging.bare_shapes.extend(
                    object
                        .tile
                        .is_none()
                        .then(|| TerrainShape::Wall(wall.clone())),
                );
            }
        }
        Ok(())
    }

    /// `picture` is a tile, with its corners in Tiled's pixels.
    fn add_body(
        &mut self,
        meaning: &Meaning,
        at: Vec2,
        route: Option<MapRoute>,
        picture: Option<(u32, [Vec2; 4], Look)>,
    ) -> Result<(), MapError> {
        let bounds = self.drawing.bounds;
        if let Some((id, corners, look)) = picture
            .filter(|(.., look)| look.tint.w > 0.0 && *meaning != Meaning::Block(Block::Start))
        {
            let points = corners.map(|corner| bounds.place(corner) - at / bounds.tile);
            self.level.staging.costumes.insert(
                TileSprite::key(at / bounds.tile),
                TileSprite { id, points, look },
            );
        }
        if let Meaning::Spawn(kind) = meaning
            && at.is_finite()
        {
            self.level.spawns.push(MapSpawn {
                kind: kind.clone(),
                at,
                route: route.map(|route| route.patrol()),
            });
        }
        if self
            .level
            .spawns
            .len()
            .max(self.level.staging.costumes.len())
            > MAX_TERRAIN_SHAPES
        {
            Err(MapError::TooManyMarks)
        } else {
            Ok(())
        }
    }
}
