//! How right a final state is.

use std::collections::HashMap;

use bevy::prelude::*;

use crate::{Ball, Opening};

/// An error to rank by, and words for the table: energy for a gas, overlap for a pile.
pub fn judge(opening: &Opening, balls: &[Ball]) -> (f32, String) {
    let energy = |balls: &[Ball]| {
        balls
            .iter()
            .map(|ball| f64::from(ball.1.length_squared()))
            .sum::<f64>()
    };
    if opening.gravity == Vec2::ZERO {
        let kept = (energy(balls) / energy(&opening.balls)) as f32;
        return (
            (kept - 1.0).abs(),
            format!("{:.2}% of the energy kept", kept * 100.0),
        );
    }
    let overlaps = overlaps(balls, 2.0 * opening.radius);
    let mean = overlaps.iter().sum::<f32>() / overlaps.len().max(1) as f32;
    let worst = overlaps.into_iter().fold(0.0, f32::max);
    let speed = (energy(balls) / balls.len() as f64).sqrt();
    (
        mean,
        format!(
            "overlap {:.1}% mean, {:.0}% worst; {speed:.2} px/s rms",
            mean * 100.0,
            worst * 100.0
        ),
    )
}

/// For each pair that overlaps, by what share of the diameter.
fn overlaps(balls: &[Ball], diameter: f32) -> Vec<f32> {
    let mut cells = HashMap::<IVec2, Vec<Vec2>>::new();
    let mut found = Vec::new();
    for &(position, _) in balls {
        let cell = (position / diameter).floor().as_ivec2();
        let around = (0..9)
            .filter_map(|index| cells.get(&(cell + IVec2::new(index % 3 - 1, index / 3 - 1))))
            .flatten();
        found.extend(
            around
                .map(|other| 1.0 - other.distance(position) / diameter)
                .filter(|depth| *depth > 0.0),
        );
        cells.entry(cell).or_default().push(position);
    }
    found
}
