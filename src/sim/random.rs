//! Each body's own random stream.

use bevy::prelude::*;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};

use super::body::BodyId;
use super::state::Digest;

#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Seed(pub u64);

/// Dice that depend on nothing but the seed, the body, the purpose and the tick. There is no
/// generator to store or rewind, and one body's draws never shift another's.
pub struct Dice(Xoshiro128PlusPlus);

impl Dice {
    pub fn new(seed: Seed, body: BodyId, purpose: &str, tick: u32) -> Self {
        let mut digest = Digest::default();
        digest.word(seed.0).word(u64::from(body.0) << 32 | u64::from(tick)).text(purpose);
        Self(Xoshiro128PlusPlus::seed_from_u64(digest.finish()))
    }

    /// Uniform in [0, 1).
    pub fn unit(&mut self) -> f32 {
        self.0.random()
    }

    /// Uniform between the ends, which may be equal.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub fn within(&mut self, area: Rect) -> Vec2 {
        Vec2::new(self.between(area.min.x, area.max.x), self.between(area.min.y, area.max.y))
    }
}
