//! Tiled's XML: `.tmx` maps, `.tsx` tilesets and `.tx` templates.

use std::collections::BTreeMap;
use std::path::Path;

use bevy::prelude::{BVec2, Vec2, Vec4};
use roxmltree::Node;

use super::data::{self, Data};
use super::model;
use super::model::{
    Image, Layer, Look, ObjectForm, Template, TileDetails, TiledMap, Tileset, WrittenObject,
};
use super::properties::{Properties, PropertyValue, member_name};
use super::xml;
use crate::files::error::SceneError;
use crate::import::budget::ReadBudget;
use crate::import::level::BlendMode;
use crate::import::level::error::{LineResult, MapError};
use crate::sim::params::suggest::shortened;

pub fn map(text: &str, path: &Path, budget: &ReadBudget) -> Result<TiledMap, SceneError> {
    with_root(text, path, budget, "map", |root| {
        let (size, tile) = (
            numbers(root, ["width", "height"])?,
            numbers(root, ["tilewidth", "tileheight"])?,
        );
        let orientation = root.attribute("orientation").unwrap_or("orthogonal");
        let mut map = TiledMap::new(
            orientation,
            size,
            tile,
            number(root, "infinite", 0.0)? != 0.0,
        )
        .map_err(at(root))?;
        map.background = color(root, "backgroundcolor")?;
        map.render_order = root
            .attribute("renderorder")
            .unwrap_or_default()
            .to_lowercase();
        map.parallax_origin = pair(root, ["parallaxoriginx", "parallaxoriginy"])?;
        map.tilesets = children(root, "tileset")
            .map(tileset_of)
            .collect::<LineResult<_>>()?;
        add_layers(root, &Layer::default(), &mut map, budget)?;
        Ok(map)
    })
}

pub fn tileset(text: &str, path: &Path, budget: &ReadBudget) -> Result<Tileset, SceneError> {
    with_root(text, path, budget, "tileset", tileset_of)
}

pub fn template(text: &str, path: &Path, budget: &ReadBudget) -> Result<Template, SceneError> {
    with_root(text, path, budget, "template", |root| {
        let missing = || at(root)(MapError::EmptyTemplate);
        Ok(Template {
            object: object(children(root, "object").next().ok_or_else(missing)?)?,
            tileset: children(root, "tileset")
                .next()
                .map(tileset_of)
                .transpose()?,
        })
    })
}

fn with_root<T>(
    text: &str,
    path: &Path,
    budget: &ReadBudget,
    name: &'static str,
    read: impl FnOnce(Node) -> LineResult<T>,
) -> Result<T, SceneError> {
    let trimmed = text.trim_start();
    let skipped_lines = text[..text.len() - trimmed.len()].matches('\n').count();
    let parse = || {
        let document = xml::parse(trimmed, budget)?;
        let root = document.root_element();
        if !root.has_tag_name(name) {
            return Err(at(root)(MapError::WrongRoot(name)));
        }
        read(root)
    };
    parse().map_err(|(line, error)| error.in_file(path).on_line(line + skipped_lines))
}

fn at(node: Node) -> impl FnOnce(MapError) -> (usize, MapError) {
    move |error| {
        (
            node.document().text_pos_at(node.range().start).row as usize,
            error,
        )
    }
}

fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children()
        .filter(move |child| child.has_tag_name(name))
}

fn number(node: Node, name: &str, default: f64) -> LineResult<f64> {
    let Some(text) = node.attribute(name) else {
        return Ok(default);
    };
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() < 1e10);
    number.ok_or_else(|| {
        at(node)(MapError::Number {
            name: name.to_owned(),
            text: shortened(text),
        })
    })
}

fn numbers<const N: usize>(node: Node, names: [&str; N]) -> LineResult<[f64; N]> {
    let mut numbers = [0.0; N];
    for (slot, name) in numbers.iter_mut().zip(names) {
        *slot = number(node, name, 0.0)?;
    }
    Ok(numbers)
}

fn pair(node: Node, names: [&str; 2]) -> LineResult<Vec2> {
    numbers(node, names).map(|pair| pair.map(|number| number as f32).into())
}

fn optional(node: Node, name: &str) -> LineResult<Option<f64>> {
    node.has_attribute(name)
        .then(|| number(node, name, 0.0))
        .transpose()
}

fn color(node: Node, name: &str) -> LineResult<Option<Vec4>> {
    model::color(node.attribute(name)).map_err(at(node))
}

fn image(owner: Node) -> LineResult<Option<Image>> {
    let read = |node: Node| {
        Ok(Image {
            source: node.attribute("source").map(str::to_owned),
            size: pair(node, ["width", "height"])?,
            transparent: color(node, "trans")?,
        })
    };
    children(owner, "image").next().map(read).transpose()
}

/// Tiled 1.9 wrote `class`, and other versions write `type`.
fn class(node: Node) -> Option<String> {
    node.attribute("type")
        .or(node.attribute("class"))
        .map(str::to_owned)
}

fn has_word(node: Node, name: &str, word: &str) -> bool {
    node.attribute(name)
        .is_some_and(|own| own.eq_ignore_ascii_case(word))
}

fn add_layers(
    parent: Node,
    group: &Layer,
    map: &mut TiledMap,
    budget: &ReadBudget,
) -> LineResult<()> {
    const LAYERS: [&str; 4] = ["group", "layer", "objectgroup", "imagelayer"];
    for node in parent
        .children()
        .filter(|node| LAYERS.contains(&node.tag_name().name()))
    {
        let (visible, opacity) = (
            number(node, "visible", 1.0)? != 0.0,
            number(node, "opacity", 1.0)? as f32,
        );
        let look = Look::new(
            visible,
            opacity,
            color(node, "tintcolor")?,
            pair(node, ["offsetx", "offsety"])?,
        );
        let parallax = Vec2::new(
            number(node, "parallaxx", 1.0)? as f32,
            number(node, "parallaxy", 1.0)? as f32,
        );
        let look = Look {
            parallax,
            blend: BlendMode::named(node.attribute("mode").unwrap_or_default()),
            ..look
        };
        let mut layer = group.child(
            node.attribute("name").unwrap_or_default(),
            class(node),
            properties(node),
            look,
        );
        layer.spend_from(budget).map_err(at(node))?;
        if node.has_tag_name("group") {
            add_layers(node, &layer, map, budget)?;
            continue;
        }
        if node.has_tag_name("imagelayer") {
            let repeats: BVec2 = pair(node, ["repeatx", "repeaty"])?.cmpne(Vec2::ZERO);
            layer.backdrop = Some((image(node)?, repeats));
            // Old files give the offset as `x` and `y`, and some have it both ways.
            if !node.has_attribute("offsetx") && !node.has_attribute("offsety") {
                layer.look.offset += pair(node, ["x", "y"])?;
            }
        }
        layer.is_in_file_order = has_word(node, "draworder", "index");
        layer.has_tiles = node.has_tag_name("layer");
        layer.objects = children(node, "object")
            .map(object)
            .collect::<LineResult<_>>()?;
        for data in children(node, "data") {
            for chunk in children(data, "chunk") {
                let area = numbers(chunk, ["x", "y", "width", "height"])?;
                layer
                    .chunks
                    .push(data::unpack(area, data_of(data, chunk)?, budget).map_err(at(chunk))?);
            }
            if !map.infinite && layer.chunks.is_empty() {
                let area = [
                    0.0,
                    0.0,
                    number(node, "width", map.size.x.into())?,
                    number(node, "height", map.size.y.into())?,
                ];
                layer
                    .chunks
                    .push(data::unpack(area, data_of(data, data)?, budget).map_err(at(data))?);
            }
        }
        map.layers.push(layer);
    }
    Ok(())
}

fn data_of<'a>(data: Node<'a, '_>, holder: Node<'a, '_>) -> LineResult<Data<'a>> {
    let text = holder.text().unwrap_or_default();
    match data.attribute("encoding").map(str::to_lowercase).as_deref() {
        None => children(holder, "tile")
            .map(|tile| Ok(number(tile, "gid", 0.0)? as u32))
            .collect::<LineResult<_>>()
            .map(Data::Ids),
        Some("csv") => Ok(Data::Csv(text)),
        Some("base64") => Ok(Data::Base64 {
            text,
            compression: data.attribute("compression").unwrap_or_default(),
        }),
        Some(other) => Err(at(data)(MapError::Encoding(shortened(other)))),
    }
}

fn object(node: Node) -> LineResult<WrittenObject> {
    let length = |name: &str| Ok(optional(node, name)?.map(|number| number as f32));
    Ok(WrittenObject {
        id: number(node, "id", 0.0)? as u32,
        template: node.attribute("template").map(str::to_owned),
        at: pair(node, ["x", "y"])?,
        name: node.attribute("name").map(str::to_owned),
        class: class(node),
        width: length("width")?,
        height: length("height")?,
        rotation: length("rotation")?,
        tile: optional(node, "gid")?.map(|id| id as u32),
        visible: optional(node, "visible")?.map(|visible| visible != 0.0),
        opacity: length("opacity")?,
        form: node
            .children()
            .find_map(|child| form(child).transpose())
            .transpose()?,
        properties: properties(node),
    })
}

fn form(node: Node) -> LineResult<Option<ObjectForm>> {
    let text = node.attribute("points").unwrap_or_default();
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Vec2::new(x.parse().ok()?, y.parse().ok()?))
    };
    let points = || {
        let points: Option<_> = text.split_whitespace().map(point).collect();
        points.ok_or_else(|| at(node)(MapError::Points(shortened(text))))
    };
    Ok(Some(match node.tag_name().name() {
        "ellipse" => ObjectForm::Ellipse,
        "capsule" => ObjectForm::Capsule,
        "point" => ObjectForm::Point,
        "text" => ObjectForm::Text,
        "polygon" => ObjectForm::Polygon(points()?),
        "polyline" => ObjectForm::Line(points()?),
        _ => return Ok(None),
    }))
}

fn properties(owner: Node) -> Properties {
    let mut entries = Vec::new();
    add_properties(owner, "", &mut entries);
    entries.into_iter().collect()
}

/// `prefix` is the name of the property that they are members of.
fn add_properties(owner: Node, prefix: &str, entries: &mut Vec<(String, PropertyValue)>) {
    for node in children(owner, "properties").flat_map(|list| children(list, "property")) {
        let name = member_name(prefix, node.attribute("name").unwrap_or_default());
        entries.push((name.clone(), property_value(node)));
        add_properties(node, &name, entries);
    }
}

/// Of a property, or of an item in a list.
fn property_value(node: Node) -> PropertyValue {
    let plain_type = node.attribute("type").unwrap_or_default();
    if plain_type == "list" {
        return PropertyValue::List(children(node, "item").map(property_value).collect());
    }
    let text = node.attribute("value").or(node.text()).unwrap_or_default();
    PropertyValue::of_tiled(
        plain_type,
        node.attribute("propertytype").unwrap_or_default(),
        text,
    )
}

fn tileset_of(node: Node) -> LineResult<Tileset> {
    let mut details = BTreeMap::new();
    for tile in children(node, "tile") {
        details.insert(number(tile, "id", 0.0)? as u32, tile_details(tile)?);
    }
    Ok(Tileset {
        first_id: number(node, "firstgid", 1.0)? as u32,
        source: node.attribute("source").map(str::to_owned),
        image: image(node)?,
        tile: pair(node, ["tilewidth", "tileheight"])?,
        margin: number(node, "margin", 0.0)? as f32,
        spacing: number(node, "spacing", 0.0)? as f32,
        columns: None,
        offset: children(node, "tileoffset")
            .next()
            .map_or(Ok(Vec2::ZERO), |offset| pair(offset, ["x", "y"]))?,
        anchor: model::anchor(node.attribute("objectalignment")).map_err(at(node))?,
        fits_grid: has_word(node, "tilerendersize", "grid"),
        keeps_aspect: has_word(node, "fillmode", "preserve-aspect-fit"),
        details,
    })
}

fn tile_details(tile: Node) -> LineResult<TileDetails> {
    let frames = children(tile, "animation").flat_map(|animation| children(animation, "frame"));
    let frame = |frame: Node| {
        numbers(frame, ["tileid", "duration"]).map(|[id, time]| (id as u32, time as u32))
    };
    Ok(TileDetails {
        class: class(tile).unwrap_or_default(),
        image: image(tile)?,
        corner: pair(tile, ["x", "y"])?,
        size: pair(tile, ["width", "height"])?,
        shapes: children(tile, "objectgroup")
            .flat_map(|group| children(group, "object"))
            .map(object)
            .collect::<LineResult<_>>()?,
        properties: properties(tile),
        animation: frames.map(frame).collect::<LineResult<_>>()?,
    })
}
