//! The sliders and spawn buttons at the top of the panel.

use super::*;
use crate::sim::body::KindId;
use crate::sim::motion::Gravity;
use crate::sim::params::BehaviourType;
use crate::sim::replay::Owner;

const CHOSEN: &str = include_str!("../../../tests/fixtures/format-1-panel.toml");
const BALL: KindId = KindId(0);

fn tick_in_menu(session: &mut Session, labels: &[&str]) {
    session.click("Show at the top");
    for label in labels {
        session
            .harness
            .get_by_role_and_label(Role::CheckBox, label)
            .click();
        session.frames(4);
    }
    session.press(Key::Escape);
}

#[test]
fn one_slider_sets_several_kinds_and_is_undone_in_one_step_and_the_rest_is_folded() {
    let home = Home::with(CHOSEN);
    let mut session = home.open("scene.toml");
    assert_eq!(session.harness.query_all_by_role(Role::Slider).count(), 2);
    session
        .harness
        .get_by_role_and_label(Role::Slider, "pull")
        .click();
    session.frames(4);
    assert_eq!(
        session.text(),
        CHOSEN.replace("gravity = 500", "gravity = 1000")
    );
    session.click("Undo");
    assert_eq!(session.text(), CHOSEN);

    session.set_number("pull", "9");
    session.click("reset pull");
    assert_eq!(session.text(), CHOSEN);
    session.click("+50 sheep");
    assert_eq!(body::count(session.world()), 51);
}

#[test]
fn they_follow_a_renamed_kind_through_a_rewind_a_recording_a_restart_and_a_save() {
    let home = Home::with(CHOSEN);
    let mut session = home.open("scene.toml");
    session.frames(20);
    session.edit(Action::RenameKind {
        kind: BALL,
        to: "big rock".into(),
    });
    assert!(session.shows("+1 big rock"));
    session.seek(2);
    assert!(session.shows("+1 ball") && session.has_slider("pull"));
    let recording = session.recording();
    assert_eq!(
        recording.document.quick_controls,
        home.scene("scene.toml").document.quick_controls
    );

    session.click("Restart");
    assert!(session.shows("+1 big rock"));
    session.request(document::save);
    let renamed = CHOSEN
        .replace("[kind.ball]", "[kind.\"big rock\"]")
        .replace("ball", "big rock");
    assert_eq!(home.read("scene.toml"), renamed);
}

#[test]
fn a_removed_kind_takes_only_its_own_entries_along_and_undo_brings_them_back() {
    let home = Home::with(CHOSEN);
    let mut session = home.open("scene.toml");
    session.edit(Action::Remove(Owner::Kind(BALL)));
    assert!(session.has_slider("pull") && !session.shows("bounce") && !session.shows("+1 ball"));
    session.request(document::save);
    let saved = home.read("scene.toml");
    assert!(
        !saved.contains("ball")
            && saved.contains("sets = \"kind.crate.gravity\"\nlabel = \"pull\""),
        "{saved}"
    );

    session.click("Restart");
    session.set_number("pull", "7");
    assert_eq!(
        session.text(),
        saved.replace("gravity = 500", "gravity = 7")
    );
    for _ in 0..3 {
        session.request(playback::undo);
    }
    assert_eq!(session.text(), CHOSEN);
}

#[test]
fn a_slider_whose_component_is_removed_offers_it_back_even_after_a_save() {
    let home = Home::with(CHOSEN);
    let mut session = home.open("scene.toml");
    session.edit(Action::Detach(
        Owner::Kind(BALL),
        BehaviourType::of::<Gravity>(),
    ));
    session.request(document::save);

    let mut session = home.open("scene.toml");
    assert!(!session.has_slider("pull"));
    session.click("Switch on gravity");
    assert!(session.has_slider("pull") && session.text().contains("gravity = 980"));
}

#[test]
fn they_are_chosen_in_the_window_saved_and_undone() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    session.click("Kinds");
    tick_in_menu(&mut session, &["speed", "radius", "+500"]);
    session.request(document::save);
    let table = "
[panel]
slider = [
  { sets = \"kind.ball.gravity\" },
  { sets = \"kind.player.radius\" },
]
spawn = [
  { kind = \"ball\", count = 10 },
  { kind = \"player\", count = 500 },
]
";
    assert_eq!(home.read("scene.toml"), SCENE.to_owned() + table);
    assert!(home.open("scene.toml").has_slider("player radius"));
    for _ in 0..3 {
        session.click("Undo");
    }
    assert_eq!(session.text(), SCENE);
}

#[test]
fn unticking_one_keeps_the_comments_of_the_others() {
    let home = Home::with(CHOSEN);
    let mut session = home.open("scene.toml");
    session.click("Kinds");
    tick_in_menu(&mut session, &["jetpack thrust"]);
    let gone =
        "# Only the game has this one.\n[[panel.slider]]\nsets = \"kind.ball.jetpack.thrust\"\n\n";
    assert_eq!(session.text(), CHOSEN.replace(gone, ""));
}

#[test]
fn one_for_a_kind_that_the_run_added_is_in_its_recording() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    for label in ["Kinds", "New kind", "A thing does nothing yet"] {
        session.click(label);
    }
    tick_in_menu(&mut session, &["+100"]);
    session.edit(Action::RenameKind {
        kind: KindId(2),
        to: "sheep".into(),
    });
    let recording = session.recording();
    home.write("run.toml", recording.text().unwrap());

    let mut replay = home.open("run.toml");
    replay.seek(session.tick());
    assert!(replay.shows("+100 sheep") && !document::is_unsaved(replay.world()));
}

#[test]
fn an_outside_edit_changes_them_while_the_run_goes_on() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    let sheep = SCENE.replace("[kind.player]", "[kind.sheep]\n[kind.player]");
    home.write(
        "scene.toml",
        sheep + "[panel]\nspawn = { kind = 'sheep', count = 3 }",
    );
    session.request(document::reload);
    assert!(session.shows("+3 sheep") && !session.has_slider("ball gravity"));
    assert!(!document::is_unsaved(session.world()) && !session.shows("restarted"));
}
