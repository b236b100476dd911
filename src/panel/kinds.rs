//! Choosing a kind, spawning it, and tuning it.

use std::sync::Arc;

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Button, Color32, TextFormat, TextStyle, Ui, WidgetInfo, WidgetType};

use super::feel::FeelPanel;
use super::{Tuner, params, parts};
use crate::sim::door::action::{Action, Owner};
use crate::sim::door::spawn::{Place, Spawn};
use crate::sim::kind::{Kind, KindId, Kinds};
use crate::sim::tint::Tint;

#[derive(Default)]
pub struct KindsPanel {
    pub chosen: Option<KindId>,
    is_renaming: bool,
    feel: FeelPanel,
}

impl KindsPanel {
    /// The chosen kind, or the first if that one is gone.
    pub fn current<'a>(&self, kinds: &'a Kinds) -> Option<(KindId, &'a Kind)> {
        self.chosen.and_then(|id| Some((id, kinds.get(id)?))).or_else(|| kinds.iter().next())
    }

    /// A button for each kind, and the menu that makes and unmakes them.
    pub fn chooser(&mut self, ui: &mut Ui, tuner: &mut Tuner) {
        let kinds = &tuner.stage.kinds;
        let current = self.current(kinds);
        ui.horizontal_wrapped(|ui| {
            for (id, kind) in kinds.iter() {
                let is_current = current.is_some_and(|(current, _)| current == id);
                let button = ui.add(Button::new(swatch(ui, kind)).selected(is_current));
                button.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_current, &kind.name));
                if button.clicked() {
                    (self.chosen, self.is_renaming) = (Some(id), false);
                }
            }
            ui.menu_button("Edit kinds", |ui| self.menu(ui, tuner, current.map(|(_, kind)| kind)));
        });
        if let Some((_, kind)) = current.filter(|_| self.is_renaming) {
            params::row(ui, "new name", "Press Enter to rename the kind.", |ui, label| {
                let (field, typed) = params::text_field(ui, &kind.name, "");
                self.is_renaming = !field.lost_focus();
                if self.is_renaming && !field.has_focus() {
                    field.request_focus();
                }
                field.labelled_by(label.id);
                tuner
                    .actions
                    .extend(typed.map(|to| Action::RenameKind { from: kind.name.clone(), to: to.into() }));
            });
        }
    }

    fn menu(&mut self, ui: &mut Ui, tuner: &mut Tuner, current: Option<&Kind>) {
        let kinds = &tuner.stage.kinds;
        let mut add = |stem: &str, like: Option<Arc<str>>| {
            let name = (1..)
                .map(|number| format!("{stem}-{}", number + u32::from(like.is_some())))
                .find(|name| kinds.id_of(name).is_none());
            self.chosen = Some(KindId(kinds.slots() as u16));
            tuner.actions.extend(name.map(|name| Action::NewKind { name: name.into(), like }));
        };
        if ui.button("New kind").clicked() {
            add("kind", None);
        }
        let Some(Kind { name, .. }) = current else { return };
        if ui.button(format!("Duplicate {name}")).clicked() {
            add(name, Some(name.clone()));
        }
        self.is_renaming |= ui.button(format!("Rename {name}")).clicked();
        if ui.button(format!("Delete {name}")).clicked() {
            tuner.actions.push(Action::Remove(Owner::Kind(name.clone())));
        }
    }

    /// `count` tells how many bodies a kind has.
    pub fn spawner(&self, ui: &mut Ui, tuner: &mut Tuner, count: impl FnOnce(KindId) -> usize) {
        let Some((id, Kind { name, .. })) = self.current(&tuner.stage.kinds) else { return };
        ui.horizontal(|ui| {
            ui.label("Spawn");
            for (text, count) in [("+1", 1), ("+100", 100), ("+1,000", 1_000)] {
                if ui
                    .button(text)
                    .on_hover_text(format!("Add {count} of {name}, anywhere free of walls."))
                    .clicked()
                {
                    tuner.actions.push(Action::Spawn(Spawn::new(name.clone(), count, Place::Anywhere)));
                }
            }
            let count = count(id);
            if ui
                .add_enabled(count > 0, Button::new("Clear"))
                .on_hover_text(format!("Remove every {name}."))
                .clicked()
            {
                tuner.actions.push(Action::Clear(name.clone()));
            }
            ui.weak(count.to_string()).on_hover_text("How many there are now.");
        });
    }

    pub fn sliders(&mut self, ui: &mut Ui, tuner: &mut Tuner) {
        let Some((id, kind)) = self.current(&tuner.stage.kinds) else { return };
        ui.push_id(id.0, |ui| {
            self.feel.show(ui, tuner, kind);
            let (owner, opening) = (Owner::Kind(kind.name.clone()), in_file(tuner, id, kind));
            parts::show(ui, tuner, &owner, &kind.parts().collect::<Vec<_>>(), opening);
        });
    }
}

/// The kind as the file has it: under its name, or after a rename, in its place.
fn in_file<'a>(tuner: &Tuner<'a>, id: KindId, kind: &Kind) -> Option<&'a Kind> {
    let kinds = &tuner.opening.kinds;
    let renamed = || kinds.get(id).filter(|old| tuner.stage.kinds.id_of(&old.name).is_none());
    kinds.id_of(&kind.name).and_then(|id| kinds.get(id)).or_else(renamed)
}

/// The kind's name after a dot of its colour.
fn swatch(ui: &Ui, kind: &Kind) -> LayoutJob {
    let [red, green, blue] = kind.get::<Tint>().copied().unwrap_or_default().0;
    let (mut text, font) = (LayoutJob::default(), TextStyle::Button.resolve(ui.style()));
    text.append("⏺", 0.0, TextFormat::simple(font.clone(), Color32::from_rgb(red, green, blue)));
    text.append(&kind.name, 3.0, TextFormat::simple(font, Color32::PLACEHOLDER));
    text
}
