//! Patrols, sight, and ways round walls.

use bevy::prelude::*;
use wanderlab::Position;
use wanderlab::behaviours::{Patrol, Shape};

use crate::support::{Body, Folder, Game, assert_near, at_rate, map, others, scene, wall};

fn seeker(target: &str, more: &str) -> String {
    format!("seek = {{ target = {target}, speed = 200, around_walls = true, {more} }}\n")
}

/// How far it has gone by the time that it is on `goal`.
#[track_caller]
fn length_of_way(text: &str, goal: [f32; 2]) -> f32 {
    let mut game = Game::new(text);
    let path: Vec<Body> = [game.body()].into_iter().chain(game.path(900)).collect();
    path[900].assert_at(goal[0], goal[1], 0.01);
    path.windows(2)
        .map(|step| step[0].at.distance(step[1].at))
        .sum()
}

#[test]
fn the_way_round_a_cup_is_within_a_tenth_of_the_shortest_among_cells_polygons_and_lines() {
    let air = ".".repeat(15);
    let side = ".........#.....";
    let cells = map(&[
        &air,
        &air,
        "....######.....",
        side,
        side,
        side,
        side,
        side,
        "....######.....",
        &air,
        &air,
    ]);
    let polygon = "polygon = [[128, 64], [320, 64], [320, 288], [128, 288], [128, 256], [288, 256], [288, 96], [128, 96]]";
    let line = "line = [[128, 96], [128, 64], [320, 64], [320, 288], [128, 288], [128, 256]]";
    for (arena, walls) in [
        (cells.as_str(), String::new()),
        ("", wall(polygon)),
        ("", wall(line)),
    ] {
        for kind in ["", "box = [14, 14]", "radius = 3"] {
            for more in ["", "accel = 900"] {
                let length = length_of_way(
                    &(scene(
                        arena,
                        &(seeker("[400, 176]", more) + kind),
                        "at = [240, 176]",
                    ) + &walls),
                    [400.0, 176.0],
                );
                // A point would need 499 px, and a circle of radius 8 needs 530.
                assert!(
                    (499.0..if more.is_empty() { 583.0 } else { 640.0 }).contains(&length),
                    "{length} {kind} {more} {walls}"
                );
            }
        }
    }
}

#[test]
fn a_body_takes_a_gap_that_it_just_fits_and_goes_round_one_that_it_does_not() {
    for slant in [0, 37, 90] {
        let bank = |low: i32, high: i32| {
            wall(&format!(
                "polygon = [[300, {low}], [360, {}], [360, {}], [300, {high}]]",
                low + slant,
                high + slant
            ))
        };
        let across = 60.0 / Vec2::new(60.0, slant as f32).length();
        let level = |radius: f32| {
            scene(
                "",
                &(seeker("[500, 100]", "") + &format!("radius = {radius}")),
                "at = [200, 100]",
            ) + &bank(-100, 171)
                + &bank(211, 550)
        };
        assert!(
            length_of_way(&level(20.0 * across - 0.5), [500.0, 100.0]) < 560.0,
            "{slant}"
        );
        assert!(
            length_of_way(&level(20.0 * across + 0.5), [500.0, 100.0]) > 1000.0,
            "{slant}"
        );
    }
    let rows = [
        "..........",
        "..........",
        "....#.....",
        "....#.....",
        "..........",
        "....#.....",
    ];
    let among_cells = |radius: u32| {
        length_of_way(
            &scene(
                &map(&rows),
                &(seeker("[250, 48]", "") + &format!("radius = {radius}")),
                "at = [50, 30]",
            ),
            [250.0, 48.0],
        )
    };
    assert!(among_cells(16) < 220.0 && among_cells(17) > 300.0);
}

#[test]
fn a_seeker_goes_for_the_target_that_is_the_shortest_way_off_and_notices_a_new_wall() {
    let text = scene("", &seeker("'b'", ""), "at = [100, 100]")
        + &others("b", "radius = 1", &[[130, 100], [113, 400]])
        + &wall("line = [[115, 0], [115, 650]]");
    Game::new(&text)
        .step(200)
        .body()
        .assert_at(107.0, 400.0, 0.5);
    let door = wall("rect = [300, 0, 320, 500]") + "tick = 30";
    assert!(
        length_of_way(
            &(scene("", &seeker("[500, 100]", ""), "at = [100, 100]") + &door),
            [500.0, 100.0]
        ) > 900.0
    );
}

#[test]
fn a_guard_goes_to_the_last_place_seen_gives_up_and_finds_its_way_back() {
    let guard = seeker("'thief'", "sight = 300, give_up = 2")
        + "patrol = { route = [[100, 100]], speed = 100 }";
    let vanishing =
        others("thief", "", &[[300, 100]]) + "[[move]]\ntick = 10\nbody = 1\nat = [400, 100]\n";
    let walls =
        wall("rect = [340, 0, 350, 400]") + &wall("rect = [200, 0, 210, 200]") + "tick = 100";
    let path = Game::new(&(scene("", &guard, "at = [100, 100]") + &vanishing + &walls)).path(400);
    path[70].assert_at(300.0, 100.0, 0.01);
    assert_eq!(
        path.iter()
            .rposition(|body| body.at.distance(path[70].at) < 0.01),
        Some(129)
    );
    path[399].assert_at(100.0, 100.0, 0.01);
}

#[test]
fn sight_passes_a_one_way_ledge_but_no_wall_platform_or_corner_and_picks_one_that_is_seen() {
    let moved = |arena: &str, thieves: &[[i32; 2]], walls: &str| {
        let text = scene(
            arena,
            "seek = { target = 'thief', sight = 200 }",
            "at = [16, 16]",
        ) + &others("thief", "", thieves)
            + walls;
        Game::new(&text)
            .step(1)
            .body()
            .velocity
            .normalize_or_zero()
            .round()
    };
    assert_eq!(
        moved(
            "",
            &[[16, 216]],
            &wall("line = [[0, 90], [90, 90]]\none_way = true")
        ),
        Vec2::Y
    );
    assert_eq!(moved("", &[[16, 217]], ""), Vec2::ZERO);
    assert_eq!(
        moved(
            "",
            &[[16, 200]],
            &wall("rect = [0, 90, 90, 99]\npath = [[0, 0], [99, 0]]")
        ),
        Vec2::ZERO
    );
    assert_eq!(moved(&map(&["#.", ".#"]), &[[48, 48]], ""), Vec2::ZERO);
    assert_eq!(
        moved(
            "",
            &[[16, 100], [200, 16]],
            &wall("line = [[0, 50], [90, 50]]")
        ),
        Vec2::X
    );
}

#[test]
fn a_guard_that_wanders_does_so_only_while_it_is_not_chasing() {
    let guard = "seek = { target = 'thief', speed = 150, sight = 2000, give_up = 0 }\nwander = { speed = 30 }";
    let text = scene("", guard, "at = [100, 300]")
        + &others("thief", "", &[[900, 300]])
        + "[[remove]]\ntick = 60\nbody = 1";
    let path = Game::new(&text).path(120);
    path[59].assert_at(250.0, 300.0, 0.01);
    assert_near(path[119].velocity.length(), 30.0, 0.01);
}

#[test]
fn a_lap_takes_its_length_over_the_speed_at_any_tick_rate_and_a_walker_patrols_its_floor() {
    let guard =
        "patrol = { route = [[100, 100], [301, 100], [301, 199], [100, 199]], speed = 100 }";
    for tick_rate in [60, 144] {
        at_rate(tick_rate, &scene("", guard, "at = [100, 100]"))
            .step(31 * tick_rate)
            .body()
            .assert_at(200.0, 100.0, 6.0);
    }
    let path = Game::new(&scene(
        "",
        "gravity = 900\npatrol = { route = [[300, 90], [100, 0]], speed = 100 }",
        "at = [100, 8]",
    ))
    .path(180);
    path[179].assert_at(200.0, 8.0, 0.1);
}

#[test]
fn a_game_gives_its_own_body_a_patrol_which_comes_as_near_a_wall_as_it_can() {
    let mut game = Game::without_actions(&wall("rect = [200, 0, 300, 300]"));
    game.spawn((
        Position(Vec2::splat(100.0)),
        Shape::circle(10.0),
        Patrol::new([Vec2::new(198.0, 100.0), Vec2::splat(100.0)], 90.0),
    ));
    game.step(90).body().assert_at(145.0, 100.0, 0.1);
}

#[test]
fn a_crowd_in_a_maze_is_the_same_on_any_threads() {
    let rows: Vec<String> = (0..21)
        .map(|row| {
            (0..21)
                .map(|column| {
                    if row % 4 == 2 && column != (row * 7) % 21 {
                        '#'
                    } else {
                        '.'
                    }
                })
                .collect()
        })
        .collect();
    let arena = map(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let folder = Folder::with_scene(
        &(scene(&arena, &seeker("'b'", ""), "count = 5000")
            + &others("b", "wander = {}", &[[16, 16], [600, 650]])),
    );
    let [one, two] = [1, 2]
        .map(|threads| folder.json(&format!("run scene.toml --ticks 90 --threads {threads}")));
    assert_eq!(one, two);
}

#[test]
fn heist_is_won_unseen_by_keys_that_need_its_cones_and_its_waits() {
    let folder = Folder::with_fixtures();
    let scene = include_str!("../../../assets/scenes/heist.toml").to_owned();
    folder.write("played.toml", scene + &folder.read("heist-win.toml"));
    let played = |change: &str| {
        folder.json(&format!(
            "run played.toml --ticks 3200 --set kind.guard.{change}"
        ))
    };
    // If any guard had given chase, its speed would have changed the run.
    let [slow, fast] = ["seek.speed=1", "seek.speed=3000"].map(played);
    assert!(slow["goal"] == "won" && slow["hash"] == fast["hash"]);
    for change in ["seek.cone=none", "patrol.wait=0"] {
        assert_eq!(played(change)["goal"], "lost", "{change}");
    }
}
