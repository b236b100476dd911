//! Finds the touches that the rules are about, along the whole of each body's [`StepPath`].

use std::sync::Arc;

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::rule::{Effect, Rule, Rules};
use super::step_path::{Bends, StepPath};
use crate::sim::body::{BodyId, KindId, Kinds, Position, Shape, StepStart};
use crate::sim::collision::{Solid, SpatialGrid};
use crate::sim::terrain::Arena;
use crate::sim::terrain::overlap::{RoundedBox, Segment};

/// Pixels. Solid bodies never overlap for long, so this near counts as touching.
const SOLID_SKIN: f32 = 0.1;
/// Pixels that anything else must overlap by, so that passing flush with a zone is no touch.
const GRAZE: f32 = 0.01;
/// Of one body, for one rule, in one tick. In a heap, every body touches every other.
const MOST_TOUCHES: usize = 256;

/// A touch has begun, and a rule has taken effect. A body that it removed is already despawned.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuleTouch {
    /// The body of the rule's `when` kind.
    pub body: Entity,
    /// The body that it touched, or `None` for a zone.
    pub other: Option<Entity>,
    /// The rule's `touches`: that body's kind, or the zone's name.
    pub touched: Arc<str>,
    /// The middle of what it touched.
    pub point: Vec2,
    /// What the rule does.
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Touched {
    Body(BodyId),
    /// By its place among the zones.
    Zone(u32),
}

/// The rule's id, the body of its `when` kind, and what that touches. Effects go in this order.
pub type TouchKey = (u32, BodyId, Touched);

/// The touches that have taken effect and have not ended, in order.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct OngoingTouches(Vec<TouchKey>);

impl OngoingTouches {
    pub fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }

    /// Lets these begin again in the next tick. They must be in order.
    pub fn forget(&mut self, keys: &[TouchKey]) {
        self.0.retain(|key| keys.binary_search(key).is_err());
    }
}

/// Those that began in this tick, in order, each with the middle of what was touched.
#[derive(Resource, Default)]
pub struct BegunTouches(pub Vec<(TouchKey, Vec2)>);

#[derive(QueryData)]
pub struct Touchable {
    id: &'static BodyId,
    kind: &'static KindId,
    start: &'static StepStart,
    position: &'static Position,
    shape: &'static Shape,
    solid: Option<&'static Solid>,
}

#[derive(Clone, Copy, Default)]
struct Toucher {
    id: BodyId,
    ends: Segment,
    shape: RoundedBox,
    /// All that it covered during the tick.
    bounds: Rect,
    is_solid: bool,
}

/// Scratch space: one kind's bodies.
#[derive(Default)]
pub struct Touchers {
    is_wanted: bool,
    members: Vec<Toucher>,
    /// The usual bodies and the few large or fast ones, each with how far its bodies reach from their middles.
    grids: [(SpatialGrid<Toucher>, Vec2); 2],
}

impl Touchers {
    fn fill_grids(&mut self, period: Option<Vec2>) {
        // Which are cut off by `MOST_TOUCHES` must not depend on query order.
        self.members.sort_unstable_by_key(|member| member.id);
        let size = |member: &Toucher| member.bounds.size().max_element();
        let usual = 3.0 * self.members.iter().map(size).sum::<f32>() / self.members.len().max(1) as f32;
        let large: Vec<Toucher> = self.members.extract_if(.., |member| size(member) > usual).collect();
        for ((grid, reach), members) in self.grids.iter_mut().zip([&self.members, &large]) {
            *reach = members.iter().fold(Vec2::ZERO, |reach, member| reach.max(member.bounds.half_size()));
            grid.fill(members, |member| member.bounds.center(), 4.0 * reach.max_element().max(1.0), period);
        }
    }

    /// Neighbours come together, so each looks at the cells that the last one did.
    fn all(&self) -> impl Iterator<Item = &Toucher> {
        self.grids.iter().flat_map(|(grid, _)| grid.items())
    }
}

#[derive(SystemParam)]
pub struct TouchFinder<'w, 's> {
    by_kind: Local<'s, Vec<Touchers>>,
    bodies: Query<'w, 's, Touchable>,
    kinds: Res<'w, Kinds>,
    arena: Res<'w, Arena>,
    bends: Res<'w, Bends>,
}

struct FoundTouch {
    key: TouchKey,
    middle: Vec2,
    /// They are still touching as the tick ends.
    lasts: bool,
}

pub fn find_touches(
    mut finder: TouchFinder,
    rules: Res<Rules>,
    (mut ongoing, mut begun): (ResMut<OngoingTouches>, ResMut<BegunTouches>),
) {
    if rules.0.is_empty() {
        return ongoing.0.clear();
    }
    finder.gather(&rules);
    let mut found = Vec::new();
    for (id, rule) in rules.0.iter() {
        finder.find(*id, rule, &mut found);
    }
    found.sort_unstable_by_key(|touch| touch.key);
    found.dedup_by_key(|touch| touch.key);

    let is_new = |touch: &&FoundTouch| ongoing.0.binary_search(&touch.key).is_err();
    begun.0 = found.iter().filter(is_new).map(|touch| (touch.key, touch.middle)).collect();
    ongoing.0 = found.iter().filter(|touch| touch.lasts).map(|touch| touch.key).collect();
}

impl TouchFinder<'_, '_> {
    fn gather(&mut self, rules: &Rules) {
        self.by_kind.resize_with(self.kinds.next_id().index(), default);
        for touchers in self.by_kind.iter_mut() {
            touchers.is_wanted = false;
            touchers.members.clear();
        }
        let named = rules.0.values().flat_map(|rule| [&rule.when, &rule.touches]);
        for kind in named.filter_map(|name| self.kinds.id_of(name)) {
            self.by_kind[kind.index()].is_wanted = true;
        }
        for body in &self.bodies {
            let Some(touchers) = self.by_kind.get_mut(body.kind.index()).filter(|own| own.is_wanted) else {
                continue;
            };
            let (ends, shape) = ([body.start.position, body.position.0], RoundedBox::of(body.shape));
            let (path, reach) =
                (self.bends.path(*body.id, ends, &self.arena).bounds(), shape.reach() + SOLID_SKIN);
            let bounds = Rect { min: path.min - reach, max: path.max + reach };
            touchers.members.push(Toucher {
                id: *body.id,
                ends,
                shape,
                bounds,
                is_solid: body.solid.is_some_and(|solid| solid.enabled),
            });
        }
        for touchers in self.by_kind.iter_mut().filter(|own| own.is_wanted) {
            touchers.fill_grids(self.arena.period());
        }
    }

    fn path_of(&self, body: &Toucher) -> StepPath<'_> {
        self.bends.path(body.id, body.ends, &self.arena)
    }

    fn find(&self, id: u32, rule: &Rule, found: &mut Vec<FoundTouch>) {
        let of_kind = |name: &str| self.kinds.id_of(name).map(|kind| &self.by_kind[kind.index()]);
        let (others, has_zones) = (of_kind(&rule.touches), !self.arena.pieces.index().zones.is_empty());
        for body in of_kind(&rule.when).into_iter().flat_map(Touchers::all) {
            let mut add = |touched: Touched, middle: Vec2, lasts: bool| {
                found.push(FoundTouch { key: (id, body.id, touched), middle, lasts })
            };
            if let Some(others) = others {
                self.among_bodies(body, others, &mut add);
            }
            if has_zones {
                self.among_zones(body, &rule.touches, &mut add);
            }
        }
    }

    fn among_bodies(&self, body: &Toucher, others: &Touchers, add: &mut impl FnMut(Touched, Vec2, bool)) {
        let mut left = MOST_TOUCHES;
        for (grid, reach) in others.grids.iter().filter(|(grid, _)| !grid.items().is_empty()) {
            grid.around(body.bounds.center(), body.bounds.half_size() + *reach).for_each(|run| {
                for other in &grid.items()[run] {
                    if left == 0 {
                        return;
                    }
                    if let Some(lasts) = self.touch_between(body, other) {
                        add(Touched::Body(other.id), other.ends[1], lasts);
                        left -= 1;
                    }
                }
            });
        }
    }

    /// If they touched, whether they still do.
    #[inline]
    fn touch_between(&self, body: &Toucher, other: &Toucher) -> Option<bool> {
        let apart = self.arena.shortest(other.bounds.center() - body.bounds.center());
        if apart.abs().cmpgt(body.bounds.half_size() + other.bounds.half_size()).any() || body.id == other.id
        {
            return None;
        }
        let both = body.shape.plus(other.shape).grown(if body.is_solid && other.is_solid {
            SOLID_SKIN
        } else {
            -GRAZE
        });
        let has_touched =
            self.path_of(body).any_leg_relative_to(&self.path_of(other), |leg| both.is_crossed_by(leg));
        has_touched.then(|| both.is_crossed_by([self.arena.shortest(body.ends[1] - other.ends[1]); 2]))
    }

    fn among_zones(&self, body: &Toucher, name: &str, add: &mut impl FnMut(Touched, Vec2, bool)) {
        let shape = body.shape.grown(-GRAZE);
        self.arena.any_zone(body.bounds.min, body.bounds.max, |number, zone, copy| {
            let meets = |leg: Segment| shape.meets(leg.map(|end| end - copy), &zone.outline);
            if zone.name() == name && self.path_of(body).legs().any(meets) {
                add(Touched::Zone(number as u32), zone.outline.bounds.center(), meets([body.ends[1]; 2]));
            }
            false
        });
    }
}
