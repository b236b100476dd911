//! The record of which solid bodies struck each other in this tick, and the message that a game gets of it.

use bevy::prelude::*;

use crate::sim::body::{BodyId, BodyIndex};

/// Two solid bodies struck each other. Resting on each other sends nothing more.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyContact {
    /// Who struck.
    pub bodies: [Entity; 2],
    /// Where the two touched.
    pub point: Vec2,
    /// The unit vector from the first toward the second.
    pub normal: Vec2,
    /// How fast they were closing just before, in px/s.
    pub speed: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct BodyImpact {
    pub ids: [BodyId; 2],
    pub centres: [Vec2; 2],
    pub point: Vec2,
    pub normal: Vec2,
    pub speed: f32,
    /// Seconds into the tick.
    pub time: f32,
    /// An impact, as opposed to a gentle settling.
    pub is_fresh: bool,
}

/// A gas has thousands in each tick, so they are noted only if a game or a rule may ask.
#[derive(Resource, Default)]
pub struct BodyImpacts {
    pub has_listener: bool,
    pub has_rules: bool,
    pub noted: Vec<BodyImpact>,
}

impl BodyImpacts {
    #[inline]
    pub fn note(&mut self, blow: impl FnOnce() -> BodyImpact) {
        if self.has_listener || self.has_rules {
            self.noted.push(blow());
        }
    }
}

pub fn send_body_contacts(
    mut blows: ResMut<BodyImpacts>,
    index: Res<BodyIndex>,
    mut contacts: MessageWriter<BodyContact>,
) {
    let has_listener = blows.has_listener;
    for BodyImpact {
        ids,
        point,
        normal,
        speed,
        ..
    } in blows
        .noted
        .drain(..)
        .filter(|blow| has_listener && blow.is_fresh)
    {
        if let [Some(first), Some(second)] = ids.map(|id| index.get(id.0)) {
            contacts.write(BodyContact {
                bodies: [first, second],
                point,
                normal,
                speed,
            });
        }
    }
}
