//! The components and resources that a snapshot saves, and how each is put back.

use std::any::Any;
use std::sync::Arc;

use bevy::ecs::component::Mutable;
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;

/// Declares what changes from tick to tick, so that rewinding restores it.
pub trait RegisterState {
    /// Has snapshots save the component `T`. A registered behaviour is saved already.
    fn register_state<T: Component<Mutability = Mutable> + Clone>(&mut self) -> &mut Self;

    /// Adds the resource `R` unless it is there, and has snapshots save it. Whenever a level
    /// begins, the resource goes back to the value that it has now.
    fn register_resource_state<R: Resource + FromWorld + Clone>(&mut self) -> &mut Self {
        self.register_large_resource_state::<R>(|_, _| 0)
    }

    /// The same for a resource whose heap memory counts toward the snapshots' budget.
    /// `heap_bytes(saved, earlier)` leaves out what it shares with the copy before it.
    fn register_large_resource_state<R: Resource + FromWorld + Clone>(
        &mut self,
        heap_bytes: fn(&R, Option<&R>) -> usize,
    ) -> &mut Self;
}

impl RegisterState for App {
    fn register_state<T: Component<Mutability = Mutable> + Clone>(&mut self) -> &mut Self {
        // Code that has only `&World` can query for a component once it is known.
        self.world_mut().register_component::<T>();
        let mut registry = self.world_mut().get_resource_or_init::<StateRegistry>();
        registry.components.push(save_column::<T>);
        self
    }

    fn register_large_resource_state<R: Resource + FromWorld + Clone>(
        &mut self,
        heap_bytes: fn(&R, Option<&R>) -> usize,
    ) -> &mut Self {
        let value = self.init_resource::<R>().world().resource::<R>().clone();
        let initial = ResourceCopy { value, heap_bytes };
        let mut registry = self.world_mut().get_resource_or_init::<StateRegistry>();
        registry.resources.push(Arc::new(initial));
        self
    }
}

/// Everything that has been registered through [`RegisterState`].
#[derive(Resource, Default)]
pub struct StateRegistry {
    components: Vec<SaveColumn>,
    /// Each resource as it was when it was registered.
    resources: Vec<Arc<dyn SavedResource>>,
}

impl StateRegistry {
    pub fn save_components(world: &World, bodies: &[Entity]) -> Vec<Box<dyn SavedColumn>> {
        let components = &world.resource::<Self>().components;
        components.iter().map(|save| save(world, bodies)).collect()
    }

    pub fn save_resources(world: &World) -> Vec<Box<dyn SavedResource>> {
        let resources = &world.resource::<Self>().resources;
        resources.iter().map(|own| own.save_again(world)).collect()
    }

    #[cfg(test)]
    pub fn has_resource(&self, resource: std::any::TypeId) -> bool {
        self.resources
            .iter()
            .any(|own| own.resource_type() == resource)
    }

    pub fn reset_resources(world: &mut World) {
        for initial in world.resource::<Self>().resources.clone() {
            initial.restore(world);
        }
    }
}

/// A copy of one resource, with its type erased.
pub trait SavedResource: Any + Send + Sync {
    #[cfg(test)]
    fn resource_type(&self) -> std::any::TypeId;
    /// A new copy of the same resource, as it is in `world`.
    fn save_again(&self, world: &World) -> Box<dyn SavedResource>;
    fn restore(&self, world: &mut World);
    /// The memory that this takes, beyond what it shares with an earlier copy.
    fn bytes(&self, earlier: Option<&dyn SavedResource>) -> usize;
}

struct ResourceCopy<R> {
    value: R,
    heap_bytes: fn(&R, Option<&R>) -> usize,
}

impl<R: Resource + Clone> SavedResource for ResourceCopy<R> {
    #[cfg(test)]
    fn resource_type(&self) -> std::any::TypeId {
        self.value.type_id()
    }

    fn save_again(&self, world: &World) -> Box<dyn SavedResource> {
        let value = world.resource::<R>().clone();
        Box::new(Self { value, ..*self })
    }

    fn restore(&self, world: &mut World) {
        world.insert_resource(self.value.clone());
    }

    fn bytes(&self, earlier: Option<&dyn SavedResource>) -> usize {
        let earlier = earlier.and_then(|copy| (copy as &dyn Any).downcast_ref::<Self>());
        size_of::<Self>() + (self.heap_bytes)(&self.value, earlier.map(|copy| &copy.value))
    }
}

/// Copies one component from each of these bodies that has it.
type SaveColumn = fn(&World, &[Entity]) -> Box<dyn SavedColumn>;

/// One component's values. Each goes with its body's index in the list that was saved, and is put
/// back on the entity at that index in the list that is restored.
pub trait SavedColumn: Send + Sync {
    /// Writes the values over the bodies' own, and inserts those that they lack.
    fn write(&self, world: &mut World, bodies: &[Entity]);
    /// After [`Self::write`], takes the component from the bodies that have gained it since.
    fn remove_others(&self, world: &mut World, bodies: &[Entity]);
    fn bytes(&self) -> usize;
}

struct Column<T>(Vec<(u32, T)>);

/// For this many bodies, as in a search, making a query takes longer than asking each of them.
const FEW: usize = 48;

fn count_holders<T: Component>(world: &World) -> usize {
    let Some(component) = world.component_id::<T>() else {
        return 0;
    };
    let archetypes = world.archetypes();
    let holding = archetypes.component_index().get(&component);
    let holding = holding.into_iter().flat_map(|holding| holding.keys());
    holding.map(|id| archetypes[*id].len() as usize).sum()
}

fn save_column<T: Component<Mutability = Mutable> + Clone>(
    world: &World,
    bodies: &[Entity],
) -> Box<dyn SavedColumn> {
    let count = count_holders::<T>(world);
    let mut rows = Vec::with_capacity(count);
    let indexed = (0..).zip(bodies.iter().copied());
    if count > 0 && bodies.len() <= FEW {
        let row = |(index, body)| Some((index, world.get::<T>(body)?.clone()));
        rows.extend(indexed.filter_map(row));
    } else if count > 0
        && let Some(mut query) = world.try_query::<&T>()
    {
        let holders = query.query(world);
        let row = |(index, body)| Some((index, holders.get(body).ok()?.clone()));
        rows.extend(indexed.filter_map(row));
    }
    Box::new(Column(rows))
}

impl<T: Component<Mutability = Mutable> + Clone> SavedColumn for Column<T> {
    fn write(&self, world: &mut World, bodies: &[Entity]) {
        let rows = self.0.iter();
        let rows = rows.map(|(index, saved)| (bodies[*index as usize], saved));
        if bodies.len() <= FEW {
            for (body, saved) in rows {
                match world.get_mut::<T>(body) {
                    Some(mut own) => own.clone_from(saved),
                    None => _ = world.entity_mut(body).insert(saved.clone()),
                }
            }
            return;
        }
        let mut lacking = Vec::new();
        let mut query = world.query::<&mut T>();
        let mut holders = query.query_mut(world);
        for (body, saved) in rows {
            match holders.get_mut(body) {
                Ok(mut own) => own.clone_from(saved),
                Err(_) => lacking.push((body, saved.clone())),
            }
        }
        world.insert_batch(lacking);
    }

    fn remove_others(&self, world: &mut World, bodies: &[Entity]) {
        if count_holders::<T>(world) == self.0.len() {
            return;
        }
        let holders = self.0.iter().map(|(index, _)| bodies[*index as usize]);
        let holders: EntityHashSet = holders.collect();
        for body in bodies.iter().filter(|body| !holders.contains(*body)) {
            world.entity_mut(*body).remove::<T>();
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice()) + size_of::<Self>()
    }
}
