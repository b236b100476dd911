//! The record of which solid bodies struck each other in this tick, and the message that a game
//! gets of it.

use bevy::prelude::*;

use crate::sim::body::{BodyId, BodyIndex, Shape};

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
    /// Whether the bodies struck each other, and did not just settle gently.
    pub is_fresh: bool,
}

/// The impacts of this tick. A gas has thousands, so they are noted only if a game or a rule may
/// ask.
#[derive(Resource, Default)]
pub struct BodyImpacts {
    pub has_listener: bool,
    pub has_rules: bool,
    pub noted: Vec<BodyImpact>,
}

impl BodyImpacts {
    #[inline]
    pub fn note(&mut self, impact: impl FnOnce() -> BodyImpact) {
        if self.has_listener || self.has_rules {
            self.noted.push(impact());
        }
    }
}

pub fn send_body_contacts(
    mut impacts: ResMut<BodyImpacts>,
    index: Res<BodyIndex>,
    mut contacts: MessageWriter<BodyContact>,
) {
    let has_listener = impacts.has_listener;
    for impact in impacts.noted.drain(..) {
        if has_listener
            && impact.is_fresh
            && let [Some(first), Some(second)] = impact.ids.map(|id| index.get(id.0))
        {
            contacts.write(BodyContact {
                bodies: [first, second],
                point: impact.point,
                normal: impact.normal,
                speed: impact.speed,
            });
        }
    }
}

/// Where a body touches another, as seen from its own centre. The other's centre is at `apart`.
pub fn contact_offset(shape: &Shape, apart: Vec2, normal: Vec2) -> Vec2 {
    apart.clamp(-shape.half_box, shape.half_box) + normal * shape.radius
}
