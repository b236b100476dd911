//! A body's number, and the index from it to the body's entity.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// A number that no other body of the level has. It fixes the body's random stream, and the order
/// of anything that must not depend on query order.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(on_insert = enter_index, on_discard = leave_index)]
pub struct BodyId(pub(crate) u32);

impl BodyId {
    const UNASSIGNED: Self = Self(u32::MAX);
}

/// A request for the next free number.
impl Default for BodyId {
    fn default() -> Self {
        Self::UNASSIGNED
    }
}

/// The lowest id that has not been given out.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct NextId(pub u32);

impl NextId {
    /// Reserves `count` ids and returns the first.
    pub fn take(&mut self, count: u32) -> u32 {
        let first = self.0;
        self.0 = first.wrapping_add(count);
        first
    }
}

const PAGE: u32 = 64;

/// Each body's entity, by id. Ids come in runs, so pages take a third of a plain map's memory.
#[derive(Resource, Default)]
pub struct BodyIndex {
    pages: HashMap<u32, Box<[Option<Entity>; PAGE as usize]>>,
    count: usize,
}

impl BodyIndex {
    pub fn get(&self, id: u32) -> Option<Entity> {
        self.pages.get(&(id / PAGE))?[(id % PAGE) as usize]
    }

    /// Every body, in order of id.
    pub fn sorted(&self) -> Vec<(BodyId, Entity)> {
        let mut pages: Vec<_> = self.pages.iter().collect();
        pages.sort_unstable_by_key(|(page, _)| **page);
        let mut bodies = Vec::with_capacity(self.count);
        for (page, slots) in pages {
            for (slot, body) in (0..).zip(**slots) {
                bodies.extend(body.map(|body| (BodyId(page * PAGE + slot), body)));
            }
        }
        bodies
    }

    fn insert(&mut self, id: u32, body: Entity) {
        let page = self.pages.entry(id / PAGE);
        let page = page.or_insert_with(|| Box::new([None; PAGE as usize]));
        self.count += usize::from(page[(id % PAGE) as usize].replace(body).is_none());
    }

    fn remove(&mut self, id: u32) {
        let Some(page) = self.pages.get_mut(&(id / PAGE)) else {
            return;
        };
        self.count -= usize::from(page[(id % PAGE) as usize].take().is_some());
        if page.iter().all(Option::is_none) {
            self.pages.remove(&(id / PAGE));
        }
    }
}

/// Adds a body to the index. A body that a game spawned or cloned first gets a number of its own.
fn enter_index(mut world: DeferredWorld, context: HookContext) {
    let body = context.entity;
    if let Some(index) = world.get_resource::<BodyIndex>()
        && let Some(&BodyId(mut id)) = world.get(body)
    {
        if BodyId(id) == BodyId::UNASSIGNED || index.get(id).is_some() {
            id = world.resource_mut::<NextId>().take(1);
            if let Some(mut own) = world.get_mut::<BodyId>(body) {
                own.0 = id;
            }
        }
        world.resource_mut::<BodyIndex>().insert(id, body);
    }
}

fn leave_index(mut world: DeferredWorld, context: HookContext) {
    if let Some(&BodyId(id)) = world.get(context.entity)
        && let Some(mut index) = world.get_resource_mut::<BodyIndex>()
    {
        index.remove(id);
    }
}

pub fn find(world: &World, id: u32) -> Option<Entity> {
    world.resource::<BodyIndex>().get(id)
}

pub fn count(world: &World) -> usize {
    world.resource::<BodyIndex>().count
}

pub fn despawn_all(world: &mut World) {
    for (_, body) in world.resource::<BodyIndex>().sorted().into_iter().rev() {
        world.despawn(body);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_follows_spawns_clones_and_despawns() {
        let mut world = World::new();
        world.init_resource::<BodyIndex>();
        world.init_resource::<NextId>();
        let far = world.spawn(BodyId(4_000_000_000)).id();
        let first = world.spawn(BodyId::default()).id();
        let clone = world.entity_mut(first).clone_and_spawn();
        let expected = [(0, first), (1, clone), (4_000_000_000, far)];
        let expected = expected.map(|(id, body)| (BodyId(id), body));
        assert_eq!(world.resource::<BodyIndex>().sorted(), expected);

        world.despawn(first);
        assert_eq!(find(&world, 0), None);
        assert_eq!(find(&world, 1), Some(clone));
        assert_eq!(count(&world), 2);
        despawn_all(&mut world);
        assert!(world.resource::<BodyIndex>().pages.is_empty());
    }
}
