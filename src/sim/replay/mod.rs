//! The one way to change a run: an [`Action`], stamped with a tick.
//!
//! Undo, rewind and recording all come from the [`ActionLog`] of those actions. An action first
//! changes the [`Stage`], which may refuse it, and then the bodies.

mod action;
pub mod address;

pub mod effects;
mod element;
mod error;
pub mod kind;
mod log;
mod on_bodies;
mod on_stage;
mod setup;
mod snapshot;
mod spawn;
pub mod stage;

use bevy::prelude::*;

pub use self::action::{Action, NewValue};
pub use self::address::{Address, Owner};
pub use self::element::{Element, ElementId, ElementType};
pub use self::error::ActionError;
pub use self::log::{ActionLog, ActionStamp};
pub use self::on_bodies::landing;
pub use self::setup::Setup;
pub use self::snapshot::Snapshot;
pub use self::snapshot::hash::state_hash;
pub use self::spawn::ids::SpawnIds;
pub use self::spawn::{Lattice, Place, Spawn};
pub use self::stage::{Stage, WorldSettings};
use super::params::RegisterState;
use super::tick::Clock;

pub fn plugin(app: &mut App) {
    app.init_resource::<ActionLog>();
    app.register_resource_state::<Clock>();
    app.register_large_resource_state(Stage::bytes);
}

/// Runs on arriving at a tick, and whenever an action is added while paused.
pub fn apply_due_actions(world: &mut World) {
    let tick = world.resource::<Clock>().tick;
    while let Some(action) = world.resource_mut::<ActionLog>().take_due(tick) {
        // Every action was tried before it was logged. An edit in its past can still spoil it,
        // and then it does nothing, alike in every replay.
        _ = apply(world, &action);
    }
    effects::rule_effects::count_collectables(world);
}

/// Applies an action whole, or says why not and changes nothing.
pub fn apply(world: &mut World, action: &Action) -> Result<(), ActionError> {
    if let Action::Input(controls) = action {
        world.insert_resource(*controls);
        return Ok(());
    }
    let after = check(world, action)?;
    let before = std::mem::replace(&mut *world.resource_mut::<Stage>(), after);
    on_bodies::perform(world, &before, action)
}

/// The stage as it would be after the action, if [`apply`] would succeed.
pub fn check(world: &World, action: &Action) -> Result<Stage, ActionError> {
    let mut stage = world.resource::<Stage>().clone();
    stage.perform(action)?;
    on_bodies::check(world, action)?;
    Ok(stage)
}
