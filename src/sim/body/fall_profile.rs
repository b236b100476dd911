//! Gravity that depends on how fast a body is falling.
//!
//! It is constant between a few speeds, so the flight is still a chain of exact parabolas.

use bevy::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FallProfile {
    /// The body's plain gravity. Zero until that has been applied.
    pub gravity: Vec2,
    /// The share of it that is in the tick's [`Acceleration`](crate::sim::motion::Acceleration).
    pub applied: f32,
    /// Times gravity, on the way down.
    pub descent: f32,
    /// Times gravity again, within `apex_speed` of the top.
    pub apex: f32,
    pub apex_speed: f32,
    /// The falling speed that counts as the top. It is that of the lift, for a jump from one.
    pub apex_at: f32,
    /// The top falling speed. It is negative for a slide on a wall that rises faster than the body
    /// slips.
    pub max_speed: f32,
}

impl Default for FallProfile {
    fn default() -> Self {
        Self {
            gravity: Vec2::ZERO,
            applied: 1.0,
            descent: 1.0,
            apex: 1.0,
            apex_speed: 0.0,
            apex_at: 0.0,
            max_speed: f32::INFINITY,
        }
    }
}

impl FallProfile {
    pub fn is_shaped(&self) -> bool {
        self.descent != 1.0 || self.apex != 1.0 || self.max_speed.is_finite()
    }

    /// The factor on gravity at this downward speed, and the speed at which that next changes.
    pub fn phase(&self, falling: f64, drag: f64) -> (f64, f64) {
        let descent = f64::from(self.descent);
        let apex = f64::from(self.apex);
        let near = f64::from(self.apex_speed);
        let top = f64::from(self.apex_at);
        let most = f64::from(self.max_speed);
        for (factor, end) in [
            (1.0, top - near),
            (apex, top),
            (apex * descent, top + near),
            (descent, most),
        ] {
            if falling < end.min(most) - 1e-6 {
                return (factor, end.min(most));
            }
        }
        // At the top speed, just enough gravity is left to cancel drag.
        let steady = drag * most / f64::from(self.gravity.length());
        (steady.min(descent), f64::INFINITY)
    }
}

/// How long dv/dt = pull - drag × v takes from `speed` up to `end`.
pub fn time_to_reach(speed: f64, end: f64, pull: f64, drag: f64) -> f64 {
    let pull_at_end = pull - drag * end;
    if !end.is_finite() || pull_at_end <= 0.0 {
        return f64::INFINITY;
    }
    let without_drag = (end - speed) / pull_at_end;
    if drag > 0.0 {
        libm::log1p(drag * without_drag) / drag
    } else {
        without_drag
    }
}

/// The speed that peaks at `height`, under `gravity` and with this profile's hang at the apex.
///
/// Against drag k, slowing from v to rest takes v / k - g / k² ln(1 + k v / g) pixels, which
/// Newton's method inverts.
pub fn launch_speed(height: f32, gravity: f32, drag: f32, profile: &FallProfile) -> f32 {
    let h = f64::from(height);
    let g = f64::from(gravity);
    let k = f64::from(drag);
    if g == 0.0 {
        return 0.0;
    }
    let has_drag = |v: f64, g: f64| k * v > 1e-5 * g;
    let rise = |v: f64, g: f64| {
        if has_drag(v, g) {
            v / k - g / (k * k) * libm::log1p(k * v / g)
        } else {
            v * v / (2.0 * g)
        }
    };
    let speed_for = |h: f64, g: f64| {
        let in_a_vacuum = (2.0 * g * h).sqrt();
        let improve = |v: f64, _| v - (rise(v, g) - h) * (g + k * v) / v;
        if has_drag(in_a_vacuum, g) {
            (0..8).fold(in_a_vacuum + k * h, improve)
        } else {
            in_a_vacuum
        }
    };
    let near = f64::from(profile.apex_speed);
    let apex_gravity = g * f64::from(profile.apex);
    let hang = rise(near, apex_gravity);
    if h <= hang {
        speed_for(h, apex_gravity) as f32
    } else {
        speed_for(h + (rise(near, g) - hang), g) as f32
    }
}
