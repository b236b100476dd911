//! A body's own input.

use bevy::prelude::*;

/// What a body is being asked to do. Its [`Control`](crate::behaviours::Control) turns that into
/// motion.
///
/// Write it before [`TickSet::Steer`](crate::TickSet::Steer), from keys or from an AI, and it stays
/// until you write it again. While a key of [`Controls`](crate::Controls) is held, that takes its
/// place for the bodies of player 1.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Intent {
    /// From -1, back, to 1: along the heading, or for `eight-way` and `platformer` up the screen.
    pub forward: f32,
    /// From -1, left, to 1, right: a strafe, or for `eight-way` and `platformer` across the screen.
    pub sideways: f32,
    /// From -1, clockwise, to 1, anticlockwise.
    pub turn: f32,
    /// Whether the jump button is down.
    pub jump: bool,
    /// Whether the dash button is down.
    pub dash: bool,
    /// Whether the run button is down.
    pub run: bool,
}

impl Intent {
    /// With each axis from -1 to 1, whatever a game wrote. NaN, as from normalising zero, is 0.
    pub(crate) fn clamped(self) -> Self {
        let clamp = |axis: f32| {
            if axis.is_nan() {
                0.0
            } else {
                axis.clamp(-1.0, 1.0)
            }
        };
        Self {
            forward: clamp(self.forward),
            sideways: clamp(self.sideways),
            turn: clamp(self.turn),
            ..self
        }
    }
}
