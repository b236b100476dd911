//! Solid guards that meet head on step aside, so that neither blocks the other for good.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::seek::Pursuit;
use crate::sim::body::{BodyId, BodyIndex, Motor, Shape};
use crate::sim::collision::{Solid, SpatialGrid};
use crate::sim::motion::gravity::down;
use crate::sim::motion::{Acceleration, Gravity, Position, Velocity};
use crate::sim::params::RegisterBehaviour;
use crate::sim::terrain::Arena;
use crate::sim::terrain::overlap::RoundedBox;
use crate::sim::tick::TickSet;

pub fn plugin(app: &mut App) {
    let help = "Steers solid guards round each other.";
    app.add_tick_system(TickSet::Steer, "pass", help, step_aside);
}

/// Pixels. Guards this near are in each other's way.
const NEAR: f32 = 1.0;
/// Two directions are head on if the cosine between them is below this.
const HEAD_ON: f32 = -0.7;
/// The most neighbours that a guard looks at in a row of cells, which bounds the work in a crowd.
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
    direction: Vec2,
}

impl GuardReadOnlyItem<'_, '_> {
    fn as_moving(&self) -> Option<MovingGuard> {
        // A body with gravity has no room to step aside.
        if !self.motor.is_claimed || !self.solid.enabled || down(self.gravity) != Vec2::ZERO {
            return None;
        }
        Some(MovingGuard {
            id: *self.id,
            position: self.position.0,
            shape: RoundedBox::of(self.shape),
            direction: (self.motor.drive + self.motor.thrust).try_normalize()?,
        })
    }
}

fn step_aside(
    mut guards: Query<Guard>,
    mut grid: Local<SpatialGrid<MovingGuard>>,
    index: Res<BodyIndex>,
    arena: Res<Arena>,
) {
    let moving = guards.iter().filter_map(|guard| guard.as_moving());
    let mut moving: Vec<MovingGuard> = moving.collect();
    if moving.len() < 2 {
        return;
    }
    moving.sort_unstable_by_key(|own| own.id);
    let reaches = moving.iter().map(|own| own.shape.reach().max_element());
    let cell = 2.0 * reaches.fold(0.0, f32::max) + NEAR;
    grid.fill(&moving, |own| own.position, cell, arena.period());

    for own in &moving {
        let Some(Ok(mut guard)) = index.get(own.id.0).map(|body| guards.get_mut(body)) else {
            continue;
        };
        let distance_left = match guard.pursuit.and_then(|pursuit| pursuit.goal) {
            Some(goal) => arena.shortest(goal - own.position).length(),
            None => f32::INFINITY,
        };
        let mut turn = None;
        grid.neighbours(own.position).for_each(|row| {
            if turn.is_none() {
                let mut others = grid.items()[row].iter().take(MOST_LOOKED_AT);
                turn = others.find_map(|other| own.turn_from(other, distance_left, &arena));
            }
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
    fn turn_from(&self, other: &Self, distance_left: f32, arena: &Arena) -> Option<Vec2> {
        let apart = arena.shortest(other.position - self.position);
        let both = self.shape.plus(other.shape).grown(NEAR);
        let is_ahead = self.direction.dot(apart) > 0.0;
        let is_head_on = is_ahead && self.direction.dot(other.direction) < HEAD_ON;
        // Two that have reached the same target would circle it for ever.
        let has_far_to_go = distance_left > both.reach().max_element();
        // If they are exactly in line, both keep right.
        let goes_left = self.direction.perp_dot(apart) < -0.01;
        let side = if goes_left { 1.0 } else { -1.0 };
        (is_head_on && has_far_to_go && both.is_crossed_by([apart; 2]))
            .then(|| Vec2::new(1.0, side).normalize())
    }
}
