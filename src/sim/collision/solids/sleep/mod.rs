//! Lets a pile that has settled sleep, so that the solver can leave it out.
//!
//! An island is a group of bodies that are linked by being near each other. It falls asleep and
//! wakes as a whole. Nothing has to announce a change: in every tick each sleeper is compared with
//! how it fell asleep, so a slider, an action or a game's own system wakes it at once.

mod islands;

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;

use self::islands::{INTERVAL, Island, SMALLEST_ISLAND, Sighting, find_islands};
use super::solver_body::{SolverBody, Substep};
use super::warm_start::{ContactKey, WarmStart};
use crate::sim::body::{BodyId, Shape};
use crate::sim::terrain::Arena;
use crate::sim::tick::Clock;

/// Everything about a body that could disturb a pile if it changed.
#[derive(Clone, Copy, PartialEq)]
struct Pose {
    position: Vec2,
    acceleration: Vec2,
    shape: Shape,
    restitution: f32,
    drag: f32,
    friction: f32,
    inverse_mass: f32,
}

impl Pose {
    fn of(body: &SolverBody, substep: &Substep) -> Self {
        Self {
            position: body.position,
            acceleration: body.acceleration,
            shape: body.shape,
            restitution: body.restitution,
            drag: body.drag,
            friction: if substep.has_friction {
                body.details(substep).friction
            } else {
                0.0
            },
            inverse_mass: body.inverse_mass,
        }
    }
}

#[derive(Clone, Copy)]
struct Sleeper {
    id: BodyId,
    /// The lowest id in its island.
    island: BodyId,
    pose: Pose,
}

/// This is simulation state, and is in every snapshot.
#[derive(Resource, Clone, Default)]
pub struct Sleep {
    /// In order of id.
    sleepers: Arc<[Sleeper]>,
    /// What the sleepers' contacts bore. Without it, a pile would sag as it woke.
    forces: Arc<[(ContactKey, f32)]>,
    /// The terrain that they rest on.
    arena: Option<Arena>,
    /// Each waking body at the last look, in order of id.
    last_seen: Arc<[Sighting]>,
}

/// Each of `items`, which are in order of id, with the index of its body if that is still there.
fn with_indices<'a, T>(
    items: &'a [T],
    id_of: impl Fn(&T) -> BodyId,
    bodies: &[SolverBody],
    by_id: &[u32],
) -> impl Iterator<Item = (&'a T, Option<usize>)> {
    let mut indices = by_id.iter().map(|index| *index as usize).peekable();
    items.iter().map(move |item| {
        while indices
            .next_if(|index| bodies[*index].id < id_of(item))
            .is_some()
        {}
        (
            item,
            indices.next_if(|index| bodies[*index].id == id_of(item)),
        )
    })
}

impl Sleep {
    pub fn count(&self) -> usize {
        self.sleepers.len()
    }

    fn island_of(&self, id: BodyId) -> Option<BodyId> {
        let found = self
            .sleepers
            .binary_search_by_key(&id, |sleeper| sleeper.id);
        Some(self.sleepers[found.ok()?].island)
    }

    /// Wakes the islands in which a body has changed or gone, and all of them if the terrain has
    /// changed.
    pub fn wake_changed(
        &mut self,
        bodies: &[SolverBody],
        by_id: &[u32],
        warm_start: &mut WarmStart,
        substep: &Substep,
    ) {
        if self.sleepers.is_empty() {
            return;
        }
        let old_arena = self.arena.replace(substep.arena.clone());
        let is_same_terrain = old_arena.is_some_and(|old| old.has_same_terrain(substep.arena));
        let mut islands = BTreeSet::new();
        for (sleeper, index) in with_indices(&self.sleepers, |own| own.id, bodies, by_id) {
            let is_unchanged = |body: &SolverBody| {
                body.velocity == Vec2::ZERO
                    && body.agent.is_none()
                    && Pose::of(body, substep) == sleeper.pose
            };
            if !is_same_terrain || !index.is_some_and(|index| is_unchanged(&bodies[index])) {
                islands.insert(sleeper.island);
            }
        }
        self.wake(&islands, warm_start);
    }

    /// Wakes the islands that a waking body has come near, and holds the other sleepers still for
    /// this substep. Returns the pairs that are left to solve, which it keeps in `awake`.
    pub fn wake_touched<'a>(
        &mut self,
        bodies: &mut [SolverBody],
        by_id: &[u32],
        pairs: &'a [[u32; 2]],
        awake: &'a mut Vec<[u32; 2]>,
        warm_start: &mut WarmStart,
    ) -> &'a [[u32; 2]] {
        while !self.sleepers.is_empty() {
            let mut sleepers = self.sleepers.iter().peekable();
            for &index in by_id {
                let body = &mut bodies[index as usize];
                body.set_asleep(sleepers.next_if(|sleeper| sleeper.id == body.id).is_some());
            }
            let mut islands = BTreeSet::new();
            awake.clear();
            for &pair in pairs {
                let ends = pair.map(|index| &bodies[index as usize]);
                match ends.map(SolverBody::is_asleep) {
                    [false, false] => awake.push(pair),
                    [true, true] => {}
                    _ => islands.extend(ends.iter().filter_map(|body| self.island_of(body.id))),
                }
            }
            if islands.is_empty() {
                return awake;
            }
            self.wake(&islands, warm_start);
            bodies.iter_mut().for_each(|body| body.set_asleep(false));
        }
        pairs
    }

    fn wake(&mut self, islands: &BTreeSet<BodyId>, warm_start: &mut WarmStart) {
        if islands.is_empty() {
            return;
        }
        let wakes = |id: BodyId| self.island_of(id).is_some_and(|own| islands.contains(&own));
        let forces = self.forces.iter().copied();
        let (mut woken, kept): (Vec<_>, Vec<_>) = forces.partition(|(key, _)| wakes(key.body()));
        woken.extend(warm_start.forces());
        warm_start.replace(&woken);
        self.forces = kept.into();
        let sleepers = self.sleepers.iter().copied();
        self.sleepers = sleepers
            .filter(|own| !islands.contains(&own.island))
            .collect();
    }

    pub fn is_time_to_look(clock: &Clock) -> bool {
        clock
            .tick
            .is_multiple_of((INTERVAL / clock.dt).round().max(1.0) as u32)
    }

    /// Puts to sleep the islands that have hardly moved since the last look. It is called as a tick
    /// begins.
    pub fn put_calm_to_sleep(
        &mut self,
        bodies: &mut [SolverBody],
        by_id: &[u32],
        pairs: &[[u32; 2]],
        warm_start: &WarmStart,
        substep: &Substep,
    ) {
        let last_seen = std::mem::take(&mut self.last_seen);
        if warm_start.is_empty() || by_id.len() < SMALLEST_ISLAND {
            return;
        }
        let mut earlier = vec![None; bodies.len()];
        for (sighting, index) in with_indices(&last_seen, |own| own.id, bodies, by_id) {
            if let Some(index) = index {
                earlier[index] = Some(sighting);
            }
        }
        let roots = find_islands(bodies.len(), pairs);
        let mut islands = vec![Island::default(); bodies.len()];
        let mut sightings = Vec::new();
        for index in by_id.iter().map(|index| *index as usize) {
            let sighting = Sighting::of(&bodies[index], earlier[index], substep.arena);
            islands[roots[index]].add(&sighting, earlier[index]);
            sightings.push(sighting);
        }

        let mut sleepers = Vec::new();
        for index in by_id.iter().map(|index| *index as usize) {
            if let Some(island) = islands[roots[index]].name_if_settled() {
                let body = &mut bodies[index];
                body.velocity = Vec2::ZERO;
                let (id, pose) = (body.id, Pose::of(body, substep));
                sleepers.push(Sleeper { id, island, pose });
            }
        }
        if !sleepers.is_empty() {
            let is_new = |id: BodyId| sleepers.binary_search_by_key(&id, |own| own.id).is_ok();
            let forces = warm_start.forces().filter(|(key, _)| is_new(key.body()));
            self.forces = self.forces.iter().copied().chain(forces).collect();
            sleepers.extend(&*self.sleepers);
            sleepers.sort_by_cached_key(|sleeper| sleeper.id.0);
            self.sleepers = sleepers.into();
            self.arena = Some(substep.arena.clone());
        }
        // Sleepers are left out, so a body that wakes must prove itself calm again.
        sightings.retain(|sighting| self.island_of(sighting.id).is_none());
        self.last_seen = sightings.into();
    }

    /// The memory that this does not share with an earlier copy.
    pub fn bytes(&self, earlier: Option<&Self>) -> usize {
        let mut bytes = 0;
        if !earlier.is_some_and(|own| Arc::ptr_eq(&own.sleepers, &self.sleepers)) {
            bytes += size_of_val(&*self.sleepers) + size_of_val(&*self.forces);
        }
        if !earlier.is_some_and(|own| Arc::ptr_eq(&own.last_seen, &self.last_seen)) {
            bytes += size_of_val(&*self.last_seen);
        }
        bytes
    }
}
