//! Fills in what an object inherits from its template and its tile.

use std::sync::Arc;

use bevy::prelude::*;

use super::schema::TiledObject;
use crate::import::level::{Object, PlacedShape, Tile};
use crate::sim::motion::Heading;

/// `tile` comes with the point that it hangs from, as shares of its size from the top left.
pub fn resolve(
    own: &TiledObject,
    template: &TiledObject,
    tile: Option<(Arc<Tile>, Vec2)>,
) -> Object {
    let (tile, anchor) = tile.unzip();
    let anchor = anchor.unwrap_or(Vec2::ZERO);
    let mut properties = own.properties.over(&template.properties);
    let mut tile_class = "";
    let mut tile_size = Vec2::ZERO;
    if let Some(tile) = &tile {
        properties = properties.over(&tile.properties);
        tile_class = &tile.class;
        tile_size = tile.size.unwrap_or_default();
    }
    let name = own.name.as_ref().or(template.name.as_ref());
    let classes = [own.class(), template.class(), tile_class];
    let class = classes.into_iter().find(|class| !class.is_empty());

    let size = [own.width.or(template.width), own.height.or(template.height)];
    let size = Vec2::from(size.map(Option::unwrap_or_default));
    let size = Vec2::select(size.cmpgt(Vec2::ZERO), size, tile_size);
    // With y down, this turns clockwise. Right angles come out exact.
    let turn = Heading::new(own.rotation.or(template.rotation).unwrap_or(0.0)).direction();
    let shape = PlacedShape {
        form: own.form().or_else(|| template.form()).unwrap_or_default(),
        origin: Vec2::new(own.x, own.y),
        rotation: Rot2 {
            cos: turn.x,
            sin: turn.y,
        },
        area: Rect {
            min: -anchor * size,
            max: (1.0 - anchor) * size,
        },
    };
    Object {
        body: None,
        is_part: false,
        id: own.id as u32,
        name: name.cloned().unwrap_or_default(),
        class: class.unwrap_or_default().to_owned(),
        properties,
        shape,
        is_hidden: own.visible.or(template.visible) == Some(false),
        opacity: own.opacity.or(template.opacity).unwrap_or(1.0),
        tile,
    }
}
