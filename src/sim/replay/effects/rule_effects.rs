//! What each rule does, once a touch has begun.

use bevy::prelude::*;

use crate::sim::body::{self, BodyId, Shape};
use crate::sim::character::ground::footing;
use crate::sim::character::moves;
use crate::sim::collision::sweep::RESCUE_RINGS;
use crate::sim::motion::{Position, StepStart, Velocity};
use crate::sim::replay::kind::Kind;
use crate::sim::replay::stage::Stage;
use crate::sim::rules::body_changes::Change;
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::sim::rules::respawn::{RespawnPoint, SafeUntil};
use crate::sim::rules::touches::TouchTarget;
use crate::sim::rules::{Effect, Rule, collectables};
use crate::sim::steering::knockback::Knockback;
use crate::sim::terrain::Zone;
use crate::sim::terrain::{Arena, depenetration};
use crate::sim::tick::Clock;

/// Applies an effect to the score and the outcome. Neither changes once the game has ended.
pub fn keep_score(world: &mut World, id: u32, rule: &Rule) {
    let tick = world.resource::<Clock>().tick + 1;
    let collects = rule.then == Effect::Collect;
    let is_counted = collects && collectables::counts(world.resource(), &rule.touches).is_some();
    let mut progress = world.resource_mut::<GoalProgress>();
    if progress.outcome == Outcome::Open {
        progress.score += u32::from(collects);
        progress.left_to_collect = progress.left_to_collect.saturating_sub(is_counted.into());
        if let Some(outcome) = rule.then.outcome() {
            progress.outcome = outcome;
            progress.tick = tick;
            progress.ended_by = Some(id);
        }
    }
}

/// Bodies come and go by actions and by a game's own systems too, so they are counted afresh.
pub fn count_collectables(world: &mut World) {
    let stage = world.resource::<Stage>();
    if stage.rules.wait_for_all() {
        let (rules, kinds) = (stage.rules.clone(), stage.kinds.clone());
        collectables::count_left(world, &rules, &kinds);
    }
}

/// The one body that the goal needs has arrived.
pub fn win_goal(world: &mut World) {
    let tick = world.resource::<Clock>().tick + 1;
    let mut progress = world.resource_mut::<GoalProgress>();
    if progress.outcome == Outcome::Open {
        progress.outcome = Outcome::Won;
        progress.tick = tick;
        progress.inside = 1;
        progress.needed = 1;
    }
}

/// Changes the body that the rule acts on. `middle` is that of the touched thing.
pub fn apply(world: &mut World, subject: BodyId, rule: &Rule, middle: Vec2) -> Option<Change> {
    let mut body = world.get_entity_mut(body::find(world, subject.0)?).ok()?;
    match rule.then {
        Effect::Collect | Effect::Remove => {
            body.despawn();
            Some(Change::Gone)
        }
        Effect::Checkpoint => {
            body.insert(RespawnPoint(middle));
            None
        }
        Effect::Respawn => respawn(&mut body, rule.safe_time),
        Effect::Become => change_kind(&mut body, rule),
        Effect::Launch => {
            let tick = body.resource::<Clock>().tick + 1;
            moves::interrupt(&mut body, Some(tick));
            body.insert_if_new(Knockback::default());
            Some(Change::Launched(rule.velocity))
        }
        Effect::Win | Effect::Lose | Effect::Notify | Effect::Open => None,
    }
}

/// The walls are gone from the next tick on.
pub fn open(world: &mut World, name: &str, switch: Option<&Zone>) {
    let shapes = &world.resource::<Stage>().arena.shapes;
    let doors: Vec<_> = shapes.doors(name, switch).collect();
    if !doors.is_empty() {
        world.resource_mut::<Stage>().shapes_mut().open(doors);
    }
}

/// The touched zone, if it works only some doors.
pub fn switch_with_own_doors(world: &World, touched: TouchTarget) -> Option<Zone> {
    let TouchTarget::Zone(number) = touched else {
        return None;
    };
    let zones = &world.resource::<Arena>().shapes.index().zones;
    let zone = zones.get(number as usize);
    zone.doors.is_some().then(|| zone.clone())
}

fn change_kind(body: &mut EntityWorldMut, rule: &Rule) -> Option<Change> {
    body.resource::<Stage>().kinds.id_of(&rule.kind)?;
    // Another rule may have changed the body's kind at this same moment.
    if body.get::<Kind>()?.name() != &*rule.when || rule.kind == rule.when {
        return None;
    }
    body.insert(Kind::new(rule.kind.to_string()));
    Some(Change::NewKind)
}

fn respawn(body: &mut EntityWorldMut, safe_time: f32) -> Option<Change> {
    let (&RespawnPoint(point), shape) = body.get_components::<(&RespawnPoint, &Shape)>().ok()?;
    // The body is put down among the platforms as they are at the end of this tick.
    let mut arena = body.resource::<Arena>().clone();
    arena.clock.tick += 1;
    let position =
        depenetration::nearest_free_wrapped(&arena, shape, point, RESCUE_RINGS).unwrap_or(point);
    let velocity = Vec2::ZERO;
    let start = StepStart { position, velocity };
    body.insert((Position(position), Velocity(velocity), start));
    body.remove::<Knockback>();
    if safe_time > 0.0 {
        body.insert(SafeUntil(arena.clock.seconds() + f64::from(safe_time)));
    }
    moves::interrupt(body, None);
    footing::put_down(body, &arena);
    Some(Change::Gone)
}
