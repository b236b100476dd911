//! Moves bodies out of an overlap that bears no load, such as those of a heap that has just been spawned.

use bevy::prelude::*;

use super::narrow_phase;
use super::solver_body::{SolverBody, Substep};

/// Pixels of overlap that are not worth removing.
pub const SLOP: f32 = 0.02;
/// A body is moved out of this many others in a substep. In a crammed arena it overlaps hundreds.
const MOST_PARTINGS: u8 = 8;
/// The share of an overlap that bears no load that one substep removes.
const PARTING: f32 = 0.25;

/// Moves two bodies part of the way out of each other, and leaves their velocities alone.
/// `partings` counts how often each body has been moved. Tells whether these were.
pub fn depenetrate(
    bodies: &mut [SolverBody],
    pair: [u32; 2],
    partings: &mut [u8],
    substep: &Substep,
) -> bool {
    let [a, b] = pair.map(|body_index| body_index as usize);
    if partings[a].max(partings[b]) >= MOST_PARTINGS {
        return false;
    }
    let [first, second] = bodies
        .get_disjoint_mut([a, b])
        .expect("a pair is two bodies");
    let contact = narrow_phase::between(
        first,
        second,
        substep.arena.shortest(second.position - first.position),
    );
    if contact.gap < -SLOP {
        // A heavy body that has steered into a light one backs out as if they weighed the same.
        let is_inelastic = narrow_phase::restitution(first, second) < 1.0;
        let [first_share, second_share] =
            [(&*first, &*second), (&*second, &*first)].map(|(own, other)| {
                let is_driven = is_inelastic && own.is_driven(substep);
                if is_driven {
                    own.inverse_mass.max(other.inverse_mass)
                } else {
                    own.inverse_mass
                }
            });
        let shift = contact.normal * (PARTING * -contact.gap / (first_share + second_share));
        partings[a] += 1;
        partings[b] += 1;
        let before = [first.position, second.position];
        first.slide(-shift * first_share, 0.0, substep);
        second.slide(shift * second_share, 0.0, substep);
        if !is_inelastic {
            pay_for_lift([first, second], before);
        }
    }
    contact.gap < -SLOP
}

/// Parting two bodies on a floor lifts them. Their speed pays for that, or an elastic crowd would heat up.
fn pay_for_lift(bodies: [&mut SolverBody; 2], before: [Vec2; 2]) {
    let (mut lift, mut motion) = (0.0, 0.0);
    for (body, before) in bodies.iter().zip(before) {
        lift += body.acceleration.dot(before - body.position) / body.inverse_mass;
        motion += 0.5 * body.velocity.length_squared() / body.inverse_mass;
    }
    if lift > 0.0 {
        let kept = (1.0 - lift / motion).max(0.0).sqrt();
        bodies.into_iter().for_each(|body| body.velocity *= kept);
    }
}
