//! Joins neighbouring shapes, so that no seam is felt between them.

use std::collections::BTreeMap;

use bevy::math::FloatOrd;
use bevy::prelude::*;

use super::colliders::{CURVE_CORNERS, Collider};

/// Pixels. Shapes that are drawn by hand miss each other by less than this.
const TOLERANCE: f32 = 0.5;

/// Moves each coordinate that is no whole number onto a line of the grid, or onto the coordinate
/// of a shape that it touches, if that is within the tolerance.
pub fn weld<'a>(colliders: impl Iterator<Item = &'a mut Collider>, cell: Vec2) {
    let has_no_curve = |shape: &&mut Collider| shape.points.len() < CURVE_CORNERS;
    let mut shapes: Vec<&mut Collider> = colliders.filter(has_no_curve).collect();
    for axis in [0, 1] {
        let mut seen = Coordinates::default();
        // Whole numbers go first, so that the others are welded onto them.
        for is_whole in [true, false] {
            for shape in &mut shapes {
                let extent = shape.extent();
                let from = extent.min[1 - axis] - TOLERANCE;
                let to = extent.max[1 - axis] + TOLERANCE;
                let coordinates = shape.points.iter_mut().map(|point| &mut point[axis]);
                for own in coordinates.filter(|own| (own.fract() == 0.0) == is_whole) {
                    if !is_whole {
                        let on_grid = (*own / cell[axis]).round() * cell[axis];
                        let mut targets = [on_grid].into_iter().chain(seen.near(*own, from, to));
                        let target = targets.find(|target| (target - *own).abs() <= TOLERANCE);
                        *own = target.unwrap_or(*own);
                    }
                    seen.0.insert((own.round() as i32, from as i32), (*own, to));
                }
            }
        }
    }
}

/// Coordinates along one axis. The key is the nearest pixel, and where the shape begins on the
/// other axis. The value is the exact coordinate, and where the shape ends on the other axis.
#[derive(Default)]
struct Coordinates(BTreeMap<(i32, i32), (f32, f32)>);

impl Coordinates {
    /// A few that are near `own`, of shapes that reach between `from` and `to` on the other axis.
    fn near(&self, own: f32, from: f32, to: f32) -> impl Iterator<Item = f32> {
        let at_pixel = move |pixel: i32| {
            let begun = self.0.range((pixel, i32::MIN)..=(pixel, to.ceil() as i32));
            begun.rev().take(4).map(|(_, value)| *value)
        };
        let near = at_pixel(own.floor() as i32).chain(at_pixel(own.ceil() as i32));
        near.filter_map(move |(coordinate, end)| (end >= from).then_some(coordinate))
    }
}

/// Merges rectangles that touch along `axis` and have the same span across it.
pub fn merge(rects: &mut Vec<Rect>, axis: usize) {
    let span = |area: &Rect| [area.min[1 - axis], area.max[1 - axis]];
    let key = |area: &Rect| [span(area)[0], span(area)[1], area.min[axis]].map(FloatOrd);
    rects.sort_unstable_by_key(key);
    rects.dedup_by(|next, run| {
        let joins = span(next) == span(run) && next.min[axis] <= run.max[axis];
        if joins {
            *run = run.union(*next);
        }
        joins
    });
}
