//! Bodies against walls and edges. A step that comes near one is solved again from its start.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::buried::Buried;
use super::solids::{self, Solid};
use super::sweep::{Mover, Sweep};
use super::touches::{WallContact, WallTouches};
use crate::sim::body::{BodyId, Character, Contact, Motor, Shape, Touches};
use crate::sim::motion::friction::Friction;
use crate::sim::motion::restitution::Restitution;
use crate::sim::motion::{
    Acceleration, Drag, Integrator, Position, StepStart, Trajectory, Velocity, velocity,
};
use crate::sim::parallel::{Work, for_each_body, for_some_rows, sliced};
use crate::sim::params::RegisterBehaviour;
use crate::sim::terrain::{Arena, Edges};
use crate::sim::tick::{Bookkeeping, Clock, DisabledSystems, TickSet};

pub const SYSTEM: &str = "walls";

pub fn plugin(app: &mut App) {
    app.init_resource::<WallTouches>()
        .add_message::<WallContact>()
        .add_tick_system(
            TickSet::Collide,
            SYSTEM,
            "Bounces and slides along walls and edges.",
            (collide_with_walls, collide_and_note_touches).chain(),
        );
    // With no walls, a character's dash and fall must still change at their moments.
    let are_off = |disabled: Res<DisabledSystems>| disabled.contains(SYSTEM);
    app.add_systems(
        FixedUpdate,
        collide_and_note_touches
            .run_if(are_off)
            .in_set(TickSet::Collide)
            .in_set(Bookkeeping(TickSet::Collide)),
    );
}

/// Whether a trajectory from `from` to `to` stays clear of everything, however it curved.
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

/// The part of an arena in which no body meets anything. It is empty unless the arena is.
#[derive(Clone, Copy)]
pub struct OpenSpace {
    centre: Vec2,
    half: Vec2,
}

impl OpenSpace {
    pub fn of(arena: &Arena) -> Self {
        let half = match arena.edges {
            _ if arena.has_walls() || arena.has_pieces() => Vec2::ZERO,
            Edges::Open => Vec2::INFINITY,
            _ => arena.size * 0.4999 - 0.1,
        };
        Self {
            centre: arena.size / 2.0,
            half,
        }
    }

    /// A cruder and far quicker [`passes_clear`].
    #[inline(always)]
    pub fn holds(self, from: Vec2, to: Vec2, acceleration: Vec2, half_size: Vec2, dt: f32) -> bool {
        let reach = (to - from).abs() + half_size + acceleration.abs() * (dt * dt);
        let room = self.half - (to - self.centre).abs();
        (reach.x < room.x) & (reach.y < room.y)
    }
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

/// Looked up only for the few bodies that come near a wall.
#[derive(QueryData)]
pub struct Response {
    id: &'static BodyId,
    shape: &'static Shape,
    restitution: Option<&'static Restitution>,
    friction: Option<&'static Friction>,
    drag: Option<&'static Drag>,
    motor: Option<&'static Motor>,
    character: Option<&'static Character>,
}

impl ResponseItem<'_, '_> {
    pub fn friction(&self) -> f32 {
        self.friction.map_or(0.0, |friction| friction.0)
    }

    pub fn mover(&self) -> Mover {
        Mover {
            shape: *self.shape,
            restitution: Restitution::of(self.restitution),
            friction: self.friction(),
            motor: self.motor.copied().unwrap_or_default(),
            character: self.character.copied().unwrap_or_default(),
        }
    }
}

/// What both solvers work among.
#[derive(SystemParam)]
pub struct Surroundings<'w, 's> {
    arena: Res<'w, Arena>,
    disabled: Res<'w, DisabledSystems>,
    pub integrator: Res<'w, Integrator>,
    pub clock: Res<'w, Clock>,
    pub impacts: ResMut<'w, WallTouches>,
    pub responses: Query<'w, 's, Response>,
}

impl Surroundings<'_, '_> {
    /// `None` while moving is switched off, when there is no step to solve again.
    pub fn arena(&self) -> Option<&Arena> {
        let arena = if self.disabled.contains(SYSTEM) {
            Arena::void()
        } else {
            &self.arena
        };
        (!self.disabled.contains(velocity::SYSTEM)).then_some(arena)
    }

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
    mut bodies: Query<Swept, (Without<Touches>, Without<Buried>)>,
    around: Surroundings,
) {
    let Some(arena) = around.arena() else { return };
    let (around, tick) = (&around, (arena, around.clock.dt, around.solids_run()));
    let work = if arena.has_walls() || arena.has_pieces() {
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
    mut bodies: Query<(Swept, &mut Touches, Option<&Character>), Without<Buried>>,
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
