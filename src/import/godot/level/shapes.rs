//! The collision shapes of a body, in level pixels.

use bevy::math::Affine2;
use bevy::prelude::*;

use super::placement::{Placement, placed};
use crate::files::error::SceneError;
use crate::import::budget::ReadCost;
use crate::import::godot::project::Reader;
use crate::import::godot::text::{Record, ValueExt};
use crate::import::godot::tree::{Node, Tree};
use crate::import::level::{PlacedShape, ShapeForm};
use crate::sim::terrain::outline::corners_of;

/// How far a `WorldBoundaryShape2D` is taken to reach, in pixels.
const ENDLESS: f32 = 65_536.0;
/// What the read budget counts for a corner.
pub const CORNER_WEIGHT: usize = 16;

#[derive(Clone)]
pub struct BodyShape {
    pub shape: PlacedShape,
    pub is_one_way: bool,
}

pub fn is_shape(node: &Node) -> bool {
    matches!(node.class(), "CollisionShape2D" | "CollisionPolygon2D")
        && !node.record.is_on("disabled")
}

pub fn is_endless(shape: &PlacedShape) -> bool {
    shape.area.width() == 2.0 * ENDLESS
}

pub fn of_body(
    tree: &Tree,
    placements: &[Placement],
    body: usize,
    reader: &mut Reader,
) -> Result<Vec<BodyShape>, SceneError> {
    let mut found = Vec::new();
    for &index in tree.nodes[body].children.values() {
        let (node, transform) = (&tree.nodes[index], placements[index].transform);
        let record = &node.record;
        let is_one_way = record.is_on("one_way_collision");
        // A one-way shape that is turned over stops nothing that comes down on it.
        let is_turned_over = is_one_way && transform.y_axis.y <= 0.0;
        let shapes = if !is_shape(node) || is_turned_over {
            continue;
        } else if let Some(corners) = record.get("polygon") {
            let mut points = corners.points();
            if record.number("build_mode") == Some(1.0) {
                points.extend(points.first().copied());
                vec![line(transform, &points)]
            } else {
                vec![polygon(transform, &points)]
            }
        } else if let Some(shape) = reader.resource_at(record, "shape")? {
            of_resource(&shape, transform)
        } else {
            continue;
        };
        let corners: usize = shapes.iter().map(|shape| 4 + shape.points().len()).sum();
        reader.spend(ReadCost::Descriptions, CORNER_WEIGHT * corners)?;
        let usable = shapes
            .into_iter()
            .filter(|own| own.extent().size().is_finite());
        found.extend(usable.map(|shape| BodyShape { shape, is_one_way }));
    }
    Ok(found)
}

fn of_resource(shape: &Record, transform: Affine2) -> Vec<PlacedShape> {
    let centred = |size: Vec2| Rect::from_center_size(Vec2::ZERO, size.abs());
    let width = 2.0 * shape.number("radius").unwrap_or(10.0);
    let points = |key: &str| shape.get(key).map(ValueExt::points).unwrap_or_default();
    let only = match shape.class() {
        "RectangleShape2D" => {
            let size = shape.vector("size").unwrap_or(Vec2::splat(20.0));
            polygon(transform, &corners_of(centred(size)))
        }
        "CircleShape2D" => placed(transform, ShapeForm::Ellipse, centred(Vec2::splat(width))).0,
        "CapsuleShape2D" => {
            let size = Vec2::new(width, shape.number("height").unwrap_or(30.0).max(width));
            placed(transform, ShapeForm::Capsule, centred(size)).0
        }
        "SegmentShape2D" => {
            let from = shape.vector("a").unwrap_or_default();
            line(
                transform,
                &[from, shape.vector("b").unwrap_or(Vec2::Y * 10.0)],
            )
        }
        "ConvexPolygonShape2D" => polygon(transform, &points("points")),
        "ConcavePolygonShape2D" => {
            return points("segments")
                .chunks_exact(2)
                .map(|ends| line(transform, ends))
                .collect();
        }
        "WorldBoundaryShape2D" => {
            let normal = shape.vector("normal").unwrap_or(Vec2::NEG_Y);
            let edge = normal * shape.number("distance").unwrap_or(0.0);
            let along = transform
                .transform_vector2(normal)
                .perp()
                .normalize_or(Vec2::X);
            PlacedShape {
                origin: transform.transform_point2(edge),
                rotation: Rot2 {
                    cos: along.x,
                    sin: along.y,
                },
                area: Rect::new(-ENDLESS, 0.0, ENDLESS, ENDLESS),
                ..default()
            }
        }
        _ => return Vec::new(),
    };
    vec![only]
}

pub fn polygon(transform: Affine2, points: &[Vec2]) -> PlacedShape {
    let points = points
        .iter()
        .map(|point| transform.transform_point2(*point));
    PlacedShape {
        // Rounding keeps whole pixels whole, under any scale.
        form: ShapeForm::Polygon(points.map(|own| (own * 1024.0).round() / 1024.0).collect()),
        ..default()
    }
}

fn line(transform: Affine2, points: &[Vec2]) -> PlacedShape {
    PlacedShape {
        form: ShapeForm::Line(polygon(transform, points).points().into()),
        ..default()
    }
}
