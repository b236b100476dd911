//! What is typed is kept, however its box is left, unless that is with Escape.

use super::*;
use crate::editor::shell::Notices;

fn typing_a_title(home: &Home) -> Session {
    let mut session = home.open("scene.toml");
    session.click("Level");
    session.type_into(Role::TextInput, "title", "Mine");
    session
}

#[test]
fn a_title_that_is_left_by_a_click_on_save_or_by_its_chord_is_in_the_file() {
    let leave: [fn(&mut Session); 2] = [
        |session| session.click("Save"),
        |session| session.hold(&[KeyCode::ControlLeft, KeyCode::KeyS], 2),
    ];
    for save in leave {
        let home = Home::with(SCENE);
        save(&mut typing_a_title(&home));
        assert_eq!(home.read("scene.toml"), SCENE.replace("'Test'", "\"Mine\""));
    }
}

#[test]
fn a_title_or_a_number_that_is_left_by_a_click_on_another_tab_is_kept() {
    let home = Home::with(SCENE);
    let mut session = typing_a_title(&home);
    session.click("Kinds");
    session.type_into(Role::SpinButton, "radius", "21");
    session.click("World");
    assert!(
        session.text().contains("\"Mine\"") && session.text().contains("radius = 21"),
        "{}",
        session.text()
    );
}

#[test]
fn closing_the_window_in_the_middle_of_a_title_asks_to_save_it() {
    let home = Home::with(SCENE);
    let mut session = typing_a_title(&home);
    session.world_mut().write_message(WindowCloseRequested {
        window: Entity::PLACEHOLDER,
    });
    session.frames(5);
    assert!(session.shows("Save your changes?") && session.text().contains("\"Mine\""));
}

#[test]
fn typing_goes_on_while_a_notice_comes_and_goes() {
    for (tab, role, label, wanted) in [
        ("Level", Role::TextInput, "title", "title = \"123\""),
        ("Kinds", Role::SpinButton, "radius", "radius = 123"),
        ("World", Role::SpinButton, "ball gravity", "gravity = 123"),
    ] {
        let home = Home::with(SCENE);
        let mut session = home.open("scene.toml");
        session.click(tab);
        session.type_into(role, label, "1");
        session.world_mut().resource_mut::<Notices>().info("Hello");
        session.frames(3);
        session.type_on("2");
        session.world_mut().resource_mut::<Notices>().shown.clear();
        session.frames(3);
        session.type_on("3");
        session.press(Key::Enter);
        assert!(session.text().contains(wanted), "{}", session.text());
    }
}

#[test]
fn escape_drops_what_was_typed_and_the_box_takes_the_next_number() {
    let home = Home::with(SCENE);
    let mut session = typing_a_title(&home);
    session.press(Key::Escape);
    session.type_into(Role::SpinButton, "ball gravity", "7");
    session.press(Key::Escape);
    assert_eq!(session.text(), SCENE);
    session.set_number("ball gravity", "8");
    assert_eq!(session.text(), SCENE.replace("300", "8"));
}
