//! Unsaved work, kept in the platform's data folder until it is saved or given up.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::scene::error::SceneError;
use crate::scene::write::tuning;
use crate::scene::{Origin, SceneFile, files};

/// What is stored. The scene's text is kept as it is, with the folder that its paths start from.
#[derive(Serialize, Deserialize)]
struct Kept {
    name: String,
    folder: PathBuf,
    fingerprint: u64,
    text: String,
}

/// An autosave whose program is no longer running.
pub struct Orphan {
    pub path: PathBuf,
    /// The scene that the work was done on.
    pub name: String,
}

#[derive(Resource)]
pub struct Autosave {
    path: PathBuf,
    /// Held while there is an autosave, which tells other windows that it is not an orphan.
    lock: Option<File>,
    is_closed: bool,
}

/// Where wanderlab keeps its own files. `WANDERLAB_HOME` moves it.
pub fn home() -> PathBuf {
    let usual = || dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("wanderlab");
    std::env::var_os("WANDERLAB_HOME").map_or_else(usual, PathBuf::from)
}

fn lock_of(path: &Path) -> Option<File> {
    File::create(path.with_extension("lock")).ok().filter(|lock| lock.try_lock().is_ok())
}

impl Autosave {
    pub fn new() -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        Self {
            path: home().join(format!("unsaved-{now}-{}.json", std::process::id())),
            lock: None,
            is_closed: false,
        }
    }

    pub fn is_kept(&self) -> bool {
        self.path.exists()
    }

    pub fn keep(&mut self, text: &str, folder: &Path, file: &Origin) -> Result<(), SceneError> {
        if self.is_closed {
            return Ok(());
        }
        // If this fails, so does the write, which says why.
        _ = fs::create_dir_all(home());
        self.lock = self.lock.take().or_else(|| lock_of(&self.path));
        let is_builtin = !Path::new(&file.name).exists();
        let name = if is_builtin {
            file.name.clone()
        } else {
            files::absolute(Path::new(&file.name)).display().to_string()
        };
        let json = serde_json::to_vec(&Kept {
            name,
            folder: files::absolute(folder),
            fingerprint: file.fingerprint,
            text: text.to_owned(),
        });
        files::write_whole(
            &self.path,
            &json.map_err(|error| SceneError::new(self.path.display(), error.to_string()))?,
        )
    }

    pub fn clear(&mut self) {
        if self.lock.take().is_some() {
            Self::discard(&self.path);
        }
    }

    /// The user has saved or given up their work, and is leaving.
    pub fn close(&mut self) {
        self.clear();
        self.is_closed = true;
    }

    pub fn discard(path: &Path) {
        _ = fs::remove_file(path);
        _ = fs::remove_file(path.with_extension("lock"));
    }

    /// The newest autosave that was left behind.
    pub fn orphan(&self) -> Option<Orphan> {
        let is_autosave = |path: &PathBuf| {
            files::has_extension(path, &["json"])
                && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("unsaved-"))
        };
        let mut found: Vec<PathBuf> =
            fs::read_dir(home()).ok()?.flatten().map(|entry| entry.path()).filter(is_autosave).collect();
        found.sort();
        found
            .into_iter()
            .rev()
            .filter(|path| lock_of(path).is_some())
            .find_map(|path| Some(Orphan { name: kept(&path).ok()?.name, path }))
    }

    /// The unsaved scene, under the name of the one that it was made from.
    pub fn read(path: &Path) -> Result<SceneFile, SceneError> {
        let Kept { name, folder, fingerprint, text } = kept(path)?;
        tuning::read_tuned(&text, &Origin { name, folder, fingerprint, ..default() })
    }
}

fn kept(path: &Path) -> Result<Kept, SceneError> {
    serde_json::from_slice(&files::read_bytes(path)?)
        .map_err(|error| SceneError::new(path.display(), format!("the autosave is damaged: {error}")))
}
