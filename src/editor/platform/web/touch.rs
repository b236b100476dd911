//! The stick and the buttons of a touch screen, which act as one more gamepad.
//!
//! The page draws them, so that a thumb on the stick is never also a finger on a slider.

use bevy::input::InputSystems;
use bevy::prelude::*;

use super::page;
use crate::editor::input::gamepad;
use crate::editor::shell::Screen;
use crate::editor::shell::dialog::Dialog;
use crate::editor::viewport::Viewer;
use crate::sim::body::ControlKey;
use crate::sim::character::{Control, Dash};

pub fn plugin(app: &mut App) {
    let systems = (read_pad.after(InputSystems), place_pad).chain();
    app.add_systems(PreUpdate, systems.run_if(page::is_touched));
}

#[derive(Component)]
struct TouchPad;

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
    for (control, pressure) in [(ControlKey::Jump, jump), (ControlKey::Dash, dash)] {
        let button = gamepad::buttons(control)[0];
        if pressure > 0.0 {
            pad.digital_mut().press(button);
        } else {
            pad.digital_mut().release(button);
        }
    }
}

fn place_pad(
    mut screen: ResMut<Screen>,
    viewer: Res<Viewer>,
    dialogs: Query<(), With<Dialog>>,
    controls: Query<(&Control, Has<Dash>)>,
) {
    screen.is_touched = true;
    let area = viewer.camera.area * screen.context.zoom_factor();
    let is_covered = !dialogs.is_empty() || screen.context.any_popup_open();
    let players = || {
        let all = controls.iter();
        all.filter(|(control, _)| control.player.is_some() && !is_covered)
    };
    page::place_pad(
        &[area.left(), area.top(), area.width(), area.height()],
        players().next().is_some(),
        players().any(|(control, _)| control.jumps()),
        players().any(|(_, dashes)| dashes),
    );
}
