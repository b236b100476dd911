//! A body that walks, jumps or dashes, as the collision solvers see it.
//!
//! The behaviours fill in a [`Character`] afresh in each tick. The sweep then carries out what it
//! says at the right moments inside the tick.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::contacts::Contacts;
use super::fall_profile::FallProfile;
use super::motor::Motor;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Contacts, Motor)]
pub struct Character {
    /// The unit vector against its gravity, or zero.
    pub up: Vec2,
    /// The cosine of the steepest slope that it walks on. `None` if it does not walk.
    pub min_ground: Option<f32>,
    /// What its steering is relative to. In the air, that is the ground that it last left.
    pub frame: GroundFrame,
    /// Its feet follow the terrain of `frame`.
    pub is_standing: bool,
    /// The highest ledge that it walks up, in pixels. Zero while it is off the ground.
    pub step_up: f32,
    pub corner_nudge: f32,
    /// Pixels by which any side may miss being flush with another, and still pass.
    pub seam: f32,
    pub passes_one_way: bool,
    /// Its top speed, while it crouches on the ground.
    pub crouch_speed: Option<f32>,
    pub fall: FallProfile,
    pub activity: Activity,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Activity {
    #[default]
    Free,
    WallSliding,
    Crouching,
    Climbing,
    /// From a ledge.
    Hanging,
    /// For this many seconds from the tick's start, and then at this velocity.
    Dashing {
        left: f32,
        then: Vec2,
    },
}

impl Character {
    pub fn is_dashing(&self) -> bool {
        matches!(self.activity, Activity::Dashing { .. })
    }

    pub fn is_weightless(&self) -> bool {
        self.is_dashing() || matches!(self.activity, Activity::Climbing | Activity::Hanging)
    }

    pub fn can_walk_on(&self, normal: DVec2) -> bool {
        self.min_ground
            .is_some_and(|least| normal.dot(self.up.as_dvec2()) >= f64::from(least) - 1e-6)
    }

    /// Whether its flight is more than one parabola, even with nothing near.
    pub fn has_phases(&self) -> bool {
        self.is_dashing() || self.fall.is_shaped()
    }

    /// For a move that sets a whole new velocity, which the ground's is not to be added to.
    pub fn leave_ground(&mut self) {
        self.is_standing = false;
        self.frame = GroundFrame::default();
    }
}

/// A frame of reference in which a piece of ground is level and still.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundFrame {
    /// The turn from level to its slope, as a cosine and a sine.
    pub tilt: Vec2,
    pub velocity: Vec2,
}

impl Default for GroundFrame {
    fn default() -> Self {
        Self {
            tilt: Vec2::X,
            velocity: Vec2::ZERO,
        }
    }
}

impl GroundFrame {
    pub fn new(up: Vec2, normal: Vec2, velocity: Vec2) -> Self {
        let tilt = if normal == up {
            Vec2::X
        } else {
            Vec2::new(up.dot(normal), up.perp_dot(normal))
        };
        Self { tilt, velocity }
    }

    pub fn to_local(self, velocity: Vec2) -> Vec2 {
        let untilt = self.tilt.with_y(-self.tilt.y);
        untilt.rotate(velocity - self.velocity)
    }

    pub fn to_world(self, velocity: Vec2) -> Vec2 {
        self.velocity + self.tilt.rotate(velocity)
    }
}
