//! A small screen, and a box that the page types into.

use super::*;
use crate::editor::viewport::Viewer;
use crate::widgets::hotspots::{Purpose, TextKind};
use crate::widgets::text;

#[test]
fn the_largest_text_on_a_phone_leaves_every_control_on_the_screen() {
    let home = Home::with(SCENE);
    let mut session = home.builtin("heist");
    session.click("View");
    session.click("projector");
    session.harness.set_size(egui::vec2(390.0, 664.0) / 1.5);
    session.frames(8);
    let screen = session.harness.ctx.viewport_rect();
    assert!(session.harness.ctx.zoom_factor() < 1.5);
    for label in ["normal", "Restart", "Share", "Save"] {
        let button = session.harness.get_by_label(label).rect() / session.harness.ctx.zoom_factor();
        assert!(
            screen.contains_rect(button),
            "{label} is at {button}, in {screen}"
        );
    }
}

#[test]
fn on_a_phone_the_score_is_beside_the_game() {
    let home = Home::with(SCENE);
    let mut session = home.builtin("heist");
    session.harness.set_size([390.0, 664.0].into());
    session.frames(4);
    let arena = session.world().resource::<Viewer>().camera.area;
    assert!(
        arena.height() > 280.0
            && session.harness.get_by_label("score 0 / 8").rect().bottom() <= arena.top()
    );
}

#[test]
fn a_number_is_a_hotspot_whose_box_takes_the_pages_text_and_a_dialog_covers_it() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    let gravity = |session: &Session| {
        let mut hotspots = session.world().resource::<Screen>().hotspots.iter();
        hotspots
            .find(|own| own.purpose == Purpose::Type(TextKind::Number, "300".into()))
            .cloned()
    };
    session.click("Share");
    assert!(gravity(&session).is_none());
    session.press(Key::Escape);

    let id = gravity(&session).unwrap().id;
    session
        .harness
        .get_by_role_and_label(Role::SpinButton, "ball gravity")
        .click();
    session.frames(3);
    assert_eq!(
        session.harness.ctx.memory(|memory| memory.focused()),
        Some(id)
    );
    text::replace(&session.harness.ctx, id, "7,5".to_owned());
    session.press(Key::Enter);
    assert_eq!(session.text(), SCENE.replace("300", "7.5"));
}
