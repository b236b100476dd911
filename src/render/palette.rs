//! The colours of everything but bodies. No meaning depends on telling red from green.

use ecolor::Color32;

use crate::sim::body::Tint;

pub const FLOOR: Color32 = Color32::from_rgb(0x20, 0x26, 0x34);
pub const SURROUND: Color32 = Color32::from_rgb(0x12, 0x15, 0x1d);
pub const PANEL: Color32 = Color32::from_rgb(0x19, 0x1d, 0x28);
pub const WALL: Color32 = Color32::from_rgb(0x41, 0x4c, 0x66);
pub const WALL_TOP: Color32 = Color32::from_rgb(0x5d, 0x6b, 0x8c);
pub const WALL_SIDE: Color32 = Color32::from_rgb(0x31, 0x39, 0x4e);
pub const PLATFORM: Color32 = Color32::from_rgb(0x8a, 0x5a, 0x34);
pub const PLATFORM_TOP: Color32 = Color32::from_rgb(0xd9, 0x93, 0x52);
pub const ICE: Color32 = Color32::from_rgb(0x4a, 0x7f, 0xa3);
pub const ICE_TOP: Color32 = Color32::from_rgb(0xc4, 0xe8, 0xfa);
pub const LADDER: Color32 = Color32::from_rgb(0xa8, 0x92, 0x6a);
pub const HAZARD: Color32 = Color32::from_rgb(0xe8, 0x74, 0x3b);
pub const INK: Color32 = Color32::from_rgb(0xe6, 0xe9, 0xef);
pub const FAINT: Color32 = Color32::from_rgb(0x96, 0xa0, 0xb5);
pub const BLUE: Color32 = Color32::from_rgb(0x56, 0xb4, 0xe9);
pub const ORANGE: Color32 = Color32::from_rgb(0xf0, 0x9a, 0x4e);
pub const GREEN: Color32 = Color32::from_rgb(0x3f, 0xc2, 0x9a);
pub const YELLOW: Color32 = Color32::from_rgb(0xf0, 0xe4, 0x42);
pub const PINK: Color32 = Color32::from_rgb(0xd9, 0x8c, 0xb8);

#[inline]
pub fn of(tint: Option<&Tint>) -> Color32 {
    tint.map_or(INK, |&Tint([red, green, blue])| {
        Color32::from_rgb(red, green, blue)
    })
}
