//! Hard limits. Input beyond one is refused before any memory is taken for it.

pub const MAX_BODIES: u32 = 2_000_000;
pub const MAX_KINDS: usize = 1_000;
/// Maps in a list, and levels that are drawn in one scene.
pub const MAX_LEVELS: usize = 1_000;
/// Cells along one side of a map.
pub const MAX_CELLS: u32 = 4_096;
/// Walls and zones with ids. A legend may make as many again.
pub const MAX_TERRAIN_SHAPES: usize = 200_000;
/// Points of one polygon, line or path.
pub const MAX_POINTS: usize = 100_000;
/// Points of all the walls and zones together.
pub const MAX_TOTAL_POINTS: usize = 1_000_000;
/// Points of a level file's shapes, once neighbours have been joined.
pub const MAX_MAP_POINTS: usize = 4_000_000;
pub const MAX_ELEMENT_ID: u32 = 1_000_000_000;
pub const MAX_RULES: usize = 1_000;
/// Touches in one tick, under all the rules together.
pub const MAX_RULE_TOUCHES: usize = 2_000_000;
/// The bodies and the sides of zones that the rules look at in one tick.
pub const MAX_RULE_CHECKS: usize = 100_000_000;
/// Solid bodies that are close enough to touch during a substep.
pub const MAX_SOLID_PAIRS: usize = 2_000_000;
/// A huge pile may have more pairs than that, up to this many for each of its bodies.
pub const SOLID_PAIRS_A_BODY: usize = 5;
/// The walls that bodies look at in one tick or one spawn, where walls are crowded together.
pub const MAX_TERRAIN_CHECKS: usize = 50_000_000;
/// Nodes in all the searches for ways round walls that are in use.
pub const MAX_SEARCH_NODES: usize = 10_000_000;
pub const MAX_SCORE: f32 = 1_000_000.0;
pub const MAX_PLAYERS: usize = 4;
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The size of a bundle, once it is unpacked.
pub const MAX_BUNDLE_BYTES: u64 = 256 << 20;
pub const MAX_BUNDLE_FILES: usize = 10_000;
/// In a folder that is searched for levels. A Godot project has two files for each picture.
pub const MAX_FOLDER_FILES: usize = 50_000;
/// Characters in a link. Firefox opens no address that is longer than 1,048,576.
pub const MAX_LINK: usize = 1_000_000;
/// A lesson may have this many sliders, as many steps and as many plots.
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
