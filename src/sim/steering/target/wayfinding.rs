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
    /// Calls `find_leg` every so often, and when the body is within `step` pixels of its waypoint.
    /// Bodies take turns by id, so a crowd's cost is spread over the ticks.
    #[inline]
    pub fn update(
        &mut self,
        position: Vec2,
        step: f32,
        id: BodyId,
        clock: Clock,
        find_leg: impl FnOnce() -> NextLeg,
    ) -> NextLeg {
        let period = (INTERVAL / clock.dt) as u32 + 1;
        let is_its_turn = clock.tick.wrapping_add(id.0).is_multiple_of(period);
        let is_under_way = match self.leg {
            Some(NextLeg::Via(waypoint)) => waypoint.distance_squared(position) > step * step,
            _ => true,
        };
        if is_its_turn || !is_under_way {
            self.leg = None;
        }
        *self.leg.get_or_insert_with(find_leg)
    }
}
