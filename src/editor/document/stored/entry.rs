//! A scene as an entry of the store.

use std::fmt::Display;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bevy::prelude::World;
use serde::{Deserialize, Serialize};

use crate::editor::shell::Store;
use crate::editor::shell::dialog::Question;
use crate::files::error::SceneError;
use crate::files::zip;
use crate::scene::{Origin, Package, ReadOptions, SceneFile, read};

/// The scene's text is kept as it is, with the folder that its paths start from.
#[derive(Serialize, Deserialize)]
pub struct StoredScene {
    pub name: String,
    pub folder: PathBuf,
    pub fingerprint: u64,
    pub text: String,
    /// Its maps and art as a zip in base64, if they would not otherwise outlast the program.
    #[serde(default)]
    pub sources: Option<String>,
    #[serde(default)]
    pub title: String,
    /// A hash of the scene that its window or tab was started with.
    #[serde(default)]
    pub started_with: Option<u64>,
}

/// What a menu or a question needs to know about an entry.
#[derive(Clone)]
pub struct Listing {
    pub entry: String,
    /// The scene's file, or else its title.
    pub label: String,
    pub name: String,
    pub started_with: Option<u64>,
}

/// The names of the entries that begin with `prefix`, newest first.
pub fn entries(store: &Store, prefix: &str) -> Vec<String> {
    let mut entries = store.names();
    entries.retain(|name| name.starts_with(prefix) && name.ends_with(".json"));
    entries.sort_by(|first, second| second.cmp(first));
    entries
}

/// Returns `None` if the entry is gone or damaged.
pub fn listing(store: &Store, entry: String) -> Option<Listing> {
    let scene = StoredScene::read(store, &entry).ok()?;
    // A link's scene has no file name that its user would know.
    let is_file = scene.name.contains('.') && !scene.name.starts_with("link/");
    let label = if is_file || scene.title.is_empty() {
        scene.name.clone()
    } else {
        scene.title
    };
    Some(Listing {
        entry,
        label,
        name: scene.name,
        started_with: scene.started_with,
    })
}

pub fn delete_question(
    what: &str,
    delete: impl FnOnce(&mut World) + Send + Sync + 'static,
) -> Question {
    Question::new(
        "Delete for good?",
        format!("{what} cannot be brought back."),
    )
    .answer("Delete", delete)
    .dismiss("Cancel")
}

fn damaged(store: &Store, entry: &str, error: impl Display) -> SceneError {
    let message = format!("this stored scene is damaged: {error}");
    SceneError::new(store.path(entry).display(), message)
}

impl StoredScene {
    fn read(store: &Store, entry: &str) -> Result<Self, SceneError> {
        serde_json::from_str(&store.read(entry)?).map_err(|error| damaged(store, entry, error))
    }

    pub fn write(&self, store: &Store, entry: &str) -> Result<(), SceneError> {
        let json = serde_json::to_string(self).map_err(|error| SceneError::new(entry, error))?;
        store.write(entry, &json)
    }

    /// The scene gets its source of files and its behaviours from `beside`.
    pub fn open(store: &Store, entry: &str, beside: &Origin) -> Result<SceneFile, SceneError> {
        let stored = Self::read(store, entry)?;
        let mut origin = Origin {
            folder: stored.folder,
            fingerprint: stored.fingerprint,
            ..beside.outside().named(stored.name)
        };
        if let Some(sources) = stored.sources {
            let bytes = STANDARD
                .decode(sources)
                .map_err(|error| damaged(store, entry, error))?;
            let contents = zip::unpack(&bytes).map_err(|error| damaged(store, entry, error))?;
            let outside = origin.files.clone();
            origin = origin.inside(Package {
                contents,
                entry: PathBuf::new(),
                outside,
                zip: None,
            });
        }
        // A stored autosave may hold a spawn that its walls leave no room for.
        let options = ReadOptions {
            makes_room: true,
            ..ReadOptions::default()
        };
        read::scene(&stored.text, origin, &options)
    }
}
