//! The geometry of an object, or of one of a tile's collision shapes.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::terrain::outline::corners_of;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ShapeForm {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Text,
    /// The points are local, like the shape's `area`.
    Polygon(Arc<[Vec2]>),
    Line(Arc<[Vec2]>),
}

#[derive(Clone, Debug, Default)]
pub struct PlacedShape {
    pub form: ShapeForm,
    /// The point that the shape hangs from and turns around.
    pub origin: Vec2,
    pub rotation: Rot2,
    /// Its box in local pixels, which count from `origin` before the rotation.
    pub area: Rect,
}

impl PlacedShape {
    /// Where a local point lies.
    pub fn place(&self, local: Vec2) -> Vec2 {
        self.origin + self.rotation * local
    }

    pub fn middle(&self) -> Vec2 {
        self.place(self.area.center())
    }

    /// The local points of a polygon or a line. Other forms have none.
    pub fn points(&self) -> &[Vec2] {
        match &self.form {
            ShapeForm::Polygon(points) | ShapeForm::Line(points) => points,
            _ => &[],
        }
    }

    /// The upright rectangle round it.
    pub fn extent(&self) -> Rect {
        let corners = corners_of(self.area);
        let points = match self.points() {
            [] => &corners,
            points => points,
        };
        extent_of(points.iter().map(|point| self.place(*point)))
    }
}

/// The upright rectangle round some points.
pub fn extent_of(points: impl IntoIterator<Item = Vec2>) -> Rect {
    let grow = |extent: Rect, point| extent.union_point(point);
    points.into_iter().fold(Rect::EMPTY, grow)
}

pub fn moved(area: Rect, offset: Vec2) -> Rect {
    Rect {
        min: area.min + offset,
        max: area.max + offset,
    }
}
