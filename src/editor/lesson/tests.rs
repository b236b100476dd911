use std::path::Path;

use bevy::prelude::*;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};

use super::labels::live_text;
use super::marking::Answer;
use super::plots::PlotHistory;
use super::progress::{self, LessonProgress};
use super::readings::{lesson_of, with_readings};
use super::sliders::{MovedBy, slide};
use crate::editor::document;
use crate::editor::playback::{self, Editing, Playback, previews};
use crate::scene::document::lesson::reading::Reading;
use crate::scene::{SceneFile, builtin};
use crate::sim::body::{ControlKey, Controls};
use crate::sim::replay::{Action, state_hash};
use crate::sim::simulation;
use crate::timeline::{self, Timeline};

fn opened(scene: SceneFile) -> World {
    let mut app = App::new();
    app.add_plugins((crate::editor::plugin, simulation::single_threaded));
    let mut world = std::mem::take(app.world_mut());
    Timeline::open(&mut world, scene);
    world
}

/// Tries the step at seven ticks a frame, so that it runs past its end.
fn answer(world: &mut World, controls: Controls) -> Answer {
    progress::begin_try(world).unwrap();
    world.run_system_cached(progress::set_up_previews).unwrap();
    while world.resource::<LessonProgress>().running.is_some() {
        previews::choose_traced_bodies(world);
        timeline::catch_up(world, || true);
        if !world.resource::<Playback>().paused {
            for _ in 0..7 {
                Timeline::with(world, |timeline, world| timeline.steer(world, controls));
                simulation::step(world);
            }
        }
        progress::finish_try(world);
    }
    let progress = world.resource::<LessonProgress>();
    let tried = progress.result.as_ref().unwrap();
    assert!(!tried.explanation.contains('?'), "{}", tried.explanation);
    tried.answer
}

fn tried(world: &mut World, controls: Controls) -> f64 {
    answer(world, controls).measured.unwrap()
}

/// What the step's question tells the student to do.
fn controls_for(lesson: &str, step: usize) -> Controls {
    let mut controls = match (lesson, step) {
        ("maze", 2) => Controls::holding([ControlKey::StrafeRight]),
        ("maze", _) => Controls::holding([ControlKey::Forward]),
        _ => Controls::default(),
    };
    controls.pointer = Some(Vec2::new(900.0, 50.0));
    controls
}

/// Each slider's place, from 0 to 1: every mix of their ends, and some between them.
fn slider_places(count: usize) -> Vec<Vec<f32>> {
    let mut rng = Xoshiro128PlusPlus::seed_from_u64(23);
    let ends = (0..1 << count).map(|mix| (0..count).map(|nth| (mix >> nth & 1) as f32).collect());
    let between = (0..6).map(|_| (0..count).map(|_| rng.random_range(0.0..1.0)).collect());
    ends.chain(between).collect()
}

#[test]
fn what_a_steps_formula_gives_is_what_is_measured_wherever_its_sliders_are() {
    let mut without_formula = Vec::new();
    for scene in builtin::GROUPS[2].1 {
        let world = &mut opened(SceneFile::builtin(scene.name));
        let lesson = lesson_of(world.resource()).unwrap().clone();
        for (index, step) in lesson.steps.iter().enumerate() {
            if step.expect.is_none() {
                without_formula.push((scene.name, index));
            }
            progress::go_to_step(world, index).unwrap();
            for places in slider_places(lesson.sliders.len()) {
                let mut values = Vec::new();
                for (nth, (slider, place)) in lesson.sliders.iter().zip(places).enumerate() {
                    let (low, high) = slider
                        .range
                        .unwrap_or(slider.sets[0].scale().unwrap().slider);
                    // A slider aims for round numbers.
                    let steps = if high - low > 20.0 { 1.0 } else { 100.0 };
                    values.push((low.lerp(high, place) * steps).round() / steps);
                    slide(world, nth, values[nth], MovedBy::User).unwrap();
                }
                let answer = answer(world, controls_for(scene.name, index));
                let Answer {
                    measured, expected, ..
                } = answer;
                let case = format!(
                    "{} step {index} at {values:?}: {measured:?}, {expected:?}",
                    scene.name
                );
                let measured = measured.expect(&case);
                assert!(answer.accepts(measured), "{case}");
                assert!(!answer.accepts(1.4 * measured.abs() + 0.2), "{case}");
                let Some(expected) = expected else { continue };
                // `accepts` would take it in any case, so this checks the experiment itself.
                assert!(answer.matches_measurement(expected), "{case}");
                let formula = step.formula.as_ref().or(lesson.formula.as_ref()).unwrap();
                let shown = with_readings(world, |readings| readings.fill_in(formula));
                let mut numbers = shown
                    .split_whitespace()
                    .filter_map(|word| word.parse().ok());
                assert!(
                    numbers.any(|number| answer.accepts(number)),
                    "{case}: {shown}"
                );
            }
        }
    }
    // One is a test of skill, and the other has drag.
    assert_eq!(without_formula, [("follow", 2), ("parabola", 2)]);
}

#[test]
fn zero_is_right_for_a_body_that_has_crept_less_than_a_pixel() {
    let world = &mut opened(SceneFile::builtin("slopes"));
    progress::go_to_step(world, 2).unwrap();
    let is_zero_right = [0.7, 0.69].map(|friction| {
        slide(world, 0, friction, MovedBy::User).unwrap();
        answer(world, default()).accepts(0.0)
    });
    assert_eq!(is_zero_right, [true, false]);
}

#[test]
fn a_try_waits_for_a_bounce_that_is_late() {
    for tick_rate in [30.0, 60.0, 240.0] {
        let mut scene = SceneFile::builtin("bounce");
        scene.document.settings.tick_rate = tick_rate;
        let world = &mut opened(scene);
        progress::go_to_step(world, 2).unwrap();
        slide(world, 1, 1.62, MovedBy::User).unwrap();
        assert!((tried(world, default()) - 1.0).abs() < 1e-3);
    }
}

#[test]
fn every_step_measures_what_the_textbook_says() {
    let sin = |degrees: f64| libm::sin(degrees.to_radians());
    let slid = 0.5 * 9.8 * (sin(35.0) - 0.5 * sin(55.0)) * 9.0;
    // The last throw has drag, so its range is vx (1 - exp(-k t)) / k, for a flight of 2.0736 s.
    let ranges = [2500.0 / 3.0 * sin(60.0), 625.0 / 3.0, 498.25];
    let answers: [(&str, &[f64], f64); 10] = [
        ("frames", &[200.0 / 60.0, 400.0, 600.0], 1e-3),
        ("diagonal", &[100.0, 200.0 * sin(60.0), 200.0], 1e-3),
        ("follow", &[240.0, 160.0, 0.0], 1e-3),
        ("random-walks", &[60.0, 120.0, 60.0 * 0.8_f64.sqrt()], 0.12),
        ("runner", &[2.0, 2.0], 0.0),
        ("bounce", &[1.0, 4.0 * 0.7 * 0.7, 1.0], 1e-3),
        ("collisions", &[0.0, 1.0, -1.0], 1e-3),
        ("parabola", &ranges, 1e-3),
        ("slopes", &[19.6 * sin(25.0), 0.0, slid], 1e-3),
        ("maze", &[160.0 * sin(60.0), 80.0, 80.0], 1e-3),
    ];
    let lessons = builtin::GROUPS[2].1.iter().map(|scene| scene.name);
    assert!(lessons.eq(answers.map(|(name, ..)| name)));
    for (name, answers, within) in answers {
        let world = &mut opened(SceneFile::builtin(name));
        let steps = lesson_of(world.resource()).unwrap().steps.len();
        assert_eq!(steps, answers.len());
        for (step, answer) in answers.iter().enumerate() {
            let controls = controls_for(name, step);
            progress::go_to_step(world, step).unwrap();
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
    let text = include_str!("../../../tests/fixtures/format-1-lesson.toml");
    let world = &mut opened(SceneFile::parse(text).unwrap());
    let label = |world: &mut World| {
        timeline::catch_up(world, || true);
        with_readings(world, |readings| {
            live_text(readings, &readings.timeline.document().view.labels[0].text)
        })
    };
    assert!((tried(world, default()) - 0.5).abs() < 1e-4);
    slide(world, 0, 0.6, MovedBy::User).unwrap();
    world.resource_mut::<Editing>().gesture += 1;
    slide(world, 1, 2.5, MovedBy::User).unwrap();
    assert_eq!(label(world), "e = 0.6, {not a formula}");
    let history = world.remove_resource::<PlotHistory>().unwrap();
    let csv = with_readings(world, |readings| history.csv(readings));
    world.insert_resource(history);
    assert_eq!(csv.lines().count(), 121);
    assert_eq!(csv.lines().next().unwrap().split(',').count(), 5);

    let saved = document::scene_text(world).unwrap();
    let reopened = &mut opened(SceneFile::parse(&saved).unwrap());
    assert!((tried(reopened, default()) - 0.72).abs() < 1e-4);
    let speed = with_readings(reopened, |readings| readings.read(&Reading::LaunchSpeed(0)));
    assert_eq!(speed, Some(250.0));

    playback::undo(world);
    playback::undo(world);
    assert_eq!(label(world), "e = 0.5, {not a formula}");
}

#[test]
fn working_through_a_lesson_and_throwing_its_bodies_changes_neither_the_scene_nor_an_answer() {
    for scene in builtin::GROUPS[2].1 {
        let world = &mut opened(SceneFile::builtin(scene.name));
        let steps = lesson_of(world.resource()).unwrap().steps.len();
        for step in 0..steps {
            progress::go_to_step(world, step).unwrap();
            let start = state_hash(world);
            let throw = Action::Move {
                body: 0,
                at: None,
                velocity: Some(Vec2::splat(123.0)),
                heading: None,
            };
            playback::edit(world, throw).unwrap();
            assert_ne!(state_hash(world), start);
            progress::begin_try(world).unwrap();
            assert_eq!(state_hash(world), start, "{}, step {step}", scene.name);
            assert_eq!(document::scene_text(world).unwrap(), scene.text);
        }
    }
}

#[test]
fn the_code_that_a_lesson_shows_is_the_real_code() {
    fn text_under(path: &Path) -> String {
        match path.read_dir() {
            Ok(entries) => entries
                .map(|own| text_under(&own.unwrap().path()))
                .collect(),
            Err(_) => std::fs::read_to_string(path).unwrap_or_default(),
        }
    }
    for scene in builtin::GROUPS[2].1 {
        let lesson = SceneFile::builtin(scene.name).document.lesson.unwrap();
        let source = text_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join(&lesson.source));
        assert!(lesson.code.lines().count() > 1, "{}", scene.name);
        for line in lesson.code.lines().map(str::trim) {
            assert!(
                line == "…" || source.contains(line),
                "{}: {line}",
                scene.name
            );
        }
    }
}
