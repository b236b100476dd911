//! Walking a route, round and round.

use std::sync::Arc;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::approach::Steering;
use super::target::wayfinding::Wayfinding;
use crate::sim::body::{BodyId, Motor, Shape};
use crate::sim::motion::gravity::sideways;
use crate::sim::motion::{Position, StepStart};
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, field, reset,
};
use crate::sim::terrain::navigation::{Destination, Navigation, NextLeg};
use crate::sim::terrain::{Arena, depenetration, sight};
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Patrol>();
    app.register_state::<PatrolState>();
    let help = "Walks a route, unless it is chasing.";
    app.add_tick_system(TickSet::Steer, "patrol", help, patrol);
}

/// Goes to each point of a route in turn, round any walls, and then from the first again. It skips
/// a point that it cannot get to, and gives way to a [`Seek`](super::Seek) that is chasing.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(opaque, Component, Clone, Default)]
#[require(Position, Motor, PatrolState)]
#[component(on_discard = reset::<PatrolState>)]
#[non_exhaustive]
pub struct Patrol {
    /// With no points, it stands.
    pub route: Arc<[Vec2]>,
    /// In px/s.
    pub speed: f32,
}

impl Patrol {
    /// Begins by going to the first point.
    pub fn new(route: impl IntoIterator<Item = Vec2>, speed: f32) -> Self {
        Self {
            route: route.into_iter().collect(),
            speed,
        }
    }
}

impl Default for Patrol {
    fn default() -> Self {
        Self::new([], 60.0)
    }
}

impl Behaviour for Patrol {
    const NAME: &str = "patrol";
    const HELP: &str = "Walks a route, unless it is chasing something.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "patrol.speed",
            field!(speed),
            ParamType::Number(Scale::new("px/s", 0.0, 400.0)),
            "Walking speed.",
        ),
        Param::new(
            "patrol.route",
            field!(route),
            ParamType::Points(0),
            "It walks to each point in turn, and then starts again. Written as `[[x, y], ...]`.",
        ),
    ];

    fn start(body: &mut EntityWorldMut) {
        body.insert(PatrolState::default());
    }
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct PatrolState {
    /// The index in the route of the point that it is going to.
    pub next: usize,
    pub wayfinding: Wayfinding,
    /// The step that it tried to take in the last tick.
    tried: Option<Vec2>,
    /// Seconds for which it has been blocked, less those in which it has made progress since.
    blocked_for: f32,
}

/// Seconds for which a guard pushes on toward a point that it gets no nearer to. It also allows the
/// time that it takes to walk its own width, for stepping round another guard.
const PATIENCE: f32 = 1.0;
/// A guard is blocked while it covers less than this share of each step.
const LEAST_PROGRESS: f32 = 0.25;

#[derive(QueryData)]
#[query_data(mutable)]
struct Patroller {
    patrol: &'static Patrol,
    state: &'static mut PatrolState,
    id: &'static BodyId,
    position: &'static Position,
    start: &'static StepStart,
    shape: &'static Shape,
    steering: Steering,
}

fn patrol(
    mut patrollers: Query<Patroller>,
    arena: Res<Arena>,
    navigation: Res<Navigation>,
    clock: Res<Clock>,
) {
    for_each_body(Work::Heavy, &mut patrollers, |mut body| {
        if body.steering.motor.is_claimed {
            body.head_for(body.state.next);
            return;
        }
        let mut wish = Vec2::ZERO;
        if !body.patrol.route.is_empty() {
            body.give_up_if_blocked(clock.dt);
            let step = body.next_step(&arena, &navigation, *clock);
            body.state.tried = Some(step);
            wish = step / clock.dt;
        }
        body.steering.motor.is_claimed = true;
        body.steering
            .approach(wish, body.steering.down(), None, clock.dt);
    });
}

impl PatrollerItem<'_, '_> {
    /// Starts afresh toward the point with this index.
    fn head_for(&mut self, next: usize) {
        *self.state = PatrolState { next, ..default() };
    }

    fn give_up_if_blocked(&mut self, dt: f32) {
        let Some(tried) = self.state.tried else {
            return;
        };
        let progress = (self.position.0 - self.start.position).dot(tried);
        let is_blocked = progress <= LEAST_PROGRESS * tried.length_squared();
        let change = if is_blocked { dt } else { -dt };
        self.state.blocked_for = (self.state.blocked_for + change).max(0.0);
        let width = 2.0 * self.shape.half_size().max_element();
        if self.state.blocked_for > PATIENCE + width / self.patrol.speed {
            self.head_for(self.state.next + 1);
        }
    }

    /// The vector to its next point, or to the nearest place to that where it fits.
    fn offset_to_point(&mut self, arena: &Arena) -> Vec2 {
        self.state.next %= self.patrol.route.len();
        let point = self.patrol.route[self.state.next];
        let place = depenetration::nearest_free(arena, self.shape, point, 1).unwrap_or(point);
        sideways(
            arena.shortest(place - self.position.0),
            self.steering.down(),
        )
    }

    fn next_step(&mut self, arena: &Arena, navigation: &Navigation, clock: Clock) -> Vec2 {
        let here = self.position.0;
        let step = self.patrol.speed * clock.dt;
        let mut offset = self.offset_to_point(arena);
        if offset.length() <= step {
            // The rest of the step goes toward the point after, so that a lap loses no time.
            self.head_for(self.state.next + 1);
            let onward = self.offset_to_point(arena) - offset;
            return offset + onward.clamp_length_max(step - offset.length());
        }
        if self.steering.down() == Vec2::ZERO {
            let line = [here, here + offset];
            let find_leg =
                || navigation.next_leg(arena, self.shape, line, Destination::Point(line[1]));
            let wayfinding = &mut self.state.wayfinding;
            match wayfinding.update(here, step, *self.id, clock, find_leg) {
                NextLeg::Via(waypoint) => offset = waypoint - here,
                NextLeg::Last(waypoint) if !sight::can_see(arena, line) => offset = waypoint - here,
                _ => {}
            }
        }
        offset.clamp_length_max(step)
    }
}
