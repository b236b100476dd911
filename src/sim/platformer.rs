//! The `platformer` control scheme: running, and a jump that forgives.

use bevy::prelude::*;

use super::body::{Acceleration, Velocity};
use super::control::Control;
use super::drag::Drag;
use super::footing::Footing;
use super::gravity::Gravity;
use super::heading::Heading;
use super::input::{ControlKey, Controls};
use super::state::Digest;
use super::steering::{Reins, down};
use super::tick::Clock;

/// Partial air control needs a rate to be a part of, so "instant" counts as this many seconds.
const INSTANT: f32 = 0.05;

/// What a jumper remembers between ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jump {
    was_held: bool,
    /// In a jump that letting go would cut short.
    rising: bool,
    /// The last tick on the ground, until a jump uses it up.
    grounded_at: Option<u32>,
    /// The tick of the last press, until a jump uses it up.
    pressed_at: Option<u32>,
}

impl Jump {
    pub fn digest(&self, digest: &mut Digest) {
        digest.word(self.was_held.into()).word(self.rising.into());
        for tick in [self.grounded_at, self.pressed_at] {
            digest.word(tick.map_or(u64::MAX, u64::from));
        }
    }
}

type Jumper = (
    &'static mut Control,
    &'static Footing,
    &'static mut Heading,
    &'static mut Velocity,
    &'static mut Acceleration,
    (Option<&'static Gravity>, Option<&'static Drag>),
);

pub fn run_and_jump(mut bodies: Query<Jumper>, keys: Res<Controls>, clock: Res<Clock>) {
    let run = keys.axis(ControlKey::Right, ControlKey::Left);
    for (mut control, footing, mut heading, mut velocity, mut acceleration, (gravity, drag)) in &mut bodies {
        if !control.jumps() {
            continue;
        }
        let down = down(gravity);
        let floor = if down == Vec2::ZERO { Vec2::X } else { down.perp() };
        let rightward = if floor.x < 0.0 { -floor } else { floor };

        let mut rate = if run == 0.0 { control.brake } else { control.accel };
        if footing.airborne && control.air_control < 1.0 {
            rate = Some(rate.unwrap_or(control.speed / INSTANT) * control.air_control);
        }
        let mut reins = Reins { velocity: &mut velocity.0, acceleration: &mut acceleration.0, dt: clock.dt };
        reins.reach(rightward * run * control.speed, down, rate);
        if run != 0.0 {
            *heading = Heading::along(rightward * run);
        }

        if let Some(gravity) = gravity {
            let rise = -velocity.0.dot(down);
            let held = keys.holds(ControlKey::Jump);
            let launch =
                launch_speed(control.jump_height, gravity.0.length(), drag.map_or(0.0, |drag| drag.0));
            let wanted = jump(&mut control, *footing, held, rise, launch, *clock);
            velocity.0 -= down * (wanted - rise);
        }
    }
}

/// The speed that peaks at `height`. With drag k it solves h = v / k - g / k² ln(1 + k v / g).
fn launch_speed(height: f32, gravity: f32, drag: f32) -> f32 {
    let (h, g, k) = (f64::from(height), f64::from(gravity), f64::from(drag));
    let in_a_vacuum = (2.0 * g * h).sqrt();
    if k * in_a_vacuum <= 1e-5 * g {
        return in_a_vacuum as f32;
    }
    let newton = |v: f64, _| v - (v / k - g / (k * k) * libm::log1p(k * v / g) - h) * (g + k * v) / v;
    (0..8).fold(in_a_vacuum + k * h, newton) as f32
}

/// Returns the upward speed that the body should have now.
fn jump(control: &mut Control, footing: Footing, held: bool, rise: f32, launch: f32, clock: Clock) -> f32 {
    let state = &mut control.jump;
    if !footing.airborne {
        state.grounded_at = Some(clock.tick);
    }
    if held && !state.was_held {
        state.pressed_at = Some(clock.tick);
    }
    state.was_held = held;

    let within = |tick: Option<u32>, seconds: f32| {
        tick.is_some_and(|tick| clock.tick.saturating_sub(tick) as f32 <= (seconds / clock.dt).round())
    };
    if within(state.pressed_at, control.buffer) && within(state.grounded_at, control.coyote) {
        *state = Jump { was_held: held, rising: true, grounded_at: None, pressed_at: None };
        return launch;
    }
    let cut = state.rising && !held && rise > 0.0;
    state.rising &= held && rise > 0.0;
    if cut { rise * control.jump_cut } else { rise }
}
