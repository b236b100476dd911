//! What it takes to be a behaviour: a component with parameters that a kind can carry.

use std::any::Any;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;

use super::param::{Knobs, Tunable};
use super::state::Digest;

/// How a body comes into the world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Birth {
    pub heading: f32,
    pub velocity: Vec2,
}

pub trait Behaviour: Tunable + Component<Mutability = Mutable> + Clone {
    /// Its name in scene files and in the panel.
    const NAME: &str;
    const HELP: &str;
    /// Every kind has it, and it cannot be removed.
    const ESSENTIAL: bool = false;

    /// Readies the state of a fresh copy for its body.
    fn start(&mut self, _birth: Birth) {}

    /// Hashes whatever the component holds besides its parameters.
    fn digest_state(&self, _digest: &mut Digest) {}

    /// Finds a fault that no single value shows. Gives the key to blame and a message.
    fn check(&self) -> Result<(), (&'static str, String)> {
        Ok(())
    }

    /// Takes over one parameter from the body's kind.
    fn follow(&mut self, kind: &Self, index: usize) {
        self.set(index, &kind.get(index));
    }
}

/// A [`Behaviour`] with its type erased, as a kind holds it.
pub trait Part: Knobs + Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn help(&self) -> &'static str;
    fn essential(&self) -> bool;
    fn fault(&self) -> Result<(), (&'static str, String)>;
    fn boxed(&self) -> Box<dyn Part>;
    /// Gives the body a copy, unless it has this component already.
    fn attach(&self, body: &mut EntityWorldMut, birth: Birth);
    fn detach(&self, body: &mut EntityWorldMut);
    /// Writes one parameter on the body's own component, and leaves its other fields alone.
    fn pass_on(&self, body: &mut EntityWorldMut, index: usize);
    /// The body's own component of this type.
    fn on<'w>(&self, body: EntityRef<'w>) -> Option<&'w dyn Part>;
}

impl<T: Behaviour> Part for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn help(&self) -> &'static str {
        T::HELP
    }

    fn essential(&self) -> bool {
        T::ESSENTIAL
    }

    fn fault(&self) -> Result<(), (&'static str, String)> {
        self.check()
    }

    fn boxed(&self) -> Box<dyn Part> {
        Box::new(self.clone())
    }

    fn attach(&self, body: &mut EntityWorldMut, birth: Birth) {
        let mut own = self.clone();
        own.start(birth);
        // An essential component is there from `#[require]`, with default values.
        if T::ESSENTIAL || !body.contains::<T>() {
            body.insert(own);
        }
    }

    fn detach(&self, body: &mut EntityWorldMut) {
        body.remove::<T>();
    }

    fn pass_on(&self, body: &mut EntityWorldMut, index: usize) {
        if let Some(mut own) = body.get_mut::<T>() {
            own.follow(self, index);
        }
    }

    fn on<'w>(&self, body: EntityRef<'w>) -> Option<&'w dyn Part> {
        body.get::<T>().map(|own| own as &dyn Part)
    }
}

impl Clone for Box<dyn Part> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}
