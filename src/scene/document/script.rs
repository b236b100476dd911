//! A script: spawns, timed actions and keys, in the order that they happen.

use std::sync::Arc;

use crate::sim::body::{Controls, Kinds};
use crate::sim::replay::{Action, ActionLog, Owner, Spawn, SpawnIds};

/// One table of a scene's text, such as its third `[[spawn]]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableId {
    pub array: &'static str,
    pub index: usize,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub tick: u32,
    pub action: Arc<Action>,
    /// The table that it was read from, which Save updates in place. A new entry has none, and nor
    /// has a spawn that the legend makes.
    pub table: Option<TableId>,
}

impl Entry {
    pub fn new(tick: u32, action: Action) -> Self {
        Self {
            tick,
            action: Arc::new(action),
            table: None,
        }
    }

    pub fn spawn(&self) -> Option<&Spawn> {
        match &*self.action {
            Action::Spawn(spawn) => Some(spawn),
            _ => None,
        }
    }

    pub fn spawn_mut(&mut self) -> Option<&mut Spawn> {
        match Arc::make_mut(&mut self.action) {
            Action::Spawn(spawn) => Some(spawn),
            _ => None,
        }
    }

    pub fn is_from_map(&self) -> bool {
        self.spawn().is_some_and(|spawn| spawn.is_from_map)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// In order of tick. Within a tick the legend's spawns come first, then the entries that have
    /// tables, and then new ones. A saved file is read in that same order.
    entries: Arc<Vec<Entry>>,
    /// The ticks at which the keys or the pointer change.
    pub inputs: Arc<[(u32, Controls)]>,
}

impl Script {
    pub fn new(entries: Vec<Entry>, inputs: Vec<(u32, Controls)>) -> Self {
        Self {
            entries: entries.into(),
            inputs: inputs.into(),
        }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Entry> {
        self.entries.iter()
    }

    pub fn spawns(&self) -> impl Iterator<Item = &Spawn> {
        self.iter().filter_map(Entry::spawn)
    }

    pub fn entries_mut(&mut self) -> &mut Vec<Entry> {
        Arc::make_mut(&mut self.entries)
    }

    /// Adds an entry after all the others of its tick.
    pub fn push(&mut self, entry: Entry) {
        let index = self
            .entries
            .partition_point(|other| other.tick <= entry.tick);
        self.entries_mut().insert(index, entry);
    }

    /// Takes out the entries that match, and returns them.
    pub fn remove(&mut self, matches: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        // Most edits remove nothing, and then the entries stay shared with the undo stack.
        if !self.iter().any(&matches) {
            return Vec::new();
        }
        self.entries_mut()
            .extract_if(.., |entry| matches(entry))
            .collect()
    }

    pub fn push_to(&self, log: &mut ActionLog) {
        for entry in self.iter() {
            let stamp = log.stamp(entry.tick);
            log.replace(stamp, Some(entry.action.clone()));
        }
        for &(tick, controls) in self.inputs.iter() {
            log.push(tick, Action::Input(controls));
        }
    }

    /// The index of each spawn that asks for no ids of its own, with the first id that reading the
    /// file would give it.
    pub fn default_first_ids(&self) -> Vec<(usize, u32)> {
        let mut ids = SpawnIds::default();
        let mut free = Vec::new();
        for (index, entry) in self.iter().enumerate() {
            match entry.spawn() {
                // These ids were all in use in one run, so they cannot overlap.
                Some(spawn) if spawn.has_fixed_ids => _ = ids.reserve(spawn.ids()),
                Some(spawn) => free.push((index, spawn)),
                None => {}
            }
        }
        free.sort_by_cached_key(|(_, spawn)| spawn.is_from_map);
        free.into_iter()
            .map(|(index, spawn)| (index, ids.take(spawn.count)))
            .collect()
    }
}

/// Makes in `kinds` the change that an action makes to the kinds' names, if it makes any.
pub fn follow_names(kinds: &mut Kinds, action: &Action) {
    match action {
        Action::NewKind { id, name, .. } => _ = kinds.add(*id, name, None),
        Action::RenameKind { kind, to } => _ = kinds.rename(*kind, to),
        Action::Remove(Owner::Kind(kind)) => kinds.remove(*kind),
        _ => {}
    }
}

/// `kinds` and those that the entries add, each under its first name. A `[panel]` can name these.
pub fn all_kinds<'a>(kinds: &Kinds, entries: impl IntoIterator<Item = &'a Entry>) -> Kinds {
    let mut all = kinds.clone();
    for entry in entries {
        if matches!(*entry.action, Action::NewKind { .. }) {
            follow_names(&mut all, &entry.action);
        }
    }
    all
}
