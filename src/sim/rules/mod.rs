//! What happens when things touch, and what decides how a run ends.
//!
//! The [`touch_finder`] finds the touches of a tick and their moments. `replay/effects` carries out
//! their effects in that order, and then the [`goal`] is evaluated.

pub mod body_changes;
pub mod collectables;
pub mod goal;
pub mod respawn;
mod rule;
pub mod step_path;
pub mod swept_bodies;
pub mod touch_finder;
pub mod touches;
mod zone_touch;

use bevy::prelude::*;

use self::goal::Goal;
pub use self::rule::{Approach, CRUSH, Effect, NeededScore, Rule, Rules};
use self::step_path::Bends;
use self::touches::Crushes;

use super::collision::{BodyImpacts, WallImpacts};
use super::params::RegisterState;
use super::tick::Clock;

pub fn plugin(app: &mut App) {
    app.init_resource::<Rules>()
        .register_resource_state::<goal::GoalProgress>()
        .init_resource::<Bends>()
        .init_resource::<Crushes>()
        .register_large_resource_state::<touches::OngoingTouches>(|saved, _| saved.bytes())
        .register_resource_state::<respawn::NewBodies>()
        .add_message::<touches::RuleTouch>()
        .register_state::<respawn::RespawnPoint>()
        .register_state::<respawn::SafeUntil>();
}

/// Records where each body bounced or was crushed in this tick, if a rule or a goal may ask.
pub fn note_bends(
    mut bends: ResMut<Bends>,
    mut crushes: ResMut<Crushes>,
    mut wall_impacts: ResMut<WallImpacts>,
    body_impacts: Res<BodyImpacts>,
    rules: Res<Rules>,
    goal: Option<Res<Goal>>,
    clock: Res<Clock>,
) {
    bends.clear();
    crushes.0.clear();
    if rules.0.is_empty() && goal.is_none() {
        return;
    }
    for impact in wall_impacts.in_order() {
        let share = impact.contact.time / clock.dt;
        if impact.is_crush {
            crushes.0.entry(impact.id).or_insert(share.min(1.0));
        } else {
            bends.add(impact.id, share, impact.centre);
        }
    }
    for impact in &body_impacts.noted {
        for (id, centre) in impact.ids.into_iter().zip(impact.centres) {
            bends.add(id, impact.time / clock.dt, centre);
        }
    }
}
