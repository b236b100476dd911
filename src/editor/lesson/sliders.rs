//! A lesson's sliders. They act on the whole run, so that what is seen is always one experiment.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::readings::{Readings, lesson_of, with_readings};
use crate::editor::playback::{self, Editing};
use crate::editor::shell::{AddWidget, Notices, Outcome, RequestExt, Slot};
use crate::scene::document::lesson::LessonSlider;
use crate::scene::document::lesson::reading::Reading;
use crate::sim::motion::Heading;
use crate::sim::params::{Scale, Value};
use crate::sim::replay::{Action, Address, Owner};
use crate::timeline::restart::Restart;
use crate::timeline::{Timeline, When};
use crate::widgets::number::{DisplayScale, NumberField};
use crate::widgets::params;

pub fn plugin(app: &mut App) {
    app.add_widget(Slot::QuickControls, show_sliders);
}

fn show_sliders(
    InMut(ui): InMut<Ui>,
    readings: Readings,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let Some(lesson) = lesson_of(&readings.timeline) else {
        return;
    };
    let mut errors = Vec::new();
    for (index, slider) in lesson.sliders.iter().enumerate() {
        let shown = ui.push_id(index, |ui| show_slider(ui, &readings, slider, &mut errors));
        if let Some(value) = shown.inner {
            commands.request(move |world| slide(world, index, value, MovedBy::User));
        }
    }
    for error in errors {
        notices.error(error);
    }
}

/// Returns a new value, in the scene's units.
fn show_slider(
    ui: &mut Ui,
    readings: &Readings,
    slider: &LessonSlider,
    errors: &mut Vec<String>,
) -> Option<f32> {
    let first = &slider.sets[0];
    let display = DisplayScale::new(first.scale()?, readings.metre());
    let scale = Scale {
        slider: slider.range.unwrap_or(display.scale.slider),
        ..display.scale
    };
    let id = ui.id();
    let held = ui.data_mut(|data| data.remove_temp::<f32>(id));
    let value = held.unwrap_or(display.to_shown(readings.read(first)? as f32));
    let symbol = &slider.name;
    let help = format!("{symbol} in the formula. It changes the whole run, from its start.");
    let (response, edited) = params::row(ui, &slider.label, &help, |ui, label| {
        let mut field = NumberField {
            name: &slider.label,
            scale,
            lengths: readings.lengths(),
            errors,
        };
        field.with_slider(ui, label, &help, value)
    });
    let value = edited.or(held)?;
    // A new tick rate restarts the run, so the value is held until the slider is let go.
    if slider.sets.contains(&Reading::TickRate) && response.is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(id, value));
        return None;
    }
    Some(value)
}

/// A value that a step sets is part of the question, so it is never saved.
#[derive(Clone, Copy, PartialEq)]
pub enum MovedBy {
    User,
    Step,
}

/// Sets the slider with this index to a value in the scene's units.
pub fn slide(world: &mut World, index: usize, value: f32, by: MovedBy) -> Outcome {
    let lesson = lesson_of(world.resource()).cloned();
    let Some(slider) = lesson.as_ref().and_then(|lesson| lesson.sliders.get(index)) else {
        return Ok(());
    };
    for reading in &slider.sets {
        let Some(number) = with_readings(world, |own| changed_number(own, reading, value)) else {
            continue;
        };
        if *reading == Reading::TickRate {
            match by {
                MovedBy::User => playback::restart(
                    world,
                    Restart {
                        tick_rate: Some(number),
                        ..default()
                    },
                ),
                MovedBy::Step => Timeline::with(world, |timeline, world| {
                    timeline.restart_at_rate(world, number)
                }),
            }
        } else if let Some(action) = with_readings(world, |own| action_for(own, reading, number)) {
            let gesture = world.resource::<Editing>().gesture;
            match by {
                MovedBy::User => playback::perform(world, action, When::AtLaunch)?,
                MovedBy::Step => Timeline::with(world, |timeline, world| {
                    timeline.set_condition(world, action, gesture)
                })?,
            }
        }
    }
    Ok(())
}

/// Converts a slider's value to pixels, within the reading's limits. Returns `None` if the reading
/// has that value already.
fn changed_number(readings: &Readings, reading: &Reading, value: f32) -> Option<f32> {
    let scale = reading.scale()?;
    let exact = value * readings.metre().unwrap_or(1.0).powi(reading.length_power());
    // It is rounded to six digits, so that 9.8 m/s² is saved as 980.
    let rounded: f32 = if scale.whole {
        exact.round()
    } else {
        format!("{exact:.5e}").parse().ok()?
    };
    let number = rounded.clamp(scale.limit.0, scale.limit.1);
    (readings.read(reading) != Some(number.into())).then_some(number)
}

/// The action, for tick 0, that gives a reading this value in pixels.
fn action_for(readings: &Readings, reading: &Reading, number: f32) -> Option<Action> {
    let launch = |body: u32, speed: f32, angle: f32| {
        let heading = Heading::new(angle);
        Action::Move {
            body,
            at: None,
            velocity: Some(heading.direction() * speed),
            heading: Some(heading.0),
        }
    };
    match *reading {
        Reading::Param(ref kind, param) | Reading::Sideways(ref kind, param) => {
            let value = match readings.param(kind, param)? {
                Value::Pair(pull) if matches!(reading, Reading::Sideways(..)) => {
                    Value::Pair(pull.with_x(number))
                }
                old => param.spec().param_type.with_number(&old, number),
            };
            let owner = Owner::Kind(readings.stage.kinds.id_of(kind)?);
            Some(Action::Set(Address::Param(owner, param), value.into()))
        }
        Reading::LaunchSpeed(id) => Some(launch(id, number, readings.launch(id)?.angle)),
        Reading::LaunchAngle(id) => Some(launch(id, readings.launch(id)?.speed, number)),
        _ => None,
    }
}
