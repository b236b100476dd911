//! Stacks and piles: deep, heavy and elastic.

use crate::support::{Game, assert_near, scene};

const FALLING: &str = "solid = true\ngravity = 980";

/// For round bodies of one size, as a share of their diameter.
fn overlaps(game: &mut Game, diameter: f32) -> Vec<f32> {
    let mut places: Vec<_> = game.bodies().iter().map(|body| body.at).collect();
    places.sort_by(|a, b| a.y.total_cmp(&b.y));
    let pairs = places.iter().enumerate().flat_map(|(index, a)| {
        places[index + 1..]
            .iter()
            .take_while(move |b| b.y - a.y < diameter)
            .map(move |b| a.distance(*b))
    });
    pairs
        .map(|distance| 1.0 - distance / diameter)
        .filter(|depth| *depth > 0.0)
        .collect()
}

fn worst_overlap(game: &mut Game, diameter: f32) -> f32 {
    overlaps(game, diameter).into_iter().fold(0.0, f32::max)
}

fn rms_speed(game: &mut Game) -> f32 {
    let bodies = game.bodies();
    (bodies
        .iter()
        .map(|body| body.velocity.length_squared())
        .sum::<f32>()
        / bodies.len() as f32)
        .sqrt()
}

fn energy(game: &mut Game) -> f32 {
    game.bodies()
        .iter()
        .map(|body| body.at.y + body.velocity.length_squared() / 1960.0)
        .sum()
}

fn column(count: u32, radius: f32, spacing: f32, kind: &str, more: &str) -> Game {
    let spawn = format!("at = [100, {radius}]\ngrid = [1, {count}]\nspacing = {spacing}\n{more}");
    Game::new(&scene(
        "size = [200, 4000]",
        &format!("radius = {radius}\n{FALLING}\n{kind}"),
        &spawn,
    ))
}

#[test]
fn a_tall_tower_stands_still_and_hardly_sags() {
    for (count, radius) in [(160, 4.0), (400, 3.0), (60, 12.0)] {
        let mut game = column(count, radius, 2.0 * radius, "", "");
        assert!(rms_speed(game.step(300)) < 0.1, "{count}");
        assert!(worst_overlap(&mut game, 2.0 * radius) < 0.03, "{count}");
    }
}

#[test]
fn a_pile_four_hundred_deep_comes_to_rest() {
    let spawn = "at = [8, 8]\ngrid = [10, 470]\nspacing = 17\nspeed = 20\nheading = [0, 360]";
    let mut game = Game::new(&scene(
        "size = [172, 8000]",
        &format!("{FALLING}\nrestitution = 0.3"),
        spawn,
    ));
    assert!(rms_speed(game.step(900)) < 1.0);
    assert!(game.bodies().iter().any(|body| body.at.y > 400.0 * 14.0));
    assert!(worst_overlap(&mut game, 16.0) < 0.05);
}

#[test]
fn a_heavy_box_is_borne_by_light_ones_even_when_it_is_dropped() {
    for (mass, count, drop) in [(1000, 1, 0), (1_000_000, 1, 200), (300, 5, 50)] {
        let kind = format!("box = [32, 32]\n{FALLING}");
        let spawn = format!(
            "at = [100, 16]\ngrid = [1, {count}]\nspacing = 32\n[kind.b]\n{kind}\nmass = {mass}\n[[spawn]]\nkind = 'b'\nat = [100, {}]",
            16 + 32 * count + drop
        );
        let heavy = Game::new(&scene("", &kind, &spawn)).step(300).bodies()[count]
            .at
            .y;
        assert_near(heavy, 16.0 + 32.0 * count as f32, 1.0);
    }
}

#[test]
fn an_elastic_stack_neither_gains_energy_nor_sinks() {
    for (count, spacing) in [(30, 16.0), (8, 16.0), (30, 17.0), (60, 16.0), (150, 16.0)] {
        let mut game = column(count, 8.0, spacing, "restitution = 1", "");
        let before = energy(&mut game);
        assert_near(energy(game.step(1800)) / before, 0.985, 0.0151);
        assert!(worst_overlap(&mut game, 16.0) < 0.25, "{count}");
    }
}

#[test]
fn an_elastic_ball_bounces_off_a_resting_elastic_stack() {
    let mut game = column(
        3,
        8.0,
        16.0,
        "restitution = 1",
        "[[spawn]]\nkind = 'a'\nat = [100, 356]",
    );
    let before = energy(&mut game);
    assert_near(energy(game.step(300)) / before, 1.0, 0.02);
}

#[test]
fn a_settled_pile_stays_as_it_is_when_it_is_made_elastic() {
    let spawn = "count = 400\n[[edit]]\ntick = 500\nset = 'kind.a.restitution'\nto = 1";
    let mut game = Game::new(&scene(
        "size = [200, 500]",
        &format!("radius = 5\n{FALLING}\nrestitution = 0.3"),
        spawn,
    ));
    let before = energy(game.step(499));
    assert_near(energy(game.step(600)) / before, 1.0, 0.002);
    assert!(worst_overlap(&mut game, 10.0) < 0.1);
}

#[test]
fn a_dense_elastic_crowd_stays_lively_and_apart() {
    let spawn = "at = [6, 6]\ngrid = [14, 20]\nspacing = 11\nspeed = 150\nheading = [0, 360]";
    let mut game = Game::new(&scene(
        "size = [156, 900]",
        &format!("radius = 5\n{FALLING}\nrestitution = 1"),
        spawn,
    ));
    let before = energy(&mut game);
    assert_near(energy(game.step(600)) / before, 1.0, 0.005);
    assert!(worst_overlap(&mut game, 10.0) < 0.25);
}

#[test]
fn no_pair_is_missed_among_many_long_thin_boxes() {
    for (size, grid, first, struck, velocity) in [
        ("[300, 2]", "[1, 90]", "[500, 100]", "[500, 120]", "[0, 30]"),
        (
            "[1, 400]",
            "[120, 1]",
            "[100, 300]",
            "[120, 300]",
            "[30, 0]",
        ),
    ] {
        let spawn = format!(
            "at = {first}\nvelocity = {velocity}\n[[spawn]]\nkind = 'a'\nat = [{}]\ngrid = {grid}\nspacing = 3\n[[spawn]]\nkind = 'a'\nat = {struck}",
            if grid == "[1, 90]" {
                "500, 200"
            } else {
                "200, 300"
            }
        );
        let mut game = Game::new(&scene(
            "",
            &format!("box = {size}\nsolid = true\nrestitution = 1"),
            &spawn,
        ));
        assert!(game.step(90).bodies()[0].velocity.length() < 0.1, "{size}");
    }
}
