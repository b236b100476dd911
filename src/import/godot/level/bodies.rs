//! Groups a scene's nodes into things, such as a coin with its area and its sprites.

use bevy::math::FloatOrd;
use bevy::prelude::*;

use super::motion::Motions;
use super::placement::Placement;
use super::shapes::{self, BodyShape};
use super::sprites;
use super::tile_layers::{self, TileMap};
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::godot::player::{PlayerSign, is_actor};
use crate::import::godot::project::Reader;
use crate::import::godot::text::ValueExt;
use crate::import::godot::tree::{Node, Tree};
use crate::import::level::properties::PropertyValue;
use crate::import::level::{EngineBody, Layer, Object, Physics, PlacedShape, ShapeForm, extent_of};
use crate::import::roles::Role;
use crate::import::roles::naming_conventions::{has_word, likely_role_of, role_of, start_rank};

/// An instance with more bodies than this is a stretch of level, and not one thing.
const MOST_BODIES: usize = 4;

pub enum Item {
    Tiles(Box<Layer>),
    Objects(Vec<Object>),
}

pub struct Things<'t, 'a, 'b> {
    tree: &'t Tree,
    motions: &'t Motions,
    reader: &'t mut Reader<'a, 'b>,
    placements: Vec<Placement>,
    player: Option<(PlayerSign, usize)>,
    /// The physics layers that stop the player.
    mask: u32,
    /// For each node, whether it or a node under it is a sprite.
    is_pictured: Vec<bool>,
}

fn is_body(node: &Node) -> bool {
    is_actor(node) || matches!(node.class(), "StaticBody2D" | "AnimatableBody2D" | "Area2D")
}

fn any_role_of(name: &str) -> Option<Role> {
    role_of(name).or_else(|| likely_role_of(name))
}

impl<'t, 'a, 'b> Things<'t, 'a, 'b> {
    pub fn new(
        tree: &'t Tree,
        motions: &'t Motions,
        player: Option<(PlayerSign, usize)>,
        reader: &'t mut Reader<'a, 'b>,
    ) -> Self {
        let mut is_pictured = vec![false; tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate().rev() {
            is_pictured[index] |= sprites::is_sprite(node);
            if let Some(parent) = node.parent {
                is_pictured[parent] |= is_pictured[index];
            }
        }
        let mask = player.and_then(|(_, index)| tree.nodes[index].record.bits("collision_mask"));
        Self {
            tree,
            motions,
            reader,
            placements: Placement::of_all(tree),
            mask: mask.unwrap_or(if player.is_some() { 1 } else { u32::MAX }),
            player,
            is_pictured,
        }
    }

    /// All that the level has, the lowest first.
    pub fn gather(mut self) -> Result<Vec<Item>, SceneError> {
        let tree = self.tree;
        let mut is_taken: Vec<bool> = self.placements.iter().map(|own| !own.is_in_world).collect();
        let mut items = Vec::new();
        for index in tree.down_from(0, |_| false) {
            let (node, placement) = (&tree.nodes[index], self.placements[index]);
            let objects = if is_taken[index] {
                continue;
            } else if self.is_plain_tile_map(index) {
                if let Some(map) = TileMap::new(node, placement, self.mask, self.reader)? {
                    let layers = map.layers(self.reader)?.into_iter();
                    items.extend(
                        layers.map(|(z_index, own)| (z_index, index, Item::Tiles(own.into()))),
                    );
                }
                continue;
            } else if let Some(members) = self.members_of(index)? {
                members.iter().for_each(|member| is_taken[*member] = true);
                self.thing(index, &members)?
            } else if sprites::is_sprite(node) {
                sprites::object(node, placement, self.reader)?
                    .into_iter()
                    .collect()
            } else {
                self.marker(index).into_iter().collect()
            };
            if !objects.is_empty() {
                items.push((placement.z_index, index, Item::Objects(objects)));
            }
        }
        let places = tree.drawing_places();
        items.sort_by_cached_key(|(z_index, node, _)| (*z_index, places[*node]));
        Ok(items.into_iter().map(|(.., item)| item).collect())
    }

    fn is_plain_tile_map(&self, index: usize) -> bool {
        self.tree.nodes[index].is_tile_map()
            && tile_layers::is_upright(self.placements[index].transform)
            && self
                .motions
                .stops_of(self.tree, index)
                .is_none_or(|stops| stops < 2)
    }

    /// The nodes of the thing that begins at this one, if one does.
    fn members_of(&self, root: usize) -> Result<Option<Vec<usize>>, SceneError> {
        let nodes = &self.tree.nodes;
        let own = &nodes[root];
        if own.is_tile_map() {
            return Ok(Some(vec![root]));
        } else if !is_body(own) && (own.scene.is_none() || root == 0) {
            return Ok(None);
        }
        // A body that has a picture of its own is another thing, like a coin on a platform.
        let is_apart = |index: usize| {
            let node = &nodes[index];
            let is_whole = node.scene.is_some() || is_body(own) && is_body(node);
            let is_player = self.player.is_some_and(|(_, player)| player == index);
            !self.placements[index].is_in_world
                || is_body(own) && is_player
                || !is_actor(own)
                    && (is_whole && self.is_pictured[index] && !sprites::is_sprite(node)
                        || self.is_plain_tile_map(index))
        };
        let mut members: Vec<usize> = self.tree.down_from(root, is_apart).collect();
        self.reader.spend(ReadCost::Nodes, members.len())?;
        let bodies = members.iter().filter(|own| is_body(&nodes[**own])).count();
        let is_stretch = bodies > MOST_BODIES
            || own
                .children
                .values()
                .any(|own| self.is_plain_tile_map(*own));
        if !is_body(own) {
            return Ok((bodies > 0 && !is_stretch).then_some(members));
        } else if is_stretch && !is_actor(own) {
            members = self
                .tree
                .down_from(root, |own| is_apart(own) || is_body(&nodes[own]))
                .collect();
        }
        Ok(Some(members))
    }

    /// A plain node that is named like a start or an end.
    fn marker(&self, index: usize) -> Option<Object> {
        let node = &self.tree.nodes[index];
        let name = node.goes_by();
        let is_start =
            self.player.is_none() && (start_rank(name).is_some() || has_word(name, "player"));
        let is_marker =
            node.class() == "Marker2D" || node.class() == "Node2D" && node.children.is_empty();
        (index > 0 && is_marker && (is_start || role_of(name) == Some(Role::Exit))).then(|| {
            Object {
                class: name.to_owned(),
                shape: PlacedShape {
                    form: ShapeForm::Point,
                    origin: self.placements[index].transform.translation,
                    ..default()
                },
                ..default()
            }
        })
    }

    fn physics_of(&self, index: usize) -> Physics {
        let node = &self.tree.nodes[index];
        let stops_player = node.record.bits("collision_layer").unwrap_or(1) & self.mask != 0
            && !self.placements[index].is_disabled;
        let is_carried = || {
            let is_foe = matches!(
                any_role_of(node.goes_by()),
                Some(Role::Enemy | Role::Flyer | Role::Hazard)
            );
            !is_foe && self.motions.stops_of(self.tree, index).is_some()
                || has_word(node.goes_by(), "platform")
        };
        match node.class() {
            _ if self.player.is_some_and(|(_, player)| player == index) => Physics::Player,
            "Area2D" => Physics::Sensor,
            "CharacterBody2D" if !(stops_player && is_carried()) => Physics::Actor,
            "RigidBody2D" if !(stops_player && node.record.is_on("freeze")) => Physics::Loose,
            _ if stops_player => Physics::Solid,
            _ => Physics::Sensor,
        }
    }

    /// One object for each body that matters. The first has the pictures.
    fn thing(&mut self, root: usize, members: &[usize]) -> Result<Vec<Object>, SceneError> {
        let tree = self.tree;
        let mut pictures = Vec::new();
        let mut bodies: Vec<(usize, Physics, Vec<BodyShape>)> = Vec::new();
        for &index in members {
            let (node, placement) = (&tree.nodes[index], self.placements[index]);
            if sprites::is_sprite(node) {
                pictures.extend(sprites::object(node, placement, self.reader)?);
            } else if is_body(node) {
                let shapes = shapes::of_body(tree, &self.placements, index, self.reader)?;
                bodies.push((index, self.physics_of(index), shapes));
            } else if node.is_tile_map()
                && let Some(map) = TileMap::new(node, placement, self.mask, self.reader)?
            {
                let (tiles, shapes) = map.loose(self.reader)?;
                pictures.extend(tiles);
                bodies.push((index, Physics::Solid, shapes));
            }
        }
        bodies.retain(|(_, physics, shapes)| !shapes.is_empty() || *physics == Physics::Player);
        let stops = bodies
            .iter()
            .filter_map(|(index, ..)| self.motions.stops_of(tree, *index));
        self.reader.spend(
            ReadCost::Descriptions,
            shapes::CORNER_WEIGHT * stops.sum::<usize>(),
        )?;
        let name = self.name_of(root);
        let role = any_role_of(name);
        // Of a spike or a spring the area is what counts, though it has a solid base too.
        let is_touched = !matches!(
            role,
            None | Some(Role::Door | Role::Wall | Role::OneWay | Role::Ice)
        );
        let has_role = |index: usize| any_role_of(tree.nodes[index].goes_by()).is_some();
        bodies.sort_by_cached_key(|(index, physics, _)| match physics {
            Physics::Player => 0,
            Physics::Actor | Physics::Loose => 1,
            Physics::Sensor if is_touched && *index == root => 2,
            Physics::Sensor if is_touched => 4 - i32::from(has_role(*index)),
            Physics::Solid | Physics::OneWay => 5,
            Physics::Sensor => 7 - i32::from(has_role(*index)),
        });
        let Some(&(_, main, _)) = bodies.first() else {
            return Ok(pictures);
        };
        let mut objects = Vec::new();
        for (place, (index, physics, shapes)) in bodies.iter().enumerate() {
            let class = match physics {
                _ if place == 0 => name,
                Physics::Solid if main == Physics::Solid => name,
                Physics::Solid if main == Physics::Sensor => "solid",
                Physics::Sensor
                    if main == Physics::Solid && role != Some(Role::Door) && has_role(*index) =>
                {
                    tree.nodes[*index].goes_by()
                }
                _ => continue,
            };
            objects.extend(
                self.objects_of(root, *index, *physics, shapes)
                    .into_iter()
                    .map(|own| Object {
                        class: class.to_owned(),
                        ..own
                    }),
            );
        }
        if let Some(first) = objects.first_mut().filter(|_| main != Physics::Player) {
            let parts = with_pictures(first, pictures);
            if let Some(body) = &mut first.body {
                let nodes = [root]
                    .into_iter()
                    .chain(bodies.iter().map(|(index, ..)| *index));
                let names = nodes.flat_map(|own| names_of(&tree.nodes[own]));
                body.other_names = names.take(16).map(str::to_owned).collect();
            }
            objects.splice(1..1, parts);
        }
        Ok(objects)
    }

    /// A node that still has its class for a name goes by its script, its group or its parent.
    fn name_of(&self, index: usize) -> &'t str {
        let node = &self.tree.nodes[index];
        let parent = node
            .parent
            .filter(|own| *own > 0)
            .map(|own| self.tree.nodes[own].goes_by());
        let mut names = [node.goes_by()]
            .into_iter()
            .chain(node.script_name())
            .chain(node.groups())
            .chain(parent);
        let is_telling =
            |name: &&str| !name.is_empty() && !name.ends_with("2D") && !name.ends_with("_2d");
        names.find(is_telling).unwrap_or(node.class())
    }

    /// A solid body's one-way shapes are an object of their own.
    fn objects_of(
        &self,
        root: usize,
        index: usize,
        physics: Physics,
        shapes: &[BodyShape],
    ) -> Vec<Object> {
        let (properties, is_scripted) = self.movement(root, index);
        let is_one_way = |own: &&BodyShape| own.is_one_way && physics == Physics::Solid;
        let (one_way, others): (Vec<_>, Vec<_>) = shapes.iter().partition(is_one_way);
        let is_sure = self
            .player
            .is_some_and(|(sign, _)| sign != PlayerSign::Camera);
        let object = |(physics, shapes): (Physics, Vec<&BodyShape>)| {
            let corners = shapes
                .iter()
                .map(|own| own.shape.extent())
                .flat_map(|own| [own.min, own.max]);
            let origin = self.placements[index].transform.translation;
            let area = if shapes.is_empty() {
                Rect::from_corners(origin, origin)
            } else {
                extent_of(corners)
            };
            Object {
                name: match physics {
                    Physics::Player if is_sure => "player".to_owned(),
                    Physics::Player => "hero".to_owned(),
                    _ => String::new(),
                },
                properties: properties
                    .iter()
                    .filter(|_| physics != Physics::Player)
                    .cloned()
                    .collect(),
                body: Some(EngineBody {
                    physics,
                    colliders: shapes.iter().map(|own| own.shape.clone()).collect(),
                    other_names: Vec::new(),
                    is_scripted: is_scripted && physics != Physics::Player,
                }),
                ..Object::upright(area.min, area.size(), None)
            }
        };
        let groups = [(physics, others), (Physics::OneWay, one_way)].into_iter();
        groups
            .filter(|(physics, shapes)| !shapes.is_empty() || *physics == Physics::Player)
            .map(object)
            .collect()
    }

    /// The properties that say where a body goes, and whether there is more to it than they say.
    fn movement(&self, root: usize, index: usize) -> (Vec<(String, PropertyValue)>, bool) {
        let number =
            |name: &str, number: f32| (name.to_owned(), PropertyValue::Text(number.to_string()));
        let path = |offsets: Vec<Vec2>| ("path".to_owned(), PropertyValue::Offsets(offsets));
        if let Some(route) = self.motions.route_of(self.tree, &self.placements, index) {
            let speed = route.speed.map(|speed| number("speed", speed));
            return (
                speed.into_iter().chain([path(route.offsets)]).collect(),
                route.is_doubtful,
            );
        }
        let [root, body] = [root, index].map(|own| &self.tree.nodes[own]);
        let can_move =
            body.class() == "AnimatableBody2D" || has_word(root.goes_by(), "moving elevator lift");
        let is_scripted = can_move
            && [root, body]
                .iter()
                .any(|own| own.record.get("script").is_some());
        // A script's exported variables may say how far.
        let exported = root.record.under("").take(64).filter(|_| is_scripted);
        let ways = exported.filter_map(|(name, value, _)| match value.vector() {
            Some(offset) if has_word(name, "offset move travel distance direction") => {
                Some(path(vec![offset]))
            }
            _ if has_word(name, "speed distance range") => Some(number(name, value.number()?)),
            _ => None,
        });
        (ways.collect(), is_scripted)
    }
}

fn names_of(node: &Node) -> impl Iterator<Item = &str> {
    [&*node.name, node.goes_by()]
        .into_iter()
        .chain(node.script_name())
        .chain(node.groups())
}

/// Gives an object the largest of its pictures, and returns the others as its parts.
fn with_pictures(object: &mut Object, mut pictures: Vec<Object>) -> Vec<Object> {
    let area = |index: &usize| FloatOrd(pictures[*index].shape.area.size().element_product());
    if let Some(largest) = (0..pictures.len()).rev().max_by_key(area) {
        let picture = pictures.remove(largest);
        (object.shape, object.tile, object.opacity) =
            (picture.shape, picture.tile, picture.opacity);
    }
    pictures
        .iter_mut()
        .for_each(|picture| picture.is_part = true);
    pictures
}
