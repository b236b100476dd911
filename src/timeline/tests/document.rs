//! The document holds the design, and the run holds the play.

use super::*;
use crate::import::roles::{Meaning, Role};
use crate::scene::LevelEdit;
use crate::scene::document::Document;
use crate::scene::document::edits::{Presentation, Rebuild};
use crate::scene::document::level::PointOfView;
use crate::scene::document::roles::Ending;
use crate::scene::document::script::Entry;
use crate::sim::motion::Velocity;
use crate::timeline::history::MOST_STEPS;

/// A script with every sort of table, some of them inline, that adds and renames things as it goes.
const SCRIPTED: &str = "# Inline tables come first.
add = [{ tick = 4, kind = 'late', like = 'ball' }]
# The hero.
spawn = [{ kind = 'player', at = [60, 60] }, { kind = 'ball', count = 3 }, { tick = 4, kind = 'late' }]
arena = { size = [400, 240], cell = 40 }
panel = { slider = { sets = 'kind.ball.gravity' }, spawn = [{ kind = 'late' }] }

[kind.player]
control.scheme = 'eight-way'

[kind.ball]
gravity = 300

[[edit]]
set = 'kind.ball.restitution'
to = 0.25

[[rename]]
tick = 8
kind = 'ball'
to = 'marble'

[[zone]]
tick = 6
name = 'pit'
rect = [0, 0, 20, 20]

[[rule]]
tick = 9
when = 'marble'
touches = 'pit'
then = 'respawn'

[[edit]]
tick = 12
set = 'kind.marble.drag'
to = 1

[[input]]
to = 7
hold = 'right'
";

/// All of a document but its stage, with kinds by name, since a file numbers them afresh.
fn described(document: &Document) -> String {
    let mut kinds = document.kinds.clone();
    let mut describe = |entry: &Entry| {
        let details = match &*entry.action {
            Action::Spawn(spawn) => format!(
                "{:?}",
                Spawn {
                    kind: KindId(0),
                    ..spawn.clone()
                }
            ),
            Action::Set(_, value) => format!("{:?}", value.resolve(&kinds)),
            action @ (Action::Move { .. } | Action::Paint { .. } | Action::AddElement(..)) => {
                format!("{action:?}")
            }
            _ => String::new(),
        };
        let line = format!("{} {} {details}", entry.tick, entry.action.describe(&kinds));
        crate::scene::document::script::follow_names(&mut kinds, &entry.action);
        line
    };
    let level = &document.level;
    let script: Vec<String> = level.script.iter().map(&mut describe).collect();
    let panel = document
        .quick_controls
        .as_ref()
        .map(|own| (own.sliders.len(), own.buttons.len()));
    let game = (
        &document.settings,
        document.seed,
        &document.legend,
        &document.view,
        panel,
    );
    let place = (&level.map, level.start, level.arena.size, &level.goal);
    format!(
        "{game:?}\n{place:?}\n{}\n{:?}",
        script.join("\n"),
        level.script.inputs
    )
}

#[track_caller]
fn assert_same_document(got: &Document, wanted: &Document, context: &str) {
    assert_eq!(differences(&got.stage(), &wanted.stage()), [], "{context}");
    let [got, wanted] = [got, wanted].map(described);
    for lines in got.lines().zip(wanted.lines()) {
        assert_eq!(lines.0, lines.1, "{context}");
    }
    assert_eq!(got, wanted, "{context}");
}

fn do_something(lab: &mut Lab, random: &mut RandomActions) {
    match random.below(20) {
        0 | 1 => lab.play(random.below(20), random.keys(&lab.world)),
        2 => lab.seek(random.below(lab.timeline().end() + 1)),
        3 => lab.with(Timeline::undo),
        4 => lab.with(Timeline::redo),
        5 => lab.restart(),
        6 => _ = lab.with(Timeline::keep),
        7 => {
            let title = Presentation::Title(format!("\"{}\"\n", random.below(9)).into());
            lab.with(|timeline, world| timeline.present(world, title));
        }
        8 => {
            let size = Vec2::new(40.0 * (9 + random.below(4)) as f32, 240.0);
            let mut edits = vec![Rebuild::Size(size), Rebuild::Start(size / 2.0)];
            if lab.timeline().document().level.report.is_some() {
                let role =
                    [Role::Exit, Role::Pickup, Role::Enemy, Role::Start][random.below(4) as usize];
                let name = ["Lever", "Gem", "Hero"][random.below(3) as usize];

                edits.push(Rebuild::Role(name.into(), role));
                let view = [PointOfView::Side, PointOfView::Top][random.below(2) as usize];
                edits.push(Rebuild::PointOfView(view));
                edits.push(Rebuild::Ending(Ending::ALL[random.below(4) as usize].0));
                edits.push(Rebuild::Confirm(lab.timeline().document().guesses()));
            } else {
                edits.push(Rebuild::Unpack);
            }
            let names: Vec<&str> = lab.timeline().scene().levels().chain([""]).collect();
            let level = names[random.below(names.len() as u32) as usize].to_owned();
            let level_edits = [
                LevelEdit::Open(level.clone()),
                LevelEdit::Open(level),
                LevelEdit::Add,
                LevelEdit::Remove,
            ];
            edits.push(Rebuild::TileSize(
                [16.0, 20.0, 40.0][random.below(3) as usize],
            ));
            if random.below(3) == 0 {
                let edit = &level_edits[random.below(4) as usize];
                _ = lab.with(|timeline, world| timeline.edit_levels(world, edit));
            } else {
                let edit = &edits[random.below(edits.len() as u32) as usize];
                _ = lab.with(|timeline, world| timeline.rebuild(world, edit));
            }
        }
        _ => {
            let when = [When::Now, When::Now, When::FromStart][random.below(3) as usize];
            if let Some(action) = random.action(&lab.world) {
                _ = lab.perform(action, when);
            }
        }
    }
}

#[test]
fn after_any_mix_of_edits_play_and_saves_the_file_is_the_document_and_undo_gives_the_first_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    let project = SceneFile::load("tests/fixtures/level.ldtk").unwrap();
    let project = project.save(&path).unwrap().text;
    for seed in 0..125 {
        let original = match seed % 7 {
            0 | 1 => SCRIPTED.to_owned(),
            2 => project.clone(),
            _ => scene_for(seed),
        };
        let original = format!(
            "tick_rate = {}\n{original}",
            [30, 60, 240, 60][seed as usize % 4]
        );
        std::fs::write(&path, &original).unwrap();
        let mut lab = Lab::new("");
        Timeline::open(&mut lab.world, SceneFile::load(&path).unwrap());
        let authors_keys = lab.timeline().document().level.script.inputs.clone();
        let mut opened = original;
        let mut random = RandomActions::new(seed);
        for round in 0..4 {
            (0..25).for_each(|_| do_something(&mut lab, &mut random));
            let context = format!("seed {seed}, round {round}\n{}", lab.text());
            lab.timeline()
                .scene()
                .save(&path)
                .unwrap_or_else(|error| panic!("{error}, {context}"));
            let reopened = SceneFile::load(&path).unwrap();
            assert_same_document(
                &reopened.document,
                &lab.timeline().next_start().document,
                &context,
            );
            assert!(reopened.recording.is_none(), "{context}");
            assert_eq!(
                reopened.document.level.script.inputs, authors_keys,
                "{context}"
            );

            // Every other seed goes on from the saved file, and the rest from the first.
            if seed % 2 == 0 && round == 1 {
                opened = std::fs::read_to_string(&path).unwrap();
                Timeline::open(&mut lab.world, reopened);
            }
        }

        let edited = lab.text();
        let mut steps = 0;
        while lab.timeline().undo_labels()[0].is_some() {
            lab.with(Timeline::undo);
            steps += 1;
        }
        lab.timeline().scene().save(&path).unwrap();
        assert_eq!(
            std::fs::read_to_string(&path).unwrap(),
            opened,
            "seed {seed}"
        );
        (0..steps).for_each(|_| lab.with(Timeline::redo));
        assert_eq!(lab.text(), edited, "seed {seed}");
    }
}

#[test]
fn a_recording_of_any_such_mix_replays_it_and_gives_back_the_document_that_it_began_from() {
    for seed in 0..60 {
        let mut lab = Lab::new(SCRIPTED);
        let mut random = RandomActions::new(seed);
        (0..50).for_each(|_| do_something(&mut lab, &mut random));
        // Every other seed goes on from the recording, as the designer who is handed it would.
        if seed % 2 == 0 {
            let handed_back = lab.recording();
            Timeline::open(&mut lab.world, handed_back);
            (0..25).for_each(|_| do_something(&mut lab, &mut random));
            assert_same_document(
                &lab.reopened().document,
                &lab.timeline().next_start().document,
                &lab.text(),
            );
        }
        let recording = lab.recording();
        let context = format!("seed {seed}\n{}", recording.text().unwrap());
        let mut replay = Simulation::new(&recording.setup());
        (0..lab.timeline().end()).for_each(|_| replay.step());
        lab.seek(lab.timeline().end());
        assert_same_state(&replay.world, &lab.world, &context);

        let scene = recording.without_recording().checked_text().unwrap().text;
        assert!(
            !scene.contains("[recording]") && !scene.contains("[[input]]"),
            "{context}"
        );
    }
}

#[test]
fn a_run_that_is_handed_back_gives_a_scene_with_its_own_script_and_none_of_the_players_doings() {
    let level = format!("{LONE_PLAYER}\n[[edit]]\ntick = 20\nset = 'kind.player.drag'\nto = 1\n");
    let mut player = Lab::new(&level);
    player.play(10, forward());
    player
        .perform(set(PLAYER, "radius", 20.0), When::Now)
        .unwrap();
    player.play(30, forward());

    let mut designer = Lab::new(&player.recording().text().unwrap());
    designer.seek(40);
    assert_eq!(designer.hash(), player.hash());
    designer
        .perform(set(PLAYER, "control.speed", 50.0), When::FromStart)
        .unwrap();
    let expected = level
        .replace("speed = 100", "speed = 50")
        .replace("\n[[edit]]", "\nformat = 1\n[[edit]]");
    assert_eq!(designer.text(), expected);

    assert_eq!(designer.timeline().run_only_changes(&designer.world), 1);
    designer.with(Timeline::keep).unwrap();
    assert!(designer.text().contains("radius = 20"));
}

#[test]
fn a_stored_recording_tells_the_scenes_timed_actions_from_the_runs() {
    let mut lab = Lab::new(include_str!(
        "../../../tests/fixtures/format-1-handed-back.toml"
    ));
    lab.seek(40);
    assert_eq!(lab.player_x(), 150.0);
    let scene = lab.text();
    assert!(scene.ends_with("speed\"\nto = 50\n"), "{scene}");
}

fn open_level(lab: &mut Lab, name: &str) -> Vec<String> {
    let edit = LevelEdit::Open(name.to_owned());
    lab.with(|timeline, world| timeline.edit_levels(world, &edit))
        .unwrap()
}

#[test]
fn another_level_of_a_project_keeps_the_tuning_and_the_legend() {
    let project = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/level.ldtk");
    let mut lab = Lab::new("");
    Timeline::open(&mut lab.world, SceneFile::load(project).unwrap());
    let rebuild = |lab: &mut Lab, edit: Rebuild| {
        lab.with(|timeline, world| timeline.rebuild(world, &edit))
            .unwrap()
    };
    rebuild(&mut lab, Rebuild::Role("Lever".into(), Role::Exit));
    lab.perform(set(PLAYER, "control.speed", 77.0), When::Now)
        .unwrap();
    let cave = lab.hash();

    open_level(&mut lab, "Sky");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    lab.timeline().scene().save(&path).unwrap();
    let saved = SceneFile::load(&path).unwrap().document;
    assert_eq!(saved.level.arena.size, Vec2::new(32.0, 16.0));
    assert_eq!(
        saved.stage().value(address(PLAYER, "control.speed")),
        Some(Value::Number(77.0))
    );
    assert_eq!(saved.legend["Lever"].meaning, Meaning::Zone("exit".into()));

    open_level(&mut lab, "Cave");
    assert_eq!(lab.hash(), cave);
    assert!(lab.stage().can_be_won());
}

#[test]
fn a_scene_whose_map_has_been_deleted_can_be_saved_but_not_shared() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("level.txt");
    std::fs::write(&map, "....\n.N.#\n####").unwrap();
    let scene = SceneFile::load(&map).unwrap();
    std::fs::remove_file(map).unwrap();
    assert!(scene.checked_text().is_err());
    let saved = scene.save(&folder.path().join("game.toml")).unwrap();
    assert!(saved.text.contains("[kind.player]"));
}

#[test]
fn walls_that_are_painted_stay_with_their_level() {
    let mut lab = Lab::new("");
    Timeline::open(
        &mut lab.world,
        SceneFile::load("tests/fixtures/level.ldtk").unwrap(),
    );
    let paint = Action::Paint {
        cells: vec![UVec2::new(6, 3)],
        wall: true,
    };
    lab.perform(paint, When::Now).unwrap();
    let is_painted = |lab: &Lab| lab.stage().arena.is_wall(IVec2::new(6, 3));
    assert_eq!(open_level(&mut lab, "Sky"), [""; 0]);
    assert!(!is_painted(&lab));
    open_level(&mut lab, "Cave");
    assert!(is_painted(&lab));
}

#[test]
fn coins_that_are_placed_in_the_middle_of_a_run_are_there_when_a_way_is_watched() {
    let mut lab = Lab::new(&format!("kind.coin = {{}}\n{LONE_PLAYER}"));
    lab.play(30, forward());
    for x in [300.0, 400.0] {
        let coin = Spawn::new(KindId(0), 1, Place::At(Vec2::new(x, 50.0)));
        lab.perform(Action::Spawn(coin), When::Now).unwrap();
    }
    let before = lab.text();
    assert_eq!(lab.timeline().next_start().setup().log.next_id(), 3);
    lab.with(|timeline, world| timeline.watch(world, vec![(0, forward())], 60));
    assert_eq!(body::count(&lab.world), 3);
    lab.seek(60);
    assert_eq!((lab.player_x(), lab.text()), (200.0, before));
}

#[test]
fn playing_past_a_timed_wall_changes_nothing_that_save_writes() {
    let level = format!("{LONE_PLAYER}\n[[wall]]\ntick = 9\nrect = [0, 0, 9, 9]\n");
    let mut lab = Lab::new(&level);
    lab.perform(set(PLAYER, "control.speed", 50.0), When::Now)
        .unwrap();
    lab.play(30, forward());
    assert_eq!(lab.text(), level.replace("speed = 100", "speed = 50"));
}

#[test]
fn the_path_that_was_played_outlasts_retunes_undo_and_redo_until_it_is_steered_over() {
    let played_x = |lab: &Lab, tick: u32| {
        let played = lab.timeline().as_played(tick)?;
        let mut tracing = lab
            .timeline()
            .preview_as_played(played, tick, tick)
            .trace(vec![0]);
        Some(
            tracing.advance(|| true).unwrap().of[&0].samples[0]
                .position
                .x
                .round(),
        )
    };
    let mut lab = Lab::new(LONE_PLAYER);
    lab.play(120, forward());
    lab.seek(60);
    assert_eq!(played_x(&lab, 90), None);
    for (speed, when) in [
        (300.0, When::Now),
        (20.0, When::FromStart),
        (200.0, When::Now),
    ] {
        lab.perform(set(PLAYER, "control.speed", speed), when)
            .unwrap();
        lab.with(Timeline::undo);
        assert_eq!(played_x(&lab, 90), Some(250.0));
        lab.with(Timeline::redo);
        assert_eq!(played_x(&lab, 90), Some(250.0));
    }

    // From tick 60 on it is played anew, with the last tuning: 120 px, and then back at 200 px/s.
    lab.play(30, Controls::holding([ControlKey::Back]));
    assert_eq!(played_x(&lab, 90), None);
    lab.perform(set(PLAYER, "control.speed", 1.0), When::FromStart)
        .unwrap();
    assert_eq!(
        [30, 90].map(|tick| played_x(&lab, tick)),
        [Some(150.0), Some(20.0)]
    );
}

#[test]
fn a_lessons_conditions_outlast_a_restart_and_are_never_saved() {
    let speed = |lab: &Lab| {
        let player = body::find(&lab.world, 0).unwrap();
        lab.world.get::<Velocity>(player).unwrap().0.x.round()
    };
    let mut lab = Lab::new(LONE_PLAYER);
    let slower = set(PLAYER, "control.speed", 30.0);
    lab.with(|timeline, world| timeline.set_condition(world, slower, 99))
        .unwrap();
    lab.with(|timeline, world| timeline.restart_at_rate(world, 30.0));
    lab.restart();
    lab.play(30, forward());
    assert_eq!((lab.player_x(), lab.text().as_str()), (130.0, LONE_PLAYER));
    assert_eq!(lab.recording().tick_rate(), 30.0);

    lab.perform(set(PLAYER, "control.speed", 70.0), When::Now)
        .unwrap();
    lab.restart();
    lab.play(1, forward());
    assert_eq!(speed(&lab), 70.0);
}

#[test]
fn the_undo_stack_is_bounded_and_its_bottom_is_still_the_file() {
    let mut lab = Lab::new(LONE_PLAYER);
    for step in 0..2 * MOST_STEPS {
        lab.perform(set(PLAYER, "drag", step as f32 / 100.0), When::Now)
            .unwrap();
    }
    let edited = lab.text();
    (0..MOST_STEPS).for_each(|_| lab.with(Timeline::undo));
    assert_eq!(
        (lab.text().as_str(), lab.timeline().undo_labels()[0]),
        (LONE_PLAYER, None)
    );
    (0..MOST_STEPS).for_each(|_| lab.with(Timeline::redo));
    assert_eq!(lab.text(), edited);
}

#[test]
fn an_autosave_whose_spawn_has_no_room_opens_with_a_warning() {
    let text = format!("{LONE_PLAYER}\nwall = [{{ rect = [0, 0, 300, 300] }}]");
    assert!(SceneFile::parse(&text).is_err());
    let options = ReadOptions {
        makes_room: true,
        ..default()
    };
    let scene = crate::scene::read::scene(&text, default(), &options).unwrap();
    assert!(scene.warnings[0].contains("goes anywhere free"));
    assert_eq!(body::count(&Simulation::new(&scene.setup()).world), 1);
}
