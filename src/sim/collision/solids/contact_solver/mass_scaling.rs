//! Makes the resting bodies that carry a great weight count as heavier.
//!
//! A contact is only as stiff as the lighter of its bodies, and a load is passed on by one body in
//! each pass. So a deep pile would sag and heave, and a heavy box would fall through a light one.
//! With masses that grow downward, no body bears very many times its own weight. This is a mild
//! form of shock propagation (Guendelman, Bridson and Fedkiw, "Nonconvex Rigid Bodies with
//! Stacking", 2003). Impacts use the true masses.

use bevy::prelude::*;

use super::constraints::{Constraint, Node};
use super::wall_constraint::WallConstraint;
use crate::sim::collision::solids::broad_phase::MARGIN;
use crate::sim::collision::solids::narrow_phase;
use crate::sim::collision::solids::solver_body::{SolverBody, Substep};

/// A body counts as at least this share of the heaviest that bears on it.
const LEAST_SHARE: f32 = 1.0 / 8.0;
/// The most sweeps over the contacts. Each sweep passes a weight at least one body further down.
const MOST_SWEEPS: usize = 16;
/// A pile of up to this many layers is not scaled. A pile of twice as many is scaled in full.
const SHALLOW: f32 = 48.0;
/// Masses grow by a factor of e in this many layers, so a body bears about this many times its
/// mass.
const LAYERS_BORNE: f32 = 12.0;
/// The fastest that a pile lifts a deep body, in px/s, beyond the speed of any platform.
const MOST_RISE: f32 = 40.0;

#[derive(Clone, Copy)]
struct PileBody {
    position: Vec2,
    up: Vec2,
    margin: f32,
    mass: f32,
    /// The mass of the heaviest body above, as far as that bears on this one.
    load: f32,
    /// The share of its weight that is not on a floor.
    off_floor: f32,
}

/// A body that is deep in a pile.
struct DeepBody {
    node: u32,
    up: Vec2,
    most_rise: f32,
}

#[derive(Default)]
pub struct ScaledMasses {
    pile_bodies: Vec<PileBody>,
    deep_bodies: Vec<DeepBody>,
}

impl ScaledMasses {
    /// Changes how each constraint is shared. `resting` has the body of each node.
    pub fn scale<'a>(
        &mut self,
        resting: impl Iterator<Item = &'a SolverBody> + Clone,
        constraints: &mut [Constraint],
        walls: &[WallConstraint],
        substep: &Substep,
    ) {
        self.deep_bodies.clear();
        let pile = Pile::of(resting.clone());
        let growth = (pile.layers / SHALLOW - 1.0).clamp(0.0, 1.0) / (LAYERS_BORNE * pile.layer);
        let is_uneven = pile.mass_ratio * LEAST_SHARE > 1.0;
        if growth == 0.0 && !is_uneven {
            return;
        }

        self.pile_bodies.clear();
        self.pile_bodies
            .extend(resting.clone().map(|body| PileBody::of(body, substep)));
        if is_uneven {
            self.pass_loads_down(constraints, walls);
        }
        for constraint in constraints {
            let [first, second] = constraint
                .nodes
                .map(|node| &self.pile_bodies[node as usize]);
            let apart = substep.arena.shortest(second.position - first.position);
            let rise = apart.dot(first.up.midpoint(second.up));
            let bias = (0.5 * growth * rise).clamp(-0.5, 0.5);
            let own = first.scaled_mass() * (1.0 + bias);
            let other = second.scaled_mass() * (1.0 - bias);
            if (own, other) != (first.mass, second.mass) {
                constraint.share = other / (own + other);
            }
        }
        if growth > 0.0 {
            let speeds = walls.iter().map(|wall| wall.normal.dot(wall.velocity));
            let lift = speeds.fold(0.0, f32::max);
            for ((body, &PileBody { up, .. }), node) in resting.zip(&self.pile_bodies).zip(0..) {
                let top = up.dot(pile.bounds.center()) + up.abs().dot(pile.bounds.half_size());
                if (top - up.dot(body.position)) * growth > 1.0 {
                    let most_rise = up.dot(body.velocity).max(lift + MOST_RISE);
                    self.deep_bodies.push(DeepBody {
                        node,
                        up,
                        most_rise,
                    });
                }
            }
        }
    }

    /// Without this, a crushed pile would spring back like a whip, each layer throwing the lighter
    /// one above it.
    pub fn hold_down(&self, nodes: &mut [Node]) {
        for body in &self.deep_bodies {
            let velocity = &mut nodes[body.node as usize].velocity;
            *velocity -= body.up * (body.up.dot(*velocity) - body.most_rise).max(0.0);
        }
    }

    fn pass_loads_down(&mut self, constraints: &[Constraint], walls: &[WallConstraint]) {
        for wall in walls {
            let body = &mut self.pile_bodies[wall.node as usize];
            let off_floor = 1.0 - body.support_from(wall.normal, wall.gap);
            body.off_floor = body.off_floor.min(off_floor);
        }
        for _ in 0..MOST_SWEEPS {
            let mut has_spread = false;
            for constraint in constraints.iter().rev().chain(constraints) {
                let [first, second] = constraint.nodes;
                let normal = constraint.normal;
                for (above, below, normal) in [(second, first, normal), (first, second, -normal)] {
                    let above = &self.pile_bodies[above as usize];
                    let weight = above.mass.max(above.load) * above.off_floor;
                    if weight * LEAST_SHARE > self.pile_bodies[below as usize].scaled_mass() {
                        let load = weight * above.support_from(normal, constraint.gap);
                        let below = &mut self.pile_bodies[below as usize];
                        has_spread |= load > below.load;
                        below.load = below.load.max(load);
                    }
                }
            }
            if !has_spread {
                break;
            }
        }
    }
}

impl PileBody {
    fn of(body: &SolverBody, substep: &Substep) -> Self {
        let agent = body.agent(substep);
        let thrust = agent.map_or(Vec2::ZERO, |agent| agent.mover.motor.thrust);
        // Scaled masses add energy to bodies that move, and an elastic crowd would keep it.
        let calm = narrow_phase::settling_speed(body, body, substep.calm_time);
        let is_bouncing = body.restitution >= 1.0 && body.velocity.length() > 0.25 * calm;
        Self {
            position: body.position,
            up: if is_bouncing {
                Vec2::ZERO
            } else {
                (thrust - body.acceleration).normalize_or_zero()
            },
            margin: MARGIN * body.size(),
            mass: 1.0 / body.inverse_mass,
            load: 0.0,
            off_floor: 1.0,
        }
    }

    fn scaled_mass(&self) -> f32 {
        self.mass.max(self.load * LEAST_SHARE)
    }

    /// How much the body sits on a contact, from 0 to 1. It fades with the gap, so masses never
    /// jump.
    fn support_from(&self, normal: Vec2, gap: f32) -> f32 {
        normal.dot(self.up).max(0.0) * (1.0 - gap / self.margin).clamp(0.0, 1.0)
    }
}

/// All the resting bodies, taken for one pile.
struct Pile {
    bounds: Rect,
    /// The mean diameter of the bodies.
    layer: f32,
    layers: f32,
    mass_ratio: f32,
}

impl Pile {
    fn of<'a>(resting: impl Iterator<Item = &'a SolverBody>) -> Self {
        let mut bounds = Rect::EMPTY;
        let mut pull = Vec2::ZERO;
        let mut count = 0.0;
        let mut sizes = 0.0;
        let mut inverse_masses = Vec2::MAX;
        for body in resting {
            bounds = bounds.union_point(body.position);
            pull = pull.max(body.acceleration.abs());
            count += 1.0;
            sizes += body.size();
            inverse_masses = inverse_masses.min(Vec2::new(body.inverse_mass, -body.inverse_mass));
        }
        let layer = 2.0 * sizes / count;
        let layers = (pull.normalize_or_zero().dot(bounds.size()) / layer).min(count);
        let mass_ratio = if pull == Vec2::ZERO {
            1.0
        } else {
            -inverse_masses.y / inverse_masses.x
        };
        Self {
            bounds,
            layer,
            layers,
            mass_ratio,
        }
    }
}
