//! The keyboard, gathered each frame and handed to the simulation each tick.

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

use super::bindings::Bindings;
use super::desk::Desk;
use super::pace::Playback;
use super::previews;
use crate::sim::input::{ControlKey, Controls};
use crate::sim::stage::Stage;
use crate::timeline::Timeline;

/// The keyboard, followed message by message, so that a quick Ctrl+S is never also an S.
#[derive(Resource, Default)]
pub struct Keyboard {
    /// The keys that went down without Ctrl or Command.
    pub plain: ButtonInput<KeyCode>,
    /// The letters pressed with Ctrl or Command in this frame, and whether Shift was down too.
    pub chords: Vec<(char, bool)>,
    all: ButtonInput<KeyCode>,
}

impl Keyboard {
    fn hear(&mut self, message: &KeyboardInput) {
        use KeyCode::{ControlLeft, ControlRight, ShiftLeft, ShiftRight, SuperLeft, SuperRight};
        let key = message.key_code;
        if !message.state.is_pressed() {
            self.all.release(key);
            return self.plain.release(key);
        }
        let is_chord = self.all.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight]);
        if let (true, Key::Character(text)) = (is_chord, &message.logical_key) {
            let is_shifted = self.all.any_pressed([ShiftLeft, ShiftRight]);
            self.chords.extend(chord_letter(text, key).map(|letter| (letter, is_shifted)));
        } else if !self.all.pressed(key) || [KeyCode::Comma, KeyCode::Period].contains(&key) {
            // Of the keys that repeat while held, only the two that step count again.
            self.plain.release(key);
            self.plain.press(key);
        }
        self.all.press(key);
    }
}

/// On a layout without Latin letters, such as Greek or Russian, a chord goes by the key's place.
fn chord_letter(typed: &str, key: KeyCode) -> Option<char> {
    let by_place = || format!("{key:?}").strip_prefix("Key")?.chars().next();
    typed.chars().next().filter(char::is_ascii).or_else(by_place).map(|letter| letter.to_ascii_lowercase())
}

/// Frames and ticks do not keep step, so a tap waits here until a tick has seen it once.
#[derive(Resource, Default)]
pub struct Latch {
    held: Controls,
    tapped: Controls,
}

impl Latch {
    fn hear(&mut self, keys: &ButtonInput<KeyCode>, bindings: &Bindings) {
        self.held = Controls::holding(
            ControlKey::ALL.into_iter().filter(|&control| keys.any_pressed(bindings.keys(control))),
        );
        for control in
            ControlKey::ALL.into_iter().filter(|&control| keys.any_just_pressed(bindings.keys(control)))
        {
            self.tapped.set(control, true);
        }
    }

    fn take(&mut self) -> Controls {
        Controls::holding(self.held.held().chain(std::mem::take(&mut self.tapped).held()))
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Keyboard>()
        .init_resource::<Latch>()
        .add_systems(
            PreUpdate,
            keep_keys_from_widgets.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(RunFixedMainLoop, gather.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
        .add_systems(FixedPreUpdate, feed);
}

pub fn gather(
    (mut messages, mut lost_focus): (MessageReader<KeyboardInput>, MessageReader<KeyboardFocusLost>),
    (desk, playback, bindings): (Res<Desk>, Res<Playback>, Res<Bindings>),
    mut keyboard: ResMut<Keyboard>,
    mut latch: ResMut<Latch>,
) {
    keyboard.plain.clear();
    keyboard.chords.clear();
    messages.read().for_each(|message| keyboard.hear(message));
    if lost_focus.read().count() > 0 {
        (*keyboard, *latch) = default();
    } else if desk.is_typing {
        keyboard.plain.reset_all();
        *latch = default();
    }
    latch.hear(&keyboard.plain, &bindings);
    if playback.paused {
        latch.tapped = Controls::default();
    }
}

/// The keys that are down now, and the pointer if any kind cares where it is.
pub fn live(world: &World) -> Controls {
    let mut live = world.resource::<Latch>().held;
    live.pointer = world
        .resource::<Desk>()
        .pointer
        .filter(|_| world.resource::<Stage>().kinds.iter().any(|(_, kind)| kind.watches_pointer()));
    live
}

pub fn feed(world: &mut World) {
    let mut controls = world.resource_mut::<Latch>().take();
    controls.pointer = live(world).pointer;
    if world.resource::<Timeline>().is_catching_up() {
        return;
    }
    if controls.held().next().is_some() && world.resource::<Timeline>().is_replaying(world) {
        previews::trace_ghost(world, 0.0);
        world
            .resource_mut::<Desk>()
            .notices
            .info("You have taken over from here. Ctrl+Z brings the old steering back.");
    }
    Timeline::with(world, |timeline, world| timeline.steer(world, controls));
}

/// Tab would give a widget the focus, and then arrows and Space would work it as they steer.
fn keep_keys_from_widgets(mut inputs: Query<&mut EguiInput>, desk: Res<Desk>) {
    for mut input in inputs.iter_mut().filter(|_| !desk.is_typing) {
        input.events.retain(|event| !matches!(event, egui::Event::Key { key, modifiers, pressed: true, .. } if !modifiers.command && *key != egui::Key::Escape));
    }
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
            latch.hear(&keys, &Bindings::default());
            let ticks = (frame + 1) * 60 / frames_a_second - frame * 60 / frames_a_second;
            seen += (0..ticks).filter(|_| latch.take().holds(ControlKey::Jump)).count();
        }
        seen
    }

    #[test]
    fn a_chord_is_never_also_a_steering_key() {
        let mut keyboard = Keyboard::default();
        // Ctrl is let go first, and S repeats once before it is.
        for (key_code, is_down) in [
            (KeyCode::ControlLeft, true),
            (KeyCode::KeyS, true),
            (KeyCode::ControlLeft, false),
            (KeyCode::KeyS, true),
        ] {
            keyboard.hear(&KeyboardInput {
                key_code,
                logical_key: if key_code == KeyCode::KeyS {
                    Key::Character("s".into())
                } else {
                    Key::Control
                },
                state: if is_down {
                    bevy::input::ButtonState::Pressed
                } else {
                    bevy::input::ButtonState::Released
                },
                text: None,
                repeat: false,
                window: Entity::PLACEHOLDER,
            });
        }
        assert_eq!((keyboard.chords, keyboard.plain.pressed(KeyCode::KeyS)), (vec![('s', false)], false));
    }

    #[test]
    fn a_chord_goes_by_its_letter_or_without_a_latin_one_by_its_place() {
        assert_eq!(chord_letter("Z", KeyCode::KeyW), Some('z'));
        assert_eq!(chord_letter("ы", KeyCode::KeyS), Some('s'));
    }

    #[test]
    fn a_tap_is_one_action_at_any_frame_rate() {
        assert_eq!([20, 60, 240].map(ticks_that_see_a_tap), [1, 1, 1]);
    }
}
