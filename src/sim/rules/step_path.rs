//! The path that a body took in this tick: straight lines from its start, through each bounce, to its end.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::sim::body::BodyId;

use crate::sim::terrain::Arena;
use crate::sim::terrain::overlap::Segment;

#[derive(Clone, Copy, Debug)]
pub struct Bend {
    pub id: BodyId,
    /// From 0 to 1, through the tick.
    pub share: f32,
    pub centre: Vec2,
}

/// By id, and then by time.
#[derive(Resource, Default)]
pub struct Bends(Vec<Bend>);

impl Bends {
    pub fn clear(&mut self) {
        self.0.clear();
    }
    pub fn add(&mut self, bends: impl IntoIterator<Item = Bend>) {
        self.0
            .extend(bends.into_iter().filter(|bend| bend.share > 0.0));
        self.0
            .sort_by(|a, b| a.id.cmp(&b.id).then(a.share.total_cmp(&b.share)));
    }

    /// Puts `bends` in the place of those that each of these bodies had after its share of the tick.
    pub fn replace_after(&mut self, cuts: HashMap<BodyId, f32>, bends: Vec<Bend>) {
        if !cuts.is_empty() {
            self.retain(|bend| cuts.get(&bend.id).is_none_or(|cut| bend.share <= *cut));
            self.add(bends);
        }
    }

    pub fn retain(&mut self, keeps: impl Fn(&Bend) -> bool) {
        self.0.retain(keeps);
    }

    #[inline]
    pub fn path<'a>(&'a self, id: BodyId, ends: Segment, arena: &'a Arena) -> StepPath<'a> {
        let later = &self.0[self.0.partition_point(|bend| bend.id < id)..];
        let count = later.iter().take_while(|bend| bend.id == id).count();
        StepPath {
            ends,
            bends: &later[..count],
            arena,
        }
    }
}

#[derive(Clone, Copy)]
pub struct StepPath<'a> {
    pub ends: Segment,
    bends: &'a [Bend],
    arena: &'a Arena,
}

impl StepPath<'_> {
    /// The start, then each bend, then the end: each with its share of the tick.
    #[inline]
    fn point(&self, index: usize) -> (f32, Vec2) {
        match index.checked_sub(1).map(|bend| self.bends.get(bend)) {
            None => (0.0, self.ends[0]),
            // The ends have been carried round a wrapped edge, and the bends have not.
            Some(Some(bend)) => (
                bend.share,
                self.ends[0] + self.arena.shortest(bend.centre - self.ends[0]),
            ),
            Some(None) => (1.0, self.ends[1]),
        }
    }

    fn points(&self) -> impl Iterator<Item = (f32, Vec2)> + Clone {
        (0..self.bends.len() + 2).map(|index| self.point(index))
    }

    /// Its legs, from this share of the tick on.
    pub fn legs_since(&self, since: f32) -> impl Iterator<Item = TimedLeg> {
        let later = self
            .points()
            .skip(1)
            .filter(move |(share, _)| *share > since || *share == 1.0);
        let starts = [(since, self.at(since))].into_iter().chain(later.clone());
        starts.zip(later).map(|(from, to)| TimedLeg {
            shares: [from.0, to.0],
            line: [from.1, to.1],
        })
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        self.points()
            .fold(Rect::EMPTY, |bounds, (_, point)| bounds.union_point(point))
    }

    /// Where the body was at this share of the tick.
    #[inline]
    pub fn at(&self, share: f32) -> Vec2 {
        if share >= 1.0 {
            return self.ends[1];
        }
        let passed = self.bends.partition_point(|bend| bend.share < share);
        let (from, to) = (self.point(passed), self.point(passed + 1));
        along([from.1, to.1], (share - from.0) / (to.0 - from.0))
    }

    /// Fills `legs` with its path as seen from a body on `other`, from this share of the tick on.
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
        let mut shares: Vec<f32> = self
            .points()
            .chain(other.points())
            .map(|(share, _)| share.max(since))
            .collect();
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
    pub fn reversed(&self) -> Self {
        Self {
            shares: [self.shares[1], self.shares[0]],
            line: [self.line[1], self.line[0]],
        }
    }
}

/// Unlike `lerp`, this leaves a coordinate exactly as it is if both ends share it, as along a floor.
#[inline]
fn along([from, to]: Segment, share: f32) -> Vec2 {
    from + (to - from) * share
}

/// The share of the tick at which a path first meets something, by bisection on how far it has got.
pub fn first_share(
    mut legs: impl Iterator<Item = TimedLeg>,
    meets: impl Fn(Segment) -> bool,
) -> Option<f32> {
    let TimedLeg { shares, line } = legs.find(|leg| meets([leg.line[0]; 2]) || meets(leg.line))?;
    if meets([line[0]; 2]) {
        return Some(shares[0]);
    }
    let mut clear = 0.0;
    let mut touching = 1.0;
    for _ in 0..f32::MANTISSA_DIGITS {
        let middle = f32::midpoint(clear, touching);
        if meets([line[0], along(line, middle)]) {
            touching = middle;
        } else {
            clear = middle;
        }
    }
    Some(shares[0] + (shares[1] - shares[0]) * touching)
}
