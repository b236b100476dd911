//! How far each node is from the nearest of some goals, by Dijkstra's algorithm.
//!
//! The search spreads out from the goals only until it reaches the node that is asked about, and
//! goes on from there for the next. So one body pays for no more than it needs, and a crowd pays
//! once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::lattice::{NavLattice, NodeId};
use crate::sim::terrain::arena::Arena;

/// A search gives up after this many nodes, so that a goal which cannot be reached does not flood a
/// huge map.
const MOST_SETTLED: u32 = 500_000;
const PAGE: usize = 256;
const UNREACHED: u32 = u32::MAX;

#[derive(Default)]
pub struct FlowField {
    /// Each node's cost. It is kept in pages, because many small fields share one large lattice.
    costs: Vec<Option<Box<[u32; PAGE]>>>,
    frontier: BinaryHeap<Reverse<(u32, NodeId)>>,
    settled: u32,
    /// The cost of the last node to be settled.
    reached: u32,
}

impl FlowField {
    pub fn toward(goals: &[NodeId]) -> Self {
        let mut field = Self::default();
        goals.iter().for_each(|goal| field.offer(*goal, 0));
        field
    }

    /// How many nodes the search has settled.
    pub fn work(&self) -> usize {
        self.settled as usize
    }

    #[inline]
    fn best_so_far(&self, node: NodeId) -> u32 {
        match self.costs.get(node as usize / PAGE) {
            Some(Some(page)) => page[node as usize % PAGE],
            _ => UNREACHED,
        }
    }

    #[inline]
    fn offer(&mut self, node: NodeId, cost: u32) {
        let place = node as usize / PAGE;
        if place >= self.costs.len() {
            self.costs.resize_with(place + 1, || None);
        }
        let page = self.costs[place].get_or_insert_with(|| Box::new([UNREACHED; PAGE]));
        let best = &mut page[node as usize % PAGE];
        if cost < *best {
            *best = cost;
            self.frontier.push(Reverse((cost, node)));
        }
    }

    /// The cost from `wanted` to the nearest goal, or `None` if there is no route. The answer does
    /// not depend on what has been asked before.
    ///
    /// The work is taken from `allowance`. If that runs out, the answer means nothing.
    pub fn cost(
        &mut self,
        lattice: &mut NavLattice,
        arena: &Arena,
        wanted: NodeId,
        allowance: &mut usize,
    ) -> Option<u32> {
        while let Some(&Reverse((cost, node))) = self.frontier.peek()
            && cost <= self.best_so_far(wanted)
        {
            if cost > self.best_so_far(node) {
                self.frontier.pop();
                continue;
            }
            // The search gives up only between one cost and the next, because ties are settled in
            // no fixed order.
            if self.settled >= MOST_SETTLED && cost > self.reached || *allowance == 0 {
                return None;
            }
            self.frontier.pop();
            self.settled += 1;
            self.reached = cost;
            let work_before = lattice.work;
            for link in lattice.links(arena, node) {
                self.offer(link.to, cost.saturating_add(link.cost));
            }
            *allowance = allowance.saturating_sub(1 + lattice.work - work_before);
        }
        Some(self.best_so_far(wanted)).filter(|cost| *cost != UNREACHED)
    }

    /// The next node toward the goal, from a node whose cost is known. Returns `None` at a goal.
    #[inline]
    pub fn next(&self, lattice: &mut NavLattice, arena: &Arena, node: NodeId) -> Option<NodeId> {
        let cost = self.best_so_far(node);
        let mut links = lattice.links(arena, node).iter();
        links
            .find(|link| self.best_so_far(link.to).saturating_add(link.cost) == cost)
            .map(|link| link.to)
    }
}
