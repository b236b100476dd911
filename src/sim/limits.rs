//! Hard limits. Input beyond one is refused before any memory is taken for it.

pub const MAX_BODIES: u32 = 2_000_000;
pub const MAX_KINDS: usize = 1_000;
/// Cells along one side of a map.
pub const MAX_CELLS: u32 = 4_096;
/// Walls and zones with ids. A legend may make as many again.
pub const MAX_PIECES: usize = 200_000;
/// Of one polygon, line or path.
pub const MAX_POINTS: usize = 100_000;
/// Of all the walls and zones together.
pub const MAX_TOTAL_POINTS: usize = 1_000_000;
/// Of a level file's shapes, once neighbours have been joined.
pub const MAX_MAP_POINTS: usize = 4_000_000;
pub const MAX_ELEMENT_ID: u32 = 1_000_000_000;
pub const MAX_RULES: usize = 1_000;
pub const MAX_SCORE: f32 = 1_000_000.0;
pub const MAX_PLAYERS: usize = 4;
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// Of a bundle, once it is unpacked.
pub const MAX_BUNDLE_BYTES: u64 = 256 << 20;
pub const MAX_BUNDLE_FILES: usize = 10_000;
/// Characters. Firefox opens no longer address than 1,048,576.
pub const MAX_LINK: usize = 1_000_000;
/// Of a lesson's sliders, of its steps and of its plots.
pub const MAX_LESSON_PARTS: usize = 100;
/// Characters of one formula.
pub const MAX_FORMULA: usize = 500;
/// Pixels along one side of an image.
pub const MAX_IMAGE_SIDE: u32 = 8_192;
/// Any length, speed or acceleration.
pub const MAX_MAGNITUDE: f32 = 1_000_000.0;
/// Well inside `u32`, so that sums of ticks or of ids cannot overflow.
pub const MAX_TICK: u32 = 2_000_000_000;
pub const MAX_ID: u32 = 4_000_000_000;
/// The largest whole number that TOML has.
pub const MAX_SEED: u64 = i64::MAX as u64;
