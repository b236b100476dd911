//! Goes through a level's layers, and makes of each tile and object what it means.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use super::colliders::{self, Collider};
use super::joining;
use super::map::{MapOptions, MapSpawn};
use super::pictured::PicturedCells;
use super::report::Member;
use super::role_resolver::RoleResolver;
use super::routes::{MapRoute, Routes};
use super::start::{MarkedBy, StartMark};
use super::terrain::{ColliderTemplate, MapTerrain};
use super::wall_layers::Solidity;
use super::wiring::Wiring;
use crate::import::art::{ArtPlan, LayerPlan, TileSprite};
use crate::import::level::{
    Layer, LayerContent, Level, MapError, Object, PaletteEntry, flip_y, moved,
};
use crate::import::roles::legend::USUAL_SPEED;
use crate::import::roles::naming_conventions::has_word;
use crate::import::roles::{Block, LegendEntry, Meaning, Role};
use crate::sim::limits::MAX_TERRAIN_SHAPES;

pub struct LevelBuilder<'a> {
    pub resolver: RoleResolver<'a>,
    pub terrain: MapTerrain,
    pub spawns: Vec<MapSpawn>,
    pub starts: Vec<StartMark>,
    pub art: ArtPlan,
    /// The names of platforms that sound as if they moved, and have nowhere to go.
    pub unmoving_platforms: BTreeSet<String>,
    level: &'a Level,
    routes: Routes<'a>,
    /// These are welded to each other at the end.
    fixed_shapes: Vec<FixedShape>,
    /// The indices of the moving shapes that a picture goes along with.
    pictured_movers: BTreeSet<usize>,
    wiring: Wiring,
}

/// A collider of an object that does not move.
struct FixedShape {
    collider: Collider,
    entry: LegendEntry,
    has_own_picture: bool,
    /// It was not drawn by hand, so it needs no welding.
    is_exact: bool,
}

/// What every tile of one number in a layer makes.
struct TileRecipe {
    entry: LegendEntry,
    count: u32,
    block: Rect,
    colliders: Vec<Collider>,
    /// The colliders, once they are welded.
    templates: Vec<ColliderTemplate>,
    start: Option<StartMark>,
}

impl<'a> LevelBuilder<'a> {
    /// `solidities` has an entry for each layer.
    pub fn build(
        level: &'a Level,
        solidities: &[Solidity],
        options: &'a MapOptions,
    ) -> Result<Self, MapError> {
        let mut builder = Self {
            resolver: RoleResolver::new(options),
            terrain: MapTerrain::new(level.bounds),
            spawns: Vec::new(),
            starts: Vec::new(),
            art: ArtPlan::default(),
            unmoving_platforms: BTreeSet::new(),
            level,
            routes: Routes::new(level),
            fixed_shapes: Vec::new(),
            pictured_movers: BTreeSet::new(),
            wiring: Wiring::default(),
        };
        for (layer, solidity) in level.layers.iter().zip(solidities) {
            let mut plan = LayerPlan::default();
            if layer.content != LayerContent::OnlyArt {
                builder.add_tiles(layer, *solidity, &mut plan)?;
                for index in 0..layer.objects.len() {
                    builder.add_object(layer, index, *solidity, &mut plan)?;
                }
            }
            builder.art.layers.push(plan);
        }
        builder.finish_terrain()?;
        Ok(builder)
    }

    /// The index of the layer that is being added.
    fn layer_index(&self) -> usize {
        self.art.layers.len()
    }

    /// Adds the objects' fixed shapes, and tells the art which of them no picture shows.
    fn finish_terrain(&mut self) -> Result<(), MapError> {
        let drawn = self.fixed_shapes.iter_mut().filter(|own| !own.is_exact);
        joining::weld(drawn.map(|own| &mut own.collider), self.level.bounds.cell);
        let pictured = OnceCell::new();
        let mut bare = MapTerrain::new(self.level.bounds);
        for shape in &self.fixed_shapes {
            let Some(template) = ColliderTemplate::new(&shape.collider) else {
                continue;
            };
            self.terrain.add(&template, Vec2::ZERO, &shape.entry)?;
            if !shape.has_own_picture
                && let Some(pictured) = pictured.get_or_init(|| PicturedCells::of(self.level))
                && shape.is_bare(pictured)
            {
                bare.add(&template, Vec2::ZERO, &shape.entry)?;
            }
        }
        self.terrain.join();
        self.wiring.connect(&mut self.terrain.shapes);
        // No fixed art can stand for a shape that moves.
        for (index, shape) in self.terrain.shapes.iter().enumerate() {
            if shape.travel().is_moving() && !self.pictured_movers.contains(&index) {
                self.art.bare_shapes.push(shape.clone());
            }
        }
        if !self.level.rooms.is_empty() {
            let bounds = self.level.bounds;
            self.terrain.fill_around(
                self.level
                    .rooms
                    .iter()
                    .map(|room| bounds.to_arena_rect(*room)),
            );
        }
        bare.join();
        self.art.bare_shapes.extend(bare.shapes);
        self.art.depicted_walls = self.terrain.cells.clone();
        for cell in bare.cells.walls() {
            self.art.depicted_walls.set(cell, false);
        }
        Ok(())
    }

    fn recipes(&mut self, layer: &Layer, solidity: Solidity) -> BTreeMap<u32, TileRecipe> {
        let layer_index = self.layer_index();
        let mut recipes = BTreeMap::new();
        for (number, PaletteEntry { tile, count }) in &layer.palette {
            let feature = self.resolver.tile(layer, solidity, tile);
            let entry = self.resolver.entry_of(&feature);
            let block = colliders::tile_block(tile, layer.cell);
            let start = StartMark::of(&feature, MarkedBy::Tile, block, layer_index);
            self.resolver
                .record(feature, Member::Tiles(layer_index, *number), *count);
            let colliders = match entry.hit_box {
                _ if !entry.meaning.has_shape() => Vec::new(),
                Some(hit_box) => vec![colliders::hit_box_of_tile(hit_box, tile, layer.cell)],
                None if entry.meaning.is_slope() => vec![Collider::rect(block)],
                None => self.fit_for(&entry.meaning, colliders::of_tile(tile, layer.cell)),
            };
            let recipe = TileRecipe {
                entry,
                count: *count,
                block,
                colliders,
                templates: Vec::new(),
                start,
            };
            recipes.insert(*number, recipe);
        }
        if !layer.tiles().any(|tile| tile.has_placed_shapes) {
            let colliders = recipes.values_mut().flat_map(|own| &mut own.colliders);
            joining::weld(colliders, layer.cell);
        }
        for recipe in recipes.values_mut() {
            let templates = recipe.colliders.iter().filter_map(ColliderTemplate::new);
            recipe.templates = templates.collect();
        }
        recipes
    }

    /// A zone needs an area, though it may be drawn as a point or a line.
    fn fit_for(&self, meaning: &Meaning, colliders: Vec<Collider>) -> Vec<Collider> {
        if !meaning.is_area() {
            return colliders;
        }
        let width = self.level.bounds.cell.min_element() / 2.0;
        let with_area = colliders.into_iter().flat_map(|own| own.with_area(width));
        with_area.collect()
    }

    fn add_tiles(
        &mut self,
        layer: &Layer,
        solidity: Solidity,
        plan: &mut LayerPlan,
    ) -> Result<(), MapError> {
        let mut recipes = self.recipes(layer, solidity);
        recipes
            .retain(|_, recipe| recipe.entry.meaning != Meaning::FLOOR || recipe.start.is_some());
        if recipes.is_empty() {
            return Ok(());
        }
        // The corners and shapes are counted ahead, so too many are refused before any is made.
        for recipe in recipes.values() {
            let corners = recipe.templates.iter().map(ColliderTemplate::loose_corners);
            let corners = corners.sum::<usize>().saturating_mul(recipe.count as usize);
            self.terrain.spend_on_corners(corners)?;
        }
        for (number, recipe) in &recipes {
            let shapes = recipe.templates.len().max(1) as u64 * u64::from(recipe.count);
            self.terrain.spend_on_tile_shapes(shapes)?;
            if recipe.entry.meaning.is_solid() {
                plan.has_walls = true;
                let has_picture = layer.palette[number].tile.has_picture();
                self.art.lacks_wall_pictures |= layer.is_shown() && !has_picture;
            }
            if recipe.entry.meaning.is_replaced_by_body() || recipe.entry.path.is_some() {
                plan.hidden_tiles.insert(*number);
            }
            if recipe.entry.meaning.is_door() {
                plan.door_tiles.insert(*number);
            }
        }

        for placed in layer.placed_tiles() {
            let Some(recipe) = recipes.get_mut(&placed.number) else {
                continue;
            };
            let TileRecipe { entry, block, .. } = &*recipe;
            let meaning = &entry.meaning;
            let foot = self.level.bounds.to_arena(placed.foot);
            if meaning.is_solid() {
                self.terrain.note_wall(moved(*block, foot))?;
            }
            for template in &recipe.templates {
                self.terrain.add(template, foot, entry)?;
            }
            if meaning.is_replaced_by_body() {
                let tile = layer.palette[&placed.number].tile.clone();
                let points = tile.corners_in_cell(placed.foot, layer.cell);
                let look = layer.look;
                let sprite = TileSprite { tile, points, look };
                let at = foot + block.center();
                let route = entry
                    .path
                    .as_ref()
                    .map(|path| MapRoute::along(path, at, None));
                self.add_body(meaning, at, route, Some(sprite))?;
            }
            if let Some(mark) = recipe.start.take() {
                let block = Rect::from_corners(flip_y(mark.area.min), flip_y(mark.area.max));
                let area = moved(block, placed.foot);
                self.starts.push(StartMark { area, ..mark });
            }
        }
        Ok(())
    }

    fn add_object(
        &mut self,
        layer: &Layer,
        index: usize,
        solidity: Solidity,
        plan: &mut LayerPlan,
    ) -> Result<(), MapError> {
        let bounds = self.level.bounds;
        let layer_index = self.layer_index();
        let object = &layer.objects[index];
        if object.is_part {
            plan.treat_alike(index.saturating_sub(1), index);
        }
        if object.is_part || self.routes.is_track(object) {
            return Ok(());
        }
        let points = self.routes.points_of(object);
        self.terrain.spend_on_corners(points.len())?;
        let route = self.routes.route_of(object, points);
        let feature = self
            .resolver
            .object(layer, solidity, object, route.as_ref());
        let entry = self.resolver.entry_of(&feature);
        let meaning = &entry.meaning;
        let area = StartMark::area_of(object);
        self.starts
            .extend(StartMark::of(&feature, MarkedBy::Object, area, layer_index));
        self.resolver
            .record(feature, Member::Object(layer_index, index), 1);
        // The legend's path takes the place of a guess, and not of a way that the map gives.
        let route = match (route, &entry.path) {
            (Some(route), path) if path.is_none() || !route.is_guessed => Some(route),
            (_, Some(path)) => {
                let speed = entry.speed.or(object.properties.number("speed"));
                Some(MapRoute::along(
                    path,
                    bounds.to_arena(object.middle()),
                    speed,
                ))
            }
            _ => None,
        };
        if meaning.is_replaced_by_body() {
            plan.hidden_objects.insert(index);
            let sprite = object.tile.clone().map(|tile| TileSprite {
                points: object.tile_corners(&tile),
                look: layer.look.faded(object.opacity),
                tile,
            });
            let route = route.or_else(|| MapRoute::across(object, bounds));
            let at = bounds.to_arena(object.extent().center());
            return self.add_body(meaning, at, route, sprite);
        }
        if !meaning.has_shape() {
            return Ok(());
        }
        plan.has_walls |= meaning.is_solid();
        let colliders = match entry.hit_box {
            Some(hit_box) => vec![colliders::hit_box_of_object(hit_box, object, bounds)],
            None => self.fit_for(meaning, colliders::of_object(object, bounds)),
        };
        // Corners are counted at once, since any number of objects may share one large polygon.
        let corners = colliders.iter().map(|own| own.points.len()).sum();
        self.terrain.spend_on_corners(corners)?;
        let has_own_picture = layer.is_shown() && object.is_pictured();
        let links = self.routes.links_of(object);
        let is_wired = meaning.is_door() || Role::of(meaning) == Some(Role::Switch);
        if route.is_none() && !is_wired {
            if !meaning.is_area() {
                self.unmoving_platforms.extend(moving_name(object, layer));
            }
            let fixed = |collider| FixedShape {
                collider,
                entry: entry.clone(),
                has_own_picture,
                is_exact: object.body.is_some(),
            };
            self.fixed_shapes.extend(colliders.into_iter().map(fixed));
            return Ok(());
        }

        // What moves or is wired stays a shape of its own, and is joined to no other.
        let first = self.terrain.shapes.len();
        let usable = colliders
            .iter()
            .filter(|own| ColliderTemplate::new(own).is_some());
        for outline in usable.filter_map(Collider::outline) {
            self.terrain
                .spend_on_corners(links.len() + route.as_ref().map_or(0, MapRoute::corners))?;
            meaning.add_outline(outline, &mut self.terrain.shapes);
        }
        let made = first..self.terrain.shapes.len();
        if let Some(route) = route {
            let travel = route.travel(entry.speed.unwrap_or(USUAL_SPEED * bounds.cell.x));
            for shape in &mut self.terrain.shapes[made.clone()] {
                shape.travel_mut().clone_from(&travel);
            }
            plan.travels.insert(index, travel);
            self.pictured_movers
                .extend(made.clone().filter(|_| has_own_picture));
        } else if meaning.is_door() && !has_own_picture {
            self.art
                .bare_shapes
                .extend_from_slice(&self.terrain.shapes[made.clone()]);
        }
        if meaning.is_door() {
            plan.door_objects.insert(index);
        }
        if is_wired {
            self.wiring.add(object.id, links, made);
        }
        Ok(())
    }

    /// `at` is in arena pixels, and the sprite's points are still in level pixels.
    fn add_body(
        &mut self,
        meaning: &Meaning,
        at: Vec2,
        route: Option<MapRoute>,
        sprite: Option<TileSprite>,
    ) -> Result<(), MapError> {
        let bounds = self.level.bounds;
        if let Some(mut sprite) = sprite
            && sprite.look.tint.w > 0.0
            && *meaning != Meaning::Block(Block::Start)
        {
            let place = at / bounds.cell;
            sprite.points = sprite.points.map(|point| bounds.to_cells(point) - place);
            self.art.sprites.insert(TileSprite::key(place), sprite);
        }
        if let Meaning::Spawn(kind) = meaning
            && at.is_finite()
        {
            let kind = kind.clone();
            let route = route.map(|route| route.patrol());
            self.spawns.push(MapSpawn { kind, at, route });
        }
        if self.spawns.len().max(self.art.sprites.len()) > MAX_TERRAIN_SHAPES {
            return Err(MapError::TooManyMarks);
        }
        Ok(())
    }
}

impl FixedShape {
    /// Whether the shape has to be drawn, because the art under it does not depict it.
    fn is_bare(&self, pictured: &PicturedCells) -> bool {
        let share = pictured.share_of(self.collider.extent());
        match Role::of(&self.entry.meaning) {
            // These get a marker anyway.
            Some(Role::Exit | Role::Checkpoint | Role::Switch | Role::Spring) => false,
            // A ladder or a hazard may reach a little way into the ground.
            _ if self.entry.meaning.is_area() => share < 1.0 / 3.0,
            // A wall's outline may run round a large empty space.
            _ => share == 0.0,
        }
    }
}

/// The first of an object's names that says that it should move.
fn moving_name(object: &Object, layer: &Layer) -> Option<String> {
    let mut names = [&object.name, &object.class, &layer.name].into_iter();
    names
        .find(|name| has_word(name, "moving elevator lift"))
        .cloned()
}
