//! Rules happen at their moment: the touches of a tick take effect in the order that they began.
//!
//! An effect may remove a body, or change its path or its kind. The body's later touches then never
//! happened. If the body goes on, the touches are found again for the rest of its tick.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use bevy::ecs::system::SystemState;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::launch::{Launcher, PendingLaunch};
use super::rule_effects::{self, Fate};
use crate::sim::body::{self, BodyId};
use crate::sim::collision::WallImpacts;
use crate::sim::rules::goal::{Gathering, GoalProgress, Outcome};
use crate::sim::rules::step_path::Bends;
use crate::sim::rules::touches::{FoundTouch, OngoingTouches, RuleTouch, TouchFinder, TouchKey};
use crate::sim::rules::{Effect, Rules};
use crate::sim::tick::Clock;
use crate::sim::tick::budget::{Overrun, TickBudget};

/// Touches that begin within this many seconds of each other are at the same moment.
const SAME_MOMENT: f32 = 1e-5;
/// How often the touches of one tick are put in order. Only a launch or a change of kind needs another round.
const MOST_ROUNDS: u32 = 8;

pub fn apply_rules(
    world: &mut World,
    finder: &mut SystemState<(TouchFinder, Gathering)>,
    launcher: &mut SystemState<Launcher>,
) -> Result {
    let rules = world.resource::<Rules>().clone();
    let fired = std::mem::take(&mut world.resource_mut::<OngoingTouches>().0);
    if rules.0.is_empty() {
        return Ok(());
    }
    let mut touches = TickTouches {
        rules,
        fired,
        ..default()
    };
    loop {
        let (mut finder, gathering) = finder.get_mut(world)?;
        let found = match finder.find(|id| touches.path_counts_from(id)) {
            Ok(found) => found,
            Err(overrun) => {
                touches.give_up(world, overrun);
                return Ok(());
            }
        };
        let begun: Vec<FoundTouch> = found
            .iter()
            .copied()
            .filter(|touch| touches.is_new(touch))
            .collect();
        if !begun.is_empty() && touches.round < MOST_ROUNDS {
            let arrivals = gathering.lone_arrivals();
            touches.apply_in_order(world, begun, arrivals);
            touches.cut_paths(world);
            launcher.get_mut(world)?.fly(&touches.launches());
            if touches.has_changed_paths() {
                touches.round += 1;
                continue;
            }
        }
        let ongoing = found
            .iter()
            .filter(|touch| touches.goes_on(touch))
            .map(|touch| touch.key);
        world.resource_mut::<OngoingTouches>().0 = ongoing.collect();
        return Ok(());
    }
}

/// What an effect did to a body, and when.
#[derive(Clone, Copy)]
struct BodyChange {
    fate: Fate,
    /// The share of the tick.
    share: f32,
    round: u32,
    /// Counts the moments of the tick, through all rounds.
    moment: u32,
}

/// A touch that has begun, with the entities of its bodies, which an earlier effect may despawn.
#[derive(Clone, Copy)]
struct Begun {
    touch: FoundTouch,
    share: f32,
    body: Entity,
    other: Option<Entity>,
}

/// What has taken effect so far in this tick.
#[derive(Default)]
struct TickTouches {
    rules: Rules,
    round: u32,
    moment: u32,
    /// With the touches that were going on as the tick began. Sorted, except during a round.
    fired: Vec<TouchKey>,
    changes: HashMap<BodyId, BodyChange>,
    collected: HashSet<Entity>,
    /// The touches of this round whose rules wait for a score, by that score.
    waiting: BTreeMap<u32, Vec<Begun>>,
}

impl TickTouches {
    fn path_counts_from(&self, id: BodyId) -> Option<f32> {
        match self.changes.get(&id) {
            Some(BodyChange {
                fate: Fate::Gone, ..
            }) => None,
            Some(change) => Some(change.share),
            None => Some(0.0),
        }
    }

    fn is_new(&self, FoundTouch { key, span, .. }: &FoundTouch) -> bool {
        if span.begins.is_none() || span.is_from_start && self.fired.binary_search(key).is_ok() {
            return false;
        }
        let changes = key.bodies().filter_map(|id| self.changes.get(&id));
        let mut latest = changes.filter(|change| change.round + 1 == self.round);
        // What a new kind is already touching waits a tick, so an infection passes down a row one by one.
        let can_wait = span.is_from_start && span.lasts();
        self.round == 0 || latest.any(|change| !(change.fate == Fate::NewKind && can_wait))
    }

    /// After a respawn, every touch begins afresh.
    fn goes_on(&self, touch: &FoundTouch) -> bool {
        touch.span.lasts()
            && self.fired.binary_search(&touch.key).is_ok()
            && touch
                .key
                .bodies()
                .all(|id| self.path_counts_from(id).is_some())
    }

    /// Whether a body is still on the path that this round found its touches on.
    fn is_on_course(&self, id: BodyId) -> bool {
        self.changes
            .get(&id)
            .is_none_or(|change| change.round < self.round || change.moment == self.moment)
    }

    fn has_changed_paths(&self) -> bool {
        self.changes
            .values()
            .any(|change| change.round == self.round && change.fate != Fate::Gone)
    }

    fn launches(&self) -> Vec<PendingLaunch> {
        let launch = |(&id, change): (&BodyId, &BodyChange)| match change.fate {
            Fate::Launched(velocity) if change.round == self.round => Some(PendingLaunch {
                id,
                share: change.share,
                velocity,
            }),
            _ => None,
        };
        self.changes.iter().filter_map(launch).collect()
    }

    fn give_up(self, world: &mut World, overrun: Overrun) {
        world.resource_mut::<TickBudget>().report(overrun);
        world.resource_mut::<OngoingTouches>().0 = self.fired;
        world.resource_mut::<OngoingTouches>().0.dedup();
    }

    /// `arrivals` are the bodies that would win the goal, each with the share of the tick at which it would.
    fn apply_in_order(
        &mut self,
        world: &mut World,
        touches: Vec<FoundTouch>,
        mut arrivals: Vec<(BodyId, f32)>,
    ) {
        let with_entities = |touch: FoundTouch| {
            let body = body::find(world, touch.key.body.0)?;
            let other = touch
                .key
                .other()
                .and_then(|other| body::find(world, other.0));
            Some(Begun {
                touch,
                share: touch.span.begins?,
                body,
                other,
            })
        };
        let mut begun: Vec<Begun> = touches.into_iter().filter_map(with_entities).collect();
        begun.sort_by(|a, b| a.share.total_cmp(&b.share));
        arrivals.sort_by(|a, b| b.1.total_cmp(&a.1));

        let same_moment = SAME_MOMENT / world.resource::<Clock>().dt;
        let mut later = begun.as_slice();
        while let Some(&Begun { share, .. }) = later.first() {
            self.moment += 1;
            while let Some((id, _)) = arrivals.pop_if(|(_, arrival)| *arrival < share) {
                if self.is_on_course(id) {
                    win_goal(world);
                }
            }
            let count = later.partition_point(|touch| touch.share <= share + same_moment);
            self.apply_moment(world, later[..count].to_vec());
            later = &later[count..];
        }
        self.waiting.clear();
        self.fired.sort_unstable();
    }

    /// Touches at the same moment all count, so a shot and its target can remove each other.
    fn apply_moment(&mut self, world: &mut World, mut touches: Vec<Begun>) {
        let mut order: BinaryHeap<Reverse<(TouchKey, usize)>> = touches
            .iter()
            .zip(0..)
            .map(|(begun, place)| Reverse((begun.touch.key, place)))
            .collect();
        while let Some(Reverse((_, place))) = order.pop() {
            let now = touches[place].share;
            self.apply(world, touches[place]);

            // The score may just have reached what an earlier touch waits for.
            let score = world.resource::<GoalProgress>().score;
            while let Some(due) = self
                .waiting
                .first_entry()
                .filter(|entry| *entry.key() <= score)
            {
                for begun in due
                    .remove()
                    .into_iter()
                    .filter(|begun| begun.touch.span.ends >= now)
                {
                    order.push(Reverse((begun.touch.key, touches.len())));
                    touches.push(Begun {
                        share: begun.share.max(now),
                        ..begun
                    });
                }
            }
        }
    }

    fn apply(&mut self, world: &mut World, begun: Begun) {
        let Begun {
            touch: FoundTouch { key, middle, .. },
            share,
            body,
            other,
        } = begun;
        let Some(rule) = self.rules.0.get(&key.rule) else {
            return;
        };
        if !key.bodies().all(|id| self.is_on_course(id)) {
            return;
        }
        if world.resource::<GoalProgress>().score < rule.score {
            return self.waiting.entry(rule.score).or_default().push(begun);
        }
        self.fired.push(key);
        // A coin counts once, and of two that collect each other, one stays.
        let is_spent =
            |coin: Entity| self.collected.contains(&body) || !self.collected.insert(coin);
        if rule.then == Effect::Collect && other.is_none_or(is_spent) {
            return;
        }

        let touch = RuleTouch {
            body,
            other,
            touched: rule.touches.clone(),
            point: middle,
            effect: rule.then,
        };
        rule_effects::keep_score(world, key.rule, rule.then);
        let subject = key
            .other()
            .filter(|_| rule.then == Effect::Collect)
            .unwrap_or(key.body);
        if let Some(fate) = rule_effects::apply(world, subject, rule, middle) {
            let change = BodyChange {
                fate,
                share,
                round: self.round,
                moment: self.moment,
            };
            let known = self.changes.entry(subject).or_insert(change);
            if known.moment != self.moment || !known.fate.outweighs(fate) {
                *known = change;
            }
        }
        world.write_message(touch);
    }

    /// Forgets the walls that a body would have met after its path was cut short, and a respawned body's path.
    fn cut_paths(&self, world: &mut World) {
        let dt = world.resource::<Clock>().dt;
        let is_cut_before = |id: BodyId, seconds: f32| {
            let cut = self
                .changes
                .get(&id)
                .filter(|change| change.round == self.round);
            cut.is_some_and(|cut| {
                cut.fate != Fate::NewKind && cut.share * dt + SAME_MOMENT < seconds
            })
        };
        let mut walls = world.resource_mut::<WallImpacts>();
        walls
            .in_order()
            .retain(|touch| !is_cut_before(touch.id, touch.contact.time));
        world
            .resource_mut::<Bends>()
            .retain(|bend| self.path_counts_from(bend.id).is_some());
    }
}

fn win_goal(world: &mut World) {
    let tick = world.resource::<Clock>().tick + 1;
    let mut progress = world.resource_mut::<GoalProgress>();
    if progress.outcome == Outcome::Open {
        *progress = GoalProgress {
            outcome: Outcome::Won,
            inside: 1,
            needed: 1,
            tick,
            ..*progress
        };
    }
}
