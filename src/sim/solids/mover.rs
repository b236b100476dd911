//! A solid body as the solver holds it during a tick.

use bevy::prelude::*;

use crate::sim::arena::Arena;
use crate::sim::body::BodyId;
use crate::sim::flight::{self, Flight, Integrator};
use crate::sim::walls::sweep::{self, Impact, Material};
use crate::sim::walls::{self, Touches};

/// From this many bodies or pairs on, a pass over them is shared between threads.
pub const WORTH_SHARING: usize = 6_000;

/// One slice of a tick.
pub struct Round<'a> {
    pub arena: &'a Arena,
    pub integrator: Integrator,
    pub touches: &'a Touches,
    /// Seconds of the tick that earlier rounds covered.
    pub elapsed: f32,
    pub length: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Mover {
    pub position: Vec2,
    pub velocity: Vec2,
    pub acceleration: Vec2,
    pub material: Material,
    pub drag: f32,
    /// Of the circle around its shape.
    pub outer_radius: f32,
    /// One over the mass.
    pub lightness: f32,
    /// The moment in the round that `position` and `velocity` belong to.
    pub time: f32,
    /// Its place in the pressure solver, or `FREE` if it leans on nobody.
    pub node: u32,
    /// How often it has been moved out of another body in this round.
    pub partings: u8,
    pub id: BodyId,
    pub entity: Entity,
    /// Its place in query order.
    pub gathered: u32,
}

impl Mover {
    pub const FREE: u32 = u32::MAX;

    pub fn is_pressed(&self) -> bool {
        self.node != Self::FREE
    }

    /// Half its smaller side.
    pub fn size(&self) -> f32 {
        self.material.shape.half_size().min_element()
    }

    pub fn widths_a_second_squared(&self) -> f32 {
        self.velocity.length_squared() / (4.0 * self.size() * self.size())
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
        round.touches.add(self.entity, self.id, Impact { time, ..impact });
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
        (self.time, self.node, self.partings) = (0.0, Self::FREE, 0);
    }
}
