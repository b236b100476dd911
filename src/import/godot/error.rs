//! What can be wrong with a Godot scene. Each text names the cause and the way out.

use std::path::Path;

use thiserror::Error;

use crate::files::error::SceneError;

/// In one level, with all that it instances.
pub const MOST_NODES: usize = 100_000;
pub const DEEPEST: usize = 64;

#[derive(Debug, Error)]
pub enum GodotError {
    #[error(
        "this is from Godot 3; open the project in Godot 4, let it convert, and save its scenes \
         again"
    )]
    Godot3,
    #[error(
        "this is in Godot's binary format; in Godot, save it again with the ending .tscn or .tres"
    )]
    Binary,
    #[error("{0}; correct it, or save it again from Godot")]
    Syntax(String),
    #[error("this is a Godot resource, and no scene; open a .tscn file that uses it")]
    NoScene,
    #[error("these scenes instance each other in a ring: {0}; take one of them out")]
    Ring(String),
    #[error(
        "with all that it instances, it is over the limit of {MOST_NODES} nodes; use fewer, or \
         paint them as tiles"
    )]
    TooManyNodes,
    #[error("its nodes or scenes are nested over the limit of {DEEPEST} deep; nest them less")]
    TooDeep,
    #[error("`{0}` is outside the Godot project; move it in, and link it again")]
    Outside(String),
    #[error("`{0}` has isometric or hexagonal tiles; only square ones are read")]
    NotSquare(String),
    #[error("the cells of `{0}` are damaged; save the scene again from Godot")]
    Cells(String),
    #[error("it has no tiles and no 2D bodies, so it is no level; open another scene")]
    NoLevel,
    #[error("no scene of this Godot project has 2D walls in it; open a level's .tscn file itself")]
    NoLevels,
}

impl GodotError {
    pub fn in_file(self, path: &Path) -> SceneError {
        SceneError::new(path.display(), self)
    }
}
