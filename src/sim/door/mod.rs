//! The one way to change a run: an [`Action`](action::Action), stamped with a tick.
//!
//! Undo, rewind and recording all come from the [`Script`] of those actions.

pub mod action;
mod bodies;
pub mod script;
pub mod spawn;
mod staging;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

use self::action::Action;
use self::script::Script;
use super::stage::Stage;
use super::tick::Clock;

/// Runs on arriving at a tick, and whenever an action is added while paused.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ApplyActions;

pub fn plugin(app: &mut App) {
    app.init_resource::<Script>()
        .init_resource::<super::body::NextId>()
        .add_systems(ApplyActions, apply_due)
        .edit_schedule(ApplyActions, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
}

pub fn arrive(world: &mut World) {
    world.run_schedule(ApplyActions);
}

fn apply_due(world: &mut World) {
    let tick = world.resource::<Clock>().tick;
    while let Some(action) = world.resource_mut::<Script>().take_due(tick) {
        // Every action was tried before it was logged. An edit in its past can still spoil it,
        // and then it does nothing, alike in every replay.
        _ = apply(world, &action);
    }
}

/// Applies an action whole, or says why not and changes nothing.
pub fn apply(world: &mut World, action: &Action) -> Result<(), String> {
    if let Action::Input(controls) = action {
        world.insert_resource(*controls);
        return Ok(());
    }
    let before = world.resource::<Stage>();
    let mut after = before.clone();
    after.perform(action)?;
    bodies::check(world, action)?;
    let before = std::mem::replace(&mut *world.resource_mut::<Stage>(), after);
    bodies::perform(world, &before, action);
    Ok(())
}

/// Whether [`apply`] would succeed.
pub fn check(world: &World, action: &Action) -> Result<(), String> {
    world.resource::<Stage>().clone().perform(action)?;
    bodies::check(world, action)
}
