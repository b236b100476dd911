//! A lesson, as a student works it.

use super::*;

fn predict(session: &mut Session, typed: &str) {
    session.type_into(Role::TextInput, "I predict", typed);
}

fn finish_try(session: &mut Session) {
    session.press(Key::Enter);
    while session.shows("It stops and measures") {
        session.frames(10);
    }
}

#[test]
fn an_entry_is_read_back_before_the_try_and_one_in_doubt_starts_none() {
    let home = Home::with(SCENE);
    let mut session = home.builtin("bounce");
    predict(&mut session, "1,000");
    session.press(Key::Enter);
    assert!(session.shows("could be 1000 or 1.000") && session.tick() == 0);

    session.type_over("100 cm");
    assert!(session.shows("Read as 1 m.") && !session.shows("Measured"));
    finish_try(&mut session);
    assert!(session.shows("You were right"));

    predict(&mut session, "2,0");
    finish_try(&mut session);
    assert!(session.shows("Not quite"));
}

#[test]
fn a_result_goes_when_a_slider_or_an_undo_changes_its_question() {
    for (lesson, slider) in [("bounce", "gravity"), ("frames", "tick rate")] {
        let home = Home::with(SCENE);
        let mut session = home.builtin(lesson);
        let changes: [&dyn Fn(&mut Session); 2] =
            [&|session| session.set_number(slider, "20"), &|session| {
                session.click("Undo")
            }];
        for change in changes {
            predict(&mut session, "1");
            finish_try(&mut session);
            assert!(session.shows("Measured"));
            change(&mut session);
            assert!(!session.shows("Measured"));
        }
    }
}

#[test]
fn a_digit_begins_a_prediction_and_changes_no_tool() {
    let home = Home::with(SCENE);
    let mut session = home.builtin("bounce");
    session.tap(KeyCode::Digit4);
    for digit in ["4", "2"] {
        session.type_on(digit);
    }
    assert!(session.shows("Read as 42 m.") && !session.shows("Spikes"));
}

#[test]
fn the_formulas_answer_is_right_even_if_the_key_was_not_held() {
    let home = Home::with(include_str!(
        "../../../tests/fixtures/format-1-marking.toml"
    ));
    let mut session = home.open("scene.toml");
    assert!(
        session.shows("Hold D. How far") && session.shows("Run with A and D, climb with W and S")
    );
    predict(&mut session, "2*50");
    finish_try(&mut session);
    assert!(session.shows("You were right") && session.shows("This try went another way"));
    assert!(session.shows("d = v t = 100 px"));
}

#[test]
fn a_long_label_or_unit_leaves_the_sliders_and_the_buttons_in_the_panel() {
    let long = "very ".repeat(30);
    let lesson = format!(
        "[[lesson.slider]]\nname = 'g'\nlabel = '{long}'\nsets = 'kind.ball.gravity'\n\
         [[lesson.step]]\nask = 'How?'\nseconds = 1\nmeasure = 'g'\nunit = '{long}long'"
    );
    let home = Home::with(&format!("{SCENE}{lesson}"));
    let session = home.open("scene.toml");
    let slider = session.harness.get_by_role(Role::Slider).rect();
    assert!(slider.width() > 60.0 && slider.right() < 300.0, "{slider}");
    assert!(session.harness.get_by_label("Try it").rect().right() < 300.0);
}

#[test]
fn at_projector_size_the_list_of_keys_stays_on_the_screen_and_the_size_is_remembered() {
    let home = Home::with(SCENE);
    let mut session = home.builtin("bounce");
    for label in ["View", "projector", "F1 keys"] {
        session.click(label);
    }
    let screen = session.harness.ctx.viewport_rect();
    let keys = session
        .harness
        .ctx
        .memory(|memory| memory.area_rect(egui::Id::new("keys")));
    assert!(
        screen.height() == 480.0 && screen.contains_rect(keys.unwrap()),
        "{keys:?}"
    );
    assert_eq!(home.builtin("maze").harness.ctx.zoom_factor(), 1.5);
}

#[test]
fn at_projector_size_no_text_of_any_lesson_overlaps_another_or_leaves_the_screen() {
    let home = Home::with(SCENE);
    home.write("store/text-size.txt", "1.5");
    for scene in crate::scene::builtin::GROUPS[2].1 {
        let mut session = home.builtin(scene.name);
        // Long frames, since drawing one takes far more time than a tick.
        let frame = std::time::Duration::from_millis(200);
        let strategy = bevy::time::TimeUpdateStrategy::ManualDuration(frame);
        session.world_mut().insert_resource(strategy);
        let lesson = SceneFile::builtin(scene.name).document.lesson.unwrap();
        for step in 0..lesson.steps.len() {
            if step > 0 {
                session.request(move |world| crate::editor::lesson::go_to_step(world, step));
            }
            assert_texts_are_apart(&session, scene.name);
            session.click("Try it");
            session.hold(&[KeyCode::KeyW], 2);
            for _ in 0..200 {
                if session.shows("Measured") {
                    break;
                }
                session.frames(2);
            }
            session.frames(5);
            assert!(session.shows("Measured"), "{}, step {step}", scene.name);
            assert_texts_are_apart(&session, scene.name);
        }
    }
}

#[track_caller]
fn assert_texts_are_apart(session: &Session, scene: &str) {
    let mut texts: Vec<(egui::Rect, String)> = Vec::new();
    for clipped in &session.harness.output().shapes {
        crate::widgets::fonts::coverage::each_text(&clipped.shape, &mut |text| {
            let words = text.galley.text();
            let area = text.visual_bounding_rect();
            // The panel scrolls up and down, and what has scrolled out of view does not count.
            let shown = area.intersect(clipped.clip_rect);
            if words.trim().is_empty() || !shown.is_positive() {
                return;
            }
            assert!(
                shown.width() > area.width() - 1.0,
                "{scene}: {words} is cut off"
            );
            for (other, others) in &texts {
                assert!(
                    !other.intersects(shown.shrink(1.0)),
                    "{scene}: {words} is on {others}"
                );
            }
            texts.push((shown, words.to_owned()));
        });
    }
    assert!(texts.len() > 20 && session.harness.ctx.viewport_rect().height() == 480.0);
}
