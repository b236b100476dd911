//! The one place for what wanderlab keeps for itself between runs: key bindings and autosaves.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::files::Files;
use crate::files::error::SceneError;

/// Named texts, in the platform's data folder. `WANDERLAB_HOME` moves it.
#[derive(Clone)]
pub struct FolderStore(PathBuf);

/// Tells other windows that an entry is in use, until it is dropped.
pub struct FileLock {
    _held: File,
}

impl Default for FolderStore {
    fn default() -> Self {
        let usual = || {
            dirs::data_local_dir()
                .unwrap_or_else(std::env::temp_dir)
                .join("wanderlab")
        };
        Self(std::env::var_os("WANDERLAB_HOME").map_or_else(usual, PathBuf::from))
    }
}

impl FolderStore {
    #[cfg(test)]
    pub fn in_folder(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// Where an entry is, for a message.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Where an entry can be written.
    pub fn prepare(&self, name: &str) -> PathBuf {
        // If this fails, so does the write, which says why.
        _ = fs::create_dir_all(&self.0);
        self.path(name)
    }

    /// A word that no other window makes, and that sorts after earlier ones.
    pub fn unique_word() -> String {
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        format!(
            "{}-{:09}-{}",
            now.as_secs(),
            now.subsec_nanos(),
            std::process::id()
        )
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

    /// `None` if another window has it.
    pub fn lock(&self, name: &str) -> Option<FileLock> {
        let file = File::create(self.prepare(name).with_extension("lock")).ok()?;
        file.try_lock().ok().map(|()| FileLock { _held: file })
    }
}
