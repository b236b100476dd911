//! Turns wanderers away from the walls that they have met in this tick.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::{Wander, WanderMode, WanderState};
use crate::sim::body::contacts::MIN_GROUND;
use crate::sim::body::{Character, GroundFrame, Motor, Shape};
use crate::sim::collision::WallImpacts;
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Gravity, Position, StepStart, Velocity};
use crate::sim::params::RegisterBehaviour;
use crate::sim::terrain::{Arena, corridor};
use crate::sim::tick::TickSet;

pub fn plugin(app: &mut App) {
    let help = "Turns wanderers away from the walls they met.";
    app.add_tick_system(TickSet::Collide, "turn", help, turn_from_walls);
}

/// Pixels. A step shorter than this has only wedged the body against a corner, and is taken back.
const WEDGED: f32 = 0.001;

#[derive(QueryData)]
#[query_data(mutable)]
struct Turning {
    wander: &'static Wander,
    state: &'static mut WanderState,
    velocity: &'static mut Velocity,
    position: &'static mut Position,
    start: &'static StepStart,
    shape: &'static Shape,
    character: Option<&'static Character>,
    motor: Option<&'static Motor>,
    gravity: Option<&'static Gravity>,
}

fn turn_from_walls(
    mut bodies: Query<Turning>,
    mut impacts: ResMut<WallImpacts>,
    arena: Res<Arena>,
) {
    for impact in impacts.in_order() {
        let Ok(mut body) = bodies.get_mut(impact.contact.body) else {
            continue;
        };
        let normal = impact.contact.normal;
        let down = down(body.gravity);
        let bearing = body.wander.bearing(&body.state);
        let is_leaving = sideways(bearing, down).dot(normal) >= 0.0;
        let is_floor = normal.dot(down) < -MIN_GROUND;
        if is_leaving || is_floor || body.motor.is_some_and(|motor| motor.is_claimed) {
            continue;
        }
        body.state.direction = if let Some(way) = follow_corridor(&mut body, &arena, bearing) {
            way * bearing.length()
        } else if body.state.hit_wall && !impact.is_fresh {
            // Two walls with no step between them hem the body in, so it tries along this one.
            normal.perp() * bearing.length().copysign(bearing.dot(normal.perp()) + 0.0)
        } else if body.wander.mode == WanderMode::Cardinal {
            -bearing
        } else {
            bearing.reflect(normal)
        };
        body.state.hit_wall = !impact.is_fresh;
        let walk = sideways(body.wander.bearing(&body.state) * body.wander.speed, down);
        body.state.own_velocity = walk;
        let frame = body
            .character
            .map_or_else(GroundFrame::default, |own| own.frame);
        let fall = down * frame.to_local(body.velocity.0).dot(down);
        body.velocity.0 = frame.to_world(walk + fall);
    }
}

/// The direction to go on in, for a body that fills its corridor and is free to take a bend.
fn follow_corridor(body: &mut TurningItem, arena: &Arena, bearing: Vec2) -> Option<Vec2> {
    if down(body.gravity) != Vec2::ZERO || body.wander.mode == WanderMode::Cardinal {
        return None;
    }
    let way = corridor::open_direction(arena, body.position.0, body.shape.half_size(), bearing)?;
    if body.position.0.distance(body.start.position) < WEDGED {
        body.position.0 = body.start.position;
    }
    Some(way)
}
