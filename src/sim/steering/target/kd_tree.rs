//! Finds the nearest of many bodies (Bentley, "Multidimensional Binary Search Trees", 1975).
//!
//! Each branch knows the box around its bodies. Without that, a cluster that is far away looks
//! equally near on both sides of every split, and is searched to its end.

use bevy::prelude::*;

use crate::sim::body::BodyId;

/// The median of a slice is in its middle, with the two branches on either side.
#[derive(Default)]
pub struct KdTree(Vec<Branch>);

struct Branch {
    point: Vec2,
    id: BodyId,
    bounds: Rect,
}

impl KdTree {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// [`Self::build`] must follow the last one.
    pub fn add(&mut self, point: Vec2, id: BodyId) {
        self.0.push(Branch {
            point,
            id,
            bounds: Rect {
                min: point,
                max: point,
            },
        });
    }

    pub fn build(&mut self) {
        split(&mut self.0, 0);
    }

    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.0.iter().map(|branch| branch.point)
    }

    /// The nearest body but `own` that is within `radius`, and whose vector `counts`. In an arena
    /// that wraps, the asker also looks from its copies beyond the nearer edges.
    pub fn nearest(
        &self,
        from: Vec2,
        own: BodyId,
        period: Option<Vec2>,
        radius: f32,
        counts: impl Fn(Vec2) -> bool,
    ) -> Option<Vec2> {
        let mut descent = Descent {
            from,
            own,
            counts,
            least_squared: (radius * radius).next_up(),
            found: None,
        };
        descent.visit(&self.0, 0);
        if let Some(period) = period {
            let across = period.copysign(period / 2.0 - from);
            for axes in [Vec2::X, Vec2::Y, Vec2::ONE] {
                descent.from = from + across * axes;
                descent.visit(&self.0, 0);
            }
        }
        descent.found
    }
}

/// Returns the bounds. Ids break ties, so there is one possible tree.
fn split(branches: &mut [Branch], axis: usize) -> Rect {
    if branches.len() < 2 {
        return branches.first().map_or(Rect::EMPTY, |leaf| leaf.bounds);
    }
    let order = |a: &Branch, b: &Branch| {
        a.point[axis]
            .total_cmp(&b.point[axis])
            .then(a.id.cmp(&b.id))
    };
    let (below, median, above) = branches.select_nth_unstable_by(branches.len() / 2, order);
    median.bounds = split(below, 1 - axis)
        .union(split(above, 1 - axis))
        .union_point(median.point);
    median.bounds
}

struct Descent<F> {
    from: Vec2,
    own: BodyId,
    counts: F,
    least_squared: f32,
    found: Option<Vec2>,
}

impl<F: Fn(Vec2) -> bool> Descent<F> {
    fn visit(&mut self, branches: &[Branch], axis: usize) {
        let middle = branches.len() / 2;
        let Some(&Branch { point, id, bounds }) = branches.get(middle) else {
            return;
        };
        if self
            .from
            .max(bounds.min)
            .min(bounds.max)
            .distance_squared(self.from)
            >= self.least_squared
        {
            return;
        }
        if id != self.own {
            let squared = point.distance_squared(self.from);
            if squared < self.least_squared && (self.counts)(point - self.from) {
                (self.least_squared, self.found) = (squared, Some(point));
            }
            // A heap on one point is all seen or all hidden.
            if bounds.min == bounds.max {
                return;
            }
        }
        let (below, above) = (&branches[..middle], &branches[middle + 1..]);
        let (near, far) = if self.from[axis] < point[axis] {
            (below, above)
        } else {
            (above, below)
        };
        self.visit(near, 1 - axis);
        self.visit(far, 1 - axis);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyRng, Seed};

    #[test]
    fn the_tree_finds_what_a_plain_search_finds_in_a_spread_a_cluster_and_a_line() {
        let mut rng = BodyRng::new(Seed(1), BodyId(0), "test", 0);
        let arena = Rect::new(0.0, 0.0, 100.0, 100.0);
        for area in [
            arena,
            Rect::new(5.0, 5.0, 6.0, 6.0),
            Rect::new(20.0, 0.0, 20.0, 100.0),
        ] {
            let bodies: Vec<_> = (0..300).map(|id| (rng.within(area), BodyId(id))).collect();
            let outsiders: Vec<_> = (300..400)
                .map(|id| (rng.within(arena), BodyId(id)))
                .collect();
            let mut tree = KdTree::default();
            bodies.iter().for_each(|&(point, id)| tree.add(point, id));
            tree.build();
            for period in [None, Some(arena.max)] {
                for &(from, own) in bodies.iter().chain(&outsiders) {
                    let distance = |other: Vec2| {
                        let apart = (other - from).abs();
                        period
                            .map_or(apart, |period| apart.min(period - apart))
                            .length()
                    };
                    let others = bodies.iter().filter(|other| other.1 != own);
                    let plain = others
                        .map(|other| distance(other.0))
                        .fold(f32::INFINITY, f32::min);
                    let found = tree
                        .nearest(from, own, period, f32::INFINITY, |_| true)
                        .unwrap();
                    assert!((distance(found) - plain).abs() < 1e-4);
                }
            }
        }
    }
}
