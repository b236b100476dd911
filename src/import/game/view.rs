//! Weighs whether a level is seen from the side or from above.
//!
//! Each sign gives points: positive for a side view, and negative for one from above. Gravity makes
//! up and down differ, so the strongest signs are those that a mirrored level would not show.
//! `docs/performance.md` says how often the weights are right on public games.

use bevy::prelude::*;

use super::evidence::{self, Solids};
use crate::import::gameplay::{ImportReport, Map};
use crate::import::roles::Role;
use crate::import::roles::naming_conventions::{has_stem, has_word, sounds_like_floor};
use crate::sim::terrain::TerrainShape;

/// The points of all of a game's levels so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewEvidence {
    points: f32,
    levels: u32,
}

impl ViewEvidence {
    pub fn add(&mut self, map: &Map) {
        let solids = Solids::of(map);
        let names = map
            .report
            .as_ref()
            .map_or(0.0, |report| by_names(report, map));
        self.points += by_things(map, &solids) + by_terrain(&solids) + names;
        self.levels += 1;
    }

    pub fn is_side_view(self) -> bool {
        self.mean() > 0.3
    }

    /// More levels that agree need fewer points each.
    pub fn is_sure(self) -> bool {
        self.mean().abs() >= 1.5 + 1.0 / self.levels.max(1) as f32
    }

    fn mean(self) -> f32 {
        self.points / self.levels.max(1) as f32
    }
}

/// In a side view, the start and most objects stand on something, and few hang under something.
fn by_things(map: &Map, solids: &Solids) -> f32 {
    if solids.squares.wall_count() == 0 {
        return 0.0;
    }
    let (mut all, mut standing, mut hanging) = (0.0_f32, 0.0, 0.0);
    for (thing, weight) in evidence::things(map) {
        if !solids.has(thing.center() + Vec2::Y * 0.25) {
            all += weight;
            standing += weight * nearness(solids, thing, -1.0);
            hanging += weight * nearness(solids, thing, 1.0);
        }
    }
    // Seen from above, things are as near to the walls over them as to those under them.
    let lean = (2.0 * standing - hanging - 0.5 * all) / all.max(0.1);
    lean * all.sqrt().min(3.5)
}

/// From 1 for a wall right under or over a thing, down to 0. Many games drop things from a height.
fn nearness(solids: &Solids, thing: Rect, direction: f32) -> f32 {
    // A point marks the middle of something.
    let half_height = if thing.height() < 0.25 { 0.6 } else { 0.0 };
    match solids
        .gap(thing, direction, 5.0)
        .map(|gap| gap - half_height)
    {
        Some(..=0.5) => 1.0,
        Some(..=2.0) => 0.6,
        Some(..=4.5) => 0.25,
        _ => 0.0,
    }
}

/// In a side view, walls gather at the bottom, there are more ledges than pillars, and a level
/// is often long.
fn by_terrain(solids: &Solids) -> f32 {
    let squares = &solids.squares;
    let size = squares.size().as_ivec2();
    let (mut low, mut high) = (0.0_f32, 0.0_f32);
    let (mut level, mut upright) = (0.0_f32, 0.0_f32);
    for square in squares.walls().map(|square| square.as_ivec2()) {
        low += f32::from(3 * square.y < size.y);
        high += f32::from(3 * (size.y - 1 - square.y) < size.y);
        let faces = |way: IVec2| {
            let next = square + way;
            f32::from(
                next.cmpge(IVec2::ZERO).all() && next.cmplt(size).all() && !squares.is_wall(next),
            )
        };
        level += faces(IVec2::Y) + faces(IVec2::NEG_Y);
        upright += faces(IVec2::X) + faces(IVec2::NEG_X);
    }
    let has_floor = low >= size.x.max(8) as f32 && low > 3.0 * high;
    // Both are counted from what an empty room in the shape of a screen would give.
    let ledges =
        (level - upright) / (level + upright).max(1.0) - 0.2 * f32::from(level + upright > 0.0);
    let length = libm::log2f(size.x as f32 / size.y as f32 / 1.7);
    2.0 * f32::from(has_floor) + (6.0 * ledges).clamp(-1.5, 2.0) + (1.5 * length).clamp(-0.5, 2.0)
}

fn by_names(report: &ImportReport, map: &Map) -> f32 {
    let features = || report.features.iter();
    let layers = || report.level.layers.iter();
    let needs_gravity =
        features().any(|own| matches!(own.role(), Some(Role::OneWay | Role::Ladder)));
    let sounds_like_jumping =
        features().any(|own| has_stem(&own.name, "platform slope spike jump spring"));
    let has_sky = layers().any(|layer| {
        let repeats = layer.backdrop.as_ref().map(|backdrop| backdrop.repeats);
        layer.look.parallax.x != 1.0
            || repeats == Some(BVec2::new(true, false))
            || has_word(&layer.name, "sky cloud")
    });
    let has_lift = map
        .shapes
        .iter()
        .filter_map(TerrainShape::as_wall)
        .any(|wall| wall.travel.is_moving());
    let has_floor_all_over = layers().any(|layer| {
        let is_floor = sounds_like_floor(&layer.name) || has_word(&layer.name, "ground terrain");
        is_floor
            && report.level.share_covered_by(layer) > 0.6
            && !features().any(|own| own.name == layer.name && own.role() == Some(Role::Wall))
    });
    [
        (needs_gravity, 2.0),
        (sounds_like_jumping, 1.0),
        (has_sky, 1.5),
        (has_lift, 1.0),
        (has_floor_all_over, -4.0),
    ]
    .into_iter()
    .map(|(is_seen, points)| points * f32::from(is_seen))
    .sum()
}
