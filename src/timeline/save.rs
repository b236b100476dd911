//! A run as text to keep: its tuning, or a recording of all of it.

use bevy::prelude::*;

use super::history::Change;
use super::tuning::Bodies;
use super::{Run, Timeline};
use crate::files::error::SceneError;
use crate::scene::write::{recording, room, tuning};
use crate::scene::{Recorded, SceneFile, read};
use crate::sim::replay::{Action, ActionLog, state_hash};
use crate::sim::tick::Clock;

/// A run that a restart has put aside. Undo would bring it back.
pub struct EarlierRun<'a> {
    run: &'a Run,
    log: &'a ActionLog,
}

impl EarlierRun<'_> {
    pub fn seconds(&self) -> f32 {
        self.run.end as f32 / self.run.setup.tick_rate
    }

    pub fn is_steered(&self) -> bool {
        self.run.is_steered(self.log)
    }

    pub fn recording(&self) -> Result<SceneFile, SceneError> {
        self.run.recording(self.log, self.run.end_hash)
    }
}

impl Run {
    fn is_steered(&self, log: &ActionLog) -> bool {
        let mut own = log
            .iter()
            .filter(|(stamp, _)| stamp.serial >= self.setup.log.next_serial());
        own.any(|(_, action)| matches!(&**action, Action::Input(controls) if controls.holds_any()))
    }

    fn recording(&self, log: &ActionLog, hash: Option<u64>) -> Result<SceneFile, SceneError> {
        read::scene(
            &self.recording_text(log, hash)?,
            self.template.origin.clone(),
        )
    }

    fn recording_text(&self, log: &ActionLog, hash: Option<u64>) -> Result<String, SceneError> {
        let opening = tuning::tuned(&self.template, &self.opening_tuning())?;
        let opening = room::read_tuned(&opening, &self.template.origin)?;
        let recorded = Recorded {
            ticks: self.end,
            hash,
        };
        recording::text(
            &opening,
            &self.setup,
            log,
            self.quick_controls.as_ref(),
            recorded,
        )
    }
}

impl Timeline {
    /// The scene's text with the tuning written in.
    pub fn tuned_text(&self, world: &World, bodies: Bodies) -> Result<String, SceneError> {
        if self.has_latecomers() && self.tuning_actions(world, bodies).next().is_some() {
            return self.run.recording_text(world.resource(), None);
        }
        tuning::tuned(&self.run.template, &self.tuning(world, bodies))
    }

    /// [`Self::tuned_text`], read back.
    pub fn tuned_scene(&self, world: &World, bodies: Bodies) -> Result<SceneFile, SceneError> {
        room::read_tuned(&self.tuned_text(world, bodies)?, &self.run.template.origin)
    }

    /// The same, for when its map or a sheet is gone and it cannot be read back.
    pub fn tuned_unread(&self, world: &World) -> Result<SceneFile, SceneError> {
        super::restart::tuned_template(
            &self.run.template,
            &self.tuning(world, Bodies::AsPlaced),
            &mut Vec::new(),
        )
    }

    /// From now on, a restart keeps the bodies that have been placed so far.
    pub fn note_saved(&mut self, world: &World) {
        self.run.saved_serial = world.resource::<ActionLog>().next_serial();
    }

    /// The whole run, up to the furthest tick played, wherever the user is now.
    pub fn recording(&self, world: &World) -> Result<SceneFile, SceneError> {
        let mut replay = self.preview(world, self.run.end, self.run.end).start();
        while replay.tick() < self.run.end && replay.overrun().is_none() {
            replay.step();
        }
        self.run.recording(
            world.resource(),
            replay.overrun().is_none().then(|| replay.hash()),
        )
    }

    /// Whether anybody has pressed a steering key in this run.
    pub fn is_steered(&self, world: &World) -> bool {
        self.run.is_steered(world.resource())
    }

    /// The last run that was steered before a restart put it aside, or failing that the last that ran at all.
    pub fn earlier_run(&self) -> Option<EarlierRun<'_>> {
        let mut runs = self
            .history
            .done
            .iter()
            .rev()
            .filter_map(|step| match &step.change {
                Change::Run { run, log, .. } if run.end > 0 => Some(EarlierRun { run, log }),
                _ => None,
            });
        runs.clone()
            .find(EarlierRun::is_steered)
            .or_else(|| runs.next())
    }

    /// What to tell the user if the world is at the end of an unchanged recording, and differs.
    pub fn replay_warning(&self, world: &World) -> Option<String> {
        let recorded = self
            .run
            .recorded
            .filter(|recorded| recorded.ticks == world.resource::<Clock>().tick)?;
        if !world
            .resource::<ActionLog>()
            .iter()
            .eq(self.run.setup.log.iter())
        {
            return None;
        }
        recorded.warning(state_hash(world))
    }
}
