//! A game of many levels: its strip, its table and its legend.

use super::*;
use crate::analysis::levels::LevelRow;
use crate::editor::game::Checks;
use crate::scene::LevelEdit;
use crate::scene::document::edits::Rebuild;
use crate::sim::body::KindId;
use crate::sim::replay::{Owner, Place, Spawn, Stage};

const GAME: &str = "[arena]
map_file = ['low.txt', 'high.txt']
legend = { X = { zone = 'exit' }, o = { spawn = 'coin' } }
[kind.player]
box = [18, 28]
gravity = 1800
control = { scheme = 'platformer', speed = 240, jump_height = 80 }
[kind.coin]
[[spawn]]
kind = 'player'
at = 'start'
[[rule]]
when = 'player'
touches = 'exit'
then = 'win'
[panel]
slider = { sets = 'kind.player.control.jump_height' }
";

fn game() -> Home {
    let home = Home::with(GAME);
    home.write("low.txt", "o.....\n......\n......\n.E..X.\n######");
    home.write("high.txt", "o.....\n.....X\n....##\n.E..##\n######");
    home
}

impl Session {
    fn level(&self) -> &str {
        self.world().resource::<Timeline>().scene().level()
    }

    fn edit_levels(&mut self, edit: LevelEdit) {
        self.request(move |world| document::edit_levels(world, &edit));
    }

    fn rebuild(&mut self, edit: Rebuild) {
        document::rebuild(&mut self.world_mut().commands(), edit);
        self.request(|_| ());
    }

    /// Whether each level is won, once the table is full.
    fn wins(&mut self) -> Vec<bool> {
        self.frames(2);
        while !self.world().resource::<Checks>().is_finished() {
            self.frames(1);
        }
        let wins = self
            .world()
            .resource::<Checks>()
            .rows
            .iter()
            .map(LevelRow::is_won)
            .collect();
        self.frames(2);
        wins
    }

    fn bodies(&self) -> usize {
        body::count(self.world())
    }
}

#[test]
fn a_win_leads_to_the_next_level_which_is_no_change_to_save_and_can_be_undone() {
    for tick_rate in [30, 60, 240] {
        let home = game();
        home.write("scene.toml", format!("tick_rate = {tick_rate}\n{GAME}"));
        for mut session in [home.play_only("scene.toml"), home.open("scene.toml")] {
            session.hold(&[KeyCode::KeyD], 40);
            session.click("Next level (N)");
            assert!(session.level() == "high" && !session.is_paused() && !session.shows("You won"));
            assert!(!document::is_unsaved(session.world()));
            session.tap(KeyCode::KeyB);
            assert_eq!(session.level(), "low");
            session.request(playback::undo);
            assert_eq!(session.level(), "high");
        }
    }
}

#[test]
fn the_table_marks_what_a_change_broke_and_mended_and_a_click_watches_it() {
    let mut session = game().open("scene.toml");
    assert_eq!(session.wins(), [true, true]);
    session.set_number("jump height", "50");
    assert_eq!(session.wins(), [true, false]);
    assert!(session.shows("1 of 2 won, 1 broken"));

    session
        .harness
        .get_by_label_contains("broken: not found")
        .click();
    session.frames(200);
    assert!(
        session.level() == "high" && (session.player().x - 119.0).abs() < 1.0,
        "{}",
        session.player()
    );
    session.set_number("jump height", "70");
    assert_eq!(session.wins(), [true, true]);
    assert!(session.shows("2 of 2 won, 1 mended"));
}

#[test]
fn what_is_placed_or_moved_belongs_to_its_level_through_a_rename_a_rescale_a_save_and_a_reload() {
    let home = game();
    let mut session = home.open("scene.toml");
    session.request(|world| world.resource_mut::<Playback>().pause());
    session.seek(0);
    let moved = |body: u32, x: f32| Action::Move {
        body,
        at: Some(Vec2::new(x, 100.0)),
        velocity: None,
        heading: None,
    };
    session.edit(moved(0, 80.0));
    session.edit(moved(1, 40.0));
    session.edit(Action::Spawn(Spawn::new(
        KindId(1),
        1,
        Place::At(Vec2::new(120.0, 100.0)),
    )));
    session.edit_levels(LevelEdit::Open("high".to_owned()));
    assert_eq!((session.bodies(), session.player().x), (2, 48.0));

    session.edit(Action::RenameKind {
        kind: KindId(1),
        to: "gem".into(),
    });
    session.rebuild(Rebuild::TileSize(16.0));
    session.request(document::save);
    let low = home.scene("scene.toml").with_level("low").unwrap();
    let places: Vec<Place> = low
        .document
        .level
        .script
        .spawns()
        .map(|spawn| spawn.place)
        .collect();
    assert_eq!(
        places,
        [
            Place::Start,
            Place::At(Vec2::new(20.0, 50.0)),
            Place::At(Vec2::new(60.0, 50.0))
        ]
    );
    assert_eq!(
        (low.document.level.start, low.warnings()),
        (Some(Vec2::new(40.0, 50.0)), &[][..])
    );

    session.edit_levels(LevelEdit::Open("low".to_owned()));
    home.write("scene.toml", home.read("scene.toml") + "[kind.extra]\n");
    session.request(document::reload);
    assert!(
        session.level() == "low"
            && session
                .world()
                .resource::<Stage>()
                .kinds
                .id_of("extra")
                .is_some()
    );
    session.edit_levels(LevelEdit::Open("high".to_owned()));
    session.edit(Action::Remove(Owner::Kind(KindId(1))));
    session.edit_levels(LevelEdit::Open("low".to_owned()));
    assert_eq!((session.level(), session.bodies()), ("low", 1));
}

#[test]
fn a_scene_of_one_level_gets_another_which_is_renamed_and_removed() {
    let mut session = Home::with(SCENE).open("scene.toml");
    session.click("Level");
    session.click("Add a level");
    assert_eq!((session.level(), session.bodies()), ("2", 1));
    session.edit_levels(LevelEdit::Rename("the \"last\".one".to_owned()));
    let saved = SceneFile::parse(&session.text()).unwrap();
    assert_eq!(
        saved.levels().collect::<Vec<_>>(),
        ["1", "the \"last\".one"]
    );
    session.edit_levels(LevelEdit::Remove);
    assert_eq!(
        (session.level(), session.bodies(), session.player()),
        ("1", 2, Vec2::splat(100.0))
    );
}

#[test]
fn guesses_are_listed_until_each_is_confirmed_and_the_answers_are_saved() {
    let home = Home::with("");
    home.write(
        "tiles.png",
        include_bytes!("../../../tests/fixtures/tiles.png"),
    );
    let hill = include_str!("../../../tests/fixtures/hill.tmx");
    home.write(
        "maps/a.tmx",
        hill.replace("tiles.png", "../tiles.png")
            .replace("Spikes", "Saw"),
    );
    home.write(
        "maps/b.tmx",
        hill.replace("tiles.png", "../tiles.png")
            .replace("Exit", "Thing"),
    );
    let mut session = home.open("maps");
    assert!(
        session.shows("Legend: 4 guesses") && session.shows("? Saw") && session.shows("? Thing")
    );
    session.click("confirm Saw");
    session
        .harness
        .get_by_role_and_label(Role::ComboBox, "? Thing")
        .click();
    session.frames(3);
    session.click("checkpoint");
    assert!(session.shows("Legend: 2 guesses") && !session.shows("? Saw"));
    session.request(playback::undo);
    assert!(session.shows("? Thing"));
    session.request(playback::redo);
    session.click("Confirm all");

    let text = session.text();
    assert!(
        !text.contains("guesses") && text.contains("Thing = { zone = \"checkpoint\" }"),
        "{text}"
    );
    home.write("maps/game.toml", text);
    assert_eq!(home.scene("maps").document.guesses(), [""; 0]);
}
