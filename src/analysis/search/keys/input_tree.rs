//! The keys that lead to each state of a search. Their shared beginnings make them a tree.

use std::sync::Arc;

use super::solution::Solution;
use crate::sim::body::{Controls, PlayerInput};

/// The keys of one rollout, which also stand for those of the rollouts that led to it.
#[derive(Clone, Copy, PartialEq)]
pub struct InputId(u32);

impl InputId {
    /// The start of the run, before any key is pressed.
    pub const ROOT: Self = Self(u32::MAX);
}

#[derive(Clone)]
struct Branch {
    parent: InputId,
    /// The tick at which it leaves its parent.
    from: u32,
    changes: Arc<[(u32, PlayerInput)]>,
}

#[derive(Clone)]
pub struct InputTree {
    /// The player's index in `Controls::players`.
    slot: usize,
    branches: Vec<Branch>,
}

impl InputTree {
    pub fn new(slot: usize) -> Self {
        let branches = Vec::new();
        Self { slot, branches }
    }

    pub fn add(&mut self, parent: InputId, from: u32, changes: &[(u32, PlayerInput)]) -> InputId {
        self.branches.push(Branch {
            parent,
            from,
            changes: changes.into(),
        });
        InputId(self.branches.len() as u32 - 1)
    }

    /// The keys from the root along `id`, which are released at `ticks`.
    pub fn solution(&self, mut id: InputId, ticks: u32) -> Solution {
        let mut inputs = vec![(ticks, Controls::default())];
        let mut until = ticks;
        while let Some(branch) = self.branches.get(id.0 as usize) {
            let played = branch.changes.iter().filter(|(tick, _)| *tick < until);
            for &(tick, keys) in played.rev() {
                let mut controls = Controls::default();
                controls.players[self.slot] = keys;
                inputs.push((tick, controls));
            }
            until = branch.from;
            id = branch.parent;
        }
        inputs.reverse();
        Solution::new(inputs, ticks)
    }
}
