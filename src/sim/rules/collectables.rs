//! Counting what is left to collect, for the rules that wait for all of it.

use bevy::prelude::*;

use super::goal::GoalProgress;
use super::rule::{Effect, NeededScore, Rules};
use crate::sim::body::{KindId, Kinds};
use crate::sim::character::Control;

/// The kind of this name, if its bodies count. A player that something may collect does not.
pub fn counts(kinds: &Kinds, name: &str) -> Option<KindId> {
    let (id, kind) = kinds.named(name).ok()?;
    kind.get::<Control>().is_none().then_some(id)
}

pub fn count_left(world: &mut World, rules: &Rules, kinds: &Kinds) {
    let mut is_counted = vec![false; kinds.next_id().index()];
    for rule in rules.0.values().filter(|rule| rule.then == Effect::Collect) {
        if let Some(kind) = counts(kinds, &rule.touches) {
            is_counted[kind.index()] = true;
        }
    }
    let mut left = 0;
    for kind in world.query::<&KindId>().iter(world) {
        left += u32::from(is_counted.get(kind.index()) == Some(&true));
    }
    world.resource_mut::<GoalProgress>().left_to_collect = left;
}

impl Rules {
    pub fn wait_for_all(&self) -> bool {
        self.0.values().any(|rule| rule.score == NeededScore::All)
    }
}
