//! Short messages that show for a moment, and the list that keeps the warnings among them.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Label, RichText, ScrollArea, Sense, Ui};

use super::events::{SceneOpened, reset};
use super::schedule::UiSet;
use super::screen::Screen;
use crate::render::palette::{INK, ORANGE, YELLOW};
use crate::sim::params::suggest::quoted_list;

const SHOWN_AT_ONCE: usize = 2;
const MAX_WARNINGS: usize = 200;

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>()
        .add_observer(reset::<SceneOpened, Notices>)
        .add_systems(Update, expire)
        .add_systems(
            EguiPrimaryContextPass,
            warnings_window.in_set(UiSet::Floating),
        );
}

pub struct Notice {
    text: String,
    is_error: bool,
    /// Set in the notice's first frame, because a window may take seconds to open.
    expires: Option<Instant>,
}

#[derive(Resource, Default)]
pub struct Notices {
    pub shown: Vec<Notice>,
    /// Every warning and error since the scene was opened, oldest first.
    pub warnings: Vec<String>,
    is_list_open: bool,
}

impl Notices {
    pub fn info(&mut self, text: impl ToString) {
        self.push(text.to_string(), false);
    }

    /// Says why something that the user has just asked for was not done.
    pub fn error(&mut self, text: impl ToString) {
        let text = text.to_string();
        if !self.warnings.contains(&text) {
            self.warnings.push(text.clone());
            keep_last(&mut self.warnings, MAX_WARNINGS);
        }
        self.push(text, true);
    }

    /// Unlike an error, a warning shows only the first time.
    pub fn warn(&mut self, warnings: &[String]) {
        for warning in warnings.iter().take(MAX_WARNINGS) {
            if !self.warnings.contains(warning) {
                self.error(warning);
            }
        }
    }

    fn push(&mut self, text: String, is_error: bool) {
        self.shown.retain(|notice| notice.text != text);
        self.shown.push(Notice {
            text,
            is_error,
            expires: None,
        });
        keep_last(&mut self.shown, SHOWN_AT_ONCE);
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        self.shown.retain(|notice| {
            let color = if notice.is_error { ORANGE } else { INK };
            let label = Label::new(RichText::new(&notice.text).color(color));
            let label = ui.add(label.wrap().sense(Sense::click()));
            !label.on_hover_text("Click to dismiss").clicked()
        });
    }

    pub(super) fn warnings_button(&mut self, ui: &mut Ui) {
        if !self.warnings.is_empty() {
            let text = format!("Warnings ({})", self.warnings.len());
            ui.toggle_value(&mut self.is_list_open, RichText::new(text).color(ORANGE));
        }
    }
}

fn keep_last<T>(list: &mut Vec<T>, count: usize) {
    list.drain(..list.len().saturating_sub(count));
}

fn expire(mut notices: ResMut<Notices>) {
    let now = Instant::now();
    notices.shown.retain_mut(|notice| {
        let lifetime = Duration::from_secs(if notice.is_error { 7 } else { 4 });
        *notice.expires.get_or_insert(now + lifetime) > now
    });
}

fn warnings_window(notices: ResMut<Notices>, screen: Res<Screen>) {
    let notices = notices.into_inner();
    notices.is_list_open &= !notices.warnings.is_empty();
    egui::Window::new("Warnings")
        .open(&mut notices.is_list_open)
        .collapsible(false)
        .default_width(520.0)
        .pivot(Align2::CENTER_CENTER)
        .default_pos(screen.context.viewport_rect().center())
        .show(&screen.context, |ui| {
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for warning in notices.warnings.iter().rev() {
                    ui.add(Label::new(warning).wrap().selectable(true));
                    ui.separator();
                }
            });
            if ui.button("Clear the list").clicked() {
                notices.warnings.clear();
            }
        });
}

/// What goes under a verdict that rests on guesses. `None` if there are none.
pub fn guesses_note(guesses: impl IntoIterator<Item = impl AsRef<str>>) -> Option<RichText> {
    // Backticks are for a terminal.
    let list = quoted_list(guesses)?.replace('`', "");
    let note = RichText::new(format!("This rests on guesses: {list}."));
    Some(note.small().color(YELLOW))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_shows_once_and_an_error_each_time_and_both_are_listed_once() {
        let mut notices = Notices::default();
        for expected in [vec!["odd", "refused"], vec!["refused"]] {
            notices.warn(&["odd".to_owned()]);
            notices.error("refused");
            let shown: Vec<_> = notices.shown.drain(..).map(|notice| notice.text).collect();
            assert_eq!(shown, expected);
        }
        assert_eq!(notices.warnings, ["odd", "refused"]);
    }
}
