//! The ground that a walker stands on: its slope, and its own velocity.

use bevy::math::DVec2;

use super::manifold::SurfaceContact;
use crate::sim::body::Character;

#[derive(Clone, Copy, Debug)]
pub struct Ground {
    pub normal: DVec2,
    pub velocity: DVec2,
}

impl Ground {
    pub fn of(character: &Character) -> Option<Self> {
        let frame = character.frame;
        let normal = frame.tilt.rotate(character.up).as_dvec2().normalize();
        character.is_standing.then_some(Self {
            normal,
            velocity: frame.velocity.as_dvec2(),
        })
    }

    pub fn on(contact: &SurfaceContact) -> Self {
        Self {
            normal: contact.normal,
            velocity: contact.surface.wall.velocity,
        }
    }

    /// Turns a vector from level ground to this ground's slope.
    pub fn tilted(self, vector: DVec2, up: DVec2) -> DVec2 {
        self.normal.perp() * up.perp().dot(vector) + self.normal * up.dot(vector)
    }

    /// The velocity on this ground of a walker that would have `level` on level ground.
    pub fn velocity_for(self, level: DVec2, up: DVec2) -> DVec2 {
        self.velocity_at(up.perp().dot(level))
    }

    pub fn velocity_at(self, speed: f64) -> DVec2 {
        self.velocity + self.normal.perp() * speed
    }
}
