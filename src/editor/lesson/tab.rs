//! The Lesson tab: a question, and the measured answer beside the student's prediction.

use bevy::prelude::*;
use bevy_egui::egui::{
    Button, CollapsingHeader, Frame, Key, Label, RichText, ScrollArea, TextEdit, Ui,
};

use super::progress::{self, FinishedTry, LessonProgress};
use super::readings::{Readings, has_lesson, lesson_of};
use crate::editor::shell::{AddWidget, RequestExt, Screen, Slot, Tab, TabKind};
use crate::render::palette::{self, GREEN, INK, YELLOW};
use crate::scene::document::lesson::{Lesson, LessonStep};
use crate::sim::params::Scale;
use crate::widgets::{number, params};

/// How far off a prediction may be, as a share of the answer, and still be called right.
const TOLERANCE: f64 = 0.03;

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
    screen: Res<Screen>,
    mut commands: Commands,
) {
    let Some(lesson) = lesson_of(&readings.timeline) else {
        return;
    };
    if let Some(step) = lesson.steps.get(progress.step) {
        step_buttons(ui, &mut commands, &progress, lesson.steps.len());
        let question = readings.fill_in(&step.ask);
        ui.label(RichText::new(question).color(INK).size(14.0));
        // On a touch screen, the focus would bring a keyboard over half of it.
        let takes_focus = std::mem::take(&mut progress.is_new_step) && !screen.is_touched;
        prediction(ui, &mut commands, &mut progress, step, takes_focus);
    }
    // The formula and the code would give the answer away.
    if lesson.steps.is_empty() || progress.is_step_tried() {
        if let Some(formula) = &lesson.formula {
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

fn prediction(
    ui: &mut Ui,
    commands: &mut Commands,
    progress: &mut LessonProgress,
    step: &LessonStep,
    takes_focus: bool,
) {
    let is_running = progress.running.is_some();
    let tried = progress.tries.get(&progress.step).filter(|_| !is_running);
    ui.horizontal(|ui| {
        let label = ui.label("I predict");
        let field = TextEdit::singleline(&mut progress.prediction)
            .id_salt("prediction")
            .desired_width(70.0)
            .char_limit(20);
        let field = ui.add(field).labelled_by(label.id);
        if takes_focus {
            field.request_focus();
        }
        ui.label(&step.unit);
        let button = match tried {
            Some(_) => Button::new("Try again"),
            None => Button::new("Try it").selected(true),
        };
        let button = params::from_the_right(ui, |ui| ui.add(button));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if button.clicked() || is_entered {
            commands.request(progress::begin_try);
        }
    });
    if let Some(tried) = tried {
        let frame = Frame::group(ui.style()).fill(palette::SURROUND);
        frame.show(ui, |ui| result(ui, tried, &step.unit));
    } else if is_running {
        let seconds = number::short(step.seconds.into());
        ui.weak(format!("It stops and measures at {seconds} s."));
    }
}

fn result(ui: &mut Ui, tried: &FinishedTry, unit: &str) {
    let any_number = Scale::new("", 0.0, 1.0).signed();
    let predicted =
        number::parse(tried.predicted.trim_end_matches(unit), any_number).map(f64::from);
    let is_right = match (&predicted, tried.measured) {
        (Ok(own), Some(measured)) => (own - measured).abs() <= TOLERANCE * measured.abs() + 1e-3,
        _ => false,
    };
    let with_unit = |number: f64| format!("{} {unit}", number::short(number));
    let said = match predicted {
        Ok(number) => with_unit(number),
        Err(_) if tried.predicted.is_empty() => "nothing".to_owned(),
        Err(_) => tried.predicted.clone(),
    };
    let measured = tried.measured.map(with_unit);
    let measured = measured.unwrap_or("not in that time".to_owned());
    ui.columns(2, |columns| {
        let sides = [
            ("You predicted", said, if is_right { GREEN } else { YELLOW }),
            ("Measured", measured, INK),
        ];
        for (ui, (heading, text, color)) in columns.iter_mut().zip(sides) {
            ui.weak(heading);
            ui.add(Label::new(RichText::new(text).size(16.0).color(color)).truncate());
        }
    });
    if let Err(error) = predicted
        && !tried.predicted.is_empty()
    {
        ui.colored_label(palette::ORANGE, error.to_string());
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
        ScrollArea::horizontal().show(ui, |ui| {
            let code = RichText::new(&lesson.code).monospace().size(11.0);
            ui.add(Label::new(code).extend().selectable(true));
            ui.add_space(6.0);
        });
        ui.label(RichText::new(&lesson.source).small().weak());
    });
}
