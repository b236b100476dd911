//! The path that a body took in this tick: straight legs from its start, through each bounce, to
//! its end. Times along it are shares of the tick, from 0 to 1.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::sim::body::BodyId;
use crate::sim::terrain::Arena;
use crate::sim::terrain::overlap::Segment;

#[derive(Clone, Copy, Debug)]
struct PathPoint {
    share: f32,
    centre: Vec2,
}

/// The points at which each body's path bends in this tick, earliest first.
#[derive(Resource, Default)]
pub struct Bends(HashMap<BodyId, Vec<PathPoint>>);

impl Bends {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, id: BodyId, share: f32, centre: Vec2) {
        let share = share.min(1.0);
        if share > 0.0 {
            let bends = self.0.entry(id).or_default();
            bends.insert(count_until(bends, share), PathPoint { share, centre });
        }
    }

    pub fn remove_after(&mut self, id: BodyId, share: f32) {
        if let Some(bends) = self.0.get_mut(&id) {
            bends.truncate(count_until(bends, share));
        }
    }

    #[inline]
    pub fn path<'a>(&'a self, id: BodyId, ends: Segment, arena: &'a Arena) -> StepPath<'a> {
        let bends = self.0.get(&id).map_or(&[][..], Vec::as_slice);
        StepPath { ends, bends, arena }
    }
}

/// How many of the bends come at or before `share`.
fn count_until(bends: &[PathPoint], share: f32) -> usize {
    bends.partition_point(|bend| bend.share <= share)
}

#[derive(Clone, Copy)]
pub struct StepPath<'a> {
    ends: Segment,
    bends: &'a [PathPoint],
    arena: &'a Arena,
}

impl StepPath<'_> {
    /// Point 0 is the start, the bends follow, and the last point is the end.
    #[inline]
    fn point(&self, index: usize) -> PathPoint {
        let [start, end] = self.ends;
        let (share, centre) = if index == 0 {
            (0.0, start)
        } else if let Some(bend) = self.bends.get(index - 1) {
            // The ends have been carried round a wrapped edge, and the bends have not.
            (bend.share, start + self.arena.shortest(bend.centre - start))
        } else {
            (1.0, end)
        };
        PathPoint { share, centre }
    }

    fn points_since(&self, share: f32) -> impl Iterator<Item = PathPoint> + Clone {
        let centre = self.at(share);
        let later = count_until(self.bends, share) + 1..self.bends.len() + 2;
        std::iter::once(PathPoint { share, centre }).chain(later.map(|index| self.point(index)))
    }

    /// The whole leg that the body is on at `share`.
    #[inline]
    fn leg_at(&self, share: f32) -> TimedLeg {
        let passed = count_until(self.bends, share);
        TimedLeg::new(self.point(passed), self.point(passed + 1))
    }

    pub fn legs_since(&self, share: f32) -> impl Iterator<Item = TimedLeg> {
        let points = self.points_since(share);
        let pairs = points.clone().zip(points.skip(1));
        pairs.map(|(from, to)| TimedLeg::new(from, to))
    }

    #[inline]
    pub fn bounds_since(&self, share: f32) -> Rect {
        let points = self.points_since(share);
        points.fold(Rect::EMPTY, |area, point| area.union_point(point.centre))
    }

    #[inline]
    pub fn at(&self, share: f32) -> Vec2 {
        if share >= 1.0 {
            return self.ends[1];
        }
        self.leg_at(share).at(share)
    }

    /// The velocity at `share`, in a tick of `dt` seconds that the body ended with `end_velocity`.
    pub fn velocity_at(&self, share: f32, end_velocity: Vec2, dt: f32) -> Vec2 {
        let TimedLeg { shares, line } = self.leg_at(share);
        let span = shares[1] - shares[0];
        // On so short a leg, the rounding of its ends would decide the answer.
        if span * dt < 1e-4 {
            return end_velocity;
        }
        let mean = (line[1] - line[0]) / (span * dt);
        let will_bend = count_until(self.bends, share) < self.bends.len();
        if will_bend {
            return mean;
        }
        // Under a steady acceleration, a body has its mean velocity half way through a leg.
        end_velocity.lerp(mean, 2.0 * (1.0 - share) / span)
    }

    /// Fills `legs` with this path as seen from a body on `other`, from `since` on.
    #[inline]
    pub fn legs_relative_to(&self, other: &Self, since: f32, legs: &mut Vec<TimedLeg>) {
        let apart = self.ends[1] - other.ends[1];
        let wrapped = self.arena.shortest(apart) - apart;
        let leg = |shares: [f32; 2]| TimedLeg {
            shares,
            line: shares.map(|share| self.at(share) - other.at(share) + wrapped),
        };
        legs.clear();
        if self.bends.is_empty() && other.bends.is_empty() {
            return legs.push(leg([since, 1.0]));
        }
        let points = self.points_since(since).chain(other.points_since(since));
        let mut shares: Vec<f32> = points.map(|point| point.share).collect();
        shares.sort_unstable_by(f32::total_cmp);
        legs.extend(shares.array_windows().copied().map(leg));
    }
}

/// A straight part of a path, with the share of the tick at each of its ends.
#[derive(Clone, Copy, Debug)]
pub struct TimedLeg {
    pub shares: [f32; 2],
    pub line: Segment,
}

impl TimedLeg {
    fn new(from: PathPoint, to: PathPoint) -> Self {
        Self {
            shares: [from.share, to.share],
            line: [from.centre, to.centre],
        }
    }

    pub fn reversed(&self) -> Self {
        Self {
            shares: [self.shares[1], self.shares[0]],
            line: [self.line[1], self.line[0]],
        }
    }

    #[inline]
    pub fn at(&self, share: f32) -> Vec2 {
        let [from, to] = self.shares;
        along(self.line, (share - from) / (to - from))
    }

    /// The share of the tick at which this leg first meets something, found by bisection.
    pub fn first_share(&self, meets: impl Fn(Segment) -> bool) -> Option<f32> {
        let start = self.line[0];
        if meets([start; 2]) {
            return Some(self.shares[0]);
        }
        if !meets(self.line) {
            return None;
        }
        let mut clear = 0.0;
        let mut touching = 1.0;
        for _ in 0..f32::MANTISSA_DIGITS {
            let middle = f32::midpoint(clear, touching);
            if meets([start, along(self.line, middle)]) {
                touching = middle;
            } else {
                clear = middle;
            }
        }
        Some(self.shares[0] + (self.shares[1] - self.shares[0]) * touching)
    }
}

/// Unlike `lerp`, this keeps a coordinate exactly if both ends share it, as they do along a floor.
#[inline]
fn along([from, to]: Segment, share: f32) -> Vec2 {
    from + (to - from) * share
}
