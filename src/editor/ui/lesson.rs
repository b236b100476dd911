//! The Lesson tab: a few sliders, a question, and the measured answer beside the student's prediction.

use bevy_egui::egui::{
    self, Align, Button, CollapsingHeader, Key, Label, Layout, RichText, ScrollArea, TextEdit, Ui,
};

use super::{UiFrame, export, plots};
use crate::editor::command::EditorCommand;
use crate::editor::lesson::{LessonCommand, LessonTry};
use crate::editor::view;
use crate::render::palette;
use crate::scene::lesson::formula::LiveText;
use crate::scene::lesson::reading::Reading;
use crate::scene::lesson::{Lesson, LessonSlider, LessonStep};
use crate::sim::params::Scale;
use crate::timeline::lesson;
use crate::widgets::number;
use crate::widgets::number::DisplayScale;
use crate::widgets::params;

/// How far off a prediction may be, as a share of the answer, and still be called right.
const NEAR: f64 = 0.03;

/// These stand at the top of the panel, whichever tab is open.
pub fn sliders(ui: &mut Ui, frame: &mut UiFrame) {
    let Some(lesson) = frame.timeline.template().lesson.as_deref() else {
        return;
    };
    for (index, slider) in lesson.sliders.iter().enumerate() {
        ui.push_id(index, |ui| show_slider(ui, frame, index, slider));
    }
}

pub fn show(ui: &mut Ui, frame: &mut UiFrame) {
    let Some(lesson) = frame.timeline.template().lesson.as_deref() else {
        return;
    };
    if let Some(step) = lesson.steps.get(frame.editor.lesson.step) {
        step_buttons(ui, frame, lesson.steps.len());
        show_step(ui, frame, step);
    }
    // The rest would give the answer away.
    if lesson.steps.is_empty()
        || frame
            .editor
            .lesson
            .tries
            .contains_key(&frame.editor.lesson.step)
    {
        if let Some(formula) = &lesson.formula {
            ui.separator();
            ui.label(RichText::new(filled(frame, formula)).color(palette::BLUE));
        }
        code(ui, lesson);
    }
    show_plots(ui, frame, lesson);
}

fn filled(frame: &UiFrame, text: &LiveText) -> String {
    text.filled(|formula| view::shown_value(frame.world, formula))
}

fn show_slider(
    ui: &mut Ui,
    frame: &mut UiFrame,
    index: usize,
    slider: &LessonSlider,
) -> Option<()> {
    let first = &slider.sets[0];
    let shown = DisplayScale::new(first.scale()?, lesson::metre(frame.world));
    let scale = Scale {
        slider: slider.range.unwrap_or(shown.scale.slider),
        ..shown.scale
    };
    // A new tick rate restarts the run, so it waits here until the slider is let go.
    let id = ui.id();
    let held = ui.data_mut(|data| data.remove_temp::<f32>(id));
    let value = held.unwrap_or(shown.to_shown(lesson::read(frame.world, first)? as f32));
    let help = format!(
        "{} in the formula. It changes the whole run, from its start.",
        slider.name
    );
    let (response, edited) = params::row(ui, &slider.label, &help, |ui, label| {
        number::slider(
            ui,
            label,
            (&slider.label, &help),
            value,
            scale,
            &mut frame.tuner.output.errors,
        )
    });
    let value = edited.or(held)?;
    if slider.sets.contains(&Reading::TickRate) && response.is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(id, value));
    } else {
        frame.send(EditorCommand::Lesson(LessonCommand::Slide(
            index,
            value,
            frame.editor.gesture,
        )));
    }
    Some(())
}

fn step_buttons(ui: &mut Ui, frame: &mut UiFrame, count: usize) {
    let step = frame.editor.lesson.step;
    ui.horizontal(|ui| {
        ui.strong(format!("Step {} of {count}", step + 1));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_tried = frame.editor.lesson.tries.contains_key(&step);
            for (text, to) in [
                ("Next", Some(step + 1).filter(|next| *next < count)),
                ("Back", step.checked_sub(1)),
            ] {
                let button = Button::new(text).selected(is_tried && to > Some(step));
                if let (true, Some(to)) = (ui.add_enabled(to.is_some(), button).clicked(), to) {
                    frame.send(EditorCommand::Lesson(LessonCommand::GoTo(to)));
                }
            }
        });
    });
}

fn show_step(ui: &mut Ui, frame: &mut UiFrame, step: &LessonStep) {
    ui.label(
        RichText::new(filled(frame, &step.ask))
            .color(palette::INK)
            .size(14.0),
    );
    // A finger would get a keyboard over half the screen.
    let takes_focus =
        std::mem::take(&mut frame.editor.lesson.is_new_step) && !frame.editor.is_touched;
    let progress = &mut frame.editor.lesson;
    let tried = progress
        .tries
        .get(&progress.step)
        .filter(|_| !progress.is_running());
    let verb = if tried.is_some() {
        "Try again"
    } else {
        "Try it"
    };
    let is_asked = ui.horizontal(|ui| {
        let label = ui.label("I predict");
        let field = ui
            .add(
                TextEdit::singleline(&mut progress.prediction)
                    .id_salt("prediction")
                    .desired_width(70.0)
                    .char_limit(20),
            )
            .labelled_by(label.id);
        if takes_focus {
            field.request_focus();
        }
        ui.label(&step.unit);
        let button = ui
            .with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(Button::new(verb).selected(tried.is_none()))
            })
            .inner;
        button.clicked() || field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    });
    if let Some(tried) = tried {
        egui::Frame::group(ui.style())
            .fill(palette::SURROUND)
            .show(ui, |ui| result(ui, tried, &step.unit));
    } else if progress.is_running() {
        ui.weak(format!(
            "It stops and measures at {} s.",
            number::short(step.seconds.into())
        ));
    }
    if is_asked.inner {
        frame.send(EditorCommand::Lesson(LessonCommand::Try));
    }
}

fn result(ui: &mut Ui, tried: &LessonTry, unit: &str) {
    let predicted = number::parse(
        tried.predicted.trim_end_matches(unit),
        Scale::new("", 0.0, 1.0).signed(),
    );
    let is_near = |measured: f64| {
        predicted
            .as_ref()
            .is_ok_and(|own| (f64::from(*own) - measured).abs() <= NEAR * measured.abs() + 1e-3)
    };
    let color = if tried.measured.is_some_and(is_near) {
        palette::GREEN
    } else {
        palette::YELLOW
    };
    let with_unit = |number: f64| format!("{} {unit}", number::short(number));
    let said = predicted
        .as_ref()
        .map_or_else(|_| tried.predicted.clone(), |own| with_unit((*own).into()));
    let measured = tried
        .measured
        .map_or("not in that time".to_owned(), with_unit);
    ui.columns(2, |columns| {
        let sides = [
            (
                "You predicted",
                if said.is_empty() { "nothing" } else { &said },
                color,
            ),
            ("Measured", &measured, palette::INK),
        ];
        for (ui, (heading, text, color)) in columns.iter_mut().zip(sides) {
            ui.weak(heading);
            ui.add(Label::new(RichText::new(text).size(16.0).color(color)).truncate());
        }
    });
    if let (Err(error), false) = (&predicted, tried.predicted.is_empty()) {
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
            ui.add(
                Label::new(RichText::new(&lesson.code).monospace().size(11.0))
                    .extend()
                    .selectable(true),
            );
            ui.add_space(6.0);
        });
        ui.label(RichText::new(&lesson.source).small().weak());
    });
}

fn show_plots(ui: &mut Ui, frame: &mut UiFrame, lesson: &Lesson) {
    let (world, mut first) = (frame.world, 0);
    let ticks = (plots::WINDOW * f64::from(frame.timeline.setup().tick_rate)) as usize;
    for plot in &lesson.plots {
        let line = |index: usize| {
            let recent = lesson::plotted(world, index..index + 1).rev().take(ticks);
            recent
                .filter_map(|(seconds, value)| Some([seconds, value[0]?]))
                .collect()
        };
        let lines = plot
            .lines
            .iter()
            .zip(first..)
            .map(|((name, _), index)| (name.as_str(), line(index)))
            .collect();
        ui.separator();
        ui.push_id(first, |ui| plots::lines(ui, &plot.title, 90.0, lines));
        first += plot.lines.len();
    }
    if first > 0 {
        ui.horizontal(|ui| export::button(ui, frame, "plots", || lesson::plots_csv(world, lesson)));
    }
}
