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
    /// Seconds from the tick's start for which a rising body keeps its speed.
    pub hold: f32,
    /// Times gravity, on the way up.
    pub ascent: f32,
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
            hold: 0.0,
            ascent: 1.0,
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
        [self.ascent, self.descent, self.apex] != [1.0; 3]
            || self.hold > 0.0
            || self.max_speed.is_finite()
    }

    /// The factor on gravity at this downward speed, and the speed at which that next changes.
    /// `lift` is the upward push of any wind.
    pub fn phase(&self, falling: f64, drag: f64, lift: f64) -> (f64, f64) {
        let descent = f64::from(self.descent);
        let apex = f64::from(self.apex);
        let near = f64::from(self.apex_speed);
        let top = f64::from(self.apex_at);
        let most = f64::from(self.max_speed);
        // The factor that leaves just enough gravity to cancel an upward acceleration.
        let cancelling = |upward: f64| {
            let factor = upward / f64::from(self.gravity.length());
            if factor.is_finite() { factor } else { descent }
        };
        if self.hold > 0.0 && falling < top - 1e-6 {
            return (cancelling(drag * falling), top);
        }
        for (factor, end) in [
            (self.ascent.into(), top - near),
            (apex, top),
            (apex * descent, top + near),
            (descent, most),
        ] {
            if falling < end.min(most) - 1e-6 {
                return (factor, end.min(most));
            }
        }
        (cancelling(drag * most + lift).min(descent), f64::INFINITY)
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

/// The rise of a held jump: steady for `hold` seconds, and then slowed by gravity and drag.
#[derive(Clone, Copy, Debug)]
pub struct Ascent {
    pub gravity: f64,
    pub drag: f64,
    pub hold: f64,
    /// Times gravity, once it rises at less than `apex_speed`.
    pub apex: f64,
    pub apex_speed: f64,
}

impl Ascent {
    fn has_drag(&self, speed: f64, gravity: f64) -> bool {
        self.drag * speed > 1e-5 * gravity
    }

    /// Against drag k, slowing from v to rest takes v / k - g / k² ln(1 + k v / g) pixels.
    fn stopping_distance(&self, v: f64, g: f64) -> f64 {
        let k = self.drag;
        if self.has_drag(v, g) {
            v / k - g / (k * k) * libm::log1p(k * v / g)
        } else {
            v * v / (2.0 * g)
        }
    }

    /// The peak of a jump that takes off at `speed`.
    pub fn height(&self, speed: f64) -> f64 {
        let near = self.apex_speed.min(speed);
        let g = self.gravity;
        speed * self.hold + self.stopping_distance(speed, g) - self.stopping_distance(near, g)
            + self.stopping_distance(near, g * self.apex)
    }

    /// The seconds until that peak.
    pub fn duration(&self, speed: f64) -> f64 {
        let near = self.apex_speed.min(speed);
        self.hold
            + time_to_reach(-speed, -near, self.gravity, self.drag)
            + time_to_reach(-near, 0.0, self.gravity * self.apex, self.drag)
    }

    /// The take-off speed that peaks at `height`.
    pub fn speed(&self, height: f64) -> f64 {
        let (g, near) = (self.gravity, self.apex_speed);
        if g == 0.0 {
            return 0.0;
        }
        if height <= self.height(near) {
            return self.speed_under(height, g * self.apex);
        }
        let hang = self.stopping_distance(near, g * self.apex);
        self.speed_under(height + (self.stopping_distance(near, g) - hang), g)
    }

    /// The same under one gravity throughout. With drag, it takes Newton's method.
    fn speed_under(&self, h: f64, g: f64) -> f64 {
        let (k, hold) = (self.drag, self.hold);
        let in_a_vacuum = (g * hold * g * hold + 2.0 * g * h).sqrt() - g * hold;
        let improve = |v: f64, _| {
            v - (v * hold + self.stopping_distance(v, g) - h) / (hold + v / (g + k * v))
        };
        if self.has_drag(in_a_vacuum, g) {
            (0..8).fold(in_a_vacuum + k * h, improve)
        } else {
            in_a_vacuum
        }
    }
}
