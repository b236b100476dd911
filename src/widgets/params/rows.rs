//! Labelled rows, and the text boxes, menus and buttons that go in them.

use bevy_egui::egui::text::{CCursor, CCursorRange, LayoutJob};
use bevy_egui::egui::{
    Align, AsIdSalt, Button, Color32, ComboBox, FontId, Key, Label, Layout, Response, RichText,
    TextEdit, TextFormat, TextStyle, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};

use crate::sim::body::{KindDef, Tint};

const LABEL_WIDTH: f32 = 74.0;
const ICON_WIDTH: f32 = 14.0;

/// A label, followed by whatever `content` adds from right to left.
pub fn row<T>(
    ui: &mut Ui,
    name: &str,
    help: &str,
    content: impl FnOnce(&mut Ui, &Response) -> T,
) -> T {
    let row = |ui: &mut Ui| {
        let label = padded_label(ui, Label::new(name).extend(), LABEL_WIDTH).on_hover_text(help);
        from_the_right(ui, |ui| content(ui, &label))
    };
    with_stable_ids(ui, name, |ui| ui.horizontal(row).inner)
}

/// A label that takes at least `width`, so that the rows of a panel line up.
pub fn padded_label(ui: &mut Ui, label: Label, width: f32) -> Response {
    let size = vec2(width, ui.spacing().interact_size.y);
    let layout = Layout::left_to_right(Align::Center);
    let padded = ui.allocate_ui_with_layout(size, layout, |ui| {
        ui.set_min_size(size);
        ui.add(label.selectable(false))
    });
    padded.inner
}

/// Fills the rest of a row from right to left.
pub fn from_the_right<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
    let layout = Layout::right_to_left(Align::Center);
    ui.with_layout(layout, content).inner
}

/// Gives the widgets in `content` ids that depend on `name` alone. egui numbers widgets in order,
/// so a notice that appears above a text box would otherwise cost that box its focus and its text.
pub fn with_stable_ids<T>(
    ui: &mut Ui,
    name: impl AsIdSalt,
    content: impl FnOnce(&mut Ui) -> T,
) -> T {
    let builder = UiBuilder::new().id(ui.id().with(name));
    ui.scope_builder(builder, content).inner
}

/// A text box that returns its text once, when the user has finished changing it.
pub fn text_field(ui: &mut Ui, current: &str, hint: &str) -> (Response, Option<String>) {
    let id = ui.next_auto_id().with("draft");
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut draft = draft.unwrap_or_else(|| current.to_owned());
    let field = TextEdit::singleline(&mut draft).hint_text(hint);
    let response = ui.add(field.desired_width(ui.available_width()));
    let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    let is_done = response.lost_focus() && !is_cancelled && draft != current;
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
    }
    (response, is_done.then(|| draft.trim().to_owned()))
}

/// Selects a box's text, so that typing replaces it.
pub fn select_all(field: &Response) {
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(usize::MAX));
    state.cursor.set_char_range(Some(all));
    TextEdit::store_state(&field.ctx, field.id, state);
}

/// A menu of `options`. Returns the one that was clicked.
pub fn menu<'a>(
    ui: &mut Ui,
    label: &Response,
    current: &str,
    options: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let mut clicked = None;
    let menu = ComboBox::from_id_salt(label.id)
        .selected_text(current)
        .width(ui.available_width())
        .truncate()
        .show_ui(ui, |ui| {
            for option in options {
                if ui.selectable_label(option == current, option).clicked() {
                    clicked = Some(option);
                }
            }
        });
    menu.response.labelled_by(label.id);
    clicked
}

/// A button that keeps its room while it is hidden. A screen reader calls it `name`.
pub(super) fn icon_button(ui: &mut Ui, icon: &str, name: &str, is_shown: bool) -> Response {
    let button = Button::new(icon).min_size(vec2(ICON_WIDTH, 0.0));
    let button = ui.add_visible(is_shown, button.frame(false));
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, is_shown, name));
    button
}

/// Returns whether it was clicked.
pub fn reset_button(ui: &mut Ui, name: &str, is_shown: bool) -> bool {
    let button = icon_button(ui, "↺", &format!("reset {name}"), is_shown);
    let button = button.on_hover_text("Back to the value in the file");
    button.clicked()
}

/// Returns whether it was clicked.
pub fn remove_button(ui: &mut Ui, name: &str) -> bool {
    let button = ui.add(Button::new(RichText::new("remove").small().weak()).frame(false));
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("remove {name}")));
    button.clicked()
}

/// `text`, after a dot in the kind's colour.
pub fn with_swatch(ui: &Ui, kind: &KindDef, text: &str) -> LayoutJob {
    let [red, green, blue] = kind.get::<Tint>().copied().unwrap_or_default().0;
    let color = Color32::from_rgb(red, green, blue);
    let font = TextStyle::Button.resolve(ui.style());
    // Of the fonts that both the page and a game have, only the monospace one has a dot.
    let dot = TextFormat::simple(FontId::monospace(font.size), color);
    let mut job = LayoutJob::single_section("●".to_owned(), dot);
    job.append(text, 3.0, TextFormat::simple(font, Color32::PLACEHOLDER));
    job
}
