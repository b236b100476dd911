//! Choosing a kind, spawning it, and tuning it.

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Button, Color32, FontId, TextFormat, TextStyle, Ui, WidgetInfo, WidgetType};

use super::{Tuner, behaviours, feel, params, quick_controls};
use crate::scene::quick_controls::QuickControls;
use crate::sim::body::{KindDef, KindId, Tint};
use crate::sim::replay::{Action, Owner, Place, Spawn};

#[derive(Default)]
pub struct KindsPanel {
    is_renaming: bool,
}

impl KindsPanel {
    /// A button for each kind, the menu that makes and unmakes them, and the one that changes `controls`.
    pub fn chooser(&mut self, ui: &mut Ui, tuner: &mut Tuner, controls: &QuickControls) {
        let kinds = &tuner.stage.kinds;
        let current = tuner.current_kind();
        ui.horizontal_wrapped(|ui| {
            for (id, kind) in kinds.iter() {
                let is_current = current.is_some_and(|(current, _)| current == id);
                let button = ui.add(Button::new(swatch(ui, kind, &kind.name)).selected(is_current));
                button.widget_info(|| {
                    WidgetInfo::selected(WidgetType::Button, true, is_current, &kind.name)
                });
                if button.clicked() {
                    (tuner.output.choice, self.is_renaming) = (Some(id), false);
                }
            }
            ui.menu_button("Edit kinds", |ui| self.menu(ui, tuner));
            quick_controls::menu(ui, tuner, controls);
        });
        if let Some((id, kind)) = current.filter(|_| self.is_renaming) {
            params::row(
                ui,
                "new name",
                "Press Enter to rename the kind.",
                |ui, label| {
                    let (field, typed) = params::text_field(ui, &kind.name, "");
                    self.is_renaming = !field.lost_focus();
                    if self.is_renaming && !field.has_focus() {
                        field.request_focus();
                    }
                    field.labelled_by(label.id);
                    tuner
                        .output
                        .actions
                        .extend(typed.map(|to| Action::RenameKind {
                            kind: id,
                            to: to.into(),
                        }));
                },
            );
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
            tuner.output.actions.push(Action::Remove(Owner::Kind(id)));
        }
    }

    /// `count` tells how many bodies a kind has.
    pub fn spawner(&self, ui: &mut Ui, tuner: &mut Tuner, count: impl FnOnce(KindId) -> usize) {
        let Some((id, KindDef { name, .. })) = tuner.current_kind() else {
            return;
        };
        ui.horizontal(|ui| {
            ui.label("Spawn");
            for (text, count) in [("+1", 1), ("+100", 100), ("+1,000", 1_000)] {
                if ui
                    .button(text)
                    .on_hover_text(format!("Add {count} of {name}, anywhere free of walls."))
                    .clicked()
                {
                    tuner.output.actions.push(Action::Spawn(Spawn::new(
                        id,
                        count,
                        Place::Anywhere,
                    )));
                }
            }
            let count = count(id);
            if ui
                .add_enabled(count > 0, Button::new("Clear"))
                .on_hover_text(format!("Remove every {name}."))
                .clicked()
            {
                tuner.output.actions.push(Action::Clear(id));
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
            behaviours::show(
                ui,
                tuner,
                Owner::Kind(id),
                |wanted| kind.behaviour(wanted),
                in_file(tuner, id, kind),
            );
        });
    }
}

/// Names it `stem` and the first free number.
fn add_kind(tuner: &mut Tuner, stem: &str, like: Option<KindId>) {
    let first = if like.is_some() { 2 } else { 1 };
    let mut names = (first..).map(|number: u32| format!("{stem}-{number}"));
    if let Some(name) = names.find(|name| tuner.stage.kinds.id_of(name).is_none()) {
        tuner.output.actions.push(Action::NewKind {
            id: tuner.next_kind,
            name: name.into(),
            like,
        });
        tuner.output.choice = Some(tuner.next_kind);
    }
}

/// The kind as the file has it: under its name, or after a rename, in its place.
pub(super) fn in_file<'a>(tuner: &Tuner<'a>, id: KindId, kind: &KindDef) -> Option<&'a KindDef> {
    let kinds = &tuner.saved.kinds;
    let renamed = || {
        kinds
            .get(id)
            .ok()
            .filter(|old| tuner.stage.kinds.id_of(&old.name).is_none())
    };
    kinds
        .id_of(&kind.name)
        .and_then(|id| kinds.get(id).ok())
        .or_else(renamed)
}

/// Some words, after a dot of the kind's colour.
pub(super) fn swatch(ui: &Ui, kind: &KindDef, words: &str) -> LayoutJob {
    let [red, green, blue] = kind.get::<Tint>().copied().unwrap_or_default().0;
    let (mut text, font) = (LayoutJob::default(), TextStyle::Button.resolve(ui.style()));
    // Of the fonts that both the page and a host have, only the monospace one has a dot.
    text.append(
        "●",
        0.0,
        TextFormat::simple(
            FontId::monospace(font.size),
            Color32::from_rgb(red, green, blue),
        ),
    );
    text.append(words, 3.0, TextFormat::simple(font, Color32::PLACEHOLDER));
    text
}
