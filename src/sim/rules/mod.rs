//! What happens when things touch, and what decides how a run ends.
//!
//! [`touches`] finds the touches of a tick and their moments. `actions/on_touch` carries out their effects in
//! that order, and then the [`goal`] is judged.

pub mod goal;
pub mod respawn;
mod rule;
pub mod step_path;
pub mod swept_bodies;
pub mod touches;

use bevy::prelude::*;

pub use self::rule::{Effect, Rule, Rules};
use super::params::RegisterState;

pub fn plugin(app: &mut App) {
    app.init_resource::<Rules>()
        .init_resource::<goal::GoalProgress>()
        .init_resource::<step_path::Bends>()
        .init_resource::<touches::OngoingTouches>()
        .init_resource::<respawn::NewBodies>()
        .add_message::<touches::RuleTouch>()
        .register_state::<respawn::RespawnPoint>();
}
