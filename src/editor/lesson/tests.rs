use std::path::Path;

use bevy::prelude::*;

use super::labels::live_text;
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

/// Tries the step at seven ticks a frame, so that it runs past its end. Returns the measurement.
fn tried(world: &mut World, controls: Controls) -> f64 {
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
    let tried = &progress.tries[&progress.step];
    assert!(!tried.explanation.contains('?'), "{}", tried.explanation);
    tried.measured.unwrap()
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
        ("bounce", &[1.0, 4.0 * 0.95 * 0.95, 1.0], 1e-3),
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
            let mut controls = match (name, step) {
                ("maze", 2) => Controls::holding([ControlKey::StrafeRight]),
                ("maze", _) => Controls::holding([ControlKey::Forward]),
                _ => Controls::default(),
            };
            controls.pointer = Some(Vec2::new(900.0, 50.0));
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
