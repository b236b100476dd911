//! Adding, arranging and removing the bodies that a level starts with.
//!
//! A body that was placed singly is changed in its own spawn. A body of a crowd gets an action.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::Document;
use super::script::Entry;
use crate::import::roles::{Block, Meaning};
use crate::sim::body::KindId;
use crate::sim::limits::MAX_BODIES;
use crate::sim::motion::Heading;
use crate::sim::replay::{Action, ActionError, Place, Spawn};
use crate::sim::steering::Patrol;
use crate::sim::terrain::Start;

impl Document {
    /// The bodies are there from tick 0, or from the tick at which the script adds their kind.
    pub(super) fn add_spawn(&mut self, spawn: &Spawn) -> Result<(), ActionError> {
        let script = &mut self.level.script;
        let count: u64 = script
            .spawns()
            .chain([spawn])
            .map(|spawn| u64::from(spawn.count))
            .sum();
        if count > MAX_BODIES.into() {
            return Err(ActionError::TooManyBodies);
        }
        let adds_kind = |entry: &&Entry| matches!(*entry.action, Action::NewKind { id, .. } if id == spawn.kind);
        let tick = match script.iter().find(adds_kind) {
            Some(entry) => entry.tick,
            None => self.kinds.get(spawn.kind).map(|_| 0)?,
        };
        let spawn = Spawn {
            has_fixed_ids: false,
            ..spawn.clone()
        };
        script.push(Entry::new(tick, Action::Spawn(spawn)));
        Ok(())
    }

    pub(super) fn clear_kind(&mut self, kind: KindId) {
        self.remove_spawns(|spawn| spawn.kind == kind);
        self.stop_legend_spawning(kind);
    }

    /// Takes out these spawns and the actions on their bodies, and returns all that it took.
    fn remove_spawns(&mut self, matches: impl Fn(&Spawn) -> bool) -> Vec<Entry> {
        let script = &mut self.level.script;
        let mut removed = script.remove(|entry| entry.spawn().is_some_and(&matches));
        let spawns = removed
            .iter()
            .filter_map(Entry::spawn)
            .filter(|spawn| spawn.count > 0);
        let counts: BTreeMap<u32, u32> =
            spawns.map(|spawn| (spawn.first_id, spawn.count)).collect();
        let is_removed = |id: u32| {
            let nearest = counts.range(..=id).next_back();
            nearest.is_some_and(|(first, count)| id - first < *count)
        };
        removed.extend(script.remove(|entry| entry.action.body().is_some_and(is_removed)));
        removed
    }

    /// Gives spawns of their own to the bodies of a kind that the legend spawns.
    pub(super) fn take_from_legend(&mut self, kind: KindId) {
        let patrols = self
            .kinds
            .get(kind)
            .is_ok_and(|kind| kind.get::<Patrol>().is_some());
        for mut entry in self.remove_spawns(|spawn| spawn.is_from_map && spawn.kind == kind) {
            if let Some(spawn) = entry.spawn_mut() {
                spawn.is_from_map = false;
                spawn.route.take_if(|_| !patrols);
            }
            entry.table = None;
            self.level.script.push(entry);
        }
        self.stop_legend_spawning(kind);
    }

    /// In a game, the other levels keep their bodies of this kind.
    pub(super) fn stop_legend_spawning(&mut self, kind: KindId) {
        let (spawning, nothing) = (
            Meaning::Spawn(self.kinds.name_of(kind)),
            self.without_body(),
        );
        self.change_legend_here(|meaning| (*meaning == spawning).then(|| nothing.clone()));
    }

    /// What a legend's entry means once it spawns nothing. A tile must not turn into scenery.
    pub(super) fn without_body(&self) -> Meaning {
        Meaning::Block(if self.game.maps.has_layers() {
            Block::Hidden
        } else {
            Block::Floor
        })
    }

    pub(super) fn replace_in_legend(&mut self, old: &Meaning, new: &Meaning) {
        let entries = self
            .legend
            .values_mut()
            .chain(self.level.legend.values_mut());
        for entry in entries.filter(|entry| entry.meaning == *old) {
            entry.meaning = new.clone();
        }
    }

    pub(super) fn change_body(&mut self, body: u32, action: &Action) -> Result<(), ActionError> {
        let spawns_it = |entry: &Entry| {
            entry
                .spawn()
                .is_some_and(|spawn| spawn.ids().contains(&body))
        };
        let found = self
            .level
            .script
            .iter()
            .find(|entry| spawns_it(entry))
            .cloned();
        let (tick, spawn) = found
            .as_ref()
            .and_then(|entry| Some((entry.tick, entry.spawn()?)))
            .ok_or(ActionError::NoBody(body))?;
        if spawn.is_from_map {
            self.take_from_legend(spawn.kind);
        }

        let script = &mut self.level.script;
        let is_moved_by_action = script.iter().any(|entry| {
            entry.tick == tick
                && matches!(*entry.action, Action::Move { body: moved, .. } if moved == body)
        });
        match *action {
            Action::Remove(_) if spawn.count == 1 => {
                self.remove_spawns(|other| other.ids() == spawn.ids());
            }
            Action::Move {
                at,
                velocity,
                heading,
                ..
            } if spawn.count == 1 && !is_moved_by_action => {
                // Every level shares this spawn, so it is this level's start that moves.
                let moves_start = self.game.has_levels && spawn.place == Place::Start;
                let entry = script
                    .entries_mut()
                    .iter_mut()
                    .find(|entry| spawns_it(entry));
                if let Some(spawn) = entry.and_then(Entry::spawn_mut) {
                    if let Some(at) = at.filter(|_| !moves_start) {
                        place(spawn, at, self.level.arena.start);
                    }
                    launch(spawn, velocity, heading);
                }
                if let Some(at) = at.filter(|_| moves_start) {
                    self.set_start(at);
                }
            }
            _ => {
                let is_removal = matches!(action, Action::Remove(_));
                script.remove(|earlier| {
                    let is_pointless = is_removal && earlier.action.body() == Some(body);
                    earlier.tick == tick && (is_pointless || action.overrides(&earlier.action))
                });
                script.push(Entry::new(tick, action.clone()));
            }
        }
        Ok(())
    }
}

fn place(spawn: &mut Spawn, at: Vec2, start: Option<Start>) {
    // A body that leaves the map's start goes on facing the way that the start faces.
    if spawn.place == Place::Start && spawn.velocity.is_none() && spawn.heading.is_none() {
        let marked = start.and_then(|start| start.heading);
        spawn.heading = marked.filter(|degrees| *degrees != 0.0).map(Vec2::splat);
    }
    spawn.place = Place::At(at);
    spawn.grid = None;
}

fn launch(spawn: &mut Spawn, velocity: Option<Vec2>, heading: Option<f32>) {
    spawn.heading = heading.map(Vec2::splat).or(spawn.heading);
    let Some(velocity) = velocity else {
        return;
    };
    // A launch that was typed as a speed and an angle is kept as those, to six digits.
    let speed: f32 = format!("{:.5e}", velocity.length())
        .parse()
        .unwrap_or_default();
    let is_along = |degrees: f32| {
        (Heading::new(degrees).direction() * speed).distance(velocity) < 1e-4 * speed
    };
    if speed == 0.0 || heading.is_some_and(is_along) {
        spawn.speed = Vec2::splat(speed);
        spawn.velocity = None;
    } else {
        spawn.speed = Vec2::ZERO;
        spawn.velocity = Some(velocity);
    }
}
