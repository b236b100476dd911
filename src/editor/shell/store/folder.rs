//! The desktop's store: a folder among the user's data. `WANDERLAB_HOME` moves it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use bevy::prelude::Resource;

use crate::files::Files;
use crate::files::error::SceneError;

#[derive(Resource, Clone)]
pub struct Store(pub PathBuf);

/// Tells other windows that an entry is in use, until it is dropped.
pub struct StoreLock {
    _held: File,
}

impl Default for Store {
    fn default() -> Self {
        if let Some(home) = std::env::var_os("WANDERLAB_HOME") {
            return Self(home.into());
        }
        let data = dirs::data_local_dir().unwrap_or_else(std::env::temp_dir);
        Self(data.join("wanderlab"))
    }
}

impl Store {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Creates the folder, and returns the entry's path.
    pub fn prepare(&self, name: &str) -> PathBuf {
        // If this fails, so does the write, which says why.
        _ = fs::create_dir_all(&self.0);
        self.path(name)
    }

    /// An id that no other window makes, and that sorts after earlier ones.
    pub fn unique_id() -> String {
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        let now = now.unwrap_or_default();
        let process = std::process::id();
        format!("{}-{:09}-{process}", now.as_secs(), now.subsec_nanos())
    }

    pub fn names(&self) -> Vec<String> {
        Files::default()
            .list(&self.0)
            .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
            .collect()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn read(&self, name: &str) -> Result<String, SceneError> {
        Ok(Files::default().read_text(&self.path(name))?.0)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), SceneError> {
        Files::default().write(&self.prepare(name), text.as_bytes())
    }

    pub fn remove(&self, name: &str) {
        _ = fs::remove_file(self.path(name));
        _ = fs::remove_file(self.path(name).with_extension("lock"));
    }

    /// Returns `None` if another window holds the lock.
    pub fn lock(&self, name: &str) -> Option<StoreLock> {
        let file = File::create(self.prepare(name).with_extension("lock")).ok()?;
        file.try_lock().ok()?;
        Some(StoreLock { _held: file })
    }
}
