//! Bodies that obey input.
//!
//! [`keys`] turns the keys into each body's [`Intent`]. Each scheme has a file, with the system
//! that turns an intent into motion, and so has each of the moves.

pub mod dash;
mod eight_way;
mod fall;
pub mod jump;
mod keys;
mod ladder;
mod params;
mod platformer;
mod tank;
mod thrust;
pub mod wall_jump;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

pub use self::dash::Dash;
pub use self::fall::{Fall, shape_falls};
pub use self::jump::Jump;
use self::jump::JumpState;
use self::keys::SteeredByKeys;
pub use self::wall_jump::WallJump;
use crate::sim::body::{Character, Contacts, Intent, Motor};
use crate::sim::motion::gravity::Gravity;
use crate::sim::motion::{Acceleration, Heading, Position, Velocity};
use crate::sim::params::{RegisterBehaviour, RegisterState, choices, reset};
use crate::sim::steering::approach::{Steering, down, sideways};
use crate::sim::tick::TickSet;

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Control>()
        .register_state::<SteeredByKeys>()
        .register_state::<JumpState>();
    app.add_plugins((wall_jump::plugin, dash::plugin));
    // A move that takes the body over comes before those that must then leave it alone.
    let any_scheme = (keys::read_keys, dash::dash, forgive_corners).chain();
    let top_down = (tank::drive, eight_way::walk, thrust::fly).chain();
    let platformer = (
        jump::note_presses,
        ladder::climb,
        fall::choose_fall,
        wall_jump::slide_and_jump,
        platformer::run,
        jump::jump,
    )
        .chain();
    app.add_tick_system(
        TickSet::Steer,
        "control",
        "Turns input into motion.",
        (any_scheme, top_down, platformer).chain(),
    );
}

/// What a body's [`Intent`] does.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheme {
    /// Turns, and goes along its heading or across it.
    Tank,
    /// Goes up, down and across the screen.
    EightWay,
    /// Turns, and accelerates along its heading.
    Thrust,
    /// Runs across its gravity, and jumps.
    Platformer,
}

choices!(Scheme { Tank = "tank", EightWay = "eight-way", Thrust = "thrust", Platformer = "platformer" });

/// Obeys its [`Intent`].
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position, Intent, Character, SteeredByKeys, JumpState)]
#[component(on_discard = reset::<JumpState>)]
#[non_exhaustive]
pub struct Control {
    /// What the intent does.
    pub scheme: Scheme,
    /// Whose input it obeys. [`Controls`](crate::Controls) is player 1's, and leaves the intent of
    /// any other body alone.
    pub player: Option<u32>,
    /// Top speed, in px/s.
    pub speed: f32,
    /// For `tank` and `thrust`, in degrees a second.
    pub turn_rate: f32,
    /// In px/s². `None` is instant.
    pub accel: Option<f32>,
    /// In px/s². With `None`, `thrust` coasts and the rest stop dead.
    pub brake: Option<f32>,
    /// In px/s², while it steers against its motion. `None` is `accel`.
    pub turn_brake: Option<f32>,
    /// A head or a side that clips a corner by this many pixels slips past.
    pub corner_nudge: f32,
    /// In degrees. Anything steeper is a wall.
    pub max_slope: f32,
    /// The highest ledge that it walks up, in pixels.
    pub step_up: f32,
    /// For `platformer`, on a ladder, in px/s.
    pub climb_speed: f32,
    /// For `platformer`.
    pub jump: Jump,
    /// For `platformer`.
    pub fall: Fall,
}

impl Default for Control {
    fn default() -> Self {
        Self::new(Scheme::Tank, 200.0)
    }
}

impl Control {
    /// Player 1's, starting and stopping at once.
    pub fn new(scheme: Scheme, speed: f32) -> Self {
        Self {
            scheme,
            player: Some(1),
            speed,
            turn_rate: 180.0,
            accel: None,
            brake: None,
            turn_brake: None,
            corner_nudge: 0.0,
            max_slope: 50.0,
            step_up: 0.0,
            climb_speed: 120.0,
            jump: Jump::default(),
            fall: Fall::default(),
        }
    }

    pub(crate) fn turns(&self) -> bool {
        matches!(self.scheme, Scheme::Tank | Scheme::Thrust)
    }

    pub(crate) fn jumps(&self) -> bool {
        self.scheme == Scheme::Platformer
    }
}

/// Partial grip or air control needs a rate to be a part of, so "instant" counts as this many seconds.
const INSTANT: f32 = 0.05;
/// The sine of the angle above or below level from which a top-down scheme flies as if weightless.
const FLYING: f32 = 0.5;
/// How far a stick must be tilted to count as a key.
const PRESSED: f32 = 0.5;

/// Ends a jump, a climb or a dash, so that none of them takes back a launch or outlasts a respawn.
pub fn interrupt(body: &mut EntityWorldMut, launched_at: Option<u32>) {
    if let Some(mut state) = body.get_mut::<JumpState>() {
        state.interrupt(launched_at);
    }
    if let Some(mut state) = body.get_mut::<wall_jump::WallJumpState>() {
        *state = default();
    }
    if let Some(mut state) = body.get_mut::<dash::DashState>() {
        state.interrupt();
    }
    if let Ok((mut character, mut contacts)) =
        body.get_components_mut::<(&mut Character, &mut Contacts)>()
    {
        character.leave_ground();
        *contacts = Contacts {
            falls: contacts.falls,
            ..default()
        };
    }
}

fn forgive_corners(mut bodies: Query<(&Control, &Contacts, &mut Character)>) {
    for (control, contacts, mut character) in &mut bodies {
        character.corner_nudge = control.corner_nudge;
        character.step_up = if contacts.is_grounded() && control.jumps() {
            control.step_up
        } else {
            0.0
        };
    }
}

/// What every scheme reads and writes.
#[derive(QueryData)]
#[query_data(mutable)]
struct Controlled {
    control: &'static Control,
    intent: &'static Intent,
    heading: &'static mut Heading,
    velocity: &'static mut Velocity,
    acceleration: &'static mut Acceleration,
    motor: &'static mut Motor,
    character: &'static mut Character,
    contacts: &'static Contacts,
    gravity: Option<&'static Gravity>,
}

impl ControlledItem<'_, '_> {
    fn steering(&mut self, dt: f32) -> Steering<'_> {
        Steering {
            velocity: &mut self.velocity.0,
            acceleration: &mut self.acceleration.0,
            motor: &mut self.motor,
            dt,
        }
    }

    /// The unit vector along level ground, to the right.
    fn rightward(&self) -> Vec2 {
        let level = self.character.up.perp().normalize_or(Vec2::X);
        if level.x < 0.0 { -level } else { level }
    }

    /// The px/s² at which it works toward going `way`, or with zero toward rest. `None` is at once.
    fn rate(&self, way: Vec2, dt: f32) -> Option<f32> {
        let (control, against) = (self.control, -self.velocity.0.dot(way.normalize_or_zero()));
        let rate = match control.turn_brake {
            _ if way == Vec2::ZERO => control.brake,
            // In the tick that it turns in, each rate has its share of the time.
            Some(turn) if against > 0.0 => Some(
                control
                    .accel
                    .unwrap_or(turn)
                    .lerp(turn, (against / (turn * dt)).min(1.0)),
            ),
            _ => control.accel,
        };
        let share = match self.contacts.ground() {
            Some(ground) => ground.grip,
            None if self.contacts.is_airborne() && control.jumps() => control.jump.air_control,
            None => 1.0,
        };
        rate.or((share < 1.0).then(|| control.speed / INSTANT))
            .map(|rate| rate * share)
    }

    /// Works toward `stick` times the top speed, or brakes if that is zero.
    fn follow_stick(&mut self, stick: Vec2, dt: f32) {
        if self.character.is_dashing() {
            return;
        }
        let (wish, rate, down) = (
            stick * self.control.speed,
            self.rate(stick, dt),
            down(self.gravity),
        );
        // Pushing up or down flies against gravity, and pushing level leaves the fall alone.
        let flying = stick.normalize_or_zero().dot(down).abs() / FLYING;
        if flying == 0.0 || flying >= 1.0 {
            return self.steering(dt).reach(
                wish,
                if flying == 0.0 { down } else { Vec2::ZERO },
                rate,
            );
        }
        let change = wish - self.velocity.0;
        if let Some(rate) = rate {
            let [level, free] =
                [sideways(change, down), change].map(|change| (change / dt).clamp_length_max(rate));
            self.steering(dt).accelerate(level.lerp(free, flying));
            self.motor.is_on = true;
        } else {
            // Its say over the fall grows from none to instant.
            let most = self.gravity.map_or(0.0, |gravity| gravity.0.length()) * dt * flying
                / (1.0 - flying);
            self.steering(dt).reach(wish, down, None);
            self.velocity.0 += down * change.dot(down).clamp(-most, most);
        }
    }

    /// Goes at `velocity` for this tick, whatever it was doing.
    fn drive_at(&mut self, velocity: Vec2) {
        self.velocity.0 = velocity;
        *self.motor = Motor {
            is_on: true,
            drive: velocity,
            ..*self.motor
        };
    }
}

/// An intent's forward and sideways as one vector, of length 1 at most, when forward is along `facing`.
fn stick(intent: Intent, facing: Vec2) -> Vec2 {
    let tilt = Vec2::new(intent.sideways, intent.forward).length().min(1.0);
    (facing * intent.forward - facing.perp() * intent.sideways).normalize_or_zero() * tilt
}
