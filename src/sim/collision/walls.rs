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
use crate::sim::tick::parallel::{Work, for_each_body, for_some_rows, sliced};
use crate::sim::tick::{Bookkeeping, DisabledSystems, TickSet};

pub fn plugin(app: &mut App) {
    app.init_resource::<WallImpacts>()
        .add_message::<WallContact>()
        .add_tick_system(
            TickSet::Collide,
            WALLS_SYSTEM,
            "Bounces and slides along walls and edges.",
            (collide_with_walls, collide_and_note_touches).chain(),
        );
    // With no walls, a character's dash and fall must still change at their moments.
    let are_off = |disabled: Res<DisabledSystems>| disabled.contains(WALLS_SYSTEM);
    app.add_systems(
        FixedUpdate,
        collide_and_note_touches
            .run_if(are_off)
            .in_set(TickSet::Collide)
            .in_set(Bookkeeping(TickSet::Collide)),
    );
}

#[derive(QueryData)]
#[query_data(mutable, contiguous(mutable))]
struct Swept {
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    start: &'static mut StepStart,
    acceleration: &'static Acceleration,
    shape: &'static Shape,
    solid: Option<&'static Solid>,
    entity: Entity,
}
sliced!(
    Swept,
    SweptItem {
        position,
        velocity,
        start,
        acceleration,
        shape,
        solid,
        entity
    }
);

impl Surroundings<'_, '_> {
    fn solids_run(&self) -> bool {
        !self.disabled.contains(solids::SYSTEM)
    }

    #[inline(never)]
    fn solve_again(
        &self,
        body: Entity,
        start: StepStart,
        acceleration: Vec2,
        touches: Option<&mut Vec<Contact>>,
    ) -> Option<(Vec2, Vec2)> {
        let response = self.responses.get(body).ok()?;
        let trajectory = Trajectory::new(
            start.position,
            start.velocity,
            acceleration,
            Drag::of(response.drag),
        );
        let mut report = |impact| self.impacts.add(body, *response.id, impact);
        let sweep = Sweep::new(self.arena()?, response.mover(), trajectory, 0.0);
        Some(
            sweep
                .observed(&mut report, touches)
                .step(*self.integrator, self.clock.dt.into()),
        )
    }
}

impl SweptItem<'_, '_> {
    /// Solves the step again with `solve`, if it came near a wall or `has_phases`.
    #[inline(always)]
    fn collide(
        &mut self,
        (arena, dt, solids_run): (&Arena, f32, bool),
        has_phases: bool,
        solve: impl FnOnce(Entity, StepStart, Vec2) -> Option<(Vec2, Vec2)>,
    ) {
        // The solids' system sweeps those, between their impacts with each other.
        let is_left_to_solids = solids_run && self.solid.is_some_and(|solid| solid.enabled);
        let (from, to, acceleration) = (self.start.position, self.position.0, self.acceleration.0);
        if !is_left_to_solids
            && (has_phases
                || !passes_clear(arena, from, to, acceleration, self.shape.half_size(), dt))
            && let Some(end) = solve(self.entity, *self.start, acceleration)
        {
            (self.position.0, self.velocity.0) = end;
        }
        // Moving has just marked the position as changed.
        wrap(
            arena,
            self.position.bypass_change_detection(),
            self.start.bypass_change_detection(),
        );
    }
}

fn collide_with_walls(
    mut bodies: Query<Swept, (Without<ContactLog>, Without<Buried>)>,
    around: Surroundings,
) {
    let Some(arena) = around.arena() else { return };
    let (around, tick) = (&around, (arena, around.clock.dt, around.solids_run()));
    let work = if arena.has_walls() || arena.has_shapes() {
        Work::Heavy
    } else {
        Work::Light
    };
    let (open, dt) = (OpenSpace::of(arena), around.clock.dt);
    for_some_rows(
        work,
        &mut bodies,
        #[inline(always)]
        move |body| {
            !open.holds(
                body.start.position,
                body.position.0,
                body.acceleration.0,
                body.shape.half_size(),
                dt,
            )
        },
        #[inline(always)]
        move |mut body| {
            body.collide(tick, false, |body, start, acceleration| {
                around.solve_again(body, start, acceleration, None)
            })
        },
    );
}

/// The same for the bodies that have [`Contacts`](crate::Contacts), which every character has.
fn collide_and_note_touches(
    mut bodies: Query<(Swept, &mut ContactLog, Option<&Character>), Without<Buried>>,
    around: Surroundings,
) {
    let Some(arena) = around.arena() else { return };
    let tick = (arena, around.clock.dt, around.solids_run());
    for_each_body(
        Work::Heavy,
        &mut bodies,
        |(mut body, mut touches, character)| {
            body.collide(
                tick,
                character.is_some_and(Character::has_phases),
                |body, start, acceleration| {
                    around.solve_again(body, start, acceleration, Some(&mut touches.0))
                },
            );
        },
    );
}
