//! A solid body as the solver holds it during a tick.

use bevy::prelude::*;

use crate::sim::arena::Arena;
use crate::sim::body::BodyId;
use crate::sim::flight::{self, Flight, Integrator};
use crate::sim::walls::sweep::{self, Impact, Material};
use crate::sim::walls::{self, Touches};

/// From this many bodies or pairs on, a pass over them is shared between threads. Waking a thread
/// and moving the bodies to its cache can cost as much as a pass over ten thousand.
pub const WORTH_SHARING: usize = 20_000;

/// What a solid body seldom needs, kept out of its [`Mover`].
#[derive(Clone, Copy)]
pub struct Member {
    pub id: BodyId,
    pub entity: Entity,
    /// Its place in query order.
    pub gathered: u32,
}

/// One slice of a tick.
pub struct Round<'a> {
    pub arena: &'a Arena,
    pub integrator: Integrator,
    pub touches: &'a Touches,
    /// In order of id.
    pub members: &'a [Member],
    /// Seconds of the tick that earlier rounds covered.
    pub elapsed: f32,
    pub length: f32,
}

/// It fills exactly one cache line, because pairs reach for their bodies all over memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Mover {
    pub position: Vec2,
    pub velocity: Vec2,
    pub acceleration: Vec2,
    pub material: Material,
    pub drag: f32,
    /// One over the mass.
    pub lightness: f32,
    /// The moment in the round that `position` and `velocity` belong to.
    pub time: f32,
    /// Its place in the pressure solver, or `FREE` if it leans on nobody.
    pub node: u32,
    pub id: BodyId,
}

const _: () = assert!(size_of::<Mover>() == 64);

impl Mover {
    pub const FREE: u32 = u32::MAX;

    pub fn is_pressed(&self) -> bool {
        self.node != Self::FREE
    }

    /// Of a circle around its shape: a round body's own, and a loose one for a box.
    pub fn outer_radius(&self) -> f32 {
        self.material.shape.radius + self.material.shape.half_box.element_sum()
    }

    /// Half its smaller side.
    pub fn size(&self) -> f32 {
        self.material.shape.half_size().min_element()
    }

    /// The greater of `so_far` and the square of how many of its own widths it moves in a second.
    #[inline]
    pub fn faster(so_far: f32, body: &Self) -> f32 {
        let own = body.velocity.length_squared() / (4.0 * body.size() * body.size());
        if own > so_far { own } else { so_far }
    }

    /// Where it would be at `time`, with nothing in the way.
    pub fn position_at(&self, time: f32) -> Vec2 {
        let ahead = time - self.time;
        self.position + (self.velocity + self.free_acceleration() * (0.5 * ahead)) * ahead
    }

    /// What others press on is held up by them, so it is not expected to fall.
    pub fn free_acceleration(&self) -> Vec2 {
        if self.is_pressed() { Vec2::ZERO } else { self.acceleration }
    }

    pub fn report(&self, round: &Round, impact: Impact) {
        let time = impact.time + f64::from(round.elapsed + self.time);
        let member = round.members[round.members.partition_point(|member| member.id < self.id)];
        round.touches.add(member.entity, self.id, Impact { time, ..impact });
    }

    /// Flies to the moment `time`, bouncing off walls exactly as a body that is not solid does.
    #[inline(always)]
    pub fn fly_to(&mut self, time: f32, round: &Round) {
        let ahead = time - self.time;
        if ahead > 0.0 {
            let free = flight::unhindered(
                self.position,
                self.velocity,
                self.acceleration,
                self.drag,
                round.integrator,
                ahead,
            );
            let is_clear = walls::passes_clear(
                round.arena,
                self.position,
                free.0,
                self.acceleration,
                self.material.shape.half_size(),
                ahead,
            );
            (self.position, self.velocity) =
                if is_clear { free } else { self.among_walls(ahead.into(), round) };
            self.time = time;
        }
    }

    #[inline(never)]
    fn among_walls(&self, dt: f64, round: &Round) -> (Vec2, Vec2) {
        let fly = |flight| {
            sweep::travel(round.arena, &self.material, flight, dt, &mut |impact| self.report(round, impact))
        };
        Flight::new(self.position, self.velocity, self.acceleration, self.drag)
            .step(round.integrator, dt, fly)
            .rounded()
    }

    /// Moves by `shift`, sliding along walls. Whatever a crowd asks for, it ends in none.
    #[inline(always)]
    pub fn slide(&mut self, shift: Vec2, arena: &Arena) {
        let (shape, wanted) = (self.material.shape, self.position + shift);
        if walls::passes_clear(arena, self.position, wanted, Vec2::ZERO, shape.half_size(), 0.0) {
            self.position = wanted;
        } else {
            let line = Flight::new(self.position, shift, Vec2::ZERO, 0.0);
            self.position = sweep::travel(arena, &Material::new(shape, None, None), line, 1.0, &mut |_| {})
                .position
                .as_vec2();
        }
    }

    #[inline]
    pub fn finish_round(&mut self, round: &Round) {
        self.fly_to(round.length, round);
        (self.time, self.node) = (0.0, Self::FREE);
    }
}
