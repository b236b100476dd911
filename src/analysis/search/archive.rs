//! The states that a search can go back to, and the choice of the next one.

use std::collections::BTreeSet;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::input_tree::InputId;
use super::player_state::PlayerState;
use super::problem::Problem;
use crate::sim::body::{self, BodyRng};
use crate::sim::character::Scheme;
use crate::sim::replay::{Snapshot, Stage};
use crate::sim::rules::goal::GoalProgress;

/// The most bodies in all snapshots, where a snapshot counts as eight more. That is about 300 MB.
const CAPACITY: usize = 700_000;
/// Tries are counted in parts, because one that ends in a death counts only as one part. Where the
/// player keeps dying, the way on takes fine timing, and so many more tries.
const ONE_TRY: u32 = 16;
/// After this many deaths, a region keeps states that differ half as much.
const DEATHS_WHERE_TIGHT: u32 = 8;
/// There is less to try in the air than on the ground, so a try there counts as this many.
const AIRBORNE_TRIES: u32 = 5;
/// A region's penalty, in tries, for each unit from the goal and for each coin still needed.
const PENALTY_PER_UNIT: f32 = 3.0;
const PENALTY_PER_COIN: u32 = 60;
/// In a timed level, a region is explored afresh when it is reached this many ticks sooner.
const MIN_TIME_SAVED: u32 = 20;

/// A square of the level, whether the player has footing there, the coins still needed, and the
/// number of doors that are open.
type RegionKey = (IVec2, bool, u32, usize);

/// States of one region with the same key count as one, and the earliest is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
struct StateKey {
    square: IVec2,
    velocity: IVec2,
    heading: i32,
    is_grounded: bool,
    can_dash: bool,
    air_jumps: u32,
    /// Its square and its direction.
    neighbour: Option<(IVec2, IVec2)>,
}

struct SavedState {
    key: StateKey,
    snapshot: Snapshot,
    input: InputId,
}

struct Region {
    states: Vec<SavedState>,
    tries: u32,
    has_footing: bool,
    penalty: u32,
    /// From where it was first reached.
    distance_left: f32,
    deaths: u32,
    /// The tick of the arrival from which its tries are counted.
    reached_at: u32,
}

/// The nearest that the player has come to winning.
#[derive(Clone, Copy)]
pub struct Closest {
    pub position: Vec2,
    pub tick: u32,
    pub input: InputId,
    needed_coins: u32,
    distance_left: f32,
}

#[derive(Default)]
pub struct Archive {
    pub closest: Option<Closest>,
    /// The region that the last try began in.
    chosen: u32,
    regions: Vec<Region>,
    index: HashMap<RegionKey, u32>,
    /// The regions by their tries. Choosing from here spreads the search evenly, as a maze needs.
    least_tried: BTreeSet<(u32, u32)>,
    /// The regions by their tries plus their penalty. Choosing from here heads for the goal.
    most_promising: BTreeSet<(u32, u32)>,
    /// The two queues take turns.
    is_greedy: bool,
    used: usize,
}

impl StateKey {
    /// Where the way on `is_tight`, smaller differences count.
    fn of(problem: &Problem, player: &PlayerState, is_tight: bool) -> Self {
        let fineness = if is_tight { 2.0 } else { 1.0 };
        let turns = matches!(player.scheme, Scheme::Tank | Scheme::Thrust);
        let is_precise = player.has_footing() && !turns;
        let heading = if turns { player.heading } else { 0.0 };
        let velocity = (player.velocity * fineness).round();
        Self {
            square: problem.square(
                player.position,
                if is_precise { 0.5 / fineness } else { 1.0 },
            ),
            velocity: velocity.map(|part| part.clamp(-3.0, 3.0)).as_ivec2(),
            heading: (heading / 45.0) as i32,
            is_grounded: player.is_grounded,
            can_dash: player.can_dash,
            air_jumps: player.air_jumps.min(4),
            neighbour: player.neighbour.map(|(position, velocity)| {
                let direction = velocity.normalize_or_zero().round().as_ivec2();
                (problem.square(position, 2.0), direction)
            }),
        }
    }
}

/// The straight way to the nearest coin while coins are needed, and then to the goal.
fn distance_left(world: &World, problem: &Problem, position: Vec2, needed_coins: u32) -> f32 {
    let targets: Vec<Vec2> = if needed_coins > 0 {
        let coins = problem.coins.iter();
        let left = coins.filter(|(id, _)| body::find(world, id.0).is_some());
        left.map(|(_, area)| area.center()).collect()
    } else {
        let nearest_point = |goal: &Rect| position.clamp(goal.min, goal.max);
        problem.goals.iter().map(nearest_point).collect()
    };
    let distances = targets.iter().map(|target| target.distance(position));
    distances.reduce(f32::min).unwrap_or(0.0)
}

fn penalty(problem: &Problem, distance: f32, needed_coins: u32) -> u32 {
    let for_distance = (PENALTY_PER_UNIT * distance / problem.unit) as u32;
    ONE_TRY * (for_distance.min(1 << 20) + PENALTY_PER_COIN * needed_coins.min(1 << 20))
}

impl Archive {
    /// Keeps the world's state if its key is new, or if it has that key sooner than before.
    /// Returns whether its region is new.
    pub fn offer(
        &mut self,
        world: &World,
        problem: &Problem,
        player: &PlayerState,
        input: InputId,
    ) -> bool {
        let score = world.resource::<GoalProgress>().score;
        let needed_coins = problem.needed_score.saturating_sub(score);
        let square = problem.square(player.position, 1.0);
        let doors = world
            .resource::<Stage>()
            .arena
            .shapes
            .opened_walls()
            .count();
        let region_key = (square, player.has_footing(), needed_coins, doors);
        let known = self
            .index
            .get(&region_key)
            .map(|index| &self.regions[*index as usize]);
        let is_tight = known.is_some_and(|region| region.deaths >= DEATHS_WHERE_TIGHT);
        let key = StateKey::of(problem, player, is_tight);
        // Most regions are too far off for any of their states to be the closest.
        let at_best = known.map_or(0.0, |region| region.distance_left - 1.5 * problem.unit);
        let is_closer = |closest: &Option<Closest>, distance: f32| {
            closest
                .is_none_or(|own| (needed_coins, distance) < (own.needed_coins, own.distance_left))
        };
        let mut distance = 0.0;
        if known.is_none() || is_closer(&self.closest, at_best) {
            distance = distance_left(world, problem, player.position, needed_coins);
            if is_closer(&self.closest, distance) {
                let (position, tick) = (player.position, player.tick);
                self.closest = Some(Closest {
                    position,
                    tick,
                    input,
                    needed_coins,
                    distance_left: distance,
                });
            }
        }
        let save = || SavedState {
            key,
            snapshot: Snapshot::take(world),
            input,
        };
        let size = body::count(world) + 8;
        let Some(&index) = self.index.get(&region_key) else {
            if self.used + size > CAPACITY && !self.regions.is_empty() {
                return false;
            }
            let index = self.regions.len() as u32;
            self.regions.push(Region {
                states: vec![save()],
                tries: 0,
                has_footing: player.has_footing(),
                penalty: penalty(problem, distance, needed_coins),
                distance_left: distance,
                deaths: 0,
                reached_at: player.tick,
            });
            self.index.insert(region_key, index);
            self.set_tries(index, 0);
            self.used += size;
            return true;
        };
        // With a time limit, the time saved has to be carried on to the regions beyond this one.
        let fewest_tries = self.least_tried.first().map_or(0, |least| least.0);
        let region = &mut self.regions[index as usize];
        let margin = MIN_TIME_SAVED.max(player.tick / 16);
        if problem.is_timed && player.tick + margin < region.reached_at {
            let tries = region.tries.min(fewest_tries.saturating_sub(2 * ONE_TRY));
            region.reached_at = player.tick;
            self.set_tries(index, tries);
        }
        let states = &mut self.regions[index as usize].states;
        match states.iter_mut().find(|state| state.key == key) {
            Some(state) if player.tick < state.snapshot.clock.tick => *state = save(),
            // The last quarter of the capacity is kept for new regions.
            None if self.used + size <= CAPACITY / 4 * 3 => {
                states.push(save());
                self.used += size;
            }
            _ => {}
        }
        false
    }

    /// A state to go back to, and the keys that lead there. The archive must not be empty.
    pub fn choose(&mut self, rng: &mut BodyRng) -> (&Snapshot, InputId) {
        self.is_greedy = !self.is_greedy;
        let queue = if self.is_greedy {
            &self.most_promising
        } else {
            &self.least_tried
        };
        let index = queue.first().map_or(0, |(_, index)| *index);
        let region = &self.regions[index as usize];
        let cost = if region.has_footing {
            1
        } else {
            AIRBORNE_TRIES
        };
        self.set_tries(index, region.tries + cost * ONE_TRY);
        self.chosen = index;
        let states = &self.regions[index as usize].states;
        let mut state = &states[(rng.unit() * states.len() as f32) as usize % states.len()];
        if rng.unit() < 0.3 {
            let earliest = states.iter().min_by_key(|state| state.snapshot.clock.tick);
            state = earliest.unwrap_or(state);
        }
        (&state.snapshot, state.input)
    }

    /// The last try has ended in a death.
    pub fn note_death(&mut self) {
        let region = &mut self.regions[self.chosen as usize];
        if region.has_footing {
            region.deaths += 1;
            let tries = region.tries.saturating_sub(ONE_TRY - 1);
            self.set_tries(self.chosen, tries);
        }
    }

    fn set_tries(&mut self, index: u32, tries: u32) {
        let region = &mut self.regions[index as usize];
        for (queue, penalty) in [
            (&mut self.least_tried, 0),
            (&mut self.most_promising, region.penalty),
        ] {
            queue.remove(&(region.tries + penalty, index));
            queue.insert((tries + penalty, index));
        }
        region.tries = tries;
    }

    /// The tries of the region that has had the fewest.
    pub fn fewest_tries(&self) -> u32 {
        self.least_tried
            .first()
            .map_or(u32::MAX, |least| least.0 / ONE_TRY)
    }

    /// Returns whether there was a region to drop.
    pub fn drop_region(&mut self) -> bool {
        self.regions.pop().is_some()
    }
}
