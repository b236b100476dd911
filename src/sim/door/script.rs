//! The log of a run's actions, past and to come.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::action::Action;

/// Where an action stands in the log. Within a tick, the one logged later is applied later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp {
    pub tick: u32,
    pub serial: u64,
}

impl Stamp {
    pub fn start_of(tick: u32) -> Self {
        Self { tick, serial: 0 }
    }
}

#[derive(Resource, Clone, Debug, Default)]
pub struct Script {
    actions: BTreeMap<Stamp, Arc<Action>>,
    /// Everything before this has been applied.
    pub due: Stamp,
    next_serial: u64,
}

impl Script {
    /// A stamp after everything logged so far for `tick`.
    pub fn stamp(&mut self, tick: u32) -> Stamp {
        self.next_serial += 1;
        Stamp { tick, serial: self.next_serial - 1 }
    }

    /// The serial that the next action will get.
    pub fn next_serial(&self) -> u64 {
        self.next_serial
    }

    pub fn push(&mut self, tick: u32, action: Action) -> Stamp {
        let stamp = self.stamp(tick);
        self.actions.insert(stamp, Arc::new(action));
        stamp
    }

    /// Puts an action at a stamp, or with `None` empties it, and returns what was there.
    pub fn replace(&mut self, stamp: Stamp, action: Option<Arc<Action>>) -> Option<Arc<Action>> {
        match action {
            Some(action) => self.actions.insert(stamp, action),
            None => self.actions.remove(&stamp),
        }
    }

    pub fn from(&self, stamp: Stamp) -> impl DoubleEndedIterator<Item = (Stamp, &Arc<Action>)> {
        self.actions.range(stamp..).map(|(stamp, action)| (*stamp, action))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Stamp, &Arc<Action>)> {
        self.from(Stamp::default())
    }

    pub fn last_at(&self, tick: u32) -> Option<(Stamp, &Arc<Action>)> {
        let at_tick = self.actions.range(Stamp::start_of(tick)..Stamp::start_of(tick + 1));
        at_tick.map(|(stamp, action)| (*stamp, action)).next_back()
    }

    /// The part that a run needs to go on from `due` to `tick`.
    pub fn excerpt(&self, due: Stamp, tick: u32) -> Self {
        let wanted = self.from(due).take_while(|(stamp, _)| stamp.tick <= tick);
        Self { actions: wanted.map(|(stamp, action)| (stamp, action.clone())).collect(), due, ..*self }
    }

    /// The next action that is due by `tick`, which from then on counts as applied.
    pub fn take_due(&mut self, tick: u32) -> Option<Arc<Action>> {
        let next = self.from(self.due).next().filter(|(stamp, _)| stamp.tick <= tick);
        let next = next.map(|(stamp, action)| (stamp, action.clone()));
        self.due = match next {
            Some((stamp, _)) => Stamp { serial: stamp.serial + 1, ..stamp },
            None => self.due.max(Stamp::start_of(tick)),
        };
        next.map(|(_, action)| action)
    }

    /// One more than the highest id that any spawn here gives.
    pub fn next_id(&self) -> u32 {
        let ends = self.actions.values().filter_map(|action| match &**action {
            Action::Spawn(spawn) => Some(spawn.first_id + spawn.count),
            _ => None,
        });
        ends.max().unwrap_or(0)
    }
}
