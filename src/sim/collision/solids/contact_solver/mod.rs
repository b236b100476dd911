//! Solves the bodies that rest on each other: piles, crushes and shoves.
//!
//! This is the "soft step" of Catto's Solver2D (2024), without rotation. Each contact is a
//! [`Spring`], solved by sequential impulses in short steps and started from the force that it bore
//! last time. A second, rigid pass in each step takes back the speed that pushing apart gave, so
//! overlaps part without flying.

mod constraints;
pub mod friction;
mod mass_scaling;
mod shock_propagation;
mod spring;
mod wall_constraint;

use bevy::prelude::*;

use self::constraints::{CLOSED, Constraint, ConstraintBatches, Node};
use self::friction::FrictionConstraint;
use self::mass_scaling::ScaledMasses;

use self::spring::{SOLVER_STEPS_A_SECOND, Spring};
use self::wall_constraint::WallConstraint;
use super::narrow_phase;
use super::resting_contacts::{NearPair, RestingContacts};
use super::solver_body::{SolverBody, Substep};
use super::warm_start::{ContactKey, WarmStart};
use crate::sim::body::Activity;
use crate::sim::collision::body_impacts::BodyImpacts;

use crate::sim::collision::branchless_vec::BranchlessVec;

/// A pass over few contacts is repeated up to this much work, which settles shoves and heavy loads.
const SPARE_WORK: usize = 2_000;

#[derive(Default)]
pub struct ContactSolver {
    constraints: Vec<Constraint>,
    keys: Vec<ContactKey>,
    packed: ConstraintBatches,
    wall_constraints: Vec<WallConstraint>,
    frictions: Vec<FrictionConstraint>,
    masses: ScaledMasses,
    nodes: Vec<Node>,
    forces: Vec<NodeForces>,
    loads: BranchlessVec<(ContactKey, f32)>,
}

/// The forces on a node besides its contacts.
#[derive(Clone, Copy)]
struct NodeForces {
    /// The velocity gained in a solver step.
    gain: Vec2,
    /// The share of the velocity that drag leaves.
    kept: f32,
    /// The node's velocity in this step with no contacts, and what the contacts added to that.
    unopposed: Vec2,
    pushed: Vec2,
}

impl ContactSolver {
    #[inline(never)]
    pub fn solve(
        &mut self,
        bodies: &mut [SolverBody],
        pairs: &[[u32; 2]],
        contacts: &RestingContacts,
        warm_start: &mut WarmStart,
        substep: &Substep,
        impact_log: &mut BodyImpacts,
    ) {
        if contacts.resting.is_empty() {
            return warm_start.replace(&[]);
        }
        let steps = (substep.length * SOLVER_STEPS_A_SECOND - 0.01)
            .ceil()
            .max(1.0);
        let step = substep.length / steps;
        if impact_log.has_listener {
            note_impacts(bodies, pairs, contacts, substep, impact_log);
        }
        self.prepare(bodies, pairs, contacts, warm_start, substep, step);
        (0..steps as u32).for_each(|number| self.take_step(step, number == 0));
        self.remember(bodies, &contacts.resting, warm_start, substep, step);

        for (node, &index) in self.nodes.iter().zip(&*contacts.resting) {
            let body = &mut bodies[index as usize];
            body.slide(node.shift, substep.length, substep);
            body.velocity = after_dash(body, substep).unwrap_or(node.velocity);
            body.time = substep.length;
        }
        if !substep.agents.is_empty() {
            self.log_contacts(bodies, &contacts.resting, substep);
        }
    }

    #[inline(never)]
    fn prepare(
        &mut self,
        bodies: &mut [SolverBody],
        pairs: &[[u32; 2]],
        contacts: &RestingContacts,
        warm_start: &WarmStart,
        substep: &Substep,
        step: f32,
    ) {
        self.nodes.clear();
        self.forces.clear();
        self.wall_constraints.clear();
        for &index in &*contacts.resting {
            let body = &mut bodies[index as usize];
            wall_constraint::add(body, &mut self.wall_constraints, warm_start, substep, step);
            self.nodes.push(Node {
                velocity: body.velocity,
                shift: Vec2::ZERO,
            });
            let (acceleration, drag) = acceleration_and_drag(body, substep);
            self.forces.push(NodeForces {
                gain: acceleration * step,
                kept: 1.0 / (1.0 + drag * step),
                unopposed: Vec2::ZERO,
                pushed: Vec2::ZERO,
            });
        }
        self.keys.clear();
        self.constraints.clear();
        contacts.for_each_near(
            pairs,
            #[inline(always)]
            |pair: NearPair| {
                let first = &bodies[pair.bodies[0] as usize];
                let second = &bodies[pair.bodies[1] as usize];
                if first.is_resting() && second.is_resting() {
                    self.keys.push(ContactKey::pair(first.id, second.id));
                    self.constraints.push(Constraint {
                        nodes: [first.node, second.node],
                        normal: pair.normal,
                        gap: pair.gap,
                        share: first.inverse_mass / (first.inverse_mass + second.inverse_mass),
                        impulse: pair.force * step,
                    });
                }
            },
        );
        let body = |node: u32| &bodies[contacts.resting[node as usize] as usize];
        let constraints = &mut self.constraints;
        let walls = &self.wall_constraints;
        let resting = contacts
            .resting
            .iter()
            .map(|&index| &bodies[index as usize]);
        self.masses.scale(resting, constraints, walls, substep);
        let nodes = &mut self.nodes;
        let is_driven = |node: usize| body(node as u32).is_driven(substep);
        if !substep.agents.is_empty() && (0..nodes.len()).any(is_driven) {
            shock_propagation::stop_at_jams(constraints, walls, nodes, substep.length, is_driven);
        }
        self.frictions.clear();
        if substep.has_friction {
            for (index, constraint) in constraints.iter().enumerate() {
                let [first, second] = constraint.nodes.map(body);
                let coefficient = friction::coefficient(first, second, substep);
                if coefficient > 0.0 {
                    let friction = FrictionConstraint::new(index, constraint, coefficient);
                    self.frictions.push(friction);
                }
            }
        }
        self.packed.pack(&self.constraints, self.nodes.len() as u32);
        self.nodes.push(Node::default());
    }

    fn take_step(&mut self, step: f32, is_first: bool) {
        let passes = (SPARE_WORK / self.constraints.len().max(1)).clamp(1, 32);
        // The contacts start from their last impulses. In a large pile it is quicker to repeat each
        // node's total push of the step before, and that differs only in rounding.
        let is_repeated = !is_first && passes == 1;
        for (node, pull) in self.nodes.iter_mut().zip(&mut self.forces) {
            pull.unopposed = (node.velocity + pull.gain) * pull.kept;
            node.velocity = if is_repeated {
                pull.unopposed + pull.pushed
            } else {
                pull.unopposed
            };
        }
        if !is_repeated {
            self.packed.warm_start(&mut self.nodes);
            for friction in &self.frictions {
                friction.warm_start(&mut self.nodes);
            }
            for constraint in &self.wall_constraints {
                self.nodes[constraint.node as usize].velocity += constraint.push();
            }
        }
        let soft = Spring::soft(step);
        let rigid = Spring::rigid(step);
        (0..passes).for_each(|_| self.push_apart(soft, rigid));
        for node in &mut self.nodes {
            node.shift += node.velocity * step;
        }
        for constraint in &mut self.wall_constraints {
            constraint.gap -= constraint.normal.dot(constraint.velocity) * step;
        }
        (0..passes).for_each(|_| self.push_apart(rigid, rigid));
        for (node, pull) in self.nodes.iter().zip(&mut self.forces) {
            pull.pushed = node.velocity - pull.unopposed;
        }
        self.masses.hold_down(&mut self.nodes);
    }

    /// One pass over the constraints. Walls are solved last, so that no body is left moving into
    /// one.
    fn push_apart(&mut self, between_bodies: Spring, at_walls: Spring) {
        self.packed.solve(&mut self.nodes, between_bodies);
        for friction in &mut self.frictions {
            friction.solve(&mut self.nodes, self.packed.impulse_of(friction.contact));
        }
        for constraint in &mut self.wall_constraints {
            let node = &mut self.nodes[constraint.node as usize];
            node.velocity += constraint.solve(*node, at_walls);
        }
    }

    /// Tells each body that keeps its contacts what it has ended up against.
    fn log_contacts(&self, bodies: &[SolverBody], resting: &[u32], substep: &Substep) {
        let body = |node: u32| &bodies[resting[node as usize] as usize];
        let shift = |node: u32| self.nodes[node as usize].shift;
        for constraint in &self.wall_constraints {
            constraint.report(body(constraint.node), shift(constraint.node), substep);
        }
        for (constraint, impulse) in self.constraints.iter().zip(self.packed.impulses()) {
            let [first, second] = constraint.nodes.map(body);
            let [a, b] = constraint.nodes.map(shift);
            let is_resting = || {
                constraint.gap + constraint.normal.dot(b - a) < CLOSED
                    && constraint.normal.dot(second.velocity - first.velocity) < 1.0
            };
            if first.agent.or(second.agent).is_some() && (impulse > 0.0 || is_resting()) {
                first.log_pair(second, constraint.normal, substep);
            }
        }
    }

    #[inline(never)]
    fn remember(
        &mut self,
        bodies: &[SolverBody],
        resting: &[u32],
        warm_start: &mut WarmStart,
        substep: &Substep,
        step: f32,
    ) {
        let most = self.keys.len() + self.wall_constraints.len();
        let mut loads = self.loads.refill(most);
        for (key, impulse) in self.keys.iter().zip(self.packed.impulses()) {
            loads.push_if(impulse > 0.0, (*key, impulse / step));
        }
        for wall in &self.wall_constraints {
            if wall.impulse > 0.0 {
                let body = &bodies[resting[wall.node as usize] as usize];
                wall_constraint::report_impact(body, substep, wall.normal, 0.0, false);
                let key = ContactKey::wall(body.id, wall.normal);
                loads.push_if(true, (key, wall.impulse / step));
            }
        }
        drop(loads);
        warm_start.replace(&self.loads);
    }
}

/// Two resting bodies are stopped here and have no impact, but a game still hears that they met.
fn note_impacts(
    bodies: &[SolverBody],
    pairs: &[[u32; 2]],
    contacts: &RestingContacts,
    substep: &Substep,
    impact_log: &mut BodyImpacts,
) {
    contacts.for_each_near(pairs, |pair| {
        let [first, second] = pair.bodies.map(|index| &bodies[index as usize]);
        let closing = pair.normal.dot(first.velocity - second.velocity);
        let is_new = pair.force == 0.0 && closing * substep.length > pair.gap;
        if is_new && first.is_resting() && second.is_resting() {
            impact_log.note(|| narrow_phase::impact([first, second], pair.normal, 0.0, substep));
        }
    });
}

/// The acceleration and the drag of a resting body. A walker accelerates along its ground.
fn acceleration_and_drag(body: &SolverBody, substep: &Substep) -> (Vec2, f32) {
    let (mut acceleration, mut drag) = (body.acceleration, body.drag);
    let arena = substep.arena;
    if arena.has_media()
        && let mover = body.mover(substep)
        && !mover.character.is_weightless()
    {
        let seconds = arena.clock.seconds() + f64::from(substep.elapsed);
        let medium = arena.medium_at(body.position.as_dvec2(), seconds);
        acceleration += medium.acceleration(mover.gravity * mover.character.fall.applied);
        drag += medium.drag;
    }
    let Some(agent) = body.agent(substep) else {
        return (acceleration, drag);
    };
    let character = &agent.mover.character;
    let tilt = if character.is_standing {
        character.frame.tilt
    } else {
        Vec2::X
    };
    let is_dashing = character.is_dashing();
    let drag = if is_dashing { 0.0 } else { drag };
    (tilt.rotate(acceleration), drag)
}

/// The velocity that a dash leaves, if one ends in this substep.
fn after_dash(body: &SolverBody, substep: &Substep) -> Option<Vec2> {
    let character = &body.agent(substep)?.mover.character;
    let Activity::Dashing { left, then } = character.activity else {
        return None;
    };
    (left > substep.elapsed && left <= substep.elapsed + substep.length + 1e-6)
        .then(|| character.frame.to_world(then))
}
