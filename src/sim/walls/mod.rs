//! Bodies against walls and edges. A step that comes near one is solved again from its start.

pub mod room;
pub mod surfaces;
pub mod sweep;

use std::iter::zip;
use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;

use self::sweep::{Impact, Material};
use super::arena::Arena;
use super::body::{Acceleration, BodyId, Position, StepStart, Velocity};
use super::drag::Drag;
use super::flight::Flight;
use super::parallel::{CROWD, each_stretch};
use super::shape::Shape;
use super::solids::Solid;
use super::stage::Stage;
use super::surface::{Friction, Restitution};
use super::tick::Clock;

/// A body struck a wall or an edge. Resting on one, or pushing on against it, sends nothing more.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallContact {
    /// Who struck.
    pub body: Entity,
    /// Where the two touched.
    pub point: Vec2,
    /// The unit vector out of the wall.
    pub normal: Vec2,
    /// The speed into the wall just before, in px/s.
    pub speed: f32,
    /// How many seconds into the tick.
    pub(crate) time: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub id: BodyId,
    pub contact: WallContact,
    /// A blow, as opposed to steady pressure.
    pub is_fresh: bool,
    arrival: usize,
}

/// Every wall touch of the current tick. Threads add to it in any order, and it is read sorted.
#[derive(Resource, Default)]
pub struct Touches(Mutex<Vec<Touch>>);

impl Touches {
    pub fn add(&self, body: Entity, id: BodyId, impact: Impact) {
        let contact = WallContact {
            body,
            point: impact.point.as_vec2(),
            normal: impact.normal.as_vec2(),
            speed: impact.speed as f32,
            time: impact.time as f32,
        };
        let mut touches = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let arrival = touches.len();
        touches.push(Touch { id, contact, is_fresh: impact.is_fresh, arrival });
    }

    pub fn in_order(&mut self) -> &mut Vec<Touch> {
        let touches = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        touches.sort_unstable_by_key(|touch| (touch.id, touch.arrival));
        touches
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Touches>().add_message::<WallContact>();
}

/// Whether a flight from `from` to `to` stays clear of everything, however it curved.
#[inline(always)]
pub fn passes_clear(
    arena: &Arena,
    from: Vec2,
    to: Vec2,
    acceleration: Vec2,
    half_size: Vec2,
    dt: f32,
) -> bool {
    let rounding = to.abs() * 1e-6 + 0.01;
    let reach = half_size + acceleration.abs() * (0.5 * dt * dt) + rounding;
    arena.is_clear(from.min(to) - reach, from.max(to) + reach)
}

/// Carries a body round a wrapped edge, with its step's start, so that no streak is drawn.
#[inline(always)]
pub fn wrap(arena: &Arena, position: &mut Position, start: &mut StepStart) {
    if arena.period().is_some() {
        let inside = arena.wrapped(position.0);
        start.position += inside - position.0;
        position.0 = inside;
    }
}

type Swept = (
    Entity,
    &'static mut Position,
    &'static mut Velocity,
    &'static mut StepStart,
    &'static Acceleration,
    &'static Shape,
    Option<&'static Solid>,
);
type Details = (
    &'static BodyId,
    Option<&'static Restitution>,
    Option<&'static Friction>,
    Option<&'static Drag>,
    Option<&'static Solid>,
);

pub fn collide(
    mut bodies: Query<Swept>,
    details: Query<Details>,
    stage: Res<Stage>,
    clock: Res<Clock>,
    touches: ResMut<Touches>,
) {
    if !stage.runs("move") {
        return;
    }
    let (arena, integrator, dt) = (&stage.arena, stage.integrator, clock.dt);
    let solids_run = stage.runs("solids");

    let solve_again = |body: Entity, start: StepStart, acceleration: Vec2, shape: &Shape| {
        let (id, restitution, friction, drag, solid) = details.get(body).ok()?;
        // The solids' system solves these against walls and each other at once.
        if solids_run && solid.is_some_and(|solid| solid.on) {
            return None;
        }
        let material = Material::new(*shape, restitution, friction);
        let flight =
            Flight::new(start.position, start.velocity, acceleration, drag.map_or(0.0, |drag| drag.0));
        Some(flight.step(integrator, dt.into(), |flight| {
            sweep::travel(arena, &material, flight, dt.into(), &mut |impact| touches.add(body, *id, impact))
        }))
    };

    let worth_sharing = if arena.has_walls() { 5_000 } else { CROWD };
    for (entities, mut positions, mut velocities, mut starts, accelerations, shapes, solids) in
        bodies.contiguous_iter_mut().into_iter().flatten()
    {
        let are_all_solid = solids.is_some_and(|solids| solids.iter().all(|solid| solid.on));
        if solids_run && are_all_solid && arena.period().is_none() {
            continue;
        }
        // Moving has just marked them all as changed.
        let state = (
            (positions.bypass_change_detection(), velocities.bypass_change_detection()),
            starts.bypass_change_detection(),
        );
        each_stretch(
            worth_sharing,
            (state, (entities, (accelerations, shapes))),
            |(((positions, velocities), starts), (entities, fixed))| {
                for (row, ((position, start), (acceleration, shape))) in
                    zip(zip(positions, starts), zip(fixed.0, fixed.1)).enumerate()
                {
                    if !passes_clear(arena, start.position, position.0, acceleration.0, shape.half_size(), dt)
                        && let Some(end) = solve_again(entities[row], *start, acceleration.0, shape)
                    {
                        (position.0, velocities[row].0) = end.rounded();
                    }
                    wrap(arena, position, start);
                }
            },
        );
    }
}

pub fn report(mut touches: ResMut<Touches>, mut contacts: MessageWriter<WallContact>) {
    contacts
        .write_batch(touches.in_order().drain(..).filter(|touch| touch.is_fresh).map(|touch| touch.contact));
}
