//! An earlier win or a trail, as a guide to a level that has since been retuned.
//!
//! The old keys seldom win again, since a small difference grows. But most stretches of them still
//! work from a place on the old route, and a search can mend the rest.

use std::sync::Arc;

use super::player_state::{PlayerState, Waypoint};
use crate::sim::body::{BodyRng, PlayerInput};

/// A player this many units from where the old keys took it has strayed from the route.
const STRAY: f32 = 2.0;
/// A unit away from the route counts as this many along it.
const DETOUR: f32 = 3.0;
/// Waypoints that match this nearly as well as the best may be chosen, so that timings vary.
const JITTER: f32 = 0.4;

pub struct Guide {
    /// One waypoint for each tick.
    route: Arc<[Waypoint]>,
    /// The length of the route from each waypoint on.
    lengths_left: Vec<f32>,
    unit: f32,
}

impl Guide {
    pub fn new(route: Arc<[Waypoint]>, unit: f32) -> Self {
        let mut lengths_left = vec![0.0; route.len()];
        for index in (1..route.len()).rev() {
            let step = route[index].position.distance(route[index - 1].position);
            lengths_left[index - 1] = lengths_left[index] + step.min(unit);
        }
        Self {
            route,
            lengths_left,
            unit,
        }
    }

    pub fn random_waypoint(&self, rng: &mut BodyRng) -> Option<&Waypoint> {
        let index = rng.unit() * self.route.len() as f32;
        self.route.get(index as usize)
    }

    pub fn length(&self) -> f32 {
        self.lengths_left.first().copied().unwrap_or(0.0)
    }

    /// The waypoints with the same coins taken and doors open, by index, each with its distance.
    fn comparable(&self, player: &PlayerState) -> impl Iterator<Item = (usize, f32)> {
        let waypoints = self.route.iter().enumerate();
        waypoints
            .filter(|(_, waypoint)| waypoint.errands == player.errands)
            .map(|(index, waypoint)| (index, waypoint.position.distance(player.position)))
    }

    /// The way to the route and along the rest of it. Where the route passes a place twice, the
    /// later time counts.
    pub fn distance_left(&self, player: &PlayerState) -> Option<f32> {
        let distances = self.comparable(player).map(|(_, distance)| distance);
        let nearest = distances.reduce(f32::min)?;
        let near = self.comparable(player);
        let (index, distance) = near
            .filter(|(_, distance)| *distance <= nearest + 0.5 * self.unit)
            .last()?;
        Some(self.lengths_left[index] + DETOUR * distance)
    }

    /// The last waypoint that the player is at, if it is on the route.
    pub fn place_of(&self, player: &PlayerState) -> Option<usize> {
        let near = self
            .comparable(player)
            .filter(|(_, distance)| *distance < self.unit);
        near.map(|(index, _)| index).last()
    }

    /// A waypoint that the player is at, and moving as it did there.
    pub fn join(&self, player: &PlayerState, rng: &mut BodyRng) -> Option<usize> {
        let near = self.comparable(player).filter(|(index, distance)| {
            *distance < self.unit && self.route[*index].is_grounded == player.is_grounded
        });
        let mismatches = near.map(|(index, _)| {
            let mismatch = self.route[index].mismatch(&player.waypoint(), self.unit);
            (index, mismatch + JITTER * rng.unit())
        });
        let best = mismatches.min_by(|a, b| a.1.total_cmp(&b.1));
        best.map(|(index, _)| index)
    }

    /// The keys at a waypoint, and the ticks for which they stay, up to `most`. Returns `None` if
    /// the player has strayed, or the route has ended.
    pub fn keys_at(
        &self,
        index: usize,
        player: &PlayerState,
        most: u32,
    ) -> Option<(PlayerInput, u32)> {
        let here = self.route.get(index)?;
        // A waypoint holds the keys that led to it.
        let ahead = self.route[index + 1..].iter().take(most as usize);
        let keys = ahead.clone().next()?.keys;
        let ticks = ahead.take_while(|waypoint| waypoint.keys == keys).count();
        let is_on_route = here.position.distance(player.position) < STRAY * self.unit;
        is_on_route.then_some((keys, ticks as u32))
    }
}
