//! Whether a prediction is right.

use super::readings::Readings;
use crate::scene::document::lesson::LessonStep;
use crate::scene::document::lesson::reading::Reading;
use crate::widgets::fields::typed;

/// How far off a prediction may be, as a share of the answer.
const TOLERANCE: f64 = 0.03;
/// Two decimals are always enough.
const ROUNDING: f64 = 0.005;

#[derive(Clone, Copy)]
pub struct Answer {
    pub measured: Option<f64>,
    /// What the step's formula gives, if it has one.
    pub expected: Option<f64>,
    /// The share of the measurement that a prediction may be off by.
    pub tolerance: f64,
    /// A pixel in the step's unit, if that is a length or a speed.
    pixel: Option<f64>,
}

impl Answer {
    pub fn take(readings: &Readings, step: &LessonStep) -> Self {
        // The spread of n random walkers varies by 1 / (2 sqrt n) of itself from run to run.
        // Three times that is passed by chance in fewer than one run in 300.
        let noise = |reading: &Reading| match reading {
            Reading::Spread(kind) => 1.5 / (readings.count(kind).max(1) as f64).sqrt(),
            _ => 0.0,
        };
        let noises = step.measure.readings().into_iter().map(noise);
        let unit = typed::unit_named(&step.unit, readings.lengths());
        Self {
            measured: readings.evaluate(&step.measure),
            expected: step.expect.as_ref().and_then(|own| readings.evaluate(own)),
            tolerance: noises.fold(TOLERANCE, f64::max),
            pixel: unit.and_then(|unit| unit.pixel()),
        }
    }

    pub fn is_noisy(&self) -> bool {
        self.tolerance > TOLERANCE
    }

    pub fn matches_measurement(&self, predicted: f64) -> bool {
        self.measured.is_some_and(|measured| {
            // Nobody can tell less than a pixel from not moving at all.
            let seems_zero = self.pixel.is_some_and(|pixel| measured.abs() < pixel);
            is_near(predicted, measured, self.tolerance) || predicted == 0.0 && seems_zero
        })
    }

    /// The formula's answer is right even if this try went wrong, as when a key was not held.
    pub fn accepts(&self, predicted: f64) -> bool {
        let matches_formula = |expected: f64| is_near(predicted, expected, TOLERANCE);
        self.matches_measurement(predicted) || self.expected.is_some_and(matches_formula)
    }
}

fn is_near(predicted: f64, answer: f64, share: f64) -> bool {
    (predicted - answer).abs() <= share * answer.abs() + ROUNDING
}
