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
    /// The tick of the arrival from which its tries are counted.
    reached_at: u32,
}

#[derive(Default)]
pub struct Archive {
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
    fn of(problem: &Problem, player: &PlayerState) -> Self {
        let turns = matches!(player.scheme, Scheme::Tank | Scheme::Thrust);
        let is_precise = player.has_footing() && !turns;
        let heading = if turns { player.heading } else { 0.0 };
        let velocity = player.velocity.round();
        Self {
            square: problem.square(player.position, if is_precise { 0.5 } else { 1.0 }),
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

/// Goes by the straight distance to the nearest coin while coins are needed, and then to the goal.
fn penalty(world: &World, problem: &Problem, position: Vec2, needed_coins: u32) -> u32 {
    let targets: Vec<Vec2> = if needed_coins > 0 {
        let coins = problem.coins.iter();
        let left = coins.filter(|(id, _)| body::find(world, id.0).is_some());
        left.map(|(_, area)| area.center()).collect()
    } else {
        let nearest_point = |goal: &Rect| position.clamp(goal.min, goal.max);
        problem.goals.iter().map(nearest_point).collect()
    };
    let distances = targets.iter().map(|target| target.distance(position));
    let nearest = distances.reduce(f32::min).unwrap_or(0.0);
    let for_distance = (PENALTY_PER_UNIT * nearest / problem.unit) as u32;
    for_distance.min(1 << 20) + PENALTY_PER_COIN * needed_coins.min(1 << 20)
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
        let key = StateKey::of(problem, player);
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
                penalty: penalty(world, problem, player.position, needed_coins),
                reached_at: player.tick,
            });
            self.index.insert(region_key, index);
            self.set_tries(index, 0);
            self.used += size;
            return true;
        };
        // With a time limit, the time saved has to be carried on to the regions beyond this one.
        let fewest_tries = self.fewest_tries();
        let region = &mut self.regions[index as usize];
        let margin = MIN_TIME_SAVED.max(player.tick / 16);
        if problem.is_timed && player.tick + margin < region.reached_at {
            let tries = region.tries.min(fewest_tries.saturating_sub(2));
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
        self.set_tries(index, region.tries + cost);
        let states = &self.regions[index as usize].states;
        let mut state = &states[(rng.unit() * states.len() as f32) as usize % states.len()];
        if rng.unit() < 0.3 {
            let earliest = states.iter().min_by_key(|state| state.snapshot.clock.tick);
            state = earliest.unwrap_or(state);
        }
        (&state.snapshot, state.input)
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
        self.least_tried.first().map_or(u32::MAX, |least| least.0)
    }

    /// Returns whether there was a region to drop.
    pub fn drop_region(&mut self) -> bool {
        self.regions.pop().is_some()
    }
}
