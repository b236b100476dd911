//! Pathfinding: routes round walls.
//!
//! A [`flow_field`] over a [`lattice`] of free places gives a shortest chain of nodes. A body then
//! heads for the furthest of the next few that it can reach in a straight line, which cuts the
//! chain's corners ("string pulling"). All bodies of one shape that go to one place share one
//! field.

mod flow_field;
mod lattice;

use std::sync::{Arc, Mutex, PoisonError};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use self::flow_field::FlowField;
use self::lattice::{NavLattice, NodeId};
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
/// If the searches fill their budget again within this many seconds, they are all in use.
const REFILL_TIME: f32 = 1.0;

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Point(Vec2),
    /// The body of this kind that has the shortest route.
    Nearest(KindId, &'a dyn Places),
}

/// The positions of some bodies. They are listed only if a search needs them.
pub trait Places {
    fn list(&self) -> Vec<Vec2>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NextLeg {
    /// Nothing is in the way, or there is no way at all.
    Straight,
    Via(Vec2),
    /// The body is beside this last waypoint, from which its target can be seen. That target may
    /// not be the nearest one in a straight line.
    Last(Vec2),
}

/// A cache of the searches so far. It only saves time, so it is in no snapshot.
#[derive(Resource, Default)]
pub struct Navigation(Mutex<Searches>);

#[derive(Default)]
struct Searches {
    /// The terrain that the searches were made for.
    arena: Option<Arena>,
    ticks: u64,
    by_shape: Vec<ShapeSearches>,
    /// The nodes of search that the budget still has room for.
    allowance: usize,
    /// The tick at which the allowance last ran out.
    full_at: Option<u64>,
    /// Some of the searches may be out of use, so dropping them all may make room.
    may_start_afresh: bool,
    has_overrun: bool,
}

struct ShapeSearches {
    lattice: NavLattice,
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

/// Starts a new tick of searching: drops unused searches, and works out the budget that is left.
pub fn refresh_navigation(
    mut navigation: ResMut<Navigation>,
    kinds: Res<Kinds>,
    clock: Res<Clock>,
) {
    let searches = navigation.searches_mut();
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
    let is_recent = |tick: u64| is_within(tick, REFILL_TIME);
    let was_just_full = !kinds.is_changed() && searches.full_at.is_some_and(is_recent);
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
    fn searches_mut(&mut self) -> &mut Searches {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a search has been refused since this was last asked.
    pub fn take_overrun(&mut self) -> bool {
        std::mem::take(&mut self.searches_mut().has_overrun)
    }

    /// Where a body at `from` should head for next. `nearest` is the destination, or its nearest
    /// body as the crow flies.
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
        let known = self.arena.as_ref();
        if !known.is_some_and(|old| is_same_terrain(old, arena)) {
            self.start_afresh(arena);
        }
        loop {
            let place = self.index_of(arena, shape);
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

    fn index_of(&mut self, arena: &Arena, shape: &Shape) -> usize {
        let is_for_shape = |own: &ShapeSearches| own.lattice.shape == *shape;
        let known = self.by_shape.iter().position(is_for_shape);
        let place = known.unwrap_or_else(|| {
            self.by_shape.push(ShapeSearches {
                lattice: NavLattice::new(arena, *shape),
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
    /// The nodes of search that the lattice and its fields hold.
    fn work(&self) -> usize {
        let fields = self.fields.values().map(|shared| shared.field.work());
        self.lattice.work + fields.sum::<usize>()
    }

    fn next_leg(
        &mut self,
        arena: &Arena,
        from: Vec2,
        to: Destination,
        now: u64,
        allowance: &mut usize,
    ) -> Option<NextLeg> {
        let shape = self.lattice.shape;
        let lattice = &mut self.lattice;
        let key = match to {
            Destination::Point(point) => FieldKey::Node(node_beside(lattice, arena, point)?),
            Destination::Nearest(kind, _) => FieldKey::Kind(kind.0),
        };
        let shared = self.fields.entry(key).or_default();
        if shared.used_at.replace(now) != Some(now) {
            let mut goals = Vec::new();
            if let FieldKey::Node(node) = key {
                goals.push(node);
            } else if let Destination::Nearest(_, places) = to {
                let beside = |place| node_beside(lattice, arena, place);
                goals.extend(places.list().into_iter().filter_map(beside));
            }
            goals.sort_unstable();
            goals.dedup();
            if goals != shared.goals {
                *allowance += shared.field.work();
                shared.field = FlowField::toward(&goals);
                shared.goals = goals;
            }
        }

        let can_reach = |lattice: &NavLattice, node: NodeId| {
            let line = [from, lattice.position(node)];
            sight::can_pass(arena, &shape, line) && sight::time_blocked(arena, &shape, line) < 1.0
        };
        let entry = entry_node(lattice, arena, from, can_reach, |lattice, node| {
            shared.field.cost(lattice, arena, node, allowance)
        })?;
        let mut chain = [entry; LOOK_AHEAD[0] + 1];
        let mut length = 0;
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
        let tries = LOOK_AHEAD.map(|nodes| nodes.min(length));
        let ahead = tries.into_iter().find(can_head_for);
        // A link may bend round a corner. A body that has set out on such a link slides on along
        // it.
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

/// The node at which a body joins the lattice: its own if possible, or else the best one nearby.
fn entry_node(
    lattice: &mut NavLattice,
    arena: &Arena,
    from: Vec2,
    can_reach: impl Fn(&NavLattice, NodeId) -> bool,
    mut cost: impl FnMut(&mut NavLattice, NodeId) -> Option<u32>,
) -> Option<NodeId> {
    if let Some(own) = lattice.node_at(arena, lattice.point_at(from))
        && can_reach(lattice, own)
        && cost(lattice, own).is_some()
    {
        return Some(own);
    }
    let mut near = lattice.nodes_around(arena, from, 2);
    near.retain(|node| can_reach(lattice, *node));
    let with_total = |node: NodeId| {
        let total = cost(lattice, node)? + lattice.cost_between(from, lattice.position(node));
        Some((node, total))
    };
    let totals = near.into_iter().filter_map(with_total);
    totals.min_by_key(|(_, total)| *total).map(|(node, _)| node)
}

/// The nearest node from which a point can be seen. A small target may be where the body that
/// seeks it does not fit.
fn node_beside(lattice: &mut NavLattice, arena: &Arena, point: Vec2) -> Option<NodeId> {
    if let Some(own) = lattice.node_at(arena, lattice.point_at(point))
        && sight::can_see(arena, [lattice.position(own), point])
    {
        return Some(own);
    }
    let near = lattice.nodes_around(arena, point, 3).into_iter();
    near.filter(|node| sight::can_see(arena, [lattice.position(*node), point]))
        .min_by_key(|node| lattice.cost_between(point, lattice.position(*node)))
}
