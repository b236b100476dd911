//! The paths of a few chosen bodies, tick by tick: for trails, plots, ghosts and forecasts.

use std::collections::{BTreeMap, VecDeque};

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;

use crate::sim::body::{self, Acceleration, BodyId, Position, StepStart, Velocity};
use crate::sim::collision::WallContact;
use crate::sim::tick::Clock;

/// Ticks of one body that are kept: two minutes at the usual rate.
pub const MEMORY: u32 = 7_200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub tick: u32,
    pub position: Vec2,
    pub velocity: Vec2,
    /// Of the step that led here.
    pub acceleration: Vec2,
    /// False if it stood still, or was put here as by a respawn.
    pub has_travelled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The tick that the step with this contact led to.
    pub tick: u32,
    pub seconds: f64,
    pub contact: WallContact,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Apex {
    pub seconds: f64,
    pub position: Vec2,
}

/// Samples of consecutive ticks.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub samples: VecDeque<Sample>,
    pub hits: VecDeque<Hit>,
    /// Nothing earlier is missing, as far back as is kept.
    pub is_whole: bool,
}

impl Trace {
    pub fn at(&self, tick: u32) -> Option<&Sample> {
        self.samples.get(tick.checked_sub(self.samples.front()?.tick)? as usize)
    }

    /// Its positions from a tick on, as one line for each stretch that it travelled.
    pub fn lines(&self, from: u32) -> Vec<Vec<Vec2>> {
        let samples: Vec<&Sample> = self.samples.iter().filter(|sample| sample.tick >= from).collect();
        let stretches = samples.chunk_by(|a, b| b.has_travelled || a.position == b.position);
        stretches.map(|stretch| stretch.iter().map(|sample| sample.position).collect()).collect()
    }

    /// The tops of its flights, each solved between two ticks.
    pub fn apexes(&self, dt: f32) -> impl Iterator<Item = Apex> {
        let pairs = self.samples.iter().zip(self.samples.iter().skip(1));
        pairs.filter_map(move |(before, after)| {
            let turns = before.velocity.y > 0.0 && after.velocity.y <= 0.0 && after.acceleration.y < 0.0;
            // Going back from the later sample also holds if the bounce was in this same tick.
            let early = (turns)
                .then(|| after.velocity.y / after.acceleration.y)
                .filter(|early| *early <= dt * 1.001)?;
            let position =
                after.position - after.velocity * early + after.acceleration * (0.5 * early * early);
            Some(Apex { seconds: f64::from(after.tick) * f64::from(dt) - f64::from(early), position })
        })
    }

    fn add(&mut self, sample: Sample) {
        if self.samples.back().is_some_and(|last| last.tick + 1 < sample.tick) {
            *self = Self::default();
        }
        while self.samples.pop_back_if(|last| last.tick >= sample.tick).is_some() {}
        while self.hits.pop_back_if(|last| last.tick > sample.tick).is_some() {}
        if self.samples.is_empty() {
            self.is_whole = sample.tick == 0;
        }
        self.samples.push_back(sample);
        while self.samples.pop_front_if(|first| first.tick + MEMORY < sample.tick).is_some() {}
        while self.hits.pop_front_if(|first| first.tick + MEMORY < sample.tick).is_some() {}
    }

    /// Puts a replay of the time before this trace began in front of it.
    pub fn prepend(&mut self, mut earlier: Self) {
        let Some(first) = self.samples.front().map(|sample| sample.tick) else { return };
        if earlier.at(first).is_some() {
            earlier.samples.retain(|sample| sample.tick < first);
            earlier.hits.retain(|hit| hit.tick <= first);
            earlier.samples.extend(&self.samples);
            earlier.hits.extend(self.hits.iter().filter(|hit| hit.tick > first));
            (self.samples, self.hits, self.is_whole) = (earlier.samples, earlier.hits, true);
        }
    }
}

#[derive(Default)]
pub struct Traces {
    /// By body id.
    pub of: BTreeMap<u32, Trace>,
    cursor: MessageCursor<WallContact>,
    last_tick: Option<u32>,
}

impl Traces {
    /// Follows these bodies from now on, and no others.
    pub fn watch(&mut self, ids: &[u32], world: &World) {
        self.of.retain(|id, _| ids.contains(id));
        if ids.iter().any(|id| !self.of.contains_key(id)) {
            ids.iter().for_each(|id| _ = self.of.entry(*id).or_default());
            self.record(world);
        }
    }

    pub fn forget(&mut self) {
        self.of.values_mut().for_each(|trace| *trace = Trace::default());
    }

    /// Notes the world's current tick. After a rewind, that drops the later ones.
    pub fn record(&mut self, world: &World) {
        let Clock { tick, dt } = *world.resource();
        let has_stepped = self.last_tick.replace(tick).is_some_and(|last| last + 1 == tick);
        for (&id, trace) in &mut self.of {
            match body::find(world, id).and_then(|entity| {
                world
                    .entity(entity)
                    .get_components::<(&Position, &Velocity, &Acceleration, &StepStart)>()
                    .ok()
            }) {
                Some((position, velocity, acceleration, start)) => {
                    trace.add(Sample {
                        tick,
                        position: position.0,
                        velocity: velocity.0,
                        acceleration: acceleration.0,
                        has_travelled: start.position != position.0,
                    });
                }
                None => trace.samples.retain(|sample| sample.tick < tick),
            }
        }
        for contact in self.cursor.read(world.resource()).filter(|_| has_stepped) {
            if let Some(trace) = world.get::<BodyId>(contact.body).and_then(|id| self.of.get_mut(&id.0)) {
                let seconds = f64::from(tick - 1) * f64::from(dt) + f64::from(contact.time);
                trace.hits.push_back(Hit { tick, seconds, contact: *contact });
            }
        }
    }
}
