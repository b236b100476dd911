//! TOML itself: parsing it, and changing its tree. Reading and writing a scene both stand on this.

pub mod overrides;
pub mod parse;
pub mod tree;

/// The arrays of tables that hold actions.
pub const ACTION_TABLES: [&str; 9] = [
    "spawn", "input", "edit", "add", "remove", "clear", "rename", "move", "paint",
];

/// The list of the keys in a kind that belong to a game, which the wanderlab program passes over.
pub const GAME_KEYS: &str = "game_keys";

/// How a file switches an optional parameter off.
pub const NONE: &str = "none";
