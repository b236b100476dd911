//! Bodies that lean on each other: piles, crushes and shoves.
//!
//! This is the "soft step" of Catto's Solver2D (2024), without rotation. Each contact is a
//! [`Spring`], solved by sequential impulses in short steps and started from the force that it bore
//! last time. A second, rigid pass in each step takes back the speed that pushing apart gave, so
//! overlaps part without flying.

use bevy::prelude::*;

use super::bracing::{self, CLOSED};
use super::broad_phase::MARGIN;
use super::constraints::{Constraint, ConstraintBatches, Node};
use super::impacts::Impacts;
use super::narrow_phase;
use super::solver_body::{Agent, SolverBody, Substep};
use super::spring::{SOLVER_STEPS_A_SECOND, Spring};
use super::wall_constraint::{self, WallConstraint};
use super::warm_start::{ContactKey, WarmStart};
use crate::sim::body::Activity;
use crate::sim::collision::Blows;
use crate::sim::collision::sweep::Mover;

/// A pass over few contacts is repeated up to this much work, which settles shoves and heavy loads.
const SPARE_WORK: usize = 2_000;
/// Pixels of overlap that are not worth removing.
const SLOP: f32 = 0.02;
/// A body is moved out of this many others in a substep. In a crammed arena it overlaps hundreds.
const MOST_PARTINGS: u8 = 8;
/// The share of an overlap that bears no load that one substep removes.
const PARTING: f32 = 0.25;

#[derive(Default)]
pub struct ContactSolver {
    /// Every pair that may come to lean. Until `prepare`, it has bodies for nodes and last
    /// substep's force for an impulse.
    constraints: Vec<Constraint>,
    keys: Vec<ContactKey>,
    packed: ConstraintBatches,
    wall_constraints: Vec<WallConstraint>,
    /// How often each body has been moved out of another in this substep.
    partings: Vec<u8>,
    /// Which body each node is.
    members: Vec<u32>,
    nodes: Vec<Node>,
    /// Per node: the speed gained in a solver step, and the share that drag leaves.
    pulls: Vec<(Vec2, f32)>,
}

impl ContactSolver {
    /// Sorts the pairs into those that lean, whose bodies become nodes, and those that may strike.
    pub fn choose(
        &mut self,
        bodies: &mut [SolverBody],
        pairs: &[[u32; 2]],
        warm_start: &WarmStart,
        substep: &Substep,
        impacts: &mut Impacts,
    ) {
        self.constraints.clear();
        self.members.clear();
        self.partings.clear();
        self.partings.resize(bodies.len(), 0);
        impacts.candidates.clear();
        let mut cursor = 0;
        for &pair in pairs {
            let [first, second] = bodies
                .get_disjoint_mut(pair.map(|body_index| body_index as usize))
                .expect("a pair is two bodies");
            let apart = substep.arena.shortest(second.position - first.position);
            let restitution = narrow_phase::restitution(first, second);
            if restitution >= 1.0 {
                // A spring would drain energy, so these only ever strike, and are moved out of overlap.
                if apart.length_squared() < (first.outer_radius() + second.outer_radius() - SLOP).powi(2) {
                    depenetrate([first, second], apart, pair, &mut self.partings, substep);
                }
                impacts.candidates.push(pair);
                continue;
            }

            let contact = narrow_phase::between(first, second, apart);
            let margin = MARGIN * first.size().min(second.size());
            let force = warm_start.force_in_turn(ContactKey::pair(first.id, second.id), &mut cursor);
            let force = if contact.gap < margin { force } else { 0.0 };
            let closing = contact.normal.dot(first.velocity - second.velocity);
            let settling = narrow_phase::settling_speed(first, second, substep.length);
            let is_gentle = closing.abs() < settling || (restitution == 0.0 && closing > 0.0);
            if force > 0.0 || contact.gap < -0.1 * margin || (contact.gap < margin && is_gentle) {
                for (body, body_index) in
                    [&mut *first, &mut *second].into_iter().zip(pair).filter(|(body, _)| !body.is_pressed())
                {
                    body.node = self.members.len() as u32;
                    self.members.push(body_index);
                }
            }
            let mut gap = contact.gap;
            if force == 0.0 {
                impacts.candidates.push(pair);
                // An overlap that bears no load is not a squeezed spring, or a heap would burst.
                if gap < -SLOP {
                    depenetrate([first, second], apart, pair, &mut self.partings, substep);
                }
                gap = gap.max(0.0);
            }
            self.constraints.push(Constraint {
                nodes: pair,
                normal: contact.normal,
                gap,
                share: 0.0,
                impulse: force,
            });
        }
    }

    pub fn solve(
        &mut self,
        bodies: &mut [SolverBody],
        warm_start: &mut WarmStart,
        substep: &Substep,
        blows: &mut Blows,
    ) {
        let steps = (substep.length * SOLVER_STEPS_A_SECOND - 0.01).ceil().max(1.0);
        let step = substep.length / steps;
        self.note_blows(bodies, substep, blows);
        self.prepare(bodies, warm_start, substep, step);

        let passes = (SPARE_WORK / self.constraints.len().max(1)).clamp(1, 32);
        let (soft, rigid) = (Spring::soft(step), Spring::rigid(step));
        for _ in 0..steps as u32 {
            for (node, &(gain, kept)) in self.nodes.iter_mut().zip(&self.pulls) {
                *node = (*node + velocity(gain)) * Vec4::new(kept, kept, 1.0, 1.0);
            }
            self.packed.warm_start(&mut self.nodes);
            for constraint in &self.wall_constraints {
                self.nodes[constraint.node as usize] += velocity(constraint.push());
            }
            (0..passes).for_each(|_| self.push_apart(soft, rigid));
            self.nodes.iter_mut().for_each(|node| *node += node.xyxy() * Vec4::new(0.0, 0.0, step, step));
            for constraint in &mut self.wall_constraints {
                constraint.gap -= constraint.normal.dot(constraint.velocity) * step;
            }
            (0..passes).for_each(|_| self.push_apart(rigid, rigid));
        }
        self.remember(bodies, warm_start, substep, step);

        for (node, &body_index) in self.nodes.iter().zip(&self.members) {
            let body = &mut bodies[body_index as usize];
            body.slide(node.zw(), substep.length, substep);
            (body.velocity, body.time) = (after_dash(body, substep).unwrap_or(node.xy()), substep.length);
        }
        if !substep.agents.is_empty() {
            self.note_touches(bodies, substep);
        }
    }

    /// Bodies that already lean on others are stopped here, and never meet in an impact.
    fn note_blows(&self, bodies: &[SolverBody], substep: &Substep, blows: &mut Blows) {
        for constraint in
            self.constraints.iter().filter(|constraint| blows.has_listener && constraint.impulse == 0.0)
        {
            let [first, second] = constraint.nodes.map(|body_index| &bodies[body_index as usize]);
            let closing = constraint.normal.dot(first.velocity - second.velocity);
            if first.is_pressed() && second.is_pressed() && closing * substep.length > constraint.gap {
                blows.noted.push(first.blow_on(second, constraint.normal, 0.0, substep));
            }
        }
    }

    fn prepare(&mut self, bodies: &mut [SolverBody], warm_start: &WarmStart, substep: &Substep, step: f32) {
        self.nodes.clear();
        self.pulls.clear();
        self.wall_constraints.clear();
        for &body_index in &self.members {
            let body = &mut bodies[body_index as usize];
            wall_constraint::add(body, &mut self.wall_constraints, warm_start, substep, step);
            self.nodes.push(velocity(body.velocity));
            let (acceleration, drag) = pull_on(body, substep);
            self.pulls.push((acceleration * step, 1.0 / (1.0 + drag * step)));
        }
        self.keys.clear();
        self.constraints.retain_mut(|constraint| {
            let (first, second) =
                (&bodies[constraint.nodes[0] as usize], &bodies[constraint.nodes[1] as usize]);
            let leans = first.is_pressed() && second.is_pressed();
            if leans {
                self.keys.push(ContactKey::pair(first.id, second.id));
                let share = first.inverse_mass / (first.inverse_mass + second.inverse_mass);
                *constraint = Constraint {
                    nodes: [first.node, second.node],
                    share,
                    impulse: constraint.impulse * step,
                    ..*constraint
                };
            }
            leans
        });
        let is_driven = |node: usize| {
            bodies[self.members[node] as usize].agent(substep).is_some_and(|agent| agent.mover.motor.is_on)
        };
        if !substep.agents.is_empty() && (0..self.nodes.len()).any(is_driven) {
            bracing::brace(
                &mut self.constraints,
                &self.wall_constraints,
                &mut self.nodes,
                substep.length,
                is_driven,
            );
        }
        self.packed.pack(&self.constraints, self.nodes.len() as u32);
        self.nodes.push(Node::ZERO);
    }

    /// Walls come last and do not give, so they have the final word.
    fn push_apart(&mut self, between_bodies: Spring, at_walls: Spring) {
        self.packed.solve(&mut self.nodes, between_bodies);
        for constraint in &mut self.wall_constraints {
            let node = &mut self.nodes[constraint.node as usize];
            *node += velocity(constraint.solve(*node, at_walls));
        }
    }

    /// Tells each body that keeps its contacts what it has ended up against.
    fn note_touches(&self, bodies: &[SolverBody], substep: &Substep) {
        let (body, shift) = (
            |node: u32| &bodies[self.members[node as usize] as usize],
            |node: u32| self.nodes[node as usize].zw(),
        );
        for constraint in &self.wall_constraints {
            constraint.report(body(constraint.node), shift(constraint.node), substep);
        }
        for (constraint, impulse) in self.constraints.iter().zip(self.packed.impulses()) {
            let ([first, second], [a, b]) = (constraint.nodes.map(body), constraint.nodes.map(shift));
            let is_resting = || {
                constraint.gap + constraint.normal.dot(b - a) < CLOSED
                    && constraint.normal.dot(second.velocity - first.velocity) < 1.0
            };
            if first.agent.or(second.agent).is_some() && (impulse > 0.0 || is_resting()) {
                first.note_pair(second, constraint.normal, substep);
            }
        }
    }

    fn remember(&self, bodies: &[SolverBody], warm_start: &mut WarmStart, substep: &Substep, step: f32) {
        let pairs = self.keys.iter().zip(self.packed.impulses()).map(|(key, impulse)| (*key, impulse / step));
        let body = |constraint: &WallConstraint| &bodies[self.members[constraint.node as usize] as usize];
        let pressing = self.wall_constraints.iter().filter(|constraint| constraint.impulse > 0.0);
        pressing.clone().for_each(|constraint| {
            wall_constraint::report_impact(body(constraint), substep, constraint.normal, 0.0, false)
        });
        warm_start.replace(pairs.chain(pressing.map(|constraint| {
            (ContactKey::wall(body(constraint).id, constraint.normal), constraint.impulse / step)
        })));
    }
}

/// A node that has this velocity and has not moved.
#[inline]
fn velocity(velocity: Vec2) -> Node {
    Node::new(velocity.x, velocity.y, 0.0, 0.0)
}

/// Moves two bodies part of the way out of each other, and leaves their velocities alone.
fn depenetrate(
    [first, second]: [&mut SolverBody; 2],
    apart: Vec2,
    pair: [u32; 2],
    partings: &mut [u8],
    substep: &Substep,
) {
    let [a, b] = pair.map(|body_index| body_index as usize);
    if partings[a].max(partings[b]) >= MOST_PARTINGS {
        return;
    }
    let contact = narrow_phase::between(first, second, apart);
    if contact.gap < -SLOP {
        // A heavy body that has steered into a light one backs out as if they weighed the same.
        let is_inelastic = narrow_phase::restitution(first, second) < 1.0;
        let [first_share, second_share] = [(&*first, &*second), (&*second, &*first)].map(|(own, other)| {
            let is_driven = is_inelastic && own.agent(substep).is_some_and(|agent| agent.mover.motor.is_on);
            if is_driven { own.inverse_mass.max(other.inverse_mass) } else { own.inverse_mass }
        });
        let shift = contact.normal * (PARTING * -contact.gap / (first_share + second_share));
        partings[a] += 1;
        partings[b] += 1;
        first.slide(-shift * first_share, 0.0, substep);
        second.slide(shift * second_share, 0.0, substep);
    }
}

/// The acceleration and the drag of a body while it leans. A walker's are along its ground.
fn pull_on(body: &SolverBody, substep: &Substep) -> (Vec2, f32) {
    let Some(Agent { mover: Mover { character, .. }, .. }) = body.agent(substep) else {
        return (body.acceleration, body.drag);
    };
    let tilt = if character.is_standing { character.frame.tilt } else { Vec2::X };
    (tilt.rotate(body.acceleration), if character.is_dashing() { 0.0 } else { body.drag })
}

/// The velocity that a dash leaves, if one ends in this substep.
fn after_dash(body: &SolverBody, substep: &Substep) -> Option<Vec2> {
    let character = &body.agent(substep)?.mover.character;
    let Activity::Dashing { left, then } = character.activity else { return None };
    (left > substep.elapsed && left <= substep.elapsed + substep.length + 1e-6)
        .then(|| character.frame.to_world(then))
}
