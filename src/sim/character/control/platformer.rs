//! The `platformer` scheme's running. Its [`jump`](super::jump), [`fall`](super::fall) and
//! [`ladder`](super::ladder) have files of their own.

use bevy::prelude::*;

use super::Controlled;
use super::wall_jump::WallJumpState;
use crate::sim::motion::Heading;
use crate::sim::steering::approach::down;
use crate::sim::tick::Clock;

pub(super) fn run(mut bodies: Query<(Controlled, Option<&WallJumpState>)>, clock: Res<Clock>) {
    for (mut body, wall_jump) in bodies.iter_mut().filter(|(body, _)| body.control.jumps()) {
        if body.character.is_weightless() || wall_jump.is_some_and(WallJumpState::locks_steering) {
            continue;
        }
        let (way, down) = (
            body.rightward() * body.intent.clamped().sideways,
            down(body.gravity),
        );
        let (wish, rate) = (way * body.control.speed, body.rate(way, clock.dt));
        body.steering(clock.dt).reach(wish, down, rate);
        if way != Vec2::ZERO {
            *body.heading = Heading::along(way);
        }
    }
}
