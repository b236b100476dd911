//! The Lesson tab: a question, and the measured answer beside the student's prediction.

use bevy::prelude::*;
use bevy_egui::egui::{Button, CollapsingHeader, Event, Frame, Id, Key, Label, RichText, Ui};

use super::progress::{self, FinishedTry, LessonProgress};
use super::readings::{Readings, has_lesson, lesson_of};
use crate::editor::shell::{AddWidget, RequestExt, Screen, Slot, Tab, TabKind};
use crate::render::palette::{self, GREEN, INK, ORANGE, YELLOW};
use crate::scene::document::lesson::{Lesson, LessonStep};
use crate::widgets::hotspots::TextKind;
use crate::widgets::text::{self, TextBox};
use crate::widgets::{number, params};

pub const LESSON_TAB: Slot = Slot::Tab(Tab {
    name: "Lesson",
    position: 0,
    kind: TabKind::Home,
});

pub fn plugin(app: &mut App) {
    app.add_widget_if(LESSON_TAB, show_lesson, has_lesson);
}

fn show_lesson(
    InMut(ui): InMut<Ui>,
    mut progress: ResMut<LessonProgress>,
    readings: Readings,
    mut screen: ResMut<Screen>,
    mut commands: Commands,
) {
    let Some(lesson) = lesson_of(&readings.timeline) else {
        return;
    };
    let step = lesson.steps.get(progress.step);
    if let Some(step) = step {
        step_buttons(ui, &mut commands, &progress, lesson.steps.len());
        let question = readings.fill_in(&step.ask);
        ui.label(RichText::new(question).color(INK).size(14.0));
        // On a touch screen, the focus would bring a keyboard over half of it.
        let takes_focus = std::mem::take(&mut progress.is_new_step) && !screen.is_touched;
        screen.takes_digits = true;
        prediction(
            ui,
            &mut commands,
            &mut progress,
            &readings,
            step,
            takes_focus,
        );
        if let Some(tried) = &mut progress.result {
            let frame = Frame::group(ui.style()).fill(palette::SURROUND);
            let shown = frame.show(ui, |ui| result(ui, tried, &step.unit));
            if std::mem::take(&mut tried.is_new) {
                shown.response.scroll_to_me(None);
            }
        }
    }
    // The formula and the code would give the answer away.
    if lesson.steps.is_empty() || progress.is_step_tried() {
        let own_formula = step.and_then(|step| step.formula.as_ref());
        if let Some(formula) = own_formula.or(lesson.formula.as_ref()) {
            ui.separator();
            ui.colored_label(palette::BLUE, readings.fill_in(formula));
        }
        code(ui, lesson);
    }
}

fn step_buttons(ui: &mut Ui, commands: &mut Commands, progress: &LessonProgress, count: usize) {
    let step = progress.step;
    ui.horizontal(|ui| {
        ui.strong(format!("Step {} of {count}", step + 1));
        params::from_the_right(ui, |ui| {
            let has_next = step + 1 < count;
            let next = Button::new("Next").selected(has_next && progress.is_step_tried());
            if ui.add_enabled(has_next, next).clicked() {
                commands.request(move |world| progress::go_to_step(world, step + 1));
            }
            if ui.add_enabled(step > 0, Button::new("Back")).clicked() {
                commands.request(move |world| progress::go_to_step(world, step - 1));
            }
        });
    });
}

/// A digit that is typed while no box has the keyboard begins a new prediction.
fn take_first_digits(ui: &Ui, id: Id, prediction: &mut String) -> bool {
    let typed = |event: &Event| match event {
        Event::Text(text) => Some(text.clone()),
        _ => None,
    };
    let typed: String = ui.input(|input| input.events.iter().filter_map(typed).collect());
    let is_number = typed.starts_with(|sign: char| sign.is_numeric() || sign == '-');
    if !is_number
        || ui.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some())
    {
        return false;
    }
    *prediction = typed;
    text::move_caret_to_end(ui.ctx(), id);
    true
}

fn prediction(
    ui: &mut Ui,
    commands: &mut Commands,
    progress: &mut LessonProgress,
    readings: &Readings,
    step: &LessonStep,
    takes_focus: bool,
) {
    let before = progress.prediction.clone();
    let row = ui.horizontal(|ui| {
        let label = ui.label("I predict");
        let text_box = TextBox {
            id: Id::new("prediction"),
            width: 86.0,
            ..TextBox::new(ui, TextKind::Number)
        };
        let field = text_box
            .edit(ui, &mut progress.prediction)
            .labelled_by(label.id);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let has_digits = take_first_digits(ui, field.id, &mut progress.prediction);
        let is_readable = progress.predicted(readings).is_ok();
        if takes_focus || has_digits || is_entered && !is_readable {
            field.request_focus();
        }
        let button = match progress.result {
            Some(_) => Button::new("Try again"),
            None => Button::new("Try it").selected(is_readable),
        };
        params::from_the_right(ui, |ui| {
            let is_clicked = ui.add_enabled(is_readable, button).clicked();
            params::padded_label(ui, Label::new(&step.unit), ui.available_width());
            is_clicked || is_entered && is_readable
        })
    });
    if row.inner {
        commands.request(progress::begin_try);
    }
    // The old result is of another prediction.
    progress.result.take_if(|_| progress.prediction != before);
    match progress.predicted(readings) {
        _ if progress.result.is_some() => {}
        Ok(Some(number)) => {
            _ = ui.weak(format!(
                "Read as {}.",
                number::with_unit(number, &step.unit)
            ))
        }
        Ok(None) => {}
        Err(error) => _ = ui.colored_label(ORANGE, error.to_string()),
    }
    if progress.running.is_some() {
        let seconds = number::short(step.seconds.into());
        ui.weak(format!("It stops and measures after {seconds} s."));
    }
}

fn result(ui: &mut Ui, tried: &FinishedTry, unit: &str) {
    let answer = tried.answer;
    let is_right = tried.predicted.map(|predicted| answer.accepts(predicted));
    let (heading, color) = match is_right {
        Some(true) => ("You were right", GREEN),
        Some(false) => ("Not quite", YELLOW),
        None => ("You predicted", INK),
    };
    let with_unit = |number: f64| number::with_unit(number, unit);
    let said = tried.predicted.map_or("nothing".to_owned(), with_unit);
    let measured = answer
        .measured
        .map_or("it never came".to_owned(), with_unit);
    ui.columns(2, |columns| {
        let sides = [(heading, said, color), ("Measured", measured, INK)];
        for (ui, (heading, text, color)) in columns.iter_mut().zip(sides) {
            ui.colored_label(color, heading);
            ui.add(Label::new(RichText::new(text).size(16.0).color(color)).truncate());
        }
    });
    let formula = answer
        .expected
        .map(|expected| format!("The formula gives {}. ", with_unit(expected)));
    if answer.is_noisy() {
        let percent = 100.0 * answer.tolerance;
        let formula = formula.unwrap_or_default();
        ui.weak(format!(
            "{formula}Chance moves the measurement, so within {percent:.0}% is right."
        ));
    } else if let Some(formula) = formula
        && answer
            .expected
            .is_some_and(|expected| !answer.matches_measurement(expected))
    {
        ui.weak(format!(
            "{formula}This try went another way than the question says."
        ));
    }
    if !tried.explanation.is_empty() {
        ui.label(&tried.explanation);
    }
}

fn code(ui: &mut Ui, lesson: &Lesson) {
    if lesson.code.is_empty() {
        return;
    }
    CollapsingHeader::new("The code that does it").show_unindented(ui, |ui| {
        let code = RichText::new(&lesson.code).monospace().size(11.0);
        ui.add(Label::new(code).wrap().selectable(true));
        ui.label(RichText::new(&lesson.source).small().weak());
    });
}
