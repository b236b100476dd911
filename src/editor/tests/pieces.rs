//! Ready-made pieces.

use bevy::prelude::*;

use super::{Home, SCENE, Session};
use crate::editor::build::pieces::{PIECES, Piece};
use crate::editor::build::put_down;
use crate::editor::playback;
use crate::scene::SceneFile;
use crate::scene::builtin::BLANKS;
use crate::sim::replay::Stage;
use crate::sim::rules::goal::{GoalProgress, Outcome};
use crate::timeline::Timeline;

fn named(name: &str) -> &'static Piece {
    PIECES.iter().find(|piece| piece.name == name).unwrap()
}

fn place(session: &mut Session, piece: &'static Piece, x: f32, y: f32) {
    session.request(move |world| put_down(world, piece, Vec2::new(x, y)));
}

#[test]
fn each_piece_is_one_step_of_undo_and_is_saved_in_either_view() {
    let home = Home::with(SCENE);
    for (_, blank) in BLANKS {
        home.write(
            "scene.toml",
            blank
                .replace("player", "hero")
                .replace("wait = true", "paused = true"),
        );
        let mut session = home.open("scene.toml");
        for piece in &PIECES {
            let before = session.text();
            place(&mut session, piece, 500.0, 70.0);
            let after = session.text();
            assert!(
                after != before && !after.contains("player"),
                "{}",
                piece.name
            );
            assert!(
                SceneFile::parse(&after).unwrap().warnings().is_empty(),
                "{}",
                piece.name
            );
            let [label, _] = session.world().resource::<Timeline>().undo_labels();
            assert!(label.unwrap().ends_with(piece.name), "{label:?}");
            session.request(playback::undo);
            assert_eq!(session.text(), before, "{}", piece.name);
            session.request(playback::redo);
            assert_eq!(session.text(), after, "{}", piece.name);
        }
    }
}

#[test]
fn a_second_piece_shares_its_kind_and_rules_and_a_second_door_has_its_own_switch() {
    let home = Home::with(BLANKS[0].1);
    let mut session = home.open("scene.toml");
    for x in [400.0, 700.0] {
        place(&mut session, named("walker"), x, 70.0);
        place(&mut session, named("door"), x, 70.0);
    }
    let stage = session.world().resource::<Stage>();
    assert_eq!((stage.kinds.iter().count(), stage.rules.0.len()), (3, 7));
    let gates: Vec<_> = stage
        .shaped_walls()
        .map(|wall| (wall.name(), wall.outline.bounds.min.y))
        .collect();
    assert_eq!(gates, [("gate", 32.0), ("gate-2", 32.0)]);
}

#[test]
fn a_door_that_play_has_opened_is_still_saved_and_closes_on_rewinding() {
    let home = Home::with(BLANKS[0].1);
    let mut session = home.open("scene.toml");
    place(&mut session, named("door"), 240.0, 40.0);
    place(&mut session, named("exit"), 300.0, 40.0);
    let built = session.text();
    session.hold(&[KeyCode::KeyD], 70);
    let closed = |session: &Session| session.world().resource::<Stage>().shaped_walls().count();
    assert_eq!(
        (
            session.world().resource::<GoalProgress>().outcome,
            closed(&session)
        ),
        (Outcome::Won, 0)
    );
    assert_eq!(session.text(), built);
    session.seek(2);
    assert_eq!(closed(&session), 1);
}

#[test]
fn a_piece_is_as_many_tiles_large_on_any_map() {
    let home = Home::with(&BLANKS[0].1.replace("[arena]", "[arena]\ncell = 64"));
    let mut session = home.open("scene.toml");
    place(&mut session, named("platform"), 500.0, 300.0);
    let platform = session
        .world()
        .resource::<Stage>()
        .shaped_walls()
        .next()
        .unwrap();
    assert_eq!(
        (platform.outline.bounds.width(), platform.travel.speed),
        (192.0, 160.0)
    );
}
