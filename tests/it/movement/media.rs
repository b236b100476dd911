//! Zones of wind and water.

use bevy::math::ops;

use crate::support::{Game, OPEN, assert_near, at_rate, highest, hold, player, scene, zone};

const RATES: [u32; 3] = [30, 60, 240];

#[test]
fn wind_acts_between_the_moments_of_entering_and_leaving() {
    for (rate, kind) in RATES
        .into_iter()
        .flat_map(|rate| [(rate, ""), (rate, "solid = true")])
    {
        let start = scene(OPEN, kind, "at = [95, 100]\nvelocity = [200, 0]");
        let fixed = start.clone() + &zone("wind", [200, 0, 202, 4000]) + "push = [0, 400]";
        assert_near(
            at_rate(rate, &fixed).step(rate).body().velocity.y,
            4.0,
            1e-3,
        );
        let oncoming = start
            + &zone("wind", [200, 0, 250, 4000])
            + "push = [0, 400]\npath = [[0, 0], [-900, 0]]\nspeed = 300";
        assert_near(
            at_rate(rate, &oncoming).step(rate).body().velocity.y,
            40.0,
            1e-3,
        );
    }
}

#[test]
fn a_fall_into_water_takes_one_path_at_any_tick_rate() {
    let water = zone("water", [0, -4000, 400, 0]) + "gravity = 0.2\ndrag = 4";
    for (kind, gravity) in [
        ("gravity = 1800".to_owned(), 1800.0_f32),
        (player("fall_gravity = 2"), 3600.0),
    ] {
        let entry = (200.0 / gravity).sqrt();
        let (sinking, left) = (gravity * 0.05, 1.0 - entry);
        let depth =
            sinking * left + (gravity * entry - sinking) * (1.0 - ops::exp(-4.0 * left)) / 4.0;
        for rate in RATES {
            let text = scene(OPEN, &kind, "at = [100, 100]") + &water;
            assert_near(at_rate(rate, &text).step(rate).body().at.y, -depth, 0.02);
        }
    }
}

#[test]
fn a_body_floats_at_the_surface_and_a_pile_is_lifted_too() {
    let water = zone("water", [0, 0, 1280, 300]) + "gravity = -0.5\ndrag = 3";
    let mut one = Game::new(&(scene("", "gravity = 900", "at = [100, 400]") + &water));
    assert_near(one.step(1200).body().at.y, 300.0, 0.5);
    let crates = scene(
        "",
        "gravity = 900\nsolid = true\nbox = [20, 20]",
        "at = [100, 10]\ngrid = [1, 4]\nspacing = 20",
    );
    let floating = Game::new(&(crates + &water)).step(600).bodies();
    assert!(
        floating.iter().all(|body| body.at.y > 220.0),
        "{floating:?}"
    );
}

#[test]
fn a_zone_scales_no_gravity_while_that_is_switched_off() {
    let text = scene("", "gravity = 900", "at = [100, 100]")
        + &zone("moon", [0, 0, 400, 400])
        + "gravity = 0.2\n[[edit]]\nset = 'system.gravity'\nto = false";
    Game::new(&text)
        .step(60)
        .body()
        .assert_at(100.0, 100.0, 0.0);
}

#[test]
fn a_player_drifts_with_a_side_wind_and_is_lifted_by_an_updraught_at_any_tick_rate() {
    for (rate, control) in RATES
        .into_iter()
        .flat_map(|rate| [(rate, ""), (rate, "accel = 2000, brake = 2000")])
    {
        let after = |push: &str| {
            let text = scene("", &player(control), "at = [100, 20]")
                + &zone("wind", [0, 0, 1280, 720])
                + push;
            at_rate(rate, &text).step(rate).body()
        };
        assert_near(after("push = [400, 0]").velocity.x, 100.0, 0.01);
        after("push = [0, 2000]").assert_at(100.0, 120.0, 0.01);
    }
}

#[test]
fn a_swimmer_jumps_again_and_again_and_only_in_water() {
    let strokes: String = (0..8)
        .map(|stroke| hold(&["jump"], 30 * stroke, 30 * stroke + 25))
        .collect();
    let top = |swim: bool| {
        let water = zone("water", [0, 0, 400, 300]) + &format!("swim = {swim}");
        highest(
            &Game::new(&(scene("", &player(""), "at = [100, 20]") + &water + &strokes)).path(240),
        )
    };
    assert!(
        top(false) < 125.0 && (300.0..404.0).contains(&top(true)),
        "{}",
        top(true)
    );
}
