//! Lets steering pretend that the ground is level and still.
//!
//! Before [`TickSet::Steer`], a walker's velocity is put into the frame of its ground, and
//! afterwards it is put back. So no behaviour has to know about slopes or moving platforms.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::footing::min_ground;
use crate::sim::body::{Character, Contacts, GroundFrame};
use crate::sim::character::control::{Control, Scheme};
use crate::sim::motion::Velocity;
use crate::sim::motion::gravity::{Gravity, down, sideways};
use crate::sim::steering::{Patrol, Seek, Wander};
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{TickSet, add_bookkeeping};

pub fn plugin(app: &mut App) {
    add_bookkeeping(app, TickSet::Steer, enter_frames);
    add_bookkeeping(app, TickSet::Accelerate, leave_frames);
    app.add_observer(add_character);
}

/// Slower than this many px/s away from its ground, a body is still on it.
const RESTING: f32 = 0.01;

type Walks = (
    With<Gravity>,
    Or<(With<Wander>, With<Seek>, With<Patrol>)>,
    Without<Character>,
);

/// Only a walker that falls needs a [`Character`], so a weightless crowd is spared the memory.
fn add_character(
    added: On<Add, (Gravity, Wander, Seek, Patrol)>,
    walkers: Query<(), Walks>,
    mut commands: Commands,
) {
    if walkers.contains(added.entity) {
        let mut body = commands.entity(added.entity);
        body.try_insert_if_new(Character::default());
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Walker {
    character: &'static mut Character,
    velocity: &'static mut Velocity,
    contacts: &'static Contacts,
    gravity: Option<&'static Gravity>,
    control: Option<&'static Control>,
    wanders: Has<Wander>,
    seeks: Has<Seek>,
    patrols: Has<Patrol>,
}

fn enter_frames(mut walkers: Query<Walker>) {
    for_each_body(Work::Moderate, &mut walkers, |mut body| {
        let up = -down(body.gravity);
        let carried = body.character.frame.velocity;
        *body.character = Character { up, ..default() };
        let walks = match body.control {
            Some(control) => control.scheme != Scheme::Thrust,
            None => body.wanders || body.seeks || body.patrols,
        };
        if !walks || up == Vec2::ZERO {
            return;
        }
        let ground = body.contacts.ground();
        let standing = ground.filter(|ground| {
            ground.is_followed && ground.normal.dot(body.velocity.0 - ground.velocity) < RESTING
        });
        // A ball underfoot rolls away rather than carrying it.
        let carrier =
            ground.filter(|ground| ground.entity.is_none() || ground.normal.dot(up) > 0.99);
        let velocity = carrier.map_or(sideways(carried, up), |ground| ground.velocity);
        let frame = GroundFrame::new(up, standing.map_or(up, |ground| ground.normal), velocity);
        body.character.frame = frame;
        body.character.min_ground = Some(min_ground(body.control));
        body.character.is_standing = standing.is_some();
        if frame != GroundFrame::default() {
            body.velocity.0 = frame.to_local(body.velocity.0);
            if body.velocity.0.dot(up).abs() < RESTING {
                body.velocity.0 = sideways(body.velocity.0, up);
            }
        }
    });
}

fn leave_frames(mut walkers: Query<(&mut Character, &mut Velocity)>) {
    for_each_body(Work::Moderate, &mut walkers, |body| {
        let (mut character, mut velocity) = body;
        // A jump goes straight up from any slope.
        if velocity.0.dot(character.up) > RESTING {
            character.is_standing = false;
            character.frame.tilt = Vec2::X;
        }
        if character.frame != GroundFrame::default() {
            velocity.0 = character.frame.to_world(velocity.0);
        }
    });
}
