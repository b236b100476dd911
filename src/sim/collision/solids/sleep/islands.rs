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
/// An island whose middle moves this many pixels sideways between two looks is sliding, unless it
/// has just turned back. A deep pile goes on swaying by that much for many seconds.
const SLIDING_PIXELS: f32 = 0.005;

/// A body as it was at one look.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub id: BodyId,
    position: Vec2,
    /// How far it had moved across its gravity since the look before.
    slide: f32,
    /// Whether it had hardly moved, and nothing was due to disturb it.
    is_calm: bool,
}

impl Sighting {
    pub fn of(body: &SolverBody, earlier: Option<&Self>, arena: &Arena) -> Self {
        let shift = earlier.map(|earlier| arena.shortest(body.position - earlier.position));
        let most = CALM_PIXELS.min(CALM_SHARE * body.size());
        let reach = body.shape.half_size() + body.size();
        let is_calm = shift.is_some_and(|shift| shift.length() < most)
            && body.velocity.length() * INTERVAL < 2.0 * most
            // A weightless body is not held in place, so its drift is real.
            && body.acceleration != Vec2::ZERO
            && body.agent.is_none()
            && !arena.is_near_track(body.position - reach, body.position + reach);
        let down = body.acceleration.normalize_or_zero();
        Self {
            id: body.id,
            position: body.position,
            slide: down.perp_dot(shift.unwrap_or_default()),
            is_calm,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Island {
    lowest_id: Option<BodyId>,
    bodies: usize,
    calm_bodies: usize,
    /// The sums of its bodies' slides, at this look and at the one before.
    slide: f32,
    earlier_slide: f32,
}

impl Island {
    /// Bodies are added in order of id.
    pub fn add(&mut self, now: &Sighting, earlier: Option<&Sighting>) {
        self.lowest_id.get_or_insert(now.id);
        self.bodies += 1;
        self.calm_bodies += usize::from(now.is_calm);
        self.slide += now.slide;
        self.earlier_slide += earlier.map_or(0.0, |earlier| earlier.slide);
    }

    pub fn name_if_settled(&self) -> Option<BodyId> {
        let least = SLIDING_PIXELS * self.bodies as f32;
        let has_turned_back = self.earlier_slide * self.slide.signum() < -least;
        let is_sliding = self.slide.abs() > least && !has_turned_back;
        let is_settled =
            self.bodies >= SMALLEST_ISLAND && self.calm_bodies == self.bodies && !is_sliding;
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
