//! Blends flocking, fear and wall avoidance into one turn, as a weighted sum.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::flee::Flee;
use super::flock::Flock;
use super::forces::SteeringForces;
use super::wander::{Wander, WanderState};
use crate::sim::body::{BodyId, Motor, Shape};
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Gravity, Position, Velocity};
use crate::sim::params::{RegisterBehaviour, RegisterState};
use crate::sim::terrain::{Arena, normals_near};
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_state::<SteeringForces>();
    let help = "Adds up flocking, fear and wall avoidance.";
    app.add_tick_system(TickSet::Steer, "blend", help, (avoid_walls, blend).chain());
}

/// Radians a second that a force of length 1 turns a body, from the side.
const AGILITY: f32 = 4.0;
/// Pixels beyond its own edge at which a body notices a wall.
const WHISKER: f32 = 20.0;
/// Per second: how fast a body with no speed of its own stops once the threat has gone.
const CALMING: f32 = 4.0;

type FlocksOrFlees = Or<(With<Flock>, With<Flee>)>;

fn avoid_walls(
    mut bodies: Query<(&Position, &Shape, &mut SteeringForces), FlocksOrFlees>,
    arena: Res<Arena>,
) {
    for_each_body(Work::Heavy, &mut bodies, |(position, shape, mut forces)| {
        let reach = shape.half_size() + WHISKER;
        if arena.is_clear(position.0 - reach, position.0 + reach) {
            return;
        }
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let whisker = position.0 + side * reach;
            let feels_shaped_wall = || {
                arena.has_shapes()
                    && arena.touches_shaped_wall(whisker.min(position.0), whisker.max(position.0))
            };
            if !arena.is_clear(whisker, whisker) || feels_shaped_wall() {
                forces.walls -= side * 1.5;
            }
        }
    });
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Blended {
    forces: &'static SteeringForces,
    id: &'static BodyId,
    position: &'static Position,
    shape: &'static Shape,
    motor: Option<&'static mut Motor>,
    velocity: &'static mut Velocity,
    wander_state: Option<&'static mut WanderState>,
    wanders: Has<Wander>,
    flees: Has<Flee>,
    gravity: Option<&'static Gravity>,
}

fn blend(mut bodies: Query<Blended, FlocksOrFlees>, arena: Res<Arena>, clock: Res<Clock>) {
    let dt = clock.dt;
    for_each_body(Work::Heavy, &mut bodies, |mut body| {
        let forces = body.forces;
        if let Some(motor) = &mut body.motor {
            motor.is_on |= forces.fear > 0.0;
        }
        if body.wanders
            && let Some(state) = &mut body.wander_state
        {
            state.direction = turned(state.direction, forces.total(), dt);
            return;
        }
        // With no direction of its own to bend, the velocity itself is bent.
        let down = down(body.gravity);
        let own = sideways(body.velocity.0, down);
        let mut calm = own.length();
        if body.flees {
            calm /= 1.0 + CALMING * dt;
        }
        let facing = own.normalize_or(forces.flee.normalize_or_zero());
        let mut direction = turned(facing, forces.total(), dt);
        if forces.fear > 0.0 {
            direction = along_walls(&body, &arena, direction);
        }
        let speed = forces.speed(if calm < 0.5 { 0.0 } else { calm });
        body.velocity.0 += sideways(direction * speed, down) - own;
    });
}

/// If `direction` would take a frightened body into a wall, it runs along the wall instead, unless
/// that leads toward the threat.
fn along_walls(body: &BlendedItem, arena: &Arena, direction: Vec2) -> Vec2 {
    let normals = normals_near(arena, body.shape, body.position.0, 0.0);
    let is_open = |way: &Vec2| normals.iter().all(|normal| normal.dot(*way) > -1e-4);
    if is_open(&direction) {
        return direction;
    }
    // With the threat square behind it, its id picks the side.
    let is_even = body.id.0.is_multiple_of(2);
    let side = if is_even { 1.0 } else { -1.0 };
    let ways = normals
        .iter()
        .flat_map(|normal| [normal.perp() * side, -normal.perp() * side]);
    ways.filter(is_open)
        .find(|way| way.dot(body.forces.flee) > -1e-4)
        .unwrap_or(direction)
}

/// Turns `direction` toward `force`, keeping its length and never turning past it.
fn turned(direction: Vec2, force: Vec2, dt: f32) -> Vec2 {
    let facing = direction.normalize_or_zero();
    let wanted = force.normalize_or_zero();
    if facing == Vec2::ZERO || wanted == Vec2::ZERO {
        return direction;
    }
    let sine = facing.perp_dot(wanted);
    let cosine = facing.dot(wanted);
    // A force from behind turns as hard as one from the side, or a body could walk at a threat.
    let leverage = if cosine < 0.0 { sine.signum() } else { sine };
    let turn = leverage * (AGILITY * force.length() * dt).min(1.0);
    (facing + facing.perp() * turn).normalize() * direction.length()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

    #[test]
    fn a_huge_force_turns_a_body_by_half_a_right_angle_at_most() {
        let direction = turned(Vec2::X * 2.0, Vec2::Y * 1e6, 0.01);
        assert_near(direction, 2.0_f32.sqrt(), 2.0_f32.sqrt(), 1e-5);
    }

    #[test]
    fn a_flocker_turns_away_from_a_wall_before_it_touches() {
        let mut rig = Rig::whole(Edges::Bounce);
        let body = rig.spawn((
            Flock::default(),
            Position(Vec2::new(300.0, 40.0)),
            Velocity(Vec2::new(50.0, -30.0)),
        ));
        for _ in 0..120 {
            rig.step(1);
            assert!(rig.get::<Position>(body).0.y > 15.0);
        }
    }
}
