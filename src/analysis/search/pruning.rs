//! Speeds up a search by removing the bodies, components and systems that cannot affect the player
//! or the outcome.

use std::collections::BTreeSet;

use bevy::prelude::*;

use crate::sim::animation::{CameraRig, Juice, SpriteAnim};
use crate::sim::body::KindId;
use crate::sim::collision::Solid;
use crate::sim::params::BehaviourType;
use crate::sim::replay::{self, Action, ActionLog, Owner, Setup, Stage};
use crate::sim::rules::Effect;
use crate::sim::simulation::Simulation;
use crate::sim::steering::{Flee, Flock, Patrol, Seek, Wander};

/// The behaviours that change only how a body looks.
const COSMETIC: [&BehaviourType; 3] = [
    BehaviourType::of::<SpriteAnim>(),
    BehaviourType::of::<Juice>(),
    BehaviourType::of::<CameraRig>(),
];

/// The systems that serve one behaviour alone. Even with no bodies, they take most of a tick.
const SYSTEMS: [(&str, &BehaviourType); 11] = [
    ("seek", BehaviourType::of::<Seek>()),
    ("patrol", BehaviourType::of::<Patrol>()),
    ("flock", BehaviourType::of::<Flock>()),
    ("flee", BehaviourType::of::<Flee>()),
    ("wander", BehaviourType::of::<Wander>()),
    ("turn", BehaviourType::of::<Wander>()),
    ("pass", BehaviourType::of::<Solid>()),
    ("solids", BehaviourType::of::<Solid>()),
    ("sprite", BehaviourType::of::<SpriteAnim>()),
    ("juice", BehaviourType::of::<Juice>()),
    ("camera", BehaviourType::of::<CameraRig>()),
];

pub struct Pruning {
    kept: BTreeSet<KindId>,
    /// The systems that none of the kept kinds needs.
    idle: Vec<&'static str>,
}

impl Pruning {
    /// `world` is the whole scene at tick 0.
    pub fn of(world: &mut World, player: KindId) -> Self {
        let kept = kinds_that_matter(world, player);
        keep_only(world, &kept);
        let idle = SYSTEMS.into_iter();
        let idle = idle.filter(|(_, behaviour)| !is_used(world, &kept, behaviour));
        let idle = idle.map(|(system, _)| system).collect();
        Self { kept, idle }
    }

    pub fn apply(&self, setup: &Setup) -> Simulation {
        let mut simulation = Simulation::without(setup, &self.idle);
        keep_only(&mut simulation.world, &self.kept);
        simulation
    }
}

fn keep_only(world: &mut World, kept: &BTreeSet<KindId>) {
    let kinds = world.resource::<Stage>().kinds.clone();
    for (kind, _) in kinds.iter() {
        if kept.contains(&kind) {
            for behaviour in COSMETIC {
                _ = replay::apply(world, &Action::Detach(Owner::Kind(kind), behaviour));
            }
        } else {
            _ = replay::apply(world, &Action::Clear(kind));
        }
    }
    world
        .resource_mut::<ActionLog>()
        .retain(|_, action| !matches!(action, Action::Spawn(spawn) if !kept.contains(&spawn.kind)));
}

/// Whether any body, or any of the `kept` kinds, has this behaviour.
fn is_used(world: &mut World, kept: &BTreeSet<KindId>, behaviour: &BehaviourType) -> bool {
    let mut query = world.query::<EntityRef>();
    let mut bodies = query.iter(world);
    let mut kinds = world.resource::<Stage>().kinds.iter();
    kinds.any(|(id, kind)| kept.contains(&id) && kind.behaviour(behaviour).is_some())
        || bodies.any(|body| (behaviour.get)(body).is_some())
}

/// The player's kind, the kinds that end the game, and any that can push, steer or change those.
fn kinds_that_matter(world: &mut World, player: KindId) -> BTreeSet<KindId> {
    let mut solids = BTreeSet::new();
    for (kind, solid) in world.query::<(&KindId, &Solid)>().iter(world) {
        if solid.enabled {
            solids.insert(*kind);
        }
    }
    let stage = world.resource::<Stage>();
    let kinds = &stage.kinds;
    for (id, kind) in kinds.iter() {
        if kind.get::<Solid>().is_some_and(|solid| solid.enabled) {
            solids.insert(id);
        }
    }
    let score_matters = stage.rules.0.values().any(|rule| rule.waits_for_score());
    let mut kept = BTreeSet::from([player]);
    if let Some(goal) = &stage.goal {
        kept.extend(kinds.id_of(&goal.gather));
    }
    loop {
        let is_kept = |name: &str| kinds.id_of(name).is_some_and(|id| kept.contains(&id));
        let mut names = Vec::new();
        for rule in stage.rules.0.values() {
            let matters = match rule.then {
                Effect::Win | Effect::Lose | Effect::Open => true,
                Effect::Collect => score_matters || is_kept(&rule.touches),
                Effect::Become => is_kept(&rule.when) || is_kept(&rule.kind),
                Effect::Remove | Effect::Checkpoint | Effect::Respawn | Effect::Launch => {
                    is_kept(&rule.when)
                }
                Effect::Notify => false,
            };
            if matters {
                names.extend([rule.when.clone(), rule.touches.clone(), rule.kind.clone()]);
            }
        }
        for kind in kept.iter().filter_map(|id| kinds.get(*id).ok()) {
            names.extend(kind.references().map(|(_, target)| target));
        }
        let count = kept.len();
        kept.extend(names.iter().filter_map(|name| kinds.id_of(name)));
        if !solids.is_disjoint(&kept) {
            kept.extend(&solids);
        }
        if kept.len() == count {
            return kept;
        }
    }
}
