//! How fast a body goes, and the system that moves it as if nothing were in its way.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::drag::Drag;
use super::position::{Position, StepStart, require_position};
use super::trajectory::{self, Integrator};
use crate::sim::parallel::{Work, for_each_row, for_some_rows, sliced};
use crate::sim::params::{RegisterBehaviour, RegisterState};
use crate::sim::tick::{Clock, DisabledSystems, TickSet};

/// The name of the system that moves bodies.
pub const SYSTEM: &str = "move";

pub fn plugin(app: &mut App) {
    app.init_resource::<Integrator>()
        .register_state::<Velocity>()
        .register_state::<Acceleration>()
        .add_tick_system(
            TickSet::Move,
            SYSTEM,
            "Advances velocity and position.",
            integrate,
        );
}

/// Pixels a second.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[component(on_add = require_position)]
pub struct Velocity(pub Vec2);

/// Pixels a second squared, for this tick only. Systems add to it before [`TickSet::Move`].
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Acceleration(pub Vec2);

#[derive(QueryData)]
#[query_data(mutable, contiguous(mutable))]
struct Moving {
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    start: &'static mut StepStart,
    acceleration: &'static Acceleration,
    drag: Option<&'static Drag>,
}
sliced!(
    Moving,
    MovingItem {
        position,
        velocity,
        start,
        acceleration,
        drag
    }
);

fn integrate(mut bodies: Query<Moving>, clock: Res<Clock>, integrator: Res<Integrator>) {
    let (dt, integrator) = (clock.dt, *integrator);
    for_each_row(Work::Light, &mut bodies, move |mut body| {
        let (x, v, a) = (body.position.0, body.velocity.0, body.acceleration.0);
        // No system waits for this one to change, so Bevy need not note that it has.
        *body.start.bypass_change_detection() = StepStart {
            position: x,
            velocity: v,
        };
        // With no drag and the exact integrator: x += v dt + a dt² / 2, and v += a dt.
        let (position, velocity) =
            trajectory::free_step(x, v, a, Drag::of(body.drag), integrator, dt);
        body.position.0 = position;
        // Most walkers keep their velocity, and writing it anyway would cost a trip to memory.
        if bits(velocity) != bits(v) {
            body.velocity.0 = velocity;
        }
    });
}

/// Unlike `==`, these tell -0 from 0.
#[inline(always)]
fn bits(vector: Vec2) -> u64 {
    bytemuck::cast(vector.to_array())
}

#[derive(QueryData)]
#[query_data(mutable, contiguous(mutable))]
pub struct Accelerated {
    acceleration: &'static mut Acceleration,
}
sliced!(Accelerated, AcceleratedItem { acceleration });

pub fn clear_accelerations(mut bodies: Query<Accelerated>) {
    let is_set = |body: &AcceleratedItem| body.acceleration.0.cmpne(Vec2::ZERO).any();
    for_some_rows(Work::Light, &mut bodies, is_set, |mut body| {
        body.acceleration.0 = Vec2::ZERO
    });
}

/// With moving switched off, a step starts and ends in one place.
pub fn hold_still(
    mut bodies: Query<(&Position, &Velocity, &mut StepStart)>,
    disabled: Res<DisabledSystems>,
) {
    if disabled.contains(SYSTEM) {
        for (position, velocity, mut start) in &mut bodies {
            *start = StepStart {
                position: position.0,
                velocity: velocity.0,
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::testing::Rig;

    /// How far a body at 30 px/s falls and runs in one second of ten ticks, at 100 px/s².
    fn flown(integrator: Integrator) -> Vec2 {
        let mut rig = Rig::new(10.0, plugin);
        rig.insert_resource(integrator);
        let body = rig.spawn((Velocity(Vec2::X * 30.0), Acceleration(Vec2::NEG_Y * 100.0)));
        rig.step(10);
        assert!(
            rig.get::<Velocity>(body)
                .0
                .distance(Vec2::new(30.0, -100.0))
                < 1e-3
        );
        rig.get::<Position>(body).0
    }

    #[test]
    fn each_integrator_falls_as_far_as_its_formula_says() {
        // g t² / 2, and for Euler's methods one nth more or less after n steps.
        for (integrator, fall) in [
            (Integrator::Exact, 50.0),
            (Integrator::SemiImplicit, 55.0),
            (Integrator::Explicit, 45.0),
        ] {
            assert!(
                flown(integrator).distance(Vec2::new(30.0, -fall)) < 1e-3,
                "{integrator:?}"
            );
        }
    }
}
