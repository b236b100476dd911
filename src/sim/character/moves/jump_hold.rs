//! A jump that keeps its take-off speed for a while, as long as the button is held.

use crate::sim::character::control::JumpState;
use crate::sim::character::control::controlled::ControlledItem;

/// Tells the sweep how much of the hold is left, so that gravity comes back at that very moment.
pub fn keep_speed(body: &mut ControlledItem, state: &mut JumpState, dt: f32) {
    if !(state.rising && body.intent.jump) {
        state.hold_left = 0.0;
    }
    body.character.fall.hold = state.hold_left;
    state.hold_left = (state.hold_left - dt).max(0.0);
}
