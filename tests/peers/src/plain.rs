//! The floor for wandering: one loop over one vector, on one thread.

use bevy::prelude::*;

use crate::{Ball, DT, Engine, Opening};

struct Walker {
    position: Vec2,
    velocity: Vec2,
    timer: f32,
    random: u32,
}

impl Walker {
    fn draw(&mut self) -> f32 {
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.random >> 8) as f32 / (1 << 24) as f32
    }
}

pub struct Loop {
    walkers: Vec<Walker>,
    low: Vec2,
    high: Vec2,
}

impl Loop {
    pub fn new(opening: &Opening) -> Self {
        let walker = |(&(position, velocity), index): (&Ball, u32)| Walker {
            position,
            velocity,
            timer: 0.0,
            random: index.wrapping_mul(2_654_435_761),
        };
        Self {
            walkers: opening.balls.iter().zip(0..).map(walker).collect(),
            low: Vec2::splat(opening.radius),
            high: opening.size - opening.radius,
        }
    }
}

impl Engine for Loop {
    fn step(&mut self) {
        for walker in &mut self.walkers {
            walker.timer -= DT;
            if walker.timer <= 0.0 {
                walker.velocity = Vec2::from_angle(walker.draw() * std::f32::consts::TAU) * 60.0;
                walker.timer = 0.5 + 1.5 * walker.draw();
            }
            walker.position += walker.velocity * DT;
            for axis in 0..2 {
                if walker.position[axis] < self.low[axis] || walker.position[axis] > self.high[axis] {
                    walker.velocity[axis] = -walker.velocity[axis];
                    walker.position[axis] = walker.position[axis].clamp(self.low[axis], self.high[axis]);
                }
            }
        }
        std::hint::black_box(&self.walkers);
    }

    fn balls(&mut self) -> Vec<Ball> {
        self.walkers.iter().map(|walker| (walker.position, walker.velocity)).collect()
    }
}
