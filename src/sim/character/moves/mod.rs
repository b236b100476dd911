//! What a controlled body can do besides walking.

pub mod crouch;
pub mod dash;
pub mod fall;
pub mod jump;
mod jump_hold;
pub mod ladder;
pub mod ledge_grab;
mod run;
pub mod wall_jump;

use bevy::prelude::*;

use super::control::{Control, JumpState};
use crate::sim::body::{Character, Contacts};

/// Ends a jump, a climb or a dash, so that none of them takes back a launch or outlasts a respawn.
pub fn interrupt(body: &mut EntityWorldMut, launched_at: Option<u32>) {
    if let Some(mut state) = body.get_mut::<JumpState>() {
        state.interrupt(launched_at);
    }
    if let Some(mut state) = body.get_mut::<wall_jump::WallJumpState>() {
        *state = default();
    }
    if let Some(mut state) = body.get_mut::<ledge_grab::LedgeState>() {
        *state = default();
    }
    if let Some(mut state) = body.get_mut::<dash::DashState>() {
        state.interrupt();
    }
    if let Ok((mut character, mut contacts)) =
        body.get_components_mut::<(&mut Character, &mut Contacts)>()
    {
        character.leave_ground();
        contacts.ground = None;
        contacts.wall = None;
        contacts.ceiling = None;
    }
}

/// Tells the sweep how far each body may slip past a corner or step up a ledge.
pub fn forgive_corners(mut bodies: Query<(&Control, &Contacts, &mut Character)>) {
    for (control, contacts, mut character) in &mut bodies {
        character.corner_nudge = control.corner_nudge;
        let can_step = contacts.is_grounded() && control.jumps();
        character.step_up = if can_step { control.step_up } else { 0.0 };
    }
}
