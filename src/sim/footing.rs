//! Whether a falling body stands on something.

use bevy::prelude::*;

use super::body::{Acceleration, Position, StepStart, Velocity};
use super::drag::Drag;
use super::flight::Flight;
use super::gravity::Gravity;
use super::shape::Shape;
use super::solids::Solid;
use super::stage::Stage;
use super::tick::Clock;
use super::walls;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Footing {
    /// Falls, and has nothing underfoot.
    pub airborne: bool,
}

impl Footing {
    /// Judged from the walls alone.
    pub fn on_walls(stage: &Stage, position: Vec2, shape: &Shape, gravity: Vec2) -> Self {
        let probe = position + gravity.normalize_or_zero() * 0.1;
        Self { airborne: gravity != Vec2::ZERO && walls::room::is_free(&stage.arena, probe, shape) }
    }
}

type Faller = (
    &'static mut Footing,
    Option<&'static Gravity>,
    &'static Position,
    &'static Shape,
    Option<(
        &'static Solid,
        &'static StepStart,
        &'static Velocity,
        &'static Acceleration,
        Option<&'static Drag>,
    )>,
);

pub fn feel_ground(mut bodies: Query<Faller>, stage: Res<Stage>, clock: Res<Clock>) {
    for (mut footing, gravity, position, shape, solid) in &mut bodies {
        let Some(&Gravity(gravity)) = gravity else {
            footing.set_if_neq(Footing::default());
            continue;
        };
        // Another body is underfoot if something cancelled most of this tick's fall.
        let carried = solid.is_some_and(|(solid, start, velocity, acceleration, drag)| {
            let free =
                Flight::new(start.position, start.velocity, acceleration.0, drag.map_or(0.0, |drag| drag.0));
            let unhindered = free.after(clock.dt.into()).velocity.as_vec2();
            solid.on && (unhindered - velocity.0).dot(gravity) > 0.5 * gravity.length_squared() * clock.dt
        });
        footing.airborne = !carried && Footing::on_walls(&stage, position.0, shape, gravity).airborne;
    }
}
