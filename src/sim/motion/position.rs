//! Where a body is, and the system that moves it as if nothing were in its way.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::drag::Drag;
use super::heading::{FollowedVelocity, Heading};
use super::trajectory::{Integrator, free_step};
use super::velocity::{Acceleration, Velocity};
use crate::sim::body::{BodyId, Shape};
use crate::sim::params::{RegisterBehaviour, RegisterState};
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Clock, DisabledSystems, TickSet};

/// The name by which a scene switches moving off.
pub const SYSTEM: &str = "move";

pub fn plugin(app: &mut App) {
    app.init_resource::<Integrator>();
    app.register_state::<Position>();
    app.register_state::<StepStart>();
    app.add_observer(add_missing_position);
    let help = "Advances velocity and position.";
    app.add_tick_system(TickSet::Move, SYSTEM, help, integrate);
}

/// A body's centre, in pixels from the arena's bottom-left corner, with y up.
///
/// Inserting it brings everything else that a body needs.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(BodyId, Velocity, Acceleration, Heading, FollowedVelocity, StepStart)]
#[require(Shape = Shape::PLACEHOLDER)]
pub struct Position(pub Vec2);

/// Where the last step began. Collisions are solved again from here, and drawing interpolates.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct StepStart {
    pub position: Vec2,
    pub velocity: Vec2,
}

impl StepStart {
    /// Where to draw a body when the display is `blend` of the way through the step, from 0 to 1.
    #[inline]
    pub fn interpolate(&self, end: &Position, blend: f32) -> Vec2 {
        self.position.lerp(end.0, blend)
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Moving {
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    start: &'static mut StepStart,
    acceleration: &'static Acceleration,
    drag: Option<&'static Drag>,
}

/// Without drag, x += v dt + a dt² / 2 and v += a dt. [`free_step`] has the formulas.
fn integrate(mut bodies: Query<Moving>, clock: Res<Clock>, integrator: Res<Integrator>) {
    let dt = clock.dt;
    let integrator = *integrator;
    for_each_body(Work::Light, &mut bodies, move |mut body| {
        let position = body.position.0;
        let velocity = body.velocity.0;
        let acceleration = body.acceleration.0;
        let drag = Drag::of(body.drag);
        // No system asks whether a `StepStart` has changed, so Bevy need not record it.
        *body.start.bypass_change_detection() = StepStart { position, velocity };
        (body.position.0, body.velocity.0) =
            free_step(position, velocity, acceleration, drag, integrator, dt);
    });
}

/// With moving switched off, a step starts and ends in one place.
pub fn hold_still(
    mut bodies: Query<(&Position, &Velocity, &mut StepStart)>,
    disabled: Res<DisabledSystems>,
) {
    if disabled.contains(SYSTEM) {
        for (position, velocity, mut start) in &mut bodies {
            start.position = position.0;
            start.velocity = velocity.0;
        }
    }
}

/// `Velocity` and `Heading` cannot `#[require(Position)]`, because `Position` requires them.
fn add_missing_position(
    added: On<Add, (Velocity, Heading)>,
    placed: Query<(), With<Position>>,
    mut commands: Commands,
) {
    if !placed.contains(added.entity) {
        let mut body = commands.entity(added.entity);
        body.try_insert_if_new(Position::default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::{Rig, assert_near};

    #[test]
    fn each_integrator_falls_as_far_as_its_formula_says() {
        // g t² / 2, and for Euler's methods one nth more or less after n steps.
        for (integrator, fall) in [
            (Integrator::Exact, 50.0),
            (Integrator::SemiImplicit, 55.0),
            (Integrator::Explicit, 45.0),
        ] {
            let mut rig = Rig::new(10.0, plugin);
            rig.insert_resource(integrator);
            let body = rig.spawn((Velocity(Vec2::X * 30.0), Acceleration(Vec2::NEG_Y * 100.0)));
            rig.step(10);
            assert_near(rig.get::<Velocity>(body).0, 30.0, -100.0, 5e-4);
            assert_near(rig.get::<Position>(body).0, 30.0, -fall, 5e-4);
        }
    }
}
