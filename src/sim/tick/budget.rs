//! Budgets for the work that grows faster than a scene does: pairs of bodies, crowded walls,
//! touches and path searches.
//!
//! That work depends on where the bodies are, so it is checked in each tick and not when a file
//! is read.

use bevy::prelude::*;
use thiserror::Error;

use crate::sim::limits::{
    MAX_RULE_CHECKS, MAX_RULE_TOUCHES, MAX_SEARCH_NODES, MAX_SOLID_PAIRS, MAX_TERRAIN_CHECKS,
    SOLID_PAIRS_A_BODY,
};

/// A budget that a tick went over. Its text names the limit and says what to do.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overrun {
    /// Solid bodies passed through each other.
    #[error(
        "too many solid bodies are close together: the limit is {MAX_SOLID_PAIRS} pairs, or {SOLID_PAIRS_A_BODY} for each body; spawn fewer, or spread them over an `area`"
    )]
    SolidPairs,
    /// Bodies passed through walls.
    #[error(
        "too many bodies are each near hundreds of walls: the limit is {MAX_TERRAIN_CHECKS} checks in one tick; remove walls that lie on top of each other, or use simpler outlines or smaller bodies"
    )]
    TerrainChecks,
    /// Rules took no effect.
    #[error(
        "the rules have too much to do: the limit is {MAX_RULE_TOUCHES} touches and {MAX_RULE_CHECKS} checks in one tick; use fewer rules or bodies, or spread the bodies out"
    )]
    RuleTouches,
    /// Guards headed straight for their targets.
    #[error(
        "finding ways round walls takes too much searching: the limit is {MAX_SEARCH_NODES} nodes at one time; open a way to the guards' targets, or use fewer guards or a larger `arena.cell`"
    )]
    PathSearches,
}

/// Tells whether the last tick had to leave out work that would have stalled the game.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct TickBudget(Option<Overrun>);

impl TickBudget {
    /// The budget that the last tick went over, if any.
    pub fn overrun(&self) -> Option<Overrun> {
        self.0
    }

    pub(crate) fn report(&mut self, overrun: Overrun) {
        self.0.get_or_insert(overrun);
    }
}

pub fn reset_budget(mut budget: ResMut<TickBudget>) {
    budget.0 = None;
}
