//! The stick and the buttons of a touch screen, which act as one more gamepad.
//!
//! The page draws them, so that a thumb on the stick is never also a finger on a slider.

use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy_egui::EguiContext;

use super::page;
use crate::editor::editor::EditorState;
use crate::editor::gamepad;
use crate::editor::view::Viewer;
use crate::sim::body::ControlKey;
use crate::sim::character::{Control, Dash};

#[derive(Component)]
struct TouchPad;

pub fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (read_pad.after(InputSystems), place_pad)
            .chain()
            .run_if(page::is_touched),
    );
}

fn read_pad(mut commands: Commands, pad: Option<Single<&mut Gamepad, With<TouchPad>>>) {
    let Some(mut pad) = pad else {
        commands.spawn((TouchPad, Gamepad::default()));
        return;
    };
    let [x, y, jump, dash] = page::take_pad()[..] else {
        return;
    };
    pad.analog_mut().set(GamepadAxis::LeftStickX, x);
    pad.analog_mut().set(GamepadAxis::LeftStickY, y);
    for (control, is_down) in [
        (ControlKey::Jump, jump > 0.0),
        (ControlKey::Dash, dash > 0.0),
    ] {
        let button = gamepad::buttons(control)[0];
        if is_down {
            pad.digital_mut().press(button)
        } else {
            pad.digital_mut().release(button)
        }
    }
}

fn place_pad(
    mut editor: ResMut<EditorState>,
    viewer: Res<Viewer>,
    mut egui: Single<&mut EguiContext>,
    controls: Query<(&Control, Has<Dash>)>,
) {
    editor.is_touched = true;
    let (area, context) = (viewer.camera.area, egui.get_mut());
    let is_covered = editor.question.is_some() || context.any_popup_open();
    let players = || {
        controls
            .iter()
            .filter(|(control, _)| control.player.is_some() && !is_covered)
    };
    page::place_pad(
        &[area.left(), area.top(), area.width(), area.height()]
            .map(|points| points * context.zoom_factor()),
        players().next().is_some(),
        players().any(|(control, _)| control.jumps()),
        players().any(|(_, dashes)| dashes),
    );
}
