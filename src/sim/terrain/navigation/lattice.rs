//! The places where one shape of body can stand, and which of them it can go straight between.
//!
//! There is a node at each point of a square lattice. Where the body does not fit at the point, the
//! node is moved a little to where it does, so a gap that is only just wide enough is still found.
//! Nodes are made as a search reaches them, so a huge map costs only as much as is searched.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::sim::body::Shape;
use crate::sim::terrain::arena::Arena;
use crate::sim::terrain::{depenetration, sight};

/// Nodes are numbered in the order that they were made. No result may depend on that order.
pub type NodeId = u32;

/// The cost of going one spacing. Whole numbers add up the same in any order.
const STEP_COST: f32 = 70.0;
/// A link across the track of a moving platform costs this many times more, and up to five times
/// that where the platform is nearly always in the way. So a body goes round a sliding door if it
/// can.
const TRACK_COST: f32 = 10.0;
/// Finding a node's links is as much work as settling this many nodes.
const LINKING_WORK: usize = 5;
const MOST_PER_CELL: f32 = 8.0;
/// How often a link may be halved to get it round a corner.
const BENDS: u32 = 3;
const NEIGHBOURS: [[i32; 2]; 8] = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
];

#[derive(Clone, Copy)]
pub struct NavLink {
    pub to: NodeId,
    pub cost: u32,
}

struct LatticeNode {
    point: IVec2,
    position: Vec2,
}

pub struct NavLattice {
    pub shape: Shape,
    pub spacing: Vec2,
    /// Whether there are nodes besides the middles of the cells.
    is_off_centre: bool,
    by_point: HashMap<IVec2, Option<NodeId>>,
    nodes: Vec<LatticeNode>,
    /// Where each node's links begin and end, once they have been tried.
    spans: Vec<Option<(u32, u32)>>,
    links: Vec<NavLink>,
    /// The work that finding links has taken, counted in nodes of search.
    pub work: usize,
}

impl NavLattice {
    pub fn new(arena: &Arena, shape: Shape) -> Self {
        let size = 2.0 * shape.half_size();
        // The middles of the cells are enough for a body that fits in one, where there are only
        // cells.
        let mut per_cell = Vec2::ONE;
        if arena.has_shapes() || size.cmpgt(arena.cell).any() {
            let wanted = (arena.cell / size.min_element()).ceil();
            per_cell = wanted.clamp(Vec2::splat(2.0), Vec2::splat(MOST_PER_CELL));
        }
        let spacing = arena.cell / per_cell;
        Self {
            shape,
            spacing,
            is_off_centre: per_cell != Vec2::ONE,
            by_point: default(),
            nodes: Vec::new(),
            spans: Vec::new(),
            links: Vec::new(),
            work: 0,
        }
    }

    pub fn position(&self, node: NodeId) -> Vec2 {
        self.nodes[node as usize].position
    }

    pub fn cost_between(&self, from: Vec2, to: Vec2) -> u32 {
        (from.distance(to) / self.spacing.min_element() * STEP_COST) as u32 + 1
    }

    pub fn point_at(&self, position: Vec2) -> IVec2 {
        let point = (position / self.spacing).floor().as_ivec2();
        point.clamp(IVec2::splat(-9), IVec2::splat(1 << 24))
    }

    pub fn node_at(&mut self, arena: &Arena, point: IVec2) -> Option<NodeId> {
        *self.by_point.entry(point).or_insert_with(|| {
            let wanted = (point.as_vec2() + 0.5) * self.spacing;
            if !arena.bounds().contains(wanted) || arena.cells.is_wall(arena.cell_at(wanted)) {
                return None;
            }
            let position = depenetration::nearest_free(arena, &self.shape, wanted, 0)
                .filter(|free| (*free - wanted).abs().cmple(0.75 * self.spacing).all())
                .filter(|free| sight::time_blocked(arena, &self.shape, [*free; 2]) < 1.0)?;
            self.nodes.push(LatticeNode { point, position });
            self.spans.push(None);
            Some(self.nodes.len() as NodeId - 1)
        })
    }

    /// The nodes at up to `rings` points from the one that `position` is at.
    pub fn nodes_around(&mut self, arena: &Arena, position: Vec2, rings: i32) -> Vec<NodeId> {
        let middle = self.point_at(position);
        let points =
            (-rings..=rings).flat_map(|y| (-rings..=rings).map(move |x| middle + IVec2::new(x, y)));
        points
            .filter_map(|point| self.node_at(arena, point))
            .collect()
    }

    /// A node's links, which always come in the same order.
    #[inline]
    pub fn links(&mut self, arena: &Arena, node: NodeId) -> &[NavLink] {
        let (first, end) = self.spans[node as usize].unwrap_or_else(|| self.try_links(arena, node));
        &self.links[first as usize..end as usize]
    }

    /// Whether the body can go along a line, if the line may bend a little round a corner.
    fn can_slide(&self, arena: &Arena, [from, to]: [Vec2; 2], bends: u32) -> bool {
        if sight::can_pass(arena, &self.shape, [from, to]) {
            return true;
        }
        if bends == 0 || !self.is_off_centre || !sight::is_clear_of_fixed_walls(arena, [from, to]) {
            return false;
        }
        let middle = from.midpoint(to);
        let Some(bend) = depenetration::nearest_free(arena, &self.shape, middle, 0) else {
            return false;
        };
        bend.distance(middle) < 0.2 * from.distance(to)
            && self.can_slide(arena, [from, bend], bends - 1)
            && self.can_slide(arena, [bend, to], bends - 1)
    }

    fn try_links(&mut self, arena: &Arena, node: NodeId) -> (u32, u32) {
        let point = self.nodes[node as usize].point;
        let from = self.position(node);
        let first = self.links.len() as u32;
        for step in NEIGHBOURS {
            let Some(to) = self.node_at(arena, point + IVec2::from(step)) else {
                continue;
            };
            // A link is tested in the same direction from either end, so it exists both ways or not
            // at all.
            let line = if step > [0, 0] {
                [from, self.position(to)]
            } else {
                [self.position(to), from]
            };
            let blocked = sight::time_blocked(arena, &self.shape, line);
            if blocked < 1.0 && self.can_slide(arena, line, BENDS) {
                let times = if blocked > 0.0 {
                    (TRACK_COST * (1.0 + 4.0 * blocked)) as u32
                } else {
                    1
                };
                let cost = times * self.cost_between(line[0], line[1]);
                self.links.push(NavLink { to, cost });
            }
        }
        self.work += LINKING_WORK;
        *self.spans[node as usize].insert((first, self.links.len() as u32))
    }
}
