//! Plays a level by itself, with the real systems: where the player can get to, and whether it can win.
//!
//! It follows Go-Explore (Ecoffet and others, 2019). An [`archive`] keeps a snapshot of each different
//! state that has been seen. The search goes back to one that has been little tried, plays on for a
//! second with the likely keys of a [`policy`], and adds what is new. Its draws are seeded and its
//! effort is a count of ticks, so it gives the same answer everywhere. Finding nothing is not proof.

mod archive;
mod cast;
pub mod limit;
mod policy;
mod problem;
pub mod reach;
#[cfg(test)]
mod tests;
mod ways;

use bevy::prelude::*;

use self::archive::Archive;
use self::policy::{Moment, Policy};
pub use self::problem::NoPlayer;
use self::problem::Problem;
use self::reach::Reach;
pub use self::ways::Solution;
use self::ways::{WayId, Ways};
use crate::sim::body::{self, BodyId, BodyRng, Controls, Seed};
use crate::sim::replay::{Address, Setup};
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::sim::simulation::Simulation;
use crate::sim::tick::budget::Overrun;

/// Ticks that a search may take, unless it is told otherwise.
pub const DEFAULT_EFFORT: u64 = 1_000_000;
/// A small level is given up sooner: once each of its regions has had a try for each this many ticks of the effort.
const EFFORT_A_TRY: u64 = 12_500;
/// A tick counts once more for each this many bodies in it.
const BODIES_A_TICK: u64 = 16;
/// Seconds that a try goes on after it last came to anything new.
const TRY: f32 = 0.8;

pub struct Search {
    /// The whole scene, with no input.
    setup: Setup,
    problem: Problem,
    simulation: Simulation,
    archive: Archive,
    ways: Ways,
    policy: Policy,
    attempt: Option<Attempt>,
    /// A win that is being replayed in the whole scene.
    trial: Option<Replay>,
    has_whole_cast: bool,
    effort: u64,
    spent: u64,
    pub reach: Reach,
    pub win: Option<Solution>,
    /// The budget that a tick went over, which ends the search.
    pub overrun: Option<Overrun>,
}

/// One try, from a state in the archive.
struct Attempt {
    way: WayId,
    until: u32,
}

/// Some input, played in the whole scene a tick at a time.
pub struct Replay {
    pub simulation: Simulation,
    way: Solution,
}

impl Replay {
    pub fn new(setup: &Setup, way: Solution) -> Self {
        Self {
            simulation: Simulation::new(&way.applied_to(setup)),
            way,
        }
    }

    /// Takes a step, and tells whether it has won once that is known.
    pub fn step(&mut self) -> Option<bool> {
        if self.simulation.overrun().is_some() {
            return Some(false);
        }
        let outcome = self.simulation.world.resource::<GoalProgress>().outcome;
        if outcome != Outcome::Open || self.simulation.tick() >= self.way.ticks {
            return Some(outcome == Outcome::Won);
        }
        self.simulation.step();
        None
    }
}

impl Search {
    pub fn new(setup: &Setup, effort: u64) -> Result<Self, NoPlayer> {
        Self::with_cast(Solution::default().applied_to(setup), effort, false)
    }

    fn with_cast(setup: Setup, effort: u64, has_whole_cast: bool) -> Result<Self, NoPlayer> {
        let mut simulation = Simulation::new(&setup);
        let mut problem = Problem::of(&simulation.world)?;
        let reach = Reach::new(&simulation.world, &problem);
        if !has_whole_cast {
            cast::leave_out_the_rest(&mut simulation, &mut problem);
        }
        let mut archive = Archive::default();
        if let Some(moment) = Moment::of(&simulation.world, &problem) {
            archive.offer(&simulation.world, &problem, &moment, WayId::START);
        }
        let policy = Policy::new(BodyRng::new(Seed(0), BodyId(0), "search", 0));
        let (ways, attempt, trial, win) = (Ways::default(), None, None, None);
        Ok(Self {
            setup,
            problem,
            simulation,
            archive,
            ways,
            policy,
            attempt,
            trial,
            has_whole_cast,
            effort,
            spent: 0,
            reach,
            win,
            overrun: None,
        })
    }

    /// The share of its effort that it has spent.
    pub fn progress(&self) -> f32 {
        if self.is_finished() {
            1.0
        } else {
            (self.spent as f32 / self.effort.max(1) as f32).min(1.0)
        }
    }

    pub fn is_finished(&self) -> bool {
        let is_thorough = u64::from(self.archive.thoroughness()) > self.effort / EFFORT_A_TRY + 4;
        (self.spent >= self.effort || is_thorough || self.overrun.is_some()) && self.trial.is_none()
    }

    /// Whether it has a win, once it has one or has given up.
    pub fn verdict(&self) -> Option<bool> {
        (self.win.is_some() || self.is_finished()).then_some(self.win.is_some())
    }

    /// A value of the level that it searches.
    pub fn number_at(&self, address: Address) -> Option<f32> {
        limit::number_at(&self.setup, address)
            .ok()
            .map(|(number, _)| number)
    }

    /// The quickest way that it has found to a place.
    pub fn solution_to(&self, point: Vec2) -> Option<Solution> {
        self.reach
            .visit_at(point)
            .map(|visit| self.ways.way(visit.way, visit.tick, self.problem.slot))
    }

    /// Frees a little of its memory, and tells whether any is left. Freeing all at once would take a frame.
    pub fn free_some_memory(&mut self) -> bool {
        self.effort = 0;
        self.archive.free_some_memory()
    }

    /// Does a few ticks' work. It goes on after a win, to see where else it can get.
    pub fn step(&mut self) {
        if let Some(trial) = &mut self.trial {
            if let Some(has_won) = trial.step() {
                self.judge_trial(has_won);
            }
        } else if !self.is_finished() {
            let attempt = self.attempt.take().unwrap_or_else(|| self.go_back());
            self.attempt = self.play_on(attempt);
        }
    }

    fn judge_trial(&mut self, has_won: bool) {
        self.overrun = self
            .trial
            .as_ref()
            .and_then(|trial| trial.simulation.overrun());
        let trial = self.trial.take().filter(|_| has_won);
        if let Some(Replay { way, simulation }) = trial {
            self.win = Some(Solution {
                ticks: simulation.tick(),
                ..way
            });
        } else if !self.has_whole_cast
            && self.overrun.is_none()
            && let Ok(again) = Self::with_cast(self.setup.clone(), self.effort, true)
        {
            // Something that was left out matters after all, as a later edit of the scene's can make it.
            *self = again;
        }
    }

    fn ticks_in(&self, seconds: f32) -> u32 {
        (seconds * self.setup.tick_rate).ceil() as u32
    }

    fn go_back(&mut self) -> Attempt {
        let (snapshot, way) = self.archive.choose(&mut self.policy.rng);
        snapshot.restore(&mut self.simulation.world);
        self.policy.begin();
        self.spent += 1;
        Attempt {
            way,
            until: self.simulation.tick() + self.ticks_in(TRY),
        }
    }

    /// Holds some keys until their time is up or something happens. `None` ends the try.
    fn play_on(&mut self, mut attempt: Attempt) -> Option<Attempt> {
        let mut moment = Moment::of(&self.simulation.world, &self.problem)?;
        let (keys, seconds) = self.policy.choose(&moment);
        let cost = 1 + body::count(&self.simulation.world) as u64 / BODIES_A_TICK;
        let mut controls = Controls::default();
        controls.players[self.problem.slot] = keys;
        if keys != moment.keys {
            attempt.way = self.ways.add(attempt.way, moment.tick, keys);
            *self.simulation.world.resource_mut() = controls;
        }
        for _ in 0..self.ticks_in(seconds) {
            self.simulation.step();
            self.spent += cost;
            self.overrun = self.simulation.overrun();
            if self.overrun.is_some() {
                return None;
            }
            let progress = *self.simulation.world.resource::<GoalProgress>();
            if progress.outcome == Outcome::Won && progress.tick > moment.tick {
                self.offer_win(attempt.way);
            }
            let next = Moment::of(&self.simulation.world, &self.problem);
            let next = next.filter(|next| {
                progress.outcome != Outcome::Lost && self.problem.bounds.contains(next.position)
            })?;
            self.reach.note(&next, attempt.way);
            if std::mem::replace(&mut moment, next).is_unlike(&next) {
                break;
            }
        }
        if self
            .archive
            .offer(&self.simulation.world, &self.problem, &moment, attempt.way)
        {
            attempt.until = moment.tick + self.ticks_in(TRY);
        }
        (moment.tick < attempt.until || self.policy.is_waiting()).then_some(attempt)
    }

    fn offer_win(&mut self, way: WayId) {
        let tick = self.simulation.tick();
        if self
            .win
            .as_ref()
            .is_none_or(|win| tick < win.ticks - win.ticks / 8)
        {
            self.trial = Some(Replay::new(
                &self.setup,
                self.ways.way(way, tick, self.problem.slot),
            ));
        }
    }
}
