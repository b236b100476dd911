//! The `platformer` scheme's running. Its jump, fall and climb are among the
//! [`moves`](crate::sim::character::moves).

use bevy::prelude::*;

use crate::sim::character::control::controlled::Controlled;
use crate::sim::character::moves::wall_jump::WallJumpState;
use crate::sim::motion::Heading;
use crate::sim::motion::gravity::down;
use crate::sim::tick::Clock;

pub fn run(mut bodies: Query<(Controlled, Option<&WallJumpState>)>, clock: Res<Clock>) {
    for (mut body, wall_jump) in &mut bodies {
        let is_locked = wall_jump.is_some_and(WallJumpState::locks_steering);
        if !body.control.jumps() || body.character.is_weightless() || is_locked {
            continue;
        }
        let stick = body.rightward() * body.intent.clamped().sideways;
        let wish = stick * body.top_speed();
        let rate = body.rate(stick, clock.dt);
        let down = down(body.gravity);
        body.steering().approach(wish, down, rate, clock.dt);
        if stick != Vec2::ZERO {
            *body.heading = Heading::along(stick);
        }
    }
}
