//! What happens when things touch, and what decides how a run ends.
//!
//! [`touches`] finds the touches that begin in a tick. `actions/on_touch.rs` carries out their effects, and then
//! the [`goal`] is judged.

pub mod goal;
pub mod respawn;
mod rule;
pub mod step_path;
pub mod touches;

use bevy::prelude::*;

pub use self::rule::{Effect, Rule, Rules};
use super::params::RegisterState;

pub fn plugin(app: &mut App) {
    app.init_resource::<Rules>()
        .init_resource::<goal::GoalProgress>()
        .init_resource::<step_path::Bends>()
        .init_resource::<touches::OngoingTouches>()
        .init_resource::<touches::BegunTouches>()
        .add_message::<touches::RuleTouch>()
        .register_state::<respawn::RespawnPoint>();
}
