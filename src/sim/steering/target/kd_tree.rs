//! Finds the nearest of many bodies (Bentley, "Multidimensional Binary Search Trees", 1975).
//!
//! Each branch knows the box around its bodies. Without that, a cluster that is far away looks
//! equally near on both sides of every split, and is searched to its end.

use bevy::prelude::*;

use crate::sim::body::BodyId;

/// Which bodies a search may find. Each is given as its offset from the place that is searched from.
pub trait Filter {
    fn accepts(&mut self, offset: Vec2) -> bool;

    /// Whether it certainly accepts nothing in this area.
    fn rejects_all(&self, offsets: Rect) -> bool;
}

pub struct Anything;

impl Filter for Anything {
    fn accepts(&mut self, _: Vec2) -> bool {
        true
    }

    fn rejects_all(&self, _: Rect) -> bool {
        false
    }
}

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

    /// Call [`Self::build`] after adding the last point.
    pub fn add(&mut self, point: Vec2, id: BodyId) {
        let bounds = Rect::from_corners(point, point);
        self.0.push(Branch { point, id, bounds });
    }

    pub fn build(&mut self) {
        split(&mut self.0, 0);
    }

    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.0.iter().map(|branch| branch.point)
    }

    /// The nearest body but `own` that is within `radius`, and whose vector passes `filter`. In an
    /// arena that wraps, the search is repeated from beyond the nearer edges.
    pub fn nearest(
        &self,
        from: Vec2,
        own: BodyId,
        period: Option<Vec2>,
        radius: f32,
        filter: &mut impl Filter,
    ) -> Option<Vec2> {
        let mut search = Search {
            from,
            own,
            filter,
            least_squared: (radius * radius).next_up(),
            found: None,
        };
        search.visit(&self.0, 0);
        if let Some(period) = period {
            let across = period.copysign(period / 2.0 - from);
            for axes in [Vec2::X, Vec2::Y, Vec2::ONE] {
                search.from = from + across * axes;
                search.visit(&self.0, 0);
            }
        }
        search.found
    }
}

/// Returns the bounds. Ids break ties, so there is one possible tree.
fn split(branches: &mut [Branch], axis: usize) -> Rect {
    if branches.len() < 2 {
        return branches.first().map_or(Rect::EMPTY, |leaf| leaf.bounds);
    }
    let order = |a: &Branch, b: &Branch| {
        let along_axis = a.point[axis].total_cmp(&b.point[axis]);
        along_axis.then(a.id.cmp(&b.id))
    };
    let (below, median, above) = branches.select_nth_unstable_by(branches.len() / 2, order);
    median.bounds = split(below, 1 - axis)
        .union(split(above, 1 - axis))
        .union_point(median.point);
    median.bounds
}

struct Search<'a, F> {
    from: Vec2,
    own: BodyId,
    filter: &'a mut F,
    least_squared: f32,
    found: Option<Vec2>,
}

impl<F: Filter> Search<'_, F> {
    fn visit(&mut self, branches: &[Branch], axis: usize) {
        let middle = branches.len() / 2;
        let Some(&Branch { point, id, bounds }) = branches.get(middle) else {
            return;
        };
        let nearest_in_bounds = self.from.max(bounds.min).min(bounds.max);
        let offsets = Rect {
            min: bounds.min - self.from,
            max: bounds.max - self.from,
        };
        if nearest_in_bounds.distance_squared(self.from) >= self.least_squared
            || self.filter.rejects_all(offsets)
        {
            return;
        }
        if id != self.own {
            let squared = point.distance_squared(self.from);
            if squared < self.least_squared && self.filter.accepts(point - self.from) {
                self.least_squared = squared;
                self.found = Some(point);
            }
            // Bodies on one point all pass the filter or all fail it, so one stands for them.
            if bounds.min == bounds.max {
                return;
            }
        }
        let mut near = &branches[middle + 1..];
        let mut far = &branches[..middle];
        if self.from[axis] < point[axis] {
            std::mem::swap(&mut near, &mut far);
        }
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
        let cluster = Rect::new(5.0, 5.0, 6.0, 6.0);
        let line = Rect::new(20.0, 0.0, 20.0, 100.0);
        for area in [arena, cluster, line] {
            let mut place = |id, area| (rng.within(area), BodyId(id));
            let bodies: Vec<_> = (0..300).map(|id| place(id, area)).collect();
            let outsiders: Vec<_> = (300..400).map(|id| place(id, arena)).collect();
            let mut tree = KdTree::default();
            bodies.iter().for_each(|&(point, id)| tree.add(point, id));
            tree.build();
            for period in [None, Some(arena.max)] {
                for &(from, own) in bodies.iter().chain(&outsiders) {
                    let distance = |other: Vec2| {
                        let apart = (other - from).abs();
                        let wrapped = period.map_or(apart, |period| apart.min(period - apart));
                        wrapped.length()
                    };
                    let others = bodies.iter().filter(|other| other.1 != own);
                    let distances = others.map(|other| distance(other.0));
                    let plain = distances.fold(f32::INFINITY, f32::min);
                    let found = tree.nearest(from, own, period, f32::INFINITY, &mut Anything);
                    assert!((distance(found.unwrap()) - plain).abs() < 1e-4);
                }
            }
        }
    }
}
