//! Solid guards that meet head on step aside, as people do, so that neither blocks the other for good.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::seek::Pursuit;
use crate::sim::body::{BodyId, Motor, Shape};
use crate::sim::collision::{Solid, SpatialGrid};
use crate::sim::motion::gravity::Gravity;
use crate::sim::motion::gravity::down;
use crate::sim::motion::{Acceleration, Position, Velocity};
use crate::sim::params::RegisterBehaviour;
use crate::sim::terrain::Arena;
use crate::sim::terrain::overlap::RoundedBox;
use crate::sim::tick::TickSet;

pub fn plugin(app: &mut App) {
    app.add_tick_system(
        TickSet::Steer,
        "pass",
        "Steers solid guards round each other.",
        step_aside,
    );
}

/// Pixels. Guards this near are in each other's way.
const NEAR: f32 = 1.0;
/// Two ways are head on if the cosine between them is below this.
const HEAD_ON: f32 = -0.7;
/// The most neighbours that a guard looks at in a row of cells, which keeps a heap linear.
const MOST_LOOKED_AT: usize = 16;

#[derive(QueryData)]
#[query_data(mutable)]
struct Guard {
    id: &'static BodyId,
    position: &'static Position,
    shape: &'static Shape,
    solid: &'static Solid,
    velocity: &'static mut Velocity,
    acceleration: &'static mut Acceleration,
    motor: &'static mut Motor,
    pursuit: Option<&'static Pursuit>,
    gravity: Option<&'static Gravity>,
}

/// A guard that is on its way somewhere.
#[derive(Clone, Copy, Default)]
struct MovingGuard {
    id: BodyId,
    position: Vec2,
    shape: RoundedBox,
    /// The unit vector that it steers along.
    way: Vec2,
}

impl GuardReadOnlyItem<'_, '_> {
    /// A body with gravity has no room to step aside.
    fn walker(&self) -> Option<MovingGuard> {
        let way = (self.motor.drive + self.motor.thrust).try_normalize()?;
        let shape = RoundedBox::of(self.shape);
        (self.motor.is_claimed && self.solid.enabled && down(self.gravity) == Vec2::ZERO).then_some(
            MovingGuard {
                id: *self.id,
                position: self.position.0,
                shape,
                way,
            },
        )
    }
}

fn step_aside(
    mut guards: Query<(Entity, Guard)>,
    mut grid: Local<SpatialGrid<MovingGuard>>,
    arena: Res<Arena>,
) {
    let mut walkers: Vec<(Entity, MovingGuard)> = guards
        .iter()
        .filter_map(|(entity, guard)| Some((entity, guard.walker()?)))
        .collect();
    if walkers.len() < 2 {
        return;
    }
    walkers.sort_unstable_by_key(|(_, walker)| walker.id);
    let all: Vec<MovingGuard> = walkers.iter().map(|(_, walker)| *walker).collect();
    let largest = all
        .iter()
        .map(|walker| walker.shape.reach().max_element())
        .fold(0.0, f32::max);
    grid.fill(
        &all,
        |walker| walker.position,
        2.0 * largest + NEAR,
        arena.period(),
    );

    for (entity, walker) in walkers {
        let Ok((_, mut guard)) = guards.get_mut(entity) else {
            continue;
        };
        let goal = guard.pursuit.and_then(|pursuit| pursuit.goal);
        let way_left = goal.map_or(f32::INFINITY, |goal| {
            arena.shortest(goal - walker.position).length()
        });
        let mut turn = None;
        grid.neighbours(walker.position).for_each(|run| {
            let mut others = grid.items()[run].iter().take(MOST_LOOKED_AT);
            turn =
                turn.or_else(|| others.find_map(|other| walker.turn_from(other, way_left, &arena)));
        });
        if let Some(turn) = turn {
            let Motor { drive, thrust, .. } = *guard.motor;
            guard.motor.drive = turn.rotate(drive);
            guard.motor.thrust = turn.rotate(thrust);
            guard.velocity.0 += turn.rotate(drive) - drive;
            guard.acceleration.0 += turn.rotate(thrust) - thrust;
        }
    }
}

impl MovingGuard {
    /// An eighth of a turn away from `other`, as a cosine and a sine, if they meet head on.
    fn turn_from(&self, other: &Self, way_left: f32, arena: &Arena) -> Option<Vec2> {
        let apart = arena.shortest(other.position - self.position);
        let both = self.shape.plus(other.shape).grown(NEAR);
        let is_head_on = self.way.dot(other.way) < HEAD_ON && self.way.dot(apart) > 0.0;
        // Two that have reached the same target would circle it for ever.
        let has_far_to_go = way_left > both.reach().max_element();
        // In a dead heat, both keep right.
        let side = if self.way.perp_dot(apart) < -0.01 {
            1.0
        } else {
            -1.0
        };
        (is_head_on && has_far_to_go && both.is_crossed_by([apart; 2]))
            .then(|| Vec2::new(1.0, side).normalize())
    }
}
