//! The path that a body took in this tick: straight lines from its start, through each bounce, to its end.

use bevy::prelude::*;

use super::goal::Goal;
use super::rule::Rules;
use crate::sim::body::BodyId;
use crate::sim::collision::{Blows, WallTouches};
use crate::sim::terrain::Arena;
use crate::sim::terrain::overlap::Segment;
use crate::sim::tick::Clock;

#[derive(Clone, Copy, Debug)]
pub struct Bend {
    id: BodyId,
    /// From 0 to 1, through the tick.
    share: f32,
    centre: Vec2,
}

/// By id, and then by time.
#[derive(Resource, Default)]
pub struct Bends(Vec<Bend>);

pub fn note_bends(
    mut bends: ResMut<Bends>,
    (mut walls, blows): (ResMut<WallTouches>, Res<Blows>),
    (rules, goal): (Res<Rules>, Option<Res<Goal>>),
    clock: Res<Clock>,
) {
    bends.0.clear();
    if rules.0.is_empty() && goal.is_none() {
        return;
    }
    let bend = |id: BodyId, time: f32, centre: Vec2| Bend { id, share: (time / clock.dt).min(1.0), centre };
    let at_walls = walls.in_order().iter().map(|touch| bend(touch.id, touch.contact.time, touch.centre));
    let at_bodies = blows
        .noted
        .iter()
        .flat_map(|blow| [0, 1].map(|side| bend(blow.ids[side], blow.time, blow.centres[side])));
    bends.0.extend(at_walls.chain(at_bodies).filter(|bend| bend.share > 0.0));
    bends.0.sort_by(|a, b| a.id.cmp(&b.id).then(a.share.total_cmp(&b.share)));
}

impl Bends {
    /// Forgets the path of a body that has been put somewhere else.
    pub fn forget(&mut self, id: BodyId) {
        let first = self.0.partition_point(|bend| bend.id < id);
        self.0[first..].iter_mut().take_while(|bend| bend.id == id).for_each(|bend| bend.share = 0.0);
    }

    #[inline]
    pub fn path<'a>(&'a self, id: BodyId, ends: Segment, arena: &'a Arena) -> StepPath<'a> {
        let later = &self.0[self.0.partition_point(|bend| bend.id < id)..];
        let count = later.iter().take_while(|bend| bend.id == id && bend.share > 0.0).count();
        StepPath { ends, bends: &later[..count], arena }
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
            Some(Some(bend)) => (bend.share, self.ends[0] + self.arena.shortest(bend.centre - self.ends[0])),
            Some(None) => (1.0, self.ends[1]),
        }
    }

    fn points(&self) -> impl Iterator<Item = (f32, Vec2)> + Clone {
        (0..self.bends.len() + 2).map(|index| self.point(index))
    }

    pub fn legs(&self) -> impl Iterator<Item = Segment> {
        self.points().zip(self.points().skip(1)).map(|(from, to)| [from.1, to.1])
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        self.points().fold(Rect::EMPTY, |bounds, (_, point)| bounds.union_point(point))
    }

    fn at(&self, share: f32) -> Vec2 {
        let passed = self.bends.partition_point(|bend| bend.share < share);
        let (from, to) = (self.point(passed), self.point(passed + 1));
        from.1.lerp(to.1, (share - from.0) / (to.0 - from.0))
    }

    /// Whether any leg of its path, as seen from a body on `other`, `meets` that body.
    #[inline]
    pub fn any_leg_relative_to(&self, other: &Self, meets: impl Fn(Segment) -> bool) -> bool {
        let apart = self.ends[1] - other.ends[1];
        let wrapped = self.arena.shortest(apart) - apart;
        if self.bends.is_empty() && other.bends.is_empty() {
            return meets([0, 1].map(|end| self.ends[end] - other.ends[end] + wrapped));
        }
        let mut shares: Vec<f32> = self.points().chain(other.points()).map(|(share, _)| share).collect();
        shares.sort_unstable_by(f32::total_cmp);
        shares
            .array_windows()
            .any(|leg: &[f32; 2]| meets(leg.map(|share| self.at(share) - other.at(share) + wrapped)))
    }
}
