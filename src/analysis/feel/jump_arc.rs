//! Typing a jump as it is published.
//!
//! Its height, its time to the peak, its speed and its gravity are four figures, and any two of
//! them fix the others. So the last two that were typed both hold, in either order.

use bevy::prelude::*;

use super::figure::Figure::{
    self, FallingGravity, JumpHeight, JumpSpeed, ReleaseGravity, RisingGravity, TimeToPeak,
};
use super::rig::FeelRig;
use super::solve::FeelError;
use crate::sim::body::fall_profile::Ascent;
use crate::sim::character::Control;
use crate::sim::motion::{Drag, Gravity};
use crate::sim::params::Value;
use crate::sim::replay::{Action, ActionError, Address, Owner};
use crate::sim::simulation::built_in_registry;

/// Of any two, the first gives the height and the second the gravity.
const ARC: [Figure; 4] = [JumpHeight, JumpSpeed, TimeToPeak, RisingGravity];

#[derive(Clone, Copy)]
struct JumpArc {
    ascent: Ascent,
    height: f64,
}

impl JumpArc {
    fn figure(&self, figure: Figure) -> f64 {
        match figure {
            JumpSpeed => self.ascent.speed(self.height),
            TimeToPeak => self.ascent.duration(self.ascent.speed(self.height)),
            RisingGravity => self.ascent.gravity,
            _ => self.height,
        }
    }

    /// Under this gravity, with the height that gives the figure.
    fn fitted(mut self, gravity: f64, (figure, wanted): (Figure, f64)) -> Self {
        self.ascent.gravity = gravity;
        let ascent = self.ascent;
        self.height = match figure {
            JumpSpeed => ascent.height(wanted),
            TimeToPeak => ascent.height(bisect(|speed| ascent.duration(speed) < wanted)),
            _ => wanted,
        };
        self
    }

    fn with_both(self, mut figures: [(Figure, f64); 2]) -> Self {
        figures.sort_by_cached_key(|(figure, _)| ARC.iter().position(|own| own == figure));
        let [first, (second, wanted)] = figures;
        let gravity = bisect(|gravity| {
            (self.fitted(gravity, first).figure(second) < wanted) != (second == TimeToPeak)
        });
        self.fitted(gravity, first)
    }
}

/// The number from a thousandth to a million at which `is_too_low` stops holding.
fn bisect(is_too_low: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (1e-3_f64, 1e6_f64);
    for _ in 0..40 {
        let middle = (low * high).sqrt();
        *if is_too_low(middle) {
            &mut low
        } else {
            &mut high
        } = middle;
    }
    low
}

impl FeelRig {
    /// The edits that make `figure` come out at `wanted`, and keep what was `typed_before`.
    pub fn solve_keeping(
        &mut self,
        figure: Figure,
        wanted: f32,
        typed_before: &[Figure],
    ) -> Result<Vec<Action>, FeelError> {
        let about = figure.about();
        let kind = self.kind().ok_or(FeelError::Unmeasurable(about.name))?;
        let jumper = kind.get::<Control>().zip(kind.get::<Gravity>());
        let mut others = typed_before
            .iter()
            .rev()
            .filter(|own| **own != figure && ARC.contains(own));
        let usual = if about.key == "gravity" {
            JumpHeight
        } else {
            RisingGravity
        };
        let kept = others.next().copied().unwrap_or(usual);
        let (control, gravity) = match jumper {
            Some((control, gravity)) if gravity.0 != Vec2::ZERO => (control, gravity.0.length()),
            _ => return Ok(vec![self.solve(figure, wanted)?]),
        };
        if matches!(figure, FallingGravity | ReleaseGravity) {
            return Ok(vec![self.edit(figure, f64::from(wanted / gravity))?]);
        }
        // A height alone is solved by measuring, which allows for Euler's integrators too.
        if !ARC.contains(&figure) || (figure, kept) == (JumpHeight, RisingGravity) {
            return Ok(vec![self.solve(figure, wanted)?]);
        }

        let old = JumpArc {
            ascent: control.ascent(gravity, Drag::of(kind.get())),
            height: control.jump.height.into(),
        };
        let new = old.with_both([(figure, wanted.into()), (kept, old.figure(kept))]);
        let nearest = new.figure(figure) as f32;
        if (nearest - wanted).abs() > 0.01 * wanted {
            return Err(FeelError::OutOfReach {
                about,
                wanted,
                nearest,
            });
        }
        let mut edits = vec![
            self.edit(JumpHeight, new.height)?,
            self.edit(RisingGravity, new.ascent.gravity)?,
        ];
        for (own, factor) in [
            (FallingGravity, control.fall.gravity),
            (ReleaseGravity, control.jump.release_gravity),
        ] {
            if typed_before.contains(&own) {
                edits.push(self.edit(own, f64::from(factor * gravity) / new.ascent.gravity)?);
            }
        }
        Ok(edits)
    }

    /// Sets the figure's parameter. Six digits keep a round number round in the file.
    fn edit(&self, figure: Figure, amount: f64) -> Result<Action, FeelError> {
        let key = figure.about().key;
        let param = built_in_registry().param(key).map_err(ActionError::from)?;
        let amount: f32 = format!("{amount:.5e}").parse().unwrap_or_default();
        if let Some(scale) = param.spec().param_type.scale() {
            scale
                .check(amount.into())
                .map_err(|error| FeelError::Needs { key, error })?;
        }
        let value = match key {
            "gravity" => Value::Pair(self.down * amount),
            _ => Value::Number(amount),
        };
        Ok(Action::Set(
            Address::Param(Owner::Kind(self.kind), param),
            value.into(),
        ))
    }
}
