//! Copies the solid bodies out of their components for the solver, and back again.

use std::num::NonZeroU32;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::solid::Solid;
use super::solver_body::{Agent, SOLVER_WORK, SolverBody, Substep};
use crate::sim::body::{BodyId, ContactLog, Motor, Shape};
use crate::sim::collision::buried::Buried;
use crate::sim::collision::surroundings;
use crate::sim::collision::surroundings::Response;
use crate::sim::motion::{Acceleration, Drag, Position, StepStart, Velocity};
use crate::sim::motion::{Friction, Restitution};
use crate::sim::tick::parallel::{sliced, zip_rows};

/// One query serves both ways, so that the two go in one order.
#[derive(QueryData)]
#[query_data(mutable, contiguous(mutable))]
pub struct SolidBody {
    id: &'static BodyId,
    solid: &'static Solid,
    shape: &'static Shape,
    acceleration: &'static Acceleration,
    restitution: Option<&'static Restitution>,
    drag: Option<&'static Drag>,
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    start: &'static mut StepStart,
}
sliced!(
    SolidBody,
    SolidBodyItem {
        id,
        solid,
        shape,
        acceleration,
        restitution,
        drag,
        position,
        velocity,
        start
    }
);

pub type SolidQuery<'w, 's> = Query<'w, 's, SolidBody, Without<Buried>>;

pub type AgentQuery<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        &'static BodyId,
        Option<&'static Motor>,
        Option<&'static mut ContactLog>,
        Option<&'static Friction>,
    ),
    (With<Solid>, Or<(With<Motor>, With<ContactLog>)>),
>;

#[derive(Default)]
pub struct SolverBodies {
    /// Every row of the query, in its order. No result may depend on that order.
    pub bodies: Vec<SolverBody>,
    /// The places of those that are enabled, in order of id.
    pub by_id: Vec<u32>,
    pub agents: Vec<Agent>,
}

impl SolverBodies {
    /// Takes each body as it was at the start of the step. Tells whether any moves further than its own width.
    pub fn gather(&mut self, query: &mut SolidQuery, dt: f32) -> bool {
        let bodies = &mut self.bodies;
        let any_is_fast = &AtomicBool::new(false);
        bodies.resize(query.iter().len(), SolverBody::default());
        zip_rows(
            SOLVER_WORK,
            query,
            bodies,
            #[inline(always)]
            move |body, gathered| {
                *gathered = SolverBody {
                    position: body.start.position,
                    velocity: body.start.velocity,
                    acceleration: body.acceleration.0,
                    shape: *body.shape,
                    restitution: Restitution::of(body.restitution),
                    agent: None,
                    drag: Drag::of(body.drag),
                    inverse_mass: if body.solid.enabled {
                        1.0 / body.solid.mass + f32::MIN_POSITIVE
                    } else {
                        0.0
                    },
                    time: 0.0,
                    node: SolverBody::FREE,
                    id: *body.id,
                };
                if (body.start.velocity * (0.51 * dt)).length_squared()
                    > gathered.size() * gathered.size()
                {
                    any_is_fast.store(true, Relaxed);
                }
            },
        );

        self.sort_by_id();
        any_is_fast.load(Relaxed)
    }

    /// The last tick's order nearly always still holds.
    fn sort_by_id(&mut self) {
        let Self { bodies, by_id, .. } = self;
        let id = |place: &u32| {
            bodies
                .get(*place as usize)
                .filter(|body| body.is_enabled())
                .map(|body| body.id)
        };
        let is_all = by_id.len() == bodies.len()
            || by_id.len() == bodies.iter().filter(|body| body.is_enabled()).count();
        let mut last = None;
        if !is_all
            || !by_id
                .iter()
                .all(|place| std::mem::replace(&mut last, id(place)) < last)
        {
            by_id.clear();
            by_id.extend((0..bodies.len() as u32).filter(|place| id(place).is_some()));
            by_id.sort_by_key(id);
        }
    }

    /// Lends the solver what the agents among them have besides. Tells whether any solid body has friction.
    pub fn gather_agents(&mut self, query: &mut AgentQuery, responses: &Query<Response>) -> bool {
        let mut has_friction = false;
        for (entity, id, motor, touches, friction) in query {
            has_friction |= friction.is_some_and(|friction| friction.0 > 0.0);
            if (touches.is_some() || motor.is_some_and(|motor| motor.is_on))
                && let Ok(place) = self
                    .by_id
                    .binary_search_by_key(id, |&place| self.bodies[place as usize].id)
                && let Ok(response) = responses.get(entity)
            {
                let touches = touches.map(|mut touches| Mutex::new(std::mem::take(&mut touches.0)));
                self.agents.push(Agent {
                    entity,
                    mover: response.mover(),
                    touches,
                });
                self.bodies[self.by_id[place] as usize].agent =
                    NonZeroU32::new(self.agents.len() as u32);
            }
        }
        has_friction
    }

    pub fn return_touches(&mut self, query: &mut AgentQuery) {
        for agent in self.agents.drain(..) {
            if let (Some(noted), Ok((.., Some(mut touches), _))) =
                (agent.touches, query.get_mut(agent.entity))
            {
                touches.0 = noted.into_inner().unwrap_or_else(PoisonError::into_inner);
            }
        }
    }
}

/// Takes each body to the end of the last substep, and writes it back in the same pass over memory.
pub fn write_back(query: &mut SolidQuery, bodies: &mut [SolverBody], last: &Substep) {
    zip_rows(
        SOLVER_WORK,
        query,
        bodies,
        #[inline(always)]
        |mut body, solved| {
            if body.solid.enabled {
                solved.advance_to(last.length, last);
                // Moving has just marked the position as changed.
                let position = body.position.bypass_change_detection();
                (position.0, body.velocity.0) = (solved.position, solved.velocity);
                surroundings::wrap(last.arena, position, body.start.bypass_change_detection());
            }
        },
    );
}
