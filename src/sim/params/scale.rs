//! The unit and the extent of a number.

use thiserror::Error;

use crate::sim::limits::MAX_MAGNITUDE;

/// A number's unit, the ends of its slider, and the limits that a file or a typed value must keep.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub(crate) unit: &'static str,
    pub(crate) slider: (f32, f32),
    pub(crate) limit: (f32, f32),
    pub(crate) whole: bool,
}

#[derive(Clone, Debug, Error, PartialEq)]
pub enum NumberError {
    #[error("{} is out of range; use a number from {low} to {high}{}", readable(*.given), spaced(.unit))]
    OutOfRange {
        given: f64,
        low: f32,
        high: f32,
        unit: &'static str,
    },
    #[error("{given} is not a whole number; write {}", .given.round())]
    NotWhole { given: f64 },
}

fn readable(number: f64) -> String {
    if number.abs() < 1e12 {
        format!("{number}")
    } else {
        format!("{number:e}")
    }
}

fn spaced(unit: &str) -> String {
    if unit.is_empty() {
        String::new()
    } else {
        format!(" {unit}")
    }
}

impl Scale {
    /// A map with large cells has large jumps, so the slider of a length goes further there.
    pub(crate) fn for_cell(mut self, cell: f32) -> Self {
        if self.unit.starts_with("px") {
            self.slider.1 *= (cell / 32.0).floor().max(1.0);
        }
        self.slider.1 = self.slider.1.min(self.limit.1);
        self
    }

    pub(crate) const COORDINATE: Self = Self::new("px", 0.0, 1280.0).signed();
    pub(crate) const SHARE: Self = Self::new("", 0.0, 1.0).limit(0.0, 1.0);
    pub(crate) const SPEED: Self = Self::new("px/s", 0.0, 600.0);

    /// A slider from `low` to `high`. A typed value may be anything from 0, or from a negative
    /// `low`, to a million.
    pub const fn new(unit: &'static str, low: f32, high: f32) -> Self {
        Self {
            unit,
            slider: (low, high),
            limit: (low.min(0.0), MAX_MAGNITUDE),
            whole: false,
        }
    }

    /// Refuses values outside these ends.
    #[must_use]
    pub const fn limit(mut self, low: f32, high: f32) -> Self {
        self.limit = (low, high);
        self
    }

    /// Refuses values below `low`.
    #[must_use]
    pub const fn at_least(self, low: f32) -> Self {
        self.limit(low, MAX_MAGNITUDE)
    }

    /// Allows negative values, down to minus a million.
    #[must_use]
    pub const fn signed(self) -> Self {
        self.at_least(-MAX_MAGNITUDE)
    }

    /// Refuses fractions.
    #[must_use]
    pub const fn whole(mut self) -> Self {
        self.whole = true;
        self
    }

    pub(crate) fn check(&self, given: f64) -> Result<f32, NumberError> {
        let (low, high) = self.limit;
        if !(low..=high).contains(&(given as f32)) {
            Err(NumberError::OutOfRange {
                given,
                low,
                high,
                unit: self.unit,
            })
        } else if self.whole && given.fract() != 0.0 {
            Err(NumberError::NotWhole { given })
        } else {
            Ok(given as f32)
        }
    }
}
