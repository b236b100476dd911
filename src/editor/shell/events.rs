//! The events that a feature observes to keep its own state up to date.

use bevy::ecs::component::Mutable;
use bevy::prelude::*;

use crate::sim::replay::Action;

/// Another scene has been opened. Anything that is known about the last one is out of date.
#[derive(Event)]
pub struct SceneOpened;

/// The open scene has been built again from its text, and its map may have changed.
#[derive(Event)]
pub struct SceneReloaded;

/// The run has been restarted, or swapped for another by an undo or a redo. Anything that was
/// worked out from the ticks played so far is out of date.
#[derive(Event)]
pub struct RunReplaced;

/// The user has changed the scene or the run. An undo or a redo has no action.
#[derive(Event)]
pub struct Edited(pub Option<Action>);

/// An observer that puts the resource `R` back to its default at each event `E`.
pub fn reset<E: Event, R: Resource<Mutability = Mutable> + Default>(
    _: On<E>,
    mut state: ResMut<R>,
) {
    *state = R::default();
}
