//! Polygons, slopes, one-way and moving platforms, ladders and ice.

use bevy::prelude::*;
use wanderlab::Stage;
use wanderlab::params::Clock;

use crate::support::{
    Folder, Game, assert_near, at_rate, highest, hold, map, others, player, round_player, scene,
    wall,
};

/// 30 degrees, falling to the right.
const RAMP: &str = "\n[[wall]]\npolygon = [[0, 0], [1000, 0], [0, 577.35027]]\n";
const LEGEND: &str = "\nlegend = { '/' = 'slope-up', L = 'slope-down', '=' = 'one-way', '~' = 'ice', H = 'ladder', T = 'ladder-top' }";

#[test]
fn a_slide_gains_g_times_sin_theta_less_mu_cos_theta_or_holds() {
    for (shape, at) in [
        ("radius = 8", "[104, 526.54344]"),
        ("box = [16, 16]", "[108, 527.61524]"),
    ] {
        for (friction, solid) in [
            (0.0, false),
            (0.3, true),
            (0.57, false),
            (0.58, false),
            (0.58, true),
        ] {
            let kind = format!("{shape}\ngravity = 1000\nfriction = {friction}\nsolid = {solid}");
            let mut game = Game::new(&(scene("", &kind, &format!("at = {at}")) + RAMP));
            let slid = game.body().at.distance(game.step(60).body().at);
            assert_near(
                slid,
                500.0 * (0.5 - friction * 0.75_f32.sqrt()).max(0.0),
                0.02,
            );
        }
    }
}

#[test]
fn a_body_leaves_a_ledge_of_cells_as_it_leaves_the_same_ledge_drawn_as_a_polygon() {
    let mut rows = vec!["...................."; 20];
    let bare = map(&rows) + "\nedges = 'open'";
    rows[19] = "####................";
    let cells = map(&rows) + "\nedges = 'open'";
    for rate in [30, 60, 240] {
        for shape in ["box = [16, 16]", "radius = 8"] {
            let path = |arena: &str, more: &str| {
                let kind = format!("{shape}\ngravity = [900, -1000]");
                at_rate(rate, &(scene(arena, &kind, "at = [100, 40]") + more)).path(rate / 2)
            };
            let on_cells = path(&cells, "");
            assert_eq!(on_cells, path(&cells, &wall("rect = [500, 500, 510, 510]")));
            let on_polygon = path(&bare, &wall("rect = [0, 0, 128, 32]"));
            for (body, twin) in on_cells.iter().zip(&on_polygon) {
                body.assert_at(twin.at.x, twin.at.y, 0.001);
            }
            // It slides until its foot is past the ledge at 128, and then falls freely.
            let slide: f32 = if shape.starts_with("box") { 36.0 } else { 28.0 };
            let fall = 0.5 - (slide / 450.0).sqrt();
            on_cells[on_cells.len() - 1].assert_at(212.5, 40.0 - 500.0 * fall * fall, 0.01);
        }
    }
}

#[test]
fn a_line_is_a_mirror_from_either_side_at_any_speed() {
    for (speed, ticks) in [(200, 120), (12_000, 2)] {
        for (from, sense, x, y) in [(300, 1, 585.858, 314.142), (900, -1, 614.142, 85.858)] {
            let text = scene(
                "",
                "radius = 10\nrestitution = 1",
                &format!("at = [{from}, 200]\nvelocity = [{}, 0]", sense * speed),
            );
            Game::new(&(text + &wall("line = [[400, 0], [800, 400]]")))
                .step(ticks)
                .body()
                .assert_at(x, y, 0.01);
        }
    }
}

#[test]
fn a_runner_keeps_its_speed_and_its_feet_over_every_crest_and_join() {
    let strips: String = (0..5)
        .map(|strip| 300.0 + 37.3 * strip as f32)
        .map(|x| {
            let end = x + 37.3;
            let height = |x: f32| (x - 300.0) / 12.0;
            wall(&format!(
                "polygon = [[{x}, 32], [{end}, 32], [{end}, {}], [{x}, {}]]",
                32.0 + height(end),
                32.0 + height(x)
            ))
        })
        .collect();
    let air = ".".repeat(30);
    let flat = map(&[&air, &air, &air, &air, &air, &air, &"#".repeat(30)]);
    let cells = map(&[
        &air,
        &air,
        &air,
        &air,
        "........../##L",
        "........./####L./L",
        &"#".repeat(30),
    ]) + LEGEND;
    for (arena, walls) in [
        (
            &flat,
            wall("polygon = [[300, 32], [380, 112], [440, 112], [460, 132], [560, 32]]"),
        ),
        (
            &flat,
            wall("line = [[300, 32], [400, 92], [450, 92], [540, 32]]\none_way = true"),
        ),
        (
            &flat,
            strips + &wall("polygon = [[486.5, 32], [486.5, 47.541668], [600, 32]]"),
        ),
        (&cells, String::new()),
    ] {
        for (kind, speed) in [player(""), round_player("") + "solid = true\nfriction = 1"]
            .iter()
            .flat_map(|kind| [(kind, 20), (kind, 240)])
        {
            for (from, key) in [(260, "right"), (630, "left")] {
                let text = scene(
                    arena,
                    &kind.replace("240", &speed.to_string()),
                    &format!("at = [{from}, 52]"),
                ) + &walls
                    + &hold(&[key], 0, 9999);
                let mut game = Game::new(&text);
                let step = speed as f32 / 60.0;
                for _ in 0..30_000 / speed {
                    let before = game.body();
                    let after = game.step(1).body();
                    let moved = before.at.distance(after.at);
                    assert!(
                        game.touching().is_grounded()
                            && (0.7 * step..1.002 * step).contains(&moved),
                        "{after:?}\n{text}"
                    );
                    assert_near(after.velocity.length(), speed as f32, 0.01);
                }
                assert_near(game.body().at.y, 52.0, 0.001);
            }
        }
    }
}

#[test]
fn a_player_lands_on_a_slope_without_sliding_and_comes_back_to_where_it_set_off() {
    for kind in [player("accel = 900, brake = 300"), round_player("")] {
        let mut game = Game::new(&(scene("", &kind, "at = [300, 500]") + RAMP));
        assert_near(game.step(600).body().at.x, 300.0, 0.001);
    }
    let mut game = Game::new(
        &(scene("", &player(""), "at = [500, 330]")
            + RAMP
            + &hold(&["left"], 30, 90)
            + &hold(&["right"], 90, 150)),
    );
    let start = game.step(30).body().at;
    assert_near(game.step(60).body().at.distance(start), 240.0, 0.01);
    game.step(60).body().assert_at(start.x, start.y, 0.01);
}

#[test]
fn a_slope_over_max_slope_is_a_wall_that_neither_steering_nor_jumping_climbs() {
    let taps: String = (60..300)
        .step_by(45)
        .map(|tick| hold(&["jump"], tick, tick + 25))
        .collect();
    for steering in ["", "accel = 4000,"] {
        for (max_slope, peak) in [(59, 124.0), (61, 470.0)] {
            let control = format!("{steering} max_slope = {max_slope}");
            for kind in [player(&control), round_player(&control)] {
                let text = scene("", &kind, "at = [200, 20]")
                    + &wall("polygon = [[300, 0], [500, 346], [1280, 346], [1280, 0]]");
                assert_near(
                    highest(&Game::new(&(text + &hold(&["right"], 0, 999) + &taps)).path(300)),
                    peak,
                    0.1,
                );
            }
        }
    }
}

#[test]
fn two_steep_banks_hold_a_player_up_so_that_it_can_jump_out() {
    let text = scene("", &player(""), "at = [200, 300]")
        + &wall("line = [[100, 300], [200, 50], [300, 300]]")
        + &hold(&["jump"], 90, 150);
    let path = Game::new(&text).path(130);
    assert_near(highest(&path[90..]) - path[89].at.y, 104.0, 0.1);
}

#[test]
fn a_one_way_platform_holds_only_feet_that_cleared_it_and_back_with_jump_drops_through() {
    for kind in [player(""), round_player(""), player("") + "solid = true"] {
        for (rate, top, rest) in [
            (10, 103, 123.0),
            (60, 100, 120.0),
            (1000, 100, 120.0),
            (60, 105, 20.0),
        ] {
            let shelf = wall(&format!(
                "line = [[400, {top}], [0, {top}]]\none_way = true"
            ));
            let keys = hold(&["jump"], 0, rate) + &hold(&["back", "jump"], 2 * rate, 2 * rate + 1);
            let mut game = at_rate(rate, &(scene("", &kind, "at = [100, 20]") + &shelf + &keys));
            assert_near(game.step(2 * rate).body().at.y, rest, 0.001);
            assert_near(game.step(rate).body().at.y, 20.0, 0.001);
        }
    }
}

#[test]
fn a_drop_does_not_pass_solid_ground_under_the_other_foot() {
    let arena = map(&["...", "...", "...", "...", "...", "=#=", "...", "..."]) + LEGEND;
    for (x, height) in [(28, 116.0), (68, 116.0), (15, 20.0)] {
        let text = scene(&arena, &player(""), &format!("at = [{x}, 116]"))
            + &hold(&["back", "jump"], 5, 6);
        assert_near(Game::new(&text).step(90).body().at.y, height, 0.001);
    }
}

#[test]
fn a_rider_keeps_its_place_through_every_turn_of_a_platform_and_through_a_jump() {
    let ferry = wall(
        "rect = [0, 180, 200, 200]\npath = [[0, 0], [0, 97], [410, 150], [800, 150]]\nspeed = 130",
    );
    for kind in [
        player(""),
        player("accel = 500, brake = 100") + "solid = true\ndrag = 1",
        round_player(""),
        "box = [18, 40]\ngravity = 900\nwander.speed = 0".into(),
    ] {
        let mut game =
            Game::new(&(scene("", &kind, "at = [100, 220]") + &ferry + &hold(&["jump"], 270, 330)));
        let mut place = None;
        for tick in 1..3600 {
            let at = game.step(1).body().at;
            let world = game.0.world();
            let riding = at
                - world
                    .resource::<Stage>()
                    .shaped_walls()
                    .next()
                    .unwrap()
                    .offset(world.resource::<Clock>(), 1.0);
            if tick >= 120 && !(271..330).contains(&tick) && !(tick >= 330 && kind.contains("drag"))
            {
                let place = *place.get_or_insert(riding.with_y(220.0));
                assert!(
                    riding.abs_diff_eq(place, 0.05),
                    "{riding} at tick {tick}: {kind}"
                );
            }
        }
    }
}

#[test]
fn a_platform_pushes_a_body_and_then_overlaps_it_rather_than_crush_it_into_a_wall() {
    let ram = wall("rect = [100, 0, 200, 100]\npath = [[0, 0], [250, 0]]");
    for kind in [
        player(""),
        round_player("") + "solid = true",
        "box = [18, 40]\ngravity = 900".into(),
    ] {
        let mut game = Game::new(&(scene("size = [400, 400]", &kind, "at = [300, 20]") + &ram));
        let half = if kind.contains("radius") { 20.0 } else { 9.0 };
        game.step(90).body().assert_at(350.0 + half, 20.0, 0.01);
        game.step(300).body().assert_at(400.0 - half, 20.0, 0.01);
    }
}

#[test]
fn a_crate_is_carried_by_its_friction_and_a_stack_by_a_lift() {
    let platform = |to: &str| wall(&format!("rect = [0, 180, 300, 200]\npath = [[0, 0], {to}]"));
    let kind = "box = [32, 32]\ngravity = 1000\nfriction = 0.5\nsolid = true";
    // It slips v² / 2μg while it gets up to speed.
    Game::new(&(scene("", kind, "at = [100, 216]") + &platform("[900, 0]")))
        .step(120)
        .body()
        .assert_at(290.0, 216.0, 0.01);
    let stack =
        scene("", kind, "at = [100, 216]\ngrid = [1, 3]\nspacing = 32") + &platform("[0, 400]");
    Game::new(&stack).step(120).bodies()[2].assert_at(100.0, 480.0, 0.1);
}

#[test]
fn a_ladder_is_climbed_held_stood_on_and_jumped_from() {
    let arena = map(&[
        "......", "......", "......", "##T###", "..H...", "..H...", "..H...", "######",
    ]) + LEGEND;
    let keys = hold(&["forward"], 0, 30)
        + &hold(&["forward"], 60, 120)
        + &hold(&["back"], 130, 175)
        + &hold(&["jump"], 180, 220);
    let mut game = Game::new(&(scene(&arena, &player(""), "at = [80, 52]") + &keys));
    game.step(60).body().assert_at(80.0, 112.0, 0.001);
    game.step(70).body().assert_at(80.0, 180.0, 0.001);
    assert!(game.touching().is_grounded());
    game.step(50).body().assert_at(80.0, 90.0, 0.001);
    assert_near(highest(&game.path(40)), 194.0, 0.1);
}

#[test]
fn ice_scales_braking_whether_it_is_a_cell_or_a_wall() {
    let rink = |floor: &str| map(&[&".".repeat(30), &".".repeat(30), &floor.repeat(30)]) + LEGEND;
    for (arena, more, slide) in [
        (rink("#"), String::new(), 12.0),
        (rink("~"), String::new(), 120.0),
        (rink("."), wall("rect = [0, 0, 960, 32]\ngrip = 0.5"), 24.0),
    ] {
        let text = scene(
            &arena,
            &player("brake = 2400"),
            "at = [100, 52]\nvelocity = [240, 0]",
        ) + &more;
        Game::new(&text)
            .step(120)
            .body()
            .assert_at(100.0 + slide, 52.0, 0.01);
    }
}

#[test]
fn wanderers_flocks_and_seekers_keep_moving_among_slopes() {
    let walls = wall("polygon = [[100, 0], [200, 60], [260, 60], [300, 0]]")
        + &wall("polygon = [[150, 150], [260, 180], [190, 190], [200, 260]]");
    for kind in [
        "wander = {}",
        "wander = {}\nflock = {}\nsolid = true",
        "wander.mode = 'cardinal'\nbox = [12, 12]",
        "wander = {}\ngravity = 900",
    ] {
        let mut game = Game::new(&(scene("size = [400, 300]", kind, "count = 12") + &walls));
        let moments: Vec<_> = (0..60).map(|_| game.step(30).bodies()).collect();
        for body in 0..12 {
            let walked: f32 = moments[30..]
                .array_windows()
                .map(|[a, b]| a[body].at.distance(b[body].at))
                .sum();
            assert!(walked > 200.0, "{kind}: {walked}");
        }
    }
    let seeker = scene("", "gravity = 900\nseek.target = [380, 0]", "at = [20, 8]") + &walls;
    Game::new(&seeker)
        .step(300)
        .body()
        .assert_at(380.0, 8.0, 0.01);
}

#[test]
fn a_wall_can_be_added_changed_and_removed_in_a_run_and_a_platform_does_not_jump_when_its_speed_does()
 {
    let lift =
        wall("tick = 30\nid = 7\nrect = [0, 0, 200, 100]\npath = [[0, 0], [0, 500]]\nspeed = 60");
    let later =
        "[[edit]]\ntick = 90\nset = 'wall.7.speed'\nto = 120\n[[remove]]\ntick = 150\nwall = 7";
    let mut game = Game::new(&(scene("", &player(""), "at = [100, 400]") + &lift + later));
    assert_near(game.step(90).body().at.y, 180.0, 0.01);
    assert_near(game.step(60).body().at.y, 300.0, 0.01);
    assert_near(game.step(90).body().at.y, 20.0, 0.01);

    let covered = scene("", "", "at = [100, 150]") + &wall("tick = 1\nrect = [0, 0, 400, 200]");
    assert!(Game::new(&covered).step(2).body().at.y >= 208.0);
}

#[test]
fn a_legend_changes_only_its_own_letters_and_its_bodies_are_numbered_last() {
    let arena = map(&["o.^^..", "X.#/.o"])
        + "\nlegend = { X = 'wall', '#' = 'floor', o = { spawn = 'coin' }, '^' = { zone = 'spikes' } }";
    let text = scene(&arena, "", "tick = 1\nat = [80, 16]") + &others("coin", "", &[]);
    let rows = Folder::with_scene(&text).output("run scene.toml --ticks 1 --csv -");
    let last: Vec<_> = rows
        .lines()
        .skip(3)
        .map(|row| row.split(',').skip(2).take(4).collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(last, ["0 a 80 16", "1 coin 16 48", "2 coin 176 16"]);

    let game = Game::new(&text);
    let stage = game.0.world().resource::<Stage>();
    assert_eq!(
        stage.walls().collect::<Vec<_>>(),
        [Rect::new(0.0, 0.0, 32.0, 32.0)]
    );
    assert_eq!(
        stage
            .zones()
            .map(|zone| (zone.name(), zone.points()[2]))
            .collect::<Vec<_>>(),
        [("spikes", Vec2::new(128.0, 64.0))]
    );
    assert_eq!(stage.shaped_walls().count(), 0);
}

#[test]
fn each_bad_piece_is_refused_with_its_cause() {
    let too_many = format!("[[wall]]\nline = [{}]", "[0, 0],".repeat(100_001));
    for (text, words) in [
        (
            "[[wall]]\npolygon = [[0, 0], [10, 10]]",
            &["line 2", "polygon", "3 or more points"][..],
        ),
        (
            "[[wall]]\npolygon = [[0, 0], [5, 5], [10, 10]]",
            &["no area"],
        ),
        ("[[wall]]\nline = [0, 0, 5, 5]", &["[[x, y]"]),
        ("[[wall]]\nline = [[5, 5], [5, 5]]", &["single point"]),
        ("[[wall]]\none_way = true", &["no shape"]),
        (
            "[[wall]]\nrect = [0, 0, 9, 9]\nline = [[0, 0], [9, 9]]",
            &["both"],
        ),
        ("[[zone]]\nline = [[0, 0], [9, 9]]", &["unknown key `line`"]),
        (
            "wall = [{ rect = [0, 0, 9, 9], id = 1 }, { rect = [0, 0, 9, 9] }]",
            &["`wall.1` already"],
        ),
        ("[[edit]]\nset = 'wall.3.speed'\nto = 1", &["no `wall.3`"]),
        (
            "[arena]\nmap = '.'\nlegend = { '/' = 'slop-up' }",
            &["slope-up"],
        ),
        (
            "[arena]\nmap = '.'\nlegend = { ramp = 'slope-up' }",
            &["one letter"],
        ),
        (
            "[arena]\nmap = '.'\nlegend.o.spawn = 'coin'",
            &["no kind `coin`"],
        ),
        (&too_many, &["limit of 100000"]),
    ] {
        Folder::with_scene(text).assert_refused("check scene.toml", words);
    }
}

#[test]
fn the_lesson_on_slopes_shows_what_it_says() {
    let mut game = Game::new(include_str!("../../../assets/scenes/slopes.toml"));
    let speeds = game
        .step(60)
        .bodies()
        .into_iter()
        .map(|body| body.velocity.length());
    for (speed, wanted) in speeds.zip([25.364, 0.0, 41.417, 0.0, 56.21, 16.072]) {
        assert_near(speed, wanted, 0.02);
    }
}

#[test]
fn a_spawn_finds_the_one_free_cell_among_ninety_thousand_that_pieces_fill() {
    for corner in [Vec2::new(992.0, 1600.0), Vec2::new(1024.0, 8000.0)] {
        let Vec2 { x, y } = corner;
        let Vec2 { x: right, y: top } = corner + 32.0;
        let around = [
            [0.0, 0.0, 9600.0, y],
            [0.0, top, 9600.0, 9600.0],
            [0.0, y, x, top],
            [right, y, 9600.0, top],
        ];
        let walls = around
            .map(|rect| wall(&format!("rect = {rect:?}")))
            .concat();
        let body = Game::new(&(scene("size = [9600, 9600]", "radius = 8", "") + &walls)).body();
        assert!(
            (body.at - corner - 16.0).abs().max_element() < 8.1,
            "{body:?}"
        );
    }
}

#[test]
fn a_body_that_is_eased_out_of_a_wall_past_a_wrapped_edge_comes_in_on_the_other_side() {
    let wall = "size = [200, 100]\nedges = 'wrap'\n[[wall]]\nrect = [0, 70, 200, 96]";
    let body = Game::new(&scene(wall, "", "at = [50, 98]")).step(0).body();
    body.assert_at(50.0, 4.0, 0.1);
}
