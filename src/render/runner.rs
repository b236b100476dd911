//! The built-in runner's picture.

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;

use crate::import::sheet::runner_picture;
use crate::sim::params::sheet::{RgbaImage, Sheet, SpriteFrame};

pub struct Runner {
    pub picture: Arc<RgbaImage>,
    /// The frames are trimmed of clear pixels, which halves the area that a crowd has to fill.
    pub frames: Vec<SpriteFrame>,
}

pub static RUNNER: LazyLock<Runner> = LazyLock::new(|| {
    let picture = runner_picture();
    let trimmed = |cell: &SpriteFrame| {
        let source = opaque_bounds(&picture, cell.source);
        SpriteFrame {
            source,
            shift: (source.center() - cell.source.center()) * Vec2::new(1.0, -1.0),
            ..*cell
        }
    };
    Runner {
        frames: Sheet::runner().frames.iter().map(trimmed).collect(),
        picture,
    }
});

/// The box around the pixels in `area` that are not transparent.
fn opaque_bounds(picture: &RgbaImage, area: Rect) -> Rect {
    let area = area.as_urect();
    let mut bounds = URect::EMPTY;
    for y in area.min.y..area.max.y {
        for x in area.min.x..area.max.x {
            if picture.rgba[4 * (y * picture.size.x + x) as usize + 3] > 0 {
                bounds = bounds.union(URect::new(x, y, x + 1, y + 1));
            }
        }
    }
    bounds.as_rect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::params::sheet::RUNNER_OFFSETS;

    /// How far right of its cell's middle the helmet, which is a frame's top rows, is drawn.
    fn helmet(index: usize) -> f32 {
        let mut top = RUNNER.frames[index].source;
        top.max.y = top.min.y + 6.0;
        let cell = Sheet::runner().frames[index].source;
        opaque_bounds(&RUNNER.picture, top).center().x - cell.center().x
    }

    #[test]
    fn the_offsets_steady_the_helmet() {
        let standing = helmet(6);
        let drawn: Vec<f32> = (0..6).map(|index| helmet(index) - standing).collect();
        assert_eq!(drawn, [0.0, 2.0, -3.0, -2.0, -1.0, 4.0]);
        assert_eq!(drawn, RUNNER_OFFSETS);
    }
}
