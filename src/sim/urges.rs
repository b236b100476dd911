//! Blends flocking, fear and wall avoidance into one turn.

use bevy::prelude::*;

use super::body::{Position, Velocity};
use super::flee::Flee;
use super::flock::Flock;
use super::gravity::Gravity;
use super::parallel::each_body_sharing_from;
use super::shape::Shape;
use super::stage::Stage;
use super::steering::{down, sideways};
use super::tick::Clock;
use super::wander::Wander;

/// This tick's pulls on a body. A length of 1 is an ordinary urge.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Urges {
    pub separation: Vec2,
    pub alignment: Vec2,
    pub cohesion: Vec2,
    pub flee: Vec2,
    pub walls: Vec2,
    /// From 0, calm, to 1, in full flight.
    pub fear: f32,
    pub flee_speed: f32,
}

impl Urges {
    /// The speed of a body that would otherwise go at `calm`.
    pub fn hurried(&self, calm: f32) -> f32 {
        calm + (self.flee_speed - calm) * self.fear
    }

    fn total(&self) -> Vec2 {
        self.separation + self.alignment + self.cohesion + self.flee + self.walls
    }
}

/// Radians a second that an urge of length 1 turns a body, from the side.
const AGILITY: f32 = 4.0;
/// Pixels beyond its own edge at which a body notices a wall.
const WHISKER: f32 = 20.0;
/// Per second: how fast a body with no pace of its own stops once the threat has gone.
const CALMING: f32 = 4.0;

type Urged = Or<(With<Flock>, With<Flee>)>;

pub fn clear(mut bodies: Query<&mut Urges>) {
    bodies.iter_mut().for_each(|mut urges| *urges = Urges::default());
}

pub fn avoid_walls(mut bodies: Query<(&Position, &Shape, &mut Urges), Urged>, stage: Res<Stage>) {
    let arena = &stage.arena;
    each_body_sharing_from(4_000, &mut bodies, |(position, shape, mut urges)| {
        let reach = shape.half_size() + WHISKER;
        if arena.is_clear(position.0 - reach, position.0 + reach) {
            return;
        }
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let whisker = position.0 + side * reach;
            if !arena.is_clear(whisker, whisker) {
                urges.walls -= side * 1.5;
            }
        }
    });
}

type Blended =
    (&'static Urges, Option<&'static mut Wander>, &'static mut Velocity, Has<Flee>, Option<&'static Gravity>);

pub fn blend(mut bodies: Query<Blended, Urged>, clock: Res<Clock>) {
    let dt = clock.dt;
    each_body_sharing_from(4_000, &mut bodies, |(urges, wander, mut velocity, flees, gravity)| {
        if let Some(mut wander) = wander {
            wander.course = turned(wander.course, urges.total(), dt);
            return;
        }
        // With no course to bend, the velocity itself is bent.
        let down = down(gravity);
        let own = sideways(velocity.0, down);
        let calm = if flees { own.length() / (1.0 + CALMING * dt) } else { own.length() };
        let direction = turned(own.normalize_or(urges.flee.normalize_or_zero()), urges.total(), dt);
        let speed = urges.hurried(if calm < 0.5 { 0.0 } else { calm });
        velocity.0 += sideways(direction * speed, down) - own;
    });
}

/// Turns `course` toward `urge`, keeping its length and never turning past it.
fn turned(course: Vec2, urge: Vec2, dt: f32) -> Vec2 {
    let (Some(facing), Some(wanted)) = (course.try_normalize(), urge.try_normalize()) else {
        return course;
    };
    let (sine, cosine) = (facing.perp_dot(wanted), facing.dot(wanted));
    // An urge from behind turns as hard as one from the side, or a body could walk straight at a threat.
    let leverage = if cosine < 0.0 { sine.signum() } else { sine };
    let turn = leverage * (AGILITY * urge.length() * dt).min(1.0);
    (facing + facing.perp() * turn).normalize() * course.length()
}
