//! A jump that forgives, jumps in the air and in water, and dropping through a one-way platform.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::{jump_hold, run};
use crate::sim::body::{Activity, Contact};
use crate::sim::character::control::JumpState;
use crate::sim::character::control::controlled::{Controlled, ControlledItem, PRESSED};
use crate::sim::motion::{Drag, Position};
use crate::sim::tick::Clock;

/// Whether `tick` was no more than `seconds` ago.
pub fn is_within(tick: Option<u32>, seconds: f32, clock: Clock) -> bool {
    tick.is_some_and(|tick| clock.tick.saturating_sub(tick) as f32 <= (seconds / clock.dt).round())
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Jumper {
    pub state: &'static mut JumpState,
    pub position: &'static mut Position,
    drag: Option<&'static Drag>,
}

impl JumperItem<'_, '_> {
    /// Whether a press is waiting, and the body is free to act on it.
    pub fn wants_jump(&self, body: &ControlledItem, clock: Clock) -> bool {
        is_within(self.state.pressed_at, body.control.jump.buffer, clock)
            && !body.character.is_dashing()
    }

    /// Whether it is on the ground, or left it within the coyote time.
    pub fn has_ground(&self, body: &ControlledItem, clock: Clock) -> bool {
        is_within(self.state.grounded_at, body.control.jump.coyote, clock)
    }

    /// The upward speed of a jump that peaks `height` above here.
    fn speed_for(&self, body: &ControlledItem, height: f32) -> f32 {
        let mut ascent = body
            .control
            .ascent(body.gravity_strength(), Drag::of(self.drag));
        // A press that was let go in the jump buffer gets no hang at the top.
        ascent.apex = body.character.fall.apex.into();
        ascent.apex_speed = body.character.fall.apex_speed.into();
        ascent.speed(height.into()) as f32
    }

    /// Uses up the press, and starts a jump at this upward speed.
    fn take_off(&mut self, body: &mut ControlledItem, speed: f32, most_cut: f32) {
        let up = body.character.up;
        let gain = speed - body.rise();
        body.velocity.0 += up * gain;
        body.character.activity = Activity::Free;
        let boost = body.character.frame.velocity.dot(up);
        body.character.fall.apex_at = -boost;
        self.state.rising = true;
        self.state.hold_left = body.control.jump.hold;
        self.state.boost = boost;
        self.state.most_cut = most_cut;
        self.state.grounded_at = None;
        self.state.pressed_at = None;
        self.state.is_climbing = false;
    }

    /// The upward speed that a jump would add: zero for a body that a spring has thrown faster.
    fn gain_in_air(&self, body: &ControlledItem) -> f32 {
        (self.speed_for(body, body.control.jump.height) - body.rise()).max(0.0)
    }

    /// A jump from anywhere but the ground, which never slows a body's rise.
    pub fn take_off_in_air(&mut self, body: &mut ControlledItem) {
        let speed = self.speed_for(body, body.control.jump.height);
        self.take_off(body, speed.max(body.rise()), self.gain_in_air(body));
    }

    /// Puts its feet just below the one-way platform that it stands on, which then cannot stop it.
    /// Any other platform still does.
    fn drop_through(&mut self, body: &mut ControlledItem, ground: Contact) {
        let up = body.character.up;
        // Positions are coarser far from the origin.
        let depth = (self.position.0.abs().max_element() * 4e-6).max(0.02);
        self.position.0 -= up * depth;
        body.character.is_standing = false;
        body.character.frame.tilt = Vec2::X;
        // On a run downhill, level flight would bring it out above the slope again.
        let overtaking = ground.normal.dot(body.velocity.0).max(0.0);
        body.velocity.0 -= up * overtaking / ground.normal.dot(up);
        self.state.grounded_at = None;
        self.state.pressed_at = None;
    }
}

pub fn note_presses(mut bodies: Query<(Controlled, &mut JumpState)>, clock: Res<Clock>) {
    for (body, mut state) in &mut bodies {
        if !body.control.jumps() || body.gravity.is_none() {
            continue;
        }
        if !body.contacts.is_airborne() || state.is_climbing {
            state.grounded_at = Some(clock.tick);
            state.air_jumps_used = 0;
            state.boost = 0.0;
        }
        if body.motor.can_swim {
            state.air_jumps_used = 0;
        }
        if body.intent.jump && !state.was_held {
            state.pressed_at = Some(clock.tick);
        }
        // A press during a dash does not grow old until the dash is over.
        if body.character.is_dashing() && state.pressed_at == Some(clock.tick) {
            state.pressed_at = Some(clock.tick + 1);
        }
        state.was_held = body.intent.jump;
    }
}

pub fn jump(mut bodies: Query<(Controlled, Jumper)>, clock: Res<Clock>) {
    for (mut body, mut jumper) in &mut bodies {
        if !body.control.jumps() || body.gravity.is_none() {
            continue;
        }
        let jump = body.control.jump;
        let wants_jump = jumper.wants_jump(&body, *clock);
        let one_way = body.contacts.ground().filter(|ground| ground.is_one_way);
        let has_air_jump = jumper.state.air_jumps_used < jump.air_jumps;
        if let Some(ground) = one_way.filter(|_| wants_jump && body.intent.forward < -PRESSED) {
            jumper.drop_through(&mut body, ground);
        } else if wants_jump && jumper.has_ground(&body, *clock) {
            let height =
                (run::jump_height(&body) - height_of_bounce(&body, &jumper.position)).max(0.0);
            let speed = jumper.speed_for(&body, height);
            jumper.take_off(&mut body, speed, f32::INFINITY);
        } else if wants_jump && body.motor.can_swim {
            jumper.take_off_in_air(&mut body);
        } else if wants_jump && has_air_jump && jumper.gain_in_air(&body) > 0.0 {
            jumper.state.air_jumps_used += 1;
            jumper.take_off_in_air(&mut body);
        } else {
            cut_short(&mut body, &mut jumper.state);
        }
        jump_hold::keep_speed(&mut body, &mut jumper.state, clock.dt);
    }
}

/// How far a body has come up since it struck still ground in the last tick.
fn height_of_bounce(body: &ControlledItem, position: &Position) -> f32 {
    match body.contacts.ground() {
        Some(ground) if !body.character.is_standing && ground.velocity == Vec2::ZERO => {
            (position.0 - ground.centre).dot(body.character.up).max(0.0)
        }
        _ => 0.0,
    }
}

/// Takes away upward speed when the button is let go during the rise.
fn cut_short(body: &mut ControlledItem, state: &mut JumpState) {
    let up = body.character.up;
    let is_held = body.intent.jump;
    let rise = body.rise() - state.boost;
    let is_rising = state.rising && rise > 0.0 && !body.character.is_weightless();
    state.rising = is_rising && is_held;
    if is_rising && !is_held {
        body.velocity.0 += up * (rise * body.control.jump.cut - rise).max(-state.most_cut);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::character::{Control, Scheme};
    use crate::sim::motion::{Gravity, Velocity};
    use crate::sim::simulation::testing::Rig;
    use crate::sim::terrain::Edges;

    /// It jumps at 600 px/s, and loses 30 px/s a tick.
    fn jumper(height: f32, tune: impl FnOnce(&mut Control)) -> (Rig, Entity) {
        let mut rig = Rig::whole(Edges::Bounce);
        let mut control = Control::new(Scheme::Platformer, 200.0);
        control.jump.height = 100.0;
        tune(&mut control);
        let position = Position(Vec2::new(100.0, 8.0 + height));
        let body = rig.spawn((control, Gravity(Vec2::NEG_Y * 1800.0), position));
        rig.step(1);
        (rig, body)
    }

    #[test]
    fn letting_go_early_keeps_the_cuts_share_of_the_upward_speed() {
        // After five ticks it is 43.75 px up at 450 px/s, and the rest of the rise is v² / 2g.
        for (cut, peak) in [(1.0, 100.0), (0.4, 43.75 + 9.0), (0.0, 43.75)] {
            let (mut rig, body) = jumper(0.0, |control| control.jump.cut = cut);
            let mut highest = 0.0_f32;
            for tick in 0..40 {
                rig.intent(body).jump = tick < 5;
                rig.step(1);
                highest = highest.max(rig.get::<Position>(body).0.y - 8.0);
            }
            assert!((highest - peak).abs() < 0.01, "{highest} at {cut}");
        }
    }

    #[test]
    fn air_control_scales_acceleration_in_the_air_and_not_on_the_ground() {
        for (air_control, accel, height, speed) in [
            (1.0, Some(600.0), 500.0, 100.0),
            (0.25, Some(600.0), 500.0, 25.0),
            (0.0, Some(600.0), 500.0, 0.0),
            (0.25, Some(600.0), 0.0, 100.0),
            (0.15, None, 500.0, 100.0),
        ] {
            let (mut rig, body) = jumper(height, |control| {
                control.jump.air_control = air_control;
                control.accel = accel;
            });
            rig.intent(body).sideways = 1.0;
            rig.step(10);
            let got = rig.get::<Velocity>(body).0.x;
            assert!((got - speed).abs() < 0.01, "{air_control} at {height} px");
        }
    }
}
