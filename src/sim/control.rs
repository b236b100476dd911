//! Bodies that obey the keys.

use bevy::prelude::*;

use super::behaviour::Behaviour;
use super::body::{Acceleration, Position, Velocity};
use super::footing::Footing;
use super::gravity::Gravity;
use super::heading::Heading;
use super::input::ControlKey::{Back, Forward, Left, Right, StrafeLeft, StrafeRight};
use super::input::Controls;
use super::param::{Form, Param, Scale, Tunable, field};
use super::platformer::Jump;
use super::state::Digest;
use super::steering::{Reins, down};
use super::tick::Clock;
use super::value::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Tank,
    EightWay,
    Thrust,
    Platformer,
}

words!(Scheme { Tank = "tank", EightWay = "eight-way", Thrust = "thrust", Platformer = "platformer" });

#[derive(Component, Clone, Debug, PartialEq)]
#[require(Position, Footing)]
pub struct Control {
    pub scheme: Scheme,
    pub speed: f32,
    pub turn_rate: f32,
    pub accel: Option<f32>,
    pub brake: Option<f32>,
    pub jump_height: f32,
    pub jump_cut: f32,
    pub coyote: f32,
    pub buffer: f32,
    pub air_control: f32,
    pub jump: Jump,
}

impl Default for Control {
    fn default() -> Self {
        Self {
            scheme: Scheme::Tank,
            speed: 200.0,
            turn_rate: 180.0,
            accel: None,
            brake: None,
            jump_height: 96.0,
            jump_cut: 0.4,
            coyote: 0.1,
            buffer: 0.1,
            air_control: 1.0,
            jump: Jump::default(),
        }
    }
}

impl Control {
    pub fn turns(&self) -> bool {
        matches!(self.scheme, Scheme::Tank | Scheme::Thrust)
    }

    pub fn jumps(&self) -> bool {
        self.scheme == Scheme::Platformer
    }
}

const RATE: Form = Form::Number(Scale::new("px/s²", 0.0, 4000.0));
const GRACE: Form = Form::Number(Scale::new("s", 0.0, 0.4).limit(0.0, 60.0));

impl Tunable for Control {
    const PARAMS: &[Param<Self>] = &[
        Param::new("control.scheme", field!(scheme), Form::Choice(Scheme::WORDS), "What the keys do."),
        Param::new("control.speed", field!(speed), Form::Number(Scale::SPEED), "Top speed."),
        Param::new(
            "control.turn_rate",
            field!(turn_rate),
            Form::Number(Scale::new("°/s", 0.0, 720.0)),
            "How fast left and right turn a `tank` or `thrust` body.",
        )
        .only_if(Self::turns),
        Param::new("control.accel", field!(accel), RATE, "How fast it gains speed while a key is held.")
            .optional("instant"),
        Param::new(
            "control.brake",
            field!(brake),
            RATE,
            "How fast it stops once the keys are let go. Without it, `thrust` coasts and the rest stop dead.",
        )
        .optional("none"),
        Param::new(
            "control.jump_height",
            field!(jump_height),
            Form::Number(Scale::new("px", 0.0, 300.0)),
            "The peak of a held jump.",
        )
        .only_if(Self::jumps),
        Param::new(
            "control.jump_cut",
            field!(jump_cut),
            Form::Number(Scale::SHARE),
            "The share of upward speed kept when the jump key is let go early.",
        )
        .only_if(Self::jumps),
        Param::new(
            "control.coyote",
            field!(coyote),
            GRACE,
            "How long after leaving a ledge a jump still works.",
        )
        .only_if(Self::jumps),
        Param::new("control.buffer", field!(buffer), GRACE, "How long before landing a jump may be pressed.")
            .only_if(Self::jumps),
        Param::new(
            "control.air_control",
            field!(air_control),
            Form::Number(Scale::SHARE),
            "The share of `accel` and `brake` that works in the air.",
        )
        .only_if(Self::jumps),
    ];
}

impl Behaviour for Control {
    const NAME: &str = "control";
    const HELP: &str = "Obeys the keys.";

    fn digest_state(&self, digest: &mut Digest) {
        self.jump.digest(digest);
    }
}

type Steered = (
    &'static Control,
    &'static mut Heading,
    &'static mut Velocity,
    &'static mut Acceleration,
    Option<&'static Gravity>,
);

pub fn steer(mut bodies: Query<Steered>, keys: Res<Controls>, clock: Res<Clock>) {
    let ahead = keys.axis(Forward, Back);
    let leftward = keys.axis(Left, Right);
    let strafe = keys.axis(StrafeLeft, StrafeRight);

    for (control, mut heading, mut velocity, mut acceleration, gravity) in &mut bodies {
        let direction = match control.scheme {
            Scheme::Platformer => continue,
            Scheme::EightWay => Vec2::new(-(leftward + strafe).clamp(-1.0, 1.0), ahead),
            Scheme::Tank | Scheme::Thrust => {
                let turn = leftward * control.turn_rate * clock.dt;
                // Moving along the heading halfway through the turn draws a true circle.
                let facing = Heading::new(heading.0 + turn / 2.0).direction();
                *heading = Heading::new(heading.0 + turn);
                facing * ahead + facing.perp() * strafe
            }
        }
        .normalize_or_zero();

        let down = down(gravity);
        let mut reins = Reins { velocity: &mut velocity.0, acceleration: &mut acceleration.0, dt: clock.dt };
        if direction == Vec2::ZERO {
            if control.scheme != Scheme::Thrust || control.brake.is_some() {
                reins.reach(Vec2::ZERO, down, control.brake);
            }
        } else if let (Scheme::Thrust, Some(accel)) = (control.scheme, control.accel) {
            thrust(&mut reins, direction * accel, control.speed);
        } else {
            // Keys that point up or down fly against gravity; level ones leave the fall alone.
            let falls_along = if direction.dot(down) == 0.0 { down } else { Vec2::ZERO };
            reins.reach(direction * control.speed, falls_along, control.accel);
        }
        if control.scheme == Scheme::EightWay && direction != Vec2::ZERO {
            *heading = Heading::along(direction);
        }
    }
}

/// The engine never adds speed past `top`, but does not take away what a fall or a shove gave.
fn thrust(reins: &mut Reins, push: Vec2, top: f32) {
    let most = top.max(reins.velocity.length());
    let next = (*reins.velocity + push * reins.dt).clamp_length_max(most);
    *reins.acceleration += (next - *reins.velocity) / reins.dt;
}
