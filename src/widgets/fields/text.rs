//! Text boxes. Every one is a [`TextBox`], so that a page can type into it.

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{Align, Context, Id, Key, Response, TextEdit, Ui};

use super::hotspots::{self, Purpose, TextKind};

/// What has been typed in a box that has not been left yet.
#[derive(Clone, Default)]
struct Draft(String);

/// Text that has been typed somewhere else, and that the box is to take.
#[derive(Clone, Default)]
struct Replacement(String);

pub struct TextBox<'a> {
    pub id: Id,
    pub kind: TextKind,
    pub hint: &'a str,
    pub width: f32,
}

impl TextBox<'_> {
    /// A box that fills the rest of its row.
    pub fn new(ui: &Ui, kind: TextKind) -> Self {
        Self {
            id: ui.next_auto_id().with("text"),
            kind,
            hint: "",
            width: ui.available_width(),
        }
    }

    /// Changes `text` as the user types.
    pub fn edit(&self, ui: &mut Ui, text: &mut String) -> Response {
        if let Some(Replacement(typed)) = ui.data_mut(|data| data.remove_temp(self.id)) {
            *text = typed;
        }
        let field = match self.kind {
            TextKind::Paragraph => TextEdit::multiline(text).desired_rows(2).return_key(None),
            TextKind::Line | TextKind::Number => {
                TextEdit::singleline(text).vertical_align(Align::Center)
            }
        };
        let field = field.id(self.id).hint_text(self.hint);
        let field = field.desired_width(self.width);
        let field = ui.add(field.min_size([0.0, ui.spacing().interact_size.y].into()));
        if self.kind == TextKind::Number && field.clicked() {
            select_all(ui.ctx(), self.id);
        }
        if self.kind == TextKind::Paragraph && is_pressed(ui, Key::Enter) {
            field.surrender_focus();
        }
        hotspots::add(&field, Purpose::Type(self.kind, text.clone()));
        field
    }

    /// Shows `current`, and returns the new text once, when the user has finished changing it.
    pub fn show(&self, ui: &mut Ui, current: &str) -> (Response, Option<String>) {
        let draft = ui.data_mut(|data| data.remove_temp(self.id));
        let Draft(mut draft) = draft.unwrap_or_else(|| Draft(current.to_owned()));
        let field = self.edit(ui, &mut draft);
        // `Response::has_focus` is false while the window lacks the focus, and the draft must last.
        if ui.memory(|memory| memory.has_focus(self.id)) {
            ui.data_mut(|data| data.insert_temp(self.id, Draft(draft)));
            return (field, None);
        }
        let is_done = field.lost_focus() && !is_pressed(ui, Key::Escape) && draft != current;
        (field, is_done.then(|| draft.trim().to_owned()))
    }

    /// What has been typed so far, while the box has the keyboard.
    pub fn draft(&self, ui: &Ui) -> Option<String> {
        ui.data(|data| data.get_temp(self.id).map(|Draft(text)| text))
    }

    /// Begins a draft, with all of `current` selected.
    pub fn open(&self, ui: &Ui, current: &str) {
        ui.data_mut(|data| data.insert_temp(self.id, Draft(current.to_owned())));

        select_all(ui.ctx(), self.id);
    }
}

fn is_pressed(ui: &Ui, key: Key) -> bool {
    ui.input(|input| input.key_pressed(key))
}

/// A line that fills its row. Returns its text once, when the user has finished changing it.
pub fn field(ui: &mut Ui, current: &str, hint: &str) -> (Response, Option<String>) {
    let line = TextBox::new(ui, TextKind::Line);
    TextBox { hint, ..line }.show(ui, current)
}

/// Selects a box's text, so that typing replaces it.
pub fn select_all(context: &Context, id: Id) {
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(usize::MAX));
    select(context, id, all);
}

pub fn move_caret_to_end(context: &Context, id: Id) {
    select(context, id, CCursorRange::one(CCursor::new(usize::MAX)));
}

fn select(context: &Context, id: Id, range: CCursorRange) {
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    state.cursor.set_char_range(Some(range));
    TextEdit::store_state(context, id, state);
}

/// Puts `text` in a box, in place of all that it holds.
#[cfg(any(test, all(feature = "web", not(feature = "app"))))]
pub fn replace(context: &Context, id: Id, text: String) {
    context.data_mut(|data| data.insert_temp(id, Replacement(text)));
}
