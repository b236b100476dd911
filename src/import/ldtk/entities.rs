//! LDtk's entities, as Tiled's objects.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;
use serde_json::Value;

use super::schema::{LdtkDefinitions, LdtkEntity, LdtkLayer};
use super::tile_ids::TileIds;
use crate::import::level::error::MapError;
use crate::import::roles::Role;
use crate::import::roles::naming_conventions;
use crate::import::tiled::model::WrittenObject;
use crate::import::tiled::properties::PropertyValue;

/// The render modes that fill an entity's box with its tile. The others keep the tile's proportions.
const FILLING_MODES: [&str; 4] = ["Stretch", "NineSlice", "Repeat", "Cover"];

pub struct LevelEntities<'a> {
    /// By iid, each with the number that its object gets.
    by_iid: HashMap<&'a str, (u32, EntityPart<'a>)>,
    /// The uids of the definitions whose tile fills the entity.
    filled: HashSet<i64>,
}

/// What an entity is to one that refers to it.
#[derive(Clone, Copy)]
enum EntityPart<'a> {
    Waypoint,
    /// It has a role of its own in the game, such as the player or an exit.
    Actor,
    /// Its identifier says neither.
    Unknown(&'a str),
}

impl<'a> EntityPart<'a> {
    fn of(identifier: &'a str) -> Self {
        if naming_conventions::start_rank(identifier).is_some()
            || naming_conventions::role_of(identifier) == Some(Role::Checkpoint)
        {
            Self::Actor
        } else if naming_conventions::sounds_like_route(identifier)
            || naming_conventions::has_word(identifier, "point node marker")
        {
            Self::Waypoint
        } else if naming_conventions::role_of(identifier).is_some() {
            Self::Actor
        } else {
            Self::Unknown(identifier)
        }
    }
}

impl<'a> LevelEntities<'a> {
    pub fn new(layers: &'a [LdtkLayer], definitions: &LdtkDefinitions) -> Self {
        let entities = layers
            .iter()
            .flat_map(|layer| &layer.entity_instances)
            .filter(|own| !own.iid.is_empty());
        let filled = definitions
            .entities
            .iter()
            .filter(|own| FILLING_MODES.contains(&own.tile_render_mode.as_str()));
        Self {
            by_iid: entities
                .zip(1..)
                .map(|(own, id)| (&*own.iid, (id, EntityPart::of(&own.identifier))))
                .collect(),
            filled: filled.map(|definition| definition.uid).collect(),
        }
    }

    pub fn object(
        &self,
        entity: &LdtkEntity,
        grid: f32,
        ids: &mut TileIds,
    ) -> Result<WrittenObject, MapError> {
        let tags = entity
            .tags
            .iter()
            .map(|tag| (tag.clone(), PropertyValue::truth()));
        let fields = entity
            .field_instances
            .iter()
            .filter(|field| !field.value.is_null());
        let fields = fields.map(|field| {
            (
                field.identifier.clone(),
                self.field_value(&field.value, entity, grid),
            )
        });
        // LDtk's own icons have no file, and are not drawn.
        let picture = entity.tile.as_ref().and_then(|tile| {
            Some((
                ids.path_of(tile.tileset_uid)?,
                [tile.x, tile.y, tile.w, tile.h],
            ))
        });
        let keeps_aspect = !self.filled.contains(&entity.def_uid);
        Ok(WrittenObject {
            id: self.by_iid.get(&*entity.iid).map_or(0, |(id, _)| *id),
            class: Some(entity.identifier.clone()),
            at: Vec2::from(entity.px)
                - Vec2::from(entity.pivot) * Vec2::new(entity.width, entity.height),
            width: Some(entity.width),
            height: Some(entity.height),
            tile: picture
                .map(|(path, cutout)| ids.of_cutout(path, cutout, keeps_aspect))
                .transpose()?,
            properties: tags.chain(fields).collect(),
            ..default()
        })
    }

    fn field_value(&self, json: &Value, entity: &LdtkEntity, grid: f32) -> PropertyValue {
        let items = json
            .as_array()
            .map_or(std::slice::from_ref(json), Vec::as_slice);
        let offset = |point: &Value| {
            let cell = Vec2::new(point["cx"].as_f64()? as f32, point["cy"].as_f64()? as f32);
            Some((cell - Vec2::from(entity.grid)) * grid)
        };
        let waypoints: Vec<u32> = items
            .iter()
            .filter_map(|item| self.waypoint(item, entity))
            .collect();
        match waypoints[..] {
            [only] => PropertyValue::Object(only),
            [_, ..] => {
                PropertyValue::List(waypoints.into_iter().map(PropertyValue::Object).collect())
            }
            [] if items.iter().any(Value::is_object) => {
                PropertyValue::Offsets(items.iter().filter_map(offset).collect())
            }
            [] => PropertyValue::of_json(json),
        }
    }

    /// The object that a reference means, if it can be a place on a path. A door that leads to a door does not move.
    fn waypoint(&self, reference: &Value, from: &LdtkEntity) -> Option<u32> {
        match *self.by_iid.get(reference["entityIid"].as_str()?)? {
            (id, EntityPart::Waypoint) => Some(id),
            (id, EntityPart::Unknown(identifier)) if identifier != from.identifier => Some(id),
            _ => None,
        }
    }
}
