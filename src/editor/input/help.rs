//! The list of keys, where the steering keys can be changed.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Button, Grid, ScrollArea, Ui};

use super::bindings::{Bindings, Rebinding, key_label};
use super::keyboard::Keyboard;
use super::shortcuts::{AddShortcut, Shortcut, Shortcuts};
use crate::editor::shell::{
    AddWidget, Notices, RequestExt, SceneOpened, Screen, Slot, Store, UiSet, WindowOptions, reset,
};
use crate::sim::body::ControlKey;

/// The list of shortcuts scrolls, within the height that the steering keys leave it.
const HEIGHT_ABOVE_SHORTCUTS: f32 = 320.0;

pub fn plugin(app: &mut App) {
    let f1 = Shortcut::key(KeyCode::F1, "This list").also_in_play_only();
    let window = (bind_pressed_key, help_window).chain();
    app.init_resource::<Help>()
        .init_resource::<Rebinding>()
        .add_shortcut(f1, |mut help: ResMut<Help>| help.is_open ^= true)
        .add_key_help("Gamepad", "Stick or pad to steer, A to jump, X to dash")
        .add_widget(Slot::ToolbarRight, help_button)
        .add_observer(reset::<SceneOpened, Help>)
        .add_systems(Startup, load_bindings)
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

fn save_bindings(commands: &mut Commands) {
    commands.request(|world| world.resource::<Bindings>().save(world.resource()));
}

fn help_button(InMut(ui): InMut<Ui>, mut help: ResMut<Help>, screen: Res<Screen>) {
    if ui.available_width() >= 80.0 && !screen.is_touched {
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
    egui::Window::new("Keys")
        .open(&mut help.is_open)
        .collapsible(false)
        .resizable(false)
        .pivot(Align2::CENTER_CENTER)
        .default_pos(screen.context.viewport_rect().center())
        .show(&screen.context, |ui| {
            ui.label("Keys go by their place on the keyboard. Click one to change it.");
            ui.label("In a scene with a player 2, the second column is theirs.");
            Grid::new("bindings").show(ui, |ui| binding_rows(ui, &bindings, &mut rebinding));
            if ui.button("Reset keys").clicked() {
                *bindings = Bindings::default();
                save_bindings(&mut commands);
            }
            if !options.is_play_only {
                ui.separator();
                let height = screen.context.viewport_rect().height() - HEIGHT_ABOVE_SHORTCUTS;
                let list = ScrollArea::vertical().min_scrolled_height(height.max(100.0));
                list.show(ui, |ui| {
                    Grid::new("shortcuts").show(ui, |ui| shortcut_rows(ui, &shortcuts))
                });
            }
        });
    if !help.is_open {
        rebinding.0 = None;
    }
}

fn binding_rows(ui: &mut Ui, bindings: &Bindings, rebinding: &mut Rebinding) {
    for control in ControlKey::ALL {
        ui.label(control.word());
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
