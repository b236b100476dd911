//! A set of bodies, indexed by the area that each covered in this tick.

use bevy::prelude::*;

use crate::sim::body::BodyId;
use crate::sim::collision::SpatialGrid;
use crate::sim::terrain::overlap::{RoundedBox, Segment};

/// Looking at this many bodies one by one is quicker than sorting them into grids.
const FEW: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct SweptBody {
    pub id: BodyId,
    pub ends: Segment,
    /// The share of the tick from which the body's path counts.
    pub since: f32,
    /// The [`version`](super::body_changes::BodyChanges) at which this entry was made.
    pub version: u32,
    pub shape: RoundedBox,
    /// The area that the body covers from `since` on.
    pub bounds: Rect,
    pub is_solid: bool,
}

#[derive(Default)]
pub struct SweptBodies {
    /// The bodies that are in no grid: a few, or those added since the grids were filled.
    unsorted: Vec<SweptBody>,
    /// One grid holds the usual bodies, and the other the few large or fast ones. Each comes with
    /// the furthest that its bodies reach from the middles of their bounds.
    grids: [(SpatialGrid<SweptBody>, Vec2); 2],
}

impl SweptBodies {
    /// Prepares for all the bodies to be added again, and for the grids to be filled with them.
    pub fn restart(&mut self) {
        self.unsorted.clear();
    }

    pub fn add(&mut self, body: SweptBody) {
        self.unsorted.push(body);
    }

    /// Replaces what the grids hold with the bodies that have been added.
    pub fn fill_grids(&mut self, period: Option<Vec2>) {
        let usual = &mut self.unsorted;
        // The order in which bodies are visited must not depend on query order.
        usual.sort_unstable_by_key(|body| body.id);
        if usual.len() <= FEW {
            return self.grids.iter_mut().for_each(|(grid, _)| grid.clear());
        }
        let size = |body: &SweptBody| body.bounds.size().max_element();
        let limit = 3.0 * usual.iter().map(size).sum::<f32>() / usual.len() as f32;
        let large: Vec<SweptBody> = usual.extract_if(.., |body| size(body) > limit).collect();
        for ((grid, reach), bodies) in self.grids.iter_mut().zip([&*usual, &large]) {
            let half_sizes = bodies.iter().map(|body| body.bounds.half_size());
            *reach = half_sizes.fold(Vec2::ZERO, Vec2::max);
            let cell = 4.0 * reach.max_element().max(1.0);
            grid.fill(bodies, |body| body.bounds.center(), cell, period);
        }
        usual.clear();
    }

    /// Neighbours come one after another, so each finds the cells around it in the cache.
    pub fn iter(&self) -> impl Iterator<Item = &SweptBody> {
        let in_grids = self.grids.iter().flat_map(|(grid, _)| grid.items());
        in_grids.chain(&self.unsorted)
    }

    /// Visits the bodies that may have been in `area`, until `visit` returns true.
    #[inline]
    pub fn any_near(&self, area: Rect, mut visit: impl FnMut(&SweptBody) -> bool) {
        let mut is_done = self.unsorted.iter().any(&mut visit);
        for (grid, reach) in &self.grids {
            if !grid.items().is_empty() {
                let cells = grid.around(area.center(), area.half_size() + *reach);
                cells.for_each(|run| is_done = is_done || grid.items()[run].iter().any(&mut visit));
            }
        }
    }
}
