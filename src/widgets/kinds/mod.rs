//! Choosing a kind, spawning it, and tuning it.

mod feel;
mod templates;

use bevy_egui::egui::{Button, Ui, WidgetInfo, WidgetType};

use super::fields::hotspots::TextKind;
use super::fields::text::{self, TextBox};
use super::tuner::Tuner;
use super::{behaviours, params, quick_controls};
use crate::scene::document::quick_controls::QuickControls;
use crate::sim::body::{KindDef, KindId};
use crate::sim::params::suggest::shortened;
use crate::sim::replay::{Action, Owner};

pub use self::templates::new_kind_menu;

const SEARCH: &str = "Find a setting, such as coyote";

#[derive(Default)]
pub struct KindsPanel {
    is_renaming: bool,
    search: String,
}

impl KindsPanel {
    /// A button for each kind, a menu that edits the kinds, and a menu that changes `controls`.
    pub fn chooser(&mut self, ui: &mut Ui, tuner: &mut Tuner, controls: &QuickControls) {
        let current = tuner.current_kind();
        ui.horizontal_wrapped(|ui| {
            kind_buttons(ui, tuner, true);
            new_kind_menu(ui, tuner);
            ui.menu_button("Edit kinds", |ui| self.menu(ui, tuner));
            quick_controls::menu(ui, tuner, controls);
        });
        self.is_renaming &= tuner.output.choice.is_none();
        if let Some((id, kind)) = current.filter(|_| self.is_renaming) {
            let help = "Press Enter to rename the kind.";
            params::row(ui, "new name", help, |ui, label| {
                let (field, typed) = text::field(ui, &kind.name, "");
                self.is_renaming = !field.lost_focus();
                if self.is_renaming && !ui.memory(|memory| memory.has_focus(field.id)) {
                    field.request_focus();
                    text::select_all(ui.ctx(), field.id);
                }
                field.labelled_by(label.id);
                if let Some(to) = typed.map(Into::into) {
                    tuner.push(Action::RenameKind { kind: id, to });
                }
            });
        }
    }

    fn menu(&mut self, ui: &mut Ui, tuner: &mut Tuner) {
        let Some((id, KindDef { name, .. })) = tuner.current_kind() else {
            return;
        };
        if ui.button(format!("Duplicate {name}")).clicked() {
            templates::add_kind(tuner, name, Some(id));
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

    pub fn search_box(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            params::from_the_right(ui, |ui| {
                let clear = ui.add_visible(!self.search.is_empty(), Button::new("×"));
                if clear.on_hover_text("Show everything again").clicked() {
                    self.search.clear();
                }
                let field = TextBox {
                    id: ui.id().with("search"),
                    hint: SEARCH,
                    ..TextBox::new(ui, TextKind::Line)
                };
                let field = field.edit(ui, &mut self.search);
                field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, SEARCH));
            });
        });
    }

    pub fn sliders(&self, ui: &mut Ui, tuner: &mut Tuner) {
        let Some((id, kind)) = tuner.current_kind() else {
            return;
        };
        tuner.search.clone_from(&self.search);
        ui.push_id(id.0, |ui| {
            let top = ui.cursor().top();
            feel::show(ui, tuner, id);
            let saved = tuner.saved_kind(id);
            behaviours::show(ui, tuner, Owner::Kind(id), |of| kind.behaviour(of), saved);
            if ui.cursor().top() == top {
                ui.weak("No setting has those words.");
            }
        });
        tuner.search.clear();
    }
}

/// A button for each kind, which chooses it.
pub fn kind_buttons(ui: &mut Ui, tuner: &mut Tuner, marks_current: bool) {
    let current = tuner.current_kind().map(|(id, _)| id);
    for (id, kind) in tuner.stage.kinds.iter() {
        let is_current = marks_current && current == Some(id);
        let text = params::with_swatch(ui, kind, &shortened(&kind.name));
        let button = ui.add(Button::new(text).selected(is_current));
        button
            .widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_current, &kind.name));
        if button.clicked() {
            tuner.output.choice = Some(id);
        }
    }
}
