//! Moves bodies out of an overlap that bears no load, such as those of a heap that has just been
//! spawned.

use bevy::prelude::*;

use super::narrow_phase;
use super::solver_body::{SolverBody, Substep};

/// An overlap of up to this many pixels is not worth removing.
pub const SLOP: f32 = 0.02;
/// A body is moved out of this many others in a substep. In a crammed arena it overlaps hundreds.
const MOST_MOVES: u8 = 8;
/// One substep removes this share of an overlap that bears no load.
const SHARE_REMOVED: f32 = 0.25;

/// Moves two bodies part of the way out of each other, and tells whether it did. `moves` counts how
/// often each body has been moved in this substep.
pub fn depenetrate(
    bodies: &mut [SolverBody],
    pair: [u32; 2],
    moves: &mut [u8],
    substep: &Substep,
) -> bool {
    let [a, b] = pair.map(|body_index| body_index as usize);
    if moves[a].max(moves[b]) >= MOST_MOVES {
        return false;
    }
    let Ok([first, second]) = bodies.get_disjoint_mut([a, b]) else {
        return false;
    };
    let contact = narrow_phase::separation(first, second, substep);
    if contact.gap >= -SLOP {
        return false;
    }
    // A heavy body that has steered into a light one backs out as if they weighed the same.
    let is_inelastic = narrow_phase::restitution(first, second) < 1.0;
    let share = |own: &SolverBody| {
        if is_inelastic && own.is_driven(substep) {
            first.inverse_mass.max(second.inverse_mass)
        } else {
            own.inverse_mass
        }
    };
    let shares = [share(first), share(second)];
    let shift = contact.normal * (SHARE_REMOVED * -contact.gap / (shares[0] + shares[1]));
    moves[a] += 1;
    moves[b] += 1;
    let before = [first.position, second.position];
    first.slide(-shift * shares[0], 0.0, substep);
    second.slide(shift * shares[1], 0.0, substep);
    if !is_inelastic {
        conserve_energy([first, second], before);
    }
    true
}

/// Separating two bodies on a floor lifts them. That energy is taken from their speed, or else an
/// elastic crowd would heat up.
fn conserve_energy(bodies: [&mut SolverBody; 2], before: [Vec2; 2]) {
    let mut lift = 0.0;
    let mut motion = 0.0;
    for (body, before) in bodies.iter().zip(before) {
        lift += body.acceleration.dot(before - body.position) / body.inverse_mass;
        motion += 0.5 * body.velocity.length_squared() / body.inverse_mass;
    }
    if lift > 0.0 {
        let kept = (1.0 - lift / motion).max(0.0).sqrt();
        bodies.into_iter().for_each(|body| body.velocity *= kept);
    }
}
