//! Choosing a kind, spawning it, and tuning it.

mod feel;

use bevy_egui::egui::{Button, Ui, WidgetInfo, WidgetType};

use super::tuner::Tuner;
use super::{behaviours, params, quick_controls};
use crate::scene::document::quick_controls::QuickControls;
use crate::sim::body::{KindDef, KindId};
use crate::sim::replay::{Action, Owner};

#[derive(Default)]
pub struct KindsPanel {
    is_renaming: bool,
}

impl KindsPanel {
    /// A button for each kind, a menu that edits the kinds, and a menu that changes `controls`.
    pub fn chooser(&mut self, ui: &mut Ui, tuner: &mut Tuner, controls: &QuickControls) {
        let kinds = &tuner.stage.kinds;
        let current = tuner.current_kind();
        ui.horizontal_wrapped(|ui| {
            for (id, kind) in kinds.iter() {
                let is_current = current.is_some_and(|(current, _)| current == id);
                let text = params::with_swatch(ui, kind, &kind.name);
                let button = ui.add(Button::new(text).selected(is_current));
                button.widget_info(|| {
                    WidgetInfo::selected(WidgetType::Button, true, is_current, &kind.name)
                });
                if button.clicked() {
                    tuner.output.choice = Some(id);
                    self.is_renaming = false;
                }
            }
            ui.menu_button("Edit kinds", |ui| self.menu(ui, tuner));
            quick_controls::menu(ui, tuner, controls);
        });
        if let Some((id, kind)) = current.filter(|_| self.is_renaming) {
            let help = "Press Enter to rename the kind.";
            params::row(ui, "new name", help, |ui, label| {
                let (field, typed) = params::text_field(ui, &kind.name, "");
                self.is_renaming = !field.lost_focus();
                if self.is_renaming && !field.has_focus() {
                    field.request_focus();
                }
                field.labelled_by(label.id);
                if let Some(to) = typed.map(Into::into) {
                    tuner.push(Action::RenameKind { kind: id, to });
                }
            });
        }
    }

    fn menu(&mut self, ui: &mut Ui, tuner: &mut Tuner) {
        if ui.button("New kind").clicked() {
            add_kind(tuner, "kind", None);
        }
        let Some((id, KindDef { name, .. })) = tuner.current_kind() else {
            return;
        };
        if ui.button(format!("Duplicate {name}")).clicked() {
            add_kind(tuner, name, Some(id));
        }
        self.is_renaming |= ui.button(format!("Rename {name}")).clicked();
        if ui.button(format!("Delete {name}")).clicked() {
            tuner.push(Action::Remove(Owner::Kind(id)));
        }
    }

    /// Buttons that spawn and clear the chosen kind. `count` gives the number of a kind's bodies.
    pub fn spawner(&self, ui: &mut Ui, tuner: &mut Tuner, count: impl FnOnce(KindId) -> usize) {
        let Some((id, KindDef { name, .. })) = tuner.current_kind() else {
            return;
        };
        ui.horizontal(|ui| {
            ui.label("Spawn");
            for (text, count) in [("+1", 1), ("+100", 100), ("+1,000", 1_000)] {
                tuner.spawn_on_click(ui.button(text), id, count);
            }
            let count = count(id);
            let clear = ui.add_enabled(count > 0, Button::new("Clear"));
            if clear
                .on_hover_text(format!("Remove every {name}."))
                .clicked()
            {
                tuner.push(Action::Clear(id));
            }
            ui.weak(count.to_string())
                .on_hover_text("How many there are now.");
        });
    }

    pub fn sliders(&self, ui: &mut Ui, tuner: &mut Tuner) {
        let Some((id, kind)) = tuner.current_kind() else {
            return;
        };
        ui.push_id(id.0, |ui| {
            feel::show(ui, tuner, id);
            let saved = tuner.saved_kind(id);
            behaviours::show(ui, tuner, Owner::Kind(id), |of| kind.behaviour(of), saved);
        });
    }
}

/// Asks for a kind that is named `stem` and the first free number, such as `ball-2`.
fn add_kind(tuner: &mut Tuner, stem: &str, like: Option<KindId>) {
    let first = if like.is_some() { 2 } else { 1 };
    let mut names = (first..).map(|number: u32| format!("{stem}-{number}"));
    if let Some(name) = names.find(|name| tuner.stage.kinds.id_of(name).is_none()) {
        tuner.push(Action::NewKind {
            id: tuner.next_kind,
            name: name.into(),
            like,
        });
        tuner.output.choice = Some(tuner.next_kind);
    }
}
