//! Things to seek or flee, and finding the way to them.

mod kd_tree;
mod view;
pub mod wayfinding;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use self::kd_tree::Anything;
use self::kd_tree::{Filter, KdTree};
pub use self::view::View;
use crate::sim::body::{BodyId, Controls, KindId, Kinds};
use crate::sim::motion::Position;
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

impl Places for KdTree {
    fn list(&self) -> Vec<Vec2> {
        self.points().collect()
    }
}

/// Scratch space: a k-d tree for each kind that is somebody's target, by kind id.
#[derive(Default)]
pub struct TargetIndex {
    trees: Vec<KdTree>,
    wanted: Vec<bool>,
}

#[derive(SystemParam)]
pub struct TargetFinder<'w, 's> {
    index: Local<'s, TargetIndex>,
    pub kinds: Res<'w, Kinds>,
    pub arena: Res<'w, Arena>,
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
        trees.resize_with(wanted.len(), KdTree::default);
        trees.iter_mut().for_each(KdTree::clear);
        for target in targets {
            if let Target::Kind(name) = target
                && let Some(id) = kinds.id_of(name)
            {
                wanted[id.index()] = true;
            }
        }
        if wanted.contains(&true) {
            for (kind, position, id) in &self.bodies {
                if wanted.get(kind.index()) == Some(&true) {
                    trees[kind.index()].add(position.0, *id);
                }
            }
            trees.iter_mut().for_each(KdTree::build);
        }
    }

    /// The vector from the body `own`, which is at `from`, to the nearest target within `radius`
    /// whose vector passes `filter`.
    #[inline]
    pub fn offset_to_nearest(
        &self,
        target: &Target,
        from: Vec2,
        own: BodyId,
        radius: f32,
        filter: &mut impl Filter,
    ) -> Option<Vec2> {
        let point = match target {
            Target::Pointer => self.controls.pointer?,
            Target::Point(point) => *point,
            Target::Kind(name) => {
                let tree = &self.index.trees[self.kinds.id_of(name)?.index()];
                let found = tree.nearest(from, own, self.arena.period(), radius, filter);
                return found.map(|point| self.arena.shortest(point - from));
            }
        };
        let offset = self.arena.shortest(point - from);
        (offset.length() <= radius && filter.accepts(offset)).then_some(offset)
    }

    pub fn bodies_of(&self, target: &Target) -> Option<(KindId, &dyn Places)> {
        let Target::Kind(name) = target else {
            return None;
        };
        let id = self.kinds.id_of(name)?;
        Some((id, &self.index.trees[id.index()]))
    }
}
