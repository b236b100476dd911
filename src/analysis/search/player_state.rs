//! What a search reads off the player after each tick.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::problem::Problem;
use crate::sim::body::{self, Activity, Character, Contacts, Controls, Motor, PlayerInput, Shape};
use crate::sim::character::control::JumpState;
use crate::sim::character::moves::dash::DashState;
use crate::sim::character::{Control, Crouch, Dash, Scheme, WallJump};
use crate::sim::motion::{Heading, Position, StepStart, Velocity};
use crate::sim::replay::Stage;
use crate::sim::rules::goal::GoalProgress;
use crate::sim::terrain::Travel;
use crate::sim::tick::Clock;

/// A platform within this many units, or a body within twice that, is worth waiting for.
const NEAR: f32 = 4.0;

/// What the player has done toward winning, besides moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Errands {
    pub needed_coins: u32,
    pub open_doors: u32,
}

/// The player at one tick of a run that has been played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub position: Vec2,
    pub velocity: Vec2,
    pub is_grounded: bool,
    pub errands: Errands,
    /// The keys that were held in the tick that led here.
    pub keys: PlayerInput,
}

impl Waypoint {
    /// How unlike the two are in place and in motion. A `unit` apart counts as 1.
    pub fn mismatch(&self, other: &Self, unit: f32) -> f32 {
        self.position.distance(other.position) / unit + 0.5 * self.velocity.distance(other.velocity)
    }
}

#[derive(Clone, Copy)]
pub struct PlayerState {
    pub tick: u32,
    pub errands: Errands,
    pub keys: PlayerInput,
    pub step_start: Vec2,
    pub position: Vec2,
    /// As a multiple of the player's top speed.
    pub velocity: Vec2,
    pub heading: f32,
    pub shape: Shape,
    pub up: Vec2,
    pub scheme: Scheme,
    pub is_grounded: bool,
    pub is_on_one_way: bool,
    pub is_at_ladder: bool,
    pub can_wall_jump: bool,
    pub can_dash: bool,
    pub can_run: bool,
    pub can_crouch: bool,
    pub can_swim: bool,
    pub is_at_wall: bool,
    pub is_hanging: bool,
    pub air_jumps: u32,
    /// The position and velocity of the nearest platform, moving zone or other body, if one is near.
    /// [`Self::look_around`] fills it in.
    pub neighbour: Option<(Vec2, Vec2)>,
}

#[derive(QueryData)]
struct PlayerBody {
    control: &'static Control,
    contacts: &'static Contacts,
    character: &'static Character,
    motor: &'static Motor,
    shape: &'static Shape,
    position: &'static Position,
    start: &'static StepStart,
    velocity: &'static Velocity,
    heading: &'static Heading,
    jump: &'static JumpState,
    dash: Option<(&'static Dash, &'static DashState)>,
    wall_jumps: Has<WallJump>,
    crouches: Has<Crouch>,
}

/// A query that is kept from tick to tick, for one world.
pub struct PlayerReader(QueryState<PlayerBody>);

impl PlayerReader {
    pub fn new(world: &mut World) -> Self {
        Self(world.query())
    }

    /// `None` once the player is gone, or is no longer controlled.
    pub fn read(&mut self, world: &World, problem: &Problem) -> Option<PlayerState> {
        let body = self
            .0
            .get(world, body::find(world, problem.player.0)?)
            .ok()?;
        let (control, contacts) = (body.control, body.contacts);
        let position = body.position.0;
        let up = body.character.up;
        let clock = *world.resource::<Clock>();
        let score = world.resource::<GoalProgress>().score;
        let shapes = &world.resource::<Stage>().arena.shapes;
        let feet = position - up * (body.shape.half_size().y + 0.1);
        let is_ladder = |at: Vec2| {
            problem
                .arena
                .shapes
                .index()
                .ladder_at(at, clock.seconds())
                .is_some()
        };
        Some(PlayerState {
            tick: clock.tick,
            errands: Errands {
                needed_coins: problem.needed_score.saturating_sub(score),
                open_doors: shapes.opened_count() as u32,
            },
            keys: world.resource::<Controls>().players[problem.slot],
            step_start: body.start.position,
            position,
            velocity: body.velocity.0 / control.speed.max(1.0),
            heading: body.heading.0,
            shape: *body.shape,
            up,
            scheme: control.scheme,
            is_grounded: contacts.is_grounded(),
            is_on_one_way: contacts.ground().is_some_and(|ground| ground.is_one_way),
            is_at_ladder: control.jumps() && (is_ladder(position) || is_ladder(feet)),
            can_wall_jump: contacts.is_airborne() && contacts.wall().is_some() && body.wall_jumps,
            can_dash: body.dash.is_some_and(|(dash, state)| state.is_ready(dash)),
            can_run: control.run_speed.is_some(),
            can_crouch: body.crouches,
            can_swim: body.motor.can_swim,
            is_at_wall: contacts.wall().is_some(),
            is_hanging: body.character.activity == Activity::Hanging,
            air_jumps: body.jump.air_jumps_left(&control.jump),
            neighbour: None,
        })
    }
}

impl PlayerState {
    /// This is too slow for every tick, and is needed only where new keys are chosen.
    pub fn look_around(&mut self, world: &World, problem: &Problem) {
        self.neighbour = neighbour(world, problem, self.position, *world.resource());
    }

    pub fn waypoint(&self) -> Waypoint {
        Waypoint {
            position: self.position,
            velocity: self.velocity,
            is_grounded: self.is_grounded,
            errands: self.errands,
            keys: self.keys,
        }
    }

    pub fn is_rising(&self) -> bool {
        !self.is_grounded && self.velocity.dot(self.up) > 0.0
    }

    /// Whether the player stands, clings, climbs or swims. From above, it always has footing.
    pub fn has_footing(&self) -> bool {
        self.is_grounded
            || self.can_wall_jump
            || self.is_at_ladder
            || self.is_hanging
            || self.can_swim
            || self.scheme != Scheme::Platformer
    }

    /// Whether it was put down somewhere else in the last tick, as a respawn does.
    pub fn was_sent_back(&self, before: &Self) -> bool {
        self.step_start == self.position && self.position != before.position
    }

    /// Whether something has happened since `before` that a person would react to.
    pub fn calls_for_new_keys(&self, before: &Self) -> bool {
        self.is_grounded != before.is_grounded
            || self.is_rising() != before.is_rising()
            || self.can_wall_jump != before.can_wall_jump
            || self.is_at_ladder != before.is_at_ladder
            || self.is_hanging != before.is_hanging
    }
}

fn neighbour(world: &World, problem: &Problem, at: Vec2, clock: Clock) -> Option<(Vec2, Vec2)> {
    let range = NEAR * problem.unit;
    let mut near = Vec::new();
    let mut note = |travel: &Travel, bounds: Rect| {
        if travel.is_moving() {
            let motion = travel.motion(clock.seconds());
            near.push((
                bounds.center() + motion.offset.as_vec2(),
                motion.velocity.as_vec2(),
            ));
        }
        false
    };
    let index = problem.arena.shapes.index();
    let (low, high) = (at - range, at + range);
    index
        .platforms
        .any(low, high, |_, wall| note(&wall.travel, wall.outline.bounds));
    index
        .zones
        .any(low, high, |_, zone| note(&zone.travel, zone.outline.bounds));
    for id in &problem.others {
        if let Some(body) = body::find(world, id.0)
            && let Some(&Position(position)) = world.get(body)
            && let Some(&Velocity(velocity)) = world.get(body)
            && position.distance(at) < 2.0 * range
        {
            near.push((position, velocity));
        }
    }
    let distance = |(position, _): &(Vec2, Vec2)| position.distance_squared(at);
    near.into_iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
