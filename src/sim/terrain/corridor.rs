//! Corridors that a body fills from wall to wall, where it can go only along the axes.

use bevy::prelude::*;

use super::arena::Arena;

/// A gap of less than this many pixels gives a body no room to move.
const PLAY: f32 = 0.05;

/// The open direction that is nearest to `wish`, for a box that has no room to move diagonally.
/// Returns `None` for a box that has such room, and for a box that is shut in.
pub fn open_direction(arena: &Arena, centre: Vec2, half_size: Vec2, wish: Vec2) -> Option<Vec2> {
    let reach = half_size - PLAY / 2.0;
    let is_open =
        |way: &Vec2| arena.is_clear(centre + *way * PLAY - reach, centre + *way * PLAY + reach);
    let axes = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    if axes.iter().any(|axis| is_open(&(axis + axis.perp()))) {
        return None;
    }
    axes.into_iter()
        .filter(is_open)
        .max_by(|a, b| a.dot(wish).total_cmp(&b.dot(wish)))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn a_box_that_fills_a_bend_goes_round_it_and_a_smaller_one_is_left_alone() {
        let mut arena = Arena::empty(Vec2::splat(64.0), Vec2::splat(32.0));
        Arc::make_mut(&mut arena.cells).set(UVec2::ONE, true);
        let way = |x: f32, half: f32, wish: Vec2| {
            open_direction(&arena, Vec2::new(x, 16.0), Vec2::splat(half), wish)
        };
        assert_eq!(way(16.0, 16.0, Vec2::NEG_X), Some(Vec2::Y));
        assert_eq!(way(48.0, 16.0, Vec2::X), Some(Vec2::NEG_X), "a dead end");
        assert_eq!(way(16.0, 15.0, Vec2::NEG_X), None);
    }
}
