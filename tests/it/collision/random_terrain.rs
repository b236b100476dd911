//! Seeded properties: random bodies thrown at random maps, polygons and platforms.

use bevy::prelude::*;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};
use wanderlab::Stage;

use crate::support::{Game, hold, map, scene, wall};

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
        .map(|row| {
            (0..14)
                .map(|column| {
                    if cell(&mut random, column, row) {
                        '#'
                    } else {
                        '.'
                    }
                })
                .collect()
        })
        .collect();
    let mut pick = |choices: &[f32]| choices[random.random_range(0..choices.len())];
    let is_round = seed.is_multiple_of(2);
    let is_solid = seed.is_multiple_of(3);
    let sizes = [0.5, 3.0, 8.0, 16.0, 21.0];
    let half_size = if is_round {
        Vec2::splat(pick(&sizes))
    } else {
        Vec2::new(pick(&sizes), pick(&sizes))
    };
    let gravity = Vec2::new(pick(&[0.0, 0.0, 300.0]), pick(&[0.0, -980.0, -20_000.0]));
    let kind = format!(
        "{}\ngravity = {gravity}\nrestitution = {}\nfriction = {}\ndrag = {}\nsolid = {is_solid}",
        if is_round {
            format!("radius = {}", half_size.x)
        } else {
            format!("box = {}", half_size * 2.0)
        },
        pick(&[0.0, 0.5, 1.0]),
        pick(&[0.0, 0.0, 0.4]),
        pick(&[0.0, 0.0, 3.0]),
    );
    let heading = if seed.is_multiple_of(5) {
        "45"
    } else {
        "[0, 360]"
    };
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
    Case {
        text,
        half_size,
        is_round,
        gravity,
        is_solid,
    }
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
        let room = Rect::from_corners(case.half_size, Vec2::new(8.0, 9.0) * CELL - case.half_size)
            .inflate(0.01);
        let mut before = game.bodies();
        for tick in 1..=60 {
            let after = game.step(1).bodies();
            for (old, new) in before.iter().zip(&after) {
                let context = || {
                    format!(
                        "seed {seed}, tick {tick}: {old:?} to {new:?}\n{}",
                        case.text
                    )
                };
                assert!(
                    room.contains(new.at)
                        && new.velocity.is_finite()
                        && (0.0..360.0).contains(&new.heading),
                    "{}",
                    context()
                );
                assert!(
                    walls
                        .iter()
                        .all(|wall| depth_in(&case, *wall, new.at) < 0.01),
                    "in a wall; {}",
                    context()
                );
                let gained = (new.velocity.length_squared() - old.velocity.length_squared()) / 2.0
                    - case.gravity.dot(new.at - old.at);
                // Drag bends the path a little from the parabola that contacts are solved on.
                let rounding =
                    1e-5 * old.velocity.length_squared() + 2e-3 * case.gravity.length() + 1e-3;
                assert!(
                    case.is_solid || gained <= rounding,
                    "gained {gained}; {}",
                    context()
                );
            }
            before = after;
        }
    }
}

/// Any winding, often concave, and overlapping its neighbours.
fn random_polygon(random: &mut Xoshiro128PlusPlus) -> Vec<Vec2> {
    let centre = Vec2::new(
        random.random_range(0.0..500.0),
        random.random_range(0.0..350.0),
    );
    let mut angles: Vec<f32> = (0..random.random_range(3..8))
        .map(|_| random.random_range(0.0..std::f32::consts::TAU))
        .collect();
    angles.sort_by(f32::total_cmp);
    let mirror = Vec2::new(if random.random_bool(0.5) { 1.0 } else { -1.0 }, 1.0);
    angles
        .into_iter()
        .map(|angle| centre + Vec2::from_angle(angle) * mirror * random.random_range(20.0..120.0))
        .collect()
}

fn polygon_wall(points: &[Vec2], more: &str) -> String {
    wall(&format!(
        "polygon = {:?}\n{more}",
        points.iter().map(Vec2::to_array).collect::<Vec<_>>()
    ))
}

/// Whether a body, made a hundredth of a pixel smaller, crosses the polygon's outline or is inside
/// it.
fn is_in(polygon: &[Vec2], at: Vec2, half_size: Vec2, is_round: bool) -> bool {
    let half = half_size - 0.01;
    let sides = || {
        polygon
            .iter()
            .zip(polygon.iter().cycle().skip(1))
            .map(|(a, b)| (a - at, b - at))
    };
    let crosses = |(a, b): (Vec2, Vec2)| {
        let nearest = a.lerp(b, (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0));
        let normal = (b - a).perp();
        let meets_box = (a.min(b).cmplt(half) & a.max(b).cmpgt(-half)).all()
            && normal.dot(a).abs() < normal.abs().dot(half);
        if is_round {
            nearest.length() < half.x
        } else {
            meets_box
        }
    };
    let is_on_right = |(a, b): &(Vec2, Vec2)| {
        (a.y > 0.0) != (b.y > 0.0) && a.x - a.y * (b.x - a.x) / (b.y - a.y) > 0.0
    };
    sides().any(crosses) || sides().filter(is_on_right).count() % 2 == 1
}

#[test]
fn no_body_ends_inside_fixed_polygons_whatever_it_does_and_whatever_platforms_do_to_it() {
    let steerings = [
        "",
        "wander.speed = 150",
        "seek.target = [250, 20]",
        "control = { scheme = 'platformer', accel = 2000 }",
        "control = { scheme = 'platformer', step_up = 8, corner_nudge = 5, fall_gravity = 2, air_jumps = 1 }\ndash = {}\nwall_jump = {}",
        "control = { scheme = 'eight-way', corner_nudge = 6 }\ndash = {}",
    ];
    for seed in 0..144 {
        let mut random = Xoshiro128PlusPlus::seed_from_u64(seed);
        let polygons: Vec<_> = (0..7).map(|_| random_polygon(&mut random)).collect();
        let mut more: String = polygons
            .iter()
            .map(|points| polygon_wall(points, ""))
            .collect();
        for one_way in [false, false, true] {
            let path = [
                [0, 0],
                [
                    random.random_range(-200..200),
                    random.random_range(-200..200),
                ],
            ];
            more += &polygon_wall(
                &random_polygon(&mut random),
                &format!("path = {path:?}\nspeed = 200\none_way = {one_way}"),
            );
        }
        for from in (0..240).step_by(15) {
            let keys: Vec<_> = ["left", "right", "forward", "back", "jump", "dash"]
                .into_iter()
                .filter(|_| random.random_bool(0.35))
                .collect();
            more += &hold(&keys, from, from + 15);
        }
        let mut pick = |choices: &[f32]| choices[random.random_range(0..choices.len())];
        let is_round = seed % 2 == 0;
        let width = pick(&[1.0, 4.0, 9.0, 15.0]);
        let half_size = Vec2::new(
            width,
            if is_round {
                width
            } else {
                pick(&[1.0, 9.0, 20.0])
            },
        );
        let kind = format!(
            "{}\nsolid = {}\ngravity = {}\nrestitution = {}\nfriction = {}\n{}",
            if is_round {
                format!("radius = {width}")
            } else {
                format!("box = {}", half_size * 2.0)
            },
            seed % 4 < 2,
            pick(&[0.0, 900.0, 1800.0]),
            pick(&[0.0, 0.0, 0.5, 1.0]),
            pick(&[0.0, 0.5]),
            steerings[seed as usize / 4 % steerings.len()],
        );
        let spawn = format!(
            "count = 6\nspeed = [0, {}]\nheading = [0, 360]",
            pick(&[300.0, 5000.0])
        );
        let text = format!(
            "seed = {seed}\n{}{more}",
            scene("size = [500, 400]", &kind, &spawn)
        );
        let mut game = Game::new(&text);
        let room = Rect::from_corners(half_size, Vec2::new(500.0, 400.0) - half_size).inflate(0.01);
        for tick in 1..=240 {
            for body in game.step(1).bodies() {
                let is_free = room.contains(body.at)
                    && !polygons
                        .iter()
                        .any(|points| is_in(points, body.at, half_size, is_round));
                assert!(
                    is_free && body.velocity.is_finite(),
                    "tick {tick}: {body:?}\n{text}"
                );
            }
        }
    }
}

#[test]
fn an_elastic_body_among_fixed_polygons_keeps_its_energy_for_a_minute() {
    for seed in 0..12 {
        let mut random = Xoshiro128PlusPlus::seed_from_u64(seed);
        let walls: String = (0..7)
            .map(|_| polygon_wall(&random_polygon(&mut random), ""))
            .collect();
        let kind = format!(
            "{}\ngravity = 900\nrestitution = 1",
            ["radius = 8", "radius = 2", "box = [12, 20]"][seed as usize % 3]
        );
        let mut game = Game::new(&format!(
            "seed = {seed}\n{}{walls}",
            scene(
                "size = [500, 400]",
                &kind,
                "count = 5\nspeed = 300\nheading = [0, 360]"
            )
        ));
        let energies = |game: &mut Game| {
            game.bodies()
                .into_iter()
                .map(|body| 900.0 * body.at.y + body.velocity.length_squared() / 2.0)
        };
        for (before, after) in energies(&mut game).zip(energies(game.step(3600))) {
            assert!(
                (after / before - 1.0).abs() < 1e-3,
                "seed {seed}: {before} to {after}"
            );
        }
        assert!(game.contacts().len() > 300);
    }
}
