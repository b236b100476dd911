//! The keys that a search tries: random, but with a player's habits. It jumps at the edge, dashes at
//! the top of a jump, kicks off walls, and waits for platforms.

use bevy::prelude::*;

use super::problem::Problem;
use crate::sim::body;
use crate::sim::body::ControlKey::{
    self, Back, Forward, Jump, Left, Right, StrafeLeft, StrafeRight,
};
use crate::sim::body::{BodyRng, Character, Contacts, Controls, PlayerInput, Shape};
use crate::sim::character::control::JumpState;
use crate::sim::character::moves::dash::DashState;
use crate::sim::character::{Control, Dash, Scheme, WallJump};
use crate::sim::motion::{Heading, Position, StepStart, Velocity};
use crate::sim::tick::Clock;

/// Units within which a platform or another body is worth waiting for.
const NEAR: f32 = 4.0;
/// So short that it is one tick at any rate.
const A_TICK: f32 = 1e-4;

/// The player at one tick, as far as a search cares.
#[derive(Clone, Copy)]
pub struct Moment {
    pub tick: u32,
    pub keys: PlayerInput,
    /// Where its last step began, and where it is.
    pub from: Vec2,
    pub position: Vec2,
    /// In top speeds.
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
    pub air_jumps: u32,
    /// Where the nearest platform or other body is and where it is going, if one is near.
    pub neighbour: Option<[Vec2; 2]>,
}

impl Moment {
    /// `None` once the player is gone, or no longer obeys.
    pub fn of(world: &World, problem: &Problem) -> Option<Self> {
        let body = world.entity(body::find(world, problem.player.0)?);
        let (control, contacts, clock) = (
            body.get::<Control>()?,
            body.get::<Contacts>()?,
            *world.resource::<Clock>(),
        );
        let (position, shape, up) = (
            body.get::<Position>()?.0,
            *body.get::<Shape>()?,
            body.get::<Character>()?.up,
        );
        let (pieces, feet) = (
            problem.arena.shapes.index(),
            position - up * (shape.half_size().y + 0.1),
        );
        Some(Self {
            tick: clock.tick,
            keys: world.resource::<Controls>().players[problem.slot],
            from: body.get::<StepStart>()?.position,
            position,
            velocity: body.get::<Velocity>()?.0 / control.speed.max(1.0),
            heading: body.get::<Heading>()?.0,
            shape,
            up,
            scheme: control.scheme,
            is_grounded: contacts.is_grounded(),
            is_on_one_way: contacts.ground().is_some_and(|ground| ground.is_one_way),
            is_at_ladder: control.jumps()
                && (pieces.is_on_ladder(position) || pieces.is_on_ladder(feet)),
            can_wall_jump: contacts.is_airborne()
                && contacts.wall().is_some()
                && body.contains::<WallJump>(),
            can_dash: body.get::<Dash>().is_some_and(|dash| {
                body.get::<DashState>()
                    .is_some_and(|state| state.is_ready(dash))
            }),
            air_jumps: body.get::<JumpState>()?.air_jumps_left(&control.jump),
            neighbour: neighbour(world, problem, position, clock),
        })
    }

    pub fn is_rising(&self) -> bool {
        !self.is_grounded && self.velocity.dot(self.up) > 0.0
    }

    /// Whether it stands, clings or climbs, or has no gravity to speak of.
    pub fn has_footing(&self) -> bool {
        self.is_grounded
            || self.can_wall_jump
            || self.is_at_ladder
            || self.scheme != Scheme::Platformer
    }

    /// Whether something has happened between the two that a player would react to.
    pub fn is_unlike(&self, other: &Self) -> bool {
        let signs = |own: &Self| {
            (
                own.is_grounded,
                own.is_rising(),
                own.can_wall_jump,
                own.is_at_ladder,
            )
        };
        signs(self) != signs(other)
    }
}

fn neighbour(world: &World, problem: &Problem, position: Vec2, clock: Clock) -> Option<[Vec2; 2]> {
    let (reach, mut near) = (NEAR * problem.unit, Vec::new());
    problem.arena.shapes.index().platforms.any(
        position - reach,
        position + reach,
        |_, platform| {
            let motion = platform.motion(clock.seconds());
            near.push([
                platform.outline.bounds.center() + motion.offset.as_vec2(),
                motion.velocity.as_vec2(),
            ]);
            false
        },
    );
    let bodies = problem
        .others
        .iter()
        .filter_map(|id| body::find(world, id.0));
    let bodies = bodies.filter_map(|body| {
        Some([
            world.get::<Position>(body)?.0,
            world.get::<Velocity>(body)?.0,
        ])
    });
    let bodies = bodies.filter(|[at, _]| at.distance(position) < 2.0 * reach);
    near.into_iter().chain(bodies).min_by(|a, b| {
        a[0].distance_squared(position)
            .total_cmp(&b[0].distance_squared(position))
    })
}

pub struct Policy {
    pub rng: BodyRng,
    is_first: bool,
    /// Choices for which it goes on standing still.
    waits: u32,
    /// Keys that are put off for a tick, because a button among them has to be let go before it is pressed again.
    put_off: Option<(PlayerInput, f32)>,
    was_grounded: bool,
}

impl Policy {
    pub fn new(rng: BodyRng) -> Self {
        Self {
            rng,
            is_first: true,
            waits: 0,
            put_off: None,
            was_grounded: false,
        }
    }

    pub fn begin(&mut self) {
        (self.is_first, self.waits, self.put_off, self.was_grounded) = (true, 0, None, false);
    }

    pub fn is_waiting(&self) -> bool {
        self.waits > 0
    }

    fn happens(&mut self, chance: f32) -> bool {
        self.rng.unit() < chance
    }

    /// Holds one of two opposite keys, each with its chance, or else neither.
    fn pick(
        &mut self,
        keys: &mut PlayerInput,
        [(first, of_first), (second, of_second)]: [(ControlKey, f32); 2],
    ) {
        let draw = self.rng.unit();
        keys.set(first, draw < of_first);
        keys.set(second, (of_first..of_first + of_second).contains(&draw));
    }

    /// The next keys, and the seconds to hold them for.
    pub fn choose(&mut self, now: &Moment) -> (PlayerInput, f32) {
        if let Some(chosen) = self.put_off.take() {
            return chosen;
        }
        let is_first = std::mem::take(&mut self.is_first);
        if is_first && now.neighbour.is_some() && now.has_footing() && self.happens(0.2) {
            self.waits = self.rng.between(1.0, 6.0) as u32;
        }
        if self.waits > 0 {
            self.waits -= 1;
            return (PlayerInput::default(), 0.25);
        }
        let (mut keys, seconds) = (now.keys, self.rng.between(0.02, 0.2));
        let turns = is_first && self.happens(0.5) || self.happens(0.1) || !keys.is_active();
        let at_apex = now.velocity.dot(now.up).abs() < 0.3 && !now.is_grounded;
        let dashes = now.can_dash
            && self.happens(if at_apex && now.up != Vec2::ZERO {
                0.3
            } else {
                0.07
            });
        keys.set(ControlKey::Dash, dashes);
        let jumps = match now.scheme {
            Scheme::Platformer => self.side_view(now, &mut keys, turns),
            _ => {
                self.top_down(now, &mut keys, turns);
                false
            }
        };
        if jumps && now.keys.holds(Jump) || dashes && now.keys.holds(ControlKey::Dash) {
            self.put_off = Some((keys, seconds));
            keys.set(Jump, keys.holds(Jump) && !jumps);
            keys.set(ControlKey::Dash, false);
            return (keys, A_TICK);
        }
        (keys, seconds)
    }

    fn top_down(&mut self, now: &Moment, keys: &mut PlayerInput, turns: bool) {
        if now.scheme == Scheme::EightWay && (turns || self.happens(0.1)) {
            self.pick(keys, [(Left, 0.36), (Right, 0.36)]);
            self.pick(keys, [(Forward, 0.36), (Back, 0.36)]);
        } else if now.scheme != Scheme::EightWay && (turns || self.happens(0.4)) {
            self.pick(keys, [(Left, 0.25), (Right, 0.25)]);
            self.pick(keys, [(Forward, 0.7), (Back, 0.1)]);
            self.pick(keys, [(StrafeLeft, 0.06), (StrafeRight, 0.06)]);
        }
    }

    /// Tells whether it wants a new press of jump.
    fn side_view(&mut self, now: &Moment, keys: &mut PlayerInput, turns: bool) -> bool {
        let has_left_ledge = std::mem::replace(&mut self.was_grounded, now.is_grounded)
            && !now.is_grounded
            && !now.is_rising();
        let is_climbing = now.is_at_ladder && (keys.holds(Forward) || keys.holds(Back));
        let jumps = self.happens(match now {
            _ if has_left_ledge => 0.6,
            Moment {
                can_wall_jump: true,
                ..
            } => {
                if now.is_rising() {
                    0.3
                } else {
                    0.7
                }
            }
            _ if is_climbing => 0.05,
            Moment {
                is_grounded: true, ..
            } => 0.35,
            Moment { air_jumps: 1.., .. } if !now.is_rising() => 0.4,
            // For coyote time, and the buffer.
            _ => {
                if now.is_rising() || now.keys.holds(Jump) {
                    0.0
                } else {
                    0.15
                }
            }
        });
        keys.set(
            Jump,
            jumps || keys.holds(Jump) && !now.is_grounded && !self.happens(0.04),
        );
        if turns || jumps && now.can_wall_jump && self.happens(0.7) {
            self.pick(keys, [(Left, 0.46), (Right, 0.46)]);
        }
        if keys.holds(ControlKey::Dash) {
            self.pick(keys, [(Forward, 0.45), (Back, 0.05)]);
        } else if now.is_at_ladder && (!is_climbing || turns) {
            self.pick(keys, [(Forward, 0.5), (Back, 0.2)]);
            if (keys.holds(Forward) || keys.holds(Back)) && self.happens(0.8) {
                self.pick(keys, [(Left, 0.0), (Right, 0.0)]);
            }
        } else if !now.is_at_ladder {
            self.pick(
                keys,
                [
                    (Forward, 0.0),
                    (Back, if jumps && now.is_on_one_way { 0.3 } else { 0.0 }),
                ],
            );
        }
        jumps
    }
}
