//! Stopping short of a tick that would pass one of the simulation's budgets.

use bevy::prelude::*;

use super::Timeline;
use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::sim::simulation::Simulation;
use crate::sim::tick::Clock;
use crate::sim::tick::budget::{Overrun, TickBudget};

/// Refuses a scene whose very first tick passes a budget, before it takes the place of one that runs.
pub fn check_first_tick(scene: &SceneFile) -> Result<(), SceneError> {
    let mut trial = Simulation::new(&scene.setup);
    // Its spawns may have passed one already.
    if trial.overrun().is_none() {
        trial.step();
    }
    trial.overrun().map_or(Ok(()), |overrun| {
        Err(SceneError::new(&scene.origin.name, overrun))
    })
}

impl Timeline {
    /// A tick that passed a budget skipped some of its work, so the run ends just before it.
    pub(super) fn finish_step(&mut self, world: &mut World) {
        let Some(overrun) = world.resource::<TickBudget>().overrun() else {
            return self.note_tick(world);
        };
        let last_good = world.resource::<Clock>().tick - 1;
        self.overrun = Some(overrun);
        self.run.end = last_good;
        // The frame's other ticks would only run into it again.
        let mut clock = world.resource_mut::<Time<Fixed>>();
        let owed = clock.overstep();
        clock.discard_overstep(owed);
        self.go_back(world, last_good);
    }

    /// Why the run has stopped, if it has since this was last asked.
    pub fn take_overrun(&mut self) -> Option<Overrun> {
        self.overrun.take()
    }
}
