//! Finds the parameter value that gives a wanted figure.

use bevy::prelude::*;
use thiserror::Error;

use super::figure::{About, Figure};
use super::rig::FeelRig;
use crate::sim::params::{NumberError, Value};
use crate::sim::replay::{Action, ActionError, Address, Owner};
use crate::sim::simulation::built_in_registry;

#[derive(Debug, Error)]
pub enum FeelError {
    #[error(transparent)]
    Refused(#[from] ActionError),
    #[error(
        "no `{}` gives a {} of {wanted} {unit}; the nearest is {nearest:.3} {unit}",
        about.key, about.name, unit = about.unit
    )]
    OutOfReach {
        about: About,
        wanted: f32,
        nearest: f32,
    },
    #[error("`{key}` cannot give that: {error}")]
    Needs {
        key: &'static str,
        error: NumberError,
    },
    #[error("the {0} cannot be measured; give the kind some speed, and gravity if it jumps")]
    Unmeasurable(&'static str),
}

impl FeelRig {
    /// The edit that makes `figure` come out at `wanted`.
    pub fn solve(&mut self, figure: Figure, wanted: f32) -> Result<Action, FeelError> {
        let about = figure.about();
        let param = built_in_registry().param(about.key);
        let address = Address::Param(Owner::Kind(self.kind), param.map_err(ActionError::from)?);
        let edit = |amount: f32, down: Vec2| match about.key {
            "gravity" => Action::Set(address, Value::Pair(down * amount).into()),
            _ => Action::Set(address, Value::Number(amount).into()),
        };
        // Starting or stopping at once is written as an acceleration that is switched off.
        if wanted == 0.0 && matches!(figure, Figure::TimeToTopSpeed | Figure::StoppingDistance) {
            let switch_off = Action::Set(address, Value::None.into());
            if self.setup.stage.perform(&switch_off).is_ok()
                && self.measure(figure).is_some_and(|got| got < 0.01)
            {
                return Ok(switch_off);
            }
        }

        let scale = address.spec().param_type.scale();
        let (min, max) = scale.map_or((0.0, f32::MAX), |scale| scale.limit);
        let is_time = scale.is_some_and(|scale| scale.unit == "s");
        let least = if is_time { 0.001 } else { 0.1 };
        let mut low = if min > 0.0 { min } else { least };
        let mut high = match figure {
            // Past half a turn a tick, a faster turn looks like a slower one.
            Figure::TurningCircle => max.min(90.0 * self.setup.tick_rate),
            _ => max.min(1e6),
        };
        let error = |got: f32| (got - wanted).abs();
        let mut best: Option<(f32, f32)> = None;
        for _ in 0..24 {
            // The range spans many powers of ten, so this bisects at the geometric mean.
            let middle = (low * high).sqrt();
            // Four digits keep the value readable in the file.
            let amount = format!("{middle:.3e}").parse().unwrap_or(middle);
            self.setup.stage.perform(&edit(amount, Vec2::NEG_Y))?;
            let got = self.measure(figure).unwrap_or(f32::INFINITY);
            if got.is_finite() && best.is_none_or(|(_, nearest)| error(got) < error(nearest)) {
                best = Some((amount, got));
            }
            if (got < wanted) == about.grows {
                low = amount;
            } else {
                high = amount;
            }
        }
        let (amount, nearest) = best.ok_or(FeelError::Unmeasurable(about.name))?;
        if error(nearest) <= 0.01 * wanted {
            return Ok(edit(amount, self.down));
        }
        Err(FeelError::OutOfReach {
            about,
            wanted,
            nearest,
        })
    }
}
