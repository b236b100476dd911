//! The list of keys, where the steering keys can be rebound.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Context, Grid, RichText, Ui};

use super::UiFrame;
use crate::editor::bindings;
use crate::editor::bindings::{Bindings, RESERVED};
use crate::editor::command::EditorCommand;
use crate::sim::body::ControlKey;

const OTHERS: [(&str, &str); 7] = [
    ("T", "Switch to the next pinned tuning"),
    ("Gamepad", "Stick or pad to steer, A to jump, X to dash"),
    ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
    ("Ctrl+S, Ctrl+O", "Save, open"),
    ("Wheel", "Zoom"),
    ("Drag the floor", "Pan"),
    ("Right-drag a body", "Sling it (or Shift and drag)"),
];

#[derive(Default)]
pub struct Help {
    pub is_open: bool,
    /// The binding that the next key press goes to.
    listening: Option<(ControlKey, usize)>,
}

impl Help {
    pub fn is_listening(&self) -> bool {
        self.is_open && self.listening.is_some()
    }
}

pub fn show(context: &Context, frame: &mut UiFrame) {
    let (mut is_open, before) = (frame.ui.help.is_open, frame.bindings.clone());
    let window = egui::Window::new("Keys")
        .open(&mut is_open)
        .collapsible(false)
        .resizable(false);
    window
        .pivot(egui::Align2::CENTER_CENTER)
        .default_pos(context.viewport_rect().center())
        .show(context, |ui| {
            ui.label("Keys go by their place on the keyboard. Click one to change it.");
            ui.label("In a scene with a player 2, the second column is theirs.");
            rebind(ui, frame);
            if ui.button("Reset keys").clicked() {
                *frame.bindings = Bindings::default();
            }
            if frame.is_play_only() {
                return;
            }
            ui.separator();
            Grid::new("fixed").show(ui, |ui| {
                let reserved = RESERVED.map(|(key, job)| (bindings::cap(key), job));
                for (key, job) in reserved
                    .into_iter()
                    .chain(OTHERS.map(|(key, job)| (key.to_owned(), job)))
                {
                    ui.label(RichText::new(key).strong());
                    ui.label(job);
                    ui.end_row();
                }
            });
        });
    frame.ui.help.is_open = is_open;
    if *frame.bindings != before {
        frame.send(EditorCommand::SaveBindings);
    }
}

fn rebind(ui: &mut Ui, frame: &mut UiFrame) {
    let listening = &mut frame.ui.help.listening;
    let pressed = frame
        .world
        .resource::<ButtonInput<KeyCode>>()
        .get_just_pressed()
        .next();
    if let Some(&key) = pressed
        && let Some((control, slot)) = listening.take().filter(|_| key != KeyCode::Escape)
        && let Err(message) = frame.bindings.bind(control, slot, key)
    {
        frame.editor.notices.error(message);
    }
    Grid::new("bindings").show(ui, |ui| {
        for control in ControlKey::ALL {
            ui.label(control.word());
            for (slot, key) in frame.bindings.0[control as usize].into_iter().enumerate() {
                let is_waiting = *listening == Some((control, slot));
                let text = if is_waiting {
                    "press a key".to_owned()
                } else {
                    key.map_or(String::new(), bindings::cap)
                };
                if ui
                    .add(
                        Button::new(text)
                            .selected(is_waiting)
                            .min_size([100.0, 0.0].into()),
                    )
                    .clicked()
                {
                    *listening = Some((control, slot));
                }
            }
            ui.end_row();
        }
    });
}
