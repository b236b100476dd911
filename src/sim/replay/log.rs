//! The log of a run's actions, past and to come.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::action::Action;
use super::element::{ElementId, ElementType};
use super::stage::Stage;
use crate::sim::body::{Controls, KindId};

/// Where an action stands in the log. Within a tick, the one logged later is applied later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ActionStamp {
    pub tick: u32,
    pub serial: u64,
}

impl ActionStamp {
    pub fn start_of(tick: u32) -> Self {
        Self { tick, serial: 0 }
    }
}

#[derive(Resource, Clone, Debug, Default)]
pub struct ActionLog {
    actions: BTreeMap<ActionStamp, Arc<Action>>,
    /// Everything before this has been applied.
    pub due: ActionStamp,
    next_serial: u64,
    next_kind: KindId,
    next_elements: [u32; ElementType::ALL.len()],
}

impl ActionLog {
    /// A stamp after everything logged so far for `tick`.
    pub fn stamp(&mut self, tick: u32) -> ActionStamp {
        self.next_serial += 1;
        ActionStamp {
            tick,
            serial: self.next_serial - 1,
        }
    }

    /// The serial that the next action will get.
    pub fn next_serial(&self) -> u64 {
        self.next_serial
    }

    /// An id for a new kind, which no kind has on `stage` or at any tick of this log.
    pub fn free_kind_id(&self, stage: &Stage) -> KindId {
        self.next_kind.max(stage.kinds.next_id())
    }

    /// Likewise for a wall, a zone or a rule.
    pub fn free_element_id(&self, stage: &Stage, element_type: ElementType) -> ElementId {
        let taken = stage.element_ids().filter(|id| id.0 == element_type);
        let logged = self.next_elements[element_type as usize];
        ElementId(
            element_type,
            taken.map(|id| id.1 + 1).fold(logged, u32::max),
        )
    }

    /// `stage` once this log's actions of tick 0 have been applied.
    pub fn opening_stage(&self, stage: &Stage) -> Stage {
        let mut stage = stage.clone();
        for (_, action) in self.iter().take_while(|(stamp, _)| stamp.tick == 0) {
            if !matches!(**action, Action::Spawn(_)) {
                stage.attempt(action);
            }
        }
        stage
    }

    pub fn get(&self, stamp: ActionStamp) -> Option<&Action> {
        self.actions.get(&stamp).map(|action| &**action)
    }

    pub fn retain(&mut self, keeps: impl Fn(ActionStamp, &Action) -> bool) {
        self.actions.retain(|stamp, action| keeps(*stamp, action));
    }

    pub fn push(&mut self, tick: u32, action: Action) -> ActionStamp {
        let stamp = self.stamp(tick);
        self.replace(stamp, Some(Arc::new(action)));
        stamp
    }

    /// Puts an action at a stamp, or with `None` empties it, and returns what was there.
    pub fn replace(
        &mut self,
        stamp: ActionStamp,
        action: Option<Arc<Action>>,
    ) -> Option<Arc<Action>> {
        if let Some(Action::NewKind { id, .. }) = action.as_deref() {
            self.next_kind = self.next_kind.max(id.next());
        }
        if let Some(ElementId(element_type, id)) = action.as_deref().and_then(Action::element) {
            let next = &mut self.next_elements[element_type as usize];
            *next = (id + 1).max(*next);
        }
        match action {
            Some(action) => self.actions.insert(stamp, action),
            None => self.actions.remove(&stamp),
        }
    }

    pub fn from(
        &self,
        stamp: ActionStamp,
    ) -> impl DoubleEndedIterator<Item = (ActionStamp, &Arc<Action>)> {
        self.actions
            .range(stamp..)
            .map(|(stamp, action)| (*stamp, action))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ActionStamp, &Arc<Action>)> {
        self.from(ActionStamp::default())
    }

    /// The ticks at which the keys or the pointer change, and what they change to.
    pub fn inputs(&self) -> impl Iterator<Item = (u32, Controls)> {
        self.iter().filter_map(|(stamp, action)| match **action {
            Action::Input(controls) => Some((stamp.tick, controls)),
            _ => None,
        })
    }

    pub fn last_at(&self, tick: u32) -> Option<(ActionStamp, &Arc<Action>)> {
        let at_tick = self
            .actions
            .range(ActionStamp::start_of(tick)..ActionStamp::start_of(tick + 1));
        at_tick.map(|(stamp, action)| (*stamp, action)).next_back()
    }

    /// The part that a run needs to go on from `due` to `tick`.
    pub fn excerpt(&self, due: ActionStamp, tick: u32) -> Self {
        let wanted = self.from(due).take_while(|(stamp, _)| stamp.tick <= tick);
        Self {
            actions: wanted
                .map(|(stamp, action)| (stamp, action.clone()))
                .collect(),
            due,
            ..*self
        }
    }

    /// The next action that is due by `tick`, which from then on counts as applied.
    pub fn take_due(&mut self, tick: u32) -> Option<Arc<Action>> {
        let next = self
            .from(self.due)
            .next()
            .filter(|(stamp, _)| stamp.tick <= tick);
        let next = next.map(|(stamp, action)| (stamp, action.clone()));
        self.due = match next {
            Some((stamp, _)) => ActionStamp {
                serial: stamp.serial + 1,
                ..stamp
            },
            None => self.due.max(ActionStamp::start_of(tick)),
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
