//! The platformer's moves, dashes, sticks and further players.

use bevy::prelude::Vec2;

use crate::support::{
    Folder, Game, OPEN, assert_near, at_rate, highest, hold, others, player, round_player, scene,
    wall,
};

const RATES: [u32; 3] = [10, 60, 240];
const WALL_JUMP: &str = "wall_jump = { slide = 80, push = 300, lock = 0.2 }";

#[test]
fn a_heavier_fall_and_its_top_speed_begin_at_their_moments_at_any_tick_rate() {
    let apex = (2.0_f32 * 104.0 / 1800.0).sqrt();
    for (rate, solid) in RATES
        .into_iter()
        .flat_map(|rate| [(rate, ""), (rate, "solid = true")])
    {
        let after = |control: &str, height: u32, keys: &[&str], ticks: u32| {
            let text = scene(
                "",
                &(player(control) + solid),
                &format!("at = [100, {height}]"),
            ) + &hold(keys, 0, 999);
            at_rate(rate, &text).step(ticks).body().at.y
        };
        assert_near(
            after("fall_gravity = 2", 20, &["jump"], rate / 2),
            124.0 - 1800.0 * (0.5 - apex).powi(2),
            0.01,
        );
        assert_near(
            after("max_fall = 320", 600, &[], rate),
            600.0 - 291.556,
            0.01,
        );
        assert_near(
            after("max_fall = 160, fast_fall = 2", 600, &["back"], rate),
            600.0 - 305.778,
            0.01,
        );
    }
}

#[test]
fn a_hang_takes_longer_and_peaks_at_the_same_height_with_any_drag_and_with_walls_off() {
    for more in [
        "",
        "drag = 1.5",
        "[[edit]]\ntick = 1\nset = 'system.walls'\nto = false",
    ] {
        let flight = |rate: u32, control: &str| {
            let text =
                scene("", &(player(control) + more), "at = [100, 20]") + &hold(&["jump"], 0, 999);
            at_rate(rate, &text).path(rate * 7 / 10)
        };
        let [slow, fast] = [10, 500]
            .map(|rate| flight(rate, "apex_gravity = 0.3, apex_speed = 100, max_fall = 200"));
        assert_near(highest(&fast), 124.0, 0.01);
        assert_near(slow[6].at.y, fast[349].at.y, 0.01);
        assert!(slow[6].at.y > flight(10, "")[6].at.y + 50.0);
    }
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() {
    let presses: String = [0, 22, 44, 66, 200, 222, 244, 266]
        .map(|tick| hold(&["jump"], tick, tick + 21))
        .concat();
    for air_jumps in 0..3 {
        let path = Game::new(
            &(scene(
                "",
                &player(&format!("air_jumps = {air_jumps}")),
                "at = [100, 20]",
            ) + &presses),
        )
        .path(400);
        for half in path.chunks(200) {
            assert_near(highest(half), 20.0 + 104.0 * (air_jumps + 1) as f32, 1.5);
        }
    }
}

#[test]
fn a_wall_slows_a_fall_and_gives_one_jump_for_one_touch() {
    let beside = scene("", &(player("") + WALL_JUMP), "at = [591, 500]")
        + &wall("rect = [600, 0, 700, 720]");
    let path = Game::new(&(beside.clone() + &hold(&["right"], 0, 999) + &hold(&["jump"], 60, 999)))
        .path(90);
    assert_near(path[29].at.y - path[59].at.y, 40.0, 0.01);
    assert_near(path[59].at.x - path[71].at.x, 60.0, 0.01);
    assert_near(path[71].at.x - path[72].at.x, -4.0, 0.01);
    assert_near(highest(&path[59..]) - path[59].at.y, 104.0, 0.1);

    let taps: String = (0..5)
        .map(|tap| hold(&["jump"], 2 * tap, 2 * tap + 1))
        .collect();
    let path = Game::new(&(beside + &taps)).path(20);
    assert!(
        path[0].velocity.y > 500.0
            && path
                .array_windows()
                .all(|[a, b]| b.velocity.y < a.velocity.y)
    );
}

#[test]
fn a_dash_is_as_long_whatever_the_scheme_the_keys_and_the_tick_rate_and_ends_at_the_steerings_speed()
 {
    for (scheme, more) in ["platformer", "eight-way", "tank", "thrust"]
        .into_iter()
        .flat_map(|scheme| [(scheme, ""), (scheme, "solid = true\ndrag = 2")])
    {
        let kind = format!(
            "gravity = 1800\n{more}\ncontrol = {{ scheme = '{scheme}', accel = 900, brake = 500 }}\ndash = {{}}"
        );
        for (keys, speed) in [(&["dash"][..], 0.0), (&["dash", "right", "forward"], 200.0)] {
            for rate in [20, 60, 240] {
                let end = at_rate(
                    rate,
                    &(scene("", &kind, "at = [300, 400]") + &hold(keys, 0, 999)),
                )
                .step(rate * 15 / 100)
                .body();
                assert_near(end.at.distance(Vec2::new(300.0, 400.0)), 90.0, 0.01);
                assert_near(end.velocity.length(), speed, 0.01);
            }
        }
    }
    let ends_inside_a_tick =
        scene("", &(player("") + "dash = {}"), "at = [100, 20]") + &hold(&["dash"], 3, 999);
    at_rate(30, &ends_inside_a_tick)
        .step(60)
        .body()
        .assert_at(190.0, 20.0, 0.01);
}

#[test]
fn a_blocked_dash_still_hangs_and_the_next_waits_for_its_cooldown_and_for_the_ground() {
    let blocked =
        scene("", &(player("") + "dash = {}"), "at = [1260, 400]") + &hold(&["dash"], 0, 1);
    Game::new(&blocked)
        .step(9)
        .body()
        .assert_at(1271.0, 400.0, 0.001);
    for (again, in_air, height, dashes) in [
        (32, "", 20, 1.0),
        (33, "", 20, 2.0),
        (33, "in_air = 1", 700, 1.0),
        (33, "in_air = 2", 700, 2.0),
    ] {
        let text = scene(
            "",
            &(player("") + &format!("dash = {{ {in_air} }}")),
            &format!("at = [100, {height}]"),
        );
        let end = Game::new(&(text + &hold(&["dash"], 0, 1) + &hold(&["dash"], again, again + 1)))
            .step(60)
            .body();
        assert_near(end.at.x, 100.0 + 90.0 * dashes, 0.01);
    }
}

#[test]
fn a_head_or_a_side_that_clips_a_corner_slips_past_and_feet_do_not() {
    for (overlap, slips) in [(3, true), (4, true), (5, false)] {
        let kind = player("corner_nudge = 4") + "dash = {}";
        let roof = wall(&format!("rect = [{}, 80, 300, 112]", 109 - overlap));
        let peak = highest(
            &at_rate(
                1000,
                &(scene("", &kind, "at = [100, 20]") + &roof + &hold(&["jump"], 0, 999)),
            )
            .path(500),
        );
        assert_near(peak, if slips { 124.0 } else { 60.0 }, 0.5);

        let ledge = wall(&format!("rect = [150, 0, 300, {}]", 280 + overlap));
        let dashed =
            Game::new(&(scene("", &kind, "at = [100, 300]") + &ledge + &hold(&["dash"], 0, 9)))
                .step(9)
                .body();
        assert_near(dashed.at.x, if slips { 190.0 } else { 141.0 }, 0.01);

        Game::new(&(scene("", &kind, "at = [100, 200]") + &roof))
            .step(60)
            .body()
            .assert_at(100.0, 132.0, 0.001);
    }
}

#[test]
fn a_ledge_no_higher_than_step_up_is_walked_up_unless_there_is_no_headroom() {
    for control in ["step_up = 8", "step_up = 8, accel = 2000"] {
        for kind in [
            player(control),
            player(control) + "solid = true",
            round_player(control),
        ] {
            for (height, roof, passes) in [(8, 300, true), (21, 300, false), (8, 44, false)] {
                let walls = wall(&format!("rect = [300, 0, 900, {height}]"))
                    + &wall(&format!("rect = [0, {roof}, 900, 400]"));
                let end = Game::new(
                    &(scene("", &kind, "at = [200, 20]") + &walls + &hold(&["right"], 0, 99)),
                )
                .step(90)
                .body();
                assert_eq!(end.at.x > 540.0, passes, "{kind} {height} {roof}: {end:?}");
            }
        }
    }
}

#[test]
fn turning_round_has_its_own_rate() {
    for (more, distance) in [("", 50.0), ("turn_brake = 4000", 5.0)] {
        let kind =
            format!("control = {{ scheme = 'eight-way', accel = 400, brake = 1000, {more} }}");
        let path = Game::new(
            &(scene(OPEN, &kind, "at = [0, 0]\nvelocity = [0, 200]") + &hold(&["back"], 0, 99)),
        )
        .path(60);
        assert_near(highest(&path), distance, 0.01);
    }
}

#[test]
fn each_player_has_a_stick_of_their_own_and_the_last_span_to_begin_has_it() {
    let second = others(
        "b",
        "control = { scheme = 'eight-way', player = 2 }",
        &[[0, 0]],
    );
    let sticks = "[[input]]\nstick = [0.5, 0]\n[[input]]\nfrom = 15\nto = 30\nstick = [0, -0.2]\n[[input]]\nplayer = 2\nstick = [3, 4]";
    let bodies =
        Game::new(&(scene(OPEN, "control.scheme = 'eight-way'", "at = [0, 0]") + &second + sticks))
            .step(60)
            .bodies();
    bodies[0].assert_at(75.0, -10.0, 0.01);
    bodies[1].assert_at(120.0, 160.0, 0.01);
}

#[test]
fn each_move_shows_the_tag_with_its_usual_name() {
    let folder = Folder::with_fixtures();
    let names = ["Run", "Falling", "Wall_Slide", "dash", "CLIMB"];
    let frames: Vec<_> = names
        .iter()
        .map(
            |_| serde_json::json!({ "frame": { "x": 0, "y": 0, "w": 4, "h": 4 }, "duration": 100 }),
        )
        .collect();
    let tags: Vec<_> = names
        .iter()
        .zip(0..)
        .map(|(name, at)| serde_json::json!({ "name": name, "from": at, "to": at }))
        .collect();
    folder.write(
        "moves.json",
        serde_json::json!({ "frames": frames, "meta": { "image": "hero.png", "frameTags": tags } })
            .to_string(),
    );
    let keys = hold(&["right"], 10, 20) + &hold(&["dash"], 20, 21) + &hold(&["forward"], 32, 99);
    for (sprite, shown) in [
        ("sheet = 'moves.json', tag = 'Run'", ["1", "2", "3", "4"]),
        ("air = 'leap'", ["7", "9", "10", "11"]),
    ] {
        let kind = player("") + WALL_JUMP + &format!("\ndash = {{}}\nsprite = {{ {sprite} }}");
        folder.write(
            "scene.toml",
            scene("", &kind, "at = [1271, 600]")
                + "[[zone]]\nrect = [1200, 0, 1280, 720]\nladder = true\n"
                + &keys,
        );
        let rows = folder.output("run scene.toml --ticks 40 --csv -");
        assert_eq!(
            [5, 15, 25, 34].map(|tick| rows
                .lines()
                .nth(tick + 1)
                .unwrap()
                .rsplit(',')
                .next()
                .unwrap()),
            shown
        );
    }
}

#[test]
fn the_platformers_winning_keys_need_its_moves() {
    let folder = Folder::with_fixtures();
    folder.write(
        "played.toml",
        include_str!("../../../assets/scenes/platformer.toml").to_owned()
            + &folder.read("platformer-win.toml"),
    );
    assert_eq!(folder.json("run played.toml --ticks 2500")["goal"], "won");
    for change in [
        "kind.player.dash.distance=30",
        "kind.player.wall_jump.push=0",
        "kind.player.crouch.height=40",
        "rule.8.then=notify",
        "wall.1.speed=0",
    ] {
        assert_eq!(
            folder.json(&format!("run played.toml --ticks 2500 --set {change}"))["goal"],
            "open",
            "{change}"
        );
    }
}
