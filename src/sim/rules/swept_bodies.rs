//! One kind's bodies, sorted by the area that each covered in this tick.

use bevy::prelude::*;

use crate::sim::body::BodyId;
use crate::sim::collision::SpatialGrid;
use crate::sim::terrain::overlap::{RoundedBox, Segment};

#[derive(Clone, Copy, Default)]
pub struct SweptBody {
    pub id: BodyId,
    pub ends: Segment,
    /// The share of the tick from which its path counts.
    pub since: f32,
    pub shape: RoundedBox,
    /// All that it covered during the tick.
    pub bounds: Rect,
    pub is_solid: bool,
}

#[derive(Default)]
pub struct SweptBodies {
    pub is_wanted: bool,
    members: Vec<SweptBody>,
    /// The usual bodies and the few large or fast ones, each with how far its bodies reach from their middles.
    grids: [(SpatialGrid<SweptBody>, Vec2); 2],
}

impl SweptBodies {
    pub fn clear(&mut self) {
        self.is_wanted = false;
        self.members.clear();
    }

    pub fn add(&mut self, body: SweptBody) {
        self.members.push(body);
    }

    /// Call this once all the bodies have been added.
    pub fn fill_grids(&mut self, period: Option<Vec2>) {
        // The order in which bodies are visited must not depend on query order.
        self.members.sort_unstable_by_key(|member| member.id);
        let size = |member: &SweptBody| member.bounds.size().max_element();
        let usual =
            3.0 * self.members.iter().map(size).sum::<f32>() / self.members.len().max(1) as f32;
        let large: Vec<SweptBody> = self
            .members
            .extract_if(.., |member| size(member) > usual)
            .collect();
        for ((grid, reach), members) in self.grids.iter_mut().zip([&self.members, &large]) {
            *reach = members.iter().fold(Vec2::ZERO, |reach, member| {
                reach.max(member.bounds.half_size())
            });
            grid.fill(
                members,
                |member| member.bounds.center(),
                4.0 * reach.max_element().max(1.0),
                period,
            );
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    /// Neighbours come together, so each looks at the cells that the last one did.
    pub fn all(&self) -> impl Iterator<Item = &SweptBody> {
        self.grids.iter().flat_map(|(grid, _)| grid.items())
    }

    /// Visits the bodies that may have been in `area`, until `visit` returns true.
    #[inline]
    pub fn any_near(&self, area: Rect, mut visit: impl FnMut(&SweptBody) -> bool) {
        let mut is_done = false;
        for (grid, reach) in self
            .grids
            .iter()
            .filter(|(grid, _)| !grid.items().is_empty())
        {
            grid.around(area.center(), area.half_size() + *reach)
                .for_each(|run| {
                    is_done = is_done || grid.items()[run].iter().any(&mut visit);
                });
        }
    }
}
