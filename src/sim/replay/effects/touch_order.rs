//! Rules happen at their moment: the touches of a tick take effect in the order that they began.
//!
//! They wait in a queue, earliest first. An effect may remove a body, or change its path or its
//! kind. The body's later events are then dropped, and those on its new path join the queue.

use std::collections::BTreeMap;

use bevy::ecs::system::SystemState;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::conditions;
use super::launch::{CHAIN_OF_IMPACTS, CutPaths, Launcher};
use super::rule_effects::{self, count_collectables};
use crate::sim::body::{self, BodyId};
use crate::sim::rules::body_changes::{BodyChange, BodyChanges, Change};
use crate::sim::rules::goal::{GoalBodies, GoalProgress};
use crate::sim::rules::touch_finder::{Findings, TouchFinder};
use crate::sim::rules::touches::TouchTarget;
use crate::sim::rules::touches::{
    FoundImpact, FoundTouch, OngoingTouches, RuleTouch, SAME_MOMENT, TouchKey,
};
use crate::sim::rules::{Effect, Rules};
use crate::sim::tick::Clock;
use crate::sim::tick::budget::{Overrun, TickBudget};

pub fn apply_rules(
    world: &mut World,
    finder: &mut SystemState<TouchFinder>,
    goal: &mut SystemState<GoalBodies>,
    launcher: &mut SystemState<Launcher>,
) -> Result {
    let rules = world.resource::<Rules>().clone();
    let ongoing = std::mem::take(&mut world.resource_mut::<OngoingTouches>().0);
    if rules.0.is_empty() {
        return Ok(());
    }
    let mut tick = RuleTick {
        rules,
        ongoing,
        ..default()
    };
    count_collectables(world);
    finder.get_mut(world)?.find_all(&mut tick.findings);
    tick.enqueue_findings(world);
    if !tick.queue.is_empty() {
        tick.enqueue_arrivals(goal.get(world)?.lone_arrivals());
    }

    let mut cut_paths = CutPaths::default();
    while let Some(event) = tick.next_event() {
        match event {
            TickEvent::Touch(first) => tick.apply_moment(world, first),
            TickEvent::Arrival(_) if goal.get(world)?.needs_only_one() => {
                rule_effects::win_goal(world);
            }
            TickEvent::Arrival(_) => {}
            TickEvent::Impact(impact) => {
                let mut launcher = launcher.get_mut(world)?;
                launcher.collide(&impact, &tick.changes, &mut tick.pending);
            }
        }
        if tick.pending.is_empty() {
            continue;
        }
        let mut launcher = launcher.get_mut(world)?;
        for (id, change) in &tick.pending {
            launcher.change_path(*id, change, &mut cut_paths);
        }
        let changed = tick.commit_changes();
        if !changed.is_empty() {
            let mut finder = finder.get_mut(world)?;
            finder.find_again(&changed, &tick.changes, &mut tick.findings);
            tick.enqueue_findings(world);
            tick.enqueue_arrivals(goal.get(world)?.arrivals_of(&changed, &tick.changes));
        }
    }
    cut_paths.correct_wall_impacts(world);
    tick.finish(world);
    Ok(())
}

enum TickEvent {
    Touch(DueTouch),
    /// A body comes into the goal's area.
    Arrival(BodyId),
    Impact(FoundImpact),
}

/// A touch that is to take effect. It holds the entities, which an earlier effect may despawn.
#[derive(Clone, Copy)]
struct DueTouch {
    found: FoundTouch,
    share: f32,
    version: u32,
    body: Entity,
    other: Option<Entity>,
}

/// The state of the rules part way through a tick.
#[derive(Default)]
struct RuleTick {
    rules: Rules,
    findings: Findings,
    /// By time and then by order of joining, each with the version at which it was found. A time is
    /// a share of the tick, whose bits sort as it does.
    queue: BTreeMap<(u32, usize), (u32, TickEvent)>,
    events_queued: usize,
    /// The touches whose rules wait for a score, by that score.
    waiting: BTreeMap<u32, Vec<DueTouch>>,
    /// The touches that were going on as the tick began, sorted.
    ongoing: Vec<TouchKey>,
    /// The touches that have taken effect in this tick.
    fired: HashSet<TouchKey>,
    /// The touches that last to the end of the tick, each with the version at which it was found.
    lasting: Vec<(TouchKey, u32)>,
    collected: HashSet<Entity>,
    /// The rules that have opened their doors, with the switch if it has doors of its own. However
    /// many bodies touch it, once is enough.
    opened: HashSet<(u32, Option<TouchTarget>)>,
    changes: BodyChanges,
    /// The changes of the current moment. They do not stop the other touches of that moment.
    pending: BTreeMap<BodyId, BodyChange>,
}

impl RuleTick {
    fn enqueue(&mut self, share: f32, event: TickEvent) {
        self.events_queued += 1;
        let key = (share.to_bits(), self.events_queued);
        self.queue.insert(key, (self.changes.version, event));
    }

    fn enqueue_arrivals(&mut self, arrivals: Vec<(BodyId, f32)>) {
        for (id, share) in arrivals {
            self.enqueue(share, TickEvent::Arrival(id));
        }
    }

    fn enqueue_findings(&mut self, world: &World) {
        if self.findings.is_over_budget() {
            return;
        }
        let version = self.changes.version;
        let entity = |id: BodyId| body::find(world, id.0);
        for found in std::mem::take(&mut self.findings.touches) {
            if found.span.lasts {
                self.lasting.push((found.key, version));
            }
            if let Some(share) = found.span.begins
                && self.is_new(&found)
                && let Some(body) = entity(found.key.body)
            {
                let touch = DueTouch {
                    found,
                    share,
                    version,
                    body,
                    other: found.key.other().and_then(entity),
                };
                self.enqueue(share, TickEvent::Touch(touch));
            }
        }
        for impact in std::mem::take(&mut self.findings.impacts) {
            self.enqueue(impact.share, TickEvent::Impact(impact));
        }
    }

    fn has_fired(&self, key: &TouchKey) -> bool {
        self.ongoing.binary_search(key).is_ok() || self.fired.contains(key)
    }

    fn is_new(&self, FoundTouch { key, span, .. }: &FoundTouch) -> bool {
        if !span.is_from_start {
            return true;
        }
        // What a body overlaps as it becomes a new kind waits for the next tick, so that an
        // infection passes down a row one body at a time.
        let is_new_kind = |id: BodyId| {
            let latest = self.changes.get(id);
            latest.is_some_and(|latest| latest.change == Change::NewKind)
                && self.changes.has_changed_since(id, self.changes.version - 1)
        };
        let waits = span.lasts && key.bodies().any(is_new_kind);
        !waits && !self.has_fired(key)
    }

    /// Whether the bodies are still as they were at `version`.
    fn are_unchanged(&self, bodies: impl IntoIterator<Item = BodyId>, version: u32) -> bool {
        let has_changed = |id| self.changes.has_changed_since(id, version);
        !bodies.into_iter().any(has_changed)
    }

    /// Takes the earliest event whose bodies have not changed since it was found.
    fn next_event(&mut self) -> Option<TickEvent> {
        while !self.findings.is_over_budget() {
            let (_, (version, event)) = self.queue.pop_first()?;
            let is_current = match &event {
                TickEvent::Touch(touch) => self.are_unchanged(touch.found.key.bodies(), version),
                TickEvent::Arrival(id) => self.are_unchanged([*id], version),
                TickEvent::Impact(impact) => self.are_unchanged(impact.ids, version),
            };
            if is_current {
                return Some(event);
            }
        }
        None
    }

    /// Applies `first` and every other touch of its moment, in the order of their keys. They all
    /// count, so a shot and its target can remove each other.
    fn apply_moment(&mut self, world: &mut World, first: DueTouch) {
        let end = first.share + SAME_MOMENT / world.resource::<Clock>().dt;
        let moment = ..=(end.to_bits(), usize::MAX);
        let is_touch = |_: &_, (_, event): &mut (u32, _)| matches!(event, TickEvent::Touch(_));
        let others: Vec<_> = self.queue.extract_if(moment, is_touch).collect();
        let mut due = BTreeMap::from([(first.found.key, first)]);
        for (_, (_, event)) in others {
            if let TickEvent::Touch(touch) = event {
                self.make_due(&mut due, touch);
            }
        }
        while let Some((_, touch)) = due.pop_first() {
            self.apply(world, touch);

            // The score may just have reached what an earlier touch waits for.
            let score = world.resource::<GoalProgress>().score;
            while let Some(entry) = self.waiting.first_entry()
                && *entry.key() <= score
            {
                for mut waiting in entry.remove() {
                    if waiting.found.span.ends >= touch.share {
                        waiting.share = waiting.share.max(touch.share);
                        self.make_due(&mut due, waiting);
                    }
                }
            }
        }
    }

    fn make_due(&self, due: &mut BTreeMap<TouchKey, DueTouch>, touch: DueTouch) {
        if self.are_unchanged(touch.found.key.bodies(), touch.version) {
            due.entry(touch.found.key).or_insert(touch);
        }
    }

    fn apply(&mut self, world: &mut World, touch: DueTouch) {
        let FoundTouch { key, middle, .. } = touch.found;
        let rule = &self.rules.0[&key.rule];
        if !conditions::comes_from_its_side(world, rule, touch.body, &touch.found) {
            // The touch is used up, so that it does not count from another side as it goes on.
            self.fired.insert(key);
            return;
        }
        if conditions::is_safe(world, rule, key, touch.share) {
            return;
        }
        let progress = world.resource::<GoalProgress>();
        let needed = rule.score.given(progress);
        if progress.score < needed {
            return self.waiting.entry(needed).or_default().push(touch);
        }
        self.fired.insert(key);
        let mut subject = key.body;
        if rule.then == Effect::Collect {
            let (Some(coin), Some(coin_id)) = (touch.other, key.other()) else {
                return;
            };
            // A coin counts once, and of two bodies that collect each other, one stays.
            if self.collected.contains(&touch.body) || !self.collected.insert(coin) {
                return;
            }
            subject = coin_id;
        }

        if rule.then == Effect::Open {
            let switch = rule_effects::switch_with_own_doors(world, key.touched);
            if self
                .opened
                .insert((key.rule, switch.is_some().then_some(key.touched)))
            {
                rule_effects::open(world, &rule.wall, switch.as_ref());
            }
        }
        rule_effects::keep_score(world, key.rule, rule);
        if let Some(change) = rule_effects::apply(world, subject, rule, middle) {
            let impacts_left = match change {
                Change::Launched(_) => CHAIN_OF_IMPACTS,
                _ => self.changes.impacts_left(subject),
            };
            let later = BodyChange {
                change,
                share: touch.share,
                impacts_left,
            };
            // A respawned body is not launched as well, and a launch outlasts a change of kind.
            let known = self.pending.entry(subject).or_insert(later);
            if known.change != Change::Gone && change != Change::NewKind {
                *known = later;
            }
        }
        world.write_message(RuleTouch {
            body: touch.body,
            other: touch.other,
            touched: rule.touches.clone(),
            point: middle,
            effect: rule.then,
        });
    }

    /// Ends the moment. Returns the changed bodies that can still touch something.
    fn commit_changes(&mut self) -> Vec<BodyId> {
        self.changes.version += 1;
        let mut changed = Vec::new();
        for (id, latest) in std::mem::take(&mut self.pending) {
            self.changes.insert(id, latest);
            if latest.change != Change::Gone {
                changed.push(id);
            }
        }
        changed
    }

    /// Keeps the touches that have taken effect and go on, so that they do not fire again.
    fn finish(self, world: &mut World) {
        let mut ongoing = Vec::new();
        if self.findings.is_over_budget() {
            world
                .resource_mut::<TickBudget>()
                .report(Overrun::RuleTouches);
            ongoing.extend(self.ongoing.iter().chain(&self.fired));
        }
        for (key, version) in &self.lasting {
            if self.has_fired(key) && self.are_unchanged(key.bodies(), *version) {
                ongoing.push(*key);
            }
        }
        ongoing.sort_unstable();
        ongoing.dedup();
        world.resource_mut::<OngoingTouches>().0 = ongoing;
    }
}
