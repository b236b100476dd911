//! Makes [`Object`]s of a level's entities.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;
use serde_json::Value;

use super::schema::{LdtkDefinitions, LdtkEntity, LdtkLayer};
use super::tiles::TileReader;
use crate::files::error::SceneError;
use crate::import::level::properties::{self, PropertyValue};
use crate::import::level::{Layer, Object};
use crate::import::roles::Role;
use crate::import::roles::naming_conventions::{has_word, role_of, sounds_like_route, start_rank};
use crate::sim::params::StateHasher;

/// The render modes that fill an entity's box with its tile. The others keep its proportions.
const FILLING_MODES: [&str; 4] = ["Stretch", "NineSlice", "Repeat", "Cover"];

pub struct Entities<'a> {
    by_iid: HashMap<&'a str, ReferenceTarget<'a>>,
    /// The uids of the definitions whose tile fills the entity.
    filled: HashSet<i64>,
}

/// What an entity is to another entity that refers to it.
#[derive(Clone, Copy)]
enum ReferenceTarget<'a> {
    Waypoint,
    /// It has a role of its own in the game, such as the player or an exit.
    Actor,
    /// Its identifier says neither.
    Unknown(&'a str),
}

impl<'a> ReferenceTarget<'a> {
    fn of(identifier: &'a str) -> Self {
        let role = role_of(identifier);
        if start_rank(identifier).is_some() || role == Some(Role::Checkpoint) {
            Self::Actor
        } else if sounds_like_route(identifier) || has_word(identifier, "point node marker") {
            Self::Waypoint
        } else if role.is_some() {
            Self::Actor
        } else {
            Self::Unknown(identifier)
        }
    }
}

impl<'a> Entities<'a> {
    pub fn new(layers: &'a [LdtkLayer], definitions: &LdtkDefinitions) -> Self {
        let entities = layers.iter().flat_map(|layer| &layer.entity_instances);
        let mut by_iid = HashMap::new();
        for entity in entities.filter(|own| !own.iid.is_empty()) {
            by_iid.insert(&*entity.iid, ReferenceTarget::of(&entity.identifier));
        }
        let definitions = definitions.entities.iter();
        let filled = definitions.filter(|own| FILLING_MODES.contains(&&*own.tile_render_mode));
        let filled = filled.map(|definition| definition.uid).collect();
        Self { by_iid, filled }
    }

    pub fn object(
        &self,
        entity: &LdtkEntity,
        layer: &Layer,
        tiles: &mut TileReader,
    ) -> Result<Object, SceneError> {
        let mut entries: Vec<_> = entity.tags.iter().map(|tag| properties::tag(tag)).collect();
        for field in &entity.field_instances {
            if !field.value.is_null() {
                let value = self.field_value(&field.value, entity, layer.cell);
                entries.push((field.identifier.clone(), value));
            }
        }
        let mut tile = None;
        if let Some(part) = &entity.tile
            && let Some(path) = tiles.path_of(part.tileset_uid)
        {
            let area = [part.x, part.y, part.w, part.h];
            let tile = tile.insert(tiles.cutout(path, area, layer.is_shown())?);
            tile.keeps_aspect = !self.filled.contains(&entity.def_uid);
        }
        let size = Vec2::new(entity.width, entity.height);
        let top_left = Vec2::from(entity.px) - Vec2::from(entity.pivot) * size + layer.look.offset;
        Ok(Object {
            id: object_id(&entity.iid),
            class: entity.identifier.clone(),
            properties: entries.into_iter().collect(),
            ..Object::upright(top_left, size, tile)
        })
    }

    fn field_value(&self, json: &Value, entity: &LdtkEntity, cell: Vec2) -> PropertyValue {
        let items = match json {
            Value::Array(items) => items,
            single => std::slice::from_ref(single),
        };
        let offset = |point: &Value| {
            let at = Vec2::new(point["cx"].as_f64()? as f32, point["cy"].as_f64()? as f32);
            Some((at - Vec2::from(entity.grid)) * cell)
        };
        let waypoints = items.iter().filter_map(|item| self.waypoint(item, entity));
        let waypoints: Vec<_> = waypoints.map(PropertyValue::Object).collect();
        match &waypoints[..] {
            [only] => only.clone(),
            [_, ..] => PropertyValue::List(waypoints),
            [] if items.iter().any(Value::is_object) => {
                PropertyValue::Offsets(items.iter().filter_map(offset).collect())
            }
            [] => PropertyValue::of_json(json),
        }
    }

    /// The id of the object that a reference means, if that can be a place on a path, or a door.
    /// An entity of the same kind cannot, so a door that leads to a door does not move.
    fn waypoint(&self, reference: &Value, from: &LdtkEntity) -> Option<u32> {
        let iid = reference["entityIid"].as_str()?;
        match self.by_iid.get(iid) {
            Some(ReferenceTarget::Actor) => None,
            Some(ReferenceTarget::Unknown(identifier)) if *identifier == from.identifier => None,
            // It may be a door in another room.
            _ => Some(object_id(iid)),
        }
    }
}

/// A hash, so that it is the same in every room that refers to the entity.
fn object_id(iid: &str) -> u32 {
    match iid {
        "" => 0,
        _ => (StateHasher::default().text(iid).finish() as u32).max(1),
    }
}
