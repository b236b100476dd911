//! A body's colour.

use bevy::prelude::*;

use super::behaviour::Behaviour;
use super::param::{Form, Param, Tunable, field};

/// Red, green and blue, in sRGB.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Tint(pub [u8; 3]);

/// After Okabe and Ito's palette for colour-blind readers, lightened for a dark floor.
const PALETTE: [[u8; 3]; 7] = [
    [0x56, 0xb4, 0xe9],
    [0xe8, 0x74, 0x3b],
    [0x3f, 0xc2, 0x9a],
    [0xf0, 0xe4, 0x42],
    [0xd9, 0x8c, 0xb8],
    [0x8c, 0x96, 0xf0],
    [0xe6, 0xe9, 0xef],
];

impl Tint {
    /// The colour of a scene's nth kind, unless it names one.
    pub fn nth(index: usize) -> Self {
        Self(PALETTE[index % PALETTE.len()])
    }
}

impl Default for Tint {
    fn default() -> Self {
        Self::nth(0)
    }
}

impl Tunable for Tint {
    const PARAMS: &[Param<Self>] = &[Param::new(
        "color",
        field!(0),
        Form::Color,
        "The colour of the shape or of the built-in sprite. Left out, kinds take turns through a palette.",
    )];
}

impl Behaviour for Tint {
    const NAME: &str = "color";
    const HELP: &str = "Its colour.";
    const ESSENTIAL: bool = true;
}
