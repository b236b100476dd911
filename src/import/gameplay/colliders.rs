//! The shapes of tiles and objects, as rectangles, polygons and lines.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::import::tiled::bounds::upward;
use crate::import::tiled::model::ObjectForm;
use crate::import::tiled::objects::Object;
use crate::import::tiled::placement;
use crate::import::tiled::tilesets::Tilesets;
use crate::sim::terrain::outline::{Outline, OutlineForm};

/// The corners of the polygon that stands for an ellipse. It is within 1% of the radius.
pub const CURVE_CORNERS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    pub points: Vec<Vec2>,
    pub is_filled: bool,
}

impl Collider {
    pub fn rect(Rect { min, max }: Rect) -> Self {
        Self {
            points: vec![min, min.with_x(max.x), max, min.with_y(max.y)],
            is_filled: true,
        }
    }

    pub fn mapped(mut self, place: impl Fn(Vec2) -> Vec2) -> Self {
        self.points
            .iter_mut()
            .for_each(|point| *point = place(*point));
        self
    }

    pub fn extent(&self) -> Rect {
        self.points
            .iter()
            .fold(Rect::EMPTY, |all, point| all.union_point(*point))
    }

    /// If it is an upright rectangle with an area.
    pub fn as_rect(&self) -> Option<Rect> {
        let ([a, b, c, d], area) = (<[Vec2; 4]>::try_from(&self.points[..]).ok()?, self.extent());
        let is_upright = [[a, b], [b, c], [c, d], [d, a]]
            .iter()
            .all(|[from, to]| (from.x == to.x) != (from.y == to.y));
        (self.is_filled && is_upright && a != c && b != d && !area.is_empty()).then_some(area)
    }

    /// A polygon with no area is a line, and a single point is nothing.
    pub fn outline(&self) -> Option<Outline> {
        let forms = [
            self.is_filled.then_some(OutlineForm::Polygon),
            Some(OutlineForm::Line),
        ];
        forms
            .into_iter()
            .flatten()
            .map(|form| Outline::new(form, self.points[..].into()))
            .find(|outline| outline.validate().is_ok())
    }

    /// Itself if it has an area, and otherwise a band of this width round each of its stretches.
    pub fn with_area(self, width: f32) -> Vec<Self> {
        if self.outline().is_some_and(|outline| outline.is_filled()) {
            return vec![self];
        }
        let band = |[from, to]: &[Vec2; 2]| {
            let across = (*to - *from).try_normalize()?.perp() * width / 2.0;
            Some(Self {
                points: vec![from - across, to - across, to + across, from + across],
                is_filled: true,
            })
        };
        let bands: Vec<Self> = self.points.array_windows().filter_map(band).collect();
        let square =
            |point: &Vec2| Self::rect(Rect::from_center_half_size(*point, Vec2::splat(width)));
        if bands.is_empty() {
            self.points.first().map(square).into_iter().collect()
        } else {
            bands
        }
    }
}

/// An object's own form, in Tiled's pixels.
fn of_form(object: &Object) -> Collider {
    let (middle, half) = (object.area.center(), object.area.half_size());
    let on_circle = |step: usize| Vec2::from_angle(step as f32 * TAU / CURVE_CORNERS as f32);
    let points = match &object.form {
        ObjectForm::Polygon(points) | ObjectForm::Line(points) => points.to_vec(),
        ObjectForm::Ellipse => (0..CURVE_CORNERS)
            .map(|step| middle + on_circle(step) * half)
            .collect(),
        ObjectForm::Capsule => {
            let (radius, steps) = (half.min_element(), CURVE_CORNERS / 4);
            let arc = |quarter: usize| {
                let centre = middle + (half - radius) * on_circle(quarter * steps + 1).signum();
                (0..=steps).map(move |step| centre + on_circle(quarter * steps + step) * radius)
            };
            let mut points: Vec<Vec2> = (0..4).flat_map(arc).collect();
            points.dedup();
            points
        }
        _ => Collider::rect(object.area).points,
    };
    Collider {
        points,
        is_filled: !matches!(object.form, ObjectForm::Line(_)),
    }
    .mapped(|point| object.place(point))
}

/// A tile's own shapes when it is drawn in `area`. A corner that was meant to be on its edge is put there.
fn tile_shapes(tilesets: &Tilesets, id: u32, area: Rect) -> Vec<Collider> {
    let size = tilesets.size(id).unwrap_or(area.size());
    let slip = (0.02 * size).max(Vec2::splat(0.5));
    let placed = |point: Vec2| {
        let edge = (point / size).round().clamp(Vec2::ZERO, Vec2::ONE);
        let share = Vec2::select((point - edge * size).abs().cmplt(slip), edge, point / size);
        // Whole pixels stay whole.
        ((area.min + placement::flip(share, id) * area.size()) * 1024.0).round() / 1024.0
    };
    let shapes = tilesets
        .details(id)
        .into_iter()
        .flat_map(|tile| &tile.shapes)
        .map(Object::of_tile);
    shapes
        .map(|shape| of_form(&shape).mapped(placed))
        .filter(|shape| shape.outline().is_some())
        .collect()
}

/// What a tile of a layer covers, which is never less than its cell. It counts from the cell's bottom left, with y up.
pub fn tile_block(tilesets: &Tilesets, id: u32, cell: Vec2) -> Rect {
    let area = placement::tile_area(tilesets, id, cell);
    let own = Rect::from_corners(Vec2::ZERO, cell);
    if area.size().cmple(cell).all() {
        own
    } else {
        Rect::from_corners(upward(area.min), upward(area.max))
    }
}

/// Likewise its shapes.
pub fn of_tile(tilesets: &Tilesets, id: u32, cell: Vec2) -> Vec<Collider> {
    let shapes = tile_shapes(tilesets, id, placement::tile_area(tilesets, id, cell));
    if shapes.is_empty() {
        return vec![Collider::rect(tile_block(tilesets, id, cell))];
    }
    shapes
        .into_iter()
        .map(|shape| shape.mapped(upward))
        .collect()
}

/// In Tiled's pixels.
pub fn of_object(tilesets: &Tilesets, object: &Object) -> Vec<Collider> {
    let shapes = object
        .tile
        .map(|id| tile_shapes(tilesets, id, placement::object_area(tilesets, id, object)));
    match shapes.filter(|shapes| !shapes.is_empty()) {
        Some(shapes) => shapes
            .into_iter()
            .map(|shape| shape.mapped(|point| object.place(point)))
            .collect(),
        None => vec![of_form(object)],
    }
}
