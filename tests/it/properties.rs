//! Seeded properties: random bodies thrown at random maps.

use bevy::prelude::*;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};
use wanderlab::Stage;

use crate::support::{Game, map, scene};

const CELL: f32 = 32.0;

struct Case {
    text: String,
    half_size: Vec2,
    is_round: bool,
    gravity: Vec2,
    is_solid: bool,
}

/// A wall down the middle, made of cells that touch only at their corners, and rubble around it.
fn random_case(seed: u64) -> Case {
    let mut random = Xoshiro128PlusPlus::seed_from_u64(seed);
    let cell = |random: &mut Xoshiro128PlusPlus, column: usize, row: usize| {
        column == 7 + row % 2 || column > 1 && random.random_bool(0.25)
    };
    let rows: Vec<String> = (0..9)
        .map(|row| (0..14).map(|column| if cell(&mut random, column, row) { '#' } else { '.' }).collect())
        .collect();
    let mut pick = |choices: &[f32]| choices[random.random_range(0..choices.len())];
    let (is_round, is_solid) = (seed.is_multiple_of(2), seed.is_multiple_of(3));
    let sizes = [0.5, 3.0, 8.0, 16.0, 21.0];
    let half_size = if is_round { Vec2::splat(pick(&sizes)) } else { Vec2::new(pick(&sizes), pick(&sizes)) };
    let gravity = Vec2::new(pick(&[0.0, 0.0, 300.0]), pick(&[0.0, -980.0, -20_000.0]));
    let kind = format!(
        "{}\ngravity = {gravity}\nrestitution = {}\nfriction = {}\ndrag = {}\nsolid = {is_solid}",
        if is_round { format!("radius = {}", half_size.x) } else { format!("box = {}", half_size * 2.0) },
        pick(&[0.0, 0.5, 1.0]),
        pick(&[0.0, 0.0, 0.4]),
        pick(&[0.0, 0.0, 3.0]),
    );
    let heading = if seed.is_multiple_of(5) { "45" } else { "[0, 360]" };
    let spawn = format!(
        "area = [0, 0, 200, 288]\ncount = 10\nspeed = [0, {}]\nheading = {heading}",
        pick(&[300.0, 5_000.0, 1_000_000.0])
    );
    let arena = map(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let text = format!(
        "seed = {seed}\ntick_rate = {}\n{}",
        pick(&[10.0, 60.0, 240.0]),
        scene(&arena, &kind, &spawn)
    );
    Case { text, half_size, is_round, gravity, is_solid }
}

fn depth_in(case: &Case, wall: Rect, at: Vec2) -> f32 {
    if case.is_round {
        case.half_size.x - at.distance(at.clamp(wall.min, wall.max))
    } else {
        (case.half_size + CELL / 2.0 - (at - wall.center()).abs()).min_element()
    }
}

#[test]
fn no_body_ends_in_or_beyond_a_wall_or_gains_energy() {
    for seed in 0..120 {
        let case = random_case(seed);
        let mut game = Game::new(&case.text);
        let walls: Vec<Rect> = game.0.world().resource::<Stage>().walls().collect();
        let room =
            Rect::from_corners(case.half_size, Vec2::new(8.0, 9.0) * CELL - case.half_size).inflate(0.01);
        let mut before = game.bodies();
        for tick in 1..=60 {
            let after = game.step(1).bodies();
            for (old, new) in before.iter().zip(&after) {
                let context = || format!("seed {seed}, tick {tick}: {old:?} to {new:?}\n{}", case.text);
                assert!(
                    room.contains(new.at) && new.velocity.is_finite() && (0.0..360.0).contains(&new.heading),
                    "{}",
                    context()
                );
                assert!(
                    walls.iter().all(|wall| depth_in(&case, *wall, new.at) < 0.01),
                    "in a wall; {}",
                    context()
                );
                let gained = (new.velocity.length_squared() - old.velocity.length_squared()) / 2.0
                    - case.gravity.dot(new.at - old.at);
                // Drag bends the path a little from the parabola that contacts are solved on.
                let rounding = 1e-5 * old.velocity.length_squared() + 2e-3 * case.gravity.length() + 1e-3;
                assert!(case.is_solid || gained <= rounding, "gained {gained}; {}", context());
            }
            before = after;
        }
    }
}
