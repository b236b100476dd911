//! The shape of a wall or a zone.

use std::sync::{Arc, OnceLock};

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::sim::params::{InvalidParam, ParamValue, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutlineForm {
    #[default]
    Rect,
    Polygon,
    Line,
}

/// The keys that give an outline. A wall or a zone has exactly one of them.
pub const OUTLINE_KEYS: [&str; 3] = ["rect", "polygon", "line"];

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub form: OutlineForm,
    pub points: Arc<[Vec2]>,
    pub bounds: Rect,
    /// Three indices into `points` for each triangle. It is filled when the outline is first drawn.
    pub triangles: OnceLock<Arc<[u32]>>,
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        (self.form, &self.points) == (other.form, &other.points)
    }
}

/// Anticlockwise from the bottom left, which is `min`.
#[inline]
pub fn corners_of(Rect { min, max }: Rect) -> [Vec2; 4] {
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}

impl Outline {
    pub fn new(form: OutlineForm, points: Arc<[Vec2]>) -> Self {
        let bounds = points
            .iter()
            .copied()
            .fold(Rect::EMPTY, |area, point| area.union_point(point));
        Self {
            form,
            points,
            bounds,
            triangles: OnceLock::new(),
        }
    }

    pub fn rect(area: Rect) -> Self {
        Self::new(OutlineForm::Rect, corners_of(area).into())
    }

    /// The value of the key for `form`, which only an outline of that form has.
    pub fn get(&self, form: OutlineForm) -> Value {
        match form {
            _ if form != self.form => Value::None,
            OutlineForm::Rect => self.bounds.to_value(),
            _ => self.points.to_value(),
        }
    }

    pub fn set(&mut self, form: OutlineForm, value: &Value) {
        let given = match form {
            OutlineForm::Rect => Rect::from_value(value).map(Self::rect),
            _ => ParamValue::from_value(value).map(|points| Self::new(form, points)),
        };
        if let Some(outline) = given {
            *self = outline;
        }
    }

    pub fn is_filled(&self) -> bool {
        self.form != OutlineForm::Line
    }

    pub fn sides(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let closing = match *self.points {
            [first, .., last] if self.is_filled() => Some([last, first]),
            _ => None,
        };
        let sides = self.points.array_windows().copied().chain(closing);
        sides.filter(|[from, to]| from != to)
    }

    /// The sides, turned to run clockwise round a filled outline, with the outside on their left.
    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let cross = |[from, to]: [Vec2; 2]| from.as_dvec2().perp_dot(to.as_dvec2());
        let twice_area: f64 = self.sides().map(cross).sum();
        let is_backward = self.is_filled() && twice_area > 0.0;
        self.sides()
            .map(move |[from, to]| if is_backward { [to, from] } else { [from, to] })
    }

    /// The edges that a body can land on, each from left to right.
    pub fn top_edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let turned = |[from, to]: [Vec2; 2]| {
            let is_backward = !self.is_filled() && to.x < from.x;
            if is_backward { [to, from] } else { [from, to] }
        };
        self.edges()
            .map(turned)
            .filter(|[from, to]| to.x - from.x > 0.01 * (to.y - from.y).abs())
    }

    /// Tests a point by the even-odd rule: a ray from the inside crosses an odd number of edges.
    pub fn contains(&self, point: DVec2) -> bool {
        let crosses = |side: &[Vec2; 2]| {
            let [from, to] = side.map(|end| end.as_dvec2());
            (from.y > point.y) != (to.y > point.y)
                && point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y)
        };
        self.is_filled()
            && self.bounds.contains(point.as_vec2())
            && self.sides().filter(crosses).count() % 2 == 1
    }

    pub fn validate(&self) -> Result<(), InvalidParam> {
        let key = OUTLINE_KEYS[self.form as usize];
        let Some([from, to]) = self.sides().next() else {
            let message = format!("the {key} is a single point; move its points apart");
            return Err(InvalidParam::new(key, message));
        };
        let is_on_line = |point: &Vec2| (to - from).perp_dot(*point - from) == 0.0;
        if self.is_filled() && self.points.iter().all(is_on_line) {
            let message = format!("the {key} has no area; widen it, or make it a wall's `line`");
            return Err(InvalidParam::new(key, message));
        }
        Ok(())
    }
}

/// The parameter for one form of a shape's outline.
macro_rules! outline_param {
    ($key:literal, $form:ident, $param_type:expr, $help:literal) => {
        Param::<Self>::new(
            $key,
            (
                |own| own.outline.get(OutlineForm::$form),
                |own, value| own.outline.set(OutlineForm::$form, value),
            ),
            $param_type,
            $help,
        )
        .only_if(|_| false)
    };
}
pub(super) use outline_param;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_polygon_has_the_same_inside_and_top_in_either_winding() {
        let mut points = [[0, 0], [30, 0], [30, 20], [20, 20], [20, 10], [0, 10]]
            .map(|at| IVec2::from(at).as_vec2());
        for _ in 0..2 {
            let outline = Outline::new(OutlineForm::Polygon, points.into());
            assert!(!outline.contains(DVec2::new(5.0, 15.0)));
            assert!(outline.contains(DVec2::new(25.0, 15.0)));
            let area_under = |[from, to]: [Vec2; 2]| (to.x - from.x) * from.y;
            assert_eq!(outline.top_edges().map(area_under).sum::<f32>(), 400.0);
            points.reverse();
        }
    }
}
