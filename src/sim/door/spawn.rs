//! Bringing bodies of a kind into the arena.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::arena::{Arena, Edges};
use crate::sim::behaviour::Birth;
use crate::sim::body::{BodyId, Position, StepStart, Velocity};
use crate::sim::footing::Footing;
use crate::sim::gravity::Gravity;
use crate::sim::heading::{Followed, Heading};
use crate::sim::kind::{Kind, KindId};
use crate::sim::random::{Dice, Seed};
use crate::sim::shape::Shape;
use crate::sim::stage::Stage;
use crate::sim::walls::room;
use crate::sim::wander::Wander;

#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub kind: Arc<str>,
    pub first_id: u32,
    pub count: u32,
    pub place: Place,
    /// Rows of `columns` bodies, this far apart, the first at the place.
    pub grid: Option<Lattice>,
    /// The lowest and highest to draw from.
    pub speed: Vec2,
    pub heading: Option<Vec2>,
    /// Takes the place of `speed`.
    pub velocity: Option<Vec2>,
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

pub const NO_ROOM: &str = "there is no free room";

/// Random spots to try before a body takes the first that a scan finds.
const TRIES: u32 = 200;

impl Spawn {
    /// Bodies at rest. Their ids are given when the action is logged.
    pub fn new(kind: Arc<str>, count: u32, place: Place) -> Self {
        Self { kind, first_id: 0, count, place, grid: None, speed: Vec2::ZERO, heading: None, velocity: None }
    }

    fn area(&self, arena: &Arena) -> Option<Rect> {
        match self.place {
            Place::Anywhere => Some(arena.bounds()),
            Place::Area(area) => Some(area),
            Place::At(_) | Place::Start => None,
        }
    }

    /// The spot for the nth body of a spawn at a point, moved out of a wall that it is slightly in.
    fn exact_spot(&self, arena: &Arena, shape: &Shape, nth: u32) -> Result<Vec2, String> {
        let first = match (self.place, arena.start) {
            (Place::At(point), _) => point,
            (_, Some(start)) => start.position,
            (_, None) => {
                return Err(
                    "the map marks no start; put N, E, S or W in it, or give `at = [x, y]`".to_owned()
                );
            }
        };
        let wanted = first
            + self.grid.map_or(Vec2::ZERO, |grid| {
                UVec2::new(nth % grid.columns, nth / grid.columns).as_vec2() * grid.spacing
            });
        let reach = shape.half_size().max_element() * 2.0;
        if arena.edges == Edges::Bounce && !arena.bounds().inflate(reach).contains(wanted) {
            return Err(format!(
                "{wanted} is outside the arena, which ends at {}; move the spawn inside",
                arena.size
            ));
        }
        room::nearest_for(arena, shape, arena.wrapped(wanted), 1).ok_or_else(|| {
            format!("{NO_ROOM} for `{}` at {wanted}; move the spawn, or make the body smaller", self.kind)
        })
    }

    /// Some free spot in the area, by a scan of its cells.
    fn any_spot(&self, arena: &Arena, shape: &Shape, area: Rect) -> Result<Vec2, String> {
        let last = arena.cells.size().as_ivec2() - 1;
        let (low, high) = (arena.cell_at(area.min).max(IVec2::ZERO), arena.cell_at(area.max).min(last));
        let cells =
            (low.y..=high.y).flat_map(|row| (low.x..=high.x).map(move |column| IVec2::new(column, row)));
        // A body wider than a cell fails in much the same way at each of its neighbours.
        let stride = ((shape.half_size() / arena.cell).element_product() as usize).max(1);
        let middles = cells
            .filter(|cell| !arena.is_wall(*cell))
            .step_by(stride)
            .map(|cell| arena.cell_bounds(cell).center());
        let within_reach = area.inflate(shape.half_size().max_element());
        std::iter::once(area.center())
            .chain(middles)
            .filter_map(|spot| room::nearest_for(arena, shape, spot.clamp(area.min, area.max), 0))
            .find(|spot| within_reach.contains(*spot))
            .ok_or_else(|| {
                format!(
                    "{NO_ROOM} for `{}` in its area; clear some walls, or make the body smaller",
                    self.kind
                )
            })
    }

    pub fn check_room(&self, arena: &Arena, shape: &Shape) -> Result<(), String> {
        if self.count == 0 {
            return Ok(());
        }
        if let Some(area) = self.area(arena) {
            return self.any_spot(arena, shape, area).map(drop);
        }
        let different_spots = if self.grid.is_some() { self.count } else { 1 };
        (0..different_spots).try_for_each(|nth| self.exact_spot(arena, shape, nth).map(drop))
    }

    fn birth(&self, kind: &Kind, arena: &Arena, dice: &mut Dice) -> Birth {
        let marked = arena.start.filter(|_| self.place == Place::Start).and_then(|start| start.heading);
        let heading = match (self.heading, self.velocity.filter(|velocity| *velocity != Vec2::ZERO), marked) {
            (Some(range), ..) => Heading::new(dice.between(range.x, range.y)),
            (None, Some(velocity), _) => Heading::along(velocity),
            (None, None, Some(marked)) => Heading::new(marked),
            (None, None, None) => first_heading(kind, dice),
        };
        let velocity =
            self.velocity.unwrap_or_else(|| heading.direction() * dice.between(self.speed.x, self.speed.y));
        Birth { heading: heading.0, velocity: velocity + Vec2::ZERO }
    }

    pub fn perform(&self, world: &mut World) {
        let (stage, seed) = (world.resource::<Stage>().clone(), *world.resource::<Seed>());
        let Ok((kind_id, kind)) = stage.kinds.named(&self.kind) else { return };
        let (arena, shape) = (&stage.arena, kind.shape());
        let area =
            self.area(arena).map(|area| (area, self.any_spot(arena, &shape, area).unwrap_or_default()));

        for nth in 0..self.count {
            let id = BodyId(self.first_id + nth);
            let mut dice = Dice::new(seed, id, "place", 0);
            let position = match area {
                Some((area, fallback)) => {
                    let is_free = |spot: &Vec2| room::is_free(arena, *spot, &shape);
                    let free = (0..TRIES).map(|_| dice.within(area)).find(is_free);
                    // In a corridor of the body's own width, no draw lands exactly.
                    let nudged =
                        || (0..TRIES).find_map(|_| room::nearest_for(arena, &shape, dice.within(area), 0));
                    arena.wrapped(free.or_else(nudged).unwrap_or(fallback))
                }
                None => self.exact_spot(arena, &shape, nth).unwrap_or_default(),
            };
            let birth = self.birth(kind, arena, &mut birth_dice(seed, id));
            dress(&mut world.spawn((id, Position(position))), &stage, kind_id, birth);
        }
    }
}

pub fn birth_dice(seed: Seed, id: BodyId) -> Dice {
    Dice::new(seed, id, "birth", 0)
}

/// The heading of a body that is given none.
pub fn first_heading(kind: &Kind, dice: &mut Dice) -> Heading {
    if kind.get::<Wander>().is_some() { Heading::new(dice.between(0.0, 360.0)) } else { Heading(0.0) }
}

/// Makes an entity that has a position into a body of a kind.
pub fn dress(body: &mut EntityWorldMut, stage: &Stage, id: KindId, birth: Birth) {
    let (Some(kind), Some(&Position(position))) = (stage.kinds.get(id), body.get()) else { return };
    let velocity = birth.velocity;
    body.insert((
        id,
        Velocity(velocity),
        Followed(velocity),
        Heading(birth.heading),
        StepStart { position, velocity },
    ));
    for part in kind.parts() {
        part.attach(body, birth);
    }
    if let (Some(gravity), Some(mut footing)) = (kind.get::<Gravity>(), body.get_mut::<Footing>()) {
        *footing = Footing::on_walls(stage, position, &kind.shape(), gravity.0);
    }
}
