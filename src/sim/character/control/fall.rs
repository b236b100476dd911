//! A `platformer`'s way down: heavier than its way up, with a hang at the top and a top speed.

use bevy::prelude::*;

use super::jump::JumpState;
use super::{Control, PRESSED};
use crate::sim::body::{Character, Intent};
use crate::sim::motion::Gravity;
use crate::sim::motion::fall::FallProfile;
use crate::sim::motion::{Acceleration, Drag, Velocity};

/// How a `platformer` falls.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fall {
    /// Times gravity, on the way down.
    pub gravity: f32,
    /// The top falling speed, in px/s.
    pub max_speed: Option<f32>,
    /// Times gravity, near the top of a held jump.
    pub apex_gravity: f32,
    /// It is near the top while it rises or falls at less than this many px/s.
    pub apex_speed: f32,
    /// Times `gravity` and `max_speed`, while back is held.
    pub fast: f32,
}

impl Default for Fall {
    fn default() -> Self {
        Self {
            gravity: 1.0,
            max_speed: None,
            apex_gravity: 1.0,
            apex_speed: 80.0,
            fast: 1.0,
        }
    }
}

pub(super) fn choose_fall(mut bodies: Query<(&Control, &Intent, &JumpState, &mut Character)>) {
    for (Control { fall, .. }, intent, jump, mut character) in
        bodies.iter_mut().filter(|(control, ..)| control.jumps())
    {
        let haste = if intent.forward < -PRESSED {
            fall.fast
        } else {
            1.0
        };
        let hangs = intent.jump && fall.apex_gravity != 1.0;
        character.fall = FallProfile {
            descent: fall.gravity * haste,
            apex: if hangs { fall.apex_gravity } else { 1.0 },
            apex_speed: if hangs { fall.apex_speed } else { 0.0 },
            apex_at: -jump.boost,
            max_speed: fall.max_speed.map_or(f32::INFINITY, |speed| speed * haste),
            ..default()
        };
    }
}

type Falling<'a> = (
    &'a Gravity,
    Option<&'a Drag>,
    &'a mut Character,
    &'a mut Velocity,
    &'a mut Acceleration,
);

/// Scales the gravity that has just been added, as it is when the tick begins. The sweep changes it
/// again at the very moment of the apex or the top speed.
pub fn shape_falls(mut bodies: Query<Falling>) {
    for (gravity, drag, mut character, mut velocity, mut acceleration) in &mut bodies {
        let (up, profile) = (
            character.up,
            FallProfile {
                gravity: gravity.0,
                ..character.fall
            },
        );
        let falling = -velocity.0.dot(up);
        let applied = if character.is_weightless() {
            0.0
        } else if profile.is_shaped() && !character.is_standing {
            velocity.0 += up * (falling - profile.max_speed).max(0.0);
            profile.phase(falling.into(), Drag::of(drag).into()).0 as f32
        } else {
            1.0
        };
        acceleration.0 += gravity.0 * (applied - 1.0);
        character.fall = FallProfile { applied, ..profile };
    }
}
