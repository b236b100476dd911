//! Where two features meet: one-way platforms, moving ground, ladders, stairs, guards and new
//! walls.

use bevy::prelude::*;

use crate::support::{
    Body, Game, OPEN, assert_near, at_rate, highest, hold, map, others, player, round_player, rule,
    scene, wall, zone,
};

const RATES: [u32; 3] = [30, 60, 240];
const TALL: &str = "size = [1280, 4000]";
const CRATE: &str = "box = [32, 32]\nsolid = true\ngravity = 980\n";

fn shelf(y: f32) -> String {
    wall(&format!("line = [[0, {y}], [1280, {y}]]\none_way = true"))
}

/// A wall that goes at this velocity for ten seconds.
fn moving(rect: [i32; 4], velocity: [i32; 2]) -> String {
    let speed = IVec2::from(velocity).as_vec2().length();
    wall(&format!(
        "rect = {rect:?}\npath = [[0, 0], {:?}]\nspeed = {speed}",
        velocity.map(|part| 10 * part)
    ))
}

fn both_shapes(control: &str) -> impl Iterator<Item = (u32, String)> {
    RATES
        .into_iter()
        .flat_map(move |rate| [(rate, player(control)), (rate, round_player(control))])
}

fn span(path: &[Body]) -> f32 {
    let xs = || path.iter().map(|body| body.at.x);
    xs().fold(f32::MIN, f32::max) - xs().fold(f32::MAX, f32::min)
}

#[test]
fn a_falling_body_that_is_put_down_in_a_one_way_platform_stands_on_it() {
    let flag = zone("flag", [284, 100, 316, 132]) + &zone("spikes", [400, 100, 432, 132]);
    let rules = rule("a", "flag", "checkpoint") + &rule("a", "spikes", "respawn");
    for (rate, kind) in both_shapes("") {
        let end = |spawn: &str, more: &str| {
            at_rate(rate, &(scene("", &kind, spawn) + &shelf(100.0) + more))
                .step(2 * rate)
                .body()
        };
        end("at = [300, 101]", "").assert_at(300.0, 120.0, 0.01);
        end("at = [300, 99]", "").assert_at(300.0, 20.0, 0.01);
        end(
            "at = [50, 20]",
            "[[move]]\ntick = 5\nbody = 0\nat = [300, 110]",
        )
        .assert_at(300.0, 120.0, 0.01);
        let run = hold(&["right"], 0, rate * 9 / 10);
        assert_near(
            end("at = [200, 120]", &(flag.clone() + &rules + &run)).at.y,
            120.0,
            0.01,
        );
        let under_beam = end("at = [300, 110]", &wall("rect = [200, 132, 305, 200]"));
        assert!(
            under_beam.at.x > 305.0 && under_beam.at.y == 120.0,
            "{under_beam:?}"
        );
        let taller = "[[edit]]\ntick = 5\nset = 'kind.a.box'\nto = [18, 60]";
        end("at = [300, 120]", taller).assert_at(300.0, 130.0, 0.01);
    }
    Game::new(&(scene("", "", "at = [300, 104]") + &shelf(100.0)))
        .step(9)
        .body()
        .assert_at(300.0, 104.0, 0.0);
}

#[test]
fn a_press_pushes_nothing_through_a_one_way_floor() {
    let press = wall("rect = [200, 300, 600, 340]\npath = [[0, 0], [0, -95]]\nspeed = 60");
    for (rate, kind) in both_shapes("") {
        for solid in [false, true] {
            let text = scene("", &format!("{kind}solid = {solid}"), "at = [400, 220]")
                + &shelf(200.0)
                + &press;
            for body in at_rate(rate, &text).path(4 * rate) {
                assert!(body.at.y > 219.99, "{body:?} at {rate}\n{kind}");
            }
        }
    }
}

#[test]
fn a_head_that_clips_a_beam_is_not_nudged_down_through_a_one_way_floor() {
    let text = scene("", &player("corner_nudge = 4"), "at = [300, 220]") + &shelf(200.0);
    let beam = wall("rect = [400, 238, 500, 260]") + &hold(&["right"], 0, 60);
    Game::new(&(text + &beam))
        .step(60)
        .body()
        .assert_at(391.0, 220.0, 0.01);
}

#[test]
fn a_drop_passes_only_the_platform_that_it_began_on() {
    for (rate, kind) in both_shapes("") {
        let drop = hold(&["back", "jump"], rate / 5, rate / 5 + rate / 30);
        for gap in [1.0, 8.0, 50.0] {
            let text =
                scene("", &kind, "at = [300, 220]") + &shelf(200.0) + &shelf(200.0 - gap) + &drop;
            at_rate(rate, &text)
                .step(rate)
                .body()
                .assert_at(300.0, 220.0 - gap, 0.01);
        }
        for (velocity, keys) in [([0, -150], "back"), ([0, 150], "back"), ([100, 0], "right")] {
            let lift = moving([0, 490, 900, 500], velocity) + "one_way = true";
            let text = scene(
                TALL,
                &kind,
                &format!("at = [300, 520]\nvelocity = {velocity:?}"),
            ) + &lift
                + &drop;
            assert_near(
                at_rate(rate, &(text + &hold(&[keys], 0, 999)))
                    .step(2 * rate)
                    .body()
                    .at
                    .y,
                20.0,
                0.01,
            );
        }
        for keys in ["left", "right"] {
            let ramp = wall("line = [[300, 300], [900, 700]]\none_way = true");
            let text =
                scene(TALL, &kind, "at = [600, 515]") + &ramp + &drop + &hold(&[keys], 0, 999);
            assert_near(at_rate(rate, &text).step(rate).body().at.y, 20.0, 0.01);
        }
    }
}

#[test]
fn a_jump_has_the_same_shape_above_a_lift_as_above_the_floor() {
    for (rate, held) in RATES
        .into_iter()
        .flat_map(|rate| [(rate, rate / 10), (rate, rate)])
    {
        let heights = |speed: i32| -> Vec<f32> {
            let kind = player("fall_gravity = 2, apex_gravity = 0.5");
            let text = scene(
                TALL,
                &kind,
                &format!("at = [400, 2020]\nvelocity = [0, {speed}]"),
            ) + &moving([300, 1990, 500, 2000], [0, speed])
                + &hold(&["jump"], rate / 2, rate / 2 + held);
            let path = at_rate(rate, &text).path(3 * rate / 2);
            path.iter()
                .zip(1..)
                .map(|(body, tick)| body.at.y - (speed * tick) as f32 / rate as f32)
                .collect()
        };
        let still = heights(0);
        assert!(still.iter().any(|height| *height > 2070.0));
        for speed in [250, -250] {
            heights(speed)
                .iter()
                .zip(&still)
                .for_each(|(got, wanted)| assert_near(*got, *wanted, 0.2));
        }
    }
}

#[test]
fn a_wall_slide_and_a_wall_jump_are_relative_to_the_wall() {
    for (rate, velocity) in RATES
        .into_iter()
        .flat_map(|rate| [[0, -150], [0, 100], [-200, 0]].map(|own| (rate, own)))
    {
        let text = scene(
            TALL,
            &(player("") + "wall_jump = { slide = 80, push = 240, lock = 0.5 }"),
            "at = [791, 1500]",
        ) + &moving([800, 600, 900, 2400], velocity)
            + &hold(&["right"], 0, rate)
            + &hold(&["jump"], rate, 9999);
        let mut game = at_rate(rate, &text);
        let wall = IVec2::from(velocity).as_vec2();
        let sliding = game.step(rate).body();
        assert_near(sliding.velocity.y - wall.y, -80.0, 0.01);
        let flown = game.step(rate / 3).body().at - sliding.at - wall / 3.0;
        assert!(
            flown.abs_diff_eq(Vec2::new(-80.0, 103.96), 0.1),
            "{flown} off {velocity:?} at {rate}"
        );
    }
}

#[test]
fn a_stack_of_crates_rides_a_ferry_unless_they_are_slippery() {
    for (rate, friction) in RATES
        .into_iter()
        .flat_map(|rate| [(rate, 1.0), (rate, 0.0)])
    {
        let text = scene("", &format!("{CRATE}friction = 2"), "at = [200, 126]")
            + &others(
                "b",
                &format!("{CRATE}friction = {friction}"),
                &[[200, 158], [200, 190]],
            )
            + &moving([100, 100, 300, 110], [60, 0]);
        let crates = at_rate(rate, &text).step(4 * rate).bodies();
        crates[0].assert_at(439.0, 126.0, 1.5);
        assert_near(
            crates[2].at.x,
            if friction > 0.0 { 438.0 } else { 200.0 },
            1.5,
        );
    }
}

#[test]
fn a_crate_slides_on_another_by_coulombs_law_and_they_keep_their_momentum() {
    for rate in RATES {
        let text = scene(
            "",
            &format!("{CRATE}friction = 0.25"),
            "at = [300, 48]\nvelocity = [200, 0]",
        ) + &others(
            "slab",
            "box = [400, 32]\nsolid = true\ngravity = 980\nfriction = 1\nmass = 3",
            &[[400, 16]],
        ) + &wall("line = [[0, 0.01], [1280, 0.01]]\ngrip = 0");
        let mut game = at_rate(rate, &text);
        // The coefficient is the geometric mean, 0.5.
        assert_near(
            game.step(rate / 5).body().velocity.x,
            200.0 - 0.5 * 980.0 / 5.0,
            6.0,
        );
        game.step(rate)
            .bodies()
            .iter()
            .for_each(|body| assert_near(body.velocity.x, 50.0, 0.5));
    }
}

#[test]
fn solid_guards_that_meet_head_on_pass_each_other() {
    for (rate, shape) in RATES
        .into_iter()
        .flat_map(|rate| [(rate, ""), (rate, "box = [30, 30]")])
    {
        for offset in [0, 5, -5] {
            for steering in [
                "patrol.route = [[X, Y]]",
                "seek = { target = [X, Y], around_walls = true, accel = 600 }",
            ] {
                let guard = |x: &str, y: i32| {
                    format!(
                        "solid = true\n{shape}\n{}",
                        steering.replace('X', x).replace('Y', &y.to_string())
                    )
                };
                let text = scene("", &guard("500", 300), "at = [200, 300]")
                    + &others("b", &guard("200", 300 + offset), &[[500, 300 + offset]]);
                let guards = at_rate(rate, &text).step(7 * rate).bodies();
                guards[0].assert_at(500.0, 300.0, 0.1);
                guards[1].assert_at(200.0, (300 + offset) as f32, 0.1);
            }
        }
    }
}

#[test]
fn a_patrol_that_is_held_up_goes_on_to_its_next_point() {
    let guard = "solid = true\npatrol = { route = [[200, 8], [500, 8]] }\n";
    let oncoming = "[[spawn]]\nkind = 'a'\nat = [500, 8]\nroute = [[500, 8], [200, 8]]";
    for rate in RATES {
        for (kind, more) in [
            ("", wall("rect = [400, 0, 420, 720]")),
            ("", wall("rect = [450, 0, 900, 720]")),
            ("gravity = 900", wall("rect = [400, 0, 420, 30]")),
            ("gravity = 900", oncoming.to_owned()),
            ("", wall("rect = [0, 17, 1280, 50]") + oncoming),
            (
                "",
                others(
                    "b",
                    "solid = true\nmass = 1000000\nbox = [40, 40]",
                    &[[400, 20]],
                ),
            ),
        ] {
            let text = scene("", &format!("{guard}{kind}"), "at = [200, 8]") + &more;
            let path = at_rate(rate, &text).step(10 * rate).path(12 * rate);
            assert!(span(&path) > 130.0, "{} at {rate}\n{text}", span(&path));
        }
    }
}

#[test]
fn a_guard_goes_round_a_sliding_door_or_waits_for_one_that_is_the_only_way() {
    let door = "rect = [490, 200, 510, 400]\nspeed = 30\npath = [[0, 0], ";
    let frame = wall("rect = [490, 0, 510, 200]") + &wall("rect = [490, 400, 510, 720]");
    for rate in RATES {
        for steering in [
            "seek = { target = [700, 300], around_walls = true }",
            "patrol = { route = [[700, 300]], speed = 120 }",
        ] {
            for walls in [
                wall(&format!("{door}[0, 40]]")),
                wall(&format!("{door}[-100, 0]]")),
                wall("line = [[500, 200], [500, 400]]\nspeed = 0\npath = [[0, 0], [0, 300]]"),
                wall(&format!("{door}[0, 70]]")) + &frame,
            ] {
                let text = scene("", steering, "at = [300, 300]") + &walls;
                let end = at_rate(rate, &text).step(15 * rate).body();
                assert!(
                    end.at.abs_diff_eq(Vec2::new(700.0, 300.0), 0.1),
                    "{end:?} at {rate}\n{text}"
                );
            }
        }
    }
}

#[test]
fn a_ladder_in_a_hole_is_taken_from_anywhere_on_it() {
    let rows = [
        "........", "........", "####T###", "....H...", "....H...", "....H...", "########",
    ];
    let level = map(&rows) + "\nlegend = { H = 'ladder', T = 'ladder-top' }";
    for rate in RATES {
        for (shape, half) in [
            ("box = [18, 40]", 20.0),
            ("box = [32, 40]", 20.0),
            ("radius = 12", 12.0),
        ] {
            for x in [129, 134, 144, 153, 159] {
                for (key, from, to) in [("back", 160.0, 32.0), ("forward", 32.0, 160.0)] {
                    let kind = player("").replace("box = [18, 40]", shape);
                    let text = scene(&level, &kind, &format!("at = [{x}, {}]", from + half))
                        + &hold(&[key], 0, 9999);
                    let end = at_rate(rate, &text).step(2 * rate).body();
                    assert!(
                        (end.at.y - half - to).abs() < 0.1,
                        "{end:?} with {shape}, {key} from {x} at {rate}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_climber_stops_on_the_one_way_platform_that_its_ladder_stands_on() {
    for (rate, kind) in both_shapes("") {
        let ladder = zone("ladder", [284, 200, 316, 400]) + "ladder = true";
        let text = scene("", &kind, "at = [300, 351]") + &shelf(200.0) + &shelf(260.0) + &ladder;
        at_rate(rate, &(text + &hold(&["back"], 0, 9999)))
            .step(2 * rate)
            .body()
            .assert_at(300.0, 220.0, 0.01);
    }
}

#[test]
fn a_round_player_keeps_its_pace_and_its_footing_up_stairs_either_way() {
    for (rate, way) in RATES.into_iter().flat_map(|rate| [(rate, 1), (rate, -1)]) {
        for (radius, tread) in [(12, 16), (20, 8), (6, 24)] {
            let step = |nth: i32| {
                let near = 640 + way * (60 + tread * nth);
                let far = 640 + way * 640;
                wall(&format!(
                    "rect = [{}, 0, {}, {}]",
                    near.min(far),
                    near.max(far),
                    8 * nth + 8
                ))
            };
            let kind = player("step_up = 8, accel = 2400")
                .replace("box = [18, 40]", &format!("radius = {radius}"));
            let text = scene("", &kind, &format!("at = [640, {radius}]"))
                + &(0..20).map(step).collect::<String>()
                + &hold(&[if way > 0 { "right" } else { "left" }], 0, 9999);
            let mut game = at_rate(rate, &text);
            assert!(
                (0..rate).all(|_| game.step(1).touching().is_grounded()),
                "radius {radius} at {rate}"
            );
            assert_near((game.body().at.x - 640.0) * way as f32, 228.0, 0.5);
        }
    }
}

#[test]
fn a_jump_that_is_pressed_at_any_time_in_a_dash_follows_it() {
    for (rate, control) in RATES
        .into_iter()
        .flat_map(|rate| [(rate, ""), (rate, "buffer = 0")])
    {
        for late in (0..9).map(|thirtieths| thirtieths * rate / 30) {
            let text = scene(
                "",
                &(player(control) + "dash = { time = 0.3 }"),
                "at = [300, 20]",
            ) + &hold(&["dash"], 0, 9999)
                + &hold(&["jump"], late, 9999);
            assert_near(highest(&at_rate(rate, &text).path(rate)), 124.0, 0.3);
        }
    }
}

#[test]
fn a_body_that_is_built_over_stays_on_its_own_side_of_the_old_walls() {
    let room = map(&["#####", "#...#", "#...#", "#...#", "#####"]) + "\n" + OPEN;
    let inside = Rect::new(39.99, 39.99, 120.01, 120.01);
    let paint = "[[paint]]\ntick = 5\ncells = [[1, 1], [2, 1], [1, 2], [2, 2]]\n".to_owned();
    for cover in [paint, wall("rect = [32, 32, 96, 96]\ntick = 5")] {
        for kind in ["", "solid = true", "gravity = 900\nbox = [16, 16]"] {
            let text = scene(&room, kind, "at = [42, 42]") + &cover;
            let end = Game::new(&text).step(10).body().at;
            assert!(
                inside.contains(end) && end.max_element() > 103.99,
                "{end}\n{text}"
            );

            let later = zone("all", [0, 0, 160, 160]) + "tick = 7" + &rule("a", "all", "respawn");
            assert!(
                inside.contains(Game::new(&(text + &later)).step(10).body().at),
                "it respawns outside"
            );
        }
    }
}

#[test]
fn a_body_with_no_room_left_stands_still_until_it_is_dug_out() {
    let room = map(&["####", "#..#", "####"]) + "\n" + OPEN;
    let cover = "[[paint]]\ntick = 5\ncells = [[1, 1], [2, 1]]\n[[paint]]\ntick = 20\ncells = [[1, 1]]\nwall = false";
    for kind in [
        "gravity = 900",
        "gravity = 900\nsolid = true",
        &player("").replace("[18, 40]", "[16, 16]"),
    ] {
        let text = scene(&room, kind, "at = [60, 40]") + cover;
        let mut game = Game::new(&text);
        game.step(19).body().assert_at(60.0, 40.0, 0.01);
        game.step(20).body().assert_at(56.0, 40.0, 8.01);
        assert!(game.body().at.x < 56.01);
    }
}
