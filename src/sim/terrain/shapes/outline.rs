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

/// The keys that give an outline, of which a piece has one.
pub const OUTLINE_KEYS: [&str; 3] = ["rect", "polygon", "line"];

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub form: OutlineForm,
    pub points: Arc<[Vec2]>,
    pub bounds: Rect,
    /// Three places in `points` for each triangle, once it has been drawn.
    pub triangles: OnceLock<Arc<[u32]>>,
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        (self.form, &self.points) == (other.form, &other.points)
    }
}

impl Outline {
    pub fn new(form: OutlineForm, points: Arc<[Vec2]>) -> Self {
        let bounds = points
            .iter()
            .fold(Rect::EMPTY, |bounds, point| bounds.union_point(*point));
        Self {
            form,
            points,
            bounds,
            triangles: OnceLock::new(),
        }
    }

    pub fn rect(Rect { min, max }: Rect) -> Self {
        Self::new(
            OutlineForm::Rect,
            [min, min.with_x(max.x), max, min.with_y(max.y)].into(),
        )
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
        let closing = self
            .points
            .last()
            .zip(self.points.first())
            .filter(|_| self.is_filled());
        let sides = self
            .points
            .array_windows()
            .copied()
            .chain(closing.map(|(last, first)| [*last, *first]));
        sides.filter(|[from, to]| from != to)
    }

    /// Its edges. Those of a filled one run clockwise, so that the outside is on their left.
    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let twice_area: f64 = self
            .sides()
            .map(|[from, to]| from.as_dvec2().perp_dot(to.as_dvec2()))
            .sum();
        let is_backward = self.is_filled() && twice_area > 0.0;
        self.sides()
            .map(move |[from, to]| if is_backward { [to, from] } else { [from, to] })
    }

    /// The edges that can be come down on, each from left to right.
    pub fn top_edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let turned = |[from, to]: [Vec2; 2]| {
            if !self.is_filled() && to.x < from.x {
                [to, from]
            } else {
                [from, to]
            }
        };
        self.edges()
            .map(turned)
            .filter(|[from, to]| to.x - from.x > 0.01 * (to.y - from.y).abs())
    }

    /// By the even-odd rule: a ray from the inside crosses an odd number of edges.
    pub fn contains(&self, point: DVec2) -> bool {
        let crosses = |[from, to]: &[DVec2; 2]| {
            (from.y > point.y) != (to.y > point.y)
                && point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y)
        };
        self.is_filled()
            && self.bounds.contains(point.as_vec2())
            && self
                .sides()
                .map(|side| side.map(|end| end.as_dvec2()))
                .filter(crosses)
                .count()
                % 2
                == 1
    }

    pub fn validate(&self) -> Result<(), InvalidParam> {
        let key = OUTLINE_KEYS[self.form as usize];
        let Some([from, to]) = self.sides().next() else {
            return Err(InvalidParam::new(
                key,
                format!("the {key} is a single point; move its points apart"),
            ));
        };
        if self.is_filled()
            && self
                .points
                .iter()
                .all(|point| (to - from).perp_dot(*point - from) == 0.0)
        {
            return Err(InvalidParam::new(
                key,
                format!("the {key} has no area; widen it, or make it a wall's `line`"),
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_polygon_has_the_same_inside_and_top_in_either_winding() {
        let mut points = [[0, 0], [30, 0], [30, 20], [20, 20], [20, 10], [0, 10]]
            .map(|at| IVec2::from(at).as_vec2());
        for _ in 0..2 {
            let outline = Outline::new(OutlineForm::Polygon, points.into());
            assert_eq!(
                [5.0, 25.0].map(|x| outline.contains(DVec2::new(x, 15.0))),
                [false, true]
            );
            assert_eq!(
                outline
                    .top_edges()
                    .map(|[from, to]| (to.x - from.x) * from.y)
                    .sum::<f32>(),
                400.0
            );
            points.reverse();
        }
    }
}
