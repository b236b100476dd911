//! The floor for wandering: 20 bytes a body, on one thread, with no branch but the one for a new
//! draw.
//!
//! It is compiled for the widest vector instructions that the machine has.

use bevy::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::{Ball, DT, Engine, Opening};

/// Bodies that are moved together, and then looked through for those that are due.
const BLOCK: usize = 16;

pub struct Loop {
    /// Along x, and along y.
    positions: [Vec<f32>; 2],
    velocities: [Vec<f32>; 2],
    countdowns: Vec<f32>,
    random: u32,
    low: Vec2,
    high: Vec2,
}

impl Loop {
    pub fn new(opening: &Opening) -> Self {
        assert!(
            opening.balls.len().is_multiple_of(BLOCK),
            "the plain loop takes bodies in sixteens"
        );
        Self {
            positions: [0, 1].map(|axis| opening.balls.iter().map(|ball| ball.0[axis]).collect()),
            velocities: [0, 1].map(|axis| opening.balls.iter().map(|ball| ball.1[axis]).collect()),
            countdowns: vec![0.0; opening.balls.len()],
            random: 1,
            low: Vec2::splat(opening.radius),
            high: opening.size - opening.radius,
        }
    }

    fn draw(&mut self) -> f32 {
        self.random = self
            .random
            .wrapping_mul(1_664_525)
            .wrapping_add(1_013_904_223);
        (self.random >> 8) as f32 / (1 << 24) as f32
    }

    #[inline(always)]
    fn step_block(&mut self, block: usize) {
        let mut due = 0_u32;
        for (lane, countdown) in self.countdowns.as_chunks_mut::<BLOCK>().0[block]
            .iter_mut()
            .enumerate()
        {
            *countdown -= DT;
            due |= u32::from(*countdown <= 0.0) << lane;
        }
        while due != 0 {
            let body = block * BLOCK + due.trailing_zeros() as usize;
            let velocity = Vec2::from_angle(self.draw() * std::f32::consts::TAU) * 60.0;
            (self.velocities[0][body], self.velocities[1][body]) = velocity.into();
            self.countdowns[body] = 0.5 + 1.5 * self.draw();
            due &= due - 1;
        }
        for axis in 0..2 {
            let low = self.low[axis];
            let high = self.high[axis];
            let positions = &mut self.positions[axis].as_chunks_mut::<BLOCK>().0[block];
            let velocities = &mut self.velocities[axis].as_chunks_mut::<BLOCK>().0[block];
            let mut moved = *positions;
            let mut turned = *velocities;
            for (position, velocity) in moved.iter_mut().zip(&mut turned) {
                let free = *position + *velocity * DT;
                *position = free.max(low).min(high);
                *velocity = f32::from_bits(velocity.to_bits() ^ u32::from(*position != free) << 31);
            }
            *positions = moved;
            *velocities = turned;
        }
    }
}

impl Engine for Loop {
    fn step(&mut self) {
        dispatch!(Level::new(), _ => for block in 0..self.countdowns.len() / BLOCK {
            self.step_block(block);
        });
        std::hint::black_box(&self.positions);
    }

    fn throw(&mut self, first: usize, stride: usize, velocity: Vec2) {
        for body in (first..self.countdowns.len()).step_by(stride) {
            (self.velocities[0][body], self.velocities[1][body]) = velocity.into();
        }
    }

    fn balls(&mut self) -> Vec<Ball> {
        let pair = |[x, y]: &[Vec<f32>; 2], body: usize| Vec2::new(x[body], y[body]);
        (0..self.countdowns.len())
            .map(|body| (pair(&self.positions, body), pair(&self.velocities, body)))
            .collect()
    }
}
