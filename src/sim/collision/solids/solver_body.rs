//! A solid body as the solver holds it during a tick.

use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;

use super::narrow_phase;
use crate::sim::body::{Activity, BodyId, Character, Contact, Shape};
use crate::sim::collision::body_impacts::BodyImpact;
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

/// What a solid body seldom needs, kept out of its [`SolverBody`].
#[derive(Clone, Copy)]
pub struct Member {
    pub entity: Entity,
    pub friction: f32,
}

/// What the few need that steer, or that keep their contacts.
pub struct Agent {
    pub entity: Entity,
    pub mover: Mover,
    /// One thread at a time has the body, so nothing waits on this.
    pub touches: Option<Mutex<Vec<Contact>>>,
}

/// One slice of a tick.
pub struct Substep<'a> {
    pub arena: &'a Arena,
    pub open: OpenSpace,
    pub integrator: Integrator,
    pub touches: &'a WallImpacts,
    pub member: &'a (dyn Fn(BodyId) -> Member + Sync),
    pub agents: &'a [Agent],
    /// Seconds of the tick that earlier substeps covered.
    pub elapsed: f32,
    pub length: f32,
    /// Elastic bodies count as calm at the speed that they would settle at in a step of this many seconds.
    pub calm_time: f32,
    /// Some solid body has friction. Otherwise no pair need be asked about it.
    pub has_friction: bool,
}

/// It fills exactly one cache line, because pairs reach for their bodies all over memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct SolverBody {
    pub position: Vec2,
    pub velocity: Vec2,
    pub acceleration: Vec2,
    /// The moment in the substep that `position` and `velocity` belong to.
    pub time: f32,
    /// Its place in the contact solver, or `FREE` if it leans on nobody.
    pub node: u32,
    pub shape: Shape,
    pub restitution: f32,
    /// Its place among the agents, if it has one.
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

    pub fn is_pressed(&self) -> bool {
        self.node != Self::FREE
    }

    /// Of a circle around its shape: a round body's own, and a loose one for a box.
    pub fn outer_radius(&self) -> f32 {
        self.shape.radius + self.shape.half_box.element_sum()
    }

    /// Half its smaller side.
    pub fn size(&self) -> f32 {
        self.shape.half_size().min_element()
    }

    /// The greater of `so_far` and the square of how many of its own widths it moves in a second.
    #[inline]
    pub fn faster(so_far: f32, body: &Self) -> f32 {
        let own = body.velocity.length_squared() / (4.0 * body.size() * body.size());
        if own > so_far && body.is_enabled() {
            own
        } else {
            so_far
        }
    }

    /// Where it would be at `time`, with nothing in the way.
    #[inline(always)]
    pub fn position_at(&self, time: f32) -> Vec2 {
        let ahead = time - self.time;
        self.position + (self.velocity + self.free_acceleration() * (0.5 * ahead)) * ahead
    }

    /// What others press on is held up by them, so it is not expected to fall.
    pub fn free_acceleration(&self) -> Vec2 {
        if self.is_pressed() {
            Vec2::ZERO
        } else {
            self.acceleration
        }
    }

    pub fn member(&self, substep: &Substep) -> Member {
        (substep.member)(self.id)
    }

    pub fn agent<'a>(&self, substep: &Substep<'a>) -> Option<&'a Agent> {
        self.agent
            .map(|place| &substep.agents[place.get() as usize - 1])
    }

    /// Whether it is under its own power.
    pub fn is_driven(&self, substep: &Substep) -> bool {
        self.agent(substep)
            .is_some_and(|agent| agent.mover.motor.is_on)
    }

    pub fn mover(&self, substep: &Substep) -> Mover {
        let plain = || Mover {
            shape: self.shape,
            restitution: self.restitution,
            friction: self.member(substep).friction,
            ..default()
        };
        let mut mover = self.agent(substep).map_or_else(plain, |agent| agent.mover);
        if let Activity::Dashing { left, .. } = mover.character.activity
            && self.time + substep.elapsed > 0.0
            && left <= self.time + substep.elapsed
        {
            (mover.character.activity, mover.motor.drive) = (Activity::Free, Vec2::ZERO);
        }
        // A blow or a ledge earlier in the tick may have taken it off its ground.
        let rise = mover
            .character
            .frame
            .to_local(self.velocity)
            .dot(mover.character.up);
        mover.character.is_standing &= rise < 0.01 || self.time + substep.elapsed == 0.0;
        mover
    }

    pub fn report(&self, substep: &Substep, impact: Impact) {
        let time = impact.time + f64::from(substep.elapsed + self.time);
        substep.touches.add(
            self.member(substep).entity,
            self.id,
            Impact { time, ..impact },
        );
    }

    /// Adds to its touches, if it keeps them.
    pub fn with_touches<T>(
        &self,
        substep: &Substep,
        work: impl FnOnce(Option<&mut Vec<Contact>>) -> T,
    ) -> T {
        let touches = self.agent(substep).and_then(|agent| agent.touches.as_ref());
        work(
            touches
                .map(|touches| touches.lock().unwrap_or_else(PoisonError::into_inner))
                .as_deref_mut(),
        )
    }

    /// Notes that two bodies touch. `normal` is from this one toward the other.
    pub fn note_pair(&self, other: &Self, normal: Vec2, substep: &Substep) {
        for (own, other, normal) in [(self, other, -normal), (other, self, normal)] {
            own.with_touches(substep, |touches| {
                let Some(touches) = touches else { return };
                let (entity, velocity) = (Some(other.member(substep).entity), other.velocity);
                touches.push(Contact {
                    normal,
                    velocity,
                    entity,
                    centre: own.position,
                    grip: 1.0,
                    is_one_way: false,
                    is_followed: false,
                });
            });
        }
    }

    /// The blow that it is about to give `other`, toward which `normal` points.
    pub fn blow_on(&self, other: &Self, normal: Vec2, time: f32, substep: &Substep) -> BodyImpact {
        let speed = normal.dot(self.velocity - other.velocity);
        let toward = substep
            .arena
            .shortest(other.position - self.position)
            .clamp(-self.shape.half_box, self.shape.half_box);
        BodyImpact {
            ids: [self.id, other.id],
            centres: [self.position, other.position],
            point: self.position + toward + normal * self.shape.radius,
            normal,
            speed,
            time: substep.elapsed + time,
            is_fresh: speed > narrow_phase::settling_speed(self, other, substep.length),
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
            let is_clear = !self
                .agent(substep)
                .is_some_and(|agent| agent.mover.character.has_phases())
                && self.passes_clear(free.0, self.acceleration, ahead, substep);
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
        let (from, half_size) = (self.position, self.shape.half_size());
        substep.open.holds(from, to, acceleration, half_size, dt)
            || surroundings::passes_clear(substep.arena, from, to, acceleration, half_size, dt)
    }

    #[inline(never)]
    fn among_walls(&self, dt: f64, substep: &Substep) -> (Vec2, Vec2) {
        let trajectory =
            Trajectory::new(self.position, self.velocity, self.acceleration, self.drag);
        self.with_touches(substep, |touches| {
            let mut report = |impact| self.report(substep, impact);
            let sweep = Sweep::new(
                substep.arena,
                self.mover(substep),
                trajectory,
                (substep.elapsed + self.time).into(),
            );
            sweep
                .observed(&mut report, touches)
                .step(substep.integrator, dt)
        })
    }

    /// Moves by `shift` in the substep's first `duration` seconds, sliding along walls. Whatever a
    /// crowd asks for, it ends in none.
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
            character: self.leaning(substep),
            ..default()
        };
        let line = Trajectory::new(self.position, shift, Vec2::ZERO, 0.0);
        let mut sweep = Sweep::new(substep.arena, mover, line, substep.elapsed.into());
        sweep.probe.time_scale = duration.into();
        sweep.travel(1.0).position.as_vec2()
    }

    /// Its moves while it leans on others. It is then sunk a little into what it stands on, and
    /// must slip past the edge of a floor that is flush with that.
    pub fn leaning(&self, substep: &Substep) -> Character {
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
        (self.time, self.node) = (0.0, Self::FREE);
    }
}
