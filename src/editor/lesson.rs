//! How far a student is through a lesson, and carrying out a try: restart, run, stop and measure.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::command::{self, CommandError};
use super::editor::EditorState;
use super::playback::Playback;
use super::view;
use super::view::Viewer;
use crate::scene::lesson::Lesson;
use crate::scene::lesson::formula::Formula;
use crate::scene::lesson::reading::Reading;
use crate::timeline::restart::Restart;
use crate::timeline::{self, Timeline, When};

#[derive(Clone, Copy)]
pub enum LessonCommand {
    /// A slider by its place in the list, its value in the scene's units, and the gesture.
    Slide(usize, f32, u64),
    GoTo(usize),
    Try,
}

#[derive(Default)]
pub struct LessonProgress {
    pub step: usize,
    /// As it is typed.
    pub prediction: String,
    /// Next or Back has just led here, and the question has not been shown yet.
    pub is_new_step: bool,
    /// The last try of each step.
    pub tries: BTreeMap<usize, LessonTry>,
    /// The tick at which the try under way ends, and the prediction that it was begun with.
    running: Option<(u32, String)>,
}

pub struct LessonTry {
    pub predicted: String,
    pub measured: Option<f64>,
    /// With the numbers of that try.
    pub explanation: String,
}

impl LessonProgress {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn abandon_try(&mut self) {
        self.running = None;
    }

    /// While it does, a forecast would give the answer away.
    pub fn awaits_prediction(&self, world: &World) -> bool {
        let timeline = world.resource::<Timeline>();
        let has_step = timeline
            .template()
            .lesson
            .as_ref()
            .is_some_and(|lesson| self.step < lesson.steps.len());
        has_step && !self.tries.contains_key(&self.step) && timeline.end() == 0
    }
}

pub fn plugin(app: &mut App) {
    let each_frame = (timeline::lesson::note_launches, finish_try).chain();
    app.add_plugins(timeline::lesson::plugin).add_systems(
        RunFixedMainLoop,
        each_frame.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
    );
}

fn lesson(world: &World) -> Option<Arc<Lesson>> {
    world.resource::<Timeline>().template().lesson.clone()
}

pub fn run(world: &mut World, command: LessonCommand) -> Result<(), CommandError> {
    let Some(lesson) = lesson(world) else {
        return Ok(());
    };
    match command {
        LessonCommand::Slide(slider, value, gesture) => {
            slide(world, &lesson, slider, value, gesture)?
        }
        LessonCommand::GoTo(index) => {
            let mut editor = world.resource_mut::<EditorState>();
            (
                editor.lesson.step,
                editor.lesson.prediction,
                editor.lesson.running,
            ) = (index, String::new(), None);
            editor.lesson.is_new_step = true;
            let gesture = editor.gesture;
            for &(slider, value) in lesson.steps.get(index).iter().flat_map(|step| &step.set) {
                slide(world, &lesson, slider, value, gesture)?;
            }
            command::restart_run(world, Restart::default())?;
            world.resource_mut::<Playback>().pause();
            let shown_later =
                |overlay: &_| lesson.steps.iter().any(|step| step.show.contains(overlay));
            world
                .resource_mut::<Viewer>()
                .view
                .overlays
                .retain(|overlay| !shown_later(overlay));
        }
        LessonCommand::Try => {
            let Some(step) = lesson
                .steps
                .get(world.resource::<EditorState>().lesson.step)
            else {
                return Ok(());
            };
            command::restart_run(world, Restart::default())?;
            world.resource_mut::<Playback>().paused = false;
            let end =
                (step.seconds * world.resource::<Timeline>().setup().tick_rate).round() as u32;
            let progress = &mut world.resource_mut::<EditorState>().into_inner().lesson;
            progress.running = Some((end, progress.prediction.trim().to_owned()));
        }
    }
    Ok(())
}

/// A lesson's slider acts on the whole run, so that what is seen is always one experiment.
fn slide(
    world: &mut World,
    lesson: &Lesson,
    slider: usize,
    value: f32,
    gesture: u64,
) -> Result<(), CommandError> {
    timeline::lesson::note_launches(world);
    for reading in lesson
        .sliders
        .get(slider)
        .iter()
        .flat_map(|slider| &slider.sets)
    {
        let Some(number) = timeline::lesson::stored_number(world, reading, value) else {
            continue;
        };
        if timeline::lesson::read(world, reading) == Some(number.into()) {
            continue;
        }
        if *reading == Reading::TickRate {
            world.resource_mut::<EditorState>().lesson.running = None;
            command::restart_run(
                world,
                Restart {
                    seed: None,
                    tick_rate: Some(number),
                },
            )?;
        } else if let Some(action) = timeline::lesson::setting(world, reading, number) {
            Timeline::with(world, |timeline, world| {
                timeline.perform(world, action, gesture, When::AtLaunch)
            })?;
        }
    }
    Ok(())
}

/// A frame may take several ticks, so it goes back to the very tick before it measures.
fn finish_try(world: &mut World) {
    let Some((end, predicted)) = world.resource::<EditorState>().lesson.running.clone() else {
        return;
    };
    if world.resource::<Timeline>().now(world) < end {
        return;
    }
    world.resource_mut::<Playback>().pause();
    Timeline::with(world, |timeline, world| timeline.seek(world, end));
    let (lesson, index) = (lesson(world), world.resource::<EditorState>().lesson.step);
    let step = lesson.as_ref().and_then(|lesson| lesson.steps.get(index));
    let Some(step) = step.filter(|_| !world.resource::<Timeline>().is_catching_up()) else {
        return;
    };

    let shown = |formula: &Formula| view::shown_value(world, formula);
    let explanation = step
        .explain
        .as_ref()
        .map(|text| text.filled(shown))
        .unwrap_or_default();
    let tried = LessonTry {
        predicted,
        measured: timeline::lesson::value(world, &step.measure),
        explanation,
    };
    let progress = &mut world.resource_mut::<EditorState>().into_inner().lesson;
    progress.tries.insert(index, tried);
    progress.running = None;
    let overlays = &mut world.resource_mut::<Viewer>().into_inner().view.overlays;
    overlays.retain(|overlay| !step.show.contains(overlay));
    overlays.extend(&step.show);
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::editor::WindowOptions;
    use crate::scene::{SceneFile, builtin};
    use crate::sim::body::{ControlKey, Controls};
    use crate::sim::simulation;

    fn opened(scene: SceneFile) -> World {
        let mut app = App::new();
        app.add_plugins((
            crate::sim::plugin,
            simulation::single_threaded,
            timeline::plugin,
            plugin,
        ))
        .init_resource::<EditorState>()
        .init_resource::<Playback>()
        .init_resource::<Viewer>()
        .init_resource::<WindowOptions>();
        let mut world = std::mem::take(app.world_mut());
        Timeline::open(&mut world, scene);
        world
    }

    /// Seven ticks a frame, so that a try runs past its end.
    fn tried(world: &mut World, controls: Controls) -> f64 {
        run(world, LessonCommand::Try).unwrap();
        while world.resource::<EditorState>().lesson.is_running() {
            crate::editor::previews::follow_bodies(world);
            timeline::catch_up(world, || true);
            for _ in 0..if world.resource::<Playback>().paused {
                0
            } else {
                7
            } {
                Timeline::with(world, |timeline, world| timeline.steer(world, controls));
                simulation::step(world);
            }
            world.run_schedule(RunFixedMainLoop);
        }
        let progress = &world.resource::<EditorState>().lesson;
        let tried = &progress.tries[&progress.step];
        assert!(!tried.explanation.contains('?'), "{}", tried.explanation);
        tried.measured.unwrap()
    }

    #[test]
    fn every_step_measures_what_the_textbook_says() {
        let (sin, root) = (|degrees: f64| libm::sin(degrees.to_radians()), f64::sqrt);
        let slid = 0.5 * 9.8 * (sin(35.0) - 0.5 * sin(55.0)) * 9.0;
        let answers: [(&str, &[f64], f64); 10] = [
            ("frames", &[200.0 / 60.0, 400.0, 600.0], 1e-3),
            ("diagonal", &[100.0, 200.0 * sin(60.0), 200.0], 1e-3),
            ("follow", &[240.0, 160.0, 0.0], 1e-3),
            ("random-walks", &[60.0, 120.0, 60.0 * root(0.8)], 0.12),
            ("runner", &[2.0, 2.0], 0.0),
            ("bounce", &[1.0, 4.0 * 0.95 * 0.95, 1.0], 1e-3),
            ("collisions", &[0.0, 1.0, -1.0], 1e-3),
            // The last has drag, and no closed form: x = vx (1 - exp(-k t)) / k at the 2.0736 s that it flies for.
            (
                "parabola",
                &[2500.0 / 3.0 * sin(60.0), 625.0 / 3.0, 498.25],
                1e-3,
            ),
            ("slopes", &[19.6 * sin(25.0), 0.0, slid], 1e-3),
            ("maze", &[160.0 * sin(60.0), 80.0, 80.0], 1e-3),
        ];
        assert!(
            builtin::GROUPS[2]
                .1
                .iter()
                .map(|scene| scene.name)
                .eq(answers.map(|(name, ..)| name))
        );
        for (name, answers, within) in answers {
            let world = &mut opened(SceneFile::builtin(name));
            assert_eq!(lesson(world).unwrap().steps.len(), answers.len());
            for (step, answer) in answers.iter().enumerate() {
                let mut controls = match (name, step) {
                    ("maze", 2) => Controls::holding([ControlKey::StrafeRight]),
                    ("maze", _) => Controls::holding([ControlKey::Forward]),
                    _ => Controls::default(),
                };
                controls.pointer = Some(Vec2::new(900.0, 50.0));
                run(world, LessonCommand::GoTo(step)).unwrap();
                let measured = tried(world, controls);
                assert!(
                    (measured - answer).abs() <= within * answer.max(1.0),
                    "{name}, step {step}: {measured}, not {answer}"
                );
            }
        }
    }

    #[test]
    fn a_slider_changes_the_whole_run_and_its_label_and_is_saved_and_undone() {
        let world = &mut opened(
            SceneFile::parse(include_str!("../../tests/fixtures/format-1-lesson.toml")).unwrap(),
        );
        let label = |world: &World| {
            let text = timeline::lesson::live_label(
                world,
                &world.resource::<Timeline>().template().view.labels[0].text,
            );
            text.unwrap()
                .filled(|formula| view::shown_value(world, formula))
        };
        assert!((tried(world, default()) - 0.5).abs() < 1e-4);
        run(world, LessonCommand::Slide(0, 0.6, 1)).unwrap();
        run(world, LessonCommand::Slide(1, 2.5, 2)).unwrap();
        timeline::catch_up(world, || true);
        assert_eq!(label(world), "e = 0.6, {not a formula}");
        let csv = timeline::lesson::plots_csv(world, &lesson(world).unwrap());
        assert_eq!(
            (
                csv.lines().count(),
                csv.lines().next().unwrap().split(',').count()
            ),
            (121, 5)
        );

        let saved = world
            .resource::<Timeline>()
            .tuned_scene(world, timeline::tuning::Bodies::AsPlaced)
            .unwrap();
        let reopened = &mut opened(saved);
        assert!((tried(reopened, default()) - 0.72).abs() < 1e-4);
        assert_eq!(
            timeline::lesson::read(reopened, &Reading::LaunchSpeed(0)),
            Some(250.0)
        );

        (0..2).for_each(|_| Timeline::with(world, Timeline::undo));
        timeline::catch_up(world, || true);
        assert_eq!(label(world), "e = 0.5, {not a formula}");
    }

    #[test]
    fn the_code_that_a_lesson_shows_is_the_real_code() {
        fn text_under(path: &Path) -> String {
            let inside = path
                .read_dir()
                .into_iter()
                .flatten()
                .map(|entry| text_under(&entry.unwrap().path()));
            std::fs::read_to_string(path).unwrap_or_else(|_| inside.collect())
        }
        for scene in builtin::GROUPS[2].1 {
            let lesson = SceneFile::builtin(scene.name).lesson.unwrap();
            let source = text_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join(&lesson.source));
            assert!(lesson.code.lines().count() > 1, "{}", scene.name);
            for line in lesson
                .code
                .lines()
                .map(str::trim)
                .filter(|line| *line != "…")
            {
                assert!(source.contains(line), "{}: {line}", scene.name);
            }
        }
    }
}
