//! What a seeker is after: a target that it sees, or the place where it last saw one, and the way there.

use bevy::prelude::*;

use super::seek::Seek;
use super::target::TargetFinder;
use super::wayfinding::Wayfinding;
use crate::sim::body::{BodyId, KindId, Shape};
use crate::sim::terrain::navigation::{Destination, Navigation, NextLeg};
use crate::sim::terrain::{Arena, sight};
use crate::sim::tick::Clock;

/// What a seeker remembers from tick to tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Pursuit {
    /// Where its target was when it last knew. `None` while it is not chasing.
    pub goal: Option<Vec2>,
    /// Ticks since it saw that.
    pub unseen_for: u32,
    pub wayfinding: Wayfinding,
}

/// One seeker, and all that it can look at.
pub struct Pursuer<'a, 'w, 's> {
    pub seek: &'a Seek,
    pub id: BodyId,
    pub kind: Option<KindId>,
    pub position: Vec2,
    pub shape: &'a Shape,
    pub targets: &'a TargetFinder<'w, 's>,
    pub navigation: &'a Navigation,
    pub arena: &'a Arena,
    pub clock: Clock,
}

impl Pursuer<'_, '_, '_> {
    fn nearest_seen(&self, radius: f32) -> Option<Vec2> {
        let is_seen = |way: Vec2| sight::can_see(self.arena, [self.position, self.position + way]);
        self.targets
            .way_to_nearest(&self.seek.target, self.position, self.id, radius, is_seen)
    }

    /// The vector to the target, or to where that was last seen. `None` if it is not chasing.
    #[inline]
    pub fn way_to_goal(&self, pursuit: &mut Pursuit) -> Option<Vec2> {
        let seen = match self.seek.sight {
            Some(radius) => self.nearest_seen(radius),
            None => self
                .targets
                .way_to(&self.seek.target, self.position, self.id),
        };
        if let Some(way) = seen {
            (pursuit.goal, pursuit.unseen_for) = (Some(self.position + way), 0);
            return seen;
        }
        let has_patience = (pursuit.unseen_for as f32 + 0.5) * self.clock.dt < self.seek.give_up;
        if self.seek.sight.is_none() || !has_patience || pursuit.goal.is_none() {
            *pursuit = Pursuit::default();
        }
        pursuit.unseen_for += u32::from(pursuit.goal.is_some());
        pursuit
            .goal
            .map(|goal| self.arena.shortest(goal - self.position))
    }

    /// The first leg of the way to a goal that is `direct` from it.
    #[inline]
    pub fn next_leg(&self, pursuit: &mut Pursuit, direct: Vec2) -> NextLeg {
        let line = [self.position, self.position + direct];
        pursuit.wayfinding.update(
            self.position,
            self.seek.speed * self.clock.dt,
            self.id,
            self.clock,
            || {
                // One field leads a crowd to any of a kind, but not to those in sight alone, or to each other.
                let crowd = self
                    .targets
                    .bodies_of(&self.seek.target)
                    .filter(|(kind, _)| self.seek.sight.is_none() && Some(*kind) != self.kind);
                let to = crowd.map_or(Destination::Point(line[1]), |(kind, places)| {
                    Destination::Nearest(kind, places)
                });
                self.navigation.next_leg(self.arena, self.shape, line, to)
            },
        )
    }

    /// The vector to the target that the way round has ended beside, once that is in view.
    pub fn way_to_neighbour(&self, direct: Vec2) -> Option<Vec2> {
        let is_in_view = sight::can_see(self.arena, [self.position, self.position + direct]);
        is_in_view.then_some(direct).or_else(|| {
            self.nearest_seen(6.0 * self.arena.cell.max_element())
                .filter(|_| self.seek.sight.is_none())
        })
    }
}
