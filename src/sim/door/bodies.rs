//! What each action does to the bodies, once the stage has accepted it.

use bevy::prelude::*;

use super::action::{Action, Address, Owner};
use crate::sim::behaviour::Part;
use crate::sim::body::{self, Position, StepStart, Velocity};
use crate::sim::catalog;
use crate::sim::heading::Heading;
use crate::sim::kind::KindId;
use crate::sim::limits::MAX_BODIES;
use crate::sim::param::Form;
use crate::sim::shape::Shape;
use crate::sim::stage::Stage;
use crate::sim::value::Value;
use crate::sim::walls::room;

pub fn check(world: &World, action: &Action) -> Result<(), String> {
    let body = action
        .body()
        .map(|id| body::find(world, id).ok_or_else(|| format!("there is no body {id} at this tick")));
    match (action, body.transpose()?) {
        (Action::Spawn(spawn), _) if body::count(world) + spawn.count as usize > MAX_BODIES as usize => {
            Err(format!("a run can have at most {MAX_BODIES} bodies; clear some first"))
        }
        (Action::Set(Address::Part(_, key), value), Some(body)) => {
            let (blank, index) = catalog::param(key)?;
            let mut trial = blank.on(world.entity(body)).unwrap_or(blank).boxed();
            trial.set(index, value);
            trial.fault().map_err(|(_, message)| message)
        }
        (Action::Move { at: Some(at), .. }, Some(body)) => {
            let landing = landing(world.resource(), world.entity(body), *at);
            landing.map(drop).ok_or_else(|| format!("there is no free room near {at}; choose an open spot"))
        }
        _ => Ok(()),
    }
}

pub fn perform(world: &mut World, before: &Stage, action: &Action) {
    match action {
        Action::Spawn(spawn) => spawn.perform(world),
        Action::Set(Address::Part(owner, key), value) => {
            let Ok((blank, index)) = catalog::param(key) else { return };
            let had_it = match owner {
                Owner::Kind(name) => {
                    before.kinds.named(name).is_ok_and(|(_, kind)| kind.part(blank.name()).is_some())
                }
                Owner::Body(_) => false,
            };
            let mut model = model(world, owner, blank);
            model.set(index, value);
            each(world, before, owner, |mut body| {
                // A body that was stripped of a component by hand stays so.
                if !had_it && blank.on(body.as_readonly()).is_none() {
                    let birth = body::as_it_is(&body);
                    model.attach(&mut body, birth);
                }
                model.pass_on(&mut body, index);
            });
        }
        Action::Attach(owner, part) => {
            let Ok(blank) = catalog::behaviour(part).map(|blank| model(world, owner, blank)) else { return };
            each(world, before, owner, |mut body| {
                if blank.on(body.as_readonly()).is_none() {
                    let birth = body::as_it_is(&body);
                    blank.attach(&mut body, birth);
                }
            });
        }
        Action::Detach(owner, part) => {
            let Ok(blank) = catalog::behaviour(part) else { return };
            each(world, before, owner, |mut body| blank.detach(&mut body));
        }
        Action::RenameKind { from, to } => {
            retarget(world, &Value::Text(from.clone()), &Value::Text(to.clone()))
        }
        Action::Remove(owner) => each(world, before, owner, |body| body.despawn()),
        Action::Clear(kind) => each(world, before, &Owner::Kind(kind.clone()), |body| body.despawn()),
        Action::Move { body, at, velocity, heading } => {
            each(world, before, &Owner::Body(*body), |mut body| {
                if let Some(position) = at.and_then(|at| landing(before, body.as_readonly(), at)) {
                    body.insert((Position(position), StepStart { position, velocity: Vec2::ZERO }));
                }
                if let Some(velocity) = velocity {
                    body.insert(Velocity(*velocity));
                }
                if let Some(heading) = heading {
                    body.insert(Heading::new(*heading));
                }
            })
        }
        _ => {}
    }
}

/// Where a body that is put down at `at` comes to be.
fn landing(stage: &Stage, body: EntityRef, at: Vec2) -> Option<Vec2> {
    room::nearest_for(&stage.arena, body.get::<Shape>()?, stage.arena.wrapped(at), 2)
}

/// The component that the owner's bodies should copy from.
fn model(world: &World, owner: &Owner, blank: &dyn Part) -> Box<dyn Part> {
    let own = match owner {
        Owner::Kind(name) => {
            world.resource::<Stage>().kinds.named(name).ok().and_then(|(_, kind)| kind.part(blank.name()))
        }
        Owner::Body(id) => body::find(world, *id).and_then(|body| blank.on(world.entity(body))),
    };
    own.unwrap_or(blank).boxed()
}

fn each(world: &mut World, stage: &Stage, owner: &Owner, mut change: impl FnMut(EntityWorldMut)) {
    let bodies: Vec<Entity> = match owner {
        Owner::Body(id) => body::find(world, *id).into_iter().collect(),
        Owner::Kind(name) => {
            let wanted = stage.kinds.id_of(name);
            let mut all = world.query::<(Entity, &KindId)>();
            all.iter(world).filter_map(|(body, kind)| (Some(*kind) == wanted).then_some(body)).collect()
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
    let bodies: Vec<Entity> = world.query_filtered::<Entity, With<Position>>().iter(world).collect();
    for blank in catalog::blanks() {
        for index in (0..blank.count()).filter(|&index| matches!(blank.spec(index).form, Form::Target)) {
            let mut model = blank.boxed();
            model.set(index, new);
            for &body in &bodies {
                if blank.on(world.entity(body)).is_some_and(|own| own.get(index) == *old) {
                    model.pass_on(&mut world.entity_mut(body), index);
                }
            }
        }
    }
}
