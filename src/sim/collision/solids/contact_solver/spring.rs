//! A contact as a stiff, heavily damped spring, integrated implicitly so that it cannot impact up
//! (Catto, "Soft Constraints", GDC 2011).

use crate::sim::collision::lanes::{Select, Simd, SimdBase, at_least, f32x8};

pub const SOLVER_STEPS_A_SECOND: f32 = 300.0;
/// In radians a second. It is a quarter of the solver's step rate, above which the spring rings.
const STIFFNESS: f32 = std::f32::consts::TAU * SOLVER_STEPS_A_SECOND / 4.0;
const DAMPING_RATIO: f32 = 10.0;
/// The fastest that overlap is pushed out, in px/s.
const PUSH_SPEED: f32 = 120.0;

#[derive(Clone, Copy)]
pub struct Spring {
    /// The share of an overlap that is pushed out in a second.
    rate: f32,
    /// The share of the wanted change that is applied. The rest is the spring giving way.
    firmness: f32,
    per_step: f32,
}

impl Spring {
    /// A spring that stops an approach, and leaves any overlap alone.
    pub fn rigid(step: f32) -> Self {
        Self {
            rate: 0.0,
            firmness: 1.0,
            per_step: 1.0 / step,
        }
    }

    pub fn soft(step: f32) -> Self {
        let damped = 2.0 * DAMPING_RATIO + step * STIFFNESS;
        let strength = step * STIFFNESS * damped;
        Self {
            rate: STIFFNESS / damped,
            firmness: strength / (1.0 + strength),
            per_step: 1.0 / step,
        }
    }

    /// The new total for a contact that has `impulse` so far.
    #[inline]
    pub fn impulse(self, impulse: f32, gap: f32, separating: f32) -> f32 {
        // Across a gap, bodies may close just fast enough to touch.
        let (allowed, firmness) = if gap > 0.0 {
            (gap * self.per_step, 1.0)
        } else {
            ((gap * self.rate).max(-PUSH_SPEED), self.firmness)
        };
        (firmness * (impulse - separating - allowed)).max(0.0)
    }

    /// [`Self::impulse`] for eight contacts.
    #[inline(always)]
    pub fn impulses<S: Simd>(
        self,
        impulse: f32x8<S>,
        gap: f32x8<S>,
        separating: f32x8<S>,
    ) -> f32x8<S> {
        let is_open = gap.simd_gt(0.0);
        let allowed = is_open.select(gap * self.per_step, at_least(gap * self.rate, -PUSH_SPEED));
        let wanted = impulse - separating - allowed;
        at_least(is_open.select(wanted, wanted * self.firmness), 0.0)
    }
}
