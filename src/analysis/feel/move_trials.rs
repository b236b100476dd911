//! The trials for a jump's published numbers, and for running, crouching and ledges.

use bevy::prelude::*;

use super::rig::FeelRig;
use super::trials::DROP_HEIGHT;
use crate::sim::body::ControlKey::{self, Forward, Jump, Right};
use crate::sim::body::fall_profile::FallProfile;
use crate::sim::body::{self, Activity, Character, Contacts};
use crate::sim::character::Control;
use crate::sim::motion::{StepStart, Velocity};
use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::{TerrainShape, Wall};

impl FeelRig {
    /// Begins again high in the air.
    pub(super) fn drop(&mut self) -> &mut Self {
        self.begin(Vec2::new(1.0, DROP_HEIGHT), None);
        self
    }

    pub(super) fn starting_velocity(&mut self, keys: &[ControlKey]) -> Option<Vec2> {
        Some(self.step(keys).body::<StepStart>()?.velocity)
    }

    /// Its gravity times one of the factors that the sweep is given, while these keys are held.
    pub(super) fn gravity(
        &mut self,
        keys: &[ControlKey],
        factor: fn(&FallProfile) -> f32,
    ) -> Option<f32> {
        let fall = self.step(keys).body::<Character>()?.fall;
        Some(fall.gravity.length() * factor(&fall))
    }

    pub(super) fn held_rise(&mut self) -> Option<f32> {
        let speed = self.starting_velocity(&[Jump])?.y;
        for tick in self.ticks() {
            let hold_left = self.body::<Character>()?.fall.hold;
            if hold_left <= self.dt() {
                return Some(speed * (tick as f32 * self.dt() + hold_left));
            }
            self.step(&[Jump]);
        }
        None
    }

    pub(super) fn top_speed(&mut self, keys: &[ControlKey]) -> Option<f32> {
        self.run_up(keys)?;
        Some(self.ground_speed())
    }

    pub(super) fn lose_excess(&mut self) -> Option<f32> {
        let top_speed = self.top_speed(&[])?;
        let world = &mut self.simulation.world;
        world.get_mut::<Velocity>(body::find(world, 0)?)?.0 *= 2.0;
        let mut loss = top_speed;
        for tick in self.ticks() {
            let before = self.ground_speed();
            let after = self.step(&[self.ahead]).ground_speed();
            if after <= top_speed * 1.0001 {
                // Only part of the last tick was needed.
                return Some((tick as f32 + ((before - after) / loss).min(1.0)) * self.dt());
            }
            loss = before - after;
        }
        None
    }

    fn activity(&self) -> Option<Activity> {
        Some(self.body::<Character>()?.activity)
    }

    /// Jumps up beside a wall of this height, and tells whether it ends hanging from it.
    fn catches_ledge(&mut self, height: f32) -> Option<bool> {
        let width = 2.0 * self.kind()?.shape().half_size().x;
        let wall = Wall {
            outline: Outline::rect(Rect::new(1.0 + width, -1.0, 1e4, height)),
            ..default()
        };
        self.begin(Vec2::X, Some(TerrainShape::Wall(wall)));
        for _ in self.ticks() {
            self.step(&[Jump, Right]);
            if self.activity()? == Activity::Hanging {
                return Some(true);
            } else if self.body::<Contacts>()?.is_grounded() {
                break;
            }
        }
        Some(false)
    }

    /// The jump's height, and the body's.
    fn heights(&self) -> Option<(f32, f32)> {
        let kind = self.kind()?;
        Some((
            kind.get::<Control>()?.jump.height,
            2.0 * kind.shape().half_size().y,
        ))
    }

    /// Bisects between a ledge that the feet just miss, and one that is well out of reach.
    pub(super) fn highest_ledge(&mut self) -> Option<f32> {
        let (jump, body) = self.heights()?;
        let mut caught = None;
        let (mut low, mut high) = (jump.max(body), jump + 2.0 * body);
        for _ in 0..10 {
            let middle = low.midpoint(high);
            if self.catches_ledge(middle)? {
                (low, caught) = (middle, Some(middle));
            } else {
                high = middle;
            }
        }
        caught
    }

    pub(super) fn ledge_climb_time(&mut self) -> Option<f32> {
        let (jump, body) = self.heights()?;
        self.catches_ledge(jump.max(body).midpoint(jump + body))?
            .then_some(())?;
        let mut steps = [0.0_f32; 2];
        for tick in self.ticks() {
            let before = self.position();
            if self.step(&[Forward]).activity()? != Activity::Climbing {
                // Only part of the last tick of the climb was needed.
                return Some((tick as f32 - 1.0 + (steps[1] / steps[0]).min(1.0)) * self.dt());
            }
            let step = (self.position() - before).abs().element_sum();
            steps = [steps[0].max(step), step];
        }
        None
    }
}
