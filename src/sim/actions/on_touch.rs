//! What each rule does to the bodies, once a touch has begun.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::kind::Kind;
use super::stage::Stage;
use crate::sim::behaviours::knock::Knock;
use crate::sim::behaviours::steering::{down, sideways};
use crate::sim::behaviours::{control, footing};
use crate::sim::body::{self, BodyId, Position, Shape, StepStart, Velocity};
use crate::sim::collision::sweep::RESCUE_RINGS;
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::sim::rules::respawn::RespawnPoint;
use crate::sim::rules::step_path::Bends;
use crate::sim::rules::touches::{BegunTouches, OngoingTouches, RuleTouch, Touched};
use crate::sim::rules::{Effect, Rule, Rules};
use crate::sim::terrain::{Arena, depenetration};
use crate::sim::tick::Clock;

/// Every touch of the tick counts, even with a body that an earlier rule has removed. So a shot and
/// its target can remove each other.
pub fn apply_rules(world: &mut World) {
    let begun = std::mem::take(&mut world.resource_mut::<BegunTouches>().0);
    if begun.is_empty() {
        return;
    }
    let rules = world.resource::<Rules>().clone();
    let touches: Vec<_> = begun
        .into_iter()
        .filter_map(|(key @ (rule, id, touched), point)| {
            let rule = rules.0.get(&rule)?;
            let other = if let Touched::Body(other) = touched { body::find(world, other.0) } else { None };
            let (body, touched) = (body::find(world, id.0)?, rule.touches.clone());
            Some((key, rule, RuleTouch { body, other, touched, point, effect: rule.then }))
        })
        .collect();

    let (mut waiting, mut collected) = (Vec::new(), HashSet::new());
    for (key, rule, touch) in touches {
        if world.resource::<GoalProgress>().score < rule.score {
            waiting.push(key);
            continue;
        }
        // A coin counts once, and of two that collect each other, one stays.
        let is_spent = |other: Entity| collected.contains(&touch.body) || !collected.insert(other);
        if rule.then == Effect::Collect && touch.other.is_none_or(is_spent) {
            continue;
        }
        apply(world, key.0, rule, &touch);
        world.write_message(touch);
    }
    world.resource_mut::<OngoingTouches>().forget(&waiting);
}

fn apply(world: &mut World, id: u32, rule: &Rule, touch: &RuleTouch) {
    let tick = world.resource::<Clock>().tick + 1;
    let mut progress = world.resource_mut::<GoalProgress>();
    if progress.outcome == Outcome::Open {
        progress.score += u32::from(rule.then == Effect::Collect);
        if let Some(outcome) = rule.then.outcome() {
            *progress = GoalProgress { outcome, tick, ended_by: Some(id), ..*progress };
        }
    }

    let subject = touch.other.filter(|_| rule.then == Effect::Collect).unwrap_or(touch.body);
    let Ok(mut body) = world.get_entity_mut(subject) else { return };
    match rule.then {
        Effect::Collect | Effect::Remove => body.despawn(),
        Effect::Checkpoint => _ = body.insert(RespawnPoint(touch.point)),
        Effect::Respawn => respawn(&mut body),
        Effect::Become => {
            let kind = Some(&rule.kind).filter(|name| body.resource::<Stage>().kinds.id_of(name).is_some());
            if let Some(name) =
                kind.filter(|_| body.get::<Kind>().is_some_and(|own| own.name() == &*rule.when))
            {
                body.insert(Kind::new(name.to_string()));
            }
        }
        Effect::Launch => {
            control::interrupt(&mut body);
            let knock = Knock::new(sideways(rule.velocity, down(body.get())).length());
            body.insert((Velocity(rule.velocity), knock));
        }
        Effect::Win | Effect::Lose | Effect::Notify => {}
    }
}

fn respawn(body: &mut EntityWorldMut) {
    let Ok((&id, &RespawnPoint(point), shape)) = body.get_components::<(&BodyId, &RespawnPoint, &Shape)>()
    else {
        return;
    };
    let arena = body.resource::<Arena>().clone();
    let position = depenetration::place_for(&arena, shape, point, RESCUE_RINGS).unwrap_or(point);
    body.insert((Position(position), Velocity::default(), StepStart { position, velocity: Vec2::ZERO }))
        .remove::<Knock>();
    body.resource_mut::<Bends>().forget(id);
    control::interrupt(body);
    footing::find_first_contacts(body, &arena);
}
