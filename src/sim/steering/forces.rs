//! The pulls on a body that flocks or flees. [`blend`](super::blend) adds them up.

use bevy::prelude::*;

/// This tick's pulls on a body. A length of 1 is an ordinary one.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct SteeringForces {
    pub separation: Vec2,
    pub alignment: Vec2,
    pub cohesion: Vec2,
    pub flee: Vec2,
    pub walls: Vec2,
    /// From 0, calm, to 1, in full flight.
    pub fear: f32,
    pub flee_speed: f32,
}

impl SteeringForces {
    /// The speed of a body that would otherwise go at `calm`.
    pub fn speed(&self, calm: f32) -> f32 {
        calm + (self.flee_speed - calm) * self.fear
    }

    pub fn total(&self) -> Vec2 {
        self.separation + self.alignment + self.cohesion + self.flee + self.walls
    }
}

pub fn clear_forces(mut bodies: Query<&mut SteeringForces>) {
    for mut forces in &mut bodies {
        *forces = SteeringForces::default();
    }
}
