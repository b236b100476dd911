//! What is arranged in the window is the scene.

use super::*;
use crate::scene::document::edits::{Presentation, Rebuild};
use crate::scene::document::settings::Label;
use crate::sim::motion::Velocity;
use crate::sim::replay::{Element, ElementId, ElementType};
use crate::sim::rules::goal::Goal;
use crate::sim::terrain::Wall;
use crate::sim::terrain::outline::Outline;

const LEVEL: &str = "[kind.player]
control = {}
[kind.guard]
[kind.ball]
[[spawn]]
kind = 'player'
at = [100, 100] # the door
[[spawn]]
kind = 'guard'
at = [300, 100]
[[spawn]]
kind = 'ball'
at = [500, 100]
velocity = [9, 9]
";

fn moved(body: u32, x: f32, y: f32) -> Action {
    Action::Move {
        body,
        at: Some(Vec2::new(x, y)),
        velocity: None,
        heading: None,
    }
}

/// Each body's kind, place and velocity, whatever its id.
fn seen(world: &World) -> Vec<String> {
    let Some(mut bodies) = world.try_query::<(&Kind, &Position, &Velocity)>() else {
        return Vec::new();
    };
    let mut seen: Vec<_> = bodies
        .iter(world)
        .map(|(kind, at, velocity)| format!("{} {:.2} {:.2}", kind.name(), at.0, velocity.0))
        .collect();
    seen.sort();
    seen
}

#[test]
fn a_move_a_deletion_and_a_launch_at_tick_0_are_saved_in_the_spawns_themselves() {
    let mut lab = Lab::new(LEVEL);
    let launch = Action::Move {
        body: 2,
        at: None,
        velocity: Some(Heading(50.0).direction() * 400.0),
        heading: Some(50.0),
    };
    for action in [
        moved(0, 120.0, 80.0),
        Action::Remove(Owner::Body(1)),
        launch,
    ] {
        lab.perform(action, When::Now).unwrap();
    }
    let expected = LEVEL
        .replace("100, 100", "120, 80")
        .replace("[[spawn]]\nkind = 'guard'\nat = [300, 100]\n", "")
        .replace("velocity = [9, 9]", "speed = 400\nheading = 50");
    assert_eq!(
        (lab.text(), lab.timeline().run_only_changes(&lab.world)),
        (expected, 0)
    );
}

#[test]
fn however_bodies_are_arranged_at_tick_0_a_restart_and_the_saved_file_begin_just_so() {
    for seed in 0..60 {
        let mut lab = Lab::new([RULES, LEVEL][seed as usize % 2]);
        let mut random = RandomActions::new(seed);
        for _ in 0..3 {
            for _ in 0..40 {
                let is_layout = |action: &Action| {
                    matches!(
                        action,
                        Action::Spawn(_)
                            | Action::Clear(_)
                            | Action::Move { .. }
                            | Action::Remove(Owner::Body(_))
                    )
                };
                if let Some(action) = random.action(&lab.world).filter(is_layout) {
                    _ = lab.perform(action, When::Now);
                }
            }
            let arranged = seen(&lab.world);
            let text = lab.text();
            assert_eq!(
                seen(&Simulation::new(&SceneFile::parse(&text).unwrap().setup()).world),
                arranged,
                "seed {seed}\n{text}"
            );
            lab.play(5, forward());
            lab.restart();
            assert_eq!(seen(&lab.world), arranged, "seed {seed}\n{text}");
        }
    }
}

#[test]
fn a_later_move_belongs_to_its_run_until_it_is_kept_and_keeping_can_be_undone() {
    let mut lab = Lab::new(LEVEL);
    for x in [310.0, 320.0] {
        lab.play(5, Controls::default());
        lab.perform(moved(1, x, 50.0), When::Now).unwrap();
    }
    let state = |lab: &Lab| (lab.timeline().run_only_changes(&lab.world), lab.text());
    assert_eq!(state(&lab), (1, LEVEL.to_owned()));
    lab.with(Timeline::keep).unwrap();
    assert_eq!(state(&lab), (0, LEVEL.replace("300, 100", "320, 50")));
    lab.with(Timeline::undo);
    assert_eq!(state(&lab), (1, LEVEL.to_owned()));
}

#[test]
fn deleting_a_wall_drops_its_edits_and_leaves_the_others_their_ids() {
    let wall = |x: u32| format!("[[wall]]\nrect = [{x}, 0, {}, 9]\n", x + 9);
    let edit = |id: u32| format!("[[edit]]\ntick = 5\nset = 'wall.{id}.grip'\nto = 2\n");
    let mut lab = Lab::new(&[wall(10), wall(20), edit(0), edit(1)].concat());
    lab.perform(
        Action::RemoveElement(ElementId(ElementType::Wall, 0)),
        When::Now,
    )
    .unwrap();
    let new = Element::Wall(Wall {
        outline: Outline::rect(Rect::new(1.0, 2.0, 3.0, 4.0)),
        ..default()
    });
    lab.perform(
        Action::AddElement(
            lab.log().free_element_id(lab.stage(), ElementType::Wall),
            Box::new(new),
        ),
        When::Now,
    )
    .unwrap();
    assert_eq!(
        lab.text(),
        wall(20) + "id = 1\n" + &edit(1) + "\n[[wall]]\nrect = [1, 2, 3, 4]\nid = 2\n"
    );
}

#[test]
fn the_size_start_goal_and_words_are_saved_and_each_is_one_step_of_undo() {
    let mut lab = Lab::new(MOVES);
    let goal = Goal {
        gather: "player".into(),
        into: Rect::new(1.0, 2.0, 3.0, 4.0),
        ..default()
    };
    let shapes = lab.world.resource::<Stage>().arena.shapes.count();
    for edit in [
        Rebuild::Size(Vec2::new(480.0, 280.0)),
        Rebuild::Start(Vec2::new(220.0, 250.0)),
        Rebuild::Goal(Some(goal.clone())),
        Rebuild::Unpack,
    ] {
        lab.with(|timeline, world| timeline.rebuild(world, &edit))
            .unwrap();
    }
    lab.play(9, Controls::default());
    let labels = vec![Label {
        at: Vec2::ONE,
        text: "\"a\" = 1\n[b]".to_owned(),
    }];
    for edit in [
        Presentation::Title("Mine".into()),
        Presentation::Labels(labels.clone()),
        Presentation::Wait(true),
    ] {
        lab.with(|timeline, world| timeline.present(world, edit));
    }
    assert_eq!(lab.timeline().now(&lab.world), 9);

    let saved = lab.reopened();
    let stage = &saved.document.stage();
    let arena = &saved.document.level.arena;
    assert_eq!(
        (arena.size, stage.start(), &stage.goal),
        (
            Vec2::new(480.0, 280.0),
            Some(Vec2::new(220.0, 250.0)),
            &Some(goal)
        )
    );
    assert_eq!(
        (
            arena.shapes.count(),
            arena.shapes.unnumbered().len(),
            stage.walls().count()
        ),
        // The ground goes on under the two new columns.
        (shapes, 0, 11)
    );
    assert_eq!(
        (
            saved.title(),
            &saved.document.view.labels,
            saved.document.view.wait
        ),
        ("Mine".to_owned(), &labels, true)
    );
    assert!(
        (lab.player_x() - 220.0).abs() < 15.0,
        "three solid players share the start"
    );

    (0..7).for_each(|_| lab.with(Timeline::undo));
    assert_eq!(
        (lab.text().as_str(), lab.timeline().undo_labels()[0]),
        (MOVES, None)
    );
}

#[test]
fn an_arena_too_small_for_its_bodies_is_refused_and_nothing_changes() {
    let mut lab = Lab::new(LEVEL);
    let refusal = lab
        .with(|timeline, world| timeline.rebuild(world, &Rebuild::Size(Vec2::splat(200.0))))
        .unwrap_err();
    assert!(
        refusal.to_string().contains("move the spawn inside"),
        "{refusal}"
    );
    assert_eq!(lab.text(), LEVEL);
}

#[test]
fn a_spawn_that_passes_a_budget_part_of_the_way_through_is_taken_back_whole() {
    let heap = "[[wall]]\nline = [[600, 200], [700, 300]]\n".repeat(2_000);
    let mut lab = Lab::new(&format!("{LEVEL}{heap}"));
    lab.play(3, forward());
    let before = lab.hash();
    let beside_the_heap = Place::At(Vec2::new(620.0, 280.0));
    let refusal = lab.perform(
        Action::Spawn(Spawn::new(KindId(2), 100_000, beside_the_heap)),
        When::Now,
    );
    assert!(refusal.unwrap_err().to_string().contains("limit"));
    assert_eq!(
        (lab.hash(), lab.timeline().undo_labels()),
        (before, [None, None])
    );
}
