//! Leaves out of a search the bodies, the components and the systems that cannot affect the player or the outcome.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::problem::Problem;
use crate::sim::animation::{CameraRig, Juice, SpriteAnim};
use crate::sim::body::{BodyId, KindId};
use crate::sim::collision::Solid;
use crate::sim::params::BehaviourType;
use crate::sim::replay;
use crate::sim::replay::{Action, ActionLog, Owner, Stage};
use crate::sim::rules::Effect;
use crate::sim::simulation::Simulation;
use crate::sim::steering::{Flee, Flock, Patrol, Seek, Wander};

/// Nearby bodies make states differ. In a larger crowd nearly every state would.
const MOST_OTHERS: usize = 64;

/// The systems that are about one behaviour alone, each with that behaviour. Even with no bodies they take most of a tick.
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

pub fn leave_out_the_rest(simulation: &mut Simulation, problem: &mut Problem) {
    let world = &mut simulation.world;
    let kept = kinds_that_matter(world, problem.kind);
    let looks = [
        BehaviourType::of::<SpriteAnim>(),
        BehaviourType::of::<Juice>(),
        BehaviourType::of::<CameraRig>(),
    ];
    let kinds: Vec<KindId> = world
        .resource::<Stage>()
        .kinds
        .iter()
        .map(|(id, _)| id)
        .collect();
    for kind in kinds {
        let cuts = if kept.contains(&kind) {
            looks
                .map(|look| Action::Detach(Owner::Kind(kind), look))
                .to_vec()
        } else {
            vec![Action::Clear(kind)]
        };
        cuts.iter().for_each(|cut| _ = replay::apply(world, cut));
    }
    world
        .resource_mut::<ActionLog>()
        .retain(|_, action| !matches!(action, Action::Spawn(spawn) if !kept.contains(&spawn.kind)));

    for (system, behaviour) in SYSTEMS {
        let kinds = &world.resource::<Stage>().kinds;
        let is_of_kind = kept.iter().any(|id| {
            kinds
                .get(*id)
                .is_ok_and(|kind| kind.behaviour(behaviour).is_some())
        });
        if !is_of_kind
            && !world
                .query::<EntityRef>()
                .iter(world)
                .any(|body| (behaviour.get)(body).is_some())
        {
            world.resource_mut::<Stage>().disabled.set(system, true);
        }
    }

    let is_other = |id: &BodyId| {
        *id != problem.player
            && problem
                .coins
                .binary_search_by_key(id, |coin| coin.0)
                .is_err()
    };
    let mut others: Vec<BodyId> = world
        .query::<&BodyId>()
        .iter(world)
        .copied()
        .filter(is_other)
        .collect();
    others.sort_unstable();
    problem.others = if others.len() <= MOST_OTHERS {
        others
    } else {
        Vec::new()
    };
}

/// The player's, those that end the game, and whatever can push, steer or change one that matters.
fn kinds_that_matter(world: &mut World, player: KindId) -> BTreeSet<KindId> {
    let mut solid: BTreeSet<KindId> = world
        .query::<(&KindId, &Solid)>()
        .iter(world)
        .filter(|(_, solid)| solid.enabled)
        .map(|(kind, _)| *kind)
        .collect();
    let Stage {
        kinds, rules, goal, ..
    } = world.resource();
    solid.extend(
        kinds
            .iter()
            .filter(|(_, kind)| kind.get::<Solid>().is_some_and(|solid| solid.enabled))
            .map(|(id, _)| id),
    );
    let score_matters = rules.0.values().any(|rule| rule.score > 0);
    let mut kept: BTreeSet<KindId> = goal
        .iter()
        .filter_map(|goal| kinds.id_of(&goal.gather))
        .chain([player])
        .collect();
    loop {
        let is_kept = |name: &str| kinds.id_of(name).is_some_and(|id| kept.contains(&id));
        let bearing = rules.0.values().filter(|rule| match rule.then {
            Effect::Win | Effect::Lose => true,
            Effect::Collect => score_matters || is_kept(&rule.touches),
            Effect::Become => is_kept(&rule.when) || is_kept(&rule.kind),
            Effect::Remove | Effect::Checkpoint | Effect::Respawn | Effect::Launch => {
                is_kept(&rule.when)
            }
            Effect::Notify => false,
        });
        let by_rules =
            bearing.flat_map(|rule| [rule.when.clone(), rule.touches.clone(), rule.kind.clone()]);
        let targets = kept
            .iter()
            .filter_map(|id| kinds.get(*id).ok())
            .flat_map(|kind| kind.references().map(|(_, name)| name));
        let pushers = solid.iter().copied().filter(|_| !solid.is_disjoint(&kept));
        let more: BTreeSet<KindId> = by_rules
            .chain(targets)
            .filter_map(|name| kinds.id_of(&name))
            .chain(pushers)
            .collect();
        if more.is_subset(&kept) {
            return kept;
        }
        kept.extend(more);
    }
}
