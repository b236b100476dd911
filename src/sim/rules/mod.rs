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

use self::goal::Goal;
pub use self::rule::{Effect, Rule, Rules};
use self::step_path::{Bend, Bends};
use super::body::BodyId;
use super::collision::{BodyImpacts, WallImpacts};
use super::params::RegisterState;
use super::tick::Clock;

pub fn plugin(app: &mut App) {
    app.init_resource::<Rules>()
        .register_resource_state::<goal::GoalProgress>()
        .init_resource::<step_path::Bends>()
        .register_large_resource_state::<touches::OngoingTouches>(|saved, _| saved.bytes())
        .register_resource_state::<respawn::NewBodies>()
        .add_message::<touches::RuleTouch>()
        .register_state::<respawn::RespawnPoint>();
}

pub fn note_bends(
    mut bends: ResMut<Bends>,
    (mut walls, blows): (ResMut<WallImpacts>, Res<BodyImpacts>),
    (rules, goal): (Res<Rules>, Option<Res<Goal>>),
    clock: Res<Clock>,
) {
    bends.clear();
    if rules.0.is_empty() && goal.is_none() {
        return;
    }
    let bend = |id: BodyId, time: f32, centre: Vec2| Bend {
        id,
        share: (time / clock.dt).min(1.0),
        centre,
    };
    let at_walls = walls
        .in_order()
        .iter()
        .map(|touch| bend(touch.id, touch.contact.time, touch.centre));
    let at_bodies = blows
        .noted
        .iter()
        .flat_map(|blow| [0, 1].map(|side| bend(blow.ids[side], blow.time, blow.centres[side])));
    bends.add(at_walls.chain(at_bodies));
}
