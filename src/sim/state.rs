//! The whole state of a run: hashed to compare runs, and copied to rewind them.

use std::sync::LazyLock;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::behaviour::Behaviour;
use super::body::{Acceleration, BodyId, Position, StepStart, Velocity};
use super::catalog::CATALOG;
use super::door::script::{Script, Stamp};
use super::footing::Footing;
use super::goal::Progress;
use super::heading::{Followed, Heading};
use super::input::Controls;
use super::kind::KindId;
use super::param::Knobs;
use super::solids::Pressures;
use super::stage::Stage;
use super::tick::Clock;
use super::value::Value;

/// A 64-bit hash that is the same on every platform and in every release.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest(u64);

impl Digest {
    pub fn word(&mut self, word: u64) -> &mut Self {
        let mixed = (self.0 ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        self.0 = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(32);
        self
    }

    pub fn number(&mut self, number: f32) -> &mut Self {
        // Adding zero makes -0 and 0 hash alike.
        self.word((number + 0.0).to_bits().into())
    }

    pub fn pair(&mut self, pair: Vec2) -> &mut Self {
        self.number(pair.x).number(pair.y)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        for chunk in text.as_bytes().chunks(8) {
            self.word(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
        self.word(text.len() as u64)
    }

    /// Skips default values, so that a parameter added in a later release changes no old hash.
    pub fn knobs(&mut self, knobs: &dyn Knobs, defaults: &dyn Knobs) -> &mut Self {
        for index in 0..knobs.count() {
            let value = knobs.get(index);
            if value != defaults.get(index) {
                self.text(knobs.spec(index).key).value(&value);
            }
        }
        self
    }

    fn value(&mut self, value: &Value) -> &mut Self {
        match value {
            Value::None => self.word(0),
            Value::Bool(on) => self.word(u64::from(*on)),
            Value::Number(number) => self.number(*number),
            Value::Pair(pair) => self.pair(*pair),
            Value::Numbers(numbers) => numbers.iter().fold(self, |digest, &number| digest.number(number)),
            Value::Word(word) => self.text(word),
            Value::Text(text) => self.text(text),
            Value::Color(rgb) => rgb.iter().fold(self, |digest, &channel| digest.word(channel.into())),
            Value::Tags(tags) => tags.iter().fold(self, |digest, tag| digest.text(tag)),
            // Not its path, which changes when the scene is saved to another folder.
            Value::Sheet(sheet) => self.word(sheet.drawings.len() as u64),
        }
    }

    pub fn finish(&self) -> u64 {
        self.0
    }
}

/// How one component is stored and hashed, across all bodies.
pub struct Column {
    register: fn(&mut World),
    save: fn(&World) -> Box<dyn SavedColumn>,
    hash: Box<dyn Fn(&World) -> u64 + Send + Sync>,
}

impl Column {
    fn new<T: Component + Clone>(
        name: &'static str,
        digest_one: impl Fn(&T, &mut Digest) + Send + Sync + 'static,
    ) -> Self {
        let hash = move |world: &World| {
            let named = *Digest::default().text(name);
            // A sum is the same in any query order.
            let mut sum = 0_u64;
            visit(world, |id, component: &T| {
                let mut digest = named;
                digest_one(component, digest.word(id.0.into()));
                sum = sum.wrapping_add(digest.finish());
            });
            sum
        };
        Self { hash: Box::new(hash), ..Self::unhashed::<T>() }
    }

    /// For what is worked out afresh each tick, and only kept so that it can be drawn.
    fn unhashed<T: Component + Clone>() -> Self {
        let save = |world: &World| -> Box<dyn SavedColumn> {
            let mut rows = Vec::new();
            visit(world, |id, component: &T| rows.push((id, component.clone())));
            rows.shrink_to_fit();
            Box::new(rows)
        };
        Self { register: |world| _ = world.register_component::<T>(), save, hash: Box::new(|_| 0) }
    }

    pub fn of_behaviour<T: Behaviour>() -> Self {
        let defaults = T::default();
        Self::new(T::NAME, move |own: &T, digest| own.digest_state(digest.knobs(own, &defaults)))
    }
}

fn visit<T: Component>(world: &World, mut visitor: impl FnMut(BodyId, &T)) {
    if let Some(mut bodies) = world.try_query::<(&BodyId, &T)>() {
        bodies.iter(world).for_each(|(id, component)| visitor(*id, component));
    }
}

fn columns() -> impl Iterator<Item = &'static Column> {
    static COMMON: LazyLock<Vec<Column>> = LazyLock::new(|| {
        vec![
            Column::new("position", |own: &Position, digest| _ = digest.pair(own.0)),
            Column::new("velocity", |own: &Velocity, digest| _ = digest.pair(own.0)),
            Column::new("heading", |own: &Heading, digest| _ = digest.number(own.0)),
            Column::new("followed", |own: &Followed, digest| _ = digest.pair(own.0)),
            Column::new("kind", |own: &KindId, digest| _ = digest.word(own.0.into())),
            Column::new("footing", |own: &Footing, digest| _ = digest.word(own.airborne.into())),
            Column::unhashed::<Acceleration>(),
            Column::unhashed::<StepStart>(),
        ]
    });
    COMMON.iter().chain(CATALOG.iter().map(|entry| &entry.column))
}

/// Makes every component known, so that code with only `&World` can query for any of them.
pub fn plugin(app: &mut App) {
    columns().for_each(|column| (column.register)(app.world_mut()));
}

trait SavedColumn: Send + Sync {
    fn restore(&self, world: &mut World, entities: &HashMap<BodyId, Entity>);
    fn bytes(&self) -> usize;
}

impl<T: Component + Clone> SavedColumn for Vec<(BodyId, T)> {
    fn restore(&self, world: &mut World, entities: &HashMap<BodyId, Entity>) {
        world.insert_batch(self.iter().map(|(id, component)| (entities[id], component.clone())));
    }

    fn bytes(&self) -> usize {
        size_of_val(self.as_slice()) + size_of::<Self>()
    }
}

/// The hash of everything that decides what happens next, except the keys being held.
pub fn hash(world: &World) -> u64 {
    let bodies = columns().fold(0_u64, |sum, column| sum.wrapping_add((column.hash)(world)));
    let mut digest = Digest::default();
    digest.word(world.resource::<Clock>().tick.into()).word(bodies);
    world.resource::<Stage>().digest(&mut digest);
    world.resource::<Progress>().digest(&mut digest);
    world.resource::<Pressures>().digest(&mut digest);
    digest.finish()
}

/// A copy of the state, from which a run goes on bit for bit.
pub struct Snapshot {
    pub clock: Clock,
    /// The first action that had not been applied.
    pub due: Stamp,
    stage: Stage,
    controls: Controls,
    progress: Progress,
    pressures: Pressures,
    ids: Vec<BodyId>,
    columns: Vec<Box<dyn SavedColumn>>,
}

impl Snapshot {
    pub fn take(world: &World) -> Self {
        let mut ids = Vec::new();
        visit(world, |id, _: &Position| ids.push(id));
        ids.shrink_to_fit();
        Self {
            clock: *world.resource(),
            due: world.resource::<Script>().due,
            stage: world.resource::<Stage>().clone(),
            controls: *world.resource(),
            progress: *world.resource(),
            pressures: world.resource::<Pressures>().clone(),
            ids,
            columns: columns().map(|column| (column.save)(world)).collect(),
        }
    }

    /// Replaces the world's bodies and state. The script's actions stay as they are.
    pub fn restore(&self, world: &mut World) {
        despawn_bodies(world);
        let entities: Vec<Entity> =
            world.spawn_batch(self.ids.iter().map(|&id| (id, Position::default()))).collect();
        let entities = self.ids.iter().copied().zip(entities).collect();
        for column in &self.columns {
            column.restore(world, &entities);
        }
        world.insert_resource(self.clock);
        world.insert_resource(self.stage.clone());
        world.insert_resource(self.controls);
        world.insert_resource(self.progress);
        world.insert_resource(self.pressures.clone());
        world.resource_mut::<Script>().due = self.due;
    }

    /// A lower bound on the memory that a snapshot of this world would take.
    pub fn least_bytes(world: &World) -> usize {
        super::body::count(world) * 100
    }

    /// The memory that this takes, beyond what it shares with the snapshot before it.
    pub fn bytes(&self, earlier: Option<&Self>) -> usize {
        let columns: usize = self.columns.iter().map(|column| column.bytes()).sum();
        let stage = self.stage.bytes(earlier.map(|earlier| &earlier.stage));
        size_of::<Self>() + size_of_val(self.ids.as_slice()) + columns + self.pressures.bytes() + stage
    }
}

pub fn despawn_bodies(world: &mut World) {
    let bodies: Vec<Entity> = world.query_filtered::<Entity, With<BodyId>>().iter(world).collect();
    for body in bodies.into_iter().rev() {
        world.despawn(body);
    }
}
