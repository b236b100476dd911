//! The shapes of tiles and objects, as rectangles, polygons and lines.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::import::level::Flip;
use crate::import::level::{Bounds, Object, PlacedShape, ShapeForm, Tile, extent_of, flip_y};
use crate::sim::terrain::outline::{Outline, OutlineForm, corners_of};

/// The corners of the polygon that stands for an ellipse. It is within 1% of the radius.
pub const CURVE_CORNERS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    pub points: Vec<Vec2>,
    pub is_filled: bool,
}

impl Collider {
    fn polygon(points: impl Into<Vec<Vec2>>) -> Self {
        Self {
            points: points.into(),
            is_filled: true,
        }
    }

    pub fn rect(area: Rect) -> Self {
        Self::polygon(corners_of(area))
    }

    fn mapped(mut self, place: impl Fn(Vec2) -> Vec2) -> Self {
        for point in &mut self.points {
            *point = place(*point);
        }
        self
    }

    pub fn extent(&self) -> Rect {
        extent_of(self.points.iter().copied())
    }

    /// `None` unless it is an upright rectangle with an area.
    pub fn as_rect(&self) -> Option<Rect> {
        let [a, b, c, d] = self.points[..] else {
            return None;
        };
        let is_along_axis = |[from, to]: [Vec2; 2]| (from.x == to.x) != (from.y == to.y);
        let is_upright = [[a, b], [b, c], [c, d], [d, a]]
            .into_iter()
            .all(is_along_axis);
        let area = self.extent();
        (self.is_filled && is_upright && a != c && b != d && !area.is_empty()).then_some(area)
    }

    /// A polygon with no area is a line, and a single point is nothing.
    pub fn outline(&self) -> Option<Outline> {
        let valid = |form: OutlineForm| {
            let outline = Outline::new(form, self.points[..].into());
            outline.validate().is_ok().then_some(outline)
        };
        if self.is_filled
            && let Some(polygon) = valid(OutlineForm::Polygon)
        {
            return Some(polygon);
        }
        valid(OutlineForm::Line)
    }

    /// Gives a line or a point an area: a band of this width round each segment, or a square.
    pub fn with_area(self, width: f32) -> Vec<Self> {
        if self.outline().is_some_and(|outline| outline.is_filled()) {
            return vec![self];
        }
        let band = |[from, to]: &[Vec2; 2]| {
            let across = (*to - *from).try_normalize()?.perp() * width / 2.0;
            Some(Self::polygon([
                from - across,
                to - across,
                to + across,
                from + across,
            ]))
        };
        let bands: Vec<Self> = self.points.array_windows().filter_map(band).collect();
        match self.points.first() {
            Some(point) if bands.is_empty() => {
                let square = Rect::from_center_half_size(*point, Vec2::splat(width));
                vec![Self::rect(square)]
            }
            _ => bands,
        }
    }
}

fn of_shape(shape: &PlacedShape) -> Collider {
    let middle = shape.area.center();
    let half = shape.area.half_size();
    let on_circle = |step: usize| Vec2::from_angle(step as f32 * TAU / CURVE_CORNERS as f32);
    let points = match &shape.form {
        ShapeForm::Polygon(points) | ShapeForm::Line(points) => points.to_vec(),
        ShapeForm::Ellipse => (0..CURVE_CORNERS)
            .map(|step| middle + on_circle(step) * half)
            .collect(),
        ShapeForm::Capsule => {
            let radius = half.min_element();
            let steps = CURVE_CORNERS / 4;
            let arc = |quarter: usize| {
                let centre = middle + (half - radius) * on_circle(quarter * steps + 1).signum();
                (0..=steps).map(move |step| centre + on_circle(quarter * steps + step) * radius)
            };
            let mut points: Vec<Vec2> = (0..4).flat_map(arc).collect();
            points.dedup();
            points
        }
        _ => corners_of(shape.area).into(),
    };
    let is_filled = !matches!(shape.form, ShapeForm::Line(_));
    Collider { points, is_filled }.mapped(|point| shape.place(point))
}

/// A tile's own shapes when the tile is drawn in `area`.
fn tile_shapes(tile: &Tile, area: Rect) -> Vec<Collider> {
    let size = tile.size.unwrap_or(area.size());
    let tolerance = (0.02 * size).max(Vec2::splat(0.5));
    let place = |point: Vec2| {
        // A corner that was meant to be on the tile's edge is put there.
        let edge = (point / size).round().clamp(Vec2::ZERO, Vec2::ONE);
        let is_near_edge = (point - edge * size).abs().cmplt(tolerance);
        let share = Vec2::select(is_near_edge, edge, point / size);
        // Rounding keeps whole pixels whole.
        ((area.min + tile.flip.apply(share) * area.size()) * 1024.0).round() / 1024.0
    };
    let shapes = tile
        .shapes
        .iter()
        .map(|own| of_shape(&own.shape).mapped(place));
    shapes.filter(|shape| shape.outline().is_some()).collect()
}

/// What a tile in a layer covers, which is never less than its cell.
/// It counts from the cell's bottom left, with y up.
pub fn tile_block(tile: &Tile, cell: Vec2) -> Rect {
    let area = tile.area_in_cell(cell);
    if area.size().cmple(cell).all() {
        Rect::from_corners(Vec2::ZERO, cell)
    } else {
        Rect::from_corners(flip_y(area.min), flip_y(area.max))
    }
}

/// A tile's shapes, or else its block. They count from the cell's bottom left, with y up.
pub fn of_tile(tile: &Tile, cell: Vec2) -> Vec<Collider> {
    let shapes = match tile.has_placed_shapes {
        true => tile.shapes.iter().map(|own| of_shape(&own.shape)).collect(),
        false => tile_shapes(tile, tile.area_in_cell(cell)),
    };
    if shapes.is_empty() {
        return vec![Collider::rect(tile_block(tile, cell))];
    }
    shapes.into_iter().map(|own| own.mapped(flip_y)).collect()
}

/// A legend's hit box on a tile, which is flipped and turned with it.
pub fn hit_box_of_tile(hit_box: Rect, tile: &Tile, cell: Vec2) -> Collider {
    hit_box_in(hit_box, tile.area_in_cell(cell), tile.flip).mapped(flip_y)
}

/// A legend's hit box on an object, in arena pixels.
pub fn hit_box_of_object(hit_box: Rect, object: &Object, bounds: Bounds) -> Collider {
    let flip = object
        .tile
        .as_ref()
        .map(|tile| tile.flip)
        .unwrap_or_default();
    hit_box_in(hit_box, object.shape.area, flip)
        .mapped(|point| bounds.to_arena(object.shape.place(point)))
}

/// `area` has y down, and `hit_box` counts up from its bottom left.
fn hit_box_in(hit_box: Rect, area: Rect, flip: Flip) -> Collider {
    let half = area.half_size();
    Collider::rect(hit_box).mapped(|point| {
        let from_middle = flip_y(point - half);
        area.center() + flip.apply(from_middle + 0.5) - 0.5
    })
}

/// The shapes of an object's tile, or else the object's own shape, in arena pixels.
pub fn of_object(object: &Object, bounds: Bounds) -> Vec<Collider> {
    if let Some(body) = &object.body {
        let in_arena = |shape| of_shape(shape).mapped(|point| bounds.to_arena(point));
        return body.colliders.iter().map(in_arena).collect();
    }
    let shapes = match &object.tile {
        Some(tile) => tile_shapes(tile, tile.area_in_box(object.shape.area)),
        None => Vec::new(),
    };
    if shapes.is_empty() {
        return vec![of_shape(&object.shape).mapped(|point| bounds.to_arena(point))];
    }
    let place = |point| bounds.to_arena(object.shape.place(point));
    shapes.into_iter().map(|own| own.mapped(place)).collect()
}
