//! Time stops where a run ends, and the window says why.

use super::*;

const LOSS: &str = "[[zone]]\nname = 'pit'\nrect = [130, 0, 160, 200]\n\
                    [[rule]]\nwhen = 'player'\ntouches = 'pit'\nthen = 'lose'\n";

#[test]
fn a_loss_stops_time_even_while_keys_are_pressed_and_a_retry_runs_again() {
    for tick_rate in [30, 60, 240] {
        let home = Home::with(&format!("tick_rate = {tick_rate}\n{SCENE}{LOSS}"));
        for mut session in [home.open("scene.toml"), home.play_only("scene.toml")] {
            session.hold(&[KeyCode::KeyD], 60);
            let end = session.tick();
            session.hold(&[KeyCode::KeyA], 20);
            assert!(session.shows("You lost") && session.tick() == end && end < tick_rate);

            session.click("Retry (R)");
            session.hold(&[KeyCode::KeyD], 60);
            session.click("Keep playing");
            assert!(!session.is_paused() && !session.shows("You lost"));
        }
    }
}

#[test]
fn a_run_that_was_handed_back_is_named_and_stops_at_its_end_each_time() {
    let home = Home::with(SCENE);
    let mut player = home.open("scene.toml");
    player.hold(&[KeyCode::KeyD], 30);
    let end = player.tick();
    home.write("run.toml", player.recording().text().unwrap());

    let mut designer = home.open("run.toml");
    for _ in 0..2 {
        assert!(designer.shows("A recorded run of 0.6 s") && !designer.shows("The recording ends"));
        designer.frames(60);
        assert!(designer.tick() == end && designer.shows("The recording ends"));
        designer.click("Watch again");
    }
    designer.hold(&[KeyCode::KeyW], 60);
    assert!(designer.tick() > end && !designer.shows("A recorded run"));
}
