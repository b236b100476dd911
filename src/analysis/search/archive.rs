//! The states that a search can go back to, and the choice of the next one.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::guide::Guide;
use super::keys::InputId;
use super::player_state::{Errands, PlayerState, Waypoint};
use super::problem::Problem;
use super::trails::Trail;
use crate::sim::body::{self, BodyRng};
use crate::sim::character::Scheme;
use crate::sim::replay::Snapshot;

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

/// A square of the level, whether the player has footing there, and what it has done so far.
type RegionKey = (IVec2, bool, Errands);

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
    approach: Vec<Waypoint>,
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

/// A state that a rollout has reached, and that the archive lacks or has only at a later tick.
pub struct Discovery {
    region: RegionKey,
    key: StateKey,
    snapshot: Snapshot,
    /// The last stretch of the route that led here, if the search keeps routes.
    pub approach: Vec<Waypoint>,
    /// What it takes of the archive's capacity.
    size: usize,
    /// For the first state of a region: its distance from the goal, and its penalty.
    outlook: Option<(f32, u32)>,
}

impl Discovery {
    pub fn is_new_region(&self) -> bool {
        self.outlook.is_some()
    }
}

/// An archived state that a rollout is to begin from.
pub struct Start {
    /// How many rollouts came before it. This seeds its keys.
    pub number: u32,
    pub tick: u32,
    pub input: InputId,
    pub trail: Option<Arc<Trail>>,
    region: u32,
    state: usize,
}

/// The nearest that the player has come to winning.
#[derive(Clone, Copy)]
pub struct Closest {
    pub position: Vec2,
    pub tick: u32,
    needed_coins: u32,
    distance_left: f32,
}

impl Closest {
    fn is_beaten_by(&self, needed_coins: u32, distance_left: f32) -> bool {
        (needed_coins, distance_left) < (self.needed_coins, self.distance_left)
    }
}

#[derive(Default)]
pub struct Archive {
    /// With the keys that lead there.
    pub closest: Option<(Closest, InputId)>,
    regions: Vec<Region>,
    index: HashMap<RegionKey, u32>,
    /// The regions by their tries. Choosing from here spreads the search evenly, as a maze needs.
    least_tried: BTreeSet<(u32, u32)>,
    /// The regions by their tries plus their penalty. Choosing from here heads for the goal.
    most_promising: BTreeSet<(u32, u32)>,
    starts_chosen: u32,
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

fn region_key(problem: &Problem, player: &PlayerState) -> RegionKey {
    let square = problem.square(player.position, 1.0);
    (square, player.has_footing(), player.errands)
}

/// The straight way to the nearest coin while coins are needed, and then to the goal.
fn distance_left(world: &World, problem: &Problem, player: &PlayerState) -> f32 {
    let position = player.position;
    let targets: Vec<Vec2> = if player.errands.needed_coins > 0 {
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

fn penalty(problem: &Problem, player: &PlayerState, straight: f32, guide: Option<&Guide>) -> u32 {
    let along = |guide: &Guide| {
        guide
            .distance_left(player)
            .unwrap_or(guide.length() + straight)
    };
    let distance = guide.map_or(straight, along);
    let for_distance = (PENALTY_PER_UNIT * distance / problem.unit) as u32;
    let for_coins = PENALTY_PER_COIN * player.errands.needed_coins.min(1 << 20);
    ONE_TRY * (for_distance.min(1 << 20) + for_coins)
}

impl Archive {
    /// An archive of the one state that a level begins in.
    pub fn new(
        world: &World,
        problem: &Problem,
        player: &PlayerState,
        guide: Option<&Guide>,
    ) -> Self {
        let mut archive = Self::default();
        let closest = archive.closer_than(None, world, problem, player);
        archive.closest = closest.map(|closest| (closest, InputId::ROOT));
        if let Some(first) = archive.examine(world, problem, player, guide, &[]) {
            archive.add(first, InputId::ROOT, problem);
        }
        archive
    }

    fn region(&self, key: &RegionKey) -> Option<&Region> {
        Some(&self.regions[*self.index.get(key)? as usize])
    }

    /// The last quarter of the capacity is kept for new regions.
    fn has_room(&self, size: usize, is_new_region: bool) -> bool {
        let capacity = if is_new_region {
            CAPACITY
        } else {
            CAPACITY / 4 * 3
        };
        self.used + size <= capacity || self.regions.is_empty()
    }

    /// The world's state, if its key is new or it has that key sooner than before. `earlier` is what
    /// the same rollout has found already.
    pub fn examine(
        &self,
        world: &World,
        problem: &Problem,
        player: &PlayerState,
        guide: Option<&Guide>,
        earlier: &[Discovery],
    ) -> Option<Discovery> {
        let region = region_key(problem, player);
        let known = self.region(&region);
        let is_tight = known.is_some_and(|known| known.deaths >= DEATHS_WHERE_TIGHT);
        let key = StateKey::of(problem, player, is_tight);
        let size = body::count(world) + 8;
        let mut states = known.iter().flat_map(|known| &known.states);
        let is_wanted = match states.find(|state| state.key == key) {
            Some(state) => player.tick < state.snapshot.clock.tick,
            None => self.has_room(size, known.is_none()),
        };
        let mut earlier = earlier.iter().filter(|earlier| earlier.region == region);
        if !is_wanted || earlier.clone().any(|earlier| earlier.key == key) {
            return None;
        }
        let outlook = (known.is_none() && earlier.next().is_none()).then(|| {
            let distance = distance_left(world, problem, player);
            (distance, penalty(problem, player, distance, guide))
        });
        Some(Discovery {
            region,
            key,
            snapshot: Snapshot::take(world),
            approach: Vec::new(),
            size,
            outlook,
        })
    }

    /// Keeps a discovery, unless another rollout of the same round has done better.
    pub fn add(&mut self, found: Discovery, input: InputId, problem: &Problem) {
        let tick = found.snapshot.clock.tick;
        let state = SavedState {
            key: found.key,
            snapshot: found.snapshot,
            approach: found.approach,
            input,
        };
        let Some(&index) = self.index.get(&found.region) else {
            if let Some((distance_left, penalty)) = found.outlook
                && self.has_room(found.size, true)
            {
                let index = self.regions.len() as u32;
                self.regions.push(Region {
                    states: vec![state],
                    tries: 0,
                    has_footing: found.region.1,
                    penalty,
                    distance_left,
                    deaths: 0,
                    reached_at: tick,
                });
                self.index.insert(found.region, index);
                self.set_tries(index, 0);
                self.used += found.size;
            }
            return;
        };
        if problem.is_timed {
            self.carry_on_time_saved(index, tick);
        }
        let has_room = self.has_room(found.size, false);
        let states = &mut self.regions[index as usize].states;
        match states.iter_mut().find(|old| old.key == state.key) {
            Some(old) if tick < old.snapshot.clock.tick => *old = state,
            None if has_room => {
                states.push(state);
                self.used += found.size;
            }
            _ => {}
        }
    }

    /// With a time limit, a region that is reached much sooner is tried again, so that the regions
    /// beyond it are reached sooner too.
    fn carry_on_time_saved(&mut self, index: u32, tick: u32) {
        let fewest_tries = self.least_tried.first().map_or(0, |least| least.0);
        let region = &mut self.regions[index as usize];
        if tick + MIN_TIME_SAVED.max(tick / 16) < region.reached_at {
            let tries = region.tries.min(fewest_tries.saturating_sub(2 * ONE_TRY));
            region.reached_at = tick;
            self.set_tries(index, tries);
        }
    }

    /// Where the player is, if that is nearer to winning than `closest`.
    pub fn closer_than(
        &self,
        closest: Option<Closest>,
        world: &World,
        problem: &Problem,
        player: &PlayerState,
    ) -> Option<Closest> {
        let needed_coins = player.errands.needed_coins;
        let is_closer =
            |distance: f32| closest.is_none_or(|own| own.is_beaten_by(needed_coins, distance));
        // Most regions are too far off for any of their states to be the closest.
        let region = self.region(&region_key(problem, player));
        let at_best = region.map_or(0.0, |region| region.distance_left - 1.5 * problem.unit);
        let distance_left = is_closer(at_best).then(|| distance_left(world, problem, player))?;
        is_closer(distance_left).then_some(Closest {
            position: player.position,
            tick: player.tick,
            needed_coins,
            distance_left,
        })
    }

    pub fn note_closest(&mut self, new: Closest, input: InputId) {
        let is_beaten =
            |(old, _): (Closest, InputId)| old.is_beaten_by(new.needed_coins, new.distance_left);
        if self.closest.is_none_or(is_beaten) {
            self.closest = Some((new, input));
        }
    }

    /// The starts of a round: `most` of them, or fewer while there is little to choose from.
    pub fn choose(&mut self, most: usize, rng: &mut BodyRng) -> Vec<Start> {
        let count = most.min(2 + self.regions.len() / 8);
        (0..count).map(|_| self.choose_one(rng)).collect()
    }

    fn choose_one(&mut self, rng: &mut BodyRng) -> Start {
        let queue = if self.starts_chosen.is_multiple_of(2) {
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
        let states = &self.regions[index as usize].states;
        let tick_of = |state: &usize| states[*state].snapshot.clock.tick;
        let mut state = (rng.unit() * states.len() as f32) as usize % states.len();
        if rng.unit() < 0.3 {
            state = (0..states.len()).min_by_key(tick_of).unwrap_or(state);
        }
        self.start_at(index, state)
    }

    /// A start from the state that is most like a random point of the trail, if any is near it.
    pub fn start_on(
        &mut self,
        trail: &Arc<Trail>,
        problem: &Problem,
        rng: &mut BodyRng,
    ) -> Option<Start> {
        let waypoint = trail.guide.random_waypoint(rng)?;
        let square = problem.square(waypoint.position, 1.0);
        let keys = [true, false].map(|has_footing| (square, has_footing, waypoint.errands));
        let mut like = Vec::new();
        for &region in keys.iter().filter_map(|key| self.index.get(key)) {
            for (index, state) in self.regions[region as usize].states.iter().enumerate() {
                let own = state.approach.last();
                if let Some(own) = own.filter(|own| own.is_grounded == waypoint.is_grounded) {
                    like.push((own.mismatch(waypoint, problem.unit), region, index));
                }
            }
        }
        let (_, region, state) = like.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Start {
            trail: Some(trail.clone()),
            ..self.start_at(region, state)
        })
    }

    fn start_at(&mut self, region: u32, state: usize) -> Start {
        let saved = &self.regions[region as usize].states[state];
        self.starts_chosen += 1;
        Start {
            number: self.starts_chosen - 1,
            tick: saved.snapshot.clock.tick,
            input: saved.input,
            trail: None,
            region,
            state,
        }
    }

    /// The state, and the route that led to it. This holds only until the next discovery is added.
    pub fn state(&self, start: &Start) -> (&Snapshot, &[Waypoint]) {
        let state = &self.regions[start.region as usize].states[start.state];
        (&state.snapshot, &state.approach)
    }

    /// The rollout from `start` has ended in a death.
    pub fn note_death(&mut self, start: &Start) {
        let region = &mut self.regions[start.region as usize];
        if region.has_footing {
            region.deaths += 1;
            let tries = region.tries.saturating_sub(ONE_TRY - 1);
            self.set_tries(start.region, tries);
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
}
