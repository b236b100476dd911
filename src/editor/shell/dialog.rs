//! The modal dialog. The run stands still while one is open.
//!
//! A dialog is an entity with the [`Dialog`] marker. Spawn a [`Question`], or spawn a component of
//! your own and draw it with a widget in [`Slot::Dialog`].

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Key, Modal, Response, ScrollArea, Ui};

use super::events::SceneOpened;
use super::requests::{self, Report, Request, RequestExt};
use super::schedule::UiSet;
use super::screen::Screen;
use super::slots::{self, AddWidget, Slot};
use crate::widgets::hotspots::TextKind;
use crate::widgets::text::{self, TextBox};

pub fn plugin(app: &mut App) {
    let show_modal = show_modal.in_set(UiSet::Dialog).run_if(is_open);
    app.add_systems(EguiPrimaryContextPass, show_modal)
        .add_widget(Slot::Dialog, show_question)
        .add_observer(close_others)
        .add_observer(|_: On<SceneOpened>, mut commands: Commands| close(&mut commands));
}

#[derive(Component, Default)]
pub struct Dialog;

pub fn is_open(dialogs: Query<(), With<Dialog>>) -> bool {
    !dialogs.is_empty()
}

pub fn close(commands: &mut Commands) {
    commands.run_system_cached(despawn_dialog);
}

fn despawn_dialog(dialog: Query<Entity, With<Dialog>>, mut commands: Commands) {
    for dialog in dialog {
        commands.entity(dialog).despawn();
    }
}

fn close_others(new: On<Add, Dialog>, all: Query<Entity, With<Dialog>>, mut commands: Commands) {
    for other in all.iter().filter(|dialog| *dialog != new.entity) {
        commands.entity(other).despawn();
    }
}

fn show_modal(world: &mut World) {
    let context = world.resource::<Screen>().context.clone();
    Modal::new("dialog".into()).show(&context, |ui| {
        ui.set_width((context.viewport_rect().width() - 30.0).clamp(100.0, 440.0));
        let height = context.viewport_rect().height() - 30.0;
        let area = ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height);
        area.show(ui, |ui| slots::show(ui, world, Slot::Dialog));
    });
    if context.input(|input| input.key_pressed(Key::Escape)) {
        close(&mut world.commands());
    }
}

/// A row of buttons. Returns the label of the one that was clicked.
pub fn buttons<'a>(ui: &mut Ui, labels: &[&'a str]) -> Option<&'a str> {
    buttons_with_first(ui, labels, |_| ())
}

/// Like [`buttons`], and also hands over the first button's response.
pub fn buttons_with_first<'a>(
    ui: &mut Ui,
    labels: &[&'a str],
    first: impl Fn(&Response),
) -> Option<&'a str> {
    ui.add_space(8.0);
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        for &label in labels {
            let button = ui.button(label);
            if label == labels[0] {
                first(&button);
            }
            if button.clicked() {
                clicked = Some(label);
            }
        }
    });
    clicked
}

/// A text box that takes the keyboard at once, with a button named `verb` and a Cancel button.
/// Returns whether valid text was submitted, which closes the dialog.
pub fn prompt(
    ui: &mut Ui,
    commands: &mut Commands,
    typed: &mut String,
    verb: &str,
    is_valid: impl Fn(&str) -> bool,
) -> bool {
    let field = TextBox::new(ui, TextKind::Line).edit(ui, typed);
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
        text::select_all(ui.ctx(), field.id);
    }
    let clicked = buttons(ui, &[verb, "Cancel"]);
    let is_submitted = clicked.map_or(is_entered, |label| label == verb) && is_valid(typed);
    if is_submitted || clicked == Some("Cancel") {
        close(commands);
    }
    is_submitted
}

/// A dialog of some text and a button for each answer.
#[derive(Component)]
#[require(Dialog)]
pub struct Question {
    title: &'static str,
    text: String,
    labels: Vec<&'static str>,
    answers: Vec<Request>,
}

impl Question {
    pub fn new(title: &'static str, text: impl ToString) -> Self {
        Self {
            title,
            text: text.to_string(),
            labels: Vec::new(),
            answers: Vec::new(),
        }
    }

    pub fn answer<R: Report>(
        mut self,
        label: &'static str,
        work: impl FnOnce(&mut World) -> R + Send + Sync + 'static,
    ) -> Self {
        self.labels.push(label);
        self.answers.push(requests::boxed(work));
        self
    }

    /// Adds an answer that only closes the dialog.
    pub fn dismiss(self, label: &'static str) -> Self {
        self.answer(label, |_| ())
    }
}

fn show_question(
    InMut(ui): InMut<Ui>,
    mut question: Single<&mut Question>,
    mut commands: Commands,
) {
    ui.heading(question.title);
    ui.label(&question.text);
    let clicked = buttons(ui, &question.labels);
    if let Some(index) = question.labels.iter().position(|own| Some(*own) == clicked) {
        close(&mut commands);
        commands.request(question.answers.remove(index));
    }
}
