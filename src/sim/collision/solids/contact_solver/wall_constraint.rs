//! A wall's push on a body that others lean on.
//!
//! This only tells the contact solver how hard the wall pushes back. The surfaces, the bounce and
//! the friction are the sweep's, and it is the sweep that then moves the body.

use bevy::prelude::*;

use super::constraints::Node;
use super::shock_propagation::CLOSED;
use super::spring::Spring;
use crate::sim::body::Contact;
use crate::sim::collision::solids::narrow_phase;
use crate::sim::collision::solids::solver_body::{SolverBody, Substep};
use crate::sim::collision::solids::warm_start::{ContactKey, WarmStart};
use crate::sim::collision::sweep::{self, Impact, Mover};
use crate::sim::terrain::surfaces::Hull;
use crate::sim::terrain::{Probe, depenetration};

#[derive(Clone, Copy)]
pub struct WallConstraint {
    pub node: u32,
    pub normal: Vec2,
    pub gap: f32,
    /// The wall's own.
    pub velocity: Vec2,
    friction: f32,
    pub impulse: f32,
    grip: f32,
    contact: Contact,
}

impl WallConstraint {
    /// The change in velocity that it has given so far.
    #[inline]
    pub fn push(&self) -> Vec2 {
        self.normal * self.impulse + self.normal.perp() * self.grip
    }

    /// Returns the further change in velocity that the node needs.
    #[inline]
    pub fn solve(&mut self, node: Node, spring: Spring) -> Vec2 {
        let velocity = node.velocity - self.velocity;
        let impulse = spring.impulse(
            self.impulse,
            self.gap + self.normal.dot(node.shift),
            self.normal.dot(velocity),
        );
        let most = self.friction * impulse;
        let grip = (self.grip - self.normal.perp().dot(velocity))
            .max(-most)
            .min(most);
        let change =
            self.normal * (impulse - self.impulse) + self.normal.perp() * (grip - self.grip);
        (self.impulse, self.grip) = (impulse, grip);
        change
    }

    /// Once the body has been moved by `shift`.
    pub fn report(&self, body: &SolverBody, shift: Vec2, substep: &Substep) {
        let is_resting = self.gap + self.normal.dot(shift) < CLOSED
            && self.normal.dot(body.velocity - self.velocity) < 0.01;
        body.with_touches(substep, |touches| {
            if let Some(touches) = touches.filter(|_| is_resting) {
                touches.push(Contact {
                    centre: body.position,
                    ..self.contact
                });
            }
        });
    }
}

pub fn report_impact(
    body: &SolverBody,
    substep: &Substep,
    normal: Vec2,
    speed: f32,
    is_fresh: bool,
) {
    let normal = normal.as_dvec2();
    let point = Mover {
        shape: body.shape,
        ..default()
    }
    .touch_point(body.position.as_dvec2(), normal);
    body.report(
        substep,
        Impact {
            centre: body.position.as_dvec2(),
            point,
            normal,
            speed: speed.into(),
            time: 0.0,
            is_fresh,
        },
    );
}

/// Adds one for each wall that the body may reach in this substep.
#[inline]
pub fn add(
    body: &mut SolverBody,
    constraints: &mut Vec<WallConstraint>,
    warm_start: &WarmStart,
    substep: &Substep,
    step: f32,
) {
    let reach = body
        .velocity
        .abs()
        .min(Vec2::splat(4.0 * body.size() / substep.length))
        * substep.length
        + 0.5 * body.size();
    let half = body.shape.half_size();
    if substep
        .arena
        .is_clear(body.position - half - reach, body.position + half + reach)
    {
        return;
    }
    let (centre, first) = (body.position.as_dvec2(), constraints.len());
    let (mover, character, hull) = (
        body.mover(substep),
        body.leaning(substep),
        Hull::new(&body.shape, centre),
    );
    let mut probe = Probe::new(substep.arena, hull);
    probe.seconds += f64::from(substep.elapsed);
    probe.passes_one_way = character.passes_one_way;
    if substep.arena.has_shapes() {
        depenetration::out_of_platforms(&mut probe, centre);
    }
    probe.near(
        centre - reach.as_dvec2(),
        centre + reach.as_dvec2(),
        substep.length.into(),
        |surface| {
            let Some(exact_gap) = surface
                .gap(centre, &hull)
                .filter(|gap| *gap > -4.0 * hull.slack)
            else {
                return;
            };
            let (way_out, gap) = (surface.normal_at(centre), exact_gap.max(0.0) as f32);
            let (normal, velocity) = (way_out.as_vec2(), surface.wall.velocity.as_vec2());
            let is_known = |known: &WallConstraint| {
                (known.normal, known.velocity) == (normal, velocity) && known.gap <= gap
            };
            let at_wall = centre - way_out * exact_gap;
            // The way to a surface may lead through a nearer one, which hides it: as at a join in a slope.
            let is_hidden = || {
                substep.arena.has_shapes()
                    && !depenetration::crosses_nothing(
                        substep.arena,
                        &hull,
                        at_wall + way_out * hull.slack,
                    )
            };
            if constraints[first..].iter().any(is_known)
                || is_hidden()
                || sweep::way_past(
                    &probe,
                    &character,
                    at_wall,
                    (body.velocity - velocity + body.acceleration * 1e-3).as_dvec2(),
                    &surface,
                )
                .is_some()
            {
                return;
            }
            let contact = sweep::contact_with(
                &surface,
                normal,
                body.position,
                surface.is_face() && character.can_walk_on(way_out),
            );
            let (closing, force) = (
                -normal.dot(body.velocity - velocity),
                warm_start.force(ContactKey::wall(body.id, normal)),
            );
            if force == 0.0
                && closing * substep.length > gap
                && closing > narrow_phase::settling_speed(body, body, substep.length)
            {
                report_impact(body, substep, normal, closing, gap > 0.01);
                if mover.rebound_speed(way_out, closing.into()) > 0.0 {
                    body.velocity += normal * closing * (1.0 + body.restitution);
                    body.with_touches(substep, |touches| {
                        touches
                            .into_iter()
                            .for_each(|touches| touches.push(contact))
                    });
                }
            }
            let (friction, impulse) = (mover.friction_on(&surface), force * step);
            constraints.push(WallConstraint {
                node: body.node,
                normal,
                gap,
                velocity,
                friction,
                impulse,
                grip: 0.0,
                contact,
            });
        },
    );
}
