//! The record of which bodies met a wall in this tick, and the messages that a game gets about it.

use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;

use super::sweep::Impact;
use crate::sim::body::BodyId;

/// A body struck a wall or an edge. Resting on one, or pushing on against it, sends nothing more.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallContact {
    /// Who struck.
    pub body: Entity,
    /// Where the two touched.
    pub point: Vec2,
    /// The unit vector out of the wall.
    pub normal: Vec2,
    /// The speed into the wall just before, in px/s.
    pub speed: f32,
    /// How many seconds into the tick.
    pub(crate) time: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct WallImpact {
    pub id: BodyId,
    pub contact: WallContact,
    /// Where the body was.
    pub centre: Vec2,
    /// Whether the body struck the wall, and did not just press on it.
    pub is_fresh: bool,
    pub is_crush: bool,
    arrival: usize,
}

/// Every wall impact of the current tick. Threads add to the list in any order, and it is read
/// sorted.
#[derive(Resource, Default)]
pub struct WallImpacts(Mutex<Vec<WallImpact>>);

impl WallImpacts {
    pub fn add(&self, body: Entity, id: BodyId, impact: Impact) {
        let contact = WallContact {
            body,
            point: impact.point.as_vec2(),
            normal: impact.normal.as_vec2(),
            speed: impact.speed as f32,
            time: impact.time as f32,
        };
        let mut impacts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let arrival = impacts.len();
        impacts.push(WallImpact {
            id,
            contact,
            centre: impact.centre.as_vec2(),
            is_fresh: impact.is_fresh,
            is_crush: impact.is_crush,
            arrival,
        });
    }

    pub fn retain(&mut self, keeps: impl Fn(&WallImpact) -> bool) {
        self.in_order().retain(keeps);
        // Later arrivals must still sort after these.
        for (arrival, impact) in self.in_order().iter_mut().enumerate() {
            impact.arrival = arrival;
        }
    }

    pub fn in_order(&mut self) -> &mut Vec<WallImpact> {
        let impacts = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        impacts.sort_unstable_by_key(|impact| (impact.id, impact.arrival));
        impacts
    }
}

pub fn send_wall_contacts(
    mut impacts: ResMut<WallImpacts>,
    mut contacts: MessageWriter<WallContact>,
) {
    let impacts = impacts
        .in_order()
        .drain(..)
        .filter(|impact| impact.is_fresh);
    contacts.write_batch(impacts.map(|impact| impact.contact));
}
