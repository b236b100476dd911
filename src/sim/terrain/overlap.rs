//! Whether a shape meets something as it goes along a straight line. These tests only say yes or
//! no, so they are much cheaper than the sweep, which says when and where.

use bevy::prelude::*;

use super::shapes::outline::Outline;
use crate::sim::body::Shape;

/// The two ends of a straight line.
pub type Segment = [Vec2; 2];

/// A box with rounded corners. It can be a circle, a box, a point, or the sum of any two of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct RoundedBox {
    pub half: Vec2,
    pub radius: f32,
}

impl RoundedBox {
    pub fn of(shape: &Shape) -> Self {
        Self {
            half: shape.half_box,
            radius: shape.radius,
        }
    }

    /// A box with square corners.
    pub const fn sharp(half: Vec2) -> Self {
        Self { half, radius: 0.0 }
    }

    /// The Minkowski sum: the area in which this shape's centre makes it overlap `other`.
    pub fn plus(self, other: Self) -> Self {
        Self {
            half: self.half + other.half,
            radius: self.radius + other.radius,
        }
    }

    /// The shape made larger all round, or smaller if `margin` is negative.
    pub fn grown(mut self, margin: f32) -> Self {
        if self.radius > 0.0 {
            self.radius += margin;
        } else {
            self.half += margin;
        }
        self
    }

    pub fn reach(self) -> Vec2 {
        self.half + self.radius
    }

    /// The way out of this shape that is nearest to `point`, with the shape at the origin.
    pub fn normal_at(self, point: Vec2) -> Vec2 {
        let outside = point.abs() - self.half;
        let axis = if outside.x >= outside.y {
            Vec2::X
        } else {
            Vec2::Y
        };
        outside.max(Vec2::ZERO).normalize_or(axis).copysign(point)
    }

    /// Whether a line comes into this shape, with the shape at the origin.
    #[inline]
    pub fn is_crossed_by(self, line: Segment) -> bool {
        let is_near = |point: Vec2| {
            (point.abs() - self.half).max(Vec2::ZERO).length_squared() <= self.radius * self.radius
        };
        let is_near_corner =
            |signs: [f32; 2]| distance_to(line, self.half * Vec2::from(signs)) <= self.radius;
        let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
        crosses_box(line, self.reach())
            && (crosses_box(line, self.half)
                || line.into_iter().any(is_near)
                || corners.into_iter().any(is_near_corner))
    }

    /// Whether this circle or box meets `edge` as its centre goes along `path`.
    pub fn meets_edge(self, path: Segment, edge: Segment) -> bool {
        let across = |[from, to]: Segment| (to - from).perp();
        let axes = [Vec2::X, Vec2::Y, across(path), across(edge)];
        let separates = |axis: Vec2| {
            let [own, other] = [path, edge].map(|line| line.map(|end| axis.dot(end - path[0])));
            let gap = (other[0].min(other[1]) - own[0].max(own[1]))
                .max(own[0].min(own[1]) - other[0].max(other[1]));
            gap > axis.abs().dot(self.half)
        };
        let is_near = |line: Segment, [a, b]: Segment| {
            distance_to(line, a) <= self.radius || distance_to(line, b) <= self.radius
        };
        !axes.into_iter().any(separates)
            || self.radius > 0.0 && (is_near(path, edge) || is_near(edge, path))
    }

    /// Like [`Self::meets_edge`], for a filled outline.
    pub fn meets(self, path: Segment, outline: &Outline) -> bool {
        let own = bounds(path, self.reach());
        let other = outline.bounds;
        (own.min.cmple(other.max) & own.max.cmpge(other.min)).all()
            && (outline.contains(path[0].as_dvec2())
                || outline.sides().any(|side| self.meets_edge(path, side)))
    }
}

/// The area that a box covers on its way along a line.
#[inline]
pub fn bounds([from, to]: Segment, half: Vec2) -> Rect {
    Rect {
        min: from.min(to) - half,
        max: from.max(to) + half,
    }
}

/// Whether a line crosses a box at the origin, by the separating axis theorem.
#[inline]
fn crosses_box([from, to]: Segment, half: Vec2) -> bool {
    let across = (to - from).perp();
    (from.min(to).cmple(half) & from.max(to).cmpge(-half)).all()
        && across.dot(from).abs() <= across.abs().dot(half)
}

pub fn distance_to([from, to]: Segment, point: Vec2) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    from.lerp(to, share.clamp(0.0, 1.0)).distance(point)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Seed};

    #[test]
    fn each_test_agrees_with_trying_many_points_along_the_way() {
        let mut rng = BodyRng::new(Seed(1), BodyId(0), "overlap", 0);
        let area = Rect::new(-30.0, -30.0, 30.0, 30.0);
        let points =
            |[from, to]: Segment| (0..=100).map(move |step| from.lerp(to, step as f32 / 100.0));
        let mut met = 0;
        for round in 0..300 {
            let [path, edge] = [(); 2].map(|()| [rng.within(area), rng.within(area)]);
            let shapes = [Shape::circle(7.0), Shape::upright_box(Vec2::new(16.0, 6.0))];
            let own = RoundedBox::of(&shapes[round % 2]);
            let gap = |shape: RoundedBox, point: Vec2| {
                let outside = point.abs() - shape.half;
                outside.max(Vec2::ZERO).length() + outside.max_element().min(0.0) - shape.radius
            };
            let sum = own.plus(RoundedBox::of(&Shape::circle(3.0)));
            let to_origin = points(path).map(|at| gap(sum, at)).fold(f32::MAX, f32::min);
            assert!(
                to_origin.abs() < 1.0 || sum.is_crossed_by(path) == (to_origin < 0.0),
                "{path:?}"
            );
            let to_edge = points(path)
                .flat_map(|at| points(edge).map(move |on| gap(own, on - at)))
                .fold(f32::MAX, f32::min);
            assert!(
                to_edge.abs() < 1.0 || own.meets_edge(path, edge) == (to_edge < 0.0),
                "{path:?} {edge:?}"
            );
            met += u32::from(to_edge < -1.0);
        }
        assert!((60..240).contains(&met));
    }
}
