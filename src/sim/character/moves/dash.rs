//! A dash: a fixed distance in a straight line, for any scheme.

use bevy::prelude::*;

use crate::sim::body::Activity;
use crate::sim::character::control::Scheme;
use crate::sim::character::control::controlled::{Controlled, ControlledItem, stick};
use crate::sim::motion::Heading;
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, field, reset,
};
use crate::sim::tick::Clock;

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Dash>();
    app.register_state::<DashState>();
}

/// Lets a controlled body dash once a press, the way that its stick points or else its heading.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(DashState)]
#[component(on_discard = reset::<DashState>)]
#[non_exhaustive]
pub struct Dash {
    /// In pixels.
    pub distance: f32,
    /// The seconds that it takes, with no gravity. More than zero.
    pub time: f32,
    /// Seconds from its end until the next may begin.
    pub cooldown: f32,
    /// How many it may begin in the air before it lands. `None` is any number.
    pub in_air: Option<u32>,
    /// The speed that it ends with, along the dash, in px/s. `None` is what steering would give.
    pub end_speed: Option<f32>,
}

impl Default for Dash {
    fn default() -> Self {
        Self {
            distance: 90.0,
            time: 0.15,
            cooldown: 0.4,
            in_air: None,
            end_speed: None,
        }
    }
}

impl Behaviour for Dash {
    const NAME: &str = "dash";
    const HELP: &str = "A controlled body dashes, in any scheme.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "dash.distance",
            field!(distance),
            ParamType::Number(Scale::new("px", 0.0, 300.0).limit(0.0, 10_000.0)),
            "How far one press takes it.",
        ),
        Param::new(
            "dash.time",
            field!(time),
            ParamType::Number(Scale::new("s", 0.05, 0.5).limit(0.01, 60.0)),
            "How long that takes. Gravity is off meanwhile.",
        ),
        Param::new(
            "dash.cooldown",
            field!(cooldown),
            ParamType::Number(Scale::new("s", 0.0, 2.0)),
            "The wait from its end until the next.",
        ),
        Param::new(
            "dash.in_air",
            field!(in_air),
            ParamType::Number(Scale::new("", 0.0, 4.0).whole()),
            "How many it may begin in the air before it lands.",
        )
        .optional("no limit"),
        Param::new(
            "dash.end_speed",
            field!(end_speed),
            ParamType::Number(Scale::new("px/s", 0.0, 1600.0)),
            "The speed that it ends with, the way that it went.",
        )
        .optional("as steered"),
    ];

    fn start(body: &mut EntityWorldMut) {
        body.insert(DashState::default());
    }
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct DashState {
    was_held: bool,
    /// Ticks since the last dash began, until its cooldown is over.
    ticks: Option<u32>,
    direction: Vec2,
    used_in_air: u32,
}

impl DashState {
    /// Whether a press would begin a dash.
    pub fn is_ready(&self, dash: &Dash) -> bool {
        let most = dash.in_air.map_or(u32::MAX, |most| most.max(1));
        self.ticks.is_none() && self.used_in_air < most
    }

    pub fn interrupt(&mut self) {
        *self = Self {
            was_held: self.was_held,
            ..default()
        };
    }
}

pub fn dash(mut bodies: Query<(Controlled, &Dash, &mut DashState)>, clock: Res<Clock>) {
    for (mut body, dash, mut state) in &mut bodies {
        // Nine sixtieths of a second must count as all of 0.15.
        let has_lasted = |ticks: u32, seconds: f32| (ticks as f32 + 1e-3) * clock.dt >= seconds;
        let ticks = state.ticks.map(|ticks| ticks + 1);
        state.ticks = ticks.filter(|ticks| !has_lasted(*ticks, dash.time + dash.cooldown));
        let is_airborne = body.contacts.is_airborne();
        let is_pressed = body.intent.dash && !state.was_held;
        state.was_held = body.intent.dash;
        if !is_airborne {
            state.used_in_air = 0;
        }

        let (aim, steering) = aim_and_steering(&body);
        let is_spent = is_airborne && dash.in_air.is_some_and(|most| state.used_in_air >= most);
        if is_pressed && state.ticks.is_none() && !is_spent {
            state.ticks = Some(0);
            state.direction = aim.normalize_or(body.heading.direction());
            state.used_in_air += u32::from(is_airborne);
            if body.control.jumps() && steering != Vec2::ZERO {
                *body.heading = Heading::along(steering);
            }
        }
        let Some(ticks) = state.ticks.filter(|ticks| !has_lasted(*ticks, dash.time)) else {
            continue;
        };

        // A dash along the ground follows its slope and its motion.
        if is_airborne || state.direction.dot(body.character.up) > 1e-3 {
            body.character.leave_ground();
        }
        body.drive_at(state.direction * dash.distance / dash.time);
        let mut left = dash.time - ticks as f32 * clock.dt;
        if has_lasted(ticks + 1, dash.time) {
            left = left.min(clock.dt);
        }
        let then = match dash.end_speed {
            Some(speed) => state.direction * speed,
            None => steering * body.top_speed(),
        };
        body.character.activity = Activity::Dashing { left, then };
    }
}

/// The way that its stick points, and the share of its top speed that steering would give.
fn aim_and_steering(body: &ControlledItem) -> (Vec2, Vec2) {
    let intent = body.intent.clamped();
    let stick = match body.control.scheme {
        Scheme::Tank | Scheme::Thrust => stick(intent, body.heading.direction()),
        Scheme::EightWay => stick(intent, Vec2::Y),
        Scheme::Platformer => {
            let run = body.rightward() * intent.sideways;
            return (run + body.rightward().perp() * intent.forward, run);
        }
    };
    (stick, stick)
}
