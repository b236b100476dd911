//! The settings of a jump, and its running state.

use bevy::prelude::*;

/// How a `platformer` jumps.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jump {
    /// The peak of a held jump, in pixels.
    pub height: f32,
    /// The share of upward speed that is kept when the button is let go early.
    pub cut: f32,
    /// Seconds for which a held jump keeps its take-off speed.
    pub hold: f32,
    /// Times gravity, while it rises with the button let go.
    pub release_gravity: f32,
    /// The peak at `run_speed`, in pixels. `None` is `height`.
    pub run_height: Option<f32>,
    /// Seconds after leaving a ledge in which a jump still works.
    pub coyote: f32,
    /// Seconds before landing in which a jump may be pressed.
    pub buffer: f32,
    /// The share of `accel` and `brake` that works in the air.
    pub air_control: f32,
    /// In px/s², in place of that share of `accel`.
    pub air_accel: Option<f32>,
    /// In px/s², in place of that share of `brake`.
    pub air_brake: Option<f32>,
    /// Further jumps before it lands.
    pub air_jumps: u32,
}

impl Default for Jump {
    fn default() -> Self {
        Self {
            height: 96.0,
            cut: 0.4,
            hold: 0.0,
            release_gravity: 1.0,
            run_height: None,
            coyote: 0.1,
            buffer: 0.1,
            air_control: 1.0,
            air_accel: None,
            air_brake: None,
            air_jumps: 0,
        }
    }
}

/// What a jumper remembers between ticks.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct JumpState {
    pub was_held: bool,
    /// In a jump that letting go would cut short.
    pub rising: bool,
    /// The upward speed of the ground or wall that it jumped from. The jump is relative to that.
    pub boost: f32,
    /// The most speed that letting go may take away, so that a tap in the air never loses height.
    pub most_cut: f32,
    /// Seconds for which this jump may still keep its speed.
    pub hold_left: f32,
    /// The last tick on the ground, until a jump uses it up.
    pub grounded_at: Option<u32>,
    /// The tick of the last press, until a jump uses it up.
    pub pressed_at: Option<u32>,
    /// The tick of a launch that it is still flying from.
    pub launched_at: Option<u32>,
    pub air_jumps_used: u32,
    pub is_climbing: bool,
}

impl JumpState {
    pub fn air_jumps_left(&self, jump: &Jump) -> u32 {
        jump.air_jumps.saturating_sub(self.air_jumps_used)
    }

    pub fn interrupt(&mut self, launched_at: Option<u32>) {
        *self = Self {
            was_held: self.was_held,
            launched_at,
            ..default()
        };
    }
}
