//! Starting again from tick 0 with the tuning kept. It reads no file, and gives the run that saving
//! the scene and opening it would give.

use std::sync::Arc;

use bevy::prelude::*;

use super::tuning::Bodies;
use super::{Run, Timeline};
use crate::analysis::search::Solution;
use crate::files::error::SceneError;
use crate::scene::layout::Layout;
use crate::scene::tuning::Tuning;
use crate::scene::write::{self, changes, room};
use crate::scene::{Recorded, SceneFile};
use crate::sim::replay::{Action, ActionLog, Place, Setup, Stage};

/// What to change besides, which cannot change in the middle of a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Restart {
    pub seed: Option<u64>,
    pub tick_rate: Option<f32>,
}

impl Timeline {
    /// It can be undone. Returns a warning for each spawn that the tuning has left no room.
    pub fn restart(
        &mut self,
        world: &mut World,
        restart: Restart,
    ) -> Result<Vec<String>, SceneError> {
        let (run, log, warnings) = self.restarted(world, restart)?;
        self.replace_run(world, run, log, "restart");
        Ok(warnings)
    }

    /// What a restart would begin from, with the scene's text as that would have it.
    pub fn restarted_setup(&self, world: &World) -> Result<(Setup, String), SceneError> {
        let (run, log, _) = self.restarted(world, Restart::default())?;
        Ok((Setup { log, ..run.setup }, run.template.text))
    }

    /// Restarts as a run in which this way has been played, to be watched, scrubbed and taken over.
    pub fn restart_along(&mut self, world: &mut World, way: &Solution) -> Result<(), SceneError> {
        let (run, log, _) = self.restarted(world, Restart::default())?;
        let log = way
            .applied_to(&Setup {
                log,
                ..run.setup.clone()
            })
            .log;
        self.replace_run(
            world,
            Run {
                recorded: None,
                end: way.ticks,
                ..run
            },
            log,
            "watch a way",
        );
        Ok(())
    }

    fn restarted(
        &self,
        world: &World,
        restart: Restart,
    ) -> Result<(Run, ActionLog, Vec<String>), SceneError> {
        let old = &self.run.setup;
        let (seed, tick_rate) = (
            restart.seed.unwrap_or(old.seed),
            restart.tick_rate.unwrap_or(old.tick_rate),
        );
        let is_unchanged = (seed, tick_rate) == (old.seed, old.tick_rate)
            && self.tuning_actions(world, Bodies::AsSaved).next().is_none();
        // Once it is tuned, a recording no longer ends as it was recorded.
        let recorded = self.run.recorded.map(|own| Recorded {
            hash: own.hash.filter(|_| is_unchanged),
            ..own
        });
        let mut warnings = Vec::new();
        let (run, log) = if self.has_latecomers() {
            let run = Run::new(
                Setup {
                    seed,
                    tick_rate,
                    ..old.clone()
                },
                recorded,
                self.run.template.clone(),
            );
            (
                Run {
                    quick_controls: self.run.quick_controls.clone(),
                    saved_serial: self.run.saved_serial,
                    kept_serial: self.run.kept_serial,
                    ..run
                },
                self.log_without_play(world),
            )
        } else {
            let tuning = Tuning {
                seed,
                tick_rate,
                ..self.tuning(world, Bodies::AsSaved)
            };
            let template = tuned_template(&self.run.template, &tuning, &mut warnings)?;
            let (setup, log) = (template.setup.clone(), template.setup.log.clone());
            (Run::new(setup, recorded, template), log)
        };
        Ok((run, log, warnings))
    }

    /// The scene's own actions, and the user's tuning at the ticks that it was made at.
    fn log_without_play(&self, world: &World) -> ActionLog {
        let (mut log, authored) = (world.resource::<ActionLog>().clone(), &self.run.setup.log);
        log.retain(|stamp, action| {
            stamp.serial < authored.next_serial() || self.is_kept(stamp, action, Bodies::AsSaved)
        });
        // Taking over the steering has removed these.
        for (stamp, input) in authored
            .iter()
            .filter(|(_, action)| matches!(***action, Action::Input(_)))
        {
            log.replace(stamp, Some(input.clone()));
        }
        log
    }
}

/// What reading `file` would give once this tuning is saved into it.
pub(super) fn tuned_template(
    file: &SceneFile,
    tuning: &Tuning,
    warnings: &mut Vec<String>,
) -> Result<SceneFile, SceneError> {
    let scene = &file.setup;
    let Layout { kinds, entries, .. } = Layout::of(scene, file.view.select, tuning);
    let (authored, arranged): (Vec<_>, Vec<_>) = entries
        .into_iter()
        .partition(|entry| entry.authored.is_some());
    let mut actions: Vec<(u32, Action)> = authored
        .into_iter()
        .map(|entry| (entry.tick, entry.action))
        .collect();
    let (mut stage, mut redraws_map) = (
        Stage {
            kinds,
            ..tuning.stage.clone()
        },
        file.redraws_map,
    );

    // Walls that cannot be drawn into the map are painted after the scene's own actions.
    let painted = std::mem::replace(&mut stage.arena.cells, Arc::clone(&scene.stage.arena.cells));
    for paint in changes::between_walls(&scene.painted_stage().arena.cells, &painted) {
        if file.redraws_map
            && !matches!(&paint, Action::Paint { cells, .. } if file.start_letter.is_some_and(|start| cells.contains(&start)))
        {
            stage.attempt(&paint);
        } else {
            actions.push((0, paint));
            redraws_map = false;
        }
    }
    actions.extend(arranged.into_iter().map(|entry| (entry.tick, entry.action)));
    actions.sort_by_cached_key(|(tick, _)| *tick);
    let (text, counts) = (write::tuning::tuned(file, tuning)?, spawned(&actions));
    make_room(&stage, &mut actions, warnings);
    // An emptied spawn renumbers the rest. That is rare enough to be worth reading the files for.
    if spawned(&actions) != counts
        && let Ok(read) = room::read_tuned(&text, &file.origin)
    {
        return Ok(read);
    }

    let mut log = ActionLog::default();
    for (tick, action) in actions {
        log.push(tick, action);
    }
    let quick_controls = tuning
        .quick_controls
        .as_ref()
        .map(|controls| controls.translated(&tuning.stage.kinds, &stage.kinds));
    let setup = Setup {
        seed: tuning.seed,
        tick_rate: tuning.tick_rate,
        stage,
        log,
    };
    Ok(SceneFile {
        text,
        setup,
        quick_controls,
        redraws_map,
        ..file.clone()
    })
}

fn spawned(actions: &[(u32, Action)]) -> u64 {
    actions
        .iter()
        .map(|(_, action)| {
            if let Action::Spawn(spawn) = action {
                spawn.count.into()
            } else {
                0
            }
        })
        .sum()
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
