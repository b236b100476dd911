//! Making an entity a body of a kind, and changing its kind.

use std::borrow::Cow;
use std::sync::Arc;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::stage::Stage;
use crate::sim::body::{BodyId, BodyRng, KindDef, KindId, Seed, Shape};
use crate::sim::character::ground::footing;
use crate::sim::motion::heading::FollowedVelocity;
use crate::sim::motion::{Heading, Position, StepStart, Velocity};
use crate::sim::params::{Overrides, Registry};
use crate::sim::steering::Wander;
use crate::sim::terrain::Arena;

/// Makes an entity a body of one of the scene's kinds, with that kind's components. The bodies that
/// a scene spawns have it too.
///
/// Insert it with a [`Position`], and a [`Velocity`] or a [`Heading`] if you like. Insert another
/// to change the kind: the body keeps its place and its motion. A behaviour that you insert
/// yourself, [`Shape`] included, wins over the kind's; remove it and insert another `Kind` to give
/// way again. An unknown name goes to Bevy's error handler, with the nearest known one.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = queue_kind)]
#[require(Position)]
pub struct Kind(
    // It is one thin pointer, because a million bodies may each hold it.
    Arc<Cow<'static, str>>,
);

impl Kind {
    /// The kind that the scene file calls `[kind.NAME]`.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(Arc::new(name.into()))
    }

    /// Its name in the scene file.
    pub fn name(&self) -> &str {
        &self.0
    }
}

/// The body has the components of a kind that this level lacks, so its next kind is a change.
#[derive(Component)]
pub struct LostKind;

/// How a body comes into the world.
#[derive(Clone, Copy, Debug)]
pub struct InitialMotion {
    pub heading: Heading,
    pub velocity: Vec2,
}

impl InitialMotion {
    pub fn rng(seed: Seed, id: BodyId) -> BodyRng {
        BodyRng::new(seed, id, "birth", 0)
    }

    /// The heading of a body that is given none.
    pub fn default_heading(kind: &KindDef, rng: &mut BodyRng) -> Heading {
        if kind.get::<Wander>().is_some() {
            Heading::new(rng.between(0.0, 360.0))
        } else {
            Heading(0.0)
        }
    }

    pub fn bundle(self, position: Vec2) -> impl Bundle {
        let Self { heading, velocity } = self;
        (
            heading,
            Velocity(velocity),
            FollowedVelocity(velocity),
            StepStart { position, velocity },
        )
    }
}

fn queue_kind(mut world: DeferredWorld, context: HookContext) {
    let body = world.entity(context.entity);
    let current = body
        .get()
        .zip(world.get_resource::<Stage>())
        .and_then(|(id, stage)| stage.kinds.get(*id).ok());
    if current.map(|kind| &*kind.name) != body.get().map(Kind::name) {
        world
            .commands()
            .queue(move |world: &mut World| apply_kind(world, context.entity));
    }
}

/// Gives a body the behaviours of the kind that its [`Kind`] names.
pub fn apply_kind(world: &mut World, entity: Entity) -> Result {
    let stage = world
        .get_resource::<Stage>()
        .ok_or("add `WanderlabPlugin` before spawning a `Kind`")?
        .clone();
    let seed = *world.resource::<Seed>();
    let clock = *world.resource();
    let Ok(mut body) = world.get_entity_mut(entity) else {
        return Ok(());
    };
    let Ok((name, &id, &Position(position), &Velocity(velocity), &heading)) =
        body.get_components::<(&Kind, &BodyId, &Position, &Velocity, &Heading)>()
    else {
        return Ok(());
    };
    let (kind_id, kind) = stage.kinds.named(name.name())?;
    if body.contains::<KindId>() || body.take::<LostKind>().is_some() {
        body.insert(kind_id);
        keeping_its_feet(&mut body, |body| change_behaviours(body, kind));
        return Ok(());
    }
    let heading = match (heading.0, velocity) {
        (0.0, Vec2::ZERO) => {
            InitialMotion::default_heading(kind, &mut InitialMotion::rng(seed, id))
        }
        (0.0, velocity) => Heading::along(velocity),
        (degrees, _) => Heading::new(degrees),
    };
    body.insert((
        kind_id,
        InitialMotion { heading, velocity }.bundle(position),
    ));
    insert_behaviours(
        &mut body,
        kind,
        &Arena {
            clock,
            ..stage.arena.clone()
        },
    );
    Ok(())
}

/// Gives a new body a copy of each of its kind's behaviours, but for those that a game gave it.
pub fn insert_behaviours(body: &mut EntityWorldMut, kind: &KindDef, arena: &Arena) {
    // A game's observer may despawn a body as soon as it has any of them.
    if body.is_despawned() {
        return;
    }
    if body.get().is_some_and(Shape::is_placeholder) {
        Overrides::forget(body, std::any::TypeId::of::<Shape>());
    }
    // This is decided first, because inserting one behaviour may bring another that it requires.
    let wanted: Vec<_> = kind
        .behaviours()
        .filter(|own| !own.behaviour_type().is_overridden_on(body))
        .collect();
    for behaviour in wanted {
        behaviour.insert_into(body);
        if body.is_despawned() {
            return;
        }
    }
    footing::put_down(body, arena);
}

/// Makes a change that may give a body another shape. A body that grows stays on top of its one-way
/// platform.
pub fn keeping_its_feet(body: &mut EntityWorldMut, change: impl FnOnce(&mut EntityWorldMut)) {
    let before = body.get::<Shape>().copied();
    change(body);
    if body.is_despawned() || body.get() == before.as_ref() {
        return;
    }
    let arena = Arena {
        clock: *body.resource(),
        ..body.resource::<Stage>().arena.clone()
    };
    if let Some((shape, &Position(position))) = before.zip(body.get())
        && footing::standing_place(&arena, &shape, body.get(), position) == position
    {
        footing::lift_onto_one_way(body, &arena);
    }
}

/// A behaviour that both kinds have takes the new values and keeps its running state, so a jump
/// or a stride goes on through the change.
fn change_behaviours(body: &mut EntityWorldMut, kind: &KindDef) {
    let registered = body.resource::<Registry>().behaviours();
    let required: Vec<_> = kind
        .behaviours()
        .flat_map(|own| own.behaviour_type().required(body.world()))
        .collect();
    let changeable: Vec<_> = registered
        .filter(|behaviour| !behaviour.is_overridden_on(body))
        .collect();
    for behaviour in changeable {
        match (
            kind.behaviour(behaviour),
            (behaviour.get)(body.as_readonly()).is_some(),
        ) {
            (Some(model), true) => {
                (0..model.count()).for_each(|index| model.copy_param_to(body, index))
            }
            (Some(model), false) => model.insert_into(body),
            (None, true) if !required.contains(&(behaviour.type_id)()) => (behaviour.remove)(body),
            (None, _) => {}
        }
        if body.is_despawned() {
            return;
        }
    }
}

/// Makes each body's [`Kind`] say what its kind is called now, after a rename or a rewind.
pub fn update_names(world: &mut World) {
    let kinds = &world.resource::<Stage>().kinds;
    let mut names = vec![None; kinds.next_id().index()];
    for (id, kind) in kinds.iter() {
        names[id.index()] = Some(Kind::new(kind.name.to_string()));
    }
    let mut stale = Vec::new();
    for (body, id, own) in world
        .query::<(Entity, &KindId, Option<&Kind>)>()
        .iter(world)
    {
        if let Some(Some(name)) = names.get(id.index())
            && own != Some(name)
        {
            stale.push((body, name.clone()));
        }
    }
    world.insert_batch(stale);
}
