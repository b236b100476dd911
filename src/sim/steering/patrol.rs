//! Walking a route round and round, or pacing to and fro.

use std::sync::Arc;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::approach::Steering;
use super::pace::Pacer;
use super::target::wayfinding::Wayfinding;
use crate::sim::body::{BodyId, Contacts, Motor, Shape};
use crate::sim::motion::gravity::sideways;
use crate::sim::motion::{Heading, Position, StepStart};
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
    /// With no points, it stands or paces.
    pub route: Arc<[Vec2]>,
    /// In px/s.
    pub speed: f32,
    /// Seconds at each point of its route, or at each turn as it paces.
    pub wait: f32,
    /// With no route, it walks the way that it faces, and turns at walls and ledges.
    pub pace: bool,
}

impl Patrol {
    /// Begins by going to the first point.
    pub fn new(route: impl IntoIterator<Item = Vec2>, speed: f32) -> Self {
        Self {
            route: route.into_iter().collect(),
            speed,
            wait: 0.0,
            pace: false,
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
        Param::<Self>::new(
            "patrol.pace",
            field!(pace),
            ParamType::Toggle,
            "With no route, it walks to and fro, and turns at walls and ledges.",
        )
        .only_if(|patrol| patrol.route.is_empty()),
        Param::new(
            "patrol.wait",
            field!(wait),
            ParamType::Number(Scale::new("s", 0.0, 4.0)),
            "How long it stands at each point of its route, or at each turn.",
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
    /// Seconds for which it will go on standing.
    waits_for: f32,
    /// The way that it is pacing. It is zero until it begins.
    direction: Vec2,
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
    heading: &'static Heading,
    contacts: Option<&'static Contacts>,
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
        let seconds = body.time_to_walk(clock.dt);
        let mut step = Vec2::ZERO;
        if seconds > 0.0 && !body.patrol.route.is_empty() {
            body.give_up_if_blocked(clock.dt);
            step = body.next_step(seconds, &arena, &navigation, *clock);
            body.state.tried = (body.state.waits_for == 0.0).then_some(step);
        } else if seconds > 0.0 && body.patrol.pace {
            step = body.next_pace(seconds, &arena);
        }
        let wish = step / clock.dt;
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

    /// What is left of `seconds` once it has waited.
    fn time_to_walk(&mut self, seconds: f32) -> f32 {
        let waited = self.state.waits_for.min(self.patrol.wait).min(seconds);
        self.state.waits_for = self.state.waits_for.min(self.patrol.wait) - waited;
        seconds - waited
    }

    /// Begins a wait with `spare` pixels of its step left, and returns those that the wait leaves.
    fn arrive(&mut self, spare: f32) -> f32 {
        let speed = self.patrol.speed;
        if self.patrol.wait == 0.0 || speed == 0.0 {
            return spare;
        }
        self.state.waits_for = self.patrol.wait;
        self.time_to_walk(spare / speed) * speed
    }

    fn next_pace(&mut self, seconds: f32, arena: &Arena) -> Vec2 {
        let down = self.steering.down();
        if down != Vec2::ZERO && !self.contacts.is_some_and(Contacts::is_grounded) {
            return Vec2::ZERO;
        }
        let facing = self.state.direction.normalize_or(self.heading.direction());
        let direction = sideways(facing, down).normalize_or(down.perp());
        let pacer = Pacer {
            arena,
            position: self.position.0,
            shape: self.shape,
            up: -down,
            contacts: self.contacts,
        };
        let step = self.patrol.speed * seconds;
        let ahead = pacer.room(direction, step);
        if ahead == step {
            self.state.direction = direction;
            return direction * step;
        }
        self.state.direction = -direction;
        let back = self.arrive(step - ahead);
        direction * (ahead - back.min(ahead + pacer.room(-direction, back)))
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

    fn next_step(
        &mut self,
        seconds: f32,
        arena: &Arena,
        navigation: &Navigation,
        clock: Clock,
    ) -> Vec2 {
        let here = self.position.0;
        let step = self.patrol.speed * seconds;
        let mut offset = self.offset_to_point(arena);
        if offset.length() <= step {
            // The rest of the step goes toward the point after, so that a lap loses no time.
            self.head_for(self.state.next + 1);
            let onward = self.offset_to_point(arena) - offset;
            return offset + onward.clamp_length_max(self.arrive(step - offset.length()));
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
