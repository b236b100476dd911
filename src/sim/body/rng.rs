//! Each body's own random stream.

use bevy::prelude::*;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};

use super::id::BodyId;
use crate::sim::params::StateHasher;

/// The scene's seed, which fixes every random draw.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Seed(pub(crate) u64);

/// Random numbers that depend on nothing but the seed, the body, the purpose and the tick. There is
/// no generator to store or rewind, and one body's draws never shift another's.
pub struct BodyRng(Xoshiro128PlusPlus);

impl BodyRng {
    /// `purpose` keeps apart the draws that different systems make for one body in one tick.
    pub fn new(seed: Seed, body: BodyId, purpose: &str, tick: u32) -> Self {
        let mut hasher = StateHasher::default();
        hasher
            .word(seed.0)
            .word(u64::from(body.0) << 32 | u64::from(tick))
            .text(purpose);
        Self(Xoshiro128PlusPlus::seed_from_u64(hasher.finish()))
    }

    /// Uniform in [0, 1).
    pub fn unit(&mut self) -> f32 {
        self.0.random()
    }

    /// Uniform between the ends, which may be equal.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub(crate) fn within(&mut self, area: Rect) -> Vec2 {
        Vec2::new(
            self.between(area.min.x, area.max.x),
            self.between(area.min.y, area.max.y),
        )
    }
}
