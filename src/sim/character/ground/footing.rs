//! Sorts what the solvers saw a body touch into ground, wall and ceiling.

use bevy::prelude::*;

use crate::sim::body::contacts::MIN_GROUND;
use crate::sim::body::{Contact, ContactLog, Contacts, Shape};
use crate::sim::character::control::Control;
use crate::sim::collision::sweep::{Mover, Sweep};
use crate::sim::motion::gravity::down;
use crate::sim::motion::{Gravity, Heading, Position, StepStart, Trajectory, Velocity};
use crate::sim::params::RegisterBehaviour;
use crate::sim::terrain::{Arena, one_way};
use crate::sim::tick::TickSet;
use crate::sim::tick::parallel::{Work, for_each_body};

pub fn plugin(app: &mut App) {
    let help = "Sorts contacts into ground, wall and ceiling.";
    app.add_tick_system(TickSet::Animate, "footing", help, sort_contacts);
}

/// The cosine of the steepest slope that counts as ground for this body.
pub fn min_ground(control: Option<&Control>) -> f32 {
    match control {
        Some(control) => Heading::new(control.max_slope).direction().x,
        None => MIN_GROUND,
    }
}

type Footing<'a> = (&'a mut Contacts, Option<&'a Gravity>, Option<&'a Control>);

fn sort_contacts(mut bodies: Query<(&ContactLog, Footing)>) {
    for_each_body(Work::Moderate, &mut bodies, |(log, footing)| {
        let (mut contacts, gravity, control) = footing;
        contacts.set_if_neq(sorted(&log.0, -down(gravity), min_ground(control)));
    });
}

fn sorted(log: &[Contact], up: Vec2, min_ground: f32) -> Contacts {
    let mut contacts = Contacts {
        falls: up != Vec2::ZERO,
        ..default()
    };
    for &contact in log {
        let rise = contact.normal.dot(up);
        let is_opposite_slope = |wall: Contact| {
            let faces_it = up.perp_dot(wall.normal) * up.perp_dot(contact.normal) < 0.0;
            faces_it && rise > 0.0 && wall.normal.dot(up) > 0.0
        };
        if rise >= min_ground - 1e-6 {
            // The latest ground counts, unless the feet are following an earlier one.
            if contact.is_followed || !contacts.ground.is_some_and(|ground| ground.is_followed) {
                contacts.ground = Some(contact);
            }
        } else if rise <= -MIN_GROUND {
            contacts.ceiling = Some(contact);
        } else if contacts.wall.is_some_and(is_opposite_slope) {
            // Two steep slopes hold a body up between them.
            contacts.ground.get_or_insert(Contact {
                normal: up,
                ..contact
            });
        } else {
            contacts.wall = Some(contact);
        }
    }
    contacts
}

/// Where a body that is put down at `position` stands. A body that falls goes on top of a one-way
/// platform that it overlaps, if its centre is above that.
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

/// Gives a new body its contacts with the terrain, so that it can jump on its first tick.
fn find_first_contacts(body: &mut EntityWorldMut, arena: &Arena) {
    let parts = body.get_components_mut::<(&Position, &Velocity, &Shape, Footing)>();
    let Ok((position, velocity, &shape, (mut contacts, gravity, control))) = parts else {
        return;
    };
    let mut log = Vec::new();
    let trajectory = Trajectory::new(position.0, velocity.0, Vec2::ZERO, 0.0);
    let sweep = Sweep::new(arena, Mover { shape, ..default() }, trajectory, 0.0);
    sweep.observed(&mut |_| {}, Some(&mut log)).travel(0.0);
    *contacts = sorted(&log, -down(gravity), min_ground(control));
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
        let square = Shape::upright_box(Vec2::splat(16.0));
        let falls = (Gravity::default(), Solid::new(1.0), square);
        let bodies = [
            rig.spawn((at(100.0, 8.0), falls)),
            rig.spawn((at(100.0, 24.0), falls)),
            rig.spawn((at(200.0, 700.0), falls)),
            rig.spawn(at(300.0, 8.0)),
        ];
        rig.step(30);
        let contacts = bodies.map(|body| rig.get::<Contacts>(body));
        assert_eq!(
            contacts.map(|own| own.is_grounded()),
            [true, true, false, false]
        );
        assert_eq!(
            contacts.map(|own| own.is_airborne()),
            [false, false, true, false]
        );
    }
}
