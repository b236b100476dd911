//! How far a body that paces may walk before a wall or a ledge turns it back.

use bevy::prelude::*;

use crate::sim::body::{Contacts, Shape};
use crate::sim::terrain::surfaces::floor;
use crate::sim::terrain::{Arena, Edges, sight};

/// The floor ahead may be this many pixels higher or lower than a slope would make it.
const ROUGHNESS: f32 = 2.0;

pub struct Pacer<'a> {
    pub arena: &'a Arena,
    pub position: Vec2,
    pub shape: &'a Shape,
    /// Against its gravity, or zero.
    pub up: Vec2,
    pub contacts: Option<&'a Contacts>,
}

impl Pacer<'_> {
    /// As much of `wanted` pixels along `direction` as it can go, by bisection.
    pub fn room(&self, direction: Vec2, wanted: f32) -> f32 {
        // A low step or another body shows only by being touched.
        let wall = self.contacts.and_then(Contacts::wall);
        if wall.is_some_and(|wall| wall.normal.dot(direction) < -0.5) {
            return 0.0;
        }
        if self.can_go(direction, wanted) {
            return wanted;
        }
        let mut room = 0.0;
        for halvings in 1..12 {
            let further = room + wanted / (1 << halvings) as f32;
            if self.can_go(direction, further) {
                room = further;
            }
        }
        room
    }

    fn can_go(&self, direction: Vec2, distance: f32) -> bool {
        let (arena, half) = (self.arena, self.shape.half_size());
        let place = self.position + direction * distance;
        let width = half.dot(direction.abs());
        let nose = place + direction * width;
        if arena.edges == Edges::Bounce && !arena.bounds().contains(nose)
            || !sight::can_see(arena, [self.position, nose])
        {
            return false;
        }
        if self.up == Vec2::ZERO {
            return sight::can_pass(arena, self.shape, [self.position, place]);
        }
        // Going down a slope, a box stands on its back corner, and its toe is in the air.
        let toe = nose - self.up * half.dot(self.up.abs());
        let reach = 2.0 * width + distance + ROUGHNESS;
        let ground = self.contacts.and_then(Contacts::ground);
        ground.is_some_and(|ground| ground.entity.is_some())
            || floor::near(arena, toe, self.up, -reach..=reach).is_some()
    }
}
