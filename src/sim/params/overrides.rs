//! Which of a body's behaviours a game inserted itself. Those win over the kind's.

use std::any::TypeId;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::behaviour::{Behaviour, BehaviourType};

/// Only a game's world has this. In the lab, every component comes from a kind or an action.
///
/// An observer notes each insertion, and a kind takes the note back when the insertion was its own.
#[derive(Resource, Default)]
pub struct Overrides(HashSet<(Entity, TypeId)>);

impl Overrides {
    pub(super) fn track<T: Behaviour>(world: &mut World) {
        world.add_observer(|insert: On<Insert, T>, mut overrides: ResMut<Self>| {
            overrides.0.insert((insert.entity, TypeId::of::<T>()));
        });
        world.add_observer(|remove: On<Remove, T>, mut overrides: ResMut<Self>| {
            overrides.0.remove(&(remove.entity, TypeId::of::<T>()));
        });
    }

    pub fn contains(body: &EntityWorldMut, behaviour: &BehaviourType) -> bool {
        body.get_resource::<Self>()
            .is_some_and(|all| all.0.contains(&(body.id(), (behaviour.type_id)())))
    }

    /// Inserts a behaviour that is the kind's, as is all that it brings along.
    pub fn insert_for_kind<T: Behaviour>(body: &mut EntityWorldMut, behaviour: T) {
        if !body.world().contains_resource::<Self>() {
            body.insert(behaviour);
            return;
        }
        let (entity, mut inserted) = (body.id(), BehaviourType::of::<T>().required(body.world()));
        inserted.retain(|required| !body.contains_type_id(*required));
        inserted.push(TypeId::of::<T>());
        body.insert(behaviour);
        let mut all = body.resource_mut::<Self>();
        for component in inserted {
            all.0.remove(&(entity, component));
        }
    }

    pub fn forget(body: &mut EntityWorldMut, behaviour: &BehaviourType) {
        let entity = body.id();
        if let Some(mut all) = body.get_resource_mut::<Self>() {
            all.0.remove(&(entity, (behaviour.type_id)()));
        }
    }
}
