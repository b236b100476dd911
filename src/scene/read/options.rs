//! How a scene is to be read, besides what its text says.

use crate::scene::document::Document;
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
    /// The level to open, in place of the one that the text names.
    pub level: Option<String>,
    /// An earlier reading of the scene, whose maps and sheets serve again.
    pub earlier: Option<Document>,
    /// The scene is being made up around its maps, and will be given their walls.
    pub is_bare: bool,
}

impl ReadOptions {
    /// The `--set` change that opens [`Self::level`].
    pub fn level_override(&self) -> Option<String> {
        let name = toml_edit::Value::from(self.level.as_ref()?);
        Some(format!("arena.level={name}"))
    }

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
