//! How far a student is through a lesson, and carrying out a try: restart, run, stop and measure.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::marking::Answer;
use super::readings::{Readings, lesson_of, with_readings};
use super::sliders::{self, MovedBy};
use crate::editor::playback::previews::PreviewOptions;
use crate::editor::playback::{self, Playback, RunStopped};
use crate::editor::shell::{
    Edited, FrameSet, Outcome, RunReplaced, SceneOpened, SceneReloaded, reset,
};
use crate::editor::viewport::Viewer;
use crate::scene::document::lesson::LessonStep;
use crate::scene::document::lesson::reading::Reading;
use crate::timeline::Timeline;
use crate::timeline::restart::Restart;
use crate::widgets::fields::typed::{self, TypedNumberError};

/// While there is nothing to measure yet, such as a bounce that has not come, a try runs on for up
/// to this many times its length.
const PATIENCE: u32 = 4;

pub fn plugin(app: &mut App) {
    let finish_try = finish_try.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
    app.init_resource::<LessonProgress>()
        .add_observer(reset::<SceneOpened, LessonProgress>)
        .add_observer(forget_try::<RunStopped>)
        .add_observer(forget_try_at_old_rate)
        .add_observer(forget_try::<Edited>)
        .add_observer(forget_try::<SceneReloaded>)
        .add_systems(RunFixedMainLoop, set_up_previews.in_set(FrameSet::Poll))
        .add_systems(RunFixedMainLoop, finish_try);
}

#[derive(Resource, Default)]
pub struct LessonProgress {
    pub(super) step: usize,
    /// The prediction as it is being typed.
    pub(super) prediction: String,
    /// Next or Back has just led to this step, and its question has not been shown yet.
    pub(super) is_new_step: bool,
    tried_steps: BTreeSet<usize>,
    /// That of the last try.
    tick_rate: f32,
    pub(super) running: Option<RunningTry>,
    pub(super) result: Option<FinishedTry>,
}

pub struct RunningTry {
    predicted: Option<f64>,
    last_tick: u32,
    gives_up_at: u32,
}

pub struct FinishedTry {
    pub predicted: Option<f64>,
    pub answer: Answer,
    /// The step's explanation, with the numbers of this try.
    pub explanation: String,
    /// It has not been scrolled into view yet.
    pub is_new: bool,
}

impl LessonProgress {
    pub(super) fn is_step_tried(&self) -> bool {
        self.tried_steps.contains(&self.step)
    }

    pub(super) fn current_step<'a>(&self, timeline: &'a Timeline) -> Option<&'a LessonStep> {
        lesson_of(timeline)?.steps.get(self.step)
    }

    /// The prediction in the step's unit, or `None` if the box is empty.
    pub(super) fn predicted(&self, readings: &Readings) -> Result<Option<f64>, TypedNumberError> {
        match self.current_step(&readings.timeline) {
            Some(step) if !self.prediction.trim().is_empty() => {
                typed::read(&self.prediction, &step.unit, readings.lengths()).map(Some)
            }
            _ => Ok(None),
        }
    }
}

/// The experiment has changed, so a try of the old one answers nothing.
fn forget_try<E: Event>(_: On<E>, mut progress: ResMut<LessonProgress>) {
    progress.running = None;
    progress.result = None;
}

fn forget_try_at_old_rate(
    event: On<RunReplaced>,
    progress: ResMut<LessonProgress>,
    timeline: Res<Timeline>,
) {
    if progress.tick_rate != timeline.setup().tick_rate {
        forget_try(event, progress);
    }
}

pub fn set_up_previews(
    mut options: ResMut<PreviewOptions>,
    progress: Res<LessonProgress>,
    timeline: Res<Timeline>,
) {
    let steps = lesson_of(&timeline).map_or(&[][..], |lesson| &lesson.steps);
    // Before a prediction, a forecast would give the answer away. After it, it would cover it.
    let is_unanswered = progress.step < steps.len() && !progress.is_step_tried();
    options.hides_forecast = is_unanswered && timeline.end() == 0 || progress.result.is_some();
    options.also_traced.clear();
    for reading in steps.iter().flat_map(|step| step.measure.readings()) {
        if let Reading::Body(id, _) = reading {
            options.also_traced.push(*id);
        }
    }
}

pub fn go_to_step(world: &mut World, index: usize) -> Outcome {
    let Some(lesson) = lesson_of(world.resource()).cloned() else {
        return Ok(());
    };
    let mut progress = world.resource_mut::<LessonProgress>();
    progress.step = index;
    // A step that is asked again hides its formula again.
    progress.tried_steps.remove(&index);
    progress.prediction.clear();
    progress.running = None;
    progress.result = None;
    progress.is_new_step = true;
    for &(slider, value) in lesson.steps.get(index).iter().flat_map(|step| &step.set) {
        sliders::slide(world, slider, value, MovedBy::Step)?;
    }
    playback::restart(world, Restart::default());
    world.resource_mut::<Playback>().pause();
    let is_an_answer = |overlay: &_| lesson.steps.iter().any(|step| step.show.contains(overlay));
    let mut viewer = world.resource_mut::<Viewer>();
    viewer.view.overlays.retain(|own| !is_an_answer(own));
    Ok(())
}

pub fn begin_try(world: &mut World) -> Outcome {
    let predicted = world.resource_scope(|world, progress: Mut<LessonProgress>| {
        with_readings(world, |readings| progress.predicted(readings))
    })?;
    let timeline = world.resource::<Timeline>();
    let Some(step) = world.resource::<LessonProgress>().current_step(timeline) else {
        return Ok(());
    };
    let tick_rate = timeline.setup().tick_rate;
    let last_tick = (step.seconds * tick_rate).round() as u32;
    playback::restart(world, Restart::default());
    world.resource_mut::<Playback>().paused = false;
    let mut progress = world.resource_mut::<LessonProgress>();
    progress.tick_rate = tick_rate;
    progress.result = None;
    progress.running = Some(RunningTry {
        predicted,
        last_tick,
        gives_up_at: PATIENCE * last_tick,
    });
    Ok(())
}

pub fn finish_try(world: &mut World) {
    let progress = world.resource::<LessonProgress>();
    let timeline = world.resource::<Timeline>();
    let now = timeline.now(world);
    let Some(&RunningTry {
        predicted,
        last_tick,
        gives_up_at,
    }) = progress.running.as_ref()
    else {
        return;
    };
    if now < last_tick || timeline.is_catching_up() {
        return;
    }
    let index = progress.step;
    let lesson = lesson_of(timeline).cloned();
    let Some(step) = lesson.as_ref().and_then(|lesson| lesson.steps.get(index)) else {
        return;
    };
    let answer = with_readings(world, |readings| Answer::take(readings, step));
    if answer.measured.is_none() && now < gives_up_at {
        world.resource_mut::<Playback>().paused = false;
        if let Some(running) = &mut world.resource_mut::<LessonProgress>().running {
            running.last_tick = now + 1;
        }
        return;
    }
    world.resource_mut::<Playback>().pause();
    if now > last_tick {
        // A frame may run several ticks, so this goes back to the very last one, and measures next.
        return Timeline::with(world, |timeline, world| timeline.seek(world, last_tick));
    }
    let explain = |text| with_readings(world, |readings| readings.fill_in(text));
    let explanation = step.explain.as_ref().map(explain).unwrap_or_default();
    let mut progress = world.resource_mut::<LessonProgress>();
    progress.tried_steps.insert(index);
    progress.running = None;
    progress.result = Some(FinishedTry {
        predicted,
        answer,
        explanation,
        is_new: true,
    });
    for overlay in &step.show {
        world.resource_mut::<Viewer>().set_overlay(*overlay, true);
    }
}
