//! Starting again from tick 0 with the tuning kept. It reads no file, and gives the run that saving
//! the scene and opening it would give.

use std::sync::Arc;

use bevy::prelude::*;

use super::tuning::Bodies;
use super::{Run, Timeline};
use crate::scene::tuning::{CastChange, Tuning};
use crate::scene::write::{changes, room};
use crate::scene::{Recorded, SceneFile};
use crate::sim::actions::{Action, ActionLog, NewValue, Owner, Place, Setup, Spawn, SpawnIds, Stage};
use crate::sim::body::Kinds;

/// What to change besides, which cannot change in the middle of a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Restart {
    pub seed: Option<u64>,
    pub tick_rate: Option<f32>,
}

impl Timeline {
    /// It can be undone. Returns a warning for each spawn that the tuning has left no room.
    pub fn restart(&mut self, world: &mut World, restart: Restart) -> Vec<String> {
        let old = &self.run.setup;
        let (seed, tick_rate) =
            (restart.seed.unwrap_or(old.seed), restart.tick_rate.unwrap_or(old.tick_rate));
        let is_unchanged = (seed, tick_rate) == (old.seed, old.tick_rate)
            && self.tuning_actions(world, Bodies::AsSaved).next().is_none();
        // Once it is tuned, a recording no longer ends as it was recorded.
        let recorded =
            self.run.recorded.map(|own| Recorded { hash: own.hash.filter(|_| is_unchanged), ..own });
        let (template, mut warnings) = (self.run.template.clone(), Vec::new());

        let (run, log) = if self.has_latecomers() {
            let run = Run::new(Setup { seed, tick_rate, ..old.clone() }, recorded, template);
            (Run { saved_serial: self.run.saved_serial, ..run }, self.log_without_play(world))
        } else {
            let tuning = Tuning { seed, tick_rate, ..self.tuning(world, Bodies::AsSaved) };
            let setup = tuned_setup(&template, &tuning, &mut warnings);
            let log = setup.log.clone();
            (Run { carried: tuning.cast, ..Run::new(setup, recorded, template) }, log)
        };
        self.replace_run(world, run, log, "restart");
        warnings
    }

    /// The scene's own actions, and the user's tuning at the ticks that it was made at.
    fn log_without_play(&self, world: &World) -> ActionLog {
        let (mut log, authored) = (world.resource::<ActionLog>().clone(), &self.run.setup.log);
        log.retain(|stamp, action| {
            stamp.serial < authored.next_serial() || self.is_kept(stamp, action, Bodies::AsSaved)
        });
        // Taking over the steering has removed these.
        for (stamp, input) in authored.iter().filter(|(_, action)| matches!(***action, Action::Input(_))) {
            log.replace(stamp, Some(input.clone()));
        }
        log
    }
}

/// `scene` with this tuning. Its kinds keep the ids that the scene's actions know them by.
fn tuned_setup(file: &SceneFile, tuning: &Tuning, warnings: &mut Vec<String>) -> Setup {
    let scene = &file.setup;
    let mut actions: Vec<(u32, Action)> =
        scene.log.iter().map(|(stamp, own)| (stamp.tick, Action::clone(own))).collect();
    let kinds = tuned_kinds(&scene.stage.kinds, tuning, &mut actions);
    let mut stage = Stage { kinds, ..tuning.stage.clone() };

    // Walls that cannot be drawn into the map are painted after the scene's own actions.
    let painted = std::mem::replace(&mut stage.arena.cells, Arc::clone(&scene.stage.arena.cells));
    let start = stage.arena.start.map(|start| stage.arena.cell_at(start.position).as_uvec2());
    for paint in changes::between_walls(&scene.painted_stage().arena.cells, &painted) {
        let covers_start =
            matches!(&paint, Action::Paint { cells, .. } if cells.iter().any(|cell| Some(*cell) == start));
        if file.redraws_map && !covers_start {
            stage.attempt(&paint);
        } else {
            actions.push((0, paint));
        }
    }
    for (name, spawn) in tuning.added_spawns() {
        if let Some(kind) = stage.kinds.id_of(name) {
            actions.push((0, Action::Spawn(Spawn { kind, has_fixed_ids: false, ..spawn.clone() })));
        }
    }
    actions.sort_by_key(|(tick, _)| *tick);
    make_room(&stage, &mut actions, warnings);
    renumber(&mut actions);

    let mut log = ActionLog::default();
    for (tick, action) in actions {
        log.push(tick, action);
    }
    Setup { seed: tuning.seed, tick_rate: tuning.tick_rate, stage, log }
}

/// Also drops the actions of the kinds that are gone, and the spawns of those that were cleared.
fn tuned_kinds(scene: &Kinds, tuning: &Tuning, actions: &mut Vec<(u32, Action)>) -> Kinds {
    let mut kinds = scene.clone();
    for change in &tuning.cast {
        match change {
            CastChange::Renamed { from, to } => {
                if let Some(kind) = kinds.id_of(from).and_then(|id| kinds.get_mut(id).ok()) {
                    kind.name = to.clone();
                }
            }
            CastChange::Cleared(name) => {
                let cleared = kinds.id_of(name);
                actions
                    .retain(|(_, own)| !matches!(own, Action::Spawn(spawn) if Some(spawn.kind) == cleared));
            }
            CastChange::Removed(name) => {
                if let Some(id) = kinds.id_of(name) {
                    kinds.remove(id);
                    actions.retain(|(_, own)| {
                        own.owner() != Some(Owner::Kind(id))
                            && !matches!(own, Action::Set(_, to) if *to == NewValue::Kind(id))
                    });
                }
            }
            CastChange::Spawned(..) => {}
        }
    }
    for (_, tuned) in tuning.stage.kinds.iter() {
        kinds.put(tuned.clone());
    }
    kinds.forget_removed();
    kinds
}

/// A spawn that has no room goes anywhere free instead, or failing that is emptied.
fn make_room(stage: &Stage, actions: &mut [(u32, Action)], warnings: &mut Vec<String>) {
    let mut stage = stage.clone();
    for (_, action) in actions {
        let Action::Spawn(spawn) = action else {
            stage.attempt(action);
            continue;
        };
        while let Ok(kind) = stage.kinds.get(spawn.kind)
            && !spawn.is_from_map
            && spawn.check_room(&stage.arena, kind).is_err()
        {
            let had_place = spawn.place != Place::Anywhere;
            warnings.push(room::warning(&kind.name, had_place));
            (spawn.place, spawn.grid) = (Place::Anywhere, None);
            if !had_place {
                spawn.count = 0;
            }
        }
    }
}

fn renumber(actions: &mut [(u32, Action)]) {
    let spawns = actions.iter_mut().filter_map(|(_, action)| match action {
        Action::Spawn(spawn) => Some(spawn),
        _ => None,
    });
    let (fixed, mut free): (Vec<_>, Vec<_>) = spawns.partition(|spawn| spawn.has_fixed_ids);
    free.sort_by_key(|spawn| spawn.is_from_map);
    let mut ids = SpawnIds::default();
    for spawn in fixed {
        // Reading the scene has shown that they do not overlap.
        _ = ids.reserve(spawn.first_id..spawn.first_id + spawn.count);
    }
    for spawn in free {
        spawn.first_id = ids.take(spawn.count);
    }
}
