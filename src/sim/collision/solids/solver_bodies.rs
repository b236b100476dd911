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
use crate::sim::collision::surroundings::{self, Surroundings};
use crate::sim::motion::{
    Acceleration, Drag, Friction, Position, Restitution, StepStart, Velocity,
};
use crate::sim::tick::parallel::{chunk_length, par_chunks, run_jobs};

/// The same query copies the bodies in and out, so that both go in the same order.
#[derive(QueryData)]
#[query_data(mutable, contiguous(all))]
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
impl SolidBodyReadOnlyItem<'_, '_> {
    /// The body as it was at the start of the step.
    #[inline(always)]
    fn solver_body(&self) -> SolverBody {
        SolverBody {
            position: self.start.position,
            velocity: self.start.velocity,
            acceleration: self.acceleration.0,
            shape: *self.shape,
            restitution: Restitution::of(self.restitution),
            agent: None,
            drag: Drag::of(self.drag),
            inverse_mass: self.solid.inverse_mass(),
            time: 0.0,
            node: SolverBody::FREE,
            id: *self.id,
        }
    }
}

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
    /// The indices of the enabled bodies, in order of id.
    pub by_id: Vec<u32>,
    pub agents: Vec<Agent>,
}

impl SolverBodies {
    /// Copies the bodies in. Tells whether any of them moves further than its own width.
    pub fn gather(&mut self, query: &SolidQuery, dt: f32) -> bool {
        let any_is_fast = AtomicBool::new(false);
        let copy = |body: SolidBodyReadOnlyItem, slot: &mut SolverBody| {
            *slot = body.solver_body();
            if (slot.velocity * (0.51 * dt)).length_squared() > slot.size() * slot.size() {
                any_is_fast.store(true, Relaxed);
            }
        };
        self.bodies.resize(query.iter().len(), default());
        if let Ok(tables) = query.contiguous_iter() {
            let mut first_row = 0;
            for table in tables {
                let slots = &mut self.bodies[first_row..][..table.id.len()];
                first_row += slots.len();
                par_chunks(SOLVER_WORK, slots.len(), slots, |first, slots| {
                    for (slot, row) in slots.iter_mut().zip(first..) {
                        let body = SolidBodyReadOnlyItem {
                            id: &table.id[row],
                            solid: &table.solid[row],
                            shape: &table.shape[row],
                            acceleration: &table.acceleration[row],
                            restitution: table.restitution.map(|column| &column[row]),
                            drag: table.drag.map(|column| &column[row]),
                            position: &table.position[row],
                            velocity: &table.velocity[row],
                            start: &table.start[row],
                        };
                        copy(body, slot);
                    }
                });
            }
        } else {
            // A game's sparse disabling component leaves holes in the tables.
            for (body, slot) in query.iter().zip(&mut self.bodies) {
                copy(body, slot);
            }
        }
        self.sort_by_id();
        any_is_fast.load(Relaxed)
    }

    /// Sorts only if it must, because the last tick's order nearly always still holds.
    fn sort_by_id(&mut self) {
        let Self { bodies, by_id, .. } = self;
        let enabled_id = |index: &u32| {
            let body = bodies.get(*index as usize)?;
            body.is_enabled().then_some(body.id)
        };
        let has_all = by_id.len() == bodies.len()
            || by_id.len() == bodies.iter().filter(|body| body.is_enabled()).count();
        // `None` sorts first, so this also checks that every entry is an enabled body.
        let ids = std::iter::once(None).chain(by_id.iter().map(enabled_id));
        if !has_all || !ids.is_sorted_by(|a, b| a < b) {
            by_id.clear();
            by_id.extend((0..bodies.len() as u32).filter(|index| enabled_id(index).is_some()));
            by_id.sort_by_key(enabled_id);
        }
    }

    /// Copies in the bodies that steer or keep contacts. Tells whether any solid body has friction.
    pub fn gather_agents(&mut self, query: &mut AgentQuery, around: &Surroundings) -> bool {
        let mut has_friction = false;
        for (entity, id, motor, contact_log, friction) in query {
            has_friction |= friction.is_some_and(|friction| friction.0 > 0.0);
            if (contact_log.is_some() || motor.is_some_and(|motor| motor.is_on))
                && let Ok(index) = self
                    .by_id
                    .binary_search_by_key(id, |&index| self.bodies[index as usize].id)
                && let Ok(response) = around.responses.get(entity)
            {
                let contact_log = contact_log
                    .map(|mut contact_log| Mutex::new(std::mem::take(&mut contact_log.0)));
                self.agents.push(Agent {
                    entity,
                    mover: response.mover(&around.disabled),
                    contact_log,
                });
                self.bodies[self.by_id[index] as usize].agent =
                    NonZeroU32::new(self.agents.len() as u32);
            }
        }
        has_friction
    }

    pub fn return_contact_logs(&mut self, query: &mut AgentQuery) {
        for agent in self.agents.drain(..) {
            if let Some(noted) = agent.contact_log
                && let Ok((.., Some(mut contact_log), _)) = query.get_mut(agent.entity)
            {
                contact_log.0 = noted.into_inner().unwrap_or_else(PoisonError::into_inner);
            }
        }
    }
}

/// Takes each body to the end of the last substep, and writes it back in the same pass over memory.
pub fn write_back(query: &mut SolidQuery, mut bodies: &mut [SolverBody], last: &Substep) {
    let Ok(tables) = query.contiguous_iter_mut() else {
        for (mut row, body) in query.iter_mut().zip(bodies) {
            write_row(
                body,
                &mut row.position,
                &mut row.velocity,
                &mut row.start,
                last,
            );
        }
        return;
    };
    for mut table in tables {
        let count = table.id.len();
        let own;
        (own, bodies) = bodies.split_at_mut(count);
        let length = chunk_length(SOLVER_WORK, count, count);
        let chunks = own
            .chunks_mut(length)
            .zip(table.position.chunks_mut(length))
            .zip(table.velocity.chunks_mut(length))
            .zip(table.start.bypass_change_detection().chunks_mut(length));
        run_jobs(chunks.map(|(((own, positions), velocities), starts)| {
            move || {
                for (row, body) in own.iter_mut().enumerate() {
                    write_row(
                        body,
                        &mut positions[row],
                        &mut velocities[row],
                        &mut starts[row],
                        last,
                    );
                }
            }
        }));
    }
}

#[inline(always)]
fn write_row(
    body: &mut SolverBody,
    position: &mut Position,
    velocity: &mut Velocity,
    start: &mut StepStart,
    last: &Substep,
) {
    if body.is_enabled() {
        body.advance_to(last.length, last);
        position.0 = body.position;
        velocity.0 = body.velocity;
        surroundings::wrap(last.arena, position, start);
    }
}
