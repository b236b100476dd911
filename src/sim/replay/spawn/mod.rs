//! Bringing bodies of a kind into the arena.

pub mod ids;

use std::sync::Arc;

use bevy::prelude::*;

use super::error::ActionError;
use super::kind::{self, InitialMotion, Kind};
use super::stage::Stage;
use crate::sim::body::{BodyId, BodyRng, KindDef, KindId, Seed};
use crate::sim::motion::{Heading, Position};
use crate::sim::rules::respawn::{NewBodies, RespawnPoint};
use crate::sim::steering::Patrol;
use crate::sim::terrain::meter::QueryMeter;
use crate::sim::terrain::{Arena, Edges, depenetration};
use crate::sim::tick::budget::{Overrun, TickBudget};

#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub kind: KindId,
    pub first_id: u32,
    /// The file asks for these very ids, and does not take whichever come next.
    pub has_fixed_ids: bool,
    /// A map's legend makes it, so it has no table. Its ids come after those of the tables.
    pub is_from_map: bool,
    pub count: u32,
    pub place: Place,
    /// Rows of `columns` bodies, this far apart, the first at the place.
    pub grid: Option<Lattice>,
    /// The lowest and highest to draw from.
    pub speed: Vec2,
    pub heading: Option<Vec2>,
    /// Takes the place of `speed`.
    pub velocity: Option<Vec2>,
    /// Takes the place of the route of the kind's patrol.
    pub route: Option<Arc<[Vec2]>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Anywhere,
    Area(Rect),
    At(Vec2),
    Start,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub columns: u32,
    pub spacing: f32,
}

/// Random spots to try before a body takes the first that a scan finds.
const TRIES: u32 = 200;
/// Cells, spread evenly over a scan, at which a body is eased out of shaped walls.
const MOST_NUDGES: usize = 2048;

impl Spawn {
    /// Bodies at rest. Their ids are given when the action is logged.
    pub fn new(kind: KindId, count: u32, place: Place) -> Self {
        Self {
            kind,
            first_id: 0,
            has_fixed_ids: false,
            is_from_map: false,
            count,
            place,
            grid: None,
            speed: Vec2::ZERO,
            heading: None,
            velocity: None,
            route: None,
        }
    }

    pub fn ids(&self) -> std::ops::Range<u32> {
        self.first_id..self.first_id + self.count
    }

    /// Whether other ids would give its bodies other places or velocities.
    pub fn is_random(&self) -> bool {
        let is_range = |ends: Vec2| ends.x != ends.y;
        matches!(self.place, Place::Anywhere | Place::Area(_))
            || is_range(self.speed)
            || self.heading.is_some_and(is_range)
    }

    fn area(&self, arena: &Arena) -> Option<Rect> {
        match self.place {
            Place::Anywhere => Some(arena.bounds()),
            Place::Area(area) => Some(area),
            Place::At(_) | Place::Start => None,
        }
    }

    /// The spot for the nth body of a spawn at a point, moved out of a wall that it is slightly in.
    fn exact_spot(&self, arena: &Arena, kind: &KindDef, nth: u32) -> Result<Vec2, ActionError> {
        let shape = &kind.shape();
        let first = match (self.place, arena.start) {
            (Place::At(point), _) => point,
            (_, Some(start)) => start.position,
            (_, None) => return Err(ActionError::NoStart),
        };
        let wanted = first
            + self.grid.map_or(Vec2::ZERO, |grid| {
                UVec2::new(nth % grid.columns, nth / grid.columns).as_vec2() * grid.spacing
            });
        let reach = shape.half_size().max_element() * 2.0;
        if arena.edges == Edges::Bounce && !arena.bounds().inflate(reach).contains(wanted) {
            return Err(ActionError::OutsideArena {
                at: wanted,
                size: arena.size,
            });
        }
        depenetration::nearest_free_wrapped(arena, shape, wanted, 1).ok_or_else(|| {
            ActionError::NoRoomAt {
                kind: kind.name.clone(),
                at: wanted,
            }
        })
    }

    /// Some free spot in the area, by a scan of its cells.
    fn any_spot(arena: &Arena, kind: &KindDef, area: Rect) -> Result<Vec2, ActionError> {
        let shape = &kind.shape();
        let last = arena.cells.size().as_ivec2() - 1;
        let low = arena.cell_at(area.min).max(IVec2::ZERO);
        let high = arena.cell_at(area.max).min(last);
        let cells = (low.y..=high.y)
            .flat_map(|row| (low.x..=high.x).map(move |column| IVec2::new(column, row)));
        // A body wider than a cell fails in much the same way at each of its neighbours.
        let stride = ((shape.half_size() / arena.cell).element_product() as usize).max(1);
        let middles = cells
            .filter(|cell| !arena.is_wall(*cell))
            .step_by(stride)
            .map(|cell| arena.cell_bounds(cell).center().clamp(area.min, area.max));
        let within_reach = area.inflate(shape.half_size().max_element());
        let is_near = |spot: &Vec2| within_reach.contains(*spot);
        let nudged =
            |spot: Vec2| depenetration::nearest_free(arena, shape, spot, 0).filter(is_near);
        let scan = || {
            if !arena.has_shapes() {
                return middles.clone().find_map(nudged);
            }
            // Any cell may be full of shaped walls, and a nudge out of those is a hundred times
            // slower than a test.
            let mut spread = middles
                .clone()
                .step_by(middles.clone().count() / MOST_NUDGES + 1);
            let is_free = |spot: &Vec2| depenetration::is_free(arena, *spot, shape);
            spread
                .find_map(nudged)
                .or_else(|| middles.clone().find(is_free))
        };
        nudged(area.center())
            .or_else(scan)
            .ok_or_else(|| ActionError::NoRoomInArea(kind.name.clone()))
    }

    pub fn check_room(&self, arena: &Arena, kind: &KindDef) -> Result<(), ActionError> {
        if self.count == 0 {
            return Ok(());
        }
        let arena = &Arena {
            meter: QueryMeter::running(),
            ..arena.clone()
        };
        let different_spots = if self.grid.is_some() { self.count } else { 1 };
        let room = match self.area(arena) {
            Some(area) => Self::any_spot(arena, kind, area).map(drop),
            None => {
                (0..different_spots).try_for_each(|nth| self.exact_spot(arena, kind, nth).map(drop))
            }
        };
        if arena.meter.is_spent() {
            Err(Overrun::TerrainChecks.into())
        } else {
            room
        }
    }

    fn initial_motion(&self, kind: &KindDef, arena: &Arena, rng: &mut BodyRng) -> InitialMotion {
        let marked = arena
            .start
            .filter(|_| self.place == Place::Start)
            .and_then(|start| start.heading);
        let heading = match (
            self.heading,
            self.velocity.filter(|velocity| *velocity != Vec2::ZERO),
            marked,
        ) {
            (Some(range), ..) => Heading::new(rng.between(range.x, range.y)),
            (None, Some(velocity), _) => Heading::along(velocity),
            (None, None, Some(marked)) => Heading::new(marked),
            (None, None, None) => InitialMotion::default_heading(kind, rng),
        };
        let velocity = self
            .velocity
            .unwrap_or_else(|| heading.direction() * rng.between(self.speed.x, self.speed.y));
        InitialMotion {
            heading,
            velocity: velocity + Vec2::ZERO,
        }
    }

    pub fn perform(&self, world: &mut World) -> Result<(), ActionError> {
        let stage = world.resource::<Stage>().clone();
        let seed = *world.resource::<Seed>();
        let arena = &Arena {
            clock: *world.resource(),
            meter: QueryMeter::running(),
            ..stage.arena.clone()
        };
        let kind = stage.kinds.get(self.kind)?;
        let name = Kind::new(kind.name.to_string());
        let area = self
            .area(arena)
            .map(|area| (area, Self::any_spot(arena, kind, area).unwrap_or_default()));

        world.resource_mut::<NewBodies>().0.push(self.ids());
        for nth in 0..self.count {
            let id = BodyId(self.first_id + nth);
            let position = match area {
                Some((area, fallback)) => {
                    let spot =
                        random_spot(arena, kind, area, &mut BodyRng::new(seed, id, "place", 0));
                    arena.wrapped(spot.unwrap_or(fallback))
                }
                None => self.exact_spot(arena, kind, nth)?,
            };
            if arena.meter.is_spent() {
                world
                    .resource_mut::<TickBudget>()
                    .report(Overrun::TerrainChecks);
                break;
            }
            let motion = self.initial_motion(kind, arena, &mut InitialMotion::rng(seed, id));
            let place = (Position(position), RespawnPoint(position));
            let mut body =
                world.spawn((id, self.kind, name.clone(), place, motion.bundle(position)));
            kind::insert_behaviours(&mut body, kind, arena);
            if let (Some(route), Some(mut patrol)) = (&self.route, body.get_mut::<Patrol>()) {
                patrol.route = route.clone();
            }
        }
        Ok(())
    }
}

fn random_spot(arena: &Arena, kind: &KindDef, area: Rect, rng: &mut BodyRng) -> Option<Vec2> {
    let shape = kind.shape();
    let free = (0..TRIES)
        .map(|_| rng.within(area))
        .find(|spot| depenetration::is_free(arena, *spot, &shape));
    // In a corridor of the body's own width, no draw lands exactly.
    free.or_else(|| {
        (0..TRIES).find_map(|_| depenetration::nearest_free(arena, &shape, rng.within(area), 0))
    })
}
