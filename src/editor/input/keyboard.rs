//! Which keys are down, and which were pressed in what order.

use std::collections::VecDeque;

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::pacing::Pacing;
use crate::editor::shell::{FrameSet, Screen};

pub fn plugin(app: &mut App) {
    app.init_resource::<Keyboard>()
        .add_systems(RunFixedMainLoop, read_keys.in_set(FrameSet::Input));
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Press {
    /// A key by its position on the keyboard.
    Key(KeyCode),
    /// A key that is repeating while it is held.
    Repeat(KeyCode),
    /// A letter with Ctrl or Command. It is a capital if Shift was down too.
    Chord(char),
}

/// The keyboard is followed event by event, so that a quick Ctrl+S is never also an S.
#[derive(Resource, Default)]
pub struct Keyboard {
    /// The keys that went down without Ctrl or Command.
    pub plain: ButtonInput<KeyCode>,
    /// In this frame the keys have gone to a text box, or to another window.
    pub is_elsewhere: bool,
    /// The presses that shortcuts have yet to see, each with the number of mouse button events
    /// that came before it.
    pub(super) presses: VecDeque<(Press, usize)>,
    all: ButtonInput<KeyCode>,
}

impl Keyboard {
    fn read(&mut self, input: &KeyboardInput) -> Option<Press> {
        use KeyCode::{ControlLeft, ControlRight, ShiftLeft, ShiftRight, SuperLeft, SuperRight};
        let key = input.key_code;
        if !input.state.is_pressed() {
            self.all.release(key);
            self.plain.release(key);
            if matches!(key, SuperLeft | SuperRight) {
                // A Mac reports no release for a key that is let go while Command is down.
                self.all.release_all();
                self.plain.release_all();
            }
            return None;
        }
        let is_repeat = self.all.pressed(key);
        self.all.press(key);
        let command_keys = [ControlLeft, ControlRight, SuperLeft, SuperRight];
        if self.all.any_pressed(command_keys)
            && let Key::Character(text) = &input.logical_key
        {
            let mut letter = chord_letter(text, key)?;
            if self.all.any_pressed([ShiftLeft, ShiftRight]) {
                letter.make_ascii_uppercase();
            }
            Some(Press::Chord(letter))
        } else if is_repeat {
            Some(Press::Repeat(key))
        } else {
            self.plain.press(key);
            Some(Press::Key(key))
        }
    }
}

/// On a layout without Latin letters, such as Greek or Russian, a chord goes by the key's position.
fn chord_letter(typed: &str, key: KeyCode) -> Option<char> {
    let by_position = || format!("{key:?}").strip_prefix("Key")?.chars().next();
    let latin = typed.chars().next().filter(char::is_ascii);
    Some(latin.or_else(by_position)?.to_ascii_lowercase())
}

/// Reads `WindowEvent`, which keeps the order of keys and clicks.
pub fn read_keys(
    mut events: MessageReader<WindowEvent>,
    mut lost_focus: MessageReader<KeyboardFocusLost>,
    mut keyboard: ResMut<Keyboard>,
    pacing: Res<Pacing>,
    screen: Res<Screen>,
) {
    keyboard.plain.clear();
    let mut buttons_before = pacing.arrived.start;
    for event in events.read() {
        match event {
            WindowEvent::MouseButtonInput(_) | WindowEvent::TouchInput(_) => {
                buttons_before = pacing.arrived.end.min(buttons_before + 1);
            }
            WindowEvent::KeyboardInput(input) => {
                if let Some(press) = keyboard.read(input) {
                    keyboard.presses.push_back((press, buttons_before));
                }
            }
            _ => {}
        }
    }
    let has_lost_focus = lost_focus.read().count() > 0;
    if has_lost_focus {
        keyboard.all.reset_all();
    }
    keyboard.is_elsewhere = has_lost_focus || screen.is_typing;
    if keyboard.is_elsewhere {
        keyboard.plain.reset_all();
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState::{self, Pressed, Released};

    use super::*;

    fn read_all(
        keyboard: &mut Keyboard,
        keys: [(KeyCode, Key, ButtonState); 4],
    ) -> [Option<Press>; 4] {
        keys.map(|(key_code, logical_key, state)| {
            keyboard.read(&KeyboardInput {
                key_code,
                logical_key,
                state,
                text: None,
                repeat: false,
                window: Entity::PLACEHOLDER,
            })
        })
    }

    #[test]
    fn a_chord_is_never_also_a_steering_key() {
        let mut keyboard = Keyboard::default();
        // Ctrl is let go first, and S repeats once before it is.
        let presses = read_all(
            &mut keyboard,
            [
                (KeyCode::ControlLeft, Key::Control, Pressed),
                (KeyCode::KeyS, Key::Character("s".into()), Pressed),
                (KeyCode::ControlLeft, Key::Control, Released),
                (KeyCode::KeyS, Key::Character("s".into()), Pressed),
            ],
        );
        assert_eq!(presses[1], Some(Press::Chord('s')));
        assert_eq!(presses[3], Some(Press::Repeat(KeyCode::KeyS)));
        assert!(!keyboard.plain.pressed(KeyCode::KeyS));
    }

    #[test]
    fn a_key_works_again_after_a_command_chord_whose_letter_was_never_released() {
        let mut keyboard = Keyboard::default();
        let presses = read_all(
            &mut keyboard,
            [
                (KeyCode::SuperLeft, Key::Super, Pressed),
                (KeyCode::KeyS, Key::Character("s".into()), Pressed),
                (KeyCode::SuperLeft, Key::Super, Released),
                (KeyCode::KeyS, Key::Character("s".into()), Pressed),
            ],
        );
        assert_eq!(presses[3], Some(Press::Key(KeyCode::KeyS)));
        assert!(keyboard.plain.pressed(KeyCode::KeyS));
    }

    #[test]
    fn a_chord_goes_by_its_letter_or_without_a_latin_one_by_its_position() {
        assert_eq!(chord_letter("Z", KeyCode::KeyW), Some('z'));
        assert_eq!(chord_letter("ы", KeyCode::KeyS), Some('s'));
    }
}
