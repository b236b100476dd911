//! Moves every body as if nothing were in its way.

use std::iter::zip;

use bevy::prelude::*;

use super::body::{Acceleration, Position, StepStart, Velocity};
use super::drag::Drag;
use super::flight::{self, Integrator};
use super::parallel::{CROWD, each_stretch};
use super::stage::Stage;
use super::tick::Clock;

pub fn begin_step(mut bodies: Query<&mut Acceleration>) {
    for mut accelerations in bodies.contiguous_iter_mut().into_iter().flatten() {
        // Memory is the limit in a huge crowd, and reading it costs half as much as writing.
        if accelerations.iter().fold(0, |bits, own| bits | own.0.x.to_bits() | own.0.y.to_bits()) != 0 {
            accelerations.fill(Acceleration::default());
        }
    }
}

type Moving = (
    &'static mut Position,
    &'static mut Velocity,
    &'static mut StepStart,
    &'static Acceleration,
    Option<&'static Drag>,
);

pub fn integrate(mut bodies: Query<Moving>, clock: Res<Clock>, stage: Res<Stage>) {
    let (dt, integrator) = (clock.dt, stage.integrator);
    for (mut positions, mut velocities, mut starts, accelerations, drags) in
        bodies.contiguous_iter_mut().into_iter().flatten()
    {
        let columns =
            ((&mut *positions, &mut *velocities), (starts.bypass_change_detection(), accelerations));
        match drags {
            None => each_stretch(CROWD, columns, |columns| {
                advance(columns, std::iter::repeat(0.0), integrator, dt)
            }),
            Some(drags) => each_stretch(CROWD, (columns, drags), |(columns, drags)| {
                advance(columns, drags.iter().map(|drag| drag.0), integrator, dt)
            }),
        }
    }
}

type Stretch<'a> = ((&'a mut [Position], &'a mut [Velocity]), (&'a mut [StepStart], &'a [Acceleration]));

#[inline]
fn advance(
    ((positions, velocities), (starts, accelerations)): Stretch,
    drags: impl Iterator<Item = f32>,
    integrator: Integrator,
    dt: f32,
) {
    for (((position, velocity), (start, acceleration)), drag) in
        zip(zip(zip(positions, velocities), zip(starts, accelerations)), drags)
    {
        *start = StepStart { position: position.0, velocity: velocity.0 };
        (position.0, velocity.0) =
            flight::unhindered(position.0, velocity.0, acceleration.0, drag, integrator, dt);
    }
}

/// With nobody moving, a step starts and ends in one place.
pub fn stand_still(mut bodies: Query<(&Position, &Velocity, &mut StepStart)>) {
    for (position, velocity, mut start) in &mut bodies {
        *start = StepStart { position: position.0, velocity: velocity.0 };
    }
}
