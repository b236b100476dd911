//! Copies the solid bodies out of their components for the solver, and back again.

use std::num::NonZeroU32;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::Solid;
use super::solver_body::{Agent, Member, SOLVER_WORK, SolverBody, Substep};
use crate::sim::body::{Acceleration, BodyId, Drag, Motor, Position, Shape, StepStart, Touches, Velocity};
use crate::sim::collision::walls::Response;
use crate::sim::collision::{Friction, Restitution, walls};
use crate::sim::parallel::{sliced, zip_rows};

/// One query serves both ways, so that the two go in one order.
#[derive(QueryData)]
#[query_data(mutable, contiguous(mutable))]
pub struct SolidBody {
    entity: Entity,
    id: &'static BodyId,
    solid: &'static Solid,
    shape: &'static Shape,
    acceleration: &'static Acceleration,
    restitution: Option<&'static Restitution>,
    friction: Option<&'static Friction>,
    drag: Option<&'static Drag>,
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    start: &'static mut StepStart,
}
sliced!(
    SolidBody,
    SolidBodyItem {
        entity,
        id,
        solid,
        shape,
        acceleration,
        restitution,
        friction,
        drag,
        position,
        velocity,
        start
    }
);

pub type AgentQuery<'w, 's> = Query<
    'w,
    's,
    (Entity, &'static BodyId, Option<&'static Motor>, Option<&'static mut Touches>),
    (With<Solid>, Or<(With<Motor>, With<Touches>)>),
>;

#[derive(Default)]
pub struct SolverBodies {
    /// In order of id, as the members are.
    pub bodies: Vec<SolverBody>,
    pub members: Vec<Member>,
    /// Every row of the query, in its order, enabled or not. Empty if `bodies` is just that.
    pub unsorted: Vec<SolverBody>,
    pub agents: Vec<Agent>,
}

impl SolverBodies {
    /// Takes each body as it was at the start of the step. Returns what [`SolverBody::faster`]
    /// makes of them all.
    pub fn gather(&mut self, query: &mut Query<SolidBody>) -> f32 {
        let Self { bodies, members, unsorted, .. } = self;
        // The bits of numbers from zero up sort as the numbers do.
        let fastest = AtomicU32::new(0);
        bodies.resize(query.iter().len(), SolverBody::default());
        zip_rows(
            SOLVER_WORK,
            query,
            bodies,
            #[inline(always)]
            |body, gathered| {
                *gathered = SolverBody {
                    position: body.start.position,
                    velocity: body.start.velocity,
                    acceleration: body.acceleration.0,
                    shape: *body.shape,
                    restitution: Restitution::of(body.restitution),
                    agent: None,
                    drag: Drag::of(body.drag),
                    inverse_mass: 1.0 / body.solid.mass,
                    time: 0.0,
                    node: SolverBody::FREE,
                    id: *body.id,
                };
                let own = SolverBody::faster(0.0, gathered).to_bits();
                if body.solid.enabled && own > fastest.load(Relaxed) {
                    fastest.fetch_max(own, Relaxed);
                }
            },
        );

        members.clear();
        let mut gathered = 0;
        query.iter().for_each(|body| {
            if body.solid.enabled {
                let friction = body.friction.map_or(0.0, |friction| friction.0);
                members.push(Member { id: *body.id, entity: body.entity, gathered, friction });
            }
            gathered += 1;
        });
        unsorted.clear();
        if members.len() < bodies.len() || !members.is_sorted_by_key(|member| member.id) {
            std::mem::swap(bodies, unsorted);
            members.sort_unstable_by_key(|member| member.id);
            bodies.extend(members.iter().map(|member| unsorted[member.gathered as usize]));
        }
        f32::from_bits(fastest.into_inner())
    }

    /// Lends the solver what the agents among them have besides.
    pub fn gather_agents(&mut self, query: &mut AgentQuery, responses: &Query<Response>) {
        for (entity, id, motor, touches) in query {
            if (touches.is_some() || motor.is_some_and(|motor| motor.is_on))
                && let Ok(place) = self.members.binary_search_by_key(id, |member| member.id)
                && let Ok(response) = responses.get(entity)
            {
                let touches = touches.map(|mut touches| Mutex::new(std::mem::take(&mut touches.0)));
                self.agents.push(Agent { entity, mover: response.mover(), touches });
                self.bodies[place].agent = NonZeroU32::new(self.agents.len() as u32);
            }
        }
    }

    pub fn return_touches(&mut self, query: &mut AgentQuery) {
        for agent in self.agents.drain(..) {
            if let (Some(noted), Ok((.., Some(mut touches)))) = (agent.touches, query.get_mut(agent.entity)) {
                touches.0 = noted.into_inner().unwrap_or_else(PoisonError::into_inner);
            }
        }
    }
}

/// Takes each body to the end of the last substep, and writes it back in the same pass over memory.
pub fn write_back<'a>(
    query: &mut Query<SolidBody>,
    mut bodies: &'a mut [SolverBody],
    unsorted: &'a mut [SolverBody],
    last: &Substep,
) {
    if !unsorted.is_empty() {
        for (member, body) in last.members.iter().zip(&*bodies) {
            unsorted[member.gathered as usize] = *body;
        }
        bodies = unsorted;
    }
    zip_rows(
        SOLVER_WORK,
        query,
        bodies,
        #[inline(always)]
        |mut body, solved| {
            if body.solid.enabled {
                solved.advance_to(last.length, last);
                // Moving has just marked these as changed.
                let position = body.position.bypass_change_detection();
                (position.0, body.velocity.bypass_change_detection().0) = (solved.position, solved.velocity);
                walls::wrap(last.arena, position, body.start.bypass_change_detection());
            }
        },
    );
}
