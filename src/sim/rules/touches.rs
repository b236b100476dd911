//! Finds the touches that the rules are about, and when in the tick each began, along each body's [`StepPath`].

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::rule::{Effect, Rule, Rules};
use super::step_path::{self, Bends, StepPath, TimedLeg};
use super::swept_bodies::{SweptBodies, SweptBody};
use crate::sim::body::{BodyId, KindId, Kinds, Shape};
use crate::sim::collision::Solid;
use crate::sim::limits::{MAX_RULE_CHECKS, MAX_RULE_TOUCHES};
use crate::sim::motion::{Position, StepStart};
use crate::sim::terrain::Arena;
use crate::sim::terrain::overlap::{RoundedBox, Segment};
use crate::sim::tick::budget::Overrun;

/// Pixels. Solid bodies never overlap for long, so this near counts as touching.
const SOLID_SKIN: f32 = 0.1;
/// Of one body, with one kind, in one tick. In a heap, every body touches every other.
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
pub enum TouchTarget {
    Body(BodyId),
    /// By its place among the zones.
    Zone(u32),
}

/// Names one touch under one rule. Touches at the same moment take effect in the order of their keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TouchKey {
    pub rule: u32,
    /// The body of the rule's `when` kind.
    pub body: BodyId,
    pub touched: TouchTarget,
}

impl TouchKey {
    pub fn other(self) -> Option<BodyId> {
        if let TouchTarget::Body(other) = self.touched {
            Some(other)
        } else {
            None
        }
    }

    pub fn bodies(self) -> impl Iterator<Item = BodyId> {
        [self.body].into_iter().chain(self.other())
    }
}

/// The touches that have taken effect and have not ended, sorted.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct OngoingTouches(pub Vec<TouchKey>);

impl OngoingTouches {
    pub fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FoundTouch {
    pub key: TouchKey,
    /// The middle of what was touched.
    pub middle: Vec2,
    pub span: TouchSpan,
}

/// When two things touched. Times are shares of the tick, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct TouchSpan {
    /// `None` if they only graze each other, which keeps a touch going and begins none.
    pub begins: Option<f32>,
    pub ends: f32,
    /// They were touching already, where their paths start.
    pub is_from_start: bool,
}

impl TouchSpan {
    /// `meets` tells whether a leg touches, when the touching shape is grown by so many pixels.
    ///
    /// A touch begins at `margin`, and ends a little further out. Otherwise rounding would end it and
    /// begin it again, for a body that has been launched from the very edge of a zone.
    fn along(legs: &[TimedLeg], margin: f32, meets: impl Fn(Segment, f32) -> bool) -> Self {
        let loosely = |line: Segment| meets(line, loosened(margin));
        Self {
            begins: step_path::first_share(legs.iter().copied(), |line| meets(line, margin)),
            ends: step_path::first_share(legs.iter().rev().map(TimedLeg::reversed), loosely)
                .unwrap_or(0.0),
            is_from_start: legs.first().is_some_and(|leg| loosely([leg.line[0]; 2])),
        }
    }

    pub fn lasts(&self) -> bool {
        self.ends == 1.0
    }
}

fn loosened(margin: f32) -> f32 {
    margin + margin.abs() / 4.0
}

/// Pixels that a body must overlap something by, so that passing flush with a zone is no touch.
/// Positions are coarser far from the origin.
fn graze(at: Vec2) -> f32 {
    (at.abs().max_element() * 5e-7).max(0.005)
}

#[derive(QueryData)]
pub struct Touchable {
    id: &'static BodyId,
    kind: &'static KindId,
    start: &'static StepStart,
    position: &'static Position,
    shape: &'static Shape,
    solid: Option<&'static Solid>,
}

/// The ids of the rules, by the name of what they touch.
type RulesByTouched<'a> = BTreeMap<&'a str, Vec<u32>>;

/// The touches found so far, and the work that they took.
#[derive(Default)]
struct Findings {
    touches: Vec<FoundTouch>,
    checks: usize,
    /// Scratch space, for the pair that is being looked at.
    legs: Vec<TimedLeg>,
}

impl Findings {
    fn add(
        &mut self,
        rules: &[u32],
        body: BodyId,
        touched: TouchTarget,
        middle: Vec2,
        span: TouchSpan,
    ) {
        let touch = |&rule: &u32| FoundTouch {
            key: TouchKey {
                rule,
                body,
                touched,
            },
            middle,
            span,
        };
        self.touches.extend(rules.iter().map(touch));
    }

    fn is_over_budget(&self) -> bool {
        self.touches.len() > MAX_RULE_TOUCHES || self.checks > MAX_RULE_CHECKS
    }
}

#[derive(SystemParam)]
pub struct TouchFinder<'w, 's> {
    by_kind: Local<'s, Vec<SweptBodies>>,
    bodies: Query<'w, 's, Touchable>,
    rules: Res<'w, Rules>,
    kinds: Res<'w, Kinds>,
    arena: Res<'w, Arena>,
    bends: Res<'w, Bends>,
}

impl TouchFinder<'_, '_> {
    /// Every touch of this tick, sorted by key. `since` is the share of the tick from which a body's
    /// path counts, or `None` for a body that touches nothing more.
    pub fn find(
        &mut self,
        since: impl Fn(BodyId) -> Option<f32>,
    ) -> Result<Vec<FoundTouch>, Overrun> {
        self.gather(since);
        // Rules about the same two things share one search.
        let mut by_when: BTreeMap<&str, RulesByTouched> = BTreeMap::new();
        for (id, Rule { when, touches, .. }) in self.rules.0.iter() {
            by_when
                .entry(when)
                .or_default()
                .entry(touches)
                .or_default()
                .push(*id);
        }
        let mut found = Findings::default();
        for (when, rules) in &by_when {
            self.find_for_kind(when, rules, &mut found)?;
        }
        found.touches.sort_unstable_by_key(|touch| touch.key);
        found.touches.dedup_by_key(|touch| touch.key);
        Ok(found.touches)
    }

    fn gather(&mut self, since: impl Fn(BodyId) -> Option<f32>) {
        self.by_kind
            .resize_with(self.kinds.next_id().index(), default);
        self.by_kind.iter_mut().for_each(SweptBodies::clear);
        let named = self
            .rules
            .0
            .values()
            .flat_map(|rule| [&rule.when, &rule.touches]);
        for kind in named.filter_map(|name| self.kinds.id_of(name)) {
            self.by_kind[kind.index()].is_wanted = true;
        }
        for body in &self.bodies {
            if let Some(kind) = self
                .by_kind
                .get_mut(body.kind.index())
                .filter(|kind| kind.is_wanted)
                && let Some(since) = since(*body.id)
            {
                let ends = [body.start.position, body.position.0];
                let shape = RoundedBox::of(body.shape);
                let reach = shape.reach() + loosened(SOLID_SKIN);
                let path = self.bends.path(*body.id, ends, &self.arena).bounds();
                let bounds = Rect {
                    min: path.min - reach,
                    max: path.max + reach,
                };
                let is_solid = body.solid.is_some_and(|solid| solid.enabled);
                kind.add(SweptBody {
                    id: *body.id,
                    ends,
                    since,
                    shape,
                    bounds,
                    is_solid,
                });
            }
        }
        for kind in self.by_kind.iter_mut().filter(|kind| kind.is_wanted) {
            kind.fill_grids(self.arena.period());
        }
    }

    fn path_of(&self, body: &SweptBody) -> StepPath<'_> {
        self.bends.path(body.id, body.ends, &self.arena)
    }

    fn find_for_kind(
        &self,
        when: &str,
        rules: &RulesByTouched,
        found: &mut Findings,
    ) -> Result<(), Overrun> {
        let of_kind = |name: &str| {
            self.kinds
                .id_of(name)
                .map(|kind| &self.by_kind[kind.index()])
        };
        let touched_kinds: Vec<(&SweptBodies, &Vec<u32>)> = rules
            .iter()
            .filter_map(|(name, ids)| {
                Some((of_kind(name).filter(|others| !others.is_empty())?, ids))
            })
            .collect();
        let has_zones = !self.arena.shapes.index().zones.is_empty();
        for body in of_kind(when).into_iter().flat_map(SweptBodies::all) {
            for (others, ids) in &touched_kinds {
                self.among_bodies(body, others, ids, found);
            }
            if has_zones {
                self.among_zones(body, rules, found);
            }
            if found.is_over_budget() {
                return Err(Overrun::RuleTouches);
            }
        }
        Ok(())
    }

    fn among_bodies(
        &self,
        body: &SweptBody,
        others: &SweptBodies,
        rules: &[u32],
        found: &mut Findings,
    ) {
        let mut left = MOST_TOUCHES;
        found.checks += 1;
        others.any_near(body.bounds, |other| {
            found.checks += 1;
            if let Some(span) = self.touch_between(body, other, &mut found.legs) {
                found.add(
                    rules,
                    body.id,
                    TouchTarget::Body(other.id),
                    other.ends[1],
                    span,
                );
                left -= 1;
            }
            left == 0
        });
    }

    #[inline]
    fn touch_between(
        &self,
        body: &SweptBody,
        other: &SweptBody,
        legs: &mut Vec<TimedLeg>,
    ) -> Option<TouchSpan> {
        let apart = self
            .arena
            .shortest(other.bounds.center() - body.bounds.center());
        let reach = body.bounds.half_size() + other.bounds.half_size();
        if apart.abs().cmpgt(reach).any() || body.id == other.id {
            return None;
        }
        let margin = if body.is_solid && other.is_solid {
            SOLID_SKIN
        } else {
            -graze(body.ends[1]).max(graze(other.ends[1]))
        };
        let both = body.shape.plus(other.shape);
        let meets = |line: Segment, margin: f32| both.grown(margin).is_crossed_by(line);
        self.path_of(body).legs_relative_to(
            &self.path_of(other),
            body.since.max(other.since),
            legs,
        );
        let has_touched = legs.iter().any(|leg| meets(leg.line, loosened(margin)));
        has_touched.then(|| TouchSpan::along(legs, margin, meets))
    }

    fn among_zones(&self, body: &SweptBody, rules: &RulesByTouched, found: &mut Findings) {
        let margin = -graze(body.ends[1]);
        self.arena
            .any_zone(body.bounds.min, body.bounds.max, |number, zone, copy| {
                found.checks += 1;
                let Some(ids) = rules.get(zone.name()) else {
                    return found.is_over_budget();
                };
                found.checks += zone.outline.points.len();
                let meets = |line: Segment, margin: f32| {
                    body.shape
                        .grown(margin)
                        .meets(line.map(|end| end - copy), &zone.outline)
                };
                found.legs.clear();
                found.legs.extend(self.path_of(body).legs_since(body.since));
                if found
                    .legs
                    .iter()
                    .any(|leg| meets(leg.line, loosened(margin)))
                {
                    let span = TouchSpan::along(&found.legs, margin, meets);
                    found.add(
                        ids,
                        body.id,
                        TouchTarget::Zone(number as u32),
                        zone.outline.bounds.center(),
                        span,
                    );
                }
                found.is_over_budget()
            });
    }
}
