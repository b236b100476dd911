//! Making an edited document consistent, before it is run or written.
//!
//! This waits for a restart or a save, so that a slider which passes through a huge radius on its
//! way to a small one moves no spawn.

use std::collections::BTreeSet;

use super::Document;
use super::script::{Entry, Script, all_kinds};
use crate::files::error::SceneError;
use crate::sim::body::{Controls, KindId};
use crate::sim::replay::{Action, Place, Spawn, Stage};

/// How many spawns are given a `first_id` one at a time, before all the rest are at once.
const SINGLE_PINS: usize = 7;

impl Document {
    /// Afterwards the document is just what its saved file would be read as. Returns a warning for
    /// each spawn or painted wall that no longer fits.
    pub fn settle(&mut self) -> Vec<String> {
        self.kinds.forget_removed();
        let mut warnings = self.make_room();
        warnings.extend(self.remove_failing());
        self.renumber();
        if let Some(controls) = &mut self.quick_controls {
            *controls = controls.among(&all_kinds(&self.kinds, self.level.script.iter()));
        }
        warnings
    }

    /// Refuses an arena that has no room for what the script puts in it.
    pub fn check_script(&self) -> Result<(), SceneError> {
        let mut stage = self.stage();
        for entry in self
            .level
            .script
            .iter()
            .filter(|entry| !entry.is_from_map())
        {
            stage
                .perform(&entry.action)
                .map_err(|error| SceneError::new("", error))?;
        }
        Ok(())
    }

    /// An action that fails does nothing in a run, and a file that held it would be refused. Most
    /// are about something that the user has removed, and need no warning.
    fn remove_failing(&mut self) -> Option<String> {
        let mut checker = Checker::new(self.stage());
        let entries = self.level.script.entries_mut();
        let failed: Vec<Entry> = entries
            .extract_if(.., |entry| !checker.accepts(entry))
            .collect();
        let is_paint = |entry: &Entry| matches!(*entry.action, Action::Paint { .. });
        let warning = "Some painted walls lie outside this map, so they have been left out.";
        failed.iter().any(is_paint).then(|| warning.to_owned())
    }

    /// A spawn that has no room goes anywhere free instead, or failing that is emptied.
    fn make_room(&mut self) -> Vec<String> {
        let mut stage = self.stage();
        let mut warnings = Vec::new();
        let mut emptied = Vec::new();
        for entry in self.level.script.entries_mut() {
            if entry.spawn().is_none() {
                stage.attempt(&entry.action);
            }
            while let Some(kind) = entry
                .spawn()
                .and_then(|spawn| kind_without_room(spawn, &stage))
                && let Some(spawn) = entry.spawn_mut()
            {
                let outcome = if spawn.place == Place::Anywhere {
                    emptied.push(spawn.ids());
                    spawn.count = 0;
                    "has a count of 0"
                } else {
                    spawn.place = Place::Anywhere;
                    spawn.grid = None;
                    "goes anywhere free"
                };
                let name = stage.kinds.name_of(kind);
                warnings.push(format!(
                    "The spawn of `{name}` has no room left, so it now {outcome}."
                ));
            }
        }
        let is_gone = |body: u32| emptied.iter().any(|ids| ids.contains(&body));
        self.level
            .script
            .remove(|entry| entry.action.body().is_some_and(is_gone));
        warnings
    }

    /// Gives the spawns the ids that reading the file will. A spawn whose ids matter asks for the
    /// ones that it has, unless it would get them anyway.
    fn renumber(&mut self) {
        let named = self
            .level
            .script
            .iter()
            .filter_map(|entry| entry.action.body());
        let named: BTreeSet<u32> = named.chain(self.view.select).collect();
        let ids_matter = |spawn: &Spawn| {
            spawn.count > 0 && (spawn.is_random() || named.range(spawn.ids()).next().is_some())
        };
        // Pinning one spawn often puts the rest right, which keeps `first_id` out of most files.
        for round in 0..=SINGLE_PINS {
            let script = &mut self.level.script;
            let default_ids = script.default_first_ids();
            let entries = script.entries_mut();
            let would_shift = |&(index, first_id): &(usize, u32)| {
                entries[index]
                    .spawn()
                    .is_some_and(|spawn| spawn.first_id != first_id && ids_matter(spawn))
            };
            let Some((shifted, _)) = default_ids.into_iter().find(would_shift) else {
                break;
            };
            let pinned = if round < SINGLE_PINS {
                shifted..shifted + 1
            } else {
                0..entries.len()
            };
            let mut legend_kinds = BTreeSet::new();
            for spawn in entries[pinned].iter_mut().filter_map(Entry::spawn_mut) {
                spawn.has_fixed_ids |= ids_matter(spawn);
                if spawn.has_fixed_ids && spawn.is_from_map {
                    legend_kinds.insert(spawn.kind);
                }
            }
            for kind in legend_kinds {
                self.take_from_legend(kind);
            }
        }
        self.give_default_ids();
    }

    pub(super) fn give_default_ids(&mut self) {
        for (index, first_id) in self.level.script.default_first_ids() {
            if let Some(spawn) = self.level.script.entries_mut()[index].spawn_mut() {
                spawn.first_id = first_id;
            }
        }
    }

    /// Makes this the start of a recording. `logged` is a run's log, in which the entries of this
    /// script are marked `true`. Returns the run's own part. Every body keeps its id.
    pub fn split_recording(
        &mut self,
        mut logged: Vec<(Entry, bool)>,
        inputs: Vec<(u32, Controls)>,
    ) -> Script {
        let mut checker = Checker::new(self.stage());
        let failed: Vec<_> = logged
            .extract_if(.., |(entry, _)| !checker.accepts(entry))
            .collect();
        // Without one spawn the rest would be numbered anew, so all are then written with their
        // ids.
        let rewrites_all = failed
            .iter()
            .any(|(entry, _)| entry.table.is_some() && entry.spawn().is_some());
        let mut own = Vec::new();
        let mut played = Vec::new();
        for (mut entry, is_own) in logged {
            if rewrites_all {
                entry.table = None;
            }
            let needs_ids = rewrites_all || !is_own && entry.table.is_none();
            if needs_ids && let Some(spawn) = entry.spawn_mut() {
                spawn.has_fixed_ids = true;
                if std::mem::take(&mut spawn.is_from_map) {
                    self.stop_legend_spawning(spawn.kind);
                }
            }
            if is_own {
                own.push(entry);
            } else {
                played.push(entry);
            }
        }
        self.level.script = Script::new(own, Vec::new());
        Script::new(played, inputs)
    }
}

fn kind_without_room(spawn: &Spawn, stage: &Stage) -> Option<KindId> {
    let kind = stage.kinds.get(spawn.kind).ok()?;
    (!spawn.is_from_map && spawn.check_room(&stage.arena, kind).is_err()).then_some(spawn.kind)
}

/// Tries a script's actions in turn, as reading a file does.
struct Checker {
    stage: Stage,
    /// One more than the highest id that has been spawned so far.
    next_id: u32,
}

impl Checker {
    fn new(stage: Stage) -> Self {
        Self { stage, next_id: 0 }
    }

    fn accepts(&mut self, entry: &Entry) -> bool {
        let has_body = entry.action.body().is_none_or(|id| id < self.next_id);
        let works = has_body && (entry.is_from_map() || self.stage.attempt(&entry.action));
        if works && let Some(spawn) = entry.spawn() {
            self.next_id = self.next_id.max(spawn.ids().end);
        }
        works
    }
}
