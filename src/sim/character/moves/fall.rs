//! A `platformer`'s way down: heavier than its way up, with a hang at the top and a top speed.

use bevy::prelude::*;

use crate::sim::body::fall_profile::FallProfile;
use crate::sim::body::{Character, Intent};
use crate::sim::character::control::controlled::PRESSED;
use crate::sim::character::control::{Control, JumpState};
use crate::sim::collision::endless_fall::limit_endless_falls;
use crate::sim::motion::{Acceleration, Drag, Gravity, Velocity, gravity};
use crate::sim::params::TickSystemSet;

pub fn plugin(app: &mut App) {
    let system = shape_falls
        .after(gravity::apply_gravity)
        .before(limit_endless_falls);
    app.add_systems(FixedUpdate, system.in_set(TickSystemSet(gravity::SYSTEM)));
}

pub fn choose_fall(mut bodies: Query<(&Control, &Intent, &JumpState, &mut Character)>) {
    for (control, intent, jump, mut character) in &mut bodies {
        if !control.jumps() {
            continue;
        }
        let fall = control.fall;
        let holds_back = intent.forward < -PRESSED;
        let haste = if holds_back { fall.fast } else { 1.0 };
        let hangs = intent.jump && fall.apex_gravity != 1.0;
        character.fall = FallProfile {
            ascent: if intent.jump {
                1.0
            } else {
                control.jump.release_gravity
            },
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
fn shape_falls(mut bodies: Query<Falling>) {
    for (gravity, drag, mut character, mut velocity, mut acceleration) in &mut bodies {
        character.fall.gravity = gravity.0;
        let profile = character.fall;
        let up = character.up;
        let falling = -velocity.0.dot(up);
        let applied = if character.is_weightless() {
            0.0
        } else if profile.is_shaped() && !character.is_standing {
            velocity.0 += up * (falling - profile.max_speed).max(0.0);
            profile.phase(falling.into(), Drag::of(drag).into(), 0.0).0 as f32
        } else {
            1.0
        };
        acceleration.0 += gravity.0 * (applied - 1.0);
        character.fall.applied = applied;
    }
}
