//! The list of keys, where the steering keys can be changed.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Button, Grid, ScrollArea, Ui};

use super::bindings::{Bindings, Rebinding, key_label};
use super::keyboard::Keyboard;
use super::shortcuts::{AddShortcut, Shortcut, Shortcuts};
use crate::editor::shell::{
    AddWidget, KeyNames, Notices, RequestExt, SceneOpened, Screen, Slot, Store, UiSet,
    WindowOptions, reset,
};
use crate::sim::body::ControlKey;

/// The points of the screen's height that the list leaves for its title and margins.
const FRAME_HEIGHT: f32 = 70.0;

pub fn plugin(app: &mut App) {
    let f1 = Shortcut::key(KeyCode::F1, "This list").also_in_play_only();
    let window = (bind_pressed_key, help_window).chain();
    app.init_resource::<Help>()
        .init_resource::<Rebinding>()
        .add_shortcut(f1, |mut help: ResMut<Help>| help.is_open ^= true)
        .add_key_help(
            "Gamepad",
            "Stick or pad to steer, A to jump, X to dash, Y to run",
        )
        .add_widget(Slot::ToolbarRight, help_button)
        .add_observer(reset::<SceneOpened, Help>)
        .add_systems(Startup, load_bindings)
        .add_systems(Update, name_keys)
        .add_systems(EguiPrimaryContextPass, window.in_set(UiSet::Floating));
}

#[derive(Resource, Default)]
pub struct Help {
    pub is_open: bool,
}

fn load_bindings(
    mut bindings: ResMut<Bindings>,
    store: Res<Store>,
    shortcuts: Res<Shortcuts>,
    mut notices: ResMut<Notices>,
) {
    match Bindings::load(&store, &shortcuts.reserved()) {
        Ok(loaded) => *bindings = loaded,
        Err(error) => notices.error(error),
    }
}

fn name_keys(mut names: ResMut<KeyNames>, bindings: Res<Bindings>, keyboard: Res<Keyboard>) {
    if bindings.is_changed() {
        let name = |control| {
            bindings
                .keys(control)
                .next()
                .map_or("no key".to_owned(), key_label)
        };
        names.keys = ControlKey::ALL.map(name);
    }
    // A laptop or a tablet may have both, and the hints name whichever was used last.
    if keyboard
        .plain
        .get_just_pressed()
        .any(|key| bindings.contains(*key))
    {
        names.is_touch = false;
    }
}

fn save_bindings(commands: &mut Commands) {
    commands.request(|world| world.resource::<Bindings>().save(world.resource()));
}

fn help_button(InMut(ui): InMut<Ui>, mut help: ResMut<Help>, names: Res<KeyNames>) {
    if ui.available_width() >= 80.0 && !names.is_touch {
        help.is_open ^= ui.button("F1 keys").clicked();
    }
}

fn bind_pressed_key(
    mut rebinding: ResMut<Rebinding>,
    keys: Res<ButtonInput<KeyCode>>,
    mut bindings: ResMut<Bindings>,
    shortcuts: Res<Shortcuts>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    if let Some(&key) = keys.get_just_pressed().next()
        && let Some((control, column)) = rebinding.0.take()
        && key != KeyCode::Escape
    {
        match bindings.bind(control, column, key, &shortcuts.reserved()) {
            Ok(()) => save_bindings(&mut commands),
            Err(error) => notices.error(error),
        }
    }
}

fn help_window(
    mut help: ResMut<Help>,
    mut bindings: ResMut<Bindings>,
    mut rebinding: ResMut<Rebinding>,
    keyboard: Res<Keyboard>,
    shortcuts: Res<Shortcuts>,
    (screen, options): (Res<Screen>, Res<WindowOptions>),
    mut commands: Commands,
) {
    if keyboard.plain.just_pressed(KeyCode::Escape) {
        help.is_open = false;
    }
    let contents = |ui: &mut Ui| {
        ui.label("Keys go by their place on the keyboard. Click one to change it.");
        ui.label("In a scene with a player 2, the second column is theirs.");
        Grid::new("bindings").show(ui, |ui| binding_rows(ui, &bindings, &mut rebinding));
        if ui.button("Reset keys").clicked() {
            *bindings = Bindings::default();
            save_bindings(&mut commands);
        }
        if !options.is_play_only {
            ui.separator();
            Grid::new("shortcuts").show(ui, |ui| shortcut_rows(ui, &shortcuts));
        }
    };
    let height = screen.context.viewport_rect().height() - FRAME_HEIGHT;
    let list = ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height);
    egui::Window::new("Keys")
        .id("keys".into())
        .open(&mut help.is_open)
        .collapsible(false)
        .resizable(false)
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .show(&screen.context, |ui| list.show(ui, contents));
    if !help.is_open {
        rebinding.0 = None;
    }
}

fn binding_rows(ui: &mut Ui, bindings: &Bindings, rebinding: &mut Rebinding) {
    for control in ControlKey::ALL {
        ui.label(control.word().replace('-', " "));
        for (column, key) in bindings.0[control as usize].into_iter().enumerate() {
            let is_waiting = rebinding.0 == Some((control, column));
            let text = if is_waiting {
                "press a key".to_owned()
            } else {
                key.map_or(String::new(), key_label)
            };
            let button = Button::new(text).selected(is_waiting);
            if ui.add(button.min_size([100.0, 0.0].into())).clicked() {
                rebinding.0 = Some((control, column));
            }
        }
        ui.end_row();
    }
}

fn shortcut_rows(ui: &mut Ui, shortcuts: &Shortcuts) {
    let mut row = |keys: &str, job: &str| {
        ui.strong(keys);
        ui.label(job);
        ui.end_row();
    };
    for (key, job) in shortcuts.reserved() {
        row(&key_label(key), job);
    }
    for (keys, job) in &shortcuts.help {
        row(keys, job);
    }
}
