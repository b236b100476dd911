//! Moves every body as if nothing were in its way.

use bevy::prelude::*;

use super::body::{Acceleration, Position, StepStart, Velocity};
use super::drag::Drag;
use super::flight::Flight;
use super::parallel::each_body;
use super::stage::Stage;
use super::tick::Clock;

pub fn begin_step(mut bodies: Query<&mut Acceleration>) {
    each_body(&mut bodies, |mut acceleration| _ = acceleration.set_if_neq(Acceleration(Vec2::ZERO)));
}

type Moving = (
    &'static mut Position,
    &'static mut Velocity,
    &'static mut StepStart,
    &'static Acceleration,
    Option<&'static Drag>,
);

pub fn integrate(mut bodies: Query<Moving>, clock: Res<Clock>, stage: Res<Stage>) {
    let (dt, integrator) = (f64::from(clock.dt), stage.integrator);
    each_body(&mut bodies, move |(mut position, mut velocity, mut start, acceleration, drag)| {
        *start = StepStart { position: position.0, velocity: velocity.0 };
        let flight = Flight::new(position.0, velocity.0, acceleration.0, drag.map_or(0.0, |drag| drag.0));
        let end = flight.step(integrator, dt, |flight| flight.after(dt));
        position.0 = end.position.as_vec2();
        velocity.set_if_neq(Velocity(end.velocity.as_vec2()));
    });
}

/// With nobody moving, a step starts and ends in one place.
pub fn stand_still(mut bodies: Query<(&Position, &Velocity, &mut StepStart)>) {
    for (position, velocity, mut start) in &mut bodies {
        *start = StepStart { position: position.0, velocity: velocity.0 };
    }
}
