//! Tiled's XML: the root elements of `.tmx` maps, `.tsx` tilesets and `.tx` templates.

use bevy::prelude::{Vec2, default};
use roxmltree::Node;
use serde::de::IgnoredAny;

use super::data::TileData;
use super::error::{LineResult, TiledError};
use super::properties;
use super::schema::*;
use super::xml::children;
use crate::import::level::OptionalColor;
use crate::sim::params::suggest::shortened;

pub fn map(node: Node) -> LineResult<TiledMap> {
    let mut map = TiledMap {
        orientation: text(node, "orientation"),
        width: number(node, "width")?,
        height: number(node, "height")?,
        tilewidth: number(node, "tilewidth")?,
        tileheight: number(node, "tileheight")?,
        infinite: flag(node, "infinite")?.unwrap_or(false),
        backgroundcolor: color(node, "backgroundcolor")?,
        renderorder: text(node, "renderorder").unwrap_or_default(),
        parallaxoriginx: number(node, "parallaxoriginx")? as f32,
        parallaxoriginy: number(node, "parallaxoriginy")? as f32,
        layers: Vec::new(),
        tilesets: each(node, "tileset", tileset)?,
    };
    map.check_header().map_err(|error| at(node, error))?;
    map.layers = layers(node, map.infinite)?;
    Ok(map)
}

pub fn template(node: Node) -> LineResult<TiledTemplate> {
    let found = first(node, "object", object)?;
    Ok(TiledTemplate {
        object: found.ok_or_else(|| at(node, TiledError::EmptyTemplate))?,
        tileset: first(node, "tileset", tileset)?,
    })
}

pub fn tileset(node: Node) -> LineResult<TiledTileset> {
    let point = |node: Node| {
        let x = number(node, "x")? as f32;
        let y = number(node, "y")? as f32;
        Ok(TiledPoint { x, y })
    };
    let tileset = TiledTileset {
        firstgid: optional(node, "firstgid")?.unwrap_or(1.0),
        name: text(node, "name").unwrap_or_default(),
        source: text(node, "source"),
        image: image(node),
        transparentcolor: transparent_color(node)?,
        tilewidth: number(node, "tilewidth")? as f32,
        tileheight: number(node, "tileheight")? as f32,
        margin: number(node, "margin")? as f32,
        spacing: number(node, "spacing")? as f32,
        tileoffset: first(node, "tileoffset", point)?.unwrap_or_default(),
        objectalignment: text(node, "objectalignment"),
        tilerendersize: text(node, "tilerendersize").unwrap_or_default(),
        fillmode: text(node, "fillmode").unwrap_or_default(),
        tiles: Some(TiledTiles::List(each(node, "tile", tile)?)),
        tileproperties: default(),
    };
    tileset.anchor().map_err(|error| at(node, error.into()))?;
    Ok(tileset)
}

fn tile(node: Node) -> LineResult<TiledTile> {
    let of_image = |name| first(node, "image", |image| number(image, name));
    let frame = |node: Node| {
        let tileid = number(node, "tileid")?;
        let duration = number(node, "duration")?;
        Ok(TiledFrame { tileid, duration })
    };
    let frames = first(node, "animation", |list| each(list, "frame", frame))?;
    let shapes = first(node, "objectgroup", |list| each(list, "object", object))?;
    Ok(TiledTile {
        id: number(node, "id")?,
        class: class(node).unwrap_or_default(),
        properties: properties::from_xml(node),
        image: image(node),
        transparentcolor: transparent_color(node)?,
        imagewidth: of_image("width")?.unwrap_or(0.0) as f32,
        imageheight: of_image("height")?.unwrap_or(0.0) as f32,
        x: number(node, "x")? as f32,
        y: number(node, "y")? as f32,
        width: number(node, "width")? as f32,
        height: number(node, "height")? as f32,
        objectgroup: shapes.map(|objects| TiledShapes { objects }),
        animation: frames.unwrap_or_default(),
    })
}

fn layers(parent: Node, is_infinite: bool) -> LineResult<Vec<TiledLayer>> {
    const TAGS: [&str; 4] = ["group", "layer", "objectgroup", "imagelayer"];
    let is_layer = |node: &Node| TAGS.contains(&node.tag_name().name());
    let nodes = parent.children().filter(is_layer);
    nodes.map(|node| layer(node, is_infinite)).collect()
}

fn layer(node: Node, is_infinite: bool) -> LineResult<TiledLayer> {
    let layer_type = match node.tag_name().name() {
        "layer" => "tilelayer",
        other => other,
    };
    let mut layer = TiledLayer {
        name: text(node, "name").unwrap_or_default(),
        r#type: layer_type.to_owned(),
        class: class(node),
        properties: properties::from_xml(node),
        visible: flag(node, "visible")?,
        opacity: optional_f32(node, "opacity")?,
        tintcolor: color(node, "tintcolor")?,
        mode: text(node, "mode").unwrap_or_default(),
        offsetx: number(node, "offsetx")? as f32,
        offsety: number(node, "offsety")? as f32,
        parallaxx: optional_f32(node, "parallaxx")?,
        parallaxy: optional_f32(node, "parallaxy")?,
        layers: layers(node, is_infinite)?,
        objects: each(node, "object", object)?,
        draworder: text(node, "draworder").unwrap_or_default(),
        image: image(node),
        transparentcolor: transparent_color(node)?,
        repeatx: flag(node, "repeatx")?.unwrap_or(false),
        repeaty: flag(node, "repeaty")?.unwrap_or(false),
        xml_offset: Some(node.range().start),
        ..default()
    };
    let has_offset = node.has_attribute("offsetx") || node.has_attribute("offsety");
    if layer_type == "imagelayer" && !has_offset {
        layer.x = number(node, "x")?;
        layer.y = number(node, "y")?;
    }
    if let Some(data) = children(node, "data").next() {
        layer.compression = text(data, "compression").unwrap_or_default();
        layer.chunks = each(data, "chunk", |node| {
            Ok(TiledLayer {
                x: number(node, "x")?,
                y: number(node, "y")?,
                ..chunk(node, data, node)?
            })
        })?;
        if !is_infinite && layer.chunks.is_empty() {
            layer.chunks.push(chunk(node, data, data)?);
        }
    }
    Ok(layer)
}

/// The tiles in `holder`, encoded as the `<data>` element says, with the size that `sized` gives.
fn chunk(sized: Node, data: Node, holder: Node) -> LineResult<TiledLayer> {
    let content = holder.text().unwrap_or_default();
    let gid = |tile: Node| Ok(number(tile, "gid")? as u32);
    let tiles = match data.attribute("encoding").map(str::to_lowercase).as_deref() {
        None => TileData::Ids(each(holder, "tile", gid)?),
        Some("csv") => TileData::Csv(content.to_owned()),
        Some("base64") => TileData::Base64(content.to_owned()),
        Some(other) => return Err(at(data, TiledError::Encoding(shortened(other)))),
    };
    Ok(TiledLayer {
        width: optional(sized, "width")?,
        height: optional(sized, "height")?,
        data: Some(tiles),
        xml_offset: Some(holder.range().start),
        ..default()
    })
}

fn object(node: Node) -> LineResult<TiledObject> {
    let has = |tag| children(node, tag).next().is_some();
    Ok(TiledObject {
        id: number(node, "id")?,
        template: text(node, "template"),
        name: text(node, "name"),
        r#type: None,
        class: class(node),
        properties: properties::from_xml(node),
        x: number(node, "x")? as f32,
        y: number(node, "y")? as f32,
        width: optional_f32(node, "width")?,
        height: optional_f32(node, "height")?,
        rotation: optional_f32(node, "rotation")?,
        gid: optional(node, "gid")?,
        visible: flag(node, "visible")?,
        opacity: optional_f32(node, "opacity")?,
        ellipse: has("ellipse"),
        capsule: has("capsule"),
        point: has("point"),
        text: has("text").then_some(IgnoredAny),
        polygon: first(node, "polygon", points)?,
        polyline: first(node, "polyline", points)?,
    })
}

fn points(node: Node) -> LineResult<TiledPoints> {
    let text = node.attribute("points").unwrap_or_default();
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Vec2::new(x.parse().ok()?, y.parse().ok()?))
    };
    match text.split_whitespace().map(point).collect() {
        Some(points) => Ok(TiledPoints(points)),
        None => Err(at(node, TiledError::Points(shortened(text)))),
    }
}

fn image(owner: Node) -> TiledImage {
    match children(owner, "image").next() {
        Some(node) => text(node, "source").map_or(TiledImage::Embedded, TiledImage::File),
        None => TiledImage::Absent,
    }
}

fn transparent_color(owner: Node) -> LineResult<OptionalColor> {
    Ok(first(owner, "image", |node| color(node, "trans"))?.unwrap_or_default())
}

/// Tiled 1.9 wrote `class`, and other versions write `type`.
fn class(node: Node) -> Option<String> {
    text(node, "type").or_else(|| text(node, "class"))
}

/// Gives an error the line of an element.
pub fn at(node: Node, error: TiledError) -> (usize, TiledError) {
    let position = node.document().text_pos_at(node.range().start);
    (position.row as usize, error)
}

/// Reads each child element that has this tag.
fn each<T>(node: Node, tag: &str, read: impl Fn(Node) -> LineResult<T>) -> LineResult<Vec<T>> {
    children(node, tag).map(read).collect()
}

/// Reads the first child element that has this tag.
fn first<T>(node: Node, tag: &str, read: impl Fn(Node) -> LineResult<T>) -> LineResult<Option<T>> {
    children(node, tag).next().map(read).transpose()
}

fn text(node: Node, name: &str) -> Option<String> {
    node.attribute(name).map(str::to_owned)
}

fn optional(node: Node, name: &str) -> LineResult<Option<f64>> {
    let Some(text) = node.attribute(name) else {
        return Ok(None);
    };
    match text.trim().parse::<f64>() {
        Ok(number) if number.abs() < 1e10 => Ok(Some(number)),
        _ => Err(at(node, TiledError::Number(name.into(), shortened(text)))),
    }
}

fn optional_f32(node: Node, name: &str) -> LineResult<Option<f32>> {
    Ok(optional(node, name)?.map(|number| number as f32))
}

/// An absent attribute is zero.
fn number(node: Node, name: &str) -> LineResult<f64> {
    Ok(optional(node, name)?.unwrap_or(0.0))
}

fn flag(node: Node, name: &str) -> LineResult<Option<bool>> {
    Ok(optional(node, name)?.map(|number| number != 0.0))
}

fn color(node: Node, name: &str) -> LineResult<OptionalColor> {
    OptionalColor::try_from(text(node, name)).map_err(|error| at(node, error.into()))
}
