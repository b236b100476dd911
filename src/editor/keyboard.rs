//! Which keys are down, and which chords were pressed.

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;

use super::editor::EditorState;

/// The keyboard, followed message by message, so that a quick Ctrl+S is never also an S.
#[derive(Resource, Default)]
pub struct Keyboard {
    /// The keys that went down without Ctrl or Command.
    pub plain: ButtonInput<KeyCode>,
    /// The letters pressed with Ctrl or Command in this frame, and whether Shift was down too.
    pub chords: Vec<(char, bool)>,
    /// In this frame the keys have gone to a text box, or to another window.
    pub is_elsewhere: bool,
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
        let is_chord = self
            .all
            .any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight]);
        if let (true, Key::Character(text)) = (is_chord, &message.logical_key) {
            let is_shifted = self.all.any_pressed([ShiftLeft, ShiftRight]);
            self.chords
                .extend(chord_letter(text, key).map(|letter| (letter, is_shifted)));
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
    typed
        .chars()
        .next()
        .filter(char::is_ascii)
        .or_else(by_place)
        .map(|letter| letter.to_ascii_lowercase())
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Keyboard>().add_systems(
        RunFixedMainLoop,
        listen.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
    );
}

pub fn listen(
    mut messages: MessageReader<KeyboardInput>,
    mut lost_focus: MessageReader<KeyboardFocusLost>,
    mut keyboard: ResMut<Keyboard>,
    editor: Res<EditorState>,
) {
    keyboard.plain.clear();
    keyboard.chords.clear();
    for message in messages.read() {
        keyboard.hear(message);
    }
    let has_lost_focus = lost_focus.read().count() > 0;
    if has_lost_focus {
        *keyboard = Keyboard::default();
    } else if editor.is_typing {
        keyboard.plain.reset_all();
    }
    keyboard.is_elsewhere = has_lost_focus || editor.is_typing;
}

#[cfg(test)]
mod tests {
    use super::*;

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
        assert_eq!(
            (keyboard.chords, keyboard.plain.pressed(KeyCode::KeyS)),
            (vec![('s', false)], false)
        );
    }

    #[test]
    fn a_chord_goes_by_its_letter_or_without_a_latin_one_by_its_place() {
        assert_eq!(chord_letter("Z", KeyCode::KeyW), Some('z'));
        assert_eq!(chord_letter("ы", KeyCode::KeyS), Some('s'));
    }
}
