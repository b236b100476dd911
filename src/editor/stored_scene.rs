//! A scene as an entry of the store: unsaved work, or the page's copy of a saved scene.

use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::platform::Store;
use crate::files::error::SceneError;
use crate::files::zip;
use crate::scene::write::room;
use crate::scene::{Origin, Package, SceneFile};

/// The scene's text is kept as it is, with the folder that its paths start from.
#[derive(Serialize, Deserialize)]
pub struct StoredScene {
    pub name: String,
    pub folder: PathBuf,
    pub fingerprint: u64,
    pub text: String,
    /// Its maps and art, as a zip in base64, where they would not otherwise outlast the program.
    #[serde(default)]
    pub sources: Option<String>,
    #[serde(default)]
    pub title: String,
    /// A hash of the scene that its window or tab was started with.
    #[serde(default)]
    pub started_with: Option<u64>,
}

/// An entry, for a menu or a question.
#[derive(Clone)]
pub struct StoredListing {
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

/// `None` if the entry is gone or damaged.
pub fn listing(store: &Store, entry: String) -> Option<StoredListing> {
    let StoredScene {
        name,
        title,
        started_with,
        ..
    } = StoredScene::read(store, &entry).ok()?;
    // A link's scene has no file name that its user would know.
    let is_file = name.contains('.') && !name.starts_with("link/");
    let label = if is_file || title.is_empty() {
        name.clone()
    } else {
        title
    };
    Some(StoredListing {
        entry,
        label,
        name,
        started_with,
    })
}

fn damaged(store: &Store, entry: &str, error: impl std::fmt::Display) -> SceneError {
    SceneError::new(
        store.path(entry).display(),
        format!("this stored scene is damaged: {error}"),
    )
}

impl StoredScene {
    fn read(store: &Store, entry: &str) -> Result<Self, SceneError> {
        serde_json::from_str(&store.read(entry)?).map_err(|error| damaged(store, entry, error))
    }

    pub fn write(&self, store: &Store, entry: &str) -> Result<(), SceneError> {
        store.write(
            entry,
            &serde_json::to_string(self).map_err(|error| SceneError::new(entry, error))?,
        )
    }

    /// `beside` gives the source of files and the behaviours.
    pub fn open(store: &Store, entry: &str, beside: &Origin) -> Result<SceneFile, SceneError> {
        let Self {
            name,
            folder,
            fingerprint,
            text,
            sources,
            ..
        } = Self::read(store, entry)?;
        let mut origin = Origin {
            folder,
            fingerprint,
            ..beside.outside().named(name)
        };
        if let Some(sources) = sources {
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
        room::read_tuned(&text, &origin)
    }
}
