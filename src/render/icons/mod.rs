//! Small pictures that show what a body or a zone does, so that no meaning rests on colour alone.

mod drawings;

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use ecolor::Color32;

use super::quads::{Quads, Style};
use crate::sim::params::sheet::RgbaImage;
use crate::sim::rules::Effect;
use crate::sim::terrain::outline::corners_of;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Icon {
    Coin,
    Guard,
    Mine,
    Spike,
    Spring,
    Flag,
    Finish,
    OpenDoor,
    LockedDoor,
    Rungs,
    Saw,
    Walker,
    Switch,
    ThrownSwitch,
    Stripes,
    Wave,
}

/// In the order of [`Icon`].
const DRAWINGS: [&str; 16] = [
    drawings::COIN,
    drawings::GUARD,
    drawings::MINE,
    drawings::SPIKE,
    drawings::SPRING,
    drawings::FLAG,
    drawings::FINISH,
    drawings::OPEN_DOOR,
    drawings::LOCKED_DOOR,
    drawings::RUNGS,
    drawings::SAW,
    drawings::WALKER,
    drawings::SWITCH,
    drawings::THROWN_SWITCH,
    drawings::STRIPES,
    drawings::WAVE,
];
/// Each drawing has a square of this side in the atlas.
const SLOT: usize = 24;

/// All the drawings in one picture, one under another, so that they share a draw call.
struct Atlas {
    picture: Arc<RgbaImage>,
    sizes: [Vec2; DRAWINGS.len()],
}

static ATLAS: LazyLock<Atlas> = LazyLock::new(|| {
    let mut pixels = vec![[0; 4]; SLOT * SLOT * DRAWINGS.len()];
    let mut sizes = [Vec2::ZERO; DRAWINGS.len()];
    for (index, drawing) in DRAWINGS.iter().enumerate() {
        for (y, row) in drawing.split_whitespace().enumerate() {
            sizes[index] = Vec2::new(row.len() as f32, y as f32 + 1.0);
            for (x, letter) in row.bytes().enumerate() {
                let color = drawings::COLORS.iter().find(|(own, _)| *own == letter);
                if let Some(&(_, [red, green, blue])) = color {
                    pixels[(index * SLOT + y) * SLOT + x] = [red, green, blue, u8::MAX];
                }
            }
        }
    }
    let picture = RgbaImage {
        size: UVec2::new(SLOT as u32, (SLOT * DRAWINGS.len()) as u32),
        rgba: pixels.into_flattened(),
    };
    Atlas {
        picture: Arc::new(picture),
        sizes,
    }
});

impl Icon {
    /// The picture of a thing that has this effect on whatever touches it.
    pub fn of(effect: Effect) -> Option<Self> {
        match effect {
            Effect::Collect => Some(Self::Coin),
            Effect::Respawn | Effect::Remove | Effect::Lose => Some(Self::Mine),
            Effect::Checkpoint => Some(Self::Flag),
            Effect::Launch => Some(Self::Spring),
            Effect::Win => Some(Self::OpenDoor),
            Effect::Open => Some(Self::Switch),
            Effect::Become | Effect::Notify => None,
        }
    }

    /// In the drawing's own pixels.
    pub fn size(self) -> Vec2 {
        ATLAS.sizes[self as usize]
    }

    /// Stretches the picture over `area`. An area whose `min.x` is its right side mirrors it.
    pub fn add(self, quads: &mut Quads, area: Rect, color: Color32) {
        let top = Vec2::new(0.0, (self as usize * SLOT) as f32);
        // The picture's y points down, so its corners come top left first.
        let mut pixels = corners_of(Rect::from_corners(top, top + self.size()));
        pixels.reverse();
        quads.picture(
            Style::Tinted,
            &ATLAS.picture,
            corners_of(area),
            pixels,
            color,
        );
    }

    /// As large as fits `area` and `max_height`, standing in the middle of the area's bottom side.
    pub fn add_standing(self, quads: &mut Quads, area: Rect, max_height: f32, color: Color32) {
        let room = area.size().min(Vec2::new(f32::MAX, max_height));
        let size = self.size() * (room / self.size()).min_element();
        let min = Vec2::new(area.center().x - size.x / 2.0, area.min.y);
        self.add(quads, Rect::from_corners(min, min + size), color);
    }

    /// Fills `area` with copies of about this `size`, as far as it is in view.
    pub fn add_tiled(self, quads: &mut Quads, area: Rect, size: Vec2, color: Color32) {
        // Copies of under two display pixels could not be told apart, and there could be millions.
        let size = size.max(Vec2::splat(2.0 / quads.pixel_scale));
        let size = area.size() / (area.size() / size).round().max(Vec2::ONE);
        let visible = area.intersect(quads.visible);
        let first = ((visible.min - area.min) / size).floor().as_ivec2();
        let end = ((visible.max - area.min) / size - 0.001).ceil().as_ivec2();
        for row in first.y..end.y {
            for column in first.x..end.x {
                let min = area.min + IVec2::new(column, row).as_vec2() * size;
                self.add(quads, Rect::from_corners(min, min + size), color);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_drawing_is_a_rectangle_of_known_letters_that_fits_its_slot() {
        let is_known =
            |letter| letter == b'.' || drawings::COLORS.iter().any(|(own, _)| *own == letter);
        for drawing in DRAWINGS {
            let rows: Vec<_> = drawing.split_whitespace().collect();
            assert!(rows.len() <= SLOT && rows[0].len() <= SLOT, "{drawing}");
            for row in &rows {
                assert!(
                    row.len() == rows[0].len() && row.bytes().all(is_known),
                    "{row}"
                );
            }
        }
    }
}
