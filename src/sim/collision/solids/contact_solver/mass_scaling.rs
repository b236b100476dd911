//! Makes the bodies that carry a great weight count as heavier, while they lean on others.
//!
//! A contact is only as stiff as the lighter of its bodies, and news of a load travels one body in
//! a pass. So a deep pile would sag and heave, and a heavy box would fall through a light one. With
//! masses that grow downward, no body bears very many times its own weight. It is a mild form of
//! shock propagation (Guendelman, Bridson and Fedkiw, "Nonconvex Rigid Bodies with Stacking", 2003).
//! Impacts use the true masses.

use bevy::prelude::*;

use super::constraints::{Constraint, Node};
use super::wall_constraint::WallConstraint;
use crate::sim::collision::solids::broad_phase::MARGIN;
use crate::sim::collision::solids::narrow_phase;
use crate::sim::collision::solids::solver_body::{SolverBody, Substep};

/// A body counts as at least this share of the heaviest that bears on it.
const LEAST_SHARE: f32 = 1.0 / 8.0;
/// Each passes a weight at least one body further down.
const MOST_SWEEPS: usize = 16;
/// A pile of up to this many layers stands as it is. Scaling is in full at twice as many.
const SHALLOW: f32 = 48.0;
/// Masses grow e times in this many layers, and then each body bears about as many of itself.
const LAYERS_BORNE: f32 = 12.0;
/// Px/s: the fastest that a pile lifts a buried body, beyond the speed of any platform.
const MOST_RISE: f32 = 40.0;

#[derive(Clone, Copy)]
struct Bearer {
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
    bearers: Vec<Bearer>,
    buried: Vec<DeepBody>,
}

impl ScaledMasses {
    /// Changes how each constraint is shared. `pressed` has the body of each node.
    pub fn scale<'a>(
        &mut self,
        pressed: impl Iterator<Item = &'a SolverBody> + Clone,
        constraints: &mut [Constraint],
        walls: &[WallConstraint],
        substep: &Substep,
    ) {
        self.buried.clear();
        let pile = Pile::of(pressed.clone());
        let growth = (pile.layers / SHALLOW - 1.0).clamp(0.0, 1.0) / (LAYERS_BORNE * pile.layer);
        let is_uneven = pile.mass_ratio * LEAST_SHARE > 1.0;
        if growth == 0.0 && !is_uneven {
            return;
        }

        self.bearers.clear();
        self.bearers
            .extend(pressed.clone().map(|body| Bearer::of(body, substep)));
        if is_uneven {
            self.pass_loads_down(constraints, walls);
        }
        for constraint in constraints {
            let [first, second] = constraint.nodes.map(|node| &self.bearers[node as usize]);
            let rise = substep
                .arena
                .shortest(second.position - first.position)
                .dot(first.up.midpoint(second.up));
            let lean = (0.5 * growth * rise).clamp(-0.5, 0.5);
            let (own, other) = (
                first.scaled_mass() * (1.0 + lean),
                second.scaled_mass() * (1.0 - lean),
            );
            if (own, other) != (first.mass, second.mass) {
                constraint.share = other / (own + other);
            }
        }
        if growth > 0.0 {
            let lift = walls
                .iter()
                .map(|wall| wall.normal.dot(wall.velocity))
                .fold(0.0, f32::max);
            for ((body, &Bearer { up, .. }), node) in pressed.zip(&self.bearers).zip(0..) {
                let top = up.dot(pile.bounds.center()) + up.abs().dot(pile.bounds.half_size());
                if (top - up.dot(body.position)) * growth > 1.0 {
                    self.buried.push(DeepBody {
                        node,
                        up,
                        most_rise: up.dot(body.velocity).max(lift + MOST_RISE),
                    });
                }
            }
        }
    }

    /// Without this, a crushed pile would spring back like a whip, each layer throwing the lighter one above it.
    pub fn hold_down(&self, nodes: &mut [Node]) {
        for body in &self.buried {
            let velocity = &mut nodes[body.node as usize].velocity;
            *velocity -= body.up * (body.up.dot(*velocity) - body.most_rise).max(0.0);
        }
    }

    fn pass_loads_down(&mut self, constraints: &[Constraint], walls: &[WallConstraint]) {
        for wall in walls {
            let body = &mut self.bearers[wall.node as usize];
            body.off_floor = body
                .off_floor
                .min(1.0 - body.support_from(wall.normal, wall.gap));
        }
        for _ in 0..MOST_SWEEPS {
            let mut has_spread = false;
            for &Constraint {
                nodes: [first, second],
                normal,
                gap,
                ..
            } in constraints.iter().rev().chain(constraints)
            {
                for (above, below, normal) in [(second, first, normal), (first, second, -normal)] {
                    let above = &self.bearers[above as usize];
                    let weight = above.mass.max(above.load) * above.off_floor;
                    if weight * LEAST_SHARE > self.bearers[below as usize].scaled_mass() {
                        let load = weight * above.support_from(normal, gap);
                        let below = &mut self.bearers[below as usize];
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

impl Bearer {
    fn of(body: &SolverBody, substep: &Substep) -> Self {
        let thrust = body
            .agent(substep)
            .map_or(Vec2::ZERO, |agent| agent.mover.motor.thrust);
        // False masses do work on what moves, and an elastic crowd would keep it.
        let is_bouncing = body.restitution >= 1.0
            && body.velocity.length()
                > 0.25 * narrow_phase::settling_speed(body, body, substep.calm_time);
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

    /// From 1 for what it sits squarely on, to 0. It fades with the gap, so that the masses never jump.
    fn support_from(&self, normal: Vec2, gap: f32) -> f32 {
        normal.dot(self.up).max(0.0) * (1.0 - gap / self.margin).clamp(0.0, 1.0)
    }
}

/// All the pressed bodies, taken for one pile.
struct Pile {
    bounds: Rect,
    /// Their mean diameter.
    layer: f32,
    layers: f32,
    mass_ratio: f32,
}

impl Pile {
    fn of<'a>(pressed: impl Iterator<Item = &'a SolverBody>) -> Self {
        let (mut bounds, mut pull, mut count, mut sizes) = (Rect::EMPTY, Vec2::ZERO, 0.0, 0.0);
        let mut inverse_masses = Vec2::MAX;
        for body in pressed {
            (bounds, pull) = (
                bounds.union_point(body.position),
                pull.max(body.acceleration.abs()),
            );
            (count, sizes) = (count + 1.0, sizes + body.size());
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
