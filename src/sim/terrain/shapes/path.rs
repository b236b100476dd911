//! The way that a moving platform goes: along its points and back, for ever.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::sim::params::{ParamValue, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct PlatformPath {
    pub offsets: Arc<[Vec2]>,
    /// How far along each offset is.
    distances: Arc<[f64]>,
}

/// A platform at one moment.
#[derive(Clone, Copy, Debug)]
pub struct PlatformMotion {
    pub offset: DVec2,
    pub velocity: DVec2,
    /// Seconds until it next turns.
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
        let legs = offsets
            .array_windows()
            .map(|[from, to]| from.as_dvec2().distance(to.as_dvec2()));
        let distances = [0.0].into_iter().chain(legs).scan(0.0, |total, leg| {
            *total += leg;
            Some(*total)
        });
        Self {
            distances: distances.collect(),
            offsets,
        }
    }

    /// From its first point to its last.
    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// After `travelled` pixels, at `speed`.
    pub fn motion(&self, travelled: f64, speed: f64) -> PlatformMotion {
        let length = self.length();
        if length == 0.0 {
            return PlatformMotion::still(self.offsets[0].as_dvec2());
        }
        let lap = travelled.rem_euclid(2.0 * length) % (2.0 * length);
        let is_outward = lap < length;
        let along = if is_outward { lap } else { 2.0 * length - lap };
        let next = self
            .distances
            .partition_point(|&own| own < along || is_outward && own == along);
        let (from, to) = (self.distances[next - 1], self.distances[next]);
        let start = self.offsets[next - 1].as_dvec2();
        let direction = (self.offsets[next].as_dvec2() - start) / (to - from);
        let (sense, left) = if is_outward {
            (1.0, to - along)
        } else {
            (-1.0, along - from)
        };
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
        let path = PlatformPath::new(
            [
                Vec2::ZERO,
                Vec2::X * 30.0,
                Vec2::X * 30.0,
                Vec2::new(30.0, 10.0),
            ]
            .into(),
        );
        for (travelled, offset, velocity, lasts) in [
            (0.0, [0.0, 0.0], [5.0, 0.0], 6.0),
            (30.0, [30.0, 0.0], [0.0, 5.0], 2.0),
            (40.0, [30.0, 10.0], [0.0, -5.0], 2.0),
            (50.0, [30.0, 0.0], [-5.0, 0.0], 6.0),
            (85.0, [5.0, 0.0], [5.0, 0.0], 5.0),
        ] {
            let got = path.motion(travelled, 5.0);
            assert_eq!(
                (got.offset.to_array(), got.velocity.to_array(), got.lasts),
                (offset, velocity, lasts)
            );
        }
    }
}
