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
use crate::sim::motion::gravity::Gravity;
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::steering::patrol::Patrol;
use crate::sim::steering::seek::Seek;
use crate::sim::steering::wander::Wander;
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Bookkeeping, TickSet};

pub fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        enter
            .in_set(TickSet::Steer)
            .in_set(Bookkeeping(TickSet::Steer)),
    )
    .add_systems(
        FixedUpdate,
        leave
            .in_set(TickSet::Accelerate)
            .in_set(Bookkeeping(TickSet::Accelerate)),
    )
    .add_observer(give_legs);
}

/// Slower than this many px/s away from its ground, a body is still on it.
const RESTING: f32 = 0.01;

type Walks = (
    With<Gravity>,
    Or<(With<Wander>, With<Seek>, With<Patrol>)>,
    Without<Character>,
);

/// A weightless crowd has no use for legs, and is spared their memory.
fn give_legs(
    added: On<Add, (Gravity, Wander, Seek, Patrol)>,
    walkers: Query<(), Walks>,
    mut commands: Commands,
) {
    if walkers.contains(added.entity) {
        commands
            .entity(added.entity)
            .try_insert_if_new(Character::default());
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

fn enter(mut walkers: Query<Walker>) {
    for_each_body(Work::Moderate, &mut walkers, |mut body| {
        let (up, carried) = (-down(body.gravity), body.character.frame.velocity);
        *body.character = Character { up, ..default() };
        let has_legs = body
            .control
            .map_or(body.wanders || body.seeks || body.patrols, |control| {
                control.scheme != Scheme::Thrust
            });
        if !has_legs || up == Vec2::ZERO {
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
        *body.character = Character {
            up,
            frame,
            min_ground: Some(min_ground(body.control)),
            is_standing: standing.is_some(),
            ..default()
        };
        if frame != GroundFrame::default() {
            let local = frame.to_local(body.velocity.0);
            body.velocity.0 = if local.dot(up).abs() < RESTING {
                sideways(local, up)
            } else {
                local
            };
        }
    });
}

fn leave(mut walkers: Query<(&mut Character, &mut Velocity)>) {
    for_each_body(
        Work::Moderate,
        &mut walkers,
        |(mut character, mut velocity)| {
            // A jump goes straight up from any slope.
            if velocity.0.dot(character.up) > RESTING {
                (character.is_standing, character.frame.tilt) = (false, Vec2::X);
            }
            if character.frame != GroundFrame::default() {
                velocity.0 = character.frame.to_world(velocity.0);
            }
        },
    );
}
