//! The `platformer` scheme's running. Its [`jump`](crate::sim::character::moves::jump), [`fall`](crate::sim::character::moves::fall) and
//! [`ladder`](crate::sim::character::moves::ladder) have files of their own.

use bevy::prelude::*;

use crate::sim::character::control::controlled::Controlled;
use crate::sim::character::moves::wall_jump::WallJumpState;
use crate::sim::motion::Heading;
use crate::sim::motion::gravity::down;
use crate::sim::tick::Clock;

pub fn run(mut bodies: Query<(Controlled, Option<&WallJumpState>)>, clock: Res<Clock>) {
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
