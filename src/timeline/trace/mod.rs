//! The paths of a few chosen bodies, tick by tick: for trails, plots, ghosts and forecasts.

mod apex;
mod sample;

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeBounds;

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;

pub use self::apex::Apex;
use self::apex::TracedStep;
pub use self::sample::{Hit, Sample};
use crate::sim::body::{self, BodyId, Shape};
use crate::sim::collision::WallContact;
use crate::sim::motion::{Acceleration, Position, StepStart, Velocity};
use crate::sim::tick::Clock;

/// Ticks of one body that are kept: two minutes at the usual rate.
pub const MEMORY: u32 = 7_200;
/// Contacts of one body that are kept, and apexes likewise.
const MOST_EVENTS: usize = 10_000;

/// The samples of the last ticks, and the contacts and apexes since a tick that may be far earlier.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub samples: VecDeque<Sample>,
    pub hits: VecDeque<Hit>,
    pub apexes: VecDeque<Apex>,
    /// No contact or apex after this tick is missing.
    pub events_from: u32,
    /// Whether the trace reaches as far back as traces are kept.
    pub is_whole: bool,
}

impl Trace {
    pub fn at(&self, tick: u32) -> Option<&Sample> {
        self.samples
            .get(tick.checked_sub(self.samples.front()?.tick)? as usize)
    }

    /// The positions in some ticks, as one line for each stretch that it travelled.
    pub fn lines(&self, ticks: impl RangeBounds<u32>) -> Vec<Vec<Vec2>> {
        let samples: Vec<&Sample> = self
            .samples
            .iter()
            .filter(|sample| ticks.contains(&sample.tick))
            .collect();
        let stretches = samples.chunk_by(|a, b| b.has_travelled || a.position == b.position);
        stretches
            .map(|stretch| stretch.iter().map(|sample| sample.position).collect())
            .collect()
    }

    fn add(&mut self, sample: Sample) {
        if self
            .samples
            .back()
            .is_some_and(|last| last.tick + 1 < sample.tick)
        {
            self.samples.clear();
        }
        while self
            .samples
            .pop_back_if(|last| last.tick >= sample.tick)
            .is_some()
        {}
        while self
            .hits
            .pop_back_if(|last| last.tick > sample.tick)
            .is_some()
        {}
        while self
            .apexes
            .pop_back_if(|last| last.tick > sample.tick)
            .is_some()
        {}
        if self.samples.is_empty() {
            *self = Self {
                events_from: sample.tick,
                is_whole: sample.tick == 0,
                ..default()
            };
        }
        self.samples.push_back(sample);
        while self
            .samples
            .pop_front_if(|first| first.tick + MEMORY < sample.tick)
            .is_some()
        {}
    }

    /// Takes in the contacts of the step that led to `tick`, and finds its apexes.
    fn add_events(&mut self, tick: u32, hits: &[Hit], half_height: f32, dt: f32) {
        if let (Some(&before), Some(&after)) = (self.at(tick - 1), self.at(tick)) {
            let last_hit = self.hits.back().copied();
            self.apexes.extend(
                TracedStep {
                    before,
                    after,
                    hits,
                    last_hit,
                    half_height,
                    dt,
                }
                .apexes(),
            );
        }
        self.hits.extend(hits);
        self.drop_oldest_events();
    }

    fn drop_oldest_events(&mut self) {
        let last_dropped = |count: usize| count.checked_sub(MOST_EVENTS + 1);
        let by_hits = last_dropped(self.hits.len()).map(|place| self.hits[place].tick);
        let by_apexes = last_dropped(self.apexes.len()).map(|place| self.apexes[place].tick);
        let Some(tick) = by_hits.max(by_apexes) else {
            return;
        };
        while self.hits.pop_front_if(|first| first.tick <= tick).is_some() {}
        while self
            .apexes
            .pop_front_if(|first| first.tick <= tick)
            .is_some()
        {}
        self.events_from = tick;
    }

    /// Puts a replay of the time before this trace began in front of it.
    pub fn prepend(&mut self, mut earlier: Self) {
        let joint = self.events_from;
        let Some(first) = self.samples.front().map(|sample| sample.tick) else {
            return;
        };
        if earlier.samples.back().is_none_or(|last| last.tick < joint) {
            return;
        }
        if earlier.at(first).is_some() {
            earlier.samples.retain(|sample| sample.tick < first);
            earlier.samples.append(&mut self.samples);
            self.samples = earlier.samples;
        }
        if earlier.events_from <= joint {
            earlier.hits.retain(|hit| hit.tick <= joint);
            earlier.hits.append(&mut self.hits);
            self.hits = earlier.hits;
            earlier.apexes.retain(|apex| apex.tick <= joint);
            earlier.apexes.append(&mut self.apexes);
            self.apexes = earlier.apexes;
            self.events_from = earlier.events_from;
            self.drop_oldest_events();
        }
        self.is_whole = true;
    }
}

#[derive(Default)]
pub struct Traces {
    /// Each body's trace, by its id.
    pub of: BTreeMap<u32, Trace>,
    cursor: MessageCursor<WallContact>,
    last_tick: Option<u32>,
}

impl Traces {
    /// Follows these bodies from now on, and no others.
    pub fn watch(&mut self, ids: &[u32], world: &World) {
        self.of.retain(|id, _| ids.contains(id));
        if ids.iter().any(|id| !self.of.contains_key(id)) {
            ids.iter()
                .for_each(|id| _ = self.of.entry(*id).or_default());
            self.record(world);
        }
    }

    pub fn forget(&mut self) {
        self.of
            .values_mut()
            .for_each(|trace| *trace = Trace::default());
    }

    /// Notes the world's current tick. After a rewind, that drops the later ones.
    pub fn record(&mut self, world: &World) {
        let Clock { tick, dt } = *world.resource();
        let has_stepped = self
            .last_tick
            .replace(tick)
            .is_some_and(|last| last + 1 == tick);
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
        let mut hits: BTreeMap<u32, Vec<Hit>> = BTreeMap::new();
        for contact in self.cursor.read(world.resource()).filter(|_| has_stepped) {
            if let Some(id) = world
                .get::<BodyId>(contact.body)
                .filter(|id| self.of.contains_key(&id.0))
            {
                let seconds = f64::from(tick - 1) * f64::from(dt) + f64::from(contact.time);
                hits.entry(id.0).or_default().push(Hit {
                    tick,
                    seconds,
                    contact: *contact,
                });
            }
        }
        for (id, trace) in self.of.iter_mut().filter(|_| has_stepped) {
            if let Some(shape) = body::find(world, *id).and_then(|body| world.get::<Shape>(body)) {
                trace.add_events(
                    tick,
                    hits.get(id).map_or(&[], Vec::as_slice),
                    shape.half_size().y,
                    dt,
                );
            }
        }
    }
}
