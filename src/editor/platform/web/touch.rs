//! The stick and the buttons of a touch screen, which act as one more gamepad.
//!
//! They get room of their own beside the arena. The page draws them there, so that a thumb on the
//! stick is never also a finger on a slider.

use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy_egui::egui::{self, Panel, Ui};

use super::page;
use crate::editor::input::gamepad;
use crate::editor::shell::dialog::Dialog;
use crate::editor::shell::{AddWidget, KeyNames, Screen, Slot};
use crate::sim::body::ControlKey;
use crate::sim::character::{Control, Dash, Scheme};
use crate::sim::replay::Stage;

/// In the page's pixels: the height of the strip under the arena, or the widths at its two sides.
const STRIP: f32 = 100.0;
const SIDES: [f32; 2] = [108.0, 84.0];

pub fn plugin(app: &mut App) {
    let read_pad = read_pad.after(InputSystems).run_if(page::is_touched);
    app.add_systems(PreUpdate, read_pad).add_widget_if(
        Slot::AroundArena,
        place_pad,
        |screen: Res<Screen>| screen.is_touched,
    );
}

#[derive(Component)]
struct TouchPad;

fn read_pad(
    pad: Option<Single<&mut Gamepad, With<TouchPad>>>,
    mut screen: ResMut<Screen>,
    mut names: ResMut<KeyNames>,
    mut commands: Commands,
) {
    let Some(mut pad) = pad else {
        screen.is_touched = true;
        names.is_touch = true;
        commands.spawn((TouchPad, Gamepad::default()));
        return;
    };
    let [x, y] = page::stick()[..] else { return };
    names.is_touch |= x != 0.0 || y != 0.0;
    pad.analog_mut().set(GamepadAxis::LeftStickX, x);
    pad.analog_mut().set(GamepadAxis::LeftStickY, y);
    for control in ControlKey::ALL {
        let button = gamepad::buttons(control)[0];
        if page::take_button(control.word()) {
            pad.digital_mut().press(button);
        } else {
            pad.digital_mut().release(button);
        }
    }
}

/// The words for the buttons that the players have a use for, or `None` if there is no player.
fn buttons(stage: &Stage) -> Option<String> {
    let mut words = None;
    for (_, kind) in stage.kinds.iter() {
        let Some(control) = kind.get::<Control>().filter(|own| own.player.is_some()) else {
            continue;
        };
        let words: &mut String = words.get_or_insert_default();
        for (word, is_used) in [
            ("jump ", control.jumps()),
            ("dash ", kind.get::<Dash>().is_some()),
            ("run ", control.run_speed.is_some()),
            ("strafe-left strafe-right ", control.scheme == Scheme::Tank),
        ] {
            *words += if is_used { word } else { "" };
        }
    }
    words
}

fn place_pad(InMut(ui): InMut<Ui>, stage: Res<Stage>, dialogs: Query<(), With<Dialog>>) {
    let Some(buttons) = buttons(&stage) else {
        return page::hide_pad();
    };
    let zoom = ui.ctx().zoom_factor();
    let room = ui.available_size() * zoom;
    let mut reserve = |panel: Panel, size: f32| {
        let panel = panel.resizable(false).exact_size(size / zoom);
        panel.show(ui, |_| ()).response.rect
    };
    let areas = if room.y > 400.0 || room.x < room.y + SIDES[0] + SIDES[1] {
        let strip = reserve(Panel::bottom("pad"), STRIP);
        <[egui::Rect; 2]>::from(strip.split_left_right_at_fraction(0.4))
    } else {
        let width = if buttons.is_empty() { 0.0 } else { SIDES[1] };
        [
            reserve(Panel::left("stick"), SIDES[0]),
            reserve(Panel::right("buttons"), width),
        ]
    };
    if !dialogs.is_empty() || ui.ctx().any_popup_open() {
        return page::hide_pad();
    }
    let [stick, rest] = areas.map(|area| [area.left(), area.top(), area.width(), area.height()]);
    page::place_pad(&stick, &rest, &buttons);
}
