//! Coulomb friction between two solid bodies that both have
//! [`Friction`](crate::sim::motion::Friction).
//!
//! Few scenes have any, so it is kept out of the solver's vector lanes.

use bevy::prelude::*;

use super::constraints::{Constraint, Node};
use crate::sim::collision::solids::solver_body::{SolverBody, Substep};

/// The geometric mean of the two frictions, so a slippery body slides on any other. It is zero
/// while either body steers.
pub fn coefficient(first: &SolverBody, second: &SolverBody, substep: &Substep) -> f32 {
    if !substep.has_friction || first.is_driven(substep) || second.is_driven(substep) {
        return 0.0;
    }
    (first.details(substep).friction * second.details(substep).friction).sqrt()
}

pub struct FrictionConstraint {
    /// The index of this friction's contact among the solver's constraints.
    pub contact: usize,
    nodes: [u32; 2],
    tangent: Vec2,
    /// The share of a change in sliding speed that the first node takes.
    share: f32,
    coefficient: f32,
    /// The sliding speed that it cancels in a solver step.
    impulse: f32,
}

impl FrictionConstraint {
    pub fn new(contact: usize, constraint: &Constraint, coefficient: f32) -> Self {
        Self {
            contact,
            nodes: constraint.nodes,
            tangent: constraint.normal.perp(),
            share: constraint.share,
            coefficient,
            impulse: 0.0,
        }
    }

    /// Applies the impulse that it had in the last step.
    pub fn warm_start(&self, nodes: &mut [Node]) {
        self.push(nodes, self.impulse);
    }

    /// Stops the sliding, as far as the contact's own `pressure` impulse allows.
    pub fn solve(&mut self, nodes: &mut [Node], pressure: f32) {
        let [first, second] = self.nodes.map(|node| nodes[node as usize].velocity);
        let most = self.coefficient * pressure;
        let wanted = self.impulse - self.tangent.dot(second - first);
        let impulse = wanted.max(-most).min(most);
        self.push(nodes, impulse - self.impulse);
        self.impulse = impulse;
    }

    fn push(&self, nodes: &mut [Node], impulse: f32) {
        nodes[self.nodes[0] as usize].velocity -= self.tangent * (impulse * self.share);
        nodes[self.nodes[1] as usize].velocity += self.tangent * (impulse * (1.0 - self.share));
    }
}

/// The impulse along the surface that goes with an impact's `impulse` along `normal`. Both act on
/// the second body.
pub fn at_impact(
    first: &SolverBody,
    second: &SolverBody,
    normal: Vec2,
    impulse: f32,
    substep: &Substep,
) -> Vec2 {
    let most = coefficient(first, second, substep) * impulse;
    let sliding = normal.perp().dot(first.velocity - second.velocity);
    let to_stop = sliding / (first.inverse_mass + second.inverse_mass);
    normal.perp() * to_stop.max(-most).min(most)
}
