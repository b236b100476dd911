//! Which groups of bodies have settled.

use bevy::prelude::*;

use crate::sim::body::BodyId;
use crate::sim::collision::solids::solver_body::SolverBody;
use crate::sim::terrain::Arena;

/// A smaller island costs next to nothing, so it stays awake and keeps even its slowest motion.
pub const SMALLEST_ISLAND: usize = 50;
/// Seconds from one look for settled islands to the next.
pub const INTERVAL: f32 = 0.5;
/// Between two looks a calm body moves less than this many pixels, and less than this share of its
/// half-size.
const CALM_PIXELS: f32 = 0.25;
const CALM_SHARE: f32 = 0.05;
/// An island whose middle moves this many pixels sideways between two looks is sliding.
const SLIDING_PIXELS: f32 = 0.005;

/// How far a body has moved from `before`, if it is calm and nothing is due to disturb it.
pub fn calm_shift(body: &SolverBody, before: Vec2, arena: &Arena) -> Option<Vec2> {
    let shift = arena.shortest(body.position - before);
    let most = CALM_PIXELS.min(CALM_SHARE * body.size());
    let reach = body.shape.half_size() + body.size();
    let is_calm = shift.length() < most
        && body.velocity.length() * INTERVAL < 2.0 * most
        // A weightless body is not held in place, so its drift is real.
        && body.acceleration != Vec2::ZERO
        && body.agent.is_none()
        && !arena.is_near_track(body.position - reach, body.position + reach);
    is_calm.then_some(shift)
}

#[derive(Clone, Copy, Default)]
pub struct Island {
    lowest_id: Option<BodyId>,
    bodies: usize,
    calm_bodies: usize,
    /// The sum of the calm bodies' shifts across their gravity.
    slide: f32,
}

impl Island {
    /// Bodies are added in order of id.
    pub fn add(&mut self, body: &SolverBody, calm_shift: Option<Vec2>) {
        self.lowest_id.get_or_insert(body.id);
        self.bodies += 1;
        if let Some(shift) = calm_shift {
            self.calm_bodies += 1;
            self.slide += body.acceleration.normalize_or_zero().perp_dot(shift);
        }
    }

    pub fn name_if_settled(&self) -> Option<BodyId> {
        let is_settled = self.bodies >= SMALLEST_ISLAND
            && self.calm_bodies == self.bodies
            && self.slide.abs() < SLIDING_PIXELS * self.bodies as f32;
        self.lowest_id.filter(|_| is_settled)
    }
}

/// For each body, the index of one body that stands for its island. This is union-find, with path
/// halving.
pub fn find_islands(count: usize, pairs: &[[u32; 2]]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut body: usize) -> usize {
        while parents[body] != body {
            parents[body] = parents[parents[body]];
            body = parents[body];
        }
        body
    }
    let mut parents: Vec<usize> = (0..count).collect();
    for pair in pairs {
        let [first, second] = pair.map(|body| root(&mut parents, body as usize));
        parents[first.max(second)] = first.min(second);
    }
    (0..count).map(|body| root(&mut parents, body)).collect()
}
