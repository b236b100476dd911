//! Solid bodies, flocks and goals.

use bevy::prelude::*;

use crate::support::{Folder, Game, OPEN, assert_near, hold, map, scene};

const ELASTIC: &str = "solid = true\nrestitution = 1";

#[test]
fn a_blow_follows_the_masses_and_the_restitution_for_any_shapes() {
    for (first, second) in [
        ("radius = 2", "radius = 90"),
        ("box = [10, 10]", "radius = 8"),
        ("box = [4, 4]", "box = [6, 300]"),
    ] {
        for speed in [300.0, 40_000.0] {
            let spawn = format!(
                "at = [0, 0]\nspeed = {speed}\n[kind.b]\n{second}\nsolid = true\nmass = 3\n[[spawn]]\nkind = 'b'\nat = [200, 0]"
            );
            let bodies = Game::new(&scene(
                OPEN,
                &format!("{first}\nsolid = true\nrestitution = 0.5"),
                &spawn,
            ))
            .step(60)
            .bodies();
            assert_near(bodies[0].velocity.x / speed, -0.125, 1e-3);
            assert_near(bodies[1].velocity.x / speed, 0.375, 1e-3);
        }
    }
}

#[test]
fn a_fast_blow_passes_down_a_row_within_one_tick() {
    let row = "at = [0, 0]\nspeed = 30000\n[[spawn]]\nkind = 'a'\nat = [60, 0]\ngrid = [5, 1]\nspacing = 40";
    let speeds: Vec<f32> = Game::new(&scene(OPEN, ELASTIC, row))
        .step(1)
        .bodies()
        .iter()
        .map(|body| body.velocity.x.round())
        .collect();
    assert_eq!(speeds, [0.0, 0.0, 0.0, 0.0, 0.0, 30_000.0]);
}

#[test]
fn solids_meet_across_a_wrapped_edge() {
    let pair = "at = [180, 50]\nspeed = 60\n[[spawn]]\nkind = 'a'\nat = [4, 50]";
    let bodies = Game::new(&scene("size = [200, 100]\nedges = 'wrap'", ELASTIC, pair))
        .step(20)
        .bodies();
    bodies[0].assert_at(188.0, 50.0, 0.01);
}

#[test]
fn an_elastic_crowd_keeps_its_energy_even_under_gravity() {
    let spawn = "at = [20, 100]\ngrid = [18, 12]\nspacing = 20\nspeed = 200\nheading = [0, 360]";
    let mut game = Game::new(&scene(
        "size = [400, 900]",
        &format!("radius = 4\ngravity = 300\n{ELASTIC}"),
        spawn,
    ));
    let energy = |game: &mut Game| {
        game.bodies()
            .iter()
            .map(|body| body.velocity.length_squared() / 2.0 + 300.0 * body.at.y)
            .sum::<f32>()
    };
    let before = energy(&mut game);
    assert_near(energy(game.step(600)) / before, 1.0, 0.01);
}

#[test]
fn a_pile_of_mixed_sizes_goes_still() {
    let big = "count = 300\n[kind.b]\nradius = 30\nsolid = true\nmass = 20\ngravity = 980\n[[spawn]]\nkind = 'b'\ncount = 3";
    let bodies = Game::new(&scene(
        "size = [240, 600]",
        "radius = 5\nsolid = true\ngravity = 980\nrestitution = 0.3",
        big,
    ))
    .step(1200)
    .bodies();
    assert!(
        (bodies
            .iter()
            .map(|body| body.velocity.length_squared())
            .sum::<f32>()
            / 303.0)
            .sqrt()
            < 1.0
    );
}

#[test]
fn a_crush_pushes_nobody_into_a_wall() {
    let press = format!(
        "area = [80, 8, 150, 56]\ncount = 30\n[kind.b]\nbox = [30, 64]\nsolid = true\nmass = 1000\ncontrol = {{ speed = 400 }}\n[[spawn]]\nkind = 'b'\nat = [20, 32]{}",
        hold(&["forward"], 0, 999)
    );
    let mut game = Game::new(&scene(
        &map(&[".....#..", ".....#.."]),
        "radius = 6\nsolid = true",
        &press,
    ));
    for _ in 0..200 {
        assert!(
            game.step(1)
                .bodies()
                .iter()
                .all(|body| body.at.x <= 154.01 && (5.99..=58.01).contains(&body.at.y))
        );
    }
}

#[test]
fn a_body_that_pushes_another_against_a_wall_stands_still() {
    let spawn = "at = [100, 50]\n[kind.b]\nsolid = true\n[[spawn]]\nkind = 'b'\nat = [140, 50]";
    let pusher = Game::new(&scene(
        "size = [200, 100]",
        "solid = true\nseek = { target = [500, 50] }",
        spawn,
    ))
    .step(120)
    .body();
    assert!(
        pusher.velocity.length() < 0.01 && pusher.heading == 0.0,
        "{pusher:?}"
    );
}

#[test]
fn a_heap_on_one_point_spreads_out_gently() {
    for kind in ["solid = true", ELASTIC] {
        let bodies = Game::new(&scene(OPEN, kind, "at = [0, 0]\ncount = 60"))
            .step(300)
            .bodies();
        let gaps = bodies
            .iter()
            .enumerate()
            .flat_map(|(index, a)| bodies[..index].iter().map(move |b| a.at.distance(b.at)));
        assert!(gaps.fold(f32::MAX, f32::min) > 15.0, "{kind}");
        assert!(bodies.iter().all(|body| body.at.length() < 400.0), "{kind}");
    }
}

#[test]
fn the_player_shoves_a_wanderer_along() {
    let player = format!(
        "at = [130, 100]\n[kind.b]\nbox = [20, 100]\nsolid = true\nmass = 5\ncontrol = {{}}\n[[spawn]]\nkind = 'b'\nat = [100, 100]{}",
        hold(&["forward"], 0, 99)
    );
    assert!(
        Game::new(&scene("", "solid = true\nwander = { speed = 10 }", &player))
            .step(60)
            .body()
            .at
            .x
            > 250.0
    );
}

#[test]
fn a_body_that_walks_straight_at_a_threat_turns_and_runs() {
    let kind = "wander = { interval = 100 }\nflee = { from = [300, 0], radius = 100, speed = 150 }";
    let path = Game::new(&scene(OPEN, kind, "at = [150, 0]\nheading = 0")).path(240);
    assert!(
        path.iter()
            .all(|body| body.at.distance(Vec2::new(300.0, 0.0)) > 60.0)
    );
}

#[test]
fn every_behaviour_gives_the_same_bits_on_any_number_of_threads() {
    // Every system shares its work from 60,000 bodies on, or sooner.
    let kind = "radius = 1\nsolid = true\ngravity = 50\ndrag = 0.1\nwander = { mode = 'smooth' }\nflock = { radius = 8 }\n\
                flee = { from = 'b' }\nsprite = { hold = 1 }";
    let spawn =
        "count = 64000\n[kind.b]\nseek = { target = 'a' }\n[[spawn]]\nkind = 'b'\ncount = 5000";
    let folder = Folder::with_scene(&scene("", kind, spawn));
    let [one, three] = [1, 3].map(|threads| {
        folder.output(&format!(
            "run scene.toml --ticks 10 --every 10 --csv - --threads {threads}"
        ))
    });
    assert_eq!(one.lines().count(), 1 + 2 * 69_000);
    assert!(one == three);
}

#[test]
fn the_games_are_won_by_their_recorded_keys_and_not_by_standing_still() {
    let folder = Folder::with_fixtures();
    for game in ["round-up", "platformer", "heist", "outbreak"] {
        let scene = std::fs::read_to_string(crate::support::project(&format!(
            "assets/scenes/{game}.toml"
        )))
        .unwrap();
        folder.write(
            "played.toml",
            scene + &folder.read(&format!("{game}-win.toml")),
        );
        assert_eq!(
            folder.json("run played.toml --ticks 5400")["goal"],
            "won",
            "{game}"
        );
        let idle = if game == "heist" { "open" } else { "lost" };
        assert_eq!(
            folder.json(&format!("run {game} --ticks 5400"))["goal"],
            idle,
            "{game}"
        );
    }
}
