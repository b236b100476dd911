//! The path of a moving platform, which goes along its points and back for ever.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::sim::params::{ParamValue, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct PlatformPath {
    pub offsets: Arc<[Vec2]>,
    /// The distance along the path to each offset.
    distances: Arc<[f64]>,
}

/// A platform at one moment.
#[derive(Clone, Copy, Debug)]
pub struct PlatformMotion {
    pub offset: DVec2,
    pub velocity: DVec2,
    /// The seconds until the platform next turns.
    pub lasts: f64,
}

impl PlatformMotion {
    pub fn still(offset: DVec2) -> Self {
        Self {
            offset,
            velocity: DVec2::ZERO,
            lasts: f64::INFINITY,
        }
    }
}

impl PlatformPath {
    pub fn new(offsets: Arc<[Vec2]>) -> Self {
        let mut distances = vec![0.0];
        let mut total = 0.0;
        for [from, to] in offsets.array_windows() {
            total += from.as_dvec2().distance(to.as_dvec2());
            distances.push(total);
        }
        let distances = distances.into();
        Self { offsets, distances }
    }

    /// The distance from the first point to the last.
    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The motion of a platform that has travelled so many pixels, and is going at `speed`.
    pub fn motion(&self, travelled: f64, speed: f64) -> PlatformMotion {
        let length = self.length();
        if length == 0.0 {
            return PlatformMotion::still(self.offsets[0].as_dvec2());
        }
        let lap = travelled.rem_euclid(2.0 * length) % (2.0 * length);
        let is_outward = lap < length;
        let along = if is_outward { lap } else { 2.0 * length - lap };
        let is_passed = |own: &f64| *own < along || is_outward && *own == along;
        let next = self.distances.partition_point(is_passed);
        let from = self.distances[next - 1];
        let to = self.distances[next];
        let start = self.offsets[next - 1].as_dvec2();
        let direction = (self.offsets[next].as_dvec2() - start) / (to - from);
        let sense = if is_outward { 1.0 } else { -1.0 };
        let left = if is_outward { to - along } else { along - from };
        PlatformMotion {
            offset: start + direction * (along - from),
            velocity: direction * sense * speed,
            lasts: left / speed,
        }
    }
}

impl ParamValue for PlatformPath {
    fn to_value(&self) -> Value {
        self.offsets.to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        ParamValue::from_value(value).map(Self::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_goes_out_and_back_past_a_repeated_point() {
        let points = [[0.0, 0.0], [30.0, 0.0], [30.0, 0.0], [30.0, 10.0]];
        let path = PlatformPath::new(points.map(Vec2::from).into());
        for (travelled, offset, velocity, lasts) in [
            (0.0, [0.0, 0.0], [5.0, 0.0], 6.0),
            (30.0, [30.0, 0.0], [0.0, 5.0], 2.0),
            (40.0, [30.0, 10.0], [0.0, -5.0], 2.0),
            (50.0, [30.0, 0.0], [-5.0, 0.0], 6.0),
            (85.0, [5.0, 0.0], [5.0, 0.0], 5.0),
        ] {
            let got = path.motion(travelled, 5.0);
            assert_eq!(got.offset.to_array(), offset);
            assert_eq!(got.velocity.to_array(), velocity);
            assert_eq!(got.lasts, lasts);
        }
    }
}
