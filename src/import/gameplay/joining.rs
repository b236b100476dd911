//! Joins neighbouring shapes, so that no seam is felt between them.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::colliders::{CURVE_CORNERS, Collider};

/// Pixels. Shapes that are drawn by hand miss each other by less than this.
const SLIP: f32 = 0.5;

/// Moves each coordinate that is no whole number onto a line of the grid, or onto the like
/// coordinate of a shape that it touches, if that is within a slip.
pub fn weld<'a>(colliders: impl Iterator<Item = &'a mut Collider>, cell: Vec2) {
    let mut shapes: Vec<&mut Collider> = colliders
        .filter(|shape| shape.points.len() < CURVE_CORNERS)
        .collect();
    for (axis, other) in [(0, 1), (1, 0)] {
        // By nearest pixel, and by where its shape begins on the other axis: the coordinate, and where the shape ends.
        let mut known: BTreeMap<(i32, i32), (f32, f32)> = BTreeMap::new();
        for is_whole in [true, false] {
            for shape in &mut shapes {
                let extent = shape.extent();
                let (from, to) = (extent.min[other] - SLIP, extent.max[other] + SLIP);
                for point in shape
                    .points
                    .iter_mut()
                    .filter(|point| (point[axis].fract() == 0.0) == is_whole)
                {
                    let own = point[axis];
                    let near = [own.floor() as i32, own.ceil() as i32]
                        .into_iter()
                        .flat_map(|pixel| {
                            known
                                .range((pixel, i32::MIN)..=(pixel, to.ceil() as i32))
                                .rev()
                                .take(4)
                        });
                    let touching = near
                        .filter(|(_, (_, end))| *end >= from)
                        .map(|(_, (coordinate, _))| *coordinate);
                    let mut targets = [(own / cell[axis]).round() * cell[axis]]
                        .into_iter()
                        .chain(touching);
                    point[axis] = targets
                        .find(|target| !is_whole && (target - own).abs() <= SLIP)
                        .unwrap_or(own);
                    known.insert((point[axis].round() as i32, from as i32), (point[axis], to));
                }
            }
        }
    }
}

/// Makes one of each row of rectangles that touch along `axis` and are level across it.
pub fn merge(rects: &mut Vec<Rect>, axis: usize) {
    let span = |area: &Rect| [area.min[1 - axis], area.max[1 - axis]];
    let key =
        |area: &Rect| [span(area)[0], span(area)[1], area.min[axis]].map(bevy::math::FloatOrd);
    rects.sort_unstable_by_key(key);
    rects.dedup_by(|next, run| {
        let joins = span(next) == span(run) && next.min[axis] <= run.max[axis];
        if joins {
            *run = run.union(*next);
        }
        joins
    });
}
