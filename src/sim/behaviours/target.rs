//! Things to seek or flee, and finding the nearest body of a kind in a k-d tree (Bentley, 1975).

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::sim::body::{BodyId, Controls, KindId, Kinds, Position};
use crate::sim::params::{POINTER, ParamValue, Value};
use crate::sim::terrain::Arena;
use crate::sim::terrain::navigation::Places;

/// Something to seek or to flee.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(opaque, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// The pointer of [`Controls`](crate::Controls).
    #[default]
    Pointer,
    /// A place in the arena.
    Point(Vec2),
    /// The nearest other body of the kind with this name.
    Kind(Arc<str>),
}

impl ParamValue for Target {
    fn to_value(&self) -> Value {
        match self {
            Self::Pointer => Value::Word(POINTER),
            Self::Point(point) => Value::Pair(*point),
            Self::Kind(name) => Value::Text(name.clone()),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Word(POINTER) => Some(Self::Pointer),
            Value::Pair(point) => Some(Self::Point(*point)),
            Value::Text(name) => Some(Self::Kind(name.clone())),
            _ => None,
        }
    }
}

type TreePoint = (Vec2, BodyId);

impl Places for Vec<TreePoint> {
    fn list(&self) -> Vec<Vec2> {
        self.iter().map(|(place, _)| *place).collect()
    }
}

/// Scratch space: a k-d tree for each kind that is somebody's target, by kind id.
#[derive(Default)]
pub struct TargetIndex {
    trees: Vec<Vec<TreePoint>>,
    wanted: Vec<bool>,
}

#[derive(SystemParam)]
pub struct TargetFinder<'w, 's> {
    index: Local<'s, TargetIndex>,
    kinds: Res<'w, Kinds>,
    arena: Res<'w, Arena>,
    controls: Res<'w, Controls>,
    bodies: Query<'w, 's, (&'static KindId, &'static Position, &'static BodyId)>,
}

impl TargetFinder<'_, '_> {
    /// Gets ready to be asked about `targets`.
    pub fn prepare<'a>(&mut self, targets: impl Iterator<Item = &'a Target>) {
        let TargetIndex { trees, wanted } = &mut *self.index;
        let kinds = &self.kinds;

        wanted.clear();
        wanted.resize(kinds.next_id().index(), false);
        trees.resize_with(wanted.len(), Vec::new);
        trees.iter_mut().for_each(Vec::clear);
        for target in targets {
            if let Target::Kind(name) = target
                && let Some(id) = kinds.id_of(name)
            {
                wanted[id.index()] = true;
            }
        }
        if wanted.contains(&true) {
            for (kind, position, id) in
                self.bodies.iter().filter(|(kind, ..)| wanted.get(kind.index()) == Some(&true))
            {
                trees[kind.index()].push((position.0, *id));
            }
            trees.iter_mut().for_each(|tree| build(tree, 0));
        }
    }

    /// The vector from the body `own`, which is at `from`, to its target.
    #[inline]
    pub fn way_to(&self, target: &Target, from: Vec2, own: BodyId) -> Option<Vec2> {
        self.way_to_nearest(target, from, own, f32::INFINITY, |_| true)
    }

    /// The same for the nearest target within `radius` whose vector `counts`.
    #[inline]
    pub fn way_to_nearest(
        &self,
        target: &Target,
        from: Vec2,
        own: BodyId,
        radius: f32,
        counts: impl Fn(Vec2) -> bool,
    ) -> Option<Vec2> {
        let point = match target {
            Target::Pointer => self.controls.pointer?,
            Target::Point(point) => *point,
            Target::Kind(name) => {
                let tree = &self.index.trees[self.kinds.id_of(name)?.index()];
                let found = nearest_with_wrapping(tree, (from, own), self.arena.period(), radius, &counts);
                return found.map(|point| self.arena.shortest(point - from));
            }
        };
        Some(self.arena.shortest(point - from)).filter(|way| way.length() <= radius && counts(*way))
    }

    pub fn bodies_of(&self, target: &Target) -> Option<(KindId, &dyn Places)> {
        let Target::Kind(name) = target else { return None };
        self.kinds.id_of(name).map(|id| (id, &self.index.trees[id.index()] as &dyn Places))
    }
}

/// Puts the median in the middle, and so on down. Ids break ties, so there is one possible tree.
fn build(points: &mut [TreePoint], axis: usize) {
    if points.len() > 1 {
        let order = |a: &TreePoint, b: &TreePoint| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1));
        let (below, _, above) = points.select_nth_unstable_by(points.len() / 2, order);
        build(below, 1 - axis);
        build(above, 1 - axis);
    }
}

/// In an arena that wraps, the asker also looks from its copies beyond the nearer edges.
fn nearest_with_wrapping(
    tree: &[TreePoint],
    (from, own): TreePoint,
    period: Option<Vec2>,
    radius: f32,
    counts: &impl Fn(Vec2) -> bool,
) -> Option<Vec2> {
    let mut best = ((radius * radius).next_up(), None);
    nearest(tree, 0, (from, own), counts, &mut best);
    if let Some(period) = period {
        let (across, to_edge) = (period.copysign(period / 2.0 - from), from.min(period - from));
        for axes in [Vec2::X, Vec2::Y, Vec2::ONE] {
            if (to_edge * axes).length_squared() < best.0 {
                nearest(tree, 0, (from + across * axes, own), counts, &mut best);
            }
        }
    }
    best.1
}

fn nearest(
    tree: &[TreePoint],
    axis: usize,
    asker: TreePoint,
    counts: &impl Fn(Vec2) -> bool,
    best: &mut (f32, Option<Vec2>),
) {
    let Some(&(point, id)) = tree.get(tree.len() / 2) else {
        return;
    };
    let distance = point.distance_squared(asker.0);
    if distance < best.0 && id != asker.1 && counts(point - asker.0) {
        *best = (distance, Some(point));
    }
    let (below, above) = (&tree[..tree.len() / 2], &tree[tree.len() / 2 + 1..]);
    // A run of bodies on one point would otherwise be searched to its end.
    let is_heap = below.first().is_some_and(|first| first.0 == point)
        && above.last().is_some_and(|last| last.0 == point);
    if is_heap && id != asker.1 {
        return;
    }
    let across = asker.0[axis] - point[axis];
    let (near, far) = if across < 0.0 { (below, above) } else { (above, below) };
    nearest(near, 1 - axis, asker, counts, best);
    if across * across < best.0 {
        nearest(far, 1 - axis, asker, counts, best);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyRng, Seed};

    #[test]
    fn the_tree_finds_what_a_plain_search_finds() {
        let mut rng = BodyRng::new(Seed(1), BodyId(0), "test", 0);
        let area = Rect::new(0.0, 0.0, 100.0, 100.0);
        let mut tree: Vec<_> = (0..300).map(|id| (rng.within(area), BodyId(id))).collect();
        build(&mut tree, 0);
        for period in [None, Some(area.max)] {
            for &asker in &tree {
                let distance = |other: Vec2| {
                    let apart = (other - asker.0).abs();
                    period.map_or(apart, |period| apart.min(period - apart)).length()
                };
                let others = tree.iter().filter(|other| other.1 != asker.1);
                let plain = others.map(|other| distance(other.0)).fold(f32::INFINITY, f32::min);
                assert_eq!(
                    nearest_with_wrapping(&tree, asker, period, f32::INFINITY, &|_| true).map(distance),
                    Some(plain)
                );
            }
        }
    }
}
