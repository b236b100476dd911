//! The direction of a vector, without branches.
//!
//! A gas turns thousands of bodies in each tick, and the library's `atan2` mispredicts three
//! branches for each. This has the same ranges and coefficients (Sun's fdlibm, 1993), and gives the
//! same bits.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use bevy::math::ops;
use bevy::prelude::*;

/// The slopes at which each reference direction but the first takes over.
const STARTS: [f32; 4] = [7.0 / 16.0, 11.0 / 16.0, 19.0 / 16.0, 39.0 / 16.0];
/// The directions that angles are measured from: the run, the rise, the angle, and what rounding
/// has left off that angle.
static REFERENCES: [[f32; 4]; 5] = [
    [1.0, 0.0, 0.0, 0.0],
    [2.0, 1.0, 0.463_647_6, 5.012_158_2e-9],
    [1.0, 1.0, FRAC_PI_4.next_down(), 3.774_894_7e-8],
    [1.0, 1.5, 0.982_793_7, 3.447_321_7e-8],
    [0.0, 1.0, FRAC_PI_2.next_down(), 7.549_789_4e-8],
];
/// The coefficients of (t - atan t) / t, in powers of t².
const SERIES: [f32; 5] = [
    0.333_333_28,
    -0.199_991_58,
    0.142_536_36,
    -0.106_480_17,
    0.061_687_607,
];
/// What `PI` lacks of π.
const PI_REST: f32 = -8.742_278e-8;

/// In radians from -π to π.
#[inline]
pub fn angle_of(vector: Vec2) -> f32 {
    let slope = (vector.y / vector.x).abs();
    if !(0.001..1e6).contains(&slope) {
        return ops::atan2(vector.y, vector.x);
    }
    let range = STARTS.iter().filter(|start| slope >= **start).count();
    let [run, rise, angle, rest] = REFERENCES[range];
    let tangent = (run * slope - rise) / (run + rise * slope);
    let square = tangent * tangent;
    let fourth = square * square;
    let excess = square * (SERIES[0] + fourth * (SERIES[2] + fourth * SERIES[4]))
        + fourth * (SERIES[1] + fourth * SERIES[3]);
    let acute = angle - ((tangent * excess - rest) - tangent);
    [acute, PI - (acute - PI_REST)][usize::from(vector.x < 0.0)].copysign(vector.y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Seed};

    #[test]
    fn it_has_the_bits_of_the_librarys_arctangent() {
        let mut rng = BodyRng::new(Seed(5), BodyId(0), "test", 0);
        let round = [
            0.0, -0.0, 1e-30, 1.0, -7.0, 11.0, 16.0, -16.0, 19.0, 39.0, 1e6,
        ];
        let mut vectors = Vec::new();
        for x in round {
            vectors.extend(round.map(|y| Vec2::new(x, y)));
        }
        for _ in 0..500_000 {
            let drawn = rng.within(Rect::new(-9.0, -9.0, 9.0, 9.0));
            vectors.push(drawn * drawn * drawn);
        }
        for vector in vectors {
            let expected = ops::atan2(vector.y, vector.x);
            assert_eq!(angle_of(vector).to_bits(), expected.to_bits(), "{vector}");
        }
    }
}
