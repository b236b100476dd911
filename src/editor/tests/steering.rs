//! Wherever the screen says to steer, steering works.

use super::*;
use crate::editor::reach::Reach;
use crate::editor::viewport::FloorClicked;

#[track_caller]
fn assert_steers(session: &mut Session) {
    let before = session.player();
    session.hold(&[KeyCode::KeyW], 20);
    assert!(
        session.player().y > before.y + 10.0 && !session.is_paused(),
        "{before} to {}",
        session.player()
    );
}

#[test]
fn steering_starts_a_run_that_was_restarted_while_paused_also_in_play_only() {
    for view in ["", "[view]\nwait = true"] {
        for is_play_only in [false, true] {
            let home = Home::with(&format!("{SCENE}{view}"));
            let options = WindowOptions {
                is_play_only,
                ..default()
            };
            let mut session = home.start(home.scene("scene.toml"), options);
            session.hold(&[KeyCode::KeyD], 10);
            session.tap(KeyCode::KeyP);
            session.tap(KeyCode::KeyR);
            assert_eq!(session.tick(), 0);
            assert_eq!(session.shows("Steer to start"), !view.is_empty());
            assert_steers(&mut session);
        }
    }
}

#[test]
fn steering_takes_over_after_a_rewind_and_undo_brings_the_old_keys_back() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    session.hold(&[KeyCode::KeyD], 90);
    let played = session.player();
    let end = session.tick();
    session.seek(20);
    assert_steers(&mut session);
    assert!(session.player().x < played.x - 30.0);

    session.request(playback::undo);
    session.seek(end);
    assert_eq!(session.player(), played);
}

#[test]
fn steering_plays_on_from_the_end_of_a_watched_way() {
    let home = Home::with(&format!("{SCENE}[view]\noverlays = ['reach']"));
    let mut session = home.open("scene.toml");
    let place = Vec2::new(170.0, 100.0);
    let is_reached = |session: &Session| {
        let search = session.world().resource::<Reach>().findings();
        search.is_some_and(|search| search.solution_to(place).is_some())
    };
    while !is_reached(&session) {
        session.frames(1);
    }
    session.request(move |world| world.trigger(FloorClicked(place)));
    while !session.is_paused() {
        session.frames(1);
    }
    session.frames(3);
    assert_steers(&mut session);
}

#[test]
fn a_plain_pause_holds_so_that_keys_can_be_stepped_through_a_tick_at_a_time() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    session.tap(KeyCode::KeyP);
    let paused_at = session.tick();
    session.hold(&[KeyCode::KeyW], 10);
    assert_eq!(session.tick(), paused_at);
    for _ in 0..2 {
        session.hold(&[KeyCode::KeyW, KeyCode::Period], 5);
    }
    assert_eq!(session.tick(), paused_at + 2);
    assert_eq!(session.player().y.round(), 102.0);
}
