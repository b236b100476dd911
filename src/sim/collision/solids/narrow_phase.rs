//! The geometry of two solid bodies: how far apart they are, and when they will touch.

use bevy::prelude::*;

use super::solver_body::{SEAM, SolverBody, Substep};
use crate::sim::collision::body_impacts::{BodyImpact, contact_offset};
use crate::sim::motion::Heading;

#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// From the first body toward the second.
    pub normal: Vec2,
    /// Negative when they overlap.
    pub gap: f32,
}

/// The separation of two bodies where they are.
#[inline(always)]
pub fn separation(first: &SolverBody, second: &SolverBody, substep: &Substep) -> Separation {
    let apart = substep.arena.shortest(second.position - first.position);
    between(first, second, apart)
}

/// The separation of two bodies when the second's centre is `apart` from the first's.
#[inline(always)]
pub fn between(first: &SolverBody, second: &SolverBody, apart: Vec2) -> Separation {
    let a = first.shape;
    let b = second.shape;
    let half_box = a.half_box + b.half_box;
    let radius = a.radius + b.radius;
    let outside = apart.abs() - half_box;
    if outside.min_element() > 0.0 {
        let distance = outside.length();
        if distance > 1e-12 {
            // `copysign` is a library call.
            let signed = Vec2::select(apart.cmplt(Vec2::ZERO), -outside, outside);
            return Separation {
                normal: signed / distance,
                gap: distance - radius,
            };
        }
    }
    if half_box == Vec2::ZERO && apart.length_squared() < 1e-20 {
        return Separation {
            normal: any_direction(first, second),
            gap: -radius,
        };
    }
    let mut is_across = outside.x >= outside.y;
    // A box that is sunk slightly into one box must not catch on the corner of the next.
    if are_corner_to_corner(first, second, outside) {
        let passing = (second.velocity - first.velocity).abs();
        if passing.x != passing.y {
            is_across = passing.x < passing.y;
        }
    }
    let axis = if is_across { Vec2::X } else { Vec2::Y };
    Separation {
        normal: axis * apart.dot(axis).signum(),
        gap: outside.max_element() - radius,
    }
}

/// How far two boxes may overlap at a corner and still slide past each other.
#[inline(always)]
fn seam(first: &SolverBody, second: &SolverBody) -> f32 {
    SEAM * first.size().min(second.size())
}

/// Whether both are boxes that share no side. `outside` is the gap between them along each axis.
#[inline(always)]
fn are_corner_to_corner(first: &SolverBody, second: &SolverBody, outside: Vec2) -> bool {
    first.shape.radius + second.shape.radius == 0.0 && outside.min_element() > -seam(first, second)
}

/// Whether two boxes are near only at their corners, and are not moving into each other there.
///
/// Such a pair has no side to lean on. A contact across it would let one row of a stack drag the
/// next, and an upright one would hang a box over a hole of its own width.
#[inline]
pub fn only_corners_meet(first: &SolverBody, second: &SolverBody, substep: &Substep) -> bool {
    let apart = substep.arena.shortest(second.position - first.position);
    let outside = apart.abs() - first.shape.half_box - second.shape.half_box;
    let travel = (second.velocity - first.velocity).abs() * substep.length;
    are_corner_to_corner(first, second, outside) && travel.min_element() < seam(first, second) / 2.0
}

/// Two bodies on the same point separate in a direction that depends only on their ids.
#[cold]
fn any_direction(first: &SolverBody, second: &SolverBody) -> Vec2 {
    let mixed = first.id.0.wrapping_mul(7919);
    let mixed = mixed.wrapping_add(second.id.0.wrapping_mul(104_729));
    Heading((mixed % 360) as f32).direction()
}

/// Whether the two may come within `margin` of each other as `apart` changes by `travel`.
///
/// To reject most pairs cheaply, it has no branches and treats a box as the circle around it.
#[inline(always)]
pub fn may_meet(
    first: &SolverBody,
    second: &SolverBody,
    apart: Vec2,
    travel: Vec2,
    margin: f32,
) -> bool {
    let nearest = (-apart.dot(travel) / (travel.length_squared() + 1e-20)).clamp(0.0, 1.0);
    let reach = first.outer_radius() + second.outer_radius() + margin;
    (apart + travel * nearest).length_squared() < reach * reach
}

/// How long until they touch, if within `limit`, while `apart` changes at `velocity`.
///
/// Two circles give a quadratic. With a box, the gap is convex in time, so
/// Newton's steps approach the first touch and never pass it.
/// That is conservative advancement (Mirtich, Impulse-based Dynamic Simulation of Rigid Body
/// Systems, 1996).
pub fn time_of_impact(
    first: &SolverBody,
    second: &SolverBody,
    apart: Vec2,
    velocity: Vec2,
    limit: f32,
) -> Option<f32> {
    if first.shape.is_round() && second.shape.is_round() {
        let reach = first.outer_radius() + second.outer_radius();
        let outside = (apart.length_squared() - reach * reach).max(0.0);
        let closing = -apart.dot(velocity);
        // A miss makes the root NaN, which fails the comparison.
        let time =
            outside / (closing + (closing * closing - velocity.length_squared() * outside).sqrt());
        return (closing > 0.0 && time <= limit).then_some(time);
    }
    let mut time = 0.0;
    for _ in 0..16 {
        let contact = between(first, second, apart + velocity * time);
        let closing = -contact.normal.dot(velocity);
        if closing <= 0.0 || contact.gap > closing * (limit - time) {
            return None;
        }
        if contact.gap < 1e-3 {
            return Some(time);
        }
        time += contact.gap / closing;
    }
    Some(time)
}

/// Describes the impact that two bodies are about to have, `time` seconds into the substep.
pub fn impact(
    [first, second]: [&SolverBody; 2],
    normal: Vec2,
    time: f32,
    substep: &Substep,
) -> BodyImpact {
    let speed = normal.dot(first.velocity - second.velocity);
    let apart = substep.arena.shortest(second.position - first.position);
    BodyImpact {
        ids: [first.id, second.id],
        centres: [first.position, second.position],
        point: first.position + contact_offset(&first.shape, apart, normal),
        normal,
        speed,
        time: substep.elapsed + time,
        is_fresh: speed > settling_speed(first, second, substep.length),
    }
}

pub fn restitution(first: &SolverBody, second: &SolverBody) -> f32 {
    first.restitution.max(second.restitution)
}

/// Closing speeds below this come from one substep's acceleration, and do not bounce.
#[inline]
pub fn settling_speed(first: &SolverBody, second: &SolverBody, substep_length: f32) -> f32 {
    2.0 * substep_length * (first.acceleration.abs().max(second.acceleration.abs())).element_sum()
}
