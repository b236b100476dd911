//! What each action does to the bodies, once the stage has accepted it.

use bevy::prelude::*;

use super::action::Action;
use super::address::{Address, Owner};
use super::effects::eviction;
use super::element::{Element, ElementId, ElementType};
use super::error::ActionError;
use super::kind;
use super::stage::Stage;
use crate::sim::body::{self, BodyIndex, KindId, Shape};
use crate::sim::character::ground::footing;
use crate::sim::limits::MAX_BODIES;
use crate::sim::motion::{Heading, Position, StepStart, Velocity};
use crate::sim::params::{BehaviourType, DynBehaviour, ParamId, Registry, Value};
use crate::sim::terrain::{Arena, depenetration};
use crate::sim::tick::Clock;

pub fn check(world: &World, action: &Action) -> Result<(), ActionError> {
    let stage = world.resource::<Stage>();
    let body = action
        .body()
        .map(|id| body::find(world, id).ok_or(ActionError::NoBody(id)))
        .transpose()?;
    match (action, body) {
        (Action::Spawn(spawn), _)
            if body::count(world) + spawn.count as usize > MAX_BODIES as usize =>
        {
            Err(ActionError::TooManyBodies)
        }
        (Action::Set(Address::Param(owner, param), value), Some(_)) => {
            let mut trial = model(world, *owner, param.behaviour);
            trial.set(param.index, &value.resolve(&stage.kinds)?);
            Ok(trial.dyn_validate()?)
        }
        (Action::Move { at: Some(at), .. }, Some(body)) => {
            landing(&stage.arena, world.entity(body), *at)
                .map(drop)
                .ok_or(ActionError::NoRoomToMove(*at))
        }
        _ => Ok(()),
    }
}

pub fn perform(world: &mut World, before: &Stage, action: &Action) -> Result<(), ActionError> {
    match *action {
        Action::Spawn(ref spawn) => spawn.perform(world)?,
        Action::Set(Address::Param(owner, param), ref value) => {
            set_param(world, before, owner, param, &value.resolve(&before.kinds)?);
        }
        Action::Attach(owner, behaviour) => {
            let model = model(world, owner, behaviour);
            for_each_of(world, owner, |mut body| {
                if (behaviour.get)(body.as_readonly()).is_none() {
                    model.insert_into(&mut body);
                }
            });
        }
        Action::Detach(owner, behaviour) => for_each_of(world, owner, |mut body| {
            if !is_overridden(&body, owner, behaviour) {
                (behaviour.remove)(&mut body);
            }
        }),
        Action::RenameKind { kind, ref to } => {
            retarget(
                world,
                &Value::Text(before.kinds.name_of(kind)),
                &Value::Text(to.clone()),
            );
            kind::update_names(world);
        }
        Action::Remove(owner) => for_each_of(world, owner, |body| body.despawn()),
        Action::Clear(kind) => for_each_of(world, Owner::Kind(kind), |body| body.despawn()),
        Action::Move {
            body,
            at,
            velocity,
            heading,
        } => for_each_of(world, Owner::Body(body), |mut body| {
            let arena = Arena {
                clock: *body.resource(),
                ..before.arena.clone()
            };
            if let Some(position) = at.and_then(|at| landing(&arena, body.as_readonly(), at)) {
                body.insert((
                    Position(position),
                    StepStart {
                        position,
                        velocity: Vec2::ZERO,
                    },
                ));
            }
            if let Some(velocity) = velocity {
                body.insert(Velocity(velocity));
            }
            if let Some(heading) = heading {
                body.insert(Heading::new(heading));
            }
        }),
        Action::AddElement(id, _) | Action::Set(Address::Element(id, _), _) => {
            fit_in(world, before, id)
        }
        Action::Paint { ref cells, .. } => {
            let painted = cells
                .iter()
                .map(|cell| before.arena.cell_bounds(cell.as_ivec2()));
            if let Some(area) = painted.reduce(|all, cell| all.union(cell)) {
                eviction::evict_bodies(world, &before.arena, area);
            }
        }
        Action::Input(_) | Action::Set(..) | Action::NewKind { .. } | Action::RemoveElement(_) => {}
    }
    Ok(())
}

/// Sets a new or changed wall or zone off from where it was on its path, and moves out the bodies
/// that a wall covers.
fn fit_in(world: &mut World, before: &Stage, id: ElementId) {
    let seconds = world.resource::<Clock>().seconds();
    let old = before.element(id);
    let mut stage = world.resource_mut::<Stage>();
    let shape = match id.0 {
        ElementType::Wall => stage.shapes_mut().walls_mut().get_mut(id.1),
        ElementType::Zone => stage.shapes_mut().zones_mut().get_mut(id.1),
        ElementType::Rule => None,
    };
    let Some(shape) = shape else { return };
    let old = old.as_ref().and_then(Element::travel);
    shape.travel_mut().carry_on_from(old, seconds);
    if let Some(wall) = shape.as_wall() {
        let area = wall.outline.bounds;
        eviction::evict_bodies(world, &before.arena, area);
    }
}

fn set_param(world: &mut World, before: &Stage, owner: Owner, param: ParamId, value: &Value) {
    let kind_had_it = match owner {
        Owner::Kind(kind) => before
            .kinds
            .get(kind)
            .is_ok_and(|kind| kind.behaviour(param.behaviour).is_some()),
        Owner::Body(_) => false,
    };
    let mut model = model(world, owner, param.behaviour);
    model.set(param.index, value);
    for_each_of(world, owner, |mut body| {
        if is_overridden(&body, owner, param.behaviour) {
            return;
        }
        if (param.behaviour.get)(body.as_readonly()).is_some() {
            kind::keeping_its_feet(&mut body, |body| model.copy_param_to(body, param.index));
        } else if !kind_had_it {
            // Otherwise the body was stripped of it by hand, and stays so.
            model.insert_into(&mut body);
        }
    });
}

/// A change to a kind passes over a component that a game gave the body itself.
fn is_overridden(body: &EntityWorldMut, owner: Owner, behaviour: &BehaviourType) -> bool {
    matches!(owner, Owner::Kind(_)) && behaviour.is_overridden_on(body)
}

/// Where a body that is put down at `at` comes to be.
pub fn landing(arena: &Arena, body: EntityRef, at: Vec2) -> Option<Vec2> {
    let shape = body.get::<Shape>()?;
    let place = depenetration::nearest_free_wrapped(arena, shape, at, 2)?;
    Some(footing::standing_place(arena, shape, body.get(), place))
}

/// The component that the owner's bodies should copy from.
fn model(world: &World, owner: Owner, behaviour: &BehaviourType) -> Box<dyn DynBehaviour> {
    let own = match owner {
        Owner::Kind(id) => world
            .resource::<Stage>()
            .kinds
            .get(id)
            .ok()
            .and_then(|kind| kind.behaviour(behaviour)),
        Owner::Body(id) => {
            body::find(world, id).and_then(|body| (behaviour.get)(world.entity(body)))
        }
    };
    own.map_or_else(behaviour.default, DynBehaviour::boxed)
}

fn for_each_of(world: &mut World, owner: Owner, mut change: impl FnMut(EntityWorldMut)) {
    let bodies: Vec<Entity> = match owner {
        Owner::Body(id) => body::find(world, id).into_iter().collect(),
        Owner::Kind(wanted) => {
            let mut all = world.query::<(Entity, &KindId)>();
            all.iter(world)
                .filter_map(|(body, kind)| (*kind == wanted).then_some(body))
                .collect()
        }
    };
    for body in bodies {
        // In a game, despawning one body may have taken another with it.
        if let Ok(body) = world.get_entity_mut(body) {
            change(body);
        }
    }
}

/// Points every body that targets a renamed kind at its new name.
fn retarget(world: &mut World, old: &Value, new: &Value) {
    let bodies = world.resource::<BodyIndex>().sorted();
    let params = world
        .resource::<Registry>()
        .params()
        .filter(|param| param.spec().param_type.names_kind());
    for ParamId { behaviour, index } in params.collect::<Vec<_>>() {
        let mut model = (behaviour.default)();
        model.set(index, new);
        for &(_, body) in &bodies {
            if (behaviour.get)(world.entity(body)).is_some_and(|own| own.get(index) == *old) {
                model.copy_param_to(&mut world.entity_mut(body), index);
            }
        }
    }
}
