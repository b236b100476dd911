//! A wall's push on a resting body.
//!
//! This only tells the contact solver how hard the wall pushes back. The surfaces, the bounce and
//! the friction are the sweep's, and it is the sweep that then moves the body.

use bevy::prelude::*;

use super::constraints::{CLOSED, Node};
use super::spring::Spring;
use crate::sim::body::Contact;
use crate::sim::collision::solids::narrow_phase;
use crate::sim::collision::solids::solver_body::{SolverBody, Substep};
use crate::sim::collision::solids::warm_start::{ContactKey, WarmStart};
use crate::sim::collision::sweep::{self, Impact};
use crate::sim::terrain::surfaces::Hull;
use crate::sim::terrain::{Probe, depenetration};

#[derive(Clone, Copy)]
pub struct WallConstraint {
    pub node: u32,
    pub normal: Vec2,
    pub gap: f32,
    /// The wall's own velocity.
    pub velocity: Vec2,
    friction: f32,
    pub impulse: f32,
    grip: f32,
    contact: Contact,
}

impl WallConstraint {
    /// The change in velocity that the wall has given so far.
    #[inline]
    pub fn push(&self) -> Vec2 {
        self.normal * self.impulse + self.normal.perp() * self.grip
    }

    /// Returns the further change in velocity that the node needs.
    #[inline]
    pub fn solve(&mut self, node: Node, spring: Spring) -> Vec2 {
        let velocity = node.velocity - self.velocity;
        let gap = self.gap + self.normal.dot(node.shift);
        let impulse = spring.impulse(self.impulse, gap, self.normal.dot(velocity));
        let most = self.friction * impulse;
        let wanted = self.grip - self.normal.perp().dot(velocity);
        let grip = wanted.max(-most).min(most);
        let change =
            self.normal * (impulse - self.impulse) + self.normal.perp() * (grip - self.grip);
        self.impulse = impulse;
        self.grip = grip;
        change
    }

    /// Logs the contact, if the body still rests on the wall after it has moved by `shift`.
    pub fn report(&self, body: &SolverBody, shift: Vec2, substep: &Substep) {
        let is_resting = self.gap + self.normal.dot(shift) < CLOSED
            && self.normal.dot(body.velocity - self.velocity) < 0.01;
        if is_resting && let Some(mut log) = body.contact_log(substep) {
            log.push(Contact {
                centre: body.position,
                ..self.contact
            });
        }
    }
}

pub fn report_impact(
    body: &SolverBody,
    substep: &Substep,
    normal: Vec2,
    speed: f32,
    is_fresh: bool,
) {
    let impact = Impact::new(
        &body.shape,
        body.position.as_dvec2(),
        normal.as_dvec2(),
        speed.into(),
    );
    body.report(substep, Impact { is_fresh, ..impact });
}

/// Adds a constraint for each wall that the body may reach in this substep.
#[inline]
pub fn add(
    body: &mut SolverBody,
    constraints: &mut Vec<WallConstraint>,
    warm_start: &WarmStart,
    substep: &Substep,
    step: f32,
) {
    let arena = substep.arena;
    let top_speed = Vec2::splat(4.0 * body.size() / substep.length);
    let reach = body.velocity.abs().min(top_speed) * substep.length + 0.5 * body.size();
    let half = body.shape.half_size();
    if arena.is_clear(body.position - half - reach, body.position + half + reach) {
        return;
    }
    let centre = body.position.as_dvec2();
    let first = constraints.len();
    let mover = body.mover(substep);
    let character = body.resting_character(substep);
    let hull = Hull::new(&body.shape, centre);
    let mut probe = Probe::new(arena, hull);
    probe.seconds += f64::from(substep.elapsed);
    probe.passes_one_way = character.passes_one_way;
    depenetration::out_of_platforms(&mut probe, centre);
    let low = centre - reach.as_dvec2();
    let high = centre + reach.as_dvec2();
    probe.near(low, high, substep.length.into(), |surface| {
        let exact_gap = match surface.gap(centre, &hull) {
            Some(gap) if gap > -4.0 * hull.slack => gap,
            _ => return,
        };
        let gap = exact_gap.max(0.0) as f32;
        let outward = surface.normal_at(centre);
        let normal = outward.as_vec2();
        let velocity = surface.wall.velocity.as_vec2();
        let is_known = |known: &WallConstraint| {
            known.normal == normal && known.velocity == velocity && known.gap <= gap
        };
        let at_wall = centre - outward * exact_gap;
        // The way to a surface may lead through a nearer one, as it does at a join in a slope.
        let is_hidden = || {
            let before_wall = at_wall + outward * hull.slack;
            arena.has_shapes() && !depenetration::crosses_nothing(arena, &hull, before_wall)
        };
        let heading = (body.velocity - velocity + body.acceleration * 1e-3).as_dvec2();
        if constraints[first..].iter().any(is_known)
            || is_hidden()
            || sweep::place_past_corner(&probe, &character, at_wall, heading, &surface).is_some()
        {
            return;
        }

        let is_followed = surface.is_face() && character.can_walk_on(outward);
        let contact = sweep::contact_with(&surface, normal, body.position, is_followed);
        let closing = -normal.dot(body.velocity - velocity);
        let force = warm_start.force(ContactKey::wall(body.id, normal));
        if force == 0.0
            && closing * substep.length > gap
            && closing > narrow_phase::settling_speed(body, body, substep.length)
        {
            report_impact(body, substep, normal, closing, gap > 0.01);
            if mover.rebound_speed(outward, closing.into()) > 0.0 {
                body.velocity += normal * closing * (1.0 + body.restitution);
                if let Some(mut log) = body.contact_log(substep) {
                    log.push(contact);
                }
            }
        }
        constraints.push(WallConstraint {
            node: body.node,
            normal,
            gap,
            velocity,
            friction: mover.friction_on(&surface),
            impulse: force * step,
            grip: 0.0,
            contact,
        });
    });
}
