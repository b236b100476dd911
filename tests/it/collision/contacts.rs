//! What a body touches, and how its own steering meets that.

use bevy::prelude::*;

use crate::support::{
    Game, OPEN, assert_near, at_rate, highest, hold, map, others, player, scene, wall,
};

const CRATE: &str = "box = [32, 32]\ngravity = 1800\nsolid = true";
const STEERINGS: [&str; 2] = ["", "accel = 2000, brake = 2400"];

#[test]
fn contacts_tell_ground_wall_and_ceiling_with_their_normals_bodies_and_velocities() {
    let ferry = wall("rect = [0, 80, 400, 100]\npath = [[0, 0], [900, 0]]\nspeed = 50");
    let beside = others(
        "crate",
        "box = [32, 32]\nsolid = true\nmass = 1e6",
        &[[140, 120]],
    );
    let roof = wall("rect = [0, 140, 400, 160]");
    let text = scene("", &(player("") + "solid = true"), "at = [100, 120]")
        + &ferry
        + &roof
        + &beside
        + &hold(&["right"], 0, 99);
    let mut game = Game::new(&text);
    let contacts = game.step(30).touching();
    let [ground, side, ceiling] =
        [contacts.ground(), contacts.wall(), contacts.ceiling()].map(Option::unwrap);
    assert_eq!(
        (ground.normal, ground.velocity, ground.entity),
        (Vec2::Y, Vec2::X * 50.0, None)
    );
    assert_eq!((side.normal, ceiling.normal), (Vec2::NEG_X, Vec2::NEG_Y));
    assert_near(
        game.get::<wanderlab::Position>(side.entity.unwrap())
            .unwrap()
            .0
            .x,
        140.0,
        0.1,
    );
}

#[test]
fn crates_that_are_flush_with_the_floor_are_floor_for_a_player_and_for_a_crate() {
    let pit = map(&[
        "...............",
        "...............",
        "...............",
        "#####...#######",
        "###############",
    ]);
    let crates = others("crate", CRATE, &[[176, 48], [208, 48], [240, 48]]);
    for steering in STEERINGS {
        let text = scene(&pit, &(player(steering) + "solid = true"), "at = [60, 84]")
            + &crates
            + &hold(&["right"], 0, 99);
        assert!(
            Game::new(&text).path(80)[10..]
                .iter()
                .all(|body| (body.velocity.x - 240.0).abs() < 0.01)
        );
    }
    let slid = scene(&pit, CRATE, "at = [60, 80]\nvelocity = [100, 0]") + &crates;
    Game::new(&slid)
        .step(180)
        .body()
        .assert_at(360.0, 80.0, 0.05);
}

#[test]
fn a_blow_on_one_row_of_slippery_crates_moves_no_other_row() {
    for rate in [30, 60, 240] {
        for (row, speed) in [(1, 30.0), (1, 400.0), (3, 30.0), (3, 400.0)] {
            let (x, y) = (284.0 - speed / 2.0, 16 + 32 * row);
            let text = scene("", CRATE, "at = [316, 16]\ngrid = [6, 4]\nspacing = 32")
                + "[kind.ram]\nbox = [32, 28]\nsolid = true\n"
                + &format!("[[spawn]]\nkind = 'ram'\nat = [{x}, {y}]\nvelocity = [{speed}, 0]\n");
            let bodies = at_rate(rate, &text).step(rate * 2 / 3).bodies();
            for (index, body) in bodies[..24].iter().enumerate() {
                // The ram and the six crates in its row share its momentum.
                let share = if index / 6 == row { 1.0 / 7.0 } else { 0.0 };
                assert_near(body.velocity.x / speed, share, 0.002);
            }
        }
    }
}

#[test]
fn a_bouncy_player_keeps_a_buffered_jump_at_its_full_height() {
    for drop in [130, 134, 138] {
        let text = scene(
            "",
            &(player("") + "restitution = 0.5"),
            &format!("at = [100, {drop}]"),
        ) + &hold(&["jump"], 18, 99);
        assert_near(highest(&Game::new(&text).path(70)[22..]), 124.0, 0.1);
    }
}

#[test]
fn friction_neither_climbs_nor_hangs_on_a_wall_nor_slows_a_run() {
    for (steering, solid) in STEERINGS
        .into_iter()
        .flat_map(|steering| [(steering, true), (steering, false)])
    {
        let kind = player(steering) + &format!("friction = 0.5\nsolid = {solid}");
        let pushing = |at: &str| scene("", &kind, at) + &hold(&["right"], 0, 999);
        let taps: String = (5..300)
            .step_by(30)
            .map(|tick| hold(&["jump"], tick, tick + 25))
            .collect();
        assert_near(
            highest(&Game::new(&(pushing("at = [1271, 20]") + &taps)).path(300)),
            124.0,
            0.1,
        );
        assert_near(
            Game::new(&pushing("at = [100, 20]"))
                .step(60)
                .body()
                .velocity
                .x,
            240.0,
            0.01,
        );
        for rate in [30, 240] {
            at_rate(rate, &pushing("at = [1271, 600]"))
                .step(rate / 2)
                .body()
                .assert_at(1271.0, 375.0, 0.01);
        }
    }
    let seeker = scene(
        "",
        "gravity = 1800\nfriction = 1\nseek = { target = [2000, 0], speed = 100 }",
        "at = [1222, 8]",
    );
    Game::new(&seeker)
        .step(15)
        .body()
        .assert_at(1247.0, 8.0, 0.01);
}

#[test]
fn a_row_of_crates_stops_a_player_of_any_weight_at_the_wall() {
    let crates = others(
        "crate",
        CRATE,
        &[140, 180, 220, 260, 300, 340].map(|x| [x, 16]),
    );
    for (steering, mass) in STEERINGS
        .into_iter()
        .flat_map(|steering| [1, 70, 1000].map(|mass| (steering, mass)))
    {
        let kind = player(steering) + &format!("solid = true\nmass = {mass}\nsprite = {{}}");
        let path = Game::new(
            &(scene("size = [450, 400]", &kind, "at = [100, 20]")
                + &crates
                + &hold(&["right"], 0, 999)),
        )
        .path(300);
        assert!(path.iter().all(|body| body.at.x < 250.0), "{mass} kg");
        assert_near(path[299].at.x, 249.0, 0.5);
        assert!(
            path[200..].iter().all(|body| body.frame == Some(6)),
            "it runs on the spot"
        );
    }
}

#[test]
fn a_carried_body_stands_and_one_that_walks_against_its_platform_runs() {
    let ferry = wall("rect = [0, 80, 900, 100]\npath = [[0, 0], [240, 0]]\nspeed = 240");
    let text = scene("", &(player("") + "sprite = {}"), "at = [300, 120]")
        + &ferry
        + &hold(&["right"], 70, 110);
    let path = Game::new(&text).path(110);
    assert!(path[5..70].iter().all(|body| body.frame == Some(6)));
    assert!(
        path[71..]
            .iter()
            .all(|body| body.frame < Some(6) && body.velocity.x.abs() < 0.01)
    );
}

#[test]
fn a_jump_from_a_rising_body_is_as_high_above_it() {
    let lift = "[kind.lift]\nbox = [200, 20]\nsolid = true\nmass = 1e6\n[[spawn]]\nkind = 'lift'\nat = [500, 100]\nvelocity = [0, 400]";
    let mut game = Game::new(
        &(scene(
            OPEN,
            &(player("") + "solid = true"),
            "at = [500, 130]\nvelocity = [0, 400]",
        ) + lift
            + &hold(&["jump"], 30, 99)),
    );
    let above = (0..90)
        .map(|_| game.step(1).bodies())
        .map(|both| both[0].at.y - both[1].at.y);
    assert_near(above.fold(0.0, f32::max), 134.0, 0.2);
}

#[test]
fn a_tank_goes_from_falling_to_flying_with_no_sudden_change() {
    for accel in ["", "accel = 1500"] {
        let height = |heading: f32| {
            let text = scene(
                OPEN,
                &format!("gravity = 980\ncontrol = {{ {accel} }}"),
                &format!("at = [0, 0]\nheading = {heading}"),
            );
            Game::new(&(text + &hold(&["forward"], 0, 99)))
                .step(60)
                .body()
                .at
                .y
        };
        let heights: Vec<f32> = (0..70).map(|step| height(step as f32 / 2.0)).collect();
        assert_near(heights[0], -490.0, 0.01);
        assert!(
            heights[69] > 50.0 && heights.array_windows().all(|[a, b]| (b - a).abs() < 50.0),
            "{heights:?}"
        );
    }
}

#[test]
fn a_sliding_box_finds_a_doorway_that_it_fits_whether_it_is_steered_or_seeks() {
    let door = map(&[
        "#####.####",
        "#####.####",
        "#####.####",
        "..........",
        "..........",
    ]);
    for kind in [
        "control.scheme = 'eight-way'",
        "seek = { target = [4000, 4000], speed = 200 }",
        "control.scheme = 'eight-way'\nsolid = true",
    ] {
        for start in 0..10 {
            let text = scene(
                &door,
                &format!("box = [31, 31]\n{kind}"),
                &format!("at = [{}, 48.5]", 90.0 + 0.23 * start as f32),
            );
            assert!(
                Game::new(&(text + &hold(&["forward", "right"], 0, 99)))
                    .step(90)
                    .body()
                    .at
                    .y
                    > 80.0,
                "{kind}"
            );
        }
    }
}

#[test]
fn pushing_a_bouncy_body_at_a_wall_neither_shakes_it_nor_strikes_again() {
    let text = scene(
        "",
        "restitution = 1\ncontrol.scheme = 'eight-way'",
        "at = [1250, 100]",
    ) + &hold(&["right"], 0, 99);
    let mut game = Game::new(&text);
    assert!(
        game.path(60)[10..]
            .iter()
            .all(|body| body.at == Vec2::new(1272.0, 100.0))
    );
    assert_eq!(game.contacts().len(), 1);
}

#[test]
fn a_part_cell_ends_at_a_wrapped_edge() {
    let text = scene(
        "edges = 'wrap'",
        "radius = 3\ngravity = 100",
        "at = [336, 40]",
    ) + "[[paint]]\ncells = [[10, 22]]";
    Game::new(&text)
        .step(600)
        .body()
        .assert_at(336.0, 3.0, 0.01);
}

#[test]
fn a_cornered_body_flees_along_a_wall_at_any_angle() {
    for more in [String::new(), wall("line = [[30, 0], [14, 400]]")] {
        let text = scene(
            "size = [400, 400]",
            "flee = { from = [90, 200] }",
            "at = [50, 200]",
        ) + &more;
        assert!(
            Game::new(&text)
                .step(300)
                .body()
                .at
                .distance(Vec2::new(90.0, 200.0))
                > 110.0
        );
    }
}
