//! What must hold, besides the touch itself, for a rule to take effect.

use bevy::prelude::*;

use crate::sim::body::{self, BodyId};
use crate::sim::motion::gravity::down;
use crate::sim::rules::respawn::SafeUntil;
use crate::sim::rules::touches::{FoundTouch, TouchKey, TouchTarget};
use crate::sim::rules::{Approach, Effect, Rule};
use crate::sim::terrain::Arena;
use crate::sim::tick::Clock;

/// Above is against the body's gravity, or with none up the screen.
pub fn comes_from_its_side(world: &World, rule: &Rule, body: Entity, touch: &FoundTouch) -> bool {
    rule.from.zip(touch.normal).is_none_or(|(from, normal)| {
        let up = -down(world.get(body)).normalize_or(Vec2::NEG_Y);
        from == Approach::along(normal, up)
    })
}

/// Whether a safe time after a respawn holds the rule off, at this share of the tick.
pub fn is_safe(world: &World, rule: &Rule, key: TouchKey, share: f32) -> bool {
    let clock = world.resource::<Clock>();
    let now = clock.seconds() + f64::from(share * clock.dt);
    let is_safe = |id: BodyId| {
        let until = body::find(world, id.0).and_then(|body| world.get::<SafeUntil>(body));
        until.is_some_and(|until| now + 1e-5 < until.0)
    };
    let is_harmed = rule.then.is_harmful() && is_safe(key.body);
    match key.touched {
        TouchTarget::Body(other) => is_harmed || rule.then == Effect::Lose && is_safe(other),
        TouchTarget::Crush => is_harmed,
        TouchTarget::Zone(number) => {
            let zones = &world.resource::<Arena>().shapes.index().zones;
            is_harmed && zones.get(number as usize).travel.is_moving()
        }
    }
}
