//! A scene's actions, once the user has arranged its bodies. Saving and restarting both go by this.
//!
//! A body that has a spawn to itself is changed in that spawn. One of a crowd gets an action of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::prelude::*;

use super::tuning::{CastChange, Tuning};
use crate::sim::body::{KindId, Kinds};
use crate::sim::motion::Heading;
use crate::sim::replay::{Action, ActionStamp, NewValue, Owner, Place, Setup, Spawn, SpawnIds};
use crate::sim::terrain::Start;

pub struct Layout {
    /// The tuned kinds, with the ids that the scene's actions know them by.
    pub kinds: Kinds,
    /// In the order that they are applied in, within a tick.
    pub entries: Vec<LayoutEntry>,
    /// The first id and the count of each spawn whose tables are gone, with those of its bodies.
    pub dropped: BTreeMap<u32, u32>,
}

pub struct LayoutEntry {
    pub tick: u32,
    pub action: Action,
    /// Its place in the scene's log, if the scene has a table or a legend's entry for it.
    pub authored: Option<usize>,
}

impl LayoutEntry {
    pub fn spawn(&self) -> Option<&Spawn> {
        if let Action::Spawn(spawn) = &self.action {
            Some(spawn)
        } else {
            None
        }
    }

    fn spawn_mut(&mut self) -> Option<&mut Spawn> {
        if let Action::Spawn(spawn) = &mut self.action {
            Some(spawn)
        } else {
            None
        }
    }
}

impl Layout {
    /// `selected` is a body that the scene's view names.
    pub fn of(scene: &Setup, selected: Option<u32>, tuning: &Tuning) -> Self {
        let authored =
            |(place, (stamp, action)): (usize, (ActionStamp, &Arc<Action>))| LayoutEntry {
                tick: stamp.tick,
                action: Action::clone(action),
                authored: Some(place),
            };
        let entries = scene.log.iter().enumerate().map(authored).collect();
        let mut layout = Self {
            kinds: scene.stage.kinds.clone(),
            entries,
            dropped: default(),
        };
        layout.tune_kinds(tuning);
        let is_gone = |id| scene.stage.element(id).is_some() && tuning.stage.element(id).is_none();
        layout
            .entries
            .retain(|entry| !entry.action.element().is_some_and(is_gone));

        for change in &tuning.cast {
            if let CastChange::Arranged(action) = change
                && let Some(action) = layout.with_own_kinds(action, &tuning.stage.kinds)
            {
                layout.arrange(action, tuning.stage.arena.start);
            }
        }
        if !tuning.cast.is_empty() {
            layout.renumber(selected);
        }
        layout
    }

    fn tune_kinds(&mut self, tuning: &Tuning) {
        for change in &tuning.cast {
            match change {
                CastChange::Renamed { from, to } => {
                    if let Some(id) = self.kinds.id_of(from) {
                        _ = self.kinds.rename(id, to);
                    }
                }
                CastChange::Cleared(name) | CastChange::Removed(name) => {
                    let Some(id) = self.kinds.id_of(name) else {
                        continue;
                    };
                    self.drop_spawns(|spawn| spawn.kind == id);
                    if matches!(change, CastChange::Removed(_)) {
                        self.kinds.remove(id);
                        let names_it = |action: &Action| matches!(action, Action::Set(_, to) if *to == NewValue::Kind(id));
                        self.entries.retain(|entry| {
                            entry.action.owner() != Some(Owner::Kind(id))
                                && !names_it(&entry.action)
                        });
                    }
                }
                CastChange::Arranged(_) => {}
            }
        }
        for (_, tuned) in tuning.stage.kinds.iter() {
            self.kinds.put(tuned.clone());
        }
        self.kinds.forget_removed();
    }

    /// `None` if it names a kind that has gone since.
    fn with_own_kinds(&self, action: &Action, theirs: &Kinds) -> Option<Action> {
        let own = |kind: KindId| self.kinds.id_of(&theirs.get(kind).ok()?.name);
        Some(match *action {
            Action::Spawn(ref spawn) => Action::Spawn(Spawn {
                kind: own(spawn.kind)?,
                has_fixed_ids: false,
                ..spawn.clone()
            }),
            Action::Set(address, NewValue::Kind(kind)) => {
                Action::Set(address, NewValue::Kind(own(kind)?))
            }
            _ => action.clone(),
        })
    }

    /// Takes out these spawns, and the actions on their bodies. Returns all that it took.
    fn drop_spawns(&mut self, is_dropped: impl Fn(&Spawn) -> bool) -> Vec<LayoutEntry> {
        let mut taken: Vec<_> = self
            .entries
            .extract_if(.., |entry| entry.spawn().is_some_and(&is_dropped))
            .collect();
        let ids: BTreeMap<u32, u32> = taken
            .iter()
            .filter_map(LayoutEntry::spawn)
            .filter(|spawn| spawn.count > 0)
            .map(|spawn| (spawn.first_id, spawn.count))
            .collect();
        taken.extend(self.entries.extract_if(.., |entry| {
            entry.action.body().is_some_and(|id| is_among(&ids, id))
        }));
        self.dropped.extend(ids);
        taken
    }

    /// Gives tables of their own to the bodies of a kind that the legend spawns.
    fn take_from_legend(&mut self, kind: KindId) {
        for mut entry in self.drop_spawns(|spawn| spawn.is_from_map && spawn.kind == kind) {
            if let Some(spawn) = entry.spawn_mut() {
                spawn.is_from_map = false;
            }
            self.entries.push(LayoutEntry {
                authored: None,
                ..entry
            });
        }
    }

    fn arrange(&mut self, action: Action, start: Option<Start>) {
        let Some(id) = action.body() else {
            return self.entries.push(LayoutEntry {
                tick: 0,
                action,
                authored: None,
            });
        };
        let has_it =
            |entry: &LayoutEntry| entry.spawn().is_some_and(|spawn| spawn.ids().contains(&id));
        let Some((tick, spawn)) = self
            .entries
            .iter()
            .find(|entry| has_it(entry))
            .and_then(|entry| Some((entry.tick, entry.spawn()?.clone())))
        else {
            return;
        };
        if spawn.is_from_map {
            self.take_from_legend(spawn.kind);
        }
        let is_moved_later = |entry: &LayoutEntry| {
            entry.tick == tick && matches!(entry.action, Action::Move { body, .. } if body == id)
        };
        match action {
            Action::Remove(_) if spawn.count == 1 => {
                _ = self.drop_spawns(|own| own.ids() == spawn.ids())
            }
            Action::Move {
                at,
                velocity,
                heading,
                ..
            } if spawn.count == 1 && !self.entries.iter().any(is_moved_later) => {
                let own = self
                    .entries
                    .iter_mut()
                    .find(|entry| has_it(entry))
                    .and_then(LayoutEntry::spawn_mut);
                own.into_iter()
                    .for_each(|own| move_spawn(own, at, velocity, heading, start));
            }
            _ => {
                let is_removal = matches!(action, Action::Remove(_));
                let is_outdone = |earlier: &Action| {
                    action.overrides(earlier) || is_removal && earlier.body() == Some(id)
                };
                self.entries.retain(|entry| {
                    entry.authored.is_some() || entry.tick != tick || !is_outdone(&entry.action)
                });
                self.entries.push(LayoutEntry {
                    tick,
                    action,
                    authored: None,
                });
            }
        }
    }

    /// Gives the spawns the ids that reading the file will. Those whose ids matter ask for the ones that they
    /// have, unless they would get them anyway.
    fn renumber(&mut self, selected: Option<u32>) {
        self.entries.sort_by_cached_key(|entry| entry.tick);
        let named: BTreeSet<u32> = self
            .entries
            .iter()
            .filter_map(|entry| entry.action.body())
            .chain(selected)
            .collect();
        let matters = |spawn: &Spawn| {
            spawn.count > 0 && (spawn.is_random() || named.range(spawn.ids()).next().is_some())
        };
        // One is often enough to put the rest right. Each try costs a pass, so the last takes them all.
        for tries_left in (0..8).rev() {
            let is_upset = |&(place, first): &(usize, u32)| {
                self.entries[place]
                    .spawn()
                    .is_some_and(|spawn| spawn.first_id != first && matters(spawn))
            };
            let Some((upset, _)) = self.first_ids().into_iter().find(is_upset) else {
                break;
            };
            let mut legend_kinds = BTreeSet::new();
            for (place, spawn) in self
                .entries
                .iter_mut()
                .enumerate()
                .filter_map(|(place, entry)| Some((place, entry.spawn_mut()?)))
            {
                spawn.has_fixed_ids |= place == upset || tries_left == 0 && matters(spawn);
                legend_kinds
                    .extend((spawn.has_fixed_ids && spawn.is_from_map).then_some(spawn.kind));
            }
            legend_kinds
                .into_iter()
                .for_each(|kind| self.take_from_legend(kind));
            self.entries.sort_by_cached_key(|entry| entry.tick);
        }
        for (place, first) in self.first_ids() {
            self.entries[place]
                .spawn_mut()
                .into_iter()
                .for_each(|spawn| spawn.first_id = first);
        }
    }

    /// The place and the first id of each spawn that takes whatever ids come next.
    fn first_ids(&self) -> Vec<(usize, u32)> {
        let spawns = self
            .entries
            .iter()
            .enumerate()
            .filter_map(|(place, entry)| Some((place, entry.spawn()?)));
        let (fixed, mut free): (Vec<_>, Vec<_>) =
            spawns.partition(|(_, spawn)| spawn.has_fixed_ids);
        free.sort_by_cached_key(|(_, spawn)| spawn.is_from_map);
        let mut ids = SpawnIds::default();
        for (_, spawn) in fixed {
            // They come from one run, so they do not overlap.
            _ = ids.reserve(spawn.ids());
        }
        free.into_iter()
            .map(|(place, spawn)| (place, ids.take(spawn.count)))
            .collect()
    }
}

/// Whether an id is in one of some runs, each given by its first id and its count.
pub fn is_among(runs: &BTreeMap<u32, u32>, id: u32) -> bool {
    runs.range(..=id)
        .next_back()
        .is_some_and(|(first, count)| id - first < *count)
}

fn move_spawn(
    spawn: &mut Spawn,
    at: Option<Vec2>,
    velocity: Option<Vec2>,
    heading: Option<f32>,
    start: Option<Start>,
) {
    if let Some(at) = at {
        let marked = start
            .filter(|_| spawn.place == Place::Start && spawn.velocity.is_none())
            .and_then(|start| start.heading);
        spawn.heading = spawn
            .heading
            .or(marked.filter(|degrees| *degrees != 0.0).map(Vec2::splat));
        (spawn.place, spawn.grid) = (Place::At(at), None);
    }
    spawn.heading = heading.map(Vec2::splat).or(spawn.heading);
    let Some(velocity) = velocity else { return };
    // A launch that was typed as a speed and an angle is saved as those.
    let speed: f32 = format!("{:.5e}", velocity.length())
        .parse()
        .unwrap_or_default();
    let is_polar = speed == 0.0
        || heading.is_some_and(|degrees| {
            (Heading::new(degrees).direction() * speed).distance(velocity) < 1e-4 * speed
        });
    (spawn.speed, spawn.velocity) = if is_polar {
        (Vec2::splat(speed), None)
    } else {
        (Vec2::ZERO, Some(velocity))
    };
}
