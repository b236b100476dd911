//! Sorts what the solvers saw a body touch into ground, wall and ceiling.

use bevy::prelude::*;

use crate::sim::body::contacts::MIN_GROUND;
use crate::sim::body::{Contact, ContactLog, Contacts, Shape};
use crate::sim::character::control::Control;
use crate::sim::collision::sweep::{Mover, Sweep};
use crate::sim::motion::gravity::Gravity;
use crate::sim::motion::gravity::down;
use crate::sim::motion::{Heading, Position, StepStart, Trajectory, Velocity};
use crate::sim::params::RegisterBehaviour;
use crate::sim::terrain::{Arena, one_way};
use crate::sim::tick::TickSet;
use crate::sim::tick::parallel::{Work, for_each_body};

pub fn plugin(app: &mut App) {
    app.add_tick_system(
        TickSet::Animate,
        "footing",
        "Sorts contacts into ground, wall and ceiling.",
        sort_contacts,
    );
}

pub fn min_ground(control: Option<&Control>) -> f32 {
    control.map_or(MIN_GROUND, |control| {
        Heading::new(control.max_slope).direction().x
    })
}

fn sort_contacts(
    mut bodies: Query<(
        &ContactLog,
        &mut Contacts,
        Option<&Gravity>,
        Option<&Control>,
    )>,
) {
    for_each_body(
        Work::Moderate,
        &mut bodies,
        |(touches, mut contacts, gravity, control)| {
            contacts.set_if_neq(sorted(&touches.0, -down(gravity), min_ground(control)));
        },
    );
}

fn sorted(touches: &[Contact], up: Vec2, min_ground: f32) -> Contacts {
    let mut contacts = Contacts {
        falls: up != Vec2::ZERO,
        ..default()
    };
    for &touch in touches {
        let rise = touch.normal.dot(up);
        // Two steep slopes hold a body up between them.
        let other_bank = contacts.wall.filter(|wall| {
            rise > 0.0
                && wall.normal.dot(up) > 0.0
                && up.perp_dot(wall.normal) * up.perp_dot(touch.normal) < 0.0
        });
        if rise >= min_ground - 1e-6 {
            // The latest counts, unless the feet are keeping to another.
            contacts.ground = contacts
                .ground
                .filter(|ground| ground.is_followed && !touch.is_followed)
                .or(Some(touch));
        } else if rise <= -MIN_GROUND {
            contacts.ceiling = Some(touch);
        } else if other_bank.is_some() {
            contacts.ground = contacts.ground.or(Some(Contact {
                normal: up,
                ..touch
            }));
        } else {
            contacts.wall = Some(touch);
        }
    }
    contacts
}

/// Where a body that is put down at `position` stands. One that falls goes on top of a one-way platform
/// that it overlaps, if its centre is above that.
pub fn standing_place(
    arena: &Arena,
    shape: &Shape,
    gravity: Option<&Gravity>,
    position: Vec2,
) -> Vec2 {
    if arena.has_shapes() && down(gravity).y < 0.0 {
        one_way::lift_onto_platform(arena, shape, position)
    } else {
        position
    }
}

pub fn lift_onto_one_way(body: &mut EntityWorldMut, arena: &Arena) {
    if let Ok((mut position, mut start, shape, gravity)) =
        body.get_components_mut::<(&mut Position, &mut StepStart, &Shape, Option<&Gravity>)>()
    {
        let place = standing_place(arena, shape, gravity, position.0);
        start.position += place - position.0;
        position.0 = place;
    }
}

/// Settles a body that has just been spawned or respawned.
pub fn put_down(body: &mut EntityWorldMut, arena: &Arena) {
    if arena.has_shapes() {
        lift_onto_one_way(body, arena);
    }
    find_first_contacts(body, arena);
}

/// Gives a new body the contacts that it has with the terrain, so that it can jump on its first tick.
fn find_first_contacts(body: &mut EntityWorldMut, arena: &Arena) {
    let Ok((position, velocity, &shape, gravity, control, mut contacts)) = body
        .get_components_mut::<(
            &Position,
            &Velocity,
            &Shape,
            Option<&Gravity>,
            Option<&Control>,
            &mut Contacts,
        )>()
    else {
        return;
    };
    let mut touches = Vec::new();
    let sweep = Sweep::new(
        arena,
        Mover { shape, ..default() },
        Trajectory::new(position.0, velocity.0, Vec2::ZERO, 0.0),
        0.0,
    );
    sweep.observed(&mut |_| {}, Some(&mut touches)).travel(0.0);
    *contacts = sorted(&touches, -down(gravity), min_ground(control));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::collision::Solid;
    use crate::sim::simulation::testing::Rig;
    use crate::sim::terrain::Edges;

    #[test]
    fn the_floor_and_a_crate_are_ground_and_a_weightless_body_has_none() {
        let mut rig = Rig::whole(Edges::Bounce);
        let at = |x: f32, y: f32| (Position(Vec2::new(x, y)), Contacts::default());
        let falls = (
            Gravity::default(),
            Solid::new(1.0),
            Shape::upright_box(Vec2::splat(16.0)),
        );
        let bodies = [
            rig.spawn((at(100.0, 8.0), falls)),
            rig.spawn((at(100.0, 24.0), falls)),
            rig.spawn((at(200.0, 700.0), falls)),
            rig.spawn(at(300.0, 8.0)),
        ];
        rig.step(30);
        let found = bodies
            .map(|body| rig.get::<Contacts>(body))
            .map(|own| (own.is_grounded(), own.is_airborne()));
        assert_eq!(
            found,
            [(true, false), (true, false), (false, true), (false, false)]
        );
    }
}
