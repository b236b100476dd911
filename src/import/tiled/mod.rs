//! Tiled maps. [`syntax`] reads XML or JSON into one [`schema`], and [`read`] makes a level of it.

mod data;
mod error;
mod layers;
mod objects;
pub mod project;
mod properties;
mod schema;
mod syntax;
mod templates;
#[cfg(test)]
mod tests;
mod tilesets;
mod tmx;
pub mod xml;

use bevy::math::I64Vec2;
use bevy::prelude::*;

use self::layers::LayerReader;
use self::project::Project;
use self::schema::{TiledLayer, TiledMap};
pub use self::syntax::is_xml;
use self::templates::Templates;
use self::tilesets::{TILE_ID, TileUses, Tilesets};
use super::level::{Bounds, Layer, Level, LinkedFiles, MapError};
use crate::files::error::SceneError;

pub fn read(text: &str, links: &mut LinkedFiles) -> Result<Level, SceneError> {
    let mut map: TiledMap = syntax::parse(text, links.path, &links.loader.budget)?;
    let nested = std::mem::take(&mut map.layers);
    let reader = LayerReader {
        map: &map,
        path: links.path,
        text,
        budget: &links.loader.budget,
    };
    let flat = reader.read(nested, &Layer::default())?;
    let (mut layers, sources): (Vec<Layer>, Vec<TiledLayer>) = flat.into_iter().unzip();
    let bounds = bounds(&map, &layers).map_err(|error| error.in_file(links.path))?;

    let all_objects = sources.iter().flat_map(|source| &source.objects);
    let templates = Templates::read(all_objects, &map.tilesets, links)?;
    let mut project = Project::default();
    let mut uses = TileUses::new();
    for (layer, source) in layers.iter_mut().zip(&sources) {
        project.add_defaults("layer", "", &mut layer.properties, links)?;
        for class in &layer.classes {
            project.add_defaults("layer", class, &mut layer.properties, links)?;
        }
        links.with_budget(|budget| layer.count_tiles(budget))?;
        let of_objects = source
            .objects
            .iter()
            .filter_map(|own| templates.gid_of(own));
        let gids = layer.palette.keys().copied().chain(of_objects);
        for id in gids.map(|gid| gid & TILE_ID).filter(|id| *id != 0) {
            *uses.entry(id).or_default() |= layer.is_shown();
        }
    }

    let mut tilesets = Tilesets::load(map.tilesets, &uses, &mut project, links)?;
    let folder = links.folder.clone();
    for (layer, source) in layers.iter_mut().zip(sources) {
        links.with_budget(|budget| layer.fill_palette(budget, |gid| tilesets.get(gid).0))?;
        for own in &source.objects {
            let tile = templates.gid_of(own).map(|gid| tilesets.get(gid));
            let mut object = objects::resolve(own, templates.of(own), tile);
            object.shape.origin += layer.look.offset;
            links.with_budget(|budget| layer.add_object(object, budget))?;
            if let Some(object) = layer.objects.last_mut() {
                project.add_defaults("object", &object.class, &mut object.properties, links)?;
            }
        }
        let is_shown = layer.is_shown();
        if let Some(backdrop) = &mut layer.backdrop {
            let color = source.transparentcolor;
            backdrop.picture = tilesets::picture(&source.image, color, is_shown, &folder, links)?;
        }
    }

    let order = map.renderorder.to_lowercase();
    Ok(Level {
        bounds,
        is_infinite: map.infinite,
        layers,
        background: map.backgroundcolor.0,
        parallax_origin: Vec2::new(map.parallaxoriginx, map.parallaxoriginy),
        draws_backwards: BVec2::new(order.starts_with("left"), order.ends_with("up")),
        pictures: links.pictures(),
        ..default()
    })
}

fn bounds(map: &TiledMap, layers: &[Layer]) -> Result<Bounds, MapError> {
    let cell = Vec2::new(map.tilewidth as f32, map.tileheight as f32);
    // An infinite map's declared size means nothing, so it is as large as its tiles.
    if map.infinite
        && let Some(bounds) = Bounds::around_tiles(layers, cell)
    {
        return bounds;
    }
    let size = UVec2::new(map.width as u32, map.height as u32);
    Bounds::between(I64Vec2::ZERO, size.as_i64vec2(), cell)
}
