//! The components that a snapshot saves, and how one column of them is put back.

use bevy::ecs::component::Mutable;
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;

use super::registry::Registry;

/// Copies one component from each of these bodies that has it.
pub type SaveColumn = fn(&World, &[Entity]) -> Box<dyn SavedColumn>;

pub trait RegisterState {
    /// Has snapshots save `T`, so that rewinding restores it. A registered behaviour is saved already.
    fn register_state<T: Component<Mutability = Mutable> + Clone>(&mut self) -> &mut Self;
}

impl RegisterState for App {
    fn register_state<T: Component<Mutability = Mutable> + Clone>(&mut self) -> &mut Self {
        // Code that has only `&World` can query for a component once it is known.
        self.world_mut().register_component::<T>();
        self.world_mut()
            .get_resource_or_init::<Registry>()
            .state
            .push(save::<T>);
        self
    }
}

/// One component's values. Each goes with its body's place in the list that was saved, and is put
/// back on the entity at that place in the list that is restored.
pub trait SavedColumn: Send + Sync {
    /// Writes the values over the bodies' own, and inserts those that they lack.
    fn write(&self, world: &mut World, bodies: &[Entity]);
    /// After [`Self::write`], takes the component from the bodies that have gained it since.
    fn remove_others(&self, world: &mut World, bodies: &[Entity]);
    fn bytes(&self) -> usize;
}

struct Column<T>(Vec<(u32, T)>);

/// For no more bodies than this, as in a search, making a query takes longer than asking each of them.
const FEW: usize = 48;

fn save<T: Component<Mutability = Mutable> + Clone>(
    world: &World,
    bodies: &[Entity],
) -> Box<dyn SavedColumn> {
    let mut rows = Vec::new();
    if bodies.len() <= FEW {
        let row = |(body, place): (&Entity, u32)| Some((place, world.get::<T>(*body)?.clone()));
        rows.reserve_exact(
            bodies
                .iter()
                .filter(|body| world.get::<T>(**body).is_some())
                .count(),
        );
        rows.extend(bodies.iter().zip(0..).filter_map(row));
    } else if let Some(mut query) = world.try_query::<&T>() {
        let holders = query.query(world);
        if !holders.is_empty() {
            rows.reserve_exact(holders.iter().len());
            let row =
                |(body, place): (&Entity, u32)| Some((place, holders.get(*body).ok()?.clone()));
            rows.extend(bodies.iter().zip(0..).filter_map(row));
        }
    }
    Box::new(Column(rows))
}

impl<T: Component<Mutability = Mutable> + Clone> SavedColumn for Column<T> {
    fn write(&self, world: &mut World, bodies: &[Entity]) {
        if bodies.len() <= FEW {
            for (place, saved) in &self.0 {
                let mut body = world.entity_mut(bodies[*place as usize]);
                match body.get_mut::<T>() {
                    Some(mut own) => own.clone_from(saved),
                    None => _ = body.insert(saved.clone()),
                }
            }
            return;
        }
        let mut lacking = Vec::new();
        let mut query = world.query::<&mut T>();
        let mut holders = query.query_mut(world);
        for (place, saved) in &self.0 {
            let body = bodies[*place as usize];
            match holders.get_mut(body) {
                Ok(mut own) => own.clone_from(saved),
                Err(_) => lacking.push((body, saved.clone())),
            }
        }
        world.insert_batch(lacking);
    }

    fn remove_others(&self, world: &mut World, bodies: &[Entity]) {
        let count = if bodies.len() <= FEW {
            bodies
                .iter()
                .filter(|body| world.get::<T>(**body).is_some())
                .count()
        } else {
            world.query::<&T>().iter(world).len()
        };
        if count == self.0.len() {
            return;
        }
        let holders: EntityHashSet = self
            .0
            .iter()
            .map(|(place, _)| bodies[*place as usize])
            .collect();
        for body in bodies.iter().filter(|body| !holders.contains(*body)) {
            world.entity_mut(*body).remove::<T>();
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice()) + size_of::<Self>()
    }
}
