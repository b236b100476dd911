//! How a layer is drawn.

use bevy::prelude::*;
use serde::Deserialize;

use super::error::MapError;
use crate::sim::params::suggest::shortened;

#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// Its alpha is the opacity, and is zero for a hidden layer.
    pub tint: Vec4,
    pub offset: Vec2,
    /// How fast the layer scrolls, as a share of the level's speed.
    pub parallax: Vec2,
    pub blend: BlendMode,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            tint: Vec4::ONE,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            blend: BlendMode::Normal,
        }
    }
}

impl Look {
    pub fn faded(mut self, opacity: f32) -> Self {
        self.tint.w *= opacity.clamp(0.0, 1.0);
        self
    }

    /// The look of a layer in a group.
    pub fn inside(self, group: Self) -> Self {
        Self {
            tint: group.tint * self.tint,
            offset: group.offset + self.offset,
            parallax: group.parallax * self.parallax,
            blend: match self.blend {
                BlendMode::Normal => group.blend,
                own => own,
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendMode {
    Normal,
    Add,
    Multiply,
    Screen,
    /// Any other mode is drawn as normal, with a warning.
    Other,
}

/// Red, green, blue and alpha from 0 to 1, read from `#RRGGBB`, `#AARRGGBB` or an empty text.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Option<String>")]
pub struct OptionalColor(pub Option<Vec4>);

impl TryFrom<Option<String>> for OptionalColor {
    type Error = MapError;

    fn try_from(text: Option<String>) -> Result<Self, MapError> {
        let text = text.unwrap_or_default();
        let digits = text.trim().trim_start_matches('#');
        let argb = match (digits.len(), u32::from_str_radix(digits, 16)) {
            (0, _) => return Ok(Self(None)),
            (6, Ok(rgb)) => rgb | 0xFF00_0000,
            (8, Ok(argb)) => argb,
            _ => return Err(MapError::Color(shortened(digits))),
        };
        let rgba = argb.rotate_left(8).to_be_bytes();
        Ok(Self(Some(Vec4::from(rgba.map(f32::from)) / 255.0)))
    }
}
