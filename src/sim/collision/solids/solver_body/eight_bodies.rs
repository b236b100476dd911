//! Eight bodies with each field in one SIMD vector. Only circles are worked on in this form.

use super::SolverBody;
use crate::sim::collision::lanes::*;

/// The first and the second bodies of up to eight pairs. The last pair fills any spare lanes.
#[inline(always)]
pub fn ends<'a>(bodies: &'a [SolverBody], pairs: &[[u32; 2]]) -> [[&'a SolverBody; LANES]; 2] {
    let pairs: [[u32; 2]; LANES] = pairs
        .try_into()
        .unwrap_or_else(|_| std::array::from_fn(|lane| pairs[lane.min(pairs.len() - 1)]));
    let mut ends = [[&bodies[0]; LANES]; 2];
    for lane in 0..LANES {
        ends[0][lane] = &bodies[pairs[lane][0] as usize];
        ends[1][lane] = &bodies[pairs[lane][1] as usize];
    }
    ends
}

pub struct EightBodies<S: Simd> {
    pub position: [f32x8<S>; 2],
    pub velocity: [f32x8<S>; 2],
    pub acceleration: [f32x8<S>; 2],
    pub time: f32x8<S>,
    pub is_resting: mask32x8<S>,
    /// Zero for a box.
    pub radius: f32x8<S>,
    pub restitution: f32x8<S>,
}

impl<S: Simd> EightBodies<S> {
    /// Loads four fields at a time, in the order that they have in a [`SolverBody`].
    #[inline(always)]
    pub fn of(simd: S, bodies: &[&SolverBody; LANES]) -> Self {
        let [x, y, vx, vy] = columns(simd, |lane| {
            let body = bodies[lane];
            (body.position, body.velocity).into()
        });
        let [ax, ay, time, node] = columns(simd, |lane| {
            let body = bodies[lane];
            (body.acceleration, body.time, f32::from_bits(body.node)).into()
        });
        let [_, _, radius, restitution] = columns(simd, |lane| {
            let body = bodies[lane];
            (body.shape.half_box, body.shape.radius, body.restitution).into()
        });
        let is_resting = node.to_bits().simd_ne(SolverBody::FREE);
        Self {
            position: [x, y],
            velocity: [vx, vy],
            acceleration: [ax, ay],
            time,
            is_resting,
            radius,
            restitution,
        }
    }

    /// As `narrow_phase::settling_speed`.
    #[inline(always)]
    pub fn settling_speed(&self, other: &Self, substep_length: f32) -> f32x8<S> {
        let across = at_least(self.acceleration[0].abs(), other.acceleration[0].abs());
        let down = at_least(self.acceleration[1].abs(), other.acceleration[1].abs());
        (across + down) * (2.0 * substep_length)
    }
}
