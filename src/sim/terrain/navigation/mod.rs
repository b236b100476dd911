//! Ways round walls.
//!
//! A [`flow_field`] over a [`lattice`] of free places gives a shortest chain of nodes. A body then heads for
//! the furthest of the next few that it can reach in a straight line, which cuts the chain's corners
//! ("string pulling"). All bodies of one shape that go to one place share one field.

mod flow_field;
mod lattice;

use std::sync::{Arc, Mutex, PoisonError};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use self::flow_field::FlowField;
use self::lattice::{NodeId, WayLattice};
use super::arena::Arena;
use super::overlap::{self, Segment};
use super::sight;
use crate::sim::body::{KindId, Kinds, Shape};
use crate::sim::limits::MAX_SEARCH_NODES;
use crate::sim::tick::Clock;

/// How many nodes along the chain to try heading for, in this order.
const LOOK_AHEAD: [usize; 6] = [24, 12, 6, 3, 2, 1];
/// Seconds for which a field or a lattice is kept without being used.
const KEPT: f32 = 4.0;
/// Searches that fill their budget again within this many seconds of being dropped are all in use.
const REFILL_TIME: f32 = 1.0;

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Point(Vec2),
    /// Whichever of a kind's bodies is the shortest way off.
    Nearest(KindId, &'a dyn Places),
}

/// Where some bodies are.
pub trait Places {
    fn list(&self) -> Vec<Vec2>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NextLeg {
    /// Nothing is in the way, or there is no way at all.
    Straight,
    Via(Vec2),
    /// It is beside this last waypoint, from which the target can be seen. That may not be the nearest as the crow flies.
    Last(Vec2),
}

/// What has been worked out so far. It only saves time, so it is in no snapshot.
#[derive(Resource, Default)]
pub struct Navigation(Mutex<Searches>);

#[derive(Default)]
struct Searches {
    /// The terrain that they were made for.
    arena: Option<Arena>,
    ticks: u64,
    by_shape: Vec<ShapeSearches>,
    /// The nodes of search that the budget still has room for.
    allowance: usize,
    /// The tick at which that last ran out.
    full_at: Option<u64>,
    /// Some of the searches may be out of use, so dropping them all may make room.
    may_start_afresh: bool,
    has_overrun: bool,
}

struct ShapeSearches {
    lattice: WayLattice,
    fields: HashMap<FieldKey, SharedField>,
    used_at: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FieldKey {
    Node(NodeId),
    Kind(u16),
}

#[derive(Default)]
struct SharedField {
    goals: Vec<NodeId>,
    field: FlowField,
    used_at: Option<u64>,
}

/// Bodies have moved since the last tick, and the terrain may have changed.
pub fn refresh_navigation(
    mut navigation: ResMut<Navigation>,
    kinds: Res<Kinds>,
    clock: Res<Clock>,
) {
    let searches = navigation
        .0
        .get_mut()
        .unwrap_or_else(PoisonError::into_inner);
    searches.ticks += 1;
    let now = searches.ticks;
    let is_within = |tick: u64, seconds: f32| (now - tick) as f32 * clock.dt < seconds;
    searches.by_shape.retain_mut(|own| {
        own.fields
            .retain(|_, shared| shared.used_at.is_some_and(|tick| is_within(tick, KEPT)));
        is_within(own.used_at, KEPT)
    });

    let held: usize = searches.by_shape.iter().map(ShapeSearches::work).sum();
    searches.allowance = MAX_SEARCH_NODES.saturating_sub(held);
    // The kinds are published again after any edit or rewind, and either may have removed guards.
    let was_just_full = !kinds.is_changed()
        && searches
            .full_at
            .is_some_and(|tick| is_within(tick, REFILL_TIME));
    searches.may_start_afresh = held > 0 && !was_just_full;
}

/// Whether a body can go straight along a line at any time.
fn is_always_clear(arena: &Arena, shape: &Shape, line: Segment) -> bool {
    sight::can_pass(arena, shape, line) && sight::time_blocked(arena, shape, line) == 0.0
}

fn is_same_terrain(old: &Arena, new: &Arena) -> bool {
    Arc::ptr_eq(&old.cells, &new.cells)
        && Arc::ptr_eq(&old.shapes, &new.shapes)
        && (old.size, old.cell, old.edges) == (new.size, new.cell, new.edges)
}

impl Navigation {
    /// Whether a search has been refused since this was last asked.
    pub fn take_overrun(&mut self) -> bool {
        std::mem::take(
            &mut self
                .0
                .get_mut()
                .unwrap_or_else(PoisonError::into_inner)
                .has_overrun,
        )
    }

    /// Where a body at `from` should head for next. `nearest` is the destination, or its nearest body as the crow flies.
    pub fn next_leg(
        &self,
        arena: &Arena,
        shape: &Shape,
        [from, nearest]: [Vec2; 2],
        to: Destination,
    ) -> NextLeg {
        if is_always_clear(arena, shape, [from, nearest]) {
            return NextLeg::Straight;
        }
        let mut searches = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        searches
            .next_leg(arena, shape, from, to)
            .unwrap_or(NextLeg::Straight)
    }
}

impl Searches {
    fn next_leg(
        &mut self,
        arena: &Arena,
        shape: &Shape,
        from: Vec2,
        to: Destination,
    ) -> Option<NextLeg> {
        if !self
            .arena
            .as_ref()
            .is_some_and(|old| is_same_terrain(old, arena))
        {
            self.start_afresh(arena);
        }
        loop {
            let place = self.place_of(arena, shape);
            let leg =
                self.by_shape[place].next_leg(arena, from, to, self.ticks, &mut self.allowance);
            if self.allowance > 0 {
                return leg;
            }
            self.full_at = Some(self.ticks);
            if !self.may_start_afresh {
                self.has_overrun = true;
                return None;
            }
            self.start_afresh(arena);
        }
    }

    fn start_afresh(&mut self, arena: &Arena) {
        self.arena = Some(arena.clone());
        self.by_shape.clear();
        self.allowance = MAX_SEARCH_NODES;
        self.may_start_afresh = false;
    }

    fn place_of(&mut self, arena: &Arena, shape: &Shape) -> usize {
        let place = self
            .by_shape
            .iter()
            .position(|own| own.lattice.shape == *shape)
            .unwrap_or_else(|| {
                self.by_shape.push(ShapeSearches {
                    lattice: WayLattice::new(arena, *shape),
                    fields: default(),
                    used_at: 0,
                });
                self.by_shape.len() - 1
            });
        self.by_shape[place].used_at = self.ticks;
        place
    }
}

impl ShapeSearches {
    /// The nodes of search that it holds.
    fn work(&self) -> usize {
        self.lattice.work
            + self
                .fields
                .values()
                .map(|shared| shared.field.work())
                .sum::<usize>()
    }

    fn next_leg(
        &mut self,
        arena: &Arena,
        from: Vec2,
        to: Destination,
        now: u64,
        allowance: &mut usize,
    ) -> Option<NextLeg> {
        let (shape, lattice) = (self.lattice.shape, &mut self.lattice);
        let key = match to {
            Destination::Point(point) => FieldKey::Node(node_beside(lattice, arena, point)?),
            Destination::Nearest(kind, _) => FieldKey::Kind(kind.0),
        };
        let shared = self.fields.entry(key).or_default();
        if shared.used_at.replace(now) != Some(now) {
            let mut goals: Vec<NodeId> = match (key, to) {
                (_, Destination::Nearest(_, places)) => places
                    .list()
                    .into_iter()
                    .filter_map(|place| node_beside(lattice, arena, place))
                    .collect(),
                (FieldKey::Node(node), _) => vec![node],
                (FieldKey::Kind(_), _) => Vec::new(),
            };
            goals.sort_unstable();
            goals.dedup();
            if goals != shared.goals {
                *allowance += shared.field.work();
                (shared.field, shared.goals) = (FlowField::toward(&goals), goals);
            }
        }

        let can_reach = |lattice: &WayLattice, node: NodeId| {
            let line = [from, lattice.position(node)];
            sight::can_pass(arena, &shape, line) && sight::time_blocked(arena, &shape, line) < 1.0
        };
        let entry = entry_node(lattice, arena, from, can_reach, |lattice, node| {
            shared.field.cost(lattice, arena, node, allowance)
        })?;
        let (mut chain, mut length) = ([entry; LOOK_AHEAD[0] + 1], 0);
        while length < LOOK_AHEAD[0]
            && let Some(next) = shared.field.next(lattice, arena, chain[length])
        {
            length += 1;
            chain[length] = next;
        }
        // A short cut must not cross the track of a platform that the chain goes round.
        let can_head_for = |nodes: &usize| match nodes {
            0 | 1 => can_reach(lattice, chain[*nodes]),
            _ => is_always_clear(arena, &shape, [from, lattice.position(chain[*nodes])]),
        };
        let ahead = LOOK_AHEAD
            .map(|nodes| nodes.min(length))
            .into_iter()
            .find(can_head_for);
        // A link may bend round a corner. A body that has set out on such a one slides along it.
        let reached = ahead.unwrap_or(0);
        let link = [reached, length.min(reached + 1)].map(|nodes| lattice.position(chain[nodes]));
        let span = link[0].distance(link[1]) + 0.01;
        let is_on_link =
            from.distance(link[1]) <= span && overlap::distance_to(link, from) < 0.25 * span;
        let nodes = length.min(reached + usize::from(is_on_link));
        let waypoint = lattice.position(chain[nodes]);
        let is_last =
            nodes == length && waypoint.distance(from) < 2.0 * lattice.spacing.max_element();
        Some(if is_last {
            NextLeg::Last(waypoint)
        } else {
            NextLeg::Via(waypoint)
        })
    }
}

/// The node that a body joins the lattice at: its own if it can, and otherwise the best one near.
fn entry_node(
    lattice: &mut WayLattice,
    arena: &Arena,
    from: Vec2,
    can_reach: impl Fn(&WayLattice, NodeId) -> bool,
    mut cost: impl FnMut(&mut WayLattice, NodeId) -> Option<u32>,
) -> Option<NodeId> {
    let own = lattice
        .node_at(arena, lattice.point_at(from))
        .filter(|node| can_reach(lattice, *node));
    own.filter(|node| cost(lattice, *node).is_some())
        .or_else(|| {
            let mut near = lattice.nodes_around(arena, from, 2);
            near.retain(|node| can_reach(lattice, *node));
            let total = |node: NodeId| {
                Some((
                    cost(lattice, node)? + lattice.cost_between(from, lattice.position(node)),
                    node,
                ))
            };
            near.into_iter()
                .filter_map(total)
                .min_by_key(|(total, _)| *total)
                .map(|(_, node)| node)
        })
}

/// The nearest node from which a point can be seen. A small target may be where the body does not fit.
fn node_beside(lattice: &mut WayLattice, arena: &Arena, point: Vec2) -> Option<NodeId> {
    let sees = |lattice: &WayLattice, node: &NodeId| {
        sight::can_see(arena, [lattice.position(*node), point])
    };
    lattice
        .node_at(arena, lattice.point_at(point))
        .filter(|node| sees(lattice, node))
        .or_else(|| {
            let distance = |lattice: &WayLattice, node: &NodeId| {
                lattice.cost_between(point, lattice.position(*node))
            };
            let near = lattice.nodes_around(arena, point, 3);
            near.into_iter()
                .filter(|node| sees(lattice, node))
                .min_by_key(|node| distance(lattice, node))
        })
}
