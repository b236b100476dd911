//! A run as a scene with a recording, to save or to share.

use bevy::prelude::*;

use super::Timeline;
use super::history::Change;
use super::run::Run;
use crate::scene::document::Document;
use crate::scene::document::script::Entry;
use crate::scene::{Recording, SceneFile};
use crate::sim::replay::{Action, ActionLog, state_hash};
use crate::sim::tick::Clock;

/// A run with its log: the current one, or one that a restart has put aside.
pub struct LoggedRun<'a> {
    run: &'a Run,
    log: &'a ActionLog,
    /// As it is now.
    document: &'a Document,
}

impl LoggedRun<'_> {
    pub fn seconds(&self) -> f32 {
        self.run.seconds()
    }

    /// Whether anybody has pressed a steering key in this run.
    pub fn is_steered(&self) -> bool {
        let mut users = self
            .log
            .iter()
            .filter(|(stamp, _)| self.run.is_users(*stamp));
        users
            .any(|(_, action)| matches!(&**action, Action::Input(controls) if controls.holds_any()))
    }

    /// It has a hash only if the run was at its end when it was put aside.
    pub fn recording(&self) -> SceneFile {
        self.recording_with(self.run.end_hash)
    }

    fn recording_with(&self, hash: Option<u64>) -> SceneFile {
        let start = &self.run.start;
        // The log's first serials went to these entries, except for those of the document's keys.
        let script = &start.document.level.script;
        let own_count = script.iter().len();
        let mut tables: Vec<_> = start.entries().map(|entry| entry.table).collect();
        tables.splice(own_count..own_count, script.inputs.iter().map(|_| None));

        let mut logged = Vec::new();
        for (stamp, action) in self
            .log
            .iter()
            .filter(|(_, action)| !matches!(***action, Action::Input(_)))
        {
            let serial = stamp.serial as usize;
            let table = tables.get(serial).copied().flatten();
            logged.push((
                Entry {
                    tick: stamp.tick,
                    action: action.clone(),
                    table,
                },
                serial < own_count,
            ));
        }
        let mut scene = start.clone();
        let document = &mut scene.document;
        let played = document.split_recording(logged, self.log.inputs().collect());
        // These change nothing in a run, so the recording has them as they are now.
        document.settings.title = self.document.settings.title.clone();
        document.settings.about = self.document.settings.about.clone();
        document.view = self.document.view.clone();
        document.quick_controls = self.document.quick_controls.clone();
        scene.recording = Some(Recording {
            ticks: self.run.end,
            hash,
            played,
        });
        scene
    }
}

impl Timeline {
    pub fn current_run<'a>(&'a self, world: &'a World) -> LoggedRun<'a> {
        LoggedRun {
            run: &self.run,
            log: world.resource(),
            document: self.document(),
        }
    }

    /// The last run that was steered before a restart put it aside, or else the last that ran at
    /// all.
    pub fn earlier_run(&self) -> Option<LoggedRun<'_>> {
        let changes = self
            .history
            .done
            .iter()
            .rev()
            .flat_map(|step| &step.changes);
        let mut runs = changes.filter_map(|change| match change {
            Change::Run { run, log, .. } if run.end > 0 => Some(LoggedRun {
                run,
                log,
                document: self.document(),
            }),
            _ => None,
        });
        runs.clone()
            .find(LoggedRun::is_steered)
            .or_else(|| runs.next())
    }

    /// The whole run, up to the furthest tick played, wherever the user is now.
    pub fn recording(&self, world: &World) -> SceneFile {
        let mut replay = self.preview(world, self.run.end, self.run.end).start();
        while replay.tick() < self.run.end && replay.overrun().is_none() {
            replay.step();
        }
        let hash = replay.overrun().is_none().then(|| replay.hash());
        self.current_run(world).recording_with(hash)
    }

    /// The last tick of the recording that this run replays, until the user takes over.
    pub fn recorded_end(&self, world: &World) -> Option<u32> {
        let ticks = self.run.start.recording.as_ref()?.ticks;
        (ticks > 0 && !self.current_run(world).is_steered()).then_some(ticks)
    }

    /// What to tell the user if the world is at the end of an unchanged recording, and differs.
    pub fn replay_warning(&self, world: &World) -> Option<String> {
        let recording = self.run.start.recording.as_ref()?;
        let is_at_end = recording.ticks == world.resource::<Clock>().tick;
        if !is_at_end
            || !world
                .resource::<ActionLog>()
                .iter()
                .eq(self.run.setup.log.iter())
        {
            return None;
        }
        recording.warning(state_hash(world))
    }
}
