//! Flight, bounces and walls against their closed forms.

use bevy::prelude::*;

use crate::support::{Body, Game, OPEN, assert_near, hold, map, scene};

fn reach(body: Body, floor: f32) -> f32 {
    body.at.y - floor + body.velocity.y.powi(2) / 1960.0
}

#[test]
fn a_throw_follows_the_parabola_at_any_tick_rate() {
    for rate in [10, 60, 144] {
        let text = format!(
            "tick_rate = {rate}\n{}",
            scene(
                OPEN,
                "gravity = [40, -980]",
                "at = [0, 0]\nvelocity = [300, 490]"
            )
        );
        Game::new(&text)
            .step(rate)
            .body()
            .assert_at(320.0, 0.0, 0.005);
    }
}

#[test]
fn restitution_one_keeps_its_height_for_ten_minutes() {
    for (arena, floor, solid) in [
        (String::new(), 10.0, false),
        (
            map(&[["..."; 15].as_slice(), &["###"]].concat()),
            42.0,
            true,
        ),
    ] {
        let kind = format!("radius = 10\ngravity = 980\nrestitution = 1\nsolid = {solid}");
        let mut game = Game::new(&scene(
            &arena,
            &kind,
            &format!("at = [32, {}]", floor + 400.0),
        ));
        (0..60).for_each(|_| assert_near(reach(game.step(600).body(), floor), 400.0, 0.4));
    }
}

#[test]
fn each_bounce_keeps_restitution_squared_of_the_height_and_then_the_ball_rests() {
    let path = Game::new(&scene(
        "",
        "gravity = 980\nrestitution = 0.6",
        "at = [100, 408]",
    ))
    .path(400);
    let tops = path
        .windows(2)
        .filter(|pair| pair[0].velocity.y > 0.0 && pair[1].velocity.y <= 0.0);
    let shares: Vec<f32> = tops
        .zip(1..=6)
        .map(|(pair, bounces)| reach(pair[1], 8.0) / (400.0 * 0.36_f32.powi(bounces)))
        .collect();
    assert!(
        shares.len() == 6 && shares.iter().all(|share| (share - 1.0).abs() < 0.001),
        "{shares:?}"
    );
    assert_eq!((path[399].at.y, path[399].velocity), (8.0, Vec2::ZERO));
}

#[test]
fn a_bounce_off_a_corner_is_a_reflection_about_the_line_to_it() {
    // The centre passes 4.8 above the corner at (64, 32), so the normal is (-0.8, 0.6).
    let mut game = Game::new(&scene(
        &map(&["....", "....", "..#."]),
        "restitution = 1",
        "at = [20, 36.8]\nvelocity = [100, 0]",
    ));
    let body = game.step(30).body();
    assert!(
        body.velocity.abs_diff_eq(Vec2::new(-28.0, 96.0), 0.02),
        "{body:?}"
    );
    let contacts = game.contacts();
    assert_eq!(contacts.len(), 1);
    assert!(
        contacts[0].point.abs_diff_eq(Vec2::new(64.0, 32.0), 0.01)
            && contacts[0].normal.abs_diff_eq(Vec2::new(-0.8, 0.6), 0.001)
    );
    assert_near(contacts[0].speed, 80.0, 0.02);
}

#[test]
fn nothing_slips_between_cells_that_touch_at_a_corner() {
    for shape in [
        "radius = 0.5",
        "radius = 8",
        "box = [1, 1]",
        "box = [16, 16]",
    ] {
        for speed in [60, 6_000, 700_000] {
            let text = scene(
                &map(&["#.", ".#"]),
                shape,
                &format!("at = [16, 16]\nvelocity = [{speed}, {speed}]"),
            );
            assert!(
                Game::new(&text).step(40).body().at.max_element() < 32.0,
                "{shape} at {speed}"
            );
        }
    }
}

#[test]
fn a_box_that_meets_a_wall_corner_to_corner_stays_out_of_it() {
    let body = Game::new(&scene(
        &map(&["...", ".#.", "..."]),
        "box = [8, 8]",
        "at = [10, 10]\nvelocity = [70, 70]",
    ))
    .step(30)
    .body();
    assert!(body.at.min_element() <= 28.001, "{body:?}");
}

#[test]
fn a_body_passes_a_corridor_of_exactly_its_width() {
    for shape in ["radius = 16", "box = [32, 32]"] {
        let text = scene(
            &map(&["..###...", "........", "..###..."]),
            shape,
            "at = [16, 48]\nvelocity = [100, 0]",
        );
        Game::new(&text)
            .step(120)
            .body()
            .assert_at(216.0, 48.0, 0.01);
    }
}

#[test]
fn a_body_leaves_a_ledge_at_the_moment_that_its_support_ends() {
    let level = map(&["........", "##......", "........", "........"]);
    // The box's left side passes x = 64 after 0.31 s.
    let body = Game::new(&scene(
        &level,
        "box = [16, 16]\ngravity = 1000",
        "at = [41, 104]\nvelocity = [100, 0]",
    ))
    .step(36)
    .body();
    body.assert_at(101.0, 104.0 - 500.0 * 0.29 * 0.29, 0.01);
}

#[test]
fn a_round_body_slips_past_a_corner_that_stops_a_square_one() {
    let x_of = |shape: &str| {
        let kind = format!("{shape}\ncontrol = {{ scheme = 'tank' }}");
        Game::new(&scene(
            &map(&["......", "......", "..#..."]),
            &kind,
            &format!("at = [20, 36]{}", hold(&["forward"], 0, 99)),
        ))
        .step(45)
        .body()
        .at
        .x
    };
    assert_eq!(x_of("box = [16, 16]"), 56.0);
    assert!(x_of("radius = 8") > 120.0);
}

#[test]
fn a_body_slightly_in_a_wall_is_moved_out_without_speed() {
    let body = Game::new(&scene(
        &map(&["...", "###"]),
        "restitution = 1",
        "at = [48, 35]",
    ))
    .step(5)
    .body();
    assert_eq!(
        (body.at, body.velocity),
        (Vec2::new(48.0, 40.0), Vec2::ZERO)
    );
}

#[test]
fn a_wall_beyond_a_wrapped_edge_is_met() {
    let text = scene(
        &format!("edges = 'wrap'\n{}", map(&["#..."])),
        "restitution = 1",
        "at = [100, 16]\nvelocity = [60, 0]",
    );
    Game::new(&text)
        .step(30)
        .body()
        .assert_at(110.0, 16.0, 0.01);
}

#[test]
fn friction_stops_a_slide_after_v_squared_over_two_mu_g() {
    let body = Game::new(&scene(
        "",
        "gravity = 1000\nfriction = 0.3",
        "at = [100, 8]\nvelocity = [250, 0]",
    ))
    .step(90)
    .body();
    body.assert_at(100.0 + 62_500.0 / 600.0, 8.0, 0.01);
    assert_eq!(body.velocity, Vec2::ZERO);
}

#[test]
fn a_dragged_bounce_is_the_same_at_any_tick_rate() {
    let text = scene(
        "",
        "gravity = 980\ndrag = 1.5\nrestitution = 0.9",
        "at = [100, 400]\nvelocity = [200, 0]",
    );
    let [coarse, fine] = [20, 500].map(|rate| {
        Game::new(&format!("tick_rate = {rate}\n{text}"))
            .step(2 * rate)
            .body()
    });
    coarse.assert_at(fine.at.x, fine.at.y, 0.1);
}

#[test]
fn landing_sends_one_contact_and_resting_none() {
    let mut game = Game::new(&scene("", "gravity = 1000", "at = [100, 13]"));
    let speeds: Vec<f32> = game
        .step(100)
        .contacts()
        .iter()
        .map(|contact| contact.speed.round())
        .collect();
    assert_eq!(speeds, [100.0]);
}

#[test]
fn a_system_that_is_switched_off_stops() {
    let fall = |system: &str| {
        let text = scene(
            "",
            "gravity = 1000",
            &format!("at = [100, 100]\n[[edit]]\nset = 'system.{system}'\nto = false"),
        );
        Game::new(&text).step(60).body().at.y.round()
    };
    assert_eq!(
        ["gravity", "move", "walls", "wander"].map(fall),
        [100.0, 100.0, -400.0, 8.0]
    );
}
