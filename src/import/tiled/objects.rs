//! A map's objects, with what they inherit from their templates and tiles filled in.

use std::collections::HashMap;
use std::path::PathBuf;

use bevy::prelude::*;

use super::linked_files::LinkedFiles;
use super::model::{Layer, ObjectForm, TILE_ID, TileDetails, WrittenObject};
use super::properties::{CASTING_WEIGHT, Properties};
use super::tilesets::Tilesets;
use crate::files;
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::sim::motion::Heading;

#[derive(Clone, Debug)]
pub struct Object {
    pub id: u32,
    pub name: String,
    pub class: String,
    /// In Tiled's pixels, with its layer's offset. It hangs from this point, and turns around it.
    pub at: Vec2,
    /// Around `at`, before turning.
    pub area: Rect,
    pub turn: Vec2,
    /// A global id of the map.
    pub tile: Option<u32>,
    pub visible: bool,
    pub opacity: f32,
    pub form: ObjectForm,
    pub properties: Properties,
}

impl Object {
    /// One of a tile's collision shapes.
    pub fn of_tile(shape: &WrittenObject) -> Self {
        merge(
            shape,
            &WrittenObject::default(),
            Vec2::ZERO,
            &Tilesets::default(),
        )
    }

    pub fn place(&self, own: Vec2) -> Vec2 {
        self.at + self.turn.rotate(own)
    }

    pub fn middle(&self) -> Vec2 {
        self.place(self.area.center())
    }

    /// The upright rectangle round it.
    pub fn extent(&self) -> Rect {
        let Rect { min, max } = self.area;
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
        let points = match &self.form {
            ObjectForm::Polygon(points) | ObjectForm::Line(points) if !points.is_empty() => {
                &points[..]
            }
            _ => &corners,
        };
        points.iter().fold(Rect::EMPTY, |all, point| {
            all.union_point(self.place(*point))
        })
    }
}

/// The objects of a map's templates, by the paths that the map gives.
pub struct Templates {
    by_path: HashMap<String, WrittenObject>,
    blank: WrittenObject,
}

impl Templates {
    /// `first_ids` has the map's external tilesets.
    pub fn read(
        layers: &[Layer],
        first_ids: &HashMap<PathBuf, u32>,
        links: &mut LinkedFiles,
    ) -> Result<Self, SceneError> {
        let mut by_path = HashMap::new();
        for path in layers
            .iter()
            .flat_map(|layer| &layer.objects)
            .filter_map(|own| own.template.as_ref())
        {
            if !by_path.contains_key(path) {
                by_path.insert(path.clone(), read_template(path, first_ids, links)?);
            }
        }
        Ok(Self {
            by_path,
            blank: WrittenObject::default(),
        })
    }

    fn of(&self, object: &WrittenObject) -> &WrittenObject {
        object
            .template
            .as_ref()
            .map_or(&self.blank, |path| &self.by_path[path])
    }

    pub fn tile_of(&self, object: &WrittenObject) -> Option<u32> {
        object.tile.or(self.of(object).tile)
    }
}

/// A template's object, with its tile numbered as the map numbers it.
fn read_template(
    written: &str,
    first_ids: &HashMap<PathBuf, u32>,
    links: &mut LinkedFiles,
) -> Result<WrittenObject, SceneError> {
    let path = links.locate(&links.folder(), written);
    let template = links.template(&path)?.unwrap_or_default();
    let mut renumber = |flagged: u32| {
        let own = template.tileset.as_ref()?;
        let file = links.locate(&files::folder_of(&path), own.source.as_ref()?);
        let first = first_ids.get(&links.identity(&file))?;
        let id = (flagged & TILE_ID)
            .checked_sub(own.first_id)?
            .checked_add(*first)?;
        Some(flagged & !TILE_ID | id & TILE_ID)
    };
    // With its tileset missing it is still a tile object, of the empty tile.
    let tile = template
        .object
        .tile
        .map(|flagged| renumber(flagged).unwrap_or(0));
    Ok(WrittenObject {
        tile,
        ..template.object
    })
}

/// A layer's objects.
pub fn complete(
    layer: &Layer,
    templates: &Templates,
    tilesets: &Tilesets,
    links: &mut LinkedFiles,
) -> Result<Vec<Object>, SceneError> {
    let layer_weight = layer.weight();
    let mut objects = Vec::new();
    for own in &layer.objects {
        let template = templates.of(own);
        let tile = templates.tile_of(own).and_then(|id| tilesets.details(id));
        let inherited = layer_weight + template.weight() + tile.map_or(0, TileDetails::weight);
        links.spend(
            ReadCost::Descriptions,
            CASTING_WEIGHT + own.weight() + inherited,
        )?;
        let mut object = merge(own, template, layer.look.offset, tilesets);
        links.add_defaults("object", &object.class, &mut object.properties)?;
        objects.push(object);
    }
    Ok(objects)
}

fn merge(
    own: &WrittenObject,
    template: &WrittenObject,
    offset: Vec2,
    tilesets: &Tilesets,
) -> Object {
    let tile = own.tile.or(template.tile);
    let details = tile.and_then(|id| tilesets.details(id));
    let of_tile = details.map(|details| &details.class);
    let classes = [own.class.as_ref(), template.class.as_ref(), of_tile];

    let size = [own.width.or(template.width), own.height.or(template.height)];
    let size = Vec2::from(size.map(Option::unwrap_or_default));
    let natural = tile.and_then(|id| tilesets.size(id)).unwrap_or_default();
    let size = Vec2::select(size.cmpgt(Vec2::ZERO), size, natural);
    // A tile hangs from its bottom left unless its tileset says otherwise, and a shape from its top left.
    let anchor = tile.map_or(Vec2::ZERO, |id| {
        tilesets
            .set_of(id)
            .and_then(|set| set.anchor)
            .unwrap_or(Vec2::Y)
    });
    let properties = own.properties.clone().over(&template.properties);
    Object {
        id: own.id,
        name: own
            .name
            .as_ref()
            .or(template.name.as_ref())
            .cloned()
            .unwrap_or_default(),
        class: classes
            .into_iter()
            .flatten()
            .find(|class| !class.is_empty())
            .cloned()
            .unwrap_or_default(),
        at: own.at + offset,
        area: Rect {
            min: -anchor * size,
            max: (1.0 - anchor) * size,
        },
        // With y down, this turns clockwise.
        turn: Heading::new(own.rotation.or(template.rotation).unwrap_or(0.0)).direction(),
        tile,
        visible: own.visible.or(template.visible).unwrap_or(true),
        opacity: own
            .opacity
            .or(template.opacity)
            .unwrap_or(1.0)
            .clamp(0.0, 1.0),
        form: own
            .form
            .as_ref()
            .or(template.form.as_ref())
            .cloned()
            .unwrap_or_default(),
        properties: details
            .iter()
            .fold(properties, |own, details| own.over(&details.properties)),
    }
}
