//! Wherever the screen says to steer, steering works.

use super::*;
use crate::editor::reach::ReachCommand;
use crate::editor::view::reach::Explorer;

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
            let mut session = home.start(
                home.scene("scene.toml"),
                WindowOptions {
                    is_play_only,
                    ..default()
                },
            );
            session.hold(&[KeyCode::KeyD], 10);
            session.tap(KeyCode::KeyP);
            session.tap(KeyCode::KeyR);
            assert_eq!(
                (session.tick(), session.shows("Steer to start")),
                (0, !view.is_empty())
            );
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
    session.send(EditorCommand::Seek(20));
    assert_steers(&mut session);
    assert!(session.player().x < played.x - 30.0);

    session.send(EditorCommand::Undo);
    session.send(EditorCommand::Seek(end));
    assert_eq!(session.player(), played);
}

#[test]
fn steering_plays_on_from_the_end_of_a_watched_way() {
    let home = Home::with(&format!("{SCENE}[view]\noverlays = ['reach']"));
    let mut session = home.open("scene.toml");
    let place = Vec2::new(170.0, 100.0);
    let is_reached = |session: &Session| {
        session
            .world()
            .resource::<Explorer>()
            .0
            .as_ref()
            .is_some_and(|search| search.solution_to(place).is_some())
    };
    while !is_reached(&session) {
        session.frames(1);
    }
    session.send(EditorCommand::Reach(ReachCommand::WatchWayTo(place)));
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
    assert_eq!(
        (session.tick(), session.player().y.round()),
        (paused_at + 2, 102.0)
    );
}
