//! The players' keys and gamepads, gathered each frame and taken by each tick.

use bevy::prelude::*;

use super::bindings::Bindings;
use super::gamepad;
use crate::sim::body::{ControlKey, Controls};
use crate::sim::limits::MAX_PLAYERS;

/// Frames and ticks do not keep step, so a tap waits here until one tick has seen it.
#[derive(Resource, Default)]
pub struct Latch {
    pub held: Controls,
    pub tapped: Controls,
    /// A stick has left its rest in this frame.
    is_stick_pushed: bool,
}

impl Latch {
    /// The nth gamepad and the nth key of each binding steer the nth player if that player
    /// `is_playing`. Otherwise they steer player 1.
    pub fn read(
        &mut self,
        keys: &ButtonInput<KeyCode>,
        bindings: &Bindings,
        pads: &[&Gamepad],
        is_playing: [bool; MAX_PLAYERS],
        dead_zone: f32,
    ) {
        let was_tilted = self.is_tilted();
        let before = std::mem::take(&mut self.held);
        for (device, is_playing) in is_playing.into_iter().enumerate() {
            let player = if is_playing { device } else { 0 };
            let pad = pads.get(device);
            let held = &mut self.held.players[player];
            for control in ControlKey::ALL {
                let key = bindings.0[control as usize].get(device).copied().flatten();
                let buttons = || gamepad::buttons(control).iter().copied();
                if keys.any_pressed(key) || pad.is_some_and(|pad| pad.any_pressed(buttons())) {
                    held.set(control, true);
                }
                if keys.any_just_pressed(key)
                    || pad.is_some_and(|pad| pad.any_just_pressed(buttons()))
                {
                    self.tapped.players[player].set(control, true);
                }
            }
            if let Some(pad) = pad
                && held.stick == Vec2::ZERO
            {
                let stick = gamepad::past_dead_zone(pad.left_stick(), dead_zone);
                held.stick = gamepad::without_jitter(stick, before.players[player].stick);
            }
        }
        self.is_stick_pushed = self.is_tilted() && !was_tilted;
    }

    pub fn is_tilted(&self) -> bool {
        let mut players = self.held.players.iter();
        players.any(|input| input.stick != Vec2::ZERO)
    }

    /// Dash does not count, because the mouse's tools use Shift too.
    pub fn begins_steering(&self) -> bool {
        let mut tapped = self.tapped.players.iter().flat_map(|input| input.held());
        self.is_stick_pushed || tapped.any(|key| key != ControlKey::Dash)
    }

    /// Returns the controls for one tick, and forgets the taps.
    pub fn take(&mut self) -> Controls {
        let mut controls = self.held;
        let tapped = std::mem::take(&mut self.tapped);
        for (input, tapped) in controls.players.iter_mut().zip(tapped.players) {
            for key in tapped.held() {
                input.set(key, true);
            }
        }
        controls
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many ticks see one tap that begins and ends within a frame.
    fn ticks_that_see_a_tap(frames_a_second: u32) -> usize {
        let mut latch = Latch::default();
        let mut keys = ButtonInput::default();
        let mut seen = 0;
        for frame in 0..frames_a_second {
            keys.clear();
            if frame == 5 {
                keys.press(KeyCode::Space);
                keys.release(KeyCode::Space);
            }
            latch.read(&keys, &Bindings::default(), &[], default(), 0.0);
            for _ in frame * 60 / frames_a_second..(frame + 1) * 60 / frames_a_second {
                seen += usize::from(latch.take().players[0].holds(ControlKey::Jump));
            }
        }
        seen
    }

    #[test]
    fn the_arrows_and_a_second_gamepad_are_player_2s_only_when_there_is_one() {
        let mut keys = ButtonInput::default();
        keys.press(KeyCode::ArrowLeft);
        let mut pad = Gamepad::default();
        pad.digital_mut().press(GamepadButton::South);
        pad.analog_mut().set(GamepadAxis::LeftStickY, 1.0);
        let pads = [&Gamepad::default(), &pad];
        for (has_two, player) in [(false, 0), (true, 1)] {
            let mut latch = Latch::default();
            latch.read(
                &keys,
                &default(),
                &pads,
                [true, has_two, false, false],
                0.15,
            );
            let mut wanted = Controls::default();
            wanted.players[player] =
                Controls::holding([ControlKey::Left, ControlKey::Jump]).players[0];
            wanted.players[player].stick = Vec2::Y;
            assert_eq!(latch.take(), wanted);
        }
    }

    #[test]
    fn a_tap_is_one_action_at_any_frame_rate() {
        assert_eq!([20, 60, 240].map(ticks_that_see_a_tap), [1, 1, 1]);
    }
}
