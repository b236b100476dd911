//! How far a student is through a lesson, and carrying out a try: restart, run, stop and measure.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::readings::{lesson_of, with_readings};
use super::sliders::{self, MovedBy, TickRateChanged};
use crate::editor::playback::previews::PreviewOptions;
use crate::editor::playback::{self, Playback, RunStopped};
use crate::editor::shell::{FrameSet, Outcome, SceneOpened, reset};
use crate::editor::viewport::Viewer;
use crate::scene::document::lesson::reading::Reading;
use crate::timeline::Timeline;
use crate::timeline::restart::Restart;

pub fn plugin(app: &mut App) {
    let finish_try = finish_try.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
    app.init_resource::<LessonProgress>()
        .add_observer(reset::<SceneOpened, LessonProgress>)
        .add_observer(abandon_try::<RunStopped>)
        .add_observer(abandon_try::<TickRateChanged>)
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
    /// The last try of each step.
    pub(super) tries: BTreeMap<usize, FinishedTry>,
    pub(super) running: Option<RunningTry>,
}

pub struct RunningTry {
    predicted: String,
    last_tick: u32,
}

pub struct FinishedTry {
    pub predicted: String,
    pub measured: Option<f64>,
    /// The step's explanation, with the numbers of this try.
    pub explanation: String,
}

impl LessonProgress {
    pub(super) fn is_step_tried(&self) -> bool {
        self.tries.contains_key(&self.step)
    }
}

fn abandon_try<E: Event>(_: On<E>, mut progress: ResMut<LessonProgress>) {
    progress.running = None;
}

pub fn set_up_previews(
    mut options: ResMut<PreviewOptions>,
    progress: Res<LessonProgress>,
    timeline: Res<Timeline>,
) {
    let steps = lesson_of(&timeline).map_or(&[][..], |lesson| &lesson.steps);
    // Before the student has predicted, a forecast would give the answer away.
    options.hides_forecast =
        progress.step < steps.len() && !progress.is_step_tried() && timeline.end() == 0;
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
    progress.prediction.clear();
    progress.running = None;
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
    let timeline = world.resource::<Timeline>();
    let index = world.resource::<LessonProgress>().step;
    let Some(step) = lesson_of(timeline).and_then(|lesson| lesson.steps.get(index)) else {
        return Ok(());
    };
    let last_tick = (step.seconds * timeline.setup().tick_rate).round() as u32;
    playback::restart(world, Restart::default());
    world.resource_mut::<Playback>().paused = false;
    let mut progress = world.resource_mut::<LessonProgress>();
    progress.running = Some(RunningTry {
        predicted: progress.prediction.trim().to_owned(),
        last_tick,
    });
    Ok(())
}

/// A frame may run several ticks, so this goes back to the try's very last tick before measuring.
pub fn finish_try(world: &mut World) {
    let progress = world.resource::<LessonProgress>();
    let Some(running) = &progress.running else {
        return;
    };
    let last_tick = running.last_tick;
    if world.resource::<Timeline>().now(world) < last_tick {
        return;
    }
    let predicted = running.predicted.clone();
    let index = progress.step;
    world.resource_mut::<Playback>().pause();
    Timeline::with(world, |timeline, world| timeline.seek(world, last_tick));
    if world.resource::<Timeline>().is_catching_up() {
        return;
    }
    let lesson = lesson_of(world.resource()).cloned();
    let Some(step) = lesson.as_ref().and_then(|lesson| lesson.steps.get(index)) else {
        return;
    };
    let finished = with_readings(world, |readings| FinishedTry {
        predicted,
        measured: readings.evaluate(&step.measure),
        explanation: step
            .explain
            .as_ref()
            .map_or(String::new(), |text| readings.fill_in(text)),
    });
    let mut progress = world.resource_mut::<LessonProgress>();
    progress.tries.insert(index, finished);
    progress.running = None;
    for overlay in &step.show {
        world.resource_mut::<Viewer>().set_overlay(*overlay, true);
    }
}
