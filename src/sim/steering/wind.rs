//! Tells each body that steers what it is in, so that it can lean into wind, and swim.

use bevy::prelude::*;

use crate::sim::body::Motor;
use crate::sim::motion::Position;
use crate::sim::terrain::Arena;
use crate::sim::tick::parallel::{Work, for_each_body};

/// Steering would cancel any wind that is weaker than it. So a body gives way, and drifts at the
/// speed that the wind's push adds in this many seconds.
pub const DRIFT: f32 = 0.25;

pub fn feel_media(mut bodies: Query<(&Position, &mut Motor)>, arena: Res<Arena>) {
    if !arena.has_media() {
        return;
    }
    for_each_body(Work::Heavy, &mut bodies, |(position, mut motor)| {
        let medium = arena.medium_at(position.0.as_dvec2(), arena.clock.seconds());
        motor.wind = medium.push;
        motor.can_swim = medium.can_swim;
    });
}
