//! Shaped jumps, the air's own rates, running, crouching and ledges.

use crate::support::{
    Game, OPEN, assert_near, at_rate, highest, hold, player, round_player, scene, wall,
};

const RATES: [u32; 3] = [30, 60, 240];
const CROUCH: &str = "crouch = { height = 20, speed = 100 }\n";
const LEDGE: &str = "ledge_grab = {}\n";

/// Each tick rate, for a body that is solid and for one that is not.
fn variants() -> impl Iterator<Item = (u32, &'static str)> {
    RATES
        .into_iter()
        .flat_map(|rate| [(rate, ""), (rate, "solid = true\n")])
}

#[test]
fn a_held_jump_keeps_its_speed_for_part_of_a_tick_and_peaks_at_its_height() {
    let speed = (1800.0_f32 * 0.11).hypot((3600.0_f32 * 104.0).sqrt()) - 1800.0 * 0.11;
    for (rate, solid) in variants() {
        let flight = |control: &str, more: &str| {
            let kind = player(control) + solid + more;
            at_rate(
                rate,
                &(scene("", &kind, "at = [100, 20]") + &hold(&["jump"], 0, 999)),
            )
        };
        let mut plain = flight("jump_hold = 0.11", "");
        assert_near(plain.step(rate / 10).body().velocity.y, speed, 0.01);
        assert_near(
            plain.step(rate / 10).body().at.y,
            20.0 + speed * 0.2 - 900.0 * 0.09 * 0.09,
            0.01,
        );
        let mut shaped = flight("jump_hold = 0.11, apex_gravity = 0.3", "drag = 2");
        assert_near(highest(&shaped.path(rate)), 124.0, 0.1);
    }
}

#[test]
fn letting_go_or_a_ceiling_ends_the_hold() {
    for rate in RATES {
        let start = scene(
            "",
            &player("jump_hold = 0.4, jump_cut = 1"),
            "at = [100, 20]",
        );
        let speed = at_rate(rate, &(start.clone() + &hold(&["jump"], 0, 1)))
            .step(1)
            .body()
            .velocity
            .y;
        let mut let_go = at_rate(rate, &(start.clone() + &hold(&["jump"], 0, rate / 10)));
        assert_near(let_go.step(rate / 5).body().velocity.y, speed - 180.0, 0.01);
        let roofed = start + &wall("rect = [0, 50, 200, 60]") + &hold(&["jump"], 0, 999);
        let fallen_for = 0.1 - 10.0 / speed;
        assert_near(
            at_rate(rate, &roofed).step(rate / 10).body().velocity.y,
            -1800.0 * fallen_for,
            0.05,
        );
    }
}

#[test]
fn release_gravity_lasts_until_the_apex_and_no_longer() {
    let speed = (3600.0_f32 * 104.0).sqrt() - 180.0;
    let peak = 20.0 + (speed + 90.0) * 0.1 + speed * speed / 10_800.0;
    for (rate, solid) in variants() {
        let kind = player("jump_cut = 1, release_gravity = 3") + solid;
        let text = scene("", &kind, "at = [100, 20]") + &hold(&["jump"], 0, rate / 10);
        let fall = 900.0 * (0.2 - speed / 5400.0).powi(2);
        assert_near(
            at_rate(rate, &text).step(rate * 3 / 10).body().at.y,
            peak - fall,
            0.01,
        );
    }
}

#[test]
fn excess_speed_wears_off_at_its_own_rate_and_not_in_air_that_has_no_braking() {
    for rate in RATES {
        let after = |control: &str, y: u32| {
            let text = scene(
                "",
                &player(control),
                &format!("at = [100, {y}]\nvelocity = [400, 0]"),
            );
            at_rate(rate, &(text + &hold(&["right"], 0, 999)))
                .step(rate / 5)
                .body()
                .velocity
                .x
        };
        assert_near(after("excess_brake = 400", 20), 320.0, 0.01);
        assert_near(
            after("accel = 2000, excess_brake = 400, air_control = 0.5", 700),
            360.0,
            0.01,
        );
        assert_near(after("accel = 2000, air_brake = 0", 700), 400.0, 0.01);
        assert_near(after("accel = 2000, air_brake = 0", 20), 240.0, 0.01);
        assert_near(after("accel = 2000, air_accel = 100", 700), 380.0, 0.01);
    }
}

#[test]
fn a_dash_ends_with_its_end_speed_inside_the_tick() {
    for (rate, solid) in variants() {
        let kind = player("air_brake = 0")
            + solid
            + "dash = { distance = 100, time = 0.11, end_speed = 160 }";
        let text = scene(OPEN, &kind, "at = [0, 0]") + &hold(&["dash"], 0, 999);
        at_rate(rate, &text).step(rate / 5).body().assert_at(
            100.0 + 160.0 * 0.09,
            -900.0 * 0.09 * 0.09,
            0.01,
        );
    }
}

#[test]
fn a_jump_grows_with_the_speed_over_the_ground_that_it_leaves() {
    let belt = wall("rect = [0, 0, 900, 10]\npath = [[0, 0], [900, 0]]\nspeed = 160");
    for (keys, height) in [
        (&["right", "run"][..], 140.0),
        (&["right"], 104.0),
        (&["run"], 104.0),
    ] {
        let kind = player("run_speed = 400, run_jump_height = 140");
        let text = scene("", &kind, "at = [100, 30]")
            + &belt
            + &hold(keys, 0, 999)
            + &hold(&["jump"], 24, 999);
        assert_near(highest(&at_rate(240, &text).path(200)), 30.0 + height, 0.01);
    }
    let half_way = scene(
        "",
        &player("accel = 1600, run_speed = 400, run_jump_height = 140"),
        "at = [100, 20]",
    );
    let text = half_way + &hold(&["right", "run"], 0, 999) + &hold(&["jump"], 48, 999);
    assert_near(highest(&at_rate(240, &text).path(200)), 142.0, 0.01);
}

#[test]
fn every_shaped_jump_peaks_at_its_height_from_a_slope_a_lift_a_plank_and_a_ladder() {
    let kind = player("jump_hold = 0.15, release_gravity = 2, run_speed = 400, air_brake = 0");
    for (terrain, keys) in [
        (wall("polygon = [[0, 0], [400, 0], [400, 200]]"), "run"),
        (
            wall("rect = [0, 60, 400, 70]\npath = [[0, 0], [300, 0]]\nwait = 0.2"),
            "run",
        ),
        (wall("line = [[0, 70], [400, 70]]\none_way = true"), "run"),
        (
            "\n[[zone]]\nrect = [80, 0, 120, 900]\nladder = true\n".to_owned(),
            "forward",
        ),
    ] {
        for rate in RATES {
            let text = scene("", &kind, "at = [100, 100]")
                + &terrain
                + &hold(&[keys], 0, rate)
                + &hold(&["jump"], rate, 999);
            let mut game = at_rate(rate, &text);
            let start = game.step(rate).body().at.y;
            assert_near(highest(&game.path(rate)) - start, 104.0, 0.3);
        }
    }
}

#[test]
fn a_crouch_goes_through_a_tunnel_and_stands_at_its_end() {
    for (rate, solid) in variants() {
        for kind in [player(""), round_player("")] {
            let text = scene("", &(kind + solid + CROUCH), "at = [100, 20]")
                + &wall("rect = [200, 24, 400, 200]")
                + &hold(&["right"], 0, 9999)
                + &hold(&["back"], 0, rate * 3 / 2);
            let mut game = at_rate(rate, &text);
            game.step(2 * rate).body().assert_at(300.0, 10.0, 0.01);
            let end = game.step(2 * rate).body().at;
            assert!(end.x > 420.0 && (end.y - 20.0).abs() < 0.01, "{end}");
        }
    }
}

#[test]
fn a_crouch_keeps_its_feet_on_a_slope_a_lift_and_a_plank() {
    for terrain in [
        "polygon = [[0, 0], [800, 0], [800, 400]]",
        "rect = [0, 40, 800, 50]\npath = [[0, 0], [0, 30]]\nwait = 0.1",
        "line = [[0, 50], [800, 50]]\none_way = true",
    ] {
        for (rate, kind) in RATES
            .into_iter()
            .flat_map(|rate| [(rate, player("")), (rate, round_player(""))])
        {
            let start = scene("", &(kind + CROUCH), "at = [100, 90]") + &wall(terrain);
            let mut ducks = at_rate(rate, &(start.clone() + &hold(&["back"], rate, 2 * rate)));
            let mut stands = at_rate(rate, &start);
            ducks.step(rate);
            for _ in 0..rate {
                assert!(ducks.step(1).touching().is_grounded(), "{terrain}");
            }
            let (lower, upright) = (ducks.body().at, stands.step(2 * rate).body().at);
            assert_near(lower.distance(upright), 10.0, 0.01);
            let upright = stands.step(1).body().at;
            ducks.step(1).body().assert_at(upright.x, upright.y, 0.01);
        }
    }
}

#[test]
fn back_still_drops_through_a_plank_and_climbs_down_a_ladder() {
    let start = scene("", &(player("") + CROUCH), "at = [100, 120]")
        + &wall("line = [[0, 100], [800, 100]]\none_way = true");
    let drops = start.clone() + &hold(&["back"], 0, 20) + &hold(&["jump"], 10, 20);
    Game::new(&drops)
        .step(60)
        .body()
        .assert_at(100.0, 20.0, 0.01);
    let climbs =
        start + "[[zone]]\nrect = [80, 0, 120, 100]\nladder = true" + &hold(&["back"], 0, 30);
    Game::new(&climbs)
        .step(30)
        .body()
        .assert_at(100.0, 60.0, 0.01);
}

#[test]
fn a_crouched_body_takes_a_new_size_and_stands_up_if_it_loses_the_move() {
    let start = scene("", &(player("") + CROUCH), "at = [100, 20]") + &hold(&["back"], 0, 30);
    let mut resized =
        Game::new(&(start.clone() + "[[edit]]\ntick = 10\nset = 'kind.a.box'\nto = [18, 60]"));
    resized.step(20).body().assert_at(100.0, 10.0, 0.01);
    resized.step(20).body().assert_at(100.0, 30.0, 0.01);
    let mut stripped =
        Game::new(&(start + "[[remove]]\ntick = 10\nkind = 'a'\ncomponent = 'crouch'"));
    stripped.step(20).body().assert_at(100.0, 20.0, 0.01);
}

/// It falls from `y` beside a wall whose face is at x = 200, and holds toward it for 0.7 s.
fn beside(terrain: &str, kind: &str, y: u32, rate: u32) -> String {
    scene("", &format!("{kind}{LEDGE}"), &format!("at = [170, {y}]"))
        + terrain
        + &hold(&["right"], 0, rate * 7 / 10)
}

#[test]
fn a_ledge_is_caught_and_then_climbed_jumped_from_or_let_go() {
    let block = wall("rect = [200, 0, 600, 300]");
    for (rate, solid) in variants() {
        for (kind, half_width) in [(player(""), 9.0), (round_player(""), 20.0)] {
            let then = |key: &str| {
                let text =
                    beside(&block, &(kind.clone() + solid), 299, rate) + &hold(&[key], rate, 9999);
                let mut game = at_rate(rate, &text);
                game.step(rate)
                    .body()
                    .assert_at(200.0 - half_width, 280.0, 0.01);
                game
            };
            then("forward")
                .step(rate)
                .body()
                .assert_at(200.0 + half_width, 320.0, 0.01);
            assert_near(highest(&then("jump").path(rate / 2)), 384.0, 0.3);
            assert_near(then("back").step(rate).body().at.y, 20.0, 0.01);
        }
    }
}

#[test]
fn a_jump_on_the_way_over_a_ledge_is_a_whole_jump() {
    let block = wall("rect = [200, 0, 600, 300]");
    for rate in RATES {
        let keys = hold(&["forward"], rate, 9999) + &hold(&["jump"], rate + rate * 7 / 30, 9999);
        let text = beside(&block, &player(""), 299, rate) + &keys;
        assert_near(highest(&at_rate(rate, &text).path(2 * rate)), 424.0, 0.3);
    }
}

#[test]
fn a_fast_fall_catches_a_thin_ledge_and_one_that_slopes_up() {
    for rate in RATES {
        let thin = wall("rect = [200, 290, 600, 300]");
        let text = scene(
            "",
            &(player("") + LEDGE),
            "at = [191, 310]\nvelocity = [0, -600]",
        ) + &thin
            + &hold(&["right"], 0, 999);
        at_rate(rate, &text)
            .step(rate)
            .body()
            .assert_at(191.0, 280.0, 0.01);

        let hill = wall("polygon = [[200, 0], [600, 0], [600, 500], [200, 300]]");
        let mut game = at_rate(
            rate,
            &(beside(&hill, &player(""), 305, rate) + &hold(&["forward"], rate, 9999)),
        );
        game.step(rate).body().assert_at(191.0, 280.0, 0.2);
        let end = game.step(rate).body().at;
        assert!(
            game.touching().is_grounded() && end.x > 195.0 && end.y > 320.0,
            "{end}"
        );
    }
}

#[test]
fn a_seam_a_plank_or_a_ledge_with_no_room_is_not_caught() {
    for terrain in [
        wall("rect = [200, 0, 600, 250]") + &wall("rect = [200, 250, 600, 700]"),
        wall("rect = [200, 0, 600, 250]") + &wall("rect = [200, 280, 600, 700]"),
        wall("rect = [200, 240, 600, 250]\none_way = true"),
    ] {
        let text = beside(&terrain, &player(""), 255, 60);
        assert_near(Game::new(&text).step(90).body().at.y, 20.0, 0.01);
    }
}

#[test]
fn a_hanging_body_rides_a_lift_through_its_turns_and_climbs_onto_it() {
    let lift =
        wall("rect = [200, 260, 600, 300]\npath = [[0, 0], [30, 40]]\nspeed = 70\nwait = 0.5");
    for rate in RATES {
        let text = beside(&lift, &player(""), 305, rate) + &hold(&["forward"], rate * 4, 9999);
        let mut game = at_rate(rate, &text);
        game.step(rate * 3 / 2).body().assert_at(221.0, 320.0, 0.02);
        game.step(rate).body().assert_at(191.0, 280.0, 0.02);
        game.step(rate * 5 / 2).body().assert_at(209.0, 320.0, 0.1);
    }
}

#[test]
fn a_ladder_beside_a_ledge_is_climbed_past_it_and_a_moving_one_carries_its_climber() {
    let ladder =
        |more: &str| format!("\n[[zone]]\nrect = [160, 0, 200, 600]\nladder = true\n{more}\n");
    let start = scene("", &(player("") + LEDGE), "at = [191, 340]");
    let past =
        start.clone() + &wall("rect = [200, 0, 600, 300]") + &ladder("") + &hold(&["back"], 0, 60);
    Game::new(&past)
        .step(60)
        .body()
        .assert_at(191.0, 220.0, 0.01);
    let carried = start + &ladder("path = [[0, 0], [300, 0]]") + &hold(&["forward"], 0, 60);
    Game::new(&carried)
        .step(60)
        .body()
        .assert_at(291.0, 460.0, 0.01);
}
