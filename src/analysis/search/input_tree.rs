//! The keys that lead to each state of a search. Their shared beginnings make them a tree.

use super::solution::Solution;
use crate::sim::body::{Controls, PlayerInput};

/// A change of keys, which also stands for all the changes that led to it.
#[derive(Clone, Copy, PartialEq)]
pub struct InputId(u32);

impl InputId {
    /// The start of the run, before any key is pressed.
    pub const ROOT: Self = Self(u32::MAX);
}

struct KeyChange {
    parent: InputId,
    tick: u32,
    keys: PlayerInput,
}

#[derive(Default)]
pub struct InputTree(Vec<KeyChange>);

impl InputTree {
    pub fn add(&mut self, parent: InputId, tick: u32, keys: PlayerInput) -> InputId {
        self.0.push(KeyChange { parent, tick, keys });
        InputId(self.0.len() as u32 - 1)
    }

    /// The keys from the root to `id`, pressed by the player in `slot` and released at `ticks`.
    pub fn solution(&self, mut id: InputId, ticks: u32, slot: usize) -> Solution {
        let mut inputs = vec![(ticks, Controls::default())];
        while let Some(change) = self.0.get(id.0 as usize) {
            let mut controls = Controls::default();
            controls.players[slot] = change.keys;
            inputs.push((change.tick, controls));
            id = change.parent;
        }
        inputs.reverse();
        Solution { inputs, ticks }
    }
}
