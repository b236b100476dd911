//! The keys that lead to each state of a search, as a tree that they all share.

use crate::sim::body::{Controls, PlayerInput};
use crate::sim::replay::{Action, Setup};

/// Input from tick 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// Each with the tick that it begins at.
    pub inputs: Vec<(u32, Controls)>,
    pub ticks: u32,
}

impl Solution {
    /// `setup`, with this input in place of its own.
    pub fn applied_to(&self, setup: &Setup) -> Setup {
        let mut log = setup.log.clone();
        log.retain(|_, action| !matches!(action, Action::Input(_)));
        for &(tick, controls) in &self.inputs {
            log.push(tick, Action::Input(controls));
        }
        Setup {
            log,
            stage: setup.stage.clone(),
            ..*setup
        }
    }
}

/// The last change of keys on a way.
#[derive(Clone, Copy, PartialEq)]
pub struct WayId(u32);

impl WayId {
    pub const START: Self = Self(u32::MAX);
}

struct KeyChange {
    before: WayId,
    tick: u32,
    keys: PlayerInput,
}

#[derive(Default)]
pub struct Ways(Vec<KeyChange>);

impl Ways {
    pub fn add(&mut self, before: WayId, tick: u32, keys: PlayerInput) -> WayId {
        self.0.push(KeyChange { before, tick, keys });
        WayId(self.0.len() as u32 - 1)
    }

    /// For the player whose input has this place. The keys are let go at its end.
    pub fn way(&self, last: WayId, ticks: u32, slot: usize) -> Solution {
        let change = |id: WayId| self.0.get(id.0 as usize);
        let input = |change: &KeyChange| {
            let mut controls = Controls::default();
            controls.players[slot] = change.keys;
            (change.tick, controls)
        };
        let changes = std::iter::successors(change(last), |later| change(later.before));
        let mut inputs: Vec<_> = [(ticks, Controls::default())]
            .into_iter()
            .chain(changes.map(input))
            .collect();
        inputs.reverse();
        Solution { inputs, ticks }
    }
}
