//! Bodies that lean on each other: piles, crushes and shoves.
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

use self::constraints::{Constraint, ConstraintBatches, Node};
use self::friction::FrictionConstraint;
use self::mass_scaling::ScaledMasses;
use self::shock_propagation::CLOSED;
use self::spring::{SOLVER_STEPS_A_SECOND, Spring};
use self::wall_constraint::WallConstraint;
use super::resting_contacts::{NearPair, RestingContacts};
use super::solver_body::{Agent, SolverBody, Substep};
use super::warm_start::{ContactKey, WarmStart};
use crate::sim::body::Activity;
use crate::sim::collision::body_impacts::BodyImpacts;
use crate::sim::collision::sweep::Mover;
use crate::sim::tick::parallel::Sieve;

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
    pulls: Vec<Pull>,
    borne: Sieve<(ContactKey, f32)>,
}

/// What acts on a node besides its contacts.
#[derive(Clone, Copy)]
struct Pull {
    /// The velocity gained in a solver step.
    gain: Vec2,
    /// The share of it that drag leaves.
    kept: f32,
    /// The velocity that it would have had in this step with no contacts, and what they added to that.
    unopposed: Vec2,
    pushed: Vec2,
}

impl ContactSolver {
    #[inline(never)]
    pub fn solve(
        &mut self,
        bodies: &mut [SolverBody],
        pairs: &[[u32; 2]],
        sorted: &RestingContacts,
        warm_start: &mut WarmStart,
        substep: &Substep,
        blows: &mut BodyImpacts,
    ) {
        if sorted.pressed.is_empty() {
            return warm_start.replace(&[]);
        }
        let steps = (substep.length * SOLVER_STEPS_A_SECOND - 0.01)
            .ceil()
            .max(1.0);
        let step = substep.length / steps;
        if blows.has_listener {
            note_blows(bodies, pairs, sorted, substep, blows);
        }
        self.prepare(bodies, pairs, sorted, warm_start, substep, step);
        (0..steps as u32).for_each(|number| self.take_step(step, number == 0));
        self.remember(bodies, &sorted.pressed, warm_start, substep, step);

        for (node, &place) in self.nodes.iter().zip(&*sorted.pressed) {
            let body = &mut bodies[place as usize];
            body.slide(node.shift, substep.length, substep);
            (body.velocity, body.time) = (
                after_dash(body, substep).unwrap_or(node.velocity),
                substep.length,
            );
        }
        if !substep.agents.is_empty() {
            self.note_touches(bodies, &sorted.pressed, substep);
        }
    }

    #[inline(never)]
    fn prepare(
        &mut self,
        bodies: &mut [SolverBody],
        pairs: &[[u32; 2]],
        sorted: &RestingContacts,
        warm_start: &WarmStart,
        substep: &Substep,
        step: f32,
    ) {
        self.nodes.clear();
        self.pulls.clear();
        self.wall_constraints.clear();
        for &place in &*sorted.pressed {
            let body = &mut bodies[place as usize];
            wall_constraint::add(body, &mut self.wall_constraints, warm_start, substep, step);
            self.nodes.push(Node {
                velocity: body.velocity,
                shift: Vec2::ZERO,
            });
            let (acceleration, drag) = pull_on(body, substep);
            let (gain, kept) = (acceleration * step, 1.0 / (1.0 + drag * step));
            self.pulls.push(Pull {
                gain,
                kept,
                unopposed: Vec2::ZERO,
                pushed: Vec2::ZERO,
            });
        }
        self.keys.clear();
        self.constraints.clear();
        sorted.for_each_near(
            pairs,
            #[inline(always)]
            |NearPair {
                 bodies: [a, b],
                 normal,
                 gap,
                 force,
             }| {
                let (first, second) = (&bodies[a as usize], &bodies[b as usize]);
                if first.is_pressed() && second.is_pressed() {
                    self.keys.push(ContactKey::pair(first.id, second.id));
                    let share = first.inverse_mass / (first.inverse_mass + second.inverse_mass);
                    let nodes = [first.node, second.node];
                    self.constraints.push(Constraint {
                        nodes,
                        normal,
                        gap,
                        share,
                        impulse: force * step,
                    });
                }
            },
        );
        let pressed = sorted.pressed.iter().map(|&place| &bodies[place as usize]);
        self.masses.scale(
            pressed,
            &mut self.constraints,
            &self.wall_constraints,
            substep,
        );
        let is_driven = |node: usize| bodies[sorted.pressed[node] as usize].is_driven(substep);
        if !substep.agents.is_empty() && (0..self.nodes.len()).any(is_driven) {
            shock_propagation::brace(
                &mut self.constraints,
                &self.wall_constraints,
                &mut self.nodes,
                substep.length,
                is_driven,
            );
        }
        self.frictions.clear();
        for (place, constraint) in self
            .constraints
            .iter()
            .enumerate()
            .take_while(|_| substep.has_friction)
        {
            let [first, second] = constraint
                .nodes
                .map(|node| &bodies[sorted.pressed[node as usize] as usize]);
            let coefficient = friction::coefficient(first, second, substep);
            if coefficient > 0.0 {
                self.frictions
                    .push(FrictionConstraint::new(place, constraint, coefficient));
            }
        }
        self.packed.pack(&self.constraints, self.nodes.len() as u32);
        self.nodes.push(Node::default());
    }

    fn take_step(&mut self, step: f32, is_first: bool) {
        let passes = (SPARE_WORK / self.constraints.len().max(1)).clamp(1, 32);
        // The contacts start from their last impulses. In a large pile it is quicker, and differs only
        // in rounding, to give each node again all that they gave it in the step before.
        let is_repeated = !is_first && passes == 1;
        for (node, pull) in self.nodes.iter_mut().zip(&mut self.pulls) {
            pull.unopposed = (node.velocity + pull.gain) * pull.kept;
            node.velocity = if is_repeated {
                pull.unopposed + pull.pushed
            } else {
                pull.unopposed
            };
        }
        if !is_repeated {
            self.packed.warm_start(&mut self.nodes);
            self.frictions
                .iter()
                .for_each(|friction| friction.warm_start(&mut self.nodes));
            for constraint in &self.wall_constraints {
                self.nodes[constraint.node as usize].velocity += constraint.push();
            }
        }
        let (soft, rigid) = (Spring::soft(step), Spring::rigid(step));
        (0..passes).for_each(|_| self.push_apart(soft, rigid));
        self.nodes
            .iter_mut()
            .for_each(|node| node.shift += node.velocity * step);
        for constraint in &mut self.wall_constraints {
            constraint.gap -= constraint.normal.dot(constraint.velocity) * step;
        }
        (0..passes).for_each(|_| self.push_apart(rigid, rigid));
        for (node, pull) in self.nodes.iter().zip(&mut self.pulls) {
            pull.pushed = node.velocity - pull.unopposed;
        }
        self.masses.hold_down(&mut self.nodes);
    }

    /// Walls come last and do not give, so they have the final word.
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
    fn note_touches(&self, bodies: &[SolverBody], pressed: &[u32], substep: &Substep) {
        let (body, shift) = (
            |node: u32| &bodies[pressed[node as usize] as usize],
            |node: u32| self.nodes[node as usize].shift,
        );
        for constraint in &self.wall_constraints {
            constraint.report(body(constraint.node), shift(constraint.node), substep);
        }
        for (constraint, impulse) in self.constraints.iter().zip(self.packed.impulses()) {
            let ([first, second], [a, b]) =
                (constraint.nodes.map(body), constraint.nodes.map(shift));
            let is_resting = || {
                constraint.gap + constraint.normal.dot(b - a) < CLOSED
                    && constraint.normal.dot(second.velocity - first.velocity) < 1.0
            };
            if first.agent.or(second.agent).is_some() && (impulse > 0.0 || is_resting()) {
                first.note_pair(second, constraint.normal, substep);
            }
        }
    }

    #[inline(never)]
    fn remember(
        &mut self,
        bodies: &[SolverBody],
        pressed: &[u32],
        warm_start: &mut WarmStart,
        substep: &Substep,
        step: f32,
    ) {
        let mut borne = self
            .borne
            .refill(self.keys.len() + self.wall_constraints.len());
        for (key, impulse) in self.keys.iter().zip(self.packed.impulses()) {
            borne.push_if(impulse > 0.0, (*key, impulse / step));
        }
        for constraint in self
            .wall_constraints
            .iter()
            .filter(|constraint| constraint.impulse > 0.0)
        {
            let body = &bodies[pressed[constraint.node as usize] as usize];
            wall_constraint::report_impact(body, substep, constraint.normal, 0.0, false);
            borne.push_if(
                true,
                (
                    ContactKey::wall(body.id, constraint.normal),
                    constraint.impulse / step,
                ),
            );
        }
        drop(borne);
        warm_start.replace(&self.borne);
    }
}

/// Bodies that already lean on others are stopped here, and never meet in an impact.
fn note_blows(
    bodies: &[SolverBody],
    pairs: &[[u32; 2]],
    sorted: &RestingContacts,
    substep: &Substep,
    blows: &mut BodyImpacts,
) {
    sorted.for_each_near(pairs, |pair| {
        let [first, second] = pair.bodies.map(|place| &bodies[place as usize]);
        let closing = pair.normal.dot(first.velocity - second.velocity);
        if pair.force == 0.0
            && first.is_pressed()
            && second.is_pressed()
            && closing * substep.length > pair.gap
        {
            blows
                .noted
                .push(first.blow_on(second, pair.normal, 0.0, substep));
        }
    });
}

/// The acceleration and the drag of a body while it leans. A walker's are along its ground.
fn pull_on(body: &SolverBody, substep: &Substep) -> (Vec2, f32) {
    let Some(Agent {
        mover: Mover { character, .. },
        ..
    }) = body.agent(substep)
    else {
        return (body.acceleration, body.drag);
    };
    let tilt = if character.is_standing {
        character.frame.tilt
    } else {
        Vec2::X
    };
    (
        tilt.rotate(body.acceleration),
        if character.is_dashing() {
            0.0
        } else {
            body.drag
        },
    )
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
