//! The states that a search can go back to, and which of them is next.

use std::collections::BTreeSet;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::policy::Moment;
use super::problem::Problem;
use super::ways::WayId;
use crate::sim::body::{self, BodyRng};
use crate::sim::character::Scheme;
use crate::sim::replay::Snapshot;
use crate::sim::rules::goal::GoalProgress;

/// Bodies in all the snapshots, with each snapshot counting as eight more. That is about 300 MB.
const ROOM: usize = 700_000;
/// There is less to try in the air than on the ground, so a try there counts this many times.
const IN_THE_AIR: u32 = 5;
/// The tries that a region is put back by for each unit from the goal, and for each coin that is lacking.
const A_UNIT: f32 = 3.0;
const A_COIN: u32 = 60;
/// Ticks by which a way has to be quicker to count as a find.
const SOONER: u32 = 20;

/// A square of the level, with or without footing, at one score.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RegionKey(IVec2, bool, u32);

/// States of one region that are alike in all this count as one, and the earliest is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
struct StateKey {
    place: IVec2,
    velocity: IVec2,
    heading: i32,
    moves: (bool, bool, u32),
    neighbour: Option<[IVec2; 2]>,
}

struct SavedState {
    key: StateKey,
    snapshot: Snapshot,
    way: WayId,
}

struct Region {
    states: Vec<SavedState>,
    tries: u32,
    has_footing: bool,
    handicap: u32,
    /// The tick at which it had been reached when its tries were last counted afresh.
    reached_at: u32,
}

#[derive(Default)]
pub struct Archive {
    regions: Vec<Region>,
    index: HashMap<RegionKey, u32>,
    /// They take turns. One spreads evenly, which a maze needs, and the other presses toward the goal.
    least_tried: BTreeSet<(u32, u32)>,
    most_promising: BTreeSet<(u32, u32)>,
    is_pressing: bool,
    used: usize,
}

impl StateKey {
    fn of(problem: &Problem, now: &Moment) -> Self {
        let turns = matches!(now.scheme, Scheme::Tank | Scheme::Thrust);
        let way = |velocity: Vec2| velocity.normalize_or_zero().round().as_ivec2();
        Self {
            place: problem.square(
                now.position,
                if now.has_footing() && !turns {
                    0.5
                } else {
                    1.0
                },
            ),
            velocity: now
                .velocity
                .round()
                .clamp(Vec2::splat(-3.0), Vec2::splat(3.0))
                .as_ivec2(),
            heading: if turns {
                (now.heading / 45.0) as i32
            } else {
                0
            },
            moves: (now.is_grounded, now.can_dash, now.air_jumps.min(4)),
            neighbour: now
                .neighbour
                .map(|[at, velocity]| [problem.square(at, 2.0), way(velocity)]),
        }
    }
}

/// As the crow flies, to the nearest coin while some are needed, and then to the goal.
fn handicap(world: &World, problem: &Problem, position: Vec2, lacking: u32) -> u32 {
    let coins = problem
        .coins
        .iter()
        .filter(|(id, _)| body::find(world, id.0).is_some())
        .map(|(_, at)| *at);
    let goals = problem
        .goals
        .iter()
        .map(|goal| position.clamp(goal.min, goal.max));
    let targets: Vec<Vec2> = if lacking > 0 {
        coins.collect()
    } else {
        goals.collect()
    };
    let nearest = targets
        .into_iter()
        .map(|target| target.distance(position))
        .reduce(f32::min)
        .unwrap_or(0.0);
    ((A_UNIT * nearest / problem.unit) as u32).min(1 << 20) + A_COIN * lacking.min(1 << 20)
}

impl Archive {
    /// Keeps the world's state if it is new, or sooner than its like. Tells whether its region is new.
    pub fn offer(&mut self, world: &World, problem: &Problem, now: &Moment, way: WayId) -> bool {
        let lacking = problem
            .needed_score
            .saturating_sub(world.resource::<GoalProgress>().score);
        let (region_key, key) = (
            RegionKey(
                problem.square(now.position, 1.0),
                now.has_footing(),
                lacking,
            ),
            StateKey::of(problem, now),
        );
        let saved = || SavedState {
            key,
            snapshot: Snapshot::take(world),
            way,
        };
        let size = body::count(world) + 8;
        let Some(&place) = self.index.get(&region_key) else {
            if self.used + size > ROOM && !self.regions.is_empty() {
                return false;
            }
            let (place, handicap) = (
                self.regions.len() as u32,
                handicap(world, problem, now.position, lacking),
            );
            self.regions.push(Region {
                states: vec![saved()],
                tries: 0,
                has_footing: now.has_footing(),
                handicap,
                reached_at: now.tick,
            });
            self.index.insert(region_key, place);
            self.least_tried.insert((0, place));
            self.most_promising.insert((handicap, place));
            self.used += size;
            return true;
        };
        // Against a clock, a quicker way here has to be carried on to what lies beyond.
        let region = &mut self.regions[place as usize];
        if problem.is_timed && now.tick + SOONER.max(now.tick / 16) < region.reached_at {
            let tries = region.tries.min(
                self.least_tried
                    .first()
                    .map_or(0, |least| least.0)
                    .saturating_sub(2),
            );
            region.reached_at = now.tick;
            self.set_tries(place, tries);
        }
        let states = &mut self.regions[place as usize].states;
        match states.iter_mut().find(|state| state.key == key) {
            Some(state) if now.tick < state.snapshot.clock.tick => *state = saved(),
            // The last of the room is kept for new regions.
            None if self.used + size <= ROOM / 4 * 3 => {
                states.push(saved());
                self.used += size;
            }
            _ => {}
        }
        false
    }

    /// A state to go back to, with the way there. The archive has at least its first.
    pub fn choose(&mut self, rng: &mut BodyRng) -> (&Snapshot, WayId) {
        self.is_pressing = !self.is_pressing;
        let queue = if self.is_pressing {
            &self.most_promising
        } else {
            &self.least_tried
        };
        let place = queue.first().map_or(0, |(_, place)| *place);
        let Region {
            tries, has_footing, ..
        } = self.regions[place as usize];
        self.set_tries(place, tries + if has_footing { 1 } else { IN_THE_AIR });
        let states = &self.regions[place as usize].states;
        let any = &states[(rng.unit() * states.len() as f32) as usize % states.len()];
        let earliest = states
            .iter()
            .min_by_key(|state| state.snapshot.clock.tick)
            .filter(|_| rng.unit() < 0.3);
        let state = earliest.unwrap_or(any);
        (&state.snapshot, state.way)
    }

    fn set_tries(&mut self, place: u32, tries: u32) {
        let region = &mut self.regions[place as usize];
        for (queue, handicap) in [
            (&mut self.least_tried, 0),
            (&mut self.most_promising, region.handicap),
        ] {
            queue.remove(&(region.tries + handicap, place));
            queue.insert((tries + handicap, place));
        }
        region.tries = tries;
    }

    /// The tries that every region has had.
    pub fn thoroughness(&self) -> u32 {
        self.least_tried
            .first()
            .map_or(u32::MAX, |(tries, _)| *tries)
    }

    pub fn free_some_memory(&mut self) -> bool {
        self.regions.pop().is_some()
    }
}
