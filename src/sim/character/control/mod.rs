//! The [`Control`] component: the settings of a body that obeys its [`Intent`].

pub mod controlled;
mod jump;
pub mod keys;
mod params;

use bevy::prelude::*;

pub use self::jump::{Jump, JumpState};
use crate::sim::body::fall_profile::Ascent;
use crate::sim::body::{Character, Intent};
use crate::sim::motion::Position;
use crate::sim::params::{choices, reset};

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
    /// Top speed while the run button is down, in px/s. `None` is `speed`.
    pub run_speed: Option<f32>,
    /// For `tank` and `thrust`, in degrees a second.
    pub turn_rate: f32,
    /// In px/s². `None` is instant.
    pub accel: Option<f32>,
    /// In px/s². With `None`, `thrust` coasts and the rest stop dead.
    pub brake: Option<f32>,
    /// In px/s², while it steers against its motion. `None` is `accel`.
    pub turn_brake: Option<f32>,
    /// In px/s², while it steers along its motion at more than its top speed. `None` is `accel`.
    pub excess_brake: Option<f32>,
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
            run_speed: None,
            turn_rate: 180.0,
            accel: None,
            brake: None,
            turn_brake: None,
            excess_brake: None,
            corner_nudge: 0.0,
            max_slope: 50.0,
            step_up: 0.0,
            climb_speed: 120.0,
            jump: Jump::default(),
            fall: Fall::default(),
        }
    }

    /// A held jump, under this much gravity and drag.
    pub(crate) fn ascent(&self, gravity: f32, drag: f32) -> Ascent {
        Ascent {
            gravity: gravity.into(),
            drag: drag.into(),
            hold: self.jump.hold.into(),
            apex: self.fall.apex_gravity.into(),
            apex_speed: self.fall.apex_speed.into(),
        }
    }

    pub(crate) fn turns(&self) -> bool {
        matches!(self.scheme, Scheme::Tank | Scheme::Thrust)
    }

    pub(crate) fn jumps(&self) -> bool {
        self.scheme == Scheme::Platformer
    }
}

/// How a `platformer` falls.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fall {
    /// Times gravity, on the way down.
    pub gravity: f32,
    /// The top falling speed, in px/s.
    pub max_speed: Option<f32>,
    /// Times gravity, near the top of a held jump.
    pub apex_gravity: f32,
    /// It is near the top while it rises or falls at less than this many px/s.
    pub apex_speed: f32,
    /// Times `gravity` and `max_speed`, while back is held.
    pub fast: f32,
}

impl Default for Fall {
    fn default() -> Self {
        Self {
            gravity: 1.0,
            max_speed: None,
            apex_gravity: 1.0,
            apex_speed: 80.0,
            fast: 1.0,
        }
    }
}

/// The keys wrote this body's intent last tick, so they must clear it when they are let go.
/// At any other time, idle keys leave alone what a game has written.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct SteeredByKeys(bool);
