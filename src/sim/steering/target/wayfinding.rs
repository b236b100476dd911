//! The waypoint that a body is heading for on its way round walls.

use bevy::prelude::*;

use crate::sim::body::BodyId;
use crate::sim::terrain::navigation::NextLeg;
use crate::sim::tick::Clock;

/// Seconds between one look for a better waypoint and the next.
const INTERVAL: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wayfinding {
    /// `None` until it has looked.
    pub leg: Option<NextLeg>,
}

impl Wayfinding {
    /// Calls `look` now and then, and when the body is within `step` pixels of its waypoint. Bodies
    /// take turns by id, so a crowd's cost is spread over the ticks.
    #[inline]
    pub fn update(
        &mut self,
        at: Vec2,
        step: f32,
        id: BodyId,
        clock: Clock,
        look: impl FnOnce() -> NextLeg,
    ) -> NextLeg {
        let is_its_turn = clock
            .tick
            .wrapping_add(id.0)
            .is_multiple_of((INTERVAL / clock.dt) as u32 + 1);
        let still_holds = |leg: &NextLeg| match leg {
            NextLeg::Via(waypoint) => waypoint.distance_squared(at) > step * step,
            NextLeg::Straight | NextLeg::Last(_) => true,
        };
        let leg = self
            .leg
            .filter(|leg| !is_its_turn && still_holds(leg))
            .unwrap_or_else(look);
        *self.leg.insert(leg)
    }
}
