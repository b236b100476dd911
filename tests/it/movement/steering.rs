//! Keys, seeking, wandering and animation.

use bevy::prelude::*;

use crate::support::{Game, OPEN, assert_near, hold, map, scene};

fn driven(control: &str, input: &str) -> Game {
    Game::new(&scene(
        OPEN,
        &format!("control = {{ {control} }}"),
        &format!("at = [0, 0]\nheading = 90{input}"),
    ))
}

#[test]
fn two_directions_together_are_no_faster_and_opposite_ones_cancel() {
    for (scheme, keys) in [
        ("tank", ["forward", "strafe-left"]),
        ("eight-way", ["forward", "left"]),
    ] {
        driven(&format!("scheme = '{scheme}'"), &hold(&keys, 0, 60))
            .step(70)
            .body()
            .assert_at(-141.421, 141.421, 0.01);
    }
    let still = driven(
        "scheme = 'tank'",
        &hold(&["forward", "back", "left", "right"], 0, 60),
    )
    .step(30)
    .body();
    assert_eq!((still.at, still.heading), (Vec2::ZERO, 90.0));
}

#[test]
fn accel_and_brake_follow_v_squared_over_two_a() {
    for scheme in ["tank", "eight-way", "thrust"] {
        let mut game = driven(
            &format!("scheme = '{scheme}', accel = 400, brake = 1000"),
            &hold(&["forward"], 0, 60),
        );
        game.step(60).body().assert_at(0.0, 150.0, 0.01);
        let stopped = game.step(60).body();
        stopped.assert_at(0.0, 170.0, 0.01);
        assert_eq!(stopped.velocity, Vec2::ZERO);
    }
}

#[test]
fn a_seeker_with_inertia_never_overshoots() {
    let path = Game::new(&scene(
        "",
        "seek = { target = [600, 100], speed = 300, accel = 500 }",
        "at = [100, 100]",
    ))
    .path(300);
    assert!(path.iter().all(|body| body.at.x <= 600.01));
    path[299].assert_at(600.0, 100.0, 0.01);
    assert_eq!(path[299].velocity, Vec2::ZERO);
}

#[test]
fn two_that_seek_each_other_stop_in_the_middle_without_crossing() {
    for more in ["", ", accel = 500"] {
        let pair = "at = [100, 100]\n[[spawn]]\nkind = 'a'\nat = [307, 100]";
        let path = Game::new(&scene(
            "",
            &format!("seek = {{ target = 'a'{more} }}"),
            pair,
        ))
        .path(180);
        assert!(path.iter().all(|body| body.at.x < 203.51), "{more}");
        path[179].assert_at(203.5, 100.0, 0.01);
        assert_eq!(path[179].velocity, Vec2::ZERO, "{more}");
    }
}

#[test]
fn a_seeker_goes_for_the_nearest_of_a_kind() {
    let others = "at = [100, 100]\n[kind.b]\n[[spawn]]\nkind = 'b'\nat = [400, 100]\n[[spawn]]\nkind = 'b'\nat = [100, 200]";
    Game::new(&scene("", "seek = { target = 'b' }", others))
        .step(120)
        .body()
        .assert_at(100.0, 200.0, 0.01);
}

const JUMPER: &str = "box = [16, 16]\ngravity = 1800\ncontrol = { scheme = 'platformer', jump_height = 80, coyote = 0.1, buffer = 0.1 }";

fn jumps(arena: &str, spawn: &str, press_at: u32) -> bool {
    let text = scene(
        arena,
        JUMPER,
        &format!("{spawn}{}", hold(&["jump"], press_at, 99)),
    );
    Game::new(&text)
        .path(60)
        .iter()
        .any(|body| body.velocity.y > 400.0)
}

#[test]
fn a_jump_works_for_a_moment_after_a_ledge_and_before_a_landing() {
    let ledge = map(&[
        "........", "........", "........", "#.......", "........", "........", "........",
        "........", "........", "........",
    ]);
    // It runs off the ledge at tick 6.
    let running = format!("at = [20, 232]{}", hold(&["right"], 0, 20));
    assert_eq!(
        [10, 15].map(|tick| jumps(&ledge, &running, tick)),
        [true, false]
    );
    // It lands at tick 20.
    assert_eq!(
        [10, 16].map(|tick| jumps("", "at = [100, 108]", tick)),
        [false, true]
    );
}

#[test]
fn a_held_jump_peaks_at_its_height_with_any_drag() {
    for drag in [0.0, 0.001, 1.0, 20.0] {
        let text = scene(
            "",
            &format!("drag = {drag}\n{JUMPER}"),
            &format!("at = [100, 8]{}", hold(&["jump"], 0, 99)),
        );
        assert_near(
            Game::new(&text)
                .path(40)
                .iter()
                .map(|body| body.at.y)
                .fold(0.0, f32::max),
            88.0,
            0.1,
        );
    }
}

#[test]
fn a_wanderer_that_fills_its_corridor_finds_its_way_round_corners() {
    let ring = map(&["....", ".##.", "...."]);
    for (shape, start, heading) in [
        ("box = [32, 32]", "[16, 16]", 45),
        ("box = [32, 32]", "[112, 80]", 200),
        ("box = [32, 32]", "[60, 16]", 100),
        ("radius = 16", "[16, 50]", 10),
    ] {
        let kind = format!("{shape}\nwander = {{ interval = 100 }}");
        let path = Game::new(&scene(
            &ring,
            &kind,
            &format!("at = {start}\nheading = {heading}"),
        ))
        .path(400);
        for corner in [(16.0, 16.0), (112.0, 16.0), (112.0, 80.0), (16.0, 80.0)] {
            let gets_there = path
                .iter()
                .any(|body| body.at.distance(corner.into()) < 1.0);
            assert!(gets_there, "{shape} from {start} never reaches {corner:?}");
        }
    }
}

#[test]
fn a_player_can_jump_off_a_solid_crate() {
    let spawn = format!(
        "at = [100, 50]{}[kind.b]\nbox = [40, 40]\nsolid = true\ngravity = 1800\n[[spawn]]\nkind = 'b'\nat = [100, 20]",
        hold(&["jump"], 30, 99)
    );
    let top = Game::new(&scene("", &format!("solid = true\n{JUMPER}"), &spawn))
        .path(70)
        .iter()
        .map(|body| body.at.y)
        .fold(0.0, f32::max);
    assert_near(top, 128.0, 1.0);
}

#[test]
fn wanderers_never_stay_stuck_and_cardinal_ones_keep_their_axes() {
    let maze = map(&["..#....", ".##.#..", "....#.#", "#.#....", "...#.#."]);
    for mode in ["velocity", "angle", "cardinal", "smooth"] {
        let mut game = Game::new(&scene(
            &maze,
            &format!("radius = 12\nwander = {{ mode = '{mode}' }}"),
            "count = 40",
        ));
        game.step(600);
        let mut roamed = vec![Rect::EMPTY; 40];
        for _ in 0..600 {
            for (area, body) in roamed.iter_mut().zip(game.step(1).bodies()) {
                *area = area.union_point(body.at);
                assert!(
                    mode != "cardinal" || body.velocity.abs().min_element() == 0.0,
                    "{body:?}"
                );
            }
        }
        assert!(
            roamed.iter().all(|area| area.size().length() > 7.9),
            "{mode}"
        );
    }
}

#[test]
fn a_smooth_wanderer_spreads_alike_at_any_tick_rate() {
    let spread = |rate: u32| {
        let text = scene(
            OPEN,
            "wander = { mode = 'smooth', turn_rate = 60 }",
            "count = 1000\nheading = 180",
        );
        let turns = Game::new(&format!("tick_rate = {rate}\n{text}"))
            .step(2 * rate)
            .bodies()
            .into_iter()
            .map(|body| body.heading - 180.0);
        (turns
            .inspect(|turn| assert!(turn.abs() <= 120.0))
            .map(|turn| turn * turn)
            .sum::<f32>()
            / 1000.0)
            .sqrt()
    };
    // Five legs of 0.4 s, each uniform within 24 degrees.
    [20, 240]
        .into_iter()
        .for_each(|rate| assert_near(spread(rate), 24.0 * (5.0_f32 / 3.0).sqrt(), 2.5));
}

#[test]
fn an_edit_reaches_wanderers_on_the_very_next_step() {
    let mut game = Game::new(&scene(
        OPEN,
        "wander = { interval = 100 }",
        "count = 5\n[[edit]]\ntick = 10\nset = 'kind.a.wander.speed'\nto = 25",
    ));
    game.step(10)
        .bodies()
        .iter()
        .for_each(|body| assert_near(body.velocity.length(), 60.0, 0.001));
    game.step(1)
        .bodies()
        .iter()
        .for_each(|body| assert_near(body.velocity.length(), 25.0, 0.001));
}

#[test]
fn drawings_go_by_ticks_or_by_distance_and_a_still_body_stands() {
    let frames = |sprite: &str, speed: u32| -> Vec<u32> {
        let path = Game::new(&scene(
            OPEN,
            &format!("sprite = {{ {sprite} }}"),
            &format!("speed = {speed}"),
        ))
        .path(8);
        path.iter().map(|body| body.frame.unwrap()).collect()
    };
    assert_eq!(frames("hold = 1", 60), [1, 2, 3, 4, 5, 0, 1, 2]);
    assert_eq!(
        frames("hold = 1, mode = 'once'", 60),
        [1, 2, 3, 4, 5, 5, 5, 5]
    );
    assert_eq!(
        frames("hold = 1, mode = 'ping-pong'", 60),
        [1, 2, 3, 4, 5, 4, 3, 2]
    );
    assert_eq!(frames("stride = 5.2", 120), [0, 0, 1, 1, 1, 2, 2, 3]);
    assert_eq!(frames("hold = 1", 0), [6; 8]);
}
