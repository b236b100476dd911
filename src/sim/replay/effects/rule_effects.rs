//! What each rule does, once a touch has begun.

use bevy::prelude::*;

use crate::sim::body;
use crate::sim::body::{BodyId, Shape};
use crate::sim::character::ground::footing;
use crate::sim::character::moves;
use crate::sim::collision::sweep::RESCUE_RINGS;
use crate::sim::motion::{Position, StepStart, Velocity};
use crate::sim::replay::kind::Kind;
use crate::sim::replay::stage::Stage;
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::sim::rules::respawn::RespawnPoint;
use crate::sim::rules::{Effect, Rule};
use crate::sim::steering::knockback::Knockback;
use crate::sim::terrain::{Arena, depenetration};
use crate::sim::tick::Clock;

/// How an effect changes the rest of a body's tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// Removed or respawned, so it touches nothing more.
    Gone,
    Launched(Vec2),
    NewKind,
}

impl Fate {
    /// Whether it stands against a later effect at the same moment. A respawned body is not launched as well.
    pub fn outweighs(self, later: Self) -> bool {
        self == Self::Gone || later == Self::NewKind
    }
}

/// The first ending stands, and the score stops with it.
pub fn keep_score(world: &mut World, rule: u32, effect: Effect) {
    let tick = world.resource::<Clock>().tick + 1;
    let mut progress = world.resource_mut::<GoalProgress>();
    if progress.outcome == Outcome::Open {
        progress.score += u32::from(effect == Effect::Collect);
        if let Some(outcome) = effect.outcome() {
            *progress = GoalProgress {
                outcome,
                tick,
                ended_by: Some(rule),
                ..*progress
            };
        }
    }
}

/// Changes the body that the rule acts on. `middle` is that of the touched thing.
pub fn apply(world: &mut World, subject: BodyId, rule: &Rule, middle: Vec2) -> Option<Fate> {
    let mut body = world.get_entity_mut(body::find(world, subject.0)?).ok()?;
    match rule.then {
        Effect::Collect | Effect::Remove => {
            body.despawn();
            Some(Fate::Gone)
        }
        Effect::Checkpoint => {
            body.insert(RespawnPoint(middle));
            None
        }
        Effect::Respawn => respawn(&mut body),
        Effect::Become => change_kind(&mut body, rule),
        Effect::Launch => {
            let tick = body.resource::<Clock>().tick + 1;
            moves::interrupt(&mut body, Some(tick));
            body.insert_if_new(Knockback::default());
            Some(Fate::Launched(rule.velocity))
        }
        Effect::Win | Effect::Lose | Effect::Notify => None,
    }
}

fn change_kind(body: &mut EntityWorldMut, rule: &Rule) -> Option<Fate> {
    body.resource::<Stage>().kinds.id_of(&rule.kind)?;
    // Another rule may have changed it at this same moment.
    body.get::<Kind>()
        .filter(|own| own.name() == &*rule.when && rule.kind != rule.when)?;
    body.insert(Kind::new(rule.kind.to_string()));
    Some(Fate::NewKind)
}

fn respawn(body: &mut EntityWorldMut) -> Option<Fate> {
    let (&RespawnPoint(point), shape) = body.get_components::<(&RespawnPoint, &Shape)>().ok()?;
    // It is put down among the platforms as they are at the end of this tick.
    let mut arena = body.resource::<Arena>().clone();
    arena.clock.tick += 1;
    let position =
        depenetration::nearest_free_wrapped(&arena, shape, point, RESCUE_RINGS).unwrap_or(point);
    body.insert((
        Position(position),
        Velocity::default(),
        StepStart {
            position,
            velocity: Vec2::ZERO,
        },
    ))
    .remove::<Knockback>();
    moves::interrupt(body, None);
    footing::put_down(body, &arena);
    Some(Fate::Gone)
}
