//! Labelled rows, and the menus and buttons that go in them.

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    Align, AsIdSalt, Button, Color32, ComboBox, FontId, Label, Layout, Response, RichText,
    TextFormat, TextStyle, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};

use crate::sim::body::{KindDef, Tint};

/// A longer label is cut short, so that what is beside it keeps its room.
const LABEL_WIDTH: f32 = 88.0;
const ICON_WIDTH: f32 = 14.0;

/// A label, followed by whatever `content` adds from right to left.
pub fn row<T>(
    ui: &mut Ui,
    name: &str,
    help: &str,
    content: impl FnOnce(&mut Ui, &Response) -> T,
) -> T {
    let row = |ui: &mut Ui| {
        let label = padded_label(ui, Label::new(name), LABEL_WIDTH).on_hover_text(help);
        from_the_right(ui, |ui| content(ui, &label))
    };
    with_stable_ids(ui, name, |ui| ui.horizontal(row).inner)
}

/// A label that takes exactly `width`, so that the rows of a panel line up.
pub fn padded_label(ui: &mut Ui, label: Label, width: f32) -> Response {
    let size = vec2(width, ui.spacing().interact_size.y);
    let layout = Layout::left_to_right(Align::Center);
    let padded = ui.allocate_ui_with_layout(size, layout, |ui| {
        ui.set_min_size(size);
        ui.add(label.truncate().selectable(false))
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
    let button = button.on_hover_text("Back to the saved value");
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
