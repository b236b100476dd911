//! What a touch is: which two things, under which rule, and when in the tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::rule::Effect;
use super::step_path::TimedLeg;
use super::swept_bodies::SweptBody;
use crate::sim::body::BodyId;
use crate::sim::terrain::overlap::Segment;

/// Touches that begin within this many seconds of each other are at the same moment.
pub const SAME_MOMENT: f32 = 1e-5;
/// A launched body strikes another only if it would go this share of the smaller half-size into it.
const SOLID_OVERLAP: f32 = 0.1;

/// A touch has begun, and a rule has taken effect. A body that it removed is already despawned.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuleTouch {
    /// The body of the rule's `when` kind.
    pub body: Entity,
    /// The body that it touched, or `None` for a zone.
    pub other: Option<Entity>,
    /// The rule's `touches`: that body's kind, or the zone's name.
    pub touched: Arc<str>,
    /// The middle of what it touched.
    pub point: Vec2,
    /// What the rule does.
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TouchTarget {
    Body(BodyId),
    /// A zone, by its number in the arena's index.
    Zone(u32),
    /// A platform that has pinned the body.
    Crush,
}

/// The bodies that a platform has pinned in this tick, each with the share of the tick at which.
#[derive(Resource, Default)]
pub struct Crushes(pub BTreeMap<BodyId, f32>);

/// Names one touch under one rule. Touches at the same moment take effect in the order of their
/// keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TouchKey {
    pub rule: u32,
    /// The body of the rule's `when` kind.
    pub body: BodyId,
    pub touched: TouchTarget,
}

impl TouchKey {
    /// The rule is filled in later, since several rules may share one touch.
    pub fn new(body: BodyId, touched: TouchTarget) -> Self {
        Self {
            rule: 0,
            body,
            touched,
        }
    }

    pub fn other(self) -> Option<BodyId> {
        match self.touched {
            TouchTarget::Body(other) => Some(other),
            TouchTarget::Zone(_) | TouchTarget::Crush => None,
        }
    }

    pub fn bodies(self) -> impl Iterator<Item = BodyId> {
        [self.body].into_iter().chain(self.other())
    }
}

/// The touches that have taken effect and have not ended, sorted.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct OngoingTouches(pub Vec<TouchKey>);

impl OngoingTouches {
    pub fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FoundTouch {
    pub key: TouchKey,
    /// The middle of what was touched.
    pub middle: Vec2,
    /// The way out of what was touched, as the touch began. It is worked out only for a rule that
    /// asks for a side, and a crush has none.
    pub normal: Option<Vec2>,
    pub span: TouchSpan,
}

/// When two things touched. Times are shares of the tick, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct TouchSpan {
    /// This is `None` if the two only graze each other, which keeps a touch going but begins none.
    pub begins: Option<f32>,
    /// This is worked out only for a rule that waits for a score, and is 1 for any other.
    pub ends: f32,
    /// Whether the two are touching already where their paths start.
    pub is_from_start: bool,
    /// Whether they are still touching at the end of the tick.
    pub lasts: bool,
}

impl TouchSpan {
    /// `meets` tells whether a line touches, when the touching shape is grown by so many pixels.
    #[inline]
    pub fn along(
        legs: &[TimedLeg],
        margin: f32,
        needs_end: bool,
        meets: impl Fn(Segment, f32) -> bool,
    ) -> Option<Self> {
        let firmly = |line: Segment| meets(line, margin);
        let loosely = |line: Segment| meets(line, loosened(margin));
        let last = legs.iter().rfind(|leg| loosely(leg.line))?;
        let ends = needs_end.then(|| last.reversed().first_share(loosely));
        Some(Self {
            begins: legs.iter().find_map(|leg| leg.first_share(firmly)),
            ends: ends.flatten().unwrap_or(1.0),
            is_from_start: loosely([legs[0].line[0]; 2]),
            lasts: loosely([legs[legs.len() - 1].line[1]; 2]),
        })
    }

    /// The place on `legs` at which the touch began.
    pub fn first_place(&self, legs: &[TimedLeg]) -> Vec2 {
        let share = self.begins.unwrap_or(0.0);
        let leg = legs
            .iter()
            .find(|leg| leg.shares[1] >= share && leg.shares[1] > leg.shares[0]);
        leg.map_or(legs[0].line[0], |leg| leg.at(share.max(leg.shares[0])))
    }
}

/// A touch begins at `margin`, and ends this far out. Otherwise rounding would end it and begin it
/// again, for a body that has been launched from the very edge of a zone.
pub fn loosened(margin: f32) -> f32 {
    margin + margin.abs() / 4.0
}

/// Two solid bodies that run into each other because of a launch.
#[derive(Clone, Copy, Debug)]
pub struct FoundImpact {
    pub ids: [BodyId; 2],
    pub share: f32,
    /// The second body's centre, as seen from the first's.
    pub apart: Vec2,
    /// The unit vector from the first body toward the second.
    pub normal: Vec2,
    /// The mean closing speed on that leg of their paths, in pixels a tick.
    pub closing: f32,
}

impl FoundImpact {
    /// `legs` are the path of `first` as seen from `second`.
    pub fn along(legs: &[TimedLeg], first: &SweptBody, second: &SweptBody) -> Option<Self> {
        let both = first.shape.plus(second.shape);
        let smaller = first.shape.reach().min(second.shape.reach()).min_element();
        let core = both.grown(-SOLID_OVERLAP * smaller);
        let mut deep_legs = legs.iter().filter(|leg| core.is_crossed_by(leg.line));
        deep_legs.find_map(|leg| {
            let share = leg.first_share(|line| both.is_crossed_by(line))?;
            let apart = -leg.at(share);
            let normal = both.normal_at(apart);
            let approach = normal.dot(leg.line[1] - leg.line[0]);
            let span = leg.shares[1] - leg.shares[0];
            (approach > 0.01 && span > 0.0).then_some(Self {
                ids: [first.id, second.id],
                share,
                apart,
                normal,
                closing: approach / span,
            })
        })
    }
}
