//! What wanderlab keeps for itself between visits, in the browser's local storage.

use std::path::PathBuf;

use super::page;
use crate::files::error::SceneError;

#[derive(Clone, Default)]
pub struct BrowserStore;

/// Tells other tabs that an entry is in use, until it is dropped.
pub struct TabLock(String);

impl Drop for TabLock {
    fn drop(&mut self) {
        page::unlock(&self.0);
    }
}

impl BrowserStore {
    /// Where an entry is, for a message.
    pub fn path(&self, name: &str) -> PathBuf {
        format!("the stored {name}").into()
    }

    /// A word that no other tab makes, and that sorts after earlier ones.
    pub fn unique_word() -> String {
        page::unique_word()
    }

    pub fn names(&self) -> Vec<String> {
        page::stored_names()
    }

    pub fn contains(&self, name: &str) -> bool {
        page::stored(name).is_some()
    }

    pub fn read(&self, name: &str) -> Result<String, SceneError> {
        page::stored(name)
            .ok_or_else(|| SceneError::new(self.path(name).display(), "another tab has removed it"))
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), SceneError> {
        let refused = "This browser's storage is full or switched off, so changes will not survive a reload. Save keeps a scene as a file.";
        if page::store(name, Some(text)) {
            Ok(())
        } else {
            Err(SceneError::new("", refused))
        }
    }

    pub fn remove(&self, name: &str) {
        page::store(name, None);
    }

    /// `None` if another tab has it.
    pub fn lock(&self, name: &str) -> Option<TabLock> {
        page::lock(name).then(|| TabLock(name.to_owned()))
    }
}
