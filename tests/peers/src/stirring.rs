//! Keeps a pile from settling, in the same way for every engine.

use bevy::prelude::Vec2;

use crate::{Ball, Engine};

/// Every this many ticks, one ball in a hundred is thrown upward.
const INTERVAL: usize = 10;
const STRIDE: usize = 100;
const THROW: Vec2 = Vec2::new(0.0, 200.0);

pub struct Stirred {
    engine: Box<dyn Engine>,
    tick: usize,
}

impl Stirred {
    pub fn new(engine: Box<dyn Engine>) -> Self {
        Self { engine, tick: 0 }
    }
}

impl Engine for Stirred {
    fn step(&mut self) {
        if self.tick.is_multiple_of(INTERVAL) {
            self.throw(self.tick / INTERVAL % STRIDE, STRIDE, THROW);
        }
        self.tick += 1;
        self.engine.step();
    }

    fn balls(&mut self) -> Vec<Ball> {
        self.engine.balls()
    }

    fn throw(&mut self, first: usize, stride: usize, velocity: Vec2) {
        self.engine.throw(first, stride, velocity);
    }
}
