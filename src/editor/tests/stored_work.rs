//! Unsaved work is there when it is wanted, and is not in the way when it is not.

use super::*;
use crate::scene::share::link;
use crate::sim::body::KindId;
use crate::sim::replay::{Place, Spawn};

fn crash_with_unsaved_work(home: &Home) {
    home.open("scene.toml").set_number("ball gravity", "123");
}

#[test]
fn a_link_opens_uncovered_and_the_unsaved_work_waits_in_the_file_menu() {
    let home = Home::with(SCENE);
    crash_with_unsaved_work(&home);
    let theirs = SceneFile::parse(&SCENE.replace("Test", "Handed back")).unwrap();
    let link = link::make(&theirs.checked_text().unwrap(), "", false).unwrap();
    let theirs = crate::scene::open::from_link(&link, &default(), &Origin::default()).unwrap();
    let mut session = home.start(theirs, default());
    assert!(!session.shows("Recover unsaved work?") && session.shows("Your unsaved work on"));

    session.set_number("ball gravity", "5");
    for label in ["File", "Recover scene.toml...", "Recover"] {
        session.click(label);
    }
    assert!(
        session.shows("Save your changes?"),
        "the work on the link is not lost either"
    );
    session.click("Discard changes");
    assert_eq!(session.text(), SCENE.replace("300", "123"));
}

#[test]
fn its_own_scene_asks_at_once_and_discarding_takes_a_second_answer() {
    let home = Home::with(SCENE);
    crash_with_unsaved_work(&home);
    for answer in ["Cancel", "Delete"] {
        let mut session = home.open("scene.toml");
        session.click("Discard...");
        session.click(answer);
    }
    assert!(!home.open("scene.toml").shows("unsaved work"));
}

const CROWDED: &str =
    "[kind.a]\nsolid = true\n[[spawn]]\nkind = 'a'\nat = [600, 300]\ncount = 100000\n";

#[test]
fn a_scene_that_passes_a_limit_leaves_the_open_one_and_its_unsaved_work() {
    let too_many = CROWDED.replace("100000", "3000000");
    for (text, limit) in [(CROWDED, "limit"), (&too_many, "2000000")] {
        let home = Home::with(SCENE);
        home.write("large.toml", text);
        let mut session = home.open("scene.toml");
        session.set_number("ball gravity", "123");
        let large = home.path("large.toml");
        session.request(|world| document::open(world, large, Vec::new()));
        session.click("Discard changes");
        assert!(session.shows(limit));
        assert_eq!(session.text(), SCENE.replace("300", "123"));

        home.write("scene.toml", text);
        session.request(document::reload);
        assert!(session.shows("The last good version is still running"));
        assert_eq!(session.text(), SCENE.replace("300", "123"));
    }
}

#[test]
fn an_edit_that_passes_a_limit_stops_the_run_at_the_last_good_tick_and_undo_gets_out_of_it() {
    let scene = SCENE.replace("gravity = 300", "gravity = 300\nsolid = true");
    let home = Home::with(&scene);
    let mut session = home.open("scene.toml");
    session.set_number("ball gravity", "123");
    let spawned_at = session.tick();
    let crowd = Spawn::new(KindId(1), 100_000, Place::At(Vec2::splat(300.0)));
    session.edit(Action::Spawn(crowd));
    for _ in 0..2 {
        assert!(session.is_paused() && session.shows("limit"));
        assert_eq!(session.tick(), spawned_at);
        assert_eq!(session.world().resource::<Timeline>().end(), spawned_at);
        session.tap(KeyCode::KeyP);
    }

    session.request(playback::undo);
    session.tap(KeyCode::KeyP);
    assert!(session.tick() > spawned_at && !session.is_paused());
    assert_eq!(session.text(), scene.replace("300", "123"));
}

#[test]
fn a_search_that_runs_into_a_limit_names_it_and_does_not_say_that_no_win_was_found() {
    let rule = "[[rule]]\nwhen = 'player'\ntouches = 'ball'\nthen = 'win'\n\
                [view]\nwait = true\noverlays = ['reach']\n";
    let crowd = CROWDED.replace("count", "tick = 3\ncount");
    let home = Home::with(&format!(
        "{}{crowd}{rule}",
        SCENE.replace("60 }", "60 }\nsolid = true")
    ));
    let mut session = home.open("scene.toml");
    while session.shows("Searching...") {
        session.frames(1);
    }
    assert!(session.shows("It cannot go on: too many solid bodies") && !session.shows("No win"));
}
