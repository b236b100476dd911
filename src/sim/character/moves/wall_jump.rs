//! Sliding down a wall, and jumping off it.

use bevy::prelude::*;

use super::jump::{Jumper, is_within};
use crate::sim::body::Activity;
use crate::sim::character::control::controlled::Controlled;
use crate::sim::motion::Heading;
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, field, reset,
};
use crate::sim::tick::Clock;

pub fn plugin(app: &mut App) {
    app.register_behaviour::<WallJump>();
    app.register_state::<WallJumpState>();
}

/// Lets a `platformer` slide down a wall that it holds toward, and jump off any that it touches.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(WallJumpState)]
#[component(on_discard = reset::<WallJumpState>)]
#[non_exhaustive]
pub struct WallJump {
    /// The fastest fall while it holds toward a wall, in px/s.
    pub slide: f32,
    /// Its speed away from the wall, in px/s.
    pub push: f32,
    /// Seconds after the jump in which it cannot steer.
    pub lock: f32,
}

impl Default for WallJump {
    fn default() -> Self {
        Self {
            slide: 80.0,
            push: 240.0,
            lock: 0.15,
        }
    }
}

impl Behaviour for WallJump {
    const NAME: &str = "wall_jump";
    const HELP: &str = "A platformer slides down walls, and jumps off them.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "wall_jump.slide",
            field!(slide),
            ParamType::Number(Scale::SPEED),
            "The fastest fall while it holds toward a wall.",
        ),
        Param::new(
            "wall_jump.push",
            field!(push),
            ParamType::Number(Scale::SPEED),
            "Speed away from the wall. The jump rises `jump_height`.",
        ),
        Param::new(
            "wall_jump.lock",
            field!(lock),
            ParamType::Number(Scale::new("s", 0.0, 0.5).limit(0.0, 60.0)),
            "How long after the jump it cannot steer.",
        ),
    ];

    fn start(body: &mut EntityWorldMut) {
        body.insert(WallJumpState::default());
    }
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct WallJumpState {
    /// The last tick beside a wall, until a jump uses it up.
    touched_at: Option<u32>,
    /// The level unit vector out of that wall.
    away: Vec2,
    /// That wall's own velocity, which the slide and the jump are relative to.
    wall_velocity: Vec2,
    /// Ticks without steering, this one included.
    locked: u32,
}

impl WallJumpState {
    pub fn locks_steering(&self) -> bool {
        self.locked > 0
    }
}

pub fn slide_and_jump(
    mut bodies: Query<(Controlled, Jumper, &WallJump, &mut WallJumpState)>,
    clock: Res<Clock>,
) {
    for (mut body, mut jumper, wall_jump, mut state) in &mut bodies {
        if !body.control.jumps() {
            continue;
        }
        if !body.contacts.is_airborne() || body.character.is_weightless() {
            *state = WallJumpState::default();
            continue;
        }
        state.locked = state.locked.saturating_sub(1);
        let rightward = body.rightward();
        let wall = body.contacts.wall();
        if let Some(wall) = wall {
            state.touched_at = Some(clock.tick);
            state.away = rightward * wall.normal.dot(rightward).signum();
            // A solid body that flies past does not drag it along.
            let is_terrain = wall.entity.is_none();
            state.wall_velocity = if is_terrain {
                wall.velocity
            } else {
                Vec2::ZERO
            };
        }

        let up = body.character.up;
        let rise = (body.velocity.0 - state.wall_velocity).dot(up);
        let has_wall = is_within(state.touched_at, body.control.jump.coyote, *clock);
        if has_wall && jumper.wants_jump(&body, *clock) && !jumper.has_ground(&body, *clock) {
            body.character.leave_ground();
            body.character.frame.velocity = state.wall_velocity;
            body.velocity.0 = state.away * wall_jump.push + up * rise;
            *body.heading = Heading::along(state.away);
            jumper.take_off_in_air(&mut body);
            state.touched_at = None;
            state.locked = (wall_jump.lock / clock.dt).round() as u32;
        } else if wall.is_some() && (rightward * body.intent.sideways).dot(state.away) < 0.0 {
            let fall = &mut body.character.fall;
            fall.max_speed = fall.max_speed.min(wall_jump.slide) - state.wall_velocity.dot(up);
            if rise <= 0.0 {
                body.character.activity = Activity::WallSliding;
            }
        }
        body.motor.is_on |= state.locks_steering();
    }
}
