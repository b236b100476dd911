//! The players' keys and gamepads, gathered each frame and handed to the simulation each tick.

use bevy::prelude::*;

use super::bindings::Bindings;
use super::editor::EditorState;
use super::gamepad::{self, Pads};
use super::keyboard::{self, Keyboard};
use super::playback::Playback;
use super::previews;
use super::view::Viewer;
use crate::sim::body::{ControlKey, Controls};
use crate::sim::character::Control;
use crate::sim::limits::MAX_PLAYERS;
use crate::sim::replay::Stage;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    let latch_keys = latch_keys
        .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop)
        .after(keyboard::listen);
    app.init_resource::<Latch>()
        .add_systems(RunFixedMainLoop, latch_keys)
        .add_systems(FixedPreUpdate, feed);
}

/// Frames and ticks do not keep step, so a tap waits here until a tick has seen it once.
#[derive(Resource, Default)]
pub struct Latch {
    held: Controls,
    tapped: Controls,
    /// A stick has left its rest in this frame.
    is_stick_pushed: bool,
}

impl Latch {
    /// The nth gamepad and the nth key of each binding are the nth player's, if that one `is_playing`,
    /// and otherwise player 1's.
    fn hear(
        &mut self,
        keys: &ButtonInput<KeyCode>,
        bindings: &Bindings,
        pads: &[&Gamepad],
        is_playing: [bool; MAX_PLAYERS],
        dead_zone: f32,
    ) {
        let before = std::mem::take(&mut self.held);
        for (device, is_playing) in is_playing.into_iter().enumerate() {
            let (player, pad) = (if is_playing { device } else { 0 }, pads.get(device));
            let (held, tapped) = (
                &mut self.held.players[player],
                &mut self.tapped.players[player],
            );
            for control in ControlKey::ALL {
                let (key, buttons) = (
                    bindings.0[control as usize].get(device).copied().flatten(),
                    || gamepad::buttons(control).iter().copied(),
                );
                if keys.any_pressed(key) || pad.is_some_and(|pad| pad.any_pressed(buttons())) {
                    held.set(control, true);
                }
                if keys.any_just_pressed(key)
                    || pad.is_some_and(|pad| pad.any_just_pressed(buttons()))
                {
                    tapped.set(control, true);
                }
            }
            if let Some(pad) = pad.filter(|_| held.stick == Vec2::ZERO) {
                held.stick = gamepad::steadied(
                    gamepad::past_dead_zone(pad.left_stick(), dead_zone),
                    before.players[player].stick,
                );
            }
        }
        self.is_stick_pushed = is_tilted(&self.held) && !is_tilted(&before);
    }

    /// Dash does not count, because Shift is also for the mouse's tools.
    fn begins_steering(&self) -> bool {
        let mut tapped = self.tapped.players.iter().flat_map(|input| input.held());
        self.is_stick_pushed || tapped.any(|key| key != ControlKey::Dash)
    }

    fn take(&mut self) -> Controls {
        let mut controls = self.held;
        for (input, tapped) in controls
            .players
            .iter_mut()
            .zip(std::mem::take(&mut self.tapped).players)
        {
            tapped.held().for_each(|key| input.set(key, true));
        }
        controls
    }
}

fn is_tilted(controls: &Controls) -> bool {
    controls
        .players
        .iter()
        .any(|input| input.stick != Vec2::ZERO)
}

fn playing<'a>(controls: impl Iterator<Item = &'a Control>) -> [bool; MAX_PLAYERS] {
    controls.filter_map(|control| control.player).fold(
        [false; MAX_PLAYERS],
        |mut is_playing, player| {
            is_playing[player as usize - 1] = true;
            is_playing
        },
    )
}

pub fn has_second_player(world: &World) -> bool {
    world
        .try_query::<&Control>()
        .is_some_and(|mut controls| playing(controls.iter(world))[1])
}

pub fn latch_keys(
    mut latch: ResMut<Latch>,
    keyboard: Res<Keyboard>,
    pads: Pads,
    bindings: Res<Bindings>,
    controls: Query<&Control>,
    mut playback: ResMut<Playback>,
    viewer: Res<Viewer>,
) {
    latch.hear(
        &keyboard.plain,
        &bindings,
        &pads.in_order(),
        playing(controls.iter()),
        viewer.view.stick_dead_zone,
    );
    if playback.resumes_on_steering && latch.begins_steering() && !keyboard.is_elsewhere {
        playback.play();
    }
    if playback.paused || keyboard.is_elsewhere {
        latch.tapped = Controls::default();
    } else if latch.begins_steering() || is_tilted(&latch.held) {
        playback.is_waiting = false;
    }
}

/// The keys that are down now, and the pointer if any kind cares where it is.
pub fn live(world: &World) -> Controls {
    let mut live = world.resource::<Latch>().held;
    live.pointer = world.resource::<EditorState>().pointer.filter(|_| {
        world
            .resource::<Stage>()
            .kinds
            .iter()
            .any(|(_, kind)| kind.watches_pointer())
    });
    live
}

pub fn feed(world: &mut World) {
    let mut controls = world.resource_mut::<Latch>().take();
    controls.pointer = live(world).pointer;
    if world.resource::<Timeline>().is_catching_up() {
        return;
    }
    if controls.holds_any() && world.resource::<Timeline>().is_replaying(world) {
        previews::trace_ghost(world, 0.0);
        world.resource_mut::<Playback>().stops_at = None;
        world
            .resource_mut::<EditorState>()
            .notices
            .info("You have taken over from here. Ctrl+Z brings the old steering back.");
    }
    Timeline::with(world, |timeline, world| timeline.steer(world, controls));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many ticks see one tap that begins and ends within a frame.
    fn ticks_that_see_a_tap(frames_a_second: u32) -> usize {
        let (mut latch, mut keys, mut seen) = (Latch::default(), ButtonInput::default(), 0);
        for frame in 0..frames_a_second {
            keys.clear();
            if frame == 5 {
                keys.press(KeyCode::Space);
                keys.release(KeyCode::Space);
            }
            latch.hear(&keys, &Bindings::default(), &[], default(), 0.0);
            let ticks = (frame + 1) * 60 / frames_a_second - frame * 60 / frames_a_second;
            seen += (0..ticks)
                .filter(|_| latch.take().holds(ControlKey::Jump))
                .count();
        }
        seen
    }

    #[test]
    fn the_arrows_and_a_second_gamepad_are_player_2s_only_when_there_is_one() {
        let (mut keys, mut pad) = (ButtonInput::default(), Gamepad::default());
        keys.press(KeyCode::ArrowLeft);
        pad.digital_mut().press(GamepadButton::South);
        pad.analog_mut().set(GamepadAxis::LeftStickY, 1.0);
        for (has_two, player) in [(false, 0), (true, 1)] {
            let (mut latch, mut wanted) = (Latch::default(), Controls::default());
            latch.hear(
                &keys,
                &Bindings::default(),
                &[&Gamepad::default(), &pad],
                [true, has_two, false, false],
                0.15,
            );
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
