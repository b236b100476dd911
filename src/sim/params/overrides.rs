//! Which of a body's behaviours a game inserted itself. Those win over the kind's.

use std::any::TypeId;

use bevy::ecs::component::RequiredComponents;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

/// Only a game's world has this. In the lab, every component comes from a kind or an action.
///
/// An observer records every insertion, and a kind then removes the record of its own.
#[derive(Resource, Default)]
pub struct Overrides(HashSet<(Entity, TypeId)>);

impl Overrides {
    pub(super) fn track<T: Component>(world: &mut World) {
        world.add_observer(|insert: On<Insert, T>, mut overrides: ResMut<Self>| {
            overrides.0.insert((insert.entity, TypeId::of::<T>()));
        });
        world.add_observer(|remove: On<Remove, T>, mut overrides: ResMut<Self>| {
            overrides.0.remove(&(remove.entity, TypeId::of::<T>()));
        });
    }

    pub fn contains(body: &EntityWorldMut, component: TypeId) -> bool {
        let all = body.get_resource::<Self>();
        all.is_some_and(|all| all.0.contains(&(body.id(), component)))
    }

    /// Inserts a behaviour that belongs to the kind, as does everything that it brings along.
    pub fn insert_for_kind<T: Component>(body: &mut EntityWorldMut, behaviour: T) {
        let mut inserted = Vec::new();
        if body.world().contains_resource::<Self>() {
            inserted = required_components(body.world(), TypeId::of::<T>());
            inserted.retain(|required| !body.contains_type_id(*required));
            inserted.push(TypeId::of::<T>());
        }
        body.insert(behaviour);
        for component in inserted {
            Self::forget(body, component);
        }
    }

    pub fn forget(body: &mut EntityWorldMut, component: TypeId) {
        let entity = body.id();
        if let Some(mut all) = body.get_resource_mut::<Self>() {
            all.0.remove(&(entity, component));
        }
    }
}

/// The components that inserting `component` brings along, through `#[require]`.
pub fn required_components(world: &World, component: TypeId) -> Vec<TypeId> {
    let components = world.components();
    let id = components.get_id(component);
    let required = id.and_then(|id| world.get_required_components_by_id(id));
    let ids = required.into_iter().flat_map(RequiredComponents::iter_ids);
    ids.filter_map(|id| components.get_info(id)?.type_id())
        .collect()
}
