//! Putting a body on top of a one-way platform.
//!
//! Such a platform stops only a body that is wholly above it, so one that is put down a little too
//! low would fall through.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::arena::Arena;
use super::surfaces::Hull;
use super::surfaces::probe::Probe;
use super::{depenetration, sight};
use crate::sim::body::Shape;

/// The number of places on each side at which a body looks for headroom.
const SIDESTEPS: u32 = 32;

/// Lifts a body onto the highest one-way platform that is between its centre and its feet. Under a
/// low ceiling it also moves aside, by its own width and a cell at most.
pub fn lift_onto_platform(arena: &Arena, shape: &Shape, position: Vec2) -> Vec2 {
    let centre = position.as_dvec2();
    let hull = Hull::new(shape, centre);
    let mut highest = centre;
    Probe::new(arena, hull).around(centre, 0.0, |surface| {
        if !surface.wall.is_one_way || !surface.is_face() {
            return;
        }
        let normal = surface.normal_at(centre);
        let depth = -surface.distance(centre);
        let centre_to_feet = normal.abs().dot(hull.half_box) + hull.radius;
        let lifted = centre + DVec2::Y * depth / normal.y;
        if (4.0 * hull.slack..centre_to_feet).contains(&depth)
            && lifted.y > highest.y
            && surface.gap(lifted, &hull).is_some()
        {
            highest = lifted;
        }
    });
    if highest == centre {
        return position;
    }

    let step = (2.0 * shape.half_size().x + arena.cell.x) / SIDESTEPS as f32;
    let mut shifts =
        (0..=SIDESTEPS).flat_map(|steps| [step, -step].map(|step| Vec2::X * step * steps as f32));
    let has_room = |shift: &Vec2| {
        depenetration::is_free(arena, highest.as_vec2() + shift, shape)
            && sight::is_clear_of_fixed_walls(arena, [position, position + shift])
    };
    shifts
        .find(has_room)
        .map_or(position, |shift| highest.as_vec2() + shift)
}
