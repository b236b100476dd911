//! Free flight in closed form, and the two cruder integrators that textbooks compare it with.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::sim::params::choices;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Integrator {
    /// In closed form.
    #[default]
    Exact,
    /// Velocity first, then position.
    SemiImplicit,
    /// Position first, then velocity.
    Explicit,
}

choices!(Integrator { Exact = "exact", SemiImplicit = "semi-implicit", Explicit = "explicit" });

/// The position and velocity after one step with nothing in the way.
#[inline(always)]
pub fn free_step(
    position: Vec2,
    velocity: Vec2,
    acceleration: Vec2,
    drag: f32,
    integrator: Integrator,
    dt: f32,
) -> (Vec2, Vec2) {
    if drag == 0.0 && integrator == Integrator::Exact {
        let gained = acceleration * dt;
        let mean_velocity = velocity + 0.5 * gained;
        return (position + mean_velocity * dt, velocity + gained);
    }
    Trajectory::new(position, velocity, acceleration, drag).step_freely(integrator, dt.into())
}

/// The state of dv/dt = acceleration - drag * v. Double precision keeps a solved contact exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trajectory {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
    pub drag: f64,
}

impl Trajectory {
    #[inline]
    pub fn new(position: Vec2, velocity: Vec2, acceleration: Vec2, drag: f32) -> Self {
        Self {
            position: position.as_dvec2(),
            velocity: velocity.as_dvec2(),
            acceleration: acceleration.as_dvec2(),
            drag: drag.into(),
        }
    }

    /// The exact state `time` seconds on.
    #[inline]
    pub fn after(self, time: f64) -> Self {
        if self.drag * time > 1e-6 {
            return self.after_with_drag(time);
        }
        let change = (self.acceleration - self.drag * self.velocity) * time;
        Self {
            position: self.position + (self.velocity + 0.5 * change) * time,
            velocity: self.velocity + change,
            ..self
        }
    }

    fn after_with_drag(self, time: f64) -> Self {
        let terminal = self.acceleration / self.drag;
        let lost = -libm::expm1(-self.drag * time);
        let position =
            self.position + terminal * time + (self.velocity - terminal) * lost / self.drag;
        let mut velocity = self.velocity + (terminal - self.velocity) * lost;
        // Decay alone never reaches zero, and the subnormal numbers on the way are slow.
        if velocity.length_squared() < 1e-12 {
            velocity = DVec2::ZERO;
        }
        Self {
            position,
            velocity,
            ..self
        }
    }

    #[inline(never)]
    fn step_freely(self, integrator: Integrator, dt: f64) -> (Vec2, Vec2) {
        self.step(integrator, dt, |start| start.after(dt)).rounded()
    }

    /// The position and velocity as bodies store them.
    pub fn rounded(self) -> (Vec2, Vec2) {
        (self.position.as_vec2(), self.velocity.as_vec2())
    }

    /// Takes one step. `fly` carries a trajectory through the step's time, with or without walls.
    #[inline]
    pub fn step(self, integrator: Integrator, dt: f64, fly: impl FnOnce(Self) -> Self) -> Self {
        // Past 1 / dt, Euler's drag would reverse the body and then grow without bound.
        let kick = |velocity: DVec2| {
            velocity + self.acceleration * dt - velocity * (self.drag * dt).min(1.0)
        };
        let straight = |velocity: DVec2| Self {
            velocity,
            acceleration: DVec2::ZERO,
            drag: 0.0,
            ..self
        };
        let start = match integrator {
            Integrator::Exact => self,
            Integrator::SemiImplicit => straight(kick(self.velocity)),
            Integrator::Explicit => straight(self.velocity),
        };
        let mut end = fly(start);
        if integrator == Integrator::Explicit {
            end.velocity = kick(end.velocity);
        }
        end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_short_flights_equal_one_long_one() {
        for drag in [0.0, 1e-9, 0.5, 40.0] {
            let velocity = Vec2::new(300.0, 490.0);
            let start = Trajectory::new(Vec2::ZERO, velocity, Vec2::NEG_Y * 980.0, drag);
            let stepped = (0..100).fold(start, |flight, _| flight.after(0.01));
            let error = stepped.position.distance(start.after(1.0).position);
            assert!(error < 1e-6, "drag {drag}");
        }
    }
}
