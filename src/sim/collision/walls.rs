//! Bodies against walls and edges. A step that comes near one is solved again from its start.

use bevy::ecs::query::QueryData;

use bevy::prelude::*;

use super::buried::Buried;
use super::solids::{self, Solid};
use super::surroundings::{OpenSpace, Surroundings, WALLS_SYSTEM, passes_clear, wrap};
use super::sweep::Sweep;
use super::wall_impacts::{WallContact, WallImpacts};
use crate::sim::body::{Character, Contact, ContactLog, Shape};
use crate::sim::motion::{Acceleration, Drag, Position, StepStart, Trajectory, Velocity};
use crate::sim::params::RegisterBehaviour;
use crate::sim::terrain::Arena;
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Bookkeeping, DisabledSystems, TickSet};

pub fn plugin(app: &mut App) {
    app.init_resource::<WallImpacts>()
        .add_message::<WallContact>()
        .add_tick_system(
            TickSet::Collide,
            WALLS_SYSTEM,
            "Bounces and slides along walls and edges.",
            (collide_with_walls, collide_and_log_contacts).chain(),
        );
    // With no walls, a character's dash and fall must still change at their moments.
    let are_off = |disabled: Res<DisabledSystems>| disabled.contains(WALLS_SYSTEM);
    app.add_systems(
        FixedUpdate,
        collide_and_log_contacts
            .run_if(are_off)
            .in_set(TickSet::Collide)
            .in_set(Bookkeeping(TickSet::Collide)),
    );
}

#[derive(QueryData)]
#[query_data(mutable)]
struct MovedBody {
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    start: &'static mut StepStart,
    acceleration: &'static Acceleration,
    shape: &'static Shape,
    solid: Option<&'static Solid>,
    entity: Entity,
}

fn collide_with_walls(
    mut bodies: Query<MovedBody, (Without<ContactLog>, Without<Buried>)>,
    around: Surroundings,
) {
    let Some(arena) = around.arena() else { return };
    let work = if arena.has_terrain() {
        Work::Heavy
    } else {
        Work::Light
    };
    let open = OpenSpace::of(arena);
    let dt = around.clock.dt;
    for_each_body(work, &mut bodies, |body| {
        let ends = [body.start.position, body.position.0];
        if !open.holds(ends, body.acceleration.0, body.shape.half_size(), dt) {
            collide(body, false, None, arena, &around);
        }
    });
}

/// The same for the bodies that have [`Contacts`](crate::Contacts), as every character does.
fn collide_and_log_contacts(
    mut bodies: Query<(MovedBody, &mut ContactLog, Option<&Character>), Without<Buried>>,
    around: Surroundings,
) {
    let Some(arena) = around.arena() else { return };
    for_each_body(Work::Heavy, &mut bodies, |(body, mut log, character)| {
        let has_phases = character.is_some_and(Character::has_phases);
        collide(body, has_phases, Some(&mut log.0), arena, &around);
    });
}

/// Solves a body's step again, if it came near a wall or its flight `has_phases`.
#[inline]
fn collide(
    mut body: MovedBodyItem,
    has_phases: bool,
    contact_log: Option<&mut Vec<Contact>>,
    arena: &Arena,
    around: &Surroundings,
) {
    let dt = around.clock.dt;
    let start = *body.start;
    let acceleration = body.acceleration.0;
    let ends = [start.position, body.position.0];
    // The solver for solid bodies sweeps those itself, between their impacts with each other.
    let is_solid =
        body.solid.is_some_and(|solid| solid.enabled) && !around.disabled.contains(solids::SYSTEM);
    if !is_solid
        && (has_phases || !passes_clear(arena, ends, acceleration, body.shape.half_size(), dt))
        && let Ok(response) = around.responses.get(body.entity)
    {
        let drag = Drag::of(response.drag);
        let trajectory = Trajectory::new(start.position, start.velocity, acceleration, drag);
        let mut report = |impact| around.impacts.add(body.entity, *response.id, impact);
        let sweep = Sweep::new(arena, response.mover(&around.disabled), trajectory, 0.0);
        let sweep = sweep.observed(&mut report, contact_log);
        (body.position.0, body.velocity.0) = sweep.step(*around.integrator, dt.into());
    }
    if arena.period().is_some() {
        wrap(arena, &mut body.position, &mut body.start);
    }
}
