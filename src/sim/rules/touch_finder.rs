//! Finds the touches that the rules are about, along each body's [`StepPath`].
//!
//! One search covers all the bodies. When an effect then changes a body's path or kind, only that
//! body is searched again, for the rest of its tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::body_changes::{BodyChanges, Change};
use super::rule::{CRUSH, Rules};
use super::step_path::{Bends, StepPath, TimedLeg};
use super::swept_bodies::{SweptBodies, SweptBody};
use super::touches::{
    Crushes, FoundImpact, FoundTouch, TouchKey, TouchSpan, TouchTarget, loosened,
};
use super::zone_touch;
use crate::sim::body::{BodyId, BodyIndex, KindId, Kinds, Shape};
use crate::sim::collision::Solid;
use crate::sim::limits::{MAX_RULE_CHECKS, MAX_RULE_TOUCHES};
use crate::sim::motion::{Position, StepStart};
use crate::sim::terrain::overlap::{self, RoundedBox, Segment};
use crate::sim::terrain::{Arena, TerrainShape};

/// Solid bodies never overlap for long, so they count as touching within this many pixels.
const SOLID_SKIN: f32 = 0.1;
/// The most bodies of one kind that one body touches. In a heap, each touches all the others.
const MOST_TOUCHES: usize = 256;
/// What searching again costs, in checks. It limits how often springs pass a body to and fro.
const CHECKS_A_SEARCH: usize = 250;
/// What a new path costs for each cell that it crosses, since the body was swept along all of it.
const CHECKS_A_CELL: f32 = 16.0;
/// Filling the grids again takes about as long as this many checks for each body.
const CHECKS_TO_GATHER: usize = 8;

/// What has been found in this tick and not yet taken, and the work that all of it took.
#[derive(Default)]
pub struct Findings {
    pub touches: Vec<FoundTouch>,
    pub impacts: Vec<FoundImpact>,
    count: usize,
    checks: usize,
    /// Changed bodies are not in the grids, and slow each search down. So the grids are filled
    /// again when `checks` passes this number.
    gather_again_at: usize,
    /// The solid bodies are gathered only once one of them has been launched.
    needs_solids: bool,
    /// Scratch space, for the path that is being tested.
    legs: Vec<TimedLeg>,
}

impl Findings {
    pub fn is_over_budget(&self) -> bool {
        self.count > MAX_RULE_TOUCHES || self.checks > MAX_RULE_CHECKS
    }

    /// Counts work that filling the grids again would not save.
    fn charge(&mut self, checks: usize) {
        self.checks += checks;
        self.gather_again_at += checks;
    }

    /// Adds a copy of the touch for each rule.
    fn add(&mut self, rules: &RuleGroup, mut touch: FoundTouch) {
        self.count += rules.ids.len();
        for id in &rules.ids {
            touch.key.rule = *id;
            self.touches.push(touch);
        }
    }
}

/// The rules about the same two things, which share one search.
#[derive(Default)]
struct RuleGroup {
    ids: Vec<u32>,
    waits_for_score: bool,
    asks_for_side: bool,
}

/// One kind's bodies, and the rules that name the kind. Other kinds go by their indices.
#[derive(Default)]
struct KindEntry {
    bodies: SweptBodies,
    touching_zones: BTreeMap<Arc<str>, RuleGroup>,
    touching_kinds: BTreeMap<usize, RuleGroup>,
    touched_by_kinds: BTreeMap<usize, RuleGroup>,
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

#[derive(SystemParam)]
pub struct TouchFinder<'w, 's> {
    /// By the kind's index. A kind that no rule names has no entry.
    by_kind: Local<'s, Vec<Option<KindEntry>>>,
    solids: Local<'s, SweptBodies>,
    bodies: Query<'w, 's, Touchable>,
    index: Res<'w, BodyIndex>,
    rules: Res<'w, Rules>,
    kinds: Res<'w, Kinds>,
    arena: Res<'w, Arena>,
    bends: Res<'w, Bends>,
    crushes: Res<'w, Crushes>,
}

impl TouchFinder<'_, '_> {
    /// Finds every touch on the paths that the solvers gave the bodies.
    pub fn find_all(&mut self, found: &mut Findings) {
        if self.rules.is_changed() || self.kinds.is_changed() {
            self.group_rules();
        }
        let changes = BodyChanges::default();
        self.gather(&changes, found);
        self.find_crushes(found);
        for kind in self.by_kind.iter().flatten() {
            for body in kind.bodies.iter() {
                self.find_touches_by(body, kind, &changes, found);
                if found.is_over_budget() {
                    return;
                }
            }
        }
        found.gather_again_at += found.checks;
    }

    /// Finds the touches and the impacts of bodies whose paths or kinds have just changed.
    pub fn find_again(&mut self, ids: &[BodyId], changes: &BodyChanges, found: &mut Findings) {
        found.charge(CHECKS_A_SEARCH);
        let items = ids.iter().filter_map(|id| self.index.get(id.0));
        let items = items.filter_map(|entity| self.bodies.get(entity).ok());
        let changed: Vec<(usize, SweptBody)> = items
            .filter_map(|item| Some((item.kind.index(), self.swept(&item, changes)?)))
            .collect();
        for &(kind, body) in &changed {
            for TimedLeg { line, .. } in self.path_of(&body).legs_since(body.since) {
                let cells = line[0].distance(line[1]) / self.arena.cell.min_element();
                found.charge((CHECKS_A_CELL * (cells.min(1e4) + 1.0)) as usize);
            }
            if let Some(Some(kind)) = self.by_kind.get_mut(kind) {
                kind.bodies.add(body);
            }
            if body.is_solid && found.needs_solids {
                self.solids.add(body);
            } else if body.is_solid && changes.impacts_left(body.id) > 0 {
                found.needs_solids = true;
                found.gather_again_at = 0;
            }
        }
        for (kind, body) in &changed {
            if found.is_over_budget() {
                return;
            }
            if found.checks > found.gather_again_at {
                self.gather(changes, found);
            }
            if let Some(kind) = self.entry(*kind) {
                self.find_touches_by(body, kind, changes, found);
                self.among_bodies(body, &kind.touched_by_kinds, true, changes, found);
            }
            if body.is_solid && found.needs_solids {
                self.find_impacts(body, changes, found);
            }
        }
    }

    fn find_crushes(&self, found: &mut Findings) {
        let mut zones = self.arena.shapes.all().filter_map(TerrainShape::as_zone);
        if self.crushes.0.is_empty()
            || self.kinds.id_of(CRUSH).is_some()
            || zones.any(|zone| zone.name() == CRUSH)
        {
            return;
        }
        for (&id, &share) in &self.crushes.0 {
            if let Some(body) = self
                .index
                .get(id.0)
                .and_then(|entity| self.bodies.get(entity).ok())
                && let Some(rules) = self
                    .entry(body.kind.index())
                    .and_then(|kind| kind.touching_zones.get(CRUSH))
            {
                let touch = FoundTouch {
                    key: TouchKey::new(id, TouchTarget::Crush),
                    middle: body.position.0,
                    normal: None,
                    span: TouchSpan {
                        begins: Some(share),
                        ends: 1.0,
                        is_from_start: true,
                        lasts: true,
                    },
                };
                found.add(rules, touch);
            }
        }
    }

    fn entry(&self, kind: usize) -> Option<&KindEntry> {
        self.by_kind.get(kind)?.as_ref()
    }

    fn group_rules(&mut self) {
        let entries = &mut *self.by_kind;
        entries.clear();
        entries.resize_with(self.kinds.next_id().index(), || None);
        for (&id, rule) in self.rules.0.iter() {
            let join = |group: &mut RuleGroup| {
                group.ids.push(id);
                group.waits_for_score |= rule.waits_for_score();
                group.asks_for_side |= rule.from.is_some();
            };
            let index_of = |name: &str| Some(self.kinds.id_of(name)?.index());
            let Some(when) = index_of(&rule.when) else {
                continue;
            };
            let own = entries[when].get_or_insert_default();
            join(own.touching_zones.entry(rule.touches.clone()).or_default());
            if let Some(touched) = index_of(&rule.touches) {
                join(own.touching_kinds.entry(touched).or_default());
                let other = entries[touched].get_or_insert_default();
                join(other.touched_by_kinds.entry(when).or_default());
            }
        }
    }

    /// Fills the grids with the bodies as they are now.
    fn gather(&mut self, changes: &BodyChanges, found: &mut Findings) {
        self.solids.restart();
        for kind in self.by_kind.iter_mut().flatten() {
            kind.bodies.restart();
        }
        for item in &self.bodies {
            let is_needed = found.needs_solids || self.entry(item.kind.index()).is_some();
            if is_needed && let Some(body) = self.swept(&item, changes) {
                if let Some(Some(kind)) = self.by_kind.get_mut(item.kind.index()) {
                    kind.bodies.add(body);
                }
                if body.is_solid && found.needs_solids {
                    self.solids.add(body);
                }
            }
        }
        self.solids.fill_grids(self.arena.period());
        for kind in self.by_kind.iter_mut().flatten() {
            kind.bodies.fill_grids(self.arena.period());
        }
        let size = self.bodies.iter().len() + self.by_kind.len();
        found.gather_again_at = found.checks + CHECKS_TO_GATHER * size;
    }

    /// Returns `None` for a body that touches nothing more.
    #[inline]
    fn swept(&self, body: &TouchableItem, changes: &BodyChanges) -> Option<SweptBody> {
        let since = match changes.get(*body.id) {
            Some(latest) if latest.change == Change::Gone => return None,
            Some(latest) => latest.share,
            None => 0.0,
        };
        let ends = [body.start.position, body.position.0];
        let shape = RoundedBox::of(body.shape);
        let path = self.bends.path(*body.id, ends, &self.arena);
        let Rect { min, max } = path.bounds_since(since);
        Some(SweptBody {
            id: *body.id,
            ends,
            since,
            version: changes.version,
            shape,
            bounds: overlap::bounds([min, max], shape.reach() + loosened(SOLID_SKIN)),
            is_solid: body.solid.is_some_and(|solid| solid.enabled),
        })
    }

    fn path_of(&self, body: &SweptBody) -> StepPath<'_> {
        self.bends.path(body.id, body.ends, &self.arena)
    }

    /// Finds the touches under the rules that have the body's kind as their `when`.
    fn find_touches_by(
        &self,
        body: &SweptBody,
        kind: &KindEntry,
        changes: &BodyChanges,
        found: &mut Findings,
    ) {
        self.among_bodies(body, &kind.touching_kinds, false, changes, found);
        if kind.touching_zones.is_empty() || self.arena.shapes.index().zones.is_empty() {
            return;
        }
        let Rect { min, max } = body.bounds;
        self.arena.any_zone(min, max, |number, zone, copy| {
            found.checks += 1;
            let Some(rules) = kind.touching_zones.get(zone.name()) else {
                return found.is_over_budget();
            };
            found.checks += zone.outline.points.len();
            let clock = self.arena.clock;
            zone_touch::trace(self.path_of(body), body.since, zone, clock, &mut found.legs);
            let meets = |line: Segment, margin: f32| {
                let line = line.map(|end| end - copy);
                body.shape.grown(margin).meets(line, &zone.outline)
            };
            let margin = -graze(body.ends[1]);
            if let Some(span) = TouchSpan::along(&found.legs, margin, rules.waits_for_score, meets)
            {
                let key = TouchKey::new(body.id, TouchTarget::Zone(number as u32));
                let moved = zone_touch::offset_at(&zone.travel, 1.0, clock);
                let middle = zone.outline.bounds.center() + moved;
                let normal = rules.asks_for_side.then(|| {
                    let centre = span.first_place(&found.legs) - copy;
                    zone_touch::normal(&zone.outline, body.shape, centre)
                });
                found.add(
                    rules,
                    FoundTouch {
                        key,
                        middle,
                        normal,
                        span,
                    },
                );
            }
            found.is_over_budget()
        });
    }

    /// If `is_touched`, the others are the rules' `when` bodies, and `body` is what they touch.
    fn among_bodies(
        &self,
        body: &SweptBody,
        kinds: &BTreeMap<usize, RuleGroup>,
        is_touched: bool,
        changes: &BodyChanges,
        found: &mut Findings,
    ) {
        for (kind, rules) in kinds {
            let Some(others) = self.entry(*kind) else {
                continue;
            };
            let mut left = MOST_TOUCHES;
            found.checks += 1;
            others.bodies.any_near(body.bounds, |other| {
                if self.trace_pair(body, other, changes, found)
                    && let Some(span) = span_between(body, other, rules, &found.legs)
                {
                    let [when, touched] = if is_touched {
                        [other, body]
                    } else {
                        [body, other]
                    };
                    let key = TouchKey::new(when.id, TouchTarget::Body(touched.id));
                    let middle = touched.ends[1];
                    let normal = rules.asks_for_side.then(|| {
                        let apart = span.first_place(&found.legs);
                        let apart = if is_touched { -apart } else { apart };
                        body.shape.plus(other.shape).normal_at(apart)
                    });
                    found.add(
                        rules,
                        FoundTouch {
                            key,
                            middle,
                            normal,
                            span,
                        },
                    );
                    left -= 1;
                }
                left == 0
            });
        }
    }

    fn find_impacts(&self, body: &SweptBody, changes: &BodyChanges, found: &mut Findings) {
        self.solids.any_near(body.bounds, |other| {
            if self.trace_pair(body, other, changes, found)
                && changes.impacts_left(body.id) + changes.impacts_left(other.id) > 0
                && let Some(impact) = FoundImpact::along(&found.legs, body, other)
            {
                found.count += 1;
                found.impacts.push(impact);
            }
            found.is_over_budget()
        });
    }

    /// Tells whether two bodies may have met. If so, `found.legs` is the path of `body` as seen
    /// from `other`.
    #[inline]
    fn trace_pair(
        &self,
        body: &SweptBody,
        other: &SweptBody,
        changes: &BodyChanges,
        found: &mut Findings,
    ) -> bool {
        found.checks += 1;
        let apart = other.bounds.center() - body.bounds.center();
        let reach = body.bounds.half_size() + other.bounds.half_size();
        let may_meet = self.arena.shortest(apart).abs().cmple(reach).all()
            && body.id != other.id
            && !changes.has_changed_since(other.id, other.version);
        if may_meet {
            let since = body.since.max(other.since);
            let path = self.path_of(body);
            path.legs_relative_to(&self.path_of(other), since, &mut found.legs);
        }
        may_meet
    }
}

fn span_between(
    body: &SweptBody,
    other: &SweptBody,
    rules: &RuleGroup,
    legs: &[TimedLeg],
) -> Option<TouchSpan> {
    let margin = if body.is_solid && other.is_solid {
        SOLID_SKIN
    } else {
        -graze(body.ends[1]).max(graze(other.ends[1]))
    };
    let both = body.shape.plus(other.shape);
    let meets = |line: Segment, margin: f32| both.grown(margin).is_crossed_by(line);
    TouchSpan::along(legs, margin, rules.waits_for_score, meets)
}

/// The pixels by which a body must overlap something, so that passing flush with a zone is not a
/// touch. It grows far from the origin, where positions are coarser.
fn graze(at: Vec2) -> f32 {
    (at.abs().max_element() * 5e-7).max(0.005)
}
