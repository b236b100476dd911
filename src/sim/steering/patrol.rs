//! Walking a route, round and round.

use std::sync::Arc;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::approach::Steering;
use super::target::wayfinding::Wayfinding;
use crate::sim::body::{BodyId, Motor, Shape};
use crate::sim::motion::gravity::Gravity;
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Acceleration, Position, StepStart, Velocity};
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, field, reset,
};
use crate::sim::terrain::navigation::{Destination, Navigation, NextLeg};
use crate::sim::terrain::{Arena, depenetration, sight};
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Patrol>()
        .register_state::<PatrolState>();
    app.add_tick_system(
        TickSet::Steer,
        "patrol",
        "Walks a route, unless it is chasing.",
        patrol,
    );
}

/// Goes to each point of a route in turn, round any walls, and then from the first again. It skips a point
/// that it cannot get to, and gives way to a [`Seek`](super::Seek) that is chasing.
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
            "`[[x, y], ...]`: each point in turn, and then from the first again.",
        ),
    ];

    fn start(body: &mut EntityWorldMut) {
        body.insert(PatrolState::default());
    }
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct PatrolState {
    /// The place in the route of the point that it is going to.
    pub next: usize,
    pub wayfinding: Wayfinding,
    /// The step that it tried to take in the last tick.
    tried: Option<Vec2>,
    /// Seconds for which it has been held up, less those for which it has got on since.
    held_up_for: f32,
}

/// Seconds for which a guard pushes on toward a point that it gets no nearer to. It also allows the time
/// that it takes to walk its own width, for stepping round another guard.
const PATIENCE: f32 = 1.0;
/// A guard is held up while it covers less than this share of each step.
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
    velocity: &'static mut Velocity,
    acceleration: &'static mut Acceleration,
    motor: &'static mut Motor,
    gravity: Option<&'static Gravity>,
}

fn patrol(
    mut patrollers: Query<Patroller>,
    arena: Res<Arena>,
    navigation: Res<Navigation>,
    clock: Res<Clock>,
) {
    for_each_body(Work::Heavy, &mut patrollers, |mut body| {
        if body.motor.is_claimed {
            *body.state = PatrolState {
                next: body.state.next,
                ..default()
            };
            return;
        }
        let wish = if body.patrol.route.is_empty() {
            Vec2::ZERO
        } else {
            body.give_up_if_stuck(clock.dt);
            let step = body.next_step(&arena, &navigation, *clock);
            body.state.tried = Some(step);
            step / clock.dt
        };
        body.motor.is_claimed = true;
        let mut steering = Steering {
            velocity: &mut body.velocity.0,
            acceleration: &mut body.acceleration.0,
            motor: &mut body.motor,
            dt: clock.dt,
        };
        steering.reach(wish, down(body.gravity), None);
    });
}

impl PatrollerItem<'_, '_> {
    fn go_on_to_next_point(&mut self) {
        *self.state = PatrolState {
            next: self.state.next + 1,
            ..default()
        };
    }

    fn give_up_if_stuck(&mut self, dt: f32) {
        let Some(tried) = self.state.tried else {
            return;
        };
        let progress = (self.position.0 - self.start.position).dot(tried);
        let change = if progress <= LEAST_PROGRESS * tried.length_squared() {
            dt
        } else {
            -dt
        };
        self.state.held_up_for = (self.state.held_up_for + change).max(0.0);
        let width = 2.0 * self.shape.half_size().max_element();
        if self.state.held_up_for > PATIENCE + width / self.patrol.speed {
            self.go_on_to_next_point();
        }
    }

    /// The vector to its next point, or to as near that as it fits.
    fn way_to_point(&mut self, arena: &Arena) -> Vec2 {
        self.state.next %= self.patrol.route.len();
        let point = self.patrol.route[self.state.next];
        let place = depenetration::nearest_free(arena, self.shape, point, 1).unwrap_or(point);
        sideways(arena.shortest(place - self.position.0), down(self.gravity))
    }

    fn next_step(&mut self, arena: &Arena, navigation: &Navigation, clock: Clock) -> Vec2 {
        let (at, step, way) = (
            self.position.0,
            self.patrol.speed * clock.dt,
            self.way_to_point(arena),
        );
        if way.length() <= step {
            // What is left of the step goes toward the point after, so a lap takes its length over the speed.
            self.go_on_to_next_point();
            return way + (self.way_to_point(arena) - way).clamp_length_max(step - way.length());
        }
        let look = || {
            navigation.next_leg(
                arena,
                self.shape,
                [at, at + way],
                Destination::Point(at + way),
            )
        };
        let is_weightless = down(self.gravity) == Vec2::ZERO;
        match is_weightless.then(|| {
            self.state
                .wayfinding
                .update(at, step, *self.id, clock, look)
        }) {
            Some(NextLeg::Via(waypoint)) => (waypoint - at).clamp_length_max(step),
            Some(NextLeg::Last(waypoint)) if !sight::can_see(arena, [at, at + way]) => {
                (waypoint - at).clamp_length_max(step)
            }
            _ => way.clamp_length_max(step),
        }
    }
}
