//! How a scene is to be read, besides what its text says.

use crate::scene::document::script::all_kinds;
use crate::scene::file::SceneFile;
use crate::sim::body::Kinds;

#[derive(Clone, Default)]
pub struct ReadOptions {
    /// The `KEY=VALUE` changes of `--set`.
    pub overrides: Vec<String>,
    /// A kind that has one of these names gets that kind's id.
    pub known_kinds: Kinds,
    /// Whether a spawn that has no room is moved, with a warning, and not refused.
    pub makes_room: bool,
}

impl ReadOptions {
    pub fn setting(overrides: &[String]) -> Self {
        Self {
            overrides: overrides.to_vec(),
            ..Self::default()
        }
    }

    /// For another version of a scene that is running, whose kinds must keep their ids.
    pub fn in_place_of(scene: &SceneFile) -> Self {
        Self {
            known_kinds: all_kinds(&scene.document.kinds, scene.entries()),
            ..Self::default()
        }
    }
}
