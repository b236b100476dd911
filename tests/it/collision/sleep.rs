//! Settled piles sleep, and whatever could move them wakes them at once.

use bevy::prelude::*;

use crate::support::{Folder, Game, at_rate, highest, others, scene, wall};

const CRATE: &str = "box = [16, 16]\nsolid = true\ngravity = 980";
/// Every pile here is asleep by then, in seconds.
const SETTLED: u32 = 4;

/// Sixty crates, ten wide and six high, on a shelf whose top is at 100.
fn pile(more: &str) -> String {
    let spawn = "at = [108, 108]\ngrid = [10, 6]\nspacing = 16";
    scene("size = [600, 600]", CRATE, spawn) + &wall("rect = [100, 90, 260, 100]") + more
}

fn moving(game: &mut Game) -> usize {
    let bodies = game.bodies();
    let crates = bodies.iter().take(60);
    crates.filter(|body| body.velocity != Vec2::ZERO).count()
}

fn top_of_first_column(game: &mut Game) -> f32 {
    let mut bodies = game.bodies();
    bodies.retain(|body| body.at.x < 116.0);
    highest(&bodies)
}

fn balls() -> String {
    let kind = "radius = 6\nsolid = true\ngravity = 980\nrestitution = 0.3";
    let spawn = "at = [8, 8]\ngrid = [10, 20]\nspacing = 14\nspeed = 40\nheading = [0, 360]";
    scene("size = [150, 600]", kind, spawn)
}

#[test]
fn a_settled_pile_comes_to_a_dead_stop_at_any_tick_rate() {
    for rate in [30, 60, 240] {
        let mut game = at_rate(rate, &balls());
        let settled = game.step(12 * rate).bodies();
        assert!(
            settled.iter().all(|body| body.velocity == Vec2::ZERO),
            "{rate}"
        );
        assert_eq!(game.step(rate).bodies(), settled, "{rate}");
    }
}

#[test]
fn a_wide_pile_that_only_sways_falls_asleep() {
    let kind = "radius = 3\nsolid = true\ngravity = 980\nrestitution = 0.3";
    let spawn = "at = [6, 6]\ngrid = [60, 60]\nspacing = 12\nspeed = 100\nheading = [0, 360]";
    let mut game = Game::new(&scene("size = [720, 720]", kind, spawn));
    assert!(
        game.step(540)
            .bodies()
            .iter()
            .all(|body| body.velocity == Vec2::ZERO)
    );
}

#[test]
fn a_change_wakes_a_pile_in_the_same_tick() {
    for rate in [30, 60, 240] {
        let tick = SETTLED * rate;
        for (change, rise) in [
            ("[[edit]]\nset = 'kind.a.gravity'\nto = -980", 1.0),
            ("[[remove]]\nwall = 0", -1.0),
            ("[[remove]]\nbody = 0", -1.0),
            ("[[move]]\nbody = 0\nat = [400, 300]", -1.0),
            ("[[edit]]\nset = 'system.solids'\nto = false", -1.0),
        ] {
            let mut game = at_rate(rate, &pile(&format!("{change}\ntick = {tick}\n")));
            assert_eq!(moving(game.step(tick - 1)), 0, "{change} at {rate}");
            let before = top_of_first_column(&mut game);
            assert!(moving(game.step(2)) > 0, "{change} at {rate}");
            let after = top_of_first_column(game.step(rate / 2));
            assert!(
                (after - before) * rise > 10.0,
                "{change} at {rate}: {before} to {after}"
            );
        }
    }
}

#[test]
fn a_sleeping_pile_takes_a_blow_as_a_waking_one_does() {
    for rate in [30, 60, 240] {
        let [awake, asleep] = [rate / 4, SETTLED * rate].map(|tick| {
            let shot = others("shot", "radius = 4\nsolid = true", &[[20, 188]]);
            let throw = format!("[[move]]\ntick = {tick}\nbody = 60\nvelocity = [600, 0]\n");
            let mut game = at_rate(rate, &pile(&(shot + &throw)));
            assert_eq!(moving(game.step(tick)) == 0, tick > rate);
            game.step(rate / 5).bodies()
        });
        let momentum: f32 = asleep.iter().map(|body| body.velocity.x).sum();
        assert!((momentum - 600.0).abs() < 6.0, "{momentum} at {rate}");
        assert!(asleep[59].velocity.x > 10.0, "{rate}");
        for (awake, asleep) in awake.iter().zip(&asleep) {
            assert!(
                awake.at.distance(asleep.at) < 1.0,
                "{awake:?} and {asleep:?} at {rate}"
            );
        }
    }
}

#[test]
fn a_stack_that_slides_or_rides_however_slowly_stays_awake() {
    let gliding = pile("").replace("spacing = 16", "spacing = 16\nvelocity = [0.2, 0]");
    let lifted = pile("").replace(
        "260, 100]",
        "260, 100]\npath = [[0, 0], [0, 50]]\nspeed = 0.2",
    );
    for (text, direction) in [(gliding, Vec2::X), (lifted, Vec2::Y)] {
        let mut game = Game::new(&text);
        let before = game.step(300).bodies()[55].at;
        let moved = game.step(600).bodies()[55].at - before;
        assert!(moved.distance(2.0 * direction) < 0.1, "{moved}");
    }
}

#[test]
fn sleeping_and_waking_are_the_same_on_any_threads() {
    let folder =
        Folder::with_scene(&(balls() + "[[move]]\ntick = 720\nbody = 199\nvelocity = [0, 300]"));
    let [one, three] = [1, 3]
        .map(|threads| folder.json(&format!("run scene.toml --ticks 900 --threads {threads}")));
    assert_eq!(one, three);
}
