//! A solid body as the solver holds it during a tick.

pub mod eight_bodies;

use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;

use crate::sim::body::{Activity, BodyId, Character, Contact, Shape};

use crate::sim::collision::surroundings::{self, OpenSpace};
use crate::sim::collision::sweep::{Impact, Mover, Sweep};
use crate::sim::collision::wall_impacts::WallImpacts;
use crate::sim::motion::{Integrator, Trajectory, trajectory};
use crate::sim::terrain::Arena;
use crate::sim::tick::parallel::Work;

/// Waking a thread and moving the bodies to its cache can cost as much as a pass over ten thousand.
pub const SOLVER_WORK: Work = Work::Moderate;

/// Boxes whose sides are within this share of their half-size of being flush slide past each other.
pub const SEAM: f32 = 0.05;

/// The data that the solver seldom needs, which is kept out of the [`SolverBody`].
#[derive(Clone, Copy)]
pub struct BodyDetails {
    pub entity: Entity,
    pub friction: f32,
    pub gravity: Vec2,
}

/// The extra data of a body that steers, or that keeps its contacts.
pub struct Agent {
    pub entity: Entity,
    pub mover: Mover,
    /// Only one thread works on a body at a time, so this lock is never contended.
    pub contact_log: Option<Mutex<Vec<Contact>>>,
}

/// One slice of a tick.
pub struct Substep<'a> {
    pub arena: &'a Arena,
    pub open: OpenSpace,
    pub integrator: Integrator,
    pub wall_impacts: &'a WallImpacts,
    pub details: &'a (dyn Fn(BodyId) -> BodyDetails + Sync),
    pub agents: &'a [Agent],
    /// Seconds of the tick that earlier substeps covered.
    pub elapsed: f32,
    pub length: f32,
    /// Elastic bodies count as calm at the speed that they would settle at in a step of this many
    /// seconds.
    pub calm_time: f32,
    /// Whether any solid body has friction. If none has, no pair needs to look it up.
    pub has_friction: bool,
}

/// A body fills exactly one cache line, because the pairs read their bodies in no useful order.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct SolverBody {
    pub position: Vec2,
    pub velocity: Vec2,
    pub acceleration: Vec2,
    /// The moment in the substep that `position` and `velocity` belong to.
    pub time: f32,
    /// The body's index in the contact solver, or `FREE` if it rests on no other body.
    pub node: u32,
    pub shape: Shape,
    pub restitution: f32,
    /// One more than the body's index among the agents, if it is one.
    pub agent: Option<NonZeroU32>,
    pub drag: f32,
    /// One over the mass, or zero if its `Solid` is not enabled.
    pub inverse_mass: f32,
    pub id: BodyId,
}

const _: () = assert!(size_of::<SolverBody>() == 64);

impl SolverBody {
    pub const FREE: u32 = u32::MAX;

    pub fn is_enabled(&self) -> bool {
        self.inverse_mass != 0.0
    }

    pub fn is_resting(&self) -> bool {
        self.node != Self::FREE
    }

    /// A sleeping body is ahead of every moment in the substep, so it is never moved on to one.
    pub fn set_asleep(&mut self, is_asleep: bool) {
        self.time = if is_asleep { f32::INFINITY } else { 0.0 };
    }

    pub fn is_asleep(&self) -> bool {
        self.time == f32::INFINITY
    }

    /// The radius of a circle around the body. It is exact for a round body, and loose for a box.
    pub fn outer_radius(&self) -> f32 {
        self.shape.radius + self.shape.half_box.element_sum()
    }

    /// Half of the body's smaller side.
    pub fn size(&self) -> f32 {
        self.shape.half_size().min_element()
    }

    /// The greater of `so_far` and the square of the body's speed, in its own widths a second.
    #[inline]
    pub fn faster(so_far: f32, body: &Self) -> f32 {
        let own = body.velocity.length_squared() / (4.0 * body.size() * body.size());
        if own > so_far && body.is_enabled() {
            own
        } else {
            so_far
        }
    }

    /// Where the body would be at `time`, with nothing in the way.
    #[inline(always)]
    pub fn position_at(&self, time: f32) -> Vec2 {
        let ahead = time - self.time;
        self.position + (self.velocity + self.free_acceleration() * (0.5 * ahead)) * ahead
    }

    /// A resting body is held up by the others, so it is not expected to fall.
    pub fn free_acceleration(&self) -> Vec2 {
        if self.is_resting() {
            Vec2::ZERO
        } else {
            self.acceleration
        }
    }

    pub fn details(&self, substep: &Substep) -> BodyDetails {
        (substep.details)(self.id)
    }

    pub fn agent<'a>(&self, substep: &Substep<'a>) -> Option<&'a Agent> {
        self.agent
            .map(|index| &substep.agents[index.get() as usize - 1])
    }

    /// Whether the body is steering itself.
    pub fn is_driven(&self, substep: &Substep) -> bool {
        self.agent(substep)
            .is_some_and(|agent| agent.mover.motor.is_on)
    }

    pub fn mover(&self, substep: &Substep) -> Mover {
        let plain = || {
            let BodyDetails {
                friction, gravity, ..
            } = self.details(substep);
            Mover {
                shape: self.shape,
                restitution: self.restitution,
                friction,
                gravity,
                ..default()
            }
        };
        let mut mover = self.agent(substep).map_or_else(plain, |agent| agent.mover);
        if let Activity::Dashing { left, .. } = mover.character.activity
            && self.time + substep.elapsed > 0.0
            && left <= self.time + substep.elapsed
        {
            mover.character.activity = Activity::Free;
            mover.motor.drive = Vec2::ZERO;
        }
        // An impact or a ledge earlier in the tick may have taken the body off its ground.
        let local = mover.character.frame.to_local(self.velocity);
        let rise = local.dot(mover.character.up);
        mover.character.is_standing &= rise < 0.01 || self.time + substep.elapsed == 0.0;
        mover
    }

    pub fn report(&self, substep: &Substep, impact: Impact) {
        let time = impact.time + f64::from(substep.elapsed + self.time);
        let entity = self.details(substep).entity;
        substep
            .wall_impacts
            .add(entity, self.id, Impact { time, ..impact });
    }

    /// The body's contacts so far in this tick, if it keeps them.
    pub fn contact_log<'a>(&self, substep: &Substep<'a>) -> Option<MutexGuard<'a, Vec<Contact>>> {
        let log = self.agent(substep)?.contact_log.as_ref()?;
        Some(log.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Logs that two bodies touch. `normal` points from this body toward the other.
    pub fn log_pair(&self, other: &Self, normal: Vec2, substep: &Substep) {
        for (own, other, normal) in [(self, other, -normal), (other, self, normal)] {
            if let Some(mut log) = own.contact_log(substep) {
                log.push(Contact {
                    normal,
                    velocity: other.velocity,
                    entity: Some(other.details(substep).entity),
                    centre: own.position,
                    grip: 1.0,
                    is_one_way: false,
                    is_followed: false,
                });
            }
        }
    }

    /// Flies to the moment `time`, bouncing off walls exactly as a body that is not solid does.
    #[inline(always)]
    pub fn advance_to(&mut self, time: f32, substep: &Substep) {
        let ahead = time - self.time;
        if ahead > 0.0 {
            let free = trajectory::free_step(
                self.position,
                self.velocity,
                self.acceleration,
                self.drag,
                substep.integrator,
                ahead,
            );
            let agent = self.agent(substep);
            let has_phases = agent.is_some_and(|agent| agent.mover.character.has_phases());
            let is_clear =
                !has_phases && self.passes_clear(free.0, self.acceleration, ahead, substep);
            (self.position, self.velocity) = if is_clear {
                free
            } else {
                self.among_walls(ahead.into(), substep)
            };
            self.time = time;
        }
    }

    #[inline(always)]
    fn passes_clear(&self, to: Vec2, acceleration: Vec2, dt: f32, substep: &Substep) -> bool {
        let ends = [self.position, to];
        let half_size = self.shape.half_size();
        substep.open.holds(ends, acceleration, half_size, dt)
            || surroundings::passes_clear(substep.arena, ends, acceleration, half_size, dt)
    }

    #[inline(never)]
    fn among_walls(&self, dt: f64, substep: &Substep) -> (Vec2, Vec2) {
        let trajectory =
            Trajectory::new(self.position, self.velocity, self.acceleration, self.drag);
        let began = f64::from(substep.elapsed + self.time);
        let sweep = Sweep::new(substep.arena, self.mover(substep), trajectory, began);
        let mut report = |impact| self.report(substep, impact);
        let mut log = self.contact_log(substep);
        let sweep = sweep.observed(&mut report, log.as_deref_mut());
        sweep.step(substep.integrator, dt)
    }

    /// Moves by `shift` in the substep's first `duration` seconds, sliding along walls. However
    /// hard a crowd pushes, the body never ends inside a wall.
    #[inline(always)]
    pub fn slide(&mut self, shift: Vec2, duration: f32, substep: &Substep) {
        let wanted = self.position + shift;
        let is_clear = self.passes_clear(wanted, Vec2::ZERO, 0.0, substep);
        self.position = if is_clear {
            wanted
        } else {
            self.slide_among_walls(shift, duration, substep)
        };
    }

    #[inline(never)]
    fn slide_among_walls(&self, shift: Vec2, duration: f32, substep: &Substep) -> Vec2 {
        let mover = Mover {
            shape: self.shape,
            character: self.resting_character(substep),
            ..default()
        };
        let line = Trajectory::new(self.position, shift, Vec2::ZERO, 0.0);
        let mut report = |impact: Impact| {
            if impact.is_crush {
                self.report(
                    substep,
                    Impact {
                        time: 0.0,
                        ..impact
                    },
                );
            }
        };
        let sweep = Sweep::new(substep.arena, mover, line, substep.elapsed.into());
        let mut sweep = sweep.observed(&mut report, None);
        sweep.probe.time_scale = duration.into();
        sweep.travel(1.0).position.as_vec2()
    }

    /// The body's moves while it rests on others. It is then sunk a little into what it stands on,
    /// and must slip past the edge of a floor that is flush with that.
    pub fn resting_character(&self, substep: &Substep) -> Character {
        let own = self
            .agent(substep)
            .map_or_else(Character::default, |agent| agent.mover.character);
        let seam = if self.shape.is_round() {
            0.0
        } else {
            SEAM * self.size()
        };
        Character {
            is_standing: false,
            seam,
            fall: default(),
            activity: Activity::Free,
            ..own
        }
    }

    #[inline]
    pub fn finish_substep(&mut self, substep: &Substep) {
        self.advance_to(substep.length, substep);
        self.time = 0.0;
        self.node = Self::FREE;
    }
}
