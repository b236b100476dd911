//! A run as text to keep: its tuning, or a recording of all of it.

use bevy::prelude::*;

use super::Timeline;
use super::tuning::Bodies;
use crate::scene::error::SceneError;
use crate::scene::write::{recording, room, tuning};
use crate::scene::{Recorded, SceneFile, read};
use crate::sim::actions::ActionLog;
use crate::sim::actions::state_hash;
use crate::sim::tick::Clock;

impl Timeline {
    /// The scene's text with the tuning written in.
    pub fn tuned_text(&self, world: &World, bodies: Bodies) -> Result<String, SceneError> {
        if self.has_latecomers() && self.tuning_actions(world, bodies).next().is_some() {
            return self.recording_text(world, None);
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
        while replay.tick() < self.run.end {
            replay.step();
        }
        read::scene(&self.recording_text(world, Some(replay.hash()))?, self.run.template.origin.clone())
    }

    fn recording_text(&self, world: &World, hash: Option<u64>) -> Result<String, SceneError> {
        let (template, recorded) = (&self.run.template, Recorded { ticks: self.run.end, hash });
        let opening = room::read_tuned(&tuning::tuned(template, &self.opening_tuning())?, &template.origin)?;
        recording::text(&opening, &self.run.setup, world.resource(), recorded)
    }

    /// What to tell the user if the world is at the end of an unchanged recording, and differs.
    pub fn replay_warning(&self, world: &World) -> Option<String> {
        let recorded =
            self.run.recorded.filter(|recorded| recorded.ticks == world.resource::<Clock>().tick)?;
        if !world.resource::<ActionLog>().iter().eq(self.run.setup.log.iter()) {
            return None;
        }
        recorded.warning(state_hash(world))
    }
}
